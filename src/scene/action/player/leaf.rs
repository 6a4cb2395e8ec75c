//! What each action without children does to its node.

use glam::{DVec2, DVec3, Vec2};

use super::access::{NodeProperty, PropertyAccess};
use crate::base::geometry::shortest_turn;
use crate::scene::action::Leaf;
use crate::scene::action::route::{bezier, cardinal};
use crate::scene::action::spec::ByOrTo;

#[derive(Clone, Copy, Default)]
pub(crate) struct LeafState {
    /// What the property was at the start. A leaf that faces along a route keeps the rotation in `z`.
    pub from: DVec3,
    /// As last applied.
    pub progress: f64,
    /// Whether the node shows the leaf's effect: not yet at first, and no longer once it is undone.
    pub applied: bool,
}

impl LeafState {
    /// Reads the starting values.
    pub fn new(leaf: &Leaf, access: &PropertyAccess, index: u32) -> Self {
        let mut from = leaf.property().map_or(DVec3::ZERO, |property| access.read(index, property));
        if leaf.faces() {
            from.z = access.read(index, NodeProperty::Rotation).x;
        }
        Self { from, progress: 0.0, applied: false }
    }

    /// Writes the node as it is at `progress`, which an ease may take outside 0..1.
    pub fn apply(&mut self, leaf: &Leaf, duration: f64, progress: f64, access: &mut PropertyAccess, index: u32) {
        match (leaf.property(), leaf) {
            (None, _) => {}
            (Some(NodeProperty::Position), _) => {
                let at = |progress| leaf.displacement(self.from.truncate(), progress, duration, index);
                access.shift(index, at(progress) - if self.applied { at(self.progress) } else { DVec2::ZERO });
                if progress == 1.0 {
                    access.land(index);
                }
                if let Leaf::Follow { route, facing: Some(offset), .. } = leaf {
                    let first = self.from.z + shortest_turn(route.at(0.0).1 + f64::from(*offset) - self.from.z);
                    access.write(
                        index,
                        NodeProperty::Rotation,
                        DVec3::X * (first + route.at(progress).1 - route.at(0.0).1),
                    );
                }
            }
            (Some(property), &Leaf::Blink(times)) if (0.0..1.0).contains(&progress) => {
                let shown = (progress * f64::from(times)).fract() > 0.5;
                access.write(index, property, DVec3::X * f64::from(u8::from(shown)));
            }
            (Some(property), _) => {
                let (from, to) = leaf.span(self.from);
                access.write(index, property, if progress == 1.0 { to } else { from + (to - from) * progress });
            }
        }
        (self.progress, self.applied) = (progress, true);
    }

    /// Takes the leaf's effect back.
    pub fn undo(&mut self, leaf: &Leaf, duration: f64, access: &mut PropertyAccess, index: u32) {
        if !std::mem::take(&mut self.applied) {
            return;
        }
        match leaf.property() {
            None => {}
            Some(NodeProperty::Position) => {
                access.shift(index, -leaf.displacement(self.from.truncate(), self.progress, duration, index));
                access.land(index);
                if leaf.faces() {
                    access.write(index, NodeProperty::Rotation, DVec3::X * self.from.z);
                }
            }
            Some(property) => access.write(index, property, self.from),
        }
    }
}

impl Leaf {
    pub(super) fn property(&self) -> Option<NodeProperty> {
        Some(match self {
            Self::Delay | Self::Animate(_) | Self::Skeleton(_) => return None,
            Self::Tween { .. } | Self::RemoveSelf | Self::Call(_) => return None,
            Self::Move(..) | Self::Jump { .. } | Self::Bezier(..) | Self::Spline { .. } => NodeProperty::Position,
            Self::Follow { .. } | Self::Shake { .. } | Self::Place(_) => NodeProperty::Position,
            Self::Rotate(..) => NodeProperty::Rotation,
            Self::Scale(..) | Self::Unscale(_) => NodeProperty::Scale,
            Self::Skew(..) => NodeProperty::Skew,
            Self::Tint(..) => NodeProperty::Color,
            Self::FadeTo(_) | Self::FadeIn | Self::FadeOut => NodeProperty::Opacity,
            Self::Blink(_) | Self::Show | Self::Hide | Self::ToggleVisibility => NodeProperty::Visible,
            Self::FlipX(_) => NodeProperty::FlipX,
            Self::FlipY(_) => NodeProperty::FlipY,
        })
    }

    /// A blink must not leave its node hidden. And rewinding an earlier change to a number overwrites an instant one,
    /// which would be lost unless it were made again on the way forward.
    pub(super) fn is_undone_by_any_rewind(&self, duration: f64) -> bool {
        use NodeProperty::{Color, Opacity, Rotation, Scale, Skew};
        matches!(self, Self::Blink(_))
            || (duration == 0.0 && matches!(self.property(), Some(Rotation | Scale | Skew | Color | Opacity)))
    }

    pub(super) fn faces(&self) -> bool {
        matches!(self, Self::Follow { facing: Some(_), .. })
    }

    /// How far a leaf that moves its node has moved it at `progress`, having started at `from`.
    pub(super) fn displacement(&self, from: DVec2, progress: f64, duration: f64, index: u32) -> DVec2 {
        let relative = |by_or_to: ByOrTo, point: DVec2| if by_or_to == ByOrTo::To { point - from } else { point };
        match *self {
            Self::Move(by_or_to, travel) => relative(by_or_to, travel.as_dvec2()) * progress,
            Self::Place(position) => position.as_dvec2() - from,
            Self::Jump { by_or_to, travel, height, hops } => {
                let hop = (progress * f64::from(hops)).rem_euclid(1.0);
                relative(by_or_to, travel.as_dvec2()) * progress
                    + DVec2::Y * (4.0 * f64::from(height) * hop * (1.0 - hop))
            }
            Self::Bezier(by_or_to, ref points) => {
                let [first, second, end] = points.map(|point| relative(by_or_to, point.as_dvec2()));
                bezier([DVec2::ZERO, first, second, end], progress)
            }
            Self::Spline { by_or_to, ref points, tension } => relative(by_or_to, cardinal(points, tension, progress)),
            Self::Follow { by_or_to, ref route, .. } => relative(by_or_to, route.at(progress).0),
            Self::Shake { reach, frequency, backwards } => {
                let age = if backwards { 1.0 - progress } else { progress }.clamp(0.0, 1.0);
                reach.as_dvec2() * jitter(age * duration * f64::from(frequency.abs()), index) * (1.0 - age)
            }
            _ => DVec2::ZERO,
        }
    }

    /// The first and last value of a leaf that does not move its node, having found `from`.
    pub(super) fn span(&self, from: DVec3) -> (DVec3, DVec3) {
        let pair = |value: Vec2| value.as_dvec2().extend(0.0);
        let flag = |on: bool| DVec3::X * f64::from(u8::from(on));
        let to = match *self {
            Self::Rotate(ByOrTo::By, degrees) => from + DVec3::X * f64::from(degrees),
            Self::Rotate(ByOrTo::To, degrees) => {
                let from = from.x % 360.0;
                return (DVec3::X * from, DVec3::X * (from + shortest_turn(f64::from(degrees) - from)));
            }
            Self::Scale(ByOrTo::By, factor) => from * pair(factor),
            Self::Unscale(factor) => from / factor.as_dvec2().extend(1.0),
            Self::Skew(ByOrTo::By, degrees) => from + pair(degrees),
            Self::Scale(ByOrTo::To, value) | Self::Skew(ByOrTo::To, value) => pair(value),
            Self::Tint(ByOrTo::By, amount) => from + amount.as_dvec3(),
            Self::Tint(ByOrTo::To, rgb) => rgb.as_dvec3(),
            Self::FadeTo(opacity) => DVec3::X * f64::from(opacity),
            Self::FadeIn | Self::Show => flag(true),
            Self::FadeOut | Self::Hide => flag(false),
            Self::ToggleVisibility => flag(from.x == 0.0),
            Self::FlipX(on) | Self::FlipY(on) => flag(on),
            _ => from,
        };
        (from, to)
    }
}

/// Smooth noise within ±1 that starts at zero and heads for a new point every unit of `time`.
fn jitter(time: f64, seed: u32) -> DVec2 {
    let point = |step: u64| {
        let hash = crate::base::random::mix(step ^ u64::from(seed) << 32);
        let unit = |bits: u64| f64::from(bits as u32) / f64::from(u32::MAX) * 2.0 - 1.0;
        if step == 0 { DVec2::ZERO } else { DVec2::new(unit(hash), unit(hash >> 32)) }
    };
    let share = time.fract();
    point(time as u64).lerp(point((time as u64).wrapping_add(1)), share * share * (3.0 - 2.0 * share))
}

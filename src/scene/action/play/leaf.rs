//! What each action without children does to its node.

use glam::{DVec2, DVec3, Vec2};

use super::stage::{Property, Stage};
use crate::base::geometry::shortest_turn;
use crate::scene::action::Leaf;
use crate::scene::action::route::{bezier, cardinal};
use crate::scene::action::spec::Aim;

#[derive(Clone, Copy, Default)]
pub(super) struct LeafState {
    /// What the property was at the start. A leaf that faces along a route keeps the rotation in `z`.
    pub from: DVec3,
    /// As last applied.
    pub progress: f64,
    /// Whether the node shows the leaf's effect: not yet at first, and no longer once it is undone.
    pub applied: bool,
}

impl LeafState {
    /// Reads the starting values.
    pub fn new(leaf: &Leaf, stage: &Stage, index: u32) -> Self {
        let mut from = leaf.property().map_or(DVec3::ZERO, |property| stage.read(index, property));
        if leaf.faces() {
            from.z = stage.read(index, Property::Rotation).x;
        }
        Self { from, progress: 0.0, applied: false }
    }

    /// Writes the node as it is at `progress`, which an ease may take outside 0..1.
    pub fn apply(&mut self, leaf: &Leaf, duration: f64, progress: f64, stage: &mut Stage, index: u32) {
        match (leaf.property(), leaf) {
            (None, _) => {}
            (Some(Property::Position), _) => {
                let at = |progress| leaf.displacement(self.from.truncate(), progress, duration, index);
                stage.shift(index, at(progress) - if self.applied { at(self.progress) } else { DVec2::ZERO });
                if progress == 1.0 {
                    stage.land(index);
                }
                if let Leaf::Follow { route, facing: Some(offset), .. } = leaf {
                    let first = self.from.z + shortest_turn(route.at(0.0).1 + f64::from(*offset) - self.from.z);
                    stage.write(index, Property::Rotation, DVec3::X * (first + route.at(progress).1 - route.at(0.0).1));
                }
            }
            (Some(property), &Leaf::Blink(times)) if (0.0..1.0).contains(&progress) => {
                let shown = (progress * f64::from(times)).fract() > 0.5;
                stage.write(index, property, DVec3::X * f64::from(u8::from(shown)));
            }
            (Some(property), _) => {
                let (from, to) = leaf.span(self.from);
                stage.write(index, property, if progress == 1.0 { to } else { from + (to - from) * progress });
            }
        }
        (self.progress, self.applied) = (progress, true);
    }

    /// Takes the leaf's effect back.
    pub fn undo(&mut self, leaf: &Leaf, duration: f64, stage: &mut Stage, index: u32) {
        if !std::mem::take(&mut self.applied) {
            return;
        }
        match leaf.property() {
            None => {}
            Some(Property::Position) => {
                stage.shift(index, -leaf.displacement(self.from.truncate(), self.progress, duration, index));
                stage.land(index);
                if leaf.faces() {
                    stage.write(index, Property::Rotation, DVec3::X * self.from.z);
                }
            }
            Some(property) => stage.write(index, property, self.from),
        }
    }
}

impl Leaf {
    pub(super) fn property(&self) -> Option<Property> {
        Some(match self {
            Self::Delay | Self::Animate(_) | Self::Tween { .. } | Self::RemoveSelf | Self::Call(_) => return None,
            Self::Move(..) | Self::Jump { .. } | Self::Bezier(..) | Self::Spline { .. } => Property::Position,
            Self::Follow { .. } | Self::Shake { .. } | Self::Place(_) => Property::Position,
            Self::Rotate(..) => Property::Rotation,
            Self::Scale(..) | Self::Unscale(_) => Property::Scale,
            Self::Skew(..) => Property::Skew,
            Self::Tint(..) => Property::Color,
            Self::FadeTo(_) | Self::FadeIn | Self::FadeOut => Property::Opacity,
            Self::Blink(_) | Self::Show | Self::Hide | Self::ToggleVisibility => Property::Visible,
            Self::FlipX(_) => Property::FlipX,
            Self::FlipY(_) => Property::FlipY,
        })
    }

    /// A blink must not leave its node hidden. And rewinding an earlier change to a number overwrites an instant one,
    /// which would be lost unless it were made again on the way forward.
    pub(super) fn is_undone_by_any_rewind(&self, duration: f64) -> bool {
        use Property::{Color, Opacity, Rotation, Scale, Skew};
        matches!(self, Self::Blink(_))
            || (duration == 0.0 && matches!(self.property(), Some(Rotation | Scale | Skew | Color | Opacity)))
    }

    pub(super) fn faces(&self) -> bool {
        matches!(self, Self::Follow { facing: Some(_), .. })
    }

    /// How far a leaf that moves its node has moved it at `progress`, having started at `from`.
    pub(super) fn displacement(&self, from: DVec2, progress: f64, duration: f64, index: u32) -> DVec2 {
        let relative = |aim: Aim, point: DVec2| if aim == Aim::To { point - from } else { point };
        match *self {
            Self::Move(aim, travel) => relative(aim, travel.as_dvec2()) * progress,
            Self::Place(position) => position.as_dvec2() - from,
            Self::Jump { aim, travel, height, hops } => {
                let hop = (progress * f64::from(hops)).rem_euclid(1.0);
                relative(aim, travel.as_dvec2()) * progress + DVec2::Y * (4.0 * f64::from(height) * hop * (1.0 - hop))
            }
            Self::Bezier(aim, ref points) => {
                let [first, second, end] = points.map(|point| relative(aim, point.as_dvec2()));
                bezier([DVec2::ZERO, first, second, end], progress)
            }
            Self::Spline { aim, ref points, tension } => relative(aim, cardinal(points, tension, progress)),
            Self::Follow { aim, ref route, .. } => relative(aim, route.at(progress).0),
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
            Self::Rotate(Aim::By, degrees) => from + DVec3::X * f64::from(degrees),
            Self::Rotate(Aim::To, degrees) => {
                let from = from.x % 360.0;
                return (DVec3::X * from, DVec3::X * (from + shortest_turn(f64::from(degrees) - from)));
            }
            Self::Scale(Aim::By, factor) => from * pair(factor),
            Self::Unscale(factor) => from / factor.as_dvec2().extend(1.0),
            Self::Skew(Aim::By, degrees) => from + pair(degrees),
            Self::Scale(Aim::To, value) | Self::Skew(Aim::To, value) => pair(value),
            Self::Tint(Aim::By, amount) => from + amount.as_dvec3(),
            Self::Tint(Aim::To, rgb) => rgb.as_dvec3(),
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

//! Actions made from other actions: reversed, eased, or there and back.

use std::collections::HashMap;
use std::rc::Rc;

use glam::Vec2;

use super::spec::{AnimationStep, ByOrTo, EaseShape};
use super::{Action, ActionKind, Curve, Leaf};
use crate::base::error::Error;
use crate::scene::visual::Stretch;

/// Results by address. A child that is shared is rewritten once, so sharing survives and the work stays linear.
type Done = HashMap<*const Action, Action>;

fn remembered(done: &mut Done, action: &Action, rewrite: impl FnOnce(&mut Done) -> Action) -> Action {
    if action.children().is_empty() {
        return rewrite(done);
    }
    if let Some(result) = done.get(&std::ptr::from_ref(action)) {
        return result.clone();
    }
    let result = rewrite(done);
    done.insert(action, result.clone());
    result
}

impl Action {
    /// The action that retraces this one, starting from wherever the node then is.
    ///
    /// # Errors
    /// If some part has no reverse, as most `To` actions have not. The error names the part.
    /// [`PingPong`](crate::PingPong) retraces any action.
    pub fn reverse(&self) -> Result<Self, Error> {
        let reversed = self.reversed(&mut Done::new());
        reversed.refusal().cloned().map_or(Ok(reversed), Err)
    }

    pub(super) fn reversed(&self, done: &mut Done) -> Self {
        remembered(done, self, |done| match &self.kind {
            ActionKind::Leaf(leaf) => match leaf.reversed() {
                Some(leaf) => Self::leaf(self.duration, leaf),
                None => {
                    Self::refuse(leaf.name(), "it has no reverse, since where it starts is not known; use PingPong")
                }
            },
            ActionKind::Sequence(children) => {
                Self::of(ActionKind::Sequence(children.iter().rev().map(|child| child.reversed(done)).collect()))
            }
            ActionKind::Ease(eased) => match &eased.shape {
                EaseShape::Curve(curve) => Self::shaped(eased.child.reversed(done), EaseShape::Mirrored(curve.clone())),
                EaseShape::Mirrored(curve) => Self::shaped(eased.child.reversed(done), EaseShape::Curve(curve.clone())),
                EaseShape::PingPong => self.clone(),
            },
            ActionKind::Spawn(_) if !self.is_open() => {
                self.with_children(|child| match self.duration - child.duration {
                    0.0 => child.reversed(done),
                    early => {
                        Self::of(ActionKind::Sequence([Self::leaf(early, Leaf::Delay), child.reversed(done)].into()))
                    }
                })
            }
            _ => self.with_children(|child| child.reversed(done)),
        })
    }

    pub(super) fn eased(self, curve: Curve) -> Self {
        match curve.fault() {
            Some(cause) => Self::refuse("Ease", cause),
            None if self.is_open() => self.eased_in_parts(&curve, &mut Done::new()),
            None => Self::shaped(self, EaseShape::Curve(curve)),
        }
    }

    /// A curve needs an end to aim at, so an action without a known one has its largest parts that have one eased.
    fn eased_in_parts(&self, curve: &Curve, done: &mut Done) -> Self {
        remembered(done, self, |done| match self.is_open() {
            true => self.with_children(|child| child.eased_in_parts(curve, done)),
            false => Self::shaped(self.clone(), EaseShape::Curve(curve.clone())),
        })
    }

    pub(super) fn there_and_back(self) -> Self {
        if self.duration == f64::INFINITY {
            self
        } else if self.is_open() {
            let back = self.reverse().unwrap_or_else(|error| {
                Self::refuse("PingPong", format!("an action that waits comes back by its reverse, but {error}"))
            });
            Self::of(ActionKind::Sequence([self, back].into()))
        } else {
            Self::shaped(self, EaseShape::PingPong)
        }
    }

    /// The same composite around other children.
    fn with_children(&self, mut change: impl FnMut(&Self) -> Self) -> Self {
        Self::of(match &self.kind {
            ActionKind::Sequence(children) => ActionKind::Sequence(children.iter().map(change).collect()),
            ActionKind::Spawn(children) => ActionKind::Spawn(children.iter().map(change).collect()),
            ActionKind::Repeat(child, times) => ActionKind::Repeat(Rc::new(change(child)), *times),
            ActionKind::Forever(child) => ActionKind::Forever(Rc::new(change(child))),
            ActionKind::Speed(child, factor) => ActionKind::Speed(Rc::new(change(child)), *factor),
            ActionKind::Target(child, node) => ActionKind::Target(Rc::new(change(child)), *node),
            ActionKind::Ease(eased) => return Self::shaped(change(&eased.child), eased.shape.clone()),
            ActionKind::Leaf(_) | ActionKind::Wait(_) | ActionKind::Refused(_) => return self.clone(),
        })
    }
}

pub(super) fn reversed_bezier([first, second, end]: [Vec2; 3]) -> [Vec2; 3] {
    [second - end, first - end, -end]
}

pub(super) fn reversed_points(points: &[Vec2], by_or_to: ByOrTo) -> Rc<[Vec2]> {
    let origin = points.last().filter(|_| by_or_to == ByOrTo::By).copied().unwrap_or_default();
    points.iter().rev().map(|&point| point - origin).collect()
}

impl Leaf {
    fn reversed(&self) -> Option<Self> {
        use ByOrTo::{By, To};
        Some(match *self {
            Self::Move(To, _) | Self::Jump { by_or_to: To, .. } | Self::Bezier(To, _) | Self::FadeTo(_) => return None,
            Self::Rotate(To, _) | Self::Scale(To, _) | Self::Skew(To, _) | Self::Tint(To, _) => return None,
            Self::Move(By, travel) => Self::Move(By, -travel),
            Self::Jump { by_or_to, travel, height, hops } => Self::Jump { by_or_to, travel: -travel, height, hops },
            Self::Bezier(By, ref points) => Self::Bezier(By, Rc::new(reversed_bezier(**points))),
            Self::Spline { by_or_to, ref points, tension } => {
                Self::Spline { by_or_to, points: reversed_points(points, by_or_to), tension }
            }
            Self::Follow { by_or_to, ref route, facing } => {
                Self::Follow { by_or_to, route: Rc::new(route.reversed(by_or_to == By)), facing }
            }
            Self::Shake { reach, frequency, backwards } => Self::Shake { reach, frequency, backwards: !backwards },
            Self::Rotate(By, degrees) => Self::Rotate(By, -degrees),
            Self::Scale(By, factor) => Self::Unscale(factor),
            Self::Unscale(factor) => Self::Scale(By, factor),
            Self::Skew(By, degrees) => Self::Skew(By, -degrees),
            Self::Tint(By, amount) => Self::Tint(By, -amount),
            Self::FadeIn => Self::FadeOut,
            Self::FadeOut => Self::FadeIn,
            Self::Tween { ref callback, backwards } => {
                Self::Tween { callback: callback.clone(), backwards: !backwards }
            }
            Self::Animate(AnimationStep::Keep) => Self::Animate(AnimationStep::Restore),
            Self::Animate(AnimationStep::Restore) => Self::Animate(AnimationStep::Keep),
            Self::Skeleton(ref stretch) => {
                Self::Skeleton(Rc::new(Stretch { span: [stretch.span[1], stretch.span[0]], ..(**stretch).clone() }))
            }
            Self::Show => Self::Hide,
            Self::Hide => Self::Show,
            Self::FlipX(flip) => Self::FlipX(!flip),
            Self::FlipY(flip) => Self::FlipY(!flip),
            Self::Delay
            | Self::Animate(_)
            | Self::Blink(_)
            | Self::Place(_)
            | Self::ToggleVisibility
            | Self::RemoveSelf
            | Self::Call(_) => self.clone(),
        })
    }
}

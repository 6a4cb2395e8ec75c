//! An action as an immutable value, with the measurements that playing it needs.

use std::any::Any;
use std::fmt;
use std::rc::Rc;

use glam::{Vec2, Vec3};

use super::{Curve, Route};
use crate::base::error::Error;
use crate::draw::Image;
use crate::scene::tree::NodeId;
use crate::scene::visual::Stretch;

/// Playing, reversing and dropping an action all recurse, so its depth is bounded.
const MAX_DEPTH: u16 = 200;
/// The most parts of one action that may have state at once.
const MAX_SLOTS: u32 = 1 << 20;

/// Any action. Cheap to clone and to share among nodes, and inert until [`Scene::run`](crate::Scene::run).
///
/// Each named action, such as [`MoveBy`](crate::MoveBy), turns into this with `into()`. Name the type to keep
/// actions in a `Vec` or a field, or to return different ones from one function.
#[derive(Clone)]
pub struct Action {
    pub(crate) kind: ActionKind,
    /// Seconds: infinite if it never ends, and leaving out any time spent in a `WaitUntil`.
    pub(super) duration: f64,
    /// How many states playing it takes. The children of a sequence take turns in the same ones.
    pub(super) slots: u32,
    /// The same under a curve that can run backwards, where every child keeps its own.
    pub(super) kept_slots: u32,
    depth: u16,
    /// Whether it has a `WaitUntil` in it.
    waits: bool,
    /// Whether it has an animation in it, of frames or of a skeleton.
    pub(super) animates: bool,
    /// Whether it is a large `Spawn` whose branches cannot see each other.
    pub(super) has_separate_branches: bool,
}

/// A callback, which only the layer that made it can read.
pub(crate) type OpaqueCallback = Rc<dyn Any>;

#[derive(Clone)]
pub(crate) enum ActionKind {
    Leaf(Leaf),
    Wait(OpaqueCallback),
    /// Of at least one action, as is `Spawn`.
    Sequence(Rc<[Action]>),
    Spawn(Rc<[Action]>),
    /// At least once.
    Repeat(Rc<Action>, u32),
    Forever(Rc<Action>),
    Speed(Rc<Action>, f32),
    Ease(Rc<Eased>),
    Target(Rc<Action>, NodeId),
    /// Cannot be run. Whatever contains one is the same, so that only the root needs checking.
    Refused(Rc<Error>),
}

#[derive(Clone)]
pub(crate) enum Leaf {
    Delay,
    Move(ByOrTo, Vec2),
    Jump {
        by_or_to: ByOrTo,
        travel: Vec2,
        height: f32,
        hops: u32,
    },
    Bezier(ByOrTo, Rc<[Vec2; 3]>),
    Spline {
        by_or_to: ByOrTo,
        points: Rc<[Vec2]>,
        tension: f32,
    },
    Follow {
        by_or_to: ByOrTo,
        route: Rc<Route>,
        facing: Option<f32>,
    },
    Shake {
        reach: Vec2,
        frequency: f32,
        backwards: bool,
    },
    Rotate(ByOrTo, f32),
    Scale(ByOrTo, Vec2),
    /// The reverse of a `ScaleBy`. Dividing undoes a product better than a rounded reciprocal does.
    Unscale(Vec2),
    Skew(ByOrTo, Vec2),
    Tint(ByOrTo, Vec3),
    FadeTo(f32),
    FadeIn,
    FadeOut,
    Blink(u32),
    Tween {
        callback: OpaqueCallback,
        backwards: bool,
    },
    Animate(AnimationStep),
    Skeleton(Rc<Stretch>),
    Place(Vec2),
    Show,
    Hide,
    ToggleVisibility,
    FlipX(bool),
    FlipY(bool),
    RemoveSelf,
    Call(OpaqueCallback),
}

/// One step of an animation.
#[derive(Clone)]
pub(crate) enum AnimationStep {
    Frame(Rc<FrameStep>),
    /// Sets the sprite's image aside, for `Restore` to put back.
    Keep,
    Restore,
}

#[derive(PartialEq)]
pub(crate) struct FrameStep {
    pub image: Image,
    /// The animation's first frame, if its frames do not all have the same pivot.
    pub first: Option<Image>,
}

/// Whether an action's value is an amount or a destination.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ByOrTo {
    By,
    To,
}

pub(crate) struct Eased {
    pub(super) child: Action,
    pub(super) shape: EaseShape,
    /// Where the shape changes direction. With any, the child's time can run backwards.
    pub(super) turns: Box<[f64]>,
}

#[derive(Clone)]
pub(super) enum EaseShape {
    Curve(Curve),
    Mirrored(Curve),
    /// Up to 1 and down again, in twice the child's time.
    PingPong,
}

impl EaseShape {
    pub fn value(&self, t: f64) -> f64 {
        match self {
            Self::Curve(curve) => curve.value(t),
            Self::Mirrored(curve) => 1.0 - curve.value(1.0 - t),
            Self::PingPong => (1.0 - (2.0 * t - 1.0).abs()).max(0.0),
        }
    }
}

impl Leaf {
    pub(super) fn name(&self) -> &'static str {
        let pick = |by_or_to: &ByOrTo, by, to| if *by_or_to == ByOrTo::By { by } else { to };
        match self {
            Self::Delay => "Delay",
            Self::Move(by_or_to, _) => pick(by_or_to, "MoveBy", "MoveTo"),
            Self::Jump { by_or_to, .. } => pick(by_or_to, "JumpBy", "JumpTo"),
            Self::Bezier(by_or_to, _) => pick(by_or_to, "BezierBy", "BezierTo"),
            Self::Spline { by_or_to, tension: 0.5, .. } => pick(by_or_to, "CatmullRomBy", "CatmullRomTo"),
            Self::Spline { by_or_to, .. } => pick(by_or_to, "CardinalSplineBy", "CardinalSplineTo"),
            Self::Follow { by_or_to, .. } => pick(by_or_to, "FollowBy", "FollowTo"),
            Self::Shake { .. } => "Shake",
            Self::Rotate(by_or_to, _) => pick(by_or_to, "RotateBy", "RotateTo"),
            Self::Scale(by_or_to, _) => pick(by_or_to, "ScaleBy", "ScaleTo"),
            Self::Unscale(_) => "ScaleBy",
            Self::Skew(by_or_to, _) => pick(by_or_to, "SkewBy", "SkewTo"),
            Self::Tint(by_or_to, _) => pick(by_or_to, "TintBy", "TintTo"),
            Self::FadeTo(_) => "FadeTo",
            Self::FadeIn => "FadeIn",
            Self::FadeOut => "FadeOut",
            Self::Blink(_) => "Blink",
            Self::Tween { .. } => "Tween",
            Self::Animate(_) => "Animate",
            Self::Skeleton(_) => "AnimateRig",
            Self::Place(_) => "Place",
            Self::Show => "Show",
            Self::Hide => "Hide",
            Self::ToggleVisibility => "ToggleVisibility",
            Self::FlipX(_) => "FlipX",
            Self::FlipY(_) => "FlipY",
            Self::RemoveSelf => "RemoveSelf",
            Self::Call(_) => "CallBlock",
        }
    }

    fn fault(&self) -> Option<&'static str> {
        let finite = match self {
            Self::Unscale(factor) if factor.x == 0.0 || factor.y == 0.0 => return Some("a factor of 0 has no reverse"),
            Self::Spline { points, .. } if points.is_empty() => return Some("it needs at least one point"),
            Self::Follow { route, .. } if !route.is_sound() => {
                return Some("its route needs points, all of them finite");
            }
            Self::Move(_, v) | Self::Scale(_, v) | Self::Unscale(v) | Self::Skew(_, v) | Self::Place(v) => {
                v.is_finite()
            }
            Self::Jump { travel: v, height: x, .. } | Self::Shake { reach: v, frequency: x, .. } => {
                v.is_finite() && x.is_finite()
            }
            Self::Bezier(_, points) => points.iter().all(|point| point.is_finite()),
            Self::Spline { points, tension, .. } => tension.is_finite() && points.iter().all(|point| point.is_finite()),
            Self::Follow { facing: Some(x), .. } | Self::Rotate(_, x) | Self::FadeTo(x) => x.is_finite(),
            Self::Tint(_, rgb) => rgb.is_finite(),
            _ => true,
        };
        (!finite).then_some("one of its values is NaN or infinite")
    }
}

impl Action {
    /// How many seconds it takes, unless it never ends or waits for a condition.
    pub fn duration(&self) -> Option<f32> {
        (!self.is_open() && self.refusal().is_none()).then_some(self.duration as f32)
    }

    /// Whether the time of its end cannot be known.
    pub(super) fn is_open(&self) -> bool {
        self.waits || self.duration == f64::INFINITY
    }

    pub(crate) fn refusal(&self) -> Option<&Error> {
        if let ActionKind::Refused(error) = &self.kind { Some(error) } else { None }
    }

    pub(crate) fn name(&self) -> &'static str {
        match &self.kind {
            ActionKind::Leaf(leaf) => leaf.name(),
            ActionKind::Wait(_) => "WaitUntil",
            ActionKind::Sequence(_) => "Sequence",
            ActionKind::Spawn(_) => "Spawn",
            ActionKind::Repeat(..) => "Repeat",
            ActionKind::Forever(_) => "RepeatForever",
            ActionKind::Speed(..) => "Speed",
            ActionKind::Ease(eased) if matches!(eased.shape, EaseShape::PingPong) => "PingPong",
            ActionKind::Ease(_) => "Ease",
            ActionKind::Target(..) => "Target",
            ActionKind::Refused(_) => "Refused",
        }
    }

    pub(super) fn children(&self) -> &[Self] {
        match &self.kind {
            ActionKind::Sequence(children) | ActionKind::Spawn(children) => children,
            ActionKind::Repeat(child, _)
            | ActionKind::Forever(child)
            | ActionKind::Speed(child, _)
            | ActionKind::Target(child, _) => std::slice::from_ref(child),
            ActionKind::Ease(eased) => std::slice::from_ref(&eased.child),
            ActionKind::Leaf(_) | ActionKind::Wait(_) | ActionKind::Refused(_) => &[],
        }
    }

    fn single(kind: ActionKind, duration: f64) -> Self {
        let animates = matches!(kind, ActionKind::Leaf(Leaf::Animate(_) | Leaf::Skeleton(_)));
        Self {
            waits: matches!(kind, ActionKind::Wait(_)),
            animates,
            has_separate_branches: false,
            kind,
            duration,
            slots: 1,
            kept_slots: 1,
            depth: 1,
        }
    }

    pub(crate) fn refuse(action: &'static str, cause: impl Into<String>) -> Self {
        Self::refused(Error::BadAction { action, cause: cause.into() })
    }

    pub(super) fn refused(error: Error) -> Self {
        Self::single(ActionKind::Refused(Rc::new(error)), 0.0)
    }

    pub(crate) fn leaf(duration: impl Into<f64>, leaf: Leaf) -> Self {
        let duration = duration.into();
        if !(duration >= 0.0 && (duration.is_finite() || matches!(leaf, Leaf::Delay))) {
            let cause = format!("the duration is {}, but must be 0 or more seconds", duration as f32);
            return Self::refuse(leaf.name(), cause);
        }
        match leaf.fault() {
            Some(cause) => Self::refuse(leaf.name(), cause),
            None => Self::single(ActionKind::Leaf(leaf), duration),
        }
    }

    pub(super) fn nothing() -> Self {
        Self::single(ActionKind::Leaf(Leaf::Delay), 0.0)
    }

    /// Measures a kind that is not a leaf.
    pub(crate) fn of(kind: ActionKind) -> Self {
        let mut action = Self::single(kind, 0.0);
        let (mut total, mut longest, mut slots, mut widest, mut kept, mut depth) = (0.0, 0f64, 0u32, 0, 0u32, 0);
        let mut waits = action.waits;
        for child in action.children() {
            if child.refusal().is_some() {
                return child.clone();
            }
            (total, longest) = (total + child.duration, longest.max(child.duration));
            (slots, widest) = (slots.saturating_add(child.slots), widest.max(child.slots));
            (kept, depth) = (kept.saturating_add(child.kept_slots), depth.max(child.depth));
            waits |= child.waits;
        }
        let (duration, slots, kept) = match action.kind {
            ActionKind::Sequence(ref children) | ActionKind::Spawn(ref children) if children.is_empty() => {
                return Self::nothing();
            }
            ActionKind::Repeat(_, 0) => return Self::nothing(),
            ActionKind::Speed(_, factor) if !(factor >= 0.0 && factor.is_finite()) => {
                return Self::refuse("Speed", format!("the factor is {factor}, but must be 0 or more"));
            }
            ActionKind::Sequence(_) => (total, widest, kept),
            ActionKind::Repeat(_, times) => (total * f64::from(times), slots, kept.saturating_mul(times)),
            ActionKind::Forever(_) => (f64::INFINITY, slots, kept),
            ActionKind::Speed(_, factor) if total > 0.0 => (total / f64::from(factor), slots, kept),
            ActionKind::Ease(ref eased) if matches!(eased.shape, EaseShape::PingPong) => (2.0 * total, kept, kept),
            ActionKind::Ease(ref eased) if !eased.turns.is_empty() => (total, kept, kept),
            _ => (longest, slots, kept),
        };
        if depth >= MAX_DEPTH {
            return Self::refuse(action.name(), format!("actions are nested more than {MAX_DEPTH} deep"));
        }
        if slots >= MAX_SLOTS {
            return Self::refuse(action.name(), format!("more than {MAX_SLOTS} of its parts would be in play at once"));
        }
        (action.duration, action.slots, action.kept_slots) = (duration, slots + 1, kept.saturating_add(1));
        (action.depth, action.waits) = (depth + 1, waits);
        action.animates = action.children().iter().any(|child| child.animates);
        action.has_separate_branches = matches!(action.kind, ActionKind::Spawn(_)) && action.are_branches_separate();
        action
    }

    /// Eases an action whose duration is known.
    pub(super) fn shaped(child: Self, shape: EaseShape) -> Self {
        let turns = match &shape {
            EaseShape::Curve(_) | EaseShape::Mirrored(_) if child.duration == 0.0 => return child,
            EaseShape::Curve(curve) => curve.turns().into(),
            EaseShape::Mirrored(curve) => curve.turns().iter().rev().map(|t| 1.0 - t).collect(),
            EaseShape::PingPong => [0.5].into(),
        };
        Self::of(ActionKind::Ease(Rc::new(Eased { child, shape, turns })))
    }

    /// Writes the action's outline, leaving out whatever comes after the first `room` parts.
    fn outline(&self, f: &mut fmt::Formatter<'_>, room: &mut u32) -> fmt::Result {
        *room = room.saturating_sub(1);
        f.write_str(self.name())?;
        match &self.kind {
            ActionKind::Leaf(_) if self.duration > 0.0 => return write!(f, "({} s)", self.duration as f32),
            ActionKind::Leaf(_) | ActionKind::Wait(_) => return Ok(()),
            ActionKind::Refused(error) => return write!(f, "({error})"),
            ActionKind::Repeat(_, times) => write!(f, "({times}, ")?,
            ActionKind::Speed(_, factor) => write!(f, "({factor}, ")?,
            ActionKind::Target(_, node) => write!(f, "({node:?}, ")?,
            ActionKind::Ease(eased) => match &eased.shape {
                EaseShape::Curve(curve) => write!(f, "({curve:?}, ")?,
                EaseShape::Mirrored(curve) => write!(f, "(mirrored {curve:?}, ")?,
                EaseShape::PingPong => f.write_str("(")?,
            },
            _ => f.write_str("(")?,
        }
        for (at, child) in self.children().iter().enumerate() {
            f.write_str(if at == 0 { "" } else { ", " })?;
            if *room == 0 {
                return f.write_str("..)");
            }
            child.outline(f, room)?;
        }
        f.write_str(")")
    }
}

impl fmt::Debug for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.outline(f, &mut 24)
    }
}

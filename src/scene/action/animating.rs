//! What an action says about the animations in it.

use std::rc::Rc;

use super::spec::{AnimationStep, FrameStep};
use super::{Action, ActionKind, Leaf, OpaqueCallback};
use crate::scene::visual::{Animation, AnimationFrame, Stretch};

impl Action {
    /// The frames of an animation in a row. `calls` gives the callbacks for a frame, which has some number.
    pub(crate) fn animation(
        animation: &Animation,
        calls: impl Fn(usize, &AnimationFrame) -> Vec<OpaqueCallback>,
    ) -> Self {
        let images = || animation.frames().iter().map(|frame| &frame.image);
        let first = images().next().filter(|first| images().any(|image| image.pivot() != first.pivot()));
        let mut steps = Vec::new();
        for (number, frame) in animation.frames().iter().enumerate() {
            let step = AnimationStep::Frame(Rc::new(FrameStep { image: frame.image.clone(), first: first.cloned() }));
            let (show, calls) = (|seconds: f32| Self::leaf(seconds, Leaf::Animate(step.clone())), calls(number, frame));
            steps.extend((!calls.is_empty()).then(|| show(0.0)));
            steps.extend(calls.into_iter().map(|callback| Self::leaf(0.0, Leaf::Call(callback))));
            steps.push(show(frame.duration));
        }
        let pass = Self::of(ActionKind::Sequence(steps.into()));
        let passes =
            if animation.loops == 1 { pass } else { Self::of(ActionKind::Repeat(Rc::new(pass), animation.loops)) };
        let [keep, restore] =
            [AnimationStep::Keep, AnimationStep::Restore].map(|step| Self::leaf(0.0, Leaf::Animate(step)));
        if animation.restore { Self::of(ActionKind::Sequence([keep, passes, restore].into())) } else { passes }
    }

    /// An animation of a skeleton, beside callbacks at some of its times, which are in order.
    pub(crate) fn of_skeleton(stretch: Stretch, calls: impl IntoIterator<Item = (f32, OpaqueCallback)>) -> Self {
        let fault = match stretch {
            Stretch { fade, .. } if !(0.0..f32::INFINITY).contains(&fade) => {
                format!("the fade is {fade}, but must be 0 or more seconds")
            }
            Stretch { weight, .. } if !(0.0..=1.0).contains(&weight) => {
                format!("the weight is {weight}, but must be from 0 to 1")
            }
            _ => String::new(),
        };
        if !fault.is_empty() {
            return Self::refuse("AnimateRig", fault);
        }
        let leaf = Self::leaf(stretch.span[1], Leaf::Skeleton(Rc::new(stretch)));
        let (mut steps, mut last) = (Vec::new(), 0.0);
        for (time, callback) in calls {
            steps.push(Self::leaf(f64::from(time) - std::mem::replace(&mut last, time.into()), Leaf::Delay));
            steps.push(Self::leaf(0.0, Leaf::Call(callback)));
        }
        if steps.is_empty() {
            return leaf;
        }
        Self::of(ActionKind::Spawn([leaf, Self::of(ActionKind::Sequence(steps.into()))].into()))
    }

    fn animating_children(&self) -> impl Iterator<Item = &Self> {
        self.children().iter().filter(|child| child.animates)
    }

    /// Its first animation, if that is of a skeleton.
    pub(crate) fn first_stretch(&self) -> Option<&Stretch> {
        match &self.kind {
            ActionKind::Leaf(Leaf::Skeleton(stretch)) => Some(stretch),
            _ => self.animating_children().next()?.first_stretch(),
        }
    }

    /// Whether both show frames, or both play on one layer of a skeleton.
    pub(crate) fn shares_channel_with(&self, other: &Self) -> bool {
        let layer = |action: &Self| action.first_stretch().map(|stretch| stretch.layer);
        self.animates && other.animates && layer(self) == layer(other)
    }

    /// Whether both play the same animations, put together in the same way.
    pub(crate) fn animates_as(&self, other: &Self) -> bool {
        use ActionKind::{Leaf as Of, Speed};
        match (&self.kind, &other.kind) {
            (Speed(child, _), _) => child.animates_as(other),
            (_, Speed(child, _)) => self.animates_as(child),
            (Of(Leaf::Skeleton(a)), Of(Leaf::Skeleton(b))) => {
                (&a.rig, a.motion, a.span, a.layer, a.weight) == (&b.rig, b.motion, b.span, b.layer, b.weight)
            }
            (Of(Leaf::Animate(AnimationStep::Frame(a))), Of(Leaf::Animate(AnimationStep::Frame(b)))) => {
                a.image == b.image
            }
            _ => {
                self.name() == other.name()
                    && self.animating_children().count() == other.animating_children().count()
                    && self.animating_children().zip(other.animating_children()).all(|(a, b)| a.animates_as(b))
            }
        }
    }

    /// How far through a pass it is at some time. An introduction to a loop is a pass of its own.
    pub(crate) fn phase(&self, mut time: f64) -> f64 {
        match &self.kind {
            ActionKind::Sequence(steps) if self.duration == f64::INFINITY => {
                for step in steps.iter() {
                    if time < step.duration {
                        return step.phase(time);
                    }
                    time -= step.duration;
                }
                0.0
            }
            ActionKind::Spawn(_) if self.duration == f64::INFINITY => {
                self.animating_children().next().map_or(0.0, |child| child.phase(time))
            }
            ActionKind::Speed(child, factor) => child.phase(time * f64::from(*factor)),
            _ => (time / self.pass()).fract(),
        }
    }

    /// The seconds of one pass, if it repeats, and otherwise of all of it.
    pub(crate) fn pass(&self) -> f64 {
        match &self.kind {
            ActionKind::Forever(child) | ActionKind::Repeat(child, _) | ActionKind::Target(child, _) => child.pass(),
            ActionKind::Speed(child, factor) => child.pass() / f64::from(*factor),
            _ => self.duration,
        }
    }
}

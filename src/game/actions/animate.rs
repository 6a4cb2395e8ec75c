//! The action that plays an animation.

use std::rc::Rc;

use super::callback::done;
use crate::base::properties::Properties;
use crate::game::{Callback, Context, Outcome, Screen};
use crate::scene::action::vocabulary::action;
use crate::scene::action::{Action, OpaqueCallback};
use crate::scene::tree::NodeId;
use crate::scene::visual::{Animation, AnimationFrame};

/// Shows the frames of an [`Animation`] on the node's [`Sprite`](crate::Sprite), each for its time.
///
/// Where the frames' file gives them pivots that differ, it moves the node's anchor so that they stay in one place.
///
/// It eases, repeats, reverses and seeks like any other action. Making one takes time for each frame, and cloning one
/// does not.
///
/// ```no_run
/// # use multiplane::prelude::*;
/// # fn set_up(cx: &mut Context) -> GameResult {
/// let atlas = cx.assets.atlas("hero.json")?;
/// let walk = atlas.animation("walk")?;
/// cx.scene.add(walk.sprite().running(Animate::new(&walk).forever()));
/// # Ok(()) }
/// ```
#[derive(Clone)]
#[must_use = "an action does nothing until it is run"]
pub struct Animate {
    action: Action,
    animation: Animation,
    /// Each gives the callback, if it has one, for a frame of some number.
    listeners: Vec<Rc<Listener>>,
    is_reversed: bool,
}

type Listener = dyn Fn(usize, &AnimationFrame) -> Option<OpaqueCallback>;

impl Animate {
    /// Plays an animation as many times as it loops.
    pub fn new(animation: &Animation) -> Self {
        Self::with(animation.clone(), Vec::new(), false)
    }

    fn with(animation: Animation, listeners: Vec<Rc<Listener>>, is_reversed: bool) -> Self {
        let calls = |number, frame: &_| listeners.iter().filter_map(|listener| listener(number, frame)).collect();
        let this = Self { action: Action::animation(&animation, calls), animation, listeners, is_reversed: false };
        if is_reversed { this.reverse() } else { this }
    }

    /// The same, and calls a function as each frame that has a [`note`](crate::AnimationFrame::note) appears.
    pub fn noting<R: Outcome>(
        animation: &Animation,
        call: impl Fn(&mut Context, NodeId, &Properties) -> R + 'static,
    ) -> Self {
        let call = Rc::new(call);
        let listener = move |_, frame: &AnimationFrame| {
            let (call, note) = (call.clone(), frame.note.clone()?);
            Some(Callback::opaque(move |_, cx, node, _| done(call(cx, node, &note))))
        };
        Self::with(animation.clone(), vec![Rc::new(listener)], false)
    }

    /// Calls a function as one frame appears, on each loop. The first is number 0. If there is no such frame, running the
    /// action is an error.
    ///
    /// ```
    /// # use multiplane::*;
    /// # fn walk(walk: &Animation, step: Sound) -> RepeatForever {
    /// Animate::new(walk).at_frame(2, move |cx, _| _ = cx.audio.play(step.clone())).forever()
    /// # }
    /// ```
    pub fn at_frame<R: Outcome>(self, number: usize, call: impl Fn(&mut Context, NodeId) -> R + 'static) -> Self {
        self.calling(number, Callback::opaque(move |_, cx, node, _| done(call(cx, node))))
    }

    /// The same with the running screen as well; compare [`CallBlock::on`](crate::CallBlock::on).
    pub fn at_frame_on<S: Screen, R: Outcome>(
        self,
        number: usize,
        call: impl Fn(&mut S, &mut Context, NodeId) -> R + 'static,
    ) -> Self {
        self.calling(
            number,
            Callback::opaque(move |running, cx, node, _| done(call(running.downcast_mut()?, cx, node))),
        )
    }

    fn calling(mut self, number: usize, callback: OpaqueCallback) -> Self {
        let count = self.animation.frames().len();
        if number >= count {
            self.action =
                Action::refuse("Animate", format!("there is no frame {number}: it has {count}, counted from 0"));
        }
        if self.action.refusal().is_some() {
            return self;
        }
        self.listeners.push(Rc::new(move |other, _| (other == number).then(|| callback.clone())));
        Self::with(self.animation, self.listeners, self.is_reversed)
    }

    /// The same frames from last to first. A note or a frame's callback then comes as its frame ends.
    pub fn reverse(&self) -> Self {
        let action = self.action.reverse().unwrap_or_else(|_| self.action.clone());
        Self { action, is_reversed: !self.is_reversed, ..self.clone() }
    }
}

impl std::fmt::Debug for Animate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Animate").field(&self.action).finish()
    }
}

action!(Animate, |this| this.action);

//! The action that plays an animation.

use std::rc::Rc;

use super::callback::done;
use crate::base::properties::Properties;
use crate::game::{Callback, Context, Outcome};
use crate::scene::action::Action;
use crate::scene::action::vocabulary::action;
use crate::scene::tree::NodeId;
use crate::scene::visual::Animation;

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
#[derive(Clone, Debug)]
#[must_use = "an action does nothing until it is run"]
pub struct Animate(Action);

impl Animate {
    /// Plays an animation as many times as it loops.
    pub fn new(animation: &Animation) -> Self {
        Self(Action::animation(animation, |_| None))
    }

    /// The same, and calls a function as each frame that has a [`note`](crate::AnimationFrame::note) appears.
    pub fn noting<R: Outcome>(
        animation: &Animation,
        call: impl Fn(&mut Context, NodeId, &Properties) -> R + 'static,
    ) -> Self {
        let call = Rc::new(call);
        Self(Action::animation(animation, |note| {
            let (call, note) = (call.clone(), note.clone());
            Some(Callback::opaque(move |_, cx, node, _| done(call(cx, node, &note))))
        }))
    }

    /// The same frames from last to first. A note then comes as its frame ends.
    pub fn reverse(&self) -> Self {
        Self(self.0.reverse().unwrap_or_else(|_| self.0.clone()))
    }
}

action!(Animate, |this| this.0);

//! The action that plays a sound.

use super::CallBlock;
use crate::audio::Sound;
use crate::scene::action::vocabulary::action;

/// Starts a sound, and takes no time. Like any callback, it is passed over by a seek.
#[derive(Clone, Debug)]
#[must_use = "an action does nothing until it is run"]
pub struct PlaySound(CallBlock);

impl PlaySound {
    /// Plays the sound once on each pass.
    pub fn new(sound: Sound) -> Self {
        Self(CallBlock::new(move |cx, _| _ = cx.audio.play(sound.clone())))
    }

    /// The same from the action's node; see [`Context::play_from`](crate::Context::play_from).
    pub fn from_node(sound: Sound) -> Self {
        Self(CallBlock::new(move |cx, node| _ = cx.play_from(node, sound.clone())))
    }

    /// The same action.
    pub fn reverse(&self) -> Self {
        self.clone()
    }
}

action!(PlaySound, |this| this.0.into());

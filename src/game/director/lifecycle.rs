//! Tells the game when the player comes and goes.

use super::{Director, FrameStage, as_teleports};
use crate::input::Lifecycle;

impl Director {
    pub(super) fn change_presence(&mut self, change: Lifecycle) {
        let presence = self.cx.window.presence.after(change);
        if std::mem::replace(&mut self.cx.window.presence, presence) == presence || self.stack.has_closed {
            return;
        }
        self.tell_listeners(change);
        // A pause menu that one asks for must be there when the player is back.
        if !self.cx.changes.is_empty() || self.cx.quitting {
            self.run_stages(FrameStage::Screens, 0.0);
        }
        self.follow_presence();
        if change == Lifecycle::Suspending {
            let flushed = self.recorder.iter_mut().try_for_each(|recorder| recorder.flush());
            self.keep(flushed.map_err(Into::into));
        }
    }

    /// Holds the sound, or lets it go on.
    pub(super) fn follow_presence(&mut self) {
        #[cfg(feature = "audio")]
        {
            self.cx.audio.set_suspended(self.cx.window.holds_game());
            self.cx.audio.follow_device();
        }
    }

    pub(super) fn tell_listeners(&mut self, change: Lifecycle) {
        for listener in self.cx.listeners.clone() {
            let tell = |director: &mut Self| {
                let result =
                    as_teleports(&mut director.cx, |cx| (listener.function)(&mut director.running, cx, change));
                director.keep(result);
            };
            match listener.takes {
                Some(takes) => self.for_each_screen(takes, tell),
                None => tell(self),
            }
        }
    }
}

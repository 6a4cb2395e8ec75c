//! What a game is given, what it implements, and the actions that call back into it.

mod animate;
mod callback;
mod debugger;
mod tween;

use std::any::Any;

pub use animate::Animate;
pub use callback::{CallBlock, Outcome, WaitUntil};
pub(crate) use callback::{Callback, Running};
pub use debugger::Debugger;
pub use tween::{Lerp, Tween};

use crate::assets::Assets;
use crate::collision::Contact;
use crate::error::GameResult;
use crate::input::Input;
use crate::random::Random;
use crate::scene::Scene;

/// The engine, as a game sees it. The fields are public so that several can be borrowed at once.
#[non_exhaustive]
pub struct Context {
    /// The nodes of the running screen.
    pub scene: Scene,
    /// The game's files.
    pub assets: Assets,
    /// The keyboard and pointer.
    pub input: Input,
    /// Random numbers: different on each run in a window, and the same on each headless run, unless
    /// [`App::seed`](crate::App::seed) says otherwise.
    pub random: Random,
    /// The debug overlay.
    pub debugger: Debugger,
    pub(crate) quitting: bool,
}

impl Context {
    pub(crate) fn new(scene: Scene, assets: Assets, seed: u64) -> Self {
        Self {
            scene,
            assets,
            input: Input::default(),
            random: Random::new(seed),
            debugger: Debugger::new(),
            quitting: false,
        }
    }

    /// Ends the game when this frame is over.
    pub fn quit(&mut self) {
        self.quitting = true;
    }
}

/// A game's own state and rules. `()` is a screen that has none.
///
/// In each frame [`update`](Self::update) comes first, then the actions, and then the contacts.
/// An error from any of them ends the game, once that frame is complete.
#[allow(unused_variables)]
pub trait Screen: Any {
    /// Called once a frame, with the seconds since the last. Colliders that it moves are swept along the way.
    fn update(&mut self, cx: &mut Context, dt: f32) -> GameResult {
        Ok(())
    }

    /// Called when two colliders begin to touch, in order of time. Both nodes are there, and still enabled.
    fn contact(&mut self, cx: &mut Context, contact: &Contact) -> GameResult {
        Ok(())
    }

    /// Called once for each [`contact`](Self::contact), when the two part. Removing or disabling a collider ends its
    /// contacts in the next frame, so either node may be gone.
    fn contact_ended(&mut self, cx: &mut Context, contact: &Contact) -> GameResult {
        Ok(())
    }
}

impl Screen for () {}

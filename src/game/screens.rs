//! Asking for another screen.

use super::{Context, RunningScreen, Screen};
use crate::base::error::GameResult;

pub(crate) type SetUp<'a> = Box<dyn FnOnce(&mut Context) -> GameResult<RunningScreen> + 'a>;

pub(crate) enum ScreenChange {
    Push(SetUp<'static>),
    Overlay(SetUp<'static>),
    Replace(SetUp<'static>),
    ReplaceAll(SetUp<'static>),
    Pop,
}

fn boxed<S: Screen>(set_up: impl FnOnce(&mut Context) -> GameResult<S> + 'static) -> SetUp<'static> {
    Box::new(|cx| set_up(cx).map(RunningScreen::new))
}

/// # Screens
///
/// Screens form a stack, and only the top one runs. These take effect at the end of the frame, in order. A new screen's
/// `set_up` is called then, with an empty scene in [`scene`](Self::scene).
///
/// ```
/// # use multiplane::prelude::*;
/// fn level(cx: &mut Context) -> GameResult { Ok(()) }
///
/// fn start(cx: &mut Context) {
///     cx.transition(Transition::fade(0.5)).replace(level);
/// }
/// ```
impl Context {
    /// Puts a screen on top. The one beneath waits, unseen.
    pub fn push<S: Screen>(&mut self, set_up: impl FnOnce(&mut Self) -> GameResult<S> + 'static) {
        self.changes.push(ScreenChange::Push(boxed(set_up)));
    }

    /// Puts a screen on top, with no background. The one beneath is drawn, but frozen.
    pub fn overlay<S: Screen>(&mut self, set_up: impl FnOnce(&mut Self) -> GameResult<S> + 'static) {
        self.changes.push(ScreenChange::Overlay(boxed(set_up)));
    }

    /// Puts a screen in the place of the top one.
    pub fn replace<S: Screen>(&mut self, set_up: impl FnOnce(&mut Self) -> GameResult<S> + 'static) {
        self.changes.push(ScreenChange::Replace(boxed(set_up)));
    }

    /// Puts a screen in the place of them all, as for "Quit to title" in a pause menu.
    pub fn replace_all<S: Screen>(&mut self, set_up: impl FnOnce(&mut Self) -> GameResult<S> + 'static) {
        self.changes.push(ScreenChange::ReplaceAll(boxed(set_up)));
    }

    /// Takes the top screen off. If it is the only one, the game quits.
    pub fn pop(&mut self) {
        self.changes.push(ScreenChange::Pop);
    }
}

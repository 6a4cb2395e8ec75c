//! Code that is told when the player comes and goes.

use std::rc::Rc;

use super::actions::done;
use super::{Context, Outcome, RunningScreen, Screen};
use crate::base::error::GameResult;
use crate::input::Lifecycle;

type Function = dyn Fn(&mut RunningScreen, &mut Context, Lifecycle) -> GameResult;

#[derive(Clone)]
pub(super) struct Listener {
    name: Rc<str>,
    /// Which screens it is called for, if it takes one.
    pub takes: Option<fn(&RunningScreen) -> bool>,
    pub function: Rc<Function>,
}

/// # The game's life
///
/// These functions are called at once, between frames, since no frame may follow. They are called in a replay too.
///
/// ```
/// # use multiplane::*;
/// struct Level {
///     coins: u32,
/// }
/// impl Screen for Level {}
///
/// fn set_up(cx: &mut Context) -> GameResult<Level> {
///     cx.add_lifecycle_listener_on("save", |level: &mut Level, cx, change| {
///         if matches!(change, Lifecycle::Suspending | Lifecycle::Closing) {
///             cx.saves.store("coins", 1, &level.coins).unwrap_or_else(|error| eprintln!("{error}"));
///         }
///     });
///     Ok(Level { coins: 0 })
/// }
/// ```
impl Context {
    /// Has a function told of each change from now on, whatever screen is running. Giving a name again replaces its
    /// function. An error that it returns ends the game.
    pub fn add_lifecycle_listener<R: Outcome>(
        &mut self,
        name: &str,
        listener: impl Fn(&mut Self, Lifecycle) -> R + 'static,
    ) {
        let function: Rc<Function> = Rc::new(move |_, cx, change| done(listener(cx, change)).map(drop));
        self.add_listener(Listener { name: name.into(), takes: None, function });
    }

    /// The same for a function that needs a screen. It is called for each screen of that type in the stack, from the top down,
    /// with that one's scene in [`scene`](Self::scene). So a level can save itself from under its pause menu.
    pub fn add_lifecycle_listener_on<S: Screen, R: Outcome>(
        &mut self,
        name: &str,
        listener: impl Fn(&mut S, &mut Self, Lifecycle) -> R + 'static,
    ) {
        let function: Rc<Function> =
            Rc::new(move |running, cx, change| done(listener(running.downcast_mut()?, cx, change)).map(drop));
        self.add_listener(Listener { name: name.into(), takes: Some(|it| it.downcast::<S>().is_some()), function });
    }

    /// Returns whether there was one of that name.
    pub fn remove_lifecycle_listener(&mut self, name: &str) -> bool {
        let place = self.listeners.iter().position(|known| *known.name == *name);
        place.map(|place| self.listeners.remove(place)).is_some()
    }

    fn add_listener(&mut self, listener: Listener) {
        match self.listeners.iter_mut().find(|known| known.name == listener.name) {
            Some(known) => *known = listener,
            None => self.listeners.push(listener),
        }
    }
}

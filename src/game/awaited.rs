//! Waiting for the next button, as an options screen does to rebind one.

use super::actions::done;
use super::{Context, Outcome, RunningScreen, Screen};
use crate::base::error::GameResult;
use crate::input::Button;

type Call = Box<dyn FnOnce(&mut RunningScreen, &mut Context, Button) -> GameResult<bool>>;

/// It is kept with a scene, so that it waits while that screen does, and ends with it.
#[derive(Default)]
struct Awaited(Option<Call>);

/// # Rebinding
///
/// ```
/// # use multiplane::prelude::*;
/// let rebind = Widget::button("Jump", |cx, _| {
///     cx.wait_for_button(|cx, button| {
///         if button != Key::Escape.into() {
///             cx.input.unbind("jump").bind("jump", button);
///         }
///     })
/// });
/// ```
impl Context {
    /// Calls a function once, with the next button to go down on the running screen: any key, button or stick, or
    /// [`Pointer::Primary`](crate::Pointer::Primary) for a finger. Neither the widgets nor the rest of the game see that
    /// press. It takes the place of a function that is waiting.
    pub fn wait_for_button<R: Outcome>(&mut self, call: impl FnOnce(&mut Self, Button) -> R + 'static) {
        self.replace_awaited(Some(Box::new(|_, cx, button| done(call(cx, button)))));
    }

    /// The same with the running screen as well; compare [`CallBlock::on`](crate::CallBlock::on).
    pub fn wait_for_button_on<S: Screen, R: Outcome>(
        &mut self,
        call: impl FnOnce(&mut S, &mut Self, Button) -> R + 'static,
    ) {
        self.replace_awaited(Some(Box::new(|running, cx, button| done(call(running.downcast_mut()?, cx, button)))));
    }

    /// Gives up waiting. Returns whether a function was.
    pub fn stop_waiting_for_button(&mut self) -> bool {
        self.replace_awaited(None).is_some()
    }

    fn replace_awaited(&mut self, call: Option<Call>) -> Option<Call> {
        let mut awaited = self.scene.state.take::<Awaited>();
        let old = std::mem::replace(&mut awaited.0, call);
        self.scene.state.put(awaited);
        old
    }

    /// Hands a button that has gone down to the function that is waiting for one.
    pub(crate) fn deliver_awaited_button(&mut self, running: &mut RunningScreen) -> GameResult {
        if self.scene.state.get::<Awaited>().is_some_and(|awaited| awaited.0.is_some())
            && let Some(button) = self.input.take_first_pressed()
            && let Some(call) = self.replace_awaited(None)
        {
            call(running, self, button)?;
        }
        Ok(())
    }
}

//! A window's renderer and surface: making them, and making them again after the device has been lost.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::Instant;
use crate::base::error::Error;
use crate::gpu::{Renderer, Surface};

/// How long a driver may take to come back, as when it is updated.
const PATIENCE: Duration = Duration::from_secs(60);
/// Meanwhile a system may offer only its software renderer. A game that had a real GPU waits so long for that.
const PATIENCE_FOR_HARDWARE: Duration = Duration::from_secs(20);
const BETWEEN_TRIES: Duration = Duration::from_millis(500);

type Opened = Result<(Renderer, Surface), Error>;

#[derive(Default)]
pub(super) struct Graphics {
    state: State,
    loss: Option<Loss>,
    last_try: Option<Instant>,
    /// So many tries are to fail, for a test.
    #[cfg(feature = "internals")]
    pub failures: u32,
}

#[derive(Default)]
enum State {
    #[default]
    Closed,
    /// In a browser it is filled some time after it is asked for.
    Opening(Rc<Cell<Option<Opened>>>),
    Open(Box<(Renderer, Surface)>),
    Waiting,
}

struct Loss {
    at: Instant,
    was_hardware: bool,
}

impl Graphics {
    pub fn open(&mut self, window: Arc<Window>, events: &ActiveEventLoop) {
        let (slot, display) = (Rc::<Cell<_>>::default(), events.owned_display_handle());
        (self.state, self.last_try) = (State::Opening(slot.clone()), Some(Instant::now()));
        #[cfg(feature = "internals")]
        if self.failures > 0 {
            self.failures -= 1;
            return slot.set(Some(Err(Error::NoAdapter { cause: "a test has taken the driver away".into() })));
        }
        let opening = async move { slot.set(Some(Renderer::for_window(display, window).await)) };
        #[cfg(target_arch = "wasm32")]
        wasm_bindgen_futures::spawn_local(opening);
        #[cfg(not(target_arch = "wasm32"))]
        pollster::block_on(opening);
    }

    pub fn is_closed(&self) -> bool {
        matches!(self.state, State::Closed)
    }

    /// Whether it is time to [`open`](Self::open) them again.
    pub fn is_due_to_open(&self) -> bool {
        matches!(self.state, State::Waiting) && self.last_try.is_none_or(|last| last.elapsed() >= BETWEEN_TRIES)
    }

    /// Takes in what has come of opening them, and returns whether they are ready. A failure is an error unless there will be
    /// another try.
    pub fn poll(&mut self) -> Result<bool, Error> {
        if let State::Opening(slot) = &self.state
            && let Some(opened) = slot.take()
        {
            let waits_for_hardware =
                self.loss.as_ref().is_some_and(|loss| loss.was_hardware && loss.at.elapsed() < PATIENCE_FOR_HARDWARE);
            self.state = match opened {
                Ok((renderer, _)) if waits_for_hardware && renderer.is_software() => State::Waiting,
                Ok(both) => State::Open(Box::new(both)),
                Err(_) if self.loss.as_ref().is_some_and(|loss| loss.at.elapsed() < PATIENCE) => State::Waiting,
                Err(error) => return Err(error),
            };
        }
        Ok(matches!(self.state, State::Open(_)))
    }

    pub fn get(&mut self) -> Option<&mut (Renderer, Surface)> {
        if let State::Open(both) = &mut self.state { Some(both) } else { None }
    }

    /// Lets go of a device that has been lost. The old surface has to go before the window can have another.
    pub fn lose(&mut self) {
        let was_hardware = self.get().is_some_and(|(renderer, _)| !renderer.is_software());
        (self.state, self.loss) = (State::Waiting, Some(Loss { at: Instant::now(), was_hardware }));
    }
}

//! The window host. This is the only place where a clock drives a game, and the only module that names winit.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{UVec2, Vec2};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{ElementState, MouseButton, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{Window, WindowId};

use super::FRAME;
use crate::batch::Viewport;
use crate::director::Director;
use crate::error::{Error, GameResult};
use crate::headless::{Capture, Screenshot};
use crate::input::{Button, Event, Key, Pointer, with_keys};
use crate::render::{Renderer, Surface};

/// A longer frame counts as this long, so that a stall does not fast-forward the game.
const LONGEST_FRAME: f32 = 0.1;

pub(super) struct Settings {
    pub title: String,
    /// In logical pixels.
    pub size: Vec2,
    pub frames: Option<u32>,
    pub capture_size: UVec2,
}

struct Host {
    director: Director,
    settings: Settings,
    capture: Option<Capture>,
    shown: Option<Shown>,
    result: GameResult,
    frames: u32,
    last_frame: Option<Instant>,
    /// When to start the next frame, if the display is not what sets the pace.
    next_frame: Option<Instant>,
    /// In physical pixels.
    cursor: Option<Vec2>,
}

struct Shown {
    surface: Surface,
    renderer: Renderer,
    window: Arc<Window>,
}

pub(super) fn run(director: Director, settings: Settings, capture: Option<Capture>) -> GameResult {
    let events = EventLoop::new().map_err(no_display)?;
    let mut host = Host {
        director,
        settings,
        capture,
        shown: None,
        result: Ok(()),
        frames: 0,
        last_frame: None,
        next_frame: None,
        cursor: None,
    };
    events.run_app(&mut host).map_err(no_display)?;
    host.result
}

fn no_display(error: impl ToString) -> Error {
    // winit's messages start with a place in its own source, which is no help to a player.
    let message = error.to_string();
    let cause = message
        .strip_prefix("os error at ")
        .and_then(|rest| rest.split_once(": "))
        .map_or(&*message, |(_, cause)| cause);
    Error::NoDisplay { cause: cause.into() }
}

impl Host {
    fn open(&self, events: &ActiveEventLoop) -> Result<Shown, Error> {
        let size = LogicalSize::new(self.settings.size.x, self.settings.size.y);
        let attributes = Window::default_attributes().with_title(&self.settings.title).with_inner_size(size);
        let window = Arc::new(events.create_window(attributes).map_err(no_display)?);
        let (renderer, surface) = Renderer::for_window(events.owned_display_handle(), window.clone())?;
        Ok(Shown { surface, renderer, window })
    }

    /// Steps and draws. Returns whether the game goes on.
    fn frame(&mut self) -> GameResult<bool> {
        let Some(shown) = &mut self.shown else { return Ok(true) };
        if self.settings.frames.is_some_and(|limit| self.frames >= limit) {
            return Ok(false);
        }
        let (now, size) = (Instant::now(), UVec2::from(<[u32; 2]>::from(shown.window.inner_size())));
        let elapsed = self.last_frame.replace(now).map_or(0.0, |last| (now - last).as_secs_f32());
        let counted = self.settings.frames.is_some() || self.capture.is_some();
        // Converted on every frame, because a resize moves the picture under a cursor that is still.
        if let Some(cursor) = self.cursor {
            let position = Viewport::letterbox(self.director.cx.scene.size(), size).to_points(cursor);
            self.director.cx.input.apply(Event::PointerMove(position));
        }
        self.director.frame(if counted { FRAME } else { elapsed.min(LONGEST_FRAME) })?;
        self.frames = self.frames.saturating_add(1);
        if let Some(capture) = &mut self.capture {
            capture.frame(|| Screenshot::take(&mut self.director, &mut shown.renderer, self.settings.capture_size))?;
        }

        let mut presented = false;
        if size.min_element() > 0 {
            self.director.draw(shown.renderer.drawable(size))?;
            let (batcher, notify) = (&mut self.director.batcher, || shown.window.pre_present_notify());
            presented = shown.renderer.present(&mut shown.surface, &batcher.list, &mut batcher.pages, notify)?;
        }
        let period = Duration::from_secs_f32(FRAME);
        let due = self.next_frame.filter(|&due| due + period > now).unwrap_or(now);
        self.next_frame = (counted || !presented).then_some(due + period);
        Ok(!self.director.cx.quitting)
    }

    fn close(&mut self, events: &ActiveEventLoop, result: GameResult) {
        self.result = result.and_then(|()| match (self.capture.take(), &mut self.shown) {
            (Some(capture), Some(shown)) => Ok(capture
                .finish(|| Screenshot::take(&mut self.director, &mut shown.renderer, self.settings.capture_size))?),
            _ => Ok(()),
        });
        // The surface has to go while the connection to the display is still open.
        self.shown = None;
        events.exit();
    }

    fn button(&mut self, button: Option<Button>, state: ElementState) {
        if let Some(button) = button {
            self.director.cx.input.apply(if state.is_pressed() {
                Event::Press(button)
            } else {
                Event::Release(button)
            });
        }
    }
}

impl ApplicationHandler for Host {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.shown.is_none() {
            match self.open(events) {
                Ok(shown) => self.shown = Some(shown),
                Err(error) => self.close(events, Err(error.into())),
            }
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            _ if events.exiting() => {}
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.close(events, Ok(())),
            WindowEvent::RedrawRequested if self.next_frame.is_none_or(|due| due <= Instant::now()) => {
                match self.frame() {
                    Ok(true) => {}
                    result => self.close(events, result.map(drop)),
                }
            }
            // A synthetic press is a key that was already down when the window got the focus.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if !event.repeat => {
                self.button(key(event.physical_key).map(Button::Key), event.state);
            }
            WindowEvent::MouseInput { button, state, .. } => self.button(pointer(button).map(Button::Pointer), state),
            WindowEvent::CursorMoved { position, .. } => {
                self.cursor = Some(Vec2::new(position.x as f32, position.y as f32))
            }
            WindowEvent::Focused(false) => self.director.cx.input.apply(Event::FocusLost),
            _ => {}
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        match (self.next_frame.filter(|&due| due > Instant::now()), &self.shown) {
            (Some(due), _) => events.set_control_flow(ControlFlow::WaitUntil(due)),
            (None, Some(shown)) => {
                events.set_control_flow(ControlFlow::Wait);
                shown.window.request_redraw();
            }
            (None, None) => {}
        }
    }
}

macro_rules! define_key_lookup {
    ($($key:ident=$code:ident,)*) => {
        fn key(key: PhysicalKey) -> Option<Key> {
            match key {
                $(PhysicalKey::Code(KeyCode::$code) => Some(Key::$key),)*
                _ => None,
            }
        }
    };
}
with_keys!(define_key_lookup);

fn pointer(button: MouseButton) -> Option<Pointer> {
    match button {
        MouseButton::Left => Some(Pointer::Primary),
        MouseButton::Right => Some(Pointer::Secondary),
        MouseButton::Middle => Some(Pointer::Middle),
        _ => None,
    }
}

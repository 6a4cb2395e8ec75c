//! The window host. This is the only place where a clock drives a game.

#[cfg(feature = "gamepad")]
mod gamepads;
mod text_entry;
mod translate;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;
#[cfg(not(target_arch = "wasm32"))]
use std::time::Instant;

use glam::{UVec2, Vec2};
#[cfg(target_arch = "wasm32")]
use web_time::Instant;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Fullscreen, Window, WindowId};

use self::translate::translate;
use super::run::{FRAME, Playthrough};
use crate::base::error::{Error, GameResult};
use crate::game::Context;
use crate::game::director::Director;
use crate::gpu::{Renderer, Surface};
use crate::host::headless::Screenshot;
use crate::input::Event;

/// A longer frame counts as this long, so that a stall does not fast-forward the game.
const LONGEST_FRAME: f32 = 0.1;

/// In a browser it is filled some time after it is asked for.
type Graphics = Rc<RefCell<Option<Result<(Renderer, Surface), Error>>>>;

struct Host {
    director: Director,
    run: Playthrough,
    title: String,
    /// In logical pixels.
    #[cfg_attr(target_arch = "wasm32", allow(dead_code))]
    size: Vec2,
    graphics: Graphics,
    window: Option<Arc<Window>>,
    #[cfg(feature = "gamepad")]
    gamepads: gamepads::Gamepads,
    text_entry: text_entry::TextEntry,
    result: GameResult,
    last_frame: Option<Instant>,
    /// When to start the next frame, if the display is not what sets the pace.
    next_frame: Option<Instant>,
    /// In physical pixels.
    cursor: Option<Vec2>,
    /// Whether the game wanted fullscreen, and whether the window had it, at the last look.
    fullscreen: [bool; 2],
    #[cfg(all(target_arch = "wasm32", feature = "audio"))]
    has_had_gesture: bool,
}

/// Call before the game is set up.
pub(super) fn prepare(cx: &mut Context) {
    #[cfg(target_arch = "wasm32")]
    super::web::prepare(cx);
    #[cfg(all(feature = "audio", not(target_arch = "wasm32")))]
    cx.audio.open_speakers();
    cx.assets.watch_if_developing();
}

pub(super) fn run(director: Director, title: String, size: Vec2, run: Playthrough) -> GameResult {
    let events = EventLoop::new().map_err(no_display)?;
    let host = Host {
        director,
        run,
        title,
        size,
        graphics: Graphics::default(),
        window: None,
        #[cfg(feature = "gamepad")]
        gamepads: gamepads::Gamepads::new(),
        text_entry: Default::default(),
        result: Ok(()),
        last_frame: None,
        next_frame: None,
        cursor: None,
        fullscreen: [false; 2],
        #[cfg(all(target_arch = "wasm32", feature = "audio"))]
        has_had_gesture: false,
    };
    #[cfg(target_arch = "wasm32")]
    {
        winit::platform::web::EventLoopExtWebSys::spawn_app(events, host);
        Ok(())
    }
    #[cfg(not(target_arch = "wasm32"))]
    {
        let mut host = host;
        events.run_app(&mut host).map_err(no_display)?;
        host.result
    }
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
    /// Opens the window if there is none, and gives it new graphics.
    fn open(&mut self, events: &ActiveEventLoop) -> Result<(), Error> {
        let attributes = Window::default_attributes().with_title(&self.title);
        #[cfg(target_arch = "wasm32")]
        let attributes = winit::platform::web::WindowAttributesExtWebSys::with_append(attributes, true);
        #[cfg(not(target_arch = "wasm32"))]
        let attributes = attributes.with_inner_size(winit::dpi::LogicalSize::new(self.size.x, self.size.y));
        let window = self
            .window
            .take()
            .map_or_else(|| events.create_window(attributes).map(Arc::new), Ok)
            .map_err(no_display)?;
        // The old surface has to go before the window can have another.
        self.graphics = Graphics::default();
        let (graphics, display, window) =
            (self.graphics.clone(), events.owned_display_handle(), self.window.insert(window).clone());
        let opening = async move { _ = graphics.replace(Some(Renderer::for_window(display, window).await)) };
        #[cfg(target_arch = "wasm32")]
        wasm_bindgen_futures::spawn_local(opening);
        #[cfg(not(target_arch = "wasm32"))]
        pollster::block_on(opening);
        Ok(())
    }

    /// There are no graphics, and none are on their way.
    fn is_suspended(&self) -> bool {
        self.graphics.borrow().is_none() && Rc::strong_count(&self.graphics) == 1
    }

    /// While a recording plays, it is the only input.
    fn send(director: &mut Director, run: &Playthrough, event: Event) {
        if run.player.is_none() {
            director.apply(event);
        }
    }

    fn send_text_events(&mut self) {
        while let Some(event) = self.text_entry.next_event(&mut self.director.cx.input.typing) {
            Self::send(&mut self.director, &self.run, event);
        }
    }

    /// Tells the game what has changed of the window, and the window what the game wants of it.
    fn keep_in_step(&mut self, window: &Window, size: UVec2) {
        let Self { director, run, .. } = self;
        if size.min_element() > 0 && size != director.cx.display.pixels {
            Self::send(director, run, Event::Resize(size));
            // The picture has moved under a cursor that is still.
            let viewport = director.cx.display.viewport(director.cx.scene.size(), size);
            if let Some(cursor) = self.cursor {
                Self::send(director, run, Event::PointerMove(viewport.to_points(cursor)));
            }
        }
        let (wanted, had) = (&mut director.cx.display.fullscreen, window.fullscreen().is_some());
        if *wanted != self.fullscreen[0] {
            window.set_fullscreen(wanted.then_some(Fullscreen::Borderless(None)));
        } else if had != self.fullscreen[1] && director.recorder.is_none() && run.player.is_none() {
            // The player has used the system's own way in or out.
            *wanted = had;
        }
        self.fullscreen = [*wanted, had];
        #[cfg(feature = "gamepad")]
        self.gamepads.poll(|event| Self::send(director, run, event));
    }

    /// Steps and draws. Returns whether the game goes on.
    fn frame(&mut self, events: &ActiveEventLoop) -> GameResult<bool> {
        let (Some(window), graphics) = (self.window.clone(), self.graphics.clone()) else { return Ok(true) };
        let mut graphics = graphics.borrow_mut();
        let Some((renderer, surface)) =
            graphics.as_mut().map(Result::as_mut).transpose().map_err(|error| error.clone())?
        else {
            return Ok(true);
        };
        let (now, size) = (Instant::now(), UVec2::from(<[u32; 2]>::from(window.inner_size())));
        let elapsed = self.last_frame.replace(now).map_or(0.0, |last| (now - last).as_secs_f32());
        let counted = self.run.limit.is_some() || self.run.capture.is_some();
        self.keep_in_step(&window, size);
        self.send_text_events();
        if !self.run.step(&mut self.director, if counted { FRAME } else { elapsed.min(LONGEST_FRAME) })? {
            return Ok(false);
        }
        #[cfg(target_arch = "wasm32")]
        super::web::fetch_wanted(&self.director.cx);
        // A recording must not write to the clipboard of whoever is watching it.
        if self.run.player.is_none() {
            let cx = &mut self.director.cx;
            let viewport = cx.display.viewport(cx.scene.size(), cx.display.pixels);
            self.text_entry.follow(&window, &mut cx.input.typing, &viewport);
        }
        #[cfg(feature = "internals")]
        if std::mem::take(&mut self.director.cx.display.loses_device) {
            renderer.destroy_device();
        }
        let mut draw = || {
            if renderer.is_lost() {
                return Ok(false);
            }
            if let Some(capture) = &mut self.run.capture {
                capture.frame(|| Screenshot::take(&mut self.director, renderer, self.run.capture_size))?;
            }
            #[cfg(not(target_arch = "wasm32"))]
            super::headless::save_wanted(&mut self.director, |director| {
                let size = renderer.drawable(director.cx.display.pixels);
                Screenshot::take(director, renderer, size)
            });
            if size.min_element() == 0 {
                return Ok(false);
            }
            self.director.draw(renderer.drawable(size), Some(renderer))?;
            let frame = &mut self.director.picture.frame;
            renderer.present(surface, &frame.list, &mut frame.pages, || window.pre_present_notify())
        };
        let mut presented = draw();
        // A page's canvas can be read only until the browser has shown it.
        #[cfg(target_arch = "wasm32")]
        if matches!(presented, Ok(true)) {
            super::web::download_screenshots(&mut self.director.cx, &window);
        }
        if renderer.is_lost() {
            *graphics = None;
            presented = self.open(events).map(|()| false);
        }
        let period =
            Duration::from_secs_f32(if self.run.player.is_some() { self.director.last_dt.min(1.0) } else { FRAME });
        let due = self.next_frame.filter(|&due| due + period > now).unwrap_or(now);
        self.next_frame = (!presented? || counted || self.run.player.is_some()).then_some(due + period);
        Ok(!self.director.cx.quitting)
    }

    fn close(&mut self, events: &ActiveEventLoop, result: GameResult) {
        self.result = result.and_then(|()| {
            if let (Some(capture), Some(Ok((renderer, _)))) =
                (self.run.capture.take(), &mut *self.graphics.borrow_mut())
            {
                capture.finish(|| Screenshot::take(&mut self.director, renderer, self.run.capture_size))?;
            }
            self.run.finish(&mut self.director)
        });
        #[cfg(target_arch = "wasm32")]
        if let Err(error) = &self.result {
            super::web::fail(error);
        }
        // The surface has to go while the connection to the display is still open.
        (self.graphics, self.window) = Default::default();
        events.exit();
    }
}

impl ApplicationHandler for Host {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.is_suspended() {
            #[cfg(feature = "audio")]
            self.director.cx.audio.set_suspended(false);
            self.open(events).unwrap_or_else(|error| self.close(events, Err(error.into())));
        }
    }

    /// A phone takes the surface away. No frame runs until it is back.
    fn suspended(&mut self, _: &ActiveEventLoop) {
        (self.graphics, self.last_frame) = Default::default();
        #[cfg(feature = "audio")]
        self.director.cx.audio.set_suspended(true);
        Self::send(&mut self.director, &self.run, Event::FocusLost);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(window) = self.window.as_ref().filter(|_| !events.exiting()) else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => return self.close(events, Ok(())),
            WindowEvent::RedrawRequested if self.next_frame.is_none_or(|due| due <= Instant::now()) => {
                return match self.frame(events) {
                    Ok(true) => {}
                    result => self.close(events, result.map(drop)),
                };
            }
            WindowEvent::Focused(false) if self.text_entry.has_keyboard() => return,
            WindowEvent::CursorLeft { .. } => self.cursor = None,
            WindowEvent::CursorMoved { position, .. } => {
                self.cursor = Some(Vec2::new(position.x as f32, position.y as f32))
            }
            _ => {}
        }
        let (cx, size) = (&self.director.cx, UVec2::from(<[u32; 2]>::from(window.inner_size())));
        let viewport = cx.display.viewport(cx.scene.size(), size);
        translate(
            &event,
            window.scale_factor(),
            |pixel| viewport.to_points(pixel),
            |event| {
                // A browser lets sound start only once the player has done something.
                #[cfg(all(target_arch = "wasm32", feature = "audio"))]
                if matches!(event, Event::Button { .. } | Event::Touch(_, None))
                    && !std::mem::replace(&mut self.has_had_gesture, true)
                {
                    self.director.cx.audio.open_speakers();
                }
                Self::send(&mut self.director, &self.run, event);
            },
        );
        self.send_text_events();
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let is_suspended = self.is_suspended();
        let due = self.next_frame.filter(|&due| due > Instant::now() && !is_suspended);
        events.set_control_flow(due.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
        self.window.iter().filter(|_| due.is_none() && !is_suspended).for_each(|window| window.request_redraw());
    }
}

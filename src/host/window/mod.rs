//! The window host. This is the only place where a clock drives a game.

mod frame;
#[cfg(feature = "gamepad")]
mod gamepads;
mod geometry;
mod graphics;
mod pacing;
mod settings;
mod text_entry;
mod translate;
mod visibility;

use std::sync::Arc;
use std::time::Duration;
#[cfg(not(target_arch = "wasm32"))]
use std::time::Instant;

use glam::Vec2;
#[cfg(target_arch = "wasm32")]
use web_time::Instant;
use winit::application::ApplicationHandler;
use winit::event::ElementState::Pressed;
use winit::event::{KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowId};

use self::graphics::Graphics;
use self::pacing::{Pacer, Smoother};
pub(super) use self::settings::Opening;
use self::translate::translate;
use super::run::Playthrough;
use crate::base::error::{Error, GameResult};
use crate::base::report::report;
use crate::game::Context;
use crate::game::director::Director;
use crate::host::headless::Screenshot;
use crate::input::{Event, Lifecycle, Presence};

struct Host {
    director: Director,
    run: Playthrough,
    opening: Opening,
    graphics: Graphics,
    window: Option<Arc<Window>>,
    settings: settings::Settings,
    #[cfg(feature = "gamepad")]
    gamepads: gamepads::Gamepads,
    text_entry: text_entry::TextEntry,
    #[cfg(target_arch = "wasm32")]
    page: super::web::Page,
    /// Once the game is over.
    result: Option<GameResult>,
    last_frame: Option<Instant>,
    pacer: Pacer,
    smoother: Smoother,
    /// In physical pixels.
    cursor: Option<Vec2>,
    /// `None` until it has first had it. It counts as having it till then, since with no window manager it never will.
    has_focus: Option<bool>,
    /// Or changed its size, since a live session was last told.
    has_moved: bool,
    visibility: visibility::Visibility,
    /// Of the real window. A replay has that of its recording.
    presence: Presence,
}

/// Call before the game is set up.
pub(super) fn prepare(cx: &mut Context) -> Result<(), Error> {
    #[cfg(target_arch = "wasm32")]
    super::web::prepare(cx);
    #[cfg(target_os = "android")]
    cx.assets.mount_package(Box::new(super::android::Apk(super::android::activity()?)));
    #[cfg(feature = "audio")]
    cx.audio.open_speakers();
    cx.assets.watch_if_developing();
    Ok(())
}

pub(super) fn run(director: Director, opening: Opening, run: Playthrough) -> GameResult {
    let mut builder = EventLoop::builder();
    #[cfg(target_os = "android")]
    winit::platform::android::EventLoopBuilderExtAndroid::with_android_app(&mut builder, super::android::activity()?);
    let events = builder.build().map_err(no_display)?;
    let has_focus = opening.place.is_some_and(|place| !place.is_focused).then_some(false);
    let host = Host {
        director,
        run,
        opening,
        graphics: Graphics::default(),
        window: None,
        settings: Default::default(),
        #[cfg(feature = "gamepad")]
        gamepads: gamepads::Gamepads::new(),
        text_entry: Default::default(),
        #[cfg(target_arch = "wasm32")]
        page: super::web::Page::new(),
        result: None,
        last_frame: None,
        pacer: Pacer::default(),
        smoother: Smoother::default(),
        cursor: None,
        has_focus,
        has_moved: true,
        visibility: Default::default(),
        presence: Presence::HERE,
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
        host.result.unwrap_or(Ok(()))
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

#[cfg(all(unix, not(any(target_vendor = "apple", target_os = "android"))))]
fn is_wayland(events: &ActiveEventLoop) -> bool {
    winit::platform::wayland::ActiveEventLoopExtWayland::is_wayland(events)
}

#[cfg(not(all(unix, not(any(target_vendor = "apple", target_os = "android")))))]
fn is_wayland(_: &ActiveEventLoop) -> bool {
    false
}

impl Host {
    /// Opens the window if there is none, and gives it new graphics.
    fn open(&mut self, events: &ActiveEventLoop) -> Result<(), Error> {
        // A canvas keeps a context that has been lost, so the next needs another canvas.
        #[cfg(target_arch = "wasm32")]
        if self.graphics.is_due_to_open() {
            self.text_entry.close();
            self.page.remove_canvas();
            (self.window, self.settings) = Default::default();
        }
        let window = match self.window.clone() {
            Some(window) => window,
            None => {
                let attributes = self.opening.attributes(&self.director.cx.window, events);
                let window = Arc::new(events.create_window(attributes).map_err(no_display)?);
                self.settings.apply(&self.director.cx.window, &window, events);
                #[cfg(target_arch = "wasm32")]
                self.page.attach(&window);
                self.window.insert(window).clone()
            }
        };
        self.graphics.open(window, events);
        Ok(())
    }

    fn send(&mut self, event: Event) {
        #[cfg(all(target_arch = "wasm32", feature = "audio"))]
        if matches!(event, Event::Button { .. } | Event::Touch(_, None)) && super::web::has_had_gesture() {
            self.director.cx.audio.note_gesture();
        }
        self.run.send(&mut self.director, event);
    }

    fn send_text_events(&mut self) {
        while let Some(event) = self.text_entry.next_event(self.director.typing()) {
            match event {
                Event::Lifecycle(change) => {
                    self.has_focus = Some(change == Lifecycle::FocusGained);
                    self.tell_presence();
                }
                event => self.send(event),
            }
        }
    }

    /// Tells the game if the player has come or gone.
    fn tell_presence(&mut self) {
        #[cfg(target_arch = "wasm32")]
        let is_in_background = super::web::is_tab_hidden();
        #[cfg(not(target_arch = "wasm32"))]
        let is_in_background = cfg!(target_os = "android") && self.visibility.is_starved(Instant::now());
        let presence = match self.graphics.is_closed() || is_in_background {
            true => Presence::SUSPENDED,
            // The frames that the flags ask for must all be played.
            false if self.is_counted() && self.director.cx.window.pauses_when_away => Presence::HERE,
            false => Presence {
                is_focused: self.has_focus != Some(false),
                is_hidden: self.visibility.is_hidden(Instant::now()),
                is_suspended: false,
            },
        };
        let was_held = self.director.cx.window.holds_game();
        for change in std::mem::replace(&mut self.presence, presence).changes_to(presence) {
            self.send(Event::Lifecycle(change));
            if !self.is_counted() && !self.run.is_replaying() {
                self.pacer = Pacer::default();
            }
        }
        if was_held {
            self.last_frame = None;
        }
    }

    fn advance(&mut self, events: &ActiveEventLoop) {
        match self.frame(events) {
            Ok(true) => {}
            result => {
                self.close(events, result.map(drop));
                #[cfg(target_arch = "wasm32")]
                if matches!(self.result, Some(Ok(()))) {
                    super::web::show_end();
                }
            }
        }
    }

    fn redraw(&mut self, events: &ActiveEventLoop) {
        self.visibility.frame_asked = None;
        // While its title bar is held, Windows runs a loop of its own, which has no `about_to_wait` but still paints. So there
        // each paint asks for the next, and one that is early waits a little.
        let keeps_painting = cfg!(windows) && self.presence == Presence::HERE;
        match self.pacer.wait_until(Instant::now()) {
            None => self.advance(events),
            Some(due) if keeps_painting => std::thread::sleep((due - Instant::now()).min(Duration::from_millis(2))),
            Some(_) => {}
        }
        if keeps_painting {
            self.window.iter().for_each(|window| window.request_redraw());
        }
    }

    fn close(&mut self, events: &ActiveEventLoop, result: GameResult) {
        if self.result.is_some() {
            return;
        }
        // The game itself is sound after a failure of the GPU, so it may still save.
        if let Err(error) = &result
            && matches!(error.downcast_ref(), Some(Error::Graphics { .. } | Error::NoAdapter { .. }))
            && self.run.frames > 0
        {
            self.director.close().unwrap_or_else(|error| report(format_args!("{error:?}")));
        }
        let result = result.and_then(|()| {
            if let (Some(capture), Some((renderer, _))) = (self.run.capture.take(), self.graphics.get()) {
                capture.finish(|| Screenshot::take(&mut self.director, renderer, self.run.capture_size))?;
            }
            self.run.finish(&mut self.director)
        });
        #[cfg(target_arch = "wasm32")]
        if let Err(error) = &result {
            super::web::fail(error);
        }
        self.result = Some(result);
        // The surface has to go while the connection to the display is still open.
        (self.graphics, self.window) = Default::default();
        events.exit();
    }
}

impl ApplicationHandler for Host {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.graphics.is_closed() && self.result.is_none() {
            self.open(events).unwrap_or_else(|error| self.close(events, Err(error.into())));
        }
    }

    /// A phone takes the surface away. No frame runs until it is back.
    fn suspended(&mut self, _: &ActiveEventLoop) {
        self.graphics = Graphics::default();
        self.tell_presence();
    }

    /// This is all that is heard of a tab that is closed, of Quit on macOS, and of iOS ending the game.
    fn exiting(&mut self, events: &ActiveEventLoop) {
        self.close(events, Ok(()));
    }

    fn window_event(&mut self, events: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        let Some(window) = self.window.clone().filter(|window| window.id() == id) else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => return self.close(events, Ok(())),
            WindowEvent::RedrawRequested if self.graphics.is_closed() => return,
            WindowEvent::RedrawRequested => return self.redraw(events),
            WindowEvent::Focused(false) if self.text_entry.has_keyboard() => return,
            WindowEvent::Focused(has_focus) => {
                // A page that opens without the focus is told nothing, so on the web every loss is a real one.
                self.has_focus =
                    Some(has_focus).filter(|_| has_focus || self.has_focus.is_some() || cfg!(target_arch = "wasm32"));
                self.visibility.doubt();
                return self.tell_presence();
            }
            WindowEvent::Occluded(is_covered) => {
                self.visibility.is_covered = is_covered;
                self.visibility.doubt();
                return self.tell_presence();
            }
            // Not every system says that the focus is back, as Wine does not after a window is restored. A press shows it.
            WindowEvent::MouseInput { state: Pressed, .. }
            | WindowEvent::KeyboardInput { event: KeyEvent { state: Pressed, .. }, is_synthetic: false, .. }
                if self.has_focus == Some(false) =>
            {
                self.has_focus = Some(true);
                self.tell_presence();
            }
            WindowEvent::Moved(_) | WindowEvent::Resized(_) => self.has_moved = true,
            WindowEvent::CursorLeft { .. } => self.cursor = None,
            WindowEvent::CursorMoved { position, .. } => {
                self.cursor = Some(Vec2::new(position.x as f32, position.y as f32))
            }
            _ => {}
        }
        let viewport = self.director.cx.display.viewport(self.director.cx.scene.size(), self.pixels(&window));
        translate(&event, window.scale_factor(), |pixel| viewport.to_points(pixel), |event| self.send(event));
        self.send_text_events();
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let now = Instant::now();
        // A window that is not seen may never be asked to draw.
        if !self.graphics.is_closed() && self.visibility.is_hidden(now) && self.pacer.wait_until(now).is_none() {
            self.advance(events);
        }
        let Some(window) = self.window.as_ref().filter(|_| !self.graphics.is_closed()) else {
            return events.set_control_flow(ControlFlow::Wait);
        };
        let mut wake = self.pacer.wait_until(now);
        if wake.is_none() {
            window.request_redraw();
            if is_wayland(events) || cfg!(target_os = "android") {
                self.visibility.frame_asked.get_or_insert(now);
            }
            wake = if self.visibility.is_hidden(now) { Some(now) } else { self.visibility.deadline() };
        }
        events.set_control_flow(wake.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }
}

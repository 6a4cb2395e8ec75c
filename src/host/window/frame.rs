//! One frame in a window: what the game is told before it, drawing it, and when the next is due.

use glam::UVec2;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::pacing::UNSEEN_PERIOD;
use super::{Host, Instant, geometry};
use crate::base::error::GameResult;
use crate::host::headless::Screenshot;
use crate::host::live::Place;
use crate::host::run::FRAME;
use crate::input::Event;

/// Where a driver does not wait for the display, frames are kept to its rate, and this much more so that the two never fight.
const OVER_THE_DISPLAYS_RATE: f32 = 1.03;

impl Host {
    /// Steps and draws. Returns whether the game goes on.
    pub(super) fn frame(&mut self, events: &ActiveEventLoop) -> GameResult<bool> {
        let now = Instant::now();
        if self.graphics.is_due_to_open() {
            self.open(events)?;
        }
        let (true, Some(window)) = (self.graphics.poll()?, self.window.clone()) else {
            self.last_frame = None;
            self.pacer.schedule(now, Some(FRAME));
            return Ok(true);
        };
        let size = self.pixels(&window);
        self.director.window_pixels = Some(size);
        self.visibility.is_empty = size.min_element() == 0;
        self.visibility.look(&window, now);
        self.tell_presence();
        self.tell_live_session(&window, size);
        self.tell_geometry(&window, size);
        self.tell_input();

        let elapsed = self.last_frame.replace(now).map_or(0.0, |last| (now - last).as_secs_f32());
        let dt = if self.is_counted() { FRAME } else { self.smoother.length(elapsed, self.visibility.display_period) };
        if !self.run.step(&mut self.director, dt)? {
            return Ok(false);
        }
        self.carry_out_wishes(&window, events);
        let is_presented = match self.is_device_lost() {
            true => Ok(false),
            false => self.draw(&window, size),
        };
        // A device that has gone fails in other ways first.
        if !matches!(is_presented, Ok(true)) && self.is_device_lost() {
            self.graphics.lose();
        } else {
            self.pacer.schedule(now, self.least_period(is_presented?));
            if let Some(live) = &mut self.run.live {
                live.note_drawn()?;
            }
        }
        Ok(!self.director.cx.quitting)
    }

    pub(super) fn is_counted(&self) -> bool {
        self.run.limit.is_some() || self.run.capture.is_some()
    }

    pub(super) fn pixels(&self, window: &Window) -> UVec2 {
        #[cfg(feature = "internals")]
        if self.director.cx.display.faults.has_no_size {
            return UVec2::ZERO;
        }
        geometry::pixels(window)
    }

    fn tell_live_session(&mut self, window: &Window, size: UVec2) {
        let Some(live) = &mut self.run.live else { return };
        let is_ordinary = size.min_element() > 0 && window.fullscreen().is_none();
        if std::mem::take(&mut self.has_moved) && is_ordinary {
            let corner = window.outer_position().ok().map(Into::into);
            live.note_place(Place { corner, size: size.into(), is_maximized: window.is_maximized(), is_focused: true });
        }
        live.note_presence(self.presence);
    }

    fn tell_geometry(&mut self, window: &Window, size: UVec2) {
        if size.min_element() == 0 {
            return;
        } else if size != self.director.cx.display.pixels {
            self.send(Event::Resize(size));
            // The picture has moved under a cursor that is still.
            let viewport = self.director.cx.display.viewport(self.director.cx.scene.size(), size);
            if let Some(cursor) = self.cursor {
                self.send(Event::PointerMove(viewport.to_points(cursor)));
            }
        }
        let insets = geometry::insets(window, size);
        if insets != self.director.cx.display.insets {
            self.send(Event::Insets(insets));
        }
    }

    fn tell_input(&mut self) {
        #[cfg(feature = "gamepad")]
        if !self.run.is_replaying() {
            self.gamepads.poll(self.presence.is_focused, |event| self.director.apply(event));
        }
        self.send_text_events();
    }

    /// Does what the frame has asked of the window and the system.
    fn carry_out_wishes(&mut self, window: &Window, events: &ActiveEventLoop) {
        let cx = &mut self.director.cx;
        self.settings.apply(&cx.window, window, events);
        #[cfg(target_arch = "wasm32")]
        self.page.follow(cx, window);
        #[cfg(feature = "links")]
        cx.urls.drain(..).filter(|_| !self.run.is_replaying()).for_each(super::settings::open_url);
        // A recording must not write to the clipboard of whoever is watching it.
        if !self.run.is_replaying() {
            let viewport = cx.display.viewport(cx.scene.size(), cx.display.pixels);
            self.text_entry.follow(window, self.director.typing(), &viewport);
        }
        let cx = &mut self.director.cx;
        #[cfg(feature = "internals")]
        if let Some((renderer, surface)) = self.graphics.get() {
            if std::mem::take(&mut cx.display.faults.loses_surface) {
                surface.lose();
            }
            if let Some(failures) = cx.display.faults.loses_device.take() {
                renderer.destroy_device();
                self.graphics.failures = failures;
            }
        }
        if let Some(is_fullscreen) = self.settings.follow_fullscreen(cx.display.fullscreen, window) {
            self.send(Event::Fullscreen(is_fullscreen));
        }
    }

    fn is_device_lost(&mut self) -> bool {
        let Some((renderer, _)) = self.graphics.get() else { return false };
        #[cfg(target_arch = "wasm32")]
        if renderer.is_opengl() && self.page.has_lost_webgl() {
            return true;
        }
        renderer.is_lost()
    }

    /// Returns whether the window took a picture.
    fn draw(&mut self, window: &Window, size: UVec2) -> GameResult<bool> {
        let Some((renderer, surface)) = self.graphics.get() else { return Ok(false) };
        if let Some(capture) = &mut self.run.capture {
            capture.frame(|| Screenshot::take(&mut self.director, renderer, self.run.capture_size))?;
        }
        #[cfg(not(target_arch = "wasm32"))]
        crate::host::headless::save_wanted(&mut self.director, |director| {
            let size = renderer.drawable(director.cx.display.pixels);
            Screenshot::take(director, renderer, size)
        });
        if self.presence.is_hidden {
            return Ok(false);
        }
        self.director.draw(renderer.drawable(size), Some(renderer))?;
        surface.set_vsync(self.director.cx.window.vsync);
        let frame = &mut self.director.picture.frame;
        let presented = renderer.present(surface, &frame.list, &mut frame.pages, || window.pre_present_notify());
        // A page's canvas can be read only until the browser has shown it.
        #[cfg(target_arch = "wasm32")]
        if presented == Ok(true) {
            crate::host::web::download_screenshots(&mut self.director.cx, window);
        }
        Ok(presented?)
    }

    /// The least seconds from the start of this frame to that of the next.
    fn least_period(&self, is_presented: bool) -> Option<f32> {
        let window = &self.director.cx.window;
        if self.run.keeps_recorded_pace() {
            return Some(self.director.last_dt.min(1.0));
        } else if self.is_counted() {
            return Some(FRAME);
        } else if self.presence.is_hidden || (window.holds_game() && !self.run.is_replaying()) {
            return Some(UNSEEN_PERIOD);
        }
        let is_desktop = !cfg!(any(target_arch = "wasm32", target_os = "android", target_os = "ios"));
        let of_display = self.visibility.display_period.unwrap_or(FRAME) / OVER_THE_DISPLAYS_RATE;
        let of_display = Some(of_display).filter(|_| !is_presented || (is_desktop && window.vsync));
        window.max_fps.map(|rate| 1.0 / rate.max(10) as f32).into_iter().chain(of_display).reduce(f32::max)
    }
}

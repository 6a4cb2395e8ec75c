//! Lets background loads arrive, between two frames.

#[cfg(not(target_arch = "wasm32"))]
use std::time::Instant;

#[cfg(target_arch = "wasm32")]
use web_time::Instant;

use super::Director;
use crate::input::Event;

/// No more loads are started on in a frame that has spent this long on them.
const SECONDS_A_FRAME: f32 = 0.004;

impl Director {
    /// For a game in a window: those that are ready, and whose pictures the GPU has.
    pub fn take_ready_loads(&mut self) {
        if !self.cx.assets.background.is_busy() {
            return;
        }
        let (start, waiting) = (Instant::now(), self.picture.frame.pages.ahead_count());
        // While nothing is drawn, nothing is sent, and the game should not wait for that.
        let is_drawing = waiting != self.picture.patches_ahead || waiting == 0;
        while start.elapsed().as_secs_f32() < SECONDS_A_FRAME && self.cx.assets.finish_next(false) {
            self.pack_loaded_images();
            if is_drawing && self.picture.frame.pages.is_frames_behind() {
                break;
            }
            self.apply(Event::Arrival);
        }
        self.picture.patches_ahead = self.picture.frame.pages.ahead_count();
    }

    /// For a headless game: one, however long that takes, so that every run is the same.
    pub fn take_one_load(&mut self) {
        if self.cx.assets.background.is_busy() && self.cx.assets.finish_next(true) {
            self.apply(Event::Arrival);
        }
    }

    pub(super) fn arrive(&mut self) {
        self.cx.assets.arrive();
        self.pack_loaded_images();
    }

    fn pack_loaded_images(&mut self) {
        self.cx.assets.background.images.drain(..).for_each(|image| self.picture.frame.pages.pack_ahead(&image.pixels));
    }
}

//! Sends images to the GPU before they are drawn, a few patches in each frame.

use std::rc::Rc;

use super::Pages;
use crate::draw::Pixels;

/// Besides one patch, which may be a whole page.
const BYTES_A_FRAME: u64 = 2 << 20;

impl Pages {
    /// Packs an image, and leaves its pixels to be sent when their turn comes or when it is first drawn. If there is no
    /// room, that is an error for whatever draws it.
    pub fn pack_ahead(&mut self, image: &Rc<Pixels>) {
        let sooner = self.fresh.len();
        // The image is given no hint, so drawing it has to look for it, and so hurries it.
        if !self.by_address.contains_key(&Rc::as_ptr(image)) && self.find_or_pack(image).is_ok() {
            self.ahead.extend(self.fresh.drain(sooner..));
        }
    }

    /// How many patches are waiting for their turn.
    pub fn ahead_count(&self) -> usize {
        self.ahead.len()
    }

    /// For an image, by its place in `packed`, that is about to be drawn.
    pub(super) fn hurry(&mut self, image: u32) {
        self.fresh.extend(self.ahead.extract_if((image, 0)..(image + 1, 0), |_| true));
    }

    /// How many of the waiting patches the next frame sends.
    fn a_frame_of_ahead(&self) -> usize {
        let mut sent = 0;
        let has_room = |&&(image, patch): &&(u32, usize)| {
            let size = self.packed[image as usize].patches.get(patch).map(|(patch, _)| patch.bordered_size());
            let bytes = 4 * size.unwrap_or_default().as_u64vec2().element_product();
            sent += bytes;
            sent - bytes < BYTES_A_FRAME
        };
        self.ahead.iter().take_while(has_room).count()
    }

    /// Whether some will still be waiting after the next frame.
    pub fn is_frames_behind(&self) -> bool {
        self.a_frame_of_ahead() < self.ahead.len()
    }

    pub(super) fn take_a_frame_of_ahead(&mut self) {
        for _ in 0..self.a_frame_of_ahead() {
            self.fresh.extend(self.ahead.pop_first());
        }
    }
}

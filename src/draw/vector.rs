//! Pictures that can be drawn anew at any size.

use std::cell::OnceCell;

use glam::UVec2;
use image::RgbaImage;

/// No copy is made with a longer side.
const MOST_PIXELS_A_SIDE: u32 = 4096;

/// Draws a picture, premultiplied, at some size.
pub(crate) type Redraw = Box<dyn Fn(UVec2) -> RgbaImage + Send>;

pub(crate) struct Vector<Picture> {
    redraw: Redraw,
    /// At twice the resolution, four times, and so on. Each is made when it is first wanted.
    copies: [OnceCell<Picture>; MOST_PIXELS_A_SIDE.ilog2() as usize],
}

impl<Picture> Vector<Picture> {
    pub fn new(redraw: Redraw) -> Self {
        Self { redraw, copies: Default::default() }
    }

    /// The smallest copy that is sharp under a magnification, unless the original will do. `wrap` gets a new one's pixels,
    /// and how many times the original's size they are.
    pub fn copy(
        &self,
        original: UVec2,
        magnification: f32,
        wrap: impl Fn(RgbaImage, f32) -> Picture,
    ) -> Option<&Picture> {
        let most = (MOST_PIXELS_A_SIDE / original.max_element()).max(1).ilog2();
        // A hair over a power of two is not worth four times the pixels.
        let doublings = ((magnification / 1.02).log2().ceil() as u32).min(most);
        let copy = &self.copies[doublings.checked_sub(1)? as usize];
        Some(copy.get_or_init(|| wrap((self.redraw)(original << doublings), (1 << doublings) as f32)))
    }
}

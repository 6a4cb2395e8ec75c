//! Pictures that can be drawn anew at any size.

use std::cell::OnceCell;
use std::rc::Rc;

use glam::{UVec2, Vec2};
use image::RgbaImage;

use super::Pixels;

/// No copy is made with a longer side.
const MOST_PIXELS_A_SIDE: u32 = 4096;

/// Draws a picture, premultiplied, at some size.
pub(crate) type Redraw = Box<dyn Fn(UVec2) -> RgbaImage + Send>;

pub(crate) struct Vector {
    redraw: Redraw,
    /// At twice the resolution, four times, and so on. Each is made when it is first wanted.
    copies: [OnceCell<Rc<Pixels>>; MOST_PIXELS_A_SIDE.ilog2() as usize],
}

impl Vector {
    pub fn new(redraw: Redraw) -> Self {
        Self { redraw, copies: Default::default() }
    }
}

/// A picture at the lowest resolution that has a pixel for each of those along two edges, if it can be redrawn.
pub(super) fn sharpened(pixels: &Rc<Pixels>, across: Vec2, down: Vec2) -> &Rc<Pixels> {
    let Some(Vector { redraw, copies }) = pixels.vector.as_deref() else { return pixels };
    let magnification = (Vec2::new(across.length(), down.length()) / pixels.full).max_element();
    let most = (MOST_PIXELS_A_SIDE / pixels.size().max_element()).max(1).ilog2();
    // A hair over a power of two is not worth four times the pixels.
    let doublings = ((magnification / 1.02).log2().ceil() as u32).min(most);
    let Some(copy) = doublings.checked_sub(1).map(|place| &copies[place as usize]) else { return pixels };
    copy.get_or_init(|| {
        Rc::new(Pixels::new(redraw(pixels.size() << doublings), pixels.density * (1 << doublings) as f32))
    })
}

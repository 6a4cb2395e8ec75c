//! The picture of one glyph.

use std::rc::Rc;

use glam::Vec2;
use image::RgbaImage;

use crate::draw::Pixels;

/// How a glyph is to be turned into pixels. The lengths are in quarters of a pixel.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Raster {
    pub glyph: (u32, u32),
    pub size: u16,
    /// How far right of a whole pixel the pen is.
    pub phase: u8,
    /// If not 0, the picture is of an outline this wide.
    pub outline: u16,
}

impl Raster {
    /// All of it in one, for a glyph of one of the first 256 faces. No character has more than 21 bits.
    #[inline(always)]
    pub fn number(self) -> u64 {
        let glyph = (self.glyph.1 & 0x1f_ffff | self.glyph.0 << 21) << 2 | u32::from(self.phase);
        u64::from(self.size) << 48 | u64::from(self.outline) << 32 | u64::from(glyph)
    }
}

#[derive(Clone)]
pub(crate) struct GlyphImage {
    pub pixels: Rc<Pixels>,
    /// From the pen to the top-left corner, in pixels.
    pub offset: Vec2,
    /// An emoji, which the colour of the text leaves alone.
    pub colored: bool,
}

impl GlyphImage {
    /// `rgba` is premultiplied. A clear border lets its edges fade like the rest.
    pub(super) fn new(rgba: RgbaImage, offset: Vec2, colored: bool) -> Self {
        let mut framed = RgbaImage::new(rgba.width() + 2, rgba.height() + 2);
        image::imageops::replace(&mut framed, &rgba, 1, 1);
        Self { pixels: Rc::new(Pixels::new(framed, 1.0)), offset: offset - 1.0, colored }
    }
}

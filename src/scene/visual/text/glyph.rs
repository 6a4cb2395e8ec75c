//! The picture of one glyph.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use glam::Vec2;
use image::RgbaImage;

use crate::draw::Pixels;

/// How a glyph is to be turned into pixels. The lengths are in quarters of a pixel.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Raster {
    pub glyph: (u32, u32),
    pub size: u16,
    /// How far right of a whole pixel the pen is.
    pub phase: u8,
    /// If not 0, the picture is of an outline this wide.
    pub outline: u16,
}

/// As one number, since one is looked up for every glyph that is drawn. What differs most often is lowest.
impl Hash for Raster {
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        let setting = u32::from(self.size) * 31 + u32::from(self.outline) * 4099;
        state.write_u32(((self.glyph.1 ^ self.glyph.0 << 16) << 2 | u32::from(self.phase)).wrapping_add(setting));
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

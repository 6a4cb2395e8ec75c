//! The pictures of a font's glyphs that have been drawn lately.

use rustc_hash::FxHashMap;

use super::{GlyphImage, Raster};
use crate::draw::Painter;

/// Past this many bytes of pictures, the older half goes, but for those that were drawn in this frame or the last.
const MOST_BYTES: usize = 8 << 20;

#[derive(Default)]
pub(super) struct GlyphCache {
    places: FxHashMap<Raster, u32>,
    glyphs: Vec<Cached>,
    bytes: usize,
    /// The frame of the last sweep.
    swept: u64,
}

struct Cached {
    raster: Raster,
    image: Option<GlyphImage>,
    /// The frame that it was last drawn in.
    drawn: u64,
}

impl Cached {
    fn bytes(&self) -> usize {
        256 + self.image.as_ref().map_or(0, |image| image.pixels.rgba.len())
    }
}

impl GlyphCache {
    /// A glyph's picture, unless it is blank. It stays alive at least until the frame has been drawn.
    #[inline(always)]
    pub fn image(
        &mut self,
        raster: Raster,
        painter: &mut Painter,
        rasterise: impl FnOnce() -> Option<GlyphImage>,
    ) -> Option<&GlyphImage> {
        let place = match self.places.get(&raster) {
            Some(&place) => place,
            None => self.add(raster, rasterise(), painter),
        };
        let cached = &mut self.glyphs[place as usize];
        cached.drawn = painter.frame();
        cached.image.as_ref()
    }

    #[cold]
    fn add(&mut self, raster: Raster, image: Option<GlyphImage>, painter: &mut Painter) -> u32 {
        if self.bytes > MOST_BYTES && std::mem::replace(&mut self.swept, painter.frame()) != painter.frame() {
            self.sweep(painter);
        }
        let (cached, place) = (Cached { raster, image, drawn: 0 }, self.glyphs.len() as u32);
        self.bytes += cached.bytes();
        self.glyphs.push(cached);
        self.places.insert(raster, place);
        place
    }

    fn sweep(&mut self, painter: &mut Painter) {
        let (frame, count) = (painter.frame(), self.glyphs.len());
        let age = |cached: &Cached| frame.wrapping_sub(cached.drawn);
        self.glyphs.sort_unstable_by_key(age);
        while self.bytes > MOST_BYTES / 2
            && let Some(oldest) = self.glyphs.pop_if(|cached| age(cached) > 1)
        {
            self.bytes -= oldest.bytes();
        }
        self.places.clear();
        self.places.extend(self.glyphs.iter().map(|cached| cached.raster).zip(0..));
        if self.glyphs.len() < count {
            painter.outdate_recordings();
        }
    }
}

//! The pictures of a font's glyphs that have been drawn lately.

use glam::{Mat2, Vec2, Vec4, Vec4Swizzles};
use rustc_hash::FxHashMap;

use super::{GlyphImage, Raster};
use crate::base::serial::Serial;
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
    /// Each is in the place that its raster's number gives, until another takes that.
    ready: Vec<Ready>,
    /// The frame and the atlas that those are of.
    ready_for: Option<(u64, Serial)>,
    pub last_scale: GlyphScale,
}

/// How large a font's glyphs are made, and how they get to the target.
#[derive(Clone, Copy, Default)]
pub(super) struct GlyphScale {
    /// What the rest follows from: the matrix from a label's box to pixels, the font's size, and whether it is a draft.
    pub basis: (Mat2, f32, bool),
    /// The font's size in pixels: as it is seen, and as its glyphs are made.
    pub seen_size: f32,
    pub made_size: f32,
    /// From distances in a glyph's picture to pixels of the target.
    pub from_glyph: Mat2,
    /// Whether the glyphs' pixels are put right on the target's.
    pub is_fitted: bool,
}

const READY: usize = 512;

/// All that an instance needs of a glyph that has been drawn in this frame, and has no colours of its own.
#[derive(Clone, Copy)]
pub(super) struct Ready {
    /// The width of its picture, twice, and the height, twice.
    pub size: Vec4,
    /// As a [`GlyphImage`]'s.
    pub offset: Vec2,
    pub area: [u16; 4],
    pub page: u32,
    raster: u64,
}

impl Ready {
    const NONE: Self = Self { size: Vec4::ZERO, offset: Vec2::ZERO, area: [0; 4], page: 0, raster: u64::MAX };

    #[inline(always)]
    fn place(raster: u64) -> usize {
        (raster.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - READY.ilog2())) as usize
    }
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
    /// Call before [`ready`](Self::ready), for each label.
    #[inline(always)]
    pub fn begin(&mut self, painter: &Painter) {
        let now = Some((painter.frame(), painter.arrangement()));
        if self.ready_for != now {
            self.ready_for = now;
            self.ready.clear();
            self.ready.resize(READY, Ready::NONE);
        }
    }

    #[inline(always)]
    pub fn ready(&self, raster: Raster) -> Option<&Ready> {
        self.ready.get(Ready::place(raster.number())).filter(|ready| ready.raster == raster.number())
    }

    /// For a glyph that has just been drawn.
    pub fn make_ready(&mut self, raster: Raster, painter: &Painter) {
        let image = self.places.get(&raster).and_then(|&place| self.glyphs[place as usize].image.as_ref());
        if let Some(GlyphImage { pixels, offset, colored: false }) = image
            && let Some(whole) = painter.atlas().whole(pixels)
        {
            let (size, raster) = (Vec4::from((pixels.full, pixels.full)).xxyy(), raster.number());
            self.ready[Ready::place(raster)] =
                Ready { size, offset: *offset, area: whole.area, page: whole.page, raster };
        }
    }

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

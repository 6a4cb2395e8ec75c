//! TrueType and OpenType fonts. cosmic-text shapes them, and swash draws their glyphs.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use cosmic_text::{Attrs, Buffer, Family, FontSystem, LayoutGlyph, Metrics, Shaping, Wrap, fontdb};
use glam::Vec2;
use image::{Rgba, RgbaImage};
use swash::scale::image::Content;
use swash::scale::{Render, ScaleContext, Source, StrikeWith};
use swash::zeno::{Join, Stroke, Vector};

use super::digits::{Digits, is_number};
use super::{GlyphImage, PlacedGlyph, Raster, Setting, ShapedGlyph, TextLayout};
use crate::draw::premultiply;
use crate::formats::Parsed;

/// The last faces of every font. The symbols are a face of their own so that a game's fallback for them comes first.
const DEFAULTS: [&[u8]; 2] = [include_bytes!("NotoSans-Regular.ttf"), include_bytes!("Symbols.ttf")];
/// A glyph that reaches further than this many times the font's size from its pen is not drawn.
const MAX_REACH: f32 = 12.0;
/// A font that has laid out so many numbers learns its [`Digits`], which costs about as much as shaping 500 more.
const NUMBERS_BEFORE_LEARNING: u64 = 100;

type Data = Arc<dyn AsRef<[u8]> + Send + Sync>;

pub(super) struct Outlines {
    /// In the order of trying, and ending with the defaults. Each has its id, and its key in swash's caches.
    faces: Vec<(Data, fontdb::ID, swash::CacheKey)>,
    /// Of the first face, as shares of the size: the height of a line, and how much of that is above the baseline.
    line_height: f32,
    ascent: f32,
    system: FontSystem,
    buffer: Buffer,
    scaler: ScaleContext,
    numbers: u64,
    digits: Option<Box<Digits>>,
}

/// The libraries trust some of a font's numbers, so a damaged one can make them panic. That costs only its glyphs.
fn guarded<T>(work: impl FnOnce() -> Option<T>) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok().flatten()
}

impl Outlines {
    pub fn load(bytes: Vec<u8>) -> Parsed<Self> {
        check_tables(&bytes).ok_or("damaged font: it is cut short, or a table lies outside it")?;
        let loaded = guarded(|| {
            let face = swash::FontRef::from_index(&bytes, 0)?;
            let sound = face.metrics(&[]).units_per_em >= 16 && face.table(swash::tag_from_bytes(b"cmap")).is_some();
            let mut font = Self::new(vec![Arc::new(bytes)]);
            font.system.get_font(font.faces[0].1, fontdb::Weight::NORMAL).filter(|_| sound).map(|_| font)
        });
        loaded.ok_or_else(|| "damaged font: its header or its character map cannot be read".into())
    }

    /// The faces are filed under made-up names and one weight, so that their order alone decides which is used.
    pub fn new(faces: Vec<Data>) -> Self {
        let mut database = fontdb::Database::new();
        let faces =
            faces.into_iter().chain(DEFAULTS.map(|bytes| Arc::new(bytes) as Data)).enumerate().map(|(place, data)| {
                let id = database.push_face_info(fontdb::FaceInfo {
                    id: fontdb::ID::dummy(),
                    source: fontdb::Source::Binary(data.clone()),
                    index: 0,
                    families: vec![(place.to_string(), fontdb::Language::English_UnitedStates)],
                    post_script_name: String::new(),
                    style: fontdb::Style::Normal,
                    weight: fontdb::Weight::NORMAL,
                    stretch: fontdb::Stretch::Normal,
                    monospaced: false,
                });
                (data, id, swash::CacheKey::new())
            });
        let faces: Vec<_> = faces.collect();
        let metrics = swash::FontRef::from_index((*faces[0].0).as_ref(), 0).map(|face| face.metrics(&[]).scale(1.0));
        let line_height = metrics.map(|metrics| metrics.ascent + metrics.descent + metrics.leading);
        let line_height = line_height.filter(|height| (0.5..4.0).contains(height)).unwrap_or(1.2);
        let ascent = metrics.map(|metrics| (line_height + metrics.ascent - metrics.descent) / 2.0);
        Self {
            faces,
            line_height,
            ascent: ascent.filter(|ascent| (0.0..=line_height).contains(ascent)).unwrap_or(0.8 * line_height),
            system: FontSystem::new_with_locale_and_db("en-US".into(), database),
            buffer: Buffer::new_empty(Metrics::new(1.0, 1.0)),
            scaler: ScaleContext::new(),
            numbers: 0,
            digits: None,
        }
    }

    pub fn with(&self, fallback: &Self) -> Self {
        // The default font keeps its place if it is the one that is given a fallback.
        let own = &self.faces[..(self.faces.len() - DEFAULTS.len()).max(1)];
        let others = &fallback.faces[..fallback.faces.len() - DEFAULTS.len()];
        Self::new(own.iter().chain(others).map(|face| face.0.clone()).collect())
    }

    pub fn has(&self, letter: char) -> bool {
        let glyph =
            |data: &Data| guarded(|| Some(swash::FontRef::from_index((**data).as_ref(), 0)?.charmap().map(letter)));
        self.faces.iter().any(|(data, ..)| glyph(data).is_some_and(|glyph| glyph != 0))
    }

    pub fn reach(&self, size: f32) -> [f32; 2] {
        [self.ascent * size, (self.line_height - self.ascent) * size]
    }

    fn fill_buffer(&mut self, text: &str, metrics: Metrics, wrap: Option<f32>) {
        self.buffer.set_metrics_and_size(metrics, wrap, None);
        self.buffer.set_wrap(if wrap.is_some() { Wrap::WordOrGlyph } else { Wrap::None });
        self.buffer.set_text(text, &Attrs::new().family(Family::Name("0")), Shaping::Advanced, None);
        self.buffer.shape_until_scroll(&mut self.system, false);
    }

    /// `origin` is where the pen would be for a glyph at 0 on the baseline.
    fn placed(&self, glyph: &LayoutGlyph, origin: Vec2) -> PlacedGlyph {
        let face = self.faces.iter().position(|face| face.1 == glyph.font_id).unwrap_or(0);
        let nudge = Vec2::new(glyph.x_offset, -glyph.y_offset) * glyph.font_size;
        PlacedGlyph { glyph: (face as u32, glyph.glyph_id.into()), pen: Vec2::new(glyph.x, glyph.y) + origin + nudge }
    }

    /// Call for each number.
    fn digits(&mut self) -> Option<&Digits> {
        self.numbers += 1;
        if self.numbers == NUMBERS_BEFORE_LEARNING {
            let shape = |number: &str| {
                self.fill_buffer(number, Metrics::new(1.0, 1.0), None);
                let [line] = self.buffer.line_layout(&mut self.system, 0)? else { return None };
                line.glyphs.iter().all(|glyph| glyph.font_id == self.faces[0].1).then(|| line.clone())
            };
            self.digits = guarded(|| Digits::learn(shape)).map(Box::new);
        }
        self.digits.as_deref()
    }

    pub fn lay_out(&mut self, text: &str, setting: Setting, layout: &mut TextLayout) {
        let height = setting.size * self.line_height * setting.spacing;
        if setting.wrap.is_none()
            && is_number(text)
            && let Some(digits) = self.digits()
        {
            return digits.lay_out(text, setting.size, height, layout);
        }
        // The shaper takes a line to be one paragraph, which these would end.
        let text = text.replace(['\u{1c}', '\u{1d}', '\u{1e}', '\u{85}', '\u{2028}', '\u{2029}'], "\n");
        guarded(|| {
            self.fill_buffer(&text, Metrics::new(setting.size, height), setting.wrap);
            for line in self.buffer.layout_runs() {
                let left = line.glyphs.iter().map(|glyph| glyph.x).fold(f32::INFINITY, f32::min);
                layout.glyphs.extend(line.glyphs.iter().map(|glyph| self.placed(glyph, Vec2::new(-left, line.line_y))));
                layout.end_line(line.line_w, height, line.rtl);
            }
            Some(())
        });
    }

    pub fn shape(&mut self, text: &str, size: f32, is_rtl: bool, shaped: &mut Vec<ShapedGlyph>) {
        // Brackets alone would not tell the shaper which way they face. This mark does.
        let mark = if is_rtl { "\u{200f}" } else { "" };
        guarded(|| {
            self.fill_buffer(&[mark, text].concat(), Metrics::new(size, size), None);
            for glyph in self.buffer.layout_runs().next()?.glyphs.iter().filter(|glyph| glyph.end > mark.len()) {
                let bytes = glyph.start.saturating_sub(mark.len())..glyph.end - mark.len();
                shaped.push(ShapedGlyph {
                    placed: self.placed(glyph, Vec2::ZERO),
                    bytes,
                    left: glyph.x,
                    width: glyph.w,
                });
            }
            Some(())
        });
    }

    pub fn rasterise(&mut self, raster: Raster) -> Option<GlyphImage> {
        let ((data, _, key), glyph) = (self.faces.get(raster.glyph.0 as usize)?, raster.glyph.1 as u16);
        let size = f32::from(raster.size) / 4.0;
        let drawn = guarded(|| {
            let face = swash::FontRef { key: *key, ..swash::FontRef::from_index((**data).as_ref(), 0)? };
            let mut scaler = self.scaler.builder(face).size(size).variations([("wght", 400.0)]).build();
            for outline in [scaler.scale_outline(glyph), scaler.scale_color_outline(glyph)].into_iter().flatten() {
                if !outline.points().iter().all(|point| point.x.abs().max(point.y.abs()) <= MAX_REACH * size) {
                    return None;
                }
            }
            let sources = [Source::ColorOutline(0), Source::ColorBitmap(StrikeWith::BestFit), Source::Outline];
            let mut render = Render::new(&sources[if raster.outline == 0 { 0 } else { 2 }..]);
            if raster.outline > 0 {
                render.style(*Stroke::new(f32::from(raster.outline) / 2.0).join(Join::Round));
            }
            render.offset(Vector::new(f32::from(raster.phase) / 4.0, 0.0)).render(&mut scaler, glyph)
        })?;
        let (place, colored) = (drawn.placement, drawn.content == Content::Color);
        let rgba = if colored {
            let mut rgba = RgbaImage::from_raw(place.width, place.height, drawn.data)?;
            if let Source::ColorBitmap(_) = drawn.source {
                premultiply(&mut rgba);
            }
            rgba
        } else {
            let coverage = |x, y| drawn.data.get((y * place.width + x) as usize).copied().unwrap_or(0);
            RgbaImage::from_fn(place.width, place.height, |x, y| Rgba([coverage(x, y); 4]))
        };
        (!rgba.is_empty()).then(|| GlyphImage::new(rgba, Vec2::new(place.left as f32, -place.top as f32), colored))
    }
}

/// Whether every table of the first face is inside the file. The libraries take one that is not to be absent.
fn check_tables(bytes: &[u8]) -> Option<()> {
    let long = |at: usize| Some(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let face = if bytes.starts_with(b"ttcf") { long(12)? } else { 0 };
    let mut records = (0..long(face.checked_add(4)?)? >> 16).map(|table| face + 12 + 16 * table);
    records.try_for_each(|record| (long(record + 8)?.checked_add(long(record + 12)?)? <= bytes.len()).then_some(()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::visual::text::Align;

    /// With its pen.
    type Glyph = ((u32, u32), Vec2);

    fn laid_out(font: &mut Outlines, text: &str, size: f32) -> (Vec<Glyph>, Vec2) {
        let mut layout = TextLayout::default();
        font.lay_out(text, Setting { size, wrap: None, align: Align::Start, spacing: 1.3 }, &mut layout);
        (layout.glyphs.iter().map(|placed| (placed.glyph, placed.pen)).collect(), layout.size)
    }

    #[test]
    fn numbers_from_the_table_are_those_of_the_shaper() {
        let mut practised = Outlines::new(Vec::new());
        (0..NUMBERS_BEFORE_LEARNING).for_each(|_| _ = laid_out(&mut practised, "1", 10.0));
        assert!(practised.digits.is_some());
        let mut shaper = Outlines { numbers: NUMBERS_BEFORE_LEARNING, ..Outlines::new(Vec::new()) };
        for count in 0..500u64 {
            let (number, size) = ((count.pow(5) * 7919).to_string(), 3.0 + count as f32 * 0.37);
            assert_eq!(laid_out(&mut practised, &number, size), laid_out(&mut shaper, &number, size), "{number}");
        }
        assert!(shaper.digits.is_none());
    }

    #[test]
    fn digits_that_change_with_their_neighbours_are_not_learnt() {
        let mut font = Outlines::new(Vec::new());
        let mut learn = |change: fn(&str) -> String| {
            Digits::learn(|number| {
                font.fill_buffer(&change(number), Metrics::new(1.0, 1.0), None);
                Some(font.buffer.line_layout(&mut font.system, 0)?[0].clone())
            })
        };
        assert!(learn(str::to_owned).is_some());
        assert!(learn(|number| number.replace("747", "7A7")).is_none(), "a contextual form");
        assert!(learn(|number| number.replace("00", "0")).is_none(), "a ligature");
    }
}

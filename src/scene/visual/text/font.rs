//! Fonts.

use std::cell::{RefCell, RefMut};
use std::collections::HashSet;
use std::rc::Rc;

use image::RgbaImage;

use super::bitmap::Bitmap;
use super::glyph_cache::GlyphCache;
use super::outline::Outlines;
use super::{GlyphImage, Raster, Setting, ShapedGlyph, TextLayout, is_invisible};
use crate::base::report::report;
use crate::formats::{Parsed, bmfont};

/// A font reports no more missing characters than this. A player may type any number.
const MOST_MISSING: usize = 100;

/// A typeface: TrueType, OpenType or BMFont. Cheap to clone. [`Assets::font`](crate::Assets::font) loads one.
///
/// The default is Noto Sans, cut down to the Latin scripts of Europe and Vietnam, with arrows, hearts, stars and
/// card suits. It is also the last fallback of every TrueType and OpenType font. A character that a font lacks is
/// reported once, to the `log` crate or to standard error.
#[derive(Clone)]
pub struct Font(Rc<FontData>);

struct FontData {
    kind: FontKind,
    cache: RefCell<GlyphCache>,
    /// The characters that it has reported.
    missing: RefCell<HashSet<char>>,
}

enum FontKind {
    Outlines(Box<RefCell<Outlines>>),
    Bitmap(Box<Bitmap>),
}

impl Font {
    fn of(kind: FontKind) -> Self {
        Self(Rc::new(FontData { kind, cache: RefCell::default(), missing: RefCell::default() }))
    }

    pub(crate) fn from_outlines(bytes: Vec<u8>) -> Parsed<Self> {
        Ok(Self::of(FontKind::Outlines(Box::new(Outlines::load(bytes)?.into()))))
    }

    /// The pages have straight alpha.
    pub(crate) fn from_bitmaps(font: bmfont::Font, pages: Vec<RgbaImage>, density: f32) -> Self {
        Self::of(FontKind::Bitmap(Bitmap::new(font, pages, density).into()))
    }

    /// This font, with another for the characters that it lacks. Fallbacks are tried in the order of adding. Make the
    /// result once, and keep it.
    ///
    /// A bitmap font neither has nor is a fallback: if either is one, the result is this font alone.
    #[must_use]
    pub fn fallback(&self, other: &Self) -> Self {
        match (&self.0.kind, &other.0.kind) {
            (FontKind::Outlines(own), FontKind::Outlines(other)) => {
                Self::of(FontKind::Outlines(Box::new(own.borrow().with(&other.borrow()).into())))
            }
            _ => self.clone(),
        }
    }

    #[inline]
    pub(super) fn natural_size(&self) -> f32 {
        if let FontKind::Bitmap(bitmap) = &self.0.kind { bitmap.size / bitmap.density } else { 16.0 }
    }

    /// The size in pixels of a font whose glyphs are plain pictures, which come in no other.
    #[inline]
    pub(crate) fn fixed_size(&self) -> Option<f32> {
        if let FontKind::Bitmap(bitmap) = &self.0.kind { bitmap.field.is_none().then_some(bitmap.size) } else { None }
    }

    pub(super) fn lay_out(&self, text: &str, setting: Setting, layout: &mut TextLayout) {
        match &self.0.kind {
            FontKind::Outlines(outlines) => outlines.borrow_mut().lay_out(text, setting, layout),
            FontKind::Bitmap(bitmap) => bitmap.lay_out(text, setting, layout),
        }
        self.report_missing(text, layout.glyphs.iter().map(|placed| placed.glyph.1));
    }

    /// Adds the glyphs of text that has one direction and no line end.
    pub(super) fn shape(&self, text: &str, size: f32, is_rtl: bool, shaped: &mut Vec<ShapedGlyph>) {
        match &self.0.kind {
            FontKind::Outlines(outlines) => outlines.borrow_mut().shape(text, size, is_rtl, shaped),
            FontKind::Bitmap(bitmap) => bitmap.shape(text, size, shaped),
        }
        self.report_missing(text, shaped.iter().map(|shaped| shaped.placed.glyph.1));
    }

    /// How far a line reaches above its baseline, and below it.
    pub(crate) fn reach(&self, size: f32) -> [f32; 2] {
        match &self.0.kind {
            FontKind::Outlines(outlines) => outlines.borrow().reach(size),
            FontKind::Bitmap(bitmap) => bitmap.reach(size),
        }
    }

    pub(crate) fn has(&self, letter: char) -> bool {
        match &self.0.kind {
            FontKind::Outlines(outlines) => outlines.borrow().has(letter),
            FontKind::Bitmap(bitmap) => bitmap.has(letter),
        }
    }

    /// `glyphs` are those that the text came to. In a font of outlines, 0 stands for one that is missing.
    fn report_missing(&self, text: &str, mut glyphs: impl Iterator<Item = u32>) {
        if matches!(self.0.kind, FontKind::Outlines(_)) && !glyphs.any(|glyph| glyph == 0) {
            return;
        }
        let mut known = self.0.missing.borrow_mut();
        let is_seen = |&letter: &char| !(letter.is_whitespace() || letter.is_control() || is_invisible(letter));
        let is_new = |&letter: &char| known.len() < MOST_MISSING && !self.has(letter) && known.insert(letter);
        let name = |letter: char| format!("{letter:?} (U+{:04X})", u32::from(letter));
        let missing: Vec<String> = text.chars().filter(is_seen).filter(is_new).map(name).collect();
        if !missing.is_empty() {
            report(format_args!("a font has no glyph for {}; use another, or a `Font::fallback`", missing.join(", ")));
        }
    }

    #[inline]
    pub(super) fn glyphs(&self) -> RefMut<'_, GlyphCache> {
        self.0.cache.borrow_mut()
    }

    /// A glyph's picture, unless it is blank.
    pub(super) fn rasterise(&self, raster: Raster) -> Option<GlyphImage> {
        match &self.0.kind {
            FontKind::Outlines(outlines) => outlines.borrow_mut().rasterise(raster),
            FontKind::Bitmap(bitmap) => bitmap.rasterise(raster),
        }
    }

    pub(crate) fn is_shared(&self) -> bool {
        Rc::strong_count(&self.0) > 1
    }
}

impl Default for Font {
    fn default() -> Self {
        // Shared so that all labels share its glyphs. Nothing of it can be observed to change.
        thread_local!(static DEFAULT: Font = Font::of(FontKind::Outlines(Box::new(Outlines::new(Vec::new()).into()))));
        DEFAULT.with(Self::clone)
    }
}

/// Two handles are equal when one is a clone of the other.
impl PartialEq for Font {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl std::fmt::Debug for Font {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(if let FontKind::Bitmap(_) = self.0.kind { "Font(bitmap)" } else { "Font(outlines)" })
    }
}

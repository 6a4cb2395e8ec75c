//! Fonts whose glyphs are pictures, or fields of distances to their outlines.

use std::collections::HashMap;

use glam::{UVec2, Vec2};
use image::{Rgba, RgbaImage, imageops};

use super::{GlyphImage, PlacedGlyph, Raster, Setting, ShapedGlyph, TextLayout, hangs, is_invisible};
use crate::draw::premultiply;
use crate::formats::bmfont::{FALLBACK, Field, Font, Glyph};

/// The longest side, in pixels, of a picture that is worked out from a glyph.
const MAX_SIDE: f32 = 4096.0;

/// What ends a line, besides a line feed.
const LINE_ENDS: [char; 6] = ['\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'];

pub(super) struct Bitmap {
    /// In the pages' pixels.
    pub size: f32,
    pub density: f32,
    pub field: Option<Field>,
    line_height: f32,
    /// From the top of a line to its baseline.
    base: f32,
    glyphs: HashMap<u32, Glyph>,
    kerning: HashMap<(u32, u32), f32>,
    packed: bool,
    outlined: bool,
    pages: Vec<Page>,
}

struct Page {
    /// With straight alpha.
    rgba: RgbaImage,
    /// Whether its alpha says nothing, being all 1 or all 0.
    is_opaque: bool,
}

/// One character of a line. Lengths are the pages' pixels.
struct Step {
    /// Its first byte.
    at: usize,
    letter: char,
    glyph: Option<u32>,
    /// Where the pen is for it, and after it.
    start: f32,
    end: f32,
}

impl Bitmap {
    pub fn new(font: Font, pages: Vec<RgbaImage>, density: f32) -> Self {
        let page = |rgba: RgbaImage| {
            let is_opaque = [255, 0].iter().any(|&alpha| rgba.pixels().all(|pixel| pixel[3] == alpha));
            Page { rgba, is_opaque }
        };
        Self {
            size: font.size.abs(),
            density,
            field: font.field,
            line_height: font.line_height,
            base: if font.base > 0.0 { font.base.min(font.line_height) } else { 0.8 * font.line_height },
            glyphs: font.glyphs.into_iter().map(|glyph| (glyph.id, glyph)).collect(),
            kerning: font.kerning,
            packed: font.packed,
            outlined: font.outlined,
            pages: pages.into_iter().map(page).collect(),
        }
    }

    fn glyph(&self, letter: char) -> Option<&Glyph> {
        let stand_in = match letter {
            _ if is_invisible(letter) => return None,
            '\u{2011}' => '-'.into(),
            _ if letter.is_whitespace() => ' '.into(),
            _ => FALLBACK,
        };
        self.glyphs.get(&letter.into()).or_else(|| self.glyphs.get(&stand_in))
    }

    pub fn has(&self, letter: char) -> bool {
        self.glyph(letter).is_some_and(|glyph| glyph.id != FALLBACK)
    }

    pub fn reach(&self, size: f32) -> [f32; 2] {
        [self.base, self.line_height - self.base].map(|length| length * size / self.size)
    }

    pub fn shape(&self, text: &str, size: f32, shaped: &mut Vec<ShapedGlyph>) {
        let (scale, mut end) = (size / self.size, 0.0);
        for step in self.steps(text) {
            let Some(id) = step.glyph else { continue };
            let left = std::mem::replace(&mut end, step.end * scale);
            let placed = PlacedGlyph { glyph: (0, id), pen: Vec2::new(step.start, -self.base) * scale };
            shaped.push(ShapedGlyph {
                placed,
                bytes: step.at..step.at + step.letter.len_utf8(),
                left,
                width: end - left,
            });
        }
    }

    fn steps<'a>(&'a self, line: &'a str) -> impl Iterator<Item = Step> {
        let mut pen = 0.0;
        let mut previous = FALLBACK;
        line.char_indices().map(move |(at, letter)| {
            let glyph = self.glyph(letter);
            let start = pen + self.kerning.get(&(previous, letter.into())).unwrap_or(&0.0);
            pen = start + glyph.map_or(0.0, |glyph| glyph.advance);
            previous = letter.into();
            Step { at, letter, glyph: glyph.map(|glyph| glyph.id), start, end: pen }
        })
    }

    pub fn lay_out(&self, text: &str, setting: Setting, layout: &mut TextLayout) {
        for paragraph in text.split('\n').flat_map(|paragraph| paragraph.trim_end_matches('\r').split(LINE_ENDS)) {
            match setting.wrap {
                Some(room) => self.wrap(paragraph, room, setting, layout),
                None => self.add_line(paragraph, setting, layout),
            }
        }
    }

    /// Ends each line at the last place that fits where Unicode allows a break, or else in the middle of the word.
    fn wrap(&self, paragraph: &str, room: f32, setting: Setting, layout: &mut TextLayout) {
        let scale = setting.size / self.size;
        let mut breaks = unicode_linebreak::linebreaks(paragraph).map(|(at, _)| at).peekable();
        let overflows = |step: &Step| step.end * scale > room && step.end > step.start && !hangs(step.letter);
        let mut start = 0;
        while let Some(overflow) = self.steps(&paragraph[start..]).skip(1).find(overflows) {
            let limit = start + overflow.at;
            let end = std::iter::from_fn(|| breaks.next_if(|&at| at <= limit)).last().unwrap_or(limit);
            self.add_line(paragraph[start..end].trim_end_matches(hangs), setting, layout);
            start = end;
        }
        self.add_line(&paragraph[start..], setting, layout);
    }

    fn add_line(&self, line: &str, setting: Setting, layout: &mut TextLayout) {
        let scale = setting.size / self.size;
        let mut width = 0.0;
        for step in self.steps(line) {
            if let Some(id) = step.glyph {
                layout.glyphs.push(PlacedGlyph { glyph: (0, id), pen: Vec2::new(step.start * scale, layout.size.y) });
            }
            width = step.end * scale;
        }
        layout.end_line(width, self.line_height * scale * setting.spacing, false);
    }

    pub fn rasterise(&self, raster: Raster) -> Option<GlyphImage> {
        let glyph = self.glyphs.get(&raster.glyph.1).filter(|glyph| glyph.size.min_element() > 0)?;
        let Page { rgba: page, is_opaque } = self.pages.get(glyph.page)?;
        let mut rgba = imageops::crop_imm(page, glyph.corner.x, glyph.corner.y, glyph.size.x, glyph.size.y).to_image();
        let mut offset = glyph.offset;
        if let Some(field) = self.field {
            let scale = f32::from(raster.size) / 4.0 / self.size;
            let corner = offset * scale + Vec2::X * f32::from(raster.phase) / 4.0;
            (rgba, offset) = (resolve(&rgba, field, *is_opaque, scale, corner - corner.floor())?, corner.floor());
        } else {
            let channel = [4, 2, 1, 8].iter().position(|&bit| self.packed && glyph.channels == bit);
            // A page without alpha has its glyphs as light on black.
            if channel.is_some() || *is_opaque {
                let coverage =
                    |pixel: &Rgba<u8>| channel.map_or(pixel[0].max(pixel[1]).max(pixel[2]), |channel| pixel[channel]);
                for pixel in rgba.pixels_mut() {
                    let value = coverage(pixel);
                    *pixel = if channel.is_some() && self.outlined {
                        let light = value.saturating_sub(127).saturating_mul(2);
                        Rgba([light, light, light, value.saturating_mul(2)])
                    } else {
                        Rgba([255, 255, 255, value])
                    };
                }
            }
            premultiply(&mut rgba);
        }
        if raster.outline > 0 {
            let reach = (f32::from(raster.outline) / 4.0).min(32.0);
            (rgba, offset) = (thicken(&rgba, reach)?, offset - reach.ceil());
        }
        Some(GlyphImage::new(rgba, offset, false))
    }
}

/// The coverage of a distance field's glyph, at some scale and moved by part of a pixel.
fn resolve(distances: &RgbaImage, field: Field, opaque: bool, scale: f32, shift: Vec2) -> Option<RgbaImage> {
    let source = UVec2::from(distances.dimensions()).as_vec2();
    let size = Some((source * scale + shift).ceil()).filter(|size| size.max_element() <= MAX_SIDE)?.as_uvec2();
    Some(RgbaImage::from_fn(size.x, size.y, |x, y| {
        let at = ((UVec2::new(x, y).as_vec2() + 0.5 - shift) / scale - 0.5).clamp(Vec2::ZERO, source - 1.0);
        let Rgba([r, g, b, a]) = imageops::interpolate_bilinear(distances, at.x, at.y).unwrap_or(Rgba([0; 4]));
        let value = match (field.multi, opaque) {
            (true, _) => r.min(g).max(r.max(g).min(b)),
            (false, true) => r,
            (false, false) => a,
        };
        let inside = (f32::from(value) / 255.0 - 0.5) * (field.range * scale).max(1.0);
        Rgba([((inside + 0.5) * 255.0).round() as u8; 4])
    }))
}

/// A white picture of all that is within some pixels of a glyph.
fn thicken(rgba: &RgbaImage, reach: f32) -> Option<RgbaImage> {
    let margin = reach.ceil() as u32;
    let mut thick = Some(RgbaImage::new(rgba.width() + 2 * margin, rgba.height() + 2 * margin))
        .filter(|image| image.len() < 1 << 22)?;
    for (dx, dy) in (0..=2 * margin).flat_map(|dy| (0..=2 * margin).map(move |dx| (dx, dy))) {
        let weight = (reach + 1.0 - (UVec2::new(dx, dy).as_vec2() - margin as f32).length()).min(1.0);
        for (x, y, pixel) in rgba.enumerate_pixels().take_while(|_| weight > 0.0) {
            let under = &mut thick[(x + dx, y + dy)];
            *under = Rgba([under[3].max((f32::from(pixel[3]) * weight) as u8); 4]);
        }
    }
    Some(thick)
}

//! Fonts whose glyphs are pictures, or fields of distances to their outlines.

use std::collections::HashMap;

use glam::{UVec2, Vec2};
use image::{Rgba, RgbaImage, imageops};

use super::{GlyphImage, PlacedGlyph, Raster, Setting, TextLayout};
use crate::draw::premultiply;
use crate::formats::Parsed;
use crate::formats::bmfont::{FALLBACK, Field, Font, Glyph};

/// The longest side, in pixels, of a picture that is worked out from a glyph.
const MAX_SIDE: f32 = 4096.0;

pub(super) struct Bitmap {
    /// In the pages' pixels.
    pub size: f32,
    pub density: f32,
    pub field: Option<Field>,
    line_height: f32,
    glyphs: HashMap<u32, Glyph>,
    kerning: HashMap<(u32, u32), f32>,
    packed: bool,
    /// With straight alpha, each with whether it is opaque all over.
    pages: Vec<(RgbaImage, bool)>,
}

impl Bitmap {
    pub fn new(font: Font, pages: Vec<RgbaImage>, density: f32) -> Parsed<Self> {
        for glyph in font.glyphs.iter().filter(|glyph| glyph.size.min_element() > 0) {
            let page = UVec2::from(pages[glyph.page].dimensions());
            if glyph.corner.cmpge(page).any() || glyph.size.cmpgt(page).any() {
                return Err(format!("glyph {} lies outside its page, which is {}x{}", glyph.id, page.x, page.y));
            }
        }
        let opaque = |page: &RgbaImage| page.pixels().all(|pixel| pixel[3] == 255);
        Ok(Self {
            size: font.size.abs(),
            density,
            field: font.field,
            line_height: font.line_height,
            glyphs: font.glyphs.into_iter().map(|glyph| (glyph.id, glyph)).collect(),
            kerning: font.kerning,
            packed: font.packed,
            pages: pages.into_iter().map(|page| (opaque(&page), page)).map(|(opaque, page)| (page, opaque)).collect(),
        })
    }

    /// Each glyph of a line with where the pen is for it, and where the pen is after it.
    fn pens<'a>(&'a self, line: &'a str) -> impl Iterator<Item = (usize, char, Option<u32>, f32, f32)> {
        line.char_indices().scan((0.0, FALLBACK), |(pen, last), (at, letter)| {
            let stand_in = if letter.is_whitespace() { ' '.into() } else { FALLBACK };
            let glyph = self.glyphs.get(&letter.into()).or(self.glyphs.get(&stand_in));
            let start =
                *pen + self.kerning.get(&(std::mem::replace(last, letter.into()), letter.into())).unwrap_or(&0.0);
            *pen = start + glyph.map_or(0.0, |glyph| glyph.advance);
            Some((at, letter, glyph.map(|glyph| glyph.id), start, *pen))
        })
    }

    pub fn lay_out(&self, text: &str, setting: Setting, layout: &mut TextLayout) {
        let (scale, room) = (setting.size / self.size, setting.wrap.unwrap_or(f32::INFINITY));
        for mut rest in text.split('\n').map(|paragraph| paragraph.trim_end_matches('\r')) {
            loop {
                let overflow =
                    self.pens(rest).skip(1).find(|&(_, letter, .., end)| letter != ' ' && end * scale > room);
                // At the last space that fits, or else in the middle of the word.
                let end = overflow.map_or(rest.len(), |(at, ..)| rest[..at].rfind(' ').map_or(at, |space| space + 1));
                let (line, mut width) = (if overflow.is_some() { rest[..end].trim_end() } else { rest }, 0.0);
                for (_, _, id, start, end) in self.pens(line) {
                    layout.glyphs.extend(
                        id.map(|id| PlacedGlyph { glyph: (0, id), pen: Vec2::new(start * scale, layout.size.y) }),
                    );
                    width = end * scale;
                }
                layout.end_line(width, self.line_height * scale * setting.spacing, false);
                rest = &rest[end..];
                if rest.is_empty() {
                    break;
                }
            }
        }
    }

    pub fn rasterise(&self, raster: Raster) -> Option<GlyphImage> {
        let glyph = self.glyphs.get(&raster.glyph.1).filter(|glyph| glyph.size.min_element() > 0)?;
        let (page, opaque) = self.pages.get(glyph.page)?;
        let mut rgba = imageops::crop_imm(page, glyph.corner.x, glyph.corner.y, glyph.size.x, glyph.size.y).to_image();
        let mut offset = glyph.offset;
        if let Some(field) = self.field {
            let scale = f32::from(raster.size) / 4.0 / self.size;
            let corner = offset * scale + Vec2::X * f32::from(raster.phase) / 4.0;
            (rgba, offset) = (resolve(&rgba, field, *opaque, scale, corner - corner.floor())?, corner.floor());
        } else {
            let channel = [4, 2, 1, 8].iter().position(|&bit| self.packed && glyph.channels == bit);
            // A page without alpha has its glyphs as light on black.
            if channel.is_some() || *opaque {
                let coverage =
                    |pixel: &Rgba<u8>| channel.map_or(pixel[0].max(pixel[1]).max(pixel[2]), |channel| pixel[channel]);
                rgba.pixels_mut().for_each(|pixel| *pixel = Rgba([255, 255, 255, coverage(pixel)]));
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

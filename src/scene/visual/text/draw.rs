//! Draws labels, from glyphs that are made for the size that they are seen at.
//!
//! A label that is growing or shrinking would need new ones all the time. It gets a **draft**, from glyphs of a few sizes,
//! until it has stopped.

use glam::{Mat2, Vec2};

use super::{Font, GlyphImage, Label, PlacedGlyph, Raster};
use crate::base::color::Color;
use crate::base::geometry::Rect;
use crate::draw::{Blend, DrawStyle, Painter, Quad};
use crate::scene::tree::Placement;

/// Up to this size in pixels, glyphs are made to the nearest half pixel, and upright ones are fitted to the pixels.
const SMALL: f32 = 64.0;
/// Text that is seen larger than this is scaled up from it.
const LARGEST: f32 = 1024.0;
/// The largest glyphs of a draft. They are sharpened as they are scaled up.
const LARGEST_DRAFT: f32 = 256.0;
/// A glyph is not drawn if its pen is further out of view than so many times the font's size.
pub(super) const OVERHANG: f32 = 4.0;

#[inline]
pub(super) fn draw(label: &Label, at: &Placement, painter: &mut Painter) {
    let layout = label.layout_to_draw();
    let area = TextBox::new(layout.size, at, is_draft(label, layout.font_size(), at, painter));
    let run = GlyphRun::new(label, &label.font, layout.font_size(), area, at);
    in_layers(label, run.outline > 0, at, painter, |layer, at, painter| {
        run.draw(layout.glyphs.iter().copied(), layer, at, painter);
    });
}

/// Call once for each time that a label is drawn.
#[inline(always)]
pub(super) fn is_draft(label: &Label, font_size: f32, at: &Placement, painter: &mut Painter) -> bool {
    let is_zooming = label.layout.borrow().zoom.is_zooming(font_size * at.zoom(), painter.pictures());
    is_zooming && label.font.fixed_size().is_none() && painter.try_draft()
}

/// Has a label's shadow, outline and fill drawn, from back to front.
#[inline(always)]
pub(super) fn in_layers(
    label: &Label,
    has_outline: bool,
    at: &Placement,
    painter: &mut Painter,
    draw_layer: impl Fn(&TextLayer, &Placement, &mut Painter),
) {
    let fill = TextLayer { color: label.fill, shift: Vec2::ZERO, is_outline: false, is_fill: true };
    if !(has_outline || label.shadow_color.a > 0.0) {
        return draw_layer(&fill, at, painter);
    }
    let shift = at.to_pixels.matrix2 * label.shadow_offset;
    let shadow = TextLayer { color: label.shadow_color, shift, is_outline: false, is_fill: false };
    let outline = TextLayer { color: label.outline_color, shift: Vec2::ZERO, is_outline: true, is_fill: false };
    let layers = [TextLayer { is_outline: true, ..shadow }, shadow, outline, fill];
    let shows = |layer: &&TextLayer| layer.is_fill || (layer.color.a > 0.0 && (has_outline || !layer.is_outline));
    let draw = |at: &Placement, painter: &mut Painter| {
        layers.iter().filter(shows).for_each(|layer| draw_layer(layer, at, painter));
    };
    if at.tint.w < 1.0 && layers.iter().filter(shows).count() > 1 {
        // Faded one by one, the layers would show through each other.
        let opaque = Placement { tint: at.tint.with_w(1.0), ..*at };
        painter.as_one_picture(at.tint.w, |painter| draw(&opaque, painter));
    } else {
        draw(at, painter);
    }
}

/// One drawing of all of a label's glyphs.
#[derive(Clone, Copy)]
pub(super) struct TextLayer {
    pub color: Color,
    /// In pixels.
    pub shift: Vec2,
    pub is_outline: bool,
    /// Whether a glyph that has colours of its own keeps them.
    pub is_fill: bool,
}

/// Where the box around a label's text is on the target.
#[derive(Clone, Copy)]
pub(super) struct TextBox {
    top_left: Vec2,
    /// From distances in the box, with y down, to pixels.
    to_pixels: Mat2,
    is_draft: bool,
}

impl TextBox {
    #[inline]
    pub fn new(size: Vec2, at: &Placement, is_draft: bool) -> Self {
        Self {
            top_left: at.to_pixels.transform_point2((Vec2::Y - at.anchor) * size),
            to_pixels: Mat2::from_cols(at.to_pixels.x_axis, -at.to_pixels.y_axis),
            is_draft,
        }
    }

    pub fn quad(&self, area: Rect) -> Quad {
        let (matrix, size) = (self.to_pixels, area.size());
        Quad { corner: self.top_left + matrix * area.min, across: matrix.x_axis * size.x, down: matrix.y_axis * size.y }
    }
}

/// How the glyphs of one font and size get to the target.
pub(super) struct GlyphRun<'a> {
    label: &'a Label,
    font: &'a Font,
    /// The font's size in pixels: as it is seen, and as its glyphs are made.
    seen_size: f32,
    made_size: f32,
    /// As in [`Raster`].
    outline: u16,
    area: TextBox,
    /// From distances in a glyph's picture to pixels of the target.
    from_glyph: Mat2,
    /// Whether the glyphs' pixels are put right on the target's.
    is_fitted: bool,
}

impl<'a> GlyphRun<'a> {
    #[inline(always)]
    pub fn new(label: &'a Label, font: &'a Font, size: f32, area: TextBox, at: &Placement) -> Self {
        let fixed = font.fixed_size();
        let seen_size = size * at.zoom();
        let made_size =
            fixed.unwrap_or_else(|| if area.is_draft { draft_size(seen_size) } else { exact_size(seen_size) });
        let from_glyph = area.to_pixels * (size / made_size);
        let tolerance = if fixed.is_some() { 1e-4 } else { 0.26 / seen_size.min(SMALL) };
        let is_fitted = !area.is_draft && from_glyph.abs_diff_eq(Mat2::IDENTITY, tolerance);
        let outline = || (label.outline_width.min(size) * made_size / size * 4.0).round() as u16;
        Self {
            label,
            font,
            seen_size,
            made_size,
            outline: if label.outline_width == 0.0 { 0 } else { outline() },
            area,
            from_glyph: if is_fitted { Mat2::IDENTITY } else { from_glyph },
            is_fitted,
        }
    }

    #[inline]
    pub fn draw(
        &self,
        glyphs: impl Iterator<Item = PlacedGlyph>,
        layer: &TextLayer,
        at: &Placement,
        painter: &mut Painter,
    ) {
        let (color, outline) = (at.tinted(layer.color), if layer.is_outline { self.outline } else { 0 });
        if !(color.w > 0.0 && (outline > 0 || !layer.is_outline)) {
            return;
        }
        let style = |color| DrawStyle::new(color, Blend::Normal).filter(self.label.filter);
        let (plain, size) = (style(color), (self.made_size * 4.0) as u16);
        let near = painter.view().grow(OVERHANG * self.seen_size + 2.0);
        let (has_phases, is_magnified) =
            (self.font.fixed_size().is_none(), self.area.is_draft && self.seen_size > LARGEST_DRAFT);
        let mut cache = self.font.glyphs();
        for placed in glyphs {
            let pen = self.area.top_left + self.area.to_pixels * placed.pen + layer.shift;
            if !near.contains(pen) {
                continue;
            }
            let (pen, phase) = if self.is_fitted { fitted(pen, has_phases) } else { (pen, 0) };
            let raster = Raster { glyph: placed.glyph, size, phase, outline };
            let Some(GlyphImage { pixels, offset, colored }) =
                cache.image(raster, painter, || self.font.rasterise(raster))
            else {
                continue;
            };
            let quad = Quad {
                corner: pen + self.from_glyph * *offset,
                across: self.from_glyph.x_axis * pixels.full.x,
                down: self.from_glyph.y_axis * pixels.full.y,
            };
            if !painter.sees(quad) {
                continue;
            } else if *colored {
                painter.picture(quad, pixels, if layer.is_fill { style(at.tint.with_w(color.w)) } else { plain });
            } else if is_magnified {
                painter.sharpened_picture(quad, pixels, plain);
            } else {
                painter.picture(quad, pixels, plain);
            }
        }
    }
}

/// The size to make glyphs at, for the size in pixels that they are seen at.
#[inline(always)]
fn exact_size(seen: f32) -> f32 {
    match seen {
        ..=SMALL => (rounded(seen * 2.0) as f32 / 2.0).max(1.0),
        _ => ((seen.log2() * 8.0).ceil() / 8.0).exp2().round().min(LARGEST),
    }
}

/// The same for a draft: one of two sizes to a doubling while small, and then of one.
fn draft_size(seen: f32) -> f32 {
    let steps = if seen <= SMALL { 2.0 } else { 1.0 };
    ((seen.log2() * steps).ceil() / steps).exp2().round().clamp(4.0, LARGEST_DRAFT)
}

/// The whole pixel to draw a glyph at, and how many quarters of a pixel further right its picture is to be made.
#[inline(always)]
fn fitted(pen: Vec2, has_phases: bool) -> (Vec2, u8) {
    let quarters = if has_phases { rounded(pen.x * 4.0) } else { rounded(pen.x).wrapping_mul(4) };
    (Vec2::new((quarters >> 2) as f32, rounded(pen.y) as f32), quarters as u8 & 3)
}

/// As `f32::round`, which is a call where the target has no instruction for it.
#[inline(always)]
fn rounded(number: f32) -> i32 {
    (number + 0.499_999_97f32.copysign(number)) as i32
}

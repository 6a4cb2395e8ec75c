//! Draws labels, from glyphs that are made for the size that they are seen at.
//!
//! A label that is growing or shrinking would need new ones all the time. It gets a **draft**, from glyphs of a few sizes,
//! until it has stopped.

use glam::{Mat2, Vec2, Vec4, Vec4Swizzles};

use super::glyph_cache::{GlyphCache, GlyphScale};
use super::{Font, GlyphImage, Label, PlacedGlyph, Raster};
use crate::base::color::Color;
use crate::base::geometry::Rect;
use crate::base::prefetch;
use crate::draw::simd::{DOWN, summed, twice};
use crate::draw::{Blend, DrawStyle, Instance, Painter, Quad};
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
    // Labels lie side by side in their store, and each is several lines of the processor's cache.
    prefetch::bytes_after(&label.filter, 3 * size_of::<Label>()..4 * size_of::<Label>());
    painter.prefetch_room();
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
    size: Vec2,
    is_draft: bool,
}

impl TextBox {
    #[inline]
    pub fn new(size: Vec2, at: &Placement, is_draft: bool) -> Self {
        Self {
            top_left: at.to_pixels.transform_point2((Vec2::Y - at.anchor) * size),
            to_pixels: Mat2::from_cols(at.to_pixels.x_axis, -at.to_pixels.y_axis),
            size,
            is_draft,
        }
    }

    /// Whether all of it is in a rectangle of pixels, once it has been shifted.
    #[inline(always)]
    fn is_within(&self, pixels: Rect, shift: Vec2) -> bool {
        let (corner, edges) =
            (twice(self.top_left + shift), Vec4::from(self.to_pixels.to_cols_array()) * twice(self.size).xxyy());
        let furthest = (corner + summed(edges) * 0.5) * DOWN + summed(edges.abs()) * 0.5;
        furthest.cmple(Vec4::from((pixels.max, -pixels.min))).all()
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
    scale: GlyphScale,
    /// As in [`Raster`].
    outline: u16,
    area: TextBox,
}

impl<'a> GlyphRun<'a> {
    #[inline(always)]
    pub fn new(label: &'a Label, font: &'a Font, size: f32, area: TextBox, at: &Placement) -> Self {
        // Neighbours nearly always have one scale, and working it out is a long chain of slow steps.
        let last = &mut font.glyphs().last_scale;
        let basis = (area.to_pixels, size, area.is_draft);
        if last.basis != basis {
            *last = glyph_scale(font, basis, at.zoom());
        }
        let outline = || (label.outline_width.min(size) * last.made_size / size * 4.0).round() as u16;
        Self { label, font, scale: *last, outline: if label.outline_width == 0.0 { 0 } else { outline() }, area }
    }

    #[inline(always)]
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
        let style = DrawStyle::new(color, Blend::Normal).filter(self.label.filter);
        let (size, has_phases) = ((self.scale.made_size * 4.0) as u16, self.font.fixed_size().is_none());
        let [across, down] = [self.area.to_pixels.x_axis, self.area.to_pixels.y_axis].map(twice);
        let (origin, shift) = (twice(self.area.top_left), twice(layer.shift));
        let from_glyph = Vec4::from(self.scale.from_glyph.to_cols_array());
        let is_usual = !painter.minds_pictures() && self.is_near_made_size();
        let (view, flags) = (painter.view(), style.flags(painter.forced));
        let is_in_view = self.area.is_within(view, layer.shift);
        let mut cache = self.font.glyphs();
        cache.begin(painter);
        for placed in glyphs {
            let pen = origin + (across * placed.pen.x + down * placed.pen.y) + shift;
            if !(is_in_view || view.grow(OVERHANG * self.scale.seen_size + 2.0).contains(pen.xy())) {
                continue;
            }
            let (pen, phase) = if self.scale.is_fitted { fitted(pen, has_phases) } else { (pen, 0) };
            let raster = Raster { glyph: placed.glyph, size, phase, outline };
            let Some(ready) = cache.ready(raster).filter(|_| is_usual) else {
                let tint = layer.is_fill.then_some(at.tint.with_w(color.w));
                self.draw_first(raster, pen.xy(), (tint, style), &mut cache, painter);
                continue;
            };
            let quad = Quad::of_edges(pen + summed(from_glyph * twice(ready.offset).xxyy()), from_glyph * ready.size);
            if is_in_view || painter.sees(quad) {
                painter.push(
                    Instance { area: ready.area, ..Instance::over(quad, style.color, ready.page | flags) },
                    style,
                );
            }
        }
    }

    /// Whether its glyphs are neither sharpened nor drawn from smaller copies.
    #[inline(always)]
    fn is_near_made_size(&self) -> bool {
        !self.is_magnified() && self.scale.seen_size >= self.scale.made_size / 2.0
    }

    #[inline(always)]
    fn is_magnified(&self) -> bool {
        self.area.is_draft && self.scale.seen_size > LARGEST_DRAFT
    }

    /// Draws a glyph that is not ready, as each is the first time in a frame. The tint is for one that has colours of its own.
    #[inline(never)]
    fn draw_first(
        &self,
        raster: Raster,
        pen: Vec2,
        (tint, style): (Option<Vec4>, DrawStyle),
        cache: &mut GlyphCache,
        painter: &mut Painter,
    ) {
        let Some(GlyphImage { pixels, offset, colored }) = cache.image(raster, painter, || self.font.rasterise(raster))
        else {
            return;
        };
        let quad = Quad {
            corner: pen + self.scale.from_glyph * *offset,
            across: self.scale.from_glyph.x_axis * pixels.full.x,
            down: self.scale.from_glyph.y_axis * pixels.full.y,
        };
        if !painter.sees(quad) {
            return;
        } else if *colored {
            painter.picture(
                quad,
                pixels,
                tint.map_or(style, |tint| style.color(DrawStyle::new(tint, Blend::Normal).color)),
            );
        } else if self.is_magnified() {
            painter.sharpened_picture(quad, pixels, style);
        } else {
            painter.picture(quad, pixels, style);
        }
        cache.make_ready(raster, painter);
    }
}

#[inline(never)]
fn glyph_scale(font: &Font, basis: (Mat2, f32, bool), zoom: f32) -> GlyphScale {
    let ((to_pixels, size, is_draft), fixed) = (basis, font.fixed_size());
    let seen_size = size * zoom;
    let made_size = fixed.unwrap_or_else(|| if is_draft { draft_size(seen_size) } else { exact_size(seen_size) });
    let from_glyph = to_pixels * (size / made_size);
    let tolerance = if fixed.is_some() { 1e-4 } else { 0.26 / seen_size.min(SMALL) };
    let is_fitted = !is_draft && from_glyph.abs_diff_eq(Mat2::IDENTITY, tolerance);
    GlyphScale {
        basis,
        seen_size,
        made_size,
        from_glyph: if is_fitted { Mat2::IDENTITY } else { from_glyph },
        is_fitted,
    }
}

/// The size to make glyphs at, for the size in pixels that they are seen at.
#[inline(always)]
fn exact_size(seen: f32) -> f32 {
    match seen {
        ..=SMALL => (rounded(Vec4::splat(seen * 2.0)).x / 2.0).max(1.0),
        _ => ((seen.log2() * 8.0).ceil() / 8.0).exp2().round().min(LARGEST),
    }
}

/// The same for a draft: one of two sizes to a doubling while small, and then of one.
fn draft_size(seen: f32) -> f32 {
    let steps = if seen <= SMALL { 2.0 } else { 1.0 };
    ((seen.log2() * steps).ceil() / steps).exp2().round().clamp(4.0, LARGEST_DRAFT)
}

/// The whole pixel to draw a glyph at, and how many quarters of a pixel further right its picture is to be made. Both points
/// are there twice.
#[inline(always)]
fn fitted(pen: Vec4, has_phases: bool) -> (Vec4, u8) {
    if !has_phases {
        return (rounded(pen), 0);
    }
    let quarters = rounded(pen * Vec4::new(4.0, 1.0, 4.0, 1.0));
    let whole = quarters * Vec4::new(0.25, 1.0, 0.25, 1.0) - Vec4::new(0.375, 0.0, 0.375, 0.0) + WHOLE - WHOLE;
    (whole, (quarters.x + WHOLE).to_bits() as u8 & 3)
}

/// Floats around this are whole numbers, and count up in their low bits.
const WHOLE: f32 = 12_582_912.0;

/// As `f32::round`, which is a call where the target has no instruction for it.
#[inline(always)]
fn rounded(numbers: Vec4) -> Vec4 {
    let nearest = numbers + WHOLE - WHOLE;
    Vec4::select(
        (numbers - nearest).abs().cmpeq(Vec4::splat(0.5)),
        numbers + Vec4::splat(0.5).copysign(numbers),
        nearest,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pen_is_fitted_to_the_nearest_quarter_with_halves_away_from_zero() {
        for x in (-400..400).map(|sixteenths| sixteenths as f32 / 16.0).flat_map(|x| [x.next_down(), x, x.next_up()]) {
            let quarters = (x * 4.0).round();
            let expected = (twice(Vec2::new((quarters / 4.0).floor(), x.round())), quarters.rem_euclid(4.0) as u8);
            assert_eq!(fitted(Vec4::splat(x), true), expected, "{x}");
        }
    }
}

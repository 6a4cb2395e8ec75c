//! Draws labels, from glyphs that are made for the size that they are seen at.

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

pub(super) fn draw(label: &Label, at: &Placement, painter: &mut Painter) {
    let layout = label.layout();
    let run = GlyphRun::new(label, &label.font, layout.font_size(), TextBox::new(layout.size, at), at);
    in_layers(label, run.outline > 0, at, painter, |layer, at, painter| {
        run.draw(layout.glyphs.iter().copied(), layer, at, painter);
    });
}

/// Has a label's shadow, outline and fill drawn, from back to front.
pub(super) fn in_layers(
    label: &Label,
    has_outline: bool,
    at: &Placement,
    painter: &mut Painter,
    draw_layer: impl Fn(&TextLayer, &Placement, &mut Painter),
) {
    let shift = at.to_pixels.matrix2 * label.shadow_offset;
    let shadow = TextLayer { color: label.shadow_color, shift, is_outline: false, is_fill: false };
    let outline = TextLayer { color: label.outline_color, shift: Vec2::ZERO, is_outline: true, is_fill: false };
    let fill = TextLayer { color: label.fill, is_outline: false, is_fill: true, ..outline };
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
}

impl TextBox {
    pub fn new(size: Vec2, at: &Placement) -> Self {
        Self {
            top_left: at.to_pixels.transform_point2((Vec2::Y - at.anchor) * size),
            to_pixels: at.to_pixels.matrix2 * Mat2::from_diagonal(Vec2::new(1.0, -1.0)),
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
    pub fn new(label: &'a Label, font: &'a Font, size: f32, area: TextBox, at: &Placement) -> Self {
        let fixed = font.fixed_size();
        let seen_size = size * at.zoom();
        // Sizes come in steps, so that text which grows does not need new glyphs on every frame.
        let made_size = fixed.unwrap_or_else(|| match seen_size {
            ..=SMALL => ((seen_size * 2.0).round() / 2.0).max(1.0),
            _ => ((seen_size.log2() * 8.0).ceil() / 8.0).exp2().round().min(LARGEST),
        });
        let from_glyph = area.to_pixels * (size / made_size);
        let tolerance = if fixed.is_some() { 1e-4 } else { 0.26 / seen_size.min(SMALL) };
        let is_fitted = from_glyph.abs_diff_eq(Mat2::IDENTITY, tolerance);
        Self {
            label,
            font,
            seen_size,
            made_size,
            outline: (label.outline_width.min(size) * made_size / size * 4.0).round() as u16,
            area,
            from_glyph: if is_fitted { Mat2::IDENTITY } else { from_glyph },
            is_fitted,
        }
    }

    pub fn draw(
        &self,
        glyphs: impl Iterator<Item = PlacedGlyph>,
        layer: &TextLayer,
        at: &Placement,
        painter: &mut Painter,
    ) {
        let (color, outline) = (at.tinted(layer.color), if layer.is_outline { self.outline } else { 0 });
        let near = painter.view().grow(4.0 * self.seen_size + 2.0);
        for placed in glyphs.take_while(|_| color.w > 0.0 && (outline > 0 || !layer.is_outline)) {
            let pen = self.area.top_left + self.area.to_pixels * placed.pen + layer.shift;
            if !near.contains(pen) {
                continue;
            }
            let (pen, phase) = self.fit(pen);
            let raster = Raster { glyph: placed.glyph, size: (self.made_size * 4.0) as u16, phase, outline };
            let Some(GlyphImage { pixels, offset, colored }) = self.font.image(raster, painter.frame()) else {
                continue;
            };
            let quad = Quad {
                corner: pen + self.from_glyph * offset,
                across: self.from_glyph.x_axis * pixels.full.x,
                down: self.from_glyph.y_axis * pixels.full.y,
            };
            if painter.sees(quad) {
                let color = if colored && layer.is_fill { at.tint.with_w(color.w) } else { color };
                painter.picture(quad, &pixels, DrawStyle::new(color, Blend::Normal).filter(self.label.filter));
            }
        }
    }

    /// Where to draw a glyph, and how many quarters of a pixel further right its picture is to be made.
    fn fit(&self, pen: Vec2) -> (Vec2, u8) {
        if !self.is_fitted {
            (pen, 0)
        } else if self.font.fixed_size().is_some() {
            (pen.round(), 0)
        } else {
            let quarters = (pen.x * 4.0).round();
            (Vec2::new((quarters / 4.0).floor(), pen.y.round()), quarters.rem_euclid(4.0) as u8)
        }
    }
}

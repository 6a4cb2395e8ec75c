//! Draws labels, from glyphs that are made for the size that they are seen at.

use glam::{Mat2, Vec2};

use super::{GlyphImage, Label, Raster, TextLayout};
use crate::base::color::Color;
use crate::draw::{Blend, DrawStyle, Painter, Quad};
use crate::scene::tree::Placement;

/// Up to this size in pixels, glyphs are made to the nearest half pixel, and upright ones are fitted to the pixels.
const SMALL: f32 = 64.0;
/// Text that is seen larger than this is scaled up from it.
const LARGEST: f32 = 1024.0;

pub(super) fn draw(label: &Label, at: &Placement, painter: &mut Painter) {
    let layout = label.layout();
    let run = GlyphRun::new(label, &layout, at);
    let has_outline = run.outline > 0 && label.outline_color.a > 0.0;
    if at.tint.w < 1.0 && (has_outline || label.shadow_color.a > 0.0) {
        // Faded one by one, the layers would show through each other.
        let opaque = Placement { tint: at.tint.with_w(1.0), ..*at };
        painter.as_one_picture(at.tint.w, |painter| run.draw_layers(&opaque, painter));
    } else {
        run.draw_layers(at, painter);
    }
}

/// One drawing of all of a label's glyphs.
struct TextLayer {
    color: Color,
    /// In pixels.
    shift: Vec2,
    /// As in [`Raster`].
    outline: u16,
    /// Whether a glyph that has colours of its own keeps them.
    is_fill: bool,
}

/// How a label's glyphs get to the target.
struct GlyphRun<'a> {
    label: &'a Label,
    layout: &'a TextLayout,
    /// The font's size in pixels: as it is seen, and as its glyphs are made.
    seen_size: f32,
    made_size: f32,
    outline: u16,
    top_left: Vec2,
    /// To pixels of the target: from distances in the label's box, and from those in a glyph's picture.
    from_box: Mat2,
    from_glyph: Mat2,
    /// Whether the glyphs' pixels are put right on the target's.
    is_fitted: bool,
}

impl<'a> GlyphRun<'a> {
    fn new(label: &'a Label, layout: &'a TextLayout, at: &Placement) -> Self {
        let size = layout.font_size();
        let fixed = label.font.fixed_size();
        let seen_size = size * at.zoom();
        // Sizes come in steps, so that text which grows does not need new glyphs on every frame.
        let made_size = fixed.unwrap_or_else(|| match seen_size {
            ..=SMALL => ((seen_size * 2.0).round() / 2.0).max(1.0),
            _ => ((seen_size.log2() * 8.0).ceil() / 8.0).exp2().round().min(LARGEST),
        });
        let from_box = at.to_pixels.matrix2 * Mat2::from_diagonal(Vec2::new(1.0, -1.0));
        let from_glyph = from_box * (size / made_size);
        let tolerance = if fixed.is_some() { 1e-4 } else { 0.26 / seen_size.min(SMALL) };
        let is_fitted = from_glyph.abs_diff_eq(Mat2::IDENTITY, tolerance);
        Self {
            label,
            layout,
            seen_size,
            made_size,
            outline: (label.outline_width.min(size) * made_size / size * 4.0).round() as u16,
            top_left: at.to_pixels.transform_point2((Vec2::Y - at.anchor) * layout.size),
            from_box,
            from_glyph: if is_fitted { Mat2::IDENTITY } else { from_glyph },
            is_fitted,
        }
    }

    fn draw_layers(&self, at: &Placement, painter: &mut Painter) {
        let label = self.label;
        let shift = at.to_pixels.matrix2 * label.shadow_offset;
        let shadow = TextLayer { color: label.shadow_color, shift, outline: 0, is_fill: false };
        let fill = TextLayer { color: label.fill, shift: Vec2::ZERO, outline: 0, is_fill: true };
        if self.outline > 0 {
            self.draw_layer(&TextLayer { outline: self.outline, ..shadow }, at, painter);
        }
        self.draw_layer(&shadow, at, painter);
        if self.outline > 0 {
            let outline = TextLayer { color: label.outline_color, outline: self.outline, is_fill: false, ..fill };
            self.draw_layer(&outline, at, painter);
        }
        self.draw_layer(&fill, at, painter);
    }

    fn draw_layer(&self, layer: &TextLayer, at: &Placement, painter: &mut Painter) {
        let color = at.tinted(layer.color);
        let near = painter.view().grow(4.0 * self.seen_size + 2.0);
        for placed in self.layout.glyphs.iter().take_while(|_| color.w > 0.0) {
            let pen = self.top_left + self.from_box * placed.pen + layer.shift;
            if !near.contains(pen) {
                continue;
            }
            let (pen, phase) = self.fit(pen);
            let raster =
                Raster { glyph: placed.glyph, size: (self.made_size * 4.0) as u16, phase, outline: layer.outline };
            let Some(GlyphImage { pixels, offset, colored }) = self.label.font.image(raster, painter.frame()) else {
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
        } else if self.label.font.fixed_size().is_some() {
            (pen.round(), 0)
        } else {
            let quarters = (pen.x * 4.0).round();
            (Vec2::new((quarters / 4.0).floor(), pen.y.round()), quarters.rem_euclid(4.0) as u8)
        }
    }
}

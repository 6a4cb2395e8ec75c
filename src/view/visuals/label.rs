//! Draws labels, from glyphs that are made for the size that they are seen at.

use glam::{Affine2, Mat2, Vec2, Vec4};

use super::{Painter, Quad, tinted, zoom};
use crate::draw::Blend;
use crate::draw::DrawStyle;
use crate::scene::visual::{GlyphImage, Label, Raster};

/// Up to this size in pixels, glyphs are made to the nearest half pixel, and upright ones are fitted to the pixels.
const SMALL: f32 = 64.0;
/// Text that is seen larger than this is scaled up from it.
const LARGEST: f32 = 1024.0;

pub(super) fn draw(label: &Label, anchor: Vec2, place: &Affine2, tint: Vec4, painter: &mut Painter) {
    let layout = label.layout();
    let (size, fixed) = (layout.font_size(), label.font.fixed_size());
    let seen = size * zoom(place);
    // Sizes come in steps, so that text which grows does not need new glyphs on every frame.
    let made = fixed.unwrap_or_else(|| match seen {
        ..=SMALL => ((seen * 2.0).round() / 2.0).max(1.0),
        _ => ((seen.log2() * 8.0).ceil() / 8.0).exp2().round().min(LARGEST),
    });
    let (from_box, mut from_glyph) = (place.matrix2 * Mat2::from_diagonal(Vec2::new(1.0, -1.0)), Mat2::IDENTITY);
    let tolerance = if fixed.is_some() { 1e-4 } else { 0.26 / seen.min(SMALL) };
    let fitted = (from_box * (size / made)).abs_diff_eq(Mat2::IDENTITY, tolerance);
    if !fitted {
        from_glyph = from_box * (size / made);
    }

    let top_left = place.transform_point2((Vec2::Y - anchor) * layout.size);
    let outline = (label.outline_width.min(size) * made / size * 4.0).round() as u16;
    let (shadow, near) = (place.matrix2 * label.shadow_offset, painter.view().grow(4.0 * seen + 2.0));
    let passes = [
        (label.shadow_color, shadow, Some(outline).filter(|&width| width > 0), false),
        (label.shadow_color, shadow, Some(0), false),
        (label.outline_color, Vec2::ZERO, Some(outline).filter(|&width| width > 0), false),
        (label.fill, Vec2::ZERO, Some(0), true),
    ];
    for (color, shift, outline, is_fill) in passes {
        let color = tinted(color, tint);
        let Some(outline) = outline.filter(|_| color.w > 0.0) else { continue };
        for placed in &layout.glyphs {
            let (mut pen, mut phase) = (top_left + from_box * placed.pen + shift, 0);
            if !near.contains(pen) {
                continue;
            } else if fitted && fixed.is_some() {
                pen = pen.round();
            } else if fitted {
                let quarters = (pen.x * 4.0).round();
                (pen, phase) = (Vec2::new((quarters / 4.0).floor(), pen.y.round()), quarters.rem_euclid(4.0) as u8);
            }
            let raster = Raster { glyph: placed.glyph, size: (made * 4.0) as u16, phase, outline };
            let Some(GlyphImage { pixels, offset, colored }) = label.font.image(raster, painter.frame()) else {
                continue;
            };
            let (across, down) = (from_glyph.x_axis * pixels.full.x, from_glyph.y_axis * pixels.full.y);
            let quad = Quad { corner: pen + from_glyph * offset, across, down };
            if painter.sees(quad) {
                let color = if colored && is_fill { tint.with_w(color.w) } else { color };
                painter.picture(quad, &pixels, DrawStyle::new(color, Blend::Normal).filter(label.filter));
            }
        }
    }
}

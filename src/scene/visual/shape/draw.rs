//! Draws shapes: rounded boxes and capsules as one instance a colour, and the rest as triangles.

use glam::{Mat2, Vec2, Vec4};

use super::{Figure, Shape};
use crate::base::geometry::contour::{chords, rounded_corners, sides};
use crate::draw::{DrawStyle, Instance, Painter, RoundedBox, Tessellator};
use crate::scene::tree::{Placement, Visual};

#[inline]
pub(super) fn draw(shape: &Shape, at: &Placement, painter: &mut Painter) {
    if painter.is_shaded() {
        painter.bound_shape(shape.area(at.anchor), &at.to_pixels);
    }
    let zoom = at.zoom();
    let fill = at.tinted(shape.fill);
    if fill.w > 0.0 && !matches!(shape.figure, Figure::Line(_)) {
        match filled_box(shape, at, zoom) {
            Some(instance) => painter.rounded_box(instance, DrawStyle::new(fill, shape.blend)),
            None => tessellate(shape, at, Layer::Fill(fill), painter),
        }
    }
    if shape.stroke_width > 0.0 {
        draw_stroke(shape, at, zoom, painter);
    }
}

#[inline(never)]
fn draw_stroke(shape: &Shape, at: &Placement, zoom: f32, painter: &mut Painter) {
    // A line under a pixel wide is drawn one wide, and fainter.
    let width = shape.stroke_width.max(zoom.recip());
    let color = at.tinted(shape.stroke_color) * Vec4::ONE.with_w(shape.stroke_width / width);
    if color.w > 0.0 {
        match stroked_box(shape, at, zoom, width) {
            Some(instance) => painter.rounded_box(instance, DrawStyle::new(color, shape.blend)),
            None => tessellate(shape, at, Layer::Stroke(color, width), painter),
        }
    }
}

#[inline(always)]
fn filled_box(shape: &Shape, at: &Placement, zoom: f32) -> Option<Instance> {
    let Figure::Rounded(size, radii) = shape.figure else { return None };
    let (center, axes) = (at.to_pixels.transform_point2((0.5 - at.anchor) * size), at.to_pixels.matrix2);
    let chords = chords(90.0, radii.max_element() * zoom);
    RoundedBox { center, axes, half: size / 2.0, radii, band: None, chords }.instance()
}

fn stroked_box(shape: &Shape, at: &Placement, zoom: f32, width: f32) -> Option<Instance> {
    let (to_pixels, reach) = (at.to_pixels, width / 2.0);
    let (middle, axes, half, radius, band) = match shape.figure {
        // A band round an ellipse is no ellipse.
        Figure::Rounded(size, radii) if radii.x == radii.y => {
            let radius = if radii.x > 0.0 { radii.x + reach } else { 0.0 };
            ((0.5 - at.anchor) * size, to_pixels.matrix2, size / 2.0 + reach, radius, Some(width))
        }
        Figure::Line(ref points) if points.len() == 2 => {
            let way = points[1] - points[0];
            let along = way.try_normalize()?;
            let axes = to_pixels.matrix2 * Mat2::from_cols(along, along.perp());
            (points[0] + way / 2.0, axes, Vec2::new(way.length() / 2.0 + reach, reach), reach, None)
        }
        _ => return None,
    };
    let (center, chords) = (to_pixels.transform_point2(middle), chords(90.0, radius * zoom));
    RoundedBox { center, axes, half, radii: Vec2::splat(radius), band, chords }.instance()
}

/// Each has its colour, and a stroke its width.
enum Layer {
    Fill(Vec4),
    Stroke(Vec4, f32),
}

#[inline(never)]
fn tessellate(shape: &Shape, at: &Placement, layer: Layer, painter: &mut Painter) {
    if shape.reach(at.anchor).is_some_and(|reach| reach.transformed(&at.to_pixels).grow(2.0).intersects(painter.view()))
    {
        painter.with_scratch(|outline, painter| draw_triangles(shape, at, layer, outline, painter));
    }
}

fn draw_triangles(shape: &Shape, at: &Placement, layer: Layer, outline: &mut Tessellator, painter: &mut Painter) {
    let anchor = at.anchor;
    let zoom = at.zoom();
    let to_pixels = |point| at.to_pixels.transform_point2(point);
    // The corners of a rounded figure, each with its outward directions.
    let rounded = |size: Vec2, radii: Vec2, grown: f32| {
        let (middle, half) = ((0.5 - anchor) * size, size / 2.0 - radii);
        let corners = rounded_corners([Vec2::X, Vec2::Y], (radii.max_element() + grown) * zoom);
        corners.map(move |(corner, out)| (middle + corner * half + out * radii, corner, out))
    };

    outline.points.clear();
    match (&shape.figure, &layer) {
        (Figure::Rounded(size, radii), &Layer::Fill(fill)) => {
            outline.points.extend(rounded(*size, *radii, 0.0).map(|(point, ..)| to_pixels(point)));
            outline.points.dedup();
            outline.fill(None, fill, shape.blend, painter);
        }
        (Figure::Polygon(points, triangles), &Layer::Fill(fill)) if !triangles.is_empty() => {
            outline.points.extend(points.iter().copied().map(to_pixels));
            outline.fill(Some(triangles), fill, shape.blend, painter);
        }
        _ => {}
    }
    if let Layer::Stroke(color, wide) = layer {
        outline.pairs.clear();
        match &shape.figure {
            Figure::Rounded(size, radii) => {
                let (middle, room) = ((0.5 - anchor) * *size, ((*size - wide) / 2.0).max(Vec2::ZERO));
                outline.pairs.extend(rounded(*size, *radii, wide / 2.0).map(|(point, corner, out)| {
                    let sharp = *radii == Vec2::ZERO;
                    let normal = if sharp { corner } else { (out * Vec2::new(radii.y, radii.x)).normalize_or(out) };
                    let inner = if radii.min_element() < wide / 2.0 && radii.x == radii.y {
                        corner * room
                    } else {
                        point - normal * wide / 2.0 - middle
                    };
                    [middle + inner.clamp(-room, room), point + normal * wide / 2.0]
                }));
                outline.pairs.dedup();
            }
            Figure::Line(points) => sides(points, false, wide, zoom, &mut outline.pairs),
            Figure::Polygon(points, _) => sides(points, points.len() > 2, wide, zoom, &mut outline.pairs),
        }
        outline.pairs.iter_mut().for_each(|pair| *pair = pair.map(to_pixels));
        outline.band(!matches!(shape.figure, Figure::Line(_)), color, shape.blend, painter);
    }
}

//! Draws shapes.

use glam::Vec2;

use super::{Figure, Shape};
use crate::base::geometry::contour::{rounded_corners, sides};
use crate::draw::{Painter, Tessellator};
use crate::scene::tree::Placement;

pub(super) fn draw(shape: &Shape, at: &Placement, outline: &mut Tessellator, painter: &mut Painter) {
    let anchor = at.anchor;
    let zoom = at.zoom();
    let width = shape.stroke_width.max(0.0);
    let to_pixels = |point| at.to_pixels.transform_point2(point);
    // The corners of a rounded figure, each with its outward directions.
    let rounded = |size: Vec2, radii: Vec2, grown: f32| {
        let (middle, half) = ((0.5 - anchor) * size, size / 2.0 - radii);
        let corners = rounded_corners([Vec2::X, Vec2::Y], (radii.max_element() + grown) * zoom);
        corners.map(move |(corner, out)| (middle + corner * half + out * radii, corner, out))
    };

    let fill = at.tinted(shape.fill);
    outline.points.clear();
    match &shape.figure {
        Figure::Rounded(size, radii) if fill.w > 0.0 => {
            outline.points.extend(rounded(*size, *radii, 0.0).map(|(point, ..)| to_pixels(point)));
            outline.points.dedup();
            outline.fill(None, fill, shape.blend, painter);
        }
        Figure::Polygon(points, triangles) if fill.w > 0.0 && !triangles.is_empty() => {
            outline.points.extend(points.iter().copied().map(to_pixels));
            outline.fill(Some(triangles), fill, shape.blend, painter);
        }
        _ => {}
    }

    // A line under a pixel wide is drawn one wide, and fainter.
    let wide = width.max(zoom.recip());
    let mut color = at.tinted(shape.stroke_color);
    color.w *= width / wide;
    if color.w > 0.0 {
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

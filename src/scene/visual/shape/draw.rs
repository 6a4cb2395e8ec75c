//! Draws shapes: rounded boxes and capsules as one instance a colour, and the rest as triangles.

use glam::{Mat2, Vec2, Vec4, Vec4Swizzles};

use super::{Figure, Shape};
use crate::base::geometry::contour::{rounded_corners, sides};
use crate::draw::{DrawStyle, Instance, Painter, Quad, Tessellator};
use crate::scene::tree::{Placement, Visual};

#[inline]
pub(super) fn draw(shape: &Shape, at: &Placement, painter: &mut Painter) {
    if painter.is_shaded() {
        painter.bound_shape(shape.area(at.anchor), &at.to_pixels);
    }
    let fill = at.tinted(shape.fill);
    if fill.w > 0.0 && !matches!(shape.figure, Figure::Line(_)) {
        match filled_box(shape, at) {
            Some(instance) => painter.rounded_box(instance, DrawStyle::new(fill, shape.blend)),
            None => tessellate(shape, at, Layer::Fill(fill), painter),
        }
    }
    if shape.stroke_width > 0.0 {
        draw_stroke(shape, at, painter);
    }
}

#[inline(never)]
fn draw_stroke(shape: &Shape, at: &Placement, painter: &mut Painter) {
    let (mut width, mut color) = (shape.stroke_width, at.tinted(shape.stroke_color));
    // A line under a pixel wide is drawn one wide, and fainter.
    if (at.to_pixels.x_axis * width).length_squared() < 1.0 {
        width = width.max(at.zoom().recip());
        color.w *= shape.stroke_width / width;
    }
    if color.w > 0.0 {
        match stroked_box(shape, at, width) {
            Some(instance) => painter.rounded_box(instance, DrawStyle::new(color, shape.blend)),
            None => tessellate(shape, at, Layer::Stroke(color, width), painter),
        }
    }
}

/// A line of two points, with its round ends.
pub(crate) struct Capsule {
    pub middle: Vec2,
    /// Of length 1.
    pub way: Vec2,
    pub size: Vec2,
}

impl Capsule {
    #[inline(always)]
    fn new(from: Vec2, to: Vec2, width: f32) -> Self {
        let length = to.distance(from);
        Self { middle: from + (to - from) / 2.0, way: (to - from) / length, size: Vec2::new(length + width, width) }
    }
}

impl Shape {
    /// If it is one, and at least a pixel wide. The axes are its node's, in pixels.
    #[inline(always)]
    pub(crate) fn capsule(&self, axes: Vec4) -> Option<Capsule> {
        let (Figure::Line(points), width) = (&self.figure, self.stroke_width) else { return None };
        let &[from, to] = &points[..] else { return None };
        (width > 0.0 && (axes.xy() * width).length_squared() >= 1.0).then(|| Capsule::new(from, to, width))
    }

    /// Its size, and its shares for [`Instance::rounded`], if it is a rounded box that has no stroke. The axes are its node's,
    /// in pixels.
    #[inline(always)]
    pub(crate) fn plain_box(&self, axes: Vec4) -> Option<(Vec2, Vec4)> {
        if self.stroke_width > 0.0 { None } else { self.inside(axes) }
    }

    #[inline(always)]
    fn inside(&self, axes: Vec4) -> Option<(Vec2, Vec4)> {
        let Figure::Rounded(size, radii) = self.figure else { return None };
        // The shader would give an ellipse that is stretched the other way too few chords.
        let is_even =
            || (axes.xy().length_squared() - axes.zw().length_squared()).abs() <= axes.length_squared() * 1e-5;
        (radii.x == radii.y || is_even()).then(|| (size, Vec4::from((radii * 2.0 / size, Vec2::ZERO))))
    }
}

#[inline(always)]
fn filled_box(shape: &Shape, at: &Placement) -> Option<Instance> {
    let (size, shares) = shape.inside(at.to_pixels.matrix2.to_cols_array().into())?;
    Instance::rounded(at.quad(size), shares)
}

fn stroked_box(shape: &Shape, at: &Placement, width: f32) -> Option<Instance> {
    let (to_pixels, reach) = (at.to_pixels, width / 2.0);
    let (middle, axes, size, radius, band) = match shape.figure {
        // A band round an ellipse is no ellipse.
        Figure::Rounded(size, radii) if radii.x == radii.y => {
            let radius = if radii.x > 0.0 { radii.x + reach } else { 0.0 };
            ((0.5 - at.anchor) * size, to_pixels.matrix2, size + width, radius, width)
        }
        Figure::Line(ref points) if points.len() == 2 => {
            let Capsule { middle, way, size } = Capsule::new(points[0], points[1], width);
            (middle, to_pixels.matrix2 * Mat2::from_cols(way, way.perp()), size, reach, 0.0)
        }
        _ => return None,
    };
    let quad = Quad::of(size, Vec2::splat(0.5), axes, to_pixels.transform_point2(middle));
    Instance::rounded(quad, Vec4::new(radius, radius, band, band) * 2.0 / Vec4::from((size, size)))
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

//! Figures drawn from geometry.

mod draw;

use std::rc::Rc;

use glam::Vec2;

pub(crate) use self::draw::Capsule;
use crate::base::color::Color;
use crate::base::geometry::Rect;
use crate::base::geometry::contour::winding;
use crate::draw::{Blend, Painter};
use crate::scene::tree::{Hooks, Part, Placement, Visual};

/// Shows a filled or stroked figure, with edges that are smooth at any scale. Shapes share a draw call with sprites.
///
/// ```
/// # use multiplane::prelude::*;
/// let badge = Shape::circle(20.0).fill(Color::hex(0xffc933)).stroke(3.0, Color::BLACK);
/// let ring = Shape::circle(20.0).fill(Color::CLEAR).stroke(2.0, Color::WHITE);
/// let rope = Shape::line([(0.0, 0.0), (40.0, -10.0), (80.0, 0.0)], 2.0);
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shape {
    figure: Figure,
    /// Tells a circle from a square that is all corners, which a layout may stretch.
    is_ellipse: bool,
    /// The colour inside. Default white, for the node's colour to tint. A line has no inside.
    pub fill: Color,
    /// The width, in points, of a line that is centred on the outline. Default 0.
    pub stroke_width: f32,
    /// The colour of that line. Default white.
    pub stroke_color: Color,
    /// How the figure combines with what is behind it.
    pub blend: Blend,
}

#[derive(Clone, Debug, PartialEq)]
enum Figure {
    /// The size, and the radii of the corners.
    Rounded(Vec2, Vec2),
    Line(Rc<[Vec2]>),
    Polygon(Rc<[Vec2]>, Rc<[[u32; 3]]>),
}

impl Part for Shape {
    fn __hooks() -> Hooks<Self> {
        Hooks::visual()
    }
}

/// Points that repeat have no direction between them.
fn distinct(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Vec<Vec2> {
    let mut points: Vec<Vec2> = points.into_iter().map(Into::into).collect();
    points.dedup();
    points
}

impl Shape {
    fn of(figure: Figure) -> Self {
        Self {
            figure,
            is_ellipse: false,
            fill: Color::WHITE,
            stroke_width: 0.0,
            stroke_color: Color::WHITE,
            blend: Blend::Normal,
        }
    }

    /// A rectangle, placed by the node's anchor.
    pub fn rect(size: impl Into<Vec2>) -> Self {
        Self::rounded_rect(size, 0.0)
    }

    /// A rectangle with round corners, placed by the node's anchor.
    pub fn rounded_rect(size: impl Into<Vec2>, radius: f32) -> Self {
        let size = size.into().abs();
        Self::of(Figure::Rounded(size, Vec2::splat(radius.min(size.min_element() / 2.0).max(0.0))))
    }

    /// A circle, placed by the node's anchor.
    pub fn circle(radius: f32) -> Self {
        Self::ellipse(Vec2::splat(2.0 * radius))
    }

    /// The ellipse that fills a size, placed by the node's anchor.
    pub fn ellipse(size: impl Into<Vec2>) -> Self {
        let size = size.into().abs();
        Self { is_ellipse: true, ..Self::of(Figure::Rounded(size, size / 2.0)) }
    }

    /// A line with round ends, through points of the node's space.
    pub fn line(points: impl IntoIterator<Item = impl Into<Vec2>>, width: f32) -> Self {
        Self { stroke_width: width, ..Self::of(Figure::Line(distinct(points).into())) }
    }

    /// The area inside points of the node's space. It may be concave, but its edges should not cross.
    pub fn polygon(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        let (mut points, mut indices) = (distinct(points), Vec::<u32>::new());
        if points.len() > 1 && points.first() == points.last() {
            points.pop();
        }
        if winding(points.iter().copied()).is_finite() {
            earcut::Earcut::new().earcut(points.iter().map(|point| point.as_dvec2().to_array()), &[], &mut indices);
        }
        Self::of(Figure::Polygon(points.into(), indices.as_chunks().0.into()))
    }

    setters!(fill: Color, blend: Blend);

    /// Sets the line along the outline to start with.
    #[must_use]
    pub fn stroke(self, width: f32, color: Color) -> Self {
        Self { stroke_width: width, stroke_color: color, ..self }
    }

    /// Whether the two are drawn alike.
    pub(crate) fn looks_like(&self, other: &Self) -> bool {
        let Self { figure, is_ellipse: _, fill, stroke_width, stroke_color, blend } = self;
        (figure, fill, stroke_width, stroke_color, blend)
            == (&other.figure, &other.fill, &other.stroke_width, &other.stroke_color, &other.blend)
    }

    /// The size of a rectangle, with round corners or without. An ellipse is none.
    pub(crate) fn rect_size(&self) -> Option<Vec2> {
        match self.figure {
            Figure::Rounded(size, _) if !self.is_ellipse => Some(size),
            _ => None,
        }
    }

    pub(crate) fn resize_rect(&mut self, size: Vec2) {
        if let Figure::Rounded(_, radii) = self.figure {
            self.figure = Self::rounded_rect(size, radii.x).figure;
        }
    }

    fn area(&self, anchor: Vec2) -> Rect {
        let bounds = match &self.figure {
            Figure::Rounded(size, _) => super::anchored(*size, anchor),
            Figure::Line(points) | Figure::Polygon(points, _) => {
                super::around(points.iter().copied()).unwrap_or_default()
            }
        };
        bounds.grow(self.stroke_width.max(0.0) / 2.0)
    }
}

impl Visual for Shape {
    fn bounds(&self, anchor: Vec2) -> Option<Rect> {
        Some(self.area(anchor))
    }

    fn covers(&self, anchor: Vec2, point: Vec2) -> bool {
        let reach = self.stroke_width.max(0.0) / 2.0;
        let near = |pair: &[Vec2]| super::is_near(point, [pair[0], pair[1]], reach);
        match &self.figure {
            Figure::Rounded(size, radii) => {
                let past = ((point - (0.5 - anchor) * size).abs() - (size / 2.0 - radii)).max(Vec2::ZERO);
                *radii == Vec2::ZERO || (past / (radii + reach)).length() <= 1.0
            }
            Figure::Line(points) => points.windows(2).any(near),
            Figure::Polygon(points, _) => {
                let edges = points.iter().zip(points.iter().cycle().skip(1));
                let crossed = edges.filter(|&(a, b)| {
                    (a.y > point.y) != (b.y > point.y) && ((b - a).perp_dot(point - a) > 0.0) == (b.y > a.y)
                });
                crossed.count() % 2 == 1 || points.windows(2).any(near)
            }
        }
    }

    fn reach(&self, anchor: Vec2) -> Option<Rect> {
        Some(self.area(anchor).grow(self.stroke_width.max(0.0)))
    }

    #[inline]
    fn draw(&self, at: &Placement, painter: &mut Painter) {
        draw::draw(self, at, painter);
    }
}

//! Upright rectangles.

use glam::{Affine2, Vec2};

/// An upright rectangle, edges included.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Rect {
    /// The bottom-left corner.
    pub min: Vec2,
    /// The top-right corner.
    pub max: Vec2,
}

impl Rect {
    /// Contains nothing, and changes nothing in a union.
    pub(crate) const EMPTY: Self = Self { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };

    /// The rectangle between two opposite corners, in either order.
    pub fn new(corner: impl Into<Vec2>, opposite: impl Into<Vec2>) -> Self {
        let (a, b) = (corner.into(), opposite.into());
        Self { min: a.min(b), max: a.max(b) }
    }

    /// The rectangle of a size around a centre.
    pub fn centered(center: impl Into<Vec2>, size: impl Into<Vec2>) -> Self {
        let (center, half) = (center.into(), size.into() / 2.0);
        Self::new(center - half, center + half)
    }

    /// Width and height.
    #[inline]
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// The middle.
    #[inline]
    pub fn center(self) -> Vec2 {
        self.min * 0.5 + self.max * 0.5
    }

    /// Whether the point is inside or on an edge.
    pub fn contains(self, point: impl Into<Vec2>) -> bool {
        let point = point.into();
        self.min.cmple(point).all() && point.cmple(self.max).all()
    }

    /// The point of the rectangle that is nearest to another.
    pub fn clamp(self, point: impl Into<Vec2>) -> Vec2 {
        point.into().max(self.min).min(self.max)
    }

    /// Whether the two share a point.
    #[inline]
    pub fn intersects(self, other: Self) -> bool {
        (self.min.x <= other.max.x)
            & (other.min.x <= self.max.x)
            & (self.min.y <= other.max.y)
            & (other.min.y <= self.max.y)
    }

    /// The smallest rectangle around both.
    #[inline]
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The rectangle with every edge moved outwards by `margin`.
    #[inline]
    #[must_use]
    pub fn grow(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// The smallest upright rectangle around the image of this one.
    pub(crate) fn transformed(self, transform: &Affine2) -> Self {
        let (center, half) = (transform.transform_point2(self.center()), self.size() / 2.0);
        let reach = transform.matrix2.x_axis.abs() * half.x + transform.matrix2.y_axis.abs() * half.y;
        Self { min: center - reach, max: center + reach }
    }

    /// Anticlockwise from the bottom-left.
    pub(crate) fn corners(self) -> [Vec2; 4] {
        [self.min, Vec2::new(self.max.x, self.min.y), self.max, Vec2::new(self.min.x, self.max.y)]
    }

    #[inline]
    pub(crate) fn is_finite(self) -> bool {
        self.min.is_finite() && self.max.is_finite()
    }
}

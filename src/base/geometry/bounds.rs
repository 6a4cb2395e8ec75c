//! Upright rectangles in double precision.

use glam::{DAffine2, DVec2};

use super::Rect;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub min: DVec2,
    pub max: DVec2,
}

impl Bounds {
    /// Overlaps nothing, and changes nothing in a union.
    pub const EMPTY: Self = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };

    #[inline]
    pub fn around(points: impl IntoIterator<Item = DVec2>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, point| all.union(Self { min: point, max: point }))
    }

    #[inline]
    pub fn size(self) -> DVec2 {
        self.max - self.min
    }

    #[inline]
    pub fn center(self) -> DVec2 {
        (self.min + self.max) / 2.0
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn grow(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    #[inline]
    pub fn shifted(self, by: DVec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    /// All that the rectangle covers as it moves by `way`.
    #[inline]
    pub fn swept(self, way: DVec2) -> Self {
        self.union(self.shifted(way))
    }

    #[inline]
    pub fn intersects(self, other: Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    /// The smallest upright rectangle around the image of this one.
    #[inline]
    pub fn transformed(self, transform: &DAffine2) -> Self {
        let (center, half) = (transform.transform_point2(self.center()), self.size() / 2.0);
        let reach = transform.matrix2.x_axis.abs() * half.x + transform.matrix2.y_axis.abs() * half.y;
        Self { min: center - reach, max: center + reach }
    }

    /// The shares of `way`, within 0 to 1, between which the rectangle overlaps another as it moves.
    pub fn passage(self, way: DVec2, other: Self) -> Option<[f64; 2]> {
        let (low, high) = (other.min - self.max, other.max - self.min);
        let (mut enter, mut exit) = (0f64, 1f64);
        for axis in 0..2 {
            if way[axis] != 0.0 {
                let [a, b] = [low[axis] / way[axis], high[axis] / way[axis]];
                (enter, exit) = (enter.max(a.min(b)), exit.min(a.max(b)));
            } else if low[axis] > 0.0 || high[axis] < 0.0 {
                return None;
            }
        }
        (enter <= exit).then_some([enter, exit])
    }

    /// In single precision, rounded outwards.
    #[inline]
    pub fn rect(self) -> Rect {
        let narrow = |corner: DVec2| corner.clamp(DVec2::splat(-1e37), DVec2::splat(1e37)).as_vec2();
        let slack = self.min.abs().max(self.max.abs()).min(DVec2::splat(1e37)) * 2e-7;
        Rect { min: narrow(self.min - slack), max: narrow(self.max + slack) }
    }
}

impl From<Rect> for Bounds {
    #[inline]
    fn from(rect: Rect) -> Self {
        Self { min: rect.min.as_dvec2(), max: rect.max.as_dvec2() }
    }
}

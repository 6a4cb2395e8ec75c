//! Small convex polygons, of which any outline is made.

use glam::{DAffine2, DVec2};

use super::Bounds;

/// A point, a line or a convex polygon, thickened by a radius.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hull {
    /// Anticlockwise.
    corners: [DVec2; Self::MOST_CORNERS],
    count: usize,
    pub radius: f64,
}

impl Hull {
    pub const MOST_CORNERS: usize = 8;

    /// From one to [`MOST_CORNERS`](Self::MOST_CORNERS), anticlockwise.
    #[inline]
    pub fn new(corners: impl IntoIterator<Item = DVec2>, radius: f64) -> Self {
        let mut hull = Self { corners: [DVec2::ZERO; _], count: 0, radius };
        for corner in corners {
            hull.corners[hull.count] = corner;
            hull.count += 1;
        }
        hull
    }

    #[inline]
    pub fn corners(&self) -> &[DVec2] {
        &self.corners[..self.count]
    }

    /// The two ends of each side, with the inside on the left. A line has a side each way, and a point has none.
    #[inline]
    pub fn sides(&self) -> impl Iterator<Item = [DVec2; 2]> {
        let next = |at: usize| if at + 1 == self.count { 0 } else { at + 1 };
        (0..self.count).map(move |at| [self.corners[at], self.corners[next(at)]]).filter(|[from, to]| from != to)
    }

    /// Its radius is left as it is.
    #[inline]
    pub fn transformed(&self, transform: &DAffine2) -> Self {
        let mut hull = *self;
        let corners = &mut hull.corners[..self.count];
        corners.iter_mut().for_each(|corner| *corner = transform.transform_point2(*corner));
        if transform.matrix2.determinant() < 0.0 {
            corners.reverse();
        }
        hull
    }

    pub fn shifted(&self, by: DVec2) -> Self {
        Self { corners: self.corners.map(|corner| corner + by), ..*self }
    }

    #[inline]
    pub fn bounds(&self) -> Bounds {
        Bounds::around(self.corners().iter().copied()).grow(self.radius)
    }

    /// A point that is well inside it.
    pub fn middle(&self) -> DVec2 {
        self.corners().iter().sum::<DVec2>() / self.count as f64
    }

    /// How far from the origin it reaches in a direction.
    #[inline]
    pub fn support(&self, direction: DVec2) -> f64 {
        self.corners().iter().map(|corner| corner.dot(direction)).fold(f64::MIN, f64::max) + self.radius
    }

    /// Its least width.
    pub fn thickness(&self) -> f64 {
        let across = |[from, to]: [DVec2; 2]| {
            let inwards = (to - from).perp().normalize_or_zero();
            self.support(inwards) - from.dot(inwards) + self.radius
        };
        self.sides().map(across).reduce(f64::min).unwrap_or(2.0 * self.radius)
    }

    /// Whether it has any inside, apart from its radius.
    pub fn has_area(&self) -> bool {
        self.count >= 3
    }

    /// Whether a point is inside or within `margin` of every side, leaving the radius out.
    pub fn contains(&self, point: DVec2, margin: f64) -> bool {
        self.has_area() && self.sides().all(|[a, b]| (b - a).perp_dot(point - a) >= -margin * a.distance(b))
    }

    /// The shares of the way from one point to another between which a line is inside, leaving the radius out.
    pub fn clip(&self, [from, to]: [DVec2; 2]) -> Option<[f64; 2]> {
        let (mut enter, mut exit) = (0f64, 1f64);
        for [a, b] in self.sides() {
            let [start, end] = [from, to].map(|point| (b - a).perp_dot(point - a));
            match (start < 0.0, end < 0.0) {
                (true, true) => return None,
                (true, false) => enter = enter.max(start / (start - end)),
                (false, true) => exit = exit.min(start / (start - end)),
                (false, false) => {}
            }
        }
        (self.has_area() && enter < exit).then_some([enter, exit])
    }

    /// The stretch of `tangent` that its furthest corner or side in a direction covers.
    pub fn face(&self, direction: DVec2, tangent: DVec2) -> [f64; 2] {
        let level = self.support(direction) - self.radius - 1e-4 * self.bounds().size().max_element();
        let furthest = self.corners().iter().filter(|corner| corner.dot(direction) >= level);
        furthest
            .map(|corner| corner.dot(tangent))
            .fold([f64::MAX, f64::MIN], |[low, high], at| [low.min(at), high.max(at)])
    }
}

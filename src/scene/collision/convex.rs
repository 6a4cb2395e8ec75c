//! The geometry of hitboxes.
//!
//! A circle, a capsule or a rectangle is a point, a line or a parallelogram, thickened by a radius. The offsets at which two of them overlap
//! form a polygon of at most eight sides thickened by both radii, so each question about a pair is one about a point
//! or a line and that one shape.

use glam::{DAffine2, DMat2, DVec2};

use super::Hitbox;
use crate::base::geometry::{Bounds, Hull, Rect};

/// All points within `radius` of `center + s * axes[0] + t * axes[1]`, for `s` and `t` from -1 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Convex {
    pub center: DVec2,
    pub axes: [DVec2; 2],
    pub radius: f64,
}

/// The most that a matrix stretches any vector.
pub(super) fn stretch(matrix: DMat2) -> f64 {
    let [a, b, c, d] = matrix.to_cols_array();
    (DVec2::new(a + d, b - c).length() + DVec2::new(a - d, b + c).length()) / 2.0
}

impl Convex {
    /// Unless the hitbox is an outline.
    #[inline]
    pub fn local(hitbox: Hitbox) -> Option<Self> {
        let (center, axes, radius) = match hitbox {
            Hitbox::Circle(radius) => (DVec2::ZERO, [DVec2::ZERO; 2], radius),
            Hitbox::Capsule(from, to, radius) => {
                let (from, to) = (from.as_dvec2(), to.as_dvec2());
                ((from + to) / 2.0, [(to - from) / 2.0, DVec2::ZERO], radius)
            }
            Hitbox::Rect(size) => (DVec2::ZERO, [DVec2::X, DVec2::Y].map(|axis| axis * size.as_dvec2() / 2.0), 0.0),
            Hitbox::Polygon | Hitbox::Tiles => return None,
        };
        Some(Self { center, axes, radius: radius.abs().into() })
    }

    pub fn around(bounds: Bounds) -> Self {
        Self { center: bounds.center(), axes: DVec2::AXES.map(|axis| axis * bounds.size() / 2.0), radius: 0.0 }
    }

    #[inline]
    pub fn hull(&self) -> Hull {
        let ([a, b], center) = (self.axes, self.center);
        let area = a.perp_dot(b);
        if area != 0.0 {
            let b = b * area.signum();
            return Hull::new([center + a - b, center + a + b, center - a + b, center - a - b], self.radius);
        }
        match if a.dot(b) < 0.0 { a - b } else { a + b } {
            DVec2::ZERO => Hull::new([center], self.radius),
            reach => Hull::new([center - reach, center + reach], self.radius),
        }
    }

    pub fn transformed(&self, transform: &DAffine2) -> Self {
        Self {
            center: transform.transform_point2(self.center),
            axes: self.axes.map(|axis| transform.matrix2 * axis),
            radius: self.radius * stretch(transform.matrix2),
        }
    }

    pub fn at(self, center: DVec2) -> Self {
        Self { center, ..self }
    }

    /// An upright rectangle around the shape and `margin` more, rounded outwards.
    pub fn bounds(&self, margin: f64) -> Rect {
        let reach = self.axes[0].abs() + self.axes[1].abs() + self.radius + margin;
        let reach = reach + (reach + self.center.abs()) * 2e-7;
        let narrow = |corner: DVec2| corner.clamp(DVec2::splat(-1e37), DVec2::splat(1e37)).as_vec2();
        Rect { min: narrow(self.center - reach), max: narrow(self.center + reach) }
    }

    /// How far the shape reaches from its centre in a direction.
    fn reach(&self, direction: DVec2) -> f64 {
        self.axes[0].dot(direction).abs() + self.axes[1].dot(direction).abs() + self.radius
    }

    /// The stretch along the tangent that the shape's furthest corner or side in a direction covers.
    fn face(&self, direction: DVec2, tangent: DVec2) -> (f64, f64) {
        let (mut middle, mut half) = (self.center.dot(tangent), 0.0);
        for axis in self.axes {
            let lean = axis.dot(direction);
            if lean * lean <= 1e-8 * axis.length_squared() {
                half += axis.dot(tangent).abs();
            } else {
                middle += axis.dot(tangent) * lean.signum();
            }
        }
        (middle - half, middle + half)
    }

    /// The place where two shapes meet, given the normal from this one to the other.
    pub fn meeting_point(&self, other: &Self, normal: DVec2) -> DVec2 {
        let tangent = normal.perp();
        let (mine, theirs) = (self.face(normal, tangent), other.face(-normal, tangent));
        let along = (mine.0.max(theirs.0) + mine.1.min(theirs.1)) / 2.0;
        let across = (self.center + other.center).dot(normal) + self.reach(normal) - other.reach(normal);
        tangent * along + normal * (across / 2.0)
    }

    /// How far `other` has to move along `normal` to lie wholly beyond this shape.
    pub fn depth_along(&self, other: &Self, normal: DVec2) -> f64 {
        self.reach(normal) + other.reach(normal) - (other.center - self.center).dot(normal)
    }

    /// The gap to another shape, negative when they overlap, and the direction in which it grows fastest.
    pub fn separation(&self, other: &Self) -> (f64, DVec2) {
        MinkowskiSum::new(self, other).separation(other.center - self.center)
    }
}

/// The offsets from one shape's centre to another's at which the two overlap.
pub(super) struct MinkowskiSum<const CORNERS: usize> {
    /// Anticlockwise. One for two circles.
    corners: [DVec2; CORNERS],
    count: usize,
    radius: f64,
}

impl MinkowskiSum<8> {
    pub fn new(a: &Convex, b: &Convex) -> Self {
        let (mut axes, mut count) = ([DVec2::ZERO; 4], 0);
        for axis in a.axes.into_iter().chain(b.axes).filter(|&axis| axis != DVec2::ZERO) {
            let upward = if axis.y > 0.0 || (axis.y == 0.0 && axis.x > 0.0) { axis } else { -axis };
            let place = axes[..count].iter().position(|other| upward.perp_dot(*other) > 0.0).unwrap_or(count);
            axes.copy_within(place..count, place + 1);
            axes[place] = upward;
            count += 1;
        }
        let (mut corners, mut corner) = ([DVec2::ZERO; 8], -axes.iter().sum::<DVec2>());
        for (at, axis) in axes[..count].iter().enumerate() {
            (corners[at], corners[at + count]) = (corner, -corner);
            corner += 2.0 * *axis;
        }
        Self { corners, count: (2 * count).max(1), radius: a.radius + b.radius }
    }
}

impl MinkowskiSum<{ 2 * Hull::MOST_CORNERS }> {
    /// The offsets are those of `b` from where it is.
    pub fn of_hulls(a: &Hull, b: &Hull) -> Self {
        // Both outlines are walked from their lowest corners, taking whichever side turns less.
        let lowest = |hull: &Hull, sign: f64| {
            let height = |at: usize| (hull.corners()[at].y * sign, hull.corners()[at].x * sign);
            (1..hull.corners().len()).fold(0, |best, at| if height(at) < height(best) { at } else { best })
        };
        let (first_a, first_b) = (lowest(a, 1.0), lowest(b, -1.0));
        let of_a = |step: usize| a.corners()[(first_a + step) % a.corners().len()];
        let of_b = |step: usize| -b.corners()[(first_b + step) % b.corners().len()];
        let [sides_a, sides_b] =
            [a, b].map(|hull| hull.corners().len()).map(|count| if count == 1 { 0 } else { count });
        let is_falling = |side: DVec2| side.y < 0.0 || (side.y == 0.0 && side.x < 0.0);

        let mut corners = [of_a(0) + of_b(0); _];
        let (mut step_a, mut step_b) = (0, 0);
        for corner in &mut corners[..sides_a + sides_b] {
            *corner = of_a(step_a) + of_b(step_b);
            let (side_a, side_b) = (of_a(step_a + 1) - of_a(step_a), of_b(step_b + 1) - of_b(step_b));
            let a_turns_less = match (is_falling(side_a), is_falling(side_b)) {
                (falls_a, falls_b) if falls_a != falls_b => falls_b,
                _ => side_a.perp_dot(side_b) >= 0.0,
            };
            if step_b == sides_b || (step_a < sides_a && a_turns_less) { step_a += 1 } else { step_b += 1 }
        }
        Self { corners, count: (sides_a + sides_b).max(1), radius: a.radius + b.radius }
    }
}

impl<const CORNERS: usize> MinkowskiSum<CORNERS> {
    /// Half of its width, roughly.
    pub fn size(&self) -> f64 {
        self.radius + self.corners[0].length()
    }

    /// Each side's first corner, vector and outward normal.
    fn sides(&self) -> impl Iterator<Item = (DVec2, DVec2, DVec2)> {
        (0..self.count).filter_map(|at| {
            let side = self.corners[if at + 1 == self.count { 0 } else { at + 1 }] - self.corners[at];
            Some((self.corners[at], side, -side.perp().try_normalize()?))
        })
    }

    pub fn separation(&self, offset: DVec2) -> (f64, DVec2) {
        let (mut nearest, mut plane) = (offset - self.corners[0], None::<(f64, DVec2)>);
        for (corner, side, normal) in self.sides() {
            let from = offset - corner;
            let gap = from - side * (from.dot(side) / side.length_squared()).clamp(0.0, 1.0);
            if gap.length_squared() < nearest.length_squared() {
                nearest = gap;
            }
            if plane.is_none_or(|(height, _)| from.dot(normal) > height) {
                plane = Some((from.dot(normal), normal));
            }
        }
        // A polygon of parallel sides has no inside, though rounding may put a point a hair behind all of them.
        let hair = 1e-12 * (self.size() + offset.abs().max_element());
        let (height, normal) = plane.unwrap_or((0.0, DVec2::Y));
        let distance = nearest.length();
        if height < -hair {
            (height - self.radius, normal)
        } else {
            (distance - self.radius, if distance > hair { nearest / distance } else { normal })
        }
    }

    /// The shares of the way from `from` to `to` between which the offset is inside, with the sum grown by
    /// `margin`. They are not clamped, but the stretch always has some of 0..1 in it.
    pub fn crossing(&self, from: DVec2, to: DVec2, margin: f64) -> Option<(f64, f64)> {
        let (way, radius) = (to - from, self.radius + margin);
        let length = way.length();
        if length < 1e-100 {
            return (self.separation(from).0 < margin).then_some((f64::NEG_INFINITY, f64::INFINITY));
        }
        let (enter, exit) = if radius > 0.0 {
            let (heading, mut span) = (way / length, (f64::INFINITY, f64::NEG_INFINITY));
            let mut cross = |distance: f64| span = (span.0.min(distance), span.1.max(distance));
            for corner in &self.corners[..self.count] {
                let (ahead, aside) = (heading.dot(*corner - from), heading.perp_dot(*corner - from));
                if aside.abs() < radius {
                    let half = (radius * radius - aside * aside).sqrt();
                    cross(ahead - half);
                    cross(ahead + half);
                }
            }
            for (corner, side, normal) in self.sides() {
                let start = corner + normal * radius - from;
                let share = -heading.perp_dot(start) / heading.perp_dot(side);
                if (0.0..=1.0).contains(&share) {
                    cross(heading.dot(start + side * share));
                }
            }
            (span.0 / length, span.1 / length)
        } else if self.count >= 3 {
            let mut span = (f64::NEG_INFINITY, f64::INFINITY);
            for (corner, _, normal) in self.sides() {
                let (height, climb) = ((from - corner).dot(normal) - radius, way.dot(normal));
                match climb {
                    0.0 if height >= 0.0 => return None,
                    0.0 => {}
                    ..0.0 => span.0 = span.0.max(-height / climb),
                    _ => span.1 = span.1.min(-height / climb),
                }
            }
            span
        } else {
            return None;
        };
        (enter < exit && enter < 1.0 && exit > 0.0).then_some((enter, exit))
    }
}

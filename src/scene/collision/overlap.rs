//! Whether and where figures meet.
//!
//! Whether is decided by their convex pieces. Where is decided by their edges, since the side of a piece may be a seam
//! inside the figure.

use glam::DVec2;

use super::convex::MinkowskiSum;
use super::figure::{Figure, OutlinePair, PlacedOutline};
use crate::base::geometry::{Bounds, Hull};

/// Points. A shape with no thickness is given this much, or it could slip along a seam.
const HAIR: f64 = 1e-6;
/// How many pieces' widths away the way out of a solid is looked for.
const DEEPEST: f64 = 128.0;

/// Where two shapes are nearest to each other, or deepest in each other.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Meeting {
    /// Negative when they overlap.
    pub gap: f64,
    /// From the first to the second.
    pub normal: DVec2,
    pub point: DVec2,
}

/// A [`Meeting`] whose point is a stretch, for shapes that lie flat against each other.
#[derive(Clone, Copy)]
struct Patch {
    gap: f64,
    normal: DVec2,
    /// How far the first shape reaches along the normal, and what both cover of the tangent there.
    level: f64,
    span: [f64; 2],
}

impl Patch {
    fn between(a: &Hull, b: &Hull) -> Self {
        let (gap, normal) = MinkowskiSum::of_hulls(a, b).separation(DVec2::ZERO);
        let (mine, theirs) = (a.face(normal, normal.perp()), b.face(-normal, normal.perp()));
        Self { gap, normal, level: a.support(normal), span: [mine[0].max(theirs[0]), mine[1].min(theirs[1])] }
    }

    /// Keeps the deeper of two, or both if they are one flat stretch.
    fn keep_deepest(self, best: &mut Option<Self>) {
        match best {
            Some(best) if (best.gap - self.gap).abs() < HAIR && best.normal.abs_diff_eq(self.normal, 1e-9) => {
                best.span = [best.span[0].min(self.span[0]), best.span[1].max(self.span[1])];
            }
            Some(best) if best.gap <= self.gap => {}
            _ => *best = Some(self),
        }
    }

    fn meeting(self) -> Meeting {
        let point =
            self.normal * (self.level + self.gap / 2.0) + self.normal.perp() * (self.span[0] + self.span[1]) / 2.0;
        Meeting { gap: self.gap, normal: self.normal, point }
    }
}

impl PlacedOutline<'_> {
    /// How a hull meets the outline, if it is within about `reach` of it.
    fn patch(&self, hull: &Hull, reach: f64) -> Option<Patch> {
        if self.contains(hull.middle()) {
            return Some(self.way_out(hull));
        }
        let mut best = None;
        self.each_edge(hull.bounds().grow(reach), |[from, to], _| {
            let patch = Patch::between(&Hull::new([from, to], 0.0), hull);
            // The far side of a thin wall would draw the hull through it.
            let faces_hull = patch.normal.perp_dot(to - from) >= -1e-9 * from.distance(to);
            if faces_hull {
                patch.keep_deepest(&mut best);
            }
        });
        best
    }

    /// For a hull whose middle is inside: the way to the nearest edge.
    fn way_out(&self, hull: &Hull) -> Patch {
        let middle = hull.middle();
        let mut reach = self.grain() / 2.0;
        let (place, normal) = loop {
            let mut best = None::<(f64, DVec2, DVec2)>;
            self.each_edge(Bounds::around([middle]).grow(reach), |[from, to], _| {
                let along = to - from;
                let place = from + along * ((middle - from).dot(along) / along.length_squared()).clamp(0.0, 1.0);
                let distance = place.distance(middle);
                if best.is_none_or(|(least, ..)| distance < least) {
                    let normal = if distance > HAIR { (place - middle) / distance } else { -along.perp().normalize() };
                    best = Some((distance, place, normal));
                }
            });
            match best {
                Some((distance, place, normal)) if distance <= reach => break (place, normal),
                Some((distance, ..)) => reach = distance,
                None if reach < DEEPEST * self.grain() => reach *= 2.0,
                None => break (middle + DVec2::Y * reach, DVec2::Y),
            }
        };
        let level = place.dot(normal);
        Patch { gap: -hull.support(-normal) - level, normal, level, span: [place.dot(normal.perp()); 2] }
    }

    /// The shares of `way` between which a hull is deeper than `depth` in one of the outline's pieces as it moves.
    pub(super) fn passage(&self, piece: &Hull, hull: &Hull, way: DVec2, depth: f64) -> Option<(f64, f64)> {
        let sum = MinkowskiSum::of_hulls(piece, hull);
        sum.crossing(DVec2::ZERO, way, -depth).or_else(|| {
            // What is too thin to be that deep in any one piece may still be well inside the whole.
            let is_thin = hull.thickness() <= 2.0 * depth + HAIR;
            let (enter, exit) = is_thin.then(|| sum.crossing(DVec2::ZERO, way, HAIR))??;
            if !piece.has_area() {
                return (enter > 0.0).then_some((enter, exit));
            }
            let halfway = hull.middle() + way * (enter.max(0.0) + exit.min(1.0)) / 2.0;
            let aside = way.try_normalize().map_or(DVec2::new(0.8, 0.6), DVec2::perp) * (4.0 * HAIR).max(depth);
            let is_leaving = exit * way.length() < 100.0 * HAIR;
            (!is_leaving && self.contains(halfway + aside) && self.contains(halfway - aside)).then_some((enter, exit))
        })
    }

    /// The share of `way` at which a hull first meets the outline, unless that is past `limit`.
    pub(super) fn cast(&self, hull: &Hull, way: DVec2, limit: f64) -> Option<f64> {
        let mut first = None::<f64>;
        self.each_hull_along(hull.bounds().grow(HAIR), way, |piece| {
            if let Some((enter, _)) = self.passage(piece, hull, way, 0.0) {
                first = Some(enter.max(0.0).min(first.unwrap_or(1.0)));
            }
            first.unwrap_or(1.0).min(limit)
        });
        first
    }
}

impl OutlinePair<'_> {
    pub fn overlaps(&self) -> bool {
        self.visitor.any_hull(self.host.bounds(), |hull, _| {
            self.host.any_hull(hull.bounds().grow(HAIR), |piece, _| {
                self.host.passage(piece, hull, DVec2::ZERO, 0.0).is_some()
            })
        })
    }

    /// In the order in which the two were given, if they are within about `reach` of each other.
    pub fn meeting(&self, reach: f64) -> Option<Meeting> {
        let mut best = None;
        self.visitor.any_hull(self.host.bounds().grow(reach), |hull, _| {
            if let Some(patch) = self.host.patch(hull, reach) {
                patch.keep_deepest(&mut best);
            }
            false
        });
        let meeting = best?.meeting();
        Some(if self.host_is_first { meeting } else { Meeting { normal: -meeting.normal, ..meeting } })
    }
}

impl<'a> Figure<'a> {
    /// Where it is nearest to another, or deepest in it. With an outline, that is looked for only within about `reach`.
    pub fn meeting(&self, other: &Figure<'a>, reach: f64) -> Option<Meeting> {
        let (Self::Convex(a), Self::Convex(b)) = (self, other) else {
            return OutlinePair::new([*self, *other])?.meeting(reach);
        };
        let (gap, normal) = a.separation(b);
        Some(Meeting { gap, normal, point: a.meeting_point(b, normal) })
    }

    /// Whether it overlaps or touches a hull.
    pub(super) fn touches(&self, hull: &Hull) -> bool {
        self.any_hull(hull.bounds().grow(HAIR), |piece, _| {
            MinkowskiSum::of_hulls(piece, hull).separation(DVec2::ZERO).0 <= 1e-9
        })
    }
}

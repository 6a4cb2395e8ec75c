//! Follows one pair of colliders through a frame, to find when they begin and cease to touch.
//!
//! Over a short enough time both move along their chords without turning, to within a known error, and that case is
//! solved exactly. Longer stretches are ruled out whole where the error allows it, and halved where it does not.

use glam::{DVec2, Vec2};

use super::convex::MinkowskiSum;
use super::overlap::Meeting;
use super::paths::{PathPiece, Paths};
use super::proxy::{Motion, Proxy, WorldShape};
use super::{Convex, Figure};

/// A stretch is solved as straight once its error is below this many points. An overlap is then found if it is deeper
/// than twice this plus `SLACK`, well within the promised 0.25.
pub(super) const TOLERANCE: f64 = 0.05;
/// A contact begins this deep and ends this far apart, so that rounding cannot make one that rests flicker.
pub(super) const SLACK: f64 = 0.01;
/// The most evaluations of a node's motion for one pair.
pub(super) const MOST_WORK: i64 = 200_000;
pub(super) const MOST_HALVINGS: u32 = 48;

/// A contact that began or ended.
#[derive(Clone, Copy)]
pub(super) struct SweepEvent {
    pub began: bool,
    /// Share of the frame.
    pub time: f32,
    pub point: Vec2,
    pub normal: Vec2,
    pub depth: f32,
}

impl SweepEvent {
    fn between(began: bool, time: f64, a: &Convex, b: &Convex) -> Self {
        let (gap, normal) = a.separation(b);
        let (point, depth) = (a.meeting_point(b, normal).as_vec2(), if began { (-gap).max(0.0) } else { 0.0 });
        Self { began, time: time as f32, point, normal: normal.as_vec2(), depth: depth as f32 }
    }

    /// For two of which one is an outline. If they are far apart, it is at the middle of the smaller.
    pub fn of_figures(began: bool, time: f64, [a, b]: [Figure; 2]) -> Self {
        let Meeting { gap, normal, point } = a.meeting(&b, 1.0).unwrap_or_else(|| {
            let [a, b] = [a.bounds(), b.bounds()];
            let point = if a.size().length() < b.size().length() { a.center() } else { b.center() };
            Meeting { gap: 0.0, normal: DVec2::Y, point }
        });
        let depth = if began { (-gap).max(0.0) as f32 } else { 0.0 };
        Self { began, time: time as f32, point: point.as_vec2(), normal: normal.as_vec2(), depth }
    }

    /// At the end of the frame.
    #[inline]
    pub fn at_rest(began: bool, a: &WorldShape, b: &WorldShape) -> Self {
        let distance = a.center.distance(b.center);
        if !(a.is_circle() && b.is_circle() && distance > 1e-6) {
            return Self::between(began, 1.0, &a.convex(), &b.convex());
        }
        let (normal, depth) = ((b.center - a.center) / distance, a.radius + b.radius - distance);
        // Measured from the smaller circle, whose outline is known more exactly.
        let point = if a.radius < b.radius {
            a.center + normal * (a.radius - depth / 2.0)
        } else {
            b.center - normal * (b.radius - depth / 2.0)
        };
        Self { began, time: 1.0, point, normal, depth: if began { depth.max(0.0) } else { 0.0 } }
    }
}

/// Gives each stretch of the frame in which neither of two colliders jumps: the pieces of their paths, its start and end,
/// and the offsets from the first's centre to the second's at those times.
#[inline]
pub(super) fn each_stretch(
    paths: &Paths,
    a: &Proxy,
    b: &Proxy,
    mut visit: impl FnMut([&PathPiece; 2], [f64; 2], [DVec2; 2]),
) {
    let straight = [a, b].map(|proxy| {
        let from = if let Motion::Straight(from) = paths.motion(proxy) { from } else { proxy.shape.center };
        [PathPiece::straight(proxy.shape.convex(), from.as_dvec2())]
    });
    let [mut first, mut second] =
        [(a, &straight[0]), (b, &straight[1])].map(|(proxy, straight)| match paths.motion(proxy) {
            Motion::Curved(first, last) => &paths.pieces[first as usize..last as usize],
            _ => straight,
        });
    while let (Some(a), Some(b)) = (first.first(), second.first()) {
        let time = [a.time[0].max(b.time[0]), a.time[1].min(b.time[1])];
        if time[0] < time[1] {
            let offsets = time.map(|time| paths.shape_at(b, time).center - paths.shape_at(a, time).center);
            visit([a, b], time, offsets);
        }
        if a.time[1] <= b.time[1] { first = &first[1..] } else { second = &second[1..] }
    }
}

pub(super) struct Sweep<'a, F> {
    pub paths: &'a Paths,
    pub touching: bool,
    /// Evaluations that the frame may still make. Below zero, stretches are taken as straight whatever their error.
    pub budget: i64,
    pub report: F,
}

impl<F: FnMut(SweepEvent)> Sweep<'_, F> {
    /// Reports what happens before the very end of the frame. Returns whether the budget sufficed.
    #[inline]
    pub fn run(&mut self, a: &Proxy, b: &Proxy) -> bool {
        let start = |proxy: &Proxy| match self.paths.motion(proxy) {
            Motion::Still => Some(proxy.shape.center),
            Motion::Straight(from) => Some(from),
            Motion::Curved(..) => None,
        };
        if let (Some(from_a), Some(from_b), true) = (start(a), start(b), a.shape.is_circle() && b.shape.is_circle()) {
            let from = from_b.as_dvec2() - from_a.as_dvec2();
            let (to, reach) =
                (b.shape.center.as_dvec2() - a.shape.center.as_dvec2(), f64::from(a.shape.radius + b.shape.radius));
            let nearest =
                from + (to - from) * (from.dot(from - to) / from.distance_squared(to).max(1e-200)).clamp(0.0, 1.0);
            let farthest = if self.touching { to } else { nearest };
            if (farthest.length_squared() < reach * reach) == self.touching {
                return true;
            }
        }
        self.follow(a, b)
    }

    fn follow(&mut self, a: &Proxy, b: &Proxy) -> bool {
        let reserve = (self.budget - MOST_WORK).max(0);
        self.budget -= reserve;
        each_stretch(self.paths, a, b, |pieces, time, offsets| self.stretch(pieces, time, offsets, 0));
        let sufficed = self.budget >= 0;
        self.budget += reserve;
        sufficed
    }

    fn stretch(&mut self, pieces: [&PathPiece; 2], time: [f64; 2], offsets: [DVec2; 2], depth: u32) {
        let (middle, length) = ((time[0] + time[1]) / 2.0, time[1] - time[0]);
        let [a, b] = pieces.map(|piece| self.paths.shape_at(piece, middle));
        let (sum, error) = (MinkowskiSum::new(&a, &b), pieces[0].error(length) + pieces[1].error(length));
        let crossing = |margin: f64| sum.crossing(offsets[0], offsets[1], margin);
        if error > TOLERANCE {
            self.budget -= Paths::cost(pieces[0]) + Paths::cost(pieces[1]);
            let uneventful = match self.touching {
                true => crossing(-error).is_some_and(|(enter, exit)| enter <= 0.0 && exit >= 1.0),
                false => crossing(error).is_none(),
            };
            if uneventful {
                return;
            } else if self.budget >= 0 && depth < MOST_HALVINGS {
                let halfway = b.center - a.center;
                self.stretch(pieces, [time[0], middle], [offsets[0], halfway], depth + 1);
                return self.stretch(pieces, [middle, time[1]], [halfway, offsets[1]], depth + 1);
            }
        }
        let margin = error.min(TOLERANCE) + SLACK * sum.size().min(1.0);
        let near = crossing(margin);
        if self.touching && near.is_none_or(|(enter, _)| enter > 0.0) {
            self.flip(pieces, time[0]);
        }
        let Some((_, exit)) = near else { return };
        if !self.touching
            && let Some((enter, _)) = crossing(-margin)
        {
            self.flip(pieces, time[0] + length * enter.max(0.0));
        }
        if self.touching && exit < 1.0 {
            self.flip(pieces, time[0] + length * exit);
        }
    }

    fn flip(&mut self, pieces: [&PathPiece; 2], time: f64) {
        self.touching = !self.touching;
        let [a, b] = pieces.map(|piece| self.paths.shape_at(piece, time));
        let mut touch = SweepEvent::between(self.touching, time, &a, &b);
        if self.touching {
            let end = pieces[0].time[1].min(pieces[1].time[1]);
            let [a, b] = pieces.map(|piece| self.paths.shape_at(piece, end));
            touch.depth = a.depth_along(&b, touch.normal.as_dvec2()).max(0.0) as f32;
        }
        (self.report)(touch);
    }
}

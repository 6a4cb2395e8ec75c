//! The curves that nodes are moved along.

use std::rc::{Rc, Weak};

use glam::{DVec2, Vec2};

use crate::base::geometry::shortest_turn;

pub(super) fn bezier(points: [DVec2; 4], t: f64) -> DVec2 {
    let u = 1.0 - t;
    u * u * (u * points[0] + 3.0 * t * points[1]) + t * t * (3.0 * u * points[2] + t * points[3])
}

/// A cardinal spline through at least one point, with the same time for each span.
pub(super) fn cardinal(points: &[Vec2], tension: f32, progress: f64) -> DVec2 {
    let last = points.len() as i64 - 1;
    let along = progress * last as f64;
    let point = |offset: i64| points[(along.floor() as i64).saturating_add(offset).clamp(0, last) as usize].as_dvec2();
    // A Hermite span is the Bezier curve whose control points lie a third of the way along its tangents.
    let pull = (1.0 - f64::from(tension)) / 6.0;
    let controls =
        [point(0), point(0) + (point(1) - point(-1)) * pull, point(1) - (point(2) - point(0)) * pull, point(1)];
    bezier(controls, along - along.floor())
}

/// A path that [`FollowTo`](crate::FollowTo) and [`FollowBy`](crate::FollowBy) take at constant speed.
/// A clone shares the points.
#[derive(Clone, Debug)]
pub struct Route {
    stops: Rc<[Stop]>,
    smooth: bool,
}

/// A route of straight lines, for as long as something else has it.
pub(crate) struct WeakRoute(Weak<[Stop]>);

impl WeakRoute {
    pub fn upgrade(&self) -> Option<Route> {
        Some(Route { stops: self.0.upgrade()?, smooth: false })
    }
}

#[derive(Clone, Copy, Debug)]
struct Stop {
    point: DVec2,
    /// From the start of the route.
    distance: f64,
    /// Of the stretch that leaves this stop, in degrees clockwise from the right, without wrapping round.
    heading: f64,
}

/// Straight stretches for each span of a curve. Speed is constant to within a part in 10,000.
const STRETCHES: usize = 64;

impl Route {
    /// Straight lines from point to point.
    pub fn lines(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Self::through(points.into_iter().map(|point| point.into().as_dvec2()), false)
    }

    /// A smooth curve through every point.
    pub fn smooth(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        let points: Vec<Vec2> = points.into_iter().map(Into::into).collect();
        if points.len() < 2 {
            return Self::lines(points);
        }
        let count = (points.len() - 1) * STRETCHES;
        Self::through((0..=count).map(|i| cardinal(&points, 0.0, i as f64 / count as f64)), true)
    }

    /// A cubic Bezier curve: its start, two control points, and its end.
    pub fn bezier(points: [impl Into<Vec2>; 4]) -> Self {
        let (points, count) = (points.map(|point| point.into().as_dvec2()), 2 * STRETCHES);
        Self::through((0..=count).map(|i| bezier(points, i as f64 / count as f64)), true)
    }

    fn through(points: impl Iterator<Item = DVec2>, smooth: bool) -> Self {
        let mut stops: Vec<Stop> = Vec::new();
        for point in points {
            let mut stop = Stop { point, distance: 0.0, heading: 0.0 };
            if let Some(last) = stops.last_mut() {
                if point == last.point {
                    continue;
                }
                last.heading += shortest_turn(-(point - last.point).to_angle().to_degrees() - last.heading);
                (stop.distance, stop.heading) = (last.distance + point.distance(last.point), last.heading);
            }
            stops.push(stop);
        }
        Self { stops: stops.into(), smooth }
    }

    /// The length in points. Divide it by a speed to get a duration.
    pub fn length(&self) -> f32 {
        self.stops.last().map_or(0.0, |stop| stop.distance as f32)
    }

    /// The ends of its straight stretches, in order. A curve has 64 of those for each span.
    pub fn points(&self) -> impl Iterator<Item = Vec2> {
        self.stops.iter().map(|stop| stop.point.as_vec2())
    }

    pub(crate) fn downgrade(&self) -> WeakRoute {
        WeakRoute(Rc::downgrade(&self.stops))
    }

    pub(super) fn is_sound(&self) -> bool {
        !self.stops.is_empty() && self.stops.iter().all(|stop| stop.point.is_finite())
    }

    /// The point and heading at a share of the length. Outside 0..1 the route goes straight on.
    pub(super) fn at(&self, progress: f64) -> (DVec2, f64) {
        let stops = &*self.stops;
        let [.., _, last] = stops else { return (stops[0].point, 0.0) };
        let distance = progress * last.distance;
        let at = stops.partition_point(|stop| stop.distance <= distance).clamp(1, stops.len() - 1) - 1;
        let (from, to) = (stops[at], stops[at + 1]);
        let share = (distance - from.distance) / (to.distance - from.distance).max(f64::MIN_POSITIVE);
        let mut heading = from.heading;
        if self.smooth {
            let neighbour = if share < 0.5 { stops[at.saturating_sub(1)] } else { to };
            heading += (neighbour.heading - heading) * (share - 0.5).abs().min(0.5);
        }
        (from.point.lerp(to.point, share), heading)
    }

    /// The same route from its other end, moved to start at the origin if it is `relative`.
    pub(super) fn reversed(&self, relative: bool) -> Self {
        let origin = self.stops.last().filter(|_| relative).map_or(DVec2::ZERO, |stop| stop.point);
        Self::through(self.stops.iter().rev().map(|stop| stop.point - origin), self.smooth)
    }
}

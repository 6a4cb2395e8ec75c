//! Actions that move a node. Several at once add up, and setting the position meanwhile shifts the rest of the way.

use std::rc::Rc;

use glam::Vec2;

use crate::scene::action::rewrite::{reversed_bezier, reversed_points};
use crate::scene::action::spec::ByOrTo::{By, To};
use crate::scene::action::{Action, Leaf, Route};

/// Moves in a straight line, by a distance.
#[derive(Clone, Copy, Debug)]
#[must_use = "an action does nothing until it is run"]
pub struct MoveBy {
    duration: f32,
    travel: Vec2,
}

impl MoveBy {
    /// Takes `duration` seconds, as does every action that has one.
    pub fn new(duration: f32, travel: impl Into<Vec2>) -> Self {
        Self { duration, travel: travel.into() }
    }

    /// The action that retraces this one.
    pub fn reverse(&self) -> Self {
        Self { travel: -self.travel, ..*self }
    }
}

action!(MoveBy, |this| Action::leaf(this.duration, Leaf::Move(By, this.travel)));

/// Moves in a straight line, to a position. If something else moves the node meanwhile, it misses by that much.
#[derive(Clone, Copy, Debug)]
#[must_use = "an action does nothing until it is run"]
pub struct MoveTo {
    duration: f32,
    position: Vec2,
}

impl MoveTo {
    /// `position` is in the parent's space.
    pub fn new(duration: f32, position: impl Into<Vec2>) -> Self {
        Self { duration, position: position.into() }
    }
}

action!(MoveTo, |this| Action::leaf(this.duration, Leaf::Move(To, this.position)));

/// Moves by a distance, in parabolic hops.
#[derive(Clone, Copy, Debug)]
#[must_use = "an action does nothing until it is run"]
pub struct JumpBy {
    duration: f32,
    travel: Vec2,
    height: f32,
    hops: u32,
}

impl JumpBy {
    /// Each hop rises `height` points above the straight line.
    pub fn new(duration: f32, travel: impl Into<Vec2>, height: f32, hops: u32) -> Self {
        Self { duration, travel: travel.into(), height, hops }
    }

    /// The action that retraces this one.
    pub fn reverse(&self) -> Self {
        Self { travel: -self.travel, ..*self }
    }
}

action!(JumpBy, |this| Action::leaf(
    this.duration,
    Leaf::Jump { by_or_to: By, travel: this.travel, height: this.height, hops: this.hops }
));

/// Moves to a position, in parabolic hops.
#[derive(Clone, Copy, Debug)]
#[must_use = "an action does nothing until it is run"]
pub struct JumpTo {
    duration: f32,
    position: Vec2,
    height: f32,
    hops: u32,
}

impl JumpTo {
    /// Each hop rises `height` points above the straight line.
    pub fn new(duration: f32, position: impl Into<Vec2>, height: f32, hops: u32) -> Self {
        Self { duration, position: position.into(), height, hops }
    }
}

action!(JumpTo, |this| Action::leaf(
    this.duration,
    Leaf::Jump { by_or_to: To, travel: this.position, height: this.height, hops: this.hops }
));

/// Moves along a cubic Bezier curve, whose points are measured from where the node starts.
#[derive(Clone, Copy, Debug)]
#[must_use = "an action does nothing until it is run"]
pub struct BezierBy {
    duration: f32,
    points: [Vec2; 3],
}

impl BezierBy {
    /// `points` are the two control points and the end.
    pub fn new(duration: f32, points: [impl Into<Vec2>; 3]) -> Self {
        Self { duration, points: points.map(Into::into) }
    }

    /// The action that retraces this one.
    pub fn reverse(&self) -> Self {
        Self { points: reversed_bezier(self.points), ..*self }
    }
}

action!(BezierBy, |this| Action::leaf(this.duration, Leaf::Bezier(By, Rc::new(this.points))));

/// Moves along a cubic Bezier curve, whose points are measured in the parent's space.
#[derive(Clone, Copy, Debug)]
#[must_use = "an action does nothing until it is run"]
pub struct BezierTo {
    duration: f32,
    points: [Vec2; 3],
}

impl BezierTo {
    /// `points` are the two control points and the end.
    pub fn new(duration: f32, points: [impl Into<Vec2>; 3]) -> Self {
        Self { duration, points: points.map(Into::into) }
    }
}

action!(BezierTo, |this| Action::leaf(this.duration, Leaf::Bezier(To, Rc::new(this.points))));

/// Moves smoothly through points measured from where the node starts, taking the same time from each to the next.
/// The node jumps to the first point at once.
#[derive(Clone, Debug)]
#[must_use = "an action does nothing until it is run"]
pub struct CardinalSplineBy {
    duration: f32,
    points: Rc<[Vec2]>,
    tension: f32,
}

impl CardinalSplineBy {
    /// A `tension` of 0 gives round curves, and 1 gives straight lines.
    pub fn new(duration: f32, points: impl IntoIterator<Item = impl Into<Vec2>>, tension: f32) -> Self {
        Self { duration, points: points.into_iter().map(Into::into).collect(), tension }
    }

    /// The action that retraces this one.
    pub fn reverse(&self) -> Self {
        Self { points: reversed_points(&self.points, By), ..*self }
    }
}

action!(CardinalSplineBy, |this| Action::leaf(
    this.duration,
    Leaf::Spline { by_or_to: By, points: this.points, tension: this.tension }
));

/// A [`CardinalSplineBy`] of tension 0.5, which is what cocos2d gives this name to.
#[derive(Clone, Debug)]
#[must_use = "an action does nothing until it is run"]
pub struct CatmullRomBy {
    duration: f32,
    points: Rc<[Vec2]>,
}

impl CatmullRomBy {
    /// `points` are measured from where the node starts.
    pub fn new(duration: f32, points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Self { duration, points: points.into_iter().map(Into::into).collect() }
    }

    /// The action that retraces this one.
    pub fn reverse(&self) -> Self {
        Self { points: reversed_points(&self.points, By), ..*self }
    }
}

action!(CatmullRomBy, |this| Action::leaf(
    this.duration,
    Leaf::Spline { by_or_to: By, points: this.points, tension: 0.5 }
));

/// Moves smoothly through points measured in the parent's space, taking the same time from each to the next.
/// The node jumps to the first point at once.
#[derive(Clone, Debug)]
#[must_use = "an action does nothing until it is run"]
pub struct CardinalSplineTo {
    duration: f32,
    points: Rc<[Vec2]>,
    tension: f32,
}

impl CardinalSplineTo {
    /// A `tension` of 0 gives round curves, and 1 gives straight lines.
    pub fn new(duration: f32, points: impl IntoIterator<Item = impl Into<Vec2>>, tension: f32) -> Self {
        Self { duration, points: points.into_iter().map(Into::into).collect(), tension }
    }

    /// The action that retraces this one.
    pub fn reverse(&self) -> Self {
        Self { points: reversed_points(&self.points, To), ..*self }
    }
}

action!(CardinalSplineTo, |this| Action::leaf(
    this.duration,
    Leaf::Spline { by_or_to: To, points: this.points, tension: this.tension }
));

/// A [`CardinalSplineTo`] of tension 0.5, which is what cocos2d gives this name to.
#[derive(Clone, Debug)]
#[must_use = "an action does nothing until it is run"]
pub struct CatmullRomTo {
    duration: f32,
    points: Rc<[Vec2]>,
}

impl CatmullRomTo {
    /// `points` are measured in the parent's space.
    pub fn new(duration: f32, points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Self { duration, points: points.into_iter().map(Into::into).collect() }
    }

    /// The action that retraces this one.
    pub fn reverse(&self) -> Self {
        Self { points: reversed_points(&self.points, To), ..*self }
    }
}

action!(CatmullRomTo, |this| Action::leaf(
    this.duration,
    Leaf::Spline { by_or_to: To, points: this.points, tension: 0.5 }
));

/// Moves at constant speed along a [`Route`] measured from where the node starts. The node jumps to its start at once.
#[derive(Clone, Debug)]
#[must_use = "an action does nothing until it is run"]
pub struct FollowBy {
    duration: f32,
    route: Route,
    facing: Option<f32>,
}

impl FollowBy {
    /// For a given speed, pass `route.length() / speed` as the duration.
    pub fn new(duration: f32, route: Route) -> Self {
        Self { duration, route, facing: None }
    }

    /// Also turns the node to face along the route, plus `degrees`: 0 for art that faces right, 90 for art that faces up.
    pub fn facing(self, degrees: f32) -> Self {
        Self { facing: Some(degrees), ..self }
    }

    /// The action that retraces this one.
    pub fn reverse(&self) -> Self {
        Self { route: self.route.reversed(true), ..*self }
    }
}

action!(FollowBy, |this| Action::leaf(
    this.duration,
    Leaf::Follow { by_or_to: By, route: Rc::new(this.route), facing: this.facing }
));

/// Moves at constant speed along a [`Route`] measured in the parent's space. The node jumps to its start at once.
#[derive(Clone, Debug)]
#[must_use = "an action does nothing until it is run"]
pub struct FollowTo {
    duration: f32,
    route: Route,
    facing: Option<f32>,
}

impl FollowTo {
    /// For a given speed, pass `route.length() / speed` as the duration.
    pub fn new(duration: f32, route: Route) -> Self {
        Self { duration, route, facing: None }
    }

    /// Also turns the node to face along the route, plus `degrees`: 0 for art that faces right, 90 for art that faces up.
    pub fn facing(self, degrees: f32) -> Self {
        Self { facing: Some(degrees), ..self }
    }

    /// The action that retraces this one.
    pub fn reverse(&self) -> Self {
        Self { route: self.route.reversed(false), ..*self }
    }
}

action!(FollowTo, |this| Action::leaf(
    this.duration,
    Leaf::Follow { by_or_to: To, route: Rc::new(this.route), facing: this.facing }
));

/// Jitters the node, less and less, and leaves it where it would have been.
#[derive(Clone, Copy, Debug)]
#[must_use = "an action does nothing until it is run"]
pub struct Shake {
    duration: f32,
    reach: Vec2,
    frequency: f32,
    backwards: bool,
}

impl Shake {
    /// `reach` is the farthest that it strays on each axis.
    pub fn new(duration: f32, reach: impl Into<Vec2>) -> Self {
        Self { duration, reach: reach.into(), frequency: 30.0, backwards: false }
    }

    /// Sets how many times a second it changes direction. The default is 30.
    pub fn frequency(self, frequency: f32) -> Self {
        Self { frequency, ..self }
    }

    /// The same shake backwards, growing stronger.
    pub fn reverse(&self) -> Self {
        Self { backwards: !self.backwards, ..*self }
    }
}

action!(Shake, |this| Action::leaf(
    this.duration,
    Leaf::Shake { reach: this.reach, frequency: this.frequency, backwards: this.backwards }
));

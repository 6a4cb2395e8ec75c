//! A box that slides along what is solid.

mod among;
mod obstacles;
mod squares;
mod travel;
mod walk;

use glam::{Affine2, Vec2};

pub(crate) use self::among::Movers;
pub(crate) use self::travel::Tick;
use crate::base::geometry::Rect;
use crate::scene::collision::Group;
use crate::scene::tree::{Hooks, NodeId, Part};

/// An upright box around a node, which slides along what is solid.
///
/// [`Scene::move_among`](crate::Scene::move_among) moves it among colliders, with lengths in world space.
/// [`Scene::move_and_slide`](crate::Scene::move_and_slide) moves it along the squares of one tile layer, with lengths in
/// that layer's space, and has no use for the fields after `on_wall`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mover {
    /// From the node's position.
    pub area: Rect,
    /// Points a second. Whatever of it goes into a solid is taken off.
    pub velocity: Vec2,
    /// Whether it falls through what is one-way.
    pub drops_through: bool,
    /// Whether it stood on something at the end of its last move.
    pub on_floor: bool,
    /// Whether its last move was stopped by something above it.
    pub on_ceiling: bool,
    /// Whether its last move was stopped by something beside it.
    pub on_wall: bool,
    /// The steepest floor, in degrees. What is steeper is a wall. Default 46.
    pub max_slope: f32,
    /// The highest step that it walks up, or down, without leaving the floor. Default 0.
    pub step_height: f32,
    /// For a game that is seen from above: there are no floors or ceilings, and it slides along everything as along a
    /// wall. Default false.
    pub top_down: bool,
    /// The collider that it stands on, and is carried by.
    pub floor: Option<NodeId>,
    /// The unit normal of its floor. With none, it is straight up.
    pub floor_normal: Vec2,
    /// Points a second at which its floor moves there, a belt's speed included. Add it to the velocity of a jump that is
    /// to keep the floor's motion.
    pub floor_velocity: Vec2,
    /// Whether its last move began inside a solid with no way out, as between a lift and a ceiling.
    pub crushed: bool,
    footing: Option<Footing>,
}

/// Where a mover's floor was when the two were last together.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Footing {
    floor: NodeId,
    /// The slot of the mover's parent, and the floor's transform in that one's space.
    parent: u32,
    place: Affine2,
    /// What the mover was moving among.
    groups: Group,
}

impl Part for Mover {
    fn __hooks() -> Hooks<Self> {
        Hooks::data()
    }
}

impl Mover {
    /// A box of some size, with the node at the middle of its bottom edge.
    pub fn new(size: impl Into<Vec2>) -> Self {
        let size = size.into();
        let area = Rect::centered((0.0, size.y / 2.0), size);
        Self {
            area,
            velocity: Vec2::ZERO,
            drops_through: false,
            on_floor: false,
            on_ceiling: false,
            on_wall: false,
            max_slope: 46.0,
            step_height: 0.0,
            top_down: false,
            floor: None,
            floor_normal: Vec2::Y,
            floor_velocity: Vec2::ZERO,
            crushed: false,
            footing: None,
        }
    }

    setters!(velocity: impl Into<Vec2>, max_slope: f32, step_height: f32, top_down: bool);

    fn leave_floor(&mut self) {
        (self.floor, self.footing, self.floor_normal, self.floor_velocity) = (None, None, Vec2::Y, Vec2::ZERO);
    }
}

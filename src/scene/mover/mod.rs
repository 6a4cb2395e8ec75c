//! A box that slides along what is solid.

mod squares;

use glam::Vec2;

use crate::base::geometry::Rect;
use crate::scene::tree::{Hooks, Part};

/// An upright box around a node, for [`Scene::move_and_slide`]. Its lengths are those of the tile layer's space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mover {
    /// From the node's position.
    pub area: Rect,
    /// Points a second. Whatever of it goes into a tile is taken off.
    pub velocity: Vec2,
    /// Whether it falls through one-way tiles.
    pub drops_through: bool,
    /// Whether it stood on a tile at the end of its last move.
    pub on_floor: bool,
    /// Whether its last move was stopped by a tile above it.
    pub on_ceiling: bool,
    /// Whether its last move was stopped by a tile beside it.
    pub on_wall: bool,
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
        Self { area, velocity: Vec2::ZERO, drops_through: false, on_floor: false, on_ceiling: false, on_wall: false }
    }

    setters!(velocity: impl Into<Vec2>);
}

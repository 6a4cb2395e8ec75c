//! Parts that change how a subtree is drawn: in what order, and where.

use glam::Vec2;

use super::{Hooks, Part};
use crate::base::geometry::Rect;

/// Draws a node's children from the highest to the lowest, as a game seen from above needs. `z` still comes first.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct YSort;

impl YSort {
    /// Sorts by the `y` of each child's position.
    pub fn new() -> Self {
        Self
    }
}

impl Part for YSort {
    fn __hooks() -> Hooks<Self> {
        Hooks::modifier()
    }
}

/// Hides whatever of a node and its descendants is outside a rectangle, from the eye and from picking.
///
/// Clips nest, and turn with their nodes. Of those that are not upright, only four at once cut along their own edges.
/// One inside a repeating [`Plane`](crate::Plane) does nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Clip {
    /// In the node's space.
    pub area: Rect,
}

impl Part for Clip {
    fn __hooks() -> Hooks<Self> {
        Hooks::modifier()
    }
}

impl Clip {
    /// Clips to a rectangle of the node's space.
    pub fn new(area: Rect) -> Self {
        Self { area }
    }

    /// Clips to a rectangle of some size around the node.
    pub fn centered(size: impl Into<Vec2>) -> Self {
        Self::new(Rect::centered(Vec2::ZERO, size))
    }
}

/// Multiplies the opacity of a node's own visual, and not that of its children. A disabled widget has one.
#[derive(Debug)]
pub(crate) struct Dimmed(pub f32);

impl Part for Dimmed {
    fn __hooks() -> Hooks<Self> {
        Hooks::modifier()
    }
}

//! Parts that change how a subtree is drawn: in what order, and where.

use glam::Vec2;

use super::{Hooks, Part};
use crate::base::geometry::Rect;

/// Draws a node's children from the highest to the lowest, as a game seen from above needs. `z` still comes first.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct YSort {
    pub(crate) is_among_tiles: bool,
}

impl YSort {
    /// Sorts by the `y` of each child's position.
    pub fn new() -> Self {
        Self::default()
    }

    /// On the node of a [`TileLayer`](crate::TileLayer), it also sorts the children whose `z` is 0 among the layer's tall
    /// tiles, each of which stands at the middle of its cell. The flat tiles lie under them all.
    ///
    /// A tile is tall if its picture reaches above its cell, or if it has the property `tall` as true.
    pub fn among_tiles() -> Self {
        Self { is_among_tiles: true }
    }
}

impl std::fmt::Debug for YSort {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(if self.is_among_tiles { "YSort(among tiles)" } else { "YSort" })
    }
}

impl Part for YSort {
    fn __hooks() -> Hooks<Self> {
        Hooks::modifier().within_reach()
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
        Hooks::modifier().within_reach()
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
        Hooks::modifier().within_reach()
    }
}

/// Keeps the pointer from whatever is drawn beneath a node and its descendants: from widgets, from
/// [`Scene::pick_with`](crate::Scene::pick_with), and from the game's [`clicks`](crate::Input::clicks).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Shield;

impl Shield {
    /// One that covers all that its node and their descendants show.
    pub fn new() -> Self {
        Self
    }
}

impl Part for Shield {
    fn __hooks() -> Hooks<Self> {
        Hooks::<Self>::data().describe(|_| "Shield".into())
    }
}

/// Draws a subtree after the rest of its root, free of the clips, masks and effects above it. A dragged node has one.
#[derive(Debug)]
pub(crate) struct Lifted;

impl Part for Lifted {
    fn __hooks() -> Hooks<Self> {
        Hooks::modifier()
    }
}

/// Keeps a subtree from being picked, and from taking the colour of its ancestors. The focus ring and tooltips have one.
#[derive(Debug)]
pub(crate) struct Adornment;

impl Part for Adornment {
    fn __hooks() -> Hooks<Self> {
        Hooks::modifier().within_reach()
    }
}

/// Marks a child that the engine has added to show something of its parent, such as a scroll bar.
#[derive(Debug)]
pub(crate) struct Piece {
    /// Whether [`Scene::children`](crate::Scene::children) and [`Scene::pick`](crate::Scene::pick) give it.
    pub is_listed: bool,
}

impl Part for Piece {}

/// Some of 32 layers, joined with `|`. As a part, it puts a node and its descendants on them.
///
/// A node under the root is on the nearest `Layers` at or above it, or else on layer 0. A camera draws what is on any of
/// its [`layers`](crate::Camera::layers), and obeys the effects and lights there. A child may show where its parent does
/// not. The HUD has no layers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Layers(u32);

impl Layers {
    /// Every layer.
    pub const ALL: Self = Self(u32::MAX);
    /// No layer.
    pub const NONE: Self = Self(0);

    /// The layer of a number from 0 to 31.
    ///
    /// # Panics
    /// For a higher number. In a `const`, that is a compile error.
    pub const fn new(number: u32) -> Self {
        assert!(number < 32, "a layer's number must be from 0 to 31");
        Self(1 << number)
    }

    /// `self | other`, for use in a `const`.
    #[must_use]
    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether the two have a layer in common.
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// Layer 0.
impl Default for Layers {
    fn default() -> Self {
        Self::new(0)
    }
}

impl std::ops::BitOr for Layers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.or(other)
    }
}

impl std::ops::Not for Layers {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl std::fmt::Debug for Layers {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Layers{:?}", (0..32).filter(|number| self.0 >> number & 1 != 0).collect::<Vec<_>>())
    }
}

impl Part for Layers {
    fn __hooks() -> Hooks<Self> {
        Hooks::<Self>::modifier().within_reach().describe(|layers| format!("{layers:?}"))
    }
}

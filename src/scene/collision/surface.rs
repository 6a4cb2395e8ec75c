//! How a solid feels to what touches it.

use crate::scene::tree::{Hooks, Part, Tree};

/// The friction, bounce and belt speed of the solid colliders on its node and below, unless they have a nearer one.
///
/// A [`Mover`](crate::Mover) heeds only the speed. A tile's properties `friction` and `bounce` go before its layer's
/// surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Surface {
    /// From 0, for ice, upwards. Two surfaces have the geometric mean of theirs. Default 0.5.
    pub friction: f32,
    /// The share of its speed that a body leaves with, from 0 to 1. Two surfaces have the larger. Default 0.
    pub bounce: f32,
    /// Points a second at which it runs clockwise round its collider, like a belt: to the right on top. Default 0.
    pub speed: f32,
}

impl Surface {
    /// With every field at its default.
    pub const fn new() -> Self {
        Self { friction: 0.5, bounce: 0.0, speed: 0.0 }
    }

    setters!(friction: f32, bounce: f32, speed: f32);

    /// The nearest at or above a node. A field that is out of range has the nearest value that is not, and a NaN is 0.
    pub(crate) fn of(tree: &Tree, index: u32) -> Self {
        tree.nearest_with::<Self>(index).map_or(Self::new(), |(_, surface)| surface.in_range())
    }

    pub(crate) fn in_range(self) -> Self {
        let within = |value: f32, least, most| if value.is_nan() { 0.0 } else { value.clamp(least, most) };
        Self {
            friction: within(self.friction, 0.0, 1e6),
            bounce: within(self.bounce, 0.0, 1.0),
            speed: within(self.speed, -1e6, 1e6),
        }
    }
}

impl Default for Surface {
    fn default() -> Self {
        Self::new()
    }
}

impl Part for Surface {
    fn __hooks() -> Hooks<Self> {
        Hooks::data()
    }
}

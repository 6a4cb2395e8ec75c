//! Planes that move at different speeds.

use glam::{DVec2, Vec2};

use super::{Hooks, Link, Node, Part, Tree};

/// Makes a node a parallax container: as it moves or scrolls, each child follows at its own [`Plane`] ratio.
///
/// A child is placed at `position + (ratio - 1) * S + ratio * scroll`, where `S` is the sum of the positions of the
/// container and its ancestors. The child's own `position` is never overwritten, so actions work on it.
/// The `title-screen` example moves a container, and `endless-runner` scrolls one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Parallax {
    /// Points a second that are added to the scroll. A plane of ratio 1 moves at this velocity.
    pub velocity: Vec2,
    scroll: DVec2,
}

impl Part for Parallax {
    fn __hooks() -> Hooks<Self> {
        Hooks::<Self>::data()
            .describe(|container| format!("Parallax(scroll {})", container.scroll))
            .on_presence_changed(Tree::set_container)
    }
}

impl Parallax {
    /// A container at rest.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the velocity to start with.
    #[must_use]
    pub fn velocity(self, velocity: impl Into<Vec2>) -> Self {
        Self { velocity: velocity.into(), ..self }
    }

    /// Moves the planes, but not the container. Unlike a position, the scroll stays smooth however far it goes.
    /// A distance that is not finite is ignored.
    pub fn scroll_by(&mut self, distance: impl Into<Vec2>) {
        self.add_scroll(distance.into().as_dvec2());
    }

    /// How far the container has scrolled in all.
    pub fn scroll(&self) -> DVec2 {
        self.scroll
    }

    pub(crate) fn add_scroll(&mut self, distance: DVec2) {
        if distance.is_finite() {
            self.scroll += distance;
        }
    }
}

/// How a node follows its [`Parallax`] parent and the camera, and whether it repeats without end.
///
/// ```
/// # use multiplane::prelude::*;
/// let ground = Plane::ratio(1.0, 1.0).repeat_x();     // on a sprite: tiles edge to edge
/// let trees = Plane::ratio(0.5, 1.0).period_x(900.0); // on a group: its props come round every 900 points
/// ```
///
/// The copies of a repeating plane are only pictures: world positions and colliders belong to the original.
/// Planes inside a repeating plane do not repeat on their own. Its descendants keep their materials, gradients,
/// flashes and layers, and may be unlit; their effects, masks, lights and views are ignored, with a warning.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Plane {
    /// Share of the motion on each axis: 0 is pinned, 1 moves along, and 2 moves twice as far.
    pub ratio: Vec2,
    pub(crate) repeat: [Period; 2],
    /// The point of the parent's space that the camera looks at when the plane is not displaced. Otherwise that is
    /// where the camera starts.
    pub(crate) origin: Option<Vec2>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Period {
    Never,
    /// The spread of the plane's pictures, along the plane's own axis.
    Spread,
    /// Points along the parent's axis.
    Fixed(f32),
}

impl Period {
    /// The length of one that is fixed, unless that is of no use.
    pub fn length(self) -> Option<f32> {
        match self {
            Self::Fixed(length) if length > 0.0 && length.is_finite() => Some(length),
            _ => None,
        }
    }
}

impl Part for Plane {
    fn __hooks() -> Hooks<Self> {
        Hooks::<Self>::modifier().describe(|plane| format!("Plane(ratio {})", plane.ratio))
    }
}

impl Plane {
    /// A plane that does not repeat.
    pub const fn ratio(x: f32, y: f32) -> Self {
        Self { ratio: Vec2::new(x, y), repeat: [Period::Never; 2], origin: None }
    }

    /// Repeats the node and its descendants to the left and right, each copy starting where the last one ends.
    #[must_use]
    pub const fn repeat_x(self) -> Self {
        Self { repeat: [Period::Spread, self.repeat[1]], ..self }
    }

    /// Like [`repeat_x`](Self::repeat_x), upwards and downwards.
    #[must_use]
    pub const fn repeat_y(self) -> Self {
        Self { repeat: [self.repeat[0], Period::Spread], ..self }
    }

    /// Repeats to the left and right, every `period` points of the parent's space.
    #[must_use]
    pub const fn period_x(self, period: f32) -> Self {
        Self { repeat: [Period::Fixed(period), self.repeat[1]], ..self }
    }

    /// Like [`period_x`](Self::period_x), upwards and downwards.
    #[must_use]
    pub const fn period_y(self, period: f32) -> Self {
        Self { repeat: [self.repeat[0], Period::Fixed(period)], ..self }
    }

    pub(crate) fn repeats(&self) -> bool {
        self.repeat != [Period::Never; 2]
    }
}

impl Tree {
    /// What parallax adds to the position of a container's child, given the container's `S` and scroll.
    pub fn shift_at(&self, index: u32, sum: DVec2, scroll: DVec2) -> DVec2 {
        let ratio = self.parts.get::<Plane>(index).map_or(DVec2::ONE, |plane| plane.ratio.as_dvec2());
        (ratio - 1.0) * sum + ratio * scroll
    }

    /// A position of a node with its offset and its parallax shift, given its parent's `S`.
    pub(super) fn shifted_position(&self, index: u32, position: Vec2, parent_sum: DVec2) -> DVec2 {
        let position = position + self.offset(index);
        match self.parts.get::<Parallax>(self.link(index).parent) {
            Some(container) => position.as_dvec2() + self.shift_at(index, parent_sum, container.scroll),
            None => position.as_dvec2(),
        }
    }

    /// `S` for a node. `node` gives the poses to use, and `container_sum` the `S` of a container above it.
    pub(super) fn position_sum(
        &self,
        index: u32,
        node: impl Fn(u32) -> Node,
        container_sum: impl Fn(u32) -> Option<DVec2>,
    ) -> DVec2 {
        let mut sum = DVec2::ZERO;
        for index in self.lineage(index) {
            let position = node(index).position;
            if let Some(above) = container_sum(self.link(index).parent) {
                return sum + self.shifted_position(index, position, above) + above;
            }
            sum += (position + self.offset(index)).as_dvec2();
        }
        sum
    }

    fn set_container(&mut self, index: u32, is_container: bool) {
        self.set_flag(index, Link::CONTAINER, is_container);
        self.sums.remove(index);
        for child in self.offspring(index).collect::<Vec<_>>() {
            self.set_flag(child, Link::SHIFTED, is_container);
        }
    }
}

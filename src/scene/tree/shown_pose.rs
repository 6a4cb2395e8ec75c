//! What is interpolated of a node.

use glam::Vec2;

use super::Node;
use crate::base::geometry::shortest_turn;

/// The fields of a node that are interpolated.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Pose2 {
    pub position: Vec2,
    pub scale: Vec2,
    pub rotation: f32,
}

impl Pose2 {
    pub fn of(node: &Node) -> Self {
        Self { position: node.position, scale: node.scale, rotation: node.rotation }
    }

    /// What to add to `end` to get back to this.
    pub fn way_back_from(self, end: Self) -> Self {
        // A mirror is not a shrinking through nothing, nor is going from 359° to 0° a whole turn.
        let keeps_sign = (self.scale * end.scale).cmpgt(Vec2::ZERO);
        Self {
            position: self.position - end.position,
            scale: Vec2::select(keeps_sign, self.scale - end.scale, Vec2::ZERO),
            rotation: shortest_turn((self.rotation - end.rotation).into()) as f32,
        }
    }

    pub fn is_finite(self) -> bool {
        (self.position + self.scale + self.rotation).is_finite()
    }

    /// Takes a node some share of this way back.
    #[inline]
    pub fn add_to(self, node: &mut Node, share: f32) {
        node.position += self.position * share;
        node.scale += self.scale * share;
        node.rotation += self.rotation * share;
    }
}

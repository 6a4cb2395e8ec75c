//! Converting between the spaces of nodes and the world.

use glam::{Affine2, Vec2};

use super::Scene;
use crate::base::geometry::Rect;
use crate::scene::tree::{NONE, NodeId};

/// # Spaces
///
/// These are never stale: they take in every change made so far, and include parallax. World space is the root's
/// parent's; [`Camera`](crate::Camera) converts between it and the screen.
///
/// Those that return a value panic if the node has been removed.
impl Scene {
    /// The transform from a node's space, whose origin is its anchor, to the world.
    #[track_caller]
    pub fn world_transform(&self, id: NodeId) -> Affine2 {
        self.tree.world(self.live(id))
    }

    /// Where a node's anchor is in the world.
    #[track_caller]
    pub fn world_position(&self, id: NodeId) -> Vec2 {
        self.world_transform(id).translation
    }

    /// Sets a node's position so that its anchor lands on a point of the world. Under a scale of zero it cannot, and
    /// does nothing.
    pub fn set_world_position(&mut self, id: NodeId, position: impl Into<Vec2>) {
        let Some(index) = self.tree.index(id) else { return };
        let parent = self.tree.link(index).parent;
        let above = if parent == NONE { Affine2::IDENTITY } else { self.tree.world(parent) };
        let shift = self.tree.shift(index);
        let local = above.as_daffine2().inverse().transform_point2(position.into().as_dvec2()) - shift;
        if local.is_finite() {
            self.tree.node_mut(index).position = local.as_vec2();
        }
    }

    /// Where a point of a node's space is in the world.
    #[track_caller]
    pub fn to_world(&self, id: NodeId, point: impl Into<Vec2>) -> Vec2 {
        self.world_transform(id).transform_point2(point.into())
    }

    /// Where a point of the world is in a node's space. Under a scale of zero the result is not finite.
    #[track_caller]
    pub fn to_local(&self, id: NodeId, point: impl Into<Vec2>) -> Vec2 {
        self.world_transform(id).as_daffine2().inverse().transform_point2(point.into().as_dvec2()).as_vec2()
    }

    /// The upright rectangle of the world that a node's own picture covers. Without a picture it is a point.
    #[track_caller]
    pub fn bounds(&self, id: NodeId) -> Rect {
        self.local_bounds(self.live(id)).unwrap_or_default().transformed(&self.world_transform(id))
    }

    /// What a node's picture covers of its own space.
    pub(crate) fn local_bounds(&self, index: u32) -> Option<Rect> {
        self.tree.visual(index)?.bounds(self.tree.node(index).anchor)
    }
}

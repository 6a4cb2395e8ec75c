//! Asking about colliders.

use glam::{DAffine2, Vec2};

use super::Scene;
use crate::scene::collision::{Collider, ContactEvent, Convex, Group, Hit, Hitbox};
use crate::scene::tree::{Node, NodeId};

fn placed(hitbox: Hitbox, position: Vec2, rotation: f32) -> Convex {
    let transform: DAffine2 = Node { position, rotation, ..Node::new() }.transform().as_daffine2();
    Convex::local(hitbox).transformed(&transform)
}

/// # Colliders
///
/// The queries are in world space, find the enabled colliders of the given groups, and see every change made so far.
/// They take `&mut self` because they bring an index up to date.
impl Scene {
    /// Moves a node at once, so that its colliders and those of its descendants hit nothing on the way,
    /// and it is not drawn on the way between two fixed steps.
    /// Writing `position` in [`update`](crate::Screen::update) counts as motion instead.
    pub fn teleport(&mut self, id: NodeId, position: impl Into<Vec2>) {
        if let Some(index) = self.tree.index(id) {
            self.tree.teleporting(|tree| tree.node_mut(index).position = position.into());
            self.tree.cut_interpolation(index);
            self.cut_trails(index);
        }
    }

    /// The nodes that one was in contact with when contacts were last worked out, and that are still there.
    pub fn touching(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        self.collisions.touching(id).filter(move |&other| self.contains(id) && self.contains(other))
    }

    /// The nodes whose colliders contain a point.
    pub fn colliders_at(&mut self, point: impl Into<Vec2>, groups: Group) -> Vec<NodeId> {
        self.overlapping(Hitbox::Circle(0.0), point, 0.0, groups)
    }

    /// The nodes whose colliders overlap a shape, which is at a position and turned by degrees clockwise.
    pub fn overlapping(
        &mut self,
        hitbox: Hitbox,
        position: impl Into<Vec2>,
        rotation: f32,
        groups: Group,
    ) -> Vec<NodeId> {
        self.collisions.overlapping(&mut self.tree, placed(hitbox, position.into(), rotation), groups)
    }

    /// The first collider on the line from one point to another.
    pub fn cast_ray(&mut self, from: impl Into<Vec2>, to: impl Into<Vec2>, groups: Group) -> Option<Hit> {
        self.cast_shape(Hitbox::Circle(0.0), from, to, 0.0, groups)
    }

    /// The first collider that a shape, turned by degrees clockwise, meets as it slides from one point to another.
    pub fn cast_shape(
        &mut self,
        hitbox: Hitbox,
        from: impl Into<Vec2>,
        to: impl Into<Vec2>,
        rotation: f32,
        groups: Group,
    ) -> Option<Hit> {
        let (from, to) = (from.into(), to.into());
        self.collisions.cast(&mut self.tree, placed(hitbox, from, rotation), to.as_dvec2() - from.as_dvec2(), groups)
    }

    /// The collider whose outline is nearest to a point, or that the point is deepest in.
    pub fn nearest(&mut self, point: impl Into<Vec2>, groups: Group) -> Option<Hit> {
        self.collisions.nearest(&mut self.tree, point.into().as_dvec2(), groups)
    }

    pub(crate) fn next_contact(&mut self) -> Option<ContactEvent> {
        let tree = &self.tree;
        let collider = |id| tree.parts.get::<Collider>(tree.index(id)?);
        self.collisions.next_event(|id| tree.is_unchanged() || collider(id).is_some_and(|collider| collider.enabled))
    }
}

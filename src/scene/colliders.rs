//! Asking about colliders.

use glam::Vec2;

use super::Scene;
use crate::base::error::Error;
use crate::scene::collision::{Collider, Contact, ContactEvent, Convex, Figure, Group, Hit, Hitbox};
use crate::scene::tree::{Node, NodeId};

/// # Colliders
///
/// The queries are in world space, find the enabled colliders of the given groups, and see every change made so far.
/// They take `&mut self` because they bring an index up to date. One whose shape is [`Hitbox::Polygon`] or
/// [`Hitbox::Tiles`] finds nothing, and the frame returns an [`Error::BadValue`].
impl Scene {
    /// Moves a node at once, so that its colliders and those of its descendants hit nothing on the way,
    /// and it is not drawn on the way between two fixed steps.
    /// Writing `position` in [`update`](crate::Screen::update) counts as motion instead.
    pub fn teleport(&mut self, id: NodeId, position: impl Into<Vec2>) {
        if let Some(index) = self.tree.index(id) {
            self.tree.teleporting(|tree| tree.node_mut(index).position = position.into());
            self.tree.cut_interpolation(index);
            self.cut_trails(index);
            self.lose_footing(index);
        }
    }

    /// The nodes that one was in contact with when contacts were last worked out, and that are still there.
    pub fn touching(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let solved = self.solver_contacts(id).map(move |contact| contact.seen_from(id).b);
        self.collisions.touching(id).chain(solved).filter(move |&other| self.contains(id) && self.contains(other))
    }

    /// How two colliders touch now, whatever their groups, if they do. `a` and `b` are in the order given, and the depth
    /// is how far they are in each other. For solids of which one is a dynamic body, it is as of the last step.
    pub fn contact_between(&self, a: NodeId, b: NodeId) -> Option<Contact> {
        let side = |id| {
            let (index, collider) =
                (self.tree.index(id)?, self.part::<Collider>(id).filter(|collider| collider.enabled)?);
            let world = Some(self.tree.world(index).as_daffine2()).filter(|world| world.is_finite())?;
            Some((Figure::of(&self.tree, index, collider.hitbox, world)?, collider.group))
        };
        let ((first, first_group), (second, second_group)) = (side(a)?, side(b).filter(|_| a != b)?);
        let solved = self.solver_contact(a, b).map(|contact| contact.seen_from(a));
        let overlap = || first.meeting(&second, 1.0).filter(|meeting| meeting.gap <= 0.0);
        solved.or_else(|| Some(Contact::new([a, b], [first_group, second_group], overlap()?)))
    }

    /// The [`contact_between`](Self::contact_between) a node, which is `a`, and each that it is
    /// [`touching`](Self::touching).
    pub fn contacts(&self, id: NodeId) -> impl Iterator<Item = Contact> {
        self.touching(id).filter_map(move |other| self.contact_between(id, other))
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
        let shape = self.query_shape("overlapping", hitbox, position.into(), rotation);
        shape.map_or_else(Vec::new, |shape| self.collisions.overlapping(&mut self.tree, shape, groups))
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
        let shape = self.query_shape("cast_shape", hitbox, from, rotation)?;
        self.collisions.cast(&mut self.tree, shape, to.as_dvec2() - from.as_dvec2(), groups)
    }

    /// The collider whose outline is nearest to a point, or that the point is deepest in.
    pub fn nearest(&mut self, point: impl Into<Vec2>, groups: Group) -> Option<Hit> {
        self.collisions.nearest(&mut self.tree, point.into().as_dvec2(), groups)
    }

    fn query_shape(&mut self, query: &str, hitbox: Hitbox, position: Vec2, rotation: f32) -> Option<Convex> {
        let Some(shape) = Convex::local(hitbox) else {
            let cause = format!("Hitbox::{hitbox:?} means a part of a node; use a circle, a capsule or a rectangle");
            self.fail(Error::bad_value(query, cause));
            return None;
        };
        Some(shape.transformed(&Node { position, rotation, ..Node::new() }.transform().as_daffine2()))
    }

    pub(crate) fn next_contact(&mut self) -> Option<ContactEvent> {
        if let Some(parting) = self.next_solver_parting() {
            return Some(parting);
        }
        let tree = &self.tree;
        let is_active = |id| tree.is_unchanged() || Collider::is_active(tree, id);
        self.collisions.next_event(is_active).or_else(|| self.next_solver_event())
    }
}

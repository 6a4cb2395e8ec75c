//! All that decides what the solver has of one collider.

use glam::{DAffine2, DVec2};
use rapier2d::prelude::{CoefficientCombineRule, ColliderBuilder, ColliderHandle, PhysicsWorld, RigidBodyHandle};

use super::bodies::Bodies;
use super::convert::LARGEST;
use super::filters::{Filters, ONE_WAY, Traits};
use super::pieces::Piece;
use crate::scene::collision::{Body, BodyKind, Collider, Figure, Hitbox, Polygon, Surface};
use crate::scene::tree::{NodeId, Tree};
use crate::scene::visual::Finish;

/// A collider that belongs to a body. While this stays equal, and its tiles do, its pieces in the solver are right.
#[derive(Clone, PartialEq)]
pub(super) struct Solid {
    pub id: NodeId,
    pub collider: Collider,
    polygon: Option<Polygon>,
    surface: Surface,
    /// The slot of its body.
    pub owner: u32,
    pub body: RigidBodyHandle,
    pub kind: BodyKind,
    /// From its node's space to its body's frame.
    pub to_body: DAffine2,
}

impl Solid {
    /// Of a node, if that has a collider which is enabled, solid, of a body in the simulation, and within range.
    pub fn of(tree: &Tree, index: u32, bodies: &Bodies) -> Option<Self> {
        let collider = *tree.parts.get::<Collider>(index).filter(|collider| collider.enabled && !collider.sensor)?;
        let (owner, _) = Body::owner(tree, index)?;
        let body = bodies.get(owner).filter(|body| !body.is_out)?;
        let mut to_owner = DAffine2::IDENTITY;
        for node in tree.lineage(index).take_while(|&above| above != owner).map(|above| tree.node(above)) {
            to_owner = (!node.looks_nan()).then(|| node.transform().as_daffine2() * to_owner)?;
        }
        let solid = Self {
            id: tree.id(index),
            collider,
            polygon: tree.parts.get::<Polygon>(index).filter(|_| collider.hitbox == Hitbox::Polygon).cloned(),
            surface: Surface::of(tree, index),
            owner,
            body: body.handle,
            kind: body.known.kind,
            to_body: DAffine2::from_mat2(body.form) * to_owner,
        };
        let bounds = solid.figure(tree)?.bounds();
        let is_in_range = (bounds.min.abs() + bounds.max.abs()).cmple(DVec2::splat(f64::from(LARGEST) / 1e3)).all();
        (solid.to_body.is_finite() && is_in_range).then_some(solid)
    }

    /// Whether its node still has a solid collider, of the same body and kind of body.
    pub fn is_still_solid(&self, tree: &Tree) -> bool {
        let collider = tree.index(self.id).and_then(|index| tree.parts.get::<Collider>(index));
        collider.is_some_and(|collider| collider.enabled && !collider.sensor)
            && Body::owner(tree, self.id.index)
                .is_some_and(|(owner, body)| (owner, body.kind) == (self.owner, self.kind))
    }

    /// In its body's frame.
    pub fn figure<'a>(&self, tree: &'a Tree) -> Option<Figure<'a>> {
        Figure::of(tree, self.id.index, self.collider.hitbox, self.to_body)
    }

    /// Where the solver has it.
    pub fn figure_in_world<'a>(&self, tree: &'a Tree, bodies: &Bodies) -> Option<Figure<'a>> {
        Figure::of(tree, self.id.index, self.collider.hitbox, bodies.get(self.owner)?.frame.transform() * self.to_body)
    }

    /// Whether it is a tile layer that is kept by block. That of a dynamic body is one shape.
    pub fn is_terrain(&self) -> bool {
        self.collider.hitbox == Hitbox::Tiles && self.kind != BodyKind::Dynamic
    }

    pub fn up(&self) -> DVec2 {
        self.to_body.matrix2.y_axis.normalize_or_zero()
    }

    pub fn traits(&self) -> Traits {
        Traits {
            group: self.collider.group,
            hits: self.collider.hits,
            up: self.up().as_vec2(),
            speed: self.surface.speed,
        }
    }

    /// Gives the solver a piece of this. It has no mass, since its body's is spread over all of them together.
    pub fn insert(
        &self,
        (pose, shape): Piece,
        finish: Finish,
        filters: &mut Filters,
        world: &mut PhysicsWorld,
    ) -> ColliderHandle {
        let own = self.surface;
        let surface = own
            .friction(finish.friction.unwrap_or(own.friction))
            .bounce(finish.bounce.unwrap_or(own.bounce))
            .in_range();
        let mut piece = ColliderBuilder::new(shape)
            .position(pose)
            .density(0.0)
            .friction(surface.friction)
            .friction_combine_rule(CoefficientCombineRule::GeometricMean)
            .restitution(surface.bounce)
            .restitution_combine_rule(CoefficientCombineRule::Max)
            .user_data(u128::from(self.id.index) | if finish.one_way { ONE_WAY } else { 0 })
            .build();
        filters.fit(&mut piece);
        let handle = world.insert_collider(piece, Some(self.body));
        let place = handle.into_raw_parts().0 as usize;
        filters.slots.resize(filters.slots.len().max(place + 1), 0);
        filters.slots[place] = self.id.index;
        handle
    }
}

//! Where and how hard two solids met in the last step, from the solver's manifolds.

use glam::DVec2;
use rapier2d::prelude::{
    ColliderHandle, Contact as ManifoldPoint, ContactManifold, ContactPair, NEW_CONTACT_BIT, PhysicsWorld, Pose,
};

use super::convert::point;
use super::shapes::Shapes;
use crate::scene::collision::{Contact, Meeting};

#[derive(Clone, Copy)]
pub(super) struct Reading {
    impulse: f64,
    pub meeting: Meeting,
}

/// The points of a pair that the solver was given.
#[inline]
pub(super) fn solved_points(pair: &ContactPair) -> impl Iterator<Item = (&ContactManifold, &ManifoldPoint)> {
    pair.manifolds().iter().flat_map(|manifold| {
        let places = manifold.data.solver_contacts.iter().map(|solved| solved.contact_id[0] & !NEW_CONTACT_BIT);
        places.filter_map(move |place| Some((manifold, manifold.points.get(place as usize)?)))
    })
}

impl Reading {
    /// The points are taken where they now are. The distances that rapier keeps may be steps old.
    pub fn of(pair: &ContactPair, world: &PhysicsWorld) -> Option<Self> {
        let place = |piece: ColliderHandle, within: Option<&Pose>, local| -> DVec2 {
            point(world.colliders[piece].position() * within.map_or(local, |pose| pose * local))
        };
        let readings = solved_points(pair).map(|(manifold, contact)| {
            let first = place(pair.collider1, manifold.subshape_pos1(), contact.local_p1);
            let second = place(pair.collider2, manifold.subshape_pos2(), contact.local_p2);
            let normal = point(manifold.data.normal);
            let meeting = Meeting { gap: (second - first).dot(normal), normal, point: first.midpoint(second) };
            Self { impulse: contact.data.impulse.into(), meeting }
        });
        readings.reduce(Self::merge)
    }

    /// Of two points together. Their place is the mean by impulse, or with none that of the deeper.
    fn merge(self, other: Self) -> Self {
        let (mine, theirs, impulse) = (self.meeting, other.meeting, self.impulse + other.impulse);
        let weight = if impulse > 0.0 { other.impulse / impulse } else { f64::from(u8::from(theirs.gap < mine.gap)) };
        let normal = if weight > 0.5 { theirs.normal } else { mine.normal };
        Self {
            impulse,
            meeting: Meeting { gap: mine.gap.min(theirs.gap), normal, point: mine.point.lerp(theirs.point, weight) },
        }
    }
}

/// Between the solid of a dynamic body and another, by their slots, if the solver has them within reach of each other.
pub(super) fn contact_between([owner, other]: [u32; 2], shapes: &Shapes, world: &PhysicsWorld) -> Option<Contact> {
    let (piece, solids) = (shapes.piece(owner)?, [shapes.solid(owner)?, shapes.solid(other)?]);
    let pairs = world.narrow_phase.contact_pairs_with(piece);
    let readings =
        pairs.filter(|pair| [pair.collider1, pair.collider2].iter().any(|&piece| shapes.slot_of(piece) == other));
    let readings = readings.filter_map(|pair| {
        let mut reading = Reading::of(pair, world)?;
        reading.meeting.normal *= if pair.collider1 == piece { 1.0 } else { -1.0 };
        Some(reading)
    });
    let Reading { impulse, meeting } = readings.reduce(Reading::merge)?;
    let mut contact = Contact::new(solids.map(|solid| solid.id), solids.map(|solid| solid.collider.group), meeting);
    (contact.impulse, contact.time) = (impulse as f32, world.integration_parameters.dt);
    Some(contact)
}

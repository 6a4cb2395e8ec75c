//! The contacts of solids of which one is dynamic, from the solver's pairs.
//!
//! rapier's own events come at its prediction distance, before two bodies touch, and carry no impulse. Here a contact
//! begins at its first impulse or once it is deep, and ends when the two are clearly apart.

use std::collections::{BTreeSet, VecDeque};

use glam::DVec2;
use rapier2d::prelude::{ContactPair, NEW_CONTACT_BIT, PhysicsWorld, Pose};

use super::bodies::Bodies;
use super::convert::point;
use super::shapes::Shapes;
use crate::scene::collision::{BodyKind, Contact, ContactEvent, Meeting};
use crate::scene::tree::{NodeId, Store};

/// Meters. A contact begins this deep without an impulse, and ends this far apart.
const DEEP: f64 = 0.005;
const APART: f64 = 0.02;

/// What one step came to between two colliders.
#[derive(Clone, Copy)]
struct Reading {
    other: u32,
    impulse: f64,
    /// The normal is from the owner to the other.
    meeting: Meeting,
}

impl Reading {
    /// Takes in another point of the same two. Their place is the mean by impulse, or with none that of the deeper.
    fn merge(&mut self, other: Self) {
        let (mine, theirs, impulse) = (self.meeting, other.meeting, self.impulse + other.impulse);
        let weight = if impulse > 0.0 { other.impulse / impulse } else { f64::from(u8::from(theirs.gap < mine.gap)) };
        let normal = if weight > 0.5 { theirs.normal } else { mine.normal };
        self.meeting = Meeting { gap: mine.gap.min(theirs.gap), normal, point: mine.point.lerp(theirs.point, weight) };
        self.impulse = impulse;
    }
}

/// A pair is kept by its **owner**: the one that is dynamic, or if both are, that with the lower slot. So only the pairs
/// of bodies that are awake are looked at.
#[derive(Default)]
pub(crate) struct Touches {
    /// By the owner's slot, in order of the other's. `a` is the owner.
    owned: Store<Vec<Contact>>,
    /// The slots of each pair, the owner's last.
    by_other: BTreeSet<[u32; 2]>,
    events: VecDeque<ContactEvent>,
    /// The ends of those whose colliders have ceased to be solids. The sweep may have a beginning for the same pair.
    pub partings: VecDeque<ContactEvent>,
    readings: Vec<Reading>,
    spare: Vec<Contact>,
}

impl Touches {
    pub fn is_empty(&self) -> bool {
        self.by_other.is_empty() && self.events.is_empty() && self.partings.is_empty()
    }

    fn find(&self, owner: u32, other: u32) -> Option<(usize, &Contact)> {
        let owned = self.owned.get(owner)?;
        owned.binary_search_by_key(&other, |contact| contact.b.index).ok().map(|place| (place, &owned[place]))
    }

    /// The contacts of a collider, as of the last step.
    pub fn of(&self, node: NodeId) -> impl Iterator<Item = &Contact> {
        let others = self.by_other.range([node.index, 0]..=[node.index, u32::MAX]);
        let all = others
            .filter_map(|&[other, owner]| Some(self.find(owner, other)?.1))
            .chain(self.owned.get(node.index).into_iter().flatten());
        all.filter(move |contact| contact.a == node || contact.b == node)
    }

    pub fn between(&self, a: NodeId, b: NodeId) -> Option<&Contact> {
        let (_, contact) = self.find(a.index, b.index).or_else(|| self.find(b.index, a.index))?;
        ([contact.a, contact.b] == [a, b] || [contact.b, contact.a] == [a, b]).then_some(contact)
    }

    fn take(&mut self, owner: u32, other: u32) -> Option<Contact> {
        let (place, _) = self.find(owner, other)?;
        self.by_other.remove(&[other, owner]);
        Some(self.owned.get_mut(owner)?.remove(place))
    }

    pub(super) fn end_all_of(&mut self, node: NodeId) {
        let pairs: Vec<_> = self.of(node).map(|contact| [contact.a.index, contact.b.index]).collect();
        for [owner, other] in pairs {
            let ended = self.take(owner, other).map(ending);
            self.partings.extend(ended);
        }
    }

    /// The next event. A beginning is withheld if either node is gone or disabled by now, and the contact is forgotten.
    pub fn next_event(&mut self, is_active: impl Fn(NodeId) -> bool) -> Option<ContactEvent> {
        loop {
            let event @ ContactEvent { began, contact } = self.events.pop_front()?;
            if !began || (is_active(contact.a) && is_active(contact.b)) {
                return Some(event);
            }
            self.take(contact.a.index, contact.b.index);
        }
    }

    pub(super) fn read(&mut self, bodies: &Bodies, shapes: &mut Shapes, world: &PhysicsWorld, seconds: f32) {
        for body in bodies.awake.iter().filter_map(|&index| bodies.get(index)).filter(|body| body.is_dynamic()) {
            // The pairs of a body that has just gone to sleep were not solved, and stay as they were.
            let solid = &world.bodies[body.handle];
            for &piece in solid.colliders().iter().filter(|_| !solid.is_sleeping()) {
                let index = world.colliders[piece].user_data as u32;
                self.readings.clear();
                for pair in world.narrow_phase.contact_pairs_with(piece).filter(|pair| pair.has_any_active_contact()) {
                    let is_first = pair.collider1 == piece;
                    let other =
                        world.colliders[if is_first { pair.collider2 } else { pair.collider1 }].user_data as u32;
                    if other > index || shapes.solid(other).is_some_and(|other| other.kind != BodyKind::Dynamic) {
                        self.readings.extend(reading(pair, is_first, other, world));
                    }
                }
                self.readings.sort_by_key(|reading| reading.other);
                self.readings.dedup_by(|next, kept| {
                    if next.other == kept.other {
                        kept.merge(*next);
                    }
                    next.other == kept.other
                });
                self.compare(index, shapes, world.integration_parameters.length_unit.into(), seconds);
            }
        }
    }

    /// Goes through a collider's readings and the contacts that it had, both in order.
    fn compare(&mut self, index: u32, shapes: &mut Shapes, meter: f64, seconds: f32) {
        let Some((id, group, body)) = shapes.solid(index).map(|solid| (solid.id, solid.collider.group, solid.owner))
        else {
            return;
        };
        if self.owned.get(index).is_none() {
            self.owned.insert(index, Vec::new());
        }
        let Some(now) = self.owned.get_mut(index) else { return };
        std::mem::swap(now, &mut self.spare);
        now.clear();
        let had = |other: u32| self.spare.binary_search_by_key(&other, |contact| contact.b.index).is_ok();
        for &Reading { other, impulse, meeting } in &self.readings {
            let is_touching = impulse > 0.0 || meeting.gap <= if had(other) { APART } else { -DEEP } * meter;
            let Some(solid) = shapes.solid(other).filter(|_| is_touching) else { continue };
            let mut contact = Contact::new([id, solid.id], [group, solid.collider.group], meeting);
            (contact.impulse, contact.time) = (impulse as f32, seconds);
            now.push(contact);
            if !had(other) {
                self.by_other.insert([other, index]);
                self.events.push_back(ContactEvent { began: true, contact });
            }
        }
        for &old in
            self.spare.iter().filter(|old| now.binary_search_by_key(&old.b.index, |contact| contact.b.index).is_err())
        {
            self.by_other.remove(&[old.b.index, index]);
            self.events.push_back(ending(old));
            // It may have been squeezed through the outline.
            if shapes.solid(old.b.index).is_some_and(|solid| solid.is_terrain()) {
                shapes.suspects.push(body);
            }
        }
    }
}

fn ending(mut contact: Contact) -> ContactEvent {
    (contact.depth, contact.impulse) = (0.0, 0.0);
    ContactEvent { began: false, contact }
}

/// The points of a pair that the solver was given, where they are now. The distances that it keeps may be steps old.
fn reading(pair: &ContactPair, owner_is_first: bool, other: u32, world: &PhysicsWorld) -> Option<Reading> {
    let poses = [pair.collider1, pair.collider2].map(|piece| world.colliders[piece].position());
    let mut all = None::<Reading>;
    for manifold in pair.manifolds() {
        let normal = point(manifold.data.normal);
        let place = |side: usize, within: Option<&Pose>, local| -> DVec2 {
            point(poses[side] * within.map_or(local, |pose| pose * local))
        };
        for used in &manifold.data.solver_contacts {
            let Some(contact) = manifold.points.get((used.contact_id[0] & !NEW_CONTACT_BIT) as usize) else { continue };
            let (first, second) = (
                place(0, manifold.subshape_pos1(), contact.local_p1),
                place(1, manifold.subshape_pos2(), contact.local_p2),
            );
            let meeting = Meeting {
                gap: (second - first).dot(normal),
                normal: if owner_is_first { normal } else { -normal },
                point: first.midpoint(second),
            };
            let reading = Reading { other, impulse: contact.data.impulse.into(), meeting };
            match &mut all {
                Some(all) => all.merge(reading),
                None => all = Some(reading),
            }
        }
    }
    all
}

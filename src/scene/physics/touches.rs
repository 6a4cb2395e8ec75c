//! The contacts of solids of which one is dynamic, from the solver's pairs.
//!
//! rapier's own events come at its prediction distance, before two bodies touch, and carry no impulse. Here a contact
//! begins at its first impulse or once it is deep, and ends when the two are clearly apart.

use std::collections::{BTreeSet, VecDeque};

use rapier2d::prelude::{ContactPair, PhysicsWorld};

use super::bodies::Bodies;
use super::readings::{Reading, contact_between, solved_points};
use super::shapes::Shapes;
use super::solid::Solid;
use crate::base::bitset::Bits;
use crate::scene::collision::{BodyKind, Contact, ContactEvent};
use crate::scene::tree::{NodeId, Store, Tree};

/// Meters. A contact begins this deep without an impulse, and ends this far apart.
const DEEP: f64 = 0.005;
const APART: f64 = 0.02;

/// Two colliders that the solver has within reach of each other: the owner's slot in the high half, then the other's, and
/// in the lowest bit whether they are only near, which keeps a contact and does not begin one.
#[derive(Clone, Copy)]
struct Nearness(u64);

impl Nearness {
    fn new(owner: u32, other: u32, is_only_near: bool) -> Self {
        Self(u64::from(owner) << 32 | u64::from(other) << 1 | u64::from(is_only_near))
    }

    fn owner(self) -> u32 {
        (self.0 >> 32) as u32
    }

    fn other(self) -> u32 {
        self.0 as u32 >> 1
    }

    fn is_only_near(self) -> bool {
        self.0 & 1 != 0
    }
}

/// A pair is kept by its **owner**: the one that is dynamic, or if both are, that with the lower slot. So only the pairs
/// of bodies that are awake are looked at.
#[derive(Default)]
pub(crate) struct Touches {
    /// By the owner's slot, in order of the other's, as they began. `a` is the owner.
    owned: Store<Vec<Contact>>,
    /// The slots of each pair, the owner's last.
    by_other: BTreeSet<[u32; 2]>,
    events: VecDeque<ContactEvent>,
    /// The ends of those whose colliders have ceased to be solids. The sweep may have a beginning for the same pair.
    pub partings: VecDeque<ContactEvent>,
    /// The buffers of `read`: the slots of the solids of awake bodies, as a list and as a set, and their [`Nearness`]es.
    awake: Vec<u32>,
    is_awake: Bits,
    near: Vec<u64>,
}

impl Touches {
    pub fn is_empty(&self) -> bool {
        self.by_other.is_empty() && self.events.is_empty() && self.partings.is_empty()
    }

    fn find(&self, owner: u32, other: u32) -> Option<(usize, &Contact)> {
        let owned = self.owned.get(owner)?;
        owned.binary_search_by_key(&other, |contact| contact.b.index).ok().map(|place| (place, &owned[place]))
    }

    /// The contacts of a collider, as they began.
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

    pub(super) fn read(&mut self, tree: &Tree, bodies: &Bodies, shapes: &mut Shapes, world: &PhysicsWorld) {
        self.awake.drain(..).for_each(|index| self.is_awake.remove(index));
        // The pairs of a body that has just gone to sleep were not solved, and stay as they were.
        for body in bodies
            .awake
            .iter()
            .filter_map(|&index| bodies.get(index))
            .filter(|body| body.is_dynamic() && !body.known.is_asleep)
        {
            self.awake.extend(world.bodies[body.handle].colliders().iter().map(|&piece| shapes.slot_of(piece)));
        }
        self.awake.sort_unstable();
        for &index in &self.awake {
            self.is_awake.reach(index);
            self.is_awake.insert(index);
        }

        let mut near = std::mem::take(&mut self.near);
        near.clear();
        // Going through all the pairs in order of memory is several times as fast, for each, as going from body to body.
        if 8 * self.awake.len() > world.colliders.len() {
            near.extend(
                world.narrow_phase.contact_pairs().filter_map(|pair| Some(self.nearness(pair, shapes, world)?.0)),
            );
        } else {
            let pairs = self
                .awake
                .iter()
                .filter_map(|&index| shapes.piece(index))
                .flat_map(|piece| world.narrow_phase.contact_pairs_with(piece));
            near.extend(pairs.filter_map(|pair| Some(self.nearness(pair, shapes, world)?.0)));
        }
        near.sort_unstable();
        near.dedup_by_key(|nearness| *nearness >> 1);
        let mut rest = &near[..];
        for at in 0..self.awake.len() {
            let count = rest.iter().take_while(|&&nearness| Nearness(nearness).owner() == self.awake[at]).count();
            self.compare(self.awake[at], rest.split_off(..count).unwrap_or_default(), tree, bodies, shapes, world);
        }
        self.near = near;
    }

    #[inline]
    fn nearness(&self, pair: &ContactPair, shapes: &Shapes, world: &PhysicsWorld) -> Option<Nearness> {
        let [a, b] = [pair.collider1, pair.collider2].map(|piece| shapes.slot_of(piece));
        let (low, high) = (a.min(b), a.max(b));
        let is_dynamic = |index| {
            self.is_awake.contains(index) || shapes.solid(index).is_some_and(|solid| solid.kind == BodyKind::Dynamic)
        };
        let (owner, other) = if is_dynamic(low) { (low, high) } else { (high, low) };
        if !self.is_awake.contains(owner) {
            return None;
        } else if solved_points(pair).any(|(_, contact)| contact.data.impulse > 0.0) {
            return Some(Nearness::new(owner, other, false));
        }
        let gap = Reading::of(pair, world)?.meeting.gap / f64::from(world.integration_parameters.length_unit);
        (gap <= APART).then(|| Nearness::new(owner, other, gap > -DEEP))
    }

    /// Goes through what is near a collider and the contacts that it had, both in order.
    fn compare(
        &mut self,
        index: u32,
        near: &[u64],
        tree: &Tree,
        bodies: &Bodies,
        shapes: &mut Shapes,
        world: &PhysicsWorld,
    ) {
        let had = self.owned.get(index).map_or(&[][..], Vec::as_slice);
        if had.iter().map(|contact| contact.b.index).eq(near.iter().map(|&nearness| Nearness(nearness).other())) {
            return;
        }
        let mut contacts = self.owned.remove(index).unwrap_or_default();
        contacts.retain(|&old| {
            let goes_on = near.binary_search_by_key(&old.b.index, |&nearness| Nearness(nearness).other()).is_ok();
            if !goes_on {
                self.by_other.remove(&[old.b.index, index]);
                self.events.push_back(ending(parted(
                    old,
                    tree,
                    bodies,
                    shapes,
                    world.integration_parameters.length_unit,
                )));
                // It may have been squeezed through the outline.
                if shapes.solid(old.b.index).is_some_and(Solid::is_terrain) {
                    shapes.suspects.extend(shapes.solid(index).map(|solid| solid.owner));
                }
            }
            goes_on
        });
        for nearness in near.iter().map(|&nearness| Nearness(nearness)).filter(|nearness| !nearness.is_only_near()) {
            if let Err(place) = contacts.binary_search_by_key(&nearness.other(), |contact| contact.b.index)
                && let Some(contact) = contact_between([index, nearness.other()], shapes, world)
            {
                contacts.insert(place, contact);
                self.by_other.insert([nearness.other(), index]);
                self.events.push_back(ContactEvent { began: true, contact });
            }
        }
        self.owned.insert(index, contacts);
    }
}

fn ending(mut contact: Contact) -> ContactEvent {
    (contact.depth, contact.impulse) = (0.0, 0.0);
    ContactEvent { began: false, contact }
}

/// A contact that is over, where its two colliders are now nearest. If they are far apart, it is where it began.
fn parted(mut contact: Contact, tree: &Tree, bodies: &Bodies, shapes: &Shapes, meter: f32) -> Contact {
    let [a, b] = [contact.a, contact.b].map(|node| shapes.solid(node.index)?.figure_in_world(tree, bodies));
    if let Some(meeting) = a.zip(b).and_then(|(a, b)| a.meeting(&b, meter.into())) {
        (contact.point, contact.normal) = (meeting.point.as_vec2(), meeting.normal.as_vec2());
    }
    contact
}

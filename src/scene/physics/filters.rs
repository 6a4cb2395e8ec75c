//! What rapier asks of the engine about a pair: whether its groups meet, and what is one-way or a belt.

use glam::{DVec2, Vec2};
use rapier2d::prelude::{
    ActiveHooks, Collider, ContactModificationContext, Group as Lanes, InteractionGroups, InteractionTestMode,
    PairFilterContext, PhysicsHooks, SolverFlags,
};

use super::convert::{point, vector};
use crate::scene::collision::{Group, LEAST_TOP};
use crate::scene::tree::Store;

/// Set in a piece's `user_data`, above its collider's slot.
pub(super) const ONE_WAY: u128 = 1 << 32;
/// The lane of all the groups that have none of their own.
const SHARED_LANE: usize = 31;

/// What the solver's pieces of one collider have in common.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Traits {
    pub group: Group,
    pub hits: Group,
    /// Its node's up, in its body's frame.
    pub up: Vec2,
    /// Of a belt.
    pub speed: f32,
}

/// rapier has 32 groups, here called lanes, and filters by them before it makes a pair. The first 31 groups to be used get
/// a lane each. The rest share the last, and are told apart by a hook.
#[derive(Default)]
pub(super) struct Filters {
    /// By slot.
    pub traits: Store<Traits>,
    /// By the place of a piece in the solver: the slot of its collider. The piece has that too, but is far larger to fetch.
    pub slots: Vec<u32>,
    lanes: Vec<Group>,
    /// How deep a body may be in the top of something one-way that it has only just met, beyond what its speed explains.
    pub allowance: f32,
    pub seconds: f32,
}

impl Filters {
    /// Gives lanes to the groups of a collider. Returns whether any is new, which changes those of every collider.
    pub fn admit(&mut self, group: Group) -> bool {
        let count = self.lanes.len();
        // One that is in nearly every group would use up the lanes.
        for single in group.each().filter(|_| group.each().count() <= 8) {
            if self.lanes.len() < SHARED_LANE && !self.lanes.contains(&single) {
                self.lanes.push(single);
            }
        }
        self.lanes.len() > count
    }

    fn fold(&self, groups: Group) -> Lanes {
        let (mut lanes, mut laned) = (0, Group::NONE);
        for (lane, &single) in self.lanes.iter().enumerate() {
            lanes |= u32::from(groups.intersects(single)) << lane;
            laned = laned | single;
        }
        Lanes::from_bits_retain(lanes | u32::from(groups.intersects(!laned)) << SHARED_LANE)
    }

    /// Whether either of two pieces hits the other.
    pub fn meet(&self, a: &Collider, b: &Collider) -> bool {
        let [a, b] = [a, b].map(|piece| self.traits.get(piece.user_data as u32));
        a.zip(b).is_some_and(|(a, b)| a.hits.intersects(b.group) || b.hits.intersects(a.group))
    }

    /// Sets the lanes and the hooks of a piece. Only what needs a hook has one, since a pair with any is never reused.
    pub fn fit(&self, piece: &mut Collider) {
        let Some(traits) = self.traits.get(piece.user_data as u32) else { return };
        let lanes = InteractionGroups::new(self.fold(traits.group), self.fold(traits.hits), InteractionTestMode::Or);
        let mut hooks = ActiveHooks::empty();
        hooks.set(ActiveHooks::FILTER_CONTACT_PAIRS, lanes.memberships.bits() >> SHARED_LANE != 0);
        hooks.set(ActiveHooks::MODIFY_SOLVER_CONTACTS, piece.user_data & ONE_WAY != 0 || traits.speed != 0.0);
        piece.set_collision_groups(lanes);
        piece.set_active_hooks(hooks);
    }
}

impl PhysicsHooks for Filters {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        self.meet(&pair.colliders[pair.collider1], &pair.colliders[pair.collider2]).then(SolverFlags::default)
    }

    fn modify_solver_contacts(&self, pair: &mut ContactModificationContext) {
        const UNDECIDED: u32 = 0;
        const STOPS: u32 = 1;
        const LETS_THROUGH: u32 = 2;

        let (bodies, pieces) = (pair.bodies, [pair.collider1, pair.collider2].map(|piece| &pair.colliders[piece]));
        let [Some(first), Some(second)] =
            pieces.map(|piece| self.traits.get(piece.user_data as u32).zip(bodies.get(piece.parent()?)))
        else {
            return;
        };
        let Some(manifold) = pair.rigid_mut() else { return };
        let normal = point(*manifold.normal);
        for contact in manifold.solver_contacts.iter_mut() {
            contact.tangent_velocity = vector(-normal.perp() * f64::from(first.0.speed + second.0.speed));
        }

        let sides = [(pieces[0], first, normal), (pieces[1], second, -normal)];
        let mut one_way = sides.iter().filter(|(piece, ..)| piece.user_data & ONE_WAY != 0).peekable();
        if one_way.peek().is_none() {
            return;
        }
        let is_top = |(_, (traits, body), outwards): &(_, (&Traits, &rapier2d::prelude::RigidBody), DVec2)| {
            point(*body.rotation() * vector(traits.up)).dot(*outwards) > LEAST_TOP
        };
        let is_on_top = one_way.all(is_top);
        let has_just_come = manifold.solver_contacts.iter().all(|contact| {
            let closing = (first.1.velocity_at_point(contact.anchor1) - second.1.velocity_at_point(contact.anchor2))
                .dot(*manifold.normal);
            -contact.dist
                <= if *manifold.user_data == LETS_THROUGH {
                    0.0
                } else {
                    self.allowance + 1.5 * closing.max(0.0) * self.seconds
                }
        });
        *manifold.user_data = match manifold.solver_contacts.is_empty() {
            true => UNDECIDED,
            false if is_on_top && (*manifold.user_data == STOPS || has_just_come) => STOPS,
            false => LETS_THROUGH,
        };
        if *manifold.user_data == LETS_THROUGH {
            manifold.solver_contacts.clear();
        }
    }
}

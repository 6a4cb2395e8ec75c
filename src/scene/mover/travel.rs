//! How the colliders that movers meet have been moving.

use glam::{Affine2, DVec2};

use crate::scene::collision::{Collider, Collisions, Group};
use crate::scene::tree::{NodeId, Store, Tree};

/// The two clocks by which things move.
#[derive(Clone, Copy)]
pub(crate) enum Tick {
    FixedStep,
    Frame,
}

struct Travel {
    id: NodeId,
    before: Affine2,
    now: Affine2,
    /// It went from one to the other in this tick, which was so long.
    tick: (Tick, u32),
    seconds: f64,
}

#[derive(Default)]
pub(super) struct Travels {
    all: Store<Travel>,
    /// How many of each [`Tick`] there have been.
    ticks: [u32; 2],
}

impl Travels {
    /// Takes in the motion of a tick that has just ended.
    pub fn note(&mut self, tree: &mut Tree, collisions: &Collisions, groups: Group, tick: Tick, seconds: f32) {
        let number = self.ticks[tick as usize].wrapping_add(1);
        self.ticks[tick as usize] = number;
        tree.update_transforms();
        let Some(colliders) = tree.parts.store::<Collider>() else { return };
        for index in collisions.changed_slots(tree) {
            if !colliders.get(index).is_some_and(|collider| collider.group.intersects(groups)) {
                continue;
            }
            let (id, now) = (tree.id(index), *tree.cached_world(index));
            let before = self.all.get(index).filter(|travel| travel.id == id).map(|travel| travel.now);
            if before != Some(now) {
                let before = before.filter(|_| seconds > 0.0 && !tree.has_jumped(index)).unwrap_or(now);
                self.all.insert(index, Travel { id, before, now, tick: (tick, number), seconds: seconds.into() });
            }
        }
    }

    fn latest(&self, id: NodeId) -> Option<(&Travel, bool)> {
        let travel = self.all.get(id.index).filter(|travel| travel.id == id)?;
        Some((travel, self.ticks[travel.tick.0 as usize] == travel.tick.1 && travel.before != travel.now))
    }

    /// The velocity, in its last tick, of the part of a collider that is at a point.
    pub fn velocity(&self, id: NodeId, point: DVec2) -> DVec2 {
        match self.latest(id) {
            Some((travel, true)) => shift(travel.before, travel.now, point) / travel.seconds,
            _ => DVec2::ZERO,
        }
    }

    /// At least how far the part of a collider that is at a point has come in the last `seconds`.
    #[inline]
    pub fn shift(&self, id: NodeId, world: Affine2, point: DVec2, seconds: f64) -> DVec2 {
        match self.latest(id) {
            Some((travel, true)) => {
                shift(travel.before, world, point) * (seconds / travel.seconds + 1.0).floor().max(1.0)
            }
            Some((travel, false)) if travel.now != world => shift(travel.now, world, point),
            _ => DVec2::ZERO,
        }
    }
}

/// How far what is at a point under one transform goes when that becomes another.
pub(super) fn shift(before: Affine2, now: Affine2, point: DVec2) -> DVec2 {
    let local = before.as_daffine2().inverse().transform_point2(point);
    Some(now.as_daffine2().transform_point2(local) - point).filter(|shift| shift.is_finite()).unwrap_or_default()
}

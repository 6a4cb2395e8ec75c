//! Moves a mover among colliders, and carries it with its floor.

use glam::{Affine2, DVec2, Vec2};

use super::obstacles::{Obstacles, Origin};
use super::travel::{Tick, Travels, shift};
use super::walk::Walk;
use super::{Footing, Mover};
use crate::base::error::Error;
use crate::base::geometry::{Bounds, Rect};
use crate::scene::Scene;
use crate::scene::collision::{Collider, Convex, Figure, Group, Surface};
use crate::scene::tree::{NONE, NodeId, ones};

/// A move is split into strides of about this many points, so that each has few obstacles.
const STRIDE: f64 = 32.0;
const MOST_STRIDES: u32 = 4096;
/// The most movers, one on another, that are all carried at once.
const MOST_STACKED: u32 = 8;
/// A stride that has grown in empty space is taken again, shorter, if it has more obstacles than this.
const MANY_OBSTACLES: usize = 1000;

/// What a scene keeps for [`Scene::move_among`].
pub(crate) struct Movers {
    /// All the groups that have been moved among.
    pub groups: Group,
    travels: Travels,
    obstacles: Obstacles,
    slots: Vec<u32>,
}

/// Who is moving, and among what.
#[derive(Clone, Copy)]
struct Passage {
    index: u32,
    area: Bounds,
    groups: Group,
    drops_through: bool,
    seconds: f64,
    /// A collider that is not in the way.
    ignored: u32,
}

impl Passage {
    fn new(index: u32, mover: &Mover, groups: Group, seconds: f32) -> Self {
        let (area, drops_through) = (mover.area.into(), mover.drops_through);
        Self { index, area, groups, drops_through, seconds: seconds.into(), ignored: NONE }
    }
}

impl Scene {
    /// Moves a node by the velocity of its [`Mover`], in world space, sliding along the colliders of some groups. It
    /// cannot pass through one at any speed. Returns the mover as it then is, unless the node or the part is missing.
    ///
    /// Sensors are not in the way, nor are the colliders of the node itself and its descendants. On a slope it keeps
    /// its horizontal speed, and it keeps to the floor unless it is moving up. From then on the engine carries it with
    /// that floor. If it starts inside a solid it is pushed out, or else it is [`crushed`](Mover::crushed).
    ///
    /// ```
    /// # use multiplane::prelude::*;
    /// # const WALL: Group = Group::new(0);
    /// fn walk(cx: &mut Context, hero: NodeId, dt: f32) {
    ///     cx.scene.change(hero, |mover: &mut Mover| mover.velocity.y -= 1000.0 * dt);
    ///     cx.scene.move_among(hero, WALL, dt);
    /// }
    /// ```
    pub fn move_among(&mut self, id: NodeId, groups: Group, dt: f32) -> Option<Mover> {
        let (index, mut mover) = (self.tree.index(id)?, *self.part::<Mover>(id)?);
        let (at, motion) = (self.world_position(id), mover.velocity * dt);
        if !((at + motion + mover.area.size() + mover.step_height + mover.max_slope).is_finite() && dt >= 0.0) {
            let Mover { area, max_slope, step_height, velocity, .. } = mover;
            let cause = format!(
                "{id:?} is at {at}, with a velocity of {velocity} for {dt} s, a size of {}, a max_slope of {max_slope} \
                 and a step_height of {step_height}; all must be finite, and the time 0 or more",
                area.size()
            );
            self.fail(Error::bad_value("move_among", cause));
            return None;
        }
        let mut movers = self.take_movers(groups);
        let has_bodies = self.has_bodies();
        if has_bodies {
            self.tree.hold_from_here(index);
        }
        let start = self.carry(&mut movers, index, &mut mover).unwrap_or(at.as_dvec2());

        let mut walk = Walk::new(&mover, start);
        let belt = DVec2::X * self.belt_velocity(&mover).x;
        mover.crushed = self.walk(&mut movers, Passage::new(index, &mover, groups, dt), &mut walk, belt);
        if walk.at != start {
            let before = self[id].position;
            self.set_world_position(id, walk.at.as_vec2());
            // Between two steps its own motion is shown at once, and that of its floor is not.
            if has_bodies && !self.tree.is_in_fixed_step() {
                self.tree.shift_held(index, self[id].position - before);
            }
        }
        (mover.velocity, mover.on_wall, mover.on_ceiling) = (walk.velocity.as_vec2(), walk.on_wall, walk.on_ceiling);
        (mover.on_floor, mover.floor) = (walk.floor.is_some(), walk.floor.map(|floor| self.tree.id(floor.slot)));
        mover.floor_normal = walk.floor.map_or(Vec2::Y, |floor| floor.normal.as_vec2());
        mover.footing = mover.floor.map(|floor| self.footing(index, floor, groups));
        mover.floor_velocity = self.floor_velocity(&movers, &mover, walk.at);
        self.movers = Some(movers);
        self.tree.parts.store_mut().insert(index, mover);
        Some(mover)
    }

    /// Where a square around a node ends, if it slides from a point by a way as a mover that is seen from above.
    pub(in crate::scene) fn slide_square(
        &mut self,
        index: u32,
        radius: f64,
        groups: Group,
        [at, way]: [DVec2; 2],
        seconds: f64,
    ) -> DVec2 {
        let mover = Mover { area: Rect::default().grow(radius as f32), ..Mover::new(Vec2::ZERO).top_down(true) };
        let (mut movers, mut walk) = (self.take_movers(groups), Walk::new(&mover, at));
        walk.velocity = way / seconds;
        self.walk(&mut movers, Passage::new(index, &mover, groups, seconds as f32), &mut walk, DVec2::ZERO);
        self.movers = Some(movers);
        walk.at
    }

    fn take_movers(&mut self, groups: Group) -> Box<Movers> {
        let mut movers = self.movers.take().unwrap_or_else(|| {
            Box::new(Movers { groups, travels: Travels::default(), obstacles: Obstacles::default(), slots: Vec::new() })
        });
        movers.groups = movers.groups | groups;
        movers
    }

    /// Takes the strides of one move. `belt` is a velocity that is not the mover's own. Returns whether it is crushed.
    fn walk(&mut self, movers: &mut Movers, passage: Passage, walk: &mut Walk, mut belt: DVec2) -> bool {
        let shortest = STRIDE.max(passage.area.size().max_element());
        let (mut left, mut length, mut is_crushed) = (passage.seconds, shortest, None);
        for _ in 0..MOST_STRIDES {
            let velocity = walk.velocity + belt;
            let seconds = left.min(length / velocity.length());
            let motion = velocity * seconds;
            let most = if length > shortest { MANY_OBSTACLES } else { usize::MAX };
            if !self.gather(movers, passage, walk.at, walk.reach(motion), most) {
                length = (length / 4.0).max(shortest);
                continue;
            }
            if is_crushed.is_none()
                && let Some(depth) = movers.obstacles.sunk(walk.at)
            {
                let size = passage.area.size();
                self.gather(movers, passage, walk.at, size + depth.min(8.0 * shortest), usize::MAX);
                let (freed, is_stuck) = movers.obstacles.push_out(walk.at, size);
                let unburied = is_stuck.then(|| self.unbury(movers, passage, freed)).flatten();
                (walk.at, is_crushed) = (unburied.unwrap_or(freed), Some(is_stuck && unburied.is_none()));
                continue;
            }
            is_crushed.get_or_insert(false);
            walk.stride(&movers.obstacles, motion);
            left -= seconds;
            if left <= 0.0 {
                break;
            }
            length = if movers.obstacles.len() == 0 { 2.0 * length } else { shortest };
            belt = if walk.on_wall { DVec2::ZERO } else { belt };
        }
        is_crushed == Some(true)
    }

    /// For a mover whose middle is inside a polygon or a mass of tiles: the place at its nearest edge, if that is free.
    fn unbury(&mut self, movers: &mut Movers, passage: Passage, at: DVec2) -> Option<DVec2> {
        let slot = movers.obstacles.still_captor(at)?;
        let (hitbox, world) =
            (self.tree.parts.get::<Collider>(slot)?.hitbox, self.tree.cached_world(slot).as_daffine2());
        let captor @ Figure::Outline(outline) = Figure::of(&self.tree, slot, hitbox, world)? else { return None };
        let own = Convex::around(passage.area.shifted(at));
        let meeting = outline.contains(own.center).then(|| captor.meeting(&Figure::Convex(own), 0.0))??;
        let outside = at - meeting.normal * meeting.gap;
        self.gather(movers, passage, outside, DVec2::ZERO, usize::MAX);
        movers.obstacles.sunk(outside).is_none().then_some(outside)
    }

    /// Finds the obstacles of a mover that stays within `reach` of a point. Gives up, and returns false, past `most`.
    fn gather(&mut self, movers: &mut Movers, passage: Passage, at: DVec2, reach: DVec2, most: usize) -> bool {
        let Movers { obstacles, slots, travels, .. } = movers;
        let room = Bounds { min: at - reach, max: at + reach };
        obstacles.reset(room);
        let area =
            Bounds { min: room.min + passage.area.min, max: room.max + passage.area.max }.grow(4.0 * obstacles.skin);
        self.collisions.slots_near(&mut self.tree, area.rect(), passage.groups, slots);
        let tree = &self.tree;
        !slots.iter().any(|&slot| {
            let Some(collider) = tree.parts.get::<Collider>(slot).filter(|collider| !collider.sensor) else {
                return false;
            };
            if slot == passage.ignored || tree.is_within(slot, passage.index) {
                return false;
            }
            let world = *tree.cached_world(slot);
            let shift = travels.shift(tree.id(slot), world, at, passage.seconds);
            let Some(figure) = Figure::of(tree, slot, collider.hitbox, world.as_daffine2()) else { return false };
            figure.any_hull(area, |piece, finish| {
                let up = (collider.one_way || finish.one_way).then(|| world.y_axis.as_dvec2().normalize_or_zero());
                if !(up.is_some() && passage.drops_through) {
                    obstacles.add(piece, passage.area, Origin { slot, up, shift });
                }
                obstacles.len() > most
            })
        })
    }

    /// Where a floor is from a mover's parent. What carries both of them along changes nothing in this.
    fn footing(&self, index: u32, floor: NodeId, groups: Group) -> Footing {
        let parent = self.tree.link(index).parent;
        let above = if parent == NONE { Affine2::IDENTITY } else { self.tree.world(parent) };
        let world = self.tree.world(floor.index);
        let place = if above == Affine2::IDENTITY {
            world
        } else {
            (above.as_daffine2().inverse() * world.as_daffine2()).as_affine2()
        };
        Footing { floor, parent, place, groups }
    }

    fn belt_velocity(&self, mover: &Mover) -> DVec2 {
        let speed = mover
            .floor
            .and_then(|floor| self.tree.index(floor))
            .map_or(0.0, |floor| Surface::of(&self.tree, floor).speed);
        (-mover.floor_normal.perp() * speed).as_dvec2()
    }

    fn floor_velocity(&self, movers: &Movers, mover: &Mover, at: DVec2) -> Vec2 {
        let Some(floor) = mover.floor else { return Vec2::ZERO };
        (movers.travels.velocity(floor, at) + self.belt_velocity(mover)).as_vec2()
    }

    /// Moves a mover as its floor has moved since the two were last seen together, unless that was by a jump. Returns
    /// where it is, if it was moved.
    fn carry(&mut self, movers: &mut Movers, index: u32, mover: &mut Mover) -> Option<DVec2> {
        let old = mover.footing.filter(|footing| mover.floor == Some(footing.floor) && self.contains(footing.floor))?;
        let new = self.footing(index, old.floor, old.groups);
        if new == old {
            return None;
        }
        mover.footing = Some(new);
        if new.parent != old.parent || new.parent == NONE || self.tree.has_jumped(old.floor.index) {
            return None;
        }
        let (above, position) = (self.tree.world(new.parent), self.tree.node(index).position);
        let way = above.matrix2.as_dmat2() * shift(old.place, new.place, position.as_dvec2());
        let passage = Passage { ignored: old.floor.index, ..Passage::new(index, mover, old.groups, 0.0) };
        let (id, at) = (self.tree.id(index), self.tree.world(index).translation.as_dvec2());
        let is_known = self.gather(movers, passage, at, DVec2::splat(way.length() + 0.25), 100 * MANY_OBSTACLES);
        let mut carried = is_known.then(|| movers.obstacles.slide(at, way, |_| {}))?;
        // The box stays upright, so a floor that tilts would dip under one corner and cut into the other.
        let tilt = f64::from(old.place.x_axis.angle_to(new.place.x_axis).abs()) * passage.area.size().x;
        if tilt > 1e-6 {
            self.gather(movers, passage, carried, DVec2::splat(tilt + 0.25), usize::MAX);
            let raised = movers.obstacles.slide(carried, DVec2::Y * tilt, |_| {});
            self.gather(movers, Passage { ignored: NONE, ..passage }, carried, DVec2::splat(tilt + 0.25), usize::MAX);
            let down = DVec2::NEG_Y * 2.0 * tilt;
            carried = movers.obstacles.cast(raised, down).map_or(carried, |stop| raised + down * stop.share);
        }
        if self.has_bodies() {
            self.tree.hold_from_here(index);
        }
        self.set_world_position(id, carried.as_vec2());
        Some(carried)
    }

    /// Carries every mover with its floor, at the end of a tick of some length.
    pub(crate) fn carry_movers(&mut self, tick: Tick, seconds: f32) {
        let Some(mut movers) = self.movers.take() else { return };
        movers.travels.note(&mut self.tree, &self.collisions, movers.groups, tick, seconds);
        // One that stands on another is carried in the round after that one.
        for _ in 0..MOST_STACKED {
            if !self.carry_each(&mut movers) {
                break;
            }
        }
        self.movers = Some(movers);
    }

    /// Returns whether any was moved.
    fn carry_each(&mut self, movers: &mut Movers) -> bool {
        let mut is_any_moved = false;
        let mut next = 0;
        while let Some((at, word)) = self.tree.parts.store::<Mover>().and_then(|store| store.word_from(next)) {
            for index in ones(at, word) {
                let Some(mut mover) =
                    self.tree.parts.get::<Mover>(index).filter(|mover| mover.floor.is_some()).copied()
                else {
                    continue;
                };
                let place = self.carry(movers, index, &mut mover);
                is_any_moved |= place.is_some();
                let place = place.unwrap_or_else(|| self.tree.world(index).translation.as_dvec2());
                mover.floor_velocity = self.floor_velocity(movers, &mover, place);
                self.tree.parts.store_mut().insert(index, mover);
            }
            next = at + 1;
        }
        is_any_moved
    }

    /// For a mover that has been put elsewhere, and is no longer to be carried.
    pub(in crate::scene) fn lose_footing(&mut self, index: u32) {
        if self.movers.is_some()
            && let Some(mover) = self.tree.parts.store_mut::<Mover>().get_mut(index)
            && mover.floor.is_some()
        {
            mover.on_floor = false;
            mover.leave_floor();
        }
    }
}

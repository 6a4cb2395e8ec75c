//! Keeps the members of a crowd apart, by changing the way that each is to go.
//!
//! A member does not walk into one that is in front of it, but waits or slides round. So no pressure builds up, however
//! many head for one place. What overlap is left is then pushed apart.

use glam::{DVec2, I64Vec2};

use crate::base::random::mix;

/// How far one may press into another, as a share of their radii together. With none, two would jam in a doorway.
const GIVE: f64 = 0.04;
/// The most that one member looks at, and the most pairs that it makes, for each nine cells that it covers. A heap at one
/// point then costs no more than a crowd.
const MOST_LOOKS: usize = 128;
const MOST_PAIRS: usize = 24;
const ROUNDS: usize = 2;
/// The share of an overlap that one round undoes.
const RELAXATION: f64 = 0.9;

#[derive(Clone, Copy)]
pub(super) struct Member {
    /// Which it is, for the caller.
    pub number: u32,
    pub at: DVec2,
    /// Where it is to go in this move, and how far it would go at the velocity of its last.
    pub way: DVec2,
    pub drift: DVec2,
    pub radius: f64,
    /// 1 over its mass.
    pub lightness: f64,
}

#[derive(Default)]
pub(super) struct Spacing {
    pairs: Vec<[u32; 2]>,
    /// The cell and the reach of each member, and where each bucket of cells starts among them.
    places: Vec<(I64Vec2, f64)>,
    starts: Vec<u32>,
    unsorted: Vec<Member>,
    intended: Vec<f64>,
}

impl Spacing {
    /// It also puts the members in order of place, so that neighbours are near in memory.
    pub fn apply(&mut self, members: &mut [Member]) {
        self.find_pairs(members);
        self.intended.clear();
        self.intended.extend(members.iter().map(|member| member.way.length()));
        // Sliding round one neighbour may lead into another. So after that, it only goes less far.
        for yields in [Member::slide_round, Member::stop_short] {
            for &pair in &self.pairs {
                let Ok([a, b]) = members.get_disjoint_mut(pair.map(|at| at as usize)) else { continue };
                let (normal, distance) = separation(b.at - a.at, pair);
                let room = (distance - (1.0 - GIVE) * (a.radius + b.radius)).max(0.0) / 2.0;
                yields(a, b, normal, room);
                yields(b, a, -normal, room);
            }
        }
        for _ in 0..ROUNDS {
            for &pair in &self.pairs {
                let Ok([a, b]) = members.get_disjoint_mut(pair.map(|at| at as usize)) else { continue };
                let (offset, reach, lightness) =
                    (b.at + b.way - a.at - a.way, a.radius + b.radius, a.lightness + b.lightness);
                if offset.length_squared() < reach * reach && lightness > 0.0 {
                    let (normal, distance) = separation(offset, pair);
                    let push = normal * (reach - distance) / lightness * RELAXATION;
                    (a.way, b.way) = (a.way - push * a.lightness, b.way + push * b.lightness);
                }
            }
        }
        for (member, intended) in members.iter_mut().zip(&self.intended) {
            member.way = member.way.clamp_length_max(intended + member.radius);
        }
    }

    /// Each member pairs with the smaller ones near it, so that one giant does not make every cell large.
    fn find_pairs(&mut self, members: &mut [Member]) {
        self.pairs.clear();
        let reach = |member: &Member| member.radius + member.way.length().min(member.radius);
        let side = (2.0 * members.iter().map(reach).sum::<f64>() / members.len() as f64).max(1e-3);
        let cell_at = |point: DVec2| (point / side).floor().as_i64vec2();
        let mask = (2 * members.len()).next_power_of_two() - 1;
        // The grid wraps round, so its memory follows the number of members and not the size of the world.
        let stride = (mask.isqrt() | 1) as i64;
        let bucket = |cell: I64Vec2| cell.y.wrapping_mul(stride).wrapping_add(cell.x) as usize & mask;
        self.starts.clear();
        self.starts.resize(mask + 2, 0);
        members.iter().for_each(|member| self.starts[bucket(cell_at(member.at))] += 1);
        for at in 1..self.starts.len() {
            self.starts[at] += self.starts[at - 1];
        }
        self.unsorted.clear();
        self.unsorted.extend_from_slice(members);
        self.places.resize(members.len(), (I64Vec2::ZERO, 0.0));
        for member in self.unsorted.iter().rev() {
            let cell = cell_at(member.at);
            let start = &mut self.starts[bucket(cell)];
            *start -= 1;
            (members[*start as usize], self.places[*start as usize]) = (*member, (cell, reach(member)));
        }

        for (number, member) in (0u32..).zip(&*members) {
            let (_, own) = self.places[number as usize];
            let is_partner = |other: u32| {
                let ((_, theirs), offset) = (self.places[other as usize], members[other as usize].at - member.at);
                offset.length_squared() < (own + theirs) * (own + theirs) && (theirs, other) < (own, number)
            };
            let (first, last) = (cell_at(member.at - 2.0 * own), cell_at(member.at + 2.0 * own));
            let cells = (last.as_dvec2() - first.as_dvec2() + 1.0).element_product() as usize;
            if cells > members.len().max(25) {
                self.pairs
                    .extend((0..members.len() as u32).filter(|&other| is_partner(other)).map(|other| [other, number]));
                continue;
            }
            let (mut looks, most_pairs) =
                (MOST_LOOKS * cells.div_ceil(9), self.pairs.len() + MOST_PAIRS * cells.div_ceil(9));
            'cells: for cell in (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| I64Vec2::new(x, y))) {
                for other in self.starts[bucket(cell)]..self.starts[bucket(cell) + 1] {
                    if is_partner(other) && self.places[other as usize].0 == cell {
                        self.pairs.push([other, number]);
                    }
                    looks -= 1;
                    if looks == 0 || self.pairs.len() == most_pairs {
                        break 'cells;
                    }
                }
            }
        }
    }
}

impl Member {
    /// How much further it would go towards another than there is room for. One that is much lighter holds it back less.
    #[inline]
    fn excess(&self, other: &Self, towards: DVec2, room: f64) -> Option<f64> {
        let excess = self.way.dot(towards) - room - other.drift.dot(towards).max(0.0);
        (excess > 1e-9 && self.lightness > 0.0).then(|| excess * (self.lightness / other.lightness).min(1.0))
    }

    fn slide_round(&mut self, other: &Self, towards: DVec2, room: f64) {
        if let Some(excess) = self.excess(other, towards, room) {
            // Two that meet head on each keep to their right.
            let aside = if other.drift.dot(towards) < 0.0 { towards.perp() * 0.1 } else { DVec2::ZERO };
            self.way -= (towards + aside) * excess;
        }
    }

    fn stop_short(&mut self, other: &Self, towards: DVec2, room: f64) {
        if let Some(excess) = self.excess(other, towards, room) {
            self.way *= 1.0 - excess / self.way.dot(towards);
        }
    }
}

/// The direction and length of an offset. Two at one point get a direction of their own, which is the same on every run.
#[inline]
fn separation(offset: DVec2, [a, b]: [u32; 2]) -> (DVec2, f64) {
    let distance = offset.length();
    if distance > 1e-6 {
        return (offset / distance, distance);
    }
    (DVec2::from_angle(f64::from(mix(u64::from(a) << 32 | u64::from(b)) as u16)), 0.0)
}

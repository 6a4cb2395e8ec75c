//! What is in a mover's way, as a point meets it.
//!
//! Each convex piece of a collider is grown by the mover's box, so that only the mover's position has to be followed.
//! A mover rests exactly on what it touches. So that rounding cannot catch it on a seam, a piece stops it only if it
//! would go deeper than a **skin**.

use std::f64::consts::{PI, TAU};
use std::ops::Range;

use glam::DVec2;

use crate::base::geometry::{Bounds, Hull};
use crate::scene::collision::LEAST_TOP;

/// How many points a mover may have been put into the top of what is one-way, and still stand on it.
const ONE_WAY_ALLOWANCE: f64 = 0.1;
/// How far the faces that stand for a round part may be outside it.
const ROUNDING_ERROR: f64 = 0.02;

/// Everything with `normal.dot(point) < level` is behind it.
#[derive(Clone, Copy)]
struct Face {
    normal: DVec2,
    level: f64,
}

impl Face {
    #[inline]
    fn height(&self, point: DVec2) -> f64 {
        self.normal.dot(point) - self.level
    }
}

/// What the pieces of one collider have in common.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub slot: u32,
    /// The only side from which it is solid.
    pub up: Option<DVec2>,
    /// About how far it has come since the mover last moved.
    pub shift: DVec2,
}

struct Obstacle {
    origin: Origin,
    bounds: Bounds,
    faces: Range<usize>,
}

/// Where a way is cut short.
#[derive(Clone, Copy)]
pub(super) struct Stop {
    /// The share of the way. It is a little below 0 if the mover is within the skin.
    pub share: f64,
    pub normal: DVec2,
    pub slot: u32,
}

#[derive(Default)]
pub(super) struct Obstacles {
    all: Vec<Obstacle>,
    faces: Vec<Face>,
    pub skin: f64,
    /// The positions for which all the obstacles are here.
    room: Option<Bounds>,
}

impl Obstacles {
    pub fn reset(&mut self, room: Bounds) {
        self.all.clear();
        self.faces.clear();
        self.skin = (room.min.abs().max(room.max.abs()).max_element() * 5e-7).max(0.004);
        self.room = Some(room);
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    /// Adds a piece, for a mover whose box is `area` from its position.
    #[inline]
    pub fn add(&mut self, piece: &Hull, area: Bounds, origin: Origin) {
        let (own, first) = (piece.bounds(), self.faces.len());
        let bounds = Bounds { min: own.min - area.max, max: own.max - area.min };
        let upright = [
            (DVec2::Y, bounds.max.y),
            (DVec2::X, bounds.max.x),
            (DVec2::NEG_X, -bounds.min.x),
            (DVec2::NEG_Y, -bounds.min.y),
        ];
        self.faces.extend(upright.map(|(normal, level)| Face { normal, level }));

        let mut add = |normal: DVec2| {
            let rear_corner = DVec2::select(normal.cmpgt(DVec2::ZERO), area.min, area.max);
            self.faces.push(Face { normal, level: piece.support(normal) - rear_corner.dot(normal) });
        };
        for [from, to] in piece.sides().filter(|[from, to]| from.x != to.x && from.y != to.y) {
            add(-(to - from).perp().normalize());
        }
        if piece.radius > 0.0 {
            let count = (PI * (piece.radius / (2.0 * ROUNDING_ERROR)).sqrt()).ceil().clamp(8.0, 512.0);
            let (turn, mut normal) = (DVec2::from_angle(TAU / count), DVec2::Y);
            for _ in 1..count as u32 {
                normal = turn.rotate(normal);
                add(normal);
            }
        }
        self.all.push(Obstacle { origin, bounds, faces: first..self.faces.len() });
    }

    fn faces_of(&self, obstacle: &Obstacle) -> &[Face] {
        &self.faces[obstacle.faces.clone()]
    }

    /// How far inside an obstacle a point is. Outside, it is negative.
    #[inline]
    fn depth(&self, obstacle: &Obstacle, point: DVec2) -> f64 {
        -self.faces_of(obstacle).iter().map(|face| face.height(point)).fold(f64::MIN, f64::max)
    }

    /// The part of a way that stays where the obstacles are known.
    pub fn within_room(&self, from: DVec2, way: DVec2) -> DVec2 {
        way * self.room.and_then(|room| Bounds::around([from]).passage(way, room)).map_or(0.0, |[_, exit]| exit)
    }

    /// The first thing in the way. What the mover is inside already stops it only from going deeper.
    pub fn cast(&self, from: DVec2, way: DVec2) -> Option<Stop> {
        self.cast_among(from, way, |_| true)
    }

    #[inline]
    fn cast_among(&self, from: DVec2, way: DVec2, counts: impl Fn(&Obstacle) -> bool) -> Option<Stop> {
        let reach = Bounds::around([from, from + way]).grow(2.0 * self.skin);
        let near = self.all.iter().filter(|obstacle| obstacle.bounds.intersects(reach) && counts(obstacle));
        // Ordered by when the skin is passed: the corner of one tile is then always behind the face of its neighbour.
        let entries = near.filter_map(|obstacle| self.entry(obstacle, from, way));
        entries.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, stop)| stop).filter(|stop| stop.share <= 1.0)
    }

    /// Where a way, taken as far as need be, goes into an obstacle; and the share at which it is deeper than the skin.
    #[inline]
    fn entry(&self, obstacle: &Obstacle, from: DVec2, way: DVec2) -> Option<(f64, Stop)> {
        let depth = self.depth(obstacle, from);
        let sunk = if depth > self.skin && obstacle.origin.up.is_none() { depth } else { 0.0 };
        let (mut enter, mut exit, mut entrance) = (f64::NEG_INFINITY, f64::INFINITY, None);
        for face in self.faces_of(obstacle) {
            let (height, climb) = (face.height(from) + sunk, face.normal.dot(way));
            if climb.abs() <= 1e-9 * way.abs().max_element() {
                if height + self.skin >= 0.0 {
                    return None;
                }
                continue;
            }
            let share = (height + self.skin) / -climb;
            if climb > 0.0 {
                exit = exit.min(share);
            } else if share > enter {
                (enter, entrance) = (share, Some((face.normal, height, climb)));
            }
        }
        let (mut normal, height, climb) = entrance.filter(|_| enter < exit && exit > 0.0)?;
        if height < -2.0 * self.skin {
            return None;
        }
        let share = height / -climb;
        let place = from + way * share;
        let touched = || self.faces_of(obstacle).iter().filter(|face| face.height(place) + sunk >= -self.skin);
        if touched().count() > 1 {
            // At a corner, it is the face that turns the mover least, of those that are not buried.
            let opposed = touched().filter(|face| face.normal.dot(way) < -1e-9 * way.abs().max_element());
            let exposed = opposed.filter(|face| self.is_exposed(obstacle, face, place));
            normal = exposed.map(|face| face.normal).max_by(|a, b| a.dot(way).total_cmp(&b.dot(way))).unwrap_or(normal);
        }
        let stop = Stop { share, normal, slot: obstacle.origin.slot };
        obstacle.origin.up.is_none_or(|up| is_top(normal, up)).then_some((enter, stop))
    }

    /// Whether a face is in the open, beside one of its corners. The upright side at the foot of a slope is not.
    fn is_exposed(&self, obstacle: &Obstacle, face: &Face, corner: DVec2) -> bool {
        let corner = corner - face.normal * face.height(corner);
        let beside = [16.0, -16.0].map(|skins| corner + face.normal.perp() * skins * self.skin);
        let on_face =
            if self.depth(obstacle, beside[0]) > self.depth(obstacle, beside[1]) { beside[0] } else { beside[1] };
        !self.all.iter().any(|other| self.depth(other, on_face + face.normal * self.skin) > 0.0)
    }

    /// Goes as far as it can along a way, sliding along what it meets, and tells `met` of each thing.
    pub fn slide(&self, mut at: DVec2, mut way: DVec2, mut met: impl FnMut(&Stop)) -> DVec2 {
        let intended = way;
        for _ in 0..4 {
            way = self.within_room(at, way);
            let Some(stop) = self.cast(at, way) else { return at + way };
            met(&stop);
            at += way * stop.share.max(0.0);
            way = (way * (1.0 - stop.share.max(0.0))).reject_from_normalized(stop.normal);
            if way.dot(intended) <= 0.0 {
                break;
            }
        }
        at
    }

    /// The faces by which a mover may leave an obstacle that it is in. What is one-way has only its top, and only if
    /// that has just risen past the mover.
    fn exits(&self, obstacle: &Obstacle, at: DVec2) -> impl Iterator<Item = Exit> {
        let Origin { up, shift, .. } = obstacle.origin;
        let is_inside = self.depth(obstacle, at) > self.skin / 2.0;
        self.faces_of(obstacle).iter().filter(move |_| is_inside).filter_map(move |face| {
            let depth = -face.height(at);
            let has_swept = depth <= shift.dot(face.normal).max(0.0) + ONE_WAY_ALLOWANCE;
            let is_open = up.is_none_or(|up| has_swept && is_top(face.normal, up));
            is_open.then_some(Exit { normal: face.normal, depth, has_swept })
        })
    }

    /// The faces that have just moved over the mover come first, and then the nearest.
    fn best_exit(&self, obstacle: &Obstacle, at: DVec2) -> Option<Exit> {
        self.exits(obstacle, at).min_by(|a, b| b.has_swept.cmp(&a.has_swept).then(a.depth.total_cmp(&b.depth)))
    }

    /// The obstacle that a mover is deepest in, and its way out.
    fn deepest(&self, at: DVec2) -> Option<(&Obstacle, Exit)> {
        let near =
            self.all.iter().filter(|obstacle| obstacle.bounds.grow(-self.skin / 2.0).intersects(Bounds::around([at])));
        near.filter_map(|obstacle| Some((obstacle, self.best_exit(obstacle, at)?)))
            .max_by(|a, b| a.1.depth.total_cmp(&b.1.depth))
    }

    /// How far a mover has to go to leave what it is deepest in, if it is in anything.
    pub fn sunk(&self, at: DVec2) -> Option<f64> {
        self.deepest(at).map(|(_, exit)| exit.depth)
    }

    /// The collider that a mover is deepest in, if that is standing still.
    pub fn still_captor(&self, at: DVec2) -> Option<u32> {
        self.deepest(at)
            .map(|(obstacle, _)| obstacle.origin)
            .filter(|origin| origin.shift == DVec2::ZERO)
            .map(|origin| origin.slot)
    }

    /// Pushes a mover of some size out of what it is inside, and no deeper into anything. Returns where it ends, and
    /// whether it is still inside something solid.
    pub fn push_out(&self, mut at: DVec2, size: DVec2) -> (DVec2, bool) {
        for _ in 0..8 {
            let Some((obstacle, best)) = self.deepest(at) else { break };
            // Another way will do if it is clear, and if the mover's middle is already out on that side.
            let others = self.exits(obstacle, at).filter(|exit| exit.depth <= size.dot(exit.normal.abs()) / 2.0);
            let is_clear = |exit: &Exit| self.cast_past(obstacle, at, exit.way()).is_none();
            let exit = Some(best)
                .filter(is_clear)
                .or_else(|| others.filter(is_clear).min_by(|a, b| a.depth.total_cmp(&b.depth)));
            let pushed = match exit {
                Some(exit) => at + self.within_room(at, exit.way()),
                None => self.slide(at, best.way(), |_| {}),
            };
            if std::mem::replace(&mut at, pushed).distance(pushed) < self.skin / 4.0 {
                break;
            }
        }
        let is_stuck =
            |obstacle: &Obstacle| obstacle.origin.up.is_none() && self.depth(obstacle, at) > ONE_WAY_ALLOWANCE;
        (at, self.all.iter().any(is_stuck))
    }

    /// Like [`cast`](Self::cast), for a way that may lead through the middle of an obstacle that has moved over the mover.
    fn cast_past(&self, obstacle: &Obstacle, from: DVec2, way: DVec2) -> Option<Stop> {
        let has_moved = obstacle.origin.shift != DVec2::ZERO;
        let is_in_the_way = |other: &Obstacle| !has_moved || other.origin.slot != obstacle.origin.slot;
        self.cast_among(from, way, is_in_the_way).filter(|stop| (1.0 - stop.share) * way.length() > self.skin / 2.0)
    }
}

#[derive(Clone, Copy)]
struct Exit {
    normal: DVec2,
    depth: f64,
    has_swept: bool,
}

impl Exit {
    fn way(&self) -> DVec2 {
        self.normal * self.depth
    }
}

/// Whether a face of something one-way is one that stops things.
fn is_top(normal: DVec2, up: DVec2) -> bool {
    normal.dot(up) > LEAST_TOP
}

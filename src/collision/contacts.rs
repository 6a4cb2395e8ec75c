//! Which colliders touch, and the events of a frame.

use std::cell::{Cell, OnceCell};

use glam::Vec2;

use super::bodies::{Bodies, Body};
use super::grid::Pairs;
use super::motion::{Motion, Paths};
use super::sweep::{Sweep, Touch};
use super::{Convex, Group};
use crate::error::Warnings;
use crate::tree::{NodeId, Tree};

/// The most pairs that are looked at in a frame: this many, and eight more for each collider.
const MOST_PAIRS: usize = 250_000;
/// The most evaluations of a node's motion in a frame's sweeps.
const SWEEP_FUEL: i64 = 8_000_000;

/// Two colliders that began, or ceased, to touch.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// One of the nodes. Which is which has no meaning: use [`between`](Self::between).
    pub a: NodeId,
    /// The other.
    pub b: NodeId,
    /// Where they met or parted, in world space.
    pub point: Vec2,
    /// The unit normal there, from `a` towards `b`.
    pub normal: Vec2,
    /// How far they went into each other. Moving `b` by `normal * depth`, or `a` by the opposite, puts them back on
    /// the sides that they met on, even if one has passed through the other. It is 0 for a contact that ended.
    pub depth: f32,
    /// Seconds after the start of the frame.
    pub time: f32,
    groups: [Group; 2],
}

impl Contact {
    /// The two nodes in the order of these groups, if one is in each.
    pub fn between(&self, first: Group, second: Group) -> Option<(NodeId, NodeId)> {
        let [a, b] = self.groups;
        let swapped = (b.intersects(first) && a.intersects(second)).then_some((self.b, self.a));
        (a.intersects(first) && b.intersects(second)).then_some((self.a, self.b)).or(swapped)
    }

    /// The normal that points towards one of the two nodes, which is the way to push it clear.
    pub fn normal_towards(&self, node: NodeId) -> Vec2 {
        if node == self.a { -self.normal } else { self.normal }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Event {
    pub began: bool,
    pub contact: Contact,
}

/// Two colliders that touch, the one in the lower slot first.
#[derive(Clone, Copy)]
struct Pair {
    nodes: [NodeId; 2],
    groups: [Group; 2],
    /// False if the game was never told that it began, and so must not be told of its end.
    known: bool,
}

fn key([a, b]: [NodeId; 2]) -> u64 {
    u64::from(a.index) << 32 | u64::from(b.index)
}

impl Pair {
    fn event(&self, touch: Touch, dt: f32) -> Event {
        let ([a, b], groups) = (self.nodes, self.groups);
        let (point, normal) = (touch.point.as_vec2(), touch.normal.as_vec2());
        let (depth, time) = (touch.depth as f32, touch.time as f32 * dt);
        Event { began: touch.began, contact: Contact { a, b, point, normal, depth, time, groups } }
    }
}

#[derive(Default)]
pub(crate) struct Collisions {
    pub(super) bodies: Bodies,
    paths: Paths,
    candidates: Pairs,
    /// In order of key.
    touching: Vec<Pair>,
    spare: Vec<Pair>,
    /// Places in `touching` in order of the second node, made when first asked for, and its buffer in between.
    by_second: OnceCell<Vec<u32>>,
    by_second_buffer: Cell<Vec<u32>>,
    events: Vec<Event>,
    /// The time and place in `events` of those not yet delivered, the next one last.
    queue: Vec<u64>,
    /// Pairs whose last beginning in this frame was withheld, in order of key.
    withheld: Vec<u64>,
}

impl Collisions {
    /// Finds the events of a frame, from where everything was at the last call to where it is now.
    pub fn step(&mut self, tree: &mut Tree, dt: f32, warnings: &mut Warnings) {
        let (bodies, paths) = (&mut self.bodies, &mut self.paths);
        bodies.refresh(tree, false);
        paths.trace(bodies, tree, warnings);
        bodies.rest();
        bodies.fill_awake(|body| paths.bounds(body));
        let limit = MOST_PAIRS + 8 * (bodies.awake.len() + bodies.asleep.len());
        self.candidates.reset(limit);
        bodies.awake.pair(&mut bodies.asleep, &mut self.candidates);
        if self.candidates.is_full() {
            warnings.once("contact budget", || {
                format!("more than {limit} pairs of colliders overlap; the rest are ignored")
            });
        }
        if !self.compare(dt) {
            warnings
                .once("sweep budget", || "colliders turn too fast to follow; their paths are taken as straight".into());
        }
        self.bodies.frame = self.bodies.frame.wrapping_add(1);

        // Events are made in order of key, so their places break ties in time.
        self.queue.clear();
        let times = self.events.iter().map(|event| u64::from(event.contact.time.abs().to_bits()) << 32);
        self.queue.extend(times.zip(0..).map(|(time, place)| time | place));
        self.queue.sort_unstable_by(|a, b| b.cmp(a));
        self.withheld.clear();
        if let Some(buffer) = self.by_second.take() {
            self.by_second_buffer.set(buffer);
        }
    }

    /// Goes through the candidates and the pairs that touched before, both in order of key.
    /// Returns whether the sweeps kept within their budget.
    fn compare(&mut self, dt: f32) -> bool {
        let (bodies, paths, events) = (&self.bodies, &self.paths, &mut self.events);
        let (before, now) = (&self.touching, &mut self.spare);
        events.clear();
        now.clear();
        let (mut old, mut fuel, mut sufficed) = (before.iter().peekable(), SWEEP_FUEL, true);
        for candidate in self.candidates.sorted() {
            while let Some(pair) = old.next_if(|pair| key(pair.nodes) < candidate) {
                carry_or_end(pair, bodies, dt, now, events);
            }
            let (Some(a), Some(b)) = (bodies.all.get((candidate >> 32) as u32), bodies.all.get(candidate as u32))
            else {
                continue;
            };
            if !a.filter.meets(b.filter) {
                continue;
            }
            let pair = Pair { nodes: [a.id, b.id], groups: [a.filter.group, b.filter.group], known: true };
            let mut touching = false;
            if let Some(previous) = old.next_if(|pair| key(pair.nodes) == candidate) {
                touching = previous.nodes == pair.nodes && previous.known;
                if !touching {
                    end(previous, bodies, dt, events);
                }
            }
            if paths.motion(a) != Motion::Still || paths.motion(b) != Motion::Still {
                let mut sweep = Sweep { paths, touching, fuel, report: |touch| events.push(pair.event(touch, dt)) };
                sufficed &= sweep.run(a, b);
                (touching, fuel) = (sweep.touching, sweep.fuel);
            }
            let overlapping = a.solid.overlaps(&b.solid);
            if overlapping != touching {
                events.push(pair.event(at_rest(overlapping, a, b), dt));
            }
            if overlapping {
                now.push(pair);
            }
        }
        old.for_each(|pair| carry_or_end(pair, bodies, dt, now, events));
        std::mem::swap(&mut self.touching, &mut self.spare);
        sufficed
    }

    /// The next event of the frame. A beginning is withheld if either node is gone or disabled by now.
    pub fn next_event(&mut self, is_active: impl Fn(NodeId) -> bool) -> Option<Event> {
        loop {
            let event = self.events[self.queue.pop()? as u32 as usize];
            let nodes = [event.contact.a, event.contact.b];
            let withheld = self.withheld.binary_search(&key(nodes));
            let deliver = if event.began { nodes.into_iter().all(&is_active) } else { withheld.is_err() };
            if event.began && deliver == withheld.is_ok() {
                match withheld {
                    Ok(place) => drop(self.withheld.remove(place)),
                    Err(place) => self.withheld.insert(place, key(nodes)),
                }
                if let Ok(place) = self.touching.binary_search_by_key(&key(nodes), |pair| key(pair.nodes)) {
                    self.touching[place].known = deliver;
                }
            }
            if deliver {
                return Some(event);
            }
        }
    }

    /// The nodes that one touched at the end of the last frame.
    pub fn touching(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let second = |place: u32| self.touching[place as usize].nodes[1].index;
        let by_second = self.by_second.get_or_init(|| {
            let mut places = self.by_second_buffer.take();
            places.clear();
            places.extend(0..self.touching.len() as u32);
            places.sort_unstable_by_key(|&place| (second(place), place));
            places
        });
        let lower = by_second[by_second.partition_point(|&place| second(place) < node.index)..].iter();
        let lower = lower.map(|&place| self.touching[place as usize].nodes).take_while(move |[_, b]| *b == node);
        let higher = self.touching[self.touching.partition_point(|pair| pair.nodes[0].index < node.index)..].iter();
        let higher = higher.map(|pair| pair.nodes).take_while(move |[a, _]| *a == node);
        lower.map(|[a, _]| a).chain(higher.map(|[_, b]| b))
    }

    /// Every pair that touched at the end of the last frame.
    pub fn pairs(&self) -> impl Iterator<Item = [NodeId; 2]> {
        self.touching.iter().map(|pair| pair.nodes)
    }

    /// Every enabled collider, as of the last frame or query.
    pub fn shapes(&self) -> impl Iterator<Item = (NodeId, Convex)> {
        self.bodies.all.iter().map(|(_, body)| (body.id, body.solid.convex()))
    }

    /// A collider's shape at some share of the last frame, if it was swept then.
    pub fn shape_during(&self, node: NodeId, time: f64) -> Option<Convex> {
        let body = self.bodies.all.get(node.index).filter(|body| body.id == node)?;
        match self.paths.motion(body) {
            Motion::Still => None,
            Motion::Straight(from) => {
                Some(body.solid.convex().at(from.as_dvec2().lerp(body.solid.center.as_dvec2(), time)))
            }
            Motion::Curved(first, last) => {
                let pieces = &self.paths.pieces[first as usize..last as usize];
                let piece = pieces.iter().find(|piece| (piece.time[0]..=piece.time[1]).contains(&time))?;
                Some(self.paths.shape_at(piece, time))
            }
        }
    }
}

#[inline]
fn at_rest(began: bool, a: &Body, b: &Body) -> Touch {
    Touch::between(began, 1.0, &a.solid.convex(), &b.solid.convex())
}

/// For a pair that touched before and is no candidate now: either both sleep, or it is over.
fn carry_or_end(pair: &Pair, bodies: &Bodies, dt: f32, now: &mut Vec<Pair>, events: &mut Vec<Event>) {
    let sleeps = |node: NodeId| !bodies.wakeful.has(node.index) && bodies.all.get(node.index).is_some();
    if pair.nodes.into_iter().all(sleeps) { now.push(*pair) } else { end(pair, bodies, dt, events) }
}

fn end(pair: &Pair, bodies: &Bodies, dt: f32, events: &mut Vec<Event>) {
    let [a, b] = pair.nodes.map(|node| bodies.all.get(node.index).filter(|body| body.id == node));
    let touch = match (a, b) {
        _ if !pair.known => return,
        (Some(a), Some(b)) => at_rest(false, a, b),
        _ => {
            let point = a.or(b).map_or(Vec2::ZERO, |body| body.solid.center).as_dvec2();
            Touch { began: false, time: 0.0, point, normal: glam::DVec2::Y, depth: 0.0 }
        }
    };
    events.push(pair.event(touch, dt));
}

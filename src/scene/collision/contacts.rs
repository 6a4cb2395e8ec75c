//! Which colliders touch, and the events of a frame.

use std::cell::{Cell, OnceCell};
use std::num::NonZeroU32;

use glam::Vec2;

use super::figure::OutlinePair;
use super::outline_sweep::{OutlineSweep, Span};
use super::overlap::Meeting;
use super::pairs::{BoundsEntry, Candidate, Pairs};
use super::paths::Paths;
use super::proxies::Proxies;
use super::proxy::Motion;
use super::sweep::{Sweep, SweepEvent};
use super::{Convex, Group, Hitbox};
use crate::base::fast_paths::FastPath;
use crate::base::parallel;
use crate::base::report::Warnings;
use crate::scene::tree::{NodeId, Tree};

/// The most pairs that are looked at in a frame: this many, and eight more for each collider.
const MOST_PAIRS: usize = 250_000;
/// The most evaluations of a node's motion in a frame's sweeps.
const SWEEP_BUDGET: i64 = 8_000_000;
/// How many pieces many pairs are split into, for threads.
const PIECES: usize = 8;

/// Two colliders that began to touch, that touch now, or that ceased to.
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
    /// How hard two solid bodies pushed each other in the step: mass × points a second, along the normal. It is 0
    /// unless one of them is dynamic.
    pub impulse: f32,
    groups: [Group; 2],
}

impl Contact {
    pub(crate) fn new([a, b]: [NodeId; 2], groups: [Group; 2], meeting: Meeting) -> Self {
        let (point, normal, depth) =
            (meeting.point.as_vec2(), meeting.normal.as_vec2(), (-meeting.gap).max(0.0) as f32);
        Self { a, b, point, normal, depth, time: 0.0, impulse: 0.0, groups }
    }

    /// The same contact, with a node as `a`.
    pub(crate) fn seen_from(self, node: NodeId) -> Self {
        let [first, second] = self.groups;
        if self.a == node {
            self
        } else {
            Self { a: self.b, b: self.a, normal: -self.normal, groups: [second, first], ..self }
        }
    }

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
pub(crate) struct ContactEvent {
    pub began: bool,
    pub contact: Contact,
}

/// Two colliders that touch.
#[derive(Clone, Copy)]
struct Pair {
    /// Both slots, the lower in the high half.
    key: u64,
    generations: [NonZeroU32; 2],
    /// `UNTOLD` if the game was never told that it began, and so must not be told of its end.
    filters: [u32; 2],
}

const UNTOLD: [u32; 2] = [u32::MAX; 2];

fn key([a, b]: [NodeId; 2]) -> u64 {
    u64::from(a.index) << 32 | u64::from(b.index)
}

impl Pair {
    fn nodes(&self, proxies: &Proxies) -> [NodeId; 2] {
        [proxies.id((self.key >> 32) as u32, self.generations[0]), proxies.id(self.key as u32, self.generations[1])]
    }

    #[inline(always)]
    fn event(&self, proxies: &Proxies, touch: SweepEvent, dt: f32) -> ContactEvent {
        let ([a, b], groups) =
            (self.nodes(proxies), self.filters.map(|filter| proxies.filters.list[filter as usize].group));
        let SweepEvent { began, point, normal, depth, time } = touch;
        ContactEvent { began, contact: Contact { a, b, point, normal, depth, time: time * dt, impulse: 0.0, groups } }
    }
}

/// A pair with a polygon or a tile layer in it. Those are parts of the tree, which threads cannot share.
struct PendingOutline {
    pair: Pair,
    was_touching: bool,
    /// Its place among the pairs that touch, which it holds until it is known not to. One that has none is over.
    place: Option<usize>,
}

/// What every thread's piece of the pairs works from.
struct NarrowPhase<'a> {
    proxies: &'a Proxies,
    paths: &'a Paths,
    dt: f32,
    /// The evaluations of motion that the piece's sweeps may make.
    budget: i64,
}

/// What one thread's piece of the pairs comes to.
#[derive(Default)]
#[repr(align(128))]
struct PairResults {
    touching: Vec<Pair>,
    events: Vec<ContactEvent>,
    outlines: Vec<PendingOutline>,
    sufficed: bool,
}

#[derive(Default)]
pub(crate) struct Collisions {
    pub(super) proxies: Proxies,
    paths: Paths,
    candidates: Pairs,
    /// In order of key.
    touching: Vec<Pair>,
    results: Vec<PairResults>,
    spans: Vec<Span>,
    /// Places in `touching` in order of the second node, made when first asked for, and its buffer in between.
    by_second: OnceCell<Vec<u32>>,
    by_second_buffer: Cell<Vec<u32>>,
    events: Vec<ContactEvent>,
    /// The time and place in `events` of those not yet delivered, the next one last.
    queue: Vec<u64>,
    /// Pairs whose last beginning in this frame was withheld, in order of key.
    withheld: Vec<u64>,
}

impl Collisions {
    /// Finds the events of a frame, from where everything was at the last call to where it is now.
    pub fn step(&mut self, tree: &mut Tree, dt: f32, warnings: &mut Warnings) {
        let (proxies, paths) = (&mut self.proxies, &mut self.paths);
        proxies.refresh(tree, false);
        if let Some((node, hitbox)) = proxies.shapeless.take() {
            let part = if hitbox == Hitbox::Tiles { "TileLayer" } else { "Polygon" };
            warnings.once("collider without a shape", || format!("{node:?} has no {part}, so it meets nothing"));
        }
        paths.trace(proxies, tree, warnings);
        proxies.rest(tree);
        proxies.fill_awake(|index, proxy, slot| {
            paths.cover(proxy, |bounds| index.insert(proxy.class(), BoundsEntry::new(bounds, slot)));
        });
        let limit = MOST_PAIRS + 8 * (proxies.awake.len() + proxies.asleep.len());
        self.candidates.reset(limit);
        let may_share = tree.fast_paths.allows(FastPath::ParallelContacts);
        proxies.awake.pair(&proxies.is_awake, &mut proxies.asleep, &mut self.candidates, may_share);
        if self.candidates.is_full() {
            warnings.once("contact budget", || {
                format!("more than {limit} pairs of colliders overlap; the rest are ignored")
            });
            // A heap elsewhere must not end contacts that still hold. The list may grow by half for them.
            self.touching.iter().take(limit / 2).for_each(|pair| self.candidates.push_key(pair.key));
        }
        if !self.compare(dt, tree) {
            warnings
                .once("sweep budget", || "colliders turn too fast to follow; their paths are taken as straight".into());
        }
        self.proxies.renewed.words.fill(0);
        self.proxies.frame = self.proxies.frame.wrapping_add(1);

        // Events are made in order of key, those of outlines last, so their places break ties in time.
        self.queue.clear();
        let times = self.events.iter().map(|event| u64::from(event.contact.time.abs().to_bits()) << 32);
        self.queue.extend(times.zip(0..).map(|(time, place)| time | place));
        self.queue.sort_unstable_by(|a, b| b.cmp(a));
        self.withheld.clear();
        if let Some(buffer) = self.by_second.take() {
            self.by_second_buffer.set(buffer);
        }
    }

    /// Works out which pairs touch now, and the events. Returns whether the sweeps kept within their budget.
    fn compare(&mut self, dt: f32, tree: &Tree) -> bool {
        let (proxies, paths, candidates) = (&self.proxies, &self.paths, self.candidates.sorted());
        let is_shared = tree.fast_paths.take(FastPath::ParallelContacts, candidates.len() >= parallel::WORTH_SHARING);
        self.results.resize_with(if is_shared { PIECES } else { 1 }, PairResults::default);
        let (count, before) = (self.results.len(), &self.touching);
        let phase = NarrowPhase { proxies, paths, dt, budget: SWEEP_BUDGET / count as i64 };
        // Where a piece starts among the candidates, and among the pairs that touched before.
        let start = |piece: usize| match candidates.get(piece * candidates.len() / count).filter(|_| piece < count) {
            _ if piece == 0 => (0, 0),
            Some(&first) => {
                (piece * candidates.len() / count, before.partition_point(|pair| pair.key < Candidate(first).key()))
            }
            None => (candidates.len(), before.len()),
        };
        parallel::each(self.results.iter_mut().enumerate(), |(piece, results)| {
            let (from, to) = (start(piece), start(piece + 1));
            results.compare(&candidates[from.0..to.0], &before[from.1..to.1], &phase);
        });
        self.touching.clear();
        self.events.clear();
        self.results.iter().for_each(|results| self.events.extend_from_slice(&results.events));
        let mut phase = NarrowPhase { budget: SWEEP_BUDGET, ..phase };
        for results in &mut self.results {
            results.compare_outlines(tree, &mut phase, &mut self.spans, &mut self.events);
            self.touching.extend_from_slice(&results.touching);
        }
        self.results.iter().all(|results| results.sufficed)
    }

    /// The next event of the frame. A beginning is withheld if either node is gone or disabled by now.
    pub fn next_event(&mut self, is_active: impl Fn(NodeId) -> bool) -> Option<ContactEvent> {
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
                if let Ok(place) = self.touching.binary_search_by_key(&key(nodes), |pair| pair.key) {
                    let filter = |node| self.proxies.get(node).map(|proxy| proxy.filter).filter(|_| deliver);
                    self.touching[place].filters = filter(nodes[0]).zip(filter(nodes[1])).map_or(UNTOLD, Into::into);
                }
            }
            if deliver {
                return Some(event);
            }
        }
    }

    /// The nodes that one touched at the end of the last frame.
    pub fn touching(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let second = |place: u32| self.touching[place as usize].key as u32;
        let by_second = self.by_second.get_or_init(|| {
            let mut places = self.by_second_buffer.take();
            places.clear();
            places.extend(0..self.touching.len() as u32);
            places.sort_unstable_by_key(|&place| (second(place), place));
            places
        });
        let lower = by_second[by_second.partition_point(|&place| second(place) < node.index)..].iter();
        let lower =
            lower.map(|&place| self.touching[place as usize].nodes(&self.proxies)).take_while(move |[_, b]| *b == node);
        let higher =
            self.touching[self.touching.partition_point(|pair| pair.key >> 32 < u64::from(node.index))..].iter();
        let higher = higher.map(|pair| pair.nodes(&self.proxies)).take_while(move |[a, _]| *a == node);
        lower.map(|[a, _]| a).chain(higher.map(|[_, b]| b))
    }

    /// Every pair that touched at the end of the last frame.
    #[cfg(feature = "internals")]
    pub fn pairs(&self) -> impl Iterator<Item = [NodeId; 2]> {
        self.touching.iter().map(|pair| pair.nodes(&self.proxies))
    }

    /// An enabled collider's shape, as of the last frame or query, unless it is an outline.
    pub fn shape(&self, node: NodeId) -> Option<Convex> {
        Some(self.proxies.get(node).filter(|proxy| !proxy.is_outline)?.shape.convex())
    }

    /// A collider's shape at some share of the last frame, if it was swept then and is not an outline.
    pub fn shape_during(&self, node: NodeId, time: f64) -> Option<Convex> {
        let proxy = self.proxies.get(node).filter(|proxy| !proxy.is_outline)?;
        match self.paths.motion(proxy) {
            Motion::Still => None,
            Motion::Straight(from) => {
                Some(proxy.shape.convex().at(from.as_dvec2().lerp(proxy.shape.center.as_dvec2(), time)))
            }
            Motion::Curved(first, last) => {
                let pieces = &self.paths.pieces[first as usize..last as usize];
                let piece = pieces.iter().find(|piece| (piece.time[0]..=piece.time[1]).contains(&time))?;
                Some(self.paths.shape_at(piece, time))
            }
        }
    }
}

impl PairResults {
    /// Goes through candidates and the pairs that touched before, both in order of key.
    fn compare(&mut self, candidates: &[u64], mut old: &[Pair], phase: &NarrowPhase) {
        let &NarrowPhase { proxies, paths, dt, mut budget } = phase;
        self.events.clear();
        self.touching.clear();
        self.outlines.clear();
        self.sufficed = true;
        if candidates.len() > 1000 {
            fetch_changed(candidates, old, proxies);
        }
        for (at, candidate) in candidates.iter().map(|&bits| Candidate(bits)).enumerate() {
            // The second of each pair is anywhere in memory. Reading a batch ahead lets those cache misses overlap.
            if at % 64 == 0 && !candidate.is_certain() {
                let ahead =
                    candidates[at..].iter().take(64).filter_map(|&bits| proxies.all.get(Candidate(bits).key() as u32));
                std::hint::black_box(ahead.fold(0, |sum, proxy| sum ^ proxy.changed));
            }
            let key = candidate.key();
            while let Some(pair) = old.first().filter(|pair| pair.key < key) {
                self.carry_or_end(pair, proxies, dt);
                old = &old[1..];
            }
            // Most pairs touched before and surely still do, which takes no look at their proxies.
            let renewed = proxies.renewed.has((key >> 32) as u32) | proxies.renewed.has(key as u32);
            if let Some(pair) = old
                .first()
                .filter(|pair| (pair.key == key) & (pair.filters != UNTOLD) & candidate.is_certain() & !renewed)
            {
                self.touching.push(*pair);
                old = &old[1..];
                continue;
            }
            let (Some(a), Some(b)) = (proxies.all.get((key >> 32) as u32), proxies.all.get(key as u32)) else {
                continue;
            };
            if !proxies.filters.list[a.filter as usize].meets(proxies.filters.list[b.filter as usize]) {
                continue;
            }
            let pair = Pair { key, generations: [a.generation, b.generation], filters: [a.filter, b.filter] };
            let mut touching = false;
            if let Some(previous) = old.first().filter(|pair| pair.key == key) {
                old = &old[1..];
                touching = previous.generations == pair.generations && previous.filters != UNTOLD;
                if !touching {
                    self.end(previous, proxies, dt);
                }
            }
            if a.is_outline | b.is_outline {
                self.outlines.push(PendingOutline { pair, was_touching: touching, place: Some(self.touching.len()) });
                self.touching.push(pair);
                continue;
            }
            if paths.motion(a) != Motion::Still || paths.motion(b) != Motion::Still {
                let mut sweep =
                    Sweep { paths, touching, budget, report: |touch| self.events.push(pair.event(proxies, touch, dt)) };
                self.sufficed &= sweep.run(a, b);
                (touching, budget) = (sweep.touching, sweep.budget);
            }
            let overlapping = a.shape.overlaps(&b.shape);
            if overlapping != touching {
                self.events.push(pair.event(proxies, SweepEvent::at_rest(overlapping, &a.shape, &b.shape), dt));
            }
            if overlapping {
                self.touching.push(pair);
            }
        }
        old.iter().for_each(|pair| self.carry_or_end(pair, proxies, dt));
    }

    /// For a pair that touched before and is no candidate now: either both sleep, or it is over.
    fn carry_or_end(&mut self, pair: &Pair, proxies: &Proxies, dt: f32) {
        let sleeps = |node: NodeId| !proxies.is_awake.has(node.index) && proxies.all.get(node.index).is_some();
        if pair.nodes(proxies).into_iter().all(sleeps) {
            self.touching.push(*pair)
        } else {
            self.end(pair, proxies, dt)
        }
    }

    fn end(&mut self, pair: &Pair, proxies: &Proxies, dt: f32) {
        let [a, b] = pair.nodes(proxies).map(|node| proxies.get(node));
        let touch = match (a, b) {
            _ if pair.filters == UNTOLD => return,
            (Some(a), Some(b)) if a.is_outline | b.is_outline => {
                return self.outlines.push(PendingOutline { pair: *pair, was_touching: true, place: None });
            }
            (Some(a), Some(b)) => SweepEvent::at_rest(false, &a.shape, &b.shape),
            _ => {
                let point = a.or(b).map_or(Vec2::ZERO, |proxy| proxy.shape.center);
                SweepEvent { began: false, time: 0.0, point, normal: Vec2::Y, depth: 0.0 }
            }
        };
        self.events.push(pair.event(proxies, touch, dt));
    }

    /// Does for the pending outlines what [`compare`](Self::compare) did for the rest.
    fn compare_outlines(
        &mut self,
        tree: &Tree,
        phase: &mut NarrowPhase,
        spans: &mut Vec<Span>,
        events: &mut Vec<ContactEvent>,
    ) {
        const APART: u64 = u64::MAX;
        let &mut NarrowPhase { proxies, paths, dt, .. } = phase;
        for &PendingOutline { pair, was_touching: mut touching, place } in &self.outlines {
            let side =
                |node: NodeId| proxies.get(node).and_then(|proxy| Some((proxy, proxy.figure(tree, node.index)?)));
            let [Some((a, first)), Some((b, second))] = pair.nodes(proxies).map(side) else { continue };
            let figures = [first, second];
            let mut report = |touch| events.push(pair.event(proxies, touch, dt));
            if place.is_some() && (paths.motion(a) != Motion::Still || paths.motion(b) != Motion::Still) {
                let mut sweep =
                    OutlineSweep { paths, figures, touching, budget: phase.budget, spans, report: &mut report };
                self.sufficed &= sweep.run(a, b);
                (touching, phase.budget) = (sweep.touching, sweep.budget);
            }
            let overlapping = place.is_some() && OutlinePair::new(figures).is_some_and(|pair| pair.overlaps());
            if overlapping != touching {
                report(SweepEvent::of_figures(overlapping, 1.0, figures));
            }
            if let (Some(place), false) = (place, overlapping) {
                self.touching[place].key = APART;
            }
        }
        if !self.outlines.is_empty() {
            self.touching.retain(|pair| pair.key != APART);
        }
    }
}

/// The proxies of the pairs that begin or end are anywhere in memory. Finding those pairs without a branch, and reading
/// their proxies side by side, lets the cache misses overlap.
fn fetch_changed(mut candidates: &[u64], mut old: &[Pair], proxies: &Proxies) {
    while !candidates.is_empty() && !old.is_empty() {
        let (mut keys, mut count, mut at) = ([0; 64], 0, [0; 2]);
        while let (Some(&new), Some(pair), true) = (candidates.get(at[0]), old.get(at[1]), count < keys.len()) {
            let new = Candidate(new).key();
            keys[count] = new.min(pair.key);
            count += usize::from(new != pair.key);
            at = [at[0] + usize::from(new <= pair.key), at[1] + usize::from(pair.key <= new)];
        }
        let both = keys[..count].iter().flat_map(|&key| [(key >> 32) as u32, key as u32]);
        std::hint::black_box(both.fold(0, |all, index| all ^ proxies.all.get(index).map_or(0, |proxy| proxy.changed)));
        (candidates, old) = (&candidates[at[0]..], &old[at[1]..]);
    }
}

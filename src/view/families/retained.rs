//! Draws the clusters of a large family ahead of their turns.
//!
//! That serves two ends. Where the order of drawing has little to do with slots, as after sorting by height or much
//! spawning, each cluster would miss the processor's cache several times; so they are drawn in order of slot. And while
//! a family is seen as it was, only those that have changed are drawn again.

use std::ops::Range;

use glam::{Vec2, Vec4};

use super::Families;
use crate::base::fast_paths::FastPath;
use crate::base::geometry::Rect;
use crate::draw::{Painter, PainterKey, Recording};
use crate::scene::tree::{Bits, NONE, Shown};
use crate::view::SceneView;
use crate::view::clusters::{ClusterBuffers, Clusters};
use crate::view::order::{Sortable, list_all};
use crate::view::traverse::STAND_IN;

/// Fewer than this are drawn as they come, however they are shuffled.
const MANY: usize = 512;
/// After retaining has turned out not to pay, it is tried again in so many walks.
const REST: u64 = 64;
/// Putting one child right takes about as long as making so many instances afresh.
const INSTANCES_A_CHANGE: usize = 24;

/// All but the children themselves that their instances depend on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct RetainKey {
    pub view: SceneView,
    pub painter: PainterKey,
    pub tint: Vec4,
    pub eye: Vec2,
}

/// One family's.
#[derive(Default)]
pub(super) struct Retention {
    /// How it was last seen.
    key: Option<RetainKey>,
    is_on: bool,
    /// Unless it is being drawn.
    prepared: Option<Box<Prepared>>,
    /// The children to draw again. Some may be there twice, or be children no more.
    changed: Vec<u32>,
    pub may_have_lost_children: bool,
    next_try: u64,
}

impl Retention {
    /// A family that is not being looked at gives its instances up, and does not gather more than `most` of these.
    pub fn note_change(&mut self, child: u32, most: usize) {
        if self.is_on {
            self.changed.push(child);
        }
        if self.changed.len() > most {
            *self = Self::default();
        }
    }
}

/// A child, and its instances in a recording.
#[derive(Clone, Copy)]
struct Entry {
    child: u32,
    start: u32,
    end: u32,
}

impl Entry {
    /// For a child that is no cluster, and is left to the walk.
    fn in_turn(child: u32) -> Self {
        Self { child, start: NONE, end: NONE }
    }

    fn is_in_turn(&self) -> bool {
        self.start == NONE
    }

    fn len(&self) -> usize {
        (self.end - self.start) as usize
    }
}

impl Sortable for Entry {
    fn child(self) -> u32 {
        self.child
    }

    fn rest(self) -> u64 {
        u64::from(self.end) << 32 | u64::from(self.start)
    }

    fn join(child: u32, rest: u64) -> Self {
        Self { child, start: rest as u32, end: (rest >> 32) as u32 }
    }
}

/// A family whose clusters have been drawn, and are waiting to be added to the list.
#[derive(Default)]
pub(crate) struct Prepared {
    parent: u32,
    is_retained: bool,
    recording: Recording,
    /// The instances that are no child's any more.
    garbage: usize,
    /// In the order of drawing.
    entries: Vec<Entry>,
    /// How many of those are left to the walk.
    in_turn: usize,
    /// The places in `entries` of the stretches of clusters that are still to be added, the next one last.
    stretches: Vec<Range<usize>>,
    /// Buffers.
    children: Vec<u32>,
    fresh: Vec<Entry>,
    stale: Vec<Entry>,
}

impl Prepared {
    /// Adds what the walk is to go through to a list, with a stand-in for each stretch of clusters. Returns how much of that
    /// is behind the parent.
    pub fn list(&mut self, list: &mut Vec<u32>, shown: Shown) -> u32 {
        let (first, behind) = (list.len(), self.entries.partition_point(|entry| shown.z(entry.child) < 0));
        self.stretches.clear();
        self.list_side(0..behind, list);
        let listed_behind = list.len() - first;
        self.list_side(behind..self.entries.len(), list);
        self.stretches.reverse();
        listed_behind as u32
    }

    fn list_side(&mut self, mut side: Range<usize>, list: &mut Vec<u32>) {
        while !side.is_empty() {
            let entries = &self.entries[side.clone()];
            let next = if self.in_turn == 0 { None } else { entries.iter().position(Entry::is_in_turn) };
            let count = next.unwrap_or(entries.len());
            if count > 0 {
                self.stretches.push(side.start..side.start + count);
                list.push(STAND_IN);
            }
            list.extend(next.map(|next| entries[next].child));
            side.start += count + 1;
        }
    }

    pub fn replay_next(&mut self, painter: &mut Painter) {
        let Some(stretch) = self.stretches.pop() else { return };
        let entries = &self.entries[stretch];
        if self.is_retained {
            let joined = entries.chunk_by(|one, next| one.end == next.start);
            return painter
                .replay(&self.recording, joined.map(|entries| entries[0].start..entries[entries.len() - 1].end));
        }
        let stretches = entries.iter().enumerate().map(|(at, entry)| {
            entries.get(at + 16).into_iter().for_each(|later| self.recording.prefetch(later.start..later.end));
            entry.start..entry.end
        });
        painter.replay(&self.recording, stretches);
    }

    fn reset(&mut self, parent: u32, is_retained: bool) {
        (self.parent, self.is_retained, self.garbage, self.in_turn) = (parent, is_retained, 0, 0);
        self.recording.reset(self.children.len());
        self.entries.clear();
        if self.entries.capacity() < self.children.len() {
            self.entries.reserve_exact(self.children.len() * 17 / 16);
        }
    }
}

impl Families {
    /// Draws a large family's clusters into a recording, if that is of use. With a key, they may be retained. Give
    /// the result to [`finish`](Self::finish) once it has been replayed.
    ///
    /// If it returns none, it has done what [`list`](Self::list) does, and says whether it has added to the list.
    pub fn prepare(
        &mut self,
        parent: u32,
        (window, key): (Option<Rect>, Option<RetainKey>),
        list: &mut Vec<u32>,
        clusters: &Clusters,
        painter: &mut Painter,
    ) -> Result<Box<Prepared>, bool> {
        let shown = clusters.shown;
        if let Some(key) = key.filter(|_| shown.fast_paths().allows(FastPath::RetainedClusters))
            && let Some(prepared) = self.retain(parent, window, key, clusters, painter)
        {
            return Ok(prepared);
        }
        let first = list.len();
        let (is_listed, is_sorted) = (self.list_by_place(parent, window, list, shown), shown.sorts_children(parent));
        let children = if is_listed { &list[first..] } else { shown.children(parent).0 };
        let is_worth_it = children.len() >= MANY && (is_sorted || is_shuffled(children));
        if !shown.fast_paths().take(FastPath::ShuffledClusters, is_worth_it) {
            return Err(self.sort_listed(parent, is_listed.then_some(first), list, shown));
        }
        let mut prepared = self.spare.pop().unwrap_or_default();
        prepared.children.clear();
        match is_listed {
            true => prepared.children.extend(list.drain(first..)),
            false => list_all(parent, &mut prepared.children, shown),
        }
        prepared.reset(parent, false);
        self.draw_in_order_of_slot(&mut prepared, clusters, painter);
        Ok(prepared)
    }

    pub fn finish(&mut self, prepared: Box<Prepared>) {
        match self.caches.get_mut(prepared.parent).filter(|_| prepared.is_retained) {
            Some(cache) => cache.retention.prepared = Some(prepared),
            None => self.spare.push(prepared),
        }
    }

    /// Takes children in order of place, and leaves their entries in the order of drawing.
    fn draw_in_order_of_slot(&mut self, prepared: &mut Prepared, clusters: &Clusters, painter: &mut Painter) {
        let Prepared { recording, entries, children, in_turn, parent, .. } = prepared;
        let (shown, is_sorted) = (clusters.shown, clusters.shown.sorts_children(*parent));
        entries.resize(children.len(), Entry::in_turn(NONE));
        let is_shuffled = is_shuffled(children);
        self.sorter
            .sort_by(children[..if is_shuffled { children.len() } else { 0 }].iter().copied(), shown.capacity() as u64);
        children.iter_mut().zip(self.sorter.sorted()).for_each(|(child, (sorted, _))| *child = sorted);
        let (places, mut note_depth) = self.sorter.places_and_depths(children.len());
        let (mut places, buffers) = (places.chain(0..), &mut self.clusters);
        painter.record(recording, move |painter| {
            *in_turn = draw_all(children, buffers, clusters, painter, |entry, _| {
                let place = places.next().unwrap_or_default();
                entries[place] = entry;
                if is_sorted {
                    note_depth(place, shown.depth(entry.child));
                }
            });
        });
        if is_sorted {
            self.sorter.by_depth(&mut prepared.entries, shown);
        }
    }

    /// Brings a family's retained instances up to date, or makes them, unless it has not been calm enough for that.
    fn retain(
        &mut self,
        parent: u32,
        window: Option<Rect>,
        key: RetainKey,
        clusters: &Clusters,
        painter: &mut Painter,
    ) -> Option<Box<Prepared>> {
        let (shown, retention) = (clusters.shown, &mut self.caches.get_mut(parent)?.retention);
        let is_seen_alike = retention.key.replace(key) == Some(key);
        let instances = retention.prepared.as_ref().map_or(usize::MAX, |kept| kept.recording.len());
        let most_changes = (shown.child_count(parent) / 3).min(instances / INSTANCES_A_CHANGE + 8);
        if retention.is_on && retention.changed.len() > most_changes {
            retention.next_try = self.walks + REST;
        }
        let is_calm = is_seen_alike && self.walks >= retention.next_try;
        let was_on = retention.is_on;
        retention.is_on = is_calm && (was_on || self.culling.has_still_children(parent, shown));
        if !retention.is_on {
            retention.changed.clear();
            self.spare.extend(retention.prepared.take());
            return None;
        }
        let mut changed = std::mem::take(&mut retention.changed);
        let may_have_lost_children = std::mem::take(&mut retention.may_have_lost_children);
        let kept = retention.prepared.take();
        let is_usable = kept.as_ref().is_some_and(|kept| 4 * kept.garbage <= kept.recording.len());
        let mut prepared = kept.or_else(|| self.spare.pop()).unwrap_or_default();
        if is_usable {
            shown.fast_paths().count(FastPath::RetainedClusters, true);
            self.drop_changed(&mut prepared, &mut changed, may_have_lost_children, shown);
            self.draw_changed(&mut prepared, &mut changed, clusters, painter);
            merge_fresh(&mut prepared, shown);
        } else {
            changed.clear();
            self.draw_to_retain(parent, window, &mut prepared, &mut changed, clusters, painter);
        }
        let retention = &mut self.caches.get_mut(parent)?.retention;
        retention.changed = changed;
        // What there was no room for may fit in the next frame.
        retention.key = retention.key.filter(|_| !painter.is_full());
        Some(prepared)
    }

    /// They are drawn in their own order, so that most of the recording can be replayed in one piece. Those that will not do
    /// for another frame go in `changed`.
    fn draw_to_retain(
        &mut self,
        parent: u32,
        window: Option<Rect>,
        prepared: &mut Prepared,
        changed: &mut Vec<u32>,
        clusters: &Clusters,
        painter: &mut Painter,
    ) {
        let shown = clusters.shown;
        prepared.children.clear();
        if !self.list(parent, window, &mut prepared.children, shown) {
            list_all(parent, &mut prepared.children, shown);
        }
        prepared.reset(parent, true);
        let Prepared { recording, entries, children, in_turn, .. } = prepared;
        painter.record(recording, |painter| {
            *in_turn = draw_all(children, &mut self.clusters, clusters, painter, |entry, is_plain| {
                note_recorded(entry, &mut self.recorded, shown);
                entries.extend(Some(entry).filter(|entry| entry.len() > 0 || entry.is_in_turn()));
                changed.extend((!is_plain).then_some(entry.child));
            });
        });
    }

    /// Moves the entries of the children that have changed or gone to `stale`, and leaves those to draw in `changed`. Both are
    /// then in order of slot.
    fn drop_changed(&mut self, prepared: &mut Prepared, changed: &mut Vec<u32>, may_have_lost: bool, shown: Shown) {
        let Prepared { entries, stale, parent, .. } = prepared;
        let is_gone = |child: u32| shown.link(child).parent != *parent;
        changed.retain(|&child| !is_gone(child));
        changed.sort_unstable();
        changed.dedup();
        changed.iter().for_each(|&child| self.marks.insert(child));
        stale.clear();
        if may_have_lost {
            stale.extend(entries.extract_if(.., |entry| self.marks.has(entry.child) || is_gone(entry.child)));
        } else if !changed.is_empty() {
            stale.extend(entries.extract_if(.., |entry| self.marks.has(entry.child)));
        }
        changed.iter().for_each(|&child| self.marks.remove(child));
        stale.sort_unstable_by_key(|entry| entry.child);
        prepared.garbage += stale.iter().map(Entry::len).sum::<usize>();
        prepared.in_turn -= stale.iter().filter(|entry| entry.is_in_turn()).count();
    }

    /// Fills `fresh`. Instances go where the child's old ones were, if they fit exactly. Afterwards, `changed` has the children
    /// that will not do for another frame.
    fn draw_changed(
        &mut self,
        prepared: &mut Prepared,
        changed: &mut Vec<u32>,
        clusters: &Clusters,
        painter: &mut Painter,
    ) {
        let Prepared { recording, fresh, stale, garbage, in_turn, .. } = prepared;
        let mut stale = stale.iter().peekable();
        fresh.clear();
        painter.record(recording, |painter| {
            changed.retain(|&child| {
                let (mut entry, mut is_plain) = (Entry::in_turn(child), true);
                *in_turn += draw_all(&[child], &mut self.clusters, clusters, painter, |made, plain| {
                    (entry, is_plain) = (made, plain)
                });
                while stale.next_if(|old| old.child < child).is_some() {}
                let fits = |old: &&Entry| old.child == child && old.len() == entry.len() && entry.len() > 0;
                if let Some(&old) = stale.next_if(fits).filter(|_| is_plain) {
                    painter.move_back(entry.start, old.start);
                    *garbage -= old.len();
                    entry = old;
                }
                note_recorded(entry, &mut self.recorded, clusters.shown);
                fresh.extend(Some(entry).filter(|entry| entry.len() > 0 || entry.is_in_turn()));
                !is_plain
            });
        });
    }
}

/// Gives `note` an entry for each child, and whether its instances are plain. Returns how many are left to the walk.
#[inline(always)]
fn draw_all(
    mut children: &[u32],
    buffers: &mut ClusterBuffers,
    clusters: &Clusters,
    painter: &mut Painter,
    mut note: impl FnMut(Entry, bool),
) -> usize {
    let mut in_turn = 0;
    loop {
        let drawn = clusters.draw(children, buffers, painter, |child, Range { start, end }, is_plain| {
            note(Entry { child, start, end }, is_plain);
        });
        let Some((&child, rest)) = children[drawn..].split_first() else { return in_turn };
        note(Entry::in_turn(child), true);
        (children, in_turn) = (rest, in_turn + 1);
    }
}

/// An entry that is left to the walk depends only on the place of the child itself.
fn note_recorded(entry: Entry, recorded: &mut Bits, shown: Shown) {
    fn note_subtree(index: u32, recorded: &mut Bits, shown: Shown) {
        recorded.insert(index);
        let children = shown.children(index).0.iter().filter(|&&child| child != NONE);
        children.for_each(|&child| note_subtree(child, recorded, shown));
    }
    if entry.is_in_turn() { recorded.insert(entry.child) } else { note_subtree(entry.child, recorded, shown) }
}

/// Puts the fresh entries in their places among the rest, which are still in order.
fn merge_fresh(prepared: &mut Prepared, shown: Shown) {
    let Prepared { entries, fresh, parent, .. } = prepared;
    let is_sorted = shown.sorts_children(*parent);
    let rank = |entry: &Entry| shown.rank(entry.child, is_sorted);
    fresh.sort_unstable_by_key(rank);
    let mut unmoved = entries.len();
    entries.extend_from_slice(fresh);
    while let Some(entry) = fresh.pop() {
        let own = rank(&entry);
        let before = entries[..unmoved].partition_point(|other| rank(other) < own);
        entries.copy_within(before..unmoved, before + fresh.len() + 1);
        entries[before + fresh.len()] = entry;
        unmoved = before;
    }
}

/// Whether a sample of many says that one's slot is often before the last's.
fn is_shuffled(children: &[u32]) -> bool {
    let is_leap_back = |triple: &&[u32]| !triple.contains(&NONE) && !triple.is_sorted();
    children.windows(3).step_by(children.len() / 16).filter(is_leap_back).count() >= 6
}

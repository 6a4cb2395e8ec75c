//! What is kept about large families, so that looking at one costs what is in view and what has changed.
//!
//! A child that has been still for a while is **filed** in its family's index, by the bounds of its subtree. The rest are
//! **loose**, and are looked at wherever they are. While a family is seen as it was, its instances are **retained**.

mod culling;
mod retained;

use self::culling::{Culling, Index};
pub(super) use self::retained::{Prepared, RetainKey};
use super::clusters::{ClusterBuffers, Kind};
use super::order::Sorter;
use crate::base::geometry::Rect;
use crate::scene::tree::{Bits, News, NodeId, Shown, Store, ones};

/// A family of fewer children has nothing kept about it.
const FEWEST: usize = 3;
/// The caches of nodes that have been removed are dropped once in so many walks.
const SWEEP_EVERY: u64 = 64;

#[derive(Default)]
pub(super) struct Families {
    pub clusters: ClusterBuffers,
    sorter: Sorter,
    /// By the parent's slot.
    caches: Store<Box<FamilyCache>>,
    culling: Culling,
    /// Nodes that some retained instances depend on. One is taken out when that has been told of a change.
    recorded: Bits,
    /// It is empty between uses.
    marks: Bits,
    #[expect(clippy::vec_box, reason = "they are lent out, and moved several times in a frame")]
    spare: Vec<Box<Prepared>>,
    /// How many times the world has been walked.
    walks: u64,
}

struct FamilyCache {
    parent: NodeId,
    index: Index,
    retention: retained::Retention,
}

impl Families {
    /// Forgets whatever depends on the nodes that have changed.
    pub fn take_news(&mut self, news: &News, shown: Shown) {
        let words = news.moved.words.len();
        self.clusters.kinds.cover(shown.capacity());
        self.culling.cover(words);
        [&mut self.recorded, &mut self.marks].into_iter().for_each(|set| set.words.resize(words, 0));

        news.arrived.iter().for_each(|index| self.note_arrival(index, shown));
        for index in news.rearranged.iter() {
            self.clusters.kinds.forget_lineage(index, shown);
            if let Some(cache) = self.caches.get_mut(index) {
                cache.retention.may_have_lost_children = true;
            }
        }
        for (set, has_moved) in [(&news.moved, true), (&news.rearranged, true), (&news.repainted, false)] {
            for (at, word) in set.used_words() {
                if has_moved {
                    ones(at, word & self.culling.measured.words[at]).for_each(|index| self.unfile(index, shown));
                }
                ones(at, word & self.recorded.words[at]).for_each(|index| self.unretain(index, shown));
            }
        }
        self.culling.stir(&news.moved);
        self.culling.stir(&news.arrived);
    }

    /// Its slot may have been another node's.
    fn note_arrival(&mut self, index: u32, shown: Shown) {
        self.clusters.kinds.forget(index);
        self.culling.forget(index);
        self.recorded.remove(index);
        if self.caches.get(index).is_some_and(|cache| cache.parent != shown.id(index)) {
            self.caches.remove(index);
        }
        self.loosen(index, shown);
    }

    /// Has a node's family look at it again.
    fn loosen(&mut self, index: u32, shown: Shown) {
        let parent = shown.link(index).parent;
        if let Some(cache) = self.caches.get_mut(parent) {
            let most = 2 * shown.child_count(parent) + 64;
            cache.index.loosen(index, most);
            cache.retention.note_change(index, most);
        }
    }

    /// For a node whose bounds may have changed, and with them those of its ancestors.
    fn unfile(&mut self, mut index: u32, shown: Shown) {
        while self.culling.measured.take(index) {
            if self.culling.unfile(index) {
                self.loosen(index, shown);
            }
            index = shown.link(index).parent;
        }
    }

    /// For a node that may look different, and with it its ancestors.
    fn unretain(&mut self, mut index: u32, shown: Shown) {
        while self.recorded.take(index) {
            let parent = shown.link(index).parent;
            if let Some(cache) = self.caches.get_mut(parent) {
                cache.retention.note_change(index, 2 * shown.child_count(parent) + 64);
            }
            index = parent;
        }
    }

    /// Call before each walk of the whole world. They are the clock by which a node is found to be still.
    pub fn begin_walk(&mut self, shown: Shown) {
        self.culling.age(self.walks);
        self.walks += 1;
        if self.walks.is_multiple_of(SWEEP_EVERY) {
            self.caches.retain(|cache| shown.index(cache.parent).is_some());
        }
    }

    /// Whether a family is one that things are kept about. If so, it has a cache from now on.
    #[inline]
    pub fn is_large(&mut self, parent: u32, shown: Shown) -> bool {
        let is_large = shown.child_count(parent) >= FEWEST && self.clusters.kinds.of(parent, shown) == Kind::Large;
        if is_large && self.caches.get(parent).is_none() {
            let (index, retention) = (Index::new(self.walks), retained::Retention::default());
            self.caches.insert(parent, Box::new(FamilyCache { parent: shown.id(parent), index, retention }));
        }
        is_large
    }

    /// Adds a node's children to a list, in the order of drawing, but for some that are outside a window on the world.
    /// Only a [large](Self::is_large) family may be given one.
    /// Returns false, and adds nothing, if that would be [`Shown::children`] as it is.
    pub fn list(&mut self, parent: u32, window: Option<Rect>, list: &mut Vec<u32>, shown: Shown) -> bool {
        let first = list.len();
        let is_listed = self.list_by_place(parent, window, list, shown);
        self.sort_listed(parent, is_listed.then_some(first), list, shown)
    }

    /// The same in order of place, if a window lets most be left out.
    fn list_by_place(&mut self, parent: u32, window: Option<Rect>, list: &mut Vec<u32>, shown: Shown) -> bool {
        let first = list.len();
        let is_listed = window.is_some_and(|window| self.cull(parent, window, list, shown));
        if is_listed {
            self.sorter.by_place(parent, list, first, shown);
        }
        is_listed
    }

    /// The rest of [`list`](Self::list), given where the children start if they have been listed by place.
    fn sort_listed(&mut self, parent: u32, first: Option<usize>, list: &mut Vec<u32>, shown: Shown) -> bool {
        let Some(first) = first else { return self.sorter.list_if_sorted(parent, list, shown) };
        if shown.sorts_children(parent) {
            self.sorter.by_height(&mut list[first..], shown);
        }
        true
    }
}

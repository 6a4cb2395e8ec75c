//! Finds the children that may be in view, by an index of those that are still.

use super::{Families, Kind};
use crate::base::fast_paths::FastPath;
use crate::base::geometry::{BoundsForest, Rect};
use crate::scene::tree::{Bits, NONE, Shown};
use crate::view::order::list_all;

/// A family's loose children are considered for filing once in so many walks, and must have been still for as many.
const PATIENCE: u64 = 8;
/// How many children are looked at, to judge a family.
const SAMPLE: usize = 32;

/// What all families share.
#[derive(Default)]
pub(super) struct Culling {
    /// Nodes that some filed bounds depend on. One is taken out when that has been told of a change.
    pub measured: Bits,
    /// Nodes that have moved in this period of [`PATIENCE`], and in the last.
    stirred: [Bits; 2],
    /// By slot: the stamp of the node's entry in its family's index, or 0. It is only as long as it has to be.
    stamps: Vec<u32>,
    last_stamp: u32,
    entries: Vec<(Rect, Entry)>,
}

#[derive(Clone, Copy)]
struct Entry {
    child: u32,
    stamp: u32,
}

/// One family's.
pub(super) struct Index {
    filed: BoundsForest<Entry>,
    /// While it is in use: the children that are not filed. Some may be there twice, or be children no more.
    loose: Vec<u32>,
    is_in_use: bool,
    next_filing: u64,
}

impl Index {
    /// A scene that is looked at only once is not worth indexing.
    pub fn new(walks: u64) -> Self {
        Self { filed: BoundsForest::default(), loose: Vec::new(), is_in_use: false, next_filing: walks + 1 }
    }

    /// A family that is not being looked at gives its index up, and does not gather more than `most` of these.
    pub fn loosen(&mut self, child: u32, most: usize) {
        if self.is_in_use {
            self.loose.push(child);
        }
        if self.loose.len() > most {
            *self = Self::new(self.next_filing);
        }
    }
}

impl Culling {
    pub fn cover(&mut self, words: usize) {
        self.stirred.iter_mut().chain([&mut self.measured]).for_each(|set| set.words.resize(words, 0));
    }

    pub fn stir(&mut self, moved: &Bits) {
        self.stirred[0].add_all(moved);
    }

    pub fn is_stirred(&self, index: u32) -> bool {
        self.stirred[0].has(index) | self.stirred[1].has(index)
    }

    pub fn age(&mut self, walks: u64) {
        // What happened while a scene was being set up says nothing of what will.
        if walks == 0 {
            self.stirred[0].clear();
        } else if walks.is_multiple_of(PATIENCE) {
            self.stirred.swap(0, 1);
            self.stirred[0].clear();
        }
    }

    pub fn forget(&mut self, index: u32) {
        self.measured.remove(index);
        self.unfile(index);
    }

    /// Returns whether it was filed.
    pub fn unfile(&mut self, index: u32) -> bool {
        let was_filed = self.stamps.get_mut(index as usize).is_some_and(|stamp| std::mem::take(stamp) != 0);
        if was_filed {
            self.stirred[0].insert(index);
        }
        was_filed
    }

    /// The bounds in the world of all that a small subtree shows, unless it has none or has not been still.
    fn measure(&mut self, index: u32, shown: Shown) -> Option<Rect> {
        if self.is_stirred(index) {
            return None;
        }
        self.measured.insert(index);
        let node = shown.node(index);
        if !node.visible {
            return Some(Rect::EMPTY);
        } else if shown.overhangs(index) {
            return None;
        }
        let own = match shown.visual(index) {
            Some(visual) => {
                Some(visual.reach(node.anchor)?.transformed(shown.world(index))).filter(|it| it.is_finite())?
            }
            None => Rect::EMPTY,
        };
        let mut children = shown.children(index).0.iter().filter(|&&child| child != NONE);
        children.try_fold(own, |all, &child| Some(all.union(self.measure(child, shown)?)))
    }
}

#[inline(always)]
fn is_current(entry: Entry, parent: u32, stamps: &[u32], shown: Shown) -> bool {
    stamps[entry.child as usize] == entry.stamp && shown.link(entry.child).parent == parent
}

impl Families {
    /// Adds the children of a large family that may be in a window on the world, in no order and some perhaps twice. Returns
    /// false, and adds nothing, if those are most of them.
    pub(super) fn cull(&mut self, parent: u32, window: Rect, list: &mut Vec<u32>, shown: Shown) -> bool {
        if !shown.fast_paths().allows(FastPath::CullIndex) {
            return false;
        }
        self.file_if_due(parent, window, shown);
        let Some(index) = self.caches.get(parent).map(|cache| &cache.index).filter(|it| it.is_in_use) else {
            return false;
        };
        if 2 * (index.filed.estimate(window) + index.loose.len()) > shown.child_count(parent) {
            return false;
        }
        let first = list.len();
        index.filed.each_in(window, |entry| {
            list.extend(Some(entry.child).filter(|&child| self.culling.stamps[child as usize] == entry.stamp));
        });
        list.extend_from_slice(&index.loose);
        list.extract_if(first.., |&mut child| shown.link(child).parent != parent).for_each(drop);
        shown.fast_paths().count(FastPath::CullIndex, true);
        true
    }

    fn file_if_due(&mut self, parent: u32, window: Rect, shown: Shown) {
        let Self { caches, culling, clusters, marks, walks, .. } = self;
        let Some(index) = caches.get_mut(parent).map(|cache| &mut cache.index) else { return };
        if *walks < index.next_filing {
            return;
        }
        // Where nearly all are in the window, an index would be passed by. That may not be so for another window, such as a pick's.
        let is_outside = |&child: &u32| !window.contains(shown.world(child).translation);
        let is_worth_asking = shown.child_count(parent) > 8 * SAMPLE;
        if !index.is_in_use && is_worth_asking && sample(parent, shown).filter(is_outside).count() < SAMPLE / 4 {
            return;
        }
        index.next_filing = *walks + PATIENCE;
        if !index.is_in_use {
            if !culling.has_still_children(parent, shown) {
                return;
            }
            index.is_in_use = true;
            list_all(parent, &mut index.loose, shown);
        }
        // No entry is left in an index for as long as it takes these to come round.
        culling.last_stamp = culling.last_stamp.checked_add(1).unwrap_or(1);
        culling.stamps.resize(shown.capacity(), 0);
        index.loose.retain(|&child| {
            if shown.link(child).parent != parent || marks.has(child) || culling.is_filed_already(child) {
                return false;
            }
            let is_small = !culling.is_stirred(child) && clusters.kinds.of(child, shown) != Kind::Large;
            let Some(bounds) = is_small.then(|| culling.measure(child, shown)).flatten() else {
                culling.stamps[child as usize] = 0;
                marks.insert(child);
                return true;
            };
            culling.stamps[child as usize] = culling.last_stamp;
            culling.entries.extend(bounds.is_finite().then_some((bounds, Entry { child, stamp: culling.last_stamp })));
            false
        });
        index.loose.iter().for_each(|&child| marks.remove(child));

        let is_current = |_, entry| is_current(entry, parent, &culling.stamps, shown);
        index.filed.add(culling.entries.drain(..), is_current);
        let filed = shown.child_count(parent) - index.loose.len();
        if index.filed.len() > 2 * filed + 64 {
            index.filed.purge(is_current);
        }
        // The first filing of a large family needs far more room than those after it.
        culling.entries.shrink_to(1024);
        index.loose.shrink_to(4 * index.loose.len() + 1024);
    }
}

impl Culling {
    /// In this round.
    fn is_filed_already(&self, child: u32) -> bool {
        self.stamps[child as usize] == self.last_stamp
    }

    /// Whether a sample of a family says that most of it is still.
    pub fn has_still_children(&self, parent: u32, shown: Shown) -> bool {
        sample(parent, shown).filter(|&child| self.is_stirred(child)).count() < SAMPLE * 3 / 8
    }
}

/// The step is uneven, so that it does not fall in with a pattern of the game's.
fn sample(parent: u32, shown: Shown) -> impl Iterator<Item = u32> {
    let (children, _) = shown.children(parent);
    let places = (0..SAMPLE as u64).map(|at| crate::base::random::mix(at) % children.len() as u64);
    places.map(|place| children[place as usize]).filter(|&child| child != NONE)
}

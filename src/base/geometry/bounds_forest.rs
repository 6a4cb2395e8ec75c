//! An index of rectangles that can be added to: a few trees, each several times the size of the next.
//!
//! Nothing is taken out. Its owner knows which items are out of date, and they are dropped when trees are merged.

use super::{BoundsTree, Rect};

/// A tree is merged with a newer one unless it is this many times as large.
const RATIO: usize = 4;

pub(crate) struct BoundsForest<T> {
    /// The first `used` are in use, the largest first. The rest keep their buffers.
    trees: Vec<BoundsTree<T, Rect>>,
    used: usize,
}

impl<T> Default for BoundsForest<T> {
    fn default() -> Self {
        Self { trees: Vec::new(), used: 0 }
    }
}

impl<T: Copy> BoundsForest<T> {
    /// How many items there are, those that are out of date included.
    pub fn len(&self) -> usize {
        self.trees().iter().map(|tree| tree.items().len()).sum()
    }

    pub fn trees(&self) -> &[BoundsTree<T, Rect>] {
        &self.trees[..self.used]
    }

    pub fn clear(&mut self) {
        self.used = 0;
    }

    /// Adds items. Each is built into a tree a logarithmic number of times.
    pub fn add(&mut self, items: impl ExactSizeIterator<Item = (Rect, T)>, is_current: impl Fn(Rect, T) -> bool) {
        let (mut first, mut count) = (self.used, items.len());
        if count == 0 {
            return;
        }
        while first > 0 && self.trees[first - 1].items().len() < RATIO * count {
            first -= 1;
            count += self.trees[first].items().len();
        }
        self.merge(first, items, is_current);
    }

    /// Drops all that are out of date, and gives back their memory.
    pub fn purge(&mut self, is_current: impl Fn(Rect, T) -> bool) {
        let all = self.trees().iter().flat_map(BoundsTree::entries).copied();
        self.trees = vec![BoundsTree::new(all.filter(|&(bounds, item)| is_current(bounds, item)))];
        self.used = 1;
    }

    /// Makes one tree of those from some place on, and of more items.
    fn merge(&mut self, first: usize, more: impl Iterator<Item = (Rect, T)>, is_current: impl Fn(Rect, T) -> bool) {
        self.trees.resize_with(self.trees.len().max(first + 1), BoundsTree::default);
        let (merged, later) = self.trees.split_at_mut(first + 1);
        let later = &later[..self.used.saturating_sub(first + 1)];
        merged[first].refill(|items| {
            if first == self.used {
                items.clear();
            }
            later.iter().for_each(|tree| items.extend_from_slice(tree.entries()));
            items.retain(|&(bounds, item)| is_current(bounds, item));
            items.extend(more);
        });
        self.used = first + 1;
    }

    /// Visits the items that overlap an area.
    #[inline]
    pub fn each_in(&self, area: Rect, mut visit: impl FnMut(T)) {
        self.trees().iter().for_each(|tree| tree.each_in(area, |&item| visit(item)));
    }

    /// About how many items overlap an area, from a sample of them.
    pub fn estimate(&self, area: Rect) -> usize {
        let estimate = |tree: &BoundsTree<T, Rect>| {
            let step = tree.entries().len() / 32 + 1;
            step * tree.entries().iter().step_by(step).filter(|(bounds, _)| bounds.intersects(area)).count()
        };
        self.trees().iter().map(estimate).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;

    #[test]
    fn finds_what_a_scan_of_the_current_items_does() {
        let (mut random, world) = (Random::new(3), Rect::new((0.0, 0.0), (500.0, 500.0)));
        let (mut forest, mut places) = (BoundsForest::default(), vec![Rect::EMPTY; 400]);
        for round in 0..300 {
            let mut moved: Vec<_> = (0..random.index(30)).map(|_| random.index(places.len())).collect();
            moved.sort_unstable();
            moved.dedup();
            moved.iter().for_each(|&at| places[at] = Rect::centered(random.point(world), (9.0, 30.0)));
            forest.add(moved.iter().map(|&at| (places[at], at)), |bounds, at| places[at] == bounds);
            if round % 70 == 0 {
                forest.purge(|bounds, at| places[at] == bounds);
            }
            let (area, mut found) = (Rect::centered(random.point(world), (120.0, 80.0)), Vec::new());
            forest.each_in(area, |at| found.extend(Some(at).filter(|&at| places[at].intersects(area))));
            found.sort_unstable();
            found.dedup();
            assert_eq!(found, (0..places.len()).filter(|&at| places[at].intersects(area)).collect::<Vec<_>>());
            assert!(forest.trees().len() <= 6 && forest.len() < 2 * places.len());
        }
    }
}

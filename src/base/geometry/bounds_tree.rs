//! A tree that finds the rectangles which overlap an area, or are nearest by some measure.

use glam::DVec2;

use super::{Bounds, Rect};

/// An upright rectangle, of either precision.
pub(crate) trait Upright: Copy {
    const EMPTY: Self;
    /// The most items of a branch that is not split.
    const LEAF: usize;

    fn union(self, other: Self) -> Self;
    fn intersects(self, other: Self) -> bool;
    fn middle(self) -> DVec2;
}

impl Upright for Bounds {
    const EMPTY: Self = Self::EMPTY;
    const LEAF: usize = 4;

    #[inline]
    fn union(self, other: Self) -> Self {
        self.union(other)
    }

    #[inline]
    fn intersects(self, other: Self) -> bool {
        self.intersects(other)
    }

    #[inline]
    fn middle(self) -> DVec2 {
        self.center()
    }
}

impl Upright for Rect {
    const EMPTY: Self = Self::EMPTY;
    const LEAF: usize = 16;

    #[inline]
    fn union(self, other: Self) -> Self {
        self.union(other)
    }

    #[inline]
    fn intersects(self, other: Self) -> bool {
        self.intersects(other)
    }

    #[inline]
    fn middle(self) -> DVec2 {
        self.center().as_dvec2()
    }
}

/// Items that never change, halved again and again along the longer axis.
#[derive(Debug)]
pub(crate) struct BoundsTree<T, B = Bounds> {
    items: Vec<(B, T)>,
    /// Around the items of each branch. The halves of branch `n` are `2n + 1` and `2n + 2`.
    branches: Vec<B>,
}

impl<T, B: Upright> Default for BoundsTree<T, B> {
    fn default() -> Self {
        Self { items: Vec::new(), branches: Vec::new() }
    }
}

impl<T, B: Upright> BoundsTree<T, B> {
    pub fn new(items: impl IntoIterator<Item = (B, T)>) -> Self {
        let mut tree = Self::default();
        tree.refill(|list| list.extend(items));
        tree
    }

    /// Changes the list of its items, and builds the tree anew.
    pub fn refill(&mut self, change: impl FnOnce(&mut Vec<(B, T)>)) {
        change(&mut self.items);
        self.branches.clear();
        self.branches.resize(2 * self.items.len().div_ceil(B::LEAF).next_power_of_two(), B::EMPTY);
        split(&mut self.items, 0, &mut self.branches);
    }

    pub fn bounds(&self) -> B {
        self.branches.first().copied().unwrap_or(B::EMPTY)
    }

    pub fn items(&self) -> impl ExactSizeIterator<Item = &T> {
        self.items.iter().map(|(_, item)| item)
    }

    pub(super) fn entries(&self) -> &[(B, T)] {
        &self.items
    }

    /// Whether `test` is true of an item that overlaps an area. It stops at the first.
    pub fn any<'a>(&'a self, area: B, test: &mut impl FnMut(&'a T) -> bool) -> bool {
        self.any_in(&self.items, 0, area, test)
    }

    /// Visits the items that overlap an area.
    #[inline]
    pub fn each_in(&self, area: B, mut visit: impl FnMut(&T)) {
        self.any(area, &mut |item| {
            visit(item);
            false
        });
    }

    fn any_in<'a>(&self, items: &'a [(B, T)], branch: usize, area: B, test: &mut impl FnMut(&'a T) -> bool) -> bool {
        if items.is_empty() || !self.branches[branch].intersects(area) {
            return false;
        } else if items.len() <= B::LEAF {
            return items.iter().any(|(bounds, item)| bounds.intersects(area) && test(item));
        }
        let (low, high) = items.split_at(items.len() / 2);
        self.any_in(low, 2 * branch + 1, area, test) || self.any_in(high, 2 * branch + 2, area, test)
    }

    /// Visits the items whose rectangles cost at most `limit`, roughly the cheapest first. No rectangle may cost less than
    /// one around it. `visit` returns the limit from then on.
    pub fn cheapest(&self, cost: &impl Fn(B) -> f64, limit: &mut f64, visit: &mut impl FnMut(&T) -> f64) {
        if !self.items.is_empty() && cost(self.bounds()) <= *limit {
            self.cheapest_in(&self.items, 0, cost, limit, visit);
        }
    }

    fn cheapest_in(
        &self,
        items: &[(B, T)],
        branch: usize,
        cost: &impl Fn(B) -> f64,
        limit: &mut f64,
        visit: &mut impl FnMut(&T) -> f64,
    ) {
        if items.len() <= B::LEAF {
            for (bounds, item) in items {
                if cost(*bounds) <= *limit {
                    *limit = visit(item);
                }
            }
            return;
        }
        let (low, high) = items.split_at(items.len() / 2);
        let mut halves = [(low, 2 * branch + 1), (high, 2 * branch + 2)]
            .map(|(items, half)| (cost(self.branches[half]), items, half));
        if halves[1].0 < halves[0].0 {
            halves.swap(0, 1);
        }
        for (least, items, half) in halves {
            if least <= *limit {
                self.cheapest_in(items, half, cost, limit, visit);
            }
        }
    }
}

fn split<T, B: Upright>(items: &mut [(B, T)], branch: usize, branches: &mut [B]) {
    if items.len() <= B::LEAF {
        branches[branch] = items.iter().fold(B::EMPTY, |all, (bounds, _)| all.union(*bounds));
        return;
    }
    let axis = Bounds::around(items.iter().map(|(bounds, _)| bounds.middle())).size().max_position();
    let middle = items.len() / 2;
    items.select_nth_unstable_by(middle, |a, b| a.0.middle()[axis].total_cmp(&b.0.middle()[axis]));
    let (low, high) = items.split_at_mut(middle);
    split(low, 2 * branch + 1, branches);
    split(high, 2 * branch + 2, branches);
    branches[branch] = branches[2 * branch + 1].union(branches[2 * branch + 2]);
}

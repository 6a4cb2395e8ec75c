//! A tree that finds the rectangles which overlap an area.

use super::Bounds;

/// The most items of a branch that is not split.
const LEAF: usize = 4;

/// Items that never change, halved again and again along the longer axis.
#[derive(Debug)]
pub(crate) struct BoundsTree<T> {
    items: Vec<(Bounds, T)>,
    /// Around the items of each branch. The halves of branch `n` are `2n + 1` and `2n + 2`.
    branches: Vec<Bounds>,
}

impl<T> BoundsTree<T> {
    pub fn new(items: impl IntoIterator<Item = (Bounds, T)>) -> Self {
        let mut items: Vec<_> = items.into_iter().collect();
        let mut branches = vec![Bounds::EMPTY; 2 * items.len().div_ceil(LEAF).next_power_of_two()];
        split(&mut items, 0, &mut branches);
        Self { items, branches }
    }

    pub fn bounds(&self) -> Bounds {
        self.branches[0]
    }

    pub fn items(&self) -> impl ExactSizeIterator<Item = &T> {
        self.items.iter().map(|(_, item)| item)
    }

    /// Whether `test` is true of an item that overlaps an area. It stops at the first.
    pub fn any<'a>(&'a self, area: Bounds, test: &mut impl FnMut(&'a T) -> bool) -> bool {
        self.any_in(&self.items, 0, area, test)
    }

    fn any_in<'a>(
        &self,
        items: &'a [(Bounds, T)],
        branch: usize,
        area: Bounds,
        test: &mut impl FnMut(&'a T) -> bool,
    ) -> bool {
        if items.len() <= LEAF {
            return items.iter().any(|(bounds, item)| bounds.intersects(area) && test(item));
        }
        let (low, high) = items.split_at(items.len() / 2);
        self.branches[branch].intersects(area)
            && (self.any_in(low, 2 * branch + 1, area, test) || self.any_in(high, 2 * branch + 2, area, test))
    }
}

fn split<T>(items: &mut [(Bounds, T)], branch: usize, branches: &mut [Bounds]) {
    branches[branch] = items.iter().fold(Bounds::EMPTY, |all, (bounds, _)| all.union(*bounds));
    if items.len() > LEAF {
        let axis = Bounds::around(items.iter().map(|(bounds, _)| bounds.center())).size().max_position();
        let middle = items.len() / 2;
        items.select_nth_unstable_by(middle, |a, b| a.0.center()[axis].total_cmp(&b.0.center()[axis]));
        let (low, high) = items.split_at_mut(middle);
        split(low, 2 * branch + 1, branches);
        split(high, 2 * branch + 2, branches);
    }
}

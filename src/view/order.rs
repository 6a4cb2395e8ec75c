//! Puts some of a node's children in the order of drawing.

use crate::base::radix_sort;
use crate::scene::tree::{NONE, Shown};

/// Buffers, kept between frames.
#[derive(Default)]
pub(super) struct Sorter {
    keys: Vec<u64>,
    spare: Vec<u64>,
    children: Vec<u32>,
}

impl Sorter {
    /// Sorts some items by keys that are less than a limit. Those that tie keep their order.
    pub fn sort_by(&mut self, keys: impl Iterator<Item = u32>, limit: u64) {
        self.keys.clear();
        self.keys.extend(keys.enumerate().map(|(place, key)| u64::from(key) << 32 | place as u64));
        if self.keys.len() < radix_sort::WORTH_SORTING {
            self.keys.sort_unstable();
        } else if !self.keys.is_sorted() {
            radix_sort::sort(&mut self.keys, 32..32 + limit.next_power_of_two().ilog2(), &mut self.spare);
        }
    }

    /// The key of each of those, and the place that it had.
    pub fn sorted(&self) -> impl Iterator<Item = (u32, usize)> {
        self.keys.iter().map(|&key| ((key >> 32) as u32, key as u32 as usize))
    }

    /// Adds all of a node's children to a list, if it sorts them by height. Returns whether it does.
    #[inline]
    pub fn list_if_sorted(&mut self, parent: u32, list: &mut Vec<u32>, shown: Shown) -> bool {
        let (first, is_sorted) = (list.len(), shown.sorts_children(parent));
        if is_sorted {
            list_all(parent, list, shown);
            self.by_height(&mut list[first..], shown);
        }
        is_sorted
    }

    /// Orders the children at the end of a list by `z` and arrival, and drops those that are there twice.
    pub fn by_place(&mut self, parent: u32, list: &mut Vec<u32>, first: usize, shown: Shown) {
        let (family, _) = shown.children(parent);
        self.sort_by(list.drain(first..).map(|child| shown.place(child)), family.len() as u64);
        let mut last = None;
        let places = self.sorted().map(|(place, _)| place).filter(|&place| last.replace(place) != Some(place));
        list.extend(places.map(|place| family[place as usize]));
    }

    /// Takes children in order of place, and sorts those of each `z` from the highest to the lowest.
    pub fn by_height(&mut self, children: &mut [u32], shown: Shown) {
        let mut spare = std::mem::take(&mut self.children);
        self.by_depth(children, |_, &child| shown.depth(child), |&child| shown.z(child), &mut spare);
        self.children = spare;
    }

    /// The same for anything that stands for a child, given the [depth](Shown::depth) of each by its place.
    pub fn by_depth<T: Copy>(
        &mut self,
        items: &mut [T],
        depth: impl Fn(usize, &T) -> u32,
        z: impl Fn(&T) -> i32,
        spare: &mut Vec<T>,
    ) {
        let mut first = 0;
        while let Some(own) = items.get(first).map(&z) {
            let count = items[first..].partition_point(|item| z(item) == own);
            let level = &mut items[first..first + count];
            self.sort_by((first..).zip(&*level).map(|(place, item)| depth(place, item)), 1 << 32);
            spare.clear();
            spare.extend_from_slice(level);
            level.iter_mut().zip(self.sorted()).for_each(|(item, (_, place))| *item = spare[place]);
            first += count;
        }
        spare.clear();
    }
}

/// Adds all of a node's children, in order of place.
pub(super) fn list_all(parent: u32, list: &mut Vec<u32>, shown: Shown) {
    let (children, _) = shown.children(parent);
    if children.len() == shown.child_count(parent) {
        list.extend_from_slice(children);
    } else {
        list.extend(children.iter().filter(|&&child| child != NONE));
    }
}

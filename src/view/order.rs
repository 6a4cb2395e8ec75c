//! Puts some of a node's children in the order of drawing.

use crate::base::radix_sort;
use crate::scene::tree::{NONE, Shown};

/// Buffers, kept between frames.
#[derive(Default)]
pub(super) struct Sorter {
    keys: Vec<u64>,
    spare: Vec<u64>,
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
    pub fn by_height(&mut self, mut children: &mut [u32], shown: Shown) {
        while let Some(z) = children.first().map(|&child| shown.z(child)) {
            let count = children.partition_point(|&child| shown.z(child) == z);
            let level = children.split_off_mut(..count).unwrap_or_default();
            self.sort_by(level.iter().map(|&child| shown.depth(child)), 1 << 32);
            self.keys.iter_mut().for_each(|key| *key = level[*key as u32 as usize].into());
            level.iter_mut().zip(&self.keys).for_each(|(child, &key)| *child = key as u32);
        }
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

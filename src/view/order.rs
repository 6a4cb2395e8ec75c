//! Puts some of a node's children in the order of drawing.

use crate::base::radix_sort;
use crate::scene::tree::{NONE, Shown};

/// Buffers, kept between frames.
#[derive(Default)]
pub(super) struct Sorter {
    keys: Vec<u64>,
    spare: Vec<u64>,
}

/// Something that stands for a child, and fits in the buffers of a [`Sorter`].
pub(super) trait Sortable: Copy {
    fn child(self) -> u32;

    /// All of it but the child.
    fn rest(self) -> u64;

    fn join(child: u32, rest: u64) -> Self;
}

impl Sortable for u32 {
    fn child(self) -> u32 {
        self
    }

    fn rest(self) -> u64 {
        0
    }

    fn join(child: u32, _: u64) -> Self {
        child
    }
}

fn sort(keys: &mut [u64], limit: u64, spare: &mut Vec<u64>) {
    if keys.len() < radix_sort::WORTH_SORTING {
        keys.sort_unstable();
    } else if !keys.is_sorted() {
        radix_sort::sort(keys, 32..32 + limit.next_power_of_two().ilog2(), spare);
    }
}

/// A key, above the place of its item.
fn keyed(key: u32, place: usize) -> u64 {
    u64::from(key) << 32 | place as u64
}

impl Sorter {
    /// Sorts some items by keys that are less than a limit. Those that tie keep their order.
    pub fn sort_by(&mut self, keys: impl Iterator<Item = u32>, limit: u64) {
        self.keys.clear();
        self.keys.extend(keys.enumerate().map(|(place, key)| keyed(key, place)));
        sort(&mut self.keys, limit, &mut self.spare);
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
        self.spare.clear();
        self.spare.extend(children.iter().enumerate().map(|(place, &child)| keyed(shown.depth(child), place)));
        self.by_depth(children, shown);
    }

    /// The places that [`sorted`](Self::sorted) gives; and a function to be told the [depth](Shown::depth) of each of so many items, by
    /// its place.
    pub fn places_and_depths(&mut self, count: usize) -> (impl Iterator<Item = usize>, impl FnMut(usize, u32)) {
        self.spare.resize(count, 0);
        let places = self.keys.iter().map(|&key| key as u32 as usize);
        (places, |place, depth| self.spare[place] = keyed(depth, place))
    }

    /// As [`by_height`](Self::by_height), for items whose depths have been noted.
    pub fn by_depth<T: Sortable>(&mut self, items: &mut [T], shown: Shown) {
        let Self { keys, spare } = self;
        std::mem::swap(keys, spare);
        let mut first = 0;
        while let Some(own) = items.get(first).map(|item| shown.z(item.child())) {
            let count = items[first..].partition_point(|item| shown.z(item.child()) == own);
            sort(&mut keys[first..first + count], 1 << 32, spare);
            first += count;
        }
        spare.resize(items.len(), 0);
        for (key, rest) in keys.iter_mut().zip(&mut *spare) {
            let item = items[*key as u32 as usize];
            (*key, *rest) = (item.child().into(), item.rest());
        }
        for (item, (&child, &rest)) in items.iter_mut().zip(keys.iter().zip(&*spare)) {
            *item = T::join(child as u32, rest);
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

//! The children of one node, in draw order.

use smallvec::SmallVec;

use super::NONE;

/// A node's place among its siblings.
#[derive(Clone, Copy, Default)]
pub(super) struct SiblingOrder {
    pub z: i32,
    /// Index into the family's `children`. Among equal `z` it is also the order of arrival.
    pub place: u32,
}

/// Leaving makes a hole and arriving appends, so both take constant time; [`sort`](Self::sort) restores the order.
#[derive(Default)]
pub(crate) struct Children {
    /// Slots, with `NONE` for a hole. Those of a prefab are here, and not a cache miss away.
    pub children: SmallVec<[u32; 4]>,
    /// How many of `children` draw behind the parent. Valid when the family is sorted.
    pub behind: u32,
    holes: u32,
    /// Length of the prefix of `children` that is in order, and the `z` that it ends with.
    sorted: u32,
    last_z: i32,
    /// Whether the tree has the family on its list to sort.
    pub(super) queued: bool,
}

impl Children {
    pub(super) fn push(&mut self, child: u32, z: i32) -> SiblingOrder {
        let place = self.children.len() as u32;
        self.children.push(child);
        if self.sorted == place && (place == 0 || z >= self.last_z) {
            self.sorted = place + 1;
            self.last_z = z;
            self.behind += u32::from(z < 0);
        }
        SiblingOrder { z, place }
    }

    pub(super) fn remove(&mut self, rank: SiblingOrder) {
        self.children[rank.place as usize] = NONE;
        self.holes += 1;
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.children.len() - self.holes as usize
    }

    pub(super) fn is_sorted(&self) -> bool {
        self.sorted as usize == self.children.len()
    }

    pub(super) fn needs_sort(&self) -> bool {
        !self.is_sorted() || self.holes as usize * 4 > self.children.len()
    }

    pub fn living(&self) -> impl Iterator<Item = u32> {
        self.children.iter().copied().filter(|&child| child != NONE)
    }

    #[cfg(feature = "internals")]
    pub(super) fn validate(&self, ranks: &[SiblingOrder]) -> Result<(), String> {
        use super::ensure;

        ensure!(self.living().count() + self.holes as usize == self.children.len(), "the holes are miscounted");
        let sorted = (0..).zip(&self.children[..self.sorted as usize]).filter(|(_, child)| **child != NONE);
        let mut last_z = i32::MIN;
        for (place, &child) in sorted {
            let z = ranks[child as usize].z;
            ensure!((last_z..=self.last_z).contains(&z), "{child} is out of order");
            ensure!((z < 0) == (place < self.behind), "{child} is on the wrong side of its parent");
            last_z = z;
        }
        Ok(())
    }

    /// Empties the family, keeping its buffer.
    pub(super) fn clear(&mut self) {
        self.children.clear();
        self.behind = 0;
        self.holes = 0;
        self.sorted = 0;
    }

    /// Closes the holes, and merges the late arrivals into the sorted prefix.
    pub(super) fn sort(&mut self, ranks: &mut [SiblingOrder], late: &mut Vec<(i32, u32, u32)>) {
        late.clear();
        late.extend(self.children.drain(self.sorted as usize..).filter(|&child| child != NONE).map(|child| {
            let rank = ranks[child as usize];
            (rank.z, rank.place, child)
        }));
        late.sort_unstable();
        self.children.retain(|&mut child| child != NONE);

        let mut early = self.children.len();
        self.children.resize(early + late.len(), NONE);
        while let Some(&(z, _, child)) = late.last() {
            let stay = self.children[..early].partition_point(|&other| ranks[other as usize].z <= z);
            self.children.copy_within(stay..early, stay + late.len());
            self.children[stay + late.len() - 1] = child;
            early = stay;
            late.pop();
        }

        for (place, &child) in self.children.iter().enumerate() {
            ranks[child as usize].place = place as u32;
        }
        self.behind = self.children.partition_point(|&child| ranks[child as usize].z < 0) as u32;
        self.last_z = self.children.last().map_or(0, |&child| ranks[child as usize].z);
        self.holes = 0;
        self.sorted = self.children.len() as u32;
    }
}

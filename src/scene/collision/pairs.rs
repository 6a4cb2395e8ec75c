//! The rectangles that the broad phase sorts, and the list of their overlaps.

use std::ops::Range;

use glam::{Vec2, Vec4, Vec4Swizzles};

use crate::base::geometry::Rect;
use crate::base::radix_sort;

#[derive(Clone, Copy)]
pub(super) struct BoundsEntry {
    /// The minimum and the negated maximum, so that one comparison tests for overlap.
    pub edges: [f32; 4],
    /// The slot, and in the lowest bit whether this is exactly the square around a circle that is not moving.
    tag: u32,
}

impl BoundsEntry {
    /// Overlaps nothing.
    pub const PADDING: Self = Self { edges: [f32::INFINITY; 4], tag: 0 };

    #[inline(always)]
    pub fn new(bounds: Rect, slot: u32) -> Self {
        Self { edges: [bounds.min.x, bounds.min.y, -bounds.max.x, -bounds.max.y], tag: slot << 1 }
    }

    /// For a circle that has no path to be followed.
    #[inline(always)]
    pub fn circle(edges: Vec4, slot: u32) -> Self {
        Self { edges: edges.into(), tag: slot << 1 | 1 }
    }

    #[inline(always)]
    pub fn slot(&self) -> u32 {
        self.tag >> 1
    }

    #[inline(always)]
    pub fn bounds(&self) -> Rect {
        Rect { min: Vec2::new(self.edges[0], self.edges[1]), max: -Vec2::new(self.edges[2], self.edges[3]) }
    }

    #[inline(always)]
    pub fn overlaps(&self, other: &Self) -> bool {
        let [a, b, c, d] = other.edges;
        Vec4::from(self.edges).cmple(-Vec4::new(c, d, a, b)).all()
    }

    /// The power of two of the longer side.
    #[inline(always)]
    pub fn magnitude(&self) -> usize {
        let size = self.bounds().size();
        (if size.x > size.y { size.x } else { size.y }.to_bits() >> 23 & 0xff) as usize
    }
}

/// Entries with each edge in an array of its own, so that four are tested at once. They end in padding.
#[derive(Default)]
pub(super) struct Columns {
    edges: [Vec<f32>; 4],
}

const FINDS: usize = 1024;

/// A probe's place, the place of four others, and a bit for each of them that it overlaps.
pub(super) struct Finds(Box<[(u32, u32, u32); FINDS]>);

impl Default for Finds {
    fn default() -> Self {
        Self(Box::new([(0, 0, 0); FINDS]))
    }
}

impl Columns {
    pub fn fill(&mut self, entries: &[BoundsEntry]) {
        for column in &mut self.edges {
            column.resize(entries.len(), 0.0);
        }
        let [a, b, c, d] = &mut self.edges;
        for ((((entry, a), b), c), d) in entries.iter().zip(a).zip(b).zip(c).zip(d) {
            [*a, *b, *c, *d] = entry.edges;
        }
    }
}

impl Finds {
    /// Tests entries, each with its place, against two ranges of them. Up to three past the end of a range are tested
    /// too, which can only find a true overlap twice. There is no branch on the result, which would be mispredicted on
    /// nearly every other test; finds pile up, and go to `pairs` in batches.
    #[inline(always)]
    pub fn test<'a>(
        &mut self,
        columns: &Columns,
        probes: impl Iterator<Item = (u32, &'a BoundsEntry, [Range<u32>; 2])>,
        entries: &[BoundsEntry],
        pairs: &mut Pairs,
    ) {
        let (columns, mut found) = (columns.edges.each_ref().map(|column| &column[..entries.len()]), 0);
        for (at, probe, ranges) in probes {
            let edges = -Vec4::from(probe.edges);
            let [left, bottom, right, top] = [edges.xxxx(), edges.yyyy(), edges.zzzz(), edges.wwww()];
            for Range { start: mut from, end } in ranges {
                loop {
                    let four = |column: usize| Vec4::from_slice(&columns[column][from as usize..from as usize + 4]);
                    let overlaps =
                        four(0).cmple(right) & four(1).cmple(top) & four(2).cmple(left) & four(3).cmple(bottom);
                    self.0[found % FINDS] = (at, from, overlaps.bitmask());
                    (found, from) = (found + (overlaps.bitmask() as usize).div_ceil(16), from + 4);
                    if found == FINDS {
                        self.flush(std::mem::take(&mut found), entries, pairs);
                        if pairs.is_full() {
                            return;
                        }
                    }
                    if from >= end {
                        break;
                    }
                }
            }
        }
        self.flush(found, entries, pairs);
    }

    #[inline(never)]
    fn flush(&mut self, mut found: usize, entries: &[BoundsEntry], pairs: &mut Pairs) {
        while found > 0 {
            // Each round takes one bit from every find, and keeps those that have more.
            let mut kept = 0;
            for place in 0..found.min(FINDS) {
                let (at, from, bits) = self.0[place];
                pairs.push(&entries[at as usize], &entries[(from + bits.trailing_zeros()) as usize]);
                self.0[kept % FINDS] = (at, from, bits & (bits - 1));
                kept += usize::from(bits & (bits - 1) != 0);
            }
            found = kept;
        }
    }
}

/// A pair of slots whose rectangles overlap. They sort by the lower slot and then by the higher.
#[derive(Clone, Copy)]
pub(super) struct Candidate(pub u64);

impl Candidate {
    /// The lower slot in the high half, and the higher in the low.
    #[inline(always)]
    pub fn key(self) -> u64 {
        (self.0 >> 33) << 32 | u64::from(self.0 as u32 >> 1)
    }

    /// Whether the two are circles without paths that surely overlap.
    #[inline(always)]
    pub fn is_certain(self) -> bool {
        self.0 & 1 != 0
    }
}

/// The bits of [`Candidate`]s, up to a limit.
// On cache lines of its own, since each thread has one.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Pairs {
    keys: Vec<u64>,
    limit: usize,
    spare: Vec<u64>,
}

impl Pairs {
    pub fn reset(&mut self, limit: usize) {
        self.keys.clear();
        self.limit = limit;
    }

    pub fn room(&self) -> usize {
        self.limit.saturating_sub(self.keys.len())
    }

    pub fn append(&mut self, other: &Self) {
        self.keys.extend_from_slice(&other.keys[..other.keys.len().min(self.room())]);
    }

    pub fn is_full(&self) -> bool {
        self.keys.len() >= self.limit
    }

    /// Two circles are told apart here, while they are in the cache, unless it is too close to call from their bounds.
    #[inline(always)]
    pub fn push(&mut self, a: &BoundsEntry, b: &BoundsEntry) {
        let (first, second) = (Vec4::from(a.edges), Vec4::from(b.edges));
        let (apart, both) = (first - second, first + second);
        let (distance, reach) = (Vec2::new(apart.x - apart.z, apart.y - apart.w), -(both.x + both.z));
        let doubt = (first.abs() + second.abs()).element_sum() * 2e-6;
        let (distance, round) = (distance.length_squared(), a.tag & b.tag & 1 != 0);
        let certain = round & (reach > doubt) & (distance < (reach - doubt) * (reach - doubt));
        let missed = round & (distance > (reach + doubt) * (reach + doubt));
        let (low, high) = (a.tag.min(b.tag) & !1, a.tag.max(b.tag) & !1);
        self.keys.push(u64::from(low) << 32 | u64::from(high) | u64::from(certain));
        self.keys.truncate(self.keys.len() - usize::from(missed | (low == high)));
    }

    /// Adds a pair by its [`Candidate::key`], for the narrow phase to test.
    pub fn push_key(&mut self, key: u64) {
        self.keys.push((key >> 32) << 33 | u64::from(key as u32) << 1);
    }

    /// Each pair once, in order.
    pub fn sorted(&mut self) -> &[u64] {
        if self.keys.len() < radix_sort::WORTH_SORTING {
            self.keys.sort_unstable();
        } else {
            // A radix sort on the lower slot leaves only the few pairs that share one to be compared.
            let bits = (self.keys.iter().fold(0, |all, key| all | key) >> 33).checked_ilog2().map_or(0, |log| log + 1);
            radix_sort::sort(&mut self.keys, 33..33 + bits, &mut self.spare);
            // Most runs are of one or two, and two passes without branches put those of up to three in order.
            for _ in 0..2 {
                let mut carried = self.keys[0];
                for at in 1..self.keys.len() {
                    (self.keys[at - 1], carried) = (carried.min(self.keys[at]), carried.max(self.keys[at]));
                }
                *self.keys.last_mut().expect("there are many") = carried;
            }
            let mut at = 1;
            while let Some(late) = self.keys[at - 1..].windows(2).position(|two| two[0] > two[1]) {
                let slot = self.keys[at + late] >> 32;
                let start =
                    at + late - self.keys[..at + late].iter().rev().take_while(|&key| key >> 32 == slot).count();
                at += late + self.keys[at + late..].iter().take_while(|&key| key >> 32 == slot).count();
                self.keys[start..at].sort_unstable();
            }
        }
        self.keys.dedup_by_key(|key| *key >> 1);
        &self.keys
    }
}

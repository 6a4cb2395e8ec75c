//! The broad phase: which rectangles overlap.
//!
//! Rectangles are sorted into layers, first by group, so that groups which never meet cost nothing, and then by size.
//! A layer has a grid whose cells are as large as its largest rectangle. The grid wraps round, so its memory follows
//! the number of rectangles and not the size of the world.

use std::ops::Range;

use glam::{DVec2, Vec2, Vec4};

use super::Group;
use super::collider::GroupFilter;
use super::pairs::{BoundsEntry, Columns, Finds, Pairs};
use crate::base::bitset::Bits;
use crate::base::geometry::{BoundsTree, Rect};
use crate::base::parallel;

/// A layer of so few is never given a grid.
const FEW: usize = 12;
/// Entries are read four at a time.
const PADDING: usize = 4;
/// Building a layer's tree takes about as long as so many scans of it.
const SCANS_A_TREE: u32 = 12;
/// How many pieces a large layer is split into, for threads.
const PIECES: usize = 8;

#[derive(Default)]
struct SizeLayer {
    filter: Option<GroupFilter>,
    entries: Vec<BoundsEntry>,
    /// Of all the entries, and of the largest on each axis.
    bounds: Rect,
    largest: Vec2,
    grid: HashGrid,
    gridded: bool,
    /// For searches that range far. It is built once enough of those have had to look at every entry.
    tree: BoundsTree<u32, Rect>,
    scans: u32,
}

#[derive(Default)]
struct HashGrid {
    /// By the cell of their minimum corner. The first row and a bit comes again at the end, so that a cell's neighbours
    /// need no wrapping. Then there is padding.
    sorted: Vec<BoundsEntry>,
    /// Where each cell starts in `sorted`, and where the last ends.
    starts: Vec<u32>,
    cells: Vec<u32>,
    columns: Columns,
    /// What each thread's piece has found.
    pieces: Vec<(Finds, Pairs)>,
    per_point: DVec2,
    /// Cell `(x, y)` is number `(y * stride + x) & mask`. The stride is odd, so even one column uses them all.
    stride: u32,
    mask: u32,
}

impl HashGrid {
    #[inline(always)]
    fn coordinates(&self, point: Vec2) -> (i64, i64) {
        // Around 1.5 * 2^52 the `f64`s are the whole numbers, and their bits count up one by one.
        let rounded = point.as_dvec2() * self.per_point + 6_755_399_441_055_744.0;
        (rounded.x.to_bits() as i64, rounded.y.to_bits() as i64)
    }

    #[inline(always)]
    fn cell(&self, (x, y): (i64, i64)) -> u32 {
        (y as u32).wrapping_mul(self.stride).wrapping_add(x as u32) & self.mask
    }

    /// The places in `sorted` from one to the end of the cell before `end`, and those it goes on to if that wraps round.
    #[inline(always)]
    fn span(&self, from: u32, end: u32) -> (Range<u32>, Option<Range<u32>>) {
        let cells = self.mask + 1;
        (from..self.starts[end.min(cells) as usize], (end > cells).then(|| 0..self.starts[(end - cells) as usize]))
    }

    fn pair_within(&mut self, pairs: &mut Pairs, may_share: bool) {
        self.columns.fill(&self.sorted);
        let (count, mut pieces) = (self.starts[self.mask as usize + 1] as usize, std::mem::take(&mut self.pieces));
        pieces.resize_with(if may_share && count >= parallel::WORTH_SHARING { PIECES } else { 1 }, Default::default);
        let (length, room) = (count.div_ceil(pieces.len()), pairs.room());
        parallel::each(pieces.iter_mut().enumerate(), |(at, (finds, own))| {
            own.reset(room);
            self.pair_from(at * length..count.min((at + 1) * length), finds, own);
        });
        pieces.iter().for_each(|(_, own)| pairs.append(own));
        self.pieces = pieces;
    }

    fn pair_from(&self, places: Range<usize>, finds: &mut Finds, pairs: &mut Pairs) {
        let probes = (places.start as u32..).zip(&self.sorted[places]).map(|(at, probe)| {
            // The rest of this cell and the next, and then the three above. The other neighbours come here.
            let cell = self.cell(self.coordinates(probe.bounds().min)) as usize;
            let starts = &self.starts[cell..][..self.stride as usize + 3];
            let above = &starts[starts.len() - 4..];
            (at, probe, [at + 1..starts[2], above[0]..above[3]])
        });
        finds.test(&self.columns, probes, &self.sorted, pairs);
    }
}

impl SizeLayer {
    fn has_some_of(&self, groups: Group) -> bool {
        self.filter.is_some_and(|filter| filter.group.intersects(groups))
    }

    fn measure(&mut self, filter: GroupFilter) {
        let (mut least, mut largest) = (Vec4::INFINITY, Vec2::ZERO);
        for entry in &self.entries {
            (least, largest) = (least.min(entry.edges.into()), largest.max(entry.bounds().size()));
        }
        self.bounds = Rect { min: Vec2::new(least.x, least.y), max: -Vec2::new(least.z, least.w) };
        // Cells must not be so small that their numbers overflow.
        self.largest = largest.max(Vec2::splat(least.abs().max_element() * 1e-12 + 1e-12)) * 1.0001;
        (self.filter, self.gridded, self.scans) = (Some(filter), false, 0);
    }

    fn build_grid(&mut self) {
        if self.gridded || self.entries.len() <= FEW {
            return;
        }
        let (grid, cells) = (&mut self.grid, (self.entries.len() * 5 / 4).next_power_of_two());
        (grid.per_point, grid.mask) = (self.largest.as_dvec2().recip(), cells as u32 - 1);
        grid.stride = cells.isqrt() as u32 | 1;
        let mut numbers = std::mem::take(&mut grid.cells);
        numbers.clear();
        numbers.extend(self.entries.iter().map(|entry| grid.cell(grid.coordinates(entry.bounds().min))));
        grid.starts.clear();
        grid.starts.resize(cells + 1, 0);
        numbers.iter().for_each(|&cell| grid.starts[cell as usize] += 1);
        grid.starts.iter_mut().fold(0, |total, count| {
            *count += total;
            *count
        });
        grid.sorted.resize(self.entries.len(), BoundsEntry::PADDING);
        for (entry, &cell) in self.entries.iter().zip(&numbers) {
            let start = &mut grid.starts[cell as usize];
            *start -= 1;
            grid.sorted[*start as usize] = *entry;
        }
        let again = grid.stride as usize + 2;
        grid.sorted.extend_from_within(..grid.starts[again] as usize);
        grid.sorted.extend([BoundsEntry::PADDING; PADDING]);
        grid.starts.extend_from_within(1..=again);
        grid.starts[cells + 1..].iter_mut().for_each(|start| *start += self.entries.len() as u32);
        (grid.cells, self.gridded) = (numbers, true);
    }

    /// Calls `visit` with every entry that overlaps an area, once.
    #[inline]
    fn visit(&self, area: Rect, mut visit: impl FnMut(&BoundsEntry)) {
        if !area.intersects(self.bounds) {
            return;
        }
        let probe = BoundsEntry::new(area, 0);
        let mut test =
            |entries: &[BoundsEntry]| entries.iter().filter(|entry| entry.overlaps(&probe)).for_each(&mut visit);
        if self.gridded {
            let grid = &self.grid;
            let lowest = (area.min - self.largest).map(f32::next_down).max(self.bounds.min);
            let (low, high) = (grid.coordinates(lowest), grid.coordinates(area.max.min(self.bounds.max)));
            let (columns, rows) = (high.0 - low.0 + 1, high.1 - low.1 + 1);
            if columns <= i64::from(grid.stride) && rows <= i64::from(grid.mask / grid.stride) {
                for first in (low.1..=high.1).map(|row| grid.cell((low.0, row))) {
                    let (span, wrapped) = grid.span(grid.starts[first as usize], first + columns as u32);
                    test(&grid.sorted[span.start as usize..span.end as usize]);
                    if let Some(wrapped) = wrapped {
                        test(&grid.sorted[..wrapped.end as usize]);
                    }
                }
                return;
            }
        }
        test(&self.entries);
    }

    /// As [`BoundsTree::cheapest`].
    fn cheapest(&mut self, cost: &impl Fn(Rect) -> f64, limit: &mut f64, visit: &mut impl FnMut(&u32) -> f64) {
        if cost(self.bounds) > *limit {
            return;
        }
        if self.scans == SCANS_A_TREE {
            self.tree.refill(|items| {
                items.clear();
                items.extend(self.entries.iter().map(|entry| (entry.bounds(), entry.slot())));
            });
        }
        self.scans = self.scans.saturating_add(1);
        if self.scans > SCANS_A_TREE {
            return self.tree.cheapest(cost, limit, visit);
        }
        for entry in &self.entries {
            if cost(entry.bounds()) <= *limit {
                *limit = visit(&entry.slot());
            }
        }
    }

    fn pair_within(&mut self, pairs: &mut Pairs, may_share: bool) {
        self.build_grid();
        if self.gridded {
            return self.grid.pair_within(pairs, may_share);
        }
        for (at, a) in self.entries.iter().enumerate() {
            self.entries[at + 1..].iter().filter(|b| a.overlaps(b)).for_each(|b| pairs.push(a, b));
        }
    }

    /// Rough costs of looking up each of this layer's entries in another: by its grid, and without.
    fn lookup_costs(&self, other: &Self) -> (f32, f32) {
        let (mine, theirs) = (self.entries.len() as f32, other.entries.len() as f32);
        let cells = (self.largest / other.largest + 2.0).element_product();
        (mine * (4.0 * cells).min(theirs) + if other.gridded { 0.0 } else { 8.0 * theirs }, mine * (theirs + 4.0))
    }

    /// Adds the overlaps between two layers, but for those that `is_wanted` refuses by their slots.
    fn pair_with(&mut self, other: &mut Self, pairs: &mut Pairs, is_wanted: impl Fn([u32; 2]) -> bool) {
        if !self.bounds.intersects(other.bounds) {
            return;
        }
        let (there, back) = (self.lookup_costs(other), other.lookup_costs(self));
        let (from, to, costs) =
            if there.0.min(there.1) <= back.0.min(back.1) { (self, other, there) } else { (other, self, back) };
        if costs.0 < costs.1 {
            to.build_grid();
        }
        for probe in &from.entries {
            to.visit(probe.bounds(), |entry| {
                if is_wanted([probe.slot(), entry.slot()]) {
                    pairs.push(probe, entry);
                }
            });
            if pairs.is_full() {
                return;
            }
        }
    }
}

/// Two layers whose groups meet. Jobs sort by their size.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct PairingJob {
    size: u64,
    at: u16,
    to: u16,
    /// Whether `to` is a layer of the other index.
    across: bool,
}

/// A set of rectangles, filled afresh whenever it changes.
#[derive(Default)]
pub(super) struct BroadPhase {
    /// What has been inserted since the last `finish`, by class of filter.
    incoming: Vec<Vec<BoundsEntry>>,
    /// The first `used` are in use. The rest keep their buffers.
    layers: Vec<SizeLayer>,
    used: usize,
    jobs: Vec<PairingJob>,
    len: usize,
}

impl BroadPhase {
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn insert(&mut self, class: u8, entry: BoundsEntry) {
        if self.incoming.len() <= usize::from(class) {
            self.incoming.resize_with(usize::from(class) + 1, Vec::new);
        }
        self.incoming[usize::from(class)].push(entry);
    }

    /// Replaces the index's contents by what has been inserted.
    pub fn finish(&mut self, classes: &[GroupFilter]) {
        (self.used, self.len) = (0, 0);
        for (entries, &filter) in self.incoming.iter_mut().zip(classes).filter(|(entries, _)| !entries.is_empty()) {
            self.len += entries.len();
            // Neighbours count apart, or each would wait for the last to be stored.
            let mut tallies = [[0u32; 4]; 256];
            if entries.len() > FEW {
                entries.iter().enumerate().for_each(|(at, entry)| tallies[entry.magnitude()][at % 4] += 1);
            }
            let counts = tallies.map(|tally| tally.iter().sum::<u32>());
            // A layer takes three powers of two, lined up so that the commonest size is in the middle of its layer.
            let commonest = (0..256).max_by_key(|&magnitude| counts[magnitude]).unwrap_or(0);
            let (first, mut layer_of) = (self.used, [0u8; 256]);
            let mut last_band = None;
            for magnitude in (0..256).filter(|&magnitude| counts[magnitude] > 0) {
                let band = Some((magnitude + 301 - commonest) / 3);
                self.used += usize::from(std::mem::replace(&mut last_band, band) != band);
                layer_of[magnitude] = (self.used - first - 1) as u8;
            }
            self.used = self.used.max(first + 1);
            self.layers.resize_with(self.layers.len().max(self.used), SizeLayer::default);
            let layers = &mut self.layers[first..self.used];
            layers.iter_mut().for_each(|layer| layer.entries.clear());
            if let [only] = layers {
                std::mem::swap(&mut only.entries, entries);
            }
            entries.drain(..).for_each(|entry| layers[usize::from(layer_of[entry.magnitude()])].entries.push(entry));
            layers.iter_mut().for_each(|layer| layer.measure(filter));
        }
    }

    /// Finds the overlaps within this index, and between it and another. Where a slot of `own` is in the other too, that
    /// entry is out of date, and is passed over: what the game is told must not depend on when an index was rebuilt.
    pub fn pair(&mut self, own: &Bits, other: &mut Self, pairs: &mut Pairs, may_share: bool) {
        let mine = &mut self.layers[..self.used];
        self.jobs.clear();
        for (at, a) in mine.iter().enumerate() {
            let within = mine.iter().enumerate().skip(at).map(|(to, b)| (to, b, false));
            for (to, b, across) in
                within.chain(other.layers[..other.used].iter().enumerate().map(|(to, b)| (to, b, true)))
            {
                if a.filter.zip(b.filter).is_some_and(|(a, b)| a.meets(b)) {
                    let size = a.entries.len() as u64 * b.entries.len() as u64;
                    self.jobs.push(PairingJob { size, at: at as u16, to: to as u16, across });
                }
            }
        }
        // Small jobs go first, so that a heap which fills the list cannot hide the player's one contact.
        self.jobs.sort_unstable();
        for &PairingJob { at, to, across, .. } in &self.jobs {
            let (at, to) = (usize::from(at), usize::from(to));
            if pairs.is_full() {
                break;
            } else if across {
                mine[at].pair_with(&mut other.layers[to], pairs, |[a, b]| !(own.has(a) && own.has(b)));
            } else if let Ok([a, b]) = mine.get_disjoint_mut([at, to]) {
                a.pair_with(b, pairs, |_| true);
            } else {
                mine[at].pair_within(pairs, may_share);
            }
        }
    }

    fn layers_of(&mut self, groups: Group) -> impl Iterator<Item = &SizeLayer> {
        self.layers[..self.used].iter_mut().filter(move |layer| layer.has_some_of(groups)).map(|layer| {
            layer.build_grid();
            &*layer
        })
    }

    /// The slots whose rectangles overlap an area, among the layers that have some of `groups`.
    pub fn visit(&mut self, area: Rect, groups: Group, mut visit: impl FnMut(u32)) {
        self.layers_of(groups).for_each(|layer| layer.visit(area, |entry| visit(entry.slot())));
    }

    /// As [`BoundsTree::cheapest`], among the layers that have some of `groups`.
    pub fn cheapest(
        &mut self,
        groups: Group,
        cost: &impl Fn(Rect) -> f64,
        limit: &mut f64,
        visit: &mut impl FnMut(&u32) -> f64,
    ) {
        let layers = self.layers[..self.used].iter_mut().filter(|layer| layer.has_some_of(groups));
        layers.for_each(|layer| layer.cheapest(cost, limit, visit));
    }

    /// The slots that an area may meet as it moves by `way`, roughly nearest first and perhaps twice. `visit` returns
    /// the share of the way beyond which nothing matters any more.
    pub fn visit_along(&mut self, area: Rect, way: Vec2, groups: Group, mut visit: impl FnMut(u32) -> f64) {
        let mut limit = 1f64;
        for layer in self.layers_of(groups) {
            let stride = (layer.largest + area.size()) * 2.0;
            let steps =
                (way.abs() / stride).max_element().ceil().clamp(1.0, layer.entries.len() as f32 / 8.0 + 1.0) as u32;
            let at = |step: u32| {
                let moved = way * (step as f32 / steps as f32);
                Rect { min: area.min + moved, max: area.max + moved }.grow(moved.abs().max_element() * 1e-6)
            };
            for step in 0..steps {
                if f64::from(step) / f64::from(steps) > limit {
                    break;
                }
                layer.visit(at(step).union(at(step + 1)), |entry| limit = visit(entry.slot()));
            }
        }
    }
}

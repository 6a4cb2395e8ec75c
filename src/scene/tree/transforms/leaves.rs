//! The world transforms of nodes that have no children. Most nodes are such, and none depends on another.

use std::sync::atomic::{AtomicBool, Ordering};

use glam::{Affine2, Mat2, Mat4, Vec4, Vec4Swizzles};

use crate::base::fast_paths::{FastPath, FastPaths};
use crate::base::geometry::sin_cos_each;
use crate::base::{parallel, prefetch};
use crate::scene::tree::{Link, NONE, Slot, Tree, ones};

/// The words of the dirty set in one thread's piece of work.
const PIECE: usize = 128;

/// Siblings are computed this many at a time. With more, the memory stands idle between one block and the next.
const BLOCK: usize = 16;

/// What every piece reads.
struct LeafInputs<'a> {
    slots: &'a [Slot],
    links: &'a [Link],
    family_worlds: &'a [Affine2],
    branches: &'a [u64],
    watched: &'a [u64],
    /// The branches whose children are all to be computed, dirty or not.
    moved: Option<&'a [u64]>,
    /// Set if a node was left dirty because it needs its parallax parts.
    left_some: AtomicBool,
    fast_paths: &'a FastPaths,
}

impl LeafInputs<'_> {
    #[inline(always)]
    fn world_of(&self, parent: u32) -> Affine2 {
        self.links.get(parent as usize).map_or(Affine2::IDENTITY, |link| self.family_worlds[link.family as usize])
    }
}

/// A run of slots, from a multiple of 64.
struct SlotRange<'a> {
    first: usize,
    worlds: &'a mut [Affine2],
    dirty: &'a mut [u64],
    changed: &'a mut [u64],
    recomputed: &'a mut [u64],
    /// Empty unless branches are moved.
    locals: &'a mut [super::locals::LocalBlock],
}

impl Tree {
    /// Computes the dirty nodes that have no children, once every branch is current. After a sweep, the children of the
    /// branches in `covered` count as dirty too. Returns whether it left any dirty, for want of their parallax parts.
    pub(super) fn update_leaves(&mut self, swept: bool) -> bool {
        let shared = LeafInputs {
            slots: &self.slots,
            links: &self.links,
            family_worlds: &self.family_worlds,
            branches: &self.branches.words,
            watched: &self.change_log.watched.words,
            moved: swept.then_some(&self.scratch.covered.words),
            left_some: AtomicBool::new(false),
            fast_paths: &self.fast_paths,
        };
        // Counting every sixteenth word is enough to tell much work from little.
        let dirty = 16 * self.dirty.words.iter().step_by(16).map(|word| word.count_ones() as usize).sum::<usize>();
        let work = if swept { self.len } else { dirty };
        let is_shared = self.fast_paths.take(FastPath::ParallelTransforms, work >= parallel::WORTH_MOVING);
        let words = if is_shared { PIECE } else { self.dirty.words.len() };
        let bits = self
            .dirty
            .words
            .chunks_mut(words)
            .zip(self.change_log.changed.words.chunks_mut(words))
            .zip(self.news.moved.words.chunks_mut(words));
        let mut locals = self.locals.blocks.chunks_mut(words);
        let pieces = self.world.chunks_mut(64 * words).zip(bits).enumerate();
        let pieces = pieces.map(|(at, (worlds, ((dirty, changed), recomputed)))| SlotRange {
            first: at * words,
            worlds,
            dirty,
            changed,
            recomputed,
            locals: locals.next().unwrap_or_default(),
        });
        parallel::each(pieces, |mut piece| piece.update(&shared));
        shared.left_some.into_inner()
    }
}

impl SlotRange<'_> {
    fn update(&mut self, shared: &LeafInputs) {
        if let Some(moved) = shared.moved {
            (0..self.dirty.len()).for_each(|at| self.follow(at, moved, shared));
        }
        let watched = &shared.watched[self.first..];
        for (((changed, recomputed), watched), word) in
            self.changed.iter_mut().zip(&mut *self.recomputed).zip(watched).zip(&*self.dirty)
        {
            *changed |= word & watched;
            *recomputed |= word;
        }
        let takes_siblings = shared.fast_paths.allows(FastPath::SiblingTransforms);
        let mut took_siblings = false;
        let mut batch = [0; 128];
        let mut count = 0;
        for at in 0..self.dirty.len() {
            let word = std::mem::take(&mut self.dirty[at]);
            if word == u64::MAX && takes_siblings && self.compute_siblings(at, shared) {
                took_siblings = true;
                continue;
            }
            // The first bit is taken without a branch, which would be mispredicted all through a sparse set.
            batch[count] = 64 * at as u32 + word.trailing_zeros();
            count += usize::from(word != 0);
            for index in ones(at, word & word.wrapping_sub(1)) {
                batch[count] = index;
                count += 1;
            }
            if count >= 64 {
                self.compute(&batch[..std::mem::take(&mut count)], shared);
            }
        }
        self.compute(&batch[..count], shared);
        shared.fast_paths.count(FastPath::SiblingTransforms, took_siblings);
    }

    /// Carries the clean nodes of one word along with their moved parents.
    #[inline(always)]
    fn follow(&mut self, at: usize, moved: &[u64], shared: &LeafInputs) {
        let (whole, worlds) = (self.first + at, &mut self.worlds[64 * at..]);
        let count = worlds.len().min(64);
        let (links, locals) = (&shared.links[64 * whole..][..count], &mut self.locals[at]);
        let clean = !(self.dirty[at] | shared.branches[whole]) & u64::MAX >> (64 - count);
        let (mut parent, mut above, mut carried) = (NONE, None, 0);
        for bit in ones(0, clean).map(|bit| bit as usize) {
            let link = links[bit];
            if link.parent != parent {
                parent = link.parent;
                let has_moved = moved.get(parent as usize / 64).is_some_and(|word| word >> (parent % 64) & 1 != 0);
                above = has_moved.then(|| shared.world_of(parent));
            }
            let Some(above) = above else { continue };
            match locals.get(bit, link, || &shared.slots[64 * whole + bit].node) {
                Some(local) => (worlds[bit], carried) = (above * local, carried | 1 << bit),
                None => self.dirty[at] |= 1 << bit,
            }
        }
        self.changed[at] |= carried & shared.watched[whole];
        self.recomputed[at] |= carried;
    }

    /// Computes the 64 nodes of one word, four at a time. Returns false, and leaves them to be computed again, unless
    /// they have one parent and are neither skewed nor shifted.
    #[inline(never)]
    fn compute_siblings(&mut self, at: usize, shared: &LeafInputs) -> bool {
        let from = 64 * (self.first + at);
        let (slots, links) = (&shared.slots[from..][..64], &shared.links[from..][..64]);
        let parent = links[0].parent;
        if links.iter().any(|link| link.parent != parent || link.flags & Link::UNUSUAL != 0) {
            return false;
        }
        let above = shared.world_of(parent);
        let ([a, b, c, d], mut skews) = (above.matrix2.to_cols_array(), 0);
        let [a, b, c, d, e, f] = [a, b, c, d, above.translation.x, above.translation.y].map(Vec4::splat);
        for (slots, worlds) in slots.chunks_exact(BLOCK).zip(self.worlds[64 * at..][..64].chunks_exact_mut(BLOCK)) {
            let (slots, worlds) = (slots.as_chunks::<4>().0, worlds.as_chunks_mut::<4>().0);
            let angles: [f32; BLOCK] = std::array::from_fn(|at| slots[at / 4][at % 4].node.rotation);
            let (mut sin, mut cos) = ([0.0; BLOCK], [1.0; BLOCK]);
            if angles.iter().fold(0, |any, angle| any | angle.to_bits()) << 1 != 0 {
                sin_cos_each(&angles, &mut sin, &mut cos);
            }
            let turns = sin.as_chunks::<4>().0.iter().zip(cos.as_chunks::<4>().0);
            for ((slots, worlds), (&sin, &cos)) in slots.iter().zip(worlds).zip(turns) {
                (64..68).for_each(|ahead| prefetch::item(slots, ahead));
                [64, 66].into_iter().for_each(|ahead| prefetch::item(worlds, ahead));
                let (sin, cos) = (Vec4::from(sin), Vec4::from(cos));
                let pose = |lane: usize| Vec4::from((slots[lane].node.position, slots[lane].node.scale));
                let [x, y, wide, high] = transposed([pose(0), pose(1), pose(2), pose(3)]);
                // The same products and sums as in `Node::matrix` and `Affine2::mul`, so the same to the last bit.
                let own = [cos * wide, -sin * wide, sin * high, cos * high];
                let matrices = transposed([
                    a * own[0] + c * own[1],
                    b * own[0] + d * own[1],
                    a * own[2] + c * own[3],
                    b * own[2] + d * own[3],
                ]);
                let places = transposed([a * x + c * y + e, b * x + d * y + f, Vec4::ZERO, Vec4::ZERO]);
                for lane in 0..4 {
                    let matrix2 = Mat2::from_cols_array(&matrices[lane].to_array());
                    worlds[lane] = Affine2 { matrix2, translation: places[lane].xy() };
                    skews |= bytemuck::cast::<_, u64>(slots[lane].node.skew);
                }
            }
        }
        skews == 0
    }

    /// `batch` counts from the start of the piece.
    #[inline(never)]
    fn compute(&mut self, batch: &[u32], shared: &LeafInputs) {
        let (from, count) = (64 * self.first, self.worlds.len());
        let (slots, links) = (&shared.slots[from..][..count], &shared.links[from..][..count]);
        let ([mut angles, mut sin, mut cos], mut flags) = ([[0.0; 128]; 3], 0);
        for (angle, &at) in angles.iter_mut().zip(batch) {
            (*angle, flags) = (slots[at as usize].node.rotation, flags | links[at as usize].flags);
        }
        sin_cos_each(&angles[..batch.len()], &mut sin, &mut cos);

        let (mut parent, mut above) = (NONE, Affine2::IDENTITY);
        for ((&at, &sin), &cos) in batch.iter().zip(&sin).zip(&cos) {
            let (node, link) = (&slots[at as usize].node, links[at as usize]);
            if link.parent != parent {
                (parent, above) = (link.parent, shared.world_of(link.parent));
            }
            self.worlds[at as usize] = above * Affine2 { matrix2: node.matrix((sin, cos)), translation: node.position };
        }
        if flags & Link::UNUSUAL != 0 {
            shared.left_some.store(true, Ordering::Relaxed);
            let special = batch.iter().filter(|&&at| links[at as usize].flags & Link::UNUSUAL != 0);
            special.for_each(|&at| self.dirty[at as usize / 64] |= 1 << (at % 64));
        }
    }
}

#[inline(always)]
fn transposed([x, y, z, w]: [Vec4; 4]) -> [Vec4; 4] {
    let Mat4 { x_axis, y_axis, z_axis, w_axis } = Mat4::from_cols(x, y, z, w).transpose();
    [x_axis, y_axis, z_axis, w_axis]
}

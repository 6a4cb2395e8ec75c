//! The world transforms of nodes that have no children. Most nodes are such, and none depends on another.

use std::sync::atomic::{AtomicBool, Ordering};

use glam::Affine2;

use super::{Link, Slot, Tree, ones};
use crate::geometry::sin_cos_each;
use crate::parallel;

/// The words of the dirty set in one thread's piece of work.
const PIECE: usize = 128;

/// What every piece reads.
struct Shared<'a> {
    slots: &'a [Slot],
    links: &'a [Link],
    family_worlds: &'a [Affine2],
    branches: &'a [u64],
    watched: &'a [u64],
    /// The branches whose children are all to be computed, dirty or not.
    stirred: Option<&'a [u64]>,
    /// Set if a node was left dirty because it needs its parallax parts.
    left_some: AtomicBool,
}

/// A run of slots, from a multiple of 64.
struct Piece<'a> {
    first: usize,
    worlds: &'a mut [Affine2],
    dirty: &'a mut [u64],
    changed: &'a mut [u64],
    parked: &'a mut [u64],
}

impl Tree {
    /// Every branch must be current. Returns whether any node is still dirty.
    pub(super) fn settle_leaves(&mut self, swept: bool) -> bool {
        let shared = Shared {
            slots: &self.slots,
            links: &self.links,
            family_worlds: &self.family_worlds,
            branches: &self.branches.words,
            watched: &self.journal.watched.words,
            stirred: swept.then_some(&self.scratch.covered.words),
            left_some: AtomicBool::new(false),
        };
        // Counting every sixteenth word is enough to tell much work from little.
        let dirty = 16 * self.dirty.words.iter().step_by(16).map(|word| word.count_ones() as usize).sum::<usize>();
        let words =
            if if swept { self.len } else { dirty } < parallel::WORTH_MOVING { self.dirty.words.len() } else { PIECE };
        let bits = self
            .dirty
            .words
            .chunks_mut(words)
            .zip(self.journal.changed.words.chunks_mut(words))
            .zip(self.parked.words.chunks_mut(words));
        let pieces = self.world.chunks_mut(64 * words).zip(bits).enumerate();
        let pieces = pieces.map(|(at, (worlds, ((dirty, changed), parked)))| Piece {
            first: at * words,
            worlds,
            dirty,
            changed,
            parked,
        });
        parallel::each(pieces, |mut piece| piece.settle(&shared));
        shared.left_some.into_inner()
    }
}

impl Piece<'_> {
    fn settle(&mut self, shared: &Shared) {
        let (mut batch, mut count) = ([0; 128], 0);
        for at in 0..self.dirty.len() {
            let (whole, mut word) = (self.first + at, self.dirty[at]);
            if let Some(stirred) = shared.stirred.filter(|_| shared.branches[whole] != u64::MAX) {
                let follows = |link: &Link| {
                    stirred.get(link.parent as usize / 64).map_or(0, |word| word >> (link.parent % 64) & 1)
                };
                let links = &shared.links[64 * whole..shared.links.len().min(64 * whole + 64)];
                word |= links.iter().rev().fold(0, |word, link| word << 1 | follows(link)) & !shared.branches[whole];
            }
            if word == 0 {
                continue;
            }
            self.dirty[at] = 0;
            self.changed[at] |= word & shared.watched[whole];
            self.parked[at] &= !word;
            if word == u64::MAX {
                self.compute::<true>(&std::array::from_fn::<_, 64, _>(|bit| (64 * at + bit) as u32), shared);
                continue;
            }
            for index in ones(at, word) {
                (batch[count], count) = (index, count + 1);
            }
            if count > 64 {
                self.compute::<false>(&batch[..std::mem::take(&mut count)], shared);
            }
        }
        self.compute::<false>(&batch[..count], shared);
    }

    /// `batch` counts from the start of the piece. `WHOLE` says that it is one whole word, which needs no look-ups.
    #[inline(always)]
    fn compute<const WHOLE: bool>(&mut self, batch: &[u32], shared: &Shared) {
        let from = if WHOLE { batch[0] as usize } else { 0 };
        let count = if WHOLE { 64 } else { self.worlds.len() };
        let (slots, links) =
            (&shared.slots[64 * self.first + from..][..count], &shared.links[64 * self.first + from..][..count]);
        let (worlds, place) =
            (&mut self.worlds[from..][..count], |at: usize| if WHOLE { at } else { batch[at] as usize });
        let [mut angles, mut sin, mut cos] = [[0.0; 128]; 3];
        (0..batch.len()).for_each(|at| angles[at] = slots[place(at)].node.rotation);
        sin_cos_each(&angles[..batch.len()], &mut sin, &mut cos);

        let (mut parent, mut above, mut flags) = (super::NONE, Affine2::IDENTITY, 0);
        for at in 0..batch.len() {
            let (node, link) = (&slots[place(at)].node, links[place(at)]);
            if link.parent != parent {
                parent = link.parent;
                above = shared
                    .links
                    .get(parent as usize)
                    .map_or(Affine2::IDENTITY, |link| shared.family_worlds[link.family as usize]);
            }
            worlds[place(at)] =
                above * Affine2 { matrix2: node.matrix((sin[at], cos[at])), translation: node.position };
            flags |= link.flags;
        }
        if flags & (Link::CONTAINER | Link::SHIFTED) != 0 {
            shared.left_some.store(true, Ordering::Relaxed);
            let special =
                (0..batch.len()).filter(|&at| links[place(at)].flags & (Link::CONTAINER | Link::SHIFTED) != 0);
            special.for_each(|at| self.dirty[batch[at] as usize / 64] |= 1 << (batch[at] % 64));
        }
    }
}

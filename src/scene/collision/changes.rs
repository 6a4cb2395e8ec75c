//! Which watched nodes have changed, for the movers and the solver. The proxies use up the tree's own log of that.

use super::Collisions;
use crate::scene::tree::{Bits, Tree, ones};

impl Collisions {
    /// The slots of the watched nodes that have changed since the last step, and perhaps of some more. The tree's
    /// transforms must be current.
    pub fn changed_slots<'a>(&'a self, tree: &'a Tree) -> impl Iterator<Item = u32> {
        let word = |bits: &Bits, at: usize| bits.words.get(at).copied().unwrap_or(0);
        let unread = tree.change_log.changed.words.iter().enumerate();
        unread.flat_map(move |(at, unread)| {
            ones(at, unread | word(&self.proxies.moved, at) | word(&self.proxies.untraced, at))
        })
    }

    /// The slots of the watched nodes that have changed since [`clear_unsolved`](Self::clear_unsolved), in order. The
    /// tree's transforms must be current.
    pub fn unsolved<'a>(&'a self, tree: &'a Tree) -> impl Iterator<Item = u32> {
        let unread = tree.change_log.changed.words.iter().enumerate();
        unread.flat_map(|(at, unread)| ones(at, unread | self.proxies.unsolved.words.get(at).copied().unwrap_or(0)))
    }

    pub fn clear_unsolved(&mut self) {
        self.proxies.unsolved.words.fill(0);
    }

    pub fn mark_solved(&mut self, slots: impl Iterator<Item = u32>) {
        let unsolved = &mut self.proxies.unsolved;
        for index in slots {
            unsolved.reach(index);
            unsolved.remove(index);
        }
    }
}

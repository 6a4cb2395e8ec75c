//! The tree's arrays, lent to loops that cannot afford to go through the tree for each node.

use glam::Affine2;

use super::{Node, Slot};
use crate::base::prefetch;

/// For a loop that reads many nodes whose transforms are current.
#[derive(Clone, Copy)]
pub(crate) struct Arrays<'a> {
    slots: &'a [Slot],
    worlds: &'a [Affine2],
}

impl<'a> Arrays<'a> {
    #[inline(always)]
    pub(super) fn new(slots: &'a [Slot], worlds: &'a [Affine2]) -> Self {
        // Equal lengths save a check of each index.
        Self { slots, worlds: &worlds[..slots.len()] }
    }

    #[inline(always)]
    pub fn get(&self, index: u32) -> (&'a Node, &'a Affine2) {
        (&self.slots[index as usize].node, &self.worlds[index as usize])
    }

    /// The slot need not be there.
    #[inline(always)]
    pub fn prefetch(&self, index: u32) {
        prefetch::item(self.slots, index as usize);
        prefetch::item(self.worlds, index as usize);
    }

    #[inline(always)]
    pub fn generation(&self, index: u32) -> u32 {
        self.slots[index as usize].generation
    }

    #[inline(always)]
    pub fn run(&self, first: u32, count: usize) -> impl Iterator<Item = (&'a Node, &'a Affine2)> + use<'a> {
        let range = first as usize..first as usize + count;
        self.slots[range.clone()].iter().map(|slot| &slot.node).zip(&self.worlds[range])
    }
}

pub(crate) struct NodesMut<'a> {
    pub(super) slots: &'a mut [Slot],
    pub(super) dirty: &'a mut [u64],
}

impl NodesMut<'_> {
    /// Takes the first nodes off, which must be all or a multiple of 64. Each part counts its slots from 0.
    pub fn split_off(&mut self, count: usize) -> Self {
        let (slots, dirty) = (self.slots.split_off_mut(..count), self.dirty.split_off_mut(..count.div_ceil(64)));
        Self { slots: slots.unwrap_or_default(), dirty: dirty.unwrap_or_default() }
    }

    #[inline(always)]
    pub fn get(&mut self, index: u32) -> &mut Node {
        self.dirty[index as usize / 64] |= 1 << (index % 64);
        &mut self.slots[index as usize].node
    }
}

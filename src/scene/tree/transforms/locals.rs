//! The local transforms of nodes that stay as they are while an ancestor moves.
//!
//! They are kept only once much of a large tree has been carried along like that, so most games never have any.

use glam::Affine2;

use crate::scene::tree::{Bits, Link, Node};

#[derive(Default)]
pub(crate) struct Locals {
    pub(super) blocks: Vec<LocalBlock>,
    has_been_carried: bool,
}

/// Those of 64 slots.
#[derive(Clone)]
pub(super) struct LocalBlock {
    known: u64,
    transforms: [[f32; 6]; 64],
}

impl Locals {
    /// Call when much of the tree is to be carried. The first time says nothing, since a tree that has just been built is.
    pub fn are_wanted(&mut self) -> bool {
        std::mem::replace(&mut self.has_been_carried, true)
    }

    /// Makes room for every slot that a set has room for.
    pub fn cover(&mut self, slots: &Bits) {
        self.blocks.resize(slots.words.len(), LocalBlock { known: 0, transforms: [[0.0; 6]; 64] });
    }

    pub fn forget_one(&mut self, index: u32) {
        if let Some(block) = self.blocks.get_mut(index as usize / 64) {
            block.known &= !(1 << (index % 64));
        }
    }

    pub fn forget(&mut self, dirty: &Bits) {
        let touched = self.blocks.iter_mut().zip(&dirty.words).filter(|(_, word)| **word != 0);
        touched.for_each(|(block, word)| block.known &= !word);
    }
}

impl LocalBlock {
    /// The transform of one of the 64, unless it depends on parallax.
    #[inline(always)]
    pub fn get<'a>(&mut self, bit: usize, link: Link, node: impl FnOnce() -> &'a Node) -> Option<Affine2> {
        if link.flags & Link::UNUSUAL != 0 {
            return None;
        }
        if self.known >> bit & 1 == 0 {
            self.learn(bit, node());
        }
        Some(Affine2::from_cols_array(&self.transforms[bit % 64]))
    }

    #[cold]
    fn learn(&mut self, bit: usize, node: &Node) {
        (self.transforms[bit], self.known) = (node.transform().to_cols_array(), self.known | 1 << bit);
    }
}

//! What has changed since the scene was last looked at, for the caches of drawing and picking. Nothing else reads it.

use super::{Bits, Tree};

#[derive(Default)]
pub(crate) struct News {
    /// Nodes that have been written, with their descendants. They are here once the transforms have been updated.
    pub moved: Bits,
    /// Nodes whose visual looks different, and reaches no further for it.
    pub repainted: Bits,
    /// Nodes that have got or lost a child, or a modifier that is more than paint.
    pub rearranged: Bits,
    /// Nodes that have a new place among their siblings: they are new, or have another parent or `z`.
    pub arrived: Bits,
}

impl News {
    pub(super) fn reach(&mut self, index: u32) {
        self.sets().into_iter().for_each(|set| set.reach(index));
    }

    pub fn clear(&mut self) {
        self.sets().into_iter().for_each(Bits::clear);
    }

    fn sets(&mut self) -> [&mut Bits; 4] {
        [&mut self.moved, &mut self.repainted, &mut self.rearranged, &mut self.arrived]
    }
}

impl Tree {
    /// Call on changing how a node's visual looks without touching the node. Its [reach](super::Visual::reach) must be as
    /// it was.
    #[inline]
    pub fn repaint(&mut self, index: u32) {
        self.news.repainted.insert(index);
        self.version += 1;
    }
}

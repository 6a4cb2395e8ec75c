//! What a layout, a scroll view or a drag adds to a node's position. The position itself is left to the game's actions.

use glam::Vec2;

use super::{Link, Tree};

impl Tree {
    #[inline]
    pub fn offset(&self, index: u32) -> Vec2 {
        if self.link(index).flags & Link::OFFSET == 0 {
            return Vec2::ZERO;
        }
        self.offsets.get(index).copied().unwrap_or_default()
    }

    /// For colliders, a change is a teleport. One that is not finite is ignored.
    pub fn set_offset(&mut self, index: u32, offset: Vec2) {
        if self.offset(index) != offset && offset.is_finite() {
            self.teleporting(|tree| {
                tree.touch(index);
                tree.offsets.insert(index, offset);
                tree.set_flag(index, Link::OFFSET, offset != Vec2::ZERO);
            });
        }
    }
}

//! Parts that change how a subtree is drawn: in what order, and where.

use glam::Vec2;

use super::{NONE, Part, Tree, ones};
use crate::base::geometry::Rect;
use crate::base::radix_sort;

/// Draws a node's children from the highest to the lowest, as a game seen from above needs. `z` still comes first.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct YSort;

impl YSort {
    /// Sorts by the `y` of each child's position.
    pub fn new() -> Self {
        Self
    }
}

impl Part for YSort {}

/// Hides whatever of a node and its descendants is outside a rectangle, from the eye and from picking.
///
/// Clips nest, and turn with their nodes. Of those that are not upright, only four at once cut along their own edges.
/// One inside a repeating [`Plane`](crate::Plane) does nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Clip {
    /// In the node's space.
    pub area: Rect,
}

impl Part for Clip {}

impl Clip {
    /// Clips to a rectangle of the node's space.
    pub fn new(area: Rect) -> Self {
        Self { area }
    }

    /// Clips to a rectangle of some size around the node.
    pub fn centered(size: impl Into<Vec2>) -> Self {
        Self::new(Rect::centered(Vec2::ZERO, size))
    }
}

impl Tree {
    /// Settles the tree, and sorts what is to be sorted by height.
    pub fn prepare_to_draw(&mut self) {
        self.update_transforms();
        if std::mem::replace(&mut self.scratch.sorted_at, self.version) == self.version {
            return;
        }
        let mut at = 0;
        while let Some(word) = self.parts.store::<YSort>().and_then(|store| store.word(at)) {
            ones(at, word).for_each(|index| self.sort_by_y(index));
            at += 1;
        }
    }

    fn sort_by_y(&mut self, parent: u32) {
        let Some(family) = self.families.get_mut(self.links[parent as usize].family as usize) else { return };
        let (keys, (order, behind)) = (&mut self.scratch.keys, &mut **family.by_y.get_or_insert_default());
        let z = |child: u32| self.ranks[child as usize].z;
        keys.clear();
        order.clear();
        for (place, &child) in family.children.iter().enumerate().filter(|&(_, &child)| child != NONE) {
            // These bits rise as the height falls.
            let bits = (self.slots[child as usize].node.position.y + 0.0).to_bits();
            keys.push(u64::from(bits ^ (!((bits as i32 >> 31) as u32) >> 1)) << 32 | place as u64);
        }
        let child = |key: u64| family.children[key as u32 as usize];
        let mut rest = &mut keys[..];
        while let Some(level) = rest.first().map(|&key| z(child(key))) {
            match rest.split_off_mut(..rest.partition_point(|&key| z(child(key)) == level)).unwrap_or_default() {
                few if few.len() < radix_sort::WORTH_SORTING => few.sort_unstable(),
                many => radix_sort::sort(many, 32..64, &mut self.scratch.spare_keys),
            }
        }
        order.extend(keys.iter().map(|&key| child(key)));
        *behind = order.partition_point(|&child| z(child) < 0) as u32;
    }
}

//! Tells small subtrees from large ones.

use crate::scene::tree::{NONE, Shown};

/// The most nodes in a subtree that is not large, and the most levels below its top.
pub(super) const MOST_NODES: usize = 128;
const MOST_LEVELS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    /// Small, and with no modifier but paint.
    Cluster,
    Small,
    Large,
}

/// By slot: the kind of a node's subtree, if it has children and that is known.
#[derive(Default)]
pub(crate) struct Kinds(Vec<Option<Kind>>);

impl Kinds {
    pub fn cover(&mut self, slots: usize) {
        self.0.resize(slots, None);
    }

    pub fn forget(&mut self, index: u32) {
        self.0[index as usize] = None;
    }

    /// For a node whose children or modifiers have changed. Ancestors that are further off are large in any case.
    pub fn forget_lineage(&mut self, index: u32, shown: Shown) {
        shown.lineage(index).take(MOST_LEVELS + 1).for_each(|above| self.forget(above));
    }

    #[inline(always)]
    pub fn of(&mut self, index: u32, shown: Shown) -> Kind {
        if shown.link(index).family == NONE {
            return if shown.is_restructured(index) { Kind::Small } else { Kind::Cluster };
        }
        *self.0[index as usize].get_or_insert_with(|| survey(index, MOST_LEVELS, &mut { MOST_NODES - 1 }, shown))
    }
}

/// `room` is how many more nodes there may be.
#[cold]
fn survey(index: u32, levels: usize, room: &mut usize, shown: Shown) -> Kind {
    let count = shown.child_count(index);
    if count > *room || (count > 0 && levels == 0) {
        return Kind::Large;
    }
    *room -= count;
    let mut kind = if shown.is_restructured(index) { Kind::Small } else { Kind::Cluster };
    for &child in shown.children(index).0.iter().filter(|&&child| child != NONE) {
        match survey(child, levels - 1, room, shown) {
            Kind::Cluster => {}
            Kind::Small => kind = Kind::Small,
            Kind::Large => return Kind::Large,
        }
    }
    kind
}

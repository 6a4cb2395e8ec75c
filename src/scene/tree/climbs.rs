//! Questions that take a climb towards the root. In a deep tree the answers are remembered, so that asking one of every
//! node takes no longer than visiting them all.

use std::any::TypeId;
use std::cell::{Cell, RefCell};

use glam::{Affine2, DVec2};
use rustc_hash::FxHashMap;

use super::{Link, NONE, NodeId, Part, Tree};
use crate::base::bitset::Bits;

/// A climb of up to so many steps is made anew each time. Most games never make a longer one.
pub(super) const SHALLOW: usize = 32;

#[derive(Default)]
pub(super) struct Climbs {
    /// By what was looked for, and the slot that it was looked for from.
    finds: RefCell<FxHashMap<(TypeId, u32), Remembered>>,
    /// The slots that any of those has gone up from, and a count that rises whenever one of them gets another parent.
    passed: RefCell<Bits>,
    reparents: u64,
    /// Whether any world transform is known.
    pub knows_worlds: Cell<bool>,
    worlds: RefCell<Worlds>,
}

/// A node, or `NONE`, and how many steps up it is.
#[derive(Clone, Copy)]
struct Find {
    node: u32,
    steps: usize,
}

#[derive(Clone, Copy)]
struct Remembered {
    /// It is good while these are the same.
    of: (NodeId, u64),
    find: Find,
}

/// World transforms that have been worked out since the tree was last updated. The ancestors of a known node are known.
#[derive(Default)]
struct Worlds {
    known: Bits,
    places: Vec<Place>,
    stack: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
struct Place {
    world: Affine2,
    /// Of the positions of the node and its ancestors, for parallax.
    sum: DVec2,
    /// Whether the node or an ancestor is dirty.
    is_stale: bool,
}

impl Climbs {
    pub fn note_reparent(&mut self, index: u32) {
        self.reparents += u64::from(self.passed.get_mut().take(index));
    }
}

impl Tree {
    /// The nearest node at or above one, if there is one, that has a part of some type.
    #[inline]
    pub fn nearest_with<T: Part>(&self, index: u32) -> Option<(u32, &T)> {
        let store = self.parts.store::<T>()?;
        let found = self.climb(index, (TypeId::of::<T>(), store.turnover()), |index| store.get(index).is_some()).node;
        Some((found, store.get(found)?))
    }

    /// The root or the HUD, whichever a node is under.
    pub fn root_of(&self, index: u32) -> u32 {
        self.climb_to_root(index).node
    }

    /// How many ancestors a node has.
    pub fn depth(&self, index: u32) -> usize {
        self.climb_to_root(index).steps
    }

    fn climb_to_root(&self, index: u32) -> Find {
        self.climb(index, (TypeId::of::<()>(), 0), |index| self.link(index).parent == NONE)
    }

    /// Where `stops` is first true. It is named by a type, and by a count that rises whenever its answers change.
    #[inline(always)]
    fn climb(&self, mut node: u32, name: (TypeId, u64), stops: impl Fn(u32) -> bool) -> Find {
        for steps in 0..SHALLOW {
            if node == NONE || stops(node) {
                return Find { node, steps };
            }
            node = self.link(node).parent;
        }
        let find = self.climb_far(node, name, &stops);
        Find { steps: find.steps + SHALLOW, ..find }
    }

    #[cold]
    fn climb_far(&self, first: u32, (kind, turnover): (TypeId, u64), stops: &dyn Fn(u32) -> bool) -> Find {
        let mut finds = self.climbs.finds.borrow_mut();
        let state = |node| (self.id(node), turnover + self.climbs.reparents);
        let (mut node, mut steps) = (first, 0);
        let end = loop {
            if node == NONE || stops(node) {
                break Find { node, steps: 0 };
            } else if let Some(known) = finds.get(&(kind, node)).filter(|known| known.of == state(node)) {
                break known.find;
            }
            (node, steps) = (self.link(node).parent, steps + 1);
        };
        let find = |taken| Find { steps: end.steps + steps - taken, ..end };
        let way = (0..steps).zip(self.lineage(first));
        let mut passed = self.climbs.passed.borrow_mut();
        passed.reach(self.capacity() as u32);
        for (taken, node) in way {
            finds.insert((kind, node), Remembered { of: state(node), find: find(taken) });
            passed.insert(node);
        }
        find(0)
    }

    /// [`world`](Self::world), for a node that has many ancestors.
    #[cold]
    pub(super) fn deep_world(&self, index: u32) -> Affine2 {
        let Worlds { known, places, stack } = &mut *self.climbs.worlds.borrow_mut();
        if !self.climbs.knows_worlds.replace(true) {
            known.clear();
        }
        known.reach(self.capacity() as u32);
        places.resize(self.capacity(), Place::default());
        stack.extend(self.lineage(index).take_while(|&above| !known.has(above)));
        while let Some(index) = stack.pop() {
            let (node, link) = (self.node(index), self.link(index));
            let above = places.get(link.parent as usize).copied().unwrap_or_default();
            let position = match link.flags & Link::DISPLACED {
                0 => node.position.as_dvec2(),
                _ => self.shifted_position(index, node.position, above.sum),
            };
            places[index as usize] = Place {
                world: above.world * Affine2 { translation: position.as_vec2(), ..node.transform() },
                sum: above.sum + position,
                is_stale: above.is_stale || self.dirty.has(index),
            };
            known.insert(index);
        }
        let place = places[index as usize];
        if place.is_stale { place.world } else { self.world[index as usize] }
    }

    /// For a node that is about to be written.
    #[cold]
    pub(super) fn forget_deep_worlds(&mut self, top: u32) {
        let Worlds { known, stack, .. } = &mut *self.climbs.worlds.borrow_mut();
        stack.push(top);
        while let Some(index) = stack.pop() {
            if known.take(index) {
                stack.extend(self.offspring(index).filter(|&child| known.contains(child)));
            }
        }
    }
}

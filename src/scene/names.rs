//! The names of nodes, and finding nodes by them.

use std::cell::RefCell;
use std::collections::{HashMap, VecDeque};
use std::rc::Rc;

use super::Scene;
use crate::scene::tree::{Hooks, NodeId, Part, Tree};

#[derive(Debug)]
struct Name {
    text: Rc<str>,
    /// Decides among nodes of the same name.
    serial: u64,
}

impl Part for Name {
    fn __hooks() -> Hooks<Self> {
        Hooks::<Self>::opaque().hash(|name, hash| hash.bytes(name.text.as_bytes()))
    }
}

/// A node's slot, and the serial of the name that it was given. It counts only while the node still has that.
type Bearer = (u32, u64);

fn is_current((index, serial): Bearer, tree: &Tree) -> bool {
    tree.parts.get::<Name>(index).is_some_and(|name| name.serial == serial)
}

#[derive(Default)]
pub(super) struct Names {
    /// For each name, those who have been given it, in order.
    bearers: RefCell<HashMap<Rc<str>, VecDeque<Bearer>>>,
    given: u64,
    /// When so many have been given, the bearers that no longer count are dropped.
    next_sweep: u64,
}

impl Names {
    fn sweep(&mut self, tree: &Tree) {
        let all = self.bearers.get_mut();
        all.retain(|_, bearers| {
            bearers.retain(|&bearer| is_current(bearer, tree));
            !bearers.is_empty()
        });
        self.next_sweep = self.given + 64 + all.values().map(|bearers| bearers.len() as u64).sum::<u64>();
    }
}

/// # Names
impl Scene {
    /// The node's name, if it has one.
    pub fn name(&self, id: NodeId) -> Option<&str> {
        Some(&self.tree.parts.get::<Name>(self.tree.index(id)?)?.text)
    }

    /// Names a node. Names need not be unique.
    pub fn set_name(&mut self, id: NodeId, name: &str) {
        if let Some(index) = self.tree.index(id) {
            self.give_name(index, name.into());
        }
    }

    pub(super) fn give_name(&mut self, index: u32, text: Rc<str>) {
        let names = &mut self.names;
        names.given += 1;
        names.bearers.get_mut().entry(text.clone()).or_default().push_back((index, names.given));
        self.tree.parts.store_mut().insert(index, Name { text, serial: names.given });
        if names.given >= names.next_sweep {
            names.sweep(&self.tree);
        }
    }

    /// The node that has had a name longest.
    pub fn find(&self, name: &str) -> Option<NodeId> {
        let mut all = self.names.bearers.borrow_mut();
        let bearers = all.get_mut(name)?;
        while bearers.pop_front_if(|&mut bearer| !is_current(bearer, &self.tree)).is_some() {}
        bearers.front().map(|&(index, _)| self.tree.id(index))
    }

    /// Like [`find`](Self::find), among the descendants of one node.
    pub fn find_in(&self, ancestor: NodeId, name: &str) -> Option<NodeId> {
        let (tree, ancestor, all) = (&self.tree, self.tree.index(ancestor)?, self.names.bearers.borrow());
        let bearers = all.get(name)?;
        // Either the subtree is gone through or the nodes of that name are, whichever are fewer.
        let (mut below, mut next) = (vec![ancestor], 0);
        while let Some(&index) = below.get(next).filter(|_| below.len() <= bearers.len()) {
            below.extend(tree.offspring(index).take(bearers.len()));
            next += 1;
        }
        let found = if next == below.len() {
            let named =
                |&index: &u32| Some((tree.parts.get::<Name>(index).filter(|it| *it.text == *name)?.serial, index));
            below[1..].iter().filter_map(named).min().map(|(_, index)| index)
        } else {
            let is_below = |&index: &u32| tree.lineage(index).skip(1).any(|above| above == ancestor);
            bearers.iter().filter(|&&bearer| is_current(bearer, tree)).map(|&(index, _)| index).find(is_below)
        };
        found.map(|index| tree.id(index))
    }
}

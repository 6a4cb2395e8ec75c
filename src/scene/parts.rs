//! Reaching the parts of nodes.

use super::Scene;
use crate::scene::tree::{Node, NodeId, Part, Store};

/// # Parts
///
/// Loops over parts go in an order that is not the order of adding, but is the same on every run.
impl Scene {
    /// Gives a node a part, and returns the one of that type that it had. A node shows one thing, so a sprite, label
    /// or other visual also takes the place of any other.
    pub fn insert_part<T: Part>(&mut self, id: NodeId, part: T) -> Option<T> {
        self.tree.insert_part(self.tree.index(id)?, part)
    }

    /// Takes a part off a node.
    pub fn remove_part<T: Part>(&mut self, id: NodeId) -> Option<T> {
        self.tree.remove_part(self.tree.index(id)?)
    }

    /// A node's part of one type.
    pub fn part<T: Part>(&self, id: NodeId) -> Option<&T> {
        self.tree.parts.get(self.tree.index(id)?)
    }

    /// A node's part of one type.
    pub fn part_mut<T: Part>(&mut self, id: NodeId) -> Option<&mut T> {
        Some(self.node_and_part_mut(id)?.1)
    }

    /// Changes a node's part, if the node is there and has one.
    pub fn change<T: Part>(&mut self, id: NodeId, change: impl FnOnce(&mut T)) {
        if let Some(part) = self.part_mut(id) {
            change(part);
        }
    }

    /// A node and its part, in one borrow.
    pub fn node_and_part_mut<T: Part>(&mut self, id: NodeId) -> Option<(&mut Node, &mut T)> {
        self.tree.node_and_part_mut(self.tree.index(id)?)
    }

    /// Every node that has a part of one type.
    pub fn each<T: Part>(&self) -> impl Iterator<Item = (NodeId, &Node, &T)> {
        let parts = self.tree.parts.store::<T>().into_iter().flat_map(Store::iter);
        parts.map(|(index, part)| (self.tree.id(index), self.tree.node(index), part))
    }

    /// Every node that has a part of one type, to change. To remove some as well, use [`retain`](Self::retain), and
    /// to do anything else to the scene, [`ids`](Self::ids).
    pub fn each_mut<T: Part>(&mut self) -> impl Iterator<Item = (NodeId, &mut Node, &mut T)> {
        self.tree.each_mut()
    }

    /// Every node that has a part of each of two types, to change.
    ///
    /// # Panics
    /// If the two types are one.
    pub fn each_pair_mut<A: Part, B: Part>(&mut self) -> impl Iterator<Item = (NodeId, &mut Node, &mut A, &mut B)> {
        self.tree.each_pair_mut()
    }

    /// The nodes that have a part of one type now. The list is a copy, so a loop over it may add and remove nodes.
    pub fn ids<T: Part>(&self) -> Vec<NodeId> {
        self.each::<T>().map(|(id, ..)| id).collect()
    }

    /// Goes through the nodes that have a part of one type, and removes those for which `keep` returns false.
    pub fn retain<T: Part>(&mut self, mut keep: impl FnMut(NodeId, &mut Node, &mut T) -> bool) {
        let mut doomed = std::mem::take(&mut self.doomed);
        doomed.extend(self.each_mut().filter_map(|(id, node, part)| (!keep(id, node, part)).then_some(id)));
        doomed.drain(..).for_each(|id| _ = self.remove(id));
        self.doomed = doomed;
    }
}

//! What collision needs to know of the tree's past: which nodes changed, and which changes were jumps, not motion.

use glam::Vec2;

use super::{Bits, Link, NodeId, Parallax, Tree};

/// Everything about one node that places its subtree.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Pose {
    pub position: Vec2,
    pub rotation: f32,
    pub scale: Vec2,
    pub skew: Vec2,
    /// Of a parallax container; zero for other nodes.
    pub scroll: Vec2,
    pub parent: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Jump {
    pub node: NodeId,
    /// Share of the frame that had passed. Code that runs outside the actions has no place in it.
    pub time: Option<f32>,
    /// `None` when the node has only just come to be watched.
    pub before: Option<Pose>,
    pub after: Pose,
}

#[derive(Default)]
pub(crate) struct Journal {
    /// Nodes that have or had a collider, and all their ancestors. Nothing is recorded about the rest.
    pub watched: Bits,
    /// Watched nodes that were recomputed or removed since the reader last cleared this.
    pub changed: Bits,
    /// Whether `changed` may have anything in it.
    pub unread: bool,
    pub jumps: Vec<Jump>,
    /// The `time` of jumps made now.
    pub clock: Option<f32>,
    /// While set, every change of pose is a jump.
    pub(super) recording: bool,
    remembered: Bits,
    poses: Vec<(NodeId, Pose)>,
}

impl Journal {
    pub(super) fn reach(&mut self, index: u32) {
        [&mut self.watched, &mut self.changed, &mut self.remembered].into_iter().for_each(|bits| bits.reach(index));
    }

    pub(super) fn forget(&mut self, index: u32) {
        if self.watched.has(index) {
            self.watched.remove(index);
            self.remembered.remove(index);
            self.changed.insert(index);
            self.unread = true;
        }
    }
}

/// Proof that [`Tree::begin_jumps`] was called. It knows whether it was the outermost call.
#[must_use]
pub(crate) struct Recording {
    outermost: bool,
}

impl Tree {
    #[inline]
    pub fn pose(&self, index: u32) -> Pose {
        let (node, link) = (self.node(index), self.link(index));
        let container = (link.flags & Link::CONTAINER != 0).then(|| self.parts.get::<Parallax>(index)).flatten();
        Pose {
            position: node.position,
            rotation: node.rotation,
            scale: node.scale,
            skew: node.skew,
            scroll: container.map_or(Vec2::ZERO, |container| container.scroll().as_vec2()),
            parent: link.parent,
        }
    }

    /// Starts recording a node and its ancestors.
    pub fn watch(&mut self, mut index: u32) {
        while index != super::NONE && !self.journal.watched.has(index) {
            self.journal.watched.insert(index);
            self.journal.changed.insert(index);
            self.journal.unread = true;
            let (node, time, after) = (self.id(index), self.journal.clock, self.pose(index));
            self.journal.jumps.push(Jump { node, time, before: None, after });
            index = after.parent;
        }
    }

    #[cold]
    pub(super) fn remember_pose(&mut self, index: u32) {
        if self.journal.watched.has(index) && !self.journal.remembered.has(index) {
            self.journal.remembered.insert(index);
            self.journal.poses.push((self.id(index), self.pose(index)));
        }
    }

    /// Until [`end_jumps`](Self::end_jumps), whatever moves a node moves it at once rather than along a path.
    pub fn begin_jumps(&mut self) -> Recording {
        Recording { outermost: !std::mem::replace(&mut self.journal.recording, true) }
    }

    pub fn end_jumps(&mut self, recording: Recording) {
        if !recording.outermost {
            return;
        }
        self.journal.recording = false;
        while let Some((node, before)) = self.journal.poses.pop() {
            let Some(index) = self.index(node) else { continue };
            self.journal.remembered.remove(index);
            let after = self.pose(index);
            if after != before {
                self.journal.jumps.push(Jump { node, time: self.journal.clock, before: Some(before), after });
            }
        }
    }

    pub fn jump<R>(&mut self, change: impl FnOnce(&mut Self) -> R) -> R {
        let recording = self.begin_jumps();
        let result = change(self);
        self.end_jumps(recording);
        result
    }
}

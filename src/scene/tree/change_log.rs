//! What collision needs to know of the tree's past: which nodes changed, and which changes were teleports, not motion.

use glam::Vec2;

use super::{Bits, Link, NodeId, Parallax, Tree};
use crate::base::bitset::UsedWords;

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
pub(crate) struct Teleport {
    pub node: NodeId,
    /// Share of the frame that had passed. Code that runs outside the actions has no place in it.
    pub time: Option<f32>,
    /// `None` when the node has only just come to be watched.
    pub before: Option<Pose>,
    pub after: Pose,
}

#[derive(Default)]
pub(crate) struct ChangeLog {
    /// Nodes that have or had a collider, and all their ancestors. Nothing is recorded about the rest.
    pub watched: Bits,
    /// Watched nodes that were recomputed or removed since the reader last cleared this.
    pub changed: Bits,
    pub changed_words: UsedWords,
    /// Whether `changed` may have anything in it.
    pub unread: bool,
    pub teleports: Vec<Teleport>,
    /// The nodes of those that have a `before`.
    jumped: Bits,
    /// The `time` of teleports made now.
    pub clock: Option<f32>,
    /// While set, every change of pose is a jump.
    pub(super) recording: bool,
    remembered: Bits,
    poses: Vec<(NodeId, Pose)>,
}

impl ChangeLog {
    pub(super) fn reach(&mut self, index: u32) {
        for bits in [&mut self.watched, &mut self.changed, &mut self.remembered, &mut self.jumped] {
            bits.reach(index);
        }
    }

    pub fn clear_teleports(&mut self) {
        self.teleports.drain(..).for_each(|jump| self.jumped.remove(jump.node.index));
    }

    pub(super) fn forget(&mut self, index: u32) {
        if self.watched.has(index) {
            self.watched.remove(index);
            self.remembered.remove(index);
            self.jumped.remove(index);
            self.note_change(index);
        }
    }

    pub(super) fn note_change(&mut self, index: u32) {
        self.changed_words.insert(&mut self.changed, index);
        self.unread = true;
    }

    pub fn clear_changes(&mut self) {
        let words = std::mem::take(&mut self.changed_words).numbers(&self.changed);
        words.for_each(|at| self.changed.words[at] = 0);
    }
}

/// Proof that [`Tree::begin_teleports`] was called. It knows whether it was the outermost call.
#[must_use]
pub(crate) struct TeleportScope {
    outermost: bool,
}

impl Tree {
    #[inline(always)]
    pub fn pose(&self, index: u32) -> Pose {
        let (node, link) = (self.node(index), self.link(index));
        let container = (link.flags & Link::CONTAINER != 0).then(|| self.parts.get::<Parallax>(index)).flatten();
        Pose {
            position: if link.flags & Link::OFFSET == 0 { node.position } else { node.position + self.offset(index) },
            rotation: node.rotation,
            scale: node.scale,
            skew: node.skew,
            scroll: container.map_or(Vec2::ZERO, |container| container.scroll().as_vec2()),
            parent: link.parent,
        }
    }

    /// Starts recording a node and its ancestors.
    pub fn watch(&mut self, mut index: u32) {
        while index != super::NONE && !self.change_log.watched.has(index) {
            self.change_log.watched.insert(index);
            self.change_log.note_change(index);
            let (node, time, after) = (self.id(index), self.change_log.clock, self.pose(index));
            self.change_log.teleports.push(Teleport { node, time, before: None, after });
            index = after.parent;
        }
    }

    /// Whether any watched node has changed since the change log was last read.
    #[inline]
    pub fn has_watched_changes(&self) -> bool {
        let watched = |at: usize| self.dirty.words[at] & self.change_log.watched.words[at];
        self.change_log.unread || self.dirty_words.numbers(&self.dirty).fold(0, |any, at| any | watched(at)) != 0
    }

    /// Whether a watched node or an ancestor has been teleported since the teleports were last used up.
    pub fn has_jumped(&self, index: u32) -> bool {
        self.lineage(index).any(|above| self.change_log.jumped.has(above))
    }

    pub fn has_jumped_itself(&self, index: u32) -> bool {
        self.change_log.jumped.has(index)
    }

    /// Makes a teleport of a watched node's change from some pose, unless that is known to be one.
    pub fn note_jump(&mut self, index: u32, before: Pose) {
        let after = self.pose(index);
        if before != after && !self.has_jumped_itself(index) {
            self.change_log.jumped.insert(index);
            self.change_log.teleports.push(Teleport { node: self.id(index), time: None, before: Some(before), after });
        }
    }

    /// Has a watched node's path go through its present pose, at some share of the frame.
    pub fn add_waypoint(&mut self, index: u32, time: f32) {
        if self.change_log.watched.has(index) {
            let (node, pose) = (self.id(index), self.pose(index));
            self.change_log.teleports.push(Teleport { node, time: Some(time), before: Some(pose), after: pose });
        }
    }

    #[cold]
    pub(super) fn remember_pose(&mut self, index: u32) {
        if self.change_log.watched.has(index) && !self.change_log.remembered.has(index) {
            self.change_log.remembered.insert(index);
            self.change_log.poses.push((self.id(index), self.pose(index)));
        }
    }

    /// Until [`end_teleports`](Self::end_teleports), whatever moves a node moves it at once rather than along a path.
    pub fn begin_teleports(&mut self) -> TeleportScope {
        TeleportScope { outermost: !std::mem::replace(&mut self.change_log.recording, true) }
    }

    pub fn end_teleports(&mut self, recording: TeleportScope) {
        if !recording.outermost {
            return;
        }
        self.change_log.recording = false;
        while let Some((node, before)) = self.change_log.poses.pop() {
            let Some(index) = self.index(node) else { continue };
            self.change_log.remembered.remove(index);
            let after = self.pose(index);
            if after != before {
                self.change_log.jumped.insert(index);
                self.change_log.teleports.push(Teleport {
                    node,
                    time: self.change_log.clock,
                    before: Some(before),
                    after,
                });
            }
        }
    }

    pub fn teleporting<R>(&mut self, change: impl FnOnce(&mut Self) -> R) -> R {
        let recording = self.begin_teleports();
        let result = change(self);
        self.end_teleports(recording);
        result
    }
}

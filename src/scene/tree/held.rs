//! Nodes that are shown between their poses at the last two steps of the solver, wherever they have got to since.
//!
//! The actions run on past the last step, to the end of the frame. A lift that was shown there would be ahead of what
//! rests on it.

use glam::{Mat2, Vec2};

use super::shown_pose::Pose2;
use super::{Node, NodeId, Store, Tree};

struct Held {
    id: NodeId,
    /// At the last step, and the way back from there to the one before.
    pose: Pose2,
    way_back: Pose2,
    /// How much of its motion the coming step is not to show yet.
    behind: Pose2,
    is_listed: bool,
}

#[derive(Default)]
pub(super) struct HeldPoses {
    all: Store<Held>,
    /// Those that moved in the last step or have changed since. The rest are shown where they are.
    pub listed: Vec<NodeId>,
}

impl Tree {
    fn held_mut(&mut self, index: u32) -> Option<&mut Held> {
        let id = self.id(index);
        self.held.all.get_mut(index).filter(|held| held.id == id)
    }

    fn hold(&mut self, index: u32) {
        if self.held_mut(index).is_none() {
            let held = Held {
                id: self.id(index),
                pose: Pose2::of(self.node(index)),
                way_back: Pose2::default(),
                behind: Pose2::default(),
                is_listed: false,
            };
            self.held.all.insert(index, held);
        }
    }

    /// Starts holding a watched node and its ancestors.
    pub fn hold_lineage(&mut self, mut index: u32) {
        while index != super::NONE {
            self.hold(index);
            index = self.link(index).parent;
        }
    }

    /// Holds a node that is about to be moved, and whose changes nothing watches.
    pub fn hold_from_here(&mut self, index: u32) {
        self.hold(index);
        if self.held_mut(index).is_some_and(|held| !held.is_listed) {
            self.cut_held(index);
            self.list_held(&[index]);
        }
    }

    pub fn release(&mut self, id: NodeId) {
        if self.held.all.get(id.index).is_some_and(|held| held.id == id) {
            self.held.all.remove(id.index);
            self.version += 1;
        }
    }

    pub fn release_all(&mut self) {
        self.held = HeldPoses::default();
        self.version += 1;
    }

    /// Notes that some nodes, which need not be held, may have changed.
    pub fn list_held(&mut self, changed: &[u32]) {
        for &index in changed {
            let now = Pose2::of(self.node(index));
            if let Some(held) = self.held_mut(index).filter(|held| !held.is_listed) {
                held.is_listed = true;
                let (id, has_moved) = (held.id, held.pose != now);
                self.held.listed.push(id);
                self.version += u64::from(has_moved);
            }
        }
    }

    /// Keeps a held node short of where it is at the end of this step, by a way through the world and by degrees.
    pub fn hold_back(&mut self, index: u32, way: Vec2, turn: f32) {
        let parent = self.link(index).parent;
        let above = if parent == super::NONE { Mat2::IDENTITY } else { self.world(parent).matrix2 };
        let behind =
            Pose2 { position: above.inverse() * way, rotation: turn * above.determinant().signum(), scale: Vec2::ZERO };
        self.list_held(&[index]);
        if let Some(held) = self.held_mut(index).filter(|_| behind.is_finite()) {
            held.behind = behind;
        }
    }

    /// Takes the poses of a step that has just ended.
    pub fn advance_held(&mut self) {
        let mut listed = std::mem::take(&mut self.held.listed);
        self.version += u64::from(!listed.is_empty());
        listed.retain(|&id| {
            let Some(index) = self.index(id) else { return false };
            let (mut now, has_jumped) = (Pose2::of(self.node(index)), self.has_jumped_itself(index));
            let Some(held) = self.held_mut(index) else { return false };
            let behind = std::mem::take(&mut held.behind);
            (now.position, now.rotation) = (now.position - behind.position, now.rotation - behind.rotation);
            held.way_back =
                Some(held.pose.way_back_from(now)).filter(|way| way.is_finite() && !has_jumped).unwrap_or_default();
            (held.pose, held.is_listed) = (now, held.way_back != Pose2::default() || behind != Pose2::default());
            held.is_listed
        });
        self.held.listed = listed;
    }

    /// Whether a held node has been moved since the last step.
    pub fn is_ahead_of_held(&self, index: u32) -> bool {
        self.held.all.get(index).is_some_and(|held| held.pose != Pose2::of(self.node(index)))
    }

    /// Makes a held node show where it is now.
    pub fn cut_held(&mut self, index: u32) {
        let now = Pose2::of(self.node(index));
        if let Some(held) = self.held_mut(index) {
            (held.pose, held.way_back) = (now, Pose2::default());
            self.version += 1;
        }
    }

    /// Shows at once some of the motion of a held node.
    pub fn shift_held(&mut self, index: u32, by: Vec2) {
        if let Some(held) = self.held_mut(index) {
            held.pose.position += by;
        }
    }

    /// A node as it is shown with some share of the last step still to come, if it is held.
    #[inline]
    pub(super) fn held_node(&self, index: u32, lag: f32) -> Option<Node> {
        let held = self.held.all.get(index).filter(|held| held.is_listed && held.id == self.id(index))?;
        let mut node = *self.node(index);
        (node.position, node.scale, node.rotation) = (held.pose.position, held.pose.scale, held.pose.rotation);
        held.way_back.add_to(&mut node, lag);
        Some(node)
    }
}

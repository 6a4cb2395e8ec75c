//! What the last fixed step did to each node, so that the node can be shown part of the way through it.

use glam::Vec2;

use super::shown_pose::Pose2;
use super::{Bits, NONE, Node, NodeId, Tree};

struct Moved {
    id: NodeId,
    /// During the step, the node's pose at its start. Afterwards, the way back to that.
    pose: Pose2,
}

#[derive(Default)]
pub(super) struct Interpolation {
    /// Whether a fixed step is running.
    pub recording: bool,
    /// The share of the last step that is not to be shown yet.
    lag: f32,
    /// Nodes that need no more noting in this step.
    noted: Bits,
    moved: Vec<Moved>,
    /// By slot: a place in `moved`. It counts only if what is there has the node's id.
    places: Vec<u32>,
}

impl Tree {
    #[inline(always)]
    fn place_among_moved(&self, index: u32) -> Option<usize> {
        let place = *self.interpolation.places.get(index as usize)? as usize;
        self.interpolation.moved.get(place).filter(|moved| moved.id == self.id(index)).map(|_| place)
    }

    #[cold]
    pub(super) fn remember_start(&mut self, index: u32) {
        if self.interpolation.noted.contains(index) {
            return;
        }
        self.skip_interpolation(index);
        let moved = Moved { id: self.id(index), pose: Pose2::of(self.node(index)) };
        let interpolation = &mut self.interpolation;
        interpolation.places.resize(self.slots.len(), NONE);
        interpolation.places[index as usize] = interpolation.moved.len() as u32;
        interpolation.moved.push(moved);
    }

    /// Notes nothing more of a node in this step, as for one that is new.
    #[inline]
    pub(super) fn skip_interpolation(&mut self, index: u32) {
        if self.interpolation.recording {
            self.interpolation.noted.reach(index);
            self.interpolation.noted.insert(index);
        }
    }

    /// For a node that has a new parent, so that where it was before this step means nothing.
    pub(super) fn forget_start(&mut self, index: u32) {
        self.skip_interpolation(index);
        if let Some(place) = self.place_among_moved(index) {
            self.interpolation.moved[place].id.index = NONE;
        }
    }

    /// Makes a node show where it is now, however it got there.
    pub fn cut_interpolation(&mut self, index: u32) {
        self.cut_held(index);
        if let Some(place) = self.place_among_moved(index) {
            let position = if self.interpolation.recording { self.node(index).position } else { Vec2::ZERO };
            self.interpolation.moved[place].pose.position = position;
        }
    }

    /// Until [`set_lag`](Self::set_lag) is next called, nodes are shown where they are.
    pub fn begin_fixed_step(&mut self) {
        self.set_lag(0.0);
        self.interpolation.noted.words.fill(0);
        self.interpolation.moved.clear();
        self.interpolation.recording = true;
    }

    pub fn is_in_fixed_step(&self) -> bool {
        self.interpolation.recording
    }

    pub fn end_fixed_step(&mut self) {
        let mut moved = std::mem::take(&mut self.interpolation.moved);
        moved.retain_mut(|Moved { id, pose }| {
            let Some(index) = self.index(*id) else { return false };
            *pose = pose.way_back_from(Pose2::of(self.node(index)));
            *pose != Pose2::default() && pose.is_finite()
        });
        for (place, moved) in (0..).zip(&moved) {
            self.interpolation.places[moved.id.index as usize] = place;
        }
        self.interpolation.moved = moved;
        self.interpolation.recording = false;
    }

    pub fn set_lag(&mut self, lag: f32) {
        if lag != self.interpolation.lag && !(self.interpolation.moved.is_empty() && self.held.listed.is_empty()) {
            self.version += 1;
        }
        self.interpolation.lag = lag;
    }

    /// The slots of the nodes that are shown elsewhere than they are.
    pub(super) fn interpolated(&self) -> impl Iterator<Item = u32> {
        let moved = if self.interpolation.lag > 0.0 { &self.interpolation.moved[..] } else { &[] };
        moved.iter().map(|moved| &moved.id).chain(&self.held.listed).filter_map(|&id| self.index(id))
    }

    /// A node with the pose that it is to be seen in.
    #[inline(always)]
    pub(super) fn shown_node(&self, index: u32) -> Node {
        let mut node = *self.node(index);
        let lag = self.interpolation.lag;
        if !self.held.listed.is_empty()
            && let Some(held) = self.held_node(index, lag)
        {
            return held;
        } else if lag > 0.0
            && let Some(place) = self.place_among_moved(index)
        {
            self.interpolation.moved[place].pose.add_to(&mut node, lag);
        }
        node
    }

    /// The world transform that one node is seen with, whatever has changed.
    pub fn shown_world(&self, index: u32) -> glam::Affine2 {
        if self.interpolated().next().is_some() {
            self.climbed_world(index, |index| self.shown_node(index))
        } else {
            self.world(index)
        }
    }
}

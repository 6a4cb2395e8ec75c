//! What the last fixed step did to each node, so that the node can be drawn part of the way through it.

use glam::Vec2;

use super::{Bits, NodeId, Tree};
use crate::base::geometry::shortest_turn;

#[derive(Clone, Copy, Default, PartialEq)]
struct Pose2 {
    position: Vec2,
    scale: Vec2,
    rotation: f32,
}

#[derive(Default)]
pub(super) struct Interpolation {
    pub recording: bool,
    /// The share of the last step that is not to be shown yet.
    lag: f32,
    noted: Bits,
    /// While recording, how each node stood at the start. Afterwards, the way back to that.
    steps: Vec<(NodeId, Pose2)>,
    /// How the nodes really stand, while they are being shown otherwise.
    real: Vec<(u32, Pose2)>,
}

impl Tree {
    fn pose2(&self, index: u32) -> Pose2 {
        let node = self.node(index);
        Pose2 { position: node.position, scale: node.scale, rotation: node.rotation }
    }

    fn set_pose2(&mut self, index: u32, pose2: Pose2) {
        let node = self.node_mut(index);
        (node.position, node.scale, node.rotation) = (pose2.position, pose2.scale, pose2.rotation);
    }

    #[cold]
    pub(super) fn remember_start(&mut self, index: u32) {
        self.interpolation.noted.reach(index);
        if !self.interpolation.noted.has(index) {
            self.interpolation.noted.insert(index);
            self.interpolation.steps.push((self.id(index), self.pose2(index)));
        }
    }

    /// For a node that is new.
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
        self.interpolation.steps.retain(|(id, _)| id.index != index);
    }

    /// Makes a node show where it is now, however it got there.
    pub fn cut_interpolation(&mut self, index: u32) {
        let (id, position) =
            (self.id(index), if self.interpolation.recording { self.node(index).position } else { Vec2::ZERO });
        if self.interpolation.noted.words.len() > index as usize / 64 && self.interpolation.noted.has(index) {
            self.interpolation
                .steps
                .iter_mut()
                .rfind(|step| step.0 == id)
                .into_iter()
                .for_each(|step| step.1.position = position);
        }
    }

    pub fn begin_fixed_step(&mut self) {
        self.interpolation.noted.words.fill(0);
        self.interpolation.steps.clear();
        self.interpolation.recording = true;
    }

    pub fn end_fixed_step(&mut self) {
        let mut steps = std::mem::take(&mut self.interpolation.steps);
        steps.retain_mut(|(id, start)| {
            let Some(end) = self.index(*id).map(|index| self.pose2(index)) else { return false };
            // A mirror is not a shrinking through nothing, nor is going from 359° to 0° a whole turn.
            let scale = Vec2::select((start.scale * end.scale).cmpgt(Vec2::ZERO), start.scale - end.scale, Vec2::ZERO);
            *start = Pose2 {
                position: start.position - end.position,
                scale,
                rotation: shortest_turn((start.rotation - end.rotation).into()) as f32,
            };
            *start != Pose2::default() && (start.position + start.scale + start.rotation).is_finite()
        });
        (self.interpolation.steps, self.interpolation.recording) = (steps, false);
    }

    pub fn interpolates(&self) -> bool {
        !self.interpolation.steps.is_empty()
    }

    pub fn set_lag(&mut self, lag: f32) {
        self.interpolation.lag = lag;
    }

    /// Puts the nodes where they are to be seen. [`undo_interpolation`](Self::undo_interpolation) must follow.
    pub fn apply_interpolation(&mut self) {
        for at in 0..self.interpolation.steps.len() {
            let ((id, back), lag) = (self.interpolation.steps[at], self.interpolation.lag);
            let Some(index) = self.index(id) else { continue };
            let real = self.pose2(index);
            self.interpolation.real.push((index, real));
            self.set_pose2(
                index,
                Pose2 {
                    position: real.position + back.position * lag,
                    scale: real.scale + back.scale * lag,
                    rotation: real.rotation + back.rotation * lag,
                },
            );
        }
    }

    pub fn undo_interpolation(&mut self) {
        while let Some((index, real)) = self.interpolation.real.pop() {
            self.set_pose2(index, real);
        }
        self.update_transforms();
    }
}

//! What the last fixed step did to each node, so that the node can be drawn part of the way through it.

use glam::Vec2;

use super::{Bits, NodeId, Tree};
use crate::base::geometry::shortest_turn;

#[derive(Clone, Copy, Default, PartialEq)]
struct Stance {
    position: Vec2,
    scale: Vec2,
    rotation: f32,
}

#[derive(Default)]
pub(super) struct Trail {
    pub recording: bool,
    /// The share of the last step that is not to be shown yet.
    lag: f32,
    noted: Bits,
    /// While recording, how each node stood at the start. Afterwards, the way back to that.
    steps: Vec<(NodeId, Stance)>,
    /// How the nodes really stand, while they are being shown otherwise.
    real: Vec<(u32, Stance)>,
}

impl Tree {
    fn stance(&self, index: u32) -> Stance {
        let node = self.node(index);
        Stance { position: node.position, scale: node.scale, rotation: node.rotation }
    }

    fn set_stance(&mut self, index: u32, stance: Stance) {
        let node = self.node_mut(index);
        (node.position, node.scale, node.rotation) = (stance.position, stance.scale, stance.rotation);
    }

    #[cold]
    pub(super) fn remember_start(&mut self, index: u32) {
        self.trail.noted.reach(index);
        if !self.trail.noted.has(index) {
            self.trail.noted.insert(index);
            self.trail.steps.push((self.id(index), self.stance(index)));
        }
    }

    /// For a node that is new.
    #[inline]
    pub(super) fn start_without_trail(&mut self, index: u32) {
        if self.trail.recording {
            self.trail.noted.reach(index);
            self.trail.noted.insert(index);
        }
    }

    /// For a node that has a new parent, so that where it was before this step means nothing.
    pub(super) fn forget_start(&mut self, index: u32) {
        self.start_without_trail(index);
        self.trail.steps.retain(|(id, _)| id.index != index);
    }

    /// Makes a node show where it is now, however it got there.
    pub fn cut_trail(&mut self, index: u32) {
        let (id, position) =
            (self.id(index), if self.trail.recording { self.node(index).position } else { Vec2::ZERO });
        if self.trail.noted.words.len() > index as usize / 64 && self.trail.noted.has(index) {
            self.trail
                .steps
                .iter_mut()
                .rfind(|step| step.0 == id)
                .into_iter()
                .for_each(|step| step.1.position = position);
        }
    }

    pub fn begin_trail(&mut self) {
        self.trail.noted.words.fill(0);
        self.trail.steps.clear();
        self.trail.recording = true;
    }

    pub fn end_trail(&mut self) {
        let mut steps = std::mem::take(&mut self.trail.steps);
        steps.retain_mut(|(id, start)| {
            let Some(end) = self.index(*id).map(|index| self.stance(index)) else { return false };
            // A mirror is not a shrinking through nothing, nor is going from 359° to 0° a whole turn.
            let scale = Vec2::select((start.scale * end.scale).cmpgt(Vec2::ZERO), start.scale - end.scale, Vec2::ZERO);
            *start = Stance {
                position: start.position - end.position,
                scale,
                rotation: shortest_turn((start.rotation - end.rotation).into()) as f32,
            };
            *start != Stance::default() && (start.position + start.scale + start.rotation).is_finite()
        });
        (self.trail.steps, self.trail.recording) = (steps, false);
    }

    pub fn has_trail(&self) -> bool {
        !self.trail.steps.is_empty()
    }

    pub fn set_lag(&mut self, lag: f32) {
        self.trail.lag = lag;
    }

    /// Puts the nodes where they are to be seen. [`show_reality`](Self::show_reality) must follow.
    pub fn show_lag(&mut self) {
        for at in 0..self.trail.steps.len() {
            let ((id, back), lag) = (self.trail.steps[at], self.trail.lag);
            let Some(index) = self.index(id) else { continue };
            let real = self.stance(index);
            self.trail.real.push((index, real));
            self.set_stance(
                index,
                Stance {
                    position: real.position + back.position * lag,
                    scale: real.scale + back.scale * lag,
                    rotation: real.rotation + back.rotation * lag,
                },
            );
        }
    }

    pub fn show_reality(&mut self) {
        while let Some((index, real)) = self.trail.real.pop() {
            self.set_stance(index, real);
        }
        self.settle();
    }
}

//! The parts that move on by themselves: scrolling, particles and animated tiles.

use glam::Vec2;

use super::{Effects, Scene};
use crate::draw::{Effect, Material};
use crate::scene::tree::{HUD, NodeId, Parallax, ROOT, Step, StepResult, StoreId, ones};
use crate::scene::visual::{Emitter, Skeleton, Sprite, Trail};

/// A material's `time` goes back to 0 after so many seconds, while `f32` still has it to a fraction of a frame.
pub(crate) const CLOCK_PERIOD: f64 = 3600.0;

impl Scene {
    /// Changes the text of a node's [`Label`](crate::Label), in place. Without one it does nothing.
    ///
    /// ```
    /// # use multiplane::prelude::*;
    /// # let (mut scene, points) = (Scene::new((320.0, 480.0)), 1200);
    /// let score = scene.add(Label::new("0"));
    /// scene.set_text(score, format_args!("Score {points}"));
    /// ```
    #[cfg(feature = "text")]
    pub fn set_text(&mut self, id: NodeId, text: impl std::fmt::Display) {
        use std::fmt::Write;
        if let Some(label) = self.part_mut::<crate::scene::visual::Label>(id) {
            label.text.clear();
            _ = write!(label.text, "{text}");
        }
    }

    /// Takes in the labels that have been changed, so that the rest need not be looked at. Call it before drawing.
    #[cfg(feature = "text")]
    pub(crate) fn notice_labels(&mut self) {
        let Some(labels) = self.tree.parts.existing_store_mut::<crate::scene::visual::Label>() else { return };
        labels.each_edited(|index, label| {
            label.doubt_layout();
            self.moving_labels.reach(index);
            self.moving_labels.set(index, label.is_moving());
        });
    }

    /// Steps the labels that wave, shake or are being typed. They are not `Stepped`, since nearly all labels are still.
    #[cfg(feature = "text")]
    fn step_labels(&mut self, dt: f32) {
        use crate::scene::visual::Label;
        self.notice_labels();
        let moving = |scene: &Self, from: usize| {
            let at = scene.moving_labels.first_from(64 * from as u32)? as usize / 64;
            Some((at, scene.moving_labels.words[at] & scene.tree.parts.store::<Label>()?.word(at)?))
        };
        self.each_unpaused(dt, moving, |scene, index, seconds| {
            let label = scene.tree.parts.store_mut::<Label>().get_mut(index);
            if label.is_some_and(|label| label.step(seconds)) {
                scene.tree.repaint(index);
            }
        });
    }

    /// Scrolls the parallax containers, and then steps every part that is [`Stepped`](super::tree::Stepped).
    pub(crate) fn step_visuals(&mut self, dt: f32) {
        for (clock, root) in self.clocks.iter_mut().zip([ROOT, HUD]) {
            *clock = (*clock + f64::from(dt) * f64::from(self.actions.node_rate(root, &self.tree).min(f32::MAX)))
                % CLOCK_PERIOD;
        }
        let containers = |scene: &Self, at| scene.tree.parts.store::<Parallax>()?.word_from(at);
        self.each_unpaused(dt, containers, |scene, index, seconds| {
            if scene.tree.parts.get::<Parallax>(index).is_some_and(|container| container.velocity != Vec2::ZERO)
                && let Some((_, container)) = scene.tree.node_and_part_mut::<Parallax>(index)
            {
                container.add_scroll(container.velocity.as_dvec2() * seconds);
            }
        });
        for store in self.tree.parts.ids() {
            if self.tree.parts.by_id(store).is_stepped() {
                let members = |scene: &Self, at| scene.tree.parts.by_id(store).word_from(at);
                self.each_unpaused(dt, members, |scene, index, seconds| scene.step_part(store, index, seconds));
            }
        }
        #[cfg(feature = "text")]
        self.step_labels(dt);
        while let Some(id) = self.doomed.pop() {
            self.remove(id);
        }
    }

    fn step_part(&mut self, store: StoreId, index: u32, seconds: f64) {
        let id = self.tree.id(index);
        let seed = u64::from(id.index) << 32 | u64::from(id.generation.get());
        let shown_position = self.tree.shown_world(index).translation;
        let step = Step { seconds, world: self.tree.world(index), shown_position, seed };
        match self.tree.parts.by_id_mut(store).stepped(index).map(|part| part.step(&step)) {
            None | Some(StepResult::LooksTheSame) => {}
            Some(StepResult::LooksDifferent) => self.tree.repaint(index),
            Some(StepResult::RemoveNode) => self.doomed.push(id),
        }
    }

    /// Calls `step` with each node of a set that is not paused, and its own share of `dt`. `word_from` gives the set, as a
    /// store does.
    fn each_unpaused(
        &mut self,
        dt: f32,
        word_from: impl Fn(&Self, usize) -> Option<(usize, u64)>,
        step: impl Fn(&mut Self, u32, f64),
    ) {
        let mut next = 0;
        while let Some((at, word)) = word_from(self, next) {
            for index in ones(at, word) {
                let seconds = f64::from(dt) * f64::from(self.actions.node_rate(index, &self.tree));
                if seconds > 0.0 {
                    step(self, index, seconds);
                }
            }
            next = at + 1;
        }
    }

    /// Keeps the emitters and trails of a subtree that has jumped from strewing anything along the way.
    pub(super) fn cut_trails(&mut self, top: u32) {
        if self.tree.parts.store::<Emitter>().is_none() && self.tree.parts.store::<Trail>().is_none() {
            return;
        }
        // It allocates only for a node that has children.
        let (mut next, mut waiting) = (Some(top), Vec::new());
        while let Some(index) = next {
            if self.tree.parts.get::<Emitter>(index).is_some() {
                self.change(self.tree.id(index), |emitter: &mut Emitter| emitter.state.last_origin = None);
            } else if self.tree.parts.get::<Trail>(index).is_some() {
                self.change(self.tree.id(index), Trail::cut);
            }
            waiting.extend(self.tree.offspring(index));
            next = waiting.pop();
        }
    }

    /// Call when images or shaders have been loaded again.
    pub(crate) fn follow_reloads(&mut self) {
        // All that is seen may have changed.
        [ROOT, HUD].into_iter().for_each(|root| self.tree.touch(root));
        for (_, _, sprite) in self.each_mut::<Sprite>() {
            sprite.size = sprite.image.as_ref().map_or(sprite.size, |image| image.size());
        }
        self.each::<Skeleton>().for_each(|(.., skeleton)| skeleton.rig().known_reach().set(None));
        self.each_mut::<Material>().for_each(|(.., material)| material.catch_up());
        for (.., effects) in self.each_mut::<Effects>() {
            effects.list.iter_mut().filter_map(Effect::material_mut).for_each(Material::catch_up);
        }
    }
}

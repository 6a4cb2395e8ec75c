//! The parts that move on by themselves: scrolling, particles and animated tiles.

use glam::Vec2;

use super::Scene;
use crate::scene::tree::{Parallax, Step, StepResult, StoreId, ones};
use crate::scene::visual::{Emitter, Sprite};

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
    pub fn set_text(&mut self, id: crate::scene::tree::NodeId, text: impl std::fmt::Display) {
        use std::fmt::Write;
        if let Some(label) = self.part_mut::<crate::scene::visual::Label>(id) {
            label.text.clear();
            _ = write!(label.text, "{text}");
        }
    }

    /// Scrolls the parallax containers, and then steps every part that is [`Stepped`](super::tree::Stepped).
    pub(crate) fn step_visuals(&mut self, dt: f32) {
        let containers = |scene: &Self, at| scene.tree.parts.store::<Parallax>()?.word(at);
        self.each_unpaused(dt, containers, |scene, index, seconds| {
            if scene.tree.parts.get::<Parallax>(index).is_some_and(|container| container.velocity != Vec2::ZERO)
                && let Some((_, container)) = scene.tree.node_and_part_mut::<Parallax>(index)
            {
                container.add_scroll(container.velocity.as_dvec2() * seconds);
            }
        });
        for store in self.tree.parts.ids() {
            if self.tree.parts.by_id(store).is_stepped() {
                let members = |scene: &Self, at| scene.tree.parts.by_id(store).word(at);
                self.each_unpaused(dt, members, |scene, index, seconds| scene.step_part(store, index, seconds));
            }
        }
        while let Some(id) = self.doomed.pop() {
            self.remove(id);
        }
    }

    fn step_part(&mut self, store: StoreId, index: u32, seconds: f64) {
        let id = self.tree.id(index);
        let seed = u64::from(id.index) << 32 | u64::from(id.generation.get());
        let step = Step { seconds, world: self.tree.world(index), seed };
        match self.tree.parts.by_id_mut(store).stepped(index).map(|part| part.step(&step)) {
            None | Some(StepResult::LooksTheSame) => {}
            Some(StepResult::LooksDifferent) => self.tree.version += 1,
            Some(StepResult::RemoveNode) => self.doomed.push(id),
        }
    }

    /// Calls `step` with each node of a set that is not paused, and its own share of `dt`. `word` gives the set.
    fn each_unpaused(
        &mut self,
        dt: f32,
        word: impl Fn(&Self, usize) -> Option<u64>,
        step: impl Fn(&mut Self, u32, f64),
    ) {
        let mut at = 0;
        while let Some(word) = word(self, at) {
            for index in ones(at, word) {
                let seconds = f64::from(dt) * f64::from(self.actions.node_rate(index, &self.tree));
                if seconds > 0.0 {
                    step(self, index, seconds);
                }
            }
            at += 1;
        }
    }

    /// Keeps the emitters of a subtree that has jumped from strewing particles along the way.
    pub(super) fn cut_particle_trails(&mut self, top: u32) {
        let inside = |id: &crate::scene::tree::NodeId| self.tree.lineage(id.index).any(|above| above == top);
        for id in self.each::<Emitter>().map(|(id, ..)| id).filter(inside).collect::<Vec<_>>() {
            self.change(id, |emitter: &mut Emitter| emitter.state.last_origin = None);
        }
    }

    /// Call when images have been loaded again.
    pub(crate) fn resize_sprites(&mut self) {
        self.tree.version += 1;
        for (_, _, sprite) in self.each_mut::<Sprite>() {
            sprite.size = sprite.image.as_ref().map_or(sprite.size, |image| image.size());
        }
    }
}

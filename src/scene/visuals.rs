//! The parts that move on by themselves: scrolling, particles and animated tiles.

use glam::Vec2;

use super::Scene;
use crate::scene::tree::{Parallax, ones};
use crate::scene::visual::{Emitter, Sprite, TileLayer};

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

    pub(crate) fn step_visuals(&mut self, dt: f32) {
        self.each_timed::<Parallax>(dt, |scene, index, time| {
            if scene.tree.parts.get::<Parallax>(index).is_some_and(|container| container.velocity != Vec2::ZERO)
                && let Some((_, container)) = scene.tree.node_and_part_mut::<Parallax>(index)
            {
                container.add_scroll(container.velocity.as_dvec2() * time);
            }
        });
        self.each_timed::<TileLayer>(dt, |scene, index, time| {
            if let Some(layer) = scene.tree.parts.store_mut::<TileLayer>().get_mut(index) {
                layer.clock += time;
                scene.tree.version += u64::from(layer.palette.is_animated);
            }
        });
        self.each_timed::<Emitter>(dt, |scene, index, time| {
            let (id, world) = (scene.tree.id(index), scene.tree.world(index));
            let Some(emitter) = scene.tree.parts.store_mut::<Emitter>().get_mut(index) else { return };
            emitter.step(time.min(1e9) as f32, &world, u64::from(id.index) << 32 | u64::from(id.generation.get()));
            if emitter.remove_when_done && emitter.is_done() {
                scene.doomed.push(id);
            }
            scene.tree.version += 1;
        });
        while let Some(id) = self.doomed.pop() {
            self.remove(id);
        }
    }

    /// Calls `step` with each node that has a part of some type and is not paused, and its own share of `dt`.
    fn each_timed<T: 'static>(&mut self, dt: f32, step: impl Fn(&mut Self, u32, f64)) {
        let mut at = 0;
        while let Some(word) = self.tree.parts.store::<T>().and_then(|store| store.word(at)) {
            for index in ones(at, word) {
                let time = f64::from(dt) * f64::from(self.actions.node_rate(index, &self.tree));
                if time > 0.0 {
                    step(self, index, time);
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

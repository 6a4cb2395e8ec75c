//! Moves a scene's cameras: its own, and those of its views.

use super::{Camera, Scene, View};
use crate::scene::tree::Tree;

impl Scene {
    pub(crate) fn step_cameras(&mut self, dt: f32) {
        self.each_camera(|camera, tree| {
            let followed = camera.follow.and_then(|id| tree.index(id));
            camera.step(followed.map(|index| tree.shown_world(index).translation), dt);
        });
    }

    /// Changes every camera, without touching the nodes of views. The tree that it lends has none of those.
    pub(crate) fn each_camera(&mut self, mut change: impl FnMut(&mut Camera, &Tree)) {
        change(&mut self.camera, &self.tree);
        if self.tree.parts.store::<View>().is_none() {
            return;
        }
        let mut views = std::mem::take(self.tree.parts.store_mut::<View>());
        for (_, View { camera, .. }) in views.iter_mut() {
            let eye = camera.eye();
            change(camera, &self.tree);
            self.tree.version += u64::from(camera.eye() != eye);
        }
        *self.tree.parts.store_mut() = views;
    }
}

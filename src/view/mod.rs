//! Looking at a scene: drawing it into a list, and finding what is drawn at a point.
//!
//! A [`SceneView`] says from where, and one [`Walker`] serves drawing, picking and the debug overlay. They all go
//! through [`look`], which hands them the scene to read and only caches to write.

mod draw;
mod pick;
mod repeat;
mod scene_view;
mod sprite_runs;
#[cfg(test)]
mod tests;
mod traverse;
mod viewport;
mod walk;

pub(crate) use draw::{FrameCacheKey, draw_views};
use repeat::PlaneExtents;
pub(crate) use scene_view::SceneView;
use sprite_runs::SpriteRunCaches;
pub use viewport::Fit;
pub(crate) use viewport::Viewport;
use walk::WalkBuffers;
pub(crate) use walk::{Inherited, Visitor, Walker};

use crate::scene::Scene;
use crate::scene::tree::{HeightOrders, Plane, Shown, ShownPoses};

/// What is kept with a scene between one look and the next. Dropping it would change nothing but the time taken.
#[derive(Default)]
struct ViewCaches {
    poses: ShownPoses,
    orders: HeightOrders,
    sprite_runs: SpriteRunCaches,
    walk: WalkBuffers,
}

impl ViewCaches {
    /// Takes them out of a scene, with its transforms current and the shown poses fresh.
    fn take(scene: &mut Scene) -> Box<Self> {
        scene.tree.update_transforms();
        let mut caches = scene.state.take::<Self>();
        let mut moved = std::mem::take(&mut scene.tree.recomputed);
        caches.poses.refresh(&scene.tree, &mut moved);
        caches.sprite_runs.cull.forget(&moved);
        moved.words.fill(0);
        scene.tree.recomputed = moved;
        caches
    }
}

/// A scene that is ready to be looked at.
pub(crate) struct Look<'a> {
    pub scene: &'a Scene,
    pub walker: Walker<'a>,
    sprite_runs: &'a mut SpriteRunCaches,
}

/// Brings a scene's caches up to date, and lends it to be read.
pub(crate) fn look<R>(scene: &mut Scene, read: impl FnOnce(Look) -> R) -> R {
    let mut caches = ViewCaches::take(scene);
    let ViewCaches { poses, orders, sprite_runs, walk } = &mut *caches;
    orders.refresh(&scene.tree);
    let shown = Shown::new(&scene.tree, poses, Some(orders));
    let result = read(Look { scene, walker: Walker::new(shown, scene.state.get(), walk), sprite_runs });
    scene.state.put(caches);
    result
}

/// Notes how far each endless plane reaches now. That decides where its copies are from then on, so it is done by the
/// step, once a frame, and not by whatever looks.
pub(crate) fn measure_planes(scene: &mut Scene) {
    if !scene.each::<Plane>().any(|(.., plane)| plane.repeats()) {
        return;
    }
    let mut caches = ViewCaches::take(scene);
    let mut extents = scene.state.take::<PlaneExtents>();
    let views = SceneView::of_scene(scene, &Viewport::in_points(scene.size()));
    let shown = Shown::new(&scene.tree, &caches.poses, None);
    extents.update(&scene.tree, shown, &views, &mut caches.walk.repeat, &mut scene.warnings);
    scene.state.put(extents);
    scene.state.put(caches);
}

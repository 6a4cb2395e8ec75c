//! Looking at a scene: drawing it into a list, and finding what is drawn at a point.
//!
//! A [`SceneView`] says from where, and one [`Walker`] serves drawing, picking and the debug overlay. They all go
//! through [`look`], which hands them the scene to read and only caches to write.

mod clusters;
mod draw;
mod families;
mod masks;
mod order;
mod painted;
mod pick;
mod repeat;
mod scene_view;
mod traverse;
mod viewport;
mod walk;

use std::cell::RefCell;

use draw::DrawBuffers;
pub(crate) use draw::{Backdrop, FrameCacheKey, draw_scene, draw_stamps, warn_of_limits};
use families::Families;
pub(crate) use pick::{Roots, Seen};
use repeat::PlaneExtents;
pub(crate) use scene_view::SceneView;

pub use viewport::Fit;
pub(crate) use viewport::Viewport;
use walk::BufferPool;
pub(crate) use walk::{Inherited, Visitor, Walker};

use crate::base::geometry::Rect;
use crate::scene::tree::{Plane, Shown, ShownPoses, Visual};
use crate::scene::{Scene, View};
use glam::Affine2;

/// What is kept with a scene between one look and the next. Dropping it would change nothing but the time taken.
#[derive(Default)]
struct ViewCaches {
    poses: ShownPoses,
    families: RefCell<Families>,
    /// The tree's version when its news was last taken.
    version: u64,
    drawing: DrawBuffers,
    walks: BufferPool,
    views: Vec<SceneView>,
}

impl ViewCaches {
    /// Takes them out of a scene, with its transforms current and what has changed taken in.
    fn take(scene: &mut Scene) -> Box<Self> {
        scene.tree.update_transforms();
        #[cfg(feature = "text")]
        scene.notice_labels();
        let mut caches = scene.state.take::<Self>();
        if std::mem::replace(&mut caches.version, scene.tree.version) != scene.tree.version {
            let mut news = std::mem::take(&mut scene.tree.news);
            caches.poses.refresh(&scene.tree, &mut news.moved);
            caches.families.get_mut().take_news(&news, Shown::new(&scene.tree, &caches.poses));
            news.clear();
            scene.tree.news = news;
        }
        caches
    }
}

/// A scene that is ready to be looked at.
pub(crate) struct Look<'a> {
    pub scene: &'a Scene,
    pub walker: Walker<'a>,
    drawing: &'a mut DrawBuffers,
}

impl Look<'_> {
    /// What each visible [`View`] shows on the screen: how, and over which rectangle of which space.
    pub fn subviews(&self, screen: &[SceneView; 2]) -> impl Iterator<Item = (SceneView, Rect, Affine2)> {
        let shown = self.walker.shown;
        self.scene.each::<View>().filter(move |(id, ..)| shown.is_visible(id.index)).filter_map(
            move |(id, node, view)| {
                let (outer, eye) =
                    screen.iter().find_map(|outer| Some((outer, self.walker.eye_of(outer, id.index)?)))?;
                let (area, to_pixels) = (view.bounds(node.anchor)?, outer.project(shown.world(id.index), eye));
                Some((outer.through(id, view, area, &to_pixels), area, to_pixels))
            },
        )
    }
}

/// Brings a scene's caches up to date, and lends it to be read.
pub(crate) fn look<R>(scene: &mut Scene, read: impl FnOnce(Look) -> R) -> R {
    let mut caches = ViewCaches::take(scene);
    let ViewCaches { poses, families, drawing, walks, .. } = &mut *caches;
    let walker = Walker::new(Shown::new(&scene.tree, poses), scene.state.get(), families, walks);
    let result = read(Look { scene, walker, drawing });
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
    let screen = SceneView::of_scene(scene, &Viewport::in_points(scene.size()));
    // Where a view is on the screen has no bearing on which copy is in its middle.
    let through = |(id, _, view)| screen[0].through(id, view, Rect::default(), &Affine2::IDENTITY);
    caches.views.clear();
    caches.views.extend(screen.into_iter().chain(scene.each::<View>().map(through)));
    let shown = Shown::new(&scene.tree, &caches.poses);
    caches
        .walks
        .lend(|buffers| extents.update(&scene.tree, shown, &caches.views, &mut buffers.repeat, &mut scene.warnings));
    scene.state.put(extents);
    scene.state.put(caches);
}

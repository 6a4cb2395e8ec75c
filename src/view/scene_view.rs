//! How one root maps to pixels, through a camera and the parallax planes.

use glam::{Affine2, DVec2, Mat2, Vec2};

use super::Viewport;
use crate::base::geometry::Rect;
use crate::scene::tree::{Layers, NodeId, Plane, ROOT, Shown};
use crate::scene::{Camera, Scene, View};

/// The pixels by which smooth edges, hairlines and snapping may take a picture past its reach.
const OVERHANG: f32 = 6.0;

/// One way of seeing a subtree. It is a plain value: any number can be made of one scene.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct SceneView {
    /// Tells this view from the others of its scene, from one frame to the next.
    pub owner: NodeId,
    /// The slot of the root that it shows.
    pub root: u32,
    pub viewport: Viewport,
    /// From distances in the world to distances in pixels.
    pub matrix: Mat2,
    /// The point of the world at the middle of the view.
    pub eye: Vec2,
    /// Where the eye is when the camera has not moved.
    home: Vec2,
    /// Without any, it shows all.
    pub layers: Option<Layers>,
}

impl SceneView {
    /// Without a camera, the design size is what is in view.
    pub fn new(owner: NodeId, root: NodeId, camera: Option<&Camera>, viewport: &Viewport) -> Self {
        let home = viewport.design() / 2.0;
        Self {
            owner,
            root: root.index,
            viewport: *viewport,
            matrix: viewport.matrix() * camera.map_or(Mat2::IDENTITY, Camera::matrix),
            eye: camera.map_or(home, Camera::eye),
            home,
            layers: camera.map(|camera| camera.layers),
        }
    }

    /// The world through the scene's own camera.
    pub fn of_world(scene: &Scene, viewport: &Viewport) -> Self {
        Self::new(scene.root(), scene.root(), Some(&scene.camera), viewport)
    }

    /// The views that make up a scene's picture, in the order of drawing.
    pub fn of_scene(scene: &Scene, viewport: &Viewport) -> [Self; 2] {
        [Self::of_world(scene, viewport), Self::new(scene.hud(), scene.hud(), None, viewport)]
    }

    /// What a [`View`] shows in a rectangle of some space, where this is a view of the same scene.
    pub fn through(&self, owner: NodeId, view: &View, area: Rect, to_pixels: &Affine2) -> Self {
        let mut viewport = self.viewport;
        viewport.center = to_pixels.transform_point2(area.center());
        let camera = &view.camera;
        Self {
            owner,
            root: ROOT,
            viewport,
            matrix: to_pixels.matrix2 * camera.matrix(),
            eye: camera.eye(),
            home: self.home,
            layers: Some(camera.layers),
        }
    }

    /// Whether it shows what is on some layers.
    pub fn shows(&self, layers: Layers) -> bool {
        self.layers.is_none_or(|own| own.intersects(layers))
    }

    /// The same, whatever layers things are on.
    pub fn of_all_layers(&self) -> Self {
        Self { layers: None, ..*self }
    }

    /// From the world to pixels.
    pub fn world_to_pixels(&self) -> Affine2 {
        Affine2 { matrix2: self.matrix, translation: self.viewport.center - self.matrix * self.eye }
    }

    /// A rectangle of the world outside which nothing is seen in some pixels from an eye, unless there is none.
    pub(super) fn window(&self, pixels: Rect, eye: Vec2) -> Option<Rect> {
        let from_center = Rect { min: pixels.min - self.viewport.center, max: pixels.max - self.viewport.center };
        let to_world = Affine2 { matrix2: self.matrix.inverse(), translation: eye };
        let window = from_center.grow(OVERHANG).transformed(&to_world);
        Some(window.grow(window.min.abs().max(window.max.abs()).max_element() * 1e-6)).filter(|it| it.is_finite())
    }

    /// From a node's space to pixels, given its world transform and the eye that it is seen from.
    #[inline(always)]
    pub fn project(&self, world: &Affine2, eye: Vec2) -> Affine2 {
        let translation = self.matrix * (world.translation - eye) + self.viewport.center;
        Affine2 {
            matrix2: self.matrix * world.matrix2,
            translation: if self.viewport.pixel_art { snapped(translation) } else { translation },
        }
    }

    /// The eye for a node and its descendants, given its parent's. For a [`Plane`], it has moved from home by the
    /// plane's ratio of what the parent's has, along the parent's axes.
    pub(super) fn eye_within(&self, index: u32, outer: Vec2, shown: Shown) -> DVec2 {
        let Some(plane) = shown.modifier::<Plane>(index) else { return outer.as_dvec2() };
        let above = shown.parent_world(index).as_daffine2();
        let home = plane.origin.map_or(self.home.as_dvec2(), |origin| above.transform_point2(origin.as_dvec2()));
        home + above.matrix2 * (above.matrix2.inverse() * (outer.as_dvec2() - home) * plane.ratio.as_dvec2())
    }

    /// The eye for the last node of a line from the root, without a walk.
    pub(super) fn eye_along(&self, line: impl Iterator<Item = u32>, shown: Shown) -> DVec2 {
        line.fold(self.eye.as_dvec2(), |eye, index| self.eye_within(index, eye.as_vec2(), shown))
    }
}

/// Rounding the place on the screen, rather than the camera and the node apart, means that steady motion never steps
/// back and a followed node never trembles. The odd bias keeps round numbers clear of the threshold.
#[inline(always)]
pub(super) fn snapped(pixel: Vec2) -> Vec2 {
    (pixel + 0.513).floor()
}

//! How the world maps to pixels, through the camera and the parallax planes.

use glam::{Affine2, DMat2, DVec2, Mat2, Vec2, Vec4};

use super::Viewport;
use super::walk::{Visitor, walk};
use crate::base::geometry::Rect;
use crate::scene::Scene;
use crate::scene::tree::{HUD, Link, NONE, Plane, ROOT, Tree};

/// The view of one root.
#[derive(Clone, Copy)]
pub(crate) struct ViewTransform {
    pub root: u32,
    /// From distances in the world to distances in pixels.
    pub matrix: Mat2,
    /// The point of the world at the middle of the view.
    pub eye: Vec2,
    /// Where the eye is when the camera has not moved.
    home: Vec2,
    /// The middle of the view, in pixels.
    pub center: Vec2,
    /// Whether nodes are put on whole pixels.
    pub snaps: bool,
}

pub(super) struct View {
    /// From distances in the world to distances in pixels.
    pub matrix: DMat2,
    pub eye: DVec2,
    pub tint: Vec4,
    /// The pixel that shows the eye, and those that matter.
    pub center: Vec2,
    pub area: Rect,
    pub snaps: bool,
}

impl ViewTransform {
    /// For the root and for the HUD, in the order of drawing.
    pub fn both(scene: &Scene, viewport: &Viewport) -> [Self; 2] {
        let (home, center) = (scene.size() / 2.0, viewport.center);
        [(ROOT, scene.camera.matrix(), scene.camera.eye()), (HUD, Mat2::IDENTITY, home)].map(|(root, matrix, eye)| {
            Self { root, matrix: viewport.matrix() * matrix, eye, home, center, snaps: viewport.pixel_art }
        })
    }

    /// From the world to pixels.
    pub fn transform(&self) -> Affine2 {
        Affine2 { matrix2: self.matrix, translation: self.center - self.matrix * self.eye }
    }

    /// From a node's space to pixels, for an eye.
    #[inline(always)]
    pub fn place(&self, world: &Affine2, eye: Vec2) -> Affine2 {
        let translation = self.matrix * (world.translation - eye) + self.center;
        Affine2 {
            matrix2: self.matrix * world.matrix2,
            translation: if self.snaps { snapped(translation) } else { translation },
        }
    }

    /// The eye for a plane: it has moved from home by the plane's ratio of what `eye` has, along the parent's axes.
    pub(super) fn eye_for(&self, plane: &Plane, parent: u32, eye: Vec2, tree: &Tree) -> DVec2 {
        let above = if parent == NONE { Affine2::IDENTITY } else { *tree.cached_world(parent) }.as_daffine2();
        let home = plane.origin.map_or(self.home.as_dvec2(), |origin| above.transform_point2(origin.as_dvec2()));
        home + above.matrix2 * (above.matrix2.inverse() * (eye.as_dvec2() - home) * plane.ratio.as_dvec2())
    }

    pub(super) fn view_for(&self, eye: DVec2, tint: Vec4, area: Rect) -> View {
        View { matrix: self.matrix.as_dmat2(), eye, tint, center: self.center, area, snaps: self.snaps }
    }

    /// Calls `visit` with every node, hidden or not, and the transform from its space to pixels.
    pub fn each_placed(&self, tree: &Tree, visit: impl FnMut(u32, Affine2)) {
        walk(tree, self.root, &self.eye, &mut Vec::new(), &mut Placing { view_transform: self, tree, visit });
    }
}

/// Rounding the place on the screen, rather than the camera and the node apart, means that steady motion never steps
/// back and a followed node never trembles. The odd bias keeps round numbers clear of the threshold.
#[inline(always)]
pub(super) fn snapped(pixel: Vec2) -> Vec2 {
    (pixel + 0.513).floor()
}

struct Placing<'a, F> {
    view_transform: &'a ViewTransform,
    tree: &'a Tree,
    visit: F,
}

impl<F: FnMut(u32, Affine2)> Visitor for Placing<'_, F> {
    type State = Vec2;

    fn enter(&mut self, index: u32, link: Link, &eye: &Vec2) -> Option<Vec2> {
        let plane = self.tree.parts.get::<Plane>(index);
        Some(plane.map_or(eye, |plane| self.view_transform.eye_for(plane, link.parent, eye, self.tree).as_vec2()))
    }

    fn draw(&mut self, index: u32, &eye: &Vec2) {
        (self.visit)(index, self.view_transform.place(self.tree.cached_world(index), eye));
    }
}

//! Finds what is drawn at a point of the screen.

use glam::{Affine2, Vec2};

use super::repeat::Repetition;
use super::{Inherited, SceneView, Viewport, Visitor, look};
use crate::base::geometry::Rect;
use crate::scene::tree::{NodeId, Part, Placement, Shown, Tree, Visual};
use crate::scene::{Scene, ScreenPlacement};

/// # Picking
///
/// These take a point of the screen, such as [`Input::pointer`](crate::Input::pointer), and see what is drawn there:
/// through the camera, parallax, endless planes and clips, between two fixed steps, and wherever a transition has the
/// scene. A picture counts all over its rectangle, a shape within its outline, and a tile layer where it has a tile.
/// Hidden nodes, and those with an opacity of 0, do not count.
impl Scene {
    /// The topmost node that is drawn at a point.
    pub fn pick(&mut self, point: impl Into<Vec2>) -> Option<NodeId> {
        self.topmost(point.into(), &|_, index| Some(index))
    }

    /// The topmost node with a part of one type that is drawn at a point, itself or through a descendant.
    pub fn pick_with<T: Part>(&mut self, point: impl Into<Vec2>) -> Option<NodeId> {
        self.topmost(point.into(), &|tree, index| {
            tree.lineage(index).find(|&index| tree.parts.get::<T>(index).is_some())
        })
    }

    fn topmost(&mut self, point: Vec2, owner: Owner) -> Option<NodeId> {
        if self.in_transition != ScreenPlacement::WHOLE && !self.screen_bounds().contains(self.before_transition(point))
        {
            return None;
        }
        let point = self.to_picking_pixel(point);
        let views = SceneView::of_scene(self, &Viewport::in_points(self.size()));
        let found = look(self, |mut look| {
            views.iter().rev().find_map(|view| {
                let mut picker =
                    Picker { tree: &look.scene.tree, shown: look.walker.shown, view, point, owner, found: None };
                look.walker.walk(view, &mut picker);
                picker.found
            })
        });
        found.map(|index| self.tree.id(index))
    }

    /// Where a point of the screen is in a node's space, as that node is seen.
    pub(crate) fn screen_to_local(&mut self, index: u32, point: Vec2) -> Vec2 {
        let point = self.to_picking_pixel(point);
        let lineage: Vec<u32> = self.tree.lineage(index).collect();
        let views = SceneView::of_scene(self, &Viewport::in_points(self.size()));
        let Some(view) = views.iter().find(|view| lineage.last() == Some(&view.root)) else { return Vec2::NAN };
        look(self, |look| {
            let eye = view.eye_along(lineage.iter().rev().copied(), look.walker.shown);
            view.project(look.walker.shown.world(index), eye.as_vec2()).inverse().transform_point2(point)
        })
    }

    /// Where what is drawn at a point of the screen would be, if no transition had moved the scene.
    fn before_transition(&self, point: Vec2) -> Vec2 {
        let ScreenPlacement { shift, zoom } = self.in_transition;
        let screen = self.screen_bounds();
        (point - screen.center() - shift * screen.size()) / zoom + screen.center()
    }

    /// A point of the screen as a pixel of [`Viewport::in_points`].
    fn to_picking_pixel(&self, point: Vec2) -> Vec2 {
        let is_moved = self.in_transition != ScreenPlacement::WHOLE;
        (if is_moved { self.before_transition(point) } else { point }) * Vec2::new(1.0, -1.0)
    }
}

/// Gives the node that is picked when one is hit, or `None` if that one does not count.
type Owner<'a> = &'a dyn Fn(&Tree, u32) -> Option<u32>;

struct Picker<'a> {
    tree: &'a Tree,
    shown: Shown<'a>,
    view: &'a SceneView,
    point: Vec2,
    owner: Owner<'a>,
    /// The topmost so far.
    found: Option<u32>,
}

impl Picker<'_> {
    fn test(&mut self, index: u32, visual: &dyn Visual, at: &Placement) {
        let local = at.to_pixels.inverse().transform_point2(self.point);
        if visual.bounds(at.anchor).is_some_and(|bounds| bounds.contains(local)) && visual.covers(at.anchor, local) {
            self.found = (self.owner)(self.tree, index).or(self.found);
        }
    }
}

impl Visitor for Picker<'_> {
    fn visit(&mut self, index: u32, state: &Inherited) {
        if let Some(visual) = self.shown.visual(index)
            && let Some(at) = state.placement(index, self.view, self.shown)
        {
            self.test(index, visual, &at);
        }
    }

    fn area(&self) -> Rect {
        Rect::centered(self.point, Vec2::ONE)
    }

    fn visit_repetition(&mut self, repetition: &Repetition) -> bool {
        self.test(repetition.index, repetition.visual, &repetition.at);
        true
    }

    fn narrow_clip(&mut self, area: Rect, to_pixels: &Affine2) -> Option<u32> {
        area.contains(to_pixels.inverse().transform_point2(self.point)).then_some(0)
    }
}

//! Finds what is drawn at a point of the screen.

use glam::{Vec2, Vec4};

use super::masks::{self, OpenMasks};
use super::repeat::Repetition;
use super::{Inherited, SceneView, Viewport, Visitor, Walker, look};
use crate::base::geometry::Rect;
use crate::scene::tree::{Clip, NodeId, Part, Placement, Tree, Visual};
use crate::scene::{Mask, Scene, ScreenPlacement, View};

/// # Picking
///
/// These take a point of the screen, such as [`Input::pointer`](crate::Input::pointer), and see what is drawn there:
/// through the camera, parallax, endless planes, clips, masks and views, between two fixed steps, and wherever a
/// transition has the scene. A picture counts all over its rectangle, a shape or a mesh within its outline, a tile layer
/// where it has a tile, and a [`View`] where nothing that it shows does. Hidden nodes, and those with an opacity of 0,
/// do not count.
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

    /// What point of the world a [`View`] shows at a point of the screen, or would if it reached that far. For a node that
    /// has no view, or has been removed, that is not finite.
    pub fn world_through(&mut self, view: NodeId, point: impl Into<Vec2>) -> Vec2 {
        let Some(camera) = self.part::<View>(view).map(|view| view.camera.clone()) else { return Vec2::NAN };
        let local = self.screen_to_local(view.index, point.into());
        camera.to_world(local + self[view].anchor * camera.visible)
    }

    fn topmost(&mut self, point: Vec2, owner: Owner) -> Option<NodeId> {
        if self.in_transition != ScreenPlacement::WHOLE && !self.screen_bounds().contains(self.before_transition(point))
        {
            return None;
        }
        let point = self.to_picking_pixel(point);
        let views = SceneView::of_scene(self, &Viewport::in_points(self.size()));
        let found = look(self, |look| {
            let masks = &mut OpenMasks::default();
            views.iter().rev().find_map(|view| {
                let mut picker = Picker {
                    tree: &look.scene.tree,
                    walker: look.walker,
                    screen: &views,
                    view,
                    point,
                    owner,
                    masks,
                    is_in_subview: false,
                    found: None,
                };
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
    walker: Walker<'a>,
    /// The views of the world and of the HUD, and the one that is being walked.
    screen: &'a [SceneView; 2],
    view: &'a SceneView,
    point: Vec2,
    owner: Owner<'a>,
    masks: &'a mut OpenMasks,
    is_in_subview: bool,
    /// The topmost so far.
    found: Option<u32>,
}

impl Picker<'_> {
    /// One for a walk within this one.
    fn inner<'b>(&'b mut self, view: &'b SceneView) -> Picker<'b> {
        Picker { view, masks: self.masks, found: None, ..*self }
    }

    fn hits(&self, visual: &dyn Visual, at: &Placement) -> bool {
        visual.is_at(at.anchor, at.to_pixels.inverse().transform_point2(self.point))
    }

    fn note_hit(&mut self, index: u32) {
        self.found = (self.owner)(self.tree, index).or(self.found);
    }

    fn look_through(&mut self, index: u32, view: &View, at: &Placement) {
        let (walker, area) = (self.walker, view.bounds(at.anchor).unwrap_or_default());
        let seen = self.view.through(self.tree.id(index), view, area, &at.to_pixels);
        let mut picker = Picker { is_in_subview: true, ..self.inner(&seen) };
        walker.walk(&seen, &mut picker);
        let found = picker.found;
        self.found = found.or(self.found);
    }

    /// Whether the picture of a node's mask is at the point.
    fn is_in_mask(&mut self, index: u32, mask: &Mask, eye: Vec2) -> bool {
        let (walker, shown) = (self.walker, self.walker.shown);
        let Some(source) = mask.source else {
            let own = shown.visual(index).zip(self.view.place(index, eye, Vec4::ONE, shown));
            return own.is_some_and(|(visual, at)| self.hits(visual, &at));
        };
        if !self.masks.open(index) {
            return false;
        }
        let found = masks::locate(source, self.view, self.screen, walker).and_then(|(top, view)| {
            let mut picker = Picker { owner: &|_, index| Some(index), ..self.inner(&view) };
            let tint = Some(shown.node(top).tint()).filter(|tint| tint.w > 0.0)?;
            walker.walk_alone(&view, top, tint, true, &mut picker);
            picker.found
        });
        self.masks.close() && found.is_some()
    }
}

impl Visitor for Picker<'_> {
    fn visit(&mut self, index: u32, state: &Inherited) {
        let shown = self.walker.shown;
        let Some(visual) = shown.visual(index) else { return };
        let Some(at) = state.placement(index, self.view, shown).filter(|at| self.hits(visual, at)) else { return };
        match shown.modifier::<View>(index) {
            None => self.note_hit(index),
            Some(_) if self.is_in_subview => {}
            Some(view) => {
                self.note_hit(index);
                self.look_through(index, view, &at);
            }
        }
    }

    fn enter(&mut self, index: u32, state: &mut Inherited) -> bool {
        let shown = self.walker.shown;
        let local = || self.view.project(shown.world(index), state.eye).inverse().transform_point2(self.point);
        shown.modifier::<Clip>(index).is_none_or(|clip| clip.area.contains(local()))
            && shown
                .modifier::<Mask>(index)
                .is_none_or(|mask| self.is_in_mask(index, mask, state.eye) != mask.is_inverted)
    }

    fn area(&self) -> Rect {
        Rect::centered(self.point, Vec2::ONE)
    }

    fn visit_repetition(&mut self, repetition: &Repetition) -> bool {
        if self.hits(repetition.visual, &repetition.at) {
            self.note_hit(repetition.index);
        }
        true
    }
}

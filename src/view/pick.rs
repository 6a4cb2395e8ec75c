//! Finds what is drawn at a point of the screen.

use glam::{Affine2, Vec2, Vec4};

use super::masks::{self, OpenMasks};
use super::repeat::Repetition;
use super::{Inherited, SceneView, Viewport, Visitor, Walker, look};
use crate::base::geometry::Rect;
use crate::scene::tree::{Adornment, Clip, NodeId, Part, Piece, Placement, Shield, Tree, Visual};
use crate::scene::visual::{Portion, TileLayer};
use crate::scene::{Mask, Scene, ScreenPlacement, View};

/// # Picking
///
/// These take a point of the screen, such as [`Input::pointer`](crate::Input::pointer), and see what is drawn there:
/// through the camera, parallax, endless planes, clips, masks and views, between two fixed steps, and wherever a
/// transition has the scene. A picture counts all over its rectangle, a shape or a mesh within its outline, a tile layer
/// where it has a tile, and a [`View`] where nothing that it shows does. Hidden nodes, and those with an opacity of 0,
/// do not count.
impl Scene {
    /// The topmost node that is drawn at a point. A scroll view counts all over its area, and a dialog wherever it dims the screen.
    pub fn pick(&mut self, point: impl Into<Vec2>) -> Option<NodeId> {
        let found = self.topmost(point.into(), Roots::Both, &|tree, mut index| {
            while tree.parts.get::<Piece>(index).is_some_and(|piece| !piece.is_listed) {
                index = tree.link(index).parent;
            }
            Some(index)
        })?;
        Some(found.node)
    }

    /// The topmost node with a part of one type that is drawn at a point, itself or through a descendant; unless a
    /// [`Shield`] is over it.
    pub fn pick_with<T: Part>(&mut self, point: impl Into<Vec2>) -> Option<NodeId> {
        let found = self.topmost(point.into(), Roots::Both, &|tree, index| {
            let stops =
                [tree.nearest_with::<T>(index).map(|(it, _)| it), tree.nearest_with::<Shield>(index).map(|(it, _)| it)];
            stops.into_iter().flatten().max_by_key(|&stop| tree.depth(stop))
        })?;
        // A shield does not keep the pointer from its own ancestors.
        self.tree.nearest_with::<T>(found.node.index).map(|(owner, _)| self.tree.id(owner))
    }

    /// The id of the `[link]` of [`Markup`](crate::Markup) at a point, in the topmost label there.
    #[cfg(feature = "text")]
    pub fn link_at(&mut self, point: impl Into<Vec2>) -> Option<String> {
        use crate::scene::visual::Label;
        let point = point.into();
        let found = self.topmost(point, Roots::Both, &|tree, index| {
            let is_shielded = || tree.nearest_with::<Shield>(index).is_some();
            (tree.parts.get::<Label>(index).is_some() || is_shielded()).then_some(index)
        })?;
        let local = self.screen_to_local(found, point);
        self.part::<Label>(found.node)?.link_at(self[found.node].anchor, local).map(String::from)
    }

    /// What point of the world a [`View`] shows at a point of the screen, or would if it reached that far. For a node that
    /// has no view, or has been removed, that is not finite.
    pub fn world_through(&mut self, view: NodeId, point: impl Into<Vec2>) -> Vec2 {
        let Some(camera) = self.part::<View>(view).map(|view| view.camera.clone()) else { return Vec2::NAN };
        let local = self.screen_to_local(Seen::directly(view), point.into());
        camera.to_world(local + self[view].anchor * camera.visible)
    }

    pub(crate) fn topmost(&mut self, point: Vec2, roots: Roots, owner: Owner) -> Option<Seen> {
        if self.in_transition != ScreenPlacement::WHOLE && !self.screen_bounds().contains(self.before_transition(point))
        {
            return None;
        }
        let point = self.to_picking_pixel(point);
        let views = SceneView::of_scene(self, &Viewport::in_points(self.size()));
        look(self, |look| {
            let masks = &mut OpenMasks::default();
            views.iter().rev().take(if roots == Roots::Hud { 1 } else { 2 }).find_map(|view| {
                let mut picker = Picker {
                    tree: &look.scene.tree,
                    walker: look.walker,
                    screen: &views,
                    view,
                    point,
                    owner,
                    masks,
                    subview: None,
                    looks_through_views: roots == Roots::Both,
                    found: None,
                };
                look.walker.walk(view, &mut picker);
                picker.found
            })
        })
    }

    /// Where a point of the screen is in a node's space, as that node is seen.
    pub(crate) fn screen_to_local(&mut self, seen: Seen, point: Vec2) -> Vec2 {
        let point = self.to_picking_pixel(point);
        self.picking_transform(seen).map_or(Vec2::NAN, |to_pixels| to_pixels.inverse().transform_point2(point))
    }

    /// The upright rectangle of the screen round one of a node's space, leaving a transition out.
    pub(crate) fn local_to_screen(&mut self, seen: Seen, area: Rect) -> Option<Rect> {
        let to_screen = Affine2::from_scale(Vec2::new(1.0, -1.0)) * self.picking_transform(seen)?;
        Some(area.transformed(&to_screen)).filter(|area| area.is_finite())
    }

    /// From a node's space to the pixels of [`Viewport::in_points`], unless it is no longer seen in that way.
    fn picking_transform(&mut self, seen: Seen) -> Option<Affine2> {
        let views = SceneView::of_scene(self, &Viewport::in_points(self.size()));
        let index = self.tree.index(seen.node)?;
        look(self, |look| {
            let through = |owner| look.subviews(&views).map(|(view, ..)| view).find(|view| view.owner == owner);
            let place =
                |view: &SceneView| Some(view.project(look.walker.shown.world(index), look.walker.eye_of(view, index)?));
            match seen.through {
                Some(owner) => place(&through(owner)?),
                None => views.iter().find_map(place),
            }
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

/// A node, and the [`View`] that it was found through, if any.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Seen {
    pub node: NodeId,
    pub through: Option<NodeId>,
}

impl Seen {
    pub fn directly(node: NodeId) -> Self {
        Self { node, through: None }
    }

    /// Another node of the same root, seen in the same way.
    pub fn at(self, node: NodeId) -> Self {
        Self { node, ..self }
    }
}

/// Which roots a search takes in. The world may be large, so it is left out when nothing in it could count.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Roots {
    Both,
    Hud,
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
    /// The node of the [`View`] that this walk is inside.
    subview: Option<NodeId>,
    looks_through_views: bool,
    /// The topmost so far.
    found: Option<Seen>,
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
        let owner = (self.owner)(self.tree, index);
        self.found = owner.map(|index| Seen { node: self.tree.id(index), through: self.subview }).or(self.found);
    }

    fn look_through(&mut self, index: u32, view: &View, at: &Placement) {
        let (walker, area) = (self.walker, view.bounds(at.anchor).unwrap_or_default());
        let seen = self.view.through(self.tree.id(index), view, area, &at.to_pixels);
        let mut picker = Picker { subview: Some(self.tree.id(index)), ..self.inner(&seen) };
        walker.walk(&seen, &mut picker);
        let found = picker.found;
        self.found = found.or(self.found);
    }

    /// Whether the picture of a node's mask is at the point.
    fn is_in_mask(&mut self, index: u32, mask: &Mask, eye: Vec2) -> bool {
        let (walker, shown) = (self.walker, self.walker.shown);
        let Some(source) = mask.source else {
            let own = shown.visual(index).zip(self.view.place(index, eye, Vec4::ONE, shown));
            let is_unseen_view = self.subview.is_some() && shown.modifier::<View>(index).is_some();
            return !is_unseen_view && own.is_some_and(|(visual, at)| self.hits(visual, &at));
        };
        if !self.masks.open(index, self.subview.is_some()) {
            return false;
        }
        let found = masks::locate(source, self.view, self.screen, walker).and_then(|(top, view)| {
            let mut picker = Picker { owner: &|_, index| Some(index), looks_through_views: true, ..self.inner(&view) };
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
            Some(_) if self.subview.is_some() => {}
            Some(view) => {
                self.note_hit(index);
                if self.looks_through_views {
                    self.look_through(index, view, &at);
                }
            }
        }
    }

    fn visit_tiles(&mut self, index: u32, state: &Inherited, tiles: &TileLayer, portion: Portion) {
        let at = state.placement(index, self.view, self.walker.shown);
        if at.is_some_and(|at| tiles.portion_is_at(portion, at.to_pixels.inverse().transform_point2(self.point))) {
            self.note_hit(index);
        }
    }

    fn enter(&mut self, index: u32, state: &mut Inherited) -> bool {
        let shown = self.walker.shown;
        let local = || self.view.project(shown.world(index), state.eye).inverse().transform_point2(self.point);
        shown.modifier::<Adornment>(index).is_none()
            && shown.modifier::<Clip>(index).is_none_or(|clip| clip.area.contains(local()))
            && shown
                .modifier::<Mask>(index)
                .is_none_or(|mask| self.is_in_mask(index, mask, state.eye) != mask.is_inverted)
    }

    fn area(&self) -> Rect {
        Rect::centered(self.point, Vec2::ONE)
    }

    fn visit_repetition(&mut self, repetition: &Repetition) -> bool {
        // A plane that repeats draws no views.
        let is_view = self.walker.shown.modifier::<View>(repetition.index).is_some();
        if !is_view && self.hits(repetition.visual, &repetition.at) {
            self.note_hit(repetition.index);
        }
        true
    }
}

//! The one walk over what a view shows. It has the rules for hiding, tints, layers and planes, so that whatever visits
//! the nodes sees what is drawn.

use std::cell::RefCell;

use glam::{Affine2, Vec2, Vec4};

use super::SceneView;
use super::clusters::Kind;
use super::families::Families;
use super::repeat::{PlaneExtents, RepeatBuffers, Repetition, SeenPlane};
use super::traverse::{Listed, Stack, Traversal, traverse};
use crate::base::geometry::Rect;
use crate::scene::Mask;
use crate::scene::tree::{Adornment, Layers, Lifted, Link, NONE, Placement, Plane, ROOT, Shown, YSort};
use crate::scene::visual::{Portion, TileLayer};

/// What a node hands down to its children.
#[derive(Clone, Copy)]
pub(crate) struct Inherited {
    /// With straight alpha.
    pub tint: Vec4,
    /// The point of the world at the middle of the view, as this subtree's parallax planes see it.
    pub eye: Vec2,
    /// Whether it is on one of the view's layers.
    pub is_on_layer: bool,
    /// These two are the node's own, and are not handed down: whether it has a modifier, and what multiplies the opacity
    /// of its visual.
    pub is_modified: bool,
    pub(super) own_opacity: f32,
}

impl Inherited {
    #[inline(always)]
    fn new(tint: Vec4, eye: Vec2, is_on_layer: bool) -> Self {
        Self { tint, eye, is_on_layer, is_modified: false, own_opacity: 1.0 }
    }

    /// Where a view shows the node that this is of, unless that is nowhere.
    #[inline]
    pub(super) fn placement(&self, index: u32, view: &SceneView, shown: Shown) -> Option<Placement> {
        let tint = self.tint * Vec4::ONE.with_w(self.own_opacity);
        view.place(index, self.eye, tint, shown).filter(|_| self.own_opacity > 0.0)
    }
}

impl SceneView {
    /// Where it shows a node that is seen from some eye, unless that is nowhere.
    #[inline]
    pub(super) fn place(&self, index: u32, eye: Vec2, tint: Vec4, shown: Shown) -> Option<Placement> {
        let anchor = shown.node(index).anchor;
        let to_pixels = self.project(shown.world(index), eye);
        let world_to_pixels = self.project(&Affine2::IDENTITY, eye);
        (to_pixels.is_finite() && anchor.is_finite()).then_some(Placement { anchor, to_pixels, world_to_pixels, tint })
    }
}

pub(crate) trait Visitor {
    /// Whether it is also given hidden nodes, and those of endless planes where they really are, and enters none.
    const SEES_ALL: bool = false;

    /// Called with each node on the view's layers, from back to front, whether or not it has a visual. Some that show
    /// nothing in the [`area`](Self::area) are left out.
    fn visit(&mut self, index: u32, state: &Inherited);

    /// Called in place of `visit` for a tile layer whose children stand among its tiles, once for each part of it.
    fn visit_tiles(&mut self, _index: u32, _state: &Inherited, _tiles: &TileLayer, _portion: Portion) {}

    /// Called before anything of the subtree of a node that has a modifier. Returns false to pass that over.
    fn enter(&mut self, _index: u32, _state: &mut Inherited) -> bool {
        true
    }

    /// Called after the subtree of the last node that was entered and has not been left.
    fn leave(&mut self) {}

    /// The pixels that matter.
    fn area(&self) -> Rect {
        Rect::default()
    }

    /// Called with each copy of each visual on an endless plane. Returns whether to go on.
    fn visit_repetition(&mut self, _repetition: &Repetition) -> bool {
        false
    }

    /// Called for an endless plane that has ignored a modifier of one of its descendants.
    fn note_flattening(&mut self) {}

    /// May list a node's children itself, with stand-ins for clusters that it has dealt with ahead. Nothing matters outside
    /// the window on the world.
    #[inline(always)]
    fn list_children(
        &mut self,
        _parent: u32,
        _state: &Inherited,
        _window: Option<Rect>,
        _list: &mut Vec<u32>,
    ) -> Option<Listed> {
        None
    }

    /// May take some clusters from the start of a list of siblings. Returns how many.
    #[inline(always)]
    fn take_clusters(&mut self, _siblings: &[u32], _parent: &Inherited) -> usize {
        0
    }

    /// Called for each stand-in, in its turn.
    fn visit_stand_in(&mut self) {}

    /// Called after the children that it has listed with stand-ins.
    fn end_stand_ins(&mut self) {}
}

#[derive(Default)]
pub(super) struct WalkBuffers {
    stack: Stack<Inherited>,
    pub repeat: RepeatBuffers,
}

/// A visitor may start another walk, as for a mask or a view, so each takes buffers of its own.
#[derive(Default)]
pub(super) struct BufferPool(RefCell<Vec<WalkBuffers>>);

impl BufferPool {
    pub fn lend<R>(&self, work: impl FnOnce(&mut WalkBuffers) -> R) -> R {
        let mut buffers = self.0.borrow_mut().pop().unwrap_or_default();
        let result = work(&mut buffers);
        self.0.borrow_mut().push(buffers);
        result
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Walker<'a> {
    pub shown: Shown<'a>,
    extents: Option<&'a PlaneExtents>,
    /// It is never borrowed while a visitor is called.
    pub(super) families: &'a RefCell<Families>,
    pool: &'a BufferPool,
}

impl<'a> Walker<'a> {
    pub(super) fn new(
        shown: Shown<'a>,
        extents: Option<&'a PlaneExtents>,
        families: &'a RefCell<Families>,
        pool: &'a BufferPool,
    ) -> Self {
        Self { shown, extents, families, pool }
    }

    pub fn walk(&self, view: &SceneView, visitor: &mut impl Visitor) {
        self.walk_tinted(view, view.root, Vec4::ONE, visitor);
    }

    /// Walks the root, or one child of a root that is plain, as if it inherited a tint.
    pub(super) fn walk_tinted<V: Visitor>(&self, view: &SceneView, top: u32, tint: Vec4, visitor: &mut V) {
        if top == ROOT {
            self.families.borrow_mut().begin_walk(self.shown);
        }
        if view.layers != Some(Layers::NONE) {
            let parent = Inherited::new(tint, view.eye, view.shows(Layers::default()));
            self.walk_from(view, top, visitor, |walk| walk.enter(top, self.shown.link(top), &parent));
            if !V::SEES_ALL && top == view.root {
                self.walk_lifted(view, tint, visitor);
            }
        }
    }

    fn walk_lifted(&self, view: &SceneView, tint: Vec4, visitor: &mut impl Visitor) {
        let shown = self.shown;
        for index in shown.lifted().filter(|&index| shown.is_visible(index)) {
            let tint = shown.lineage(index).fold(tint, |tint, above| tint * shown.node(above).tint());
            let layers = shown.lineage(index).find_map(|above| shown.modifier::<Layers>(above));
            self.walk_alone(view, index, tint, view.shows(layers.copied().unwrap_or_default()), visitor);
        }
    }

    /// Walks any subtree of the view's root, visible or not. The tint and the layer are the top node's own.
    pub(super) fn walk_alone<V: Visitor>(
        &self,
        view: &SceneView,
        top: u32,
        tint: Vec4,
        is_on_layer: bool,
        visitor: &mut V,
    ) {
        let parent = self.shown.link(top).parent;
        let Some(eye) = (if parent == NONE { Some(view.eye) } else { self.eye_of(view, parent) }) else { return };
        self.walk_from(view, top, visitor, |walk| {
            walk.enter_modified(top, &Inherited::new(tint, eye, is_on_layer), tint)
        });
    }

    fn walk_from<V: Visitor>(
        &self,
        view: &SceneView,
        top: u32,
        visitor: &mut V,
        enter: impl FnOnce(&mut Walk<V>) -> Option<Inherited>,
    ) {
        self.pool.lend(|WalkBuffers { stack, repeat }| {
            let Self { shown, extents, families, .. } = *self;
            let mut walk = Walk { shown, top, view, extents, families, repeat, visitor };
            if let Some(state) = enter(&mut walk) {
                traverse(self.shown, top, state, stack, &mut walk);
            }
        });
    }

    /// The eye that a node is seen from, if it is under the view's root.
    pub(super) fn eye_of(&self, view: &SceneView, index: u32) -> Option<Vec2> {
        let (mut root, mut has_plane) = (index, false);
        for above in self.shown.lineage(index) {
            root = above;
            has_plane |= self.shown.modifier::<Plane>(above).is_some();
        }
        if root != view.root || !has_plane {
            return (root == view.root).then_some(view.eye);
        }
        self.pool.lend(|WalkBuffers { repeat: RepeatBuffers { lineage, .. }, .. }| {
            lineage.clear();
            lineage.extend(self.shown.lineage(index));
            Some(view.eye_along(lineage.iter().rev().copied(), self.shown).as_vec2())
        })
    }
}

struct Walk<'a, V> {
    shown: Shown<'a>,
    top: u32,
    view: &'a SceneView,
    extents: Option<&'a PlaneExtents>,
    families: &'a RefCell<Families>,
    repeat: &'a mut RepeatBuffers,
    visitor: &'a mut V,
}

impl<'a, V: Visitor> Walk<'a, V> {
    /// A node's tile layer, if its children are sorted among the tiles.
    fn sorted_tiles(&self, index: u32) -> Option<&'a TileLayer> {
        self.shown.modifier::<YSort>(index).filter(|sort| sort.is_among_tiles)?;
        self.shown.visuals()?.get(index)
    }

    /// Applies a node's modifiers. A plane that repeats is visited whole, and its nodes are not gone into.
    #[cold]
    fn enter_modified(&mut self, index: u32, parent: &Inherited, tint: Vec4) -> Option<Inherited> {
        let shown = self.shown;
        let eye = self.view.eye_within(index, parent.eye, shown);
        let is_on_layer = shown.modifier(index).map_or(parent.is_on_layer, |&layers| self.view.shows(layers));
        let tint = shown.modifier::<Adornment>(index).map_or(tint, |_| Vec4::ONE.with_w(tint.w));
        let mut state = Inherited::new(tint, eye.as_vec2(), is_on_layer);
        if V::SEES_ALL {
            return Some(state);
        } else if index != self.top && shown.modifier::<Lifted>(index).is_some() {
            return None;
        }
        let is_own_mask = shown.modifier::<Mask>(index).is_some_and(|mask| mask.source.is_none());
        state.own_opacity = if is_own_mask { 0.0 } else { shown.own_opacity(index) };
        state.is_modified = true;
        if !self.visitor.enter(index, &mut state) {
            return None;
        }
        let Some(plane) = shown.modifier::<Plane>(index).filter(|plane| plane.repeats()) else { return Some(state) };
        let seen = SeenPlane { index, plane, view: self.view, eye, area: self.visitor.area() };
        let visit = |repetition: &Repetition| self.visitor.visit_repetition(repetition);
        seen.each_repetition(shown, state.into(), self.extents, self.repeat, visit);
        if self.repeat.has_flattened {
            self.visitor.note_flattening();
        }
        self.visitor.leave();
        None
    }
}

impl From<Inherited> for super::repeat::PlaneLook {
    fn from(Inherited { tint, is_on_layer, own_opacity, .. }: Inherited) -> Self {
        Self { tint, is_on_layer, own_opacity }
    }
}

impl<V: Visitor> Traversal for Walk<'_, V> {
    type State = Inherited;

    #[inline(always)]
    fn enter(&mut self, index: u32, link: Link, parent: &Inherited) -> Option<Inherited> {
        let node = self.shown.node(index);
        let tint = parent.tint * node.tint();
        // A NaN in a leaf's anchor shows in its corners, and is culled there.
        let is_hidden = !node.visible | (tint.w <= 0.0) | tint.is_nan() | (link.family != NONE && node.anchor.is_nan());
        if is_hidden && !V::SEES_ALL {
            None
        } else if self.shown.has_modifier(index) {
            self.enter_modified(index, parent, tint)
        } else {
            Some(Inherited::new(tint, parent.eye, parent.is_on_layer))
        }
    }

    #[inline(always)]
    fn visit(&mut self, index: u32, state: &Inherited) {
        if state.is_on_layer {
            self.visitor.visit(index, state);
        }
    }

    #[inline(always)]
    fn is_among_children(&self, index: u32, state: &Inherited) -> bool {
        !V::SEES_ALL && state.is_modified && state.is_on_layer && self.sorted_tiles(index).is_some()
    }

    fn visit_portion(&mut self, index: u32, state: &Inherited, portion: Portion) {
        let Some(tiles) = self.sorted_tiles(index) else { return };
        if !matches!(portion, Portion::Tall { low, high } if !tiles.has_row_between(low, high)) {
            self.visitor.visit_tiles(index, state, tiles, portion);
        }
    }

    #[inline(always)]
    fn leave(&mut self, state: &Inherited) {
        if state.is_modified {
            self.visitor.leave();
        }
    }

    fn list_children(&mut self, index: u32, state: &Inherited, list: &mut Vec<u32>) -> Listed {
        let shown = self.shown;
        let is_large = self.families.borrow_mut().is_large(index, shown);
        let window = (is_large && !V::SEES_ALL).then(|| self.view.window(self.visitor.area(), state.eye)).flatten();
        if is_large
            && state.is_on_layer
            && !self.is_among_children(index, state)
            && let Some(listed) = self.visitor.list_children(index, state, window, list)
        {
            return listed;
        }
        Listed::children_if(self.families.borrow_mut().list(index, window, list, shown))
    }

    #[inline(always)]
    fn take(&mut self, siblings: &[u32], parent: &Inherited) -> usize {
        if parent.is_on_layer {
            return self.visitor.take_clusters(siblings, parent);
        }
        // Nothing in a cluster leads to another layer.
        let kinds = &mut self.families.borrow_mut().clusters.kinds;
        siblings.iter().take_while(|&&index| index == NONE || kinds.of(index, self.shown) == Kind::Cluster).count()
    }

    fn visit_stand_in(&mut self) {
        self.visitor.visit_stand_in();
    }

    fn end_stand_ins(&mut self) {
        self.visitor.end_stand_ins();
    }
}

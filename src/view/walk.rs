//! The one walk over what a view shows. It has the rules for hiding, tints, planes and clips, so that whatever visits
//! the nodes sees what is drawn.

use glam::{Affine2, Vec2, Vec4};

use super::SceneView;
use super::repeat::{PlaneExtents, RepeatBuffers, Repetition, SeenPlane};
use super::traverse::{Level, Traversal, traverse};
use crate::base::geometry::Rect;
use crate::scene::tree::{Clip, Link, NONE, Placement, Plane, Shown};

/// What a node hands down to its children.
#[derive(Clone, Copy)]
pub(crate) struct Inherited {
    /// With straight alpha.
    pub tint: Vec4,
    /// The point of the world at the middle of the view, as this subtree's parallax planes see it.
    pub eye: Vec2,
    /// These two are the node's own, and are not handed down: what multiplies the opacity of its visual, and the
    /// visitor's clip from before it narrowed that, or `NONE`.
    own_opacity: f32,
    outer_clip: u32,
}

impl Inherited {
    #[inline(always)]
    fn new(tint: Vec4, eye: Vec2) -> Self {
        Self { tint, eye, own_opacity: 1.0, outer_clip: NONE }
    }

    /// The tint of the node's own visual.
    #[inline(always)]
    pub fn own_tint(&self) -> Vec4 {
        self.tint * Vec4::ONE.with_w(self.own_opacity)
    }

    /// Where a view shows the node that this is of, unless that is nowhere.
    #[inline]
    pub(super) fn placement(&self, index: u32, view: &SceneView, shown: Shown) -> Option<Placement> {
        let anchor = shown.node(index).anchor;
        let to_pixels = view.project(shown.world(index), self.eye);
        let world_to_pixels = view.project(&Affine2::IDENTITY, self.eye);
        let is_finite = to_pixels.is_finite() && anchor.is_finite();
        is_finite.then(|| Placement { anchor, to_pixels, world_to_pixels, tint: self.own_tint() })
    }
}

pub(crate) trait Visitor {
    /// Whether it is also given hidden nodes, and those of endless planes where they really are, with no clips.
    const SEES_ALL: bool = false;

    /// Called with each node, from back to front, whether or not it has a visual or is in view.
    fn visit(&mut self, index: u32, state: &Inherited);

    /// The pixels that matter, for an endless plane to cover.
    fn area(&self) -> Rect {
        Rect::default()
    }

    /// Called with each copy of each visual on an endless plane. Returns whether to go on.
    fn visit_repetition(&mut self, _repetition: &Repetition) -> bool {
        false
    }

    /// Confines what follows to an area of some space. Returns a number, other than `NONE`, for
    /// [`restore_clip`](Self::restore_clip); or `None` if the subtree can be passed over.
    fn narrow_clip(&mut self, _area: Rect, _to_pixels: &Affine2) -> Option<u32> {
        Some(0)
    }

    fn restore_clip(&mut self, _outer: u32) {}

    /// May take some siblings from the start of a list, if they have neither children nor modifiers. Returns how many.
    #[inline(always)]
    fn visit_leaf_run(&mut self, _siblings: &[u32], _parent: &Inherited) -> usize {
        0
    }
}

#[derive(Default)]
pub(super) struct WalkBuffers {
    stack: Vec<Level<Inherited>>,
    pub repeat: RepeatBuffers,
}

pub(crate) struct Walker<'a> {
    pub shown: Shown<'a>,
    extents: Option<&'a PlaneExtents>,
    buffers: &'a mut WalkBuffers,
}

impl<'a> Walker<'a> {
    pub(super) fn new(shown: Shown<'a>, extents: Option<&'a PlaneExtents>, buffers: &'a mut WalkBuffers) -> Self {
        Self { shown, extents, buffers }
    }

    pub fn walk(&mut self, view: &SceneView, visitor: &mut impl Visitor) {
        let WalkBuffers { stack, repeat } = self.buffers;
        let mut walk = Walk { shown: self.shown, view, extents: self.extents, repeat, visitor };
        traverse(self.shown, view.root, &Inherited::new(Vec4::ONE, view.eye), stack, &mut walk);
    }
}

struct Walk<'a, V> {
    shown: Shown<'a>,
    view: &'a SceneView,
    extents: Option<&'a PlaneExtents>,
    repeat: &'a mut RepeatBuffers,
    visitor: &'a mut V,
}

impl<V: Visitor> Walk<'_, V> {
    /// Applies a node's modifiers. A plane that repeats is visited whole, and its nodes are not gone into.
    #[cold]
    fn enter_modified(&mut self, index: u32, parent: &Inherited, tint: Vec4) -> Option<Inherited> {
        let shown = self.shown;
        let eye = self.view.eye_within(index, parent.eye, shown);
        let mut state = Inherited::new(tint, eye.as_vec2());
        if V::SEES_ALL {
            return Some(state);
        }
        state.own_opacity = shown.own_opacity(index);
        if let Some(clip) = shown.modifier::<Clip>(index) {
            let to_pixels = self.view.project(shown.world(index), state.eye);
            state.outer_clip = self.visitor.narrow_clip(clip.area, &to_pixels)?;
        }
        let Some(plane) = shown.modifier::<Plane>(index).filter(|plane| plane.repeats()) else { return Some(state) };
        let seen = SeenPlane { index, plane, view: self.view, eye, area: self.visitor.area() };
        let visit = |repetition: &Repetition| self.visitor.visit_repetition(repetition);
        seen.each_repetition(shown, parent.tint, self.extents, self.repeat, visit);
        self.leave(&state);
        None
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
            Some(Inherited::new(tint, parent.eye))
        }
    }

    #[inline(always)]
    fn visit(&mut self, index: u32, state: &Inherited) {
        self.visitor.visit(index, state);
    }

    #[inline(always)]
    fn leave(&mut self, state: &Inherited) {
        if state.outer_clip != NONE {
            self.visitor.restore_clip(state.outer_clip);
        }
    }

    #[inline(always)]
    fn visit_leaf_run(&mut self, siblings: &[u32], parent: &Inherited) -> usize {
        self.visitor.visit_leaf_run(siblings, parent)
    }
}

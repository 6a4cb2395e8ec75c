//! Gathers what an endless plane shows, in the plane's own space.

use glam::{Affine2, Vec2, Vec4};

use crate::base::geometry::Rect;
use crate::base::random::mix;
use crate::draw::{Coat, Quad};
use crate::scene::tree::{Link, Shown};
use crate::scene::visual::Sprite;
use crate::scene::{Effects, Light, Lighting, Mask, Unlit, View};
use crate::view::SceneView;
use crate::view::order::Sorter;
use crate::view::traverse::{Listed, Stack, Traversal, traverse};

/// One visual of the plane.
pub(super) struct Prop {
    pub index: u32,
    pub transform: Affine2,
    /// Its bounds.
    pub quad: Quad,
    pub tint: Vec4,
    pub coat: PropCoat,
    /// Whether it may draw outside its bounds, as particles and outlines do.
    pub may_overhang: bool,
}

/// What the nodes below a plane hand down to one of its visuals.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct PropCoat {
    pub flash: Vec4,
    pub is_unlit: bool,
}

/// How the plane's own node is seen.
#[derive(Clone, Copy, Default)]
pub(crate) struct PlaneLook {
    pub tint: Vec4,
    pub is_on_layer: bool,
    pub own_opacity: f32,
}

#[derive(Default)]
pub(crate) struct RepeatBuffers {
    /// Those that are not hidden, from back to front.
    pub(super) props: Vec<Prop>,
    stack: Stack<InPlane>,
    sorter: Sorter,
    pub lineage: Vec<u32>,
    /// Whether a descendant of the last plane had a part that cannot be repeated.
    pub has_flattened: bool,
}

/// What a plane holds, hidden or not: one that blinks must not change the period.
pub(super) struct Contents {
    pub bounds: Rect,
    /// Of which visuals there are, and of their sizes.
    pub hash: u64,
}

impl RepeatBuffers {
    /// Fills `props`. Returns `None` if there is nothing definite to repeat.
    pub(super) fn gather(&mut self, plane: u32, look: PlaneLook, view: &SceneView, shown: Shown) -> Option<Contents> {
        self.props.clear();
        let contents = Contents { bounds: Rect::EMPTY, hash: 0 };
        let (props, sorter) = (&mut self.props, &mut self.sorter);
        let mut gather = Gather { shown, view, plane, look, props, sorter, contents, has_flattened: false };
        let state = InPlane {
            transform: Affine2::IDENTITY,
            tint: look.tint,
            is_on_layer: look.is_on_layer,
            coat: PropCoat::default(),
        };
        if !shown.node(plane).looks_nan() {
            traverse(shown, plane, state, &mut self.stack, &mut gather);
        }
        self.has_flattened = gather.has_flattened;
        Some(gather.contents).filter(|contents| contents.bounds.is_finite())
    }
}

#[derive(Clone, Copy)]
struct InPlane {
    transform: Affine2,
    tint: Vec4,
    is_on_layer: bool,
    coat: PropCoat,
}

struct Gather<'a> {
    shown: Shown<'a>,
    view: &'a SceneView,
    plane: u32,
    look: PlaneLook,
    has_flattened: bool,
    props: &'a mut Vec<Prop>,
    sorter: &'a mut Sorter,
    contents: Contents,
}

impl Gather<'_> {
    #[cold]
    fn modify(&mut self, index: u32, state: &mut InPlane) {
        let shown = self.shown;
        state.is_on_layer = shown.modifier(index).map_or(state.is_on_layer, |&layers| self.view.shows(layers));
        state.coat.flash =
            Coat { flash: state.coat.flash, ..Coat::default() }.flashed(shown.paints().flash(index)).flash;
        state.coat.is_unlit |= shown.modifier::<Unlit>(index).is_some();
        self.has_flattened |= shown.modifier::<Effects>(index).is_some()
            || shown.modifier::<Mask>(index).is_some()
            || shown.modifier::<Lighting>(index).is_some()
            || shown.modifier::<Light>(index).is_some()
            || shown.modifier::<View>(index).is_some();
    }
}

impl Traversal for Gather<'_> {
    type State = InPlane;

    fn enter(&mut self, index: u32, _: Link, parent: &InPlane) -> Option<InPlane> {
        let node = self.shown.node(index);
        let transform = parent.transform * self.shown.local(index);
        let tint = if node.visible { parent.tint * node.tint() } else { Vec4::ZERO };
        let mut state = InPlane { transform, tint, ..*parent };
        if self.shown.has_modifier(index) {
            self.modify(index, &mut state);
        }
        (transform.is_finite() && !node.looks_nan()).then_some(state)
    }

    fn list_children(&mut self, index: u32, _: &InPlane, list: &mut Vec<u32>) -> Listed {
        Listed::children_if(self.sorter.list_if_sorted(index, list, self.shown))
    }

    fn visit(&mut self, index: u32, &InPlane { transform, tint, is_on_layer, coat }: &InPlane) {
        let Some(visual) = self.shown.visual(index) else { return };
        let bounds = visual.bounds(self.shown.node(index).anchor).unwrap_or_default();
        // A sprite's own size does not waver with the rounding of its anchor.
        let sprite = self.shown.visuals::<Sprite>().and_then(|sprites| sprites.get(index));
        let size = sprite.map_or(bounds.size(), |sprite| sprite.size);
        self.contents.bounds = self.contents.bounds.union(bounds.transformed(&transform));
        self.contents.hash = self.contents.hash.wrapping_add(mix(mix(bytemuck::cast(size)) ^ u64::from(index)));
        let own_opacity = if index == self.plane { self.look.own_opacity } else { self.shown.own_opacity(index) };
        if tint.w > 0.0 && own_opacity > 0.0 && is_on_layer {
            let quad = Quad::of(size, Vec2::ZERO, transform.matrix2, transform.transform_point2(bounds.min));
            let tint = tint.with_w(tint.w * own_opacity);
            self.props.push(Prop { index, transform, quad, tint, coat, may_overhang: sprite.is_none() });
        }
    }
}

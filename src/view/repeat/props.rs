//! Gathers what an endless plane shows, in the plane's own space.

use glam::{Affine2, Vec2, Vec4};

use crate::base::geometry::Rect;
use crate::base::random::mix;
use crate::draw::Quad;
use crate::scene::tree::{Link, Shown};
use crate::scene::visual::Sprite;
use crate::view::traverse::{Level, Traversal, traverse};

/// One visual of the plane.
pub(super) struct Prop {
    pub index: u32,
    pub transform: Affine2,
    /// Its bounds.
    pub quad: Quad,
    pub tint: Vec4,
    /// Whether it may draw outside its bounds, as particles and outlines do.
    pub may_overhang: bool,
}

#[derive(Default)]
pub(crate) struct RepeatBuffers {
    /// Those that are not hidden, from back to front.
    pub(super) props: Vec<Prop>,
    stack: Vec<Level<InPlane>>,
    pub(super) lineage: Vec<u32>,
}

/// What a plane holds, hidden or not: one that blinks must not change the period.
pub(super) struct Contents {
    pub bounds: Rect,
    /// Of which visuals there are, and of their sizes.
    pub hash: u64,
}

impl RepeatBuffers {
    /// Fills `props`. `tint` is that of the plane's parent. Returns `None` if there is nothing definite to repeat.
    pub(super) fn gather(&mut self, plane: u32, tint: Vec4, shown: Shown) -> Option<Contents> {
        self.props.clear();
        let contents = Contents { bounds: Rect::EMPTY, hash: 0 };
        let mut gather = Gather { shown, plane, props: &mut self.props, contents };
        traverse(shown, plane, &InPlane { transform: Affine2::IDENTITY, tint }, &mut self.stack, &mut gather);
        Some(gather.contents).filter(|contents| contents.bounds.is_finite())
    }
}

#[derive(Clone, Copy)]
struct InPlane {
    transform: Affine2,
    tint: Vec4,
}

struct Gather<'a> {
    shown: Shown<'a>,
    plane: u32,
    props: &'a mut Vec<Prop>,
    contents: Contents,
}

impl Traversal for Gather<'_> {
    type State = InPlane;

    fn enter(&mut self, index: u32, _: Link, parent: &InPlane) -> Option<InPlane> {
        let node = self.shown.node(index);
        let transform = if index == self.plane { parent.transform } else { parent.transform * self.shown.local(index) };
        let tint = if node.visible { parent.tint * node.tint() } else { Vec4::ZERO };
        (transform.is_finite() && !node.looks_nan()).then_some(InPlane { transform, tint })
    }

    fn visit(&mut self, index: u32, &InPlane { transform, tint }: &InPlane) {
        let Some(visual) = self.shown.visual(index) else { return };
        let bounds = visual.bounds(self.shown.node(index).anchor).unwrap_or_default();
        // A sprite's own size does not waver with the rounding of its anchor.
        let sprite = self.shown.visuals::<Sprite>().and_then(|sprites| sprites.get(index));
        let size = sprite.map_or(bounds.size(), |sprite| sprite.size);
        self.contents.bounds = self.contents.bounds.union(bounds.transformed(&transform));
        self.contents.hash = self.contents.hash.wrapping_add(mix(mix(bytemuck::cast(size)) ^ u64::from(index)));
        if tint.w > 0.0 {
            let quad = Quad::of(size, Vec2::ZERO, transform.matrix2, transform.transform_point2(bounds.min));
            let tint = tint.with_w(tint.w * self.shown.own_opacity(index));
            self.props.push(Prop { index, transform, quad, tint, may_overhang: sprite.is_none() });
        }
    }
}

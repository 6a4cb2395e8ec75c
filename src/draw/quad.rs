//! Parallelograms, in pixels of the target.

use glam::{DVec2, Mat2, Vec2, Vec4, Vec4Swizzles};

use super::simd::{DOWN, twice};
use crate::base::geometry::Rect;

/// A picture's place on the target: its top-left corner, and its top and left edges.
#[derive(Clone, Copy)]
pub(crate) struct Quad {
    pub corner: Vec2,
    pub across: Vec2,
    pub down: Vec2,
}

impl Quad {
    /// A picture of some size whose node's space maps to pixels by `matrix`, with its anchor at `origin`.
    #[inline(always)]
    pub fn of(size: Vec2, anchor: Vec2, matrix: Mat2, origin: Vec2) -> Self {
        let edges = Vec4::from(matrix.to_cols_array()) * twice(size).xxyy() * DOWN;
        let before = edges * (twice(anchor).xxyy() * DOWN + Vec4::new(0.0, 0.0, 1.0, 1.0));
        Self::of_edges(twice(origin) - before - before.zwzw(), edges)
    }

    /// The corner is the first half of its vector.
    #[inline(always)]
    pub fn of_edges(corner: Vec4, edges: Vec4) -> Self {
        Self { corner: corner.xy(), across: edges.xy(), down: edges.zw() }
    }

    /// The top edge and the left, side by side.
    #[inline(always)]
    pub fn edges(self) -> Vec4 {
        Vec4::from((self.across, self.down))
    }

    /// The part that starts at some shares of the edges, and spans others.
    #[inline(always)]
    pub fn part(self, start: Vec2, span: Vec2) -> Self {
        let before = self.edges() * twice(start).xxyy();
        Self::of_edges(twice(self.corner) + before + before.zwzw(), self.edges() * twice(span).xxyy())
    }

    pub fn over(area: Rect) -> Self {
        Self { corner: area.min, across: Vec2::X * area.size().x, down: Vec2::Y * area.size().y }
    }

    #[inline(always)]
    pub fn flipped(self, [x, y]: [bool; 2]) -> Self {
        let flip = Vec2::new(u8::from(x).into(), u8::from(y).into());
        self.part(flip, 1.0 - 2.0 * flip)
    }
}

/// A quad that has to meet its neighbours without a crack. Its corner is `along[0] + along[1]`, where neighbours to
/// the side share `along[1]` and neighbours below share `along[0]`.
#[derive(Clone, Copy)]
pub(crate) struct SeamlessQuad {
    pub along: [DVec2; 2],
    pub edges: [DVec2; 2],
}

impl SeamlessQuad {
    pub fn of(quad: Quad) -> Self {
        Self { along: [quad.corner.as_dvec2(), DVec2::ZERO], edges: [quad.across.as_dvec2(), quad.down.as_dvec2()] }
    }

    /// The part between two corners, given as shares of the edges. It meets the other parts without a crack.
    pub fn between(self, from: DVec2, to: DVec2) -> Self {
        Self {
            along: [0, 1].map(|axis| self.along[axis] + self.edges[axis] * from[axis]),
            edges: [0, 1].map(|axis| self.edges[axis] * (to[axis] - from[axis])),
        }
    }

    pub fn flipped(self, flip: [bool; 2]) -> Self {
        let flip = DVec2::from(flip.map(|flip| u8::from(flip).into()));
        self.between(flip, 1.0 - flip)
    }
}

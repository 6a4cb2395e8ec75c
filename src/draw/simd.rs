//! Two points side by side in one SIMD register.

use glam::{Vec2, Vec4, Vec4Swizzles};

/// Turns the second of two round.
pub(crate) const DOWN: Vec4 = Vec4::new(1.0, 1.0, -1.0, -1.0);

#[inline(always)]
pub(crate) fn twice(pair: Vec2) -> Vec4 {
    Vec4::new(pair.x, pair.y, pair.x, pair.y)
}

/// The two halves added together, twice.
#[inline(always)]
pub(crate) fn summed(pairs: Vec4) -> Vec4 {
    pairs + pairs.zwxy()
}

/// Whether a top and a left edge are both shorter than a picture's [limits](crate::draw::AtlasEntry::shrunk).
#[inline(always)]
pub(crate) fn is_shrunk(limits: Vec4, edges: Vec4) -> bool {
    let squares = edges * edges;
    (squares + squares.yxwz()).cmplt(limits).all()
}

//! Two points side by side in one SIMD register.

use glam::{Vec2, Vec4, Vec4Swizzles};

#[inline(always)]
pub(super) fn twice(pair: Vec2) -> Vec4 {
    Vec4::new(pair.x, pair.y, pair.x, pair.y)
}

/// The two halves added together, twice.
#[inline(always)]
pub(super) fn summed(pairs: Vec4) -> Vec4 {
    pairs + pairs.zwxy()
}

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

/// Whether a top and a left edge are both shorter than a picture's [limits](shrunk_below).
#[inline(always)]
pub(crate) fn is_shrunk(limits: Vec4, edges: Vec4) -> bool {
    let squares = edges * edges;
    (squares + squares.yxwz()).cmplt(limits).all()
}

/// Four numbers from 0 to 65,535, rounded.
#[inline(always)]
pub(crate) fn low_halves(numbers: Vec4) -> [u16; 4] {
    // Adding 2^23 rounds to a whole number, and leaves it in the low bits.
    (numbers + 8_388_608.0).to_array().map(|number| number.to_bits() as u16)
}

/// The squared lengths of the top edge, twice, and of the left, twice, below which a picture of some size is drawn at
/// under half of it. Linear filtering then starts to skip pixels. The margin keeps `@2x` art at its design size clear.
#[inline(always)]
pub(crate) fn shrunk_below(size: Vec2) -> Vec4 {
    let limits = size * size / 4.2;
    Vec4::new(limits.x, limits.x, limits.y, limits.y)
}

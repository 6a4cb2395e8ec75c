//! Seeded random numbers.

use std::ops::Range;

use glam::Vec2;

use crate::base::geometry::{Rect, sin_cos};

/// The output function of SplitMix64.
pub(crate) fn mix(bits: u64) -> u64 {
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// Random numbers for games. A seed gives the same ones on every platform, and in every release. Not for secrets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Random {
    pub(super) state: u64,
}

impl Random {
    /// A generator of its own. [`Context::random`](crate::Context::random) is the game's usual one.
    pub const fn new(seed: u64) -> Self {
        Self { state: seed }
    }

    /// 64 random bits.
    pub fn bits(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        mix(self.state)
    }

    /// Passes over as many numbers as it has given since it was `earlier`, so many times.
    pub(crate) fn skip_as_since(&mut self, earlier: &Self, times: u64) {
        self.state = self.state.wrapping_add(self.state.wrapping_sub(earlier.state).wrapping_mul(times));
    }

    /// A number from the start of the range to its end.
    pub fn range(&mut self, range: Range<f32>) -> f32 {
        range.start + (range.end - range.start) * ((self.bits() >> 40) as f32 / 16_777_216.0)
    }

    /// A whole number from the start of the range up to, but not including, its end. An empty range gives its start.
    pub fn int(&mut self, range: Range<i32>) -> i32 {
        let count = (i64::from(range.end) - i64::from(range.start)).max(0);
        (i64::from(range.start) + self.below(count as u64) as i64) as i32
    }

    /// An index into so many items. For none, it is 0.
    pub fn index(&mut self, count: usize) -> usize {
        self.below(count as u64) as usize
    }

    fn below(&mut self, count: u64) -> u64 {
        ((u128::from(self.bits()) * u128::from(count)) >> 64) as u64
    }

    /// True with a probability from 0 to 1.
    pub fn chance(&mut self, probability: f32) -> bool {
        self.range(0.0..1.0) < probability
    }

    /// One of the items, unless there are none.
    pub fn choose<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.index(items.len()))
    }

    /// Puts the items in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.index(last + 1));
        }
    }

    /// A point in a rectangle.
    pub fn point(&mut self, area: Rect) -> Vec2 {
        Vec2::new(self.range(area.min.x..area.max.x), self.range(area.min.y..area.max.y))
    }

    /// A vector of length 1.
    pub fn direction(&mut self) -> Vec2 {
        sin_cos(self.range(0.0..360.0)).into()
    }
}

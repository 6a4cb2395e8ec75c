//! The fast paths. Each gives the result that `timeline` would, for the actions that it takes.

pub(super) mod baked;
pub(super) mod baking;
mod branches;
pub(super) mod parallel;
pub(super) mod prefetch;
pub(super) mod segment;

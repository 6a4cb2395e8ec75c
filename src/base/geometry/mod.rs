//! Plane geometry: y is up, and angles are degrees clockwise.

mod angle;
mod bounds;
mod bounds_forest;
mod bounds_tree;
pub(crate) mod contour;
mod grid;
mod hull;
mod outline;
mod rect;

pub(crate) use angle::{shortest_turn, sin_cos, sin_cos_each};
pub(crate) use bounds::Bounds;
pub(crate) use bounds_forest::BoundsForest;
pub(crate) use bounds_tree::BoundsTree;
pub use grid::{Grid, Orientation};
pub(crate) use hull::Hull;
pub(crate) use outline::Outline;
pub use rect::Rect;

//! Plane geometry: y is up, and angles are degrees clockwise.

mod angle;
pub(crate) mod contour;
mod grid;
mod rect;

pub(crate) use angle::{shortest_turn, sin_cos, sin_cos_each};
pub use grid::{Grid, Orientation};
pub use rect::Rect;

//! Finds contacts between colliders, along the paths that they took during the frame.
//!
//! `bodies` mirrors the colliders that changed, `motion` works out their paths, `grid` finds the pairs that come near
//! each other, `sweep` follows each pair through the frame, and `contacts` turns that into events.

mod bodies;
mod collider;
mod contacts;
mod convex;
mod grid;
mod motion;
mod pairs;
mod query;
mod sweep;

pub use collider::{Collider, Group, Hitbox};
pub use contacts::Contact;
pub(crate) use contacts::{Collisions, Event};
pub(crate) use convex::Convex;
pub use query::Hit;

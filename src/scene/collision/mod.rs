//! Finds contacts between colliders, along the paths that they took during the frame.
//!
//! `proxies` mirrors the colliders that changed, `paths` works out their paths, `broad_phase` finds the pairs that
//! come near each other, `sweep` follows each pair through the frame, and `contacts` turns that into events.

mod broad_phase;
mod collider;
mod contacts;
mod convex;
mod pairs;
mod paths;
mod proxies;
mod query;
mod sweep;
#[cfg(feature = "internals")]
mod validate;

pub use collider::{Collider, Group, Hitbox};
pub use contacts::Contact;
pub(crate) use contacts::{Collisions, ContactEvent};
pub(crate) use convex::Convex;
pub use query::Hit;

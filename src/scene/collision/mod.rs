//! Finds contacts between colliders, along the paths that they took during the frame.
//!
//! `proxies` mirrors the colliders that changed, `paths` works out their paths, `broad_phase` finds the pairs that
//! come near each other, `sweep` follows each pair through the frame, and `contacts` turns that into events.
//! Circles, capsules and rectangles are `convex`. Polygons and tile layers are outlines, which `figure` cuts into pieces
//! for `overlap` and `outline_sweep`.

#[cfg(feature = "physics")]
mod body;
mod broad_phase;
mod changes;
mod collider;
mod contacts;
mod convex;
mod figure;
mod outline_sweep;
mod overlap;
mod pairs;
mod paths;
mod polygon;
mod proxies;
mod proxy;
mod query;
mod recent;
mod surface;
mod sweep;
#[cfg(feature = "internals")]
mod validate;

#[cfg(feature = "physics")]
pub(crate) use body::Twist;
#[cfg(feature = "physics")]
pub use body::{Body, BodyKind};
pub(crate) use collider::LEAST_TOP;
pub use collider::{Collider, Group, Hitbox};
pub use contacts::Contact;
pub(crate) use contacts::{Collisions, ContactEvent};
pub(crate) use convex::Convex;
pub(crate) use figure::{Figure, OutlineSource, PlacedOutline};
pub(crate) use overlap::Meeting;
pub use polygon::Polygon;
pub use query::Hit;
pub use surface::Surface;

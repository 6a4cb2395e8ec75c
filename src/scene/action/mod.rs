//! Actions: what they are (`spec`), how games write them (`vocabulary`), and how they run (`player`).
//!
//! Nothing here calls game code. A callback is opaque here, and is handed up as a [`Request`] when it is due.

mod animating;
mod curve;
mod player;
mod rewrite;
mod route;
mod separate;
mod spec;
pub mod vocabulary;

pub use curve::{Curve, CustomCurve};
pub use player::ActionId;
pub(crate) use player::{Pace, Request, RequestKind, Runner};
pub use route::Route;
pub(crate) use route::WeakRoute;
pub use spec::Action;
pub(crate) use spec::{ActionKind, Leaf, OpaqueCallback};

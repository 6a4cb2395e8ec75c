//! Actions: what they are (`spec`), how games write them (`vocabulary`), and how they run (`play`).
//!
//! Nothing here calls game code. A callback is an opaque payload, handed up as a [`Cue`] when it is due.

mod curve;
mod play;
mod rewrite;
mod route;
mod spec;
pub mod vocabulary;

pub use curve::{Curve, CustomCurve};
pub use play::ActionId;
pub(crate) use play::{Cue, CueKind, Pace, Runner};
pub use route::Route;
pub use spec::Action;
pub(crate) use spec::{Kind, Leaf, Payload};

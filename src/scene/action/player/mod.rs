//! Plays actions.
//!
//! A running action goes from one *boundary* to the next: a start, an end, a callback, or a turn of a curve. At a
//! boundary `timeline` walks its structure. Between two, `segment` steps the common cases from a few numbers.
//! Plain relative motion is all segments, and is played by `baked` without any walk.

mod access;
mod control;
mod fast;
mod leaf;
mod runner;
mod time_map;
mod timeline;

use super::OpaqueCallback;
use crate::scene::tree::NodeId;
pub(crate) use control::Pace;
pub use runner::ActionId;
pub(crate) use runner::Runner;

/// Something that an action needs a higher layer to do before it can go on.
pub(crate) struct Request {
    pub action: ActionId,
    pub node: NodeId,
    pub kind: RequestKind,
}

pub(crate) enum RequestKind {
    Call(OpaqueCallback),
    /// With its progress.
    Tween(OpaqueCallback, f32),
    /// Asks whether a wait is over. If so, the reply is [`Runner::release`].
    Ask(OpaqueCallback),
    Remove,
}

//! Plays actions.
//!
//! A running action goes from one *boundary* to the next: a start, an end, a callback, or a turn of a curve. At a
//! boundary `timeline` walks its structure. Between two, `glide` steps the common cases from a few numbers.
//! Plain relative motion is all glides, and is played by `tape` without any walk.

mod control;
mod forecast;
mod glide;
mod leaf;
mod runner;
mod stage;
mod tape;
mod throng;
mod timeline;
mod warp;

use super::Payload;
use crate::scene::tree::NodeId;
pub(crate) use control::Pace;
pub use runner::ActionId;
pub(crate) use runner::Runner;

/// Something that an action needs a higher layer to do before it can go on.
pub(crate) struct Cue {
    pub action: ActionId,
    pub node: NodeId,
    pub kind: CueKind,
}

pub(crate) enum CueKind {
    Call(Payload),
    /// With its progress.
    Tween(Payload, f32),
    /// Asks whether a wait is over. If so, the reply is [`Runner::release`].
    Ask(Payload),
    Remove,
}

//! Plays actions.
//!
//! A running action goes from one *boundary* to the next: a start, an end, a callback, or a turn of a curve. At a
//! boundary `timeline` walks its structure. Between two, `segment` steps the common cases from a few numbers.
//! Plain relative motion is all segments, and is played by `baked` without any walk.

mod access;
mod control;
mod fast;
mod frames;
mod leaf;
mod runner;
mod running;
mod skeletal;
mod slice_clock;
mod state;
mod time_map;
mod timeline;

use std::fmt;

use super::OpaqueCallback;
use crate::base::error::Error;
use crate::scene::tree::NodeId;
use crate::scene::visual::Driver;
pub(crate) use control::Pace;
pub(crate) use runner::Runner;

/// The handle of a running action. It stays safe to use after the action has ended, and never comes to mean another.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ActionId {
    slot: u32,
    generation: u32,
    scene: u32,
}

impl ActionId {
    pub(crate) fn driver(self) -> Driver {
        (self.slot, self.generation)
    }

    /// The node is any of the same scene.
    pub(crate) fn of_driver((slot, generation): Driver, node: NodeId) -> Self {
        Self { slot, generation, scene: node.scene }
    }
}

impl fmt::Debug for ActionId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ActionId({}v{})", self.slot, self.generation)
    }
}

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
    /// It has taken a layer of its node's skeleton from another action.
    Oust {
        action: ActionId,
        layer: u8,
        fades: bool,
    },
    /// It cannot be played on its node.
    Fail(Box<Error>),
}

//! What the runner keeps about one action.

use super::access::{Found, InitialValues};
use super::state::State;
use crate::scene::action::Action;
use crate::scene::tree::NodeId;

pub(crate) struct RunningAction {
    pub action: Action,
    pub node: NodeId,
    /// Odd while the slot is in use.
    pub generation: u32,
    /// Index into the runner's `segments`.
    pub segment: u32,
    pub states: Vec<State>,
    pub initial: InitialValues,
    /// In place of that, while it is baked.
    pub found: Found,
    /// The time on the action's clock at which it began. One that a callback starts carries on its parent's clock.
    pub start: f64,
    /// The time that the leaves were last walked to, and the boundary after it.
    pub now: f64,
    pub next_boundary: f64,
    /// Whether what is due at `now` has yet to be fired.
    pub has_due: bool,
    /// Whether a wait, or a loop of no duration, is to be looked at again in the next frame, whatever the time.
    pub polls: bool,
    /// Whether it ran out of budget, so that `now` is short of its clock.
    pub behind: bool,
    /// Whether it was told to finish, and has stopped on the way for a request.
    pub finishing: bool,
    /// Whether it has lost a skeleton's layer, and moves only what it had there, until it has faded out.
    pub is_muted: bool,
    /// Its own pause and speed, apart from those of its node.
    pub paused: bool,
    pub speed: f32,
    /// While set, callbacks up to this time are passed over.
    pub seeking: Option<f64>,
    /// The slot of the wait whose question is out with the game.
    pub asking: Option<u32>,
    /// While a segment steps the action, the slot of its leaf that moves.
    pub mover: Option<u32>,
    /// The other actions of the same node, in a ring in the order of starting.
    pub previous: u32,
    pub next: u32,
}

/// A boundary counts as reached this much early. `dt` is an `f32`, so `n` steps of `1 / n` can sum to just under 1.
pub(super) fn slack(time: f64) -> f64 {
    (time * (1.0 / 4_194_304.0)).min(1e-4)
}

/// The latest boundary that counts as reached at a time.
pub(super) fn reach(time: f64) -> f64 {
    time + slack(time)
}

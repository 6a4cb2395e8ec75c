//! Running actions, and steering them.

use super::Scene;
use crate::base::error::Error;
use crate::scene::action::{Action, ActionId, Pace, Runner};
use crate::scene::tree::NodeId;

mod sealed {
    pub enum Subject {
        Action(super::ActionId),
        Subtree(super::NodeId),
    }

    pub trait Sealed: Copy {
        fn subject(self) -> Subject;
    }
}
use sealed::{Sealed, Subject};

/// What can be paused or given a speed: one action by its [`ActionId`], or a whole subtree by its top [`NodeId`].
pub trait Timed: Sealed {}

impl Timed for ActionId {}
impl Sealed for ActionId {
    fn subject(self) -> Subject {
        Subject::Action(self)
    }
}

impl Timed for NodeId {}
impl Sealed for NodeId {
    fn subject(self) -> Subject {
        Subject::Subtree(self)
    }
}

/// # Actions
///
/// A command on an action that has ended does nothing.
impl Scene {
    /// Starts an action on a node. It reads its starting values now, and first moves in the next step of actions.
    /// Started by a callback, it gets the rest of the frame.
    ///
    /// An action that cannot be run, such as one with a NaN duration, is not started, and the frame ends with an
    /// [`Error::BadAction`] that names it.
    pub fn run(&mut self, id: NodeId, action: impl Into<Action>) -> ActionId {
        self.start(id, action.into())
    }

    fn start(&mut self, id: NodeId, action: Action) -> ActionId {
        let started = self.tree.index(id).map(|index| self.actions.start(index, action, &mut self.tree));
        let started = started.and_then(|result| result.map_err(|error| self.fail(error)).ok());
        started.unwrap_or(Runner::nothing(&self.tree))
    }

    /// Ends an action where it is.
    pub fn stop(&mut self, action: ActionId) {
        self.actions.stop(action, &mut self.tree);
    }

    /// Ends all of a node's own actions where they are.
    pub fn stop_all(&mut self, id: NodeId) {
        if let Some(index) = self.tree.index(id) {
            self.actions.stop_all(index, &mut self.tree);
        }
    }

    /// Plays an action to its end at once, even if it is paused. A wait ends at once, and a loop with its pass.
    ///
    /// Everything up to its next callback happens before this returns. Callbacks need the whole [`Context`], so they
    /// and what follows them happen as soon as the calling code has returned to the engine, in the same frame.
    ///
    /// [`Context`]: crate::Context
    pub fn finish(&mut self, action: ActionId) {
        self.actions.finish(action, &mut self.tree);
    }

    /// Takes an action to a time in seconds, earlier or later, and clamped to its duration.
    ///
    /// It puts back the properties that the action first found, and plays to that time with callbacks, waits and
    /// removals passed over. Those after the time are armed again. An action that has ended cannot be sought, so
    /// pause one to scrub through it. A time that is NaN or infinite ends the frame with an error.
    pub fn seek(&mut self, action: ActionId, time: f32) {
        if time.is_finite() {
            self.actions.seek(action, time.max(0.0), &mut self.tree);
            self.seek_fades(action);
        } else {
            self.fail(Error::bad_value("seek", format!("the time is {time}, but must be finite")));
        }
    }

    /// Whether an action has not ended. One that is paused counts as running.
    pub fn is_running(&self, action: ActionId) -> bool {
        self.elapsed(action).is_some()
    }

    /// A node's own actions, in the order that they were started.
    pub fn actions(&self, id: NodeId) -> impl Iterator<Item = ActionId> {
        self.tree.index(id).into_iter().flat_map(|index| self.actions.running(index, &self.tree))
    }

    /// How many of its own seconds an action has played, unless it has ended.
    pub fn elapsed(&self, action: ActionId) -> Option<f32> {
        Some(self.actions.status(action, &self.tree)?.1 as f32)
    }

    /// The share of its duration that an action has played, unless it has ended or has no known duration.
    pub fn progress(&self, action: ActionId) -> Option<f32> {
        let (action, elapsed) = self.actions.status(action, &self.tree)?;
        action.duration().map(|duration| if duration > 0.0 { elapsed as f32 / duration } else { 0.0 })
    }

    /// Holds an action, or all actions and parallax scrolling in a subtree, those started later included.
    pub fn pause(&mut self, what: impl Timed) {
        self.change_pace(what.subject(), |pace| pace.paused = true);
    }

    /// Undoes [`pause`](Self::pause) on the same action or node.
    pub fn resume(&mut self, what: impl Timed) {
        self.change_pace(what.subject(), |pace| pace.paused = false);
    }

    /// Whether this very action or node has been paused, whatever has been done to those above it.
    pub fn is_paused(&self, what: impl Timed) -> bool {
        self.pace(&what.subject()).is_some_and(|pace| pace.paused)
    }

    /// Multiplies time for an action or a subtree. Speeds along the way from the root multiply together.
    ///
    /// The root's speed, and its pause, also apply to the `dt` of [`Screen::update`](crate::Screen::update).
    /// A speed that is negative, NaN or infinite changes nothing, and ends the frame with an error.
    pub fn set_speed(&mut self, what: impl Timed, speed: f32) {
        if speed >= 0.0 && speed.is_finite() {
            self.change_pace(what.subject(), |pace| pace.speed = speed);
        } else {
            self.fail(Error::bad_value("set_speed", format!("the speed is {speed}, but must be 0 or more")));
        }
    }

    /// What [`set_speed`](Self::set_speed) last gave this very action or node; otherwise 1.
    pub fn speed(&self, what: impl Timed) -> f32 {
        self.pace(&what.subject()).map_or(1.0, |pace| pace.speed)
    }

    /// How fast a node's time goes: its speed with those of its ancestors multiplied in, or 0 while any of them is paused
    /// or once it has been removed.
    pub fn rate(&self, id: NodeId) -> f32 {
        self.tree.index(id).map_or(0.0, |index| self.actions.node_rate(index, &self.tree))
    }

    fn pace(&self, subject: &Subject) -> Option<Pace> {
        match *subject {
            Subject::Action(action) => self.actions.action_pace(action, &self.tree),
            Subject::Subtree(id) => Some(Runner::node_pace(self.tree.index(id)?, &self.tree)),
        }
    }

    fn change_pace(&mut self, subject: Subject, change: impl FnOnce(&mut Pace)) {
        let Some(mut pace) = self.pace(&subject) else { return };
        change(&mut pace);
        match subject {
            Subject::Action(action) => self.actions.set_action_pace(action, pace, &self.tree),
            Subject::Subtree(id) => {
                self.actions.set_node_pace(id.index, pace, &mut self.tree);
                // The solver has to hear of it, to hold the bodies below still or to let them go.
                if self.has_bodies() {
                    self.tree.touch(id.index);
                }
            }
        }
    }
}

//! Plays each branch of a large `Spawn` by itself, as for a `Stagger` over thousands of nodes.
//!
//! The timeline brings every branch up to every boundary, so that whatever starts there sees the rest as they are. Where
//! the branches are on nodes of their own and call no game code, none can see another, and that work is not needed.

use crate::scene::action::ActionKind;
use crate::scene::action::player::state::{Cursor, Way};
use crate::scene::action::player::timeline::{Halt, Timeline};

impl Timeline<'_, '_> {
    /// The `Spawn` of [separate branches](crate::scene::action::Action::has_separate_branches) that is all that an action has
    /// in play, on its own clock, if there is one.
    pub fn lone_separate_spawn<'p>(&self, mut at: Cursor<'p>) -> Option<Cursor<'p>> {
        while let ActionKind::Sequence(_) | ActionKind::Repeat(..) | ActionKind::Forever(_) = at.action.kind {
            at = at.step(self.series(at));
        }
        at.action.has_separate_branches.then_some(at)
    }

    /// Takes each of its branches from `now`, when nothing is due, through its boundaries up to `goal`. Returns the latest of
    /// those. A branch stays at its last.
    pub fn play_branches(&mut self, spawn: Cursor, now: f64, goal: f64) -> f64 {
        let mut latest = now;
        for branch in spawn.branches(spawn.action.children()) {
            let mut time = now;
            while !self.states[branch.slot].resting
                && let Some(boundary) = self.next_boundary(branch, time, Way::Forward).filter(|&next| next <= goal)
            {
                (time, latest, self.slice.now) = (boundary, latest.max(boundary), boundary);
                self.access.tree.change_log.clock = self.slice.share().or(self.access.tree.change_log.clock);
                self.advance(branch, time, Way::Forward);
                self.states[branch.slot].resting = self.fire_all_due(branch, time);
            }
        }
        latest
    }

    /// Returns whether the branch has ended. Its requests are only removals, which can wait, and it has too few parts to
    /// need a budget.
    fn fire_all_due(&mut self, branch: Cursor, time: f64) -> bool {
        loop {
            match self.fire_due(branch, time, Way::Forward) {
                Ok(has_ended) => return has_ended,
                Err(Halt::Request) => {}
                Err(Halt::OverBudget) => self.budget = 0x100,
            }
        }
    }
}

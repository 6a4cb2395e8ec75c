//! All the running actions of a scene, stepped in the order that they were started.

use std::collections::VecDeque;
use std::fmt;
use std::num::NonZeroU32;

use super::Cue;
use super::forecast::Forecast;
use super::glide::{Extra, Glide};
use super::stage::{Exact, Findings, Stage};
use super::tape::{Rolled, Tape};
use super::throng::Throngs;
use super::timeline::{Body, Halt, Mode, Place, State, Timeline, Way};
use crate::base::error::Warnings;
use crate::scene::action::Action;
use crate::scene::tree::{NONE, NodeId, NodesMut, ROOT, Tree};

/// The handle of a running action. It stays safe to use after the action has ended, and never comes to mean another.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ActionId {
    pub(super) slot: u32,
    pub(super) generation: u32,
    pub(super) scene: u32,
}

impl fmt::Debug for ActionId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ActionId({}v{})", self.slot, self.generation)
    }
}

/// The budget, in visits to a part of an action. Every action gets a little in each frame, which covers ordinary
/// use. More comes out of a pool, and an action that is already behind gets only a trickle from it.
const FREE_FUEL: i64 = 400;
const FREE_FUEL_A_SLOT: i64 = 16;
pub(super) const MOST_FUEL: i64 = 16_000_000;
const TRICKLE: i64 = 250_000;
const POOL: i64 = 32_000_000;

pub(super) struct Run {
    pub action: Action,
    pub node: NodeId,
    /// Odd while the slot is in use.
    pub generation: u32,
    /// Index into the runner's `glides`.
    pub glide: u32,
    pub states: Vec<State>,
    pub findings: Findings,
    /// The time on the action's clock at which it began. One that a callback starts carries on its parent's clock.
    pub start: f64,
    /// The time that the leaves were last walked to, and the boundary after it.
    pub now: f64,
    pub horizon: f64,
    pub unsettled: bool,
    pub polls: bool,
    pub behind: bool,
    pub finishing: bool,
    pub paused: bool,
    pub speed: f32,
    /// While set, callbacks up to this time are passed over.
    pub seeking: Option<f64>,
    pub asking: Option<u32>,
    /// While the action glides, the slot of its leaf that moves.
    pub mover: Option<u32>,
    /// The other actions of the same node, in a ring in the order of starting.
    pub previous: u32,
    pub next: u32,
}

/// The action under the cursor, while it is stopped for a cue.
#[derive(Clone, Copy)]
pub(super) struct Suspended {
    pub id: ActionId,
    /// The action's clock at the end of the frame, and how many seconds of the frame remain.
    pub time: f64,
    pub left: f64,
    /// The rate that `time` was worked out with.
    pub rate: f32,
}

#[derive(Default)]
pub(crate) struct Runner {
    pub(super) glides: Vec<Glide>,
    pub(super) extras: Vec<Extra>,
    pub(super) runs: Vec<Run>,
    /// By slot, like `runs`.
    pub(super) tapes: Vec<Tape>,
    pub(super) free: Vec<u32>,
    /// How many of `glides` have ended.
    pub(super) ended: usize,
    /// By node slot: its first action.
    pub(super) first: Vec<u32>,
    pub(super) exact: Vec<Exact>,
    pub(super) cues: VecDeque<Cue>,
    /// Actions that were told to finish and have stopped for a cue on the way.
    pub(super) urgent: VecDeque<ActionId>,
    /// Whether any node has ever been paused or had its speed set.
    pub(super) paced: bool,
    /// Slots of removed nodes whose actions have yet to be stopped.
    pub(super) removed: Vec<u32>,
    pub(super) rate_stack: Vec<(u32, f32)>,
    pub(super) suspended: Option<Suspended>,
    pub(super) stepping: bool,
    pub(super) fuel: i64,
    pub(super) pool: i64,
    pub(super) throngs: Throngs,
    forecast: Forecast,
    frame: u32,
    dt: f64,
    cursor: usize,
    /// Actions from here on were started during this frame, and already have their share of it.
    veterans: usize,
}

/// A boundary counts as reached this much early. `dt` is an `f32`, so `n` steps of `1 / n` can sum to just under 1.
pub(super) fn slack(time: f64) -> f64 {
    (time * (1.0 / 4_194_304.0)).min(1e-4)
}

pub(super) fn reach(time: f64) -> f64 {
    time + slack(time)
}

/// Moves clocks on, and steps the actions, until one comes to a boundary. Returns how many were before that one.
#[inline(never)]
fn glide_all(
    glides: &mut [Glide],
    dt: f64,
    nodes: &mut NodesMut,
    exact: &mut [Exact],
    extras: &[Extra],
    forecast: &mut Forecast,
) -> usize {
    let ((soon, noted), mut count, mut stepped) = (forecast.room(), 0, glides.len());
    for (at, glide) in glides.iter_mut().enumerate() {
        let step = dt * f64::from(glide.rate);
        let time = glide.time + step;
        if time >= glide.until && glide.rate != 0.0 {
            (glide.time, stepped) = (time, at);
            break;
        } else if time > glide.time {
            glide.time = time;
            glide.step(nodes, exact, extras);
            soon[count] = glide.run;
            count += usize::from(time + step >= glide.until);
        }
    }
    *noted += count;
    stepped
}

pub(super) enum Outcome {
    /// The action is where its clock says, or has ended.
    Done,
    Cue,
    OutOfFuel,
}

impl Runner {
    pub fn begin_frame(&mut self, dt: f32) {
        if self.ended * 4 > self.glides.len() {
            self.glides.retain(|glide| glide.run != NONE);
            self.glides.iter().enumerate().for_each(|(at, glide)| self.runs[glide.run as usize].glide = at as u32);
            self.ended = 0;
            self.throngs.forget();
        }
        self.throngs.survey(&self.glides);
        self.frame = self.frame.wrapping_add(1);
        (self.dt, self.pool, self.stepping) = (dt.into(), POOL, true);
        (self.cursor, self.veterans) = (0, self.glides.len());
        self.forecast.begin_frame(self.veterans);
    }

    /// Plays on until something needs game code, or until the frame's actions are done.
    /// Outside a frame it only delivers what [`finish`](Self::finish) and [`seek`](Self::seek) have left.
    pub fn next_cue(&mut self, tree: &mut Tree, warnings: &mut Warnings) -> Option<Cue> {
        loop {
            if let Some(cue) = self.cues.pop_front() {
                return Some(cue);
            }
            self.make_room(tree);
            if self.pool > 0
                && let Some(id) = self.urgent.pop_front()
            {
                self.hurry(id, tree);
            } else if let Some(suspended) = self.suspended.take() {
                self.resume(suspended, tree, warnings);
            } else if self.stepping && self.glide_on(tree) {
                self.walk_cursor(tree, warnings);
            } else {
                (self.stepping, tree.journal.clock) = (false, None);
                return None;
            }
        }
    }

    pub(super) fn make_room(&mut self, tree: &Tree) {
        if self.exact.len() < tree.capacity() && !self.runs.is_empty() {
            self.exact.resize(tree.capacity(), Exact::default());
            self.first.resize(tree.capacity(), NONE);
        }
    }

    /// Steps actions until the cursor is on one that has to be walked. Returns whether there is one.
    fn glide_on(&mut self, tree: &mut Tree) -> bool {
        while self.cursor < self.veterans {
            let mut end = self.veterans;
            if let Some(turn) = self.throngs.turns.pop() {
                self.cursor = turn as usize;
                if self.throngs.turns.is_empty() {
                    continue;
                }
                end = self.cursor + 1;
            } else if let Some(throng) = self.throngs.next(self.cursor) {
                end = throng.start;
                if end == self.cursor {
                    self.throngs.step(throng, &mut self.glides, self.dt, tree.nodes_mut(), &mut self.exact);
                    self.forecast
                        .replace(self.throngs.turns[1..].iter().rev().map(|&place| self.glides[place as usize].run));
                    continue;
                }
            }
            let glides = &mut self.glides[self.cursor..end];
            self.cursor +=
                glide_all(glides, self.dt, &mut tree.nodes_mut(), &mut self.exact, &self.extras, &mut self.forecast);
            let Some(glide) = self.glides[..end].get_mut(self.cursor) else { continue };
            self.forecast.meet(&self.tapes, &self.runs);
            let (mut stage, mut fuel) = (Stage { tree, exact: &mut self.exact, cues: &mut self.cues }, FREE_FUEL);
            let mut roll = |glide: &mut Glide| {
                self.tapes[glide.run as usize].roll(reach(glide.time), glide, &mut stage, &mut self.extras, &mut fuel)
            };
            if !glide.taped || roll(glide) != Rolled::Playing {
                return true;
            }
            self.cursor += 1;
        }
        self.throngs.turns.clear();
        while self.glides.get(self.cursor).is_some_and(|glide| glide.rate == 0.0) {
            self.cursor += 1;
        }
        self.cursor < self.glides.len()
    }

    fn walk_cursor(&mut self, tree: &mut Tree, warnings: &mut Warnings) {
        let slot = self.glides[self.cursor].run;
        let run = &mut self.runs[slot as usize];
        let free = FREE_FUEL + FREE_FUEL_A_SLOT * i64::from(run.action.slots);
        let drawn = self.pool.clamp(0, if run.behind { TRICKLE } else { MOST_FUEL });
        // An action started in this frame gets nothing free, or a chain of them that takes no time would never end.
        self.fuel = drawn + if self.cursor < self.veterans { free } else { -1 };
        self.pool -= drawn;
        run.unsettled |= std::mem::take(&mut run.polls);
        self.walk(slot, drawn, tree, warnings);
    }

    fn resume(&mut self, suspended: Suspended, tree: &mut Tree, warnings: &mut Warnings) {
        let Some(slot) = self.slot(suspended.id, tree) else { return self.pass_cursor(MOST_FUEL) };
        let (run, glide) = (&self.runs[slot as usize], &mut self.glides[self.cursor]);
        if glide.rate != suspended.rate && glide.time == suspended.time {
            glide.time = run.now + suspended.left * f64::from(glide.rate);
        }
        if glide.rate == 0.0 { self.pass_cursor(MOST_FUEL) } else { self.walk(slot, MOST_FUEL, tree, warnings) }
    }

    /// Moves to the next action, giving back what this one has left of at most `drawn`.
    fn pass_cursor(&mut self, drawn: i64) {
        self.pool = POOL.min(self.pool + self.fuel.clamp(0, drawn));
        self.cursor += 1;
    }

    fn walk(&mut self, slot: u32, drawn: i64, tree: &mut Tree, warnings: &mut Warnings) {
        let id = self.id(slot, tree);
        let outcome = self.play(slot, tree);
        let (run, glide) = (&mut self.runs[slot as usize], &self.glides[self.cursor]);
        run.behind = matches!(outcome, Outcome::OutOfFuel);
        match outcome {
            Outcome::Done => {}
            Outcome::Cue => {
                let left = (glide.time - run.now) / f64::from(glide.rate);
                self.suspended = Some(Suspended { id, time: glide.time, left, rate: glide.rate });
                return;
            }
            Outcome::OutOfFuel => warnings.once("action budget", || {
                format!("{:?} on {:?} has more to do than one frame allows; the rest is deferred", run.action, run.node)
            }),
        }
        self.pass_cursor(drawn);
    }

    pub(super) fn id(&self, slot: u32, tree: &Tree) -> ActionId {
        ActionId { slot, generation: self.runs[slot as usize].generation, scene: tree.id(ROOT).scene }
    }

    pub(super) fn slot(&self, id: ActionId, tree: &Tree) -> Option<u32> {
        (self.runs.get(id.slot as usize).is_some() && self.id(id.slot, tree) == id).then_some(id.slot)
    }

    /// Lends out an action's timeline, for a walk that needs nothing else of the runner.
    pub(super) fn with_timeline(&mut self, slot: u32, tree: &mut Tree, walk: impl FnOnce(&mut Timeline, Place)) {
        self.make_room(tree);
        let (id, run) = (self.id(slot, tree), &mut self.runs[slot as usize]);
        run.states.resize(run.action.slots as usize, State::default());
        let mut stage = Stage { tree, exact: &mut self.exact, cues: &mut self.cues };
        let mut timeline = Timeline::new(id, run.node, &mut run.states, &mut run.findings, &mut stage, self.frame, 0);
        walk(&mut timeline, Place::root(&run.action, run.node));
    }

    /// Takes an action from boundary to boundary, up to the time on its clock.
    pub(super) fn play(&mut self, slot: u32, tree: &mut Tree) -> Outcome {
        let run = &mut self.runs[slot as usize];
        let (glide, tape) = (&mut self.glides[run.glide as usize], &mut self.tapes[slot as usize]);
        if !glide.taped {
            return self.play_timeline(slot, tree);
        }
        let goal = if run.finishing { f64::MAX } else { reach(glide.time) };
        let mut stage = Stage { tree, exact: &mut self.exact, cues: &mut self.cues };
        match tape.roll(goal, glide, &mut stage, &mut self.extras, &mut self.fuel) {
            Rolled::Playing => {}
            Rolled::Ended => self.end(slot),
            Rolled::OutOfFuel => {
                run.now = tape.begin();
                return Outcome::OutOfFuel;
            }
        }
        Outcome::Done
    }

    fn play_timeline(&mut self, slot: u32, tree: &mut Tree) -> Outcome {
        let (id, run) = (self.id(slot, tree), &mut self.runs[slot as usize]);
        let glide = &mut self.glides[run.glide as usize];
        if let Some(mover) = run.mover.take()
            && let Body::Leaf(leaf) = &mut run.states[mover as usize].body
        {
            leaf.progress = glide.progress;
        }
        glide.until = f64::NEG_INFINITY;
        let (goal, cues) = (if run.finishing { f64::MAX } else { reach(glide.time) }, self.cues.len());
        let frame = (self.stepping && !run.finishing).then_some(self.dt * f64::from(glide.rate));
        let mut stage = Stage { tree, exact: &mut self.exact, cues: &mut self.cues };
        let mut timeline =
            Timeline::new(id, run.node, &mut run.states, &mut run.findings, &mut stage, self.frame, self.fuel);
        let root = Place::root(&run.action, run.node);

        let mut ended = false;
        let outcome = loop {
            run.seeking = run.seeking.filter(|&until| run.now <= until);
            timeline.mode = match (run.seeking, run.finishing) {
                (Some(_), _) => Mode::Seeking,
                (None, true) => Mode::Finishing,
                (None, false) => Mode::Playing,
            };
            if let (Some(frame), None) = (frame, run.seeking) {
                let passed = 1.0 - (glide.time - run.now) / frame;
                timeline.stage.tree.journal.clock = Some(if passed > 0.0 { passed.min(1.0) as f32 } else { 0.0 });
            }
            if timeline.stage.cues.len() > cues && run.seeking.is_none() {
                break Outcome::Cue;
            } else if timeline.fuel < 0 {
                break Outcome::OutOfFuel;
            } else if run.unsettled {
                match timeline.settle(root, run.now, Way::Forward) {
                    Err(Halt::Cue) => break Outcome::Cue,
                    Err(Halt::OutOfFuel) => break Outcome::OutOfFuel,
                    // An action that is sought to its end lives on until its next step, so it can be sought again.
                    Ok(true) => {
                        ended = run.seeking.take().is_none();
                        break Outcome::Done;
                    }
                    Ok(false) => run.unsettled = false,
                }
                run.horizon = timeline.horizon(root, run.now, Way::Forward).unwrap_or(f64::INFINITY);
            } else if run.horizon <= goal {
                (run.now, run.unsettled) = (run.horizon, true);
                timeline.advance(root, run.now, Way::Forward);
            } else if run.finishing {
                ended = true;
                break Outcome::Done;
            } else if glide.time > run.now {
                run.now = glide.time;
                timeline.advance(root, run.now, Way::Forward);
            } else {
                run.seeking = None;
                if !(run.polls || timeline.polls)
                    && let Some(plan) = timeline.plan(root, glide, run.horizon)
                {
                    run.mover = plan.mover;
                    *glide = plan.into_glide(&mut self.extras);
                }
                break Outcome::Done;
            }
        };
        (self.fuel, run.asking, run.polls) = (timeline.fuel, timeline.asking, run.polls || timeline.polls);
        if ended {
            self.end(slot);
        }
        outcome
    }
}

impl<'a, 'b> Timeline<'a, 'b> {
    fn new(
        id: ActionId,
        owner: NodeId,
        states: &'a mut [State],
        findings: &'a mut Findings,
        stage: &'a mut Stage<'b>,
        frame: u32,
        fuel: i64,
    ) -> Self {
        let frame = NonZeroU32::new(frame).unwrap_or(NonZeroU32::MAX);
        Self { states, stage, findings, id, owner, mode: Mode::Playing, frame, fuel, polls: false, asking: None }
    }
}

//! All the running actions of a scene, stepped in the order that they were started.

use std::collections::VecDeque;
use std::num::NonZeroU32;

use super::access::{InitialValues, PrecisePose, PropertyAccess};
use super::fast::baked::{BakedAction, BakedStatus, Stage};
use super::fast::baking::Reels;
use super::fast::parallel::ParallelRanges;
use super::fast::prefetch::Prefetch;
use super::fast::segment::{ActiveSegment, Extra, Motion};
use super::running::{RunningAction, reach};
use super::slice_clock::SliceClock;
use super::state::{Cursor, Progress, State, Way};
use super::timeline::{Halt, PlayMode, Timeline};
use super::{ActionId, Request};
use crate::base::fast_paths::FastPath;
use crate::base::report::Warnings;
use crate::scene::tree::{NONE, NodeId, NodesMut, ROOT, Tree};

/// The budget, in visits to a part of an action. Every action gets a little in each frame, which covers ordinary
/// use. More comes out of a pool, and an action that is already behind gets only a trickle from it.
const FREE_BUDGET: i64 = 400;
const FREE_BUDGET_A_SLOT: i64 = 16;
pub(super) const MOST_BUDGET: i64 = 16_000_000;
const TRICKLE: i64 = 250_000;
const POOL: i64 = 32_000_000;

/// The action under the cursor, while it is stopped for a request.
#[derive(Clone, Copy)]
pub(crate) struct Suspended {
    pub id: ActionId,
    /// The action's clock at the end of the frame, and how many seconds of the frame remain.
    pub time: f64,
    pub left: f64,
    /// The rate that `time` was worked out with.
    pub rate: f32,
}

#[derive(Default)]
pub(crate) struct Runner {
    pub(super) segments: Vec<ActiveSegment>,
    pub(super) motions: Vec<Motion>,
    pub(super) extras: Vec<Extra>,
    pub(super) runs: Vec<RunningAction>,
    /// By slot, like `runs`.
    pub(super) baked_actions: Vec<BakedAction>,
    pub(super) reels: Reels,
    pub(super) free: Vec<u32>,
    /// How many of `segments` have ended.
    pub(super) ended: usize,
    /// By node slot: its first action.
    pub(super) first: Vec<u32>,
    pub(super) precise: Vec<PrecisePose>,
    pub(super) requests: VecDeque<Request>,
    /// Actions that were told to finish and have stopped for a request on the way.
    pub(super) urgent: VecDeque<ActionId>,
    /// Whether any node has ever been paused or had its speed set.
    pub(super) paced: bool,
    /// Slots of removed nodes whose actions have yet to be stopped.
    pub(super) removed: Vec<u32>,
    pub(super) rate_stack: Vec<(u32, f32)>,
    pub(super) suspended: Option<Suspended>,
    pub(super) stepping: bool,
    pub(super) budget: i64,
    pub(super) pool: i64,
    pub(super) parallel: ParallelRanges,
    prefetch: Prefetch,
    frame: u32,
    dt: f64,
    cursor: usize,
    /// Actions from here on were started during this frame, and already have their share of it.
    started_before_frame: usize,
}

/// Moves clocks on, and steps the actions, until one comes to a boundary. Returns how many were before that one.
#[inline(never)]
fn step_segments(
    (segments, motions): (&mut [ActiveSegment], &mut [Motion]),
    dt: f64,
    nodes: &mut NodesMut,
    precise: &mut [PrecisePose],
    extras: &[Extra],
    prefetch: &mut Prefetch,
) -> usize {
    let ((soon, noted), mut count, mut stepped) = (prefetch.room(), 0, segments.len());
    for (at, (segment, motion)) in segments.iter_mut().zip(motions).enumerate() {
        let step = dt * f64::from(segment.rate);
        let time = segment.time + step;
        if time >= segment.until && segment.rate != 0.0 {
            (segment.time, stepped) = (time, at);
            break;
        } else if time > segment.time {
            segment.time = time;
            segment.step(motion, nodes, precise, extras);
            soon[count] = segment.run;
            count += usize::from(time + step >= segment.until);
        }
    }
    *noted += count;
    stepped
}

/// Moves the clocks of actions on for as long as they [only wait](ActiveSegment::only_waits), as a crowd's animations do. Those that
/// come to a boundary are left for their [turns](ParallelRanges::turns), so the loop has no branch to mispredict.
#[inline(never)]
fn step_waits(segments: &mut [ActiveSegment], first: usize, dt: f64, turns: &mut Vec<u32>, prefetch: &mut Prefetch) {
    // They are still in the processor's cache when their turns come.
    const MOST: usize = 256;
    let ((soon, noted), mut due) = (prefetch.room(), [(0, 0.0); MOST]);
    let (mut count, mut soon_count, mut due_count) = (0, 0, 0);
    while count < MOST
        && let Some(segment) = segments.get_mut(count).filter(|segment| segment.only_waits())
    {
        let step = (dt * f64::from(segment.rate)).max(0.0);
        (due[due_count % MOST], soon[soon_count]) = ((count, segment.time), segment.run);
        segment.time += step;
        // One that is paused must never count, and its boundary may be behind it.
        let until = if segment.rate == 0.0 { f64::NAN } else { segment.until };
        let (is_due, is_due_soon) = (usize::from(segment.time >= until), usize::from(segment.time + step >= until));
        (due_count, soon_count, count) = (due_count + is_due, soon_count + is_due_soon - is_due, count + 1);
        crate::base::prefetch::item(segments, count + 96);
    }
    *noted += soon_count;
    turns.push((first + count) as u32);
    for &(at, time) in due[..due_count].iter().rev() {
        segments[at].time = time;
        turns.push((first + at) as u32);
    }
}

pub(crate) enum PlayStatus {
    /// The action is where its clock says, or has ended.
    Done,
    Request,
    OverBudget,
}

impl Runner {
    /// Starts on a frame, which is played in one slice or in several.
    pub fn begin_frame(&mut self) {
        self.frame = self.frame.wrapping_add(1);
        self.pool = POOL;
    }

    pub fn begin_slice(&mut self, seconds: f64) {
        if self.ended * 4 > self.segments.len() {
            let mut are_running = self.segments.iter().map(|segment| segment.run != NONE);
            self.motions.retain(|_| are_running.next() == Some(true));
            self.segments.retain(|segment| segment.run != NONE);
            self.segments
                .iter()
                .enumerate()
                .for_each(|(at, segment)| self.runs[segment.run as usize].segment = at as u32);
            self.ended = 0;
            self.parallel.forget();
        }
        self.parallel.survey(&self.segments);
        self.dt = seconds;
        self.stepping = true;
        self.cursor = 0;
        self.started_before_frame = self.segments.len();
        self.prefetch.begin_frame(self.started_before_frame);
    }

    /// Plays on until something needs game code, or until the frame's actions are done.
    /// Outside a frame it only delivers what [`finish`](Self::finish) and [`seek`](Self::seek) have left.
    pub fn next_request(&mut self, tree: &mut Tree, warnings: &mut Warnings) -> Option<Request> {
        loop {
            if let Some(request) = self.requests.pop_front() {
                return Some(request);
            }
            self.make_room(tree);
            if self.pool > 0
                && let Some(id) = self.urgent.pop_front()
            {
                self.hurry(id, tree);
            } else if let Some(suspended) = self.suspended.take() {
                self.resume(suspended, tree, warnings);
            } else if self.stepping && self.step_until_boundary(tree) {
                self.walk_cursor(tree, warnings);
            } else {
                self.stepping = false;
                tree.change_log.clock = None;
                return None;
            }
        }
    }

    pub(super) fn make_room(&mut self, tree: &Tree) {
        if self.precise.len() < tree.capacity() && !self.runs.is_empty() {
            self.precise.resize(tree.capacity(), PrecisePose::default());
            self.first.resize(tree.capacity(), NONE);
        }
    }

    /// Steps actions until the cursor is on one that has to be walked. Returns whether there is one.
    fn step_until_boundary(&mut self, tree: &mut Tree) -> bool {
        while self.cursor < self.started_before_frame {
            let Some(end) = self.end_of_serial_work(tree) else { continue };
            let segments = (&mut self.segments[self.cursor..end], &mut self.motions[self.cursor..end]);
            let nodes = &mut tree.nodes_mut();
            self.cursor += step_segments(segments, self.dt, nodes, &mut self.precise, &self.extras, &mut self.prefetch);
            if self.cursor < end {
                self.prefetch.at_boundary(&self.baked_actions, &self.runs, tree);
                if !self.cross_baked_boundaries(tree) {
                    return true;
                }
                self.cursor += 1;
            }
        }
        self.parallel.turns.clear();
        while self.segments.get(self.cursor).is_some_and(|segment| segment.rate == 0.0) {
            self.cursor += 1;
        }
        self.cursor < self.segments.len()
    }

    /// Where the actions end that this thread is to step next, from the cursor. At a range that threads can share, it
    /// steps that range, or moves the cursor past it, and returns `None`.
    #[inline(always)]
    fn end_of_serial_work(&mut self, tree: &mut Tree) -> Option<usize> {
        if let Some(turn) = self.parallel.turns.pop() {
            self.cursor = turn as usize;
            // The last of the turns is where the range ends.
            return (!self.parallel.turns.is_empty()).then_some(self.cursor + 1);
        }
        match self.parallel.next(self.cursor).filter(|_| tree.fast_paths.allows(FastPath::ParallelActions)) {
            Some(range) if range.start == self.cursor => {
                tree.fast_paths.count(FastPath::ParallelActions, true);
                self.parallel.step(
                    range,
                    (&mut self.segments, &mut self.motions),
                    self.dt,
                    tree.nodes_mut(),
                    &mut self.precise,
                );
                let left = self.parallel.turns[1..].iter().rev();
                self.prefetch.replace(left.map(|&place| self.segments[place as usize].run));
                None
            }
            range => {
                let end = range.map_or(self.started_before_frame, |range| range.start);
                let ahead = &mut self.segments[self.cursor..end];
                if ahead.first_chunk::<4>().is_none_or(|first| !first.iter().all(ActiveSegment::only_waits)) {
                    return Some(end);
                }
                step_waits(ahead, self.cursor, self.dt, &mut self.parallel.turns, &mut self.prefetch);
                None
            }
        }
    }

    /// Takes the action under the cursor up to its clock, if it is baked. Returns whether that was all it needed.
    #[inline(always)]
    fn cross_baked_boundaries(&mut self, tree: &mut Tree) -> bool {
        let segment = &mut self.segments[self.cursor];
        if !segment.is_baked {
            return false;
        }
        let access = &mut PropertyAccess { tree, precise: &mut self.precise, requests: &mut self.requests };
        let (slot, goal) = (segment.run as usize, reach(segment.time));
        let motion = &mut self.motions[self.cursor];
        let stage = &mut Stage { segment, motion, found: &mut self.runs[slot].found, access, extras: &mut self.extras };
        self.baked_actions[slot].advance(goal, stage, &mut { FREE_BUDGET }) == BakedStatus::Playing
    }

    fn walk_cursor(&mut self, tree: &mut Tree, warnings: &mut Warnings) {
        let slot = self.segments[self.cursor].run;
        let run = &mut self.runs[slot as usize];
        let free = FREE_BUDGET + FREE_BUDGET_A_SLOT * i64::from(run.action.slots);
        let drawn = self.pool.clamp(0, if run.behind { TRICKLE } else { MOST_BUDGET });
        // An action started in this frame gets nothing free, or a chain of them that takes no time would never end.
        self.budget = drawn + if self.cursor < self.started_before_frame { free } else { -1 };
        self.pool -= drawn;
        run.has_due |= std::mem::take(&mut run.polls);
        self.walk(slot, drawn, tree, warnings);
    }

    fn resume(&mut self, suspended: Suspended, tree: &mut Tree, warnings: &mut Warnings) {
        let Some(slot) = self.slot(suspended.id, tree) else { return self.pass_cursor(MOST_BUDGET) };
        let (run, segment) = (&self.runs[slot as usize], &mut self.segments[self.cursor]);
        if segment.rate != suspended.rate && segment.time == suspended.time {
            segment.time = run.now + suspended.left * f64::from(segment.rate);
        }
        if segment.rate == 0.0 { self.pass_cursor(MOST_BUDGET) } else { self.walk(slot, MOST_BUDGET, tree, warnings) }
    }

    /// Moves to the next action, giving back what this one has left of at most `drawn`.
    fn pass_cursor(&mut self, drawn: i64) {
        self.pool = POOL.min(self.pool + self.budget.clamp(0, drawn));
        self.cursor += 1;
    }

    fn walk(&mut self, slot: u32, drawn: i64, tree: &mut Tree, warnings: &mut Warnings) {
        let id = self.id(slot, tree);
        let outcome = self.play(slot, tree);
        let (run, segment) = (&mut self.runs[slot as usize], &self.segments[self.cursor]);
        run.behind = matches!(outcome, PlayStatus::OverBudget);
        match outcome {
            PlayStatus::Done => {}
            PlayStatus::Request => {
                let left = (segment.time - run.now) / f64::from(segment.rate);
                self.suspended = Some(Suspended { id, time: segment.time, left, rate: segment.rate });
                return;
            }
            PlayStatus::OverBudget => warnings.once("action budget", || {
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
    pub(super) fn with_timeline(&mut self, slot: u32, tree: &mut Tree, walk: impl FnOnce(&mut Timeline, Cursor)) {
        self.make_room(tree);
        let (id, run) = (self.id(slot, tree), &mut self.runs[slot as usize]);
        run.states.resize(run.action.slots as usize, State::default());
        let mut access = PropertyAccess { tree, precise: &mut self.precise, requests: &mut self.requests };
        let mut timeline = Timeline::new(id, run.node, &mut run.states, &mut run.initial, &mut access, self.frame, 0);
        walk(&mut timeline, Cursor::root(&run.action, run.node));
    }

    /// Takes an action from boundary to boundary, up to the time on its clock.
    pub(super) fn play(&mut self, slot: u32, tree: &mut Tree) -> PlayStatus {
        let run = &mut self.runs[slot as usize];
        let (segment, baked) = (&mut self.segments[run.segment as usize], &mut self.baked_actions[slot as usize]);
        if !segment.is_baked {
            return self.play_timeline(slot, tree);
        }
        let goal = if run.finishing { f64::MAX } else { reach(segment.time) };
        let access = &mut PropertyAccess { tree, precise: &mut self.precise, requests: &mut self.requests };
        let motion = &mut self.motions[run.segment as usize];
        let stage = &mut Stage { segment, motion, found: &mut run.found, access, extras: &mut self.extras };
        match baked.advance(goal, stage, &mut self.budget) {
            BakedStatus::Playing => {}
            BakedStatus::Ended => self.end(slot),
            BakedStatus::OverBudget => {
                run.now = baked.begin();
                return PlayStatus::OverBudget;
            }
        }
        PlayStatus::Done
    }

    fn play_timeline(&mut self, slot: u32, tree: &mut Tree) -> PlayStatus {
        let (id, run) = (self.id(slot, tree), &mut self.runs[slot as usize]);
        let (segment, motion) = (&mut self.segments[run.segment as usize], &mut self.motions[run.segment as usize]);
        if let Some(mover) = run.mover.take()
            && let Progress::Leaf(leaf) = &mut run.states[mover as usize].progress
        {
            leaf.progress = motion.progress;
        }
        segment.until = f64::NEG_INFINITY;
        let goal = if run.finishing { f64::MAX } else { reach(segment.time) };
        let requests = self.requests.len();
        let frame = (self.stepping && !run.finishing).then_some(self.dt * f64::from(segment.rate));
        let mut access = PropertyAccess { tree, precise: &mut self.precise, requests: &mut self.requests };
        let mut timeline =
            Timeline::new(id, run.node, &mut run.states, &mut run.initial, &mut access, self.frame, self.budget);
        let root = Cursor::root(&run.action, run.node);

        timeline.is_muted = run.is_muted;
        let mut ended = false;
        let outcome = loop {
            run.seeking = run.seeking.filter(|&until| run.now <= until);
            timeline.mode = PlayMode::of(run.seeking.is_some() || run.is_muted, run.finishing);
            let length = frame.filter(|_| run.seeking.is_none());
            timeline.slice = SliceClock { start: run.start, now: run.now, end: segment.time, length };
            if let Some(share) = timeline.slice.share() {
                timeline.access.tree.change_log.clock = Some(share);
            }
            if timeline.access.requests.len() > requests && run.seeking.is_none() {
                break PlayStatus::Request;
            } else if timeline.budget < 0 {
                break PlayStatus::OverBudget;
            } else if run.has_due {
                match timeline.fire_due(root, run.now, Way::Forward) {
                    Err(Halt::Request) => break PlayStatus::Request,
                    Err(Halt::OverBudget) => break PlayStatus::OverBudget,
                    // An action that is sought to its end lives on until its next step, so it can be sought again.
                    Ok(true) => {
                        ended = run.seeking.take().is_none();
                        break PlayStatus::Done;
                    }
                    Ok(false) => run.has_due = false,
                }
                run.next_boundary = timeline.next_boundary(root, run.now, Way::Forward).unwrap_or(f64::INFINITY);
            } else if run.next_boundary <= goal {
                let spawn = timeline.lone_separate_spawn(root).filter(|_| !run.is_muted && run.seeking.is_none());
                run.now = match spawn.filter(|_| timeline.access.tree.fast_paths.take(FastPath::SeparateBranches, true))
                {
                    Some(spawn) => timeline.play_branches(spawn, run.now, goal).max(run.next_boundary),
                    None => run.next_boundary,
                };
                run.has_due = true;
                timeline.slice.now = run.now;
                timeline.advance(root, run.now, Way::Forward);
            } else if run.finishing {
                ended = true;
                break PlayStatus::Done;
            } else if segment.time > run.now {
                run.now = segment.time;
                timeline.slice.now = run.now;
                timeline.advance(root, run.now, Way::Forward);
            } else {
                run.seeking = None;
                if !(run.polls || timeline.polls || run.is_muted)
                    && timeline.access.tree.fast_paths.allows(FastPath::ActionSegments)
                    && let Some(plan) = timeline.plan(root, segment, run.next_boundary)
                {
                    timeline.access.tree.fast_paths.count(FastPath::ActionSegments, true);
                    run.mover = plan.mover;
                    (*segment, *motion) = plan.into_segment(&mut self.extras);
                }
                break PlayStatus::Done;
            }
        };
        self.budget = timeline.budget;
        run.asking = timeline.asking;
        run.polls |= timeline.polls;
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
        initial: &'a mut InitialValues,
        access: &'a mut PropertyAccess<'b>,
        frame: u32,
        budget: i64,
    ) -> Self {
        let frame = NonZeroU32::new(frame).unwrap_or(NonZeroU32::MAX);
        Self {
            states,
            access,
            initial,
            id,
            owner,
            mode: PlayMode::Playing,
            is_muted: false,
            frame,
            budget,
            polls: false,
            asking: None,
            slice: SliceClock::default(),
        }
    }
}

//! Walks the structure of one running action.
//!
//! Three walks take it through time. `next_boundary` looks ahead, `advance` writes every live leaf at a time no
//! later than that, and `fire_due` makes the changes that are due there: ending, starting and firing. Because all
//! branches stop at every boundary, the result does not depend on how time was cut into frames. Because all state is in
//! the slots, a `fire_due` that stops for a callback is resumed by simply running it again.
//!
//! Times are absolute, and a boundary is always computed by the same sum, so they are compared exactly. Only an ease
//! or a `Speed` gives its child another clock; see `time_map`.

use super::access::{InitialValue, InitialValues, NodeProperty, PropertyAccess};
use super::frames::{self, SpriteImage};
use super::leaf::LeafState;
use super::slice_clock::SliceClock;
use super::state::{ChildClock, Cursor, Progress, Series, State, Way};
use super::{ActionId, Request, RequestKind};
use crate::scene::action::{Action, ActionKind, Leaf};
use crate::scene::tree::NodeId;

/// What a callback costs against the budget, in visits to a part of an action.
const REQUEST_COST: i64 = 160;

/// Why a `fire_due` stopped early.
pub(crate) enum Halt {
    Request,
    OverBudget,
}

/// Whether the action has got to its end, or to its start when going backward.
pub(crate) type Fired = Result<bool, Halt>;

/// What to do about callbacks and waits.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum PlayMode {
    Playing,
    /// Callbacks and removals are passed over, and waits end at once.
    Seeking,
    /// Waits end at once, and endless loops end with their pass.
    Finishing,
}

impl PlayMode {
    pub fn of(is_seeking: bool, is_finishing: bool) -> Self {
        match (is_seeking, is_finishing) {
            (true, _) => Self::Seeking,
            (false, true) => Self::Finishing,
            (false, false) => Self::Playing,
        }
    }
}

pub(crate) struct Timeline<'a, 'b> {
    pub states: &'a mut [State],
    pub access: &'a mut PropertyAccess<'b>,
    pub initial: &'a mut InitialValues,
    pub id: ActionId,
    pub owner: NodeId,
    pub mode: PlayMode,
    /// Whether it moves nothing but the animations of skeletons that it has already started.
    pub is_muted: bool,
    pub frame: std::num::NonZeroU32,
    /// Visits that the action may still make in this frame.
    pub budget: i64,
    /// Set when something wants a `fire_due` in the next frame, whatever the time.
    pub polls: bool,
    /// The slot of the wait that has just asked.
    pub asking: Option<u32>,
    pub slice: SliceClock,
}

impl Timeline<'_, '_> {
    pub fn series(&self, at: Cursor) -> Series {
        if let Progress::Series(series) = self.states[at.slot].progress {
            series
        } else {
            unreachable!("started as a series")
        }
    }

    pub fn request(&mut self, at: Cursor, kind: RequestKind) {
        self.budget -= REQUEST_COST;
        self.access.requests.push_back(Request { action: self.id, node: at.node, kind });
    }

    /// Calls `visit` on the children that are in play, in order.
    #[inline(always)]
    pub fn each_live<'p>(&mut self, at: Cursor<'p>, mut visit: impl FnMut(&mut Self, Cursor<'p>)) {
        match &at.action.kind {
            ActionKind::Sequence(_) | ActionKind::Repeat(..) | ActionKind::Forever(_) => {
                visit(self, at.step(self.series(at)))
            }
            ActionKind::Spawn(children) => {
                for branch in at.branches(children) {
                    if !self.states[branch.slot].resting {
                        visit(self, branch);
                    }
                }
            }
            ActionKind::Target(child, node) => visit(self, Cursor { node: *node, ..at.child(child, 0) }),
            ActionKind::Speed(..) | ActionKind::Ease(_) => visit(self, at.clocked_child()),
            ActionKind::Leaf(_) | ActionKind::Wait(_) | ActionKind::Refused(_) => {}
        }
    }

    /// Starts an action at a time. Its first leaves read their starting values, but write nothing yet.
    pub fn start(&mut self, at: Cursor, time: f64) {
        self.budget -= 1;
        self.states[at.slot] = State { begin: time, ..State::default() };
        match &at.action.kind {
            ActionKind::Leaf(leaf) => {
                self.states[at.slot].progress = Progress::Leaf(self.read_start(at, leaf));
                // A skeleton's layer changes hands at once, so that the action which had it plays no further.
                if let Leaf::Skeleton(stretch) = leaf {
                    self.pose_skeleton(at, stretch, None);
                }
            }
            ActionKind::Sequence(children) => self.start_series(at, &children[0], time),
            ActionKind::Repeat(child, _) | ActionKind::Forever(child) => self.start_series(at, child, time),
            ActionKind::Spawn(children) => at.branches(children).for_each(|branch| self.start(branch, time)),
            ActionKind::Target(..) => self.each_live(at, |this, child| this.start(child, time)),
            ActionKind::Speed(..) | ActionKind::Ease(_) => {
                self.states[at.slot].progress = Progress::ChildClock(ChildClock::default());
                self.start(at.clocked_child(), 0.0);
            }
            ActionKind::Wait(_) | ActionKind::Refused(_) => {}
        }
    }

    fn start_series(&mut self, at: Cursor, first: &Action, time: f64) {
        self.states[at.slot].progress = Progress::Series(Series::default());
        self.start(at.child(first, 0), time);
    }

    fn read_start(&mut self, at: Cursor, leaf: &Leaf) -> LeafState {
        let Some(index) = self.access.tree.index(at.node) else { return LeafState::default() };
        let (state, is_own) = (LeafState::new(leaf, self.access, index), at.node == self.owner);
        if let Some(property) = leaf.property() {
            self.initial.note(at.node, is_own, InitialValue::Value(property, state.from));
        }
        if let Leaf::Animate(_) = leaf {
            self.initial.note(at.node, is_own, InitialValue::SpriteImage(SpriteImage::of(self.access.tree, index)));
        }
        if leaf.faces() {
            self.initial.note(
                at.node,
                is_own,
                InitialValue::Value(NodeProperty::Rotation, glam::DVec3::X * state.from.z),
            );
        }
        if let Leaf::Tween { callback, backwards } = leaf {
            self.initial.note(at.node, is_own, InitialValue::Tween(callback.clone(), u8::from(*backwards).into()));
        }
        state
    }

    /// Writes every live leaf as it is at a time that is not past the next boundary.
    pub fn advance(&mut self, at: Cursor, time: f64, way: Way) {
        self.budget -= 1;
        match &at.action.kind {
            ActionKind::Leaf(leaf) if at.action.duration > 0.0 => self.apply(at, leaf, time),
            ActionKind::Speed(..) | ActionKind::Ease(_) => self.advance_child_clock(at, time, way),
            _ => self.each_live(at, |this, child| this.advance(child, time, way)),
        }
    }

    fn apply(&mut self, at: Cursor, leaf: &Leaf, time: f64) {
        if self.is_muted && !matches!(leaf, Leaf::Skeleton(_)) {
            return;
        }
        let (duration, state) = (at.action.duration, &mut self.states[at.slot]);
        let (Some(index), Progress::Leaf(live)) = (self.access.tree.index(at.node), &mut state.progress) else {
            return;
        };
        let progress = (time - state.begin) / duration;
        let progress = if time == state.begin + duration || (progress - 1.0).abs() < 1e-12 { 1.0 } else { progress };
        let progress = if duration == 0.0 { 1.0 } else { progress };
        // Starting on a route, and whatever takes no time, is a jump for colliders.
        if !live.applied && (duration == 0.0 || matches!(leaf, Leaf::Spline { .. } | Leaf::Follow { .. })) {
            let recording = self.access.tree.begin_teleports();
            live.apply(leaf, duration, progress, self.access, index);
            self.access.tree.end_teleports(recording);
        } else {
            live.apply(leaf, duration, progress, self.access, index);
        }
        if let Leaf::Tween { callback, backwards } = leaf {
            self.request(
                at,
                RequestKind::Tween(callback.clone(), if *backwards { 1.0 - progress } else { progress } as f32),
            );
        } else if let Leaf::Skeleton(stretch) = leaf {
            self.pose_skeleton(at, stretch, Some(progress));
        }
    }

    /// The time of the next boundary, which may be the present.
    pub fn next_boundary(&mut self, at: Cursor, time: f64, way: Way) -> Option<f64> {
        self.budget -= 1;
        let begin = self.states[at.slot].begin;
        let mut soonest: Option<f64> = None;
        let mut consider =
            |next: Option<f64>| soonest = soonest.into_iter().chain(next).reduce(|a, b| way.sooner(a, b));
        match &at.action.kind {
            ActionKind::Leaf(_) => {
                let goal = if way == Way::Forward { begin + at.action.duration } else { begin };
                return (!way.reached(time, goal)).then_some(goal);
            }
            ActionKind::Speed(..) | ActionKind::Ease(_) => return self.next_child_boundary(at, time, way),
            ActionKind::Sequence(_) | ActionKind::Repeat(..) if at.kept => {
                // When a curve has just turned, the step may already be at the end that it now heads for.
                let series = self.series(at);
                let more = if way == Way::Forward { !at.is_last(series) } else { series.step > 0 };
                return self.next_boundary(at.step(series), time, way).or(more.then_some(time));
            }
            ActionKind::Spawn(children) if way == Way::Backward => {
                let resting = at.branches(children).filter(|branch| self.states[branch.slot].resting);
                resting.for_each(|branch| consider(Some(time.min(begin + branch.action.duration))));
            }
            _ => {}
        }
        self.each_live(at, |this, child| consider(this.next_boundary(child, time, way)));
        soonest
    }

    /// Makes every change that is due at the time that the leaves were last advanced to.
    pub fn fire_due(&mut self, at: Cursor, time: f64, way: Way) -> Fired {
        self.budget -= 1;
        match &at.action.kind {
            ActionKind::Leaf(Leaf::Animate(step)) => {
                if let Some(index) = self.access.tree.index(at.node).filter(|_| !self.is_muted) {
                    frames::play(step, way == Way::Forward, self.access.tree, index);
                }
                let begin = self.states[at.slot].begin;
                Ok(way.reached(time, if way == Way::Forward { begin + at.action.duration } else { begin }))
            }
            ActionKind::Leaf(_) if way == Way::Backward => Ok(time <= self.states[at.slot].begin),
            ActionKind::Leaf(leaf) => self.fire_leaf(at, leaf, time),
            ActionKind::Wait(callback) => {
                let state = &mut self.states[at.slot];
                state.fired |= self.mode != PlayMode::Playing || self.access.tree.index(at.node).is_none();
                if !state.fired && state.polled.replace(self.frame) != Some(self.frame) {
                    self.asking = Some(at.slot as u32);
                    self.request(at, RequestKind::Ask(callback.clone()));
                    return Err(Halt::Request);
                }
                self.polls |= !state.fired;
                Ok(state.fired)
            }
            ActionKind::Sequence(_) | ActionKind::Repeat(..) | ActionKind::Forever(_) => {
                self.fire_series(at, time, way)
            }
            ActionKind::Spawn(children) => self.fire_spawn(at, children, time, way),
            ActionKind::Target(child, node) => self.fire_due(Cursor { node: *node, ..at.child(child, 0) }, time, way),
            ActionKind::Speed(..) => self.fire_due(at.clocked_child(), self.clock(at).inner, way),
            ActionKind::Ease(eased) => self.fire_ease(at, eased, time, way),
            ActionKind::Refused(_) => Ok(true),
        }
    }

    fn fire_leaf(&mut self, at: Cursor, leaf: &Leaf, time: f64) -> Fired {
        let requests = self.access.requests.len();
        let state = &mut self.states[at.slot];
        let end = state.begin + at.action.duration;
        match leaf {
            Leaf::Delay => {}
            Leaf::Call(_) | Leaf::RemoveSelf => {
                let due = !std::mem::replace(&mut state.fired, true) && self.mode != PlayMode::Seeking;
                if due && self.access.tree.index(at.node).is_some() {
                    self.request(
                        at,
                        if let Leaf::Call(callback) = leaf {
                            RequestKind::Call(callback.clone())
                        } else {
                            RequestKind::Remove
                        },
                    );
                }
            }
            _ if matches!(state.progress, Progress::Leaf(LeafState { applied: false, .. })) => {
                // An instant acts on what is there when its turn comes, even among the branches of a `Spawn`.
                if at.action.duration == 0.0 {
                    self.states[at.slot].progress = Progress::Leaf(self.read_start(at, leaf));
                }
                self.apply(at, leaf, time);
            }
            _ => {}
        }
        if self.access.requests.len() > requests && self.mode != PlayMode::Seeking {
            Err(Halt::Request)
        } else {
            Ok(time >= end)
        }
    }

    fn fire_series(&mut self, at: Cursor, time: f64, way: Way) -> Fired {
        let mut series = self.series(at);
        loop {
            let step = at.step(series);
            if !self.fire_due(step, time, way)? {
                return Ok(false);
            }
            let is_at_end = if way == Way::Forward { at.is_last(series) } else { series.step == 0 };
            if is_at_end {
                return Ok(true);
            }
            if self.budget < 0 {
                return Err(Halt::OverBudget);
            }
            if way == Way::Backward {
                self.leave(step);
                series.step -= 1;
                series.offset -= at.step(series).action.kept_slots;
            } else if let ActionKind::Forever(body) = &at.action.kind {
                if self.mode == PlayMode::Finishing {
                    return Ok(true);
                }
                if body.duration == 0.0 && !self.frame_has_passed(at) {
                    return Ok(false);
                }
                self.start(step, time);
            } else {
                series.step += 1;
                series.offset += if at.kept { step.action.kept_slots } else { 0 };
                if series.step > series.started {
                    series.started = series.step;
                    self.start(at.step(series), time);
                }
            }
            self.states[at.slot].progress = Progress::Series(series);
        }
    }

    /// Holds a loop of no duration back until the next frame.
    fn frame_has_passed(&mut self, at: Cursor) -> bool {
        let polled = &mut self.states[at.slot].polled;
        let passed = *polled.get_or_insert(self.frame) != self.frame;
        if passed {
            *polled = None;
        }
        self.polls |= !passed;
        passed
    }

    fn fire_spawn(&mut self, at: Cursor, children: &[Action], time: f64, way: Way) -> Fired {
        let (begin, mut all_done) = (self.states[at.slot].begin, true);
        for branch in at.branches(children) {
            if way == Way::Backward && time <= begin + branch.action.duration {
                self.states[branch.slot].resting = false;
            }
            if self.states[branch.slot].resting {
                all_done &= way == Way::Forward;
                continue;
            }
            let done = self.fire_due(branch, time, way)?;
            // The longest branches follow a curve that overshoots. Their durations are sums of `f32`s, hence the slack.
            let overshoots = at.kept && branch.action.duration >= at.action.duration * (1.0 - 1e-6);
            self.states[branch.slot].resting = done && way == Way::Forward && !overshoots;
            all_done &= done;
        }
        Ok(all_done)
    }

    /// Steps back out of an action that has been rewound to its start, or out of one that is being stopped.
    pub fn leave(&mut self, at: Cursor) {
        match &at.action.kind {
            ActionKind::Leaf(leaf) if at.undoing || leaf.is_undone_by_any_rewind(at.action.duration) => {
                let (Some(index), Progress::Leaf(live)) =
                    (self.access.tree.index(at.node), &mut self.states[at.slot].progress)
                else {
                    return;
                };
                let (was_applied, recording) = (live.applied, self.access.tree.begin_teleports());
                live.undo(leaf, at.action.duration, self.access, index);
                self.access.tree.end_teleports(recording);
                if let Leaf::Tween { callback, backwards } = leaf
                    && was_applied
                    && at.action.duration == 0.0
                {
                    self.request(at, RequestKind::Tween(callback.clone(), u8::from(*backwards).into()));
                }
            }
            ActionKind::Spawn(children) if at.kept => {
                let mut offset: u32 = children.iter().map(|child| child.kept_slots).sum();
                for child in children.iter().rev() {
                    offset -= child.kept_slots;
                    self.leave(at.child(child, offset));
                }
            }
            _ => self.each_live(at, Self::leave),
        }
    }

    /// Ends the blinks of an action that is being stopped, so that no node is left hidden by chance.
    pub fn abandon(&mut self, at: Cursor) {
        match &at.action.kind {
            ActionKind::Leaf(Leaf::Blink(_)) => self.leave(at),
            _ => self.each_live(at, Self::abandon),
        }
    }
}

//! Walks the structure of one running action.
//!
//! Three walks take it through time. `horizon` finds the next boundary, `advance` writes every live leaf at a time no
//! later than that, and `settle` makes the changes that are due there: ending, starting and firing. Because all
//! branches stop at every boundary, the result does not depend on how time was cut into frames. Because all state is in
//! the slots, a `settle` that stops for a callback is resumed by simply running it again.
//!
//! Times are absolute, and a boundary is always computed by the same sum, so they are compared exactly. Only an ease
//! or a `Speed` gives its child another clock; see `warp`.

use super::leaf::LeafState;
use super::stage::{Finding, Findings, Property, Stage};
use super::warp::Warp;
use super::{ActionId, Cue, CueKind};
use crate::scene::action::{Action, Kind, Leaf};
use crate::scene::tree::NodeId;

/// What a callback costs against the budget, in visits to a part of an action.
const CUE_COST: i64 = 160;

/// The way that a clock is running. Only under a curve does one run backwards.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Way {
    Forward,
    Backward,
}

impl Way {
    pub fn reached(self, time: f64, goal: f64) -> bool {
        if self == Self::Forward { time >= goal } else { time <= goal }
    }

    pub fn sooner(self, a: f64, b: f64) -> f64 {
        if self.reached(a, b) { b } else { a }
    }
}

/// Why a `settle` stopped early.
pub(super) enum Halt {
    Cue,
    OutOfFuel,
}

/// Whether the action has got to its end, or to its start when going backward.
pub(super) type Settled = Result<bool, Halt>;

#[derive(Clone, Copy, Default)]
pub(super) struct State {
    pub begin: f64,
    /// A branch of a `Spawn` that has ended and writes no more.
    pub resting: bool,
    /// A callback that has been made, or a wait that is over.
    pub fired: bool,
    /// The frame in which a wait last asked, or a loop of no duration last came round.
    polled: Option<std::num::NonZeroU32>,
    pub body: Body,
}

#[derive(Clone, Copy, Default)]
pub(super) enum Body {
    #[default]
    Empty,
    Leaf(LeafState),
    Series(Series),
    Warp(Warp),
}

/// Progress through a `Sequence`, `Repeat` or `RepeatForever`.
#[derive(Clone, Copy, Default)]
pub(super) struct Series {
    step: u32,
    /// The furthest step that has been started.
    started: u32,
    /// Where the step's slots are, counted from the one after the series' own.
    offset: u32,
}

/// One part of an action, with what it inherits from those around it.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub action: &'a Action,
    pub slot: usize,
    pub node: NodeId,
    /// Under a curve that can run backwards, so that what has been played keeps its state.
    pub kept: bool,
    /// Under a `PingPong`, so that going back over an instant undoes it.
    pub undoing: bool,
}

impl<'a> Place<'a> {
    pub fn root(action: &'a Action, node: NodeId) -> Self {
        Self { action, slot: 0, node, kept: false, undoing: false }
    }

    pub fn child(self, action: &'a Action, offset: u32) -> Self {
        Self { action, slot: self.slot + 1 + offset as usize, ..self }
    }

    fn branches(self, children: &'a [Action]) -> impl Iterator<Item = Self> {
        children.iter().scan(0, move |offset, child| {
            let place = self.child(child, *offset);
            *offset += if self.kept { child.kept_slots } else { child.slots };
            Some(place)
        })
    }

    fn step(self, series: Series) -> Self {
        let children = self.action.children();
        self.child(children.get(series.step as usize).unwrap_or(&children[0]), series.offset)
    }

    fn is_last(self, series: Series) -> bool {
        match &self.action.kind {
            Kind::Sequence(children) => series.step as usize + 1 == children.len(),
            Kind::Repeat(_, times) => series.step + 1 == *times,
            _ => false,
        }
    }
}

/// What to do about callbacks and waits.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Playing,
    /// Callbacks and removals are passed over, and waits end at once.
    Seeking,
    /// Waits end at once, and endless loops end with their pass.
    Finishing,
}

pub(super) struct Timeline<'a, 'b> {
    pub states: &'a mut [State],
    pub stage: &'a mut Stage<'b>,
    pub findings: &'a mut Findings,
    pub id: ActionId,
    pub owner: NodeId,
    pub mode: Mode,
    pub frame: std::num::NonZeroU32,
    /// Visits that the action may still make in this frame.
    pub fuel: i64,
    /// Set when something wants a `settle` in the next frame, whatever the time.
    pub polls: bool,
    /// The slot of the wait that has just asked.
    pub asking: Option<u32>,
}

impl Timeline<'_, '_> {
    fn series(&self, at: Place) -> Series {
        if let Body::Series(series) = self.states[at.slot].body { series } else { unreachable!("started as a series") }
    }

    fn cue(&mut self, at: Place, kind: CueKind) {
        self.fuel -= CUE_COST;
        self.stage.cues.push_back(Cue { action: self.id, node: at.node, kind });
    }

    /// Calls `visit` on the children that are in play, in order.
    #[inline(always)]
    pub fn each_live<'p>(&mut self, at: Place<'p>, mut visit: impl FnMut(&mut Self, Place<'p>)) {
        match &at.action.kind {
            Kind::Sequence(_) | Kind::Repeat(..) | Kind::Forever(_) => visit(self, at.step(self.series(at))),
            Kind::Spawn(children) => {
                for branch in at.branches(children) {
                    if !self.states[branch.slot].resting {
                        visit(self, branch);
                    }
                }
            }
            Kind::Target(child, node) => visit(self, Place { node: *node, ..at.child(child, 0) }),
            Kind::Speed(..) | Kind::Ease(_) => visit(self, at.warped()),
            Kind::Leaf(_) | Kind::Wait(_) | Kind::Refused(_) => {}
        }
    }

    /// Starts an action at a time. Its first leaves read their starting values, but write nothing yet.
    pub fn start(&mut self, at: Place, time: f64) {
        self.fuel -= 1;
        self.states[at.slot] = State { begin: time, ..State::default() };
        match &at.action.kind {
            Kind::Leaf(leaf) => self.states[at.slot].body = Body::Leaf(self.read_start(at, leaf)),
            Kind::Sequence(children) => self.start_series(at, &children[0], time),
            Kind::Repeat(child, _) | Kind::Forever(child) => self.start_series(at, child, time),
            Kind::Spawn(children) => at.branches(children).for_each(|branch| self.start(branch, time)),
            Kind::Target(..) => self.each_live(at, |this, child| this.start(child, time)),
            Kind::Speed(..) | Kind::Ease(_) => {
                self.states[at.slot].body = Body::Warp(Warp::default());
                self.start(at.warped(), 0.0);
            }
            Kind::Wait(_) | Kind::Refused(_) => {}
        }
    }

    fn start_series(&mut self, at: Place, first: &Action, time: f64) {
        self.states[at.slot].body = Body::Series(Series::default());
        self.start(at.child(first, 0), time);
    }

    fn read_start(&mut self, at: Place, leaf: &Leaf) -> LeafState {
        let Some(index) = self.stage.tree.index(at.node) else { return LeafState::default() };
        let (state, is_own) = (LeafState::new(leaf, self.stage, index), at.node == self.owner);
        if let Some(property) = leaf.property() {
            self.findings.note(at.node, is_own, Finding::Value(property, state.from));
        }
        if let Leaf::Animate(_) = leaf {
            self.findings.note(at.node, is_own, Finding::Picture(self.stage.picture(index)));
        }
        if leaf.faces() {
            self.findings.note(at.node, is_own, Finding::Value(Property::Rotation, glam::DVec3::X * state.from.z));
        }
        if let Leaf::Tween { payload, backwards } = leaf {
            self.findings.note(at.node, is_own, Finding::Tween(payload.clone(), u8::from(*backwards).into()));
        }
        state
    }

    /// Writes every live leaf as it is at a time that is not past the horizon.
    pub fn advance(&mut self, at: Place, time: f64, way: Way) {
        self.fuel -= 1;
        match &at.action.kind {
            Kind::Leaf(leaf) if at.action.duration > 0.0 => self.apply(at, leaf, time),
            Kind::Speed(..) | Kind::Ease(_) => self.advance_warp(at, time, way),
            _ => self.each_live(at, |this, child| this.advance(child, time, way)),
        }
    }

    fn apply(&mut self, at: Place, leaf: &Leaf, time: f64) {
        let (duration, state) = (at.action.duration, &mut self.states[at.slot]);
        let (Some(index), Body::Leaf(live)) = (self.stage.tree.index(at.node), &mut state.body) else { return };
        let progress = (time - state.begin) / duration;
        let progress = if time == state.begin + duration || (progress - 1.0).abs() < 1e-12 { 1.0 } else { progress };
        let progress = if duration == 0.0 { 1.0 } else { progress };
        // Starting on a route, and whatever takes no time, is a jump for colliders.
        if !live.applied && (duration == 0.0 || matches!(leaf, Leaf::Spline { .. } | Leaf::Follow { .. })) {
            let recording = self.stage.tree.begin_jumps();
            live.apply(leaf, duration, progress, self.stage, index);
            self.stage.tree.end_jumps(recording);
        } else {
            live.apply(leaf, duration, progress, self.stage, index);
        }
        if let Leaf::Tween { payload, backwards } = leaf {
            self.cue(at, CueKind::Tween(payload.clone(), if *backwards { 1.0 - progress } else { progress } as f32));
        }
    }

    /// The time of the next boundary, which may be the present.
    pub fn horizon(&mut self, at: Place, time: f64, way: Way) -> Option<f64> {
        self.fuel -= 1;
        let begin = self.states[at.slot].begin;
        let mut soonest: Option<f64> = None;
        let mut consider =
            |next: Option<f64>| soonest = soonest.into_iter().chain(next).reduce(|a, b| way.sooner(a, b));
        match &at.action.kind {
            Kind::Leaf(_) => {
                let goal = if way == Way::Forward { begin + at.action.duration } else { begin };
                return (!way.reached(time, goal)).then_some(goal);
            }
            Kind::Speed(..) | Kind::Ease(_) => return self.warp_horizon(at, time, way),
            Kind::Sequence(_) | Kind::Repeat(..) if at.kept => {
                // When a curve has just turned, the step may already be at the end that it now heads for.
                let series = self.series(at);
                let more = if way == Way::Forward { !at.is_last(series) } else { series.step > 0 };
                return self.horizon(at.step(series), time, way).or(more.then_some(time));
            }
            Kind::Spawn(children) if way == Way::Backward => {
                let resting = at.branches(children).filter(|branch| self.states[branch.slot].resting);
                resting.for_each(|branch| consider(Some(time.min(begin + branch.action.duration))));
            }
            _ => {}
        }
        self.each_live(at, |this, child| consider(this.horizon(child, time, way)));
        soonest
    }

    /// Makes every change that is due at the time that the leaves were last advanced to.
    pub fn settle(&mut self, at: Place, time: f64, way: Way) -> Settled {
        self.fuel -= 1;
        match &at.action.kind {
            Kind::Leaf(Leaf::Animate(step)) => {
                if let Some(index) = self.stage.tree.index(at.node) {
                    self.stage.show(index, step, way == Way::Forward);
                }
                let begin = self.states[at.slot].begin;
                Ok(way.reached(time, if way == Way::Forward { begin + at.action.duration } else { begin }))
            }
            Kind::Leaf(_) if way == Way::Backward => Ok(time <= self.states[at.slot].begin),
            Kind::Leaf(leaf) => self.settle_leaf(at, leaf, time),
            Kind::Wait(payload) => {
                let state = &mut self.states[at.slot];
                state.fired |= self.mode != Mode::Playing || self.stage.tree.index(at.node).is_none();
                if !state.fired && state.polled.replace(self.frame) != Some(self.frame) {
                    self.asking = Some(at.slot as u32);
                    self.cue(at, CueKind::Ask(payload.clone()));
                    return Err(Halt::Cue);
                }
                self.polls |= !state.fired;
                Ok(state.fired)
            }
            Kind::Sequence(_) | Kind::Repeat(..) | Kind::Forever(_) => self.settle_series(at, time, way),
            Kind::Spawn(children) => self.settle_spawn(at, children, time, way),
            Kind::Target(child, node) => self.settle(Place { node: *node, ..at.child(child, 0) }, time, way),
            Kind::Speed(..) => self.settle(at.warped(), self.warp(at).inner, way),
            Kind::Ease(eased) => self.settle_ease(at, eased, time, way),
            Kind::Refused(_) => Ok(true),
        }
    }

    fn settle_leaf(&mut self, at: Place, leaf: &Leaf, time: f64) -> Settled {
        let cues = self.stage.cues.len();
        let state = &mut self.states[at.slot];
        let end = state.begin + at.action.duration;
        match leaf {
            Leaf::Delay => {}
            Leaf::Call(_) | Leaf::RemoveSelf => {
                let due = !std::mem::replace(&mut state.fired, true) && self.mode != Mode::Seeking;
                if due && self.stage.tree.index(at.node).is_some() {
                    self.cue(
                        at,
                        if let Leaf::Call(payload) = leaf { CueKind::Call(payload.clone()) } else { CueKind::Remove },
                    );
                }
            }
            _ if matches!(state.body, Body::Leaf(LeafState { applied: false, .. })) => {
                // An instant acts on what is there when its turn comes, even among the branches of a `Spawn`.
                if at.action.duration == 0.0 {
                    self.states[at.slot].body = Body::Leaf(self.read_start(at, leaf));
                }
                self.apply(at, leaf, time);
            }
            _ => {}
        }
        if self.stage.cues.len() > cues && self.mode != Mode::Seeking { Err(Halt::Cue) } else { Ok(time >= end) }
    }

    fn settle_series(&mut self, at: Place, time: f64, way: Way) -> Settled {
        let mut series = self.series(at);
        loop {
            let step = at.step(series);
            if !self.settle(step, time, way)? {
                return Ok(false);
            }
            if if way == Way::Forward { at.is_last(series) } else { series.step == 0 } {
                return Ok(true);
            }
            if self.fuel < 0 {
                return Err(Halt::OutOfFuel);
            }
            if way == Way::Backward {
                self.leave(step);
                series.step -= 1;
                series.offset -= at.step(series).action.kept_slots;
            } else if let Kind::Forever(body) = &at.action.kind {
                if self.mode == Mode::Finishing {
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
            self.states[at.slot].body = Body::Series(series);
        }
    }

    /// Holds a loop of no duration back until the next frame.
    fn frame_has_passed(&mut self, at: Place) -> bool {
        let polled = &mut self.states[at.slot].polled;
        let passed = *polled.get_or_insert(self.frame) != self.frame;
        if passed {
            *polled = None;
        }
        self.polls |= !passed;
        passed
    }

    fn settle_spawn(&mut self, at: Place, children: &[Action], time: f64, way: Way) -> Settled {
        let (begin, mut all_done) = (self.states[at.slot].begin, true);
        for branch in at.branches(children) {
            if way == Way::Backward && time <= begin + branch.action.duration {
                self.states[branch.slot].resting = false;
            }
            if self.states[branch.slot].resting {
                all_done &= way == Way::Forward;
                continue;
            }
            let done = self.settle(branch, time, way)?;
            // The longest branches follow a curve that overshoots. Their durations are sums of `f32`s, hence the slack.
            let overshoots = at.kept && branch.action.duration >= at.action.duration * (1.0 - 1e-6);
            self.states[branch.slot].resting = done && way == Way::Forward && !overshoots;
            all_done &= done;
        }
        Ok(all_done)
    }

    /// Steps back out of an action that has been rewound to its start, or out of one that is being stopped.
    pub fn leave(&mut self, at: Place) {
        match &at.action.kind {
            Kind::Leaf(leaf) if at.undoing || leaf.is_undone_by_any_rewind(at.action.duration) => {
                let (Some(index), Body::Leaf(live)) = (self.stage.tree.index(at.node), &mut self.states[at.slot].body)
                else {
                    return;
                };
                let (was_applied, recording) = (live.applied, self.stage.tree.begin_jumps());
                live.undo(leaf, at.action.duration, self.stage, index);
                self.stage.tree.end_jumps(recording);
                if let Leaf::Tween { payload, backwards } = leaf
                    && was_applied
                    && at.action.duration == 0.0
                {
                    self.cue(at, CueKind::Tween(payload.clone(), u8::from(*backwards).into()));
                }
            }
            Kind::Spawn(children) if at.kept => {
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
    pub fn abandon(&mut self, at: Place) {
        match &at.action.kind {
            Kind::Leaf(Leaf::Blink(_)) => self.leave(at),
            _ => self.each_live(at, Self::abandon),
        }
    }
}

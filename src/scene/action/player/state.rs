//! Where a running action has got to: a state for each of its parts, and a cursor to find them by.

use super::leaf::LeafState;
use crate::scene::action::spec::{EaseShape, Eased};
use crate::scene::action::{Action, ActionKind};
use crate::scene::tree::NodeId;

/// The way that a clock is running. Only under a curve does one run backwards.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Way {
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

#[derive(Clone, Copy, Default)]
pub(crate) struct State {
    pub begin: f64,
    /// A branch of a `Spawn` that has ended and writes no more.
    pub resting: bool,
    /// A callback that has been made, or a wait that is over.
    pub fired: bool,
    /// The frame in which a wait last asked, or a loop of no duration last came round.
    pub polled: Option<std::num::NonZeroU32>,
    pub progress: Progress,
}

#[derive(Clone, Copy, Default)]
pub(crate) enum Progress {
    #[default]
    Empty,
    Leaf(LeafState),
    Series(Series),
    ChildClock(ChildClock),
}

/// Progress through a `Sequence`, `Repeat` or `RepeatForever`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Series {
    pub step: u32,
    /// The furthest step that has been started.
    pub started: u32,
    /// Where the step's slots are, counted from the one after the series' own.
    pub offset: u32,
}

/// One part of an action, with what it inherits from those around it.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    pub action: &'a Action,
    pub slot: usize,
    pub node: NodeId,
    /// Under a curve that can run backwards, so that what has been played keeps its state.
    pub kept: bool,
    /// Under a `PingPong`, so that going back over an instant undoes it.
    pub undoing: bool,
}

impl<'a> Cursor<'a> {
    pub fn root(action: &'a Action, node: NodeId) -> Self {
        Self { action, slot: 0, node, kept: false, undoing: false }
    }

    pub fn child(self, action: &'a Action, offset: u32) -> Self {
        Self { action, slot: self.slot + 1 + offset as usize, ..self }
    }

    pub fn branches(self, children: &'a [Action]) -> impl Iterator<Item = Self> {
        children.iter().scan(0, move |offset, child| {
            let place = self.child(child, *offset);
            *offset += if self.kept { child.kept_slots } else { child.slots };
            Some(place)
        })
    }

    pub fn step(self, series: Series) -> Self {
        let children = self.action.children();
        self.child(children.get(series.step as usize).unwrap_or(&children[0]), series.offset)
    }

    pub fn is_last(self, series: Series) -> bool {
        match &self.action.kind {
            ActionKind::Sequence(children) => series.step as usize + 1 == children.len(),
            ActionKind::Repeat(_, times) => series.step + 1 == *times,
            _ => false,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct ChildClock {
    /// The child's time, from 0 at its start.
    pub inner: f64,
    /// The next boundary, on both clocks.
    pub next_outer: f64,
    pub next_inner: f64,
    /// Which piece between the curve's turns the time is in: 0 before the start, 1 for the first, and so on.
    pub piece: u32,
    /// The way that the inner clock runs until the next boundary.
    pub heading: Way,
    /// Whether the next boundary is the child's, which a custom curve must not be allowed to skip.
    pub bounded: bool,
}

impl Default for ChildClock {
    fn default() -> Self {
        Self { inner: 0.0, next_outer: 0.0, next_inner: 0.0, piece: 0, heading: Way::Forward, bounded: false }
    }
}

impl ChildClock {
    /// Whether the time is within the ease, rather than before or after it.
    pub fn is_inside(&self, eased: &Eased) -> bool {
        (1..=eased.pieces()).contains(&self.piece)
    }

    pub fn is_in_first_piece(&self) -> bool {
        self.piece == 1
    }
}

impl<'a> Cursor<'a> {
    /// The child of a `Speed` or an ease.
    pub fn clocked_child(self) -> Self {
        let mut child = self.child(&self.action.children()[0], 0);
        if let ActionKind::Ease(eased) = &self.action.kind {
            child.kept |= !eased.turns.is_empty();
            child.undoing |= matches!(eased.shape, EaseShape::PingPong);
        }
        child
    }
}

impl Eased {
    pub(super) fn pieces(&self) -> u32 {
        self.turns.len() as u32 + 1
    }
}

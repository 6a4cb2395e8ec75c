//! Steps an action between two boundaries without looking at its structure.
//!
//! This covers the usual case: the live leaves all act on the action's own node, share one progress, and interpolate
//! in a straight line. Anything else is walked on every frame, with the same result.

use std::rc::Rc;

use glam::{DVec2, DVec3};

use crate::scene::action::player::access::{NodeProperty, PrecisePose, write_field};
use crate::scene::action::player::running::slack;
use crate::scene::action::player::state::{Cursor, Progress};
use crate::scene::action::player::timeline::Timeline;
use crate::scene::action::spec::{EaseShape, Eased};
use crate::scene::action::{ActionKind, Leaf};
use crate::scene::tree::{Node, NodesMut};

/// What a frame reads and writes for every action. These lie in the order of starting.
#[derive(Clone, Copy, Default)]
pub(crate) struct ActiveSegment {
    /// The action's clock: the sum of the steps, each times the rate. It is never adjusted to fit a boundary.
    pub time: f64,
    /// Before this time the action can be stepped from this record and its [`Motion`] alone.
    pub until: f64,
    /// The action's own speed times those of its node and the node's ancestors; 0 if any is paused.
    pub rate: f32,
    pub node: u32,
    /// The action's slot in the runner, or `NONE` once it has ended.
    pub run: u32,
    /// The ease raises progress to this power, from 1 to 4. At 0 nothing is written, as through a delay or a frame of an
    /// animation, and the motion is not read.
    pub power: u8,
    /// Whether the action is played by a `BakedAction`.
    pub is_baked: bool,
    pub turns: bool,
    pub has_extra: bool,
}

/// How a segment moves its node. These lie beside the segments.
#[derive(Clone, Copy, Default)]
pub(crate) struct Motion {
    pub begin: f64,
    pub per_second: f64,
    /// After easing, as last written.
    pub progress: f64,
    pub travel: DVec2,
    /// The rotation at progress 0, and what progress 1 adds.
    pub rotation: f64,
    pub turn: f64,
}

/// The rest of a segment, for the fewer actions that need it.
#[derive(Clone, Default)]
pub(crate) struct Extra {
    curve: Option<Rc<Eased>>,
    spans: [Option<(NodeProperty, DVec3, DVec3)>; 2],
}

impl ActiveSegment {
    pub fn new(run: u32, node: u32, time: f64, rate: f32) -> Self {
        Self { time, rate, node, run, until: f64::NEG_INFINITY, ..Self::default() }
    }

    /// Lasts until a boundary can count as reached.
    pub fn until(self, boundary: f64) -> Self {
        Self { until: boundary - slack(boundary) * 1.01, ..self }
    }

    /// Whether it writes nothing before its boundary, and calls no game code there.
    #[inline(always)]
    pub fn only_waits(&self) -> bool {
        (self.is_baked & (self.power == 0)) | (self.run == crate::scene::tree::NONE)
    }

    /// The power that stands for an ease, or 1 and the ease itself.
    pub fn easing(ease: Option<&Rc<Eased>>) -> (u8, Option<Rc<Eased>>) {
        match ease.map(|eased| &eased.shape) {
            Some(EaseShape::Curve(curve)) => {
                curve.small_power().map_or_else(|| (1, ease.cloned()), |power| (power, None))
            }
            _ => (1, ease.cloned()),
        }
    }

    pub fn set_extra(&mut self, extra: Extra, extras: &mut Vec<Extra>) {
        extras.resize_with(extras.len().max(self.run as usize + 1), Extra::default);
        (extras[self.run as usize], self.has_extra) = (extra, true);
    }

    #[inline(always)]
    pub fn step(&self, motion: &mut Motion, nodes: &mut NodesMut, precise: &mut [PrecisePose], extras: &[Extra]) {
        if self.power != 0 {
            self.step_node(motion, nodes.get(self.node), &mut precise[self.node as usize], extras);
        }
    }

    #[inline(always)]
    pub fn step_node(&self, motion: &mut Motion, node: &mut Node, precise: &mut PrecisePose, extras: &[Extra]) {
        // The clock may be a hair short of a boundary that has counted as reached.
        let share = (self.time - motion.begin) * motion.per_second;
        let share = if share > 0.0 { share } else { 0.0 };
        let share = if share < 1.0 { share } else { 1.0 };
        let square = share * share;
        let mut progress = [square * square, share, square, square * share][usize::from(self.power & 3)];
        if self.has_extra {
            progress = extras[self.run as usize].step(progress, node);
        }
        // Written without branches: which of the two a node does is as good as random from one action to the next.
        precise.shift(node, motion.travel * (progress - motion.progress));
        let rotation = (motion.rotation + motion.turn * progress) as f32;
        node.rotation =
            f32::from_bits(std::hint::select_unpredictable(self.turns, rotation.to_bits(), node.rotation.to_bits()));
        motion.progress = progress;
    }
}

impl Extra {
    pub fn curve(curve: Option<Rc<Eased>>) -> Self {
        Self { curve, ..Self::default() }
    }

    #[inline(never)]
    fn step(&self, share: f64, node: &mut Node) -> f64 {
        let progress = self.curve.as_ref().map_or(share, |eased| eased.shape.value(share));
        for &(property, from, to) in self.spans.iter().flatten() {
            write_field(node, property, from + (to - from) * progress);
        }
        progress
    }
}

/// How the action's clock gives the time at one part of it.
#[derive(Clone, Copy)]
struct Clock<'a> {
    /// Outside any ease, the time is `(action's time - origin) * speed`.
    origin: f64,
    speed: f64,
    /// Inside one: the ease, with its start on the action's clock and the reciprocal of its duration there.
    ease: Option<(&'a Rc<Eased>, f64, f64)>,
    /// Inside two, or in a `Speed` inside one.
    tangled: bool,
}

/// A segment being worked out.
pub(crate) struct Plan<'a> {
    segment: ActiveSegment,
    motion: Motion,
    timing: Option<(f64, f64, Option<&'a Rc<Eased>>)>,
    spans: [Option<(NodeProperty, DVec3, DVec3)>; 2],
    /// The slot of the leaf that moves. Its progress has to be written back before the next walk.
    pub mover: Option<u32>,
    possible: bool,
}

impl Plan<'_> {
    pub fn into_segment(self, extras: &mut Vec<Extra>) -> (ActiveSegment, Motion) {
        let Self { mut segment, mut motion, .. } = self;
        if let Some((begin, per_second, ease)) = self.timing {
            let (power, curve) = ActiveSegment::easing(ease);
            (motion.begin, motion.per_second, segment.power) = (begin, per_second, power);
            if curve.is_some() || self.spans[0].is_some() {
                segment.set_extra(Extra { curve, spans: self.spans }, extras);
            }
        }
        (segment, motion)
    }
}

impl Timeline<'_, '_> {
    /// How to step an action with nothing due until its next boundary, if a segment can.
    pub fn plan<'p>(&mut self, root: Cursor<'p>, old: &ActiveSegment, until: f64) -> Option<Plan<'p>> {
        let segment = ActiveSegment::new(old.run, old.node, old.time, old.rate).until(until);
        let mut plan =
            Plan { segment, motion: Motion::default(), timing: None, spans: [None; 2], mover: None, possible: true };
        self.survey(root, Clock { origin: 0.0, speed: 1.0, ease: None, tangled: false }, &mut plan);
        plan.possible.then_some(plan)
    }

    fn survey<'p>(&mut self, at: Cursor<'p>, mut clock: Clock<'p>, plan: &mut Plan<'p>) {
        let (begin, duration) = (self.states[at.slot].begin, at.action.duration);
        let outer = |clock: Clock| (clock.origin + begin / clock.speed, clock.speed / duration);
        match &at.action.kind {
            _ if !plan.possible => return,
            ActionKind::Leaf(Leaf::Delay | Leaf::Animate(_)) => return,
            ActionKind::Leaf(leaf) if duration > 0.0 => {
                let timing = match clock.ease {
                    None => (outer(clock).0, outer(clock).1, None),
                    Some((eased, from, per_second)) => {
                        clock.tangled |= begin != 0.0 || duration != eased.child.duration;
                        (from, per_second, Some(eased))
                    }
                };
                let key =
                    |(from, per_second, ease): (f64, f64, Option<&Rc<Eased>>)| (from, per_second, ease.map(Rc::as_ptr));
                let in_step = key(*plan.timing.get_or_insert(timing)) == key(timing);
                plan.possible = in_step && !clock.tangled && at.node == self.owner && self.add_leaf(at, leaf, plan);
                return;
            }
            ActionKind::Ease(eased) if !self.clock(at).is_inside(eased) => return,
            ActionKind::Ease(eased) if matches!(eased.shape, EaseShape::PingPong) && clock.ease.is_none() => {
                clock.origin = outer(clock).0;
                if !self.clock(at).is_in_first_piece() {
                    (clock.origin, clock.speed) = (clock.origin + duration / clock.speed, -clock.speed);
                }
            }
            ActionKind::Ease(eased) => {
                clock.tangled |= clock.ease.is_some();
                clock.ease = Some((eased, outer(clock).0, outer(clock).1));
            }
            ActionKind::Speed(_, factor) => {
                clock.tangled |= clock.ease.is_some() || *factor == 0.0;
                (clock.origin, clock.speed) = (outer(clock).0, clock.speed * f64::from(*factor));
            }
            _ => {}
        }
        self.each_live(at, |this, child| this.survey(child, clock, plan));
    }

    fn add_leaf(&self, at: Cursor, leaf: &Leaf, plan: &mut Plan) -> bool {
        let (Progress::Leaf(live), segment) = (&self.states[at.slot].progress, &mut plan.segment) else { return false };
        match (leaf, leaf.property()) {
            (Leaf::Move(..), _) if plan.mover.is_none() => {
                (plan.motion.progress, plan.mover) = (live.progress, Some(at.slot as u32));
                plan.motion.travel = leaf.displacement(live.from.truncate(), 1.0, at.action.duration, segment.node);
            }
            (Leaf::Rotate(..), _) => {
                let (from, to) = leaf.span(live.from);
                (segment.turns, plan.motion.rotation, plan.motion.turn) = (true, from.x, to.x - from.x);
            }
            (
                _,
                Some(
                    property @ (NodeProperty::Scale | NodeProperty::Skew | NodeProperty::Color | NodeProperty::Opacity),
                ),
            ) => {
                let Some(free) = plan.spans.iter_mut().find(|span| span.is_none()) else { return false };
                let (from, to) = leaf.span(live.from);
                *free = Some((property, from, to));
            }
            _ => return false,
        }
        true
    }
}

//! Steps an action between two boundaries without looking at its structure.
//!
//! This covers the usual case: the live leaves all act on the action's own node, share one progress, and interpolate
//! in a straight line. Anything else is walked on every frame, with the same result.

use std::rc::Rc;

use glam::{DVec2, DVec3};

use super::stage::{Property, Stage};
use super::timeline::{Body, Place, Timeline};
use crate::action::spec::{Eased, Shape};
use crate::action::{Kind, Leaf};

/// All that a frame reads and writes for one action, apart from its node. These lie in the order of starting.
#[derive(Clone, Copy, Default)]
pub(super) struct Glide {
    /// The action's clock: the sum of the steps, each times the rate. It is never adjusted to fit a boundary.
    pub time: f64,
    /// Before this time the action can be stepped from this record alone.
    pub until: f64,
    begin: f64,
    per_second: f64,
    /// After easing, as last written.
    pub progress: f64,
    travel: DVec2,
    rotation: f64,
    turn: f64,
    /// The action's own speed times those of its node and the node's ancestors; 0 if any is paused.
    pub rate: f32,
    pub node: u32,
    /// The action's slot in the runner, or `NONE` once it has ended.
    pub run: u32,
    /// The ease raises progress to this power, from 1 to 4.
    power: u8,
    moves: bool,
    turns: bool,
    has_extra: bool,
}

/// The rest of a glide, for the fewer actions that need it.
#[derive(Clone, Default)]
pub(super) struct Extra {
    curve: Option<Rc<Eased>>,
    spans: [Option<(Property, DVec3, DVec3)>; 2],
}

impl Glide {
    pub fn new(run: u32, node: u32, time: f64, rate: f32) -> Self {
        Self { time, rate, node, run, until: f64::NEG_INFINITY, ..Self::default() }
    }

    #[inline(always)]
    pub fn step(&mut self, stage: &mut Stage, extras: &[Extra]) {
        if self.power == 0 {
            return;
        }
        let share = ((self.time - self.begin) * self.per_second).max(0.0);
        let square = share * share;
        let mut progress = [square * square, share, square, square * share][usize::from(self.power & 3)];
        if self.has_extra {
            progress = extras[self.run as usize].step(progress, stage, self.node);
        }
        // Written without branches: which of the two a node does is as good as random from one action to the next.
        let node = stage.tree.node_mut(self.node);
        stage.exact[self.node as usize].shift(node, self.travel * (progress - self.progress));
        let rotation = (self.rotation + self.turn * progress) as f32;
        node.rotation = std::hint::select_unpredictable(self.turns, rotation, node.rotation);
        self.progress = progress;
    }
}

impl Extra {
    #[inline(never)]
    fn step(&self, share: f64, stage: &mut Stage, node: u32) -> f64 {
        let progress = self.curve.as_ref().map_or(share, |eased| eased.shape.value(share));
        for &(property, from, to) in self.spans.iter().flatten() {
            stage.write(node, property, from + (to - from) * progress);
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

/// A glide being worked out.
pub(super) struct Plan<'a> {
    glide: Glide,
    timing: Option<(f64, f64, Option<&'a Rc<Eased>>)>,
    spans: [Option<(Property, DVec3, DVec3)>; 2],
    /// The slot of the leaf that moves. Its progress has to be written back before the next walk.
    pub mover: Option<u32>,
    possible: bool,
}

impl Plan<'_> {
    /// The record to step by, with its `Extra` if it needs one.
    pub fn finish(self) -> (Glide, Option<Extra>) {
        let Some((begin, per_second, ease)) = self.timing else { return (self.glide, None) };
        let power = match ease.map(|eased| &eased.shape) {
            None => Some(1),
            Some(Shape::Curve(curve)) => curve.small_power(),
            Some(_) => None,
        };
        let has_extra = power.is_none() || self.spans[0].is_some();
        let extra = has_extra.then(|| Extra { curve: ease.filter(|_| power.is_none()).cloned(), spans: self.spans });
        (Glide { begin, per_second, power: power.unwrap_or(1), has_extra, ..self.glide }, extra)
    }
}

impl Timeline<'_, '_> {
    /// How to step a settled action until its horizon, if a glide can.
    pub fn plan<'p>(&mut self, root: Place<'p>, old: &Glide, until: f64) -> Option<Plan<'p>> {
        let glide = Glide { until, ..Glide::new(old.run, old.node, old.time, old.rate) };
        let mut plan = Plan { glide, timing: None, spans: [None; 2], mover: None, possible: true };
        self.survey(root, Clock { origin: 0.0, speed: 1.0, ease: None, tangled: false }, &mut plan);
        plan.possible.then_some(plan)
    }

    fn survey<'p>(&mut self, at: Place<'p>, mut clock: Clock<'p>, plan: &mut Plan<'p>) {
        let (begin, duration) = (self.states[at.slot].begin, at.action.duration);
        let outer = |clock: Clock| (clock.origin + begin / clock.speed, clock.speed / duration);
        match &at.action.kind {
            _ if !plan.possible => return,
            Kind::Leaf(Leaf::Delay) => return,
            Kind::Leaf(leaf) if duration > 0.0 => {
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
            Kind::Ease(eased) if !self.warp(at).is_inside(eased) => return,
            Kind::Ease(eased) => {
                clock.tangled |= clock.ease.is_some();
                clock.ease = Some((eased, outer(clock).0, outer(clock).1));
            }
            Kind::Speed(_, factor) => {
                clock.tangled |= clock.ease.is_some() || *factor == 0.0;
                (clock.origin, clock.speed) = (outer(clock).0, clock.speed * f64::from(*factor));
            }
            _ => {}
        }
        self.each_live(at, |this, child| this.survey(child, clock, plan));
    }

    fn add_leaf(&self, at: Place, leaf: &Leaf, plan: &mut Plan) -> bool {
        let (Body::Leaf(live), glide) = (&self.states[at.slot].body, &mut plan.glide) else { return false };
        match (leaf, leaf.property()) {
            (Leaf::Move(..), _) if !glide.moves => {
                (glide.moves, glide.progress, plan.mover) = (true, live.progress, Some(at.slot as u32));
                glide.travel = leaf.displacement(live.from.truncate(), 1.0, at.action.duration, glide.node);
            }
            (Leaf::Rotate(..), _) => {
                let (from, to) = leaf.span(live.from);
                (glide.turns, glide.rotation, glide.turn) = (true, from.x, to.x - from.x);
            }
            (_, Some(property @ (Property::Scale | Property::Skew | Property::Color | Property::Opacity))) => {
                let Some(free) = plan.spans.iter_mut().find(|span| span.is_none()) else { return false };
                let (from, to) = leaf.span(live.from);
                *free = Some((property, from, to));
            }
            _ => return false,
        }
        true
    }
}

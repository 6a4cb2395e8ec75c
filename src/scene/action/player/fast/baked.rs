//! Plays plain relative motion from a flat list, so that even its boundaries need no walk.
//!
//! Patrols, bobs and spins are made only of `MoveBy`, `RotateBy` and `Delay`, with the branches of any `Spawn` in
//! step. Such an action is one segment after another, and they can all be worked out when it starts. Its result is the
//! timeline's; a seek hands it back to the timeline for good.

use std::rc::Rc;

use glam::{DVec2, DVec3, Vec2};

use super::segment::{ActiveSegment, Extra};
use crate::scene::action::player::access::{NodeProperty, PropertyAccess};
use crate::scene::action::spec::{ByOrTo, EaseShape, Eased};
use crate::scene::action::{Action, ActionKind, Leaf};

const MOST_SEGMENTS: usize = 32;

#[derive(Clone, Default)]
struct BakedSegment {
    duration: f64,
    travel: Option<Vec2>,
    turn: Option<f32>,
    /// Progress is raised to this power, and then put through the curve if there is one.
    power: u8,
    curve: Option<Rc<Eased>>,
    /// On the way back of a `PingPong`, progress goes from 1 to 0.
    backwards: bool,
}

#[derive(Default)]
pub(crate) struct BakedAction {
    segments: Vec<BakedSegment>,
    at: u8,
    loops: bool,
    /// The time at which the current segment ends, and the rotation that it ends with.
    pub end: f64,
    last_rotation: f64,
    /// What the action found when it first moved the node, and when it first turned it.
    pub found: (Option<DVec2>, Option<f64>),
}

#[derive(PartialEq)]
pub(crate) enum BakedStatus {
    Playing,
    Ended,
    OverBudget,
}

impl BakedAction {
    /// Lays an action out, if it is of the kind that can be.
    pub fn load(&mut self, action: &Action) -> bool {
        self.segments.clear();
        (self.at, self.loops, self.found) = (0, matches!(action.kind, ActionKind::Forever(_)), (None, None));
        let loaded = self.append(if self.loops { &action.children()[0] } else { action }).is_some();
        if !loaded {
            self.segments.clear();
        }
        loaded
    }

    fn append(&mut self, action: &Action) -> Option<()> {
        match &action.kind {
            _ if self.segments.len() >= MOST_SEGMENTS || action.is_open() => None,
            ActionKind::Sequence(steps) => steps.iter().try_for_each(|step| self.append(step)),
            ActionKind::Repeat(pass, times) => (0..*times).try_for_each(|_| self.append(pass)),
            ActionKind::Ease(eased) if matches!(eased.shape, EaseShape::PingPong) => {
                let first = self.segments.len();
                self.append(&eased.child)?;
                for at in (first..self.segments.len()).rev() {
                    self.segments
                        .push(BakedSegment { backwards: !self.segments[at].backwards, ..self.segments[at].clone() });
                }
                Some(())
            }
            kind => {
                let mut baked = BakedSegment { duration: action.duration, power: 1, ..BakedSegment::default() };
                let mut inner = action;
                if let ActionKind::Ease(eased) = kind {
                    (baked.power, baked.curve) = ActiveSegment::easing(Some(eased));
                    inner = &eased.child;
                }
                baked.merge(inner)?;
                self.segments.push(baked);
                Some(())
            }
        }
    }

    /// Starts the current segment at a time.
    pub fn start(
        &mut self,
        time: f64,
        segment: &mut ActiveSegment,
        access: &mut PropertyAccess,
        extras: &mut Vec<Extra>,
    ) {
        let baked = &self.segments[usize::from(self.at)];
        let (travel, turn) = (baked.travel.unwrap_or_default().as_dvec2(), baked.turn.map(f64::from));
        if baked.travel.is_some() && self.found.0.is_none() {
            self.found.0 = Some(access.read(segment.node, NodeProperty::Position).truncate());
        }
        let turning = turn.map(|turn| {
            let from = access.read(segment.node, NodeProperty::Rotation).x;
            self.found.1.get_or_insert(from);
            self.last_rotation = if baked.backwards { from - turn } else { from + turn };
            (if baked.backwards { self.last_rotation } else { from }, turn)
        });
        self.end = time + baked.duration;
        *segment = ActiveSegment::new(segment.run, segment.node, segment.time, segment.rate).until(self.end);
        segment.is_baked = true;
        if baked.travel.is_some() || turn.is_some() {
            let timing = if baked.backwards { (self.end, -baked.duration) } else { (time, baked.duration) };
            segment.set_timing(timing.0, timing.1.recip(), baked.power);
            segment.set_motion(travel, turning);
            segment.progress = u8::from(baked.backwards).into();
            if baked.curve.is_some() {
                segment.set_extra(Extra::curve(baked.curve.clone()), extras);
            }
        }
    }

    /// Plays up to the segment's time, by way of the boundaries up to `goal`. A loop ends with its pass if that is endless.
    pub fn advance(
        &mut self,
        goal: f64,
        segment: &mut ActiveSegment,
        access: &mut PropertyAccess,
        extras: &mut Vec<Extra>,
        budget: &mut i64,
    ) -> BakedStatus {
        while self.end <= goal {
            *budget -= 4;
            if *budget < 0 {
                return BakedStatus::OverBudget;
            }
            let (baked, is_last) =
                (&self.segments[usize::from(self.at)], usize::from(self.at) + 1 == self.segments.len());
            let last = f64::from(u8::from(!baked.backwards));
            if let Some(travel) = baked.travel {
                access.shift(segment.node, travel.as_dvec2() * (last - std::mem::replace(&mut segment.progress, last)));
                access.land(segment.node);
            }
            if baked.turn.is_some() {
                access.write(segment.node, NodeProperty::Rotation, DVec3::X * self.last_rotation);
            }
            if is_last && (!self.loops || goal == f64::MAX) {
                return BakedStatus::Ended;
            }
            self.at = if is_last { 0 } else { self.at + 1 };
            self.start(self.end, segment, access, extras);
        }
        segment.step(&mut access.tree.nodes_mut(), access.precise, extras);
        BakedStatus::Playing
    }

    /// Reads the baked action itself, to bring it into the cache.
    pub fn peek_header(&self) -> f64 {
        self.end + self.segments.len() as f64 + f64::from(self.at) + self.found.1.unwrap_or_default()
    }

    /// Reads what the next boundary will, if an action is loaded.
    pub fn peek_segments(&self) -> Option<f64> {
        let at = usize::from(self.at);
        let (this, next) =
            (self.segments.get(at)?, &self.segments[if at + 1 == self.segments.len() { 0 } else { at + 1 }]);
        Some(this.duration + f64::from(this.power) + next.duration + f64::from(next.power))
    }

    /// The time at which the current segment began.
    pub fn begin(&self) -> f64 {
        self.end - self.segments[usize::from(self.at)].duration
    }
}

impl BakedSegment {
    /// Takes in leaves that all last as long as the segment.
    fn merge(&mut self, action: &Action) -> Option<()> {
        match action.kind {
            _ if action.duration != self.duration || action.duration == 0.0 => return None,
            ActionKind::Spawn(ref branches) => branches.iter().try_for_each(|branch| self.merge(branch))?,
            ActionKind::Leaf(Leaf::Move(ByOrTo::By, travel)) if self.travel.is_none() => self.travel = Some(travel),
            ActionKind::Leaf(Leaf::Rotate(ByOrTo::By, degrees)) => self.turn = Some(degrees),
            ActionKind::Leaf(Leaf::Delay) => {}
            _ => return None,
        }
        Some(())
    }
}

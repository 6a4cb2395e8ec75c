//! Plays plain relative motion from a flat list, so that even its boundaries need no walk.
//!
//! Patrols, bobs and spins are made only of `MoveBy`, `RotateBy` and `Delay`, with the branches of any `Spawn` in
//! step. Such an action is one glide after another, and they can all be worked out when it starts. Its result is the
//! timeline's; a seek hands it back to the timeline for good.

use std::rc::Rc;

use glam::{DVec2, DVec3, Vec2};

use super::glide::{Extra, Glide};
use super::stage::{Property, Stage};
use crate::scene::action::spec::{Aim, Eased, Shape};
use crate::scene::action::{Action, Kind, Leaf};

const MOST_STRETCHES: usize = 32;

#[derive(Clone, Default)]
struct Stretch {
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
pub(super) struct Tape {
    stretches: Vec<Stretch>,
    at: u8,
    loops: bool,
    /// The time at which the current stretch ends, and the rotation that it ends with.
    pub end: f64,
    last_rotation: f64,
    /// What the action found when it first moved the node, and when it first turned it.
    pub found: (Option<DVec2>, Option<f64>),
}

#[derive(PartialEq)]
pub(super) enum Rolled {
    Playing,
    Ended,
    OutOfFuel,
}

impl Tape {
    /// Lays an action out, if it is of the kind that can be.
    pub fn load(&mut self, action: &Action) -> bool {
        self.stretches.clear();
        (self.at, self.loops, self.found) = (0, matches!(action.kind, Kind::Forever(_)), (None, None));
        let loaded = self.append(if self.loops { &action.children()[0] } else { action }).is_some();
        if !loaded {
            self.stretches.clear();
        }
        loaded
    }

    fn append(&mut self, action: &Action) -> Option<()> {
        match &action.kind {
            _ if self.stretches.len() >= MOST_STRETCHES || action.is_open() => None,
            Kind::Sequence(steps) => steps.iter().try_for_each(|step| self.append(step)),
            Kind::Repeat(pass, times) => (0..*times).try_for_each(|_| self.append(pass)),
            Kind::Ease(eased) if matches!(eased.shape, Shape::PingPong) => {
                let first = self.stretches.len();
                self.append(&eased.child)?;
                for at in (first..self.stretches.len()).rev() {
                    self.stretches
                        .push(Stretch { backwards: !self.stretches[at].backwards, ..self.stretches[at].clone() });
                }
                Some(())
            }
            kind => {
                let mut stretch = Stretch { duration: action.duration, power: 1, ..Stretch::default() };
                let mut inner = action;
                if let Kind::Ease(eased) = kind {
                    (stretch.power, stretch.curve) = Glide::easing(Some(eased));
                    inner = &eased.child;
                }
                stretch.merge(inner)?;
                self.stretches.push(stretch);
                Some(())
            }
        }
    }

    /// Starts the current stretch at a time.
    pub fn start(&mut self, time: f64, glide: &mut Glide, stage: &mut Stage, extras: &mut Vec<Extra>) {
        let stretch = &self.stretches[usize::from(self.at)];
        let (travel, turn) = (stretch.travel.unwrap_or_default().as_dvec2(), stretch.turn.map(f64::from));
        if stretch.travel.is_some() && self.found.0.is_none() {
            self.found.0 = Some(stage.read(glide.node, Property::Position).truncate());
        }
        let turning = turn.map(|turn| {
            let from = stage.read(glide.node, Property::Rotation).x;
            self.found.1.get_or_insert(from);
            self.last_rotation = if stretch.backwards { from - turn } else { from + turn };
            (if stretch.backwards { self.last_rotation } else { from }, turn)
        });
        self.end = time + stretch.duration;
        *glide = Glide::new(glide.run, glide.node, glide.time, glide.rate).until(self.end);
        glide.taped = true;
        if stretch.travel.is_some() || turn.is_some() {
            let timing = if stretch.backwards { (self.end, -stretch.duration) } else { (time, stretch.duration) };
            glide.set_timing(timing.0, timing.1.recip(), stretch.power);
            glide.set_motion(travel, turning);
            glide.progress = u8::from(stretch.backwards).into();
            if stretch.curve.is_some() {
                glide.set_extra(Extra::curve(stretch.curve.clone()), extras);
            }
        }
    }

    /// Plays up to the glide's time, by way of the boundaries up to `goal`. A loop ends with its pass if that is endless.
    pub fn roll(
        &mut self,
        goal: f64,
        glide: &mut Glide,
        stage: &mut Stage,
        extras: &mut Vec<Extra>,
        fuel: &mut i64,
    ) -> Rolled {
        while self.end <= goal {
            *fuel -= 4;
            if *fuel < 0 {
                return Rolled::OutOfFuel;
            }
            let (stretch, is_last) =
                (&self.stretches[usize::from(self.at)], usize::from(self.at) + 1 == self.stretches.len());
            let last = f64::from(u8::from(!stretch.backwards));
            if let Some(travel) = stretch.travel {
                stage.shift(glide.node, travel.as_dvec2() * (last - std::mem::replace(&mut glide.progress, last)));
                stage.land(glide.node);
            }
            if stretch.turn.is_some() {
                stage.write(glide.node, Property::Rotation, DVec3::X * self.last_rotation);
            }
            if is_last && (!self.loops || goal == f64::MAX) {
                return Rolled::Ended;
            }
            self.at = if is_last { 0 } else { self.at + 1 };
            self.start(self.end, glide, stage, extras);
        }
        glide.step(&mut stage.tree.nodes_mut(), stage.exact, extras);
        Rolled::Playing
    }

    /// Reads the tape itself, to bring it into the cache.
    pub fn peek_header(&self) -> f64 {
        self.end + self.stretches.len() as f64 + f64::from(self.at) + self.found.1.unwrap_or_default()
    }

    /// Reads what the next boundary will, if an action is loaded.
    pub fn peek_stretches(&self) -> Option<f64> {
        let at = usize::from(self.at);
        let (this, next) =
            (self.stretches.get(at)?, &self.stretches[if at + 1 == self.stretches.len() { 0 } else { at + 1 }]);
        Some(this.duration + f64::from(this.power) + next.duration + f64::from(next.power))
    }

    /// The time at which the current stretch began.
    pub fn begin(&self) -> f64 {
        self.end - self.stretches[usize::from(self.at)].duration
    }
}

impl Stretch {
    /// Takes in leaves that all last as long as the stretch.
    fn merge(&mut self, action: &Action) -> Option<()> {
        match action.kind {
            _ if action.duration != self.duration || action.duration == 0.0 => return None,
            Kind::Spawn(ref branches) => branches.iter().try_for_each(|branch| self.merge(branch))?,
            Kind::Leaf(Leaf::Move(Aim::By, travel)) if self.travel.is_none() => self.travel = Some(travel),
            Kind::Leaf(Leaf::Rotate(Aim::By, degrees)) => self.turn = Some(degrees),
            Kind::Leaf(Leaf::Delay) => {}
            _ => return None,
        }
        Some(())
    }
}

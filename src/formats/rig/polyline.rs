//! A number that changes with time, with its curves cut into straight pieces.

use glam::Vec2;

use super::Budget;
use crate::formats::Parsed;

/// Points of a time and a value, in order of time. Two at one time are a step.
#[derive(Clone, Default)]
pub struct Polyline(pub Vec<Vec2>);

#[derive(Clone)]
pub(crate) struct Key {
    pub time: f32,
    pub value: f32,
    pub easing: Easing,
}

/// The way from a key to the next.
#[derive(Clone)]
pub(crate) enum Easing {
    Hold,
    Linear,
    /// Its two handles, each a time and a value.
    Bezier([Vec2; 2]),
    /// Points between the keys, as shares of the time and of the change.
    Through(Vec<Vec2>),
}

impl Easing {
    /// The points between the ten pieces that Spine follows a Bézier curve in. The true curve would miss its poses.
    pub fn bezier_points(curve: [Vec2; 4]) -> impl Iterator<Item = Vec2> {
        (1..10).map(move |piece| bezier(curve, piece as f32 / 10.0))
    }
}

#[inline]
pub(crate) fn bezier([from, first, second, to]: [Vec2; 4], t: f32) -> Vec2 {
    let rest = 1.0 - t;
    from * (rest * rest * rest) + (first * rest + second * t) * (3.0 * rest * t) + to * (t * t * t)
}

impl Polyline {
    pub(crate) fn of(keys: &[Key], budget: &mut Budget) -> Parsed<Self> {
        Self::joining(keys, |key| key.value, budget)
    }

    /// Goes from 0 to 1 between each key and the next. The keys' own values must be 0.
    pub(crate) fn of_shares(keys: &[Key], budget: &mut Budget) -> Parsed<Self> {
        Self::joining(keys, |_| 1.0, budget)
    }

    /// `arrival` gives the value with which the line comes to a key.
    fn joining(keys: &[Key], arrival: impl Fn(&Key) -> f32, budget: &mut Budget) -> Parsed<Self> {
        let mut line = Self::default();
        for (at, key) in keys.iter().enumerate() {
            let (from, before) = (Vec2::new(key.time, key.value), line.0.len());
            line.push(from);
            if let Some(next) = keys.get(at + 1) {
                let to = Vec2::new(next.time, arrival(next));
                let mut pass = |point: Vec2| line.push(point.with_x(point.x.min(to.x)));
                match &key.easing {
                    Easing::Hold => pass(from.with_x(to.x)),
                    Easing::Linear => {}
                    Easing::Bezier([first, second]) => {
                        Easing::bezier_points([from, *first, *second, to]).for_each(pass)
                    }
                    Easing::Through(points) => points.iter().for_each(|&point| pass(from + (to - from) * point)),
                }
                line.push(to);
            }
            budget.spend_keys(line.0.len() - before)?;
        }
        Ok(line)
    }

    fn push(&mut self, mut point: Vec2) {
        point.x = point.x.max(self.0.last().map_or(0.0, |last| last.x));
        match &mut self.0[..] {
            [.., last] if *last == point => {}
            [.., before, last] if before.y == point.y && last.y == point.y => *last = point,
            _ => self.0.push(point),
        }
    }

    pub(crate) fn map(mut self, change: impl Fn(f32) -> f32) -> Self {
        self.0.iter_mut().for_each(|point| point.y = change(point.y));
        self
    }

    /// Before its first point it has no value, and after its last it keeps that one's.
    #[inline]
    pub fn at(&self, time: f32) -> Option<f32> {
        let next = self.0.partition_point(|point| point.x <= time);
        let from = self.0[next.checked_sub(1)?];
        Some(self.0.get(next).map_or(from.y, |to| from.y + (to.y - from.y) * ((time - from.x) / (to.x - from.x))))
    }
}

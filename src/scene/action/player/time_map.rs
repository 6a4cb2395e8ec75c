//! The actions that give their child a clock of its own: `Speed`, the eases and `PingPong`.
//!
//! A boundary on the inner clock is turned into an outer time by inverting the curve. Mapping that time back would
//! miss the boundary by a rounding error, so the pair is remembered, and the inner time is set rather than computed.

use super::state::{ChildClock, Cursor, Progress, Way};
use super::timeline::{Fired, Timeline};
use crate::scene::action::ActionKind;
use crate::scene::action::curve::first_where;
use crate::scene::action::spec::Eased;

/// The end of a piece that the time is heading for.
struct Knot {
    outer: f64,
    value: f64,
    heading: Way,
}

impl Eased {
    fn knot(&self, piece: u32, way: Way, begin: f64, duration: f64) -> Knot {
        let share = |knot: u32| if knot == 0 { 0.0 } else { self.turns.get(knot as usize - 1).copied().unwrap_or(1.0) };
        let (near, far) =
            if way == Way::Forward { (share(piece - 1), share(piece)) } else { (share(piece), share(piece - 1)) };
        let value = self.shape.value(far);
        let heading = if value >= self.shape.value(near) { Way::Forward } else { Way::Backward };
        Knot { outer: begin + far * duration, value, heading }
    }

    fn inner(&self, elapsed: f64, duration: f64) -> f64 {
        if duration > 0.0 { self.shape.value(elapsed / duration) * self.child.duration } else { 0.0 }
    }
}

impl Timeline<'_, '_> {
    pub fn clock(&self, at: Cursor) -> &ChildClock {
        if let Progress::ChildClock(clock) = &self.states[at.slot].progress {
            clock
        } else {
            unreachable!("started with a child clock")
        }
    }

    fn clock_mut(&mut self, at: Cursor) -> &mut ChildClock {
        if let Progress::ChildClock(clock) = &mut self.states[at.slot].progress {
            clock
        } else {
            unreachable!("started with a child clock")
        }
    }

    pub fn advance_child_clock(&mut self, at: Cursor, time: f64, way: Way) {
        let elapsed = time - self.states[at.slot].begin;
        let clock = self.clock_mut(at);
        let inner = match &at.action.kind {
            ActionKind::Ease(eased) if !clock.is_inside(eased) => return,
            _ if way.reached(time, clock.next_outer) => clock.next_inner,
            ActionKind::Ease(eased) => eased.inner(elapsed, at.action.duration),
            ActionKind::Speed(_, factor) => elapsed * f64::from(*factor),
            _ => elapsed,
        };
        clock.inner = if clock.bounded { clock.heading.sooner(inner, clock.next_inner) } else { inner };
        let (inner, heading) = (clock.inner, clock.heading);
        self.advance(at.clocked_child(), inner, heading);
    }

    pub fn next_child_boundary(&mut self, at: Cursor, time: f64, way: Way) -> Option<f64> {
        let (begin, duration, mut clock) = (self.states[at.slot].begin, at.action.duration, *self.clock(at));
        let never = if way == Way::Forward { f64::INFINITY } else { f64::NEG_INFINITY };
        let outer = match &at.action.kind {
            ActionKind::Ease(eased) if !clock.is_inside(eased) => match way {
                Way::Forward if clock.piece == 0 => begin,
                Way::Backward if clock.piece > 0 => begin + duration,
                _ => never,
            },
            ActionKind::Ease(eased) => {
                let knot = eased.knot(clock.piece, way, begin, duration);
                let last = knot.value * eased.child.duration;
                let next = self.next_boundary(at.clocked_child(), clock.inner, knot.heading);
                let next = next.filter(|&next| knot.heading.reached(last, next));
                (clock.heading, clock.bounded, clock.next_inner) = (knot.heading, next.is_some(), next.unwrap_or(last));
                match next {
                    Some(next) if next == clock.inner => time,
                    Some(next) if next != last => {
                        self.budget -= 48;
                        let arrived = |time: f64| knot.heading.reached(eased.inner(time - begin, duration), next);
                        first_where(time, knot.outer, arrived)
                    }
                    _ => knot.outer,
                }
            }
            ActionKind::Speed(_, factor) => {
                let next = self
                    .next_boundary(at.clocked_child(), clock.inner, way)
                    .filter(|&next| *factor > 0.0 || next == clock.inner);
                (clock.heading, clock.bounded, clock.next_inner) = (way, next.is_some(), next.unwrap_or(0.0));
                next.map_or(never, |next| if next == clock.inner { time } else { begin + next / f64::from(*factor) })
            }
            _ => never,
        };
        clock.next_outer = if way.reached(time, outer) { time } else { outer };
        *self.clock_mut(at) = clock;
        (outer != never).then_some(clock.next_outer)
    }

    pub fn fire_ease(&mut self, at: Cursor, eased: &Eased, time: f64, way: Way) -> Fired {
        let (begin, duration, child) = (self.states[at.slot].begin, at.action.duration, at.clocked_child());
        loop {
            let clock = *self.clock(at);
            if clock.is_inside(eased) {
                let knot = eased.knot(clock.piece, way, begin, duration);
                let done = self.fire_due(child, clock.inner, knot.heading)? && knot.heading == Way::Forward;
                if !way.reached(time, knot.outer)
                    || !knot.heading.reached(clock.inner, knot.value * eased.child.duration)
                {
                    return Ok(false);
                }
                if knot.value > 1.0 - 1e-9 && !done {
                    self.complete_child(at)?;
                }
                let leaving = clock.piece == if way == Way::Forward { eased.pieces() } else { 1 };
                if leaving && knot.value == 0.0 {
                    self.fire_due(child, clock.inner, Way::Backward)?;
                    if way == Way::Forward {
                        self.leave(child);
                    }
                }
            } else if (clock.piece == 0) == (way == Way::Backward) {
                return Ok(true);
            } else if !way.reached(time, if clock.piece == 0 { begin } else { begin + duration }) {
                return Ok(false);
            } else if clock.piece == 0 {
                // What happens at the child's very start comes first, even if the curve sets off backwards.
                self.fire_due(child, clock.inner, Way::Forward)?;
            }
            self.clock_mut(at).piece = if way == Way::Forward { clock.piece + 1 } else { clock.piece - 1 };
        }
    }

    /// The curve is at 1, so the child ends, even if its own sums put its end a rounding error later.
    fn complete_child(&mut self, at: Cursor) -> Fired {
        let child = at.clocked_child();
        while !self.fire_due(child, self.clock(at).inner, Way::Forward)? {
            let Some(next) = self.next_boundary(child, self.clock(at).inner, Way::Forward) else { break };
            self.clock_mut(at).inner = next;
            self.advance(child, next, Way::Forward);
        }
        Ok(true)
    }
}

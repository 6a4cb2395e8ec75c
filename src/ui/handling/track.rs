//! Where a press has been lately, and so how fast it is going.

use std::collections::VecDeque;

use glam::Vec2;

/// Speed is the mean over so many seconds.
const WINDOW: f64 = 0.1;

/// Places on the screen, each with the seconds since the press began. The first is the last before the window.
pub(super) struct Track(VecDeque<(f64, Vec2)>);

impl Track {
    pub fn new(start: Vec2) -> Self {
        Self([(0.0, start)].into())
    }

    fn newest(&self) -> (f64, Vec2) {
        self.0.back().copied().unwrap_or_default()
    }

    pub fn age(&self) -> f64 {
        self.newest().0
    }

    pub fn position(&self) -> Vec2 {
        self.newest().1
    }

    pub fn advance(&mut self, dt: f32, position: Vec2) {
        let now = self.age() + f64::from(dt);
        if dt == 0.0 && self.0.len() > 1 {
            self.0.pop_back();
        }
        self.0.push_back((now, position));
        while self.0.get(1).is_some_and(|&(time, _)| time <= now - WINDOW) {
            self.0.pop_front();
        }
    }

    /// In points a second.
    pub fn velocity(&self) -> Vec2 {
        let ((now, here), Some(&(first, from)), Some(&(second, to))) = (self.newest(), self.0.front(), self.0.get(1))
        else {
            return Vec2::ZERO;
        };
        let then = first.max(now - WINDOW);
        let there = if second > first { from.lerp(to, ((then - first) / (second - first)) as f32) } else { to };
        if now > then { (here - there) / (now - then) as f32 } else { Vec2::ZERO }
    }
}

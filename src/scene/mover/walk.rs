//! How a mover goes over floors and along walls, once its obstacles are known.
//!
//! Floors and ceilings keep its horizontal speed, and walls its vertical speed. So it neither creeps down a slope nor
//! is slowed by one, and it cannot climb what is too steep.

use glam::DVec2;

use super::Mover;
use super::obstacles::{Obstacles, Stop};

/// One move, which may take several strides.
pub(super) struct Walk {
    pub at: DVec2,
    pub velocity: DVec2,
    /// What it stands on. Its share means nothing.
    pub floor: Option<Stop>,
    pub on_wall: bool,
    pub on_ceiling: bool,
    /// Whether it stood on a floor before this stride, and is not leaving it.
    is_grounded: bool,
    is_top_down: bool,
    step_height: f64,
    /// The `y` of the steepest floor's normal, and that floor's rise for each point across.
    least_flatness: f64,
    steepest_grade: f64,
}

impl Walk {
    pub fn new(mover: &Mover, at: DVec2) -> Self {
        // A hair more, so that a slope of exactly `max_slope` is a floor.
        let steepest = (f64::from(mover.max_slope).clamp(0.0, 89.0) + 1e-3).to_radians();
        Self {
            at,
            velocity: mover.velocity.as_dvec2(),
            floor: None,
            on_wall: false,
            on_ceiling: false,
            is_grounded: mover.on_floor && mover.velocity.y <= 0.0 && !mover.top_down,
            is_top_down: mover.top_down,
            step_height: f64::from(mover.step_height).max(0.0),
            least_flatness: steepest.cos(),
            steepest_grade: steepest.tan(),
        }
    }

    /// How far from where it is a stride of some motion may take it, along each axis.
    pub fn reach(&self, motion: DVec2) -> DVec2 {
        let climb = if self.is_top_down { 0.0 } else { motion.x.abs() * self.steepest_grade + self.step_height };
        DVec2::splat(motion.length() + 0.25) + DVec2::Y * climb
    }

    pub fn stride(&mut self, obstacles: &Obstacles, motion: DVec2) {
        if self.is_top_down {
            self.at = obstacles.slide(self.at, motion, |stop| {
                self.velocity -= stop.normal * self.velocity.dot(stop.normal).min(0.0);
                self.on_wall = true;
            });
            return;
        }
        let start = self.at;
        let is_wedged = self.follow(obstacles, motion);
        let lowest = if self.is_grounded {
            start.y - motion.x.abs() * self.steepest_grade - self.step_height
        } else {
            self.at.y
        };
        self.floor = if self.velocity.y <= 0.0 { self.find_floor(obstacles, lowest).or(is_wedged) } else { None };
        self.is_grounded = self.floor.is_some();
        if self.is_grounded {
            self.velocity.y = 0.0;
        }
    }

    fn is_floor(&self, stop: &Stop) -> bool {
        stop.normal.y >= self.least_flatness
    }

    /// Takes the mover along a way. If it comes to rest between two steep slopes, those are a floor, which it returns.
    fn follow(&mut self, obstacles: &Obstacles, mut way: DVec2) -> Option<Stop> {
        let mut last_slope = None::<Stop>;
        for _ in 0..8 {
            way = obstacles.within_room(self.at, way);
            let Some(stop @ Stop { normal, share, .. }) = obstacles.cast(self.at, way) else {
                self.at += way;
                break;
            };
            self.at += way * share.max(0.0);
            way *= 1.0 - share.max(0.0);
            if self.is_floor(&stop) {
                way.y = -way.x * normal.x / normal.y;
                self.is_grounded |= self.velocity.y <= 0.0;
            } else if self.is_grounded && self.step_up(obstacles, way.x) {
                break;
            } else if self.is_grounded && way.x * normal.x < 0.0 {
                (self.on_wall, self.velocity.x) = (true, 0.0);
                way = DVec2::new(0.0, way.y.min(0.0));
            } else if -normal.y >= self.least_flatness {
                (self.on_ceiling, self.velocity.y) = (true, self.velocity.y.min(0.0));
                way.y = (-way.x * normal.x / normal.y).min(0.0);
            } else {
                self.on_wall = true;
                if self.velocity.x * normal.x < 0.0 {
                    self.velocity.x = 0.0;
                }
                if normal.y > 0.0
                    && way.y < 0.0
                    && last_slope.replace(stop).is_some_and(|last| last.normal.x * normal.x < 0.0)
                {
                    return Some(Stop { normal: DVec2::Y, ..stop });
                }
                way = DVec2::new(-way.y * normal.y / normal.x, way.y).clamp_length_max(2.0 * way.length());
            }
            if way == DVec2::ZERO {
                break;
            }
        }
        None
    }

    /// Tries to go up, across and down again, onto a floor.
    fn step_up(&mut self, obstacles: &Obstacles, across: f64) -> bool {
        if self.step_height == 0.0 || across == 0.0 {
            return false;
        }
        let advance = |from: DVec2, way: DVec2| {
            let way = obstacles.within_room(from, way);
            from + way * obstacles.cast(from, way).map_or(1.0, |stop| stop.share.max(0.0))
        };
        let above = advance(self.at, DVec2::Y * self.step_height);
        // Less than the skin would not count as being on the step.
        let over = advance(above, DVec2::X * across.abs().max(4.0 * obstacles.skin).copysign(across));
        let down = DVec2::Y * (self.at.y - over.y);
        match obstacles.cast(over, down) {
            Some(stop) if self.is_floor(&stop) && (over.x - self.at.x).abs() > 2.0 * obstacles.skin => {
                self.at = over + down * stop.share;
                true
            }
            _ => false,
        }
    }

    /// Puts the mover on a floor that it touches, or that is no lower than `lowest`.
    fn find_floor(&mut self, obstacles: &Obstacles, lowest: f64) -> Option<Stop> {
        let down = DVec2::NEG_Y * ((self.at.y - lowest).max(0.0) + obstacles.skin);
        let stop = obstacles.cast(self.at, down).filter(|stop| self.is_floor(stop))?;
        self.at += down * stop.share;
        Some(stop)
    }
}

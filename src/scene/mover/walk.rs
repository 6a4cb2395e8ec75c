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
    /// That of the steepest floor that it has been on in this stride.
    grade: f64,
}

/// A floor's rise for each point across.
fn grade(normal: DVec2) -> f64 {
    (normal.x / normal.y).abs()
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
            grade: grade(mover.floor_normal.as_dvec2()),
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
        let floor = (self.velocity.y <= 0.0).then(|| self.find_floor(obstacles, start.y, motion.x.abs()).or(is_wedged));
        self.floor = floor.flatten();
        self.is_grounded = self.floor.is_some();
        self.grade = self.floor.map_or(0.0, |floor| grade(floor.normal));
        if self.is_grounded {
            self.velocity.y = 0.0;
        }
    }

    fn is_floor(&self, stop: &Stop) -> bool {
        stop.normal.y >= self.least_flatness
    }

    /// Takes the mover along a way. If it comes to rest between a steep slope and another wall, those are a floor, which it returns.
    fn follow(&mut self, obstacles: &Obstacles, mut way: DVec2) -> Option<Stop> {
        let (mut walled, mut slope) = ([false; 2], None);
        for _ in 0..16 {
            way = obstacles.within_room(self.at, way);
            let Some(stop @ Stop { normal, share, .. }) = obstacles.cast(self.at, way) else {
                self.at += way;
                break;
            };
            self.at += way * share.max(0.0);
            way *= 1.0 - share.max(0.0);
            if !self.is_floor(&stop) && way.y < 0.0 {
                walled[usize::from(normal.x > 0.0)] = true;
                slope = slope.or((normal.y > 1e-6).then_some(Stop { normal: DVec2::Y, ..stop }));
            }
            if walled == [true; 2] && slope.is_some() {
                return slope;
            } else if self.is_floor(&stop) {
                self.grade = self.grade.max(grade(normal));
                way.y = -way.x * normal.x / normal.y;
                self.is_grounded |= self.velocity.y <= 0.0;
            } else if let Some(left) = self.step_up(obstacles, way.x) {
                way = DVec2::X * left;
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
                way = DVec2::new(-way.y * normal.y / normal.x, way.y).clamp_length_max(2.0 * way.length());
            }
            if way == DVec2::ZERO {
                break;
            }
        }
        None
    }

    /// Tries to go up, across and down again, onto a floor. Returns how much of the way across is left.
    fn step_up(&mut self, obstacles: &Obstacles, across: f64) -> Option<f64> {
        if !self.is_grounded || self.step_height == 0.0 || across == 0.0 {
            return None;
        }
        let advance = |from: DVec2, way: DVec2| {
            let way = obstacles.within_room(from, way);
            from + way * obstacles.cast(from, way).map_or(1.0, |stop| stop.share.max(0.0))
        };
        let above = advance(self.at, DVec2::Y * self.step_height);
        // Less than the skin would not count as being on the step.
        let over = advance(above, DVec2::X * across.abs().max(4.0 * obstacles.skin).copysign(across));
        let down = DVec2::Y * (self.at.y - over.y);
        let gone = (over.x - self.at.x).abs();
        let stop = obstacles.cast(over, down).filter(|stop| self.is_floor(stop) && gone > 2.0 * obstacles.skin)?;
        self.at = over + down * stop.share;
        Some((across.abs() - gone).max(0.0).copysign(across))
    }

    /// Puts the mover on a floor that it touches. If it is keeping to the ground, that may be lower than where it started
    /// by a step, and by as much as the slopes that it has gone across explain.
    fn find_floor(&mut self, obstacles: &Obstacles, started: f64, across: f64) -> Option<Stop> {
        let gap = |grade: f64| {
            if self.is_grounded { (self.at.y - started + across * grade + self.step_height).max(0.0) } else { 0.0 }
        };
        let reach = gap(self.steepest_grade) + obstacles.skin;
        let stop = obstacles.cast(self.at, DVec2::NEG_Y * reach).filter(|stop| self.is_floor(stop))?;
        let drop = Some(reach * stop.share)
            .filter(|&drop| drop <= gap(grade(stop.normal).max(self.grade)) + obstacles.skin)?;
        self.at.y -= drop;
        Some(stop)
    }
}

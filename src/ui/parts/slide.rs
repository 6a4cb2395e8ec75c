//! The motion of a scroll view along one axis. Each kind has a closed form, so no frame rate changes its path.

/// The seconds in which a fling loses all but 1/e of its speed.
const COAST_TIME: f64 = 0.35;
/// The angular frequency of the critically damped spring that brings a view back from past an edge, or to a target.
const SPRING: f64 = 22.0;
/// How much of a small pull past an edge the view follows.
const GIVE: f64 = 0.5;
/// Motion that has less far than this to go is over, in points.
const NEAR: f64 = 0.05;

/// Lengths are points. They are in double precision, since a long list is millions long.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::ui) struct Slide {
    /// How far it has scrolled: from 0 to `limit`, or a little past either.
    pub position: f64,
    pub limit: f64,
    /// Of the view.
    pub length: f64,
    /// From one page to the next.
    pub stride: f64,
    motion: Motion,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Motion {
    #[default]
    Still,
    /// With where the pointer had it at first, if the edges had not resisted.
    Held(f64),
    /// With its velocity.
    Coasting(f64),
    Springing {
        target: f64,
        velocity: f64,
    },
}

impl Slide {
    fn clamp(&self, position: f64) -> f64 {
        if position.is_nan() { 0.0 } else { position.clamp(0.0, self.limit) }
    }

    pub fn is_still(&self) -> bool {
        self.motion == Motion::Still
    }

    /// The speed of a fling that is under way.
    pub fn coasting_speed(&self) -> f64 {
        if let Motion::Coasting(velocity) = self.motion { velocity.abs() } else { 0.0 }
    }

    /// Where it is gliding to, or else where it is.
    pub fn target(&self) -> f64 {
        if let Motion::Springing { target, .. } = self.motion { target } else { self.clamp(self.position) }
    }

    /// Whether there is more to see in the direction of a sign.
    pub fn can_go(&self, way: f64) -> bool {
        (way > 0.0 && self.target() < self.limit - NEAR) || (way < 0.0 && self.target() > NEAR)
    }

    /// The page that a place among the children is on.
    pub fn page_of(&self, place: f64) -> f64 {
        (place / self.stride.max(1.0)).floor()
    }

    /// The page that is nearest to a position. The last may be shorter than the others.
    pub fn page_at(&self, position: f64) -> f64 {
        let before = self.page_of(position);
        let is_nearer_next = position - self.page_start(before) > self.page_start(before + 1.0) - position;
        (before + f64::from(is_nearer_next)).clamp(0.0, self.last_page())
    }

    pub fn last_page(&self) -> f64 {
        ((self.limit - NEAR) / self.stride.max(1.0)).ceil().max(0.0)
    }

    pub fn page_start(&self, page: f64) -> f64 {
        self.clamp(page * self.stride)
    }

    pub fn set_limit(&mut self, limit: f64) {
        self.limit = limit.max(0.0);
        match self.motion {
            Motion::Still => self.position = self.clamp(self.position),
            Motion::Springing { target, velocity } => {
                self.motion = Motion::Springing { target: self.clamp(target), velocity };
            }
            Motion::Coasting(_) if self.position > self.limit => self.jump(self.limit),
            Motion::Held(_) | Motion::Coasting(_) => {}
        }
    }

    pub fn jump(&mut self, position: f64) {
        (self.position, self.motion) = (self.clamp(position), Motion::Still);
    }

    pub fn glide(&mut self, target: f64) {
        let velocity = if let Motion::Springing { velocity, .. } = self.motion { velocity } else { 0.0 };
        self.spring_to(self.clamp(target), velocity);
    }

    /// It starts no faster than would bring it there without passing the target.
    fn spring_to(&mut self, target: f64, velocity: f64) {
        let most = (target - self.position) * SPRING;
        let velocity = velocity.clamp(most.min(0.0), most.max(0.0));
        self.motion = if target == self.position { Motion::Still } else { Motion::Springing { target, velocity } };
    }

    pub fn stop_coasting(&mut self) {
        if let Motion::Coasting(_) = self.motion {
            self.motion = Motion::Still;
        }
    }

    pub fn hold(&mut self) {
        let past = self.position - self.clamp(self.position);
        let pull = past / GIVE / (1.0 - past.abs() / self.length.max(1.0)).max(0.01);
        self.motion = Motion::Held(self.clamp(self.position) + pull);
    }

    /// Follows a pointer that has gone some way since it took hold. Past an edge it follows less and less.
    pub fn drag(&mut self, distance: f64, bounces: bool) {
        if let Motion::Held(start) = self.motion
            && distance.is_finite()
        {
            let inside = self.clamp(start + distance);
            let pull = if bounces { (start + distance - inside) * GIVE } else { 0.0 };
            self.position = inside + pull / (1.0 + pull.abs() / self.length.max(1.0));
        }
    }

    /// Lets go. With pages, a flick goes on to the next one, and anything else to the nearest.
    pub fn release(&mut self, velocity: f64, is_flick: bool, has_pages: bool) {
        if !matches!(self.motion, Motion::Held(_)) {
            return;
        }
        let velocity = if velocity.is_finite() { velocity } else { 0.0 };
        if has_pages {
            let nearest = self.page_at(self.position);
            let is_behind = (self.page_start(nearest) - self.position) * velocity < 0.0;
            let page = if is_flick && is_behind { nearest + velocity.signum() } else { nearest };
            self.spring_to(self.page_start(page), velocity);
        } else if self.position != self.clamp(self.position) {
            self.spring_to(self.clamp(self.position), velocity);
        } else {
            self.motion = Motion::Coasting(velocity);
        }
    }

    pub fn step(&mut self, seconds: f64, bounces: bool) {
        match self.motion {
            Motion::Still | Motion::Held(_) => {}
            Motion::Coasting(velocity) => self.coast(velocity, seconds, bounces),
            Motion::Springing { target, velocity } => self.spring(target, velocity, seconds),
        }
    }

    fn coast(&mut self, velocity: f64, seconds: f64, bounces: bool) {
        let end = self.position + velocity * COAST_TIME;
        let left = velocity * COAST_TIME * (-seconds / COAST_TIME).exp();
        let edge = self.clamp(end - left);
        if edge == end - left {
            (self.position, self.motion) = (edge, Motion::Coasting(left / COAST_TIME));
            if left.abs() < NEAR {
                self.jump(end);
            }
        } else if bounces {
            // Speed falls in step with the way that is left, which gives the speed and the time at the edge.
            let at_edge = (end - edge) / COAST_TIME;
            let taken = COAST_TIME * (velocity / at_edge).ln();
            // A spring goes its speed over `SPRING` and e past its rest. This keeps that within a third of the view.
            let most = self.length * SPRING;
            self.position = edge;
            self.spring(edge, at_edge.clamp(-most, most), (seconds - taken).max(0.0));
        } else {
            self.jump(edge);
        }
    }

    fn spring(&mut self, target: f64, velocity: f64, seconds: f64) {
        let away = self.position - target;
        let (rate, decay) = (velocity + SPRING * away, (-SPRING * seconds).exp());
        let (away, velocity) = ((away + rate * seconds) * decay, (velocity - SPRING * rate * seconds) * decay);
        (self.position, self.motion) = (target + away, Motion::Springing { target, velocity });
        if away.abs() + velocity.abs() / SPRING < NEAR {
            self.jump(target);
        }
    }
}

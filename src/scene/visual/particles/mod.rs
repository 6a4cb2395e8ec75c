//! The settings of a source of particles.

mod draw;
mod state;
mod step;

use std::ops::{Add, Mul, Range, Sub};

use glam::{Vec2, Vec4};

use self::state::ParticleState;
use super::Filter;
use crate::base::color::Color;
use crate::base::geometry::Rect;
use crate::draw::Image;
use crate::draw::{Blend, Painter};
use crate::scene::tree::{Hooks, Part, Placement, Step, StepResult, Stepped, Visual};

/// The values that each particle picks its own from. Where one is asked for, pass a value or a range.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Spread<T = f32> {
    /// One end.
    pub from: T,
    /// The other. Each channel of a colour is picked by itself.
    pub to: T,
}

impl<T: Copy + Add<Output = T> + Sub<Output = T>> Spread<T> {
    pub(crate) fn around([value, variance]: [T; 2]) -> Self {
        Self { from: value - variance, to: value + variance }
    }

    pub(super) fn at<S>(self, share: S) -> T
    where
        T: Mul<S, Output = T>,
    {
        self.from + (self.to - self.from) * share
    }
}

impl Spread<Color> {
    pub(super) fn channels(self) -> Spread<Vec4> {
        Spread { from: self.from.to_vec4(), to: self.to.to_vec4() }
    }
}

macro_rules! spreads {
    ($($type:ty),*) => {$(
        impl From<$type> for Spread<$type> {
            fn from(value: $type) -> Self {
                Self { from: value, to: value }
            }
        }

        impl From<Range<$type>> for Spread<$type> {
            fn from(range: Range<$type>) -> Self {
                Self { from: range.start, to: range.end }
            }
        }
    )*};
}
spreads!(f32, Color);

/// What particles stay put in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Space {
    /// The world: a moving emitter leaves a trail. Its node's rotation and scale count as each particle is born.
    #[default]
    World,
    /// The emitter's node: they move, turn and scale with it.
    Local,
}

/// Makes an [`Emitter`]'s particles circle it, rather than fly.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Orbit {
    /// The distance at birth, in points.
    pub radius: Spread,
    /// The distance at death; `None` keeps the first.
    pub end_radius: Option<Spread>,
    /// Degrees a second, clockwise.
    pub speed: Spread,
}

impl Orbit {
    /// From one radius to another, at some degrees a second.
    pub fn new(radius: impl Into<Spread>, end_radius: impl Into<Spread>, speed: impl Into<Spread>) -> Self {
        Self { radius: radius.into(), end_radius: Some(end_radius.into()), speed: speed.into() }
    }
}

/// A source of particles. Build one in code, or load a Particle Designer file with
/// [`Assets::emitter`](crate::Assets::emitter). The fields may be changed while it runs.
///
/// ```
/// # use multiplane::prelude::*;
/// # let mut scene = Scene::new((320.0, 480.0));
/// let sparks = Emitter::burst(40).life(0.3..0.6).speed(60.0..200.0).gravity((0.0, -300.0)).blend(Blend::Additive);
/// scene.add(sparks.start_color(Color::hex(0xffc933)).at((160.0, 240.0))); // removes itself when the last has died
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Emitter {
    /// What each particle shows. Default `None`, which is a soft dot.
    pub image: Option<Image>,
    /// How particles combine with what is behind them.
    pub blend: Blend,
    /// How their image is resampled.
    pub filter: Filter,
    /// What they stay put in. Change it only while there are none.
    pub space: Space,
    /// Particles a second. An infinite rate fills every free place at once.
    pub rate: f32,
    /// The most that are alive at once, up to 4,194,304.
    pub max: u32,
    /// For how many seconds it emits. Infinite for a stream, and 0 for a burst.
    pub duration: f32,
    /// Whether the node is removed once the duration is over and the last particle has died. Default true.
    pub remove_when_done: bool,
    /// The same seed gives the same particles. Default `None`: each node has its own, the same on every run.
    pub seed: Option<u64>,
    /// The width and height of the rectangle, around the node, that particles are born in. Default 0.
    pub area: Vec2,
    /// Seconds. Default 1.
    pub life: Spread,
    /// The way that they set off, in degrees clockwise from the right. Default all round.
    pub direction: Spread,
    /// Points a second, at birth. Default 50.
    pub speed: Spread,
    /// Points a second, each second.
    pub gravity: Vec2,
    /// Acceleration away from where the emitter was at the particle's birth.
    pub radial: Spread,
    /// Acceleration clockwise round that place.
    pub tangential: Spread,
    /// If set, it takes the place of `area`, `speed` and the accelerations.
    pub orbit: Option<Orbit>,
    /// The side of a particle's square at birth, in points. Default 8.
    pub start_size: Spread,
    /// The same at death. Default `None`, which keeps the first.
    pub end_size: Option<Spread>,
    /// Degrees clockwise, at birth.
    pub start_rotation: Spread,
    /// The same at death.
    pub end_rotation: Spread,
    /// The tint at birth. Default white.
    pub start_color: Spread<Color>,
    /// The tint at death. Default `None`, which fades the first out.
    pub end_color: Option<Spread<Color>>,
    pub(crate) state: ParticleState,
}

impl Part for Emitter {
    fn __hooks() -> Hooks<Self> {
        Hooks::<Self>::visual().stepped().hash(|emitter, hash| {
            hash.debug(emitter);
            emitter.state.hash(hash);
        })
    }
}

impl Emitter {
    /// Emits so many particles a second, for ever.
    pub fn stream(rate: f32) -> Self {
        Self {
            image: None,
            blend: Blend::Normal,
            filter: Filter::Linear,
            space: Space::World,
            rate,
            max: crate::draw::MAX_PARTICLES,
            duration: f32::INFINITY,
            remove_when_done: true,
            seed: None,
            area: Vec2::ZERO,
            life: 1.0.into(),
            direction: (0.0..360.0).into(),
            speed: 50.0.into(),
            gravity: Vec2::ZERO,
            radial: Spread::default(),
            tangential: Spread::default(),
            orbit: None,
            start_size: 8.0.into(),
            end_size: None,
            start_rotation: Spread::default(),
            end_rotation: Spread::default(),
            start_color: Color::WHITE.into(),
            end_color: None,
            state: ParticleState::default(),
        }
    }

    /// Emits so many particles at once.
    pub fn burst(count: u32) -> Self {
        Self { max: count, duration: 0.0, ..Self::stream(f32::INFINITY) }
    }

    setters!(
        image: Image, blend: Blend, filter: Filter, space: Space, max: u32, duration: f32, remove_when_done: bool,
        seed: u64, area: impl Into<Vec2>, life: impl Into<Spread>, direction: impl Into<Spread>,
        speed: impl Into<Spread>, gravity: impl Into<Vec2>, radial: impl Into<Spread>, tangential: impl Into<Spread>,
        orbit: Orbit, start_size: impl Into<Spread>, start_rotation: impl Into<Spread>,
        end_rotation: impl Into<Spread>, start_color: impl Into<Spread<Color>>,
    );

    /// Sets [`end_size`](#structfield.end_size) to start with.
    #[must_use]
    pub fn end_size(self, size: impl Into<Spread>) -> Self {
        Self { end_size: Some(size.into()), ..self }
    }

    /// Sets [`end_color`](#structfield.end_color) to start with.
    #[must_use]
    pub fn end_color(self, color: impl Into<Spread<Color>>) -> Self {
        Self { end_color: Some(color.into()), ..self }
    }

    /// How many particles are alive.
    pub fn count(&self) -> usize {
        self.state.particles.len()
    }

    /// Emits no more. The particles that are alive live on.
    pub fn stop(&mut self) {
        self.state.stopped = true;
    }

    /// Emits again, for the whole duration.
    pub fn restart(&mut self) {
        (self.state.stopped, self.state.elapsed) = (false, 0.0);
    }

    /// Whether it emits no more, and has no particles left.
    pub fn is_done(&self) -> bool {
        self.state.stopped && self.count() == 0
    }
}

impl Visual for Emitter {
    /// Particles go anywhere, so an emitter has none.
    fn bounds(&self, _: Vec2) -> Option<Rect> {
        None
    }

    fn draw(&self, at: &Placement, painter: &mut Painter) {
        draw::draw(self, at, painter);
    }
}

impl Stepped for Emitter {
    fn step(&mut self, step: &Step) -> StepResult {
        let had_any = self.count() > 0;
        self.advance(step.seconds.min(1e9) as f32, &step.world, step.seed);
        if self.remove_when_done && self.is_done() {
            StepResult::RemoveNode
        } else if had_any || self.count() > 0 {
            StepResult::LooksDifferent
        } else {
            StepResult::LooksTheSame
        }
    }
}

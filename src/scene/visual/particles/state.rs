//! The particles that are alive.

use glam::{Vec2, Vec4};

use crate::base::geometry::sin_cos;
use crate::base::random::Random;
use crate::base::state_hash::StateHash;

/// One particle, in one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Particle {
    /// At birth and at death.
    pub(super) colors: [[u8; 4]; 2],
    /// At birth, and what a whole life adds. The same goes for the rotation.
    pub size: [f32; 2],
    pub rotation: [f32; 2],
    /// Where the emitter was at the birth, and the way from there.
    pub origin: Vec2,
    pub offset: Vec2,
    /// In an orbit: the angle and the radius. `push` is then what a second adds to those.
    pub(super) velocity: Vec2,
    /// Outwards and clockwise.
    pub(super) push: Vec2,
    /// The share of its life that has passed, and the share that a second is.
    pub age: f32,
    pub(super) ageing: f32,
}

#[derive(Clone, Default)]
pub(crate) struct ParticleState {
    /// Oldest first.
    pub particles: Vec<Particle>,
    pub(super) stopped: bool,
    pub(super) elapsed: f64,
    /// The share of the next particle that is due.
    pub(super) owed: f64,
    pub(super) random: Option<Random>,
    pub last_origin: Option<Vec2>,
}

impl ParticleState {
    pub(super) fn hash(&self, hash: &mut StateHash) {
        hash.debug(&(self.stopped, self.elapsed, self.owed, &self.random, self.last_origin));
        for particle in &self.particles {
            hash.numbers(&[particle.age, particle.size[0], particle.rotation[0]]);
            hash.numbers(&(particle.origin + particle.offset).to_array());
        }
    }
}

impl std::fmt::Debug for ParticleState {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} particles", self.particles.len())
    }
}

pub(super) fn heading(degrees: f32) -> Vec2 {
    let (sin, cos) = sin_cos(degrees);
    Vec2::new(cos, -sin)
}

impl Particle {
    /// From 0 to 255.
    #[inline(always)]
    pub fn color(&self) -> Vec4 {
        let [birth, death] = self.colors.map(|color| Vec4::from(color.map(f32::from)));
        birth + (death - birth) * self.age
    }

    /// Returns whether it is still alive.
    #[inline(always)]
    pub(super) fn step(&mut self, dt: f32, gravity: Vec2, orbits: bool) -> bool {
        if orbits {
            self.velocity += self.push * dt;
            self.offset = heading(self.velocity.x) * self.velocity.y;
        } else {
            let mut acceleration = gravity;
            if self.push != Vec2::ZERO {
                let outwards = self.offset.normalize_or_zero();
                acceleration += outwards * self.push.x - outwards.perp() * self.push.y;
            }
            // Exact under gravity alone, whatever the frame rate.
            self.offset += (self.velocity + acceleration * (dt / 2.0)) * dt;
            self.velocity += acceleration * dt;
        }
        self.age += self.ageing * dt;
        self.age < 1.0
    }
}

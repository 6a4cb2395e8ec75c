//! The births, motion and deaths of an emitter's particles.

use glam::{Affine2, Mat2, Vec2, Vec4};

use super::state::{Particle, heading};
use super::{Emitter, Space, Spread};
use crate::base::random::{Random, mix};
use crate::draw::MAX_PARTICLES;

impl Emitter {
    pub(super) fn advance(&mut self, dt: f32, world: &Affine2, node_seed: u64) {
        let frame = if self.space == Space::World { *world } else { Affine2::IDENTITY };
        if !frame.is_finite() {
            return;
        }
        let scale = frame.matrix2.determinant().abs().sqrt();
        let (gravity, orbits) = (self.gravity * scale, self.orbit.is_some());
        // `retain_mut` would move each just after writing it, and so wait for the write.
        let (particles, mut kept) = (&mut self.state.particles[..], 0);
        for at in 0..particles.len() {
            let mut particle = particles[at];
            if particle.step(dt, gravity, orbits) {
                (particles[kept], kept) = (particle, kept + 1);
            }
        }
        self.state.particles.truncate(kept);
        let last_origin = self.state.last_origin.replace(frame.translation).unwrap_or(frame.translation);
        if self.state.stopped {
            return;
        }
        let (state, rate) = (&mut self.state, f64::from(self.rate).max(0.0));
        let emitting = (f64::from(self.duration) - state.elapsed).max(0.0).min(dt.into());
        state.elapsed += f64::from(dt);
        state.stopped = state.elapsed >= self.duration.into() || self.duration.is_nan();
        let due = if rate.is_finite() { state.owed + rate * emitting } else { f64::MAX };
        state.owed = due.fract();
        let room = (self.max.min(MAX_PARTICLES) as usize).saturating_sub(state.particles.len());
        let mut random = state.random.take().unwrap_or_else(|| Random::new(self.seed.unwrap_or(mix(node_seed))));
        let births = room.min(due as usize);
        // In a long frame most would be dead already. Each birth takes as many random numbers, so those are skipped.
        let longest = f64::from(self.life.from.max(self.life.to).max(0.0));
        let living = if rate.is_finite() { births.min((longest * 1.001 * rate + 2.0) as usize) } else { births };
        if living < births {
            let before = random.clone();
            self.give_birth(Vec2::ZERO, frame.matrix2, scale, &mut random);
            random.skip_as_since(&before, (births - living - 1) as u64);
        }
        for younger in (0..living).rev() {
            // Each is as old as it would be had it been born on time, so a stream does not come in clumps.
            let age = (f64::from(dt) - emitting + (due.fract() + younger as f64) / rate) as f32;
            let age = if rate.is_finite() { age } else { 0.0 };
            let origin = frame.translation.lerp(last_origin, age / dt);
            let mut particle = self.give_birth(origin, frame.matrix2, scale, &mut random);
            if particle.step(age, gravity, orbits) {
                self.state.particles.push(particle);
            }
        }
        self.state.random = Some(random);
    }

    fn give_birth(&self, origin: Vec2, axes: Mat2, scale: f32, random: &mut Random) -> Particle {
        let mut share = || random.range(0.0..1.0);
        let mut tint = |colors: Spread<_>| {
            Spread::channels(colors).at(Vec4::from([(); 4].map(|()| share()))).clamp(Vec4::ZERO, Vec4::ONE)
        };
        let color = tint(self.start_color);
        let end_color = self.end_color.map_or(color.with_w(0.0), tint);
        let mut pick = |spread: Spread| spread.at(share());
        let (life, size) = (pick(self.life).max(0.0), pick(self.start_size).max(0.0));
        let end_size = self.end_size.map_or(size, |sizes| pick(sizes).max(0.0));
        let (rotation, end_rotation) = (pick(self.start_rotation), pick(self.end_rotation));
        let (way, handed) = (axes * heading(pick(self.direction)), axes.determinant().signum());
        let angle = |way: Vec2| -way.to_angle().to_degrees();
        let (offset, velocity, push) = match self.orbit {
            Some(orbit) => {
                let radius = pick(orbit.radius);
                let growth = (orbit.end_radius.map_or(radius, &mut pick) - radius) / life;
                (
                    Vec2::ZERO,
                    Vec2::new(angle(way), radius * scale),
                    Vec2::new(pick(orbit.speed) * handed, growth * scale),
                )
            }
            None => {
                let offset = axes * Vec2::from(self.area.to_array().map(|side| pick((-side / 2.0..side / 2.0).into())));
                (offset, way * pick(self.speed), Vec2::new(pick(self.radial), pick(self.tangential) * handed) * scale)
            }
        };
        Particle {
            colors: [color, end_color].map(|color| (color * 255.0 + 0.5).to_array().map(|level| level as u8)),
            size: [size * scale, (end_size - size) * scale],
            rotation: [rotation * handed + angle(-axes.y_axis.perp()), (end_rotation - rotation) * handed],
            origin,
            offset,
            velocity,
            push,
            age: 0.0,
            ageing: life.recip(),
        }
    }
}

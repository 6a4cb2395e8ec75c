//! Draws an emitter's particles.

use glam::{Affine2, Vec2, Vec4};

use super::{Painter, Quad};
use crate::batch::painter::Ink;
use crate::geometry::sin_cos_each;
use crate::visual::{Emitter, Space};

const BATCH: usize = 64;

pub(super) fn draw(emitter: &Emitter, [local, world]: [Affine2; 2], tint: Vec4, painter: &mut Painter) {
    let place = if emitter.space == Space::Local { local } else { world };
    let pixels = emitter.image.as_ref().map_or(&painter.stock.dot, |image| &image.pixels);
    let (mut angles, mut sin, mut cos) = ([0.0; BATCH], [0.0; BATCH], [0.0; BATCH]);
    for batch in emitter.swarm.particles.chunks(BATCH) {
        for (angle, particle) in angles.iter_mut().zip(batch) {
            *angle = particle.rotation[0] + particle.rotation[1] * particle.age;
        }
        sin_cos_each(&angles[..batch.len()], &mut sin, &mut cos);
        for ((particle, &sin), &cos) in batch.iter().zip(&sin).zip(&cos) {
            let side = Vec2::new(cos, -sin) * (particle.size[0] + particle.size[1] * particle.age);
            let (across, down) = (place.matrix2 * side, place.matrix2 * -side.perp());
            let quad = Quad {
                corner: place.transform_point2(particle.origin + particle.offset) - (across + down) / 2.0,
                across,
                down,
            };
            if painter.sees(quad) {
                let color = (particle.color[0] + particle.color[1] * particle.age) * tint;
                painter.picture(quad, pixels, Ink::new(color, emitter.blend).filter(emitter.filter));
            }
        }
    }
}

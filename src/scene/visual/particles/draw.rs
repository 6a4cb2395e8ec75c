//! Draws an emitter's particles.

use glam::{Vec4, Vec4Swizzles};

use super::{Emitter, Space};
use crate::base::geometry::sin_cos_each;
use crate::draw::simd::{is_shrunk, summed, twice};
use crate::draw::{DrawStyle, Painter, Quad, instance};
use crate::scene::tree::Placement;

const BATCH: usize = 32;

pub(super) fn draw(emitter: &Emitter, at: &Placement, painter: &mut Painter) {
    let place = if emitter.space == Space::Local { at.to_pixels } else { at.world_to_pixels };
    let tint = at.tint;
    let [x_axis, y_axis, origin] = [place.x_axis, place.y_axis, place.translation].map(twice);
    let (middle, half) = (twice(painter.view().center()), twice(painter.view().size() / 2.0));
    let pixels = emitter.image.as_ref().map_or(&painter.builtin.dot, |image| &image.pixels);
    let (style, forced) = (DrawStyle::new(Vec4::ONE, emitter.blend).filter(emitter.filter), painter.forced);
    let (mut levels, mut colors) = ([[0.0; 4]; BATCH], [[0; 4]; BATCH]);
    let ([mut angles, mut sin, mut cos], mut made) = ([[0.0; BATCH]; 3], [bytemuck::Zeroable::zeroed(); BATCH]);
    for batch in emitter.state.particles.chunks(BATCH) {
        for ((angle, levels), particle) in angles.iter_mut().zip(&mut levels).zip(batch) {
            *levels = DrawStyle::levels(particle.color() * (tint / 255.0), emitter.blend);
            *angle = particle.rotation[0] + particle.rotation[1] * particle.age;
        }
        // Flat loops are the ones that the compiler vectorises.
        for (byte, level) in colors.as_flattened_mut().iter_mut().zip(levels.as_flattened()) {
            *byte = level.to_bits() as u8;
        }
        sin_cos_each(&angles[..batch.len()], &mut sin, &mut cos);
        let (whole, mut count) = (painter.whole(pixels).copied(), 0);
        for (((particle, &sin), &cos), &color) in batch.iter().zip(&sin).zip(&cos).zip(&colors) {
            let sides = Vec4::new(cos, -sin, -sin, -cos) * (particle.size[0] + particle.size[1] * particle.age);
            let (edges, at) = (x_axis * sides.xxzz() + y_axis * sides.yyww(), particle.origin + particle.offset);
            let center = x_axis * at.x + y_axis * at.y + origin;
            if !(center - middle).abs().cmplt(summed(edges.abs()) * 0.5 + half).all() {
                continue;
            }
            // Each arm makes its own quad. One that both shared would go through memory, in halves that are slow to read back.
            let (corner, style) = (center - summed(edges) * 0.5, style.color(color));
            match &whole {
                Some(whole) if !is_shrunk(whole.shrunk, edges) => {
                    made[count % BATCH] = instance(Quad::of_edges(corner, edges), whole, style, forced);
                    count += 1;
                }
                _ => {
                    painter.add(style.blend, &made[..std::mem::take(&mut count)]);
                    draw_unusual(corner, edges, pixels, style, painter);
                }
            }
        }
        painter.add(style.blend, &made[..count]);
    }
}

#[cold]
#[inline(never)]
fn draw_unusual(
    corner: Vec4,
    edges: Vec4,
    pixels: &std::rc::Rc<crate::draw::Pixels>,
    style: DrawStyle,
    painter: &mut Painter,
) {
    painter.unusual(Quad::of_edges(corner, edges), pixels, style);
}

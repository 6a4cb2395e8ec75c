//! Shadow maps: for each ray of a light, how near to the light its shadow starts.
//!
//! A shadow starts at its caster's far side, so that the caster is lit. Edges are in the light's space, with the
//! inside on their left.

use std::f32::consts::{FRAC_PI_2, PI, TAU};
use std::ops::Range;
use std::sync::LazyLock;

use glam::Vec2;

/// As in `shaders/light.wgsl`.
pub(super) const BINS: usize = 2048;

/// The x and the y of the ray through the middle of each bin.
static RAYS: LazyLock<[[f32; BINS]; 2]> = LazyLock::new(|| {
    [f32::cos, f32::sin].map(|part| std::array::from_fn(|bin| part((bin as f32 + 0.5) * TAU / BINS as f32)))
});

/// Whether the origin is inside: the nearest edge along the x axis leads out. Of the two edges of a line, neither does.
fn holds_origin(edges: &[[Vec2; 2]]) -> bool {
    let (mut way_in, mut way_out) = (f32::INFINITY, f32::INFINITY);
    for &[a, b] in edges.iter().filter(|[a, b]| (a.y > 0.0) != (b.y > 0.0)) {
        let distance = a.perp_dot(b) / (b.y - a.y);
        let nearest = if b.y > a.y { &mut way_out } else { &mut way_in };
        if distance >= 0.0 {
            *nearest = nearest.min(distance);
        }
    }
    way_out < way_in
}

/// The first bin whose middle is past a point, give or take a hundredth of a bin.
fn bin_after(point: Vec2) -> usize {
    // Hastings' polynomial for the arc tangent from 0 to 1 is much quicker than `atan2`.
    let Vec2 { x, y } = point.abs();
    let ratio = if y > x { x / y } else { y / x };
    let square = ratio * ratio;
    let angle = ratio
        * (0.999_866 + square * (-0.330_299_5 + square * (0.180_141 + square * (square * 0.020_835_1 - 0.085_133))));
    let angle = if y > x { FRAC_PI_2 - angle } else { angle };
    let angle = if point.x < 0.0 { PI - angle } else { angle }.copysign(point.y);
    (angle * (BINS as f32 / TAU) + (BINS as f32 + 0.5)) as u32 as usize % BINS
}

/// For a light at the origin, whose bins go round it anticlockwise from the x axis. Each has 1 over a distance.
pub(super) fn cast_from_point(edges: &[[Vec2; 2]], bins: &mut [f32; BINS]) {
    if holds_origin(edges) {
        return;
    }
    let [xs, ys] = &*RAYS;
    for &[a, b] in edges.iter().filter(|[a, b]| a.perp_dot(*b) > 0.0) {
        let first = bin_after(a);
        let count = (bin_after(b) + BINS - first) % BINS;
        // An edge takes under half a turn, so more is rounding.
        if count > BINS / 2 {
            continue;
        }
        let slope = (b - a) / a.perp_dot(b);
        let mut shade = |range: Range<usize>| {
            for ((bin, x), y) in bins[range.clone()].iter_mut().zip(&xs[range.clone()]).zip(&ys[range]) {
                let nearness = x * slope.y - y * slope.x;
                *bin = if nearness > *bin { nearness } else { *bin };
            }
        };
        shade(first..(first + count).min(BINS));
        if first + count > BINS {
            shade(0..first + count - BINS);
        }
    }
}

/// For light that goes along the x axis, whose bins go up from y = `bottom`. Each has a negated x.
pub(super) fn cast_from_sun(edges: &[[Vec2; 2]], bottom: f32, bins_a_point: f32, bins: &mut [f32; BINS]) {
    let bin_after = |point: Vec2| (((point.y - bottom) * bins_a_point + 0.5) as usize).min(BINS);
    for &[a, b] in edges.iter().filter(|[a, b]| b.y > a.y) {
        let slope = (b.x - a.x) / (b.y - a.y);
        let range = bin_after(a)..bin_after(b);
        for (number, bin) in range.clone().zip(&mut bins[range]) {
            let y = bottom + (number as f32 + 0.5) / bins_a_point;
            *bin = bin.max(-a.x - (y - a.y) * slope);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_just_to_either_side_of_a_ray_is_in_the_bin_on_that_side() {
        for bin in 0..BINS {
            let at = |offset: f32| Vec2::from_angle((bin as f32 + 0.5 + offset) * TAU / BINS as f32) * 70.0;
            assert_eq!([bin_after(at(-0.01)), bin_after(at(0.01))], [bin, (bin + 1) % BINS]);
        }
    }
}

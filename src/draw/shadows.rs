//! Shadow maps: for each ray of a light, how near to the light its shadow starts.
//!
//! A shadow starts at its caster's far side, so that the caster is lit. Outlines are closed, and in the light's space.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use glam::Vec2;

use crate::base::geometry::contour::winding;

/// As in `shaders/light.wgsl`.
pub(super) const BINS: usize = 2048;

/// The x and the y of the ray through the middle of each bin.
static RAYS: LazyLock<[[f32; BINS]; 2]> = LazyLock::new(|| {
    [f32::cos, f32::sin].map(|part| std::array::from_fn(|bin| part((bin as f32 + 0.5) * TAU / BINS as f32)))
});

/// The edges of an outline, each turned so that the inside is on its left.
fn edges(outline: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> {
    let is_clockwise = winding(outline.iter().copied()) < 0.0;
    let next = outline.iter().cycle().skip(1);
    outline.iter().zip(next).map(move |(&a, &b)| if is_clockwise { [b, a] } else { [a, b] })
}

/// For a light at the origin, whose bins go round it anticlockwise from the x axis. Each has 1 over a distance.
pub(super) fn cast_from_point(outline: &[Vec2], bins: &mut [f32; BINS]) {
    let is_far = |&[a, b]: &[Vec2; 2]| a.perp_dot(b) > 0.0;
    let holds_light = edges(outline).all(|[a, b]| a.perp_dot(b) >= 0.0);
    if holds_light {
        return;
    }
    let [xs, ys] = &*RAYS;
    // The first bin whose middle is past a point.
    let bin_after = |point: Vec2| (point.to_angle() * (BINS as f32 / TAU) + (BINS as f32 + 0.5)) as usize % BINS;
    for [a, b] in edges(outline).filter(is_far) {
        let first = bin_after(a);
        let count = (bin_after(b) + BINS - first) % BINS;
        // An edge takes under half a turn, so more is rounding.
        if count > BINS / 2 {
            continue;
        }
        let slope = (b - a) / a.perp_dot(b);
        for range in [first..(first + count).min(BINS), 0..(first + count).saturating_sub(BINS)] {
            for ((bin, x), y) in bins[range.clone()].iter_mut().zip(&xs[range.clone()]).zip(&ys[range]) {
                let nearness = x * slope.y - y * slope.x;
                *bin = if nearness > *bin { nearness } else { *bin };
            }
        }
    }
}

/// For light that goes along the x axis, whose bins go up from y = `bottom`. Each has a negated x.
pub(super) fn cast_from_sun(outline: &[Vec2], bottom: f32, bins_a_point: f32, bins: &mut [f32; BINS]) {
    let bin_after = |point: Vec2| (((point.y - bottom) * bins_a_point + 0.5) as usize).min(BINS);
    for [a, b] in edges(outline).filter(|[a, b]| b.y > a.y) {
        let slope = (b.x - a.x) / (b.y - a.y);
        let range = bin_after(a)..bin_after(b);
        for (number, bin) in range.clone().zip(&mut bins[range]) {
            let y = bottom + (number as f32 + 0.5) / bins_a_point;
            *bin = bin.max(-a.x - (y - a.y) * slope);
        }
    }
}

//! Outlines as lists of points, fine enough for the size that they are seen at.

use glam::Vec2;

use super::{Rect, sin_cos};

/// How far, in pixels, a chord may stray from its arc. `figures.wgsl` has the same.
const TOLERANCE: f32 = 0.08;

/// How many chords a turn of some degrees takes, at a radius in pixels.
fn chords(degrees: f32, radius: f32) -> u32 {
    let most = (8.0 * TOLERANCE / radius.abs().max(0.5)).sqrt().to_degrees();
    ((degrees.abs() / most).ceil() as u32).clamp(1, 512)
}

/// Unit vectors from one direction through an anticlockwise turn, both ends included.
fn fan(from: Vec2, degrees: f32, radius: f32) -> impl Iterator<Item = Vec2> + Clone {
    let count = chords(degrees, radius);
    (0..=count).map(move |step| {
        let (sin, cos) = sin_cos(degrees * step as f32 / count as f32);
        from.rotate(Vec2::new(cos, sin))
    })
}

/// Goes anticlockwise round a parallelogram whose corners are to be rounded, giving each corner with each of its
/// outward directions. The axes may be zero, which makes a capsule or a circle. `radius` is in pixels.
pub(crate) fn rounded_corners([a, b]: [Vec2; 2], radius: f32) -> impl Iterator<Item = (Vec2, Vec2)> {
    let b = if a.perp_dot(b) < 0.0 { -b } else { b };
    let across = a.try_normalize().or(b.try_normalize().map(|up| -up.perp())).unwrap_or(Vec2::X);
    let up = b.try_normalize().unwrap_or(across.perp());
    let turn = across.angle_to(up).to_degrees();
    [(a - b, across, turn), (a + b, up, 180.0 - turn), (b - a, -across, turn), (-a - b, -up, 180.0 - turn)]
        .into_iter()
        .flat_map(move |(corner, along, turn)| fan(-along.perp(), turn, radius).map(move |out| (corner, out)))
}

/// Goes anticlockwise round a rectangle whose corners are quarters of an ellipse with some radii. Where two quarters
/// meet, their points are exactly the same.
pub(crate) fn rounded(area: Rect, radii: Vec2) -> impl Iterator<Item = Vec2> {
    let inset = (area.size() / 2.0 - radii).max(Vec2::ZERO);
    let count = chords(90.0, radii.max_element());
    let quarter = (0..=count).map(move |step| {
        let sine = |step: u32| sin_cos(90.0 * step as f32 / count as f32).0;
        Vec2::new(sine(count - step), sine(step))
    });
    [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter().flat_map(move |turn| {
        let corner = turn.rotate(Vec2::ONE) * inset;
        quarter.clone().map(move |out| area.center() + (corner + turn.rotate(out) * radii))
    })
}

/// The two sides of a line of some width through points, as pairs of left and right. Open ends are round, and so are
/// corners that are too sharp for a mitre. `zoom` is pixels to a unit.
pub(crate) fn sides(points: &[Vec2], closed: bool, width: f32, zoom: f32, pairs: &mut Vec<[Vec2; 2]>) {
    let (half, count) = (width / 2.0, points.len());
    let radius = half * zoom;
    for (at, &point) in points.iter().enumerate() {
        let before = (closed || at > 0).then(|| point - points[(at + count - 1) % count]);
        let after = (closed || at + 1 < count).then(|| points[(at + 1) % count] - point);
        let mut cap = |from: Vec2, axis: Vec2| {
            pairs.extend(fan(from, -90.0, radius).map(|out| [out, out.reflect(axis.perp())].map(|v| point + v * half)));
        };
        match (before, after) {
            (Some(before), Some(after)) => {
                let (from, to) = (before.normalize_or(Vec2::X), after.normalize_or(Vec2::X));
                let (middle, turn) = ((from.perp() + to.perp()) / 2.0, from.angle_to(to).to_degrees());
                // The inner side must not reach past the ends of the two stretches.
                let longest = half.hypot(before.length().min(after.length()));
                let mitre = (middle * half / middle.length_squared().max(1e-12)).clamp_length_max(longest);
                if turn.abs() <= 121.0 {
                    pairs.push([point + mitre, point - mitre]);
                } else if turn > 0.0 {
                    pairs.extend(fan(-from.perp(), turn, radius).map(|out| [point + mitre, point + out * half]));
                } else {
                    pairs.extend(fan(from.perp(), turn, radius).map(|out| [point + out * half, point - mitre]));
                }
            }
            _ => {
                let along = before.or(after).unwrap_or_default().normalize_or(Vec2::X);
                if before.is_none() {
                    cap(-along, along);
                }
                if after.is_none() {
                    cap(along.perp(), along);
                }
            }
        }
    }
}

/// Twice the area inside points, positive if they go from the x axis towards the y axis.
pub(crate) fn winding(points: impl Iterator<Item = Vec2> + Clone) -> f32 {
    let first = points.clone().next().unwrap_or_default();
    points.clone().zip(points.skip(1)).map(|(a, b)| (a - first).perp_dot(b - first)).sum()
}

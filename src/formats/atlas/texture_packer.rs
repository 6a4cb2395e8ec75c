//! What TexturePacker writes in the same way in each of its formats.

use glam::Vec2;

use super::{Parsed, Skipped, Turn};
use crate::formats::document::At;

pub(super) fn turn(rotated: bool) -> Turn {
    if rotated { Turn::Clockwise } else { Turn::None }
}

/// The mesh of a frame that TexturePacker has packed as a polygon. One whose mesh is stale is its rectangle.
pub(super) fn triangles(frame: At, skipped: &mut Skipped) -> Parsed<Vec<[Vec2; 3]>> {
    let Some(indices) = frame.maybe::<Vec<f32>>("triangles")? else { return Ok(Vec::new()) };
    let numbers: Vec<f32> = frame.need("verticesUV")?;
    let corner =
        |index: f32| numbers.as_chunks().0.get(index as usize).filter(|_| index >= 0.0).map(|&at| Vec2::from(at));
    let triangles = indices.as_chunks().0.iter().map(|&[a, b, c]| Some([corner(a)?, corner(b)?, corner(c)?]));
    Ok(triangles.collect::<Option<_>>().unwrap_or_else(|| {
        skipped.note(|| frame.fault("a triangle names a vertex that is not there"));
        Vec::new()
    }))
}

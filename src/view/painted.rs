//! Draws one node's visual with its own material and gradient.

use glam::Vec4;

use crate::draw::{Painter, Spaces, Surface};
use crate::scene::tree::{Paints, Placement};

/// The surface of a node, if it has any. The spaces' world need not be the placement's.
pub(super) fn surface<'a>(
    paints: Paints<'a>,
    index: u32,
    at: &'a Placement,
    spaces: &'a Spaces,
) -> Option<Surface<'a>> {
    let (material, gradient) = (paints.material(index), paints.gradient(index));
    (material.is_some() || gradient.is_some()).then_some(Surface {
        material,
        gradient,
        to_pixels: &at.to_pixels,
        spaces,
    })
}

/// Calls `draw` with the placement that it should use.
pub(super) fn with_surface(
    paints: Paints,
    index: u32,
    at: &Placement,
    spaces: &Spaces,
    painter: &mut Painter,
    draw: impl FnOnce(&Placement, &mut Painter),
) {
    let spaces = Spaces { world_to_pixels: at.world_to_pixels, ..*spaces };
    match surface(paints, index, at, &spaces) {
        Some(surface) => {
            painter.with_surface(&surface, at.tint, |painter, tint: Vec4| draw(&Placement { tint, ..*at }, painter))
        }
        None => draw(at, painter),
    }
}

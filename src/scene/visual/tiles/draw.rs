//! Draws the part of a tile layer that is in view.

use glam::{DVec2, IVec2, Vec4};

use super::{Portion, Tile, TileLayer};
use crate::base::geometry::{Orientation, Rect, sin_cos};
use crate::draw::{DrawStyle, MOST_QUADS, Painter, SeamlessQuad};
use crate::scene::tree::Placement;

impl TileLayer {
    pub(crate) fn draw_portion(&self, portion: Portion, at: &Placement, painter: &mut Painter) {
        painter.with_scratch(|cells, painter| draw(self, at, portion, cells, painter));
    }
}

fn draw(layer: &TileLayer, at: &Placement, portion: Portion, cells: &mut Vec<(IVec2, Tile)>, painter: &mut Painter) {
    let grid = &layer.grid;
    let place = at.to_pixels.as_daffine2();
    let view = painter.view().transformed(&place.inverse().as_affine2());
    if !view.is_finite() {
        return;
    }
    cells.clear();
    layer.gather(portion, view.grow(layer.palette.overhang + 1.0), cells, MOST_QUADS + 1);
    let is_square = matches!(grid.orientation, Orientation::Orthogonal { .. });
    if !is_square || layer.palette.overhang > 0.0 {
        cells.sort_unstable_by_key(|&(cell, _)| grid.depth(cell));
    }

    // From here on y is down, from the top of the grid.
    let (right, down) = (place.matrix2.x_axis, -place.matrix2.y_axis);
    let top_left = place.translation - down * f64::from(grid.size().y);
    let faded = |opacity: f32| DrawStyle::new(at.tint * Vec4::ONE.with_w(opacity), layer.blend).filter(layer.filter);
    let opaque = faded(1.0);
    let turns = matches!(grid.orientation, Orientation::Staggered { hexagonal: true, .. });
    for &(cell, tile) in cells.iter() {
        let Some(info) = layer.palette.get(tile.id) else { continue };
        let transposed = tile.flip_diagonal && !turns;
        let mut area = info.area;
        let mut size = area.size().as_dvec2();
        if transposed {
            size = DVec2::new(size.y, size.x);
            if info.is_centered {
                area = Rect::centered(area.center(), size.as_vec2());
            }
        }
        let corner = grid.corner(cell) + DVec2::new(area.min.x.into(), f64::from(grid.cell.y - area.min.y) - size.y);
        let mut piece = SeamlessQuad {
            along: [top_left + right * corner.x, down * corner.y],
            edges: [right * size.x, down * size.y],
        };
        if turns && (tile.flip_diagonal || tile.turned) {
            let (sin, cos) = sin_cos(60.0 * f32::from(tile.flip_diagonal) + 120.0 * f32::from(tile.turned));
            let (sin, cos) = (f64::from(sin), f64::from(cos));
            let edges = [(right * cos + down * sin) * size.x, (down * cos - right * sin) * size.y];
            piece = SeamlessQuad {
                along: [0, 1].map(|axis| piece.along[axis] + (piece.edges[axis] - edges[axis]) / 2.0),
                edges,
            };
        }
        piece = piece.flipped([tile.flip_x, tile.flip_y]);
        if transposed {
            piece.along.reverse();
            piece.edges.reverse();
        }
        painter.tile(
            piece,
            &info.image_at(layer.clock).pixels,
            if info.opacity == 1.0 { opaque } else { faded(info.opacity) },
        );
    }
}

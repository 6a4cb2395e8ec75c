//! Takes a tile layer a few rows at a time, so that its children can stand among its tall tiles.

use glam::{IVec2, Vec2};

use super::{Tile, TileInfo, TileLayer};
use crate::base::geometry::{Orientation, Rect};

/// Some of a layer's tiles.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Portion {
    All,
    Flat,
    /// The tall ones whose cells have their middles at `low` or above, and below `high`.
    Tall {
        low: f32,
        high: f32,
    },
}

impl TileLayer {
    fn is_tall(&self, info: &TileInfo) -> bool {
        info.properties.get_bool("tall").unwrap_or(info.area.max.y > self.grid.cell.y)
    }

    fn is_in(&self, portion: Portion, cell: IVec2, tile: Tile) -> bool {
        let is_tall = || self.palette.get(tile.id).is_some_and(|info| self.is_tall(info));
        match portion {
            Portion::All => true,
            Portion::Flat => !is_tall(),
            Portion::Tall { low, high } => (low..high).contains(&self.grid.center(cell).y) && is_tall(),
        }
    }

    /// Whether the middle of any cell may be between two heights. Most children have no row between them and the next.
    pub(crate) fn has_row_between(&self, low: f32, high: f32) -> bool {
        let (first, half) = (self.grid.center(IVec2::ZERO).y, self.grid.cell.y / 2.0);
        let row = |y: f32, slack: f32| ((y - first) / half + slack).floor();
        let is_regular = matches!(self.grid.orientation, Orientation::Orthogonal { .. } | Orientation::Isometric);
        low < high && (!is_regular || row(low, -0.01) != row(high, 0.01))
    }

    /// Lists the cells of a portion that may show in an area, at a cost that follows the rows which it has there.
    pub(super) fn gather(&self, portion: Portion, mut area: Rect, cells: &mut Vec<(IVec2, Tile)>, most: usize) {
        let is_wanted = |&(cell, tile): &(IVec2, Tile)| self.is_in(portion, cell, tile);
        let Portion::Tall { low, high } = portion else {
            return cells.extend(self.within(self.grid.cells_around(area)).filter(is_wanted).take(most));
        };
        (area.min.y, area.max.y) = (area.min.y.max(low - self.grid.cell.y), area.max.y.min(high + self.grid.cell.y));
        if area.min.y > area.max.y {
            return;
        }
        let [first, last] = self.grid.cells_around(area);
        if self.grid.orientation != Orientation::Isometric {
            return cells.extend(self.within([first, last]).filter(is_wanted).take(most));
        }
        // A row as it is seen is a diagonal of cells, on which the column and the row add up to the same.
        let [top, bottom] = [area.max, area.min].map(|corner| self.cell_at(corner).element_sum());
        for y in first.y.max(self.extent[0].y)..=last.y.min(self.extent[1].y) {
            let ends = [IVec2::new((top - 1 - y).max(first.x), y), IVec2::new((bottom + 1 - y).min(last.x), y)];
            cells.extend(self.within(ends).filter(is_wanted).take(most.saturating_sub(cells.len())));
        }
    }

    /// Whether the tile at a point of the node's space is of a portion.
    pub(crate) fn portion_is_at(&self, portion: Portion, point: Vec2) -> bool {
        let cell = self.cell_at(point);
        point.is_finite() && self.get(cell).is_some_and(|tile| self.is_in(portion, cell, tile))
    }
}

//! Where the cells of a tile map lie. Cells count rightwards and downwards, as in Tiled; points have y up, from the
//! bottom-left corner of the map.

// Public only through `internals`.
#![allow(missing_docs)]

use glam::{DVec2, IVec2, UVec2, Vec2};

use super::Rect;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    pub orientation: Orientation,
    /// The size of the box around one cell.
    pub cell: Vec2,
    /// Columns and rows. An infinite map has cells outside these.
    pub count: UVec2,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Orientation {
    /// With the order of drawing.
    Orthogonal {
        leftwards: bool,
        upwards: bool,
    },
    Isometric,
    /// Every other row, or column, is shifted by half a cell. Diamonds are hexagons with a `side` of 0.
    Staggered {
        columns: bool,
        even: bool,
        side: f32,
        hexagonal: bool,
    },
}

impl Grid {
    /// No column or row is further from 0 than this.
    pub(crate) const REACH: i32 = 1 << 20;
    /// Cells are stored in squares of this many a side.
    pub(crate) const BLOCK: i32 = 16;

    /// From one cell to the next along each axis, leaving the stagger out. Tiled rounds staggered cells to even sizes.
    fn step(&self) -> DVec2 {
        let Orientation::Staggered { columns, side, .. } = self.orientation else { return self.cell.as_dvec2() };
        let (half, side) = ((self.cell / 2.0).floor().max(Vec2::ONE).as_dvec2(), f64::from(side));
        let close = (half - side / 2.0).trunc() + side;
        if columns { DVec2::new(close.x, 2.0 * half.y) } else { DVec2::new(2.0 * half.x, close.y) }
    }

    fn is_shifted(&self, cell: IVec2) -> bool {
        matches!(self.orientation, Orientation::Staggered { columns, even, .. } if (if columns { cell.x } else { cell.y } & 1 == 0) == even)
    }

    pub(crate) fn size(&self) -> Vec2 {
        let count = self.count.as_vec2();
        match self.orientation {
            Orientation::Orthogonal { .. } => count * self.cell,
            Orientation::Isometric => count.element_sum() * self.cell / 2.0,
            Orientation::Staggered { columns, .. } => {
                let (step, along) = (self.step().as_vec2(), if columns { Vec2::Y } else { Vec2::X });
                let shift = if count.dot(1.0 - along) > 1.0 { step * along / 2.0 } else { Vec2::ZERO };
                (count - 1.0) * step + (self.cell / 2.0).floor() * 2.0 + shift
            }
        }
    }

    /// The top-left corner of a cell's box, in pixels down from the map's top-left.
    pub(crate) fn corner(&self, cell: IVec2) -> DVec2 {
        let (at, step) = (cell.as_dvec2(), self.step());
        match self.orientation {
            Orientation::Isometric => DVec2::new(at.x - at.y + f64::from(self.count.y) - 1.0, at.x + at.y) * step / 2.0,
            Orientation::Staggered { columns, .. } if self.is_shifted(cell) => {
                (at + if columns { DVec2::Y } else { DVec2::X } / 2.0) * step
            }
            _ => at * step,
        }
    }

    /// Between pixels down from the top and points up from the bottom, either way.
    pub(crate) fn flip(&self, point: Vec2) -> Vec2 {
        Vec2::new(point.x, self.size().y - point.y)
    }

    pub(crate) fn center(&self, cell: IVec2) -> Vec2 {
        self.flip(self.corner(cell).as_vec2() + self.cell / 2.0)
    }

    /// Exact, but for a staggered grid, where it may be one out.
    fn rough_cell(&self, point: Vec2) -> IVec2 {
        let mut at = self.flip(point).as_dvec2() / self.step();
        if self.orientation == Orientation::Isometric {
            let across = at.x - f64::from(self.count.y) / 2.0;
            at = DVec2::new(at.y + across, at.y - across);
        }
        at.floor().as_ivec2().clamp(IVec2::splat(-2 * Self::REACH), IVec2::splat(2 * Self::REACH))
    }

    pub(crate) fn cell_at(&self, point: Vec2) -> IVec2 {
        let rough = self.rough_cell(point);
        let Orientation::Staggered { columns, side, .. } = self.orientation else { return rough };
        // How many times larger a cell would have to be to reach the point.
        let reach = |cell: &IVec2| {
            let away = ((point - self.center(*cell)) / self.cell * 2.0).abs();
            let (across, along, flat) =
                if columns { (away.y, away.x, side / self.cell.x) } else { (away.x, away.y, side / self.cell.y) };
            across.max(along + across * (1.0 - flat))
        };
        let near = (0..9).map(|at| rough + IVec2::new(at % 3, at / 3) - 1);
        near.min_by(|a, b| reach(a).total_cmp(&reach(b))).unwrap_or(rough)
    }

    /// The first and last cell of a rectangle of cells that has all those that meet an area.
    pub(crate) fn cells_around(&self, area: Rect) -> [IVec2; 2] {
        let corners = area.corners().map(|corner| self.rough_cell(corner));
        let slack = i32::from(matches!(self.orientation, Orientation::Staggered { .. }));
        [corners.into_iter().fold(IVec2::MAX, IVec2::min) - slack, corners.into_iter().fold(IVec2::MIN, IVec2::max)]
    }

    /// Cells are drawn in order of this.
    pub(crate) fn depth(&self, cell: IVec2) -> (i32, i32) {
        match self.orientation {
            Orientation::Orthogonal { leftwards, upwards } => {
                (if upwards { -cell.y } else { cell.y }, if leftwards { -cell.x } else { cell.x })
            }
            Orientation::Isometric => (cell.x + cell.y, cell.x),
            Orientation::Staggered { columns, .. } => {
                (2 * cell.y + i32::from(columns && self.is_shifted(cell)), cell.x)
            }
        }
    }
}

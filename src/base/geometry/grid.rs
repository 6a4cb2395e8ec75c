//! Where the cells of a tile map lie. Cells count rightwards and downwards, as in Tiled; points have y up, from the
//! bottom-left corner of the map.

// Public only through `internals`.
#![allow(missing_docs)]

use glam::{DMat2, DVec2, IVec2, UVec2, Vec2};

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
    /// Each row is `skew.x` to the right of the one above, and each column `skew.y` below the one before. The cells are
    /// parallelograms, on whose bottom-left corners the tiles stand upright.
    Oblique {
        skew: Vec2,
        leftwards: bool,
        upwards: bool,
    },
}

impl Grid {
    /// No column or row is further from 0 than this.
    pub(crate) const REACH: i32 = 1 << 20;
    /// Cells are stored in squares of this many a side.
    pub(crate) const BLOCK: i32 = 16;

    /// The size of a staggered cell as Tiled rounds it: what is left beside the flat side is even.
    fn rounded_cell(&self) -> Vec2 {
        let Orientation::Staggered { columns, side, .. } = self.orientation else { return self.cell };
        let side = if columns { Vec2::X } else { Vec2::Y } * side;
        (((self.cell - side) / 2.0).trunc() * 2.0 + side).max(Vec2::splat(2.0))
    }

    /// From one cell to the next along each axis, leaving the stagger and the skew out.
    fn step(&self) -> DVec2 {
        let Orientation::Staggered { columns, side, .. } = self.orientation else { return self.cell.as_dvec2() };
        let cell = self.rounded_cell().as_dvec2();
        let close = (cell + f64::from(side)) / 2.0;
        if columns { cell.with_x(close.x) } else { cell.with_y(close.y) }
    }

    pub(crate) fn skew(&self) -> Vec2 {
        if let Orientation::Oblique { skew, .. } = self.orientation { skew } else { Vec2::ZERO }
    }

    /// How far the last row and the last column are shifted, on an oblique grid.
    fn total_skew(&self) -> Vec2 {
        self.skew() * Vec2::new(self.count.y as f32, self.count.x as f32)
    }

    /// The first cell's top-left corner, in pixels down from the map's. Only a skew to the left or upwards moves it.
    pub(crate) fn origin(&self) -> Vec2 {
        (-self.total_skew()).max(Vec2::ZERO)
    }

    /// From columns and rows to pixels from the origin, on an oblique grid.
    pub(crate) fn oblique_axes(&self) -> DMat2 {
        let (cell, skew) = (self.cell.as_dvec2(), self.skew().as_dvec2());
        DMat2::from_cols(DVec2::new(cell.x, skew.y), DVec2::new(skew.x, cell.y))
    }

    fn is_shifted(&self, cell: IVec2) -> bool {
        matches!(self.orientation, Orientation::Staggered { columns, even, .. } if (if columns { cell.x } else { cell.y } & 1 == 0) == even)
    }

    pub(crate) fn size(&self) -> Vec2 {
        let count = self.count.as_vec2();
        match self.orientation {
            Orientation::Orthogonal { .. } => count * self.cell,
            Orientation::Oblique { .. } => count * self.cell + self.total_skew().abs(),
            Orientation::Isometric => count.element_sum() * self.cell / 2.0,
            Orientation::Staggered { columns, .. } => {
                let (step, along) = (self.step().as_vec2(), if columns { Vec2::Y } else { Vec2::X });
                let shift = if count.dot(1.0 - along) > 1.0 { step * along / 2.0 } else { Vec2::ZERO };
                (count - 1.0) * step + self.rounded_cell() + shift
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
            Orientation::Oblique { skew, .. } => {
                self.origin().as_dvec2() + self.oblique_axes() * at + DVec2::X * f64::from(skew.x)
            }
            _ => at * step,
        }
    }

    /// Between pixels down from the top and points up from the bottom, either way.
    pub(crate) fn flip(&self, point: Vec2) -> Vec2 {
        Vec2::new(point.x, self.size().y - point.y)
    }

    pub(crate) fn center(&self, cell: IVec2) -> Vec2 {
        self.flip(self.corner(cell).as_vec2() + (self.cell + self.skew() * Vec2::new(-1.0, 1.0)) / 2.0)
    }

    /// The bottom-left corner of a cell's box, in points.
    #[inline]
    pub(crate) fn foot(&self, cell: IVec2) -> DVec2 {
        let corner = self.corner(cell);
        DVec2::new(corner.x, f64::from(self.size().y) - corner.y - f64::from(self.cell.y))
    }

    /// The corners of a cell, from its [`foot`](Self::foot). Neighbours share their sides exactly.
    pub(crate) fn cell_corners(&self) -> Vec<Vec2> {
        let (cell, rounded) = (self.cell, self.rounded_cell());
        match self.orientation {
            Orientation::Orthogonal { .. } => Rect::new(Vec2::ZERO, cell).corners().into(),
            Orientation::Isometric => [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].map(|way| (way + 1.0) * cell / 2.0).into(),
            Orientation::Oblique { skew, .. } => {
                let (across, up) = (Vec2::new(cell.x, -skew.y), Vec2::new(-skew.x, cell.y));
                vec![Vec2::ZERO, across, across + up, up]
            }
            Orientation::Staggered { columns, side, .. } => {
                let middle = Vec2::new(rounded.x / 2.0, cell.y - rounded.y / 2.0);
                let (along, across) = if columns { (Vec2::X, Vec2::Y) } else { (Vec2::Y, Vec2::X) };
                let (tip, flat, width) = (along * rounded / 2.0, along * side / 2.0, across * rounded / 2.0);
                [tip, flat + width, width - flat, -tip, -flat - width, flat - width].map(|way| middle + way).into()
            }
        }
    }

    /// Exact, but for a staggered grid, where it may be one out.
    fn rough_cell(&self, point: Vec2) -> IVec2 {
        let mut at = self.flip(point).as_dvec2() / self.step();
        if self.orientation == Orientation::Isometric {
            let across = at.x - f64::from(self.count.y) / 2.0;
            at = DVec2::new(at.y + across, at.y - across);
        } else if let Orientation::Oblique { .. } = self.orientation {
            at = self.oblique_axes().inverse() * (self.flip(point) - self.origin()).as_dvec2();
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
            Orientation::Orthogonal { leftwards, upwards } | Orientation::Oblique { leftwards, upwards, .. } => {
                (if upwards { -cell.y } else { cell.y }, if leftwards { -cell.x } else { cell.x })
            }
            Orientation::Isometric => (cell.x + cell.y, cell.x),
            Orientation::Staggered { columns, .. } => {
                (2 * cell.y + i32::from(columns && self.is_shifted(cell)), cell.x)
            }
        }
    }
}

//! Numbers the cells of any grid so that each has its neighbours at the same offsets.
//!
//! A **site** is a cell's number. The cells of a staggered grid zigzag, so they are first given coordinates along two
//! straight axes. A border of sites that are no cell saves every check of range.

use glam::{DAffine2, DMat2, DVec2, IVec2, Vec2};

use crate::base::geometry::{Grid, Orientation};

/// What a step along an axis costs, and one along a diagonal: 99/70 is √2 to five figures.
pub(super) const STRAIGHT: u64 = 70;
pub(super) const DIAGONAL: u64 = 99;
pub(super) const MOST_SITES: i64 = 1 << 24;

/// Which cells are a step apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Ways {
    Four,
    Six,
    Eight,
}

impl Ways {
    pub fn steps(self) -> &'static [IVec2] {
        const fn at(x: i32, y: i32) -> IVec2 {
            IVec2::new(x, y)
        }
        const ALL: [IVec2; 8] = [at(1, 0), at(0, 1), at(-1, 0), at(0, -1), at(-1, 1), at(1, -1), at(1, 1), at(-1, -1)];
        &ALL[..match self {
            Self::Four => 4,
            Self::Six => 6,
            Self::Eight => 8,
        }]
    }

    /// The length of the shortest way across an offset, with nothing in the way.
    #[inline]
    pub fn distance(self, offset: IVec2) -> u64 {
        let [x, y] = offset.abs().as_u64vec2().to_array();
        match self {
            Self::Four => STRAIGHT * (x + y),
            Self::Six => STRAIGHT * x.max(y).max((offset.x + offset.y).unsigned_abs().into()),
            Self::Eight => STRAIGHT * x.max(y) + (DIAGONAL - STRAIGHT) * x.min(y),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Lattice {
    pub grid: Grid,
    /// The first and last cell.
    pub cells: [IVec2; 2],
    /// The coordinates of site 0, and how many there are along each axis.
    first: IVec2,
    pub size: IVec2,
    /// From the grid's space to coordinates from site 0, in which a cell's middle is whole.
    pub to_sites: DAffine2,
}

impl Lattice {
    /// The error is the cause of a refusal.
    pub fn new(grid: Grid, cells: [IVec2; 2]) -> Result<Self, String> {
        let mut lattice = Self { grid, cells, first: IVec2::ZERO, size: IVec2::ZERO, to_sites: DAffine2::IDENTITY };
        let [low, high] = cells;
        let corners = [low, high, low.with_x(high.x), low.with_y(high.y)].map(|cell| lattice.coordinates(cell));
        let margin = if let Orientation::Staggered { .. } = grid.orientation { 2 } else { 1 };
        lattice.first = corners.into_iter().fold(IVec2::MAX, IVec2::min) - margin;
        lattice.size = corners.into_iter().fold(IVec2::MIN, IVec2::max) + margin + 1 - lattice.first;
        if lattice.size.as_i64vec2().element_product() > MOST_SITES {
            let count = high - low + 1;
            return Err(format!("{} by {} cells are too many; the limit is about 4,000 by 4,000", count.x, count.y));
        }
        let middle = |at: IVec2| grid.center(lattice.cell_of(lattice.first + at)).as_dvec2();
        let (origin, span) = (middle(IVec2::ZERO), lattice.size.as_dvec2());
        let axes = [0, 1].map(|axis| (middle(lattice.size * IVec2::AXES[axis]) - origin) / span[axis]);
        lattice.to_sites = DAffine2::from_mat2_translation(DMat2::from_cols(axes[0], axes[1]), origin).inverse();
        if !lattice.to_sites.is_finite() {
            return Err(format!("the size of a cell is {}, but must be above 0", grid.cell));
        }
        Ok(lattice)
    }

    pub fn is_hexagonal(&self) -> bool {
        matches!(self.grid.orientation, Orientation::Staggered { hexagonal: true, side: 0.001.., .. })
    }

    fn coordinates(&self, cell: IVec2) -> IVec2 {
        let Orientation::Staggered { columns, even, .. } = self.grid.orientation else { return cell };
        let (along, line) = if columns { (cell.y, cell.x) } else { (cell.x, cell.y) };
        // In half cells. It is even on the even lines, and odd on the others.
        let halves = 2 * along + if even { -(line & 1) } else { line & 1 };
        if self.is_hexagonal() {
            IVec2::new((halves - line) / 2, line)
        } else {
            IVec2::new(line + halves, line - halves) / 2
        }
    }

    fn cell_of(&self, at: IVec2) -> IVec2 {
        let Orientation::Staggered { columns, even, .. } = self.grid.orientation else { return at };
        let (halves, line) = if self.is_hexagonal() { (2 * at.x + at.y, at.y) } else { (at.x - at.y, at.x + at.y) };
        let along = (halves - if even { -(line & 1) } else { line & 1 }) / 2;
        if columns { IVec2::new(line, along) } else { IVec2::new(along, line) }
    }

    pub fn len(&self) -> usize {
        self.size.element_product() as usize
    }

    #[inline]
    pub fn site(&self, cell: IVec2) -> Option<u32> {
        let is_inside = self.cells[0].cmple(cell).all() && cell.cmple(self.cells[1]).all();
        is_inside.then(|| self.offset(self.coordinates(cell) - self.first) as u32)
    }

    /// What to add to a site to take a step.
    #[inline]
    pub fn offset(&self, step: IVec2) -> i32 {
        step.y * self.size.x + step.x
    }

    /// Its coordinates from site 0.
    #[inline]
    pub fn place(&self, site: u32) -> IVec2 {
        IVec2::new((site % self.size.x as u32) as i32, (site / self.size.x as u32) as i32)
    }

    pub fn cell(&self, site: u32) -> IVec2 {
        self.cell_of(self.place(site) + self.first)
    }

    #[inline]
    pub fn site_at(&self, point: DVec2) -> Option<u32> {
        self.site(self.grid.cell_at(Some(point.as_vec2()).filter(|point| point.is_finite())?))
    }

    /// The middle of the cell at the edge that is about nearest to a point outside.
    pub fn nearest_center(&self, point: DVec2) -> Option<DVec2> {
        let cell = self.grid.cell_at(Some(point.as_vec2()).filter(|point| point.is_finite())?);
        Some(self.grid.center(cell.clamp(self.cells[0], self.cells[1])).as_dvec2())
    }

    #[inline]
    pub fn center(&self, site: u32) -> DVec2 {
        Vec2::as_dvec2(self.grid.center(self.cell(site)))
    }
}

//! The ways from everywhere to one node.

use std::fmt;

use glam::{DAffine2, DVec2, IVec2, Vec2};

use super::NavGrid;
use super::lattice::{STRAIGHT, Ways};
use super::search::Search;
use super::sites::{Sites, UNIT, shown};
use crate::base::geometry::Bounds;
use crate::base::serial::Serial;
use crate::scene::tree::{Hooks, NodeId, Part};

/// Leads to its node from anywhere on a grid, so that a whole crowd shares one search. It follows the node and the grid.
///
/// [`Scene::flow`](crate::Scene::flow) reads it, and an [`Agent`](crate::Agent) can follow it. It is worked out only as
/// far as it is read, and again whenever its node changes cell or the grid changes.
#[derive(Clone)]
#[non_exhaustive]
pub struct FlowField {
    /// A node with a [`NavGrid`] or a [`TileLayer`](crate::TileLayer).
    pub grid: NodeId,
    /// From where the way costs more than this, there is none. It bounds the work on a large map. Default infinity.
    pub range: f32,
    search: Box<Search>,
    /// Of the costs that the search is of.
    searched: Option<Serial>,
}

/// The way to the node of a [`FlowField`], from one point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Flow {
    /// The unit vector to set off along, in world space. At the node itself it is zero.
    pub direction: Vec2,
    /// Of the whole way, as [`NavPath::cost`](crate::NavPath::cost) counts it.
    pub cost: f32,
}

impl FlowField {
    /// Over the [`NavGrid`] or the [`TileLayer`](crate::TileLayer) of a node.
    pub fn new(grid: NodeId) -> Self {
        Self { grid, range: f32::INFINITY, search: Box::default(), searched: None }
    }

    setters!(range: f32);

    /// Gets ready to be read, with its node at a point of the world.
    pub(super) fn reader<'a>(
        &'a mut self,
        grid: &'a mut NavGrid,
        to_world: DAffine2,
        goal: DVec2,
    ) -> Option<FlowReader<'a>> {
        let (ways, to_grid) = (grid.ways(), to_world.inverse());
        let (sites, goal) = (grid.sites.as_deref_mut()?, to_grid.transform_point2(goal));
        let (site, limit) =
            (sites.open_site_near(goal)?, (f64::from(self.range) * (STRAIGHT * u64::from(UNIT)) as f64) as u64);
        if self.searched.replace(sites.serial) != Some(sites.serial) || !self.search.is_of(ways, site, limit) {
            self.search.start(sites, ways, site, None, limit);
        }
        Some(FlowReader { search: &mut self.search, sites, to_world, to_grid, goal })
    }

    /// The middle of each cell in an area of a grid that has been worked out, and that of the next on its way.
    pub(crate) fn each_arrow(&self, grid: &NavGrid, area: Bounds, mut visit: impl FnMut([DVec2; 2])) {
        let Some(sites) = grid.sites.as_ref().filter(|sites| self.searched == Some(sites.serial)) else { return };
        let (lattice, [first, last]) = (&sites.lattice, sites.lattice.grid.cells_around(area.rect()));
        let (first, last) = (first.max(lattice.cells[0]), last.min(lattice.cells[1]));
        let cells = (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| IVec2::new(x, y)));
        for site in cells.filter_map(|cell| lattice.site(cell)) {
            if let Some(step) = self.search.first_step(site) {
                visit([site, site.wrapping_add_signed(lattice.offset(step))].map(|site| lattice.center(site)));
            }
        }
    }
}

pub(crate) struct FlowReader<'a> {
    search: &'a mut Search,
    sites: &'a mut Sites,
    to_world: DAffine2,
    to_grid: DAffine2,
    goal: DVec2,
}

impl FlowReader<'_> {
    #[inline]
    pub fn at(&mut self, point: DVec2) -> Option<Flow> {
        let point = self.to_grid.transform_point2(point);
        // What is off the grid is led back on to it.
        let nearest = self.sites.lattice.site_at(point).is_none().then(|| self.sites.lattice.nearest_center(point));
        let site = self.sites.open_site_near(nearest.unwrap_or(Some(point))?)?;
        let cost = shown(self.search.reach(self.sites, site)?);
        let (sites, lattice) = (&*self.sites, &self.sites.lattice);
        let beside = |step: IVec2| site.wrapping_add_signed(lattice.offset(step));
        let is_alike = |&step: &IVec2| sites.costs[beside(step) as usize] == sites.costs[site as usize];
        let way = match self.search.first_step(site).map(beside) {
            _ if nearest.is_some() => lattice.center(site) - point,
            None => self.goal - point,
            // In the open a crowd keeps its width. By a wall, heading for the middle of a cell keeps it off the corners.
            Some(next) if !Ways::Eight.steps().iter().all(is_alike) => lattice.center(next) - point,
            Some(next) if next == self.search.goal => self.goal - point,
            Some(next) => lattice.center(next) - lattice.center(site),
        };
        Some(Flow { direction: (self.to_world.matrix2 * way).normalize_or_zero().as_vec2(), cost })
    }
}

impl fmt::Debug for FlowField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "FlowField({:?}, range {})", self.grid, self.range)
    }
}

impl Part for FlowField {
    fn __hooks() -> Hooks<Self> {
        Hooks::<Self>::data().describe(|field| format!("{field:?}"))
    }
}

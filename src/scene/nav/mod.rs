//! Finding the way on a grid.
//!
//! `grid` keeps `sites` in step with tiles, `lattice` numbers them, and `search` finds ways among them for a `path` or a
//! `flow`. `regions` answers when there is none.

mod flow;
mod grid;
mod lattice;
mod path;
mod queue;
mod regions;
mod search;
mod sites;
mod smooth;

use glam::{DAffine2, IVec2, Vec2};

pub(crate) use self::flow::FlowReader;
pub use self::flow::{Flow, FlowField};
pub use self::grid::NavGrid;
pub use self::path::NavPath;
use crate::base::error::Error;
use crate::base::geometry::Grid;
use crate::scene::Scene;
use crate::scene::action::{Route, WeakRoute};
use crate::scene::tree::NodeId;
use crate::scene::visual::TileLayer;

/// The routes of the paths that have been found, for the debug overlay.
#[derive(Default)]
struct FoundRoutes(Vec<WeakRoute>);

/// # Finding the way
impl Scene {
    /// The cheapest way between two points of the world, over a node's [`NavGrid`] or [`TileLayer`], as
    /// that is now. `None` is that there is no way, or that the goal is blocked or either point is off the grid.
    ///
    /// A start in a blocked cell first steps to the nearest open one beside it. If the node has no grid, or one that is too
    /// large, the frame returns an [`Error::BadValue`].
    ///
    /// ```
    /// # use multiplane::prelude::*;
    /// fn send(scene: &mut Scene, walls: NodeId, orc: NodeId, goal: Vec2) {
    ///     if let Some(path) = scene.find_path(walls, scene.world_position(orc), goal) {
    ///         scene.run(orc, FollowTo::new(path.route().length() / 80.0, path.route()));
    ///     }
    /// }
    /// ```
    pub fn find_path(&mut self, grid: NodeId, from: impl Into<Vec2>, to: impl Into<Vec2>) -> Option<NavPath> {
        let ends = [from.into(), to.into()].map(Vec2::as_dvec2);
        let path = self.with_grid(grid, |grid, to_world| grid.find_path(ends, to_world))?;
        let mut routes = self.state.take::<FoundRoutes>();
        let found = &mut routes.0;
        if found.len() == found.capacity() {
            found.retain(|route| route.upgrade().is_some());
            found.reserve(found.len());
        }
        found.push(path.route().downgrade());
        self.state.put(routes);
        Some(path)
    }

    /// The way from a point of the world to a node that has a [`FlowField`], unless there is none. From off the grid,
    /// it leads to the nearest cell at the edge, if that has a way.
    pub fn flow(&mut self, goal: NodeId, from: impl Into<Vec2>) -> Option<Flow> {
        self.read_flow(goal, |reader| reader.at(from.into().as_dvec2()))
    }

    /// The cell of a node's [`NavGrid`] or [`TileLayer`] that a point of the world is in, or would be in if the
    /// cells went on that far. Returns `None` if the node has neither, or if the point is not finite in the node's space, as
    /// when that has a scale of 0.
    pub fn cell_at(&self, grid: NodeId, point: impl Into<Vec2>) -> Option<IVec2> {
        let (cells, local) = (self.cells_of(grid)?, self.to_local(grid, point));
        local.is_finite().then(|| cells.cell_at(local))
    }

    /// The point of the world at the middle of a cell of a node's [`NavGrid`] or [`TileLayer`], if it has either.
    pub fn cell_center(&self, grid: NodeId, cell: impl Into<IVec2>) -> Option<Vec2> {
        let local = self.cells_of(grid)?.center(cell.into());
        Some(self.to_world(grid, local))
    }

    fn cells_of(&self, id: NodeId) -> Option<Grid> {
        self.part::<NavGrid>(id).and_then(NavGrid::own_cells).or_else(|| Some(self.part::<TileLayer>(id)?.grid))
    }

    /// Lends the field of a node to be read, if it leads anywhere.
    pub(in crate::scene) fn read_flow<R>(
        &mut self,
        goal: NodeId,
        read: impl FnOnce(&mut FlowReader) -> Option<R>,
    ) -> Option<R> {
        let index = self.tree.index(goal)?;
        let (mut field, place) = (self.tree.parts.store_mut::<FlowField>().remove(index)?, self.world_position(goal));
        let result =
            self.with_grid(field.grid, |grid, to_world| read(&mut field.reader(grid, to_world, place.as_dvec2())?));
        self.tree.parts.store_mut().insert(index, field);
        result
    }

    /// Lends a node's grid, up to date, with its world transform. The node is not touched, since nothing about it changes.
    fn with_grid<R>(&mut self, id: NodeId, work: impl FnOnce(&mut NavGrid, DAffine2) -> Option<R>) -> Option<R> {
        let index = self.tree.index(id)?;
        let own = self.tree.parts.store_mut::<NavGrid>().remove(index);
        let (was_there, mut grid) = (own.is_some(), own.unwrap_or_else(NavGrid::tiles));
        let followed = grid.follow_tiles(&self.tree, index);
        let result = followed.as_ref().ok().and_then(|()| work(&mut grid, self.tree.world(index).as_daffine2()));
        if was_there || followed.is_ok() {
            self.tree.parts.store_mut().insert(index, grid);
        }
        if let Err(cause) = followed {
            self.fail(Error::bad_value(format!("finding a way on {id:?}"), cause));
        }
        result
    }

    /// The routes that [`find_path`](Self::find_path) has given, and that the game or an action still has.
    pub(crate) fn found_routes(&self) -> impl Iterator<Item = Route> {
        self.state.get::<FoundRoutes>().into_iter().flat_map(|found| &found.0).filter_map(WeakRoute::upgrade)
    }
}

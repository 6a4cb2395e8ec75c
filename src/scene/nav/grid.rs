//! The part on which ways are found, and how it follows tiles.

use std::collections::BTreeMap;
use std::fmt;

use glam::{IVec2, UVec2, Vec2};

use super::lattice::{Lattice, Ways};
use super::search::Search;
use super::sites::{BLOCKED, Sites, UNIT, kept};
use crate::base::error::Error;
use crate::base::geometry::{Grid, Orientation};
use crate::base::state_hash::StateHash;
use crate::scene::tree::{Hooks, NodeId, Part, Tree};
use crate::scene::visual::{Revision, Tile, TileLayer};

/// Cells that each cost something to enter, or are blocked, for [`Scene::find_path`](crate::Scene::find_path) and for a
/// [`FlowField`](crate::FlowField). They are in its node's space, and are counted as those of a [`TileLayer`] are.
///
/// A tile layer that has none gets [`NavGrid::tiles`] when it is first asked for a way.
///
/// ```
/// # use multiplane::{NavGrid, prelude::*};
/// # let mut scene = Scene::new((320.0, 480.0));
/// let mut board = NavGrid::new((3, 3), (10.0, 10.0))?.diagonals(false);
/// board.set_cost((1, 1), None)?;
/// let board = scene.add(board);
/// assert_eq!(scene.find_path(board, (5.0, 15.0), (25.0, 15.0)).unwrap().cost(), 4.0);
/// # Ok::<(), GameError>(())
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct NavGrid {
    /// Whether there are eight ways from a cell, or four. No step cuts the corner of a blocked cell. A hexagon always has
    /// six. Default true.
    pub diagonals: bool,
    /// Whether a path's route goes straight wherever it can, or from the middle of one cell to the next. On hexagons it
    /// never does. Default true.
    pub smooth: bool,
    /// How many points a smooth route keeps from blocked cells, up to half a cell. Default 0.
    pub radius: f32,
    /// `None` if it is a grid of its own.
    tiles: Option<Followed>,
    /// Those of tiles are made when they are first needed.
    pub(super) sites: Option<Box<Sites>>,
    pub(super) search: Box<Search>,
}

#[derive(Clone, Default)]
struct Followed {
    grounds: Vec<NodeId>,
    /// Of the node's own layer and then of the grounds, as they were last read.
    revisions: Vec<Option<Revision>>,
    /// What the game has set, and which of those cells are still to be written to the sites.
    own: BTreeMap<[i32; 2], u16>,
    pending: Vec<IVec2>,
}

impl NavGrid {
    fn of(tiles: Option<Followed>, sites: Option<Box<Sites>>) -> Self {
        Self { diagonals: true, smooth: true, radius: 0.0, tiles, sites, search: Box::default() }
    }

    /// The cells of its node's [`TileLayer`], whatever is done to them. A cell is blocked if anything of its tile is solid
    /// for [`Collider::tiles`](crate::Collider::tiles). Otherwise it costs 1, or its tile's property `cost`.
    pub fn tiles() -> Self {
        Self::of(Some(Followed::default()), None)
    }

    /// So many columns and rows of its own, which all cost 1. Its bottom-left corner is on its node, and its rows are
    /// counted from the top, as a tile layer's are.
    ///
    /// # Errors
    /// If it has no cells or more than about 4,000 by 4,000, or if they have no size.
    pub fn new(count: impl Into<UVec2>, cell_size: impl Into<Vec2>) -> Result<Self, Error> {
        let orientation = Orientation::Orthogonal { leftwards: false, upwards: false };
        let grid = Grid { orientation, cell: cell_size.into(), count: count.into() };
        let lattice = match grid.count.min_element() > 0 && grid.count.max_element() <= Grid::REACH as u32 {
            true => Lattice::new(grid, [IVec2::ZERO, grid.count.as_ivec2() - 1]),
            false => Err(format!(
                "it is {} by {} cells, but each must be from 1 to {}",
                grid.count.x,
                grid.count.y,
                Grid::REACH
            )),
        };
        Ok(Self::of(
            None,
            Some(Box::new(Sites::new(lattice.map_err(|cause| Error::bad_value("NavGrid::new", cause))?))),
        ))
    }

    setters!(diagonals: bool, smooth: bool, radius: f32);

    /// Makes a grid of [`tiles`](Self::tiles) follow another layer of the same map too, such as the floor. That one's tiles
    /// give their `cost`, and block only if they have shapes or say that they are `solid`. Of two costs, the higher counts.
    #[must_use]
    pub fn ground(mut self, layer: NodeId) -> Self {
        if let Some(tiles) = &mut self.tiles {
            tiles.grounds.push(layer);
        }
        self
    }

    /// Sets what it costs to enter a cell, to the nearest tenth, or blocks it with `None`. That goes before its tiles.
    ///
    /// # Errors
    /// If the cost is not from 0.1 to 1,000, or the cell is outside a grid of its own. Nothing is changed.
    pub fn set_cost(&mut self, cell: impl Into<IVec2>, cost: Option<f32>) -> Result<(), Error> {
        let cell = cell.into();
        let refuse = |cause: String| Err(Error::bad_value(format!("cell ({}, {})", cell.x, cell.y), cause));
        if let Some(cost) = cost.filter(|cost| !(0.1..=1000.0).contains(cost)) {
            return refuse(format!("its cost is {cost}, but must be from 0.1 to 1000"));
        }
        let cost = cost.map_or(BLOCKED, kept);
        match (&mut self.tiles, &mut self.sites) {
            (Some(tiles), _) => {
                tiles.own.insert(cell.to_array(), cost);
                tiles.pending.push(cell);
            }
            (None, Some(sites)) if sites.lattice.site(cell).is_some() => sites.set(cell, cost),
            _ => return refuse("it is outside the grid".into()),
        }
        Ok(())
    }

    /// Undoes [`set_cost`](Self::set_cost), so that a cell costs what its tiles say, or else 1.
    pub fn reset_cost(&mut self, cell: impl Into<IVec2>) {
        let cell = cell.into();
        match (&mut self.tiles, &mut self.sites) {
            (Some(tiles), _) => tiles.pending.extend(tiles.own.remove(&cell.to_array()).map(|_| cell)),
            (None, Some(sites)) => sites.set(cell, UNIT),
            (None, None) => {}
        }
    }

    /// Where its cells lie, unless they are those of tiles.
    pub(super) fn own_cells(&self) -> Option<Grid> {
        self.sites.as_ref().filter(|_| self.tiles.is_none()).map(|sites| sites.lattice.grid)
    }

    pub(super) fn ways(&self) -> Ways {
        match self.sites.as_ref().is_some_and(|sites| sites.lattice.is_hexagonal()) {
            true => Ways::Six,
            false if self.diagonals => Ways::Eight,
            false => Ways::Four,
        }
    }

    /// Takes in what has been done to the tiles. The error is the cause of there being no grid.
    pub(super) fn follow_tiles(&mut self, tree: &Tree, index: u32) -> Result<(), String> {
        let Some(followed) = &mut self.tiles else { return Ok(()) };
        let Followed { grounds, revisions, own, pending } = followed;
        let walls = tree.parts.get::<TileLayer>(index).ok_or("it has neither a TileLayer nor a NavGrid of its own")?;
        let layers = || {
            let grounds = grounds.iter().map(|&ground| tree.parts.get::<TileLayer>(tree.index(ground)?));
            std::iter::once(Some(walls)).chain(grounds)
        };
        if pending.is_empty() && layers().map(|layer| layer.map(TileLayer::revision)).eq(revisions.iter().copied()) {
            return Ok(());
        }
        let nominal =
            [IVec2::ZERO, walls.grid.count.min(UVec2::splat(Grid::REACH as u32)).as_ivec2().max(IVec2::ONE) - 1];
        let cells = layers()
            .flatten()
            .map(TileLayer::extent)
            .fold(nominal, |[low, high], [first, last]| [low.min(first), high.max(last)]);
        let mut sites = self
            .sites
            .take()
            .filter(|sites| (sites.lattice.grid, sites.lattice.cells) == (walls.grid, cells) && !revisions.is_empty());
        for (layer, revision) in layers().zip(revisions.drain(..)) {
            match layer.zip(revision).and_then(|(layer, revision)| layer.changes_since(revision)) {
                Some(cells) => pending.extend(cells),
                None if layer.is_none() && revision.is_none() => {}
                None => sites = None,
            }
        }

        let cost_of = |cell: IVec2| {
            let costs =
                layers().enumerate().filter_map(|(number, layer)| tile_cost(layer?, layer?.get(cell)?, number > 0));
            own.get(&cell.to_array()).copied().or(costs.reduce(dearer)).unwrap_or(UNIT)
        };
        let sites = match sites {
            Some(mut sites) => {
                pending.iter().for_each(|&cell| sites.set(cell, cost_of(cell)));
                sites
            }
            None => {
                let mut sites = Box::new(Sites::new(Lattice::new(walls.grid, cells)?));
                for (number, layer) in layers().enumerate() {
                    for (cell, tile) in layer.into_iter().flat_map(TileLayer::tiles) {
                        match layer.and_then(|layer| tile_cost(layer, tile, number > 0)) {
                            Some(BLOCKED) => sites.set(cell, BLOCKED),
                            Some(_) => sites.set(cell, cost_of(cell)),
                            None => {}
                        }
                    }
                }
                own.iter().for_each(|(&cell, &cost)| sites.set(cell.into(), cost));
                sites
            }
        };
        pending.clear();
        revisions.extend(layers().map(|layer| layer.map(TileLayer::revision)));
        self.sites = Some(sites);
        Ok(())
    }

    fn hash(&self, hash: &mut StateHash) {
        hash.debug(&(self.diagonals, self.smooth, self.radius));
        match (&self.tiles, &self.sites) {
            (Some(tiles), _) => hash.debug(&(&tiles.grounds, &tiles.own)),
            (None, Some(sites)) => {
                hash.debug(&(sites.lattice.grid, crc32fast::hash(bytemuck::cast_slice(&sites.costs))))
            }
            (None, None) => {}
        }
    }
}

/// What a tile says of its cell, if anything.
#[inline]
fn tile_cost(layer: &TileLayer, tile: Tile, is_ground: bool) -> Option<u16> {
    let (is_solid, cost) = layer.passability(tile, layer.solid_by_default && !is_ground)?;
    if is_solid { Some(BLOCKED) } else { cost.map(kept) }
}

fn dearer(a: u16, b: u16) -> u16 {
    if a == BLOCKED || b == BLOCKED { BLOCKED } else { a.max(b) }
}

impl fmt::Debug for NavGrid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.sites.as_ref().filter(|_| self.tiles.is_none()) {
            Some(sites) => write!(f, "NavGrid({}x{})", sites.lattice.grid.count.x, sites.lattice.grid.count.y),
            None => f.write_str("NavGrid(tiles)"),
        }
    }
}

impl Part for NavGrid {
    fn __hooks() -> Hooks<Self> {
        Hooks::<Self>::opaque().hash(Self::hash).describe(|grid| format!("{grid:?}"))
    }
}

//! A grid of tiles on one node.

mod draw;
mod edits;
mod portion;
mod solids;

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use glam::{IVec2, UVec2, Vec2};

use self::edits::Edits;
pub(crate) use self::edits::Revision;
pub(crate) use self::portion::Portion;
use self::solids::PaletteSolids;
pub(crate) use self::solids::{Finish, said_to_be_solid};
use super::{Filter, MapObject};
use crate::base::error::Error;
use crate::base::geometry::{Grid, Orientation, Rect};
use crate::base::properties::Properties;
use crate::base::state_hash::StateHash;
use crate::draw::{Blend, Image, Painter};
use crate::scene::tree::{Hooks, Part, Placement, Step, StepResult, Stepped, Visual};

const BLOCK: i32 = Grid::BLOCK;

/// What is in one cell of a [`TileLayer`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Tile {
    /// Which picture, counted from 1 through all the tilesets: Tiled's global id.
    pub id: u32,
    /// Mirrored left to right.
    pub flip_x: bool,
    /// Mirrored top to bottom.
    pub flip_y: bool,
    /// Mirrored in the diagonal from the top-left, before the other flips. On a hexagonal map, turned by 60°.
    pub flip_diagonal: bool,
    /// On a hexagonal map, turned by 120°.
    pub turned: bool,
}

impl Tile {
    /// A tile that is not flipped.
    pub const fn new(id: u32) -> Self {
        Self { id, flip_x: false, flip_y: false, flip_diagonal: false, turned: false }
    }

    setters!(flip_x: bool, flip_y: bool, flip_diagonal: bool);

    pub(crate) fn from_bits(bits: u32) -> Self {
        let [flip_x, flip_y, flip_diagonal, turned] = [31, 30, 29, 28].map(|bit| bits >> bit & 1 != 0);
        Self { id: bits << 4 >> 4, flip_x, flip_y, flip_diagonal, turned }
    }

    fn bits(self) -> u32 {
        let flags = [self.flip_x, self.flip_y, self.flip_diagonal, self.turned];
        flags.into_iter().fold(0, |bits, on| bits << 1 | u32::from(on)) << 28 | self.id
    }
}

/// What a tileset says about one of its tiles.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TileInfo {
    /// Its picture, when it is not animated.
    pub image: Image,
    /// It may be empty.
    pub class: String,
    /// Its custom properties.
    pub properties: Properties,
    /// What was drawn in Tiled's collision editor, from the tile's bottom-left corner.
    pub shapes: Vec<MapObject>,
    /// Pictures, each with the time in the loop at which it ends. If the last never ends, there is no loop.
    pub(crate) animation: Vec<(Image, f64)>,
    /// Where it is drawn, from the bottom-left corner of its cell's box.
    pub(crate) area: Rect,
    /// Whether it keeps its middle when it is turned, rather than its bottom-left corner.
    pub(crate) is_centered: bool,
    pub(crate) opacity: f32,
}

impl TileInfo {
    pub(crate) fn new(image: Image, area: Rect) -> Self {
        Self {
            image,
            class: String::new(),
            properties: Properties::default(),
            shapes: Vec::new(),
            animation: Vec::new(),
            area,
            is_centered: false,
            opacity: 1.0,
        }
    }

    pub(crate) fn image_at(&self, time: f64) -> &Image {
        let Some(&(_, length)) = self.animation.last() else { return &self.image };
        let time = (time + 1e-6) % length;
        self.animation
            .get(self.animation.partition_point(|&(_, end)| end <= time))
            .map_or(&self.image, |(image, _)| image)
    }
}

/// The tiles that the layers of a map draw from.
#[derive(Debug)]
pub(crate) struct Palette {
    /// In order of id.
    tiles: Vec<(u32, TileInfo)>,
    /// How far any tile may reach past its cell, however it is turned.
    pub overhang: f32,
    pub is_animated: bool,
    solids: OnceCell<PaletteSolids>,
}

impl Palette {
    pub fn new(tiles: BTreeMap<u32, TileInfo>, grid: &Grid) -> Self {
        let turns = matches!(grid.orientation, Orientation::Staggered { hexagonal: true, .. });
        let overhang = tiles.values().map(|TileInfo { area, .. }| {
            let longest = if turns { area.size().length() } else { area.size().max_element() };
            area.min.abs().max_element() + longest - grid.cell.min_element() + grid.skew().abs().max_element()
        });
        let is_animated = tiles.values().any(|tile| !tile.animation.is_empty());
        let overhang = overhang.fold(0.0, f32::max);
        Self { is_animated, overhang, tiles: tiles.into_iter().collect(), solids: OnceCell::new() }
    }

    #[inline]
    pub fn get(&self, id: u32) -> Option<&TileInfo> {
        Some(&self.tiles[self.place(id)?].1)
    }

    #[inline]
    fn place(&self, id: u32) -> Option<usize> {
        // Ids seldom have gaps, so the first guess is nearly always right.
        let guess =
            Some((id as usize).wrapping_sub(1)).filter(|&at| self.tiles.get(at).is_some_and(|tile| tile.0 == id));
        guess.or_else(|| self.tiles.binary_search_by_key(&id, |tile| tile.0).ok())
    }
}

/// Shows a grid of tiles. A frame costs what the part in view costs, however large the grid is.
///
/// Cells are (column, row) from the top-left, as Tiled shows them, and may be negative. Points are in the node's
/// space, from the grid's bottom-left corner; the anchor is ignored. A clone shares its cells until either is changed.
///
/// ```
/// # use multiplane::{Image, Tile, prelude::*};
/// # let stone = Image::from_rgba(1, 1, [255; 4])?;
/// let mut floor = TileLayer::new([stone], (16.0, 16.0), (20, 10));
/// floor.set((3, 9), Some(Tile::new(1)))?;
/// assert_eq!(floor.get(floor.cell_at((50.0, 8.0))), Some(Tile::new(1)));
/// # Ok::<(), GameError>(())
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct TileLayer {
    /// How the tiles are resampled. Diamonds and hexagons meet without a seam only with [`Filter::Nearest`], so that
    /// is the default for them.
    pub filter: Filter,
    /// Whether a tile that has no shapes, and none of the properties `solid`, `one_way` and `cost`, fills its cell for
    /// [`Collider::tiles`](crate::Collider::tiles) and for finding the way. Default true.
    pub solid_by_default: bool,
    /// How the tiles combine with what is behind them.
    pub blend: Blend,
    pub(crate) grid: Grid,
    pub(crate) palette: Rc<Palette>,
    /// By row and then column.
    blocks: BTreeMap<(i32, i32), Rc<[u32; (BLOCK * BLOCK) as usize]>>,
    /// The first and last cell of a rectangle around all that have been filled.
    extent: [IVec2; 2],
    pub(crate) clock: f64,
    edits: Edits,
}

impl Part for TileLayer {
    fn __hooks() -> Hooks<Self> {
        Hooks::visual().stepped().hash(Self::hash)
    }
}

impl TileLayer {
    /// An empty orthogonal grid of so many columns and rows. The images are its tiles, with ids from 1.
    pub fn new(images: impl IntoIterator<Item = Image>, cell_size: impl Into<Vec2>, count: impl Into<UVec2>) -> Self {
        let orientation = Orientation::Orthogonal { leftwards: false, upwards: false };
        let grid = Grid { orientation, cell: cell_size.into(), count: count.into() };
        let tiles = (1..).zip(images).map(|(id, image)| (id, TileInfo::new(image, Rect::new(Vec2::ZERO, grid.cell))));
        Self::on(grid, Rc::new(Palette::new(tiles.collect(), &grid)))
    }

    pub(crate) fn on(grid: Grid, palette: Rc<Palette>) -> Self {
        let is_square = matches!(grid.orientation, Orientation::Orthogonal { .. });
        let filter = if is_square { Filter::Linear } else { Filter::Nearest };
        let (blocks, extent) = (BTreeMap::new(), [IVec2::MAX, IVec2::MIN]);
        Self {
            filter,
            solid_by_default: true,
            blend: Blend::Normal,
            grid,
            palette,
            blocks,
            extent,
            clock: 0.0,
            edits: Edits::new(),
        }
    }

    setters!(filter: Filter, solid_by_default: bool, blend: Blend);

    /// The size of the box around one cell, in points.
    pub fn cell_size(&self) -> Vec2 {
        self.grid.cell
    }

    /// The cell that a point is in.
    pub fn cell_at(&self, point: impl Into<Vec2>) -> IVec2 {
        self.grid.cell_at(point.into())
    }

    /// The middle of a cell.
    pub fn cell_center(&self, cell: impl Into<IVec2>) -> Vec2 {
        self.grid.center(cell.into())
    }

    /// What is in a cell.
    pub fn get(&self, cell: impl Into<IVec2>) -> Option<Tile> {
        let (block, at) = address(cell.into());
        Some(Tile::from_bits(self.blocks.get(&block)?[at])).filter(|tile| tile.id != 0)
    }

    /// What the tileset says about the tile in a cell.
    pub fn info(&self, cell: impl Into<IVec2>) -> Option<&TileInfo> {
        self.palette.get(self.get(cell)?.id)
    }

    /// What the picture in a cell covers, if it is not flipped in its diagonal.
    pub(crate) fn picture_area(&self, cell: IVec2) -> Option<Rect> {
        let area = self.info(cell)?.area;
        Some(Rect::centered(self.grid.foot(cell).as_vec2() + area.center(), area.size()))
    }

    /// Gives properties to the tiles of some class, and to those that have a flag of its name.
    pub(crate) fn marked(mut self, class: &str, properties: &Properties) -> Self {
        let is_meant = |info: &TileInfo| info.class == class || info.properties.get_bool(class) == Some(true);
        if self.palette.tiles.iter().any(|(_, info)| is_meant(info)) {
            let mut tiles: BTreeMap<_, _> = self.palette.tiles.iter().cloned().collect();
            tiles
                .values_mut()
                .filter(|info| is_meant(info))
                .for_each(|info| info.properties = properties.over(&info.properties));
            self.palette = Rc::new(Palette::new(tiles, &self.grid));
        }
        self
    }

    /// Fills a cell, or empties it.
    ///
    /// # Errors
    /// If no tileset has the tile's id, or the cell is past column or row ±1,048,576. Nothing is changed.
    pub fn set(&mut self, cell: impl Into<IVec2>, tile: Option<Tile>) -> Result<(), Error> {
        let cell = cell.into();
        let refuse = |cause| Err(Error::bad_value(format!("cell ({}, {})", cell.x, cell.y), cause));
        let (block, at) = address(cell);
        match tile {
            None => {
                if let Some(block) = self.blocks.get_mut(&block) {
                    Rc::make_mut(block)[at] = 0;
                }
            }
            Some(tile) if self.palette.get(tile.id).is_none() => {
                return refuse(format!("tile {} is in no tileset", tile.id));
            }
            Some(_) if cell.as_i64vec2().abs().max_element() > i64::from(Grid::REACH) => {
                return refuse(format!("it is past column or row {}", Grid::REACH));
            }
            Some(tile) => {
                Rc::make_mut(self.blocks.entry(block).or_insert_with(|| Rc::new([0; _])))[at] = tile.bits();
                self.extent = [self.extent[0].min(cell), self.extent[1].max(cell)];
            }
        }
        self.edits.note(cell);
        Ok(())
    }

    /// Every cell that is filled, with its tile.
    pub fn tiles(&self) -> impl Iterator<Item = (IVec2, Tile)> {
        self.within(self.extent)
    }

    /// The first and last cell of a rectangle around all that have been filled. Until any is, the first is past the last.
    pub(crate) fn extent(&self) -> [IVec2; 2] {
        self.extent
    }

    /// The filled cells from one to another, block by block.
    pub(crate) fn within(&self, [first, last]: [IVec2; 2]) -> impl Iterator<Item = (IVec2, Tile)> {
        let (first, last) = (first.max(self.extent[0]), last.min(self.extent[1]));
        let ((top, left), (bottom, right)) = (address(first).0, address(last).0);
        let rows = (top..=bottom).take_while(move |_| first.cmple(last).all());
        rows.flat_map(move |row| self.blocks.range((row, left)..=(row, right))).flat_map(
            move |(&(row, column), block)| {
                let corner = IVec2::new(column, row) * BLOCK;
                let (from, to) = (first.max(corner), last.min(corner + BLOCK - 1));
                let cells = (from.y..=to.y).flat_map(move |y| (from.x..=to.x).map(move |x| IVec2::new(x, y)));
                cells.map(|cell| (cell, Tile::from_bits(block[address(cell).1]))).filter(|(_, tile)| tile.id != 0)
            },
        )
    }

    fn hash(&self, hash: &mut StateHash) {
        hash.debug(&(self.filter, self.solid_by_default, self.grid, self.clock));
        if self.blend != Blend::Normal {
            hash.debug(&self.blend);
        }
        for (place, block) in &self.blocks {
            hash.bits(bytemuck::cast([place.0, place.1]));
            hash.bits(crc32fast::hash(bytemuck::cast_slice(&block[..])).into());
        }
    }

    /// The rectangle around the grid, and around all the cells that have been filled.
    pub(crate) fn area(&self) -> Rect {
        let ([first, last], nominal) = (self.extent, Rect::new(Vec2::ZERO, self.grid.size()));
        let corners =
            [first, last, first.with_x(last.x), first.with_y(last.y)].into_iter().filter(|_| first.x <= last.x);
        corners.map(|cell| Rect::centered(self.grid.center(cell), self.grid.cell)).fold(nominal, Rect::union)
    }
}

impl std::fmt::Debug for TileLayer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "TileLayer({}x{})", self.grid.count.x, self.grid.count.y)
    }
}

/// A cell's block, and its place in that.
#[inline]
fn address(cell: IVec2) -> ((i32, i32), usize) {
    let (block, at) = (cell.div_euclid(IVec2::splat(BLOCK)), cell.rem_euclid(IVec2::splat(BLOCK)));
    ((block.y, block.x), (at.y * BLOCK + at.x) as usize)
}

impl Visual for TileLayer {
    fn each_image(&self, visit: &mut dyn FnMut(&Image)) {
        self.palette.tiles.iter().for_each(|(_, tile)| visit(&tile.image));
    }

    fn bounds(&self, _: Vec2) -> Option<Rect> {
        Some(self.area())
    }

    fn covers(&self, _: Vec2, point: Vec2) -> bool {
        self.get(self.cell_at(point)).is_some()
    }

    fn draw(&self, at: &Placement, painter: &mut Painter) {
        self.draw_portion(Portion::All, at, painter);
    }
}

impl Stepped for TileLayer {
    fn step(&mut self, step: &Step) -> StepResult {
        self.clock += step.seconds;
        if self.palette.is_animated { StepResult::LooksDifferent } else { StepResult::LooksTheSame }
    }
}

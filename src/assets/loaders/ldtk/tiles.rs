//! Puts LDtk's tiles, which are a list, on grids.
//!
//! A tile that is off the grid, or translucent, is a **variant** with an id of its own. Tiles that overlap go on as many
//! grids, one over another, as keep their order.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use glam::{IVec2, UVec2, Vec2};

use crate::assets::Atlas;
use crate::base::geometry::{Grid, Orientation, Rect};
use crate::draw::Image;
use crate::formats::ldtk::{Layer, LayerDefinition, Level, Tile as ListedTile, Tileset};
use crate::formats::{Parsed, Skipped};
use crate::scene::visual::{Palette, Tile, TileInfo, TileLayer};

const MAX_STACK: usize = 256;
/// Of the cells that a tile covers, only so many each way are looked at for others.
const MOST_CELLS_A_SIDE: i32 = 8;

/// A tile's id, its shift from its cell in whole pixels, and its opacity in 255ths.
type Variant = (u32, [i32; 2], u8);
/// The layers of one kind that show one tileset on one size of cell share a palette.
type Kind = (usize, usize, u32);

pub(super) struct Palettes {
    tiles: BTreeMap<Kind, (Rc<Palette>, BTreeMap<Variant, u32>)>,
    /// By kind of layer, and size of cell.
    values: BTreeMap<(usize, u32), Rc<Palette>>,
}

fn grid(cell: f32, count: UVec2) -> Grid {
    Grid { orientation: Orientation::Orthogonal { leftwards: false, upwards: false }, cell: Vec2::splat(cell), count }
}

fn kind(layer: &Layer) -> Option<Kind> {
    Some((layer.definition, layer.tileset?, layer.cell as u32))
}

fn cell_and_variant(tile: &ListedTile, cell_size: f32) -> (IVec2, Variant) {
    let cell = (tile.corner / cell_size).round();
    (
        cell.as_ivec2(),
        (tile.id, (tile.corner - cell * cell_size).round().as_ivec2().into(), (tile.opacity * 255.0).round() as u8),
    )
}

impl Palettes {
    pub fn new(
        levels: &[Level],
        definitions: &[LayerDefinition],
        tilesets: &[Tileset],
        images: &BTreeMap<usize, Atlas>,
    ) -> Self {
        let mut used = BTreeMap::<Kind, BTreeSet<Variant>>::new();
        for layer in levels.iter().flat_map(|level| &level.layers) {
            if let Some(kind) = kind(layer).filter(|(_, tileset, _)| images.contains_key(tileset)) {
                used.entry(kind)
                    .or_default()
                    .extend(layer.tiles.iter().map(|tile| cell_and_variant(tile, layer.cell).1));
            }
        }
        let palette = |(kind @ (definition, tileset, cell), variants): (Kind, BTreeSet<Variant>)| {
            let (pivot, images, tileset) = (definitions[definition].tile_pivot, &images[&tileset], &tilesets[tileset]);
            let info = |(id, shift, opacity): Variant| {
                let image = images.find_image(&id.to_string())?;
                let corner = IVec2::from(shift).as_vec2() + pivot * (cell as f32 - tileset.tile as f32);
                let top_left = corner.with_y(cell as f32 - corner.y);
                let area = Rect::new(top_left, top_left + image.size() * Vec2::new(1.0, -1.0));
                let (class, properties) = tileset.tags.get(&id).cloned().unwrap_or_default();
                Some(TileInfo { class, properties, opacity: f32::from(opacity) / 255.0, ..TileInfo::new(image, area) })
            };
            let plain = (0..tileset.areas().count() as u32).map(|id| (id, [0; 2], u8::MAX));
            let unusual = variants.into_iter().filter(|&(_, shift, opacity)| (shift, opacity) != ([0; 2], u8::MAX));
            let ids: BTreeMap<Variant, u32> = plain.chain(unusual).zip(1..).collect();
            let tiles = ids.iter().filter_map(|(&variant, &id)| Some((id, info(variant)?))).collect();
            (kind, (Rc::new(Palette::new(tiles, &grid(cell as f32, UVec2::ZERO))), ids))
        };
        Self { tiles: used.into_iter().map(palette).collect(), values: BTreeMap::new() }
    }

    /// A layer's tiles, from the lowest grid. There is always one.
    pub fn stack(&self, layer: &Layer, skipped: &mut Skipped) -> Parsed<Vec<TileLayer>> {
        let grid = grid(layer.cell, layer.count);
        let Some((palette, ids)) = kind(layer).and_then(|kind| self.tiles.get(&kind)) else {
            return Ok(vec![TileLayer::new([], grid.cell, grid.count)]);
        };
        let mut stack = vec![TileLayer::on(grid, palette.clone())];
        // By cell: the last tile that is drawn over it, as its grid, row and column. That is the order of drawing.
        let mut topmost = HashMap::<IVec2, (usize, i32, i32)>::new();
        for tile in &layer.tiles {
            let (cell, variant) = cell_and_variant(tile, layer.cell);
            let id = ids[&variant];
            let Some(info) =
                palette.get(id).filter(|_| cell.as_i64vec2().abs().max_element() <= i64::from(Grid::REACH))
            else {
                skipped.note(|| {
                    format!(
                        "in layer {:?}, tile {} at {} is outside its image or its level",
                        layer.name, tile.id, tile.corner
                    )
                });
                continue;
            };
            let covered = covered(cell, info.area, layer.cell);
            let below = covered.clone().filter_map(|cell| topmost.get(&cell)).max();
            let level = below.map_or(0, |&(level, row, column)| level + usize::from((row, column) >= (cell.y, cell.x)));
            if level == MAX_STACK {
                return Err(format!(
                    "in layer {:?}, more than {MAX_STACK} tiles lie on each other at {}",
                    layer.name, tile.corner
                ));
            } else if level == stack.len() {
                stack.push(TileLayer::on(grid, palette.clone()));
            }
            topmost.extend(covered.map(|over| (over, (level, cell.y, cell.x))));
            stack[level]
                .set(cell, Some(Tile::new(id).flip_x(tile.flip[0]).flip_y(tile.flip[1])))
                .map_err(|error| error.to_string())?;
        }
        Ok(stack)
    }

    /// An IntGrid. Each value is the tile of that id, and shows its colour.
    pub fn values(
        &mut self,
        layer: &Layer,
        values: &[u32],
        definition: &LayerDefinition,
        skipped: &mut Skipped,
    ) -> TileLayer {
        let grid = grid(layer.cell, layer.count);
        let palette = self.values.entry((layer.definition, layer.cell as u32)).or_insert_with(|| {
            let tiles = definition
                .values
                .iter()
                .filter(|it| Tile::from_bits(it.value) == Tile::new(it.value))
                .filter_map(|it| {
                    let image = Image::from_rgba(
                        1,
                        1,
                        it.color.to_vec4().to_array().map(|level| (level * 255.0).round() as u8),
                    )
                    .ok()?;
                    Some((
                        it.value,
                        TileInfo { class: it.name.clone(), ..TileInfo::new(image, Rect::new(Vec2::ZERO, grid.cell)) },
                    ))
                });
            Rc::new(Palette::new(tiles.collect(), &grid))
        });
        let (mut tiles, mut stale) = (TileLayer::on(grid, palette.clone()), BTreeSet::new());
        for (place, &value) in (0..).zip(values).filter(|&(_, &value)| value != 0) {
            let cell = UVec2::new(place % layer.count.x, place / layer.count.x).as_ivec2();
            if let Err(error) = tiles.set(cell, Some(Tile::new(value)))
                && stale.insert(value)
            {
                skipped.note(|| format!("in the IntGrid {:?}, {error}", layer.name));
            }
        }
        tiles
    }
}

/// A tile's own cell, and those that its picture reaches into. `area` is from the cell's bottom-left corner.
fn covered(cell: IVec2, area: Rect, size: f32) -> impl Iterator<Item = IVec2> + Clone {
    let down = |point: Vec2| Vec2::new(point.x, size - point.y) / size;
    let area = Rect::new(down(area.min), down(area.max));
    let first = area.min.floor().as_ivec2().clamp(IVec2::splat(-MOST_CELLS_A_SIDE), IVec2::ZERO);
    let end = area.max.ceil().as_ivec2().clamp(IVec2::ONE, IVec2::splat(MOST_CELLS_A_SIDE));
    (first.y..end.y).flat_map(move |y| (first.x..end.x).map(move |x| cell + IVec2::new(x, y)))
}

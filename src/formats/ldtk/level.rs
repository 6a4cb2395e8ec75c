//! One level, with its layers.

use glam::{UVec2, Vec2};

use super::{Fit, MAX_CELLS, Reader};
use crate::base::color::Color;
use crate::base::geometry::Rect;
use crate::base::properties::Properties;
use crate::formats::Parsed;
use crate::formats::document::At;

pub struct Level {
    pub name: String,
    pub world: usize,
    pub corner: Vec2,
    pub size: Vec2,
    pub depth: i32,
    pub color: Option<Color>,
    pub background: Option<Background>,
    pub fields: Properties,
    /// From back to front.
    pub layers: Vec<Layer>,
}

pub struct Background {
    pub image: String,
    /// The part of the image that shows, how much that is scaled, and where it starts in the level.
    pub crop: Rect,
    pub scale: Vec2,
    pub corner: Vec2,
    pub repeats: bool,
}

pub struct Layer {
    pub name: String,
    pub definition: usize,
    pub cell: f32,
    pub count: UVec2,
    pub offset: Vec2,
    pub opacity: f32,
    pub visible: bool,
    pub tileset: Option<usize>,
    /// The lowest first.
    pub tiles: Vec<Tile>,
    /// Of an IntGrid, row by row.
    pub values: Option<Vec<u32>>,
    pub entities: Option<Vec<Entity>>,
}

#[derive(Clone, Copy)]
pub struct Tile {
    /// The corner of its cell, which a rule may have moved off the grid.
    pub corner: Vec2,
    pub id: u32,
    pub flip: [bool; 2],
    pub opacity: f32,
}

pub struct Entity {
    pub id: u32,
    pub name: String,
    /// Where its pivot is, with its layer's offset.
    pub position: Vec2,
    pub pivot: Vec2,
    pub size: Vec2,
    pub picture: Option<EntityPicture>,
    pub fields: Properties,
}

#[derive(Clone, Copy)]
pub struct EntityPicture {
    pub tileset: usize,
    /// A corner and a size.
    pub area: [UVec2; 2],
    pub fit: Fit,
    pub opacity: f32,
}

impl Reader<'_> {
    pub(super) fn level(&mut self, at: At, world: usize) -> Parsed<Level> {
        let size = at.need_pair(["pxWid", "pxHei"])?.max(Vec2::ZERO);
        let mut layers = at.all("layerInstances").map(|at| self.layer(at, size.y)).collect::<Parsed<Vec<_>>>()?;
        let cell = layers.first().map_or(1.0, |layer| layer.cell);
        layers.reverse();
        Ok(Level {
            name: at.need("identifier")?,
            world,
            corner: at.pair_or(["worldX", "worldY"], Vec2::ZERO)?,
            size,
            depth: at.or("worldDepth", 0)?,
            color: self.skipped.tolerate(at.get("__bgColor").map_or(Ok(None), At::color))?.flatten(),
            background: self.skipped.tolerate(background(at, size))?.flatten(),
            fields: self.fields(at, &|at| Vec2::Y * size.y + (at + 0.5) * Vec2::new(cell, -cell))?,
            layers,
        })
    }

    fn layer(&mut self, at: At, height: f32) -> Parsed<Layer> {
        let count = UVec2::new(at.need("__cWid")?, at.need("__cHei")?);
        let (kind, cells): (&str, _) = (at.need("__type")?, count.as_u64vec2().element_product());
        self.cells = self.cells.saturating_add(if kind == "IntGrid" { cells } else { 0 });
        let mut layer = Layer {
            name: at.need("__identifier")?,
            definition: self.definitions.layer(at.child("layerDefUid")?)?,
            cell: at.need::<u32>("__gridSize")?.max(1) as f32,
            count,
            offset: at.pair_or(["__pxTotalOffsetX", "__pxTotalOffsetY"], Vec2::ZERO)?,
            opacity: at.or("__opacity", 1.0)?,
            visible: at.or("visible", true)?,
            tileset: None,
            tiles: Vec::new(),
            values: None,
            entities: None,
        };
        if let Some(uid) = at.get("__tilesetDefUid") {
            layer.tileset = self.skipped.tolerate(self.definitions.tileset(uid))?;
        }
        if let Some(tileset) = layer.tileset {
            for tile in at.all("gridTiles").chain(at.all("autoLayerTiles")) {
                layer.tiles.extend(self.tile(tile, tileset)?);
            }
        }
        self.cells = self.cells.saturating_add(layer.tiles.len() as u64);
        if self.cells > MAX_CELLS {
            return Err(at.fault(format_args!("the project has more than {MAX_CELLS} cells")));
        }
        if kind == "IntGrid" {
            let values = at.all("intGridCsv").map(At::read).collect::<Parsed<Vec<u32>>>()?;
            if values.len() as u64 != cells {
                return Err(at.fault(format_args!("there are {} cells, not {}x{}", values.len(), count.x, count.y)));
            }
            layer.values = Some(values);
        } else if kind == "Entities" {
            layer.entities =
                Some(at.all("entityInstances").map(|at| self.entity(at, &layer, height)).collect::<Parsed<_>>()?);
        }
        Ok(layer)
    }

    fn tile(&mut self, at: At, tileset: usize) -> Parsed<Option<Tile>> {
        let (tileset, source) = (&self.definitions.tilesets[tileset], at.need("src")?);
        let Some(id) = tileset.id_at(source) else {
            self.skipped.note(|| format!("the tile at {source} is outside the tileset {:?}", tileset.name));
            return Ok(None);
        };
        let (flips, opacity): (u32, f32) = (at.or("f", 0)?, at.or("a", 1.0)?);
        Ok(Some(Tile {
            corner: at.need("px")?,
            id,
            flip: [flips & 1 != 0, flips & 2 != 0],
            opacity: opacity.clamp(0.0, 1.0),
        }))
    }

    fn entity(&mut self, at: At, layer: &Layer, height: f32) -> Parsed<Entity> {
        let center = |cell: Vec2| Vec2::Y * height + ((cell + 0.5) * layer.cell + layer.offset) * Vec2::new(1.0, -1.0);
        let (fit, opacity) =
            self.definitions.entities.get(&at.or("defUid", -1)?).copied().unwrap_or((Fit::Inside, 1.0));
        let picture = |tile: At| {
            let area = [UVec2::new(tile.need("x")?, tile.need("y")?), UVec2::new(tile.need("w")?, tile.need("h")?)];
            Ok(EntityPicture { tileset: self.definitions.tileset(tile.child("tilesetUid")?)?, area, fit, opacity })
        };
        let picture = self.skipped.tolerate(at.get("__tile").map(picture).transpose())?.flatten();
        Ok(Entity {
            id: self.ids.get(at.or("iid", "")?).copied().unwrap_or(0),
            name: at.need("__identifier")?,
            position: at.need::<Vec2>("px")? + layer.offset,
            pivot: at.or("__pivot", Vec2::ZERO)?,
            size: at.pair_or(["width", "height"], Vec2::splat(layer.cell))?.max(Vec2::ZERO),
            picture,
            fields: self.fields(at, &center)?,
        })
    }
}

fn background(level: At, size: Vec2) -> Parsed<Option<Background>> {
    let Some((image, at)) = level.maybe("bgRelPath")?.zip(level.get("__bgPos")) else { return Ok(None) };
    let [x, y, width, height] = at.need("cropRect")?;
    let (crop, repeats) = (Rect::new((x, y), (x + width, y + height)), level.or("bgPos", "")? == "Repeat");
    let pivot = level.pair_or(["bgPivotX", "bgPivotY"], Vec2::splat(0.5))?;
    let corner = if repeats { (size - crop.size()) * pivot } else { at.need("topLeftPx")? };
    Ok(Some(Background { image, crop, scale: at.need("scale")?, corner, repeats }))
}

//! Tilesets: one image cut into a grid, or a collection of images.

use std::collections::BTreeMap;
use std::path::PathBuf;

use glam::{UVec2, Vec2};

use super::object::class;
use super::{File, Object, Read, Reader, properties};
use crate::base::color::Color;
use crate::base::properties::Properties;
use crate::formats::Parsed;
use crate::formats::document::{At, Value};

pub struct Tileset {
    /// `None` if only templates use it.
    pub first_id: Option<u32>,
    pub name: String,
    /// What the map calls the file that it is in, unless it is in the map.
    pub source: Option<String>,
    /// The name and the path of the file that it is in.
    pub file: (String, PathBuf),
    pub tile_size: UVec2,
    pub margin: u32,
    pub spacing: u32,
    pub image: Option<Picture>,
    pub offset: Vec2,
    /// The anchor of its tile objects, as shares from the top-left.
    pub alignment: Option<Vec2>,
    /// Whether tiles are drawn at the size of the map's cells, and whether they keep their shape when resized.
    pub fits_grid: bool,
    pub keeps_shape: bool,
    /// Only those that have something to say.
    pub tiles: BTreeMap<u32, Tile>,
}

pub struct Tile {
    pub class: String,
    pub properties: Properties,
    pub image: Option<Picture>,
    /// The corner and size of the part of `image` that is used.
    pub area: Option<[UVec2; 2]>,
    /// Tile ids, each with its milliseconds.
    pub animation: Vec<[u32; 2]>,
    pub shapes: Vec<Object>,
}

pub struct Picture {
    pub source: String,
    /// The colour that stands for clear.
    pub key: Option<Color>,
}

impl Picture {
    pub(super) fn read(owner: At) -> Parsed<Option<Self>> {
        let Some(at) = owner.get("image") else { return Ok(None) };
        let (source, key) = match at.value {
            Value::Map(_) if at.get("data").is_some() => {
                return Err(at.fault("an image inside the file is not supported"));
            }
            Value::Map(_) => (at.or("source", String::new())?, properties::color(at, "trans")?),
            _ => (at.read()?, properties::color(owner, "transparentcolor")?),
        };
        Ok((!source.is_empty()).then_some(Self { source, key }))
    }
}

impl Reader<'_> {
    pub(super) fn tileset(&mut self, at: At, file: &File) -> Read<Tileset> {
        if at.get("source").is_some() {
            return Err(at.fault("a tileset's file cannot name another in its place").into());
        }
        let mut tiles = BTreeMap::new();
        let listed =
            at.get("tiles").filter(|tiles| matches!(tiles.value, Value::List(_))).into_iter().flat_map(At::items);
        for tile in at.all("tile").chain(listed) {
            tiles.insert(tile.need("id")?, self.tile(tile, file)?);
        }
        // The JSON of Tiled 1.1 and before has them by id.
        for (id, tile) in at.get("tiles").into_iter().flat_map(At::entries) {
            tiles.insert(id.parse().map_err(|_| tile.fault("the key is not a tile id"))?, self.tile(tile, file)?);
        }
        let alignment = at.or("objectalignment", "unspecified")?;
        let share =
            |near, far| if alignment.contains(near) { 0.0 } else { 0.5 + 0.5 * f32::from(alignment.contains(far)) };
        Ok(Tileset {
            first_id: None,
            name: at.or("name", String::new())?,
            source: None,
            file: (file.name.clone(), file.path.clone()),
            tile_size: UVec2::new(at.need("tilewidth")?, at.need("tileheight")?),
            margin: at.or("margin", 0)?,
            spacing: at.or("spacing", 0)?,
            image: Picture::read(at)?,
            offset: at.get("tileoffset").map_or(Ok(Vec2::ZERO), |offset| offset.pair_or(["x", "y"], Vec2::ZERO))?,
            alignment: (alignment != "unspecified").then(|| Vec2::new(share("left", "right"), share("top", "bottom"))),
            fits_grid: at.or("tilerendersize", "tile")? == "grid",
            keeps_shape: at.or("fillmode", "stretch")? == "preserve-aspect-fit",
            tiles,
        })
    }

    fn tile(&mut self, at: At, file: &File) -> Read<Tile> {
        let (corner, size) =
            (UVec2::new(at.or("x", 0)?, at.or("y", 0)?), UVec2::new(at.or("width", 0)?, at.or("height", 0)?));
        let frames = at.all("animation").flat_map(|at| at.all("frame").chain(at.get("tileid").map(|_| at)));
        Ok(Tile {
            class: class(at)?.unwrap_or_default(),
            properties: properties::read(at, &file.name)?,
            image: Picture::read(at)?,
            area: (size.min_element() > 0).then_some([corner, size]),
            animation: frames.map(|at| Ok([at.need("tileid")?, at.need("duration")?])).collect::<Parsed<_>>()?,
            shapes: at.get("objectgroup").map_or(Ok(Vec::new()), |group| self.objects(group, file))?,
        })
    }
}

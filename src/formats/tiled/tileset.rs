//! Tilesets: one image cut into a grid, or a collection of images.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use glam::{UVec2, Vec2};

use super::object::class;
use super::{File, Object, Read, Reader, source};
use crate::base::color::Color;
use crate::base::error::Error;
use crate::base::properties::Properties;
use crate::formats::document::{At, TEXT, Value};
use crate::formats::{Parsed, packed};

#[derive(Default)]
pub struct Tileset {
    /// If its file was not found. It then has no tiles.
    pub missing: Option<Error>,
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

#[derive(Default)]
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
    /// Empty if the image is inside the file.
    pub source: String,
    pub embedded: Option<Vec<u8>>,
    /// The colour that stands for clear.
    pub key: Option<Color>,
}

impl Reader<'_> {
    pub(super) fn picture(&mut self, owner: At) -> Parsed<Option<Picture>> {
        let Some(at) = owner.get("image") else { return Ok(None) };
        let (source, key) = match at.value {
            Value::Map(_) => (at.or("source", String::new())?, self.color(at, "trans")?),
            _ => (at.read()?, self.color(owner, "transparentcolor")?),
        };
        let embedded = match at.get("data").filter(|_| source.is_empty()) {
            Some(data) => Some(packed::base64(data.need(TEXT)?).map_err(|cause| data.fault(cause))?),
            None => None,
        };
        Ok((!source.is_empty() || embedded.is_some()).then_some(Picture { source, embedded, key }))
    }

    pub(super) fn tileset(&mut self, at: At, file: &File) -> Read<Tileset> {
        if source(at)?.is_some() {
            return Err(at.fault("a tileset's file cannot name another in its place").into());
        }
        let mut tiles = BTreeMap::new();
        let listed =
            at.get("tiles").filter(|tiles| matches!(tiles.value, Value::List(_))).into_iter().flat_map(At::items);
        for tile in at.all("tile").chain(listed) {
            tiles.insert(tile.need("id")?, self.tile(tile, file)?);
        }
        // The JSON of Tiled 1.1 and before has them by id, and their properties apart.
        for (id, tile) in at.get("tiles").into_iter().flat_map(At::entries) {
            tiles.insert(id.parse().map_err(|_| tile.fault("the key is not a tile id"))?, self.tile(tile, file)?);
        }
        let types: HashMap<&str, At> = at.get("tilepropertytypes").into_iter().flat_map(At::entries).collect();
        for (key, values) in at.get("tileproperties").into_iter().flat_map(At::entries) {
            let id = key.parse().map_err(|_| values.fault("the key is not a tile id"))?;
            tiles.entry(id).or_default().properties =
                self.old_properties(values, types.get(key).copied(), &file.name)?;
        }
        // A collection of images needs no tile size.
        let side = |key| if at.get("image").is_some() { at.need(key) } else { at.or(key, 0) };
        let alignment = at.or("objectalignment", "unspecified")?;
        let share =
            |near, far| if alignment.contains(near) { 0.0 } else { 0.5 + 0.5 * f32::from(alignment.contains(far)) };
        Ok(Tileset {
            missing: None,
            first_id: None,
            name: at.or("name", String::new())?,
            source: None,
            file: (file.name.clone(), file.path.clone()),
            tile_size: UVec2::new(side("tilewidth")?, side("tileheight")?),
            margin: at.or("margin", 0)?,
            spacing: at.or("spacing", 0)?,
            image: self.picture(at)?,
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
            properties: self.properties(at, &file.name)?,
            image: self.picture(at)?,
            area: (size.min_element() > 0).then_some([corner, size]),
            animation: frames.map(|at| Ok([at.need("tileid")?, at.need("duration")?])).collect::<Parsed<_>>()?,
            shapes: at.get("objectgroup").map_or(Ok(Vec::new()), |group| self.objects(group, file))?,
        })
    }
}

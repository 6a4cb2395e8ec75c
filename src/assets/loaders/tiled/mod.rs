//! Loads Tiled maps.
//!
//! A tileset or an image that is missing is an error if the map shows one of its tiles, and otherwise only reported.

mod objects;
mod pictures;
mod shapes;
mod tilesets;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use pictures::PendingPicture;
use shapes::UP;
use tilesets::{PendingTileset, Tilesets};

use super::grid::Cutting;
use crate::assets::Assets;
use crate::assets::loader::Files;
use crate::assets::map::{Layer, LayerContent, Map, MapData};
use crate::assets::search::Search;
use crate::base::error::Error;
use crate::formats::tiled::{self, Chunk, Content};
use crate::formats::{File, Skipped};
use crate::scene::visual::{Tile, TileLayer};

pub(super) struct DecodedMap {
    path: PathBuf,
    /// Without its tilesets.
    map: tiled::Map,
    tilesets: Vec<PendingTileset>,
    /// For each layer, if it is an image layer.
    pictures: Vec<Option<PendingPicture>>,
}

pub(super) fn decode(file: File, files: &mut Files) -> Result<DecodedMap, Error> {
    let mut map = tiled::parse(&file, &mut |from, named| files.read(&Search::named(from, named)))?;
    let tilesets = PendingTileset::decode_all(std::mem::take(&mut map.tilesets), files)?;
    let pictures = map.layers.iter().map(|layer| {
        let Content::Image(Some(picture), _) = &layer.content else { return None };
        Some(PendingPicture::decode(picture, Cutting::Areas(vec![None]), &file.name, &file.path, files))
    });
    Ok(DecodedMap { pictures: pictures.collect(), path: file.path, map, tilesets })
}

impl DecodedMap {
    pub fn finish(self, assets: &mut Assets) -> Result<Map, Error> {
        let Self { path, mut map, tilesets, pictures } = self;
        let tilesets = Tilesets::finish(tilesets, &map.grid, assets, &mut map.skipped)?;
        let mut builder = LayerBuilder { tilesets, path: &path, skipped: map.skipped, assets };
        let layers = map.layers.into_iter().zip(pictures).map(|(layer, picture)| builder.layer(layer, picture));
        let layers = layers.collect::<Result<_, _>>()?;
        let skipped = builder.skipped;
        assets.warnings.extend(skipped.messages(&path));
        Ok(Map::new(MapData {
            size: map.grid.size(),
            background: map.background,
            parallax_origin: map.grid.flip(map.grid.origin() + map.parallax_origin),
            properties: map.properties,
            layers,
        }))
    }
}

struct LayerBuilder<'a> {
    tilesets: Tilesets,
    /// Of the map.
    path: &'a Path,
    skipped: Skipped,
    assets: &'a mut Assets,
}

impl LayerBuilder<'_> {
    fn layer(&mut self, layer: tiled::Layer, picture: Option<PendingPicture>) -> Result<Layer, Error> {
        let tiled::Layer { name, parent, visible, opacity, tint, blend, offset, parallax, properties, content } = layer;
        let mut offset = offset * UP;
        let content = match (content, picture) {
            (Content::Tiles(chunks), _) => LayerContent::Tiles(self.tiles(&chunks, &name)?),
            (Content::Objects(objects, top_down), _) => {
                let placed =
                    objects.into_iter().map(|object| objects::place(object, &self.tilesets, &mut self.skipped));
                let mut placed = placed.collect::<Result<Vec<_>, _>>()?;
                if top_down {
                    placed.sort_by(|a, b| b.object.position.y.total_cmp(&a.object.position.y));
                }
                LayerContent::Objects(placed)
            }
            (Content::Image(_, repeats), Some(picture)) => match picture.finish(self.assets) {
                Ok(whole) => {
                    let grid = &self.tilesets.grid;
                    offset += grid.flip(grid.origin());
                    LayerContent::Picture { sprite: whole.sprite("0")?, repeats }
                }
                // Such a layer is often a sketch that was traced over, and is not shipped or is of a kind that only the editor reads.
                Err(error) => {
                    self.skipped.note(|| format!("the image of layer {name:?}: {}", error.summary()));
                    LayerContent::Nothing
                }
            },
            (Content::Image(..) | Content::Group, _) => LayerContent::Nothing,
        };
        Ok(Layer { parent, visible, opacity, tint, blend, offset, parallax, properties, ..Layer::new(&name, content) })
    }

    fn tiles(&mut self, chunks: &[Chunk], name: &str) -> Result<TileLayer, Error> {
        let mut layer = TileLayer::on(self.tilesets.grid, self.tilesets.palette.clone());
        let mut stale = BTreeSet::new();
        for (cell, bits) in chunks.iter().flat_map(Chunk::filled) {
            let tile = Tile::from_bits(bits);
            if self.tilesets.palette.get(tile.id).is_some() {
                let set = layer.set(cell, Some(tile));
                set.map_err(|error| Error::bad_file(self.path, format!("at layer {name:?}: {error}")))?;
            } else if tile.id != 0 && stale.insert(tile.id) {
                self.tilesets.check_global_id(tile.id)?;
                let [x, y] = cell.to_array();
                self.skipped.note(|| format!("at layer {name:?}: cell ({x}, {y}): tile {} is in no tileset", tile.id));
            }
        }
        Ok(layer)
    }
}

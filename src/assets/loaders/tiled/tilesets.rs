//! Cuts a map's tilesets into tiles.

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::Vec2;

use super::pictures::PendingPicture;
use super::shapes::{Projection, UP, convert};
use crate::assets::Assets;
use crate::assets::loader::Files;
use crate::assets::loaders::grid::Cutting;
use crate::base::error::Error;
use crate::base::geometry::{Grid, Rect};
use crate::draw::Image;
use crate::formats::Skipped;
use crate::formats::tiled::{self, ID_BITS, Picture, Tileset};
use crate::scene::visual::{Palette, TileInfo};

/// The most tiles in all the tilesets of a map.
const MAX_TILES: usize = 1 << 20;

pub(super) struct PendingTileset {
    tileset: Tileset,
    sheets: Vec<Sheet>,
}

/// One image of a tileset.
struct Sheet {
    picture: PendingPicture,
    /// The ids of the tiles that are cut from it, in a collection. Otherwise its cells are the tiles.
    ids: Option<Vec<u32>>,
}

impl PendingTileset {
    pub fn decode_all(tilesets: Vec<Tileset>, files: &mut Files) -> Result<Vec<Self>, Error> {
        let mut count = 0;
        let decode = |tileset| {
            let pending = Self::decode(tileset, files);
            count += pending.sheets.iter().map(|sheet| sheet.picture.decoded_frames()).sum::<usize>();
            if count > MAX_TILES { Err(too_many_tiles(&pending.tileset)) } else { Ok(pending) }
        };
        tilesets.into_iter().map(decode).collect()
    }

    fn decode(tileset: Tileset, files: &mut Files) -> Self {
        let (from, path) = &tileset.file;
        let mut sheets = Vec::new();
        if let Some(picture) = &tileset.image {
            let cutting = Cutting::Grid { cell: tileset.tile_size, margin: tileset.margin, spacing: tileset.spacing };
            sheets.push(Sheet { picture: PendingPicture::decode(picture, cutting, from, path, files), ids: None });
            return Self { tileset, sheets };
        }
        // Tiles that are parts of one image are cut in one go.
        let mut by_image = BTreeMap::<(&str, Option<&[u8]>), (&Picture, Vec<u32>)>::new();
        for (&id, tile) in &tileset.tiles {
            if let Some(picture) = &tile.image {
                by_image.entry((&picture.source, picture.embedded.as_deref())).or_insert((picture, vec![])).1.push(id);
            }
        }
        for (picture, ids) in by_image.into_values() {
            let cutting = Cutting::Areas(ids.iter().map(|id| tileset.tiles[id].area).collect());
            sheets.push(Sheet { picture: PendingPicture::decode(picture, cutting, from, path, files), ids: Some(ids) });
        }
        Self { tileset, sheets }
    }

    fn finish(self, grid: &Grid, assets: &mut Assets, skipped: &mut Skipped) -> CutTileset {
        let Self { mut tileset, sheets } = self;
        let mut images = BTreeMap::new();
        let mut losses = Vec::from_iter(tileset.missing.take().map(|error| Loss { error, ids: None }));
        for Sheet { picture, ids } in sheets {
            match (picture.finish(assets), ids) {
                (Err(error), ids) => losses.push(Loss { error, ids }),
                (Ok(atlas), None) => images.extend((0..).zip(atlas.frames().map(|(_, image)| image))),
                (Ok(atlas), Some(ids)) => {
                    let tile = |(number, id): (usize, u32)| Some((id, atlas.image(&number.to_string()).ok()?));
                    images.extend(ids.into_iter().enumerate().filter_map(tile));
                }
            }
        }
        for loss in &losses {
            skipped.note(|| format!("unused tiles of the tileset {:?}: {}", tileset.name, Error::summary(&loss.error)));
        }
        let mut tiles = BTreeMap::new();
        for (&id, image) in &images {
            let mut info = placed_in_cell(image, &tileset, grid);
            if let Some(tile) = tileset.tiles.get(&id) {
                let projection = Projection::upright(image.size().y);
                info.class.clone_from(&tile.class);
                info.properties = tile.properties.clone();
                info.shapes = tile.shapes.iter().map(|shape| convert(shape, &projection)).collect();
                info.animation = animation(tile, &images);
                if let Some([frame, _]) = tile.animation.iter().find(|[frame, _]| !images.contains_key(frame)) {
                    let name = &tileset.name;
                    skipped.note(|| {
                        format!(
                            "at tileset {name:?}: the animation of tile {id} shows tile {frame}, which is not there"
                        )
                    });
                }
            }
            tiles.insert(id, info);
        }
        let mut set = CutTileset { tileset, tiles, lost: None, lost_tiles: BTreeMap::new() };
        for Loss { error, ids } in losses {
            match ids {
                Some(ids) => set.lost_tiles.extend(ids.into_iter().map(|id| (id, error.clone()))),
                None => _ = set.lost.get_or_insert(error),
            }
        }
        set
    }
}

fn placed_in_cell(image: &Image, tileset: &Tileset, grid: &Grid) -> TileInfo {
    let natural = image.size();
    let room = if tileset.fits_grid { grid.cell } else { natural };
    let scale = if tileset.keeps_shape { Vec2::splat((room / natural).min_element()) } else { room / natural };
    let area = Rect::centered(room / 2.0 + tileset.offset * scale * UP, natural * scale);
    TileInfo { is_centered: tileset.fits_grid && tileset.keeps_shape, ..TileInfo::new(image.clone(), area) }
}

/// The frames that are there, each with the time at which it ends. As in Tiled, one without a duration stays.
fn animation(tile: &tiled::Tile, images: &BTreeMap<u32, Image>) -> Vec<(Image, f64)> {
    let mut frames = Vec::new();
    let mut end = 0.0;
    for &[id, milliseconds] in &tile.animation {
        if let Some(image) = images.get(&id).filter(|_| end < f64::INFINITY) {
            end += if milliseconds == 0 { f64::INFINITY } else { f64::from(milliseconds) / 1000.0 };
            frames.push((image.clone(), end));
        }
    }
    frames
}

/// A tileset with its tiles.
pub(super) struct CutTileset {
    pub tileset: Tileset,
    /// By their own ids.
    pub tiles: BTreeMap<u32, TileInfo>,
    /// Why the whole of it could not be loaded, or single tiles.
    lost: Option<Error>,
    lost_tiles: BTreeMap<u32, Error>,
}

/// Why some tiles of a tileset, or with no `ids` all of them, could not be loaded.
struct Loss {
    error: Error,
    ids: Option<Vec<u32>>,
}

impl CutTileset {
    /// Fails if a tile's file could not be loaded.
    pub fn check(&self, id: u32) -> Result<(), Error> {
        self.lost.as_ref().or(self.lost_tiles.get(&id)).map_or(Ok(()), |error| Err(error.clone()))
    }
}

pub(super) struct Tilesets {
    pub grid: Grid,
    pub palette: Rc<Palette>,
    pub sets: Vec<CutTileset>,
    /// The first global id of each set that has one, with the index of that, in order.
    first_ids: Vec<(u32, usize)>,
}

impl Tilesets {
    pub fn finish(
        pending: Vec<PendingTileset>,
        grid: &Grid,
        assets: &mut Assets,
        skipped: &mut Skipped,
    ) -> Result<Self, Error> {
        let mut sets = Vec::new();
        let mut count = 0;
        for tileset in pending {
            let set = tileset.finish(grid, assets, skipped);
            count += set.tiles.len();
            if count > MAX_TILES {
                return Err(too_many_tiles(&set.tileset));
            }
            sets.push(set);
        }
        let listed = sets.iter().enumerate().filter_map(|(index, set)| Some((set.tileset.first_id?, index)));
        let mut first_ids: Vec<_> = listed.collect();
        first_ids.sort_unstable();
        let mut all = BTreeMap::new();
        for (place, &(first, index)) in first_ids.iter().enumerate() {
            // If an image has grown since the map was saved, its tiles run into the ids of the next tileset.
            let end = first_ids.get(place + 1).map_or(ID_BITS + 1, |&(next, _)| next.min(ID_BITS + 1));
            let global = sets[index].tiles.iter().map(|(&id, tile)| (first.saturating_add(id), tile));
            all.extend(global.filter(|(id, _)| (1..end).contains(id)).map(|(id, tile)| (id, tile.clone())));
        }
        Ok(Self { grid: *grid, palette: Rc::new(Palette::new(all, grid)), sets, first_ids })
    }

    /// Fails if a tile's file could not be loaded.
    pub fn check_global_id(&self, id: u32) -> Result<(), Error> {
        let owner = self.first_ids[..self.first_ids.partition_point(|&(first, _)| first <= id)].last();
        owner.map_or(Ok(()), |&(first, index)| self.sets[index].check(id - first))
    }
}

fn too_many_tiles(last: &Tileset) -> Error {
    Error::bad_file(&last.file.1, format!("at tileset {:?}: the map has more than {MAX_TILES} tiles", last.name))
}

//! Cuts a map's tilesets into tiles.

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::Vec2;

use super::shapes::convert;
use crate::assets::{Assets, Cutting};
use crate::base::error::Error;
use crate::base::geometry::{Grid, Rect};
use crate::draw::Image;
use crate::formats::tiled::{ID_BITS, Tileset};
use crate::scene::visual::{Palette, TileInfo};

/// The most tiles in all the tilesets of a map.
const MAX_TILES: usize = 1 << 20;

pub(super) struct Tilesets {
    pub grid: Grid,
    pub palette: Rc<Palette>,
    /// Each with its tiles by their own ids.
    pub sets: Vec<(Tileset, BTreeMap<u32, TileInfo>)>,
}

impl Tilesets {
    pub fn load(assets: &mut Assets, tilesets: Vec<Tileset>, grid: &Grid) -> Result<Self, Error> {
        let (mut sets, mut count) = (Vec::new(), 0);
        for tileset in tilesets {
            let images = images(assets, &tileset)?;
            count += images.len();
            let tiles = if count > MAX_TILES {
                Err(format!("the map has more than {MAX_TILES} tiles"))
            } else {
                tiles(&tileset, &images, grid)
            };
            let tiles = tiles
                .map_err(|cause| Error::bad_file(&tileset.file.1, format!("at tileset {:?}: {cause}", tileset.name)))?;
            sets.push((tileset, tiles));
        }
        // If an image has grown since the map was saved, its tiles run into the ids of the next tileset, which wins.
        let mut listed: Vec<_> = sets.iter().filter_map(|(tileset, tiles)| Some((tileset.first_id?, tiles))).collect();
        listed.sort_by_key(|&(first, _)| first);
        let all = listed
            .into_iter()
            .flat_map(|(first, tiles)| tiles.iter().map(move |(id, tile)| (first.saturating_add(*id), tile.clone())));
        let palette = Palette::new(all.filter(|(id, _)| (1..=ID_BITS).contains(id)).collect(), grid);
        Ok(Self { grid: *grid, palette: Rc::new(palette), sets })
    }
}

fn images(assets: &mut Assets, tileset: &Tileset) -> Result<BTreeMap<u32, Image>, Error> {
    let from = &tileset.file.0;
    if let Some(picture) = &tileset.image {
        let cutting = Cutting::Grid { cell: tileset.tile_size, margin: tileset.margin, spacing: tileset.spacing };
        let cells = assets.cut_named(from, &picture.source, cutting, picture.key)?.frames();
        return Ok((0..).zip(cells.map(|(_, image)| image)).collect());
    }
    // Tiles that are parts of one image are cut in one go.
    let mut by_image = BTreeMap::<&str, (_, Vec<u32>, Vec<_>)>::new();
    for (&id, tile) in &tileset.tiles {
        if let Some(picture) = &tile.image {
            let (_, ids, areas) = by_image.entry(&picture.source).or_insert((picture.key, Vec::new(), Vec::new()));
            ids.push(id);
            areas.push(tile.area);
        }
    }
    let mut images = BTreeMap::new();
    for (source, (key, ids, areas)) in by_image {
        images.extend(
            ids.into_iter()
                .zip(assets.cut_named(from, source, Cutting::Areas(areas), key)?.frames().map(|(_, image)| image)),
        );
    }
    Ok(images)
}

fn tiles(tileset: &Tileset, images: &BTreeMap<u32, Image>, grid: &Grid) -> Result<BTreeMap<u32, TileInfo>, String> {
    let tile = |(&id, image): (&u32, &Image)| {
        let (natural, room) = (image.size(), if tileset.fits_grid { grid.cell } else { image.size() });
        let scale = if tileset.keeps_shape { Vec2::splat((room / natural).min_element()) } else { room / natural };
        let area = Rect::centered(room / 2.0 + tileset.offset * scale * Vec2::new(1.0, -1.0), natural * scale);
        let mut info = TileInfo::new(image.clone(), area);
        if let Some(tile) = tileset.tiles.get(&id) {
            (info.class, info.properties) = (tile.class.clone(), tile.properties.clone());
            let flip = |point: Vec2| Vec2::new(point.x, natural.y - point.y);
            info.shapes = tile.shapes.iter().map(|shape| convert(shape, flip, None)).collect();
            let mut end = 0.0;
            for &[frame, milliseconds] in &tile.animation {
                let image = images
                    .get(&frame)
                    .ok_or_else(|| format!("the animation of tile {id} shows tile {frame}, which is not there"))?;
                end += f64::from(milliseconds) / 1000.0;
                info.animation.push((image.clone(), end));
            }
        }
        Ok((id, info))
    };
    images.iter().map(tile).collect()
}

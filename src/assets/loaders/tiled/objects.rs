//! Places Tiled's objects, with y up.

use glam::Vec2;

use super::shapes::{Projection, UP, convert};
use super::tilesets::Tilesets;
use crate::assets::map::{Look, PlacedObject, TextLook};
use crate::base::error::Error;
use crate::base::geometry::{Orientation, Rect};
use crate::formats::Skipped;
use crate::formats::tiled::{Object, Shape};
use crate::scene::visual::{ObjectShape, Tile};

pub(super) fn place(source: Object, tilesets: &Tilesets, skipped: &mut Skipped) -> Result<PlacedObject, Error> {
    let mut object = convert(&source, &Projection::of(&tilesets.grid));
    let look = match source.shape {
        Shape::Text(text) => Look::Text(TextLook {
            area: Rect::new(Vec2::ZERO, source.size * UP),
            text: text.text,
            size: text.size,
            color: text.color,
            wraps: text.wrap,
            anchor: Vec2::new(text.align.x, 1.0 - text.align.y),
        }),
        Shape::Tile { tileset, id, flags } => {
            let set = &tilesets.sets[tileset];
            set.check(id)?;
            let (tileset, info) = (&set.tileset, set.tiles.get(&id));
            let natural = info.map_or(tileset.tile_size.as_vec2(), |info| info.image.size());
            let size = Vec2::select(source.size.cmpgt(Vec2::ZERO), source.size, natural);
            let is_isometric = tilesets.grid.orientation == Orientation::Isometric;
            let alignment = tileset.alignment.unwrap_or(Vec2::new(if is_isometric { 0.5 } else { 0.0 }, 1.0));
            let area = Rect::centered((0.5 - alignment) * size * UP, size);
            object.shape = ObjectShape::Tile(area);
            if let Some(info) = info {
                object.properties = object.properties.over(&info.properties);
                if object.class.is_empty() {
                    object.class.clone_from(&info.class);
                }
                let scale =
                    if tileset.keeps_shape { Vec2::splat((size / natural).min_element()) } else { size / natural };
                let area = Rect::centered(area.center() + tileset.offset * scale * UP, natural * scale);
                Look::Tile { area, tile: Tile::from_bits(flags), info: Box::new(info.clone()) }
            } else {
                skipped
                    .note(|| format!("object {} shows tile {id} of {:?}, which is not there", source.id, tileset.name));
                Look::Nothing
            }
        }
        _ => Look::Nothing,
    };
    Ok(PlacedObject { object, opacity: source.opacity.unwrap_or(1.0), look, is_entity: false })
}

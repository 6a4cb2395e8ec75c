use std::path::Path;

use multiplane::internals::tiled::{self, Content, ID_BITS, Layer, Map, Object, Shape as Outline, Tileset};
use multiplane::internals::{File, Orientation};
use multiplane::prelude::*;
use multiplane::{Error, glam::IVec2};
use serde_json::{Value, json};

use crate::Sample;
use crate::compare::{entries, items, same, within};

fn flags(bits: u32) -> String {
    "HVDR".chars().zip((28..32).rev()).filter(|(_, bit)| bits >> bit & 1 != 0).map(|(flag, _)| flag).collect()
}

fn color(color: Option<Color>, expected: &Value) -> GameResult {
    let Some(digits) = expected.as_str().map(|text| text.trim_start_matches('#').to_lowercase()) else { return Ok(()) };
    let got = color.map(|color| {
        [color.a, color.r, color.g, color.b].map(|value| format!("{:02x}", (value * 255.0).round() as u8)).concat()
    });
    same(json!(got), &json!(format!("{digits:f>8}")))
}

pub fn check(sample: &Sample) -> GameResult {
    let (expected, loaded) = (&sample.expected, sample.assets(|assets, name| assets.map(name))?);
    let may_lack = items(&expected["missing_files"]).next().is_some();
    if let Err(error) = &loaded
        && !(may_lack && matches!(error, Error::NotFound { .. }))
    {
        return Err(error.clone().into());
    }
    let file = File { name: sample.name(), path: sample.path.clone(), bytes: sample.bytes.clone() };
    let map = tiled::parse(&file, &mut |from, named| {
        sample.assets(|assets, _| multiplane::internals::read_named(assets, from, named)).unwrap()
    })?;
    let (orientation, stagger) = match map.grid.orientation {
        Orientation::Orthogonal { leftwards, upwards } => (
            "orthogonal",
            json!({ "render_order": format!("{}-{}", if leftwards { "left" } else { "right" }, if upwards { "up" } else { "down" }) }),
        ),
        Orientation::Oblique { .. } => ("oblique", json!({})),
        Orientation::Isometric => ("isometric", json!({})),
        Orientation::Staggered { columns, even, side, hexagonal } => {
            same(json!({ "hex_side": side }), if hexagonal { expected } else { &Value::Null })?;
            let stagger = json!({ "stagger_axis": if columns { "x" } else { "y" }, "stagger_index": if even { "even" } else { "odd" } });
            (if hexagonal { "hexagonal" } else { "staggered" }, stagger)
        }
    };
    let listed = || map.tilesets.iter().filter(|tileset| tileset.first_id.is_some());
    let got = json!({
        "format": map.format, "orientation": orientation, "size": map.grid.count.to_array(), "tile_size": map.grid.cell.to_array(),
        "infinite": map.infinite, "parallax_origin": map.parallax_origin.to_array(),
        "tilesets": Value::from_iter(listed().map(|_| json!({}))), "layers": Value::from_iter(map.layers.iter().map(|_| json!({}))),
    });
    same(got, expected).and(same(stagger, expected)).and(color(map.background, &expected["background"]))?;
    listed()
        .zip(items(&expected["tilesets"]))
        .try_for_each(|(tileset, expected)| check_tileset(tileset, expected, sample))?;
    map.layers
        .iter()
        .zip(items(&expected["layers"]))
        .try_for_each(|(layer, expected)| check_layer(&map, layer, expected))?;

    // The nodes must hold the same cells, and must draw.
    let Ok(loaded) = loaded else { return Ok(()) };
    let mut game = App::new("Map").headless(|cx| {
        cx.scene.add(loaded);
        Ok(())
    })?;
    let cells: usize = game.context().scene.each::<TileLayer>().map(|(.., layer)| layer.tiles().count()).sum();
    same(
        json!(cells),
        &json!(items(&expected["layers"]).filter_map(|layer| layer["non_empty"].as_u64()).sum::<u64>()),
    )?;
    Ok(game.draw_stats().map(drop)?)
}

fn check_tileset(tileset: &Tileset, expected: &Value, sample: &Sample) -> GameResult {
    // Paths are expected from the map's folder, and kept as the tileset has them, so their last parts are compared.
    let base = |path: &str| path.rsplit(['/', '\\']).next().map(str::to_owned);
    let picture = |picture: &Option<tiled::Picture>, expected: &Value| {
        same(
            json!(picture.as_ref().and_then(|picture| base(&picture.source))),
            &json!(expected.as_str().and_then(base)),
        )
    };
    let got = json!({
        "first_gid": tileset.first_id, "name": tileset.name, "tile_size": tileset.tile_size.to_array(),
        "margin": tileset.margin, "spacing": tileset.spacing, "tile_offset": tileset.offset.to_array(),
    });
    within(0.01, &got, expected, &tileset.name).and(picture(&tileset.image, &expected["image"]))?;
    let tile = |id: &str| id.parse().ok().and_then(|id| tileset.tiles.get(&id)).ok_or(format!("no tile {id}"));
    for (id, frames) in entries(&expected["animations"]) {
        same(json!(tile(id)?.animation), frames)?;
    }
    for (id, expected) in entries(&expected["collection"]) {
        picture(&tile(id)?.image, &expected["image"])?;
        same(json!({ "rect": tile(id)?.area.map(|[corner, size]| [corner.x, corner.y, size.x, size.y]) }), expected)?;
    }
    let image =
        expected["image"].as_str().map(|image| sample.path.with_file_name(image)).filter(|path| Path::is_file(path));
    if let Some(image) = image {
        let grid = sample.assets(|assets, _| {
            assets.grid_with_gaps(&image.to_string_lossy(), tileset.tile_size, tileset.margin, tileset.spacing)
        })??;
        same(json!({ "tile_count": grid.frames().count() }), expected)?;
    }
    Ok(())
}

fn check_layer(map: &Map, layer: &Layer, expected: &Value) -> GameResult {
    let content = match &layer.content {
        Content::Tiles(chunks) => {
            let mut cells: Vec<(IVec2, u32)> = chunks.iter().flat_map(tiled::Chunk::filled).collect();
            cells.sort_by_key(|(cell, _)| (cell.y, cell.x));
            let bytes: Vec<u8> = cells
                .iter()
                .flat_map(|&(cell, bits)| [cell.x as u32, cell.y as u32, bits])
                .flat_map(u32::to_le_bytes)
                .collect();
            let (first, last) = cells
                .iter()
                .fold((IVec2::MAX, IVec2::MIN), |(first, last), (cell, _)| (first.min(*cell), last.max(*cell)));
            let named = items(&expected["cells"]).map(|named| {
                let bits = cells.iter().find(|(cell, _)| named["x"] == cell.x && named["y"] == cell.y).map_or(0, |cell| cell.1);
                let firsts = map.tilesets.iter().enumerate().filter_map(|(index, tileset)| Some((tileset.first_id?, index)));
                let (first, index) = firsts.filter(|&(first, _)| first <= bits & ID_BITS).max().unwrap_or_default();
                json!({ "gid": bits & ID_BITS, "flags": flags(bits), "tileset": index, "tile": (bits & ID_BITS) - first })
            });
            json!({
                "type": "tiles", "non_empty": cells.len(), "flipped": cells.iter().filter(|cell| cell.1 > ID_BITS).count(),
                "bounds": [first.x, first.y, last.x, last.y], "crc32": crc32fast::hash(&bytes), "cells": Value::from_iter(named),
            })
        }
        Content::Objects(objects, _) => {
            let named = items(&expected["objects"])
                .map(|named| objects.get(named["index"].as_u64()? as usize).map(|object| describe(map, object, named)));
            json!({ "type": "objects", "object_count": objects.len(), "objects": Value::from_iter(named) })
        }
        Content::Image(picture, repeat) => {
            json!({ "type": "image", "image": picture.as_ref().map(|picture| &picture.source), "repeat": repeat })
        }
        Content::Group => json!({ "type": "group" }),
    };
    let got = json!({
        "name": layer.name, "parent": layer.parent, "visible": layer.visible, "opacity": layer.opacity,
        "offset": layer.offset.to_array(), "parallax": layer.parallax.to_array(),
    });
    same(json!(layer.parent.is_none()), &json!(expected["parent"].is_null()))?;
    within(0.01, &got, expected, &layer.name)
        .and(within(0.01, &content, expected, &layer.name))
        .and(color(Some(layer.tint), &expected["tint"]))
}

fn describe(map: &Map, object: &Object, expected: &Value) -> Value {
    let mut got = match &object.shape {
        Outline::Rectangle => json!({ "shape": "rectangle" }),
        Outline::Ellipse => json!({ "shape": "ellipse" }),
        Outline::Capsule => json!({ "shape": "capsule" }),
        Outline::Point => json!({ "shape": "point" }),
        Outline::Polygon(points) => json!({ "shape": "polygon", "points": points.len() }),
        Outline::Polyline(points) => json!({ "shape": "polyline", "points": points.len() }),
        Outline::Text(text) => json!({ "shape": "text", "text": text.text }),
        &Outline::Tile { tileset, id, flags: bits } => {
            let set = &map.tilesets[tileset];
            let by_name = json!(set.file.1.file_name().map(|name| name.to_string_lossy()));
            let tileset = if expected["tileset"].is_string() { by_name } else { json!(tileset) };
            json!({ "shape": "tile", "gid": set.first_id.map(|first| first + id), "flags": flags(bits), "tileset": tileset, "tile": id })
        }
    };
    let common = json!({
        "id": object.id, "name": object.name, "class": object.class, "x": object.position.x, "y": object.position.y,
        "width": object.size.x, "height": object.size.y, "rotation": object.rotation,
        "property_names": Value::from_iter(object.properties.iter().map(|(name, _)| name)),
    });
    entries(&common).for_each(|(key, value)| got[key] = value.clone());
    got
}

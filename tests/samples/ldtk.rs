//! LDtk projects: what the parser finds, and the nodes that a game gets.

use multiplane::internals::File;
use multiplane::internals::ldtk::{Layer, Level as Parsed, Project, parse};
use multiplane::*;
use serde_json::{Value, json};

use crate::Sample;
use crate::compare::{items, same, within};

pub fn check(sample: &Sample) -> GameResult {
    let (expected, file) = (&sample.expected, |path: std::path::PathBuf| File {
        name: path.to_string_lossy().into(),
        bytes: std::fs::read(&path).unwrap_or_default(),
        path,
    });
    let project = parse(&file(sample.path.clone()), &mut |named| Ok(file(sample.path.with_file_name(named))))?;
    let tilesets = project.tilesets.iter().map(|it| json!({ "name": it.name, "image": it.image, "grid": it.tile }));
    let levels = project
        .levels
        .iter()
        .zip(items(&expected["levels"]))
        .map(|(level, expected)| describe(&project, level, expected));
    same(json!({ "tilesets": Value::from_iter(tilesets), "levels": Value::from_iter(levels) }), expected)?;

    let mut game = App::new("Sample").headless(|_| Ok(()))?;
    let cx = game.context();
    let images = project.tilesets.iter().filter_map(|tileset| Some((tileset.image.as_ref()?, tileset.size)));
    for (name, size) in images.filter(|(name, _)| !sample.path.with_file_name(name).exists()) {
        cx.assets
            .mount_files([(sample.path.with_file_name(name).to_string_lossy(), crate::blank_png(size.x, size.y)?)]);
    }
    let world = cx.assets.world(&sample.name())?;
    for expected in items(&expected["levels"]) {
        let level = world.level(expected["name"].as_str().unwrap_or_default())?;
        let top = cx.scene.add(level.map.clone());
        for layer in items(&expected["layers"]) {
            check_nodes(&cx.scene, top, level, layer)
                .map_err(|error| format!("{}/{}: {error}", level.name, layer["name"]))?;
        }
    }
    items(&expected["references"]).try_for_each(|expected| check_reference(&world, expected))?;
    Ok(game.draw_stats().map(drop)?)
}

fn describe(project: &Project, level: &Parsed, expected: &Value) -> Value {
    let background = level.background.as_ref().map(|it| {
        let crop = [it.crop.min.to_array(), it.crop.size().to_array()];
        json!({ "image": it.image, "top_left": it.corner.to_array(), "scale": it.scale.to_array(), "crop": crop.as_flattened() })
    });
    let layers = level
        .layers
        .iter()
        .zip(items(&expected["layers"]))
        .map(|(layer, expected)| describe_layer(project, layer, expected));
    let is_linear = expected["world"] == json!([-1, -1]);
    json!({
        "name": level.name, "world_name": project.worlds[level.world], "px_size": level.size.to_array(), "depth": level.depth,
        "world": if is_linear { [-1.0; 2] } else { level.corner.to_array() },
        "color": level.color.map(|it| format!("#{:06X}", [it.r, it.g, it.b].iter().fold(0, |rgb, level| rgb << 8 | (level * 255.0).round() as u32))),
        "background": background, "layers": Value::from_iter(layers),
    })
}

fn describe_layer(project: &Project, layer: &Layer, expected: &Value) -> Value {
    let tiles = items(&expected["tiles"]).map(|expected| {
        let tile = layer.tiles[expected["index"].as_u64().unwrap_or(0) as usize];
        let [source, _] = project.tilesets[layer.tileset?].areas().nth(tile.id as usize)?;
        let flags: String =
            ["H", "V"].into_iter().zip(tile.flip).filter_map(|(flag, is_on)| is_on.then_some(flag)).collect();
        Some(json!({ "px": tile.corner.to_array(), "src": source.to_array(), "flags": flags }))
    });
    let definition = &project.layers[layer.definition];
    json!({
        "name": layer.name, "grid": layer.cell, "size": layer.count.to_array(), "offset": layer.offset.to_array(),
        "parallax": definition.parallax.to_array(), "parallax_scaling": definition.scales_with_parallax,
        "tiles": Value::from_iter(tiles),
    })
}

fn check_nodes(scene: &Scene, top: NodeId, level: &WorldLevel, expected: &Value) -> GameResult {
    let node = scene.find_in(top, expected["name"].as_str().unwrap_or_default()).ok_or("it has no node")?;
    let mut grids: Vec<&TileLayer> =
        [node].into_iter().chain(scene.children(node)).filter_map(|node| scene.part(node)).collect();
    let values = if expected["type"] == "IntGrid" { grids.remove(0).tiles().count() } else { 0 };
    let tiles = || grids.iter().flat_map(|grid| grid.tiles());
    let objects: Vec<&MapObject> = scene.children(node).filter_map(|node| scene.part(node)).collect();
    let got = json!({
        "opacity": scene[node].opacity, "visible": scene[node].visible, "int_grid_non_zero": values, "entity_count": objects.len(),
        "tile_count": tiles().count(), "flipped": tiles().filter(|(_, tile)| tile.flip_x || tile.flip_y).count(),
    });
    same(got, expected)?;
    let offset = |axis: usize| expected["offset"][axis].as_f64().unwrap_or(0.0) as f32;
    for entity in items(&expected["entities"]) {
        let describe = |object: &MapObject| {
            let (area, position) = (object.bounds(), object.position);
            let pivot = vec2(position.x - area.min.x, area.max.y - position.y) / area.size();
            let px = [position.x - offset(0), level.map.size().y - position.y - offset(1)];
            json!({ "name": object.class, "px": px, "pivot": pivot.to_array(), "size": area.size().to_array() })
        };
        objects.iter().find(|object| same(describe(object), entity).is_ok()).ok_or(format!("no object is {entity}"))?;
    }
    Ok(())
}

fn check_reference(world: &World, expected: &Value) -> GameResult {
    let iid = |object: &MapObject| json!(object.properties.get_text("__iid"));
    let level = world.level(expected["level"].as_str().unwrap_or_default())?;
    let entity = level.map.objects().find(|object| iid(object) == expected["entity"]).ok_or("an entity is missing")?;
    let field = entity.properties.get(expected["field"].as_str().unwrap_or_default()).ok_or("a field is missing")?;
    let references = if let Property::List(all) = field { all } else { std::slice::from_ref(field) };
    let mut targets =
        references.iter().filter_map(|it| if let Property::Object(id) = it { world.object(*id) } else { None });
    let (level, target) =
        targets.find(|(_, target)| iid(target) == expected["target"]).ok_or("a reference leads nowhere")?;
    let got =
        json!({ "target_level": level.name, "target_px": [target.position.x, level.map.size().y - target.position.y] });
    within(0.01, &got, expected, "reference")
}

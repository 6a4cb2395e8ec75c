//! What Tiled 1.0 to 1.12 write or put up with, and the stale entries that it passes over.

use multiplane::prelude::*;
use multiplane::{Headless, Map, Properties, Property};

use crate::made::*;

const SQUARE: &str = r#"orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8""#;

const OBLIQUE: &str = r#"orientation="oblique" width="3" height="2" tilewidth="8" tileheight="8""#;

/// The two tiles of `pair.png`.
const PAIR: &str = r#"<tileset firstgid="1" tilewidth="8" tileheight="8"><image source="pair.png"/></tileset>"#;

/// A game of 8x8 that shows a map.
struct Level {
    game: Headless,
    map: Map,
    top: NodeId,
}

impl Level {
    /// The map is the first file. Beside it are `pair.png` of 16x8, `one.png` of 8x8 and `flat.png` of 8x4.
    fn of(texts: &[(&str, &str)]) -> GameResult<Self> {
        let images = [("pair.png", 16, 8), ("one.png", 8, 8), ("flat.png", 8, 4)];
        let mut files: Vec<_> = texts.iter().map(|&(name, text)| (name, text.into())).collect();
        files.extend(images.map(|(name, width, height)| (name, png(width, height, |_, _| RED))));
        let mut game = game_with((8.0, 8.0), files);
        let map = game.context().assets.map(texts[0].0)?;
        let top = game.context().scene.add(&map);
        game.step(0.0)?;
        Ok(Self { game, map, top })
    }

    fn tmx(attributes: &str, inside: &str) -> GameResult<Self> {
        Self::of(&[("level.tmx", &tmx(attributes, inside))])
    }

    fn tmj(members: &str) -> GameResult<Self> {
        let grid = r#""orientation":"orthogonal","width":2,"height":1,"tilewidth":8,"tileheight":8"#;
        Self::of(&[("level.tmj", &format!("{{{grid},{members}}}"))])
    }

    fn layer(&mut self) -> &TileLayer {
        self.game.context().scene.each::<TileLayer>().next().unwrap().2
    }

    /// Which of the first two cells have a tile that can be drawn.
    fn filled(&mut self) -> [bool; 2] {
        [0, 1].map(|column| self.layer().info((column, 0)).is_some())
    }

    fn sprite(&mut self) -> NodeId {
        self.game.context().scene.ids::<Sprite>()[0]
    }

    fn sprite_bounds(&mut self) -> Rect {
        let sprite = self.sprite();
        self.game.context().scene.bounds(sprite)
    }

    /// Whether anything is drawn in the square of 8x8 around a point of the map.
    fn draws_near(&mut self, point: (f32, f32)) -> GameResult<bool> {
        self.game.context().scene.get_mut(self.top).unwrap().position = 4.0 - Vec2::from(point);
        Ok(self.game.draw_stats()?.quads > 0)
    }

    #[track_caller]
    fn assert_reported_once(&self, file: &str) {
        let warnings = self.game.warnings();
        assert_eq!(warnings.iter().filter(|warning| warning.contains(file)).count(), 1, "{file} in {warnings:?}");
    }
}

fn tmx(attributes: &str, inside: &str) -> String {
    format!("<map {attributes}>{inside}</map>")
}

/// A tile layer of one row.
fn row(cells: &str) -> String {
    let width = cells.split(',').count();
    format!(r#"<layer width="{width}" height="1"><data encoding="csv">{cells}</data></layer>"#)
}

fn objects(inside: &str) -> String {
    format!("<objectgroup>{inside}</objectgroup>")
}

fn tileset(first_id: u32, inside: &str) -> String {
    format!(r#"<tileset firstgid="{first_id}" tilewidth="8" tileheight="8">{inside}</tileset>"#)
}

/// Tile 0 shows `one.png` and then tile 1, which is `flat.png`, for so many milliseconds.
fn animated_collection(second_duration: u32) -> String {
    let frames = format!(r#"<frame tileid="0" duration="100"/><frame tileid="1" duration="{second_duration}"/>"#);
    let first = format!(r#"<tile id="0"><image source="one.png"/><animation>{frames}</animation></tile>"#);
    tileset(1, &format!(r#"{first}<tile id="1"><image source="flat.png"/></tile>"#))
}

/// An element that holds a PNG of 8x8.
fn embedded_image() -> String {
    let digits = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let mut text = String::new();
    for group in png(8, 8, |_, _| RED).chunks(3) {
        let bits = (0..3).fold(0, |bits, at| bits << 8 | usize::from(*group.get(at).unwrap_or(&0)));
        text.extend((0..4).map(|at| if at <= group.len() { digits[bits >> (18 - 6 * at) & 63] as char } else { '=' }));
    }
    format!(r#"<image format="png"><data encoding="base64">{text}</data></image>"#)
}

// Stale entries.

#[test]
fn cells_past_every_tileset_are_passed_over() -> GameResult {
    let mut level = Level::tmx(SQUARE, &format!("{PAIR}{}", row("1,77,77")))?;
    assert_eq!(level.filled(), [true, false]);
    level.assert_reported_once("level.tmx");
    Ok(())
}

#[test]
fn object_whose_tile_is_gone_keeps_its_place_and_name() -> GameResult {
    let door = objects(r#"<object name="door" gid="77" x="3" y="8" width="8" height="8"/>"#);
    let level = Level::tmx(SQUARE, &format!("{PAIR}{door}"))?;
    assert_eq!(level.map.object("door").unwrap().position, vec2(3.0, 0.0));
    level.assert_reported_once("level.tmx");
    Ok(())
}

#[test]
fn missing_tileset_file_is_passed_over() -> GameResult {
    let mut level = Level::tmx(SQUARE, &format!(r#"{PAIR}<tileset firstgid="3" source="gone.tsx"/>{}"#, row("1,2")))?;
    assert_eq!(level.filled(), [true, true]);
    level.assert_reported_once("gone.tsx");
    Ok(())
}

#[test]
fn missing_image_of_an_unused_tileset_is_passed_over() -> GameResult {
    let unused = tileset(3, r#"<image source="gone.png"/>"#);
    let mut level = Level::tmx(SQUARE, &format!("{PAIR}{unused}{}", row("1,2")))?;
    assert_eq!(level.filled(), [true, true]);
    level.assert_reported_once("gone.png");
    Ok(())
}

#[test]
fn unused_tileset_whose_image_is_smaller_than_a_tile_is_passed_over() -> GameResult {
    let unused = tileset(3, r#"<image source="flat.png"/>"#);
    assert_eq!(Level::tmx(SQUARE, &format!("{PAIR}{unused}{}", row("1,2")))?.filled(), [true, true]);
    Ok(())
}

#[test]
fn missing_image_of_one_tile_spares_the_rest_of_its_collection() -> GameResult {
    let tiles = r#"<tile id="0"><image source="one.png"/></tile><tile id="1"><image source="gone.png"/></tile>"#;
    let mut level = Level::tmx(SQUARE, &(tileset(1, tiles) + &row("1,1")))?;
    assert_eq!(level.filled(), [true, true]);
    level.assert_reported_once("gone.png");
    Ok(())
}

#[test]
fn tile_that_lies_outside_its_image_spares_the_others_cut_from_it() -> GameResult {
    let part = |id, x| format!(r#"<tile id="{id}" x="{x}" width="8" height="8"><image source="pair.png"/></tile>"#);
    let mut level = Level::tmx(SQUARE, &(tileset(1, &(part(0, 0) + &part(1, 24))) + &row("1,1")))?;
    assert_eq!(level.filled(), [true, true]);
    Ok(())
}

#[test]
fn image_layer_whose_image_is_missing_keeps_its_node() -> GameResult {
    let mut level = Level::tmx(SQUARE, r#"<imagelayer name="sketch"><image source="gone.png"/></imagelayer>"#)?;
    assert!(level.game.context().scene.find("sketch").is_some());
    level.assert_reported_once("gone.png");
    Ok(())
}

#[test]
fn objects_whose_template_is_missing_keep_what_they_say_themselves() -> GameResult {
    let both = objects(r#"<object name="key" template="gone.tx" x="3" y="8"/><object template="gone.tx"/>"#);
    let level = Level::tmx(SQUARE, &both)?;
    assert_eq!(level.map.objects().count(), 2);
    assert_eq!(level.map.object("key").unwrap().position, vec2(3.0, 0.0));
    level.assert_reported_once("gone.tx");
    Ok(())
}

#[test]
fn malformed_property_spares_the_others() -> GameResult {
    for bad in [r#"type="int" value="1.5""#, r#"type="float" value="nan""#, r##"type="color" value="#12""##] {
        let both = format!(r#"<property name="bad" {bad}/><property name="lives" type="int" value="3"/>"#);
        let level = Level::tmx(SQUARE, &format!("<properties>{both}</properties>"))?;
        assert_eq!(level.map.properties().get_int("lives"), Some(3));
        level.assert_reported_once("level.tmx");
    }
    Ok(())
}

#[test]
fn malformed_attribute_takes_its_default() -> GameResult {
    let inside = r#"<objectgroup opacity="0,5"><object name="spawn" x="3" y="8" rotation="nan"/></objectgroup>"#;
    let level = Level::tmx(&format!(r##"{SQUARE} backgroundcolor="#12""##), inside)?;
    assert_eq!(level.map.background(), None);
    assert_eq!(level.map.object("spawn").unwrap().rotation, 0.0);
    Ok(())
}

#[test]
fn grown_tileset_does_not_fill_the_gaps_of_the_next() -> GameResult {
    // Global id 2 is tile 0 of the collection, which has been removed.
    let collection = tileset(2, r#"<tile id="1"><image source="one.png"/></tile>"#);
    assert_eq!(Level::tmx(SQUARE, &format!("{PAIR}{collection}{}", row("3,2")))?.filled(), [true, false]);
    Ok(())
}

// Tiled 1.12.

#[test]
fn oblique_cells_shift_with_each_row_and_column() -> GameResult {
    let mut level = Level::tmx(&format!(r#"{OBLIQUE} skewx="4" skewy="2""#), "<layer/>")?;
    assert_eq!(level.map.size(), vec2(32.0, 22.0));
    assert_eq!(level.layer().cell_center((0, 0)), vec2(6.0, 17.0));
    assert_eq!(level.layer().cell_center((2, 1)), vec2(26.0, 5.0));
    assert_eq!(level.layer().cell_at((9.0, 14.0)), (0, 0).into());
    assert_eq!(level.layer().cell_at((3.0, 13.0)), (-1, 1).into());
    Ok(())
}

#[test]
fn oblique_map_that_leans_backwards_starts_at_its_bottom_left_corner() -> GameResult {
    let layers = r#"<layer/><imagelayer><image source="pair.png"/></imagelayer>"#;
    let mut level = Level::tmx(&format!(r#"{OBLIQUE} skewx="-4" skewy="-2""#), layers)?;
    assert_eq!(level.map.bounds(), Rect::new((0.0, 0.0), (32.0, 22.0)));
    assert_eq!(level.layer().cell_center((0, 0)), vec2(10.0, 13.0));
    assert_eq!(level.sprite_bounds(), Rect::new((8.0, 8.0), (24.0, 16.0)));
    Ok(())
}

#[test]
fn oblique_tile_stands_upright_on_the_bottom_left_corner_of_its_cell() -> GameResult {
    let grid = r#"orientation="oblique" width="1" height="1" tilewidth="80" tileheight="80" skewx="40""#;
    let mut level = Level::tmx(grid, &format!("{PAIR}{}", row("1")))?;
    assert!(level.draws_near((44.0, 4.0))?);
    assert!(!level.draws_near((24.0, 4.0))?);
    assert!(!level.draws_near((4.0, 4.0))?);
    Ok(())
}

#[test]
fn oblique_shapes_are_sheared_and_tile_objects_only_moved() -> GameResult {
    let place = r#"x="8" y="8" width="8" height="8""#;
    let both = objects(&format!(r#"<object name="area" {place}/><object gid="1" {place}/>"#));
    let mut level = Level::tmx(&format!(r#"{OBLIQUE} skewx="4" skewy="2""#), &format!("{PAIR}{both}"))?;
    assert_eq!(level.map.object("area").unwrap().bounds(), Rect::new((12.0, 2.0), (24.0, 12.0)));
    assert_eq!(level.sprite_bounds(), Rect::new((12.0, 12.0), (20.0, 20.0)));
    Ok(())
}

#[test]
fn object_has_an_opacity_of_its_own_or_from_its_template() -> GameResult {
    let template = r#"<template><object opacity="0.25"/></template>"#;
    for attribute in [r#"opacity="0.25""#, r#"template="ghost.tx""#] {
        let map = tmx(SQUARE, &format!("{PAIR}{}", objects(&format!(r#"<object gid="1" {attribute}/>"#))));
        let mut level = Level::of(&[("level.tmx", &map), ("ghost.tx", template)])?;
        let sprite = level.sprite();
        let scene = &level.game.context().scene;
        let lineage = std::iter::successors(Some(sprite), |&node| scene.parent(node));
        assert_eq!(lineage.map(|node| scene.get(node).unwrap().opacity).product::<f32>(), 0.25, "{attribute}");
    }
    Ok(())
}

#[test]
fn capsule_in_json_is_not_taken_for_a_rectangle() -> GameResult {
    let both = r#"{"name":"a","width":8,"height":4,"capsule":true},{"name":"b","width":8,"height":4}"#;
    let map = Level::tmj(&format!(r#""layers":[{{"type":"objectgroup","objects":[{both}]}}]"#))?.map;
    assert_ne!(map.object("a").unwrap().shape, map.object("b").unwrap().shape);
    Ok(())
}

#[test]
fn list_inside_a_class_in_json_has_typed_items() -> GameResult {
    let members = r#"{"stops":[{"type":"object","value":7}]}"#;
    let level = Level::tmj(&format!(r#""properties":[{{"name":"route","type":"class","value":{members}}}]"#))?;
    let route = Properties::from_iter([("stops".into(), Property::List(vec![Property::Object(7)]))]);
    assert_eq!(level.map.properties().get("route"), Some(&Property::Class(route)));
    Ok(())
}

// Earlier versions.

#[test]
fn property_types_in_the_json_of_tiled_1_1() -> GameResult {
    let values = r##""properties":{"sky":"#ff0000ff","next":"./cave.tmj","speed":2}"##;
    let level = Level::tmj(&format!(r#"{values},"propertytypes":{{"sky":"color","next":"file","speed":"float"}}"#))?;
    assert_eq!(level.map.properties().get_color("sky"), Some(Color::BLUE));
    assert_eq!(level.map.properties().get("next"), Some(&Property::File("cave.tmj".into())));
    assert_eq!(level.map.properties().get("speed"), Some(&Property::Float(2.0)));
    Ok(())
}

#[test]
fn images_inside_the_file_are_shown() -> GameResult {
    let image = embedded_image();
    let tilesets = tileset(1, &image) + &tileset(2, &format!(r#"<tile id="0">{image}</tile>"#));
    let mut level = Level::tmx(SQUARE, &format!("{tilesets}{}<imagelayer>{image}</imagelayer>", row("1,2")))?;
    assert_eq!(level.filled(), [true, true]);
    assert_eq!(level.sprite_bounds().size(), vec2(8.0, 8.0));
    Ok(())
}

#[test]
fn hexagons_of_odd_height_and_odd_side_are_not_rounded() -> GameResult {
    let grid = r#"orientation="hexagonal" width="1" height="3" tilewidth="16" tileheight="15" hexsidelength="7""#;
    let mut level = Level::tmx(grid, "<layer/>")?;
    assert_eq!(level.layer().cell_center((0, 0)) - level.layer().cell_center((0, 2)), vec2(0.0, 22.0));
    assert_eq!(level.map.size(), vec2(24.0, 37.0));
    Ok(())
}

#[test]
fn tile_fitted_to_its_cell_stays_in_the_middle_when_turned() -> GameResult {
    let grid = r#"orientation="orthogonal" width="1" height="1" tilewidth="80" tileheight="80""#;
    let fitted = r#"tilewidth="8" tileheight="4" tilerendersize="grid" fillmode="preserve-aspect-fit""#;
    let tiles = format!(r#"<tileset firstgid="1" {fitted}><image source="flat.png"/></tileset>"#);
    let mut level = Level::tmx(grid, &(tiles + &row(&0x2000_0001.to_string())))?;
    assert!(level.draws_near((52.0, 8.0))?);
    assert!(!level.draws_near((8.0, 40.0))?);
    Ok(())
}

#[test]
fn frame_without_duration_ends_its_animation() -> GameResult {
    let mut level = Level::tmx(SQUARE, &(animated_collection(0) + &objects(r#"<object gid="1"/>"#)))?;
    level.game.step_frames(15)?;
    let sprite = level.sprite();
    let image = level.game.context().scene.part::<Sprite>(sprite).unwrap().image().unwrap();
    assert_eq!(image.size(), vec2(8.0, 4.0));
    Ok(())
}

#[test]
fn tile_object_takes_only_the_side_that_it_lacks_from_its_tile() -> GameResult {
    let mut level = Level::tmx(SQUARE, &format!("{PAIR}{}", objects(r#"<object gid="1" width="24"/>"#)))?;
    assert_eq!(level.sprite_bounds().size(), vec2(24.0, 8.0));
    Ok(())
}

#[test]
fn empty_name_and_size_do_not_override_a_template() -> GameResult {
    let map = tmx(SQUARE, &objects(r#"<object template="key.tx" name="" width="0" height="0"/>"#));
    let template = r#"<template><object name="key" width="6" height="4"/></template>"#;
    let level = Level::of(&[("level.tmx", &map), ("key.tx", template)])?;
    assert_eq!(level.map.object("key").map(|key| key.bounds().size()), Some(vec2(6.0, 4.0)));
    Ok(())
}

#[test]
fn position_of_a_tile_layer_shifts_it_by_whole_cells() -> GameResult {
    let layer = r#"<layer x="5" width="1" height="1"><data encoding="csv">1</data></layer>"#;
    let mut level = Level::tmx(SQUARE, &format!("{PAIR}{layer}"))?;
    assert!(level.draws_near((44.0, 4.0))?);
    assert!(!level.draws_near((4.0, 4.0))?);
    Ok(())
}

#[test]
fn cells_in_json_without_chunks_begin_at_their_start() -> GameResult {
    let tiles = r#"{"firstgid":1,"image":"pair.png","tilewidth":8,"tileheight":8}"#;
    let layer = r#"{"type":"tilelayer","startx":1,"starty":0,"width":1,"height":1,"data":[1]}"#;
    let mut level = Level::tmj(&format!(r#""infinite":true,"tilesets":[{tiles}],"layers":[{layer}]"#))?;
    assert_eq!(level.filled(), [false, true]);
    Ok(())
}

// Files from other tools.

#[test]
fn collection_needs_no_tile_size() -> GameResult {
    let tiles = r#"<tileset firstgid="1"><tile id="0"><image source="one.png"/></tile></tileset>"#;
    assert_eq!(Level::tmx(SQUARE, &format!("{tiles}{}", row("1,1")))?.filled(), [true, true]);
    Ok(())
}

#[test]
fn empty_source_and_template_name_no_file() -> GameResult {
    let tiles = PAIR.replace("firstgid", r#"source="" firstgid"#);
    let mut level = Level::tmx(SQUARE, &(tiles + &row("1,2") + &objects(r#"<object template=""/>"#)))?;
    assert_eq!(level.filled(), [true, true]);
    assert!(level.game.warnings().is_empty());
    Ok(())
}

#[test]
fn colour_may_have_three_digits() -> GameResult {
    let level = Level::tmx(&format!(r##"{SQUARE} backgroundcolor="#00f""##), "")?;
    assert_eq!(level.map.background(), Some(Color::BLUE));
    Ok(())
}

#[test]
fn a_capsule_object_of_tiled_1_12_is_not_taken_for_a_rectangle() -> GameResult {
    let map = r#"<map orientation="orthogonal" width="8" height="8" tilewidth="8" tileheight="8"><objectgroup>
        <object id="1" width="40" height="10"><capsule/></object><object id="2" width="40" height="10"/></objectgroup></map>"#;
    let map = game_with((8.0, 8.0), vec![("m", map.into())]).context().assets.map("m")?;
    let shapes: Vec<_> = map.objects().map(|object| format!("{:?}", object.shape)).collect();
    assert_ne!(shapes[0], shapes[1]);
    Ok(())
}

#[test]
fn tile_properties_in_the_json_of_tiled_1_1() -> GameResult {
    let properties = r#""tileproperties":{"0":{"one_way":true}},"tilepropertytypes":{"0":{"one_way":"bool"}}"#;
    let tiles = format!(r#"{{"firstgid":1,"image":"pair.png","tilewidth":8,"tileheight":8,{properties}}}"#);
    let layer = r#"{"type":"tilelayer","width":1,"height":1,"data":[1]}"#;
    let mut level = Level::tmj(&format!(r#""tilesets":[{tiles}],"layers":[{layer}]"#))?;
    assert_eq!(level.layer().info((0, 0)).unwrap().properties.get_bool("one_way"), Some(true));
    Ok(())
}

#[test]
fn a_missing_file_whose_tiles_are_shown_is_an_error() {
    let by_source = r#"<tileset firstgid="1" source="gone.tsx"/>"#.to_owned();
    let collection = tileset(1, r#"<tile id="0"><image source="gone.png"/></tile>"#);
    for tiles in [by_source, tileset(1, r#"<image source="gone.png"/>"#), collection] {
        for shown in [row("1"), objects(r#"<object gid="1"/>"#)] {
            let error = Level::tmx(SQUARE, &format!("{tiles}{shown}")).err().unwrap().to_string();
            assert!(error.starts_with("cannot find \"gone."), "{error}");
        }
    }
}

#[test]
fn image_layer_whose_image_cannot_be_read_keeps_its_node() -> GameResult {
    let map = tmx(SQUARE, r#"<imagelayer name="sketch"><image source="sketch.png"/></imagelayer>"#);
    let mut level = Level::of(&[("map.tmx", &map), ("sketch.png", "not a picture")])?;
    assert!(level.game.context().scene.find("sketch").is_some());
    level.assert_reported_once("sketch.png");
    Ok(())
}

#[test]
fn broken_external_tileset_is_an_error_only_if_it_is_used() -> GameResult {
    let load = |cells| {
        let map = tmx(SQUARE, &format!(r#"{PAIR}<tileset firstgid="3" source="old.tsx"/>{}"#, row(cells)));
        Level::of(&[("map.tmx", &map), ("old.tsx", "<tileset")])
    };
    load("1,2")?.assert_reported_once("old.tsx");
    assert!(load("1,3").is_err_and(|error| error.to_string().contains("old.tsx")));
    Ok(())
}

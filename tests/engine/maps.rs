use multiplane::glam::ivec2;
use multiplane::prelude::*;
use multiplane::{Headless, Image, MapObject, ObjectShape, Property, Tile};

use crate::support::*;

fn layer<'a>(game: &'a mut Headless, name: &str) -> &'a mut TileLayer {
    let node = game.scene().find(name).unwrap();
    game.scene().part_mut(node).unwrap()
}

fn with_map(attributes: &str, layers: &str) -> Headless {
    let text = format!(r#"<map {attributes}><tileset firstgid="1" source="tiles.tsx"/>{layers}</map>"#);
    let mut game = with_fixtures("map");
    let cx = game.context();
    cx.assets.mount_files([("made.tmx", text.into_bytes())]);
    cx.scene.add(cx.assets.map("made.tmx").unwrap());
    game
}

#[test]
fn xml_and_json_give_the_same_map_in_every_encoding() {
    for file in ["level.tmx", "level.tmj"] {
        let mut game = with_fixtures("map");
        let map = game.context().assets.map(file).unwrap();
        game.scene().add(&map);
        let tiles = [Tile::new(1), Tile::new(2).flip_x(true), Tile::new(3), Tile::new(4).flip_diagonal(true)];
        let expected: Vec<_> = [ivec2(0, 0), ivec2(2, 0), ivec2(0, 1), ivec2(1, 1)].into_iter().zip(tiles).collect();
        for name in ["csv", "plain", "gzip", "zlib", "zstd", "chunks"] {
            assert_eq!(layer(&mut game, name).tiles().collect::<Vec<_>>(), expected, "{file} {name}");
        }
        let wall = layer(&mut game, "csv").info((0, 0)).unwrap();
        assert_eq!((&*wall.class, wall.properties.get_bool("solid")), ("wall", Some(true)));
        assert_eq!(wall.shapes[0].bounds(), Rect::new((0.0, 6.0), (8.0, 8.0)));

        let own = map.properties();
        assert_eq!((own.get_text("title"), own.get_float("gravity")), (Some("Tom & the\nbees"), Some(9.5)));
        assert_eq!(
            (own.get_color("fog"), own.get_text("music")),
            (Some(Color::from_bytes([255, 0, 0, 128])), Some("../song.ogg"))
        );
        assert!(matches!(own.get("boss"), Some(Property::Class(boss)) if boss.get_int("lives") == Some(3)));
        assert_eq!(map.background(), Some(Color::hex(0x102030)));

        assert_eq!(map.object("door").unwrap().bounds(), Rect::new((4.0, 4.0), (10.0, 14.0)));
        assert_eq!(map.object("path").unwrap().shape, ObjectShape::Polyline(vec![Vec2::ZERO, vec2(5.0, 3.0)]));
        let chest = game.scene().find("chest").unwrap();
        let picture = game.scene().children(chest).next().unwrap();
        assert_eq!(game.scene().bounds(picture), Rect::new((8.0, 0.0), (24.0, 8.0)));
        let MapObject { class, properties, .. } = game.scene().part(chest).unwrap();
        assert_eq!(
            (&**class, properties.get_int("gold"), properties.get_bool("locked")),
            ("loot", Some(9), Some(true))
        );
    }
}

#[test]
fn parallax_multiplies_through_groups_and_is_measured_from_the_origin() {
    let tiles = r#"<layer width="1" height="1" parallaxx="0.5"><data encoding="csv">1</data></layer>"#;
    let attributes =
        r#"orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8" parallaxoriginx="20""#;
    let mut game = with_map(attributes, &format!(r#"<group parallaxx="0.5" offsetx="6" offsety="2">{tiles}</group>"#));
    for (camera, x) in [(20.0, -10.0), (120.0, -35.0)] {
        game.scene().camera.position = vec2(camera, 0.0);
        assert_eq!(drawn(&mut game), [vec2(160.0 + x, 242.0)]);
    }
}

#[test]
fn cells_and_points_agree_in_every_orientation() {
    let hexagonal = r#""hexagonal" hexsidelength="8" staggeraxis"#;
    for (orientation, size, center) in [
        (r#""orthogonal""#.into(), (64.0, 48.0), (24.0, 24.0)),
        (r#""isometric""#.into(), (56.0, 56.0), (24.0, 32.0)),
        (r#""staggered" staggeraxis="y" staggerindex="odd""#.into(), (72.0, 32.0), (32.0, 16.0)),
        (format!(r#"{hexagonal}="y" staggerindex="even""#), (72.0, 40.0), (24.0, 20.0)),
        (format!(r#"{hexagonal}="x" staggerindex="odd""#), (52.0, 56.0), (20.0, 24.0)),
    ] {
        let attributes = format!(r#"orientation={orientation} width="4" height="3" tilewidth="16" tileheight="16""#);
        let mut game = with_map(&attributes, r#"<layer name="empty"/>"#);
        let node = game.scene().find("empty").unwrap();
        assert_eq!(game.scene().bounds(node).size(), size.into(), "{orientation}");
        let layer = layer(&mut game, "empty");
        assert_eq!(layer.cell_center((1, 1)), center.into(), "{orientation}");
        for cell in (0..81).map(|at| ivec2(at % 9 - 4, at / 9 - 4)) {
            for nudge in [vec2(7.5, 0.0), vec2(-7.5, 0.0), vec2(0.0, 7.5), vec2(3.5, -3.5)] {
                assert_eq!(layer.cell_at(layer.cell_center(cell) + nudge), cell, "{orientation}");
            }
        }
    }
}

#[test]
fn only_the_visible_part_of_a_huge_layer_is_drawn_and_it_can_be_changed() {
    let mut tiles = TileLayer::new([Image::from_rgba(1, 1, [255; 4]).unwrap()], (16.0, 16.0), (2000, 2000));
    (0..4_000_000).for_each(|at| tiles.set((at % 2000, at / 2000), Some(Tile::new(1))).unwrap());
    let mut game = game();
    game.scene().add(tiles.name("huge"));
    game.scene().camera.position = vec2(16_000.0, 16_000.0);
    assert_eq!(game.draw_stats().unwrap().quads, 20 * 30);
    let tiles = layer(&mut game, "huge");
    tiles.set(tiles.cell_at((16_000.0, 16_000.0)), None).unwrap();
    assert_eq!(tiles.set((0, 0), Some(Tile::new(2))).unwrap_err().to_string(), "cell (0, 0): tile 2 is in no tileset");
    assert!(tiles.set((i32::MIN, 0), Some(Tile::new(1))).is_err());
    assert_eq!(game.draw_stats().unwrap().quads, 20 * 30 - 1);
}

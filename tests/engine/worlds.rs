//! LDtk projects, Tiled's worlds and blend modes, and sorting among tiles.

use multiplane::*;

use crate::support::*;

fn caves() -> (Headless, World) {
    let mut game = with_fixtures("");
    let world = game.context().assets.world("world/caves.ldtk").unwrap();
    (game, world)
}

#[test]
fn levels_lie_where_the_editor_has_them_with_y_up() -> GameResult {
    let (mut game, world) = caves();
    let [hall, cellar] = ["Hall", "Cellar"].map(|name| world.level(name).unwrap());
    assert_eq!(
        [hall.bounds(), cellar.bounds()],
        [Rect::new((0.0, -20.0), (24.0, 0.0)), Rect::new((24.0, -32.0), (48.0, -8.0))]
    );
    assert_eq!(Vec::from_iter(world.neighbors(hall).map(|level| &level.name)), ["Cellar"]);
    assert_eq!(world.level_at((30.0, -30.0)).map(|level| &*level.name), Some("Cellar"));
    assert_eq!(
        (hall.map.background(), hall.map.properties().get_text("music")),
        (Some(Color::hex(0x102030)), Some("song.ogg"))
    );
    game.scene().add(&world);
    let door = game.scene().find("Door").ok_or("no door")?;
    assert_eq!(game.scene().world_position(door), vec2(36.0, -32.0));
    assert_eq!(game.context().assets.map("world/caves.ldtk")?.size(), hall.map.size());
    assert!(game.warnings().is_empty() && world.level("Hal").unwrap_err().to_string().contains(r#"nearest is "Hall""#));
    Ok(())
}

#[test]
fn an_entity_is_an_object_with_its_fields_and_references() -> GameResult {
    let (_, world) = caves();
    let lever = world.level("Hall")?.map.object("Lever").ok_or("no lever")?;
    assert_eq!((lever.position, lever.bounds()), (vec2(5.0, 4.0), Rect::new((1.0, 4.0), (9.0, 8.0))));
    let fields = &lever.properties;
    assert_eq!(fields.get_list("patrol"), Some(&[Property::Point(vec2(21.0, 16.0))][..]));
    assert_eq!((fields.get_color("tint"), fields.get_text("kind")), (Some(Color::RED), Some("Rusty")));
    assert_eq!(
        (fields.get_float("weight"), fields.get("note"), fields.get_text("__iid")),
        (Some(2.0), None, Some("lever"))
    );
    let (level, door) = fields.get_object("opens").and_then(|id| world.object(id)).ok_or("it opens nothing")?;
    assert_eq!([&level.name, &door.class], ["Cellar", "Door"]);
    Ok(())
}

#[test]
fn an_int_grid_is_solid_but_for_what_is_marked_and_an_entity_only_if_it_says_so() -> GameResult {
    const WALL: Group = Group::new(0);
    for (is_marked, ladder) in [(false, true), (true, false)] {
        let (mut game, world) = caves();
        let world = if is_marked { world.change_maps(|map| map.mark("ladder", "solid", false)) } else { world };
        let top = game.scene().add(&world);
        let solid = game.scene().add_colliders(top, WALL)?;
        let scene = game.scene();
        assert_eq!(Vec::from_iter(solid.iter().map(|&node| scene.name(node))), [Some("Walls"), Some("Door")]);
        let walls: &TileLayer = scene.part(solid[0]).ok_or("no tiles")?;
        assert_eq!(walls.info((2, 0)).map(|info| &*info.class), Some("ladder"));
        let mut is_solid = |point: Vec2| scene.cast_ray(point + vec2(0.0, 5.0), point, WALL).is_some();
        assert_eq!([vec2(12.0, -18.0), vec2(12.0, -12.0), vec2(20.0, -2.0)].map(&mut is_solid), [true, false, ladder]);
    }
    Ok(())
}

#[test]
fn tiles_keep_their_order_and_their_shifts_and_a_far_layer_scales_with_its_parallax() -> GameResult {
    let (mut game, world) = caves();
    let top = game.scene().add((&world.level("Hall")?.map).at((100.0, 100.0)));
    let far = game.scene().find_in(top, "Far").ok_or("no layer")?;
    let info = game.scene().part::<TileLayer>(far).and_then(|tiles| tiles.info((1, 1))).ok_or("no tile")?.clone();
    assert_eq!((&*info.class, info.properties.get_text("data")), ("Moss", Some("damp")));
    // The view is 40 points right of the level's top-left corner, and 20 below.
    game.scene().camera.position = vec2(140.0, 100.0);
    let in_level: Vec<Vec2> = drawn(&mut game).iter().map(|middle| *middle - vec2(120.0, 240.0)).collect();
    let expected = [(12.0, 10.0), (26.0, 4.0), (14.0, 13.0), (4.0, 0.0), (4.0, 0.0), (5.0, 4.0)];
    assert_eq!(in_level, expected.map(Vec2::from));
    Ok(())
}

#[test]
fn a_fault_names_its_file_and_what_is_stale_is_reported() {
    let load = |file: &str, from: &str, to: &str| {
        let mut game = with_fixtures("");
        let (name, text) = (format!("world/{file}"), fixture_text(&format!("world/{file}")));
        assert!(text.contains(from), "{from}");
        game.context().assets.mount_files([(name, text.replacen(from, to, 1).into_bytes())]);
        game.context()
            .assets
            .world("world/caves.ldtk")
            .map_or_else(|error| error.to_string(), |_| game.warnings().join("\n"))
    };
    for (file, from, to, expected) in [
        ("caves.ldtk", "[0, 0, 2, ", "[", "there are 6 cells, not 3x3"),
        ("caves.ldtk", r#""IntGrid", "__cWid": 3"#, r#""IntGrid", "__cWid": 99999999"#, "more than 67108864 cells"),
        ("caves.ldtk", "cellar.ldtkl", "gone.ldtkl", r#"cannot find "gone.ldtkl""#),
        ("caves.ldtk", "../map/tiles.png", "gone.png", r#"cannot find "gone.png""#),
        (
            "cellar.ldtkl",
            "[12, 24]",
            r#""here""#,
            "cellar.ldtkl: at layerInstances[0]/entityInstances[0]/px: expected two numbers",
        ),
        ("cellar.ldtkl", "../map/tiles.png", "sky.png", r#"passed over: a background: cannot find "sky.png""#),
        ("cellar.ldtkl", r#""door""#, r#""gate""#, "it refers to an entity that is not there"),
        ("caves.ldtk", "[0, 0, 2, ", "[0, 0, 9, ", r#"passed over: in the IntGrid "Walls""#),
    ] {
        let told = load(file, from, to);
        assert!(told.contains(expected), "{told}");
    }
    let level = with_fixtures("world").context().assets.map("cellar.ldtkl").unwrap_err().to_string();
    assert!(level.contains("load the project"), "{level}");
}

#[test]
fn a_tiled_world_has_its_listed_maps_and_those_that_match_its_patterns() -> GameResult {
    let mut game = with_fixtures("");
    let room = r#"<map orientation="orthogonal" width="3" height="2" tilewidth="8" tileheight="8"/>"#;
    game.context().assets.mount_files(["world/room_2_-1.tmx", "world/other.tmx"].map(|name| (name, room.as_bytes())));
    let world = game.context().assets.world("world/maps.world")?;
    let levels = world.levels().map(|level| (&*level.name, level.position));
    assert_eq!(Vec::from_iter(levels), [("level", vec2(-24.0, -16.0)), ("room_2_-1", vec2(48.0, 0.0))]);
    Ok(())
}

#[test]
fn a_layer_has_its_blend_mode_or_its_group_s() -> GameResult {
    let layer = |name, mode| {
        format!(r#"<layer name="{name}" mode="{mode}" width="1" height="1"><data encoding="csv">0</data></layer>"#)
    };
    let (inner, outer) = (layer("a", "normal") + &layer("b", "add"), layer("c", "overlay"));
    let map = format!(
        r#"<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8"><group mode="multiply">{inner}</group>{outer}</map>"#
    );
    let mut game = crate::made::game_with((8.0, 8.0), vec![("a.tmx", map.into())]);
    let map = game.context().assets.map("a.tmx")?;
    game.scene().add(map);
    assert_eq!(
        Vec::from_iter(game.scene().each::<TileLayer>().map(|(.., tiles)| tiles.blend)),
        [Blend::Multiply, Blend::Additive, Blend::Normal]
    );
    assert!(game.warnings()[0].contains(r#"the blend mode "overlay" is not supported"#));
    Ok(())
}

/// Tile 1 is flat, and tile 2 is three cells tall.
fn wood(orientation: &str, cell_height: u32, cells: &str) -> GameResult<(Headless, NodeId)> {
    let tile =
        |id, height| format!(r#"<tile id="{id}"><image source="{id}.png" width="16" height="{height}"/></tile>"#);
    let tiles = tile(0, cell_height) + &tile(1, 3 * cell_height);
    let map = format!(
        r#"<map orientation="{orientation}" width="6" height="6" tilewidth="16" tileheight="{cell_height}"><tileset firstgid="1" tilewidth="16" tileheight="48">{tiles}</tileset>
        <layer name="wood" width="6" height="6"><data encoding="csv">{cells}</data></layer></map>"#
    );
    let png = |height| crate::made::png(16, height, |_, _| [255; 4]);
    let mut game = crate::made::game_with(
        (200.0, 200.0),
        vec![("a.tmx", map.into()), ("0.png", png(cell_height)), ("1.png", png(3 * cell_height))],
    );
    let map = game.context().assets.map("a.tmx")?;
    game.scene().add(map);
    let layer = game.scene().find("wood").ok_or("no layer")?;
    Ok((game, layer))
}

#[test]
fn children_stand_among_the_tall_tiles_and_over_the_flat_ones() -> GameResult {
    for (orientation, cell_height, seed) in
        seeds(12).map(|seed| if seed % 2 == 0 { ("orthogonal", 16, seed) } else { ("isometric", 8, seed) })
    {
        let mut random = Random::new(seed);
        let cells = Vec::from_iter((0..36).map(|_| random.int(0..3).to_string()));
        let (mut game, layer) = wood(orientation, cell_height, &cells.join(","))?;
        let mut plain = drawn(&mut game);
        game.scene().insert_part(layer, YSort::among_tiles());
        let count = seed as usize * 5;
        let places = Vec::from_iter((0..count).map(|_| random.point(Rect::new((2.0, 2.0), (96.0, 110.0)))));
        places.iter().for_each(|&place| _ = game.scene().add_child(layer, Sprite::solid((2.0, 2.0)).at(place)));
        let bird = game.scene().add_child(layer, Sprite::solid((1.0, 1.0)).at((50.0, 150.0)).z(1));
        let middles = drawn(&mut game);
        let heights = Vec::from_iter(internals::quads(&game).map(|[.., down]| down.y.round() as u32));
        let feet = middles.iter().zip(&heights).map(|(middle, &height)| match height {
            1 => f32::NEG_INFINITY,
            2 => middle.y,
            _ if height == cell_height => f32::INFINITY,
            _ => middle.y - cell_height as f32,
        });
        assert!(feet.is_sorted_by(|a, b| *a >= b - 1e-3), "seed {seed}");
        let mut tiles =
            Vec::from_iter(middles.iter().zip(&heights).filter(|&(_, &height)| height > 2).map(|(middle, _)| *middle));
        for all in [&mut tiles, &mut plain] {
            all.sort_by_key(|middle| (middle.x as i32, middle.y as i32));
        }
        assert_eq!((tiles, heights.len() - plain.len()), (plain, count + 1), "seed {seed}");
        assert_eq!(game.scene().pick((50.0, 150.0)), Some(bird));
    }
    Ok(())
}

#[test]
fn a_tall_tile_is_picked_over_a_child_behind_it_only_on_request() -> GameResult {
    let (mut game, layer) = wood("orthogonal", 16, &format!("{}2,1,0,0,0,0", "0,".repeat(30)))?;
    let [hidden, seen] = [8.0, 24.0].map(|x| game.scene().add_child(layer, Sprite::solid((4.0, 4.0)).at((x, 12.0))));
    for (sort, expected) in [(YSort::new(), [hidden, seen]), (YSort::among_tiles(), [layer, seen])] {
        game.scene().insert_part(layer, sort);
        assert_eq!([8.0, 24.0].map(|x| game.scene().pick((x, 12.0))), expected.map(Some));
    }
    Ok(())
}

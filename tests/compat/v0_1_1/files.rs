//! Worlds, Aseprite, pixels, files of the game's own, and loading in the background.

use multiplane::*;

use super::{note, notes, stage};

#[test]
fn a_world_has_levels_that_name_each_other() -> GameResult {
    let mut game = stage();
    let cx = game.context();
    let world: World = cx.assets.world("caves.ldtk")?.change_maps(|map| map.mark("ladder", "solid", false));
    let hall: &WorldLevel = world.level("Hall")?;
    assert_eq!(Vec::from_iter(world.neighbors(hall).map(|level| &*level.name)), ["Cellar"]);
    assert_eq!((hall.position, &*world.level_at((30.0, -20.0)).unwrap().name), (vec2(0.0, -20.0), "Cellar"));
    let lever = hall.map.object("Lever").unwrap();
    let (level, door) = world.object(lever.properties.get_object("opens").unwrap()).unwrap();
    assert_eq!((&*level.name, &*door.name, lever.properties.get_text("kind")), ("Cellar", "Door", Some("Rusty")));

    let hall = cx.scene.add(hall);
    let walls = cx.scene.find_in(hall, "Walls").unwrap();
    assert_eq!(cx.scene.add_colliders(hall, Group::new(0))?, [walls]);
    let solid = [(0, 2), (2, 0)].map(|cell| {
        let middle = cx.scene.cell_center(walls, cell).unwrap();
        cx.scene.colliders_at(middle, Group::ALL).len()
    });
    assert_eq!(solid, [1, 0]);
    cx.scene.insert_part(walls, YSort::among_tiles());
    Ok(())
}

#[test]
fn an_aseprite_file_is_an_atlas_whose_frames_call_back() -> GameResult {
    let mut game = stage();
    let cx = game.context();
    let atlas = cx.assets.atlas("hero.aseprite")?;
    assert_eq!(atlas.slice("fist", 1)?, Some(Rect::new((5.0, 3.0), (8.0, 5.0))));
    assert_eq!(atlas.user_data("fist")?.get_int("damage"), Some(7));
    let first = atlas.image("0")?;
    assert_eq!((first.pixel(0, 5), first.crop((0, 5), (1, 1))?.to_rgba()?), (Some(Color::RED), vec![255, 0, 0, 255]));

    let walk = atlas.animation("walk")?;
    let hero = cx.scene.add(walk.sprite());
    cx.scene.play_in_phase(hero, Animate::new(&walk).at_frame(2, |cx, _| note(cx, "step")).forever());
    game.step_frames(50)?;
    assert_eq!(notes(&mut game), "step step");
    Ok(())
}

struct Words(usize);

impl FromFile for Words {
    fn from_file(bytes: &[u8]) -> GameResult<Self> {
        Ok(Self(std::str::from_utf8(bytes)?.split(' ').count()))
    }
}

#[test]
fn a_list_loads_a_file_a_frame_and_goes_on_past_a_failure() -> GameResult {
    let mut game = stage();
    let assets = &mut game.context().assets;
    assets.set_normal_map_suffix("_n");
    assets.mount_files([("poem.txt", b"to a bee".to_vec())]);
    let none: [&str; 0] = [];
    let list = LoadList::new().images(["lost.png"]).rigs(["imp.json"]).worlds(["caves.ldtk"]).custom::<Words>(["poem.txt"]);
    let list = list.atlases(none).grids(none, (8, 8)).maps(none).fonts(none).sounds(none).emitters(none).materials(none);
    let loading: Loading = assets.preload(list);
    game.step_frames(2)?;
    assert_eq!((loading.progress(), loading.is_done()), (0.5, false));
    game.step_frames(2)?;
    assert!(loading.is_done() && matches!(loading.errors()[..], [Error::NotFound { .. }]));
    let words: Loaded<Words> = game.context().assets.custom("poem.txt")?;
    assert_eq!((words.get().0, words.reloads()), (3, 0));
    Ok(())
}

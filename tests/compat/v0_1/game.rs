//! Starting a game; screens, input, menus, sound and files.

use multiplane::prelude::*;
use multiplane::{Animation, Atlas, Bus, DrawStats, Error, Fit, Font, Headless, Image, Map, MapObject, Screenshot, Sound};

use super::stage;

#[test]
fn the_first_program_runs() -> GameResult {
    App::new("Hello").size((320.0, 480.0)).flags_from(["--headless", "--frames", "90", "--seed", "1", "--debug"]).run(|cx| {
        cx.scene.add(Label::new("Hello!").font_size(40.0).at((160.0, 320.0)));
        let ball = cx.scene.add(Shape::circle(20.0).color(Color::hex(0xffc933)).at((60.0, 160.0)));
        cx.scene.run(ball, JumpBy::new(1.5, (200.0, 0.0), 80.0, 2).ping_pong().forever());
        Ok(())
    })
}

struct Level;

fn note(cx: &mut Context, what: &str) -> GameResult {
    *cx.shared.or_default::<String>() += what;
    Ok(())
}

impl Screen for Level {
    fn enter(&mut self, cx: &mut Context) -> GameResult {
        cx.input.bind("pause", Key::P).bind("pause", Pad::Start).bind_axis("walk", Key::Left, Key::Right);
        note(cx, "enter ")
    }

    fn resume(&mut self, cx: &mut Context) -> GameResult {
        note(cx, "resume ")
    }

    fn exit(&mut self, cx: &mut Context) -> GameResult {
        note(cx, "exit")
    }

    fn fixed_update(&mut self, cx: &mut Context, _: f32) -> GameResult {
        if cx.input.pressed("pause") && cx.input.value("walk") == -1.0 {
            cx.transition(Transition::fade(0.1)).overlay(menu);
        }
        Ok(())
    }
}

fn menu(cx: &mut Context) -> GameResult {
    let widgets = [
        Widget::toggle("Full", false, |cx, _, on| cx.display.fullscreen = on),
        Widget::slider("Music", 1.0, |cx, _, volume| cx.audio.set_bus_volume(Bus::MUSIC, volume)).enabled(false),
        Widget::button("Back", |cx, _| cx.pop()),
    ];
    cx.scene.add_child(cx.scene.hud(), Layout::column(4.0).children(widgets).with(Pinned::new((0.5, 0.5), 0.0)));
    Ok(())
}

#[test]
fn a_menu_opens_over_a_level() -> GameResult {
    let app = App::new("Compat").window_size((9.0, 9.0)).pixel_art().fit(Fit::Expand).fixed_step(1.0 / 60.0).seed(1);
    let mut game = app.headless(|_| Ok(Level))?;
    game.press(Key::Left);
    for key in [Key::P, Key::Enter, Key::Down, Key::Enter] {
        game.tap(key);
        game.step_frames(20)?;
    }
    assert!(game.context().display.fullscreen && game.screen::<Level>().is_some());
    game.context().replace(|_| Ok(()));
    game.step_frames(1)?;
    assert_eq!(game.context().shared.remove::<String>().unwrap(), "enter resume exit");
    game.context().quit();
    game.step(0.1)?;
    assert!(game.has_quit() && game.warnings().is_empty());
    Ok(())
}

#[test]
fn sounds_are_mixed_on_buses() -> GameResult {
    const VOICES: Bus = Bus::new("voices");
    let mut game = stage();
    game.listen(0.0);
    let hum = Sound::from_samples(48_000, [[0.8; 2]; 480])?.looping(true).volume(0.5).pitch(1.0).pan(0.0);
    game.context().audio.play(hum.bus(VOICES));
    game.context().audio.set_bus_volume(VOICES, 0.5);
    assert!((game.listen(0.2).last().unwrap()[0] - 0.2).abs() < 1e-3);
    Ok(())
}

/// A game may make its levels from a seed.
#[test]
fn a_seed_gives_the_same_numbers() {
    let mut random = multiplane::Random::new(7);
    let mut deck = [1, 2, 3, 4, 5];
    random.shuffle(&mut deck);
    let drawn = (random.bits(), random.int(0..1000), random.index(1000), random.range(0.0..1.0), random.chance(0.5));
    assert_eq!((deck, drawn), ([4, 5, 3, 1, 2], (8346079845500723674, 249, 467, 0.32807672, true)));
}

#[test]
fn a_missing_file_is_an_error_that_a_game_can_match() {
    let mut game = stage();
    game.context().assets.mount_files([("a.txt", b"a".to_vec())]);
    assert_eq!(game.context().assets.bytes("a.txt").unwrap(), b"a");
    let error = GameError::from(game.context().assets.image("b.png").unwrap_err());
    assert!(matches!(error.downcast_ref(), Some(Error::NotFound { name, .. }) if name == "b.png"));
}

/// This needs files and a GPU, so it is only compiled.
fn load_and_look(game: &mut Headless) -> GameResult {
    let cx = game.context();
    cx.assets.mount("mods");
    let _: (Sprite, Image, Emitter) = (cx.assets.sprite("a")?, cx.assets.image("a")?, cx.assets.emitter("a")?);
    let _: (Font, Sound) = (cx.assets.font("a")?.fallback(&Font::default()), cx.assets.sound("a")?);
    let [atlas, ..]: [Atlas; 3] = [cx.assets.atlas("a")?, cx.assets.grid("a", (8, 8))?, cx.assets.grid_with_gaps("a", (8, 8), 1, 1)?];
    let _: (Sprite, Vec2, Panel) = (atlas.sprite("a")?, atlas.anchor("a")?, atlas.panel("a", (9.0, 9.0))?);
    let _: [Animation; 2] = [atlas.animation("a")?, atlas.animation_of(0..3, 0.1)?];
    let map: Map = cx.assets.map("a")?;
    let _: (Option<&MapObject>, Rect, Option<f32>) = (map.object("a"), map.bounds(), map.properties().get_float("a"));
    cx.scene.add(&map);
    cx.assets.free_unused();
    let (picture, _): (Screenshot, DrawStats) = (game.screenshot()?, game.draw_stats()?);
    let _: [u8; 4] = picture.pixel(picture.width() - 1, picture.height() - 1);
    picture.save("a.png")?;
    Ok(picture.compare("a.png")?)
}

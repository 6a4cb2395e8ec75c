//! What clips, transitions and widgets look like; and what happens when the GPU fails.

use multiplane::prelude::*;
use multiplane::{Clip, Fit, Headless};

use crate::pictures::*;

crate::cases![
    a_disabled_picture_button_is_dimmed,
    a_new_fit_reaches_the_scene_under_an_overlay,
    clips_nest_and_turn,
    a_clip_and_a_plane_come_and_go_apart,
    transitions_show_both_screens,
    pixel_art_has_hard_pixels,
    widgets_show_their_state,
    a_lost_device_is_rebuilt_and_draws_the_same,
    a_target_past_the_limit_is_an_error,
    a_screenshot_is_compared_with_a_stored_one,
];

const MIDDLE: Vec2 = vec2(50.0, 50.0);

fn clips_nest_and_turn() -> GameResult {
    let (mut game, sheet) = (stage(), || Sprite::solid((500.0, 500.0)));
    let inner = sheet().color(Color::RED).with(Clip::new(Rect::new((0.0, 0.0), (90.0, 90.0))));
    let beyond = Sprite::solid((10.0, 10.0)).color(Color::BLUE).at((5.0, 5.0));
    let picture = shoot(
        &mut game,
        [Clip::centered((40.0, 20.0)).at(MIDDLE).child(sheet().color(Color::GREEN)).child(inner), beyond],
    )?;
    assert_eq!([0, 1, 2].map(|channel| ink(&picture, channel)), [200.0, 600.0, 100.0]);
    let inner = sheet().with(Clip::centered((200.0, 20.0))).rotation(90.0);
    let picture = shoot(&mut game, [Clip::centered((200.0, 30.0)).at(MIDDLE).rotation(30.0).child(inner)])?;
    assert!((ink(&picture, 0) - 600.0).abs() < 6.0);
    assert_eq!([(56, 61), (43, 61), (61, 44)].map(|(x, y)| at(&picture, x, y)), [WHITE, BLACK, BLACK]);
    Ok(())
}

fn a_clip_and_a_plane_come_and_go_apart() -> GameResult {
    let mut game = stage();
    let sheet = Sprite::solid((500.0, 500.0)).at(MIDDLE).with(Plane::ratio(1.0, 1.0));
    let sheet = game.context().scene.add(sheet.with(Clip::centered((40.0, 20.0))));
    game.context().scene.remove_part::<Plane>(sheet);
    assert_eq!(ink(&game.screenshot()?, 0), 800.0);
    game.context().scene.remove_part::<Clip>(sheet);
    assert_eq!(ink(&game.screenshot()?, 0), 10_000.0);
    Ok(())
}

/// From red to a screen with green laid over all of its blue, and a white spot at the top-left.
fn midway(transition: Transition, share: f32) -> GameResult<Headless> {
    let mut game = stage();
    game.context().scene.background = Color::RED;
    game.context().transition(transition).replace(|cx| {
        cx.scene.background = Color::BLUE;
        cx.scene.add(Sprite::solid((500.0, 500.0)).color(Color::GREEN));
        cx.scene.add(Sprite::solid((20.0, 20.0)).at((10.0, 90.0)));
        Ok(())
    });
    [0.0, share].into_iter().try_for_each(|dt| game.step(dt))?;
    Ok(game)
}

fn transitions_show_both_screens() -> GameResult {
    for (transition, share, expected) in [
        (Transition::fade(1.0), 0.25, vec![(50, 50, [128, 0, 0])]),
        (Transition::fade_through(1.0, Color::WHITE), 0.75, vec![(50, 50, [128, 255, 128])]),
        (Transition::cross_fade(1.0), 0.25, vec![(50, 50, [191, 64, 0]), (5, 95, [255, 64, 64])]),
        (
            Transition::slide(1.0, Vec2::NEG_X),
            0.5,
            vec![(49, 50, [255, 0, 0]), (50, 50, [0, 255, 0]), (55, 95, [255; 3])],
        ),
        (Transition::zoom(1.0), 0.5, vec![(24, 50, [255, 0, 0]), (25, 50, [0, 255, 0]), (30, 70, [255; 3])]),
        (Transition::cross_fade(1.0), 1.0, vec![(50, 50, [0, 255, 0])]),
    ] {
        let picture = midway(transition, share)?.screenshot()?;
        expected.into_iter().for_each(|(x, y, color)| assert_color(at(&picture, x, y), color, 1));
    }
    Ok(())
}

fn pixel_art_has_hard_pixels() -> GameResult {
    let mut game = App::new("Pixels").size((100.0, 100.0)).pixel_art().headless(|_| Ok(()))?;
    game.resize(350, 320);
    let picture = shoot(&mut game, [quarters().at((50.37, 49.71))])?;
    assert!(pixels(&picture).all(|pixel| [RED, GREEN, BLUE, WHITE, BLACK].contains(&pixel)));
    assert_eq!(pixels(&picture).filter(|&pixel| pixel == RED).count(), 900);
    Ok(())
}

fn widgets_show_their_state() -> GameResult {
    let mut game = stage();
    let cx = game.context();
    (cx.theme.size, cx.theme.fill, cx.theme.accent, cx.theme.text) =
        (vec2(100.0, 40.0), Color::BLUE, Color::RED, Color::GREEN);
    cx.scene.add(
        Layout::column(10.0)
            .at(MIDDLE)
            .children([Widget::toggle("", false, |_, _, _| ()), Widget::slider("", 0.0, |_, _, _| ())]),
    );
    let mut look = |key| -> GameResult<_> {
        game.tap(key);
        game.step_frames(1)?;
        let picture = game.screenshot()?;
        Ok([(50, 94), (50, 44), (80, 75), (59, 75), (18, 29), (28, 29)].map(|(x, y)| at(&picture, x, y)))
    };
    look(Key::Q)?;
    assert_eq!(look(Key::Enter)?, [RED, BLUE, GREEN, RED, GREEN, BLUE]);
    look(Key::Down)?;
    assert_eq!(look(Key::Right)?, [BLUE, RED, GREEN, RED, BLUE, GREEN]);
    Ok(())
}

fn a_lost_device_is_rebuilt_and_draws_the_same() -> GameResult {
    let mut game = midway(Transition::cross_fade(1.0), 0.5)?;
    game.context().scene.add(quarters().at(MIDDLE).child(Label::new("Lost")));
    let before = game.screenshot()?;
    for _ in 0..2 {
        multiplane::internals::lose_device(&mut game);
        assert_eq!(game.screenshot()?, before);
    }
    Ok(())
}

fn a_target_past_the_limit_is_an_error() -> GameResult {
    let mut game = stage();
    for (width, height) in [(100_000, 10), (16_000, 16_000)] {
        game.resize(width, height);
        assert!(matches!(game.screenshot(), Err(multiplane::Error::Graphics { .. })));
    }
    game.resize(0, 0);
    assert_eq!(game.screenshot()?.rgba(), BLACK);
    Ok(())
}

fn a_screenshot_is_compared_with_a_stored_one() -> GameResult {
    let (folder, mut game) = (tempfile::tempdir()?, stage());
    let (stored, first, second) =
        (folder.path().join("a.png"), shoot(&mut game, [quarters().at(MIDDLE)])?, shoot(&mut game, [quarters()])?);
    assert!(first.compare(&stored).unwrap_err().to_string().contains("MULTIPLANE_BLESS=1"));
    std::fs::rename(folder.path().join("a.actual.png"), &stored)?;
    assert!(second.compare(&stored).unwrap_err().to_string().contains("500 pixels differ"));
    let diff = image::open(folder.path().join("a.diff.png"))?.into_rgba8();
    assert_eq!([diff[(50, 50)].0, diff[(90, 9)].0], [RED, BLACK]);
    first.compare(&stored)?;
    assert_eq!(folder.path().read_dir()?.count(), 1);
    Ok(())
}

fn a_disabled_picture_button_is_dimmed() -> GameResult {
    let mut game = game_with((100.0, 50.0), vec![("b.png", png(20, 20, |_, _| GREEN))]);
    let cx = game.context();
    for (x, enabled) in [(25.0, false), (75.0, true)] {
        cx.scene.add(cx.assets.sprite("b.png")?.with(Widget::button("", |_, _| ()).enabled(enabled)).at((x, 25.0)));
    }
    game.step_frames(2)?;
    let picture = game.screenshot()?;
    assert!(picture.pixel(25, 25)[1] < picture.pixel(75, 25)[1]);
    Ok(())
}

fn a_new_fit_reaches_the_scene_under_an_overlay() -> GameResult {
    let mut game = game_with((320.0, 480.0), vec![]);
    game.resize(640, 480);
    let scene = &mut game.context().scene;
    scene.add_child(scene.hud(), Sprite::solid((20.0, 20.0)).with(Pinned::new((1.0, 1.0), 0.0)));
    game.step_frames(1)?;
    game.context().overlay(|_| Ok(()));
    game.step_frames(1)?;
    game.context().display.fit = Fit::Expand;
    game.step_frames(3)?;
    assert_eq!(extent(&game.screenshot()?, |pixel| pixel == WHITE), [620, 0, 640, 20]);
    Ok(())
}

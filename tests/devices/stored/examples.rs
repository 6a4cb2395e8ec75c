//! Each example, some way into its run.

use multiplane::Headless;
use multiplane::prelude::*;

use super::compare;
use crate::{cards, hive, hive_player, honey_raid, platformer};

#[allow(dead_code)]
#[path = "../../../examples/actions.rs"]
mod actions;
#[allow(dead_code)]
#[path = "../../../examples/bear-boss.rs"]
mod bear_boss;
#[allow(dead_code)]
#[path = "../../../examples/bunnymark.rs"]
mod bunnymark;
#[allow(dead_code)]
#[path = "../../../examples/effects.rs"]
mod effects;
#[allow(dead_code)]
#[path = "../../../examples/endless-runner.rs"]
mod endless_runner;
#[allow(dead_code)]
#[path = "../../../examples/lights.rs"]
mod lights;
#[allow(dead_code, unused_imports)]
#[path = "../../../examples/match-3.rs"]
mod match_3;
#[allow(dead_code)]
#[path = "../../../examples/materials.rs"]
mod materials;
#[allow(dead_code)]
#[path = "../../../examples/paint.rs"]
mod paint;
#[allow(dead_code)]
#[path = "../../../examples/skeleton/main.rs"]
mod skeleton;
#[allow(dead_code)]
#[path = "../../../examples/slingshot/main.rs"]
mod slingshot;
#[allow(dead_code)]
#[path = "../../../examples/split-screen.rs"]
mod split_screen;
#[allow(dead_code)]
#[path = "../../../examples/title-screen.rs"]
mod title_screen;
#[allow(dead_code)]
#[path = "../../../examples/viewer/main.rs"]
mod viewer;

crate::cases![
    stored_actions,
    stored_bear_boss,
    stored_bunnymark,
    stored_endless_runner,
    stored_honey_raid,
    stored_match_3,
    stored_platformer,
    stored_title_screen,
    stored_viewer,
    stored_effects,
    stored_lights,
    stored_materials,
    stored_paint,
    stored_split_screen,
    stored_slingshot,
    stored_cards,
    stored_skeleton,
    stored_hive,
];

fn sized(width: f32, height: f32) -> App {
    App::new("Example").size((width, height))
}

/// Draws every frame's list, as a window would, and compares the last.
fn play(game: &mut Headless, frames: u32, name: &str) -> GameResult {
    for _ in 0..frames {
        game.step_frames(1)?;
        game.draw_stats()?;
    }
    compare(game, &format!("examples/{name}"))
}

fn stored_actions() -> GameResult {
    play(&mut sized(960.0, 640.0).headless(actions::Gallery::new)?, 70, "actions")
}

fn stored_bear_boss() -> GameResult {
    play(&mut sized(320.0, 480.0).headless(bear_boss::Boss::new)?, 100, "bear-boss")
}

fn stored_bunnymark() -> GameResult {
    let mut game = sized(1280.0, 720.0).headless(bunnymark::start)?;
    game.resize(480, 270);
    play(&mut game, 60, "bunnymark")
}

fn stored_endless_runner() -> GameResult {
    play(&mut sized(480.0, 320.0).headless(endless_runner::Runner::new)?, 200, "endless-runner")
}

fn stored_honey_raid() -> GameResult {
    let mut game = honey_raid::app().headless(honey_raid::start)?;
    play(&mut game, 60, "honey-raid-title")?;
    game.tap(Key::Enter);
    play(&mut game, 330, "honey-raid")?;
    game.tap(Key::Escape);
    play(&mut game, 40, "honey-raid-paused")
}

fn stored_match_3() -> GameResult {
    play(&mut match_3::app().headless(match_3::Board::new)?, 120, "match-3")
}

fn stored_platformer() -> GameResult {
    let mut game = platformer::app().headless(platformer::start)?;
    game.resize(640, 360);
    play(&mut game, 30, "platformer-title")?;
    game.tap(Key::Enter);
    game.step_frames(60)?;
    game.press(Key::Right);
    game.step_frames(50)?;
    game.step(0.007)?;
    compare(&mut game, "examples/platformer")?;
    game.release(Key::Right);
    game.touch(0, (46.0, 38.0));
    play(&mut game, 1, "platformer-touch")
}

fn stored_title_screen() -> GameResult {
    play(&mut sized(320.0, 480.0).headless(title_screen::title)?, 150, "title-screen")
}

fn stored_viewer() -> GameResult {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/boss@2x.json");
    let mut game = sized(960.0, 640.0).headless(|cx| viewer::Viewer::new(cx, Some(file.into())))?;
    game.resize(480, 320);
    play(&mut game, 2, "viewer")
}

fn stored_effects() -> GameResult {
    let mut game = sized(880.0, 560.0).headless(|cx| effects::Gallery::new(cx, 0))?;
    game.resize(660, 420);
    play(&mut game, 110, "effects")?;
    game.resize(330, 210);
    for name in ["page-turn", "flip", "dissolve", "iris", "wipe"] {
        game.tap(Key::Space);
        play(&mut game, 30, &format!("effects-{name}"))?;
        game.step_frames(50)?;
    }
    Ok(())
}

fn stored_lights() -> GameResult {
    play(&mut sized(720.0, 440.0).headless(lights::Cave::new)?, 50, "lights")
}

fn stored_materials() -> GameResult {
    play(&mut sized(720.0, 440.0).headless(materials::gallery)?, 65, "materials")
}

fn stored_paint() -> GameResult {
    play(&mut sized(720.0, 440.0).headless(paint::Easel::new)?, 400, "paint")
}

fn stored_split_screen() -> GameResult {
    play(&mut sized(720.0, 440.0).headless(split_screen::fly)?, 130, "split-screen")
}

/// Before the first shot, since what follows one may differ from one build to another.
fn stored_slingshot() -> GameResult {
    let mut game = slingshot::app().headless(|cx| slingshot::Round::new(cx, 1))?;
    game.resize(640, 360);
    game.move_pointer(slingshot::sling::REST);
    game.press(Pointer::Primary);
    game.step_frames(2)?;
    game.move_pointer(slingshot::sling::REST - vec2(60.0, 50.0));
    play(&mut game, 120, "slingshot")
}

fn stored_cards() -> GameResult {
    let place = |game: &mut Headless, name: &str| {
        let scene = &game.context().scene;
        scene.world_position(scene.find(name).unwrap())
    };
    let click = |game: &mut Headless, name: &str| {
        let place = place(game, name);
        game.click(place);
        game.step_frames(20)
    };
    let game = &mut cards::app().headless(cards::start)?;
    game.step_frames(40)?;
    click(game, "name")?;
    game.type_text("Zoë ");
    game.touch(1, (300.0, 300.0));
    game.touch(1, (200.0, 300.0));
    play(game, 2, "cards-pager")?;
    game.cancel_touch(1);
    game.step_frames(60)?;
    click(game, "name")?;
    game.type_text("the bold");
    game.press(Key::ShiftLeft);
    for _ in 0..4 {
        game.tap(Key::Left);
    }
    play(game, 2, "cards-name")?;
    game.release(Key::ShiftLeft);
    click(game, "options")?;
    let reset = place(game, "reset");
    game.move_pointer(reset);
    play(game, 40, "cards-options")?;
    click(game, "back")?;
    click(game, "The Jester")?;
    play(game, 92, "cards-dialog")?;
    click(game, "go on")?;
    click(game, "go on")?;
    let hand = place(game, "hand");
    game.touch(1, hand + vec2(30.0, 0.0));
    game.step_frames(1)?;
    game.touch(1, (240.0, 280.0));
    play(game, 10, "cards-table")?;
    game.cancel_touch(1);
    click(game, "deck")?;
    for _ in 0..12 {
        game.tap(Key::Down);
        game.step_frames(2)?;
    }
    play(game, 40, "cards-deck")
}

fn stored_skeleton() -> GameResult {
    let mut game = skeleton::app().headless(skeleton::Meadow::new)?;
    play(&mut game, 80, "skeleton")?;
    game.step_frames(600)?;
    assert!(game.screen::<skeleton::Meadow>().is_some_and(|meadow| meadow.hits >= 4), "its palm misses the hives");
    Ok(())
}

/// Before the first fight, since what follows one may differ from one build to another.
fn stored_hive() -> GameResult {
    let mut game = hive_player::at_the_title(hive::app())?;
    game.resize(640, 360);
    hive_player::begin(&mut game, "Melissa", 2)?;
    play(&mut game, 150, "hive")
}

//! Plays the two games from their menus, with injected input only.

use multiplane::Headless;
use multiplane::prelude::*;

use crate::support::*;

#[allow(dead_code)]
#[path = "../../examples/honey-raid/main.rs"]
mod honey_raid;
#[allow(dead_code)]
#[path = "../../examples/platformer/main.rs"]
mod platformer;

use honey_raid::menus::{Options, Paused, Title, Verdict};
use honey_raid::raid::{BEE, FOE, GIFT, HARM, Raid, Velocity};

fn keys(game: &mut Headless, keys: &[Key]) {
    for &key in keys {
        game.tap(key);
        game.step_frames(2).unwrap();
    }
}

fn play_while<S: Screen>(game: &mut Headless, mut play: impl FnMut(&mut Headless)) {
    for _ in 0..300 * 60 {
        if game.screen::<S>().is_none() {
            return;
        }
        play(game);
        game.step_frames(1).unwrap();
    }
    panic!("the game has not ended");
}

/// Heads for whichever nearby place is safest, and best for stinging or for gifts.
fn fly(game: &mut Headless) {
    let bee = game.screen::<Raid>().unwrap().bee;
    let scene = game.scene();
    let cost = |place: Vec2| -> f32 {
        let costs = scene.each::<Collider>().filter(|(.., collider)| collider.group != BEE).map(|(id, _, collider)| {
            let (at, velocity) =
                (scene.world_position(id), scene.part::<Velocity>(id).map_or(Vec2::ZERO, |velocity| velocity.0));
            let near = (0..6).map(|ahead| place.distance(at + velocity * 0.08 * ahead as f32)).fold(f32::MAX, f32::min);
            match collider.group {
                GIFT => near / 3.0,
                HARM => (30.0 - near).max(0.0) * 60.0,
                FOE => (55.0 - near).max(0.0) * 40.0 + (place.x - at.x.clamp(30.0, 290.0)).abs() / 10.0,
                _ => 0.0,
            }
        });
        costs.sum::<f32>() + place.distance(vec2(160.0, 60.0)) / 15.0
    };
    let places = (0..25).map(|at| {
        scene
            .screen_bounds()
            .grow(-14.0)
            .clamp(scene[bee].position + vec2((at % 5 - 2) as f32, (at / 5 - 2) as f32) * 14.0)
    });
    let best = places.min_by(|&a, &b| cost(a).total_cmp(&cost(b))).unwrap();
    game.touch(0, best - vec2(0.0, 30.0));
}

#[test]
fn honey_raid_is_won_and_the_score_and_options_are_saved() {
    let folder = tempfile::tempdir().unwrap();
    let start = || honey_raid::app().saves(folder.path()).headless(honey_raid::start).unwrap();
    let mut game = start();
    keys(&mut game, &[Key::Down, Key::Enter]);
    assert!(game.screen::<Options>().is_some());
    keys(&mut game, &[Key::Left, Key::Escape, Key::Up, Key::Enter]);
    assert!(game.listen(1.0).iter().any(|frame| frame[0].abs() > 0.05));
    play_while::<Raid>(&mut game, fly);
    assert!(game.screen::<Verdict>().unwrap().won);

    let profile: honey_raid::Profile = start().context().shared.remove().unwrap();
    assert!(profile.best > 6000 && profile.music == 0.5, "{} {}", profile.best, profile.music);
}

#[test]
fn honey_raid_pauses_and_is_lost() {
    let mut game = honey_raid::app().headless(honey_raid::start).unwrap();
    keys(&mut game, &[Key::Enter]);
    game.step_frames(20).unwrap(); // until the button has begun to fade in
    game.click((300.0, 460.0));
    game.step_frames(1).unwrap();
    assert!(game.screen::<Paused>().is_some());
    keys(&mut game, &[Key::Escape]);
    game.press(Key::Up);
    game.step_frames(70).unwrap();
    game.release(Key::Up);
    play_while::<Raid>(&mut game, |_| {});
    assert!(!game.screen::<Verdict>().unwrap().won);
    keys(&mut game, &[Key::Down, Key::Enter]);
    assert!(game.screen::<Title>().is_some());
}

#[test]
fn the_platformer_is_won_by_jumping_in_time() {
    let mut game = platformer::app().headless(platformer::start).unwrap();
    keys(&mut game, &[Key::Enter]);
    game.press(Key::Right);
    let mut coins = 0;
    play_while::<platformer::level::Level>(&mut game, |game| {
        let level = game.screen::<platformer::level::Level>().unwrap();
        let (cub, scene) = (level.cub.node, {
            coins = level.coins;
            game.scene()
        });
        let (at, mover, ground) =
            (scene[cub].position, *scene.part::<Mover>(cub).unwrap(), scene.each::<TileLayer>().next().unwrap().2);
        let is_solid = |offset: Vec2| ground.get(ground.cell_at(at + offset)).is_some_and(|tile| tile.id < 10);
        let threatened = scene
            .each::<platformer::level::Beetle>()
            .any(|(_, beetle, _)| (0.0..30.0).contains(&(beetle.position.x - at.x)));
        if mover.on_floor && (is_solid(vec2(14.0, 4.0)) || !is_solid(vec2(2.0, -4.0)) && at.y < 40.0 || threatened) {
            game.release(Key::Space);
            game.press(Key::Space);
        }
    });
    assert!(game.screen::<platformer::Verdict>().unwrap().won && coins > 0);
}

#[test]
fn the_platformer_is_lost_by_running_into_things() {
    let mut game = platformer::app().headless(platformer::start).unwrap();
    keys(&mut game, &[Key::Enter]);
    game.press(Key::Right);
    play_while::<platformer::level::Level>(&mut game, |game| {
        if game.scene().each::<Mover>().any(|(_, _, mover)| mover.on_wall && mover.area.size().y > 10.0) {
            game.tap(Key::Space);
        }
    });
    assert!(!game.screen::<platformer::Verdict>().unwrap().won);
}

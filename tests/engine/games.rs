//! Plays the two games from their menus, with injected input only.

use multiplane::prelude::*;
use multiplane::{Headless, Lifecycle};

use crate::support::*;

#[allow(dead_code)]
#[path = "../../examples/honey-raid/main.rs"]
mod honey_raid;
#[allow(dead_code)]
#[path = "../../examples/platformer/main.rs"]
mod platformer;
#[allow(dead_code)]
#[path = "../../examples/slingshot/main.rs"]
mod slingshot;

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
fn honey_raid_keeps_its_best_score_and_its_volume_however_it_is_left() {
    let endings: [fn(&mut Headless); 3] = [
        |game| keys(game, &[Key::Escape, Key::Down, Key::Down, Key::Enter]),
        |game| game.go_through(Lifecycle::Suspending).unwrap(),
        |game| game.go_through(Lifecycle::Closing).unwrap(),
    ];
    for (number, end) in endings.into_iter().enumerate() {
        let folder = tempfile::tempdir().unwrap();
        let start = || honey_raid::app().saves(folder.path()).headless(honey_raid::start).unwrap();
        let (mut game, mut second_tab) = (start(), start());
        keys(&mut game, &[Key::Enter]);
        game.step_frames(60).unwrap();
        game.screen_mut::<Raid>().unwrap().score = 700;
        end(&mut game);
        keys(&mut second_tab, &[Key::Down, Key::Enter, Key::Left]);
        second_tab.go_through(if number == 1 { Lifecycle::Suspending } else { Lifecycle::Closing }).unwrap();
        let profile: honey_raid::Profile = start().context().shared.remove().unwrap();
        assert_eq!((profile.best, profile.music), (700, 0.5), "ending {number}");
    }
}

#[test]
fn honey_raid_plays_on_where_nothing_can_be_saved() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut game = honey_raid::app().saves(file.path().join("saves")).headless(honey_raid::start).unwrap();
    keys(&mut game, &[Key::Down, Key::Enter, Key::Left, Key::Escape, Key::Up, Key::Enter]);
    game.step_frames(60).unwrap();
    game.screen_mut::<Raid>().unwrap().score = 700;
    keys(&mut game, &[Key::Escape, Key::Down, Key::Down, Key::Enter]);
    assert!(game.screen::<Title>().is_some());
    assert_eq!(game.context().shared.or_default::<honey_raid::Profile>().best, 700);
}

#[test]
fn the_platformer_is_started_and_played_by_touch() {
    let mut game = platformer::app().headless(platformer::start).unwrap();
    game.touch(0, (160.0, 88.0));
    game.lift(0);
    game.step_frames(60).unwrap();
    let cub = game.screen::<platformer::level::Level>().unwrap().cub.node;
    let start = game.scene()[cub].position;
    game.touch(0, (55.0, 34.0));
    game.touch(1, (288.0, 32.0));
    game.step_frames(15).unwrap();
    assert!((game.scene()[cub].position - start).cmpgt(vec2(8.0, 16.0)).all(), "{}", game.scene()[cub].position);
}

#[test]
fn the_platformer_is_won_by_jumping_in_time() {
    let mut game = platformer::app().headless(platformer::start).unwrap();
    keys(&mut game, &[Key::Enter]);
    game.press(Key::Right);
    let (mut coins, mut slopes, mut carried) = (0, 0, 0);
    play_while::<platformer::level::Level>(&mut game, |game| {
        let level = game.screen::<platformer::level::Level>().unwrap();
        let (cub, scene) = (level.cub.node, {
            coins = level.coins;
            game.scene()
        });
        let (at, mover) = (scene[cub].position, *scene.part::<Mover>(cub).unwrap());
        let mut ray = |from: Vec2, way: Vec2| scene.cast_ray(at + from, at + from + way, platformer::level::GROUND);
        let is_at_wall = ray(vec2(0.0, 4.0), vec2(14.0, 0.0)).is_some_and(|hit| hit.normal.y < 0.5);
        let is_at_pit = ray(vec2(2.0, 4.0), vec2(0.0, -12.0)).is_none() && at.y < 40.0;
        let must_wait = at.x > 1300.0 && ray(vec2(12.0, 20.0), vec2(0.0, -40.0)).is_none();
        slopes += usize::from(mover.floor_normal.x != 0.0);
        carried += usize::from(mover.floor_velocity.x > 0.0);
        let threatened = scene
            .each::<platformer::level::Beetle>()
            .any(|(_, beetle, _)| (0.0..30.0).contains(&(beetle.position.x - at.x)));
        if must_wait {
            game.release(Key::Right)
        } else {
            game.press(Key::Right)
        }
        if mover.on_floor && !must_wait && (is_at_wall || is_at_pit || threatened) {
            game.release(Key::Space);
            game.press(Key::Space);
        }
    });
    assert!(game.screen::<platformer::Verdict>().unwrap().won && coins > 0);
    assert!(slopes > 30 && carried > 30, "{slopes} {carried}");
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

/// Pulls the sling back and lets go, so that the stone flies at a speed and an angle; and waits for the next.
fn sling(game: &mut Headless, velocity: Vec2) {
    game.move_pointer(slingshot::sling::REST);
    game.press(Pointer::Primary);
    game.step_frames(2).unwrap();
    game.move_pointer(slingshot::sling::REST - velocity / slingshot::sling::POWER);
    game.step_frames(2).unwrap();
    game.release(Pointer::Primary);
    game.step_frames(400).unwrap();
}

#[test]
fn every_field_of_the_slingshot_stands_by_itself_and_is_lost_by_missing() {
    for field in 0..slingshot::fields::FIELDS.len() {
        let mut game = slingshot::app().headless(|cx| slingshot::Round::new(cx, field)).unwrap();
        let pots = game.scene().ids::<slingshot::fields::Pot>();
        game.step_frames(600).unwrap();
        (0..slingshot::STONES).for_each(|_| sling(&mut game, vec2(-300.0, 300.0)));
        assert!(pots.len() > 1 && game.scene().ids::<slingshot::fields::Pot>() == pots, "field {field}");
        assert_eq!(game.screen::<slingshot::Round>().unwrap().won, Some(false));
        assert_eq!(game.warnings(), [""; 0]);
    }
}

#[test]
fn every_field_of_the_slingshot_is_won_by_lobbing_at_the_pots() {
    for field in 0..slingshot::fields::FIELDS.len() {
        let is_won_in = |seconds: f32| {
            let mut game = slingshot::app().headless(|cx| slingshot::Round::new(cx, field)).unwrap();
            for _ in 0..slingshot::STONES {
                let pots = game.scene().each::<slingshot::fields::Pot>().map(|(_, node, _)| node.position);
                let Some(pot) = pots.min_by(|a, b| a.x.total_cmp(&b.x)) else { break };
                sling(&mut game, (pot - slingshot::sling::REST) / seconds + vec2(0.0, 500.0 * seconds));
            }
            game.screen::<slingshot::Round>().unwrap().won == Some(true)
        };
        assert!([0.9, 1.0, 1.1, 1.2, 1.3, 1.4].into_iter().any(is_won_in), "field {field}");
    }
}

//! Plays the examples with injected input.

use multiplane::prelude::*;
use multiplane::{Headless, internals};

use crate::support::Shorthand;

#[allow(dead_code)]
#[path = "../../examples/bear-boss.rs"]
mod bear_boss;
#[allow(dead_code)]
#[path = "../../examples/endless-runner.rs"]
mod endless_runner;
#[allow(dead_code)]
#[path = "../../examples/title-screen.rs"]
pub mod title_screen;

#[allow(dead_code)]
#[path = "../../examples/actions.rs"]
mod gallery;

use bear_boss::Boss;
use endless_runner::Runner;

fn portrait<S: Screen>(set_up: fn(&mut Context) -> GameResult<S>) -> Headless {
    App::new("Example").size((320.0, 480.0)).headless(set_up).unwrap()
}

#[test]
fn the_edge_of_the_title_s_background_never_shows() {
    let mut game = portrait(title_screen::title);
    for frame in 0..12 * 60 {
        game.step_frames(1).unwrap();
        game.draw_stats().unwrap();
        let [corner, across, down] = internals::quads(&game).next().unwrap();
        assert!(corner.max_element() <= 0.0 && (corner + across + down).cmpge(vec2(320.0, 480.0)).all(), "{frame}");
    }
}

fn fight_to_the_end(game: &mut Headless, mut play: impl FnMut(&mut Headless)) -> &Boss {
    for _ in 0..120 * 60 {
        if !game.screen::<Boss>().unwrap().is_over() {
            play(game);
            game.step_frames(1).unwrap();
        }
    }
    game.screen().unwrap()
}

#[test]
fn left_alone_the_bee_beats_the_bear_and_the_fight_starts_again() {
    let mut game = portrait(Boss::new);
    assert_eq!(fight_to_the_end(&mut game, |_| {}).health, 0);
    game.step_frames(200).unwrap();
    assert!(!game.screen::<Boss>().unwrap().is_over());
}

#[test]
fn a_bee_that_keeps_still_loses_and_space_restarts() {
    let mut game = portrait(Boss::new);
    let boss = fight_to_the_end(&mut game, |game| game.tap(Key::Q));
    assert_eq!((boss.hearts.len(), boss.health), (0, 60));
    game.step_frames(60).unwrap();
    game.tap(Key::Space);
    game.step_frames(1).unwrap();
    assert_eq!(game.screen::<Boss>().unwrap().hearts.len(), 3);
}

#[test]
fn the_arm_hurts_only_once_its_capsule_is_switched_on() {
    for (key, hearts) in [(Key::Q, 3), (Key::C, 2)] {
        let mut game = portrait(Boss::new);
        let bee = game.screen::<Boss>().unwrap().bee;
        game.scene().teleport(bee, (40.0, 420.0));
        game.tap(key);
        game.step_frames(120).unwrap();
        assert_eq!(game.screen::<Boss>().unwrap().hearts.len(), hearts);
    }
}

#[test]
fn the_runner_turns_round_on_the_left_arrow_and_is_one_draw_call() {
    let mut game = App::new("Runner").size((480.0, 320.0)).headless(Runner::new).unwrap();
    game.press(Key::Left);
    game.step_frames(60).unwrap();
    assert!(game.screen::<Runner>().unwrap().speed < -200.0);
    assert_eq!(game.draw_stats().unwrap().draw_calls, 1);
}

#[test]
fn scrubbing_the_gallery_shows_what_playing_to_that_time_does() {
    let start = || App::new("Actions").size((960.0, 640.0)).headless(gallery::Gallery::new).unwrap();
    let (mut played, mut scrubbed) = (start(), start());
    played.steps(9, 0.125);
    scrubbed.steps(7, 0.5);
    scrubbed.move_pointer((30.0 + 900.0 * 1.125 / 4.0, 50.0));
    scrubbed.press(Pointer::Primary);
    scrubbed.steps(2, 0.1);
    let bees = |game: &mut Headless| game.scene().each::<Sprite>().map(|(_, node, _)| *node).collect::<Vec<_>>();
    for (a, b) in bees(&mut played).into_iter().zip(bees(&mut scrubbed)) {
        assert!(
            a.position.distance(b.position) + (a.rotation - b.rotation).abs() + a.anchor.distance(b.anchor) < 0.01,
            "{a:?} {b:?}"
        );
    }
}

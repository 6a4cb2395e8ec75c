//! Plays `hive` from its loading screen, with injected input only.

use multiplane::*;

use crate::hive::dialogue::Dialogue;
use crate::hive::game::Hive;
use crate::hive::menus::{Title, Verdict};
use crate::hive::mites::{Mite, Nest};
use crate::hive::slots::Save;
use crate::hive::{self, CRATE};
use crate::hive_player::{at_the_title, begin, click, play, tap};
use crate::support::Shorthand;

/// For at most five minutes of the game's time.
fn play_until(game: &mut Headless, fights: bool, mut is_done: impl FnMut(&mut Headless) -> bool) -> GameResult {
    for _ in 0..3000 {
        if is_done(game) {
            return Ok(());
        }
        play(game, fights)?;
    }
    Err("it has gone on for too long".into())
}

fn has_ended(game: &mut Headless) -> bool {
    game.screen::<Verdict>().is_some()
}

fn nests(game: &mut Headless) -> Option<usize> {
    game.screen::<Hive>()?;
    Some(game.scene().each::<Nest>().count())
}

#[test]
fn it_is_won_alone_and_by_two() -> GameResult {
    for players in [1, 2] {
        let mut game = at_the_title(hive::app())?;
        begin(&mut game, "Melissa", players)?;
        play_until(&mut game, true, |game| game.screen::<Hive>().is_some())?;
        assert!(game.scene().each::<Mite>().count() > 300);
        assert_eq!(game.scene().each::<View>().count(), usize::from(players) + 1);
        assert!(game.listen(1.0).iter().any(|frame| frame[0].abs() > 0.02));

        play_until(&mut game, true, has_ended)?;
        assert!(game.screen::<Verdict>().unwrap().has_won);
        assert_eq!(Save::load(game.context(), "slot 1")?.unwrap().summary(), "Melissa ★");
        assert_eq!(game.warnings(), [""; 0]);
    }
    Ok(())
}

#[test]
fn it_is_lost_by_one_who_does_not_sting_and_can_be_tried_again() -> GameResult {
    let mut game = at_the_title(hive::app())?;
    begin(&mut game, "", 1)?;
    play_until(&mut game, false, has_ended)?;
    assert!(!game.screen::<Verdict>().unwrap().has_won);
    game.step_frames(20)?;
    click(&mut game, "again")?;
    assert_eq!(game.screen::<Hive>().unwrap().bees[0].health, 100);
    Ok(())
}

#[test]
fn a_slot_goes_on_from_the_last_nest_in_a_later_run_and_can_be_erased() -> GameResult {
    let folder = tempfile::tempdir()?;
    let mut game = at_the_title(hive::app().saves(folder.path()))?;
    begin(&mut game, "[size=99]{x}", 1)?;
    game.step_frames(30)?;
    assert!(game.screen::<Dialogue>().is_some());
    assert!(game.scene().each::<Label>().any(|(.., label)| label.text.starts_with("[size=99]{x}, wake up!")));
    play_until(&mut game, true, |game| nests(game) == Some(2))?;

    std::fs::write(folder.path().join("slot 2.save"), "damaged")?;
    let mut game = at_the_title(hive::app().saves(folder.path()))?;
    click(&mut game, "slot 1")?;
    assert_eq!(nests(&mut game), Some(2));
    tap(&mut game, Key::Escape)?;
    game.step_frames(20)?;
    for button in ["title", "erase slot 1", "erase"] {
        click(&mut game, button)?;
    }
    assert!(game.screen::<Title>().is_some() && Save::load(game.context(), "slot 1")?.is_none());
    Ok(())
}

#[test]
fn a_rebound_key_is_kept_and_shoves_a_crate() -> GameResult {
    let folder = tempfile::tempdir()?;
    let mut game = at_the_title(hive::app().saves(folder.path()))?;
    for button in ["options", "keys", "Up 1"] {
        click(&mut game, button)?;
    }
    tap(&mut game, Key::I)?;

    let mut game = at_the_title(hive::app().saves(folder.path()))?;
    begin(&mut game, "", 1)?;
    game.step_frames(30)?;
    while game.screen::<Dialogue>().is_some() {
        tap(&mut game, Key::Enter)?;
    }
    let bee = game.screen::<Hive>().unwrap().bees[0].node;
    let start = game.scene()[bee].position;
    let wooden = game.scene().nearest(start, CRATE).unwrap().node;
    game.scene().teleport(wooden, start + Vec2::Y * 50.0);
    for (key, shoves) in [(Key::W, false), (Key::I, true)] {
        game.press(key);
        game.step_frames(40)?;
        assert_eq!(game.scene()[wooden].position.distance(start) > 70.0, shoves, "{key:?}");
    }
    Ok(())
}

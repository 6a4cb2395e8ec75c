//! `hive`, on a GPU and in a window.

use multiplane::*;

use crate::hive::game::Hive;
use crate::hive_player::{at_the_title, begin, play};
use crate::pictures::difference;

crate::cases![hive_outlasts_a_lost_device];

fn hive_outlasts_a_lost_device() -> GameResult {
    let mut game = at_the_title(crate::hive::app())?;
    game.resize(480, 270);
    begin(&mut game, "Melissa", 2)?;
    for _ in 0..110 {
        play(&mut game, true)?;
    }
    assert!(game.screen::<Hive>().is_some());
    let before = game.screenshot()?;
    internals::lose_device(&mut game);
    assert_eq!(difference(&before, &game.screenshot()?), 0);
    play(&mut game, true)?;
    assert!(difference(&before, &game.screenshot()?) > 100);
    Ok(())
}

#[cfg(target_os = "linux")]
pub mod in_a_window {
    use multiplane::*;

    use crate::x11::{Window, eventually, xdotool};

    crate::cases![hive_replays_what_was_played_in_a_window];

    const HONEY: [u8; 4] = [255, 201, 51, 255];
    const FRAME_OF_NEW_GAME: (i16, i16) = (480, 116);
    const FRAME_OF_DIALOGUE: (i16, i16) = (300, 519);

    fn hive_replays_what_was_played_in_a_window() -> GameResult {
        let folder = tempfile::tempdir()?;
        let game = || {
            let mut game = crate::copy("hive");
            game.env("XDG_DATA_HOME", folder.path()).current_dir(&folder);
            game
        };
        let printed = folder.path().join("printed");
        let mut window = Window::of(game().args(["--record", "a.rec"]).stdout(std::fs::File::create(&printed)?))?;
        let has_frame = |(x, y)| window.has(x, y, HONEY);
        eventually("the first slot", || window.click("325", "272").and(has_frame(FRAME_OF_NEW_GAME)))?;
        eventually("the start", || window.click("480", "328").and(has_frame(FRAME_OF_DIALOGUE)))?;
        eventually("the end of the speech", || {
            xdotool(&["key", "Return"])?;
            if has_frame(FRAME_OF_DIALOGUE).is_ok() { Err("it goes on".into()) } else { Ok(()) }
        })?;
        xdotool(&["keydown", "w", "keydown", "space"])?;
        eventually("the flight", || Ok(std::fs::read_to_string(&printed)?.find("flown").ok_or("no bee has flown")?))?;
        xdotool(&["keydown", "a", "sleep", "1", "keyup", "w", "keyup", "a", "keyup", "space", "key", "F12"])?;
        eventually("quitting", || Ok(window.game.try_wait()?.ok_or("it is still running")?))?;

        let printed = std::fs::read_to_string(printed)?;
        assert!(printed.starts_with("flown\nstate: "), "{printed}");
        assert_eq!(String::from_utf8(game().args(["--headless", "--replay", "a.rec"]).output()?.stdout)?, printed);
        Ok(())
    }
}

/// The game, with a key that ends it. It says when a bee has left its start.
pub fn game() -> GameResult {
    let assets = concat!(env!("CARGO_MANIFEST_DIR"), "/assets");
    crate::hive::app().assets(assets).flags().run(|cx| {
        let mut has_flown = false;
        cx.add_system("watch", Stage::Update, move |cx, _| {
            if !has_flown && cx.scene.each::<FlowField>().any(|(_, bee, _)| bee.position.y > 420.0) {
                has_flown = true;
                println!("flown");
            }
            if cx.input.pressed(Key::F12) {
                cx.quit();
            }
        });
        crate::hive::Loader::new(cx)
    })
}

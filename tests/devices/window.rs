//! Drives a real window through the X server.

use multiplane::prelude::*;

/// A red square on blue. The square goes where the pointer clicks, G turns it green, the wheel grows it,
/// a capital L destroys the device, S saves a screenshot, and Escape quits.
struct Game {
    square: NodeId,
    played: f64,
}

impl Screen for Game {
    fn update(&mut self, cx: &mut Context, dt: f32) -> GameResult {
        self.played += f64::from(dt);
        if let Some(pointer) = cx.input.pointer().filter(|_| cx.input.pressed(Pointer::Primary)) {
            cx.scene[self.square].position = pointer;
        }
        cx.scene[self.square].color = if cx.input.held(Key::G) { Color::GREEN } else { Color::RED };
        cx.scene[self.square].scale *= cx.input.wheel().y.clamp(0.0, 1.0) * 0.5 + 1.0;
        if cx.input.text() == "L" {
            multiplane::internals::window_faults(cx).loses_device = Some(0);
        }
        if cx.input.pressed(Key::S) {
            cx.save_screenshot("shots/window.png");
        }
        if cx.input.pressed(Key::Escape) {
            cx.quit();
        }
        Ok(())
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        println!("played {:.3} s", self.played);
    }
}

pub fn game() -> GameResult {
    App::new(format!("multiplane test {}", std::process::id())).size((200.0, 100.0)).flags().run(|cx| {
        cx.assets.image("bee.png")?;
        cx.scene.background = Color::BLUE;
        cx.scene.add(Sprite::solid((20.0, 20.0)).opacity(0.5).anchor((0.0, 0.0)).at((180.0, 0.0)));
        Ok(Game { square: cx.scene.add(Sprite::solid((20.0, 20.0)).color(Color::RED).at((100.0, 50.0))), played: 0.0 })
    })
}

/// A field that has the keyboard. Enter prints its text, and quits.
pub fn typing_game() -> GameResult {
    App::new("Typing").size((240.0, 100.0)).flags().run(|cx| {
        cx.scene.background = Color::BLUE;
        let field = multiplane::TextField::new("").submitted(|cx, _, text| {
            println!("{text}");
            cx.quit();
        });
        let field = cx.scene.add(field.at((120.0, 50.0)));
        cx.scene.set_focus(field);
        Ok(())
    })
}

#[cfg(not(target_os = "linux"))]
crate::cases![];
#[cfg(target_os = "linux")]
pub use x11::CASES;

#[cfg(target_os = "linux")]
mod x11 {
    use std::process::Command;

    use multiplane::prelude::*;

    use crate::pictures::{BLACK, BLUE, GREEN, RED};
    use crate::x11::{Window, eventually, xdotool};

    crate::cases![
        keys_pointer_and_resize,
        a_dense_display_gets_more_pixels,
        a_game_saves_what_its_window_shows,
        the_game_outlasts_a_lost_device_and_any_state_of_the_window,
        a_recording_made_in_a_window_replays_without_one,
        frames_go_on_during_a_slow_load_which_replays_to_the_frame,
        the_two_games_start_from_their_menus,
        typing_dead_keys_and_the_clipboard_work_and_replay,
        cards_is_played_with_a_mouse
    ];

    fn keys_pointer_and_resize() -> GameResult {
        let mut window = Window::open("1")?;
        window.shows(&[(100, 50, RED), (89, 50, BLUE), (190, 90, [128, 128, 255, 255])])?;
        xdotool(&["keydown", "g"])?;
        window.shows(&[(100, 50, GREEN)])?;
        xdotool(&["keyup", "g"])?;
        window.click("30", "20")?;
        window.shows(&[(21, 11, RED), (39, 29, RED), (41, 20, BLUE), (100, 50, BLUE)])?;
        // Three pixels to a point, with bars of 100 above and below.
        xdotool(&["windowsize", "--sync", &window.id, "600", "500"])?;
        window.shows(&[(300, 99, BLACK), (300, 100, BLUE), (300, 400, BLACK), (90, 160, RED)])?;
        window.click("450", "300")?;
        window.shows(&[(422, 272, RED), (478, 328, RED), (482, 300, BLUE)])?;
        xdotool(&["key", "Escape"])?;
        assert!(eventually("quitting", || Ok(window.game.try_wait()?.ok_or("it is still running")?))?.success());
        Ok(())
    }

    fn a_dense_display_gets_more_pixels() -> GameResult {
        let window = Window::open("2")?;
        window.shows(&[(180, 80, RED), (179, 80, BLUE), (399, 0, BLUE)])?;
        window.click("60", "40")?;
        window.shows(&[(42, 22, RED), (78, 58, RED), (82, 40, BLUE)])
    }

    fn a_game_saves_what_its_window_shows() -> GameResult {
        let folder = tempfile::tempdir()?;
        let window = Window::of(crate::copy("game").env("WINIT_X11_SCALE_FACTOR", "2").current_dir(&folder))?;
        window.click("60", "40")?;
        window.shows(&[(42, 22, RED)])?;
        xdotool(&["key", "s"])?;
        let shot = eventually("the file", || Ok(image::open(folder.path().join("shots/window.png"))?.to_rgba8()))?;
        assert_eq!((shot.dimensions(), shot[(42, 22)].0, shot[(82, 40)].0), ((400, 200), RED, BLUE));
        window.click("300", "40")?;
        window.shows(&[(300, 40, RED)])
    }

    fn the_game_outlasts_a_lost_device_and_any_state_of_the_window() -> GameResult {
        let window = Window::open("1")?;
        window.shows(&[(100, 50, RED), (112, 50, BLUE)])?;
        xdotool(&["key", "L"])?;
        xdotool(&["mousemove", "--window", &window.id, "5", "5", "click", "4"])?;
        window.shows(&[(112, 50, RED), (190, 90, [128, 128, 255, 255])])?;
        xdotool(&["keydown", "g"])?;
        window.shows(&[(100, 50, GREEN)])?;
        // Hiding it takes the focus away, which lets the key go.
        xdotool(&[
            "windowunmap",
            "--sync",
            &window.id,
            "keyup",
            "g",
            "sleep",
            "0.2",
            "windowmap",
            "--sync",
            &window.id,
        ])?;
        window.shows(&[(100, 50, RED)])?;
        for (width, height) in [("1", "1"), ("20000", "20"), ("400", "200")] {
            xdotool(&["windowsize", "--sync", &window.id, width, height, "sleep", "0.2"])?;
        }
        window.shows(&[(200, 100, RED), (390, 10, BLUE)])
    }

    fn a_recording_made_in_a_window_replays_without_one() -> GameResult {
        let folder = tempfile::tempdir()?;
        let printed = std::fs::File::create(folder.path().join("printed"))?;
        let mut window =
            Window::of(crate::copy("replayed").current_dir(&folder).args(["--record", "a.rec"]).stdout(printed))?;
        window.shows(&[(0, 0, BLUE)])?;
        xdotool(&["type", "--delay", "50", "dew"])?;
        xdotool(&["windowsize", "--sync", &window.id, "500", "130", "click", "4"])?;
        window.click("150", "30")?;
        window.shows(&[(499, 129, BLUE)])?;
        xdotool(&["sleep", "0.3", "key", "Escape"])?;
        eventually("quitting", || Ok(window.game.try_wait()?.ok_or("it is still running")?))?;
        let [printed, recording] =
            ["printed", "a.rec"].map(|name| std::fs::read_to_string(folder.path().join(name)).unwrap());
        assert!(["text 100", "resize 500 130", "button PointerPrimary 1"].iter().all(|line| recording.contains(line)));
        assert!(
            printed.contains("state: ") && crate::replay::run(folder.path(), "--replay a.rec", "")? == (true, printed)
        );
        Ok(())
    }

    fn frames_go_on_during_a_slow_load_which_replays_to_the_frame() -> GameResult {
        let folder = tempfile::tempdir()?;
        let run = |command: &mut Command| -> GameResult<String> {
            let output = command.current_dir(&folder).env_remove("WAYLAND_DISPLAY").output()?;
            assert!(output.status.success(), "{output:?}");
            Ok(String::from_utf8(output.stdout)?)
        };
        let played = run(crate::copy("loading").args(["--record", "a.rec"]).env("SLOW", "1"))?;
        assert!(played.lines().count() > 7 && played.contains("1 1\nstate: "), "{played}");
        assert_eq!(run(crate::copy("loading").args(["--replay", "a.rec", "--headless"]))?, played);
        Ok(())
    }

    /// Each shows a button with the focus, and after Enter something of the game itself.
    fn the_two_games_start_from_their_menus() -> GameResult {
        let folder = tempfile::tempdir()?;
        for (game, button, playing) in [
            ("honey-raid", (240, 336), (28, 26, [232, 82, 76, 255])),
            ("platformer", (480, 276), (480, 2, [110, 195, 232, 255])),
        ] {
            let window = Window::of(crate::copy(game).env("XDG_DATA_HOME", folder.path()))?;
            window.shows(&[(button.0, button.1, [255, 201, 51, 255])])?;
            xdotool(&["key", "Return"])?;
            eventually("the menu goes", || {
                if window.has(button.0, button.1, [255, 201, 51, 255]).is_err() {
                    Ok(())
                } else {
                    Err("it is there".into())
                }
            })?;
            window.shows(&[playing])?;
        }
        Ok(())
    }

    fn typing_dead_keys_and_the_clipboard_work_and_replay() -> GameResult {
        let folder = tempfile::tempdir()?;
        let path = |name| folder.path().join(name);
        let mut clipboard = arboard::Clipboard::new()?;
        clipboard.set_text("Zoë\n")?;
        let game = || {
            let mut game = crate::copy("typing");
            game.current_dir(&folder).env("LC_ALL", "C.UTF-8");
            game
        };
        let mut window =
            Window::of(game().args(["--record", "a.rec"]).stdout(std::fs::File::create(path("printed"))?))?;
        window.shows(&[(0, 0, BLUE)])?;
        let keys =
            |keys: &str| xdotool(&["key", "--delay", "120"].into_iter().chain(keys.split(' ')).collect::<Vec<_>>());
        keys("ctrl+v space l x BackSpace dead_acute e a shift+Left shift+Left ctrl+c")?;
        eventually("copying", || if clipboard.get_text()? == "éa" { Ok(()) } else { Err("it is not there".into()) })?;
        keys("ctrl+x ctrl+z Return")?;
        eventually("quitting", || Ok(window.game.try_wait()?.ok_or("it is still running")?))?;

        let printed = std::fs::read_to_string(path("printed"))?;
        assert!(printed.starts_with("Zoë léa\nstate: "), "{printed}");
        clipboard.set_text("other")?;
        assert_eq!(String::from_utf8(game().args(["--headless", "--replay", "a.rec"]).output()?.stdout)?, printed);
        Ok(())
    }

    fn cards_is_played_with_a_mouse() -> GameResult {
        const WOOD: [u8; 4] = [61, 43, 51, 255];
        const PAPER: [u8; 4] = [255, 248, 232, 255];
        let folder = tempfile::tempdir()?;
        let window = Window::of(crate::copy("cards").env("XDG_DATA_HOME", folder.path()))?;
        let mouse =
            |x: &str, y: &str, then: &[&str]| xdotool(&[&["mousemove", "--window", &window.id, x, y], then].concat());
        window.shows(&[(335, 150, WOOD)])?;
        // Between two pages is the felt.
        mouse("320", "250", &["mousedown", "1", "sleep", "0.2"])?;
        mouse("80", "250", &[])?;
        window.shows(&[(104, 150, [23, 52, 44, 255])])?;
        xdotool(&["mouseup", "1"])?;
        window.shows(&[(104, 150, WOOD), (24, 150, WOOD)])?;
        window.click("180", "414")?;
        window.shows(&[(40, 280, WOOD), (5, 5, [11, 26, 22, 255])])?;
        eventually("the dialog goes", || window.click("5", "5").and_then(|()| window.has(165, 465, PAPER)))?;
        mouse("150", "430", &["mousedown", "1", "sleep", "0.2"])?;
        mouse("60", "150", &[])?;
        window.shows(&[(75, 185, PAPER), (320, 100, [61, 34, 10, 255])])?;
        xdotool(&["mouseup", "1"])?;
        window.shows(&[(75, 185, WOOD), (60, 465, [23, 52, 44, 255])])
    }
}

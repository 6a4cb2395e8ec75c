//! The player coming and going, the safe area, and links.

use std::cell::RefCell;
use std::rc::Rc;

use multiplane::Lifecycle::*;
use multiplane::*;

use crate::support::*;

struct Counter {
    frames: u32,
    marker: NodeId,
}

impl Counter {
    fn new(cx: &mut Context) -> GameResult<Self> {
        Ok(Self { frames: 0, marker: cx.scene.add(Node::new().running(MoveBy::new(10.0, (600.0, 0.0)))) })
    }
}

impl Screen for Counter {
    fn update(&mut self, _: &mut Context, _: f32) -> GameResult {
        self.frames += 1;
        Ok(())
    }

    fn exit(&mut self, cx: &mut Context) -> GameResult {
        Ok(cx.saves.store("exit", 1, &self.frames)?)
    }
}

fn frames_run(game: &mut Headless) -> u32 {
    let before = game.screen::<Counter>().unwrap().frames;
    game.step_frames(3).unwrap();
    game.screen::<Counter>().unwrap().frames - before
}

fn is_loud(game: &mut Headless) -> bool {
    game.listen(0.1);
    game.listen(0.1).iter().any(|frame| frame[0] > 0.1)
}

fn hum(game: &mut Headless) {
    game.context().audio.play_music(Sound::from_samples(8000, vec![[0.5; 2]; 8000]).unwrap(), 0.0);
}

#[test]
fn each_change_is_told_once_and_in_the_order_that_they_nest() -> GameResult {
    let (mut game, told) = (App::new("Test").headless(Counter::new)?, Rc::new(RefCell::new(Vec::new())));
    let log = told.clone();
    game.context().add_lifecycle_listener("log", |_, _| -> GameResult { Err("it has been replaced".into()) });
    game.context().add_lifecycle_listener("log", move |cx, change| {
        log.borrow_mut().push((change, cx.window.is_focused(), cx.window.is_hidden()));
    });
    game.lose_focus();
    for change in [FocusLost, Suspending, Suspending, Resumed, Closing, Closing, Hidden] {
        game.go_through(change)?;
    }
    let away = [(FocusLost, false, false), (Hidden, false, true), (Suspending, false, true)];
    let back = [(Resumed, false, true), (Shown, false, false), (FocusGained, true, false), (Closing, true, false)];
    assert_eq!(*told.borrow(), [&away[..], &back].concat());
    assert!(game.has_quit() && game.context().saves.version("exit")?.is_some());
    Ok(())
}

#[test]
fn a_game_runs_on_while_the_player_is_away_unless_it_is_suspended_or_asks_to_pause() -> GameResult {
    for pauses in [false, true] {
        let app = if pauses { App::new("Test").pause_when_away() } else { App::new("Test") };
        let mut game = app.headless(Counter::new)?;
        hum(&mut game);
        for (away, back) in [(FocusLost, FocusGained), (Hidden, Shown), (Suspending, Resumed)] {
            let (marker, runs) = (game.screen::<Counter>().unwrap().marker, !pauses && away != Suspending);
            let before = game.scene()[marker].position;
            game.go_through(away)?;
            assert_eq!((is_loud(&mut game), frames_run(&mut game) == 3), (runs, runs), "{away:?}");
            assert_eq!(game.scene()[marker].position != before, runs, "{away:?}");
            game.turn_wheel((0.0, 1.0));
            game.go_through(back)?;
            assert_eq!(game.context().input.wheel() != Vec2::ZERO, runs, "{away:?}");
            assert_eq!((is_loud(&mut game), frames_run(&mut game)), (true, 3), "{back:?}");
        }
    }
    Ok(())
}

#[test]
fn a_bus_that_the_game_has_paused_stays_so_after_a_suspension() -> GameResult {
    let mut game = game();
    hum(&mut game);
    game.context().audio.pause_bus(Bus::MUSIC);
    [Suspending, Resumed].into_iter().try_for_each(|change| game.go_through(change))?;
    assert!(!is_loud(&mut game));
    Ok(())
}

#[test]
fn a_screen_saves_itself_from_under_the_pause_menu_that_it_has_asked_for() -> GameResult {
    let mut game = App::new("Test").headless(Counter::new)?;
    game.context().add_lifecycle_listener_on("save", |counter: &mut Counter, cx, change| match change {
        FocusLost => cx.overlay(|_| Ok(Witness::default())),
        Suspending => cx.saves.store("place", 1, &cx.scene[counter.marker].position.x.round()).unwrap(),
        _ => {}
    });
    game.step_frames(30)?;
    game.go_through(Suspending)?;
    assert!(game.screen::<Witness>().is_some() && game.scene().is_empty());
    assert_eq!(game.context().saves.load("place", 1)?, Some(30.0));
    Ok(())
}

#[test]
fn an_error_of_a_listener_is_not_lost() {
    let mut game = game();
    game.context().add_lifecycle_listener("fail", |_, change| -> GameResult { Err(format!("{change:?}").into()) });
    game.lose_focus();
    assert_eq!(game.failure(), "FocusLost");
    assert_eq!(game.go_through(Closing).unwrap_err().to_string(), "Closing");
}

#[test]
fn a_listener_that_is_removed_is_told_nothing() -> GameResult {
    let mut game = game();
    game.context().add_lifecycle_listener("fail", |_, _| -> GameResult { Err("it was told".into()) });
    assert!(game.context().remove_lifecycle_listener("fail") && !game.context().remove_lifecycle_listener("fail"));
    game.go_through(Closing)
}

#[test]
fn what_is_pinned_or_fills_the_screen_keeps_to_the_safe_area_on_every_screen() -> GameResult {
    for (fit, expected) in [
        (Fit::Expand, Rect::new((5.0, -30.0), (320.0, 490.0))),
        // The bars already take all of the top's inset, and some of the bottom's.
        (Fit::Letterbox, Rect::new((5.0, 0.0), (320.0, 480.0))),
    ] {
        let mut game = App::new("Test").size((320.0, 480.0)).fit(fit).headless(|_| Ok(()))?;
        game.resize(640, 1160);
        game.set_insets([10, 0, 80, 40]);
        for _ in 0..2 {
            let (hud, scene) = (game.scene().hud(), game.scene());
            let corner = scene.add_child(hud, Sprite::solid((9.0, 9.0)).with(Pinned::new((0.0, 1.0), 2.0)));
            let page = scene.add_child(hud, Flex::column().fills_screen(true).with(Pinned::new((0.5, 0.5), 0.0)));
            game.step_frames(1)?;
            let scene = game.scene();
            assert_eq!((scene.safe_bounds(), scene.layout_size(page)), (expected, expected.size()), "{fit:?}");
            assert_eq!(scene[corner].position, vec2(7.0, expected.max.y - 2.0));
            game.context().push(|_| Ok(()));
            game.step_frames(1)?;
        }
        // A keyboard, and then insets that leave nothing.
        game.set_insets([0, 0, 0, 500]);
        assert_eq!(game.scene().safe_bounds().min.y, 200.0);
        game.set_insets([u32::MAX, 9000, 9000, u32::MAX]);
        assert_eq!(game.scene().safe_bounds().size(), Vec2::ZERO);
    }
    Ok(())
}

#[test]
fn only_links_to_the_web_and_to_mail_are_opened() {
    let mut game = game();
    let good = ["https://example.org/?a=1&b=%20", "HTTP://example.org", "mailto:bees@example.org"];
    good.iter().for_each(|url| game.context().open_url(url).unwrap());
    for url in
        ["file:///bin/sh", "calc.exe", "javascript:1", "--help", "https://a b", "https://a\"", "http://a\n", "é", ""]
    {
        assert!(game.context().open_url(url).unwrap_err().to_string().contains("must"), "{url}");
    }
    assert_eq!(game.requested_urls(), good);
}

#[test]
fn a_game_with_no_window_is_in_english_unless_it_is_told() -> GameResult {
    let language = |app: App| Ok::<_, GameError>(app.headless(|_| Ok(()))?.context().language().to_owned());
    assert_eq!([language(App::new("Test"))?, language(App::new("Test").language("pt-BR"))?], ["en", "pt-BR"]);
    Ok(())
}

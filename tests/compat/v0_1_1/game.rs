//! Systems, the game's life, rebinding, gamepads and sounds on nodes.

use multiplane::*;

use super::{app, dot, note, notes, stage};

#[test]
fn systems_run_by_stage() -> GameResult {
    let mut game = app().fixed_step(1.0 / 60.0).headless(|_| Ok(()))?;
    for (name, stage) in [("late", Stage::Late), ("visuals", Stage::Visuals), ("update", Stage::Update), ("fixed", Stage::Fixed)] {
        game.context().add_system(name, stage, move |cx, _| note(cx, name));
    }
    game.step_frames(1)?;
    assert!(game.context().remove_system("update"));
    game.step_frames(1)?;
    assert_eq!(notes(&mut game), "fixed update visuals late fixed visuals late");
    let cx = game.context();
    assert_eq!(cx.frame_time() * cx.scene.rate(cx.scene.root()), 1.0 / 60.0);
    Ok(())
}

#[test]
fn a_game_hears_of_its_comings_and_goings() -> GameResult {
    let mut game = app().pause_when_away().app_id("org.example.compat").language("pt-BR").headless(|cx| {
        cx.window.title = "Renamed".into();
        cx.window.icon = Some(dot());
        cx.window.cursor = Cursor::Image(dot(), Vec2::ZERO);
        (cx.window.min_size, cx.window.resizable) = (vec2(100.0, 100.0), false);
        (cx.window.vsync, cx.window.max_fps, cx.window.orientation) = (false, Some(30), ScreenOrientation::Landscape);
        cx.add_lifecycle_listener("note", |cx, change| note(cx, format!("{change:?}")));
        cx.add_system("note", Stage::Update, |cx, _| note(cx, "frame"));
        Ok(())
    })?;
    for change in [Lifecycle::FocusLost, Lifecycle::FocusGained, Lifecycle::Suspending, Lifecycle::Resumed] {
        game.go_through(change)?;
        game.step_frames(1)?;
    }
    assert_eq!(notes(&mut game), "FocusLost FocusGained frame FocusLost Hidden Suspending Resumed Shown FocusGained frame");
    let cx = game.context();
    assert!(cx.language() == "pt-BR" && cx.window.is_focused() && !cx.window.is_hidden() && cx.window.pauses_when_away);
    assert!(cx.open_url("https://example.org/").is_ok() && cx.open_url("file:///").is_err());
    assert_eq!(game.requested_urls(), ["https://example.org/"]);
    Ok(())
}

#[test]
fn a_name_is_rebound_to_the_next_button() -> GameResult {
    let mut game = stage();
    game.context().input.bind("jump", Key::Space).bind("jump", Key::W).unbind_button("jump", Key::W);
    let before: Bindings = game.context().input.all_bindings();
    game.context().wait_for_button(|cx, button| _ = cx.input.rebind("jump", Key::Space, button));
    game.tap(Key::J);
    game.step_frames(1)?;
    game.press(Key::J);
    game.step_frames(1)?;
    assert!(game.context().input.held("jump"));
    assert_eq!(game.context().input.vector([Key::H, Key::J, Key::K, Key::L]), Vec2::X);
    assert!(!game.context().input.restore_bindings(&before).held("jump"));
    Ok(())
}

#[test]
fn gamepads_come_and_go() -> GameResult {
    let mut game = stage();
    game.context().add_system("pads", Stage::Update, |cx, _| {
        let input = &cx.input;
        let pads = [Vec::from_iter(input.gamepads()), input.just_connected().collect(), input.just_disconnected().collect()];
        note(cx, format!("{pads:?}"));
    });
    game.connect_pad(2);
    game.step_frames(2)?;
    game.disconnect_pad(2);
    game.step_frames(1)?;
    assert_eq!(notes(&mut game), "[[2], [2], []] [[2], [], []] [[], [], [2]]");
    Ok(())
}

#[test]
fn a_sound_on_a_node_is_heard_from_its_side() -> GameResult {
    let mut game = stage();
    game.listen(0.0);
    let cx = game.context();
    let hum = Sound::from_samples(48_000, [[0.5; 2]; 480])?.looping(true).range(400.0).max_voices(2);
    let (bee, ear) = (cx.scene.add(Node::new().at((200.0, 0.0)).running(PlaySound::from_node(hum.clone()))), cx.scene.add(Node::new()));
    cx.set_audio_listener(Some(ear));
    let loudness = |game: &mut Headless| game.step_frames(2).map(|()| *game.listen(0.3).last().unwrap());
    let [left, right] = loudness(&mut game)?;
    assert!(left < right && right < 0.5, "{left} {right}");
    game.context().audio.pause_bus(Bus::EFFECTS);
    assert_eq!(loudness(&mut game)?, [0.0; 2]);
    game.context().audio.resume_bus(Bus::EFFECTS);
    game.context().scene.remove(bee);
    game.context().play_from(ear, hum);
    let [left, right] = loudness(&mut game)?;
    assert!((left - 0.5).abs() < 1e-3 && left == right);
    Ok(())
}

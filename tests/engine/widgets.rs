use multiplane::Headless;
use multiplane::prelude::*;

use crate::made::game_with;
use crate::support::*;

/// Notes what its widgets report, and the input that gets past them.
#[derive(Default)]
struct Menu(String);

impl Screen for Menu {
    fn update(&mut self, cx: &mut Context, _: f32) -> GameResult {
        self.0.extend(cx.input.first_pressed().map(|button| format!("{button} ")));
        self.0.extend(cx.input.touches().filter(|touch| touch.began).map(|_| "touch "));
        self.0.extend(cx.input.released(Pointer::Primary).then_some("up "));
        Ok(())
    }
}

/// Widgets of 220x40, whose middles are at x = 160 and y = 315, 265, 215 and 165.
fn menu() -> Headless {
    let set_up = |cx: &mut Context| {
        let widgets = [
            Widget::button_on("Go", |menu: &mut Menu, _, _| menu.0 += "go "),
            Widget::button_on("No", |menu: &mut Menu, _, _| menu.0 += "no ").enabled(false),
            Widget::toggle_on("On", false, |menu: &mut Menu, _, _, on| menu.0 += &format!("{on} ")),
            Widget::slider_on("Level", 0.5, |menu: &mut Menu, _, _, value| menu.0 += &format!("{value:.1} ")),
        ];
        cx.scene.add_child(cx.scene.hud(), Layout::column(10.0).with(Pinned::new((0.5, 0.5), 0.0)).children(widgets));
        Ok(Menu::default())
    };
    App::new("Menu").size((320.0, 480.0)).headless(set_up).unwrap()
}

fn after(game: &mut Headless, input: impl FnOnce(&mut Headless)) -> String {
    input(game);
    game.step(0.01).unwrap();
    std::mem::take(&mut game.screen_mut::<Menu>().unwrap().0)
}

#[test]
fn keys_and_gamepads_work_the_menu_and_the_rest_gets_through() {
    let game = &mut menu();
    let buttons: [multiplane::Button; 11] = [
        Key::Enter.into(),
        Key::Right.into(),
        Pad::Down.into(),
        Pad::South.into(),
        Key::Tab.into(),
        Key::Left.into(),
        Pad::LeftStickLeft.into(),
        Key::X.into(),
        Key::Down.into(),
        Key::Space.into(),
        Key::Up.into(),
    ];
    assert_eq!(buttons.map(|button| after(game, |game| game.tap(button))).concat(), "go Right true 0.4 0.3 X go ");
    game.press(Key::Right);
    game.steps(5, 0.125);
    assert_eq!(after(game, |game| game.release(Key::Right)), "0.4 0.5 ");
}

#[test]
fn a_pointer_presses_on_release_and_drags_a_slider() {
    let game = &mut menu();
    assert_eq!(
        [315.0, 265.0, 215.0, 20.0].map(|y| after(game, |game| game.click((160.0, y)))).concat(),
        "go true PointerPrimary up "
    );
    for (from, to, expected) in [((160.0, 315.0), (160.0, 20.0), ""), ((178.0, 165.0), (999.0, 0.0), "0.2 1.0 ")] {
        game.move_pointer(from);
        let reports = after(game, |game| game.press(Pointer::Primary)) + &after(game, |game| game.move_pointer(to));
        assert!(!game.context().input.held(Pointer::Primary));
        assert_eq!(reports + &after(game, |game| game.release(Pointer::Primary)), expected);
    }
}

#[test]
fn a_second_finger_presses_a_button_while_the_first_plays() {
    let game = &mut menu();
    assert_eq!(after(game, |game| game.touch(1, (9.0, 9.0))), "PointerPrimary touch ");
    assert_eq!(after(game, |game| game.touch(2, (160.0, 315.0))) + &after(game, |game| game.lift(2)), "go ");
    assert!(game.context().input.held(Pointer::Primary));
}

#[test]
fn rows_and_columns_nest_and_close_up_round_what_is_hidden() {
    let mut game = game();
    let bar = |width: f32, height: f32| Sprite::solid((width, height)).anchor((0.2, 0.9));
    let row = Layout::row(2.0).children([bar(10.0, 4.0), bar(50.0, 50.0).visible(false), bar(20.0, 8.0)]);
    game.scene().add(Layout::column(1.0).anchor((0.0, 0.0)).at((100.0, 100.0)).child(row).child(bar(6.0, 6.0)));
    game.step(0.1).unwrap();
    drawn(&mut game)
        .into_iter()
        .zip([(105.0, 111.0), (122.0, 111.0), (103.0, 103.0)])
        .for_each(|(got, expected)| assert_near(got, expected, 1e-4));
}

#[test]
fn a_cancelled_touch_and_a_faded_menu_press_nothing() {
    let game = &mut menu();
    assert_eq!(after(game, |game| game.touch(2, (160.0, 315.0))) + &after(game, |game| game.cancel_touch(2)), "");
    let hud = game.scene().hud();
    game.scene()[hud].opacity = 0.0;
    assert_eq!(after(game, |game| game.tap(Key::Space)), "Space ");
}

#[test]
fn a_widget_that_is_replaced_or_removed_leaves_nothing_behind() {
    let game = &mut menu();
    let (first, count) = (game.scene().focus().unwrap(), game.scene().len());
    after(game, |game| _ = game.scene().insert_part(first, Widget::button("Stop", |_, _| ())));
    assert_eq!(game.scene().len(), count);
    after(game, |game| _ = game.scene().remove_part::<Widget>(first));
    assert_eq!(game.scene().children(first).count(), 0);
}

#[test]
fn two_fingers_close_a_menu_once() -> GameResult {
    let mut game = game_with((400.0, 400.0), vec![]);
    game.context().overlay(|cx| {
        let buttons = ["Resume", "Close"].map(|text| Widget::button(text, |cx, _| cx.pop()));
        cx.scene.add(Layout::column(8.0).children(buttons).at((200.0, 200.0)));
        Ok(())
    });
    game.step_frames(3)?;
    game.touch(1, (200.0, 224.0));
    game.touch(2, (200.0, 176.0));
    game.step_frames(3)?;
    game.lift(1);
    game.lift(2);
    game.step_frames(2)?;
    assert!(!game.has_quit());
    Ok(())
}

#[test]
fn a_double_tap_or_press_does_not_work_a_button_that_has_not_come_in() -> GameResult {
    let transitions =
        [Transition::fade(1.2), Transition::cross_fade(1.2), Transition::slide(1.2, Vec2::X), Transition::zoom(1.2)];
    let presses: [fn(&mut multiplane::Headless); 2] = [|game| game.click((200.0, 200.0)), |game| game.tap(Key::Enter)];
    for (transition, press) in transitions.into_iter().flat_map(|it| presses.map(|press| (it.clone(), press))) {
        let mut game = game_with((400.0, 400.0), vec![]);
        game.context().transition(transition.clone()).push(|cx| {
            cx.scene.add(Widget::button("Quit", |cx, _| cx.quit()).at((200.0, 200.0)));
            Ok(())
        });
        for (frames, is_pressed) in [(8, false), (70, true)] {
            game.step_frames(frames)?;
            press(&mut game);
            game.step_frames(2)?;
            assert_eq!(game.has_quit(), is_pressed, "{transition:?}");
        }
    }
    Ok(())
}

#[test]
fn an_idle_menu_reuses_its_draw_list() -> GameResult {
    use multiplane::internals::{FastPath, fast_path_uses};

    let mut game = game_with((400.0, 400.0), vec![]);
    game.context().scene.add(Layout::column(8.0).child(Widget::button("Play", |_, _| ())).at((200.0, 200.0)));
    for _ in 0..20 {
        game.step_frames(1)?;
        game.draw_stats()?;
    }
    assert!(fast_path_uses(game.scene(), FastPath::ReusedDrawList) >= 17);
    Ok(())
}

#[test]
fn a_tap_on_a_button_that_is_coming_in_does_not_reach_the_game_behind_it() -> GameResult {
    struct Counter;
    impl Screen for Counter {
        fn update(&mut self, cx: &mut Context, _: f32) -> GameResult {
            if cx.input.pressed(Pointer::Primary) {
                cx.quit();
            }
            Ok(())
        }
    }
    for (point, is_seen) in [((200.0, 200.0), false), ((10.0, 10.0), true)] {
        let mut game = game_with((400.0, 400.0), vec![]);
        game.context().transition(Transition::cross_fade(1.2)).push(|cx| {
            cx.scene.add(Widget::button("Play", |_, _| ()).at((200.0, 200.0)));
            Ok(Counter)
        });
        game.step_frames(8)?;
        game.click(point);
        game.step_frames(2)?;
        assert_eq!(game.has_quit(), is_seen);
    }
    Ok(())
}

#[test]
fn a_press_on_a_slider_s_text_does_not_hold_the_focus_and_a_replaced_widget_is_not_pressed() {
    let game = &mut menu();
    game.move_pointer((70.0, 165.0));
    after(game, |game| game.press(Pointer::Primary));
    after(game, |game| game.move_pointer((160.0, 315.0)));
    after(game, |game| game.release(Pointer::Primary));
    assert_eq!(after(game, |game| game.tap(Key::Enter)), "go ");

    after(game, |game| game.press(Pointer::Primary));
    let first = game.scene().focus().unwrap();
    game.scene().insert_part(first, Widget::button("Quit", |cx, _| cx.quit()));
    after(game, |game| game.release(Pointer::Primary));
    assert!(!game.has_quit());
}

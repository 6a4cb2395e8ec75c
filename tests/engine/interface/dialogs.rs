use multiplane::prelude::*;
use multiplane::{Flex, Modal, ScrollView, Shield, TextField};

use super::{Log, Player, showing};
use crate::support::*;

fn menu(log: &Log) -> NodeBuilder {
    Flex::column().children(["play", "delete"].map(|name| log.button(name).name(name))).at((160.0, 260.0))
}

#[test]
fn a_click_does_not_go_through_a_shield_and_nor_does_a_key() {
    struct Gem;
    impl Part for Gem {}
    let (game, _, log) = &mut showing(menu);
    let gem = game.scene().add(Sprite::solid((320.0, 480.0)).with(Gem).at((160.0, 240.0)));
    let shield = game.add(Sprite::solid((200.0, 40.0)).with(Shield::new()).at((160.0, 240.0)));
    game.click_at((160.0, 240.0));
    game.click_at((70.0, 240.0));
    game.keys([Key::Down, Key::Enter]);
    assert_eq!((log.take(), game.scene().pick_with::<Gem>((70.0, 240.0))), ("".into(), None));
    game.click_at((160.0, 280.0));
    game.scene()[shield].opacity = 0.0;
    game.click_at((160.0, 240.0));
    assert_eq!((log.take(), game.scene().pick_with::<Gem>((70.0, 240.0))), ("play delete".into(), Some(gem)));
}

#[test]
fn a_pick_gives_the_games_node_and_not_what_the_engine_has_added_to_show_it() {
    let (game, field, _) = &mut showing(|_| TextField::new("Bee").size((200.0, 40.0)).at((160.0, 420.0)));
    let rows = [100.0, 400.0].map(|height| Sprite::solid((20.0, height)));
    let view = game.add(ScrollView::vertical((200.0, 200.0)).children(rows).at((160.0, 200.0)));
    game.frames(1);
    let (on_text, on_back, beside_rows, on_thumb) = ((80.0, 420.0), (250.0, 420.0), (225.0, 200.0), (256.0, 290.0));
    assert_eq!([on_text, on_back].map(|point| game.scene().pick(point)), [Some(*field); 2]);
    assert_eq!([beside_rows, on_thumb].map(|point| game.scene().pick(point)), [Some(view); 2]);
    assert_eq!(game.scene().pick((5.0, 5.0)), None);
    let dialog = game.add(Sprite::solid((50.0, 50.0)).with(Modal::new()).at((160.0, 240.0)));
    assert_eq!(game.scene().pick((5.0, 5.0)), Some(dialog));
}

#[test]
fn a_modal_keeps_the_pointer_and_the_focus_and_hands_that_back() {
    let (game, _, log) = &mut showing(menu);
    let dialog = |names: [&str; 2], y: f32| {
        let buttons = names.map(|name| log.button(name).name(name));
        Flex::row().padding(20.0).with(Modal::new()).with(log.listener("")).children(buttons).at((160.0, y))
    };
    game.keys([Key::Down]);
    let first = game.add(dialog(["yes", "no"], 100.0));
    game.keys([Key::Up, Key::Tab, Key::Tab, Key::Right]);
    assert_eq!((game.focused(), log.take()), ("no".into(), "game:Up".into()));
    game.flick((160.0, 240.0), (160.0, 240.0), 1);
    game.flick((160.0, 135.0), (160.0, 135.0), 1);
    game.keys([Pad::East]);
    assert_eq!(log.take(), "Dismiss Press Release Tap Dismiss");

    let second = game.add(dialog(["sure", "stop"], 400.0));
    let no = game.place("no");
    game.flick(no, no, 1);
    game.keys([Key::Enter]);
    assert_eq!(log.take(), "Dismiss sure");
    game.scene().remove(second);
    game.frames(1);
    assert_eq!(game.focused(), "no");
    game.scene()[first].visible = false;
    game.keys([Key::Enter]);
    assert_eq!(log.take(), "delete");
}

#[test]
fn a_dialog_that_opens_stops_the_presses_that_are_under_way() {
    let (game, _, log) = &mut showing(menu);
    game.add(Widget::button("open", |cx, _| cx.scene.add(Modal::new())).at((160.0, 100.0)));
    for (finger, y) in [(1, 100.0), (2, 240.0), (3, 280.0)] {
        game.touch(finger, (160.0, y));
    }
    game.frames(1);
    game.lift(1);
    game.lift(2);
    game.frames(1);
    game.lift(3);
    game.frames(1);
    assert_eq!(log.take(), "");
}

#[test]
fn any_button_can_be_waited_for_whatever_the_widgets_would_take() {
    let (game, _, log) = &mut showing(menu);
    let wait = |game: &mut multiplane::Headless| {
        let log = log.clone();
        game.context().wait_for_button(move |_, button| log.push(format!("got:{button}")));
    };
    for button in [Key::Space.into(), Key::Enter.into(), Key::Down.into(), multiplane::Button::Pad(Pad::South)] {
        wait(game);
        game.press(button);
        game.type_text(" ");
        game.frames(60);
        game.release(button);
        assert_eq!((log.take(), game.focused()), (format!("got:{button}"), "play".into()));
    }
    wait(game);
    game.flick((160.0, 280.0), (160.0, 280.0), 3);
    wait(game);
    assert!(game.context().stop_waiting_for_button());
    game.keys([Key::Enter]);
    assert_eq!(log.take(), "got:PointerPrimary play");
}

#[test]
fn the_focus_comes_back_after_dialogs_that_follow_or_outlast_one_another() {
    for removes_first_at_once in [true, false] {
        let (game, _, log) = &mut showing(menu);
        let dialog = || Flex::row().with(Modal::new()).child(log.button("yes"));
        game.keys([Key::Down]);
        let first = game.add(dialog());
        if removes_first_at_once {
            game.scene().remove(first);
        }
        let second = game.add(dialog());
        game.scene().remove(first);
        game.frames(1);
        assert_eq!(game.scene().modal(), Some(second));
        game.scene().remove(second);
        game.frames(1);
        assert_eq!(game.focused(), "delete");
    }
}

#[test]
fn the_focus_stays_on_what_is_disabled_and_goes_to_a_neighbour_of_what_is_removed() {
    let (game, _, log) =
        &mut showing(|log| Flex::column().children(["a", "b", "c", "d"].map(|it| log.button(it).name(it))));
    game.keys([Key::Up]);
    let last = game.named("d");
    game.scene().change(last, |widget: &mut Widget| widget.enabled = false);
    game.keys([Key::Enter]);
    assert_eq!((log.take(), game.focused()), ("".into(), "d".into()));
    game.scene().remove(last);
    game.frames(1);
    assert_eq!(game.focused(), "c");
}

#[test]
fn no_button_of_the_mouse_passes_a_dialog_and_two_fingers_dismiss_it_once() {
    let (game, _, log) = &mut showing(|log| Sprite::solid((50.0, 50.0)).with(Modal::new()).with(log.listener("")));
    game.move_pointer((200.0, 200.0));
    game.keys([Pointer::Secondary, Pointer::Middle]);
    game.move_pointer((5.0, 5.0));
    game.keys([Pointer::Secondary]);
    [1, 2].into_iter().for_each(|finger| game.touch(finger, (200.0, 200.0)));
    game.frames(1);
    [1, 2].into_iter().for_each(|finger| game.lift(finger));
    game.frames(1);
    assert_eq!(log.take(), "HoverStart RightClick HoverEnd Dismiss");
}

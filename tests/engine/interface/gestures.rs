use std::cell::Cell;
use std::rc::Rc;

use multiplane::prelude::*;
use multiplane::{Axis, Flex, Gesture, Headless, Interactive, Mask, ScrollView, Tooltip, View};

use super::{Log, Player, showing};
use crate::support::*;

/// From (110, 190) to (210, 290).
fn pad(listener: Interactive) -> NodeBuilder {
    Sprite::solid((100.0, 100.0)).with(listener).at((160.0, 240.0))
}

#[test]
fn taps_double_taps_and_long_presses() {
    let (game, _, log) = &mut showing(|log| pad(log.listener("")));
    let mut press = |frames: u32, wait: u32| {
        game.flick((160.0, 240.0), (161.0, 240.0), frames);
        game.frames(wait);
        log.take()
    };
    assert_eq!(press(5, 5), "Press Release Tap");
    assert_eq!(press(5, 5), "Press Release Tap DoubleTap");
    assert_eq!(press(29, 30), "Press Release Tap");
    assert_eq!(press(5, 5), "Press Release Tap");
    assert_eq!(press(30, 5), "Press LongPress Release");
}

#[test]
fn hover_starts_and_ends_when_the_mouse_or_the_node_moves() {
    let (game, id, log) =
        &mut showing(|log| pad(log.listener("")).child(Sprite::solid((9.0, 9.0)).with(log.listener("inner:"))));
    game.move_pointer((160.0, 240.0));
    game.frames(2);
    assert_eq!(log.take(), "HoverStart inner:HoverStart");
    for (x, expected) in [(180.0, "inner:HoverEnd"), (300.0, "HoverEnd"), (180.0, "HoverStart")] {
        game.scene()[*id].position.x = x;
        game.frames(2);
        assert_eq!(log.take(), expected);
    }
    game.leave_window();
    game.frames(1);
    assert_eq!(log.take(), "HoverEnd");
}

#[test]
fn a_drag_s_deltas_follow_the_pointer_through_a_camera_and_a_view() {
    let mut game = game();
    let mover = Interactive::new(|cx, node, gesture| {
        if let Gesture::Drag { delta, .. } = gesture {
            cx.scene[node].position += delta;
        }
    });
    let id = game.scene().add(pad(mover));
    (game.scene().camera.zoom, game.scene().camera.rotation) = (2.0, 90.0);
    game.drag((160.0, 240.0), (160.0, 300.0));
    assert_eq!(game.scene().pick((160.0, 300.0)), Some(id));
    let moved = game.scene()[id].position;
    assert_near(moved, game.scene().camera.to_world((160.0, 300.0)), 0.01);

    game.add(View::new((80.0, 80.0)).follow(id).zoom(0.5).at((40.0, 40.0)));
    game.frames(2);
    game.pull((40.0, 40.0), (60.0, 40.0), 1);
    assert_near(game.scene()[id].position, moved + vec2(40.0, 0.0), 0.01);
}

#[test]
fn a_slider_works_through_a_view_and_nothing_is_pressed_through_a_mask() {
    let (game, _, log) =
        &mut showing(|log| Shape::circle(15.0).with(Mask::new()).child(log.button("masked")).at((160.0, 400.0)));
    game.click_at((200.0, 400.0));
    game.click_at((160.0, 400.0));
    let noted = log.clone();
    let slider = game.scene().add(Widget::slider("", 0.0, move |_, _, value| noted.push(value)).at((900.0, 900.0)));
    game.add(View::new((200.0, 100.0)).follow(slider).zoom(0.5).at((160.0, 100.0)));
    game.frames(2);
    game.click_at((182.5, 100.0));
    assert_eq!(log.take(), "game:click masked 0.75");
}

#[test]
fn the_root_hears_of_what_nothing_else_takes_and_the_game_still_does() {
    let (game, _, log) = &mut showing(|log| log.button("button").at((160.0, 400.0)));
    let (root, noted) = (game.scene().root(), log.clone());
    let screen = Interactive::new(move |_, _, gesture| match gesture {
        Gesture::Swipe(way) => noted.push(way),
        Gesture::Tap(at) => noted.push(format!("tap{at}")),
        _ => {}
    });
    game.scene().insert_part(root, screen);
    game.flick((200.0, 100.0), (100.0, 120.0), 6);
    game.flick((200.0, 100.0), (190.0, 200.0), 6);
    game.click_at((5.0, 6.0));
    assert_eq!(log.take(), "game:click [-1, 0] game:click [0, 1] tap[5, 6] game:click");
    game.drag((200.0, 100.0), (100.0, 100.0));
    game.flick((200.0, 400.0), (100.0, 400.0), 6);
    assert_eq!(log.take(), "game:click button", "a drag that rests is no swipe, and a button keeps its own");
}

#[test]
fn two_fingers_pinch_and_twist_and_do_not_tap() {
    let total = Rc::new(Cell::new((1.0, 0.0, Vec2::ZERO)));
    let (game, _, log) = &mut showing(|log| {
        let (total, log) = (total.clone(), log.clone());
        pad(Interactive::new(move |_, _, gesture| {
            let (zoom, turn, pan) = total.get();
            match gesture {
                Gesture::Pinch { factor, .. } => total.set((zoom * factor, turn, pan)),
                Gesture::Twist { degrees, .. } => total.set((zoom, turn + degrees, pan)),
                Gesture::Drag { delta, .. } => total.set((zoom, turn, pan + delta)),
                _ => log.push(super::name_of(gesture)),
            }
        }))
    });
    for frame in 0..=10 {
        let (share, middle) = (frame as f32 / 10.0, vec2(160.0 + 3.0 * frame as f32, 240.0));
        let arm = Vec2::from_angle(-share * std::f32::consts::FRAC_PI_2) * 20.0 * (1.0 + share);
        game.touch(1, middle + arm);
        game.touch(2, middle - arm);
        game.frames(1);
    }
    game.lift(1);
    game.lift(2);
    game.frames(1);
    let (zoom, turn, pan) = total.get();
    assert_near(vec2(zoom, turn), (2.0, 90.0), 1e-3);
    assert_near(pan, (30.0, 0.0), 1e-3);
    assert_eq!(log.take(), "Press DragStart DragEnd Release LetGo");
}

/// A card in a list at (100, 280), and a pile at (260, 100).
fn card_and_pile(log: &Log) -> NodeBuilder {
    let quiet = |prefix: &'static str| {
        let log = log.clone();
        Interactive::new(move |cx, node, gesture| {
            if let Gesture::DropOn(pile) = gesture {
                cx.scene.reparent(node, pile).unwrap();
            }
            if !matches!(gesture, Gesture::Drag { .. } | Gesture::HoverStart | Gesture::HoverEnd) {
                log.push(format!("{prefix}{}", super::name_of(gesture)));
            }
        })
    };
    let card = Sprite::solid((40.0, 40.0)).with(quiet("").draggable(true)).name("card");
    let list = ScrollView::vertical((60.0, 200.0))
        .bars(false)
        .child(card)
        .child(Sprite::solid((9.0, 900.0)))
        .at((100.0, 200.0));
    let pile = Flex::row().width(80.0).height(80.0).with(quiet("pile:").takes_drops(true)).at((260.0, 100.0));
    Node::new().child(list.name("list")).child(pile)
}

#[test]
fn a_card_is_carried_out_of_its_clip_and_glides_to_where_it_is_put() {
    let (game, _, log) = &mut showing(card_and_pile);
    let card = game.named("card");
    game.pull((100.0, 280.0), (200.0, 280.0), 4);
    game.touch(1, (280.0, 110.0));
    game.frames(20);
    assert_eq!((game.place("card"), game.scene()[card].position), (vec2(280.0, 110.0), Vec2::ZERO));
    assert_eq!((game.scene().pick((280.0, 110.0)), drawn(game).pop()), (Some(card), Some(vec2(280.0, 110.0))));
    assert_eq!(log.take(), "Press DragStart pile:DragEnter");
    game.lift(1);
    game.frames(1);
    assert_eq!(log.take(), "pile:DragLeave DragEnd Release LetGo DropOn pile:Receive");
    assert_near(game.place("card"), (280.0, 110.0), 1e-3);
    game.frames(30);
    assert_eq!(game.place("card"), vec2(240.0, 100.0));
}

#[test]
fn in_a_list_a_finger_scrolls_unless_it_first_holds_the_card() {
    let (game, _, log) = &mut showing(card_and_pile);
    game.drag((100.0, 270.0), (100.0, 280.0));
    assert_eq!((log.take(), game.place("card").round()), ("Press Release".into(), vec2(100.0, 290.0)));
    game.touch(1, (100.0, 280.0));
    game.frames(40);
    game.touch(1, (100.0, 180.0));
    game.frames(1);
    assert_eq!((log.take(), game.place("card").round()), ("Press LongPress DragStart".into(), vec2(100.0, 190.0)));
    game.lose_focus();
    game.frames(30);
    assert_eq!((log.take(), game.place("card").round()), ("DragEnd Release".into(), vec2(100.0, 290.0)));
}

#[test]
fn a_node_that_does_not_return_stays_where_it_is_let_go() {
    let (game, id, _) = &mut showing(|log| pad(log.listener("").draggable(true).returns(false)));
    game.drag((150.0, 240.0), (50.0, 40.0));
    assert_eq!([game.scene()[*id].position, game.scene().world_position(*id)], [vec2(60.0, 40.0); 2]);
}

#[test]
fn a_game_s_own_widget_has_the_focus_as_the_engine_s_do() {
    let (game, id, log) = &mut showing(|log| pad(log.listener("").focusable(true).steers(Axis::Horizontal)));
    game.add(log.button("button").at((160.0, 100.0)));
    game.keys([Pad::South, Pad::Left, Pad::Down, Pad::South, Pad::Up]);
    assert_eq!(log.take(), "FocusStart Tap Steer FocusEnd button FocusStart");
    game.touch(1, (160.0, 240.0));
    game.frames(1);
    game.scene().change(*id, |it: &mut Interactive| it.enabled = false);
    game.lift(1);
    game.frames(2);
    assert_eq!(log.take(), "Press Release");
}

#[test]
fn a_tooltip_shows_for_the_mouse_a_finger_and_keys_and_stays_on_the_screen() {
    let tip = |game: &mut multiplane::Headless, frames| {
        game.frames(frames);
        let found = game.scene().each::<Label>().find(|(.., label)| label.text.starts_with("Sells")).map(|(id, ..)| id);
        found.map(|id| game.scene().bounds(id))
    };
    let (game, _, log) = &mut showing(|log| {
        log.button("sell").size((40.0, 40.0)).with(Tooltip::new("Sells everything that you have")).at((300.0, 460.0))
    });
    game.add(log.button("other").at((160.0, 100.0)));
    game.move_pointer((300.0, 460.0));
    assert_eq!(tip(game, 25), None);
    let shown = tip(game, 10).unwrap();
    assert!(shown.max.x < 320.0 && shown.max.y < 440.0 && shown.max.y > 420.0, "{shown:?}");
    game.touch(1, (300.0, 460.0));
    assert_eq!(tip(game, 40), Some(shown));
    game.lift(1);
    assert_eq!((tip(game, 2), log.take()), (None, "".into()), "holding to read a tip does not press");
    game.keys([Key::Down]);
    assert_eq!(tip(game, 40), None);
    game.keys([Key::Up]);
    assert_eq!(tip(game, 40), Some(shown));
}

#[test]
fn escape_or_another_screen_ends_a_drag() {
    let ends: [fn(&mut multiplane::Headless); 2] =
        [|game| game.tap(Key::Escape), |game| game.context().overlay(|_| Ok(()))];
    for end in ends {
        let (game, _, log) = &mut showing(card_and_pile);
        game.pull((100.0, 280.0), (260.0, 280.0), 2);
        game.touch(1, (260.0, 100.0));
        game.frames(1);
        end(game);
        game.frames(30);
        game.lift(1);
        game.frames(1);
        assert_eq!(log.take(), "Press DragStart pile:DragEnter pile:DragLeave DragEnd Release");
        assert!(drawn(game).contains(&vec2(100.0, 280.0)));
    }
}

#[test]
fn a_carried_card_scrolls_a_list_by_its_end_and_is_not_dropped_through_a_button() {
    let (game, _, log) = &mut showing(card_and_pile);
    game.add(log.button("over").size((80.0, 80.0)).at((260.0, 100.0)));
    game.pull((100.0, 280.0), (150.0, 280.0), 2);
    game.touch(1, (100.0, 115.0));
    game.frames(60);
    let list = game.named("list");
    assert_near(game.scene().part::<ScrollView>(list).unwrap().offset(), (0.0, 150.0), 0.01);
    game.touch(1, (260.0, 100.0));
    game.frames(10);
    game.lift(1);
    game.frames(1);
    assert_eq!(log.take(), "Press DragStart DragEnd Release LetGo");
}

#[test]
fn a_node_on_a_scrolled_plane_stays_where_it_is_let_go() {
    let (game, id, _) = &mut showing(|log| {
        Parallax::new()
            .child(pad(log.listener("").draggable(true).returns(false)).with(Plane::ratio(0.5, 1.0)).name("it"))
    });
    game.scene().change(*id, |parallax: &mut Parallax| parallax.scroll_by((-200.0, 0.0)));
    game.flick((60.0, 240.0), (190.0, 240.0), 3);
    assert_near(game.place("it"), (190.0, 240.0), 0.01);
}

#[test]
fn what_starts_also_ends_when_a_gesture_opens_a_dialog() {
    let (game, _, log) = &mut showing(|log| log.button("first").at((160.0, 400.0)));
    let noted = log.clone();
    let opener = Interactive::new(move |cx, _, gesture| {
        noted.push(super::name_of(gesture));
        if let Gesture::Press(_) = gesture {
            cx.scene.add(multiplane::Modal::new());
        }
    });
    game.add(pad(opener.focusable(true)));
    game.click_at((160.0, 240.0));
    game.frames(1);
    assert_eq!(log.take(), "Press Release HoverStart FocusStart HoverEnd FocusEnd");
}

#[test]
fn only_a_drag_that_the_player_ends_is_let_go() {
    let endings: [fn(&mut Headless); 3] = [|game| game.lift(1), |game| game.cancel_touch(1), Headless::lose_focus];
    for (end, last) in endings.into_iter().zip([" LetGo", "", ""]) {
        let (game, _, log) = &mut showing(|log| Sprite::solid((60.0, 60.0)).with(log.listener("")).at((100.0, 100.0)));
        game.touch(1, (100.0, 100.0));
        game.frames(1);
        game.touch(1, (160.0, 100.0));
        game.frames(40);
        log.take();
        end(game);
        game.frames(1);
        assert_eq!(log.take(), format!("DragEnd Release{last}"));
    }
}

#[test]
fn a_test_can_click_on_a_widget_that_is_pinned_by_its_corner() -> GameResult {
    let (game, id, log) = &mut showing(|log| log.button("Go").with(Pinned::new((1.0, 0.0), 12.0)));
    game.frames(1);
    game.click_on(*id)?;
    game.frames(1);
    assert_eq!(log.take(), "Go");
    game.scene().remove(*id);
    assert!(game.click_on(*id).is_err());
    Ok(())
}

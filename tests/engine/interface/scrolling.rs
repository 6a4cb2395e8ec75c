use multiplane::prelude::*;
use multiplane::{Flex, Headless, Rows, ScrollView};

use super::{Log, Player, showing};
use crate::support::*;

/// 220x200, from (50, 100) to (270, 300). Its buttons are 40 tall, and named by their numbers.
fn list(log: &Log, count: usize) -> NodeBuilder {
    let buttons = (0..count).map(|at| log.button(&at.to_string()).name(&at.to_string()));
    ScrollView::vertical((220.0, 200.0)).children(buttons).at((160.0, 200.0))
}

fn view(game: &mut Headless, id: NodeId) -> &mut ScrollView {
    game.scene().part_mut(id).unwrap()
}

#[test]
fn a_press_that_turns_into_a_drag_scrolls_and_fires_nothing() {
    let (game, id, log) = &mut showing(|log| list(log, 20));
    game.drag((160.0, 120.0), (160.0, 250.0));
    assert_eq!((log.take(), view(game, *id).offset().round()), ("".into(), vec2(0.0, 130.0)));
    // A finger that wobbles still presses, and nothing outside the view can be pressed.
    game.flick((160.0, 290.0), (162.0, 294.0), 3);
    game.click_at((160.0, 320.0));
    assert_eq!(log.take(), "3 game:click");
    assert_eq!(game.scene().children(*id).count(), 20, "the bar is not among the children");
}

#[test]
fn a_fling_and_its_bounce_are_the_same_at_any_frame_rate() {
    // The first coasts to a stop, the second runs into the end, and the third is let go past the start.
    for (count, distance) in [(100, 150.0), (12, 150.0), (12, -80.0)] {
        let paths = [20, 60, 240].map(|rate: u32| {
            let (game, id, _) = &mut showing(|log| list(log, count));
            for frame in 0..=rate / 5 {
                game.touch(1, (160.0, 200.0 + distance * (5 * frame) as f32 / rate as f32));
                game.steps(1, 1.0 / rate as f32);
            }
            game.lift(1);
            game.steps(1, 1.0 / rate as f32);
            let sample = |_| {
                game.steps(rate / 20, 1.0 / rate as f32);
                view(game, *id).offset().y
            };
            ((0..80).map(sample).collect::<Vec<_>>(), view(game, *id).is_moving())
        });
        let (path, limit) = (&paths[0].0, count as f32 * 40.0 - 200.0);
        for (other, is_moving) in &paths {
            assert!(!is_moving && path.iter().zip(other).all(|(a, b)| (a - b).abs() < 0.1), "{path:?}\n{other:?}");
        }
        let (furthest, last) = (path.iter().copied().fold(f32::MIN, f32::max), path[79]);
        match (count, distance > 0.0) {
            (100, _) => assert!((last - (150.0 + 750.0 * 0.35)).abs() < 0.5, "{last}"),
            (_, true) => assert!(furthest > limit + 3.0 && last == limit, "{furthest}"),
            (_, false) => assert!((-40.0..-10.0).contains(&path[0]) && last == 0.0, "{path:?}"),
        }
    }
}

#[test]
fn a_press_stops_a_fling_and_does_nothing_else() {
    let (game, id, log) = &mut showing(|log| list(log, 100));
    game.flick((160.0, 120.0), (160.0, 280.0), 6);
    game.frames(5);
    game.click_at((160.0, 200.0));
    let stopped = view(game, *id).offset();
    game.frames(30);
    assert_eq!((log.take(), view(game, *id).offset()), ("".into(), stopped));
    game.click_at((160.0, 200.0));
    assert_ne!(log.take(), "");
}

#[test]
fn the_wheel_and_the_bar_scroll() {
    let (game, id, log) = &mut showing(|log| list(log, 20));
    game.move_pointer((160.0, 200.0));
    game.turn_wheel((0.0, -3.0));
    game.frames(60);
    assert_eq!((log.take(), view(game, *id).offset().round().y), ("".into(), 160.0));
    // The thumb is 50 long and has 150 to travel, so it is from 40 to 90 down.
    game.drag((266.0, 250.0), (200.0, 200.0));
    assert_eq!(view(game, *id).offset().round().y, 360.0);
    game.click_at((266.0, 101.0));
    assert_eq!((log.take(), view(game, *id).offset()), ("".into(), view(game, *id).max_offset()));
    game.move_pointer((10.0, 10.0));
    game.turn_wheel((0.0, 1.0));
    game.frames(1);
    assert_eq!(log.take(), "game:wheel");
}

#[test]
fn the_focus_is_scrolled_into_view_and_follows_a_view_that_is_scrolled() {
    let (game, id, log) = &mut showing(|log| list(log, 20));
    game.add(log.button("back").name("back").at((160.0, 70.0)));
    game.keys([Pad::Down; 7]);
    game.frames(60);
    assert_eq!((game.focused(), view(game, *id).offset().y), ("7".into(), 120.0));
    game.keys([Key::End]);
    game.frames(6);
    game.keys([Key::Enter]);
    assert_eq!(log.take(), "", "what has been scrolled away is not pressed");
    game.frames(60);
    game.keys([Key::End]);
    game.frames(60);
    game.keys([Key::Enter]);
    assert_eq!(log.take(), "15");
    game.keys([Key::Down; 5]);
    assert_eq!(game.focused(), "back");
    game.frames(60);
    game.keys([Key::Up]);
    assert_eq!(game.focused(), "19");
    let third = game.named("3");
    game.scene().set_focus(third);
    game.frames(60);
    assert_eq!((game.focused(), view(game, *id).offset().y), ("3".into(), 120.0));
}

#[test]
fn a_view_of_plain_text_takes_the_focus_so_that_keys_and_sticks_scroll_it() {
    let credits = ScrollView::vertical((200.0, 200.0)).child(Label::new("name\n".repeat(100))).at((160.0, 200.0));
    let (game, id, _) = &mut showing(|_| credits);
    assert_eq!(game.scene().focus(), Some(*id));
    game.keys([Key::Down, Key::Down, Key::Down, Key::PageDown]);
    game.frames(60);
    assert_eq!(view(game, *id).offset().round().y, 340.0);
    game.set_pad(0, Pad::RightStickUp, 0.5);
    game.frames(30);
    assert_eq!(view(game, *id).offset().round().y, 240.0);
}

#[test]
fn a_pager_of_lists_goes_by_the_direction_of_a_drag() {
    let (game, id, log) = &mut showing(|log| {
        let page = |name| Flex::column().child(list(log, 20).at(Vec2::ZERO).name(name));
        ScrollView::horizontal((220.0, 200.0)).paging(true).children(["a", "b", "c"].map(page)).at((160.0, 200.0))
    });
    let offsets = |game: &mut Headless| {
        let (a, b) = (game.named("a"), game.named("b"));
        [view(game, *id).offset().x, view(game, a).offset().y, view(game, b).offset().y].map(f32::round)
    };
    game.drag((160.0, 120.0), (180.0, 220.0));
    assert_eq!(offsets(game), [0.0, 100.0, 0.0]);
    game.drag((200.0, 200.0), (120.0, 220.0));
    assert_eq!(offsets(game), [0.0, 100.0, 0.0], "less than half a page springs back");
    game.flick((200.0, 200.0), (150.0, 205.0), 4);
    assert_eq!(view(game, *id).page(), 1);
    game.frames(60);
    game.drag((160.0, 120.0), (160.0, 160.0));
    assert_eq!((offsets(game), log.take()), ([220.0, 100.0, 40.0], "".into()));
    game.keys([Key::Right]);
    game.frames(60);
    assert_eq!((view(game, *id).page(), view(game, *id).page_count(), offsets(game)[0]), (2, 3, 440.0));
    view(game, *id).set_page(1);
    view(game, *id).size.x = 300.0;
    game.frames(1);
    assert_eq!(offsets(game)[0], 300.0);
}

#[test]
fn a_view_at_its_end_leaves_a_drag_to_the_one_round_it() {
    let (game, outer, _) = &mut showing(|log| {
        let inner = list(log, 6).at(Vec2::ZERO).name("inner");
        ScrollView::vertical((220.0, 200.0)).child(inner).child(Sprite::solid((10.0, 300.0))).at((160.0, 200.0))
    });
    let inner = game.named("inner");
    for expected in [[40.0, 0.0], [40.0, 60.0]] {
        game.drag((160.0, 200.0), (160.0, 260.0));
        assert_eq!([inner, *outer].map(|id| view(game, id).offset().y.round()), expected);
    }
}

#[test]
fn a_slider_in_a_list_moves_only_for_a_drag_along_it() {
    let (game, id, log) = &mut showing(|log| {
        let log = log.clone();
        let slider = Widget::slider("", 0.5, move |_, _, value| log.push(format!("{value:.1}")));
        ScrollView::vertical((220.0, 200.0)).child(slider).child(Sprite::solid((9.0, 900.0))).at((160.0, 200.0))
    });
    game.flick((88.0, 280.0), (223.0, 280.0), 1);
    game.drag((100.0, 270.0), (100.0, 290.0));
    assert_eq!((log.take(), view(game, *id).offset().round().y), ("0.9".into(), 20.0));
}

#[test]
fn a_game_can_scroll_to_the_end_of_what_it_has_just_added() {
    let (game, id, log) = &mut showing(|log| list(log, 6));
    game.scene().add_child(*id, log.button("new"));
    view(game, *id).set_offset(Vec2::INFINITY);
    game.frames(1);
    assert_eq!(view(game, *id).offset(), vec2(0.0, 80.0));
    game.scene().remove_children(*id);
    game.frames(1);
    assert_eq!(view(game, *id).offset(), Vec2::ZERO);
}

fn long_list(log: &Log, count: usize) -> NodeBuilder {
    let log = log.clone();
    let rows = Rows::new(count, 36.0, move |_, row| Ok(log.button(&row.to_string()).name(&row.to_string())));
    ScrollView::vertical((220.0, 200.0))
        .with(Flex::column().gap(4.0).padding_xy((10.0, 0.0)))
        .with(rows)
        .at((160.0, 200.0))
}

#[test]
fn a_long_list_has_only_the_rows_in_view_and_places_them_exactly() {
    for count in [100_000, 100_000_000] {
        let (game, id, log) = &mut showing(|log| long_list(log, count));
        game.keys([Key::End]);
        for _ in 0..120 {
            game.frames(1);
            assert!(game.scene().children(*id).count() <= 11);
        }
        game.pull((160.0, 200.0), (160.0, 189.75), 1);
        let last = (count - 1).to_string();
        assert_eq!((game.place(&last), game.size_of(&last)), (vec2(160.0, 107.75), vec2(200.0, 36.0)));
        game.cancel_touch(1);
        game.click_at((160.0, 110.0));
        assert_eq!(log.take(), last);
    }
}

#[test]
fn keys_outrun_a_long_list_and_the_focus_outlasts_its_refreshing() {
    let (game, id, log) = &mut showing(|log| long_list(log, 1000));
    game.add(log.button("back").name("back").at((160.0, 70.0)));
    game.keys([Key::Up]);
    assert_eq!(game.focused(), "back");
    game.keys([Key::Tab]);
    game.keys([Key::Down; 50]);
    game.frames(60);
    assert_eq!((game.focused(), game.place("50").y), ("50".into(), 122.0));
    let old = game.named("50");
    game.scene().change(*id, Rows::refresh);
    game.frames(1);
    assert!(!game.scene().contains(old) && game.focused() == "50");
    game.scene().change(*id, |rows: &mut Rows| rows.count = 3);
    game.frames(2);
    assert_eq!((game.focused(), game.scene().children(*id).count(), game.place("0").y), ("2".into(), 3, 282.0));
    game.scene().change(*id, |rows: &mut Rows| rows.count = 1000);
    game.scene().change(*id, |rows: &mut Rows| rows.scroll_to_row(500));
    game.frames(120);
    assert_eq!(game.place("500").y, 118.0);
    game.keys([Key::Tab]);
    assert_eq!(game.focused(), "back");
}

#[test]
fn an_error_of_a_row_ends_the_frame() {
    let mut game = game();
    game.scene()
        .add(ScrollView::vertical((99.0, 99.0)).with(Rows::new(5, 20.0, |cx, _| Ok(cx.assets.sprite("no.png")?))));
    assert!(game.failure().contains("no.png"));
}

#[test]
fn a_list_that_is_refreshed_on_every_frame_can_still_be_pressed_and_dragged() {
    let (game, id, log) = &mut showing(|log| long_list(log, 1000));
    let list = *id;
    game.context().add_system("live", multiplane::Stage::Update, move |cx, _| cx.scene.change(list, Rows::refresh));
    game.flick((160.0, 240.0), (160.0, 241.0), 5);
    game.drag((160.0, 150.0), (160.0, 240.0));
    assert_eq!((log.take(), view(game, list).offset().round().y), ("1".into(), 90.0));
}

#[test]
fn a_log_follows_its_end_unless_the_player_has_scrolled_back() {
    let (game, id, log) = &mut showing(|log| list(log, 2));
    view(game, *id).follows_end = true;
    let add = |game: &mut Headless, count| {
        (0..count).for_each(|_| _ = game.scene().add_child(*id, log.button("more")));
        game.frames(1);
        view(game, *id).offset().round().y
    };
    assert_eq!([add(game, 8), add(game, 1)], [200.0, 240.0]);
    game.drag((160.0, 250.0), (160.0, 200.0));
    assert_eq!(add(game, 1), 190.0);
}

#[test]
fn a_bar_covers_no_child_and_keys_pass_over_no_page() {
    let (game, _, log) = &mut showing(|log| list(log, 20));
    game.click_at((259.0, 280.0));
    assert_eq!((log.take(), game.size_of("0").x), ("0".into(), 210.0));

    let (game, id, _) = &mut showing(|log| {
        let pages = [log.button("a").into(), Label::new("only text").into(), log.button("c").name("c")];
        ScrollView::horizontal((220.0, 40.0)).paging(true).children(pages).at((160.0, 200.0))
    });
    for page in [1, 2] {
        game.keys([Key::Right]);
        game.frames(60);
        assert_eq!(view(game, *id).page(), page);
    }
    assert_eq!(game.focused(), "c");
}

#[test]
fn a_row_that_comes_back_disabled_keeps_the_focus() {
    let (game, id, log) = &mut showing(|log| {
        let log = log.clone();
        let row =
            move |_: &mut Context, row: usize| Ok(log.button(&row.to_string()).enabled(row >= log.0.borrow().len()));
        ScrollView::vertical((220.0, 200.0)).with(Rows::new(40, 40.0, row)).at((160.0, 200.0))
    });
    for key in [Key::Enter, Key::Enter, Key::Enter, Key::Down, Key::Enter] {
        game.frames(2);
        game.tap(key);
        game.frames(1);
        game.scene().change(*id, Rows::refresh);
    }
    assert_eq!(log.take(), "0 1");
}

use multiplane::Headless;
use multiplane::prelude::*;

use crate::support::*;

/// Notes its hooks in the shared state, each with the name of the node in its own scene.
struct Noted;

fn note(cx: &mut Context, hook: &str) -> GameResult {
    let name = cx.scene.children(cx.scene.root()).find_map(|node| cx.scene.name(node)).unwrap_or("?");
    *cx.shared.or_default::<String>() += &format!("{hook} {name}, ");
    Ok(())
}

impl Screen for Noted {
    fn enter(&mut self, cx: &mut Context) -> GameResult {
        note(cx, "enter")
    }

    fn resume(&mut self, cx: &mut Context) -> GameResult {
        note(cx, "resume")
    }

    fn exit(&mut self, cx: &mut Context) -> GameResult {
        note(cx, "exit")
    }
}

fn named(name: &'static str) -> impl FnOnce(&mut Context) -> GameResult<Noted> {
    move |cx| {
        cx.scene.add(Sprite::solid((2.0, 2.0)).name(name).at((10.0, 10.0)).running(MoveBy::new(100.0, (100.0, 0.0))));
        Ok(Noted)
    }
}

fn after(game: &mut Headless, change: impl FnOnce(&mut Context)) -> String {
    change(game.context());
    game.step(1.0).unwrap();
    game.context().shared.remove().unwrap_or_default()
}

#[test]
fn hooks_come_in_order_each_with_its_own_scene() {
    let game = &mut App::new("Stack").headless(named("a")).unwrap();
    assert_eq!(after(game, |cx| cx.push(named("b"))), "enter a, enter b, ");
    assert_eq!(after(game, |cx| cx.replace(named("c"))), "exit b, enter c, ");
    assert_eq!(after(game, Context::pop), "exit c, resume a, ");
    assert_eq!(after(game, |cx| cx.overlay(named("d"))), "enter d, ");
    assert_eq!(after(game, |cx| cx.replace_all(named("e"))), "exit d, exit a, enter e, ");
    after(game, |cx| cx.push(named("f")));
    assert_eq!(after(game, Context::quit), "exit f, exit e, ");
    assert_eq!(after(game, Context::pop), "");
}

#[test]
fn the_screen_under_an_overlay_is_drawn_but_frozen_and_under_a_push_is_not_drawn() {
    let game = &mut App::new("Stack").headless(named("a")).unwrap();
    after(game, |cx| cx.overlay(named("b")));
    game.steps(5, 1.0);
    assert_eq!(drawn(game), [vec2(11.0, 10.0), vec2(15.0, 10.0)]);
    after(game, |cx| cx.push(named("c")));
    assert_eq!(drawn(game), [vec2(10.0, 10.0)]);
}

#[test]
fn popping_the_last_screen_quits_and_a_failed_set_up_changes_nothing() {
    let game = &mut App::new("Stack").headless(named("a")).unwrap();
    game.context().push(|cx| Ok(cx.assets.sprite("gone.png").map(drop)?));
    assert!(game.failure().contains("gone.png") && game.scene().find("a").is_some());
    after(game, Context::pop);
    assert!(game.has_quit());
}

#[test]
fn screens_that_replace_each_other_without_end_do_not_hang() {
    fn again(cx: &mut Context) -> GameResult {
        *cx.shared.or_default::<u32>() += 1;
        cx.replace(again);
        Ok(())
    }
    let mut game = App::new("Loop").headless(again).unwrap();
    game.step(0.1).unwrap();
    assert_eq!(game.context().shared.get(), Some(&201u32));
}

#[test]
fn a_transition_can_be_asked_for_during_a_set_up() {
    let game = &mut App::new("Stack").headless(named("a")).unwrap();
    after(game, |cx| {
        cx.replace(|cx| {
            cx.transition(Transition::cross_fade(4.0)).replace(named("b"));
            Ok(())
        })
    });
    game.step(1.0).unwrap();
    assert_eq!(drawn(game).iter().filter(|middle| middle.y == 10.0).count(), 2);
}

#[test]
fn what_is_pinned_under_an_overlay_follows_a_resize() {
    let mut game = App::new("Stack").size((100.0, 100.0)).fit(multiplane::Fit::Expand).headless(|_| Ok(())).unwrap();
    let hud = game.scene().hud();
    game.scene().add_child(hud, Sprite::solid((2.0, 2.0)).with(Pinned::new((0.0, 0.0), 0.0)));
    after(&mut game, |cx| cx.overlay(|_| Ok(())));
    game.resize(300, 100);
    assert_eq!(drawn(&mut game), [vec2(1.0, 1.0)]);
}

#[test]
fn a_cross_fade_takes_more_passes_while_it_lasts() -> GameResult {
    let mut game = game();
    game.context().transition(Transition::cross_fade(1.0)).push(|cx| {
        cx.scene.add(Sprite::solid((10.0, 10.0)));
        Ok(())
    });
    let mut passes = Vec::new();
    for frames in [0, 30, 60] {
        game.step_frames(frames)?;
        game.draw_stats()?;
        passes.push(game.draw_stats().unwrap().passes);
    }
    assert!(passes[1] > 1 && passes[0] == 1 && passes[2] == 1, "{passes:?}");
    Ok(())
}

#[test]
fn a_resize_that_is_undone_under_an_overlay_leaves_the_camera_where_it_was() {
    let mut game = App::new("Stack").size((100.0, 100.0)).fit(multiplane::Fit::Expand).headless(|_| Ok(())).unwrap();
    game.scene().camera.bounds = Some(Rect::new((0.0, 0.0), (1000.0, 100.0)));
    after(&mut game, |cx| cx.overlay(|_| Ok(())));
    for width in [300, 100] {
        game.resize(width, 100);
        game.step_frames(1).unwrap();
    }
    after(&mut game, |cx| cx.pop());
    assert_eq!(game.scene().camera.position, vec2(50.0, 50.0));
}

//! Steering running actions, and the vocabulary that the cocos2d traces do not cover.

use multiplane::prelude::*;

use crate::support::{Calls, Shorthand, Witness, assert_near, game, playing};

fn right(duration: f32, x: f32) -> MoveBy {
    MoveBy::new(duration, (x, 0.0))
}

#[test]
fn seek_skips_callbacks_and_arms_the_later_ones_again() {
    let set = CallBlock::new(|cx, node| cx.scene[node].position.x = 500.0);
    let (mut game, node, id) = playing(Sequence::new((right(1.0, 100.0), set, right(1.0, 100.0))));
    game.steps(1, 1.5);
    assert_eq!(game.scene()[node].position.x, 550.0);
    game.scene().seek(id, 1.5);
    assert_eq!(game.scene()[node].position.x, 150.0);
    game.scene().seek(id, 0.5);
    assert_eq!((game.scene()[node].position.x, game.scene().progress(id)), (50.0, Some(0.25)));
    game.steps(1, 1.5);
    assert_eq!(game.scene()[node].position.x, 600.0);
    game.scene().seek(id, 0.0);
    assert_eq!((game.scene()[node].position.x, game.scene().is_running(id)), (600.0, false));
}

#[test]
fn seek_passes_over_a_removal() {
    let (mut game, node, id) = playing(Sequence::new((Delay::new(1.0), RemoveSelf, FadeOut::new(1.0))));
    game.scene().seek(id, 1.5);
    game.steps(1, 0.25);
    assert_eq!(game.scene()[node].opacity, 0.25);
}

#[test]
fn stop_leaves_things_as_they_are_and_finish_plays_them_out() {
    let calls = Calls::default();
    let action = Sequence::new((right(1.0, 100.0), calls.call(1), right(1.0, 100.0)));
    let (mut game, node, id) = playing(action.clone());
    game.steps(1, 0.5);
    game.scene().stop(id);
    game.steps(1, 5.0);
    assert_eq!((game.scene()[node].position.x, calls.take()), (50.0, vec![]));

    let id = game.scene().run(node, action);
    game.scene().pause(id);
    game.scene().finish(id);
    game.steps(1, 0.0);
    assert_eq!((game.scene()[node].position.x, calls.take(), game.scene().is_running(id)), (250.0, vec![1], false));

    let id = game.scene().run(node, right(1.0, 10.0).forever());
    game.steps(1, 1.5);
    game.scene().finish(id);
    assert_eq!((game.scene()[node].position.x, game.scene().is_running(id)), (270.0, false));
}

#[test]
fn stopping_a_blink_leaves_the_node_visible() {
    let (mut game, node, _) = playing(Blink::new(1.0, 1));
    game.steps(1, 0.25);
    assert!(!game.scene()[node].visible);
    game.scene().stop_all(node);
    assert!(game.scene()[node].visible && game.scene().actions(node).count() == 0);
}

#[test]
fn speeds_multiply_down_the_tree_and_a_pause_holds_a_subtree() {
    let (mut game, top, _) = playing(right(100.0, 100.0));
    let scene = game.scene();
    let (child, hud) = (scene.add_child(top, Node::new()), scene.add_child(scene.hud(), Node::new()));
    scene.set_speed(top, 2.0);
    let [id, _] = [child, hud].map(|node| scene.run(node, right(100.0, 100.0)));
    scene.set_speed(id, 3.0);
    let places = |game: &mut multiplane::Headless| {
        game.steps(1, 1.0);
        [top, child, hud].map(|node| game.scene()[node].position.x)
    };
    assert_eq!(places(&mut game), [2.0, 6.0, 1.0]);
    let root = game.scene().root();
    game.scene().pause(root);
    assert_eq!(places(&mut game), [2.0, 6.0, 2.0]);
    game.scene().resume(root);
    game.scene().reparent(child, root).unwrap();
    assert_eq!(places(&mut game), [4.0, 9.0, 3.0]);
    game.scene().pause(id);
    assert_eq!(places(&mut game), [6.0, 9.0, 4.0]);
    game.scene().set_speed(top, f32::NAN);
    assert!(game.failure().starts_with("set_speed: the speed is NaN"));
}

#[test]
fn ping_pong_retraces_what_has_no_reverse() {
    let out = Sequence::new((MoveTo::new(1.0, (100.0, 0.0)), Hide, FadeTo::new(1.0, 0.5)));
    assert!(out.reverse().unwrap_err().to_string().starts_with("FadeTo: it has no reverse"));
    let (mut game, node, id) = playing(out.ping_pong());
    for (x, opacity, visible) in [(50.0, 1.0, true), (100.0, 0.75, false), (100.0, 0.75, false), (50.0, 1.0, true)] {
        game.steps(1, 0.5);
        let now = game.scene()[node];
        assert_near(vec2(now.position.x, now.opacity), (x, opacity), 1e-4);
        assert_eq!(now.visible, visible);
        game.steps(1, 0.5);
    }
    assert_eq!((game.scene()[node], game.scene().is_running(id)), (Node::new(), false));
}

#[test]
fn a_stagger_starts_each_node_a_gap_after_the_last() {
    let mut game = game();
    let (nodes, root) = ((0..100).map(|_| game.scene().add(Node::new())).collect::<Vec<_>>(), game.scene().root());
    let stagger = Action::from(Stagger::new(0.25, nodes.clone(), right(20.0, 20.0)));
    assert_eq!(stagger.duration(), Some(44.75));
    game.scene().run(root, stagger);
    game.steps(3, 7.0);
    for (turn, node) in nodes.into_iter().enumerate() {
        assert_near(game.scene()[node].position, ((21.0 - turn as f32 / 4.0).clamp(0.0, 20.0), 0.0), 1e-4);
    }
}

#[test]
fn a_wait_ends_in_the_frame_that_its_condition_holds() {
    let (mut game, node, id) = playing(WaitUntil::new(|cx, _| cx.input.pressed(Key::Space)).then(right(1.0, 100.0)));
    game.steps(10, 0.25);
    assert_eq!((game.scene()[node].position.x, game.scene().progress(id)), (0.0, None));
    game.tap(Key::Space);
    game.steps(2, 0.25);
    assert_eq!(game.scene()[node].position.x, 50.0);
}

#[test]
fn a_route_is_followed_at_constant_speed_facing_forward() {
    let route = Route::smooth([(0.0, 0.0), (60.0, 5.0), (300.0, 0.0), (300.0, 200.0), (0.0, 100.0)]);
    let stride = route.length() / 200.0;
    let (mut game, node, _) = playing(FollowTo::new(2.0, route).facing(0.0));
    for _ in 0..200 {
        let before = game.scene()[node].position;
        game.steps(1, 0.01);
        let now = game.scene()[node];
        assert!((now.position.distance(before) / stride - 1.0).abs() < 0.02);
        assert!(now.forward().dot((now.position - before).normalize()) > 0.95);
    }
    assert_near(game.scene()[node].position, (0.0, 100.0), 1e-3);
}

#[test]
fn a_shake_stays_within_its_reach_and_leaves_no_trace() {
    let (mut game, node, _) = playing(Shake::new(1.0, (10.0, 0.0)).and(MoveBy::new(1.0, (0.0, 60.0))));
    let mut widest = 0f32;
    for _ in 0..60 {
        game.steps(1, 1.0 / 60.0);
        widest = widest.max(game.scene()[node].position.x.abs());
    }
    assert!((3.0..=10.0).contains(&widest));
    assert_eq!(game.scene()[node].position, vec2(0.0, 60.0));
}

#[test]
fn a_tween_hands_over_eased_values_and_seeks() {
    let zoom = Tween::new(1.0, 1.0, 5.0, |cx, _, zoom| cx.scene.camera.zoom = zoom);
    let (mut game, _, id) = playing(zoom.ease(Curve::custom(|t| t * t)));
    game.steps(1, 0.5);
    assert_eq!(game.scene().camera.zoom, 2.0);
    game.scene().seek(id, 0.0);
    game.steps(1, 0.25);
    assert_eq!(game.scene().camera.zoom, 1.25);
    game.steps(1, 9.0);
    assert_eq!(game.scene().camera.zoom, 5.0);
}

#[test]
fn a_callback_for_another_screen_names_both() {
    let failure = playing(CallBlock::on(|_: &mut (), _, _| ())).0.failure();
    assert!(failure.contains("`()`") && failure.contains(std::any::type_name::<Witness>()), "{failure}");
}

#[test]
fn a_callback_s_error_ends_the_frame_but_not_the_other_actions() {
    let (mut game, node, _) = playing(CallBlock::once(|_, _| -> GameResult { Err("no honey".into()) }));
    game.scene().run(node, right(1.0, 10.0));
    assert_eq!((game.failure(), game.scene()[node].position.x), ("no honey".into(), 1.0));
}

//! The promises about time that `docs/actions.md` makes.

use multiplane::prelude::*;

use crate::support::{Calls, Shorthand, assert_near, game, playing};

const RATES: [u32; 6] = [1, 2, 7, 15, 60, 240];

#[test]
fn the_longer_branch_of_a_spawn_has_the_last_word() {
    for fps in RATES {
        let (mut game, node, _) = playing(RotateTo::new(1.0, 90.0).and(RotateTo::new(0.5, 10.0)));
        game.steps(fps, 1.0 / fps as f32);
        assert_eq!(game.scene()[node].rotation, 90.0, "{fps}");
    }
}

#[test]
fn a_late_branch_starts_from_where_the_others_are_at_that_moment() {
    for fps in RATES {
        let home = Delay::new(0.5).then(MoveTo::new(0.5, Vec2::ZERO));
        let (mut game, node, _) = playing(home.and(MoveBy::new(1.0, (100.0, 0.0))));
        game.steps(fps, 1.0 / fps as f32);
        assert_near(game.scene()[node].position, (50.0, 0.0), 1e-4);
    }
}

#[test]
fn a_callback_that_restarts_itself_loses_no_time() {
    fn tick(calls: Calls) -> Sequence {
        Delay::new(0.1).then(CallBlock::new(move |cx, node| {
            calls.push(0);
            cx.scene.run(node, tick(calls.clone()))
        }))
    }
    for fps in RATES {
        let calls = Calls::default();
        playing(tick(calls.clone())).0.steps(10 * fps, 1.0 / fps as f32);
        assert_eq!(calls.take().len(), 100, "{fps}");
    }
}

#[test]
fn under_a_bounce_a_callback_is_due_at_the_first_crossing() {
    let calls = Calls::default();
    let (mut game, ..) = playing(Delay::new(0.99).then(calls.call(1)).then(Delay::new(0.01)).ease(Curve::BounceOut));
    game.steps(1, 0.361);
    assert_eq!(calls.take(), [0u32; 0]);
    game.steps(1, 0.002);
    assert_eq!(calls.take(), [1]);
    game.steps(700, 0.001);
    assert_eq!(calls.take(), [0u32; 0]);
}

#[test]
fn an_instant_change_survives_a_bounce_back_over_it() {
    let (mut game, node, _) = playing(RotateBy::new(1.0, 90.0).then(RotateBy::new(0.0, 10.0)).ease(Curve::BounceOut));
    game.steps(60, 1.0 / 60.0);
    assert_eq!(game.scene()[node].rotation, 100.0);
}

#[test]
fn callbacks_go_by_time_and_then_by_branch_and_see_their_own_moment() {
    let calls = Calls::default();
    let look = CallBlock::new({
        let calls = calls.clone();
        move |cx, node| calls.push(cx.scene[node].position.x.round() as u32)
    });
    let after = |time, call: CallBlock| Delay::new(time).then(call);
    let branches =
        (after(0.5, calls.call(1)), after(0.25, look), after(0.5, calls.call(2)), MoveBy::new(1.0, (100.0, 0.0)));
    playing(Spawn::new(branches)).0.steps(1, 5.0);
    assert_eq!(calls.take(), [25, 1, 2]);
}

#[test]
fn empty_groups_take_no_time_and_a_lost_target_keeps_its_own() {
    let (calls, mut game) = (Calls::default(), game());
    let (node, lost) = (game.scene().add(Node::new()), game.scene().add(Node::new()));
    let nothing = (Sequence::new(()), Spawn::new(Vec::<Action>::new()), calls.call(0).repeat(0), calls.call(1));
    let absent = Target::new(lost, MoveBy::new(1.0, Vec2::ONE).then(calls.call(2)));
    game.scene().run(node, Sequence::new(nothing).then(absent).then(calls.call(3)));
    game.steps(1, 0.0);
    assert_eq!(calls.take(), [1]);
    game.scene().remove(lost);
    game.steps(1, 0.99);
    assert_eq!(calls.take(), [0u32; 0]);
    game.steps(1, 0.01);
    assert_eq!(calls.take(), [3]);
}

#[test]
fn a_second_ends_on_the_last_of_its_steps_at_every_rate() {
    for fps in 15..=240 {
        for action in [Action::from(Delay::new(1.0)), FadeOut::new(1.0).into()] {
            let (mut game, _, id) = playing(action);
            game.steps(fps - 1, 1.0 / fps as f32);
            assert!(game.scene().is_running(id), "{fps}");
            game.steps(1, 1.0 / fps as f32);
            assert!(!game.scene().is_running(id), "{fps}");
        }
    }
}

#[test]
fn slow_motion_far_from_the_origin_does_not_drift() {
    let (mut game, node, _) = playing(MoveBy::new(10.0, (10.0, 0.0)));
    game.scene()[node].position.x = 100_000.0;
    for frame in 1..=2400 {
        game.steps(1, 1.0 / 240.0);
        assert_near(game.scene()[node].position, (100_000.0 + frame as f32 / 240.0, 0.0), 0.009);
    }
    assert_eq!(game.scene()[node].position.x, 100_010.0);
}

#[test]
fn the_title_screen_is_back_at_its_start_after_a_day() {
    let mut game = App::new("Title").size((320.0, 480.0)).headless(crate::examples::title_screen::title).unwrap();
    let planes = game.scene().ids::<Parallax>()[0];
    game.steps(86_400 * 8, 0.125);
    assert_near(game.scene()[planes].position, Vec2::ZERO, 0.001);
    assert_eq!(game.scene()[planes].scale, Vec2::ONE);
}

#[test]
fn a_bad_dt_is_an_error_that_changes_nothing() {
    let (mut game, node, id) = playing(MoveBy::new(1.0, (100.0, 0.0)));
    for dt in [f32::NAN, f32::INFINITY, -0.1] {
        assert!(game.step(dt).unwrap_err().to_string().starts_with(&format!("dt: it is {dt}")));
    }
    assert_eq!((game.scene()[node].position, game.scene().elapsed(id)), (Vec2::ZERO, Some(0.0)));
}

#[test]
fn a_huge_dt_ends_what_can_end_and_defers_the_rest() {
    let (mut game, node, id) = playing(MoveBy::new(1.0, (100.0, 0.0)));
    game.scene().run(node, RotateBy::new(0.01, 1.0).forever());
    game.scene().run(node, FadeOut::new(0.01).then(Calls::default().call(0)).forever());
    game.steps(3, 1e9);
    assert!(!game.scene().is_running(id) && game.scene()[node].position.x == 100.0);
    assert!(matches!(game.warnings(), [only] if only.starts_with("action budget")));
}

#[test]
fn a_bad_number_is_named_when_the_action_is_started() {
    let cases: [(Action, &str); 5] = [
        (MoveBy::new(f32::NAN, Vec2::ONE).into(), "MoveBy: the duration is NaN"),
        (Show.then(FadeOut::new(-1.0)).forever().into(), "FadeOut: the duration is -1"),
        (RotateTo::new(1.0, f32::INFINITY).into(), "RotateTo: one of its values"),
        (Show.speed(-2.0).into(), "Speed: the factor is -2"),
        (Delay::new(1.0).ease(Curve::CubicBezier(2.0, 0.0, 0.0, 1.0)).into(), "Ease: the curve CubicBezier"),
    ];
    for (action, message) in cases {
        let (mut game, _, id) = playing(action);
        assert!(!game.scene().is_running(id));
        assert!(game.failure().starts_with(message), "{message}");
        game.steps(1, 0.1);
    }
}

#[test]
fn a_loop_of_no_duration_runs_once_a_frame() {
    let calls = Calls::default();
    let (mut game, ..) = playing(calls.call(0).forever());
    game.steps(5, 0.1);
    assert_eq!((calls.take().len(), game.warnings().len()), (5, 0));
}

#[test]
fn a_flood_of_callbacks_is_capped_and_reported_once() {
    fn again() -> CallBlock {
        CallBlock::new(|cx, node| cx.scene.run(node, again()))
    }
    let calls = Calls::default();
    for flood in [Action::from(Delay::new(1e-9).then(calls.call(0)).forever()), calls.call(0).then(again()).into()] {
        let (mut game, node, _) = playing(flood);
        game.scene().run(node, MoveBy::new(1.0, (60.0, 0.0)));
        game.steps(3, 1.0 / 60.0);
        assert!((1..1_000_000).contains(&calls.take().len()));
        assert!(matches!(game.warnings(), [only] if only.starts_with("action budget")));
        assert_near(game.scene()[node].position, (3.0, 0.0), 1e-4);
    }
}

#[test]
fn actions_nested_100_000_deep_are_refused() {
    let deep = (0..100_000).fold(Action::from(Delay::new(1.0)), |inner, _| Spawn::new([inner]).into());
    assert!(playing(deep).0.failure().contains("nested more than 200 deep"));
}

#[test]
fn an_action_doubled_40_times_is_not_flattened() {
    let doubled = (0..40).fold(Action::from(MoveBy::new(1.0, (1.0, 0.0))), |a, _| Sequence::new([a.clone(), a]).into());
    assert_eq!(doubled.duration(), Some(2f32.powi(40)));
    let (mut game, node, _) = playing(doubled.reverse().unwrap());
    game.steps(4, 250.0);
    assert_eq!(game.scene()[node].position.x, -1000.0);
}

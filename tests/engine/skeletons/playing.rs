//! An animation of a skeleton is an action.

use super::*;

/// Notes each event as its time in tenths of a second.
fn noting(action: AnimateRig, calls: &Calls) -> AnimateRig {
    let calls = calls.clone();
    action.at_event(move |_, _, event| calls.push((event.name.parse::<f32>().unwrap() * 10.0) as u32))
}

#[test]
fn a_composed_animation_with_fades_and_layers_is_the_same_at_any_frame_rate() -> GameResult {
    let rig = rig();
    for frames in [1, 2, 7, 60, 997] {
        let ((mut game, node), calls) = (showing(&rig), Calls::default());
        let swing = noting(rig.animation("swing")?, &calls);
        game.scene().run(node, swing.clone().repeat(2).speed(4.0).then(rig.animation("low")?.fade(0.8).forever()));
        game.scene().run(node, Delay::new(1.1).then(rig.animation("bend")?.layer(1).weight(0.5).fade(0.4)));
        game.steps(frames, 1.2 / frames as f32);
        assert_eq!(calls.take(), [0, 5, 20, 0, 5, 20], "{frames} frames");
        // A quarter of the short way from 180° to -60°; and a quarter of half of 90°.
        assert_angle(&mut game, node, "arm", 210.0);
        assert_angle(&mut game, node, "hand", 221.25);
    }
    Ok(())
}

#[test]
fn it_seeks_reverses_eases_and_comes_back() -> GameResult {
    let (rig, calls) = (rig(), Calls::default());
    let swing = noting(rig.animation("swing")?, &calls);
    let (mut game, node) = showing(&rig);
    let id = game.scene().run(node, swing.clone().then(rig.animation("low")?.fade(1.0)));
    for (time, expected) in [(1.0, 90.0), (2.5, 240.0), (0.25, 22.5)] {
        game.scene().seek(id, time);
        assert_angle(&mut game, node, "arm", expected);
    }
    game.step(0.5)?;
    assert_eq!(calls.take(), [5], "a seek passes over events, and arms those after it");

    let cases: [(Action, f32, &[u32]); 4] = [
        (swing.reverse().into(), 36.0, &[20, 5]),
        (Action::from(swing.clone()).reverse()?, 36.0, &[20, 5]),
        (EaseIn::new(swing.clone(), 2.0).into(), 115.2, &[0, 5]),
        (swing.speed(2.0).ping_pong().into(), 72.0, &[0, 5, 20]),
    ];
    for (action, expected, events) in cases {
        let (mut game, node) = showing(&rig);
        game.scene().run(node, action);
        game.steps(4, 0.4);
        assert_angle(&mut game, node, "arm", expected);
        assert_eq!(calls.take(), events);
    }
    Ok(())
}

#[test]
fn the_action_that_loses_a_layer_plays_on_silently_through_the_fade_and_then_stops() -> GameResult {
    let (rig, calls) = (rig(), Calls::default());
    let (mut game, node) = showing(&rig);
    let old = game.scene().run(node, noting(rig.animation("swing")?, &calls).forever());
    game.step(0.25)?;
    game.scene().run(node, rig.animation("low")?.fade(1.5));
    game.steps(3, 0.25);
    assert_angle(&mut game, node, "arm", (90.0 - 60.0) / 2.0);
    assert!(game.scene().is_running(old));
    // The fade outlasts the animation that it leads to.
    game.steps(4, 0.25);
    assert_angle(&mut game, node, "arm", -60.0);
    assert_eq!((game.scene().actions(node).count(), calls.take()), (0, vec![0]));

    let old = game.scene().run(node, noting(rig.animation("swing")?, &calls).forever());
    game.scene().run(node, rig.animation("low")?);
    game.step(0.6)?;
    assert_eq!((game.scene().is_running(old), calls.take()), (false, vec![]));
    Ok(())
}

#[test]
fn an_action_whose_animation_is_over_is_left_to_run() -> GameResult {
    let (rig, calls) = (rig(), Calls::default());
    let ((mut game, node), swing) = (showing(&rig), rig.animation("swing")?);
    let start_swinging = CallBlock::new(move |cx, node| cx.scene.run(node, swing.clone().fade(0.1).forever()));
    let script =
        Sequence::new((rig.animation("low")?, start_swinging, Delay::new(1.0), calls.call(1), rig.animation("low")?));
    game.scene().run(node, script);
    game.steps(3, 0.5);
    assert_angle(&mut game, node, "arm", 45.0);
    game.steps(2, 0.5);
    assert_angle(&mut game, node, "arm", -60.0);
    assert_eq!((game.scene().actions(node).count(), calls.take()), (1, vec![1]));
    Ok(())
}

#[test]
fn a_layer_changes_only_what_it_has_keys_for_and_fades_out() -> GameResult {
    let rig = rig();
    let (mut game, node) = showing(&rig);
    game.scene().run(node, rig.animation("low")?.forever());
    game.scene().run(node, rig.animation("bend")?.layer(3).fade_out(1.0));
    game.step(0.25)?;
    assert_angle(&mut game, node, "arm", -60.0);
    assert_angle(&mut game, node, "hand", 7.5);
    game.scene().pause(node);
    game.step(5.0)?;
    assert_angle(&mut game, node, "hand", 7.5);
    game.scene().resume(node);
    game.step(0.8)?;
    assert_angle(&mut game, node, "hand", -60.0);
    assert_eq!(skeleton(&mut game, node).playing(3), None);
    assert_eq!(skeleton(&mut game, node).playing(0).map(|(name, _)| name), Some("low"));
    Ok(())
}

#[test]
fn play_starts_an_animation_only_if_it_is_another_and_can_keep_the_phase() -> GameResult {
    let rig = rig();
    let (mut game, node) = showing(&rig);
    let first = game.scene().play(node, rig.animation("low")?.forever());
    game.scene().play(node, rig.animation("bend")?.layer(1).forever());
    for _ in 0..5 {
        game.step(0.25)?;
        assert_eq!(game.scene().play(node, rig.animation("low")?.fade(0.3).forever()), first);
    }
    game.scene().play_in_phase(node, rig.animation("swing")?.fade(0.5).forever());
    assert_angle(&mut game, node, "arm", -60.0);
    game.step(0.25)?;
    assert_eq!(skeleton(&mut game, node).playing(0), Some(("swing", 0.75)));
    assert_angle(&mut game, node, "arm", (67.5 - 60.0) / 2.0);
    game.step(0.5)?;
    assert_eq!(game.scene().actions(node).count(), 2);
    Ok(())
}

#[test]
fn mistakes_are_errors_that_name_their_cause() -> GameResult {
    let (rig, other) = (rig(), rig());
    assert!(
        rig.animation("swong").unwrap_err().to_string().contains(r#"no animation "swong"; the nearest is "swing""#)
    );
    for (action, cause) in [
        (other.animation("low")?, "but NodeId(2v1) shows"),
        (rig.animation("low")?.fade(f32::NAN), "the fade is NaN"),
        (rig.animation("low")?.weight(2.0), "the weight is 2"),
    ] {
        let (mut game, node) = showing(&rig);
        game.scene().run(node, action.forever());
        let failure = game.failure();
        assert!(failure.contains(cause), "{failure}");
        game.step(2.0)?;
    }
    let (mut game, node) = showing(&rig);
    assert!(game.scene().ride(node, "hnad", Node::new()).unwrap_err().to_string().contains(r#"nearest is "hand""#));
    let root = game.scene().root();
    assert!(game.scene().aim_bone(root, "hand", Vec2::X).unwrap_err().to_string().contains("has no Skeleton"));
    for (builder, cause) in [
        (arm().bone(Bone::new("toe").parent("foot")), r#"bone "toe" of a rig: there is no bone "foot""#),
        (arm().bone(Bone::new("arm")), "another has that name"),
        (arm().constraint(Constraint::ik("reach", ["hand", "arm"], "arm")), "a bone and its child"),
        (arm().animation("a", [Keys::rotation("arm", [(1.0, 0.0), (0.5, 0.0)])]), "in order of time"),
        (arm().animation("a", [Keys::attachment("arm", [(0.0, Some("cuff"))])]), r#"no attachment "cuff""#),
        (
            arm().skin("a", [("arm", "b", Attachment::mesh(block(1, 1), [(Vec2::X, Vec2::X)], [[0, 0, 1]]))]),
            "has vertex 1",
        ),
    ] {
        let failure = builder.build().unwrap_err().to_string();
        assert!(failure.contains(cause), "{failure}");
    }
    Ok(())
}

#[test]
fn a_clone_keeps_the_pose_and_takes_no_action_from_the_original() -> GameResult {
    let rig = rig();
    let (mut game, node) = showing(&rig);
    let id = game.scene().run(node, rig.animation("swing")?);
    game.step(0.5)?;
    let ghost = skeleton(&mut game, node).clone();
    let ghost = game.scene().add(ghost);
    game.step(0.5)?;
    assert_angle(&mut game, ghost, "arm", 45.0);
    game.scene().run(ghost, rig.animation("low")?);
    game.step(0.5)?;
    assert!(game.scene().is_running(id));
    Ok(())
}

#[test]
fn an_action_that_has_lost_its_layer_does_nothing_more_at_any_frame_rate() -> GameResult {
    for steps in [1, 100] {
        let rig = rig();
        let (mut game, node) = showing(&rig);
        game.scene().run(node, rig.animation("low")?.and(MoveBy::new(1.0, (100.0, 0.0))).then(Hide));
        game.step(0.9)?;
        game.scene().run(node, rig.animation("swing")?.fade(0.3));
        game.steps(steps, 1.0 / steps as f32);
        assert_near(game.scene()[node].position, (90.0, 0.0), 1e-3);
        assert!(game.scene()[node].visible);
    }
    Ok(())
}

#[test]
fn of_two_actions_that_take_a_layer_in_one_frame_the_later_in_time_keeps_it() -> GameResult {
    for steps in [1, 100] {
        let rig = rig();
        let (mut game, node) = showing(&rig);
        game.scene().run(node, Delay::new(0.6).then(rig.animation("swing")?));
        let early = game.scene().run(node, Delay::new(0.3).then(rig.animation("low")?.forever()));
        game.steps(steps, 1.1 / steps as f32);
        assert_angle(&mut game, node, "arm", 45.0);
        assert!(!game.scene().is_running(early));
    }
    Ok(())
}

#[test]
fn playing_a_pose_or_a_rest_on_every_frame_fades_once() -> GameResult {
    let rig = rig();
    let (mut game, node) = showing(&rig);
    for action in [rig.animation("bend")?, rig.rest()] {
        for frame in 1..=40 {
            game.scene().play(node, action.clone().layer(1).fade(0.5));
            game.step_frames(1)?;
            if frame == 15 {
                assert_angle(&mut game, node, "hand", 45.0);
            }
        }
    }
    assert_angle(&mut game, node, "hand", 0.0);
    Ok(())
}

#[test]
fn the_phase_is_that_of_the_loop_after_an_introduction() -> GameResult {
    let rig = rig();
    let (mut game, node) = showing(&rig);
    game.scene().play(node, rig.animation("swing")?.then(rig.animation("low")?.forever()));
    game.step(3.25)?;
    game.scene().play_in_phase(node, rig.animation("swing")?.forever());
    assert_angle(&mut game, node, "arm", 45.0);
    Ok(())
}

#[test]
fn a_seek_lands_in_a_fade_and_spares_a_skeleton_of_another_rig() -> GameResult {
    let rig = rig();
    let (mut game, node) = showing(&rig);
    game.scene().run(node, rig.animation("swing")?);
    let action = game.scene().run(node, rig.animation("low")?.fade(0.5).fade_out(1.0).and(Delay::new(3.0)));
    game.scene().seek(action, 1.5);
    assert_angle(&mut game, node, "arm", -30.0);
    game.scene().insert_part(node, Skeleton::new(&arm().build()?));
    game.scene().seek(action, 0.1);
    assert_angle(&mut game, node, "arm", 0.0);
    assert!(game.step(0.1).is_err_and(|error| error.to_string().contains("AnimateRig")));
    Ok(())
}

//! Nodes on bones.

use super::*;

const PALM: Group = Group::new(0);

/// Whether a palm on the hand meets a post, in some frames of equal length.
fn hits(rig: &Rig, action: impl Into<Action>, post: Vec2, frames: u32, seconds: f32) -> Option<Contact> {
    let (mut game, node) = showing(rig);
    game.scene().ride(node, "hand", Collider::circle(3.0).group(PALM)).unwrap();
    game.scene().add(Collider::circle(1.0).hits(PALM).at(post));
    game.step(0.0).unwrap();
    game.scene().run(node, action);
    let events = (0..frames).flat_map(|_| game.events(seconds / frames as f32));
    events.filter(|(began, _)| *began).map(|(_, contact)| contact).next()
}

#[test]
fn a_collider_is_swept_along_the_arc_and_not_the_chord_at_any_frame_rate() -> GameResult {
    let out_and_back = Keys::rotation("arm", [(0.0, 0.0), (0.05, -250.0), (0.1, 0.0)]);
    let rig = arm().animation("slash", [out_and_back]).build()?;
    let on_circle = |degrees: f32| Vec2::from_angle(degrees.to_radians()) * 100.0;
    for frames in [1, 2, 3, 6, 50] {
        let hit = |post| hits(&rig, rig.animation("slash").unwrap(), post, frames, 0.1);
        for degrees in [40.0, 170.0, 245.0] {
            let contact = hit(on_circle(degrees)).ok_or(format!("{frames} frames miss {degrees}°"))?;
            assert!(contact.point.distance(on_circle(degrees)) < 1.5);
        }
        assert!(hit(on_circle(300.0)).is_none() && hit(on_circle(40.0) * 0.9).is_none(), "{frames} frames");
    }
    Ok(())
}

#[test]
fn a_loop_a_seek_and_a_change_with_no_fade_are_jumps() -> GameResult {
    let quarter = Keys::rotation("arm", [(0.0, 0.0), (1.0, -45.0), (1.0, -45.0), (1.01, -45.0)]);
    let rig = arm().animation("up", [quarter]).animation("low", [Keys::rotation("arm", [(0.0, 60.0)])]).build()?;
    let (up, low, between) = (rig.animation("up")?, rig.animation("low")?, Vec2::from_angle(-0.5) * 100.0);
    assert!(hits(&rig, up.clone().then(low.clone()), between, 5, 2.0).is_none());
    assert!(hits(&rig, up.clone().then(low.fade(0.3)), between, 5, 2.0).is_some());

    // Each pass of the loop meets a post once, and not again on the way back to the start.
    let (mut game, node) = showing(&rig);
    game.scene().ride(node, "hand", Collider::circle(3.0).group(PALM))?;
    game.scene().add(Collider::circle(1.0).hits(PALM).at(Vec2::from_angle(0.4) * 100.0));
    let id = game.scene().run(node, up.forever());
    let began = |game: &mut Headless, dt| game.events(dt).iter().filter(|(began, _)| *began).count();
    assert_eq!((0..30).map(|_| began(&mut game, 0.1)).sum::<usize>(), 3);
    game.scene().seek(id, 0.1);
    assert_eq!(began(&mut game, 0.01), 0);
    Ok(())
}

#[test]
fn a_rider_has_its_bone_s_whole_transform_and_is_there_at_an_event() -> GameResult {
    let keys = [
        Keys::rotation("arm", [(0.0, 0.0), (1.0, -90.0)]),
        Keys::scale("arm", [(0.0, (1.0, 1.0)), (1.0, (2.0, -0.5))]),
        Keys::rotation("hand", [(0.0, 30.0)]),
        Keys::events([(0.5, RigEvent::new("fire"))]),
    ];
    let rig = arm().animation("a", keys).build()?;
    let (mut game, node) = showing(&rig);
    game.scene()[node].scale = vec2(-1.0, 1.0);
    let muzzle = game.scene().ride(node, "hand", Node::new())?;
    let shoot = move |cx: &mut Context, _, _: &RigEvent| {
        cx.scene.add(Node::new().name("shot").at(cx.scene.world_position(muzzle)))
    };
    game.scene().run(node, rig.animation("a")?.at_event(shoot));
    game.step(0.9)?;
    let shot = game.scene().find("shot").ok_or("no shot")?;
    assert_near(game.scene()[shot].position, Vec2::from_angle(135f32.to_radians()) * 150.0, 0.01);
    let expected = game.scene().world_transform(node) * skeleton(&mut game, node).bone_transform("hand")?;
    assert!(game.scene().world_transform(muzzle).abs_diff_eq(expected, 1e-3));
    Ok(())
}

#[test]
fn a_rider_is_drawn_in_front_or_behind_and_goes_with_the_skeleton() -> GameResult {
    let (mut game, node) = showing(&rig());
    game.scene()[node].position = vec2(100.0, 100.0);
    let behind = game.scene().ride(node, "hand", Sprite::solid((40.0, 40.0)).z(-1))?;
    let front = game.scene().ride(node, "hand", Sprite::solid((4.0, 4.0)).at((-5.0, 0.0)))?;
    game.step(0.1)?;
    let picks = [(195.0, 100.0), (190.0, 100.0), (190.0, 115.0), (150.0, 115.0)].map(|point| game.scene().pick(point));
    assert_eq!(picks, [Some(front), Some(node), Some(behind), None]);
    let hand = game.scene().bone_node(node, "hand")?;
    assert_eq!(game.scene().parent(front), Some(hand));
    game.scene().remove_children(node);
    game.step(0.1)?;
    let again = game.scene().ride(node, "hand", Node::new())?;
    assert_near(game.scene().world_position(again), (200.0, 100.0), 1e-3);
    game.scene().remove(node);
    assert!(game.scene().is_empty());
    Ok(())
}

#[test]
fn a_kinematic_body_on_a_bone_shoves_a_dynamic_one() -> GameResult {
    let rig = rig();
    let (mut game, node) = showing(&rig);
    game.scene().physics.gravity = Vec2::ZERO;
    game.scene().ride(node, "hand", Collider::circle(10.0).with(Body::kinematic()))?;
    let ball = game.scene().add(Collider::circle(10.0).with(Body::dynamic()).at((0.0, 100.0)));
    game.scene().run(node, rig.animation("swing")?);
    game.steps(45, 1.0 / 30.0);
    assert!(game.scene()[ball].position.x < -80.0, "{}", game.scene()[ball].position);
    Ok(())
}

#[test]
fn a_rider_stays_on_its_bone_when_the_skeleton_is_replaced() -> GameResult {
    let (first, second) = (rig(), rig());
    let (mut game, node) = showing(&first);
    let rider = game.scene().ride(node, "hand", Node::new())?;
    for rig in [&first, &first, &second] {
        game.scene().insert_part(node, Skeleton::new(rig));
        let swing = game.scene().play(node, rig.animation("swing")?.forever());
        for (time, place) in [(1.0, (0.0, 100.0)), (0.0, (100.0, 0.0))] {
            game.scene().seek(swing, time);
            game.step(0.0)?;
            assert_near(game.scene().world_position(rider), place, 0.01);
        }
    }
    Ok(())
}

//! Every action, and the control of them.

use multiplane::prelude::*;
use multiplane::{Animation, AnimationFrame, Lerp, Properties, Property, Sound};

use super::{assert_near, dot, stage};

/// The node after an action has had ten seconds.
fn after(action: impl Into<Action>) -> Node {
    let mut game = stage();
    let node = game.context().scene.add(Sprite::new(dot()).at((10.0, 10.0)).running(action));
    game.step(10.0).unwrap();
    game.context().scene[node]
}

#[test]
fn each_motion_ends_where_it_says() {
    let (by, to) = ([(0.0, 0.0), (9.0, 3.0), (20.0, 5.0)], [(10.0, 10.0), (9.0, 3.0), (30.0, 15.0)]);
    let motions: [Action; 14] = [
        MoveBy::new(1.0, (-20.0, -5.0)).reverse().into(),
        MoveTo::new(1.0, vec2(30.0, 15.0)).into(),
        JumpBy::new(1.0, (20.0, 5.0), 8.0, 2).into(),
        JumpTo::new(1.0, (30.0, 15.0), 8.0, 2).into(),
        BezierBy::new(1.0, by).into(),
        BezierTo::new(1.0, to).into(),
        CatmullRomBy::new(1.0, by).into(),
        CatmullRomTo::new(1.0, to).into(),
        CardinalSplineBy::new(1.0, by, 0.5).into(),
        CardinalSplineTo::new(1.0, to, 0.5).into(),
        FollowBy::new(1.0, Route::lines(by)).facing(90.0).into(),
        FollowTo::new(1.0, Route::smooth(to)).into(),
        FollowTo::new(1.0, Route::bezier([to[0], to[1], to[1], to[2]])).into(),
        Place::new((30.0, 15.0)).then(Shake::new(1.0, (4.0, 4.0)).frequency(20.0)).into(),
    ];
    for motion in motions {
        assert_near(after(motion).position, (30.0, 15.0));
    }
}

#[test]
fn the_other_fields_have_actions_too() {
    let node = after(Spawn::new((
        RotateTo::new(1.0, 30.0).then(RotateBy::new(1.0, 15.0)),
        Sequence::new((ScaleTo::new(1.0, 2.0), ScaleBy::xy(1.0, (2.0, -1.0)))),
        SkewTo::new(1.0, (5.0, 0.0)).then(SkewBy::new(1.0, (1.0, 2.0))),
        Sequence::new((FadeOut::new(1.0), FadeIn::new(1.0), FadeTo::new(1.0, 0.25))),
        TintTo::new(1.0, Color::RED).then(TintBy::new(1.0, 0.0, 1.0, 0.0)),
        Sequence::new((Blink::new(1.0, 3), Hide, Show, ToggleVisibility, FlipX::new(true), FlipY::new(true))),
    )));
    assert_eq!((node.rotation, node.scale, node.skew), (45.0, vec2(4.0, -2.0), vec2(6.0, 2.0)));
    assert_eq!((node.opacity, node.color, node.visible), (0.25, Color::rgb(1.0, 1.0, 0.0), false));
}

#[test]
fn actions_compose() -> GameResult {
    let go = MoveBy::new(1.0, (1.0, 0.0));
    let curves = [Curve::SineInOut, Curve::In(2.0), Curve::CubicBezier(0.2, 0.0, 0.8, 1.0), Curve::custom(|t| t * t)];
    let eased: Sequence = curves.into_iter().map(|curve| go.ease(curve)).collect();
    let rated = Sequence::new((EaseIn::new(go, 2.0), EaseOut::new(go, 2.0), EaseInOut::new(go, 2.0)));
    let all: Action = eased.and(rated.reverse()?).then(go.repeat(2).speed(2.0)).then(go.ping_pong()).into();
    assert_eq!((all.duration(), Curve::Linear.at(0.25)), (Some(7.0), 0.25));
    assert_near(after(all).position, (13.0, 10.0));
    assert_near(after(RepeatForever::new(Speed::new(Repeat::new(go, 3), 2.0))).position, (30.0, 10.0));
    assert!(Sequence::new(vec![MoveTo::new(1.0, Vec2::ZERO)]).reverse().is_err());
    Ok(())
}

#[test]
fn a_running_action_is_controlled_by_its_id() -> GameResult {
    let mut game = stage();
    let scene = &mut game.context().scene;
    let (node, other) = (scene.add(Node::new()), scene.add(Node::new()));
    let id: ActionId = scene.run(node, MoveBy::new(4.0, (4.0, 0.0)));
    scene.run(scene.root(), Stagger::new(0.1, [other], Delay::new(0.1)).then(Target::new(other, RemoveSelf)));
    scene.set_speed(id, 2.0);
    game.step(1.0)?;
    let scene = &mut game.context().scene;
    assert_eq!((scene.elapsed(id), scene.progress(id), scene.speed(id)), (Some(2.0), Some(0.5), 2.0));
    assert!(scene.actions(node).eq([id]) && !scene.contains(other));
    scene.seek(id, 1.0);
    assert_near(scene[node].position, (1.0, 0.0));
    scene.pause(node);
    assert!(scene.is_paused(node));
    scene.resume(node);
    scene.finish(id);
    assert_near(scene[node].position, (4.0, 0.0));
    scene.stop(id);
    scene.stop_all(node);
    assert!(!scene.is_running(id));
    Ok(())
}

struct Fuel(f32);

impl Lerp for Fuel {
    fn between(from: &Self, to: &Self, share: f32) -> Self {
        Self(from.0 + (to.0 - from.0) * share)
    }
}

#[derive(Default)]
struct Log(Vec<i64>);

impl Screen for Log {}

#[test]
fn callbacks_reach_the_context_and_the_screen() -> GameResult {
    let mut game = App::new("Compat").headless(|cx| {
        let note: Properties = [("step".to_owned(), Property::Int(3))].into_iter().collect();
        let walk: Animation = [AnimationFrame::new(dot(), 0.5).note(note)].into_iter().collect();
        let script = Sequence::new((
            CallBlock::on(|log: &mut Log, _, _| log.0.push(1)),
            WaitUntil::on(|log: &Log, _, _| log.0 == [1]).and(WaitUntil::new(|cx, node| cx.scene.contains(node))),
            Tween::new(0.1, Fuel(0.0), Fuel(9.0), |cx, node, fuel: Fuel| cx.scene[node].rotation = fuel.0),
            Tween::on(0.0, 0.0, 2.0, |log: &mut Log, _, _, value: f32| log.0.push(value as i64)),
            Animate::noting(&walk, |cx, _, note| *cx.shared.or_default() = note.get_int("step")),
            Animate::new(&Animation::new([dot()], 1.0).fps(10.0).loops(2).restore(true)),
            PlaySound::new(Sound::from_samples(8000, [[0.0; 2]])?),
            CallBlock::new(|cx, node| cx.scene.add_child(node, Node::new().name("made"))),
            CallBlock::once(|_, _| -> GameResult { Ok(()) }),
        ));
        cx.scene.add(walk.sprite().running(script));
        Ok(Log::default())
    })?;
    game.step_frames(120)?;
    assert_eq!(game.screen::<Log>().unwrap().0, [1, 2]);
    let cx = game.context();
    let walker = cx.scene.find("made").and_then(|made| cx.scene.parent(made)).unwrap();
    assert_eq!((cx.scene[walker].rotation, cx.shared.get()), (9.0, Some(&Some(3i64))));
    Ok(())
}

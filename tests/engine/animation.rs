use multiplane::prelude::*;
use multiplane::{Animation, AnimationFrame, Headless, Image};

use crate::support::*;

/// Frames of 0.25, 0.5 and 0.25 seconds, which are 2, 3 and 4 wide. The sprite that plays them is 1 wide.
fn animation() -> Animation {
    let frame = |(width, seconds): (u32, f32)| {
        AnimationFrame::new(Image::from_rgba(width, 1, vec![0; 4 * width as usize]).unwrap(), seconds)
    };
    [(2, 0.25), (3, 0.5), (4, 0.25)].map(frame).into_iter().collect()
}

fn width(game: &mut Headless, node: NodeId) -> u32 {
    game.scene().bounds(node).size().x as u32
}

/// What shows at 1/8 s, and each 1/4 s after.
fn shown<const N: usize>(action: impl Into<Action>) -> [u32; N] {
    let (mut game, node, _) = playing(action);
    std::array::from_fn(|at| {
        game.step(if at == 0 { 0.125 } else { 0.25 }).unwrap();
        width(&mut game, node)
    })
}

#[test]
fn an_animation_composes_and_reverses() {
    let play = Animate::new(&animation());
    assert_eq!(shown(play.clone()), [2, 3, 3, 4, 4]);
    assert_eq!(shown(play.reverse()), [4, 3, 3, 2, 2]);
    assert_eq!(shown(play.clone().forever()), [2, 3, 3, 4, 2, 3]);
    assert_eq!(shown(play.clone().ping_pong()), [2, 3, 3, 4, 4, 3, 3, 2, 2]);
    assert_eq!(shown(Delay::new(0.25).then(play.speed(0.5))), [1, 2, 2, 3, 3, 3, 3, 4]);
}

#[test]
fn the_first_picture_comes_back_if_the_animation_says_so() {
    let play = Animate::new(&animation().restore(true));
    assert_eq!(shown(play.reverse()), [4, 3, 3, 2, 1]);
    assert_eq!(shown(play.ping_pong()), [2, 3, 3, 4, 4, 3, 3, 2, 1]);
    assert_eq!(shown(Animate::new(&animation().loops(2).restore(true))), [2, 3, 3, 4, 2, 3, 3, 4, 1]);
}

#[test]
fn an_animation_seeks_both_ways() {
    let (mut game, node, action) = playing(Delay::new(1.0).then(Animate::new(&animation())));
    for (time, expected) in [(1.8, 4), (1.25, 3), (0.5, 1), (1.1, 2)] {
        game.scene().seek(action, time);
        assert_eq!(width(&mut game, node), expected, "at {time}");
    }
}

#[test]
fn a_note_is_told_once_a_loop_as_its_frame_appears() {
    let dance = with_fixtures("atlas").context().assets.atlas("dance2.plist").unwrap().animation("dance").unwrap();
    let (calls, sink) = (Calls::default(), Calls::default());
    let heard = calls.clone();
    let play = Animate::noting(&dance, move |cx, node, note| {
        heard.push(note.get_int("step").unwrap() as u32 + cx.scene.bounds(node).size().x as u32)
    });
    let (mut game, ..) = playing(play.then(sink.call(0)));
    game.step(10.0).unwrap();
    assert_eq!((calls.take(), sink.take()), (vec![9, 9], vec![0]));
}

fn film(count: u32) -> multiplane::Animation {
    let frame = |width| multiplane::Image::from_rgba(width, 1, vec![255; 4 * width as usize]).unwrap();
    multiplane::Animation::new((1..=count).map(frame), 0.25)
}

#[test]
fn a_callback_comes_as_its_frame_appears_on_each_loop() {
    let calls = Calls::default();
    let note =
        |calls: Calls| move |cx: &mut Context, node| calls.push(cx.scene.part::<Sprite>(node).unwrap().size().x as u32);
    let (mut game, node, _) =
        playing(Animate::new(&film(4)).at_frame(2, note(calls.clone())).at_frame(0, note(calls.clone())).forever());
    game.steps(2, 0.8);
    assert_eq!(calls.take(), [1, 3, 1, 3]);
    game.scene().run(node, Animate::new(&film(4)).at_frame(4, |_, _| ()));
    assert!(game.failure().contains("there is no frame 4: it has 4"));
}

#[test]
fn a_frame_can_call_a_method_of_the_screen() -> GameResult {
    struct Walker(u32);
    impl Screen for Walker {}
    let mut game = App::new("Test").headless(|cx| {
        let walk = Animate::new(&film(4)).at_frame_on(1, |walker: &mut Walker, _, _| walker.0 += 1);
        cx.scene.add(Sprite::solid((1.0, 1.0)).running(walk.repeat(3)));
        Ok(Walker(0))
    })?;
    game.step_frames(600)?;
    assert_eq!(game.screen::<Walker>().unwrap().0, 3);
    Ok(())
}

#[test]
fn play_leaves_the_same_frames_playing_and_can_keep_their_phase() {
    let (walk, run) = (film(4), film(8));
    let (mut game, node, moving) = playing(MoveBy::new(9.0, Vec2::X));
    let shown = |game: &mut multiplane::Headless| game.scene().part::<Sprite>(node).unwrap().size().x;
    for _ in 0..16 {
        game.scene().play(node, Animate::new(&walk).forever());
        game.step(0.1).unwrap();
    }
    assert_eq!((shown(&mut game), game.scene().actions(node).count()), (3.0, 2));
    game.scene().play_in_phase(node, Animate::new(&run).forever());
    assert_eq!(shown(&mut game), 5.0);
    game.scene().play(node, Animate::new(&walk).forever());
    game.step(0.1).unwrap();
    assert_eq!((shown(&mut game), game.scene().actions(node).count(), game.scene().is_running(moving)), (1.0, 2, true));
}

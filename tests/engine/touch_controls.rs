use multiplane::*;

use crate::support::*;

const STICK: Vec2 = vec2(50.0, 50.0);
const JUMP: Vec2 = vec2(290.0, 30.0);
const FIRE: Vec2 = vec2(240.0, 30.0);

/// What `update` and the fixed steps saw.
#[derive(Default)]
struct Player {
    direction: Vec2,
    jumps: [u32; 2],
    clicks: usize,
}

impl Screen for Player {
    fn fixed_update(&mut self, cx: &mut Context, _: f32) -> GameResult {
        self.jumps[1] += u32::from(cx.input.pressed("jump"));
        Ok(())
    }

    fn update(&mut self, cx: &mut Context, _: f32) -> GameResult {
        self.direction = cx.input.direction();
        self.jumps[0] += u32::from(cx.input.pressed("jump"));
        self.clicks += cx.input.clicks().count() + usize::from(cx.input.pressed(Pointer::Primary));
        Ok(())
    }
}

fn game() -> Headless {
    let set_up = |cx: &mut Context| {
        cx.input.bind("jump", Pad::South);
        let controls = [
            TouchControl::stick(40.0).with(Pinned::new((0.0, 0.0), 10.0)),
            TouchControl::button(Pad::South, 20.0).with(Pinned::new((1.0, 0.0), 10.0)).name("jump"),
            TouchControl::button(Key::F, 20.0).at(FIRE),
        ];
        cx.scene.add_child(cx.scene.hud(), Node::new().children(controls).name("controls"));
        Ok(Player::default())
    };
    App::new("Test").size((320.0, 480.0)).fixed_step(1.0 / 25.0).headless(set_up).unwrap()
}

fn played(game: &mut Headless) -> &Player {
    game.step_frames(4).unwrap();
    game.screen().unwrap()
}

#[test]
fn a_stick_steers_while_another_finger_presses_and_neither_is_a_click() {
    let mut game = game();
    game.touch(1, STICK + vec2(2.0, 0.0));
    assert_eq!(played(&mut game).direction, Vec2::ZERO);
    game.touch(1, STICK + vec2(14.0, 0.0));
    assert_near(played(&mut game).direction, (0.41, 0.0), 0.01);
    // It keeps its finger, even over a button.
    game.touch(1, JUMP.with_y(STICK.y));
    assert_eq!((played(&mut game).direction, played(&mut game).jumps), (Vec2::X, [0, 0]));
    game.touch(2, JUMP);
    game.lift(2);
    assert_eq!((played(&mut game).direction, played(&mut game).jumps), (Vec2::X, [1, 1]));
    game.lift(1);
    assert_eq!((played(&mut game).direction, played(&mut game).clicks), (Vec2::ZERO, 0));
    assert!(!game.context().input.held("jump"));
    game.touch(3, (160.0, 300.0));
    assert_eq!(played(&mut game).clicks, 2);
}

#[test]
fn a_finger_slides_between_buttons_but_not_onto_one_from_the_game() {
    let mut game = game();
    let mut held_at = |finger, place| {
        game.touch(finger, place);
        game.step_frames(1).unwrap();
        [game.context().input.held("jump"), game.context().input.held(Key::F)]
    };
    let far = vec2(200.0, 300.0);
    assert_eq!([JUMP, FIRE, far].map(|place| held_at(1, place)), [[true, false], [false, true], [false, false]]);
    assert_eq!([far, JUMP].map(|place| held_at(2, place)), [[false, false]; 2]);
}

#[test]
fn what_a_control_holds_is_let_go_when_it_or_the_focus_goes() {
    let endings: [fn(&mut Headless); 5] = [
        |game| game.lose_focus(),
        |game| game.cancel_touch(1),
        |game| game.context().overlay(|_| Ok(())),
        |game| _ = game.scene().find("jump").map(|id| game.scene().remove(id)),
        |game| _ = game.scene().find("controls").map(|id| game.scene()[id].visible = false),
    ];
    for (number, end) in endings.into_iter().enumerate() {
        let mut game = game();
        game.touch(1, JUMP);
        game.step_frames(2).unwrap();
        assert!(game.context().input.held("jump"));
        end(&mut game);
        game.step_frames(2).unwrap();
        assert!(!game.context().input.held("jump"), "{number}");
    }
}

#[test]
fn controls_show_from_the_first_touch_until_a_key_and_a_dialog_comes_first() {
    let mut game = game();
    let is_shown = |game: &mut Headless| {
        game.step_frames(1).unwrap();
        assert_eq!(game.draw_stats().unwrap().quads > 0, game.scene().pick(JUMP).is_some());
        game.scene().pick(JUMP).is_some()
    };
    game.click(JUMP);
    assert!(!is_shown(&mut game) && played(&mut game).jumps == [0, 0]);
    game.touch(1, (160.0, 300.0));
    game.lift(1);
    assert!(is_shown(&mut game));
    game.tap(Key::Space);
    assert!(!is_shown(&mut game));

    let (hud, jump) = (game.scene().hud(), game.scene().find("jump").unwrap());
    game.scene().change(jump, |control: &mut TouchControl| control.always = true);
    game.click(JUMP);
    assert!(is_shown(&mut game) && played(&mut game).jumps == [1, 1]);
    game.scene().add_child(hud, Shape::rect((50.0, 50.0)).with(Modal::new()).at((160.0, 240.0)));
    game.step_frames(1).unwrap();
    game.touch(1, JUMP);
    assert_eq!(played(&mut game).jumps, [1, 1]);
}

//! Input, and the fixed step.

use multiplane::prelude::*;
use multiplane::{Button, Headless};

use crate::support::*;

#[derive(Default)]
struct Stepper {
    steps: u32,
    presses: Vec<u32>,
    /// For each beginning or end of a touch: its step, and which it was.
    touches: Vec<(u32, bool, bool)>,
    /// The steps in which contacts began.
    contacts: Vec<u32>,
}

impl Screen for Stepper {
    fn fixed_update(&mut self, cx: &mut Context, _: f32) -> GameResult {
        self.steps += 1;
        self.presses.extend(cx.input.pressed(Key::A).then_some(self.steps));
        let edges = cx.input.touches().filter(|touch| touch.began || touch.ended);
        self.touches.extend(edges.map(|touch| (self.steps, touch.began, touch.ended)));
        if cx.input.pressed(Key::N) {
            let new = cx.scene.add(Sprite::solid((2.0, 2.0)));
            cx.scene[new].position = vec2(400.0, 400.0);
        }
        cx.scene.each_mut::<Sprite>().for_each(|(_, node, _)| node.position.x += 10.0);
        if let Some(node) = cx.scene.find("runner").filter(|_| cx.input.pressed(Key::T)) {
            cx.scene.teleport(node, (300.0, 50.0));
        }
        Ok(())
    }

    fn contact(&mut self, _: &mut Context, _: &Contact) -> GameResult {
        self.contacts.push(self.steps);
        Ok(())
    }
}

fn stepper() -> (Headless, NodeId) {
    let mut game = App::new("Fixed").fixed_step(0.02).headless(|_| Ok(Stepper::default())).unwrap();
    let node = game.scene().add(Sprite::solid((2.0, 2.0)).name("runner").at((50.0, 50.0)).with(Collider::circle(1.0)));
    (game, node)
}

fn seen(game: &Headless) -> &Stepper {
    game.screen().unwrap()
}

#[test]
fn the_fixed_step_keeps_its_rate_and_a_stall_does_not_fast_forward() {
    for rate in [15, 50, 60, 144, 240] {
        let (mut game, _) = stepper();
        game.steps(2 * rate, 1.0 / rate as f32);
        assert_eq!(seen(&game).steps, 100, "at {rate}");
        game.step(30.0).unwrap();
        game.step(0.0).unwrap();
        assert_eq!(seen(&game).steps, 105);
    }
}

#[test]
fn each_press_reaches_exactly_one_fixed_step() {
    let (mut game, _) = stepper();
    game.tap(Key::A);
    game.steps(5, 0.005);
    game.press(Key::A);
    game.step(0.06).unwrap();
    game.release(Key::A);
    (0..2).for_each(|_| game.tap(Key::A));
    game.step(0.06).unwrap();
    assert_eq!(seen(&game).presses, [1, 2, 5, 6]);
}

#[test]
fn drawing_is_between_the_last_two_steps_and_leaves_the_node_alone() {
    let (mut game, node) = stepper();
    game.step(0.02).unwrap();
    for frame in 1..12 {
        game.step(0.005).unwrap();
        assert_near(drawn(&mut game)[0], (50.0 + 2.5 * frame as f32, 50.0), 1e-3);
        assert_eq!(game.scene().world_position(node).x, 60.0 + (frame / 4 * 10) as f32);
    }
    game.tap(Key::T);
    game.step(0.01).unwrap();
    assert_eq!(drawn(&mut game), [vec2(300.0, 50.0)]);
    game.scene().camera.follow = Some(node);
    for _ in 0..9 {
        game.step(0.007).unwrap();
        assert_near(drawn(&mut game)[0], (480.0, 270.0), 1e-3);
    }
}

#[test]
fn contacts_come_after_each_fixed_step() {
    let (mut game, _) = stepper();
    let wall = Collider::circle(1.0).group(Group::new(1)).hits(Group::ALL);
    game.scene().add(Node::new().children([75.0, 95.0].map(|x| wall.at((x, 50.0)))));
    game.step(0.1).unwrap();
    assert_eq!(seen(&game).contacts, [3, 5]);
}

#[test]
fn names_and_axes_can_be_bound_again() {
    let mut game = game();
    game.context().input.bind("jump", Key::Space).bind_axis("steer", Key::A, Key::D).bind_axis(
        "steer",
        Pad::LeftStickLeft,
        Pad::LeftStickRight,
    );
    game.press(Key::J);
    game.set_pad(1, Pad::LeftStickLeft, 0.25);
    let input = &mut game.context().input;
    assert_eq!(
        (input.held("jump"), input.value("steer"), input.value(("steer", 0)), input.direction().x),
        (false, -0.25, 0.0, -0.25)
    );
    let chosen = input.first_pressed().unwrap();
    input.unbind("jump").bind("jump", chosen);
    assert!(input.pressed("jump") && input.bindings("jump").eq([Button::Key(Key::J)]));
    game.press(Key::D);
    assert_eq!(game.context().input.value("steer"), 0.75);
    assert_eq!(Button::Pad(Pad::South).to_string().parse(), Ok(Button::Pad(Pad::South)));
}

#[test]
fn a_trembling_stick_presses_once() {
    let mut game = game();
    let presses = [0.51, 0.49, 0.52, 0.1, 0.9].map(|value| {
        game.step(0.1).unwrap();
        game.set_pad(0, Pad::LeftStickUp, value);
        game.context().input.pressed(Pad::LeftStickUp)
    });
    assert_eq!(presses, [true, false, false, false, true]);
}

#[test]
fn fingers_are_told_apart_and_the_first_is_the_pointer() {
    let mut game = game();
    game.touch(7, (1.0, 1.0));
    game.step(0.1).unwrap();
    game.touch(9, (5.0, 5.0));
    game.touch(7, (2.0, 2.0));
    game.lift(9);
    let input = &game.context().input;
    let touches: Vec<_> =
        input.touches().map(|touch| (touch.id, touch.start.x, touch.position.x, touch.began, touch.ended)).collect();
    assert_eq!(touches, [(7, 1.0, 2.0, false, false), (9, 5.0, 5.0, true, true)]);
    assert!(input.held(Pointer::Primary) && input.pointer() == Some(vec2(2.0, 2.0)));
}

#[test]
fn text_and_wheel_last_a_frame_and_losing_focus_lets_everything_go() {
    let mut game = game();
    game.type_text("é\u{8}日");
    (0..2).for_each(|_| game.turn_wheel((0.0, 1.0)));
    game.press(Key::W);
    game.touch(1, Vec2::ZERO);
    assert_eq!((game.context().input.text().to_owned(), game.context().input.wheel()), ("é日".into(), vec2(0.0, 2.0)));
    game.step(0.1).unwrap();
    game.lose_focus();
    let input = &game.context().input;
    assert!(input.text().is_empty() && input.wheel() == Vec2::ZERO && input.touches().all(|touch| touch.ended));
    assert!(input.released(Key::W) && !input.held(Key::W) && !input.held(Pointer::Primary));
}

#[test]
fn each_edge_of_a_touch_reaches_exactly_one_fixed_step() {
    let (mut game, _) = stepper();
    game.touch(1, Vec2::ONE);
    game.step(0.005).unwrap();
    game.lift(1);
    game.steps(3, 0.005);
    game.touch(1, Vec2::ONE);
    game.step(0.06).unwrap();
    game.lift(1);
    game.steps(2, 0.06);
    assert_eq!(seen(&game).touches, [(1, true, true), (2, true, false), (5, false, true)]);
}

#[test]
fn a_node_made_in_a_fixed_step_is_drawn_where_that_left_it() {
    let (mut game, _) = stepper();
    game.tap(Key::N);
    game.step(0.025).unwrap();
    assert_eq!(drawn(&mut game)[1], vec2(410.0, 400.0));
}

#[test]
fn each_click_has_the_place_where_it_went_down() {
    let mut game = game();
    [(1.0, 1.0), (2.0, 2.0)].into_iter().for_each(|place| game.click(place));
    game.move_pointer((9.0, 9.0));
    assert!(game.context().input.clicks().eq([Vec2::ONE, Vec2::splat(2.0)]));
    game.step(0.1).unwrap();
    assert_eq!(game.context().input.clicks().count(), 0);
}

#[test]
fn bindings_are_saved_with_their_axes_and_outlast_a_new_name() -> GameResult {
    let mut game = game();
    let Context { input, saves, .. } = game.context();
    input.bind_axis("steer", Key::A, Key::D).bind("jump", Key::Space).bind("jump", Pad::South).bind("duck", Key::S);
    input
        .rebind("steer", Key::A, Key::J)
        .rebind("steer", Key::J, Key::D)
        .unbind_button("jump", Key::Space)
        .unbind("duck");
    saves.store("keys", 1, &input.all_bindings())?;

    input.unbind("steer").bind("duck", Key::C).bind("dash", Key::X);
    input.restore_bindings(&saves.load("keys", 1)?.unwrap());
    let lists = ["steer", "jump", "duck", "dash"]
        .map(|name| input.bindings(name).map(|it| format!("{it} ")).collect::<String>());
    assert_eq!(lists, ["D J ", "PadSouth ", "", "X "]);
    game.press(Key::D);
    assert_eq!(game.context().input.value("steer"), -1.0);
    Ok(())
}

#[test]
fn two_players_have_a_vector_each_on_one_keyboard() {
    let mut game = game();
    let (first, second) = (["left", "right", "down", "up"], [Key::Left, Key::Right, Key::Down, Key::Up]);
    first
        .into_iter()
        .zip([Key::A, Key::D, Key::S, Key::W])
        .for_each(|(name, key)| _ = game.context().input.bind(name, key));
    [Key::W, Key::A, Key::Right].into_iter().for_each(|key| game.press(key));
    assert_near(game.context().input.vector(first), vec2(-1.0, 1.0).normalize(), 1e-6);
    assert_eq!(game.context().input.vector(second), Vec2::X);
}

#[test]
fn gamepads_come_and_go_and_let_go_of_their_buttons() {
    let mut game = game();
    let news = |game: &mut Headless| {
        let input = &game.context().input;
        let news: [Vec<u8>; 3] =
            [input.gamepads().collect(), input.just_connected().collect(), input.just_disconnected().collect()];
        game.steps(1, 0.01);
        news
    };
    [1, 0, 1].into_iter().for_each(|number| game.connect_pad(number));
    [0, 1].into_iter().for_each(|number| game.set_pad(number, Pad::South, 1.0));
    assert_eq!(news(&mut game), [vec![0, 1], vec![1, 0], vec![]]);
    game.disconnect_pad(0);
    let input = &game.context().input;
    assert!(input.released((Pad::South, 0)) && input.held((Pad::South, 1)));
    assert_eq!(news(&mut game), [vec![1], vec![], vec![0]]);
}

#[test]
fn vectors_colours_rectangles_and_random_numbers_are_saved_as_lists() -> GameResult {
    let mut game = game();
    let mut random = multiplane::Random::new(u64::MAX - 1);
    let values = (vec2(1.5, -2.0), Color::rgba(0.25, 0.5, 1.0, 0.0), Rect::new((1.0, 2.0), (3.0, 4.0)), random.clone());
    let lists = "[[1.5,-2.0],[0.25,0.5,1.0,0.0],[[1.0,2.0],[3.0,4.0]],[18446744073709551614]]";
    assert_eq!(serde_json::to_string(&values)?, lists);
    game.context().saves.store("values", 1, &values)?;
    let mut loaded: (Vec2, Color, Rect, multiplane::Random) = game.context().saves.load("values", 1)?.unwrap();
    assert!(loaded == values && loaded.3.bits() == random.bits());
    Ok(())
}

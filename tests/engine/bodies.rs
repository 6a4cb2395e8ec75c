//! Rigid bodies: how they move, and how they work with the tree, actions and drawing.

use multiplane::prelude::*;
use multiplane::{Body, BodyKind, Headless, Polygon, Surface, Tile};

use crate::movers_among::ride_a_dropping_lift;
use crate::support::*;

pub const STEP: f32 = 1.0 / 60.0;

/// Its top is at y = 0.
pub fn floor() -> NodeBuilder {
    Body::fixed().with(Collider::rect((4000.0, 40.0))).at((0.0, -20.0))
}

pub fn crate_of(body: Body) -> NodeBuilder {
    body.with(Collider::rect((32.0, 32.0)))
}

pub fn ball_of(body: Body) -> NodeBuilder {
    body.with(Collider::circle(5.0))
}

pub fn weightless() -> Body {
    Body::dynamic().gravity_scale(0.0)
}

fn ground(rows: &[&str]) -> NodeBuilder {
    Body::fixed().with(Collider::tiles()).with(tiles(rows))
}

pub trait BodyShorthand {
    fn add(&mut self, node: impl Into<NodeBuilder>) -> NodeId;
    fn seconds(&mut self, seconds: f32);
    fn at(&mut self, node: NodeId) -> Vec2;
    fn body(&mut self, node: NodeId) -> &mut Body;
}

impl BodyShorthand for &mut Headless {
    fn add(&mut self, node: impl Into<NodeBuilder>) -> NodeId {
        self.scene().add(node)
    }

    fn seconds(&mut self, seconds: f32) {
        self.steps((seconds * 60.0).round() as u32, STEP);
    }

    fn at(&mut self, node: NodeId) -> Vec2 {
        self.scene().world_position(node)
    }

    fn body(&mut self, node: NodeId) -> &mut Body {
        self.scene().part_mut(node).unwrap()
    }
}

#[track_caller]
pub fn assert_within(got: f32, expected: f32, tolerance: f32) {
    assert!((got - expected).abs() <= tolerance, "{got} is not within {tolerance} of {expected}");
}

#[test]
fn a_fall_of_one_second_is_500_points_at_any_frame_rate() {
    for fps in [15, 60, 144] {
        let mut game = &mut game();
        let ball = game.add(ball_of(Body::dynamic()));
        game.steps(fps, 1.0 / fps as f32);
        assert_within(game.at(ball).y, -500.0, 2.5);
        assert_near(game.body(ball).velocity, (0.0, -1000.0), 0.1);
    }
}

#[test]
fn ten_crates_stand_and_sleep_and_then_cost_no_drawing() {
    let mut game = &mut game();
    game.add(floor());
    let stack: Vec<_> = (0..10)
        .map(|at| {
            game.add(crate_of(Body::dynamic()).with(Sprite::solid((32.0, 32.0))).at((50.0, 16.0 + 32.0 * at as f32)))
        })
        .collect();
    game.seconds(2.0);
    assert_near(game.at(stack[9]), (50.0, 304.0), 1.0);
    assert!(game.scene().each::<Body>().all(|(_, _, body)| body.is_asleep() == (body.kind == BodyKind::Dynamic)));

    game.scene().each_mut::<Body>().for_each(|(_, _, body)| body.force = Vec2::ZERO);
    game.seconds(STEP);
    assert!(stack.iter().all(|&node| game.scene().part::<Body>(node).unwrap().is_asleep()));
    let reuses = |game: &mut Headless| {
        multiplane::internals::fast_path_uses(game.scene(), multiplane::internals::FastPath::ReusedDrawList)
    };
    for _ in 0..20 {
        game.step(0.007).unwrap();
        game.draw_stats().unwrap();
    }
    assert!(reuses(game) >= 15, "{}", reuses(game));
    game.body(stack[0]).push((1.0, 0.0));
    game.seconds(2.0 * STEP);
    assert!(!game.body(stack[9]).is_asleep());
}

#[test]
fn a_slow_drift_does_not_stop_and_a_fast_spin_is_not_capped_or_wrapped() {
    let mut game = &mut game();
    let drifter = game.add(ball_of(weightless().velocity((2.0, 0.0))));
    let spinners =
        [3600.0, -20_000.0].map(|spin| (spin, game.add(crate_of(weightless().spin(spin)).at((spin, 100.0)))));
    game.seconds(10.0);
    assert_within(game.at(drifter).x, 20.0, 0.01);
    spinners.iter().for_each(|&(spin, node)| assert_within(game.scene()[node].rotation, 10.0 * spin, 1.0));
    spinners.iter().for_each(|&(spin, node)| assert_within(game.body(node).spin, spin, 0.1));
}

#[test]
fn a_crate_rides_a_lift_without_a_hop_and_is_drawn_on_it() {
    for fps in [30, 50, 144] {
        let mut game = &mut game();
        let lift = game.add(
            Body::kinematic().with(Collider::rect((96.0, 16.0))).with(Sprite::solid((96.0, 16.0))).at((100.0, 50.0)),
        );
        let load = game.add(crate_of(Body::dynamic()).with(Sprite::solid((32.0, 32.0))).at((100.0, 74.0)));
        game.steps(2 * fps, 1.0 / fps as f32);
        assert!(game.body(load).is_asleep());
        game.scene().run(lift, MoveBy::new(3.0, (0.0, 360.0)));
        let mut heights = Vec::new();
        for frame in 0..2 * fps {
            game.step(1.0 / fps as f32).unwrap();
            let [lift, load] = drawn(game)[..] else { panic!() };
            assert_within(load.y - lift.y, 24.0, 0.25);
            heights.extend((frame > fps / 5).then_some(lift.y));
        }
        heights.windows(2).for_each(|two| assert_within(two[1] - two[0], 120.0 / fps as f32, 0.01));
        assert_within(game.at(lift).y, 290.0, 0.01);
        assert_near(game.body(lift).velocity, (0.0, 120.0), 0.01);
    }
}

#[test]
fn a_mover_rides_a_lift_that_is_a_body_or_is_among_bodies() {
    ride_a_dropping_lift(|lift| lift.with(Body::kinematic()));
    ride_a_dropping_lift(|lift| lift.child(Body::fixed()));
}

#[test]
fn slicing_changes_no_action() {
    let play = |has_body: bool| {
        let (mut game, calls) = (game(), Calls::default());
        game.scene().add(Node::new().children(has_body.then(Body::fixed)));
        let asked = calls.clone();
        let wait = WaitUntil::new(move |_, _| (asked.push(0), false).1);
        let dance =
            MoveBy::new(0.31, (70.0, 9.0)).ease(Curve::BackOut).then(calls.call(1)).then(RotateBy::new(0.2, 50.0));
        let node =
            game.scene().add(Node::new().running(dance.forever()).running(wait).running(calls.call(2).forever()));
        let frames = (0..200).map(|frame| {
            game.step([0.07, 0.004, 1.0 / 60.0, 0.5][frame % 4]).unwrap();
            let mut calls = calls.take();
            calls.sort_unstable();
            (game.scene()[node].position, calls)
        });
        frames.collect::<Vec<_>>()
    };
    for (sliced, whole) in play(true).into_iter().zip(play(false)) {
        assert_near(sliced.0, whole.0, 1e-3);
        assert_eq!(sliced.1, whole.1);
    }
}

#[test]
fn a_frictionless_box_keeps_its_speed_over_tiles_and_over_a_line() {
    let line = Collider::polygon()
        .with(Polygon::line((0..200).map(|at| (at as f32 * 16.0, 16.0))).unwrap())
        .with(Body::fixed());
    for floor in [ground(&[&"#".repeat(200)]), line] {
        let mut game = &mut game();
        game.add(floor);
        let sled = game
            .add(crate_of(Body::dynamic().velocity((200.0, 0.0))).with(Surface::new().friction(0.0)).at((40.0, 32.0)));
        for _ in 0..600 {
            game.seconds(STEP);
            assert_within(game.body(sled).velocity.x, 200.0, 0.1);
        }
        assert_near(game.at(sled), (2040.0, 32.0), 0.5);
        assert_eq!(game.events(0.0).len(), 1);
    }
}

#[test]
fn a_sleeping_crate_falls_when_its_tile_or_its_floor_goes_and_not_when_another_does() {
    let mut game = &mut game();
    let layer = game.add(ground(&["########"]));
    let shelf = game.add(floor().at((-3000.0, -4.0)));
    let [first, second, third] =
        [24.0, 72.0, -3000.0].map(|x| game.add(Body::dynamic().with(Collider::rect((12.0, 12.0))).at((x, 22.0))));
    game.seconds(2.0);
    assert!(game.body(first).is_asleep());
    game.events(0.0);
    game.scene().part_mut::<TileLayer>(layer).unwrap().set((1, 0), None).unwrap();
    game.scene().remove(shelf);
    game.seconds(1.0);
    assert!(game.at(first).y < -400.0 && game.at(third).y < -400.0);
    assert_near(game.at(second), (72.0, 22.0), 0.1);
    assert_eq!(game.scene().touching(second).collect::<Vec<_>>(), [layer]);
    assert!(matches!(game.events(0.0)[..], [(false, _), (false, _)]));
}

#[test]
fn a_ball_inside_solid_tiles_is_put_out_at_the_nearest_face() {
    let mut game = &mut game();
    let layer = game.add(ground(&["########"; 8]));
    let balls = [(60.0, 100.0), (20.0, 50.0)].map(|place| game.add(ball_of(weightless()).at(place)));
    let buried = game.add(ball_of(weightless()).at((200.0, 125.0)));
    game.seconds(2.0);
    assert_near(game.at(balls[0]), (60.0, 133.0), 0.1);
    assert_near(game.at(balls[1]), (-5.0, 50.0), 0.1);
    game.scene().part_mut::<TileLayer>(layer).unwrap().set((12, 0), Some(Tile::new(1))).unwrap();
    game.seconds(1.0);
    assert_near(game.at(buried), (200.0, 133.0), 0.1);
}

#[test]
fn nothing_fast_passes_a_thin_wall_that_it_hits_in_any_group() {
    let walls = || {
        let line = Collider::polygon().with(Polygon::line([(0.0, -50.0), (0.0, 50.0)]).unwrap());
        [Collider::rect((1.0, 100.0)).into(), line, Collider::tiles().with(tiles(&["#"; 4]))]
    };
    // With 40 other groups in use first, those of the wall and the ball share one of rapier's.
    for (others, hits, stops) in [(0, 40, true), (0, 8, false), (40, 40, true), (40, 8, false), (40, 41, false)] {
        for wall in walls() {
            let mut game = &mut game();
            (0..others).for_each(|group| {
                _ = game.add(Body::fixed().with(Collider::circle(1.0).group(Group::new(group))).at((0.0, 900.0)))
            });
            let wall = game.add(wall.with(Body::fixed()).at((1000.0, 0.0)));
            game.scene().change(wall, |collider: &mut Collider| *collider = collider.group(Group::new(40)));
            let collider = Collider::circle(2.0).group(Group::new(50)).hits(Group::new(hits));
            let ball = game.add(weightless().velocity((10_000.0, 0.0)).with(collider).at((30.0, 20.0)));
            game.seconds(0.5);
            assert_eq!(game.at(ball).x < 1000.0, stops, "{others} {hits}");
            assert_eq!(game.events(0.0).iter().filter(|event| event.0).count(), usize::from(stops));
        }
    }
}

#[test]
fn a_bullet_passes_no_body_and_nothing_passes_a_kinematic_one_though_it_comes_the_other_way() {
    for (kind, is_bullet) in [(weightless().mass(1e4), true), (Body::kinematic(), true), (Body::kinematic(), false)] {
        for (start, speed) in (0..20).flat_map(|start| [(start as f32, 0.0), (start as f32, 600.0)]) {
            let mut game = &mut game();
            let wall = game.add(kind.velocity((-speed, 0.0)).with(Collider::rect((2.0, 100.0))).at((400.0, 0.0)));
            if kind.kind == BodyKind::Kinematic {
                game.scene().run(wall, MoveBy::new(1.0, (-speed, 0.0)));
            }
            let ball = game.add(ball_of(weightless().bullet(is_bullet).velocity((2000.0, 0.0))).at((start, 0.0)));
            let bystander = game.add(ball_of(weightless().bullet(is_bullet).velocity((2000.0, 0.0))).at((start, 57.0)));
            game.seconds(0.5);
            assert!(game.at(ball).x < game.at(wall).x, "{:?} at {speed}, from {start}", kind.kind);
            assert_eq!(game.body(bystander).velocity, vec2(2000.0, 0.0));
        }
    }
}

#[test]
fn a_ball_lands_on_a_one_way_lift_from_any_height_and_a_flipper_strikes_one() {
    for height in (0..40).map(|at| 100.0 + 37.0 * at as f32) {
        let mut game = &mut game();
        game.add(Body::kinematic().with(Collider::rect((96.0, 16.0)).one_way(true)).at((0.0, -8.0)));
        let ball = game.add(ball_of(Body::dynamic()).at((0.0, height)));
        game.seconds(2.5);
        assert_near(game.at(ball), (0.0, 5.0), 0.3);
    }
    let mut game = &mut game();
    let flipper = game.add(Body::kinematic().child(Collider::rect((100.0, 10.0)).at((50.0, 0.0))));
    let ball = game.add(ball_of(weightless()).at((80.0, 20.0)));
    game.seconds(1.0);
    game.scene().run(flipper, RotateBy::new(0.05, -60.0));
    game.seconds(0.2);
    assert!(game.body(ball).velocity.y > 800.0, "{}", game.body(ball).velocity);
}

#[test]
fn a_spinning_rod_stays_in_a_room_of_tiles_at_any_speed() {
    let (wall, inside) = ("#".repeat(33), format!("#{}#", ".".repeat(31)));
    let rows: Vec<&str> = (0..33).map(|row| if row % 32 == 0 { &*wall } else { &*inside }).collect();
    for (speed, angle) in
        [8000.0, 20_000.0, 60_000.0].into_iter().flat_map(|speed| [0.3, 1.1, 2.5, 4.0].map(|angle| (speed, angle)))
    {
        let mut game = &mut game();
        game.add(ground(&rows));
        let rod = weightless().velocity(Vec2::from_angle(angle) * speed).with(Collider::rect((60.0, 2.0)));
        let rod = game.add(rod.with(Surface::new().bounce(1.0).friction(0.0)).at((264.0, 264.0)));
        game.seconds(5.0);
        assert!(Rect::new((0.0, 0.0), (528.0, 528.0)).contains(game.at(rod)), "{speed} at {angle}");
    }
}

#[test]
fn a_lift_that_update_moves_carries_a_crate_and_is_drawn_under_it_at_any_frame_rate() {
    struct Winch(NodeId, Vec2);
    impl Screen for Winch {
        fn update(&mut self, cx: &mut Context, dt: f32) -> GameResult {
            cx.scene[self.0].position += self.1 * dt;
            Ok(())
        }
    }
    for fps in [15, 30, 50, 75, 144] {
        let lift =
            Body::kinematic().with(Collider::rect((200.0, 16.0))).with(Sprite::solid((96.0, 16.0))).at((100.0, 50.0));
        let mut game = &mut App::new("Test")
            .size((320.0, 480.0))
            .headless(|cx| Ok(Winch(cx.scene.add(lift), Vec2::ZERO)))
            .unwrap();
        let load = game.add(crate_of(Body::dynamic()).with(Sprite::solid((32.0, 32.0))).at((100.0, 74.0)));
        game.steps(fps, 1.0 / fps as f32);
        game.screen_mut::<Winch>().unwrap().1 = vec2(40.0, 120.0);
        game.steps(fps, 1.0 / fps as f32);
        for _ in 0..fps {
            game.step(1.0 / fps as f32).unwrap();
            let [lift, drawn_load] = drawn(game)[..] else { panic!() };
            assert_within(drawn_load.y - lift.y, 24.0, 0.25);
            assert_near(game.body(load).velocity, (40.0, 120.0), 1.0);
        }
    }
}

#[test]
fn turning_a_body_s_node_does_not_move_it_and_a_weak_force_is_not_slept_through() {
    let mut game = &mut game();
    let carrier = game.add(Node::new());
    let arrow = game.scene().add_child(carrier, ball_of(weightless()));
    let pulled = game.add(crate_of(weightless().force((0.4, 0.0))).at((0.0, 99.0)));
    game.seconds(STEP);
    game.scene().run(carrier, MoveBy::new(1.0, (100.0, 0.0)));
    game.scene().run(arrow, RotateBy::new(1.0, 90.0));
    game.steps(1440, 1.0 / 144.0);
    assert_near(game.at(arrow), (0.0, 0.0), 0.01);
    assert_within(game.scene()[arrow].rotation, 90.0, 0.01);
    assert_within(game.at(pulled).x, 20.0, 0.2);
}

#[test]
fn friction_stops_a_slide_and_holds_on_25_degrees_but_not_on_30() {
    let mut game = &mut game();
    game.add(floor());
    let sled = game.add(crate_of(Body::dynamic().velocity((300.0, 0.0))).at((0.0, 16.0)));
    game.seconds(2.0);
    assert_within(game.at(sled).x, 90.0, 1.0);

    for (degrees, expected, tolerance) in [(25.0, 0.0, 0.1), (30.0, 33.5, 1.5)] {
        let mut game = &mut crate::support::game();
        let hill = game.add(Node::new().rotation(degrees).child(floor()));
        let sled = game.scene().add_child(hill, crate_of(Body::dynamic()).at((0.0, 16.0)));
        game.seconds(1.0);
        assert_within(game.scene()[sled].position.x, expected, tolerance);
        assert_within(game.scene()[sled].rotation, 0.0, 0.1);
    }
}

#[test]
fn a_tile_has_its_own_friction_and_a_belt_carries_what_is_on_it() {
    let (mut game, layer) = crate::drawn_colliders::solid_layer("", &[&[6, 6, 6, 6, 6, 6, 6, 6, 1, 1, 1, 1]]);
    let mut game = &mut game;
    game.scene().insert_part(layer, Body::fixed());
    let sled = game
        .add(Body::dynamic().velocity((100.0, 0.0)).with(Collider::rect((8.0, 4.0)).hits(Group::ALL)).at((8.0, 18.0)));
    game.seconds(1.0);
    assert_within(game.body(sled).velocity.x, 100.0, 0.1);
    game.seconds(2.0);
    assert!(game.body(sled).is_asleep() && game.at(sled).x < 145.0);
    game.scene().insert_part(layer, Surface::new().speed(20.0));
    game.seconds(0.5);
    assert_within(game.body(sled).velocity.x, 20.0, 0.1);
}

#[test]
fn what_is_one_way_lets_a_body_up_at_any_speed_and_holds_it_on_top() {
    for (kind, speed) in [(Body::fixed(), 500.0), (Body::fixed(), 2000.0), (Body::kinematic(), 500.0)] {
        for plank in [
            Collider::rect((100.0, 16.0)).at((0.0, 72.0)),
            Collider::tiles().with(tiles(&["######"])).at((-48.0, 64.0)),
        ] {
            let mut game = &mut game();
            game.add(floor());
            let plank = game.add(plank.with(kind));
            game.scene().change(plank, |collider: &mut Collider| collider.one_way = true);
            let balls = [(-20.0, speed), (20.0, 370.0)]
                .map(|(x, speed)| game.add(ball_of(Body::dynamic().velocity((0.0, speed))).at((x, 5.0))));
            game.seconds(0.25);
            assert_within(game.body(balls[0]).velocity.y, speed - 250.0, 0.1);
            game.seconds(5.0);
            assert_near(game.at(balls[0]), (-20.0, 85.0), 0.3);
            assert_near(game.at(balls[1]), (20.0, 5.0), 0.3);
        }
    }
}

#[test]
fn forces_last_and_impulses_act_once_whatever_the_frame_rate() {
    for fps in [20, 240] {
        let mut game = &mut game();
        let pulled = game.add(ball_of(weightless().mass(2.0).force((100.0, 0.0)).torque(250.0)));
        let struck = game.add(crate_of(weightless().mass(3.0)).at((1000.0, 500.0)));
        let slowed = game.add(
            ball_of(weightless().velocity((100.0, 0.0)).spin(100.0).damping(1.0).spin_damping(2.0)).at((0.0, 99.0)),
        );
        let upright = game.add(crate_of(weightless().upright(true).torque(1e4)).at((0.0, -99.0)));
        game.body(struck).push_at((30.0, 0.0), (1000.0, 516.0));
        game.body(upright).push_at((30.0, 0.0), (0.0, 0.0));
        game.steps(fps, 1.0 / fps as f32);
        assert_near(game.body(pulled).velocity, (50.0, 0.0), 0.01);
        assert_within(game.body(pulled).spin, 10f32.to_degrees(), 0.5);
        assert_near(game.body(struck).velocity, (10.0, 0.0), 1e-3);
        assert_within(game.body(struck).spin, (480.0f32 / 512.0).to_degrees(), 0.01);
        assert_within(game.body(slowed).velocity.x, 36.8, 0.4);
        assert_within(game.body(slowed).spin, 13.5, 0.5);
        assert_eq!(game.scene()[upright].rotation, 0.0);
    }
}

#[test]
fn mass_is_spread_by_area_over_a_body_s_colliders() {
    let mut game = &mut game();
    let parts = [
        Collider::rect((30.0, 10.0)).at((0.0, 0.0)),
        Collider::rect((10.0, 10.0)).at((40.0, 0.0)),
        Collider::circle(99.0).sensor(true).at((500.0, 0.0)),
    ];
    let hammer = game.add(weightless().spin(90.0).children(parts));
    game.seconds(1.0);
    assert_near(game.scene().to_world(hammer, (10.0, 0.0)), (10.0, 0.0), 0.01);
    assert_near(game.at(hammer), (10.0, 10.0), 0.02);
}

#[test]
fn a_dynamic_body_lives_in_the_world_whatever_its_parents_do() {
    let mut game = &mut game();
    game.add(floor());
    let tumble = MoveBy::new(1.0, (300.0, 90.0)).and(RotateBy::new(1.0, 500.0)).forever();
    let carrier = game.add(Node::new().scale_xy((-2.0, 2.0)).running(tumble));
    let resting =
        game.scene().add_child(carrier, ball_of(Body::dynamic()).with(Sprite::solid((1.0, 1.0))).at((-50.0, 5.0)));
    let flying = game.add(ball_of(weightless().velocity((10.0, 0.0)).spin(200.0)).at((0.0, 300.0)));
    let nested = game.scene().add_child(flying, ball_of(weightless()).at((0.0, 50.0)));
    game.step(STEP).unwrap();
    let (place, heading) = (game.at(resting), game.scene().world_transform(resting).x_axis);
    for frame in 0..300 {
        game.step(0.007).unwrap();
        assert_near(game.at(nested), (0.0, 350.0), 0.01);
        assert_within(game.at(resting).x, place.x, 0.05);
        assert_near(game.scene().world_transform(resting).x_axis, heading, 0.01);
        assert!(frame < 100 || (game.at(resting).y - 10.0).abs() < 0.3);
    }
    assert!(game.body(resting).is_asleep());
}

#[test]
fn a_write_to_a_dynamic_body_is_a_jump_that_keeps_its_velocity() {
    let mut game = &mut game();
    game.add(Collider::rect((1.0, 900.0)).at((200.0, 0.0)));
    let ball = game.add(ball_of(weightless().velocity((0.0, 60.0))).with(Sprite::solid((2.0, 2.0))).at((20.0, 20.0)));
    game.seconds(0.5);
    game.scene()[ball].position.x = 300.0;
    assert!(game.events(0.001).is_empty());
    assert_eq!(drawn(game)[0].x, 300.0);
    game.seconds(0.5);
    assert_near(game.at(ball), (300.0, 80.0), 0.01);
    assert!(game.events(0.0).is_empty());

    // The solver's own writes are motion, so what is not solid is swept.
    game.body(ball).velocity = vec2(-20_000.0, 0.0);
    assert!(matches!(game.events(STEP)[..], [(true, Contact { impulse: 0.0, .. }), (false, _)]));
}

#[test]
fn a_kinematic_body_shoves_what_it_meets_but_its_jumps_do_not() {
    for is_jump in [false, true] {
        let mut game = &mut game();
        let (paddle, ball) = (game.add(crate_of(Body::kinematic())), game.add(ball_of(weightless()).at((31.0, 0.0))));
        game.seconds(1.0);
        game.scene().run(
            paddle,
            if is_jump { Place::new((10.0, 0.0)).into() } else { Action::from(MoveBy::new(0.2, (20.0, 0.0))) },
        );
        game.steps(100, 0.007);
        assert_within(game.body(ball).velocity.x, if is_jump { 0.0 } else { 100.0 }, 0.5);
    }
}

#[test]
fn scale_and_mirroring_go_into_the_shapes() {
    let mut game = &mut game();
    let ramp = Polygon::new([(0.0, 0.0), (100.0, 0.0), (0.0, 50.0)]).unwrap();
    game.add(Body::fixed().with(Collider::polygon()).with(ramp).scale_xy((-4.0, 4.0)).at((0.0, 900.0)));
    game.add(floor());
    let (ball, grower) =
        (game.add(ball_of(Body::dynamic()).at((-50.0, 1090.0))), game.add(crate_of(Body::dynamic()).at((500.0, 16.0))));
    game.scene().run(grower, ScaleTo::new(0.5, 2.0));
    game.seconds(1.0);
    assert!(game.at(ball).x < -150.0 && game.scene()[ball].rotation < -360.0);
    assert_near(game.at(grower), (500.0, 32.0), 0.5);
}

#[test]
fn a_concave_body_holds_a_ball() {
    let mut game = &mut game();
    game.add(floor());
    let cup = [
        (-30.0, 0.0),
        (30.0, 0.0),
        (30.0, 40.0),
        (25.0, 40.0),
        (25.0, 5.0),
        (-25.0, 5.0),
        (-25.0, 40.0),
        (-30.0, 40.0),
    ];
    game.add(Body::dynamic().mass(20.0).with(Collider::polygon()).with(Polygon::new(cup).unwrap()));
    let ball = game.add(ball_of(Body::dynamic().velocity((60.0, 0.0))).at((0.0, 30.0)));
    game.seconds(2.0);
    assert!(game.at(ball).x.abs() < 24.0 && (game.at(ball).y - 10.0).abs() < 0.3, "{}", game.at(ball));
}

#[test]
fn the_root_s_speed_is_the_simulation_s_and_a_paused_subtree_is_held_still() {
    let mut game = &mut game();
    let (root, frozen) = (game.scene().root(), game.add(Node::new()));
    let held = game.scene().add_child(frozen, crate_of(weightless().velocity((60.0, 0.0)).spin(10.0)));
    let ball = game.add(ball_of(Body::dynamic()).at((0.0, 40.0)));
    game.scene().pause(frozen);
    game.seconds(1.0);
    assert_eq!((game.at(held), game.body(held).velocity), (Vec2::ZERO, vec2(60.0, 0.0)));
    assert_within(game.at(ball).y, 21.0, 0.3);
    game.scene().remove(ball);
    game.scene().resume(frozen);
    game.scene().set_speed(root, 0.5);
    game.seconds(1.0);
    assert_near(game.at(held), (30.0, 0.0), 0.01);
    game.scene().pause(root);
    game.seconds(1.0);
    assert_within(game.scene()[held].rotation, 5.0, 0.01);
}

#[test]
fn a_change_of_gravity_or_of_kind_takes_effect_on_what_sleeps() {
    let mut game = &mut game();
    game.add(floor());
    let (box_, hung) =
        (game.add(crate_of(Body::dynamic()).at((0.0, 16.0))), game.add(crate_of(Body::kinematic()).at((99.0, 99.0))));
    game.seconds(2.0);
    game.body(hung).kind = BodyKind::Dynamic;
    game.seconds(2.0);
    assert_near(game.at(hung), (99.0, 16.0), 0.3);
    game.scene().physics.gravity.y = 100.0;
    game.seconds(1.0);
    assert_within(game.at(box_).y, 66.0, 1.0);
}

#[test]
fn a_body_with_a_bad_number_is_out_until_that_is_put_right() {
    let faults: [fn(&mut Node, &mut Body); 8] = [
        |_, body| body.mass = 0.0,
        |_, body| body.mass = f32::NAN,
        |_, body| body.mass = -1.0,
        |_, body| body.velocity.x = f32::NAN,
        |_, body| body.force.x = f32::INFINITY,
        |node, _| node.position.x = f32::NAN,
        |node, _| node.position.x = 1e30,
        |node, _| node.scale.x = f32::NAN,
    ];
    for (number, fault) in faults.into_iter().enumerate() {
        for age in [0.0, 1.0] {
            let mut game = &mut game();
            game.add(floor());
            let [low, high] = [16.0, 48.0].map(|y| game.add(crate_of(Body::dynamic()).at((0.0, y))));
            game.seconds(age);
            let (node, body) = game.scene().node_and_part_mut(low).unwrap();
            fault(node, body);
            game.seconds(1.0);
            assert_near(game.at(high), (0.0, 16.0), 0.3);
            assert!(game.warnings()[0].contains("left out"), "{number}");
            game.scene()[low] = Node::new();
            game.scene()[low].position = vec2(0.0, 99.0);
            *game.body(low) = Body::dynamic();
            game.seconds(1.0);
            assert_near(game.at(low), (0.0, 48.0), 0.5);
        }
    }
    let mut game = &mut game();
    game.add(crate_of(Body::dynamic()));
    game.scene().physics.meter = 0.0;
    assert_eq!(game.failure(), "physics.meter: it is 0, but must be from 0.001 to 1e6");
}

#[test]
fn a_mover_with_a_kinematic_body_shoves_a_crate() {
    const WALL: Group = Group::new(0);
    let floor = Body::fixed().with(Collider::rect((4000.0, 40.0)).group(WALL).hits(Group::ALL)).at((0.0, -20.0));
    let mut level = crate::movers_among::Level::new(true, (0.0, 0.0), [floor]);
    level.game.scene().insert_part(level.hero, Body::kinematic());
    level.game.scene().add_child(level.hero, Collider::rect((10.0, 20.0)).at((0.0, 10.0)));
    let load = level.game.scene().add(crate_of(Body::dynamic()).at((40.0, 16.0)));
    level.walk(60.0, 288, 1.0 / 144.0);
    assert_near(level.at(), (120.0, 0.0), 0.01);
    assert_near(level.game.scene()[load].position, (141.0, 16.0), 0.5);
}

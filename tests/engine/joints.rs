//! Joints between bodies.

use multiplane::prelude::*;
use multiplane::{Body, Joint};

use crate::bodies::*;
use crate::support::*;

#[test]
fn a_pendulum_of_100_has_a_period_of_1_988_seconds() {
    for joint in [Joint::hinge, Joint::rope] {
        let mut game = &mut game();
        let start = Vec2::from_angle(5f32.to_radians()).rotate(vec2(0.0, -100.0));
        let (root, bob) = (game.scene().root(), game.add(Body::dynamic().with(Collider::circle(1.0)).at(start)));
        game.add(joint(root, bob));
        let mut crossings = Vec::new();
        for step in 0..700 {
            let before = game.at(bob).x;
            game.seconds(STEP);
            let after = game.at(bob).x;
            crossings.extend((before > 0.0 && after <= 0.0).then(|| (step as f32 + before / (before - after)) * STEP));
        }
        assert_within((crossings[5] - crossings[0]) / 5.0, 1.988, 0.002);
    }
}

#[test]
fn limits_and_motors_are_of_the_second_body_against_the_first() {
    let mut game = &mut game();
    let root = game.scene().root();
    let [wheel, door, piston, weak] = [0.0, 100.0, 200.0, 300.0].map(|x| game.add(crate_of(weightless()).at((x, 0.0))));
    let hinge = game.scene().add_child(wheel, Joint::hinge(root, wheel).motor(720.0, 1e7));
    game.scene().add_child(door, Joint::hinge(root, door).motor(90.0, 1e5).limits(-10.0, 45.0));
    game.scene().add_child(piston, Joint::slider(root, piston).motor(50.0, 1e4).limits(0.0, 30.0).rotation(-90.0));
    game.scene().add_child(weak, Joint::slider(root, weak).motor(1e4, 40.0));
    game.seconds(1.0);
    assert_within(game.scene()[wheel].rotation, 720.0, 2.0);
    assert_within(game.scene()[door].rotation, 45.0, 0.5);
    assert_near(game.at(piston), (200.0, 30.0), 0.3);
    assert_within(game.body(weak).velocity.x, 40.0, 0.5);
    game.scene().change(hinge, |joint: &mut Joint| joint.motor_speed = -100.0);
    game.seconds(0.1);
    assert_within(game.body(wheel).spin, -100.0, 0.5);
}

#[test]
fn a_spring_swings_at_its_hertz_and_a_rope_is_slack_within_its_length() {
    let mut game = &mut game();
    let root = game.scene().root();
    let bob = game.add(ball_of(weightless().mass(7.0)).at((0.0, -110.0)));
    game.add(Joint::spring(root, bob).length(100.0).hertz(0.5).damping_ratio(0.0));
    let weight = game.add(ball_of(Body::dynamic()).at((500.0, -10.0)));
    game.add(Joint::rope(root, weight).length(200.0).at((500.0, 0.0)));
    game.seconds(0.5);
    assert_within(game.at(bob).y, -100.0, 0.3);
    assert_within(game.at(weight).y, -135.0, 1.5);
    game.seconds(0.5);
    assert_within(game.at(bob).y, -90.0, 0.3);
    assert_within(game.at(weight).y, -200.0, 0.3);
}

#[test]
fn a_car_drives_on_sprung_wheels() {
    let mut game = &mut game();
    game.add(floor());
    let car = game.add(Body::dynamic().mass(4.0).with(Collider::rect((80.0, 20.0))).at((0.0, 24.0)));
    for x in [-30.0, 30.0] {
        let wheel = game.add(Body::dynamic().with(Collider::circle(10.0)).at((x, 10.0)));
        game.scene().add_child(wheel, Joint::wheel(car, wheel).motor(720.0, 2e4).rotation(90.0));
    }
    game.seconds(3.0);
    assert_within(game.body(car).velocity.x, 720f32.to_radians() * 10.0, 2.0);
    assert!((19.0..23.0).contains(&game.at(car).y), "{}", game.at(car));
}

#[test]
fn a_drag_pulls_a_body_after_its_node_by_the_place_that_it_took_hold_of() {
    let mut game = &mut game();
    let load = game.add(crate_of(Body::dynamic().spin_damping(5.0)));
    let hand = game.add(Joint::drag(load).at((16.0, 0.0)));
    game.seconds(5.0);
    game.scene()[hand].position = vec2(200.0, 100.0);
    game.seconds(5.0);
    assert_near(game.scene().to_world(load, (16.0, 0.0)), (200.0, 99.0), 0.5);
    assert_near(game.at(load), (200.0, 83.0), 0.5);
}

#[test]
fn a_joint_breaks_at_its_force_and_not_below() {
    for joint in [Joint::hinge, Joint::weld, Joint::rope] {
        for (strength, holds) in [(2100.0, true), (1900.0, false)] {
            let mut game = &mut game();
            let (root, load) = (game.scene().root(), game.add(crate_of(Body::dynamic().mass(2.0)).at((0.0, -50.0))));
            let link = game.add(joint(root, load).breaks_at(strength));
            game.seconds(1.0);
            assert_eq!(
                (game.scene().contains(link), game.at(load).y > -51.0),
                (holds, holds),
                "{:?}",
                joint(root, load)
            );
        }
    }
}

#[test]
fn joined_bodies_do_not_collide_until_the_joint_goes() {
    let mut game = &mut game();
    let [a, b] = [0.0, 20.0].map(|x| game.add(crate_of(weightless()).at((x, 0.0))));
    let weld = game.add(Joint::weld(a, b));
    game.seconds(2.0);
    assert_eq!(game.at(b), vec2(20.0, 0.0));
    assert!(game.events(0.0).is_empty());
    game.scene().remove(weld);
    game.seconds(1.0);
    assert!(game.at(b).x - game.at(a).x > 31.0);
}

#[test]
fn a_joint_goes_with_either_body_and_a_senseless_one_holds_nothing() {
    let mut game = &mut game();
    let [a, b, c, d] = [0.0, 100.0, 200.0, 300.0].map(|x| game.add(crate_of(Body::dynamic()).at((x, 0.0))));
    let (root, gone) = (game.scene().root(), game.add(Node::new()));
    game.scene().remove(gone);
    let [first, second, stillborn] =
        [Joint::rope(a, b), Joint::rope(b, c), Joint::weld(gone, a)].map(|joint| game.add(joint));
    let idle = [Joint::weld(d, d), Joint::hinge(root, root), Joint::spring(root, d).hertz(f32::NAN)]
        .map(|joint| game.add(joint));
    game.seconds(STEP);
    assert_eq!([first, second, stillborn].map(|node| game.scene().contains(node)), [true, true, false]);
    game.scene().remove(a);
    game.scene().remove_part::<Body>(c);
    game.seconds(1.0 - STEP);
    assert_eq!([first, second].map(|node| game.scene().contains(node)), [false; 2]);
    assert!(idle.iter().all(|&node| game.scene().contains(node)) && game.warnings()[0].contains("holds nothing"));
    assert_within(game.at(d).y, -500.0, 2.5);
}

#[test]
fn a_slow_motor_does_not_go_to_sleep() {
    let mut game = &mut game();
    let (root, dial) = (game.scene().root(), game.add(crate_of(weightless())));
    game.add(Joint::hinge(root, dial).motor(1.0, 1e6));
    game.seconds(10.0);
    assert_within(game.scene()[dial].rotation, 10.0, 0.1);
}

#[test]
fn a_body_under_a_joint_s_node_leaves_the_simulation_when_that_breaks() {
    let mut game = &mut game();
    game.add(floor());
    let (root, load) = (game.scene().root(), game.add(crate_of(Body::dynamic()).at((500.0, 500.0))));
    game.add(Joint::weld(root, load).breaks_at(1.0).child(crate_of(Body::dynamic()).at((0.0, 16.0))));
    let ball = game.add(ball_of(Body::dynamic()).at((0.0, 100.0)));
    game.seconds(1.0);
    assert_near(game.at(ball), (0.0, 5.0), 0.3);
}

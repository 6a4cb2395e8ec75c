//! The contacts of solids, which come from the solver.

use multiplane::prelude::*;
use multiplane::{Body, Surface};

use crate::bodies::*;
use crate::support::*;

#[test]
fn a_ball_that_passes_just_above_a_floor_makes_no_contact() {
    let mut game = &mut game();
    game.add(floor());
    let ball = game.add(ball_of(weightless().velocity((300.0, 0.0))).at((-2100.0, 5.5)));
    game.seconds(2.0);
    assert!(game.events(0.0).is_empty());
    assert_near(game.at(ball), (-1500.0, 5.5), 0.05);
}

#[test]
fn a_bounce_is_one_contact_with_its_whole_impulse() {
    for start in (0..40).map(|at| at as f32 * 0.25) {
        let mut game = &mut game();
        let wall = game.add(Body::fixed().with(Collider::rect((20.0, 200.0))).at((110.0, 0.0)));
        let ball = game.add(
            ball_of(weightless().mass(2.0).velocity((600.0, 0.0))).with(Surface::new().bounce(0.5)).at((start, 0.0)),
        );
        game.seconds(0.5);
        let events = game.events(0.0);
        let [(true, contact), (false, ended)] = events[..] else { panic!("from {start}: {events:?}") };
        assert_within(contact.impulse, 1800.0, 1.0);
        assert_near(contact.normal_towards(wall), Vec2::X, 1e-4);
        assert_near(contact.point, (100.0, 0.0), 2.6);
        assert_near(game.body(ball).velocity, (-300.0, 0.0), 0.1);
        assert_eq!((ended.impulse, ended.depth), (0.0, 0.0));
    }
}

#[test]
fn a_crate_on_the_floor_is_one_contact_that_lasts_through_sleep() {
    let mut game = &mut game();
    let (ground, load) = (game.add(floor()), game.add(crate_of(Body::dynamic().mass(3.0)).at((7.0, 20.0))));
    game.seconds(10.0);
    assert!(matches!(game.events(0.0)[..], [(true, _)]));
    assert!(game.body(load).is_asleep());
    assert_eq!([ground, load].map(|node| game.scene().touching(node).collect::<Vec<_>>()), [[load], [ground]]);
    let contact = game.scene().contacts(ground).next().unwrap();
    assert_eq!((contact.a, contact.b, contact.normal), (ground, load, Vec2::Y));
    assert_near(contact.point, (7.0, 0.0), 0.2);
    assert_within(contact.impulse, 50.0, 0.5);

    game.scene().remove(load);
    assert_eq!(game.scene().touching(ground).count(), 0);
    assert!(matches!(game.events(STEP)[..], [(false, _)]));
}

#[test]
fn sensors_and_colliders_without_a_body_report_and_stop_nothing() {
    let mut game = &mut game();
    game.add(Body::fixed().with(Collider::rect((50.0, 4.0)).sensor(true)).at((0.0, -100.0)));
    game.add(Collider::rect((50.0, 4.0)).at((0.0, -300.0)));
    let ball = game.add(ball_of(Body::dynamic()));
    game.seconds(1.0);
    assert_eq!(game.events(0.0).iter().map(|event| event.0).collect::<Vec<_>>(), [true, false, true, false]);
    assert_within(game.at(ball).y, -500.0, 2.5);
}

#[test]
fn a_contact_goes_over_to_the_sweep_and_back_when_a_solid_becomes_a_sensor() {
    let mut game = &mut game();
    let (ground, _) = (game.add(floor()), game.add(crate_of(Body::dynamic().damping(50.0)).at((0.0, 16.0))));
    let mut is_touching = false;
    for is_sensor in [false, true, false] {
        game.scene().change(ground, |collider: &mut Collider| collider.sensor = is_sensor);
        game.seconds(0.3);
        for (began, _) in game.events(0.0) {
            assert_ne!(std::mem::replace(&mut is_touching, began), began);
        }
        assert!(is_touching && game.scene().touching(ground).count() == 1);
    }
}

#[test]
fn a_beginning_is_withheld_once_either_node_has_been_removed() {
    struct Sweeper(Vec<bool>);
    impl Screen for Sweeper {
        fn contact(&mut self, cx: &mut Context, contact: &Contact) -> GameResult {
            self.0.push(true);
            cx.scene.remove(contact.a.max(contact.b));
            Ok(())
        }

        fn contact_ended(&mut self, _: &mut Context, _: &Contact) -> GameResult {
            self.0.push(false);
            Ok(())
        }
    }
    let mut game = &mut App::new("Test").headless(|_| Ok(Sweeper(Vec::new()))).unwrap();
    for x in [-2000.0, 2000.0] {
        game.add(floor().at((x, -20.0)));
    }
    game.add(crate_of(Body::dynamic()).at((0.0, 16.0)));
    game.seconds(1.0);
    assert_eq!(game.screen_mut::<Sweeper>().unwrap().0, [true, false]);
}

//! The contacts of solids, which come from the solver.

use std::collections::BTreeSet;

use multiplane::prelude::*;
use multiplane::{Body, Joint, Polygon, Random, Surface};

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
        game.steps(50, 0.006);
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

fn wild(random: &mut Random) -> f32 {
    *random.choose(&[0.0, -1.0, 1e-30, 1e-7, 0.5, 3.0, 40.0, 1e6, 1e11, 1e30, f32::INFINITY, f32::NAN]).unwrap()
}

fn any_collider(random: &mut Random, size: f32) -> NodeBuilder {
    let dart = [(-15.0, 0.0), (0.0, 5.0), (15.0, 0.0), (0.0, 25.0)];
    // Sweeping what turns absurdly fast uses up a frame's budget, which takes a while.
    let swept = random.chance(0.1);
    match random.int(0..8) {
        0 => Collider::polygon().swept(swept).with(Polygon::new(dart).unwrap()),
        1 => Collider::polygon().swept(swept).one_way(random.chance(0.3)).with(Polygon::line(dart).unwrap()),
        2 => Collider::tiles().swept(swept).one_way(random.chance(0.3)).with(tiles(&["#.#", "###"])),
        _ => Collider::new(crate::collision_properties::hitbox(random, size))
            .swept(swept)
            .one_way(random.chance(0.1))
            .into(),
    }
}

fn meddle(scene: &mut Scene, nodes: &mut Vec<NodeId>, random: &mut Random) {
    let [node, other] = [(); 2].map(|()| *random.choose(&nodes[nodes.len().saturating_sub(40)..]).unwrap());
    let body =
        *random.choose(&[Body::dynamic(), Body::dynamic(), Body::dynamic(), Body::kinematic(), Body::fixed()]).unwrap();
    let (number, place) = (wild(random), random.direction() * random.range(0.0..120.0));
    let size = if random.chance(0.1) { number } else { 12.0 };
    match random.int(0..24) {
        0..5 => nodes.push(scene.add(any_collider(random, size).with(body).at(place))),
        5 => nodes.push(scene.add_child(node, any_collider(random, size).at(place / 9.0))),
        6 => _ = scene.remove(node),
        7 => _ = scene.reparent(node, other),
        8 => _ = scene.insert_part(node, body),
        9 => _ = scene.remove_part::<Body>(node),
        10 => scene.teleport(node, place),
        11 => scene.change(node, |collider: &mut Collider| collider.sensor ^= true),
        12 => scene.change(node, |collider: &mut Collider| collider.enabled ^= true),
        13 => scene.change(node, |layer: &mut TileLayer| layer.set((random.int(0..3), 1), None).unwrap()),
        14 if scene.is_paused(node) => scene.resume(node),
        14 => scene.pause(node),
        15 => _ = scene.run(node, MoveBy::new(0.5, place).and(ScaleBy::new(0.5, 1.5))),
        16 => _ = scene.insert_part(node, Surface::new().friction(number).bounce(wild(random)).speed(wild(random))),
        17 => scene.change(node, |body: &mut Body| body.push_at(place * number, place * wild(random))),
        18 => scene.change(node, |body: &mut Body| {
            let Body { mass, spin, gravity_scale, damping, torque, force, velocity, .. } = body;
            *[mass, spin, gravity_scale, damping, torque, &mut force.x, &mut velocity.y][random.index(7)] = number;
        }),
        19 => scene.get_mut(node).into_iter().for_each(|Node { position, scale, rotation, skew, .. }| {
            *[&mut position.x, &mut scale.x, &mut scale.y, rotation, &mut skew.x][random.index(5)] = number;
        }),
        _ => {
            let kinds = [Joint::hinge, Joint::slider, Joint::wheel, Joint::weld, Joint::rope, Joint::spring, |a, _| {
                Joint::drag(a)
            }];
            let joint = kinds[random.index(7)](node, other);
            let joints = [
                joint,
                joint.limits(number, wild(random)),
                joint.motor(number, wild(random)),
                joint.hertz(number),
                joint.length(number),
            ];
            nodes.push(scene.add(joints[random.index(5)].at(place)));
        }
    }
}

#[test]
fn whatever_is_done_to_bodies_nothing_panics_and_contacts_begin_and_end_in_turn() {
    let mut began = 0;
    for seed in seeds(40) {
        let (mut game, mut random, mut told) = (game(), Random::new(seed), BTreeSet::new());
        game.scene().add(floor().at((0.0, -150.0)));
        let mut nodes = vec![game.scene().add(Node::new())];
        for frame in 0..300 {
            meddle(game.scene(), &mut nodes, &mut random);
            for (is_beginning, Contact { a, b, .. }) in game.events(*random.choose(&[0.004, STEP, 0.04]).unwrap()) {
                let pair = (a.min(b), a.max(b));
                assert!(
                    if is_beginning { told.insert(pair) } else { told.remove(&pair) },
                    "seed {seed}, frame {frame}: {pair:?} {is_beginning}"
                );
                began += usize::from(is_beginning);
            }
            let scene = &*game.scene();
            let touching =
                scene.each::<Collider>().flat_map(|(a, ..)| scene.touching(a).map(move |b| (a.min(b), a.max(b))));
            assert_eq!(touching.collect::<BTreeSet<_>>(), told, "seed {seed}, frame {frame}");
        }
    }
    assert!(began > 3000, "{began}");
}

//! Crowds of agents.

use multiplane::prelude::*;
use multiplane::{Agent, FlowField, Random};

use crate::support::*;

const WALL: Group = Group::new(0);
const STEP: f32 = 1.0 / 60.0;

/// The least distance between two agents, as a share of their radii together.
fn tightest(scene: &Scene) -> f32 {
    let all: Vec<_> = scene.each::<Agent>().map(|(id, _, agent)| (scene.world_position(id), agent.radius)).collect();
    let pairs = all.iter().enumerate().flat_map(|(at, a)| all[..at].iter().map(move |b| (a, b)));
    pairs.map(|(a, b)| a.0.distance(b.0) / (a.1 + b.1)).fold(f32::MAX, f32::min)
}

#[test]
fn a_crowd_gets_through_a_door_keeps_apart_and_is_never_in_a_wall() {
    let (mut scene, mut random) = (Scene::new(Vec2::ONE), Random::new(1));
    let room = |door: &str| format!("#{0}{door}{0}#", ".".repeat(19));
    let mut rows = vec![room("#"); 22];
    (rows[0], rows[21], rows[4], rows[5]) = ("#".repeat(41), "#".repeat(41), room("."), room("."));
    let walls =
        scene.add(tiles(&rows.iter().map(String::as_str).collect::<Vec<_>>()).with(Collider::tiles().group(WALL)));
    scene.add(Collider::circle(20.0).group(WALL).at((400.0, 220.0)));
    let hero = scene.add(FlowField::new(walls).at((560.0, 100.0)));
    for at in 0..300 {
        let place = vec2(30.0 + (at % 20) as f32 * 14.0, 30.0 + (at / 20) as f32 * 14.0);
        scene.add(Agent::new(random.range(4.0..6.0)).chase(hero, random.range(60.0..100.0)).at(place));
    }
    for step in 0..3000 {
        scene.move_crowd(WALL, STEP);
        if step % 20 == 0 {
            assert!(tightest(&scene) > 0.6, "step {step}: {}", tightest(&scene));
            for id in scene.ids::<Agent>() {
                let square = Hitbox::Rect(Vec2::splat(2.0 * scene.part::<Agent>(id).unwrap().radius - 0.05));
                assert_eq!(scene.overlapping(square, scene[id].position, 0.0, WALL), [], "step {step}");
            }
        }
    }
    let arrived =
        scene.each::<Agent>().filter(|(_, node, _)| node.position.distance(scene[hero].position) < 150.0).count();
    assert_eq!(arrived, 300);
    assert!(tightest(&scene) > 0.8, "{}", tightest(&scene));
    let restless = scene.each::<Agent>().map(|(.., agent)| agent.actual_velocity.length()).sum::<f32>() / 300.0;
    assert!(restless < 5.0, "{restless}");
}

#[test]
fn a_heap_at_one_point_spreads_out_and_a_thin_wall_holds_it() {
    let mut scene = Scene::new(Vec2::ONE);
    scene.add(Collider::rect((0.5, 9000.0)).group(WALL).at((6.0, 0.0)));
    (0..400).for_each(|_| _ = scene.add(Agent::new(5.0)));
    scene.add(Agent::new(60.0).at((-70.0, 0.0)));
    (0..900).for_each(|_| scene.move_crowd(WALL, STEP));
    assert!(tightest(&scene) > 0.95, "{}", tightest(&scene));
    assert!(scene.each::<Agent>().all(|(_, node, _)| node.position.x < 0.76));
}

#[test]
fn two_that_meet_head_on_pass_each_other() {
    let mut scene = Scene::new(Vec2::ONE);
    let [left, right] =
        [-1.0, 1.0].map(|side| scene.add(Agent::new(5.0).velocity((-60.0 * side, 0.0)).at((50.0 * side, 0.0))));
    (0..180).for_each(|_| scene.move_crowd(Group::NONE, STEP));
    assert!(scene[left].position.x > 50.0 && scene[right].position.x < -50.0);
}

#[test]
fn the_heavy_shove_the_light_and_the_paused_and_the_unsound_stay_put() {
    let mut game = game();
    let scene = game.scene();
    let turned = scene.add(Node::new().rotation(90.0).scale(2.0));
    let giant = scene.add_child(turned, Agent::new(10.0).mass(f32::INFINITY).velocity((60.0, 0.0)));
    let pebble = scene.add(Agent::new(3.0).at((30.0, 2.0)));
    let [paused, unsound] =
        [4.0, f32::NAN].map(|radius| scene.add(Agent::new(radius).velocity((9.0, 9.0)).at((0.0, 99.0))));
    let seeker = scene.add(Agent::new(1.0).chase(turned, 600.0).at((0.0, -300.0)));
    scene.pause(paused);
    (0..60).for_each(|_| scene.move_crowd(WALL, STEP));
    assert_near(scene.world_position(giant), (60.0, 0.0), 0.01);
    assert!(scene[pebble].position.y > 12.0);
    assert_eq!([paused, unsound].map(|node| scene[node].position), [vec2(0.0, 99.0); 2]);
    assert_near(scene[seeker].position, (0.0, 0.0), 0.01);
    assert!(game.warnings()[0].contains("left out of the crowd"));
}

#[test]
fn chasers_that_are_off_the_grid_come_back_on_to_it() {
    let mut scene = Scene::new(Vec2::ONE);
    let walls = scene.add(tiles(&["........"; 8]));
    let hero = scene.add(FlowField::new(walls).at((64.0, 64.0)));
    let stray = scene.add(Agent::new(4.0).chase(hero, 100.0).at((-50.0, 200.0)));
    (0..180).for_each(|_| scene.move_crowd(WALL, STEP));
    assert_near(scene[stray].position, (64.0, 64.0), 0.01);
}

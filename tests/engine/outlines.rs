//! Polygons and tile layers as colliders.

use multiplane::prelude::*;
use multiplane::{Polygon, Tile};

use crate::support::*;

fn triangle() -> NodeBuilder {
    Collider::polygon().with(Polygon::new([(0.0, 0.0), (100.0, 0.0), (0.0, 100.0)]).unwrap())
}

/// A floor whose top is at y = 16, with a wall from x = 64 to 80.
fn room() -> NodeBuilder {
    Collider::tiles().with(tiles(&["....#...", "....#...", "....#...", "########"]))
}

#[test]
fn a_circle_meets_a_triangle_and_not_the_box_around_it() {
    let mut game = game();
    let (ramp, ball) = (game.scene().add(triangle()), game.scene().add(Collider::circle(10.0).at((60.0, 60.0))));
    assert!(game.events(0.1).is_empty());
    assert_eq!(game.scene().contact_between(ramp, ball), None);
    game.scene().teleport(ball, (55.0, 55.0));
    let [(true, contact)] = game.events(0.1)[..] else { panic!() };
    for contact in [contact, game.scene().contact_between(ball, ramp).unwrap()] {
        assert!((contact.depth - 2.93).abs() < 0.005, "{contact:?}");
        assert_near(contact.normal_towards(ball), Vec2::ONE.normalize(), 1e-5);
        assert_near(contact.point, (48.96, 48.96), 0.02);
    }
}

#[test]
fn a_bad_polygon_is_refused_with_its_cause() {
    let refusal = |points: &[(f32, f32)]| Polygon::new(points.iter().copied()).unwrap_err().to_string();
    assert_eq!(
        refusal(&[(0.0, 0.0), (10.0, 10.0), (10.0, 0.0), (0.0, 10.0)]),
        "Polygon::new: it crosses itself at (5, 5)"
    );
    let eight = [(0.0, 0.0), (5.0, 5.0), (20.0, 20.0), (20.0, -10.0), (5.0, 5.0), (0.0, 10.0)];
    assert!(refusal(&eight).contains("crosses itself"));
    assert!(refusal(&[(0.0, 0.0), (1.0, 1.0), (2.0, 2.0)]).contains("no area"));
    assert!(refusal(&[(0.0, 0.0), (1.0, 1.0), (1.0, 1.0), (0.0, 0.0)]).contains("has 2"));
    assert!(refusal(&[(0.0, 0.0), (f32::NAN, 1.0), (2.0, 0.0)]).contains("point 1 is (NaN, 1)"));
    assert!(refusal(&[]).contains("has 0"));
    assert!(Polygon::new((0..).map(|at| (at as f32, 0.0))).unwrap_err().to_string().contains("more than 20000"));
    assert!(Polygon::line([(1.0, 1.0); 3]).is_err());
}

#[test]
fn a_polygon_may_touch_itself_repeat_points_and_go_either_way() {
    let keyhole = [
        (0, 0),
        (30, 0),
        (30, 30),
        (0, 30),
        (0, 10),
        (10, 10),
        (10, 20),
        (20, 20),
        (20, 10),
        (10, 10),
        (0, 10),
        (0, 0),
        (0, 0),
    ];
    let points = keyhole.map(|(x, y)| vec2(x as f32, y as f32));
    for polygon in [Polygon::new(points), Polygon::new(points.into_iter().rev())] {
        let mut scene = Scene::new(Vec2::ONE);
        scene.add(Collider::polygon().with(polygon.unwrap()));
        let found = [(5.0, 5.0), (15.0, 15.0), (25.0, 15.0)].map(|point| scene.colliders_at(point, Group::ALL).len());
        assert_eq!(found, [1, 0, 1]);
    }
}

#[test]
fn an_outline_is_no_shape_for_a_query_and_one_without_its_part_is_reported() {
    let mut game = game();
    game.scene().add(Collider::circle(5.0));
    assert!(game.scene().overlapping(Hitbox::Polygon, Vec2::ZERO, 0.0, Group::ALL).is_empty());
    assert!(game.failure().starts_with("overlapping: Hitbox::Polygon"));
    assert_eq!(game.scene().cast_shape(Hitbox::Tiles, Vec2::ZERO, Vec2::X, 0.0, Group::ALL), None);
    assert!(game.failure().starts_with("cast_shape: Hitbox::Tiles"));
    game.scene().add(Collider::tiles());
    assert!(game.events(0.1).is_empty());
    assert!(game.warnings().iter().any(|warning| warning.contains("has no TileLayer")));
}

#[test]
fn floor_and_wall_are_one_contact_and_seams_give_no_normal() {
    let mut game = game();
    let (ground, crate_) = (game.scene().add(room()), game.scene().add(Collider::rect((10.0, 10.0)).at((8.0, 20.0))));
    assert_eq!(game.events(0.1).len(), 1);
    for _ in 0..500 {
        game.scene()[crate_].position.x += 0.1;
        assert!(game.events(0.1).is_empty());
        let contacts: Vec<_> = game.scene().contacts(crate_).collect();
        let [Contact { b, normal, depth, point, .. }] = contacts[..] else { panic!() };
        assert_eq!((b, normal, depth), (ground, Vec2::NEG_Y, 1.0));
        assert_near(point, (game.scene()[crate_].position.x, 15.5), 0.51);
    }
    for place in [(60.0, 20.0), (60.0, 50.0)] {
        game.scene()[crate_].position = place.into();
        assert!(game.events(0.1).is_empty());
    }
    game.scene()[crate_].position.x = 40.0;
    assert!(matches!(game.events(0.1)[..], [(false, _)]));
}

#[test]
fn what_goes_through_a_wall_in_one_frame_is_put_back_by_its_contact() {
    let line = Collider::polygon().with(Polygon::line([(64.0, 0.0), (64.0, 30.0), (64.0, 100.0)]).unwrap());
    for wall in [room(), line] {
        let mut game = game();
        game.scene().add(wall);
        let ball = game.scene().add(Collider::circle(2.0).at((10.0, 32.0)));
        game.events(1.0);
        game.scene()[ball].position.x = 1010.0;
        let [(true, contact), (false, _)] = game.events(1.0)[..] else { panic!() };
        assert!((contact.time - 0.052).abs() < 1e-4);
        assert_near(game.scene()[ball].position + contact.normal_towards(ball) * contact.depth, (62.0, 32.0), 0.02);
    }
}

#[test]
fn rays_do_not_slip_along_seams_nor_catch_on_the_floor_that_they_graze() {
    let mut scene = Scene::new(Vec2::ONE);
    let ground = scene.add(room());
    let mut ray = |from: (f32, f32), to: (f32, f32)| {
        scene.cast_ray(from, to, Group::ALL).map(|hit| (hit.point.round(), hit.normal.round()))
    };
    assert_eq!(ray((32.0, 50.0), (32.0, -50.0)), Some((vec2(32.0, 16.0), Vec2::Y)));
    assert_eq!(ray((-1e6, 32.0), (1e6, 32.0)), Some((vec2(64.0, 32.0), Vec2::NEG_X)));
    assert_eq!(ray((8.0, 16.0), (60.0, 16.0)), None);
    assert_eq!(ray((8.0, 16.0), (100.0, 16.0)).unwrap().0, vec2(64.0, 16.0));
    assert_eq!(ray((16.0, 16.0), (30.0, 50.0)), None);
    assert_eq!(scene.cast_ray((16.0, 8.0), (16.0, 100.0), Group::ALL).unwrap().distance, 0.0);
    assert_eq!(scene.colliders_at((16.0, 8.0), Group::ALL), [ground]);
    let hit = scene.nearest((50.0, 500.0), Group::ALL).unwrap();
    assert_near(hit.point, (64.0, 64.0), 1e-3);
    assert_near(scene.nearest((33.0, 12.0), Group::ALL).unwrap().point, (33.0, 16.0), 1e-3);

    scene.insert_part(ground, tiles(&["#.", ".#"]));
    assert!(scene.cast_ray((8.0, 8.0), (24.0, 24.0), Group::ALL).is_some());
}

#[test]
fn contacts_follow_changes_to_tiles_however_long_both_have_been_still() {
    let mut game = game();
    let ground = game.scene().add(room());
    (0..400).for_each(|at| _ = game.scene().add(Collider::circle(1.0).at((at as f32 * 5.0, 900.0))));
    game.scene().add(Collider::circle(4.0).at((24.0, 40.0)));
    let mut set = |cell: (i32, i32), tile| {
        game.steps(40, 0.1);
        game.scene().part_mut::<TileLayer>(ground).unwrap().set(cell, tile).unwrap();
        game.events(0.1).iter().map(|event| event.0).collect::<Vec<_>>()
    };
    assert_eq!(set((1, 1), Some(Tile::new(1))), [true]);
    // The layer's rectangle grows, which is no motion.
    assert_eq!(set((-300, 1), Some(Tile::new(1))), [false; 0]);
    assert_eq!(set((1, 1), None), [false]);
}

#[test]
fn a_point_along_a_seam_and_a_box_that_just_fits_a_tile_are_contacts() {
    for hitbox in [Hitbox::Circle(0.0), Hitbox::Rect(Vec2::splat(16.0))] {
        let mut game = game();
        game.scene().add(room());
        let visitor = game.scene().add(Collider::new(hitbox).at((32.0, 50.0)));
        game.events(0.1);
        game.scene()[visitor].position.y = 8.0;
        assert!(matches!(game.events(0.1)[..], [(true, Contact { normal: Vec2::Y, .. })]));
        game.scene()[visitor].position.y = -50.0;
        assert!(matches!(game.events(0.1)[..], [(false, _)]));
    }
}

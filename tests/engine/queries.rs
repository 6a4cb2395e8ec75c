use multiplane::Random;
use multiplane::glam::Affine2;
use multiplane::prelude::*;

use crate::collision_properties::{Solid, group, hitbox, scattered, stir};
use crate::support::{Shorthand, assert_near, game, seeds};

#[test]
fn a_ray_reports_where_it_meets_the_first_collider_of_its_groups() {
    let (mut scene, wall) = (Scene::new(Vec2::ONE), Group::new(0));
    let ball = scene.add(Collider::circle(10.0).at((50.0, 0.0)));
    let slope = scene.add(Collider::rect((2.0, 100.0)).group(wall).at((100.0, 0.0)).rotation(45.0));
    let hit = scene.cast_ray(Vec2::ZERO, (200.0, 0.0), Group::ALL).unwrap();
    assert_eq!((hit.node, hit.point, hit.normal, hit.distance), (ball, vec2(40.0, 0.0), Vec2::NEG_X, 40.0));
    let hit = scene.cast_ray(Vec2::ZERO, (200.0, 0.0), wall).unwrap();
    assert_eq!(hit.node, slope);
    assert_near(hit.point, (100.0 - 2f32.sqrt(), 0.0), 1e-3);
    assert_near(hit.normal, vec2(-1.0, 1.0).normalize(), 1e-4);
    assert_eq!(scene.cast_ray(Vec2::ZERO, (39.0, 0.0), Group::ALL), None);
    assert_eq!(scene.cast_ray(Vec2::NAN, (200.0, 0.0), Group::ALL), None);
    assert_eq!((scene.nearest(Vec2::NAN, Group::ALL), scene.colliders_at(Vec2::NAN, Group::ALL)), (None, vec![]));
    assert_eq!(scene.nearest((1e9, 0.0), wall).unwrap().node, slope);
}

#[test]
fn queries_match_brute_force_between_frames_and_within_them() {
    let mut found = 0;
    for seed in seeds(10) {
        let (mut game, mut random) = (game(), Random::new(seed));
        (0..200).for_each(|_| _ = game.scene().add(scattered(&mut random)));
        for round in 0..80 {
            game.steps(random.int(0..3) as u32, 0.1);
            let scene = game.scene();
            stir(scene, &mut random);
            let (groups, area) = (group(&mut random), Rect::centered(Vec2::ZERO, (900.0, 900.0)));
            let (from, to, rotation) = (random.point(area), random.point(area), random.range(0.0..360.0));
            let shape = if round % 2 == 0 { Hitbox::Circle(0.0) } else { hitbox(&mut random, 20.0) };
            let members =
                scene.each::<Collider>().filter(|(.., collider)| collider.enabled && collider.group.intersects(groups));
            let members: Vec<_> = members.map(|(id, ..)| (id, Solid::of(scene, id))).collect();
            let gaps = |shape, at| {
                let probe = Solid::new(shape, Affine2::from_angle_translation(-rotation.to_radians(), at));
                members.iter().map(move |(id, solid)| (*id, solid.gap(&probe)))
            };
            let least = |shape, at| gaps(shape, at).map(|(_, gap)| gap).fold(f32::MAX, f32::min);

            let overlapping = scene.overlapping(shape, from, rotation, groups);
            found += overlapping.len();
            assert!(
                gaps(shape, from).all(|(id, gap)| gap.abs() < 0.01 || overlapping.contains(&id) == (gap < 0.0)),
                "seed {seed}"
            );
            assert!(overlapping.iter().all(|node| members.iter().any(|member| member.0 == *node)), "seed {seed}");

            let nearest = scene.nearest(from, groups).unwrap();
            assert!((nearest.distance - least(Hitbox::Circle(0.0), from).max(0.0)).abs() < 0.01, "seed {seed}");

            let hit = scene.cast_shape(shape, from, to, rotation, groups);
            let stop = hit.map_or(to, |hit| from.move_towards(to, hit.distance));
            if let Some(hit) = hit {
                assert!(gaps(shape, stop).any(|(id, gap)| id == hit.node && gap < 0.01), "seed {seed}");
            }
            assert!(
                stop == from || (0..=60).all(|step| least(shape, from.lerp(stop, step as f32 / 60.0)) > -0.01),
                "seed {seed}"
            );
        }
    }
    assert!(found > 100);
}

#[test]
fn queries_among_thousands_match_brute_force_between_single_moves() {
    for seed in seeds(3) {
        let (mut game, mut random) = (game(), Random::new(seed));
        let (field, teams) = (Rect::centered(Vec2::ZERO, (3000.0, 3000.0)), [0, 1, 2].map(Group::new));
        let soldier = |team: usize| Collider::circle(5.0).group(teams[team]).hits(Group::NONE);
        let mut army: Vec<_> =
            (0..3000).map(|at| (game.scene().add(soldier(at % 3).at(random.point(field))), at % 3)).collect();
        for round in 0..3000 {
            if round % 700 == 0 {
                game.steps(random.int(1..40) as u32, 0.1);
            }
            let (scene, at) = (game.scene(), random.index(army.len()));
            match random.int(0..10) {
                0 => _ = scene.remove(army.swap_remove(at).0),
                1 => army.push((scene.add(soldier(at % 3).at(random.point(field))), at % 3)),
                2 => scene[army[at].0].position = random.point(field) * 3.0,
                _ => scene[army[at].0].position += random.direction() * 30.0,
            }
            let (from, team) = (random.point(field) * [1.0, 1.0, 40.0][round % 3], random.index(3));
            let members = army.iter().filter(|member| member.1 == team);
            let gaps: Vec<_> = members.map(|&(id, _)| (id, scene[id].position.distance(from) - 5.0)).collect();
            let least = gaps.iter().map(|&(_, gap)| gap.max(0.0)).fold(f32::MAX, f32::min);
            let nearest = scene.nearest(from, teams[team]).unwrap();
            assert!((nearest.distance - least).abs() < 0.05, "seed {seed}, round {round}");
            let near = scene.overlapping(Hitbox::Circle(150.0), from, 0.0, teams[team]);
            let is_right = |&(id, gap): &(_, f32)| (gap - 150.0).abs() < 0.01 || near.contains(&id) == (gap < 150.0);
            assert!(gaps.iter().all(is_right), "seed {seed}, round {round}");
            assert!(near.len() <= gaps.iter().filter(|(_, gap)| *gap < 150.01).count(), "seed {seed}, round {round}");
        }
    }
}

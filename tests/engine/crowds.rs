//! Scenes that are large enough for the loops that take many nodes at once, against the ways that take one.

use multiplane::prelude::*;
use multiplane::{Headless, Image, Random, YSort, internals};

use crate::support::*;

/// Changes one field, or none.
fn nudge(node: &mut Node, random: &mut Random) {
    match random.int(0..5) {
        0 => node.position += random.direction() * 40.0,
        1 => node.rotation = random.range(-720.0..720.0),
        2 => node.scale = vec2(random.range(-1.5..1.5), random.range(0.5..1.5)),
        3 if random.chance(0.02) => node.skew.x = random.range(0.0..20.0),
        _ => {}
    }
}

/// Until a tree is settled, `world_transform` works each answer out from the node's ancestors alone.
#[test]
fn settling_gives_what_climbing_gives() {
    for seed in seeds(4) {
        let (mut scene, mut random) = (Scene::new((1.0, 1.0)), Random::new(seed));
        let mut nodes = vec![scene.add(Node::new())];
        for at in 0..6000 {
            let parent = nodes[at / if seed % 2 == 0 { 300 } else { 3 }];
            nodes.push(scene.add_child(parent, Plane::ratio(0.5, 2.0).at(random.direction())));
        }
        for _ in 0..40 {
            let share = *random.choose(&[0.0, 0.01, 0.5, 1.0]).unwrap();
            for &node in &nodes {
                if random.chance(share) {
                    nudge(&mut scene[node], &mut random);
                }
            }
            let [one, other] = [(); 2].map(|()| 1 + random.index(nodes.len() - 1));
            match random.int(0..8) {
                0 => _ = scene.insert_part(scene.parent(nodes[one]).unwrap(), Parallax::new()),
                1 => _ = scene.remove_part::<Parallax>(scene.parent(nodes[one]).unwrap()),
                2 => _ = scene.reparent(nodes[one.max(other)], nodes[one.min(other)]),
                3 if scene.children(nodes[one]).count() == 0 => {
                    scene.remove(nodes[one]);
                    nodes[one] = scene.add_child(nodes[0], Node::new().at(random.direction()));
                }
                _ => {}
            }
            scene[nodes[0]].rotation += 10.0;
            let climbed: Vec<_> = nodes.iter().map(|&node| scene.world_transform(node)).collect();
            internals::update_transforms(&mut scene);
            assert!(nodes.iter().map(|&node| scene.world_transform(node)).eq(climbed), "seed {seed}");
        }
    }
}

/// Whether no edge separates a quad from the view. Culling goes by boxes, so it may keep a few that fail this.
fn touches_view(&[corner, across, down]: &[Vec2; 3]) -> bool {
    let (half, apart) = (vec2(160.0, 240.0), corner + (across + down) / 2.0 - vec2(160.0, 240.0));
    let reach = |axis: Vec2| axis.abs().dot(half) + (axis.dot(across).abs() + axis.dot(down).abs()) / 2.0;
    [Vec2::X, Vec2::Y, across.perp(), down.perp()].into_iter().all(|axis| axis.dot(apart).abs() < reach(axis))
}

/// The quads of some frames of one story. A sprite that has a child is drawn by itself.
fn story(seed: u64, with_children: bool) -> Vec<Vec<[Vec2; 3]>> {
    let (mut game, mut random) = (game(), Random::new(seed));
    let images = [4, 6, 40].map(|side| Image::from_rgba(side, side, vec![255; 4 * (side * side) as usize]).unwrap());
    let parent = game.scene().add(Node::new());
    let spawn = |game: &mut Headless, random: &mut Random| {
        let mut sprite = Sprite::new(random.choose(&images).unwrap().clone());
        (sprite.flip_x, sprite.blend) =
            (random.chance(0.02), if random.chance(0.01) { Blend::Screen } else { Blend::Normal });
        let place = random.point(Rect::centered((160.0, 240.0), (700.0, 700.0)));
        let node =
            sprite.at(place).anchor(random.direction()).scale(random.range(0.3..2.0)).visible(random.chance(0.9));
        let node = if random.chance(0.0005) { Node::new().into() } else { node };
        game.scene().add_child(parent, node.children(with_children.then(Node::new)))
    };
    let mut nodes: Vec<_> = (0..5000).map(|_| spawn(&mut game, &mut random)).collect();
    let mut frames = Vec::new();
    for frame in 0..12 {
        let changes = *random.choose(&[0, 10, 3000]).unwrap();
        for _ in 0..changes {
            let at = random.index(nodes.len());
            match random.int(0..4) {
                0 if frame > 2 => nodes[at] = (game.scene().remove(nodes[at]), spawn(&mut game, &mut random)).1,
                1 if frame > 8 => game.scene().set_z(nodes[at], random.int(-1..2)),
                _ => nudge(&mut game.scene()[nodes[at]], &mut random),
            }
        }
        if frame == 6 {
            game.scene().insert_part(parent, YSort::new());
        }
        let camera = &mut game.scene().camera;
        (camera.position, camera.rotation) = (vec2(160.0, 240.0) + random.direction() * 120.0, (frame % 2 * 30) as f32);
        game.draw_stats().unwrap();
        frames.push(internals::quads(&game).filter(touches_view).collect());
    }
    frames
}

#[test]
fn thousands_are_sorted_by_height_and_then_by_arrival() {
    let (mut game, mut random) = (game(), Random::new(1));
    let parent = game.scene().add(YSort::new().at((0.0, 240.0)));
    let mut places: Vec<_> = (0..5000).map(|at| vec2(at as f32 / 16.0, random.int(-900..900) as f32 / 4.0)).collect();
    places.iter().for_each(|&place| _ = game.scene().add_child(parent, Sprite::solid((2.0, 2.0)).at(place)));
    places.sort_by(|a, b| b.y.total_cmp(&a.y));
    assert!(drawn(&mut game).into_iter().eq(places.into_iter().map(|place| place + vec2(0.0, 240.0))));
}

#[test]
fn sprites_are_drawn_together_as_they_are_one_by_one() {
    for seed in seeds(4) {
        for (frame, (together, alone)) in story(seed, false).into_iter().zip(story(seed, true)).enumerate() {
            assert_eq!(together.len(), alone.len(), "seed {seed}, frame {frame}");
            assert!(together.len() > 500, "seed {seed}, frame {frame}: only {} are in view", together.len());
            together.as_flattened().iter().zip(alone.as_flattened()).for_each(|(&a, &b)| assert_near(a, b, 0.01));
        }
    }
}

//! Scenes that are large enough for the loops that take many nodes at once, against the ways that take one.

use multiplane::prelude::*;
use multiplane::{Random, YSort, internals};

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
            internals::validate_tree(&scene).unwrap();
            internals::update_transforms(&mut scene);
            internals::validate_tree(&scene).unwrap();
            assert!(nodes.iter().map(|&node| scene.world_transform(node)).eq(climbed), "seed {seed}");
        }
    }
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

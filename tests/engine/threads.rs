//! Scenes that are large enough to be shared among threads.

use multiplane::prelude::*;
use multiplane::{Headless, Random};

use crate::support::*;

fn on_threads<T: Send>(threads: usize, work: impl Fn() -> T + Sync + Send) -> T {
    rayon_core::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// Groups of nodes with actions, of which only every `keep`th is really added.
fn throng(keep: usize) -> Vec<multiplane::glam::Affine2> {
    let (mut game, mut random, mut nodes) = (game(), Random::new(1), Vec::new());
    let groups: Vec<_> = (0..4).map(|_| game.scene().add(Node::new().running(RotateBy::new(1.0, 50.0)))).collect();
    for at in 0..310_000 {
        let swing = RotateBy::new(random.range(0.05..0.5), 90.0).and(MoveBy::new(0.1, random.direction()));
        let action: Action = if at % 3 == 0 {
            swing.ease(Curve::SineOut).into()
        } else {
            MoveBy::new(random.range(0.05..0.5), Vec2::X).forever().into()
        };
        nodes.extend((at % keep == 0).then(|| game.scene().add_child(groups[at % 4], Node::new().running(action))));
    }
    game.steps(6, 0.07);
    nodes.into_iter().map(|node| game.scene().world_transform(node)).collect()
}

#[test]
fn actions_and_transforms_are_the_same_on_any_threads_and_in_a_small_scene() {
    let (one, many) = (on_threads(1, || throng(1)), on_threads(5, || throng(1)));
    assert!(one == many && one.into_iter().step_by(97).eq(throng(97)));
}

fn crowd() -> (Headless, Vec<NodeId>) {
    let (mut game, mut random) = (game(), Random::new(2));
    let nodes = (0..24_000).map(|_| {
        let body = Collider::circle(random.range(3.0..5.0)).at(random.point(Rect::new(Vec2::ZERO, (1400.0, 1400.0))));
        game.scene().add(body.running(MoveBy::new(1.0, random.direction() * 20.0)))
    });
    let nodes = nodes.collect();
    (game, nodes)
}

#[test]
fn contacts_are_the_same_on_any_threads_and_are_the_true_ones() {
    let events = || {
        format!("{:?}", {
            let (mut game, _) = crowd();
            [(); 3].map(|()| game.events(0.1))
        })
    };
    assert!(on_threads(1, events) == on_threads(3, events));

    let (mut game, nodes) = crowd();
    let net: i32 = (0..3).flat_map(|_| game.events(0.1)).map(|(began, _)| if began { 1 } else { -1 }).sum();
    let scene = game.scene();
    let radius =
        |node| if let Hitbox::Circle(radius) = scene.part::<Collider>(node).unwrap().hitbox { radius } else { 0.0 };
    let mut circles: Vec<_> = nodes.into_iter().map(|node| (scene[node].position, radius(node))).collect();
    circles.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
    let touching = circles.iter().enumerate().map(|(at, a)| {
        let near = circles[at + 1..].iter().take_while(|b| b.0.x - a.0.x < 10.0);
        near.filter(|b| a.0.distance_squared(b.0) < (a.1 + b.1) * (a.1 + b.1)).count() as i32
    });
    assert!(net > 20_000 && net == touching.sum::<i32>());
}

//! Scenes that are large enough to be shared among threads.

use multiplane::internals::{self, FastPath};
use multiplane::prelude::*;
use multiplane::{Headless, Random};

use crate::support::*;

fn on_threads<T: Send>(threads: usize, work: impl Fn() -> T + Sync + Send) -> T {
    rayon_core::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// The poses of a scene with enough baked actions for threads, and how often its parallel paths were taken.
fn swarm(is_parallel: bool) -> (Vec<multiplane::glam::Affine2>, [u64; 2]) {
    const PATHS: [FastPath; 2] = [FastPath::ParallelActions, FastPath::ParallelTransforms];
    let (mut game, mut random) = (game(), Random::new(1));
    PATHS.into_iter().for_each(|path| internals::allow_fast_path(game.scene(), path, is_parallel));
    let groups: Vec<_> = (0..4).map(|_| game.scene().add(Node::new().running(RotateBy::new(1.0, 50.0)))).collect();
    let mut nodes = Vec::new();
    for at in 0..310_000 {
        let seconds = random.range(0.05..0.5);
        let travel = MoveBy::new(seconds, random.direction());
        let action: Action = match at % 3 {
            0 => travel.and(RotateBy::new(seconds, 90.0)).ease(Curve::SineOut).into(),
            _ => travel.forever().into(),
        };
        nodes.push(game.scene().add_child(groups[at % 4], Node::new().running(action)));
    }
    game.steps(6, 0.07);
    internals::validate(game.scene()).unwrap();
    let poses = nodes.into_iter().map(|node| game.scene().world_transform(node)).collect();
    (poses, PATHS.map(|path| internals::fast_path_uses(game.scene(), path)))
}

#[test]
fn actions_and_transforms_are_the_same_on_any_threads_and_on_none() {
    let (serial, uses) = swarm(false);
    assert_eq!(uses, [0, 0]);
    for threads in [1, 5] {
        let (poses, uses) = on_threads(threads, || swarm(true));
        assert!(poses == serial && uses.iter().all(|&uses| uses >= 6), "on {threads} threads: {uses:?}");
    }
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
    let events = |is_parallel: bool| {
        let (mut game, _) = crowd();
        internals::allow_fast_path(game.scene(), FastPath::ParallelContacts, is_parallel);
        let events = format!("{:?}", [(); 3].map(|()| game.events(0.1)));
        assert_eq!(internals::fast_path_uses(game.scene(), FastPath::ParallelContacts) > 0, is_parallel);
        events
    };
    let serial = events(false);
    assert!([1, 3].into_iter().all(|threads| on_threads(threads, || events(true)) == serial));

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

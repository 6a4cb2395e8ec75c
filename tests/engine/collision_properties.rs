//! Contacts against brute force, with geometry that shares nothing with the engine's.

use std::collections::BTreeSet;

use multiplane::Random;
use multiplane::glam::Affine2;
use multiplane::prelude::*;

use crate::support::{Shorthand, game, seeds};

/// A point, a line or a quadrilateral, thickened.
pub struct Solid {
    pub corners: Vec<Vec2>,
    pub radius: f32,
}

impl Solid {
    pub fn new(hitbox: Hitbox, world: Affine2) -> Self {
        let (corners, radius) = match hitbox {
            Hitbox::Circle(radius) => (vec![Vec2::ZERO], radius),
            Hitbox::Capsule(from, to, radius) => (vec![from, to], radius),
            Hitbox::Rect(size) => {
                ([(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)].map(|s| Vec2::from(s) * size / 2.0).into(), 0.0)
            }
            _ => unreachable!(),
        };
        let (sum, area) = (
            Vec2::from([world.x_axis, world.y_axis].map(Vec2::length_squared)).element_sum(),
            world.matrix2.determinant().abs(),
        );
        let stretch = ((sum + 2.0 * area).sqrt() + (sum - 2.0 * area).max(0.0).sqrt()) / 2.0;
        Self {
            corners: corners.into_iter().map(|corner| world.transform_point2(corner)).collect(),
            radius: radius * stretch,
        }
    }

    pub fn of(scene: &Scene, node: NodeId) -> Self {
        Self::new(scene.part::<Collider>(node).unwrap().hitbox, scene.world_transform(node))
    }

    fn sides(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        self.corners.iter().zip(self.corners.iter().cycle().skip(1)).map(|(&from, &to)| (from, to - from))
    }

    /// The gap between two, or how deep they overlap as a negative number.
    pub fn gap(&self, other: &Self) -> f32 {
        // Along any direction, the gap between the shadows is at most the true one, and along the best it is equal.
        let normals = self.sides().chain(other.sides()).map(|(_, side)| side.perp());
        let joins = self.corners.iter().flat_map(|a| other.corners.iter().map(move |b| b - a));
        let along = |axis: Vec2| {
            let front = |solid: &Self, axis: Vec2| solid.corners.iter().map(|c| c.dot(axis)).fold(f32::MIN, f32::max);
            -front(other, -axis) - front(self, axis)
        };
        let axes = normals.chain(joins).filter_map(Vec2::try_normalize).chain([Vec2::X]);
        axes.map(|axis| along(axis).max(along(-axis))).fold(f32::MIN, f32::max) - self.radius - other.radius
    }
}

pub fn hitbox(random: &mut Random, size: f32) -> Hitbox {
    match random.int(0..3) {
        0 => Hitbox::Circle(size * random.range(0.2..1.0)),
        1 => Hitbox::Capsule(random.direction() * size, random.direction() * size, size * random.range(0.1..0.5)),
        _ => Hitbox::Rect(vec2(random.range(0.2..2.0), random.range(0.2..2.0)) * size),
    }
}

pub fn group(random: &mut Random) -> Group {
    Group::new(random.int(0..3) as u32)
}

/// A collider of any shape, group and pose, and of a size from 0.5 to 100.
pub fn scattered(random: &mut Random) -> NodeBuilder {
    let size = *random.choose(&[0.5, 3.0, 3.0, 10.0, 10.0, 10.0, 100.0]).unwrap();
    let collider = Collider::new(hitbox(random, size)).group(group(random)).hits(group(random) | group(random));
    let scale = if random.chance(0.5) { Vec2::ONE } else { random.direction() * 2.0 };
    let place = random.point(Rect::centered(Vec2::ZERO, (600.0, 600.0)));
    collider.swept(random.chance(0.5)).at(place).rotation(random.range(0.0..360.0)).scale_xy(scale)
}

/// Changes a few things. Most colliders stay still for long enough to be put to sleep.
pub fn stir(scene: &mut Scene, random: &mut Random) {
    for _ in 0..random.int(0..6) {
        let node = *random.choose(&scene.ids::<Collider>()).unwrap();
        match random.int(0..6) {
            0 => drop(scene.remove(node)),
            1 => drop(scene.add(scattered(random))),
            2 => scene.part_mut::<Collider>(node).unwrap().enabled ^= true,
            3 => scene.part_mut::<Collider>(node).unwrap().group = group(random),
            4 => scene[node].position += random.direction() * 30.0,
            _ => scene[node].rotation += 40.0,
        }
    }
}

#[test]
fn touching_pairs_and_their_events_match_all_pairs() {
    let mut contacts = 0;
    for seed in seeds(12) {
        let (mut game, mut random, mut told) = (game(), Random::new(seed), BTreeSet::new());
        (0..if seed % 2 == 0 { 60 } else { 250 }).for_each(|_| _ = game.scene().add(scattered(&mut random)));
        for frame in 0..60 {
            stir(game.scene(), &mut random);
            for (began, Contact { a, b, .. }) in game.events(0.1) {
                let pair = (a.min(b), a.max(b));
                assert!(if began { told.insert(pair) } else { told.remove(&pair) }, "seed {seed}: told twice");
            }
            assert_eq!(multiplane::internals::validate(game.scene()), Ok(()), "seed {seed}, frame {frame}");
            let scene = &*game.scene();
            let all: Vec<_> =
                scene.each::<Collider>().map(|(id, _, collider)| (id, collider, Solid::of(scene, id))).collect();
            for (at, (a, first, solid)) in all.iter().enumerate().filter(|_| frame % 6 == 5) {
                for (b, second, other) in &all[at + 1..] {
                    let meets = first.hits.intersects(second.group) || second.hits.intersects(first.group);
                    let gap = if meets && first.enabled && second.enabled { solid.gap(other) } else { 1.0 };
                    let touching = scene.touching(*a).any(|node| node == *b);
                    assert!(
                        gap.abs() < 0.05 || touching == (gap < 0.0),
                        "seed {seed}, frame {frame}: {a:?} {b:?} {gap}"
                    );
                    assert_eq!(touching, told.contains(&(*a, *b)), "seed {seed}, frame {frame}: {a:?} {b:?}");
                    contacts += usize::from(touching);
                }
            }
        }
    }
    assert!(contacts > 1000);
}

fn pose(random: &mut Random, near: Option<Node>) -> Node {
    let mut node = near.unwrap_or_default();
    if near.is_none() || random.chance(0.6) {
        node.position += random.direction() * random.range(0.0..80.0);
    }
    if near.is_none() || random.chance(0.5) {
        node.rotation += random.range(-1.0..1.0) * *random.choose(&[20.0, 120.0, 500.0]).unwrap();
    }
    match random.int(0..8) {
        0 => node.scale *= random.range(0.5..1.5),
        1 => node.scale.y *= random.range(0.5..1.5),
        2 if near.is_none() => node.scale.x *= -1.0,
        _ => {}
    }
    node
}

#[test]
fn sweeps_of_moving_turning_hierarchies_match_fine_substeps() {
    const SUBSTEPS: usize = 4000;
    let mut hits = 0;
    for seed in seeds(400) {
        let (mut game, mut random) = (game(), Random::new(seed));
        let (scene, mut limbs) = (game.scene(), Vec::new());
        let [a, b] = [(); 2].map(|()| {
            let tip = (0..random.int(1..4)).fold(scene.root(), |parent, _| {
                let from = pose(&mut random, None);
                limbs.push((scene.add_child(parent, from), from, pose(&mut random, Some(from))));
                limbs[limbs.len() - 1].0
            });
            scene.insert_part(tip, Collider::new(hitbox(&mut random, 25.0)));
            tip
        });
        let mut touching = game.events(1.0).len() == 1;
        let place = |scene: &mut Scene, t: f32| {
            for &(node, from, to) in &limbs {
                (scene[node].position, scene[node].scale) =
                    (from.position.lerp(to.position, t), from.scale.lerp(to.scale, t));
                scene[node].rotation = from.rotation + (to.rotation - from.rotation) * t;
            }
        };
        place(game.scene(), 1.0);
        let events = game.events(1.0);
        assert!(events.is_sorted_by_key(|event| event.1.time), "seed {seed}");
        hits += usize::from(events.len() > 1);
        let mut events = events.into_iter().peekable();
        for t in (0..SUBSTEPS).map(|step| (step as f32 + 0.5) / SUBSTEPS as f32) {
            while let Some((began, _)) = events.next_if(|event| event.1.time <= t) {
                assert_ne!(std::mem::replace(&mut touching, began), began, "seed {seed}");
            }
            place(game.scene(), t);
            let gap = Solid::of(game.scene(), a).gap(&Solid::of(game.scene(), b));
            assert!(gap.abs() < 0.25 || touching == (gap < 0.0), "seed {seed}: a gap of {gap} at {t}");
        }
    }
    assert!(hits > 40);
}

//! Polygons, tiles and movers against brute force, with geometry that shares nothing with the engine's.

use multiplane::glam::Affine2;
use multiplane::prelude::*;
use multiplane::{Polygon, Random, Tile};

use crate::collision_properties::{Solid, hitbox};
use crate::support::*;

/// A collider, and the convex pieces that it is made of in its own space.
struct Subject {
    node: NodeId,
    pieces: Vec<Vec<Vec2>>,
}

impl Subject {
    fn convex(scene: &mut Scene, random: &mut Random) -> Self {
        Self { node: scene.add(Collider::new(hitbox(random, 14.0))), pieces: Vec::new() }
    }

    /// Points at any distance round a middle, so that a fan of triangles fills it.
    fn star(scene: &mut Scene, random: &mut Random) -> Self {
        let count = random.int(3..14);
        let way = |at| Vec2::from_angle(at as f32 * std::f32::consts::TAU / count as f32);
        let points: Vec<_> = (0..count).map(|at| way(at) * random.range(8.0..50.0)).collect();
        let pieces = points.iter().zip(points.iter().cycle().skip(1)).map(|(&a, &b)| vec![Vec2::ZERO, a, b]).collect();
        Self { node: scene.add(Collider::polygon().with(Polygon::new(points).unwrap())), pieces }
    }

    fn line(scene: &mut Scene, random: &mut Random) -> Self {
        let points: Vec<_> = (0..4).map(|_| random.direction() * random.range(10.0..60.0)).collect();
        let pieces = points.windows(2).map(<[_]>::to_vec).collect();
        Self { node: scene.add(Collider::polygon().with(Polygon::line(points).unwrap())), pieces }
    }

    fn tiles(scene: &mut Scene, random: &mut Random) -> Self {
        let (mut layer, mut pieces) = (tiles(&["."]), Vec::new());
        for cell in (0..64).map(|at| (at % 8 - 4, at / 8 - 4)).filter(|_| random.chance(0.25)) {
            layer.set(cell, Some(Tile::new(1))).unwrap();
            let corners = [(8.0, 8.0), (-8.0, 8.0), (-8.0, -8.0), (8.0, -8.0)];
            pieces.push(corners.map(|corner| layer.cell_center(cell) + Vec2::from(corner)).into());
        }
        Self { node: scene.add(Collider::tiles().with(layer)), pieces }
    }

    fn any_outline(scene: &mut Scene, random: &mut Random) -> Self {
        [Self::star, Self::line, Self::tiles][random.index(3)](scene, random)
    }

    fn solids(&self, scene: &Scene) -> Vec<Solid> {
        let world = scene.world_transform(self.node);
        let place = |piece: &Vec<Vec2>| piece.iter().map(|&corner| world.transform_point2(corner)).collect();
        match scene.part::<Collider>(self.node).unwrap().hitbox {
            Hitbox::Polygon | Hitbox::Tiles => {
                self.pieces.iter().map(|piece| Solid { corners: place(piece), radius: 0.0 }).collect()
            }
            _ => vec![Solid::of(scene, self.node)],
        }
    }
}

/// The least gap between any two pieces.
fn gap(ours: &[Solid], theirs: &[Solid]) -> f32 {
    ours.iter().flat_map(|a| theirs.iter().map(|b| a.gap(b))).fold(f32::MAX, f32::min)
}

fn scatter(node: &mut Node, random: &mut Random) {
    node.position = random.direction() * random.range(0.0..90.0);
    if random.chance(0.5) {
        node.rotation += random.range(-200.0..200.0);
    }
    if random.chance(0.3) {
        node.scale *= vec2(random.range(0.6..1.4), random.range(0.6..1.4));
    }
}

#[test]
fn sweeps_against_polygons_lines_and_tiles_match_fine_substeps() {
    const SUBSTEPS: usize = 600;
    let mut hits = 0;
    for seed in seeds(150) {
        let (mut game, mut random) = (game(), Random::new(seed));
        let host = Subject::any_outline(game.scene(), &mut random);
        let visitor = if seed % 4 == 0 { Subject::star } else { Subject::convex }(game.scene(), &mut random);
        let motions = [host.node, visitor.node].map(|node| {
            let mut from = Node::new();
            from.scale.x = if random.chance(0.2) { -1.0 } else { 1.0 };
            scatter(&mut from, &mut random);
            let mut to = from;
            if node == visitor.node || random.chance(0.5) {
                scatter(&mut to, &mut random);
            }
            (node, from, to)
        });
        let place = |scene: &mut Scene, t: f32| {
            for (node, from, to) in motions {
                (scene[node].position, scene[node].scale) =
                    (from.position.lerp(to.position, t), from.scale.lerp(to.scale, t));
                scene[node].rotation = from.rotation + (to.rotation - from.rotation) * t;
            }
        };
        place(game.scene(), 0.0);
        let mut touching = game.events(1.0).last().is_some_and(|event| event.0);
        place(game.scene(), 1.0);
        let events = game.events(1.0);
        assert_eq!(game.warnings(), [""; 0], "seed {seed}");
        assert_eq!(multiplane::internals::validate(game.scene()), Ok(()), "seed {seed}");
        hits += usize::from(events.len() > 1);
        let mut events = events.into_iter().peekable();
        for t in (0..SUBSTEPS).map(|step| (step as f32 + 0.5) / SUBSTEPS as f32) {
            while let Some((began, _)) = events.next_if(|event| event.1.time <= t) {
                assert_ne!(std::mem::replace(&mut touching, began), began, "seed {seed}");
            }
            place(game.scene(), t);
            let gap = gap(&host.solids(game.scene()), &visitor.solids(game.scene()));
            assert!(gap.abs() < 0.25 || touching == (gap < 0.0), "seed {seed}: a gap of {gap} at {t}");
        }
    }
    assert!(hits > 25, "{hits}");
}

#[test]
fn queries_of_polygons_lines_and_tiles_match_all_their_pieces() {
    let mut hits = 0;
    for seed in seeds(100) {
        let (mut scene, mut random) = (Scene::new(Vec2::ONE), Random::new(seed));
        let host = Subject::any_outline(&mut scene, &mut random);
        scatter(&mut scene[host.node], &mut random);
        scene[host.node].scale.y *= if seed % 3 == 0 { -1.0 } else { 1.0 };
        let solids = host.solids(&scene);
        for _ in 0..20 {
            let shape = if random.chance(0.3) { Hitbox::Circle(0.3) } else { hitbox(&mut random, 8.0) };
            let [from, to] =
                [(); 2].map(|()| scene[host.node].position + random.direction() * random.range(0.0..120.0));
            let gap_at = |at: Vec2| gap(&solids, &[Solid::new(shape, Affine2::from_translation(at))]);
            let is_found = !scene.overlapping(shape, from, 0.0, Group::ALL).is_empty();
            assert!(gap_at(from).abs() < 0.01 || is_found == (gap_at(from) < 0.0), "seed {seed}");

            let hit = scene.cast_shape(shape, from, to, 0.0, Group::ALL);
            let end = hit.map_or(to, |hit| from + (to - from).normalize() * hit.distance);
            if !is_found {
                assert!((0..=100).all(|step| gap_at(from.lerp(end, step as f32 / 100.0)) > -0.01), "seed {seed}");
            }
            if let Some(hit) = hit.filter(|hit| hit.distance > 0.0) {
                hits += 1;
                assert!(gap_at(end).abs() < 0.01, "seed {seed}");
                assert!(hit.normal.dot(to - from) < 0.0, "seed {seed}: {hit:?}");
                assert!(gap_at(end + hit.normal * 0.01) > gap_at(end) + 0.001, "seed {seed}: {hit:?}");
                assert!(gap(&solids, &[Solid { corners: vec![hit.point], radius: 0.0 }]).abs() < 0.02, "seed {seed}");
            }

            let distance = gap(&solids, &[Solid { corners: vec![from], radius: 0.0 }]).max(0.0);
            assert!((scene.nearest(from, Group::ALL).unwrap().distance - distance).abs() < 0.01, "seed {seed}");
        }
    }
    assert!(hits > 300, "{hits}");
}

#[test]
fn no_mover_ends_deeper_in_a_solid_than_it_began_or_passes_through_one() {
    let (mut floors, mut sunk) = (0, 0);
    for seed in seeds(120) {
        let (mut scene, mut random) = (Scene::new(Vec2::ONE), Random::new(seed));
        let mut solids = Vec::new();
        for make in [Subject::tiles, Subject::star, Subject::line, Subject::convex, Subject::convex] {
            let subject = make(&mut scene, &mut random);
            if !solids.is_empty() || seed % 3 == 0 {
                scatter(&mut scene[subject.node], &mut random);
            }
            solids.push(subject.solids(&scene));
        }
        // A cage of lines, which nothing leaves.
        let cage = [(-150.0, -150.0), (150.0, -120.0), (150.0, 150.0), (-150.0, 150.0), (-150.0, -150.0)];
        scene.add(Collider::polygon().with(Polygon::line(cage).unwrap()));
        let size = vec2(random.range(4.0..20.0), random.range(4.0..30.0));
        let mover = Mover::new(size).top_down(seed % 4 == 0).step_height(if seed % 2 == 0 { 0.0 } else { 6.0 });
        let hero = scene.add(mover);
        // The engine cuts a star into other pieces than the fan, so only whether the mover is in it can be compared.
        let depths = |at: Vec2| -> Vec<f32> {
            let body = Solid::new(Hitbox::Rect(size), Affine2::from_translation(at + Vec2::Y * size.y / 2.0));
            solids.iter().flatten().map(|solid| (-solid.gap(&body)).max(0.0)).collect()
        };
        let star = solids[0].len()..solids[0].len() + solids[1].len();
        for step in 0..300 {
            if step % 30 == 0 {
                scene.teleport(hero, random.direction() * random.range(0.0..80.0));
            }
            let speed = *random.choose(&[0.0, 1.0, 100.0, 100.0, 600.0, 1e5]).unwrap();
            let velocity =
                if random.chance(0.5) { random.direction() } else { vec2(random.range(-1.0..1.0), -0.2) } * speed;
            scene.change(hero, |mover: &mut Mover| mover.velocity = velocity);
            let before = depths(scene[hero].position);
            floors += usize::from(scene.move_among(hero, Group::ALL, 1.0 / 30.0).unwrap().on_floor);
            sunk += usize::from(before.iter().any(|&depth| depth > 1.0));
            let was_in_star = before[star.clone()].iter().any(|&depth| depth > 0.0);
            let at = scene[hero].position;
            for (piece, (before, after)) in before.iter().zip(depths(at)).enumerate() {
                let is_comparable = !(was_in_star && star.contains(&piece));
                assert!(
                    !is_comparable || after <= before + 0.03,
                    "seed {seed}, step {step}: from {before} to {after} in {piece}"
                );
            }
            assert!(at.abs().max_element() <= 150.01, "seed {seed}, step {step}: out at {at}");
        }
    }
    assert!(floors > 2000 && sunk > 500, "{floors} {sunk}");
}

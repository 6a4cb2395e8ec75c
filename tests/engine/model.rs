//! A million random calls, against a tree that is too simple to be wrong.

use multiplane::glam::{Affine2, Mat2};
use multiplane::prelude::*;
use multiplane::{Headless, Random};

use crate::support::*;

struct Twin {
    id: NodeId,
    parent: Option<usize>,
    /// Its `z`, and when it got that or its parent.
    rank: (i32, u32),
    node: Node,
    side: Option<f32>,
    alive: bool,
}

/// The first is the root.
struct Model(Vec<Twin>);

impl Model {
    fn lineage(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(at), |&at| self.0[at].parent)
    }

    fn children(&self, parent: usize) -> Vec<usize> {
        let mut all: Vec<_> =
            (0..self.0.len()).filter(|&at| self.0[at].alive && self.0[at].parent == Some(parent)).collect();
        all.sort_by_key(|&at| self.0[at].rank);
        all
    }

    fn world(&self, at: usize) -> Affine2 {
        self.lineage(at).map(|at| &self.0[at].node).fold(Affine2::IDENTITY, |below, node| {
            let matrix = Mat2::from_angle(-node.rotation.to_radians()) * Mat2::from_diagonal(node.scale);
            Affine2::from_mat2_translation(matrix, node.position) * below
        })
    }

    /// The middle and the reach of each sprite that is shown, from back to front.
    fn paint(&self, at: usize, all: &mut Vec<(Vec2, Vec2)>) {
        let (twin, children, world) = (&self.0[at], self.children(at), self.world(at));
        if twin.node.visible {
            let behind = children.partition_point(|&child| self.0[child].rank.0 < 0);
            children[..behind].iter().for_each(|&child| self.paint(child, all));
            all.extend(
                twin.side.map(|side| (world.translation, (world.x_axis.abs() + world.y_axis.abs()) * side / 2.0)),
            );
            children[behind..].iter().for_each(|&child| self.paint(child, all));
        }
    }

    fn check_picture(&self, game: &mut Headless) {
        let (mut expected, eye) = (Vec::new(), game.scene().camera.position);
        self.paint(0, &mut expected);
        let mut got = drawn(game).into_iter().peekable();
        for (middle, reach) in expected {
            let inside = (reach + vec2(160.0, 240.0) - (middle - eye).abs()).min_element();
            let found =
                inside > -0.1 && got.next_if(|got| got.distance(middle - eye + vec2(160.0, 240.0)) < 0.1).is_some();
            assert!(found || inside < 0.1, "nothing is drawn for {middle}");
        }
        assert_eq!(got.next(), None);
    }
}

fn call(model: &mut Model, game: &mut Headless, random: &mut Random, time: u32) {
    // Half of all go under the root, so that it has long runs of plain sprites.
    let count = model.0.len() as i32;
    let (at, other) = (
        random.int(1..count.max(2)) as usize % count as usize,
        if random.chance(0.5) { 0 } else { random.int(0..count) as usize },
    );
    let (id, other_id, alive, scene) = (model.0[at].id, model.0[other].id, model.0[at].alive, game.scene());
    let (point, z) = (random.point(Rect::centered(Vec2::ZERO, (700.0, 700.0))), random.int(-1..2));
    match random.int(0..16) {
        0..3 => {
            let side = random.chance(0.9).then(|| random.range(1.0..50.0));
            let node = side.map_or(Node::new().at(point), |side| Sprite::solid((side, side)).at(point));
            let new = scene.add_child(other_id, node.z(z));
            assert_eq!(scene.contains(new), model.0[other].alive);
            if model.0[other].alive {
                model.0.push(Twin {
                    id: new,
                    parent: Some(other),
                    rank: (z, time),
                    node: scene[new],
                    side,
                    alive: true,
                });
            }
        }
        3 if at > 0 => {
            assert_eq!(scene.remove(id), alive);
            let doomed: Vec<_> =
                (0..model.0.len()).filter(|&below| model.lineage(below).any(|above| above == at)).collect();
            doomed.into_iter().for_each(|below| model.0[below].alive = false);
        }
        4 if at > 0 => {
            let (both, circular) = (alive && model.0[other].alive, model.lineage(other).any(|above| above == at));
            assert_eq!(scene.reparent(id, other_id).is_err(), both && circular);
            if both && !circular && model.0[at].parent.replace(other) != Some(other) {
                model.0[at].rank.1 = time;
            }
        }
        5 if at > 0 => {
            scene.set_z(id, z);
            model.0[at].rank = if model.0[at].rank.0 == z { model.0[at].rank } else { (z, time) };
        }
        6..9 => {
            let twin = &mut model.0[if random.chance(0.02) { 0 } else { at }];
            (twin.node.position, twin.node.rotation) = (point, random.range(-400.0..400.0));
            (twin.node.scale, twin.node.visible) =
                (vec2(random.range(0.7..1.2), if z < 0 { -1.0 } else { 1.0 }), random.chance(0.95));
            assert_eq!(scene.get_mut(twin.id).map(|node| *node = twin.node).is_some(), twin.alive);
        }
        9 => {
            let side = random.chance(0.8).then(|| random.range(1.0..300.0));
            let old = match side {
                Some(side) => scene.insert_part(id, Sprite::solid((side, side))),
                None => scene.remove_part(id),
            };
            assert_eq!(old.map(|old| old.size().x), std::mem::replace(&mut model.0[at].side, side).filter(|_| alive));
        }
        10 => assert!(scene.children(other_id).eq(model.children(other).into_iter().map(|child| model.0[child].id))),
        11 => assert_eq!(scene.parent(id), model.0[at].parent.filter(|_| alive).map(|parent| model.0[parent].id)),
        12 | 13 if alive => assert!(scene.world_transform(id).abs_diff_eq(model.world(at), 0.05)),
        14 if time.is_multiple_of(16) => scene.camera.position = point,
        14 => assert_eq!(scene.len(), model.0.iter().filter(|twin| twin.alive).count() - 1),
        15 if time.is_multiple_of(4) => model.check_picture(game),
        _ => game.step(0.01).unwrap(),
    }
}

#[test]
fn the_scene_and_its_picture_agree_with_a_simple_model() {
    for seed in seeds(1000) {
        let (mut game, mut random) = (game(), Random::new(seed));
        let root =
            Twin { id: game.scene().root(), parent: None, rank: (0, 0), node: Node::new(), side: None, alive: true };
        let mut model = Model(vec![root]);
        for time in 0..1000 {
            call(&mut model, &mut game, &mut random, time);
            if time % 10 == 0 {
                assert_eq!(multiplane::internals::validate_tree(game.scene()), Ok(()), "seed {seed}, call {time}");
            }
        }
    }
}

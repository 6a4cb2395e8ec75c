//! Each fast path against the general one, which `internals` switches to. Counters show that each was really taken.

use multiplane::glam::Affine2;
use multiplane::internals::FastPath::{self, *};
use multiplane::internals::{self, DrawnInstance};
use multiplane::prelude::*;
use multiplane::{Headless, Lighting, Random};

use crate::random_game::{self, RandomGame};
use crate::support::*;

/// These round differently from the timeline, so a game that reacts to what it sees would drift apart.
const ACTION_PATHS: [FastPath; 2] = [ActionSegments, BakedActions];

/// These need more nodes, or a GPU. `threads` and `tests/devices` compare them.
const ELSEWHERE: [FastPath; 5] = [SeparateBranches, ParallelTransforms, ParallelActions, ParallelContacts, UploadSink];

/// The flags of an instance that shows the picture of a pass.
const FROM_TARGET: u32 = 0x600;

/// Whether no edge separates a quad from its clip. Culling goes by boxes, so it may keep a few that fail this.
fn touches_view(instance: &DrawnInstance) -> bool {
    let [corner, across, down] = instance.quad;
    let half = instance.clip.size() / 2.0;
    let apart = corner + (across + down) / 2.0 - instance.clip.center();
    let reach = |axis: Vec2| axis.abs().dot(half) + (axis.dot(across).abs() + axis.dot(down).abs()) / 2.0;
    [Vec2::X, Vec2::Y, across.perp(), down.perp()].into_iter().all(|axis| axis.dot(apart).abs() < reach(axis))
}

fn instances(game: &mut Headless) -> Vec<DrawnInstance> {
    game.draw_stats().unwrap();
    internals::instances(game).into_iter().filter(|it| touches_view(it) && !it.is_on_sheet).collect()
}

/// As bits, so that NaN equals itself.
fn poses(game: &mut Headless) -> Vec<[u32; 6]> {
    let nodes = game.screen::<RandomGame>().unwrap().nodes.clone();
    let scene = game.scene();
    let bits = |world: Affine2| world.to_cols_array().map(|number| (number + 0.0).to_bits());
    nodes.into_iter().filter(|&id| scene.contains(id)).map(|id| bits(scene.world_transform(id))).collect()
}

#[track_caller]
fn assert_drawn_alike(fast: &[DrawnInstance], general: &[DrawnInstance], context: &str) {
    for (at, (a, b)) in fast.iter().zip(general).enumerate() {
        // A group's picture is cut to what was drawn in it, and so also to what is out of sight but was not culled.
        if a.look[3] & FROM_TARGET == FROM_TARGET && (&a.look[2..], &a.run) == (&b.look[2..], &b.run) {
            continue;
        }
        let is_near = a.quad.iter().zip(b.quad).all(|(a, b)| a.abs_diff_eq(b, 0.01));
        assert!(
            is_near && (a.look, &a.paint, &a.run) == (b.look, &b.paint, &b.run),
            "{context}, instance {at}:\n{a:?}\n{b:?}"
        );
    }
    assert_eq!(fast.len(), general.len(), "{context}");
}

#[test]
fn a_random_game_plays_and_draws_the_same_without_its_fast_paths() {
    let compared: Vec<_> = FastPath::ALL.iter().copied().filter(|path| !ACTION_PATHS.contains(path)).collect();
    let mut uses = vec![0; compared.len()];
    for seed in seeds(6) {
        let mut games = [&[][..], &compared].map(|forbidden| random_game::start(seed, 1300, forbidden));
        let mut players = [Random::new(seed), Random::new(seed)];
        for frame in 0..50 {
            let context = format!("seed {seed}, frame {frame}");
            let [fast, general] = &mut games;
            let observed = random_game::play_frame(fast, &mut players[0]);
            assert_eq!(observed, random_game::play_frame(general, &mut players[1]), "{context}");
            assert!(poses(fast) == poses(general), "{context}");
            assert_eq!(fast.scene().state_hash(), general.scene().state_hash(), "{context}");
            // The second drawing is of a scene that has not changed.
            for _ in 0..1 + frame % 2 {
                assert_drawn_alike(&instances(fast), &instances(general), &context);
            }
            if frame % 5 == 0 {
                games.iter_mut().for_each(|game| internals::validate(game.scene()).expect(&context));
            }
        }
        for (&path, uses) in compared.iter().zip(&mut uses) {
            *uses += internals::fast_path_uses(games[0].scene(), path);
            assert_eq!(internals::fast_path_uses(games[1].scene(), path), 0, "{path:?} ran while switched off");
        }
    }
    for (path, uses) in compared.iter().zip(uses) {
        assert!(uses > 0 || ELSEWHERE.contains(path), "{path:?} was never taken");
    }
}

#[test]
fn each_way_of_drawing_is_the_same_on_a_parent_and_on_leaves_among_thousands() {
    for style in 0..random_game::STYLES {
        for is_on_parent in [true, false] {
            let mut games =
                [&[][..], FastPath::ALL].map(|forbidden| random_game::start(2 * style as u64, 2000, forbidden));
            // Each toggles the parts, on and then off.
            for round in 0..2 {
                let [before, _] = games.each_mut().map(instances);
                for game in &mut games {
                    let mut scene = std::mem::replace(game.scene(), Scene::new(Vec2::ONE));
                    let random = game.screen_mut::<RandomGame>().unwrap();
                    let chosen = if is_on_parent {
                        random.crowds.clone()
                    } else {
                        random.nodes[..4000].iter().copied().step_by(331).collect()
                    };
                    // Light and its absence show only under a lighting.
                    let root = scene.root();
                    scene.insert_part(root, Lighting::ambient(Color::RED));
                    chosen.into_iter().for_each(|id| random.restyle(&mut scene, id, style));
                    *game.scene() = scene;
                }
                let [fast, general] = games.each_mut().map(instances);
                assert_drawn_alike(
                    &fast,
                    &general,
                    &format!("style {style}, on the parent {is_on_parent}, round {round}"),
                );
                assert!(round > 0 || fast != before);
            }
            assert!(internals::fast_path_uses(games[0].scene(), Clusters) > 0);
        }
    }
}

fn random_action(random: &mut Random, depth: u32) -> Action {
    let seconds = *random.choose(&[0.1, 0.25, 0.25, 0.37]).unwrap();
    let mut inner = || random_action(&mut Random::new(random.bits()), depth - 1);
    if depth > 0 {
        let (first, second) = (inner(), inner());
        return match random.int(0..8) {
            0 | 1 => first.then(second).into(),
            2 => first.and(second).into(),
            3 => first.ping_pong().into(),
            4 => first.ease([Curve::In(2.0), Curve::SineOut, Curve::BackOut][random.index(3)].clone()).into(),
            5 => Repeat::new(first, 3).into(),
            6 => Speed::new(first, 1.5).into(),
            _ => first,
        };
    }
    match random.int(0..10) {
        0..3 => MoveBy::new(seconds, random.direction() * 50.0).into(),
        3 | 4 => RotateBy::new(seconds, random.range(-90.0..90.0)).into(),
        5 => Delay::new(seconds).into(),
        6 => MoveTo::new(seconds, random.direction() * 50.0).into(),
        7 => ScaleTo::new(seconds, random.range(0.5..2.0)).into(),
        8 => TintTo::new(seconds, Color::from_bytes((random.bits() as u32).to_le_bytes())).into(),
        _ => FadeTo::new(seconds, random.range(0.0..1.0)).into(),
    }
}

fn numbers(node: &Node) -> [f32; 9] {
    let Node { position, scale, rotation, opacity, color, .. } = *node;
    [position.x, position.y, scale.x, scale.y, rotation, opacity, color.r, color.g, color.b]
}

#[test]
fn random_actions_play_the_same_with_every_fast_path_off() {
    for seed in seeds(3) {
        let mut games = [game(), game()];
        FastPath::ALL.iter().for_each(|&path| internals::allow_fast_path(games[1].scene(), path, false));
        let mut random = Random::new(seed);
        let mut twins = Vec::new();
        for at in 0..600 {
            let action = random_action(&mut random, at % 4);
            let action = if random.chance(0.3) { action.forever().into() } else { action };
            twins.push((games.each_mut().map(|game| game.scene().add(Node::new().running(action.clone()))), action));
        }
        for frame in 0..80 {
            let dt = random.range(0.0..0.06);
            games.iter_mut().for_each(|game| game.step(dt).unwrap());
            for ([fast, general], action) in &twins {
                let (a, b) = (numbers(&games[0].scene()[*fast]), numbers(&games[1].scene()[*general]));
                let is_near = a.iter().zip(b).all(|(a, b)| (a - b).abs() < 1e-3);
                assert!(is_near, "seed {seed}, frame {frame}: {action:?}\n{a:?}\n{b:?}");
            }
        }
        for path in ACTION_PATHS {
            assert_eq!(games.each_mut().map(|game| internals::fast_path_uses(game.scene(), path) > 0), [true, false]);
        }
    }
}

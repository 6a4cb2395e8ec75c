//! Each fast path against the general one, which `internals` switches to. Counters show that each was really taken.

use multiplane::glam::Affine2;
use multiplane::internals::FastPath::{self, *};
use multiplane::internals::{self, DrawnInstance};
use multiplane::prelude::*;
use multiplane::{Animation, AnimationFrame, Headless, Image, Lighting, Random};

use crate::random_game::{self, RandomGame};
use crate::support::*;

/// These round differently from the timeline, so a game that reacts to what it sees would drift apart.
const ACTION_PATHS: [FastPath; 2] = [ActionSegments, BakedActions];

/// These need more nodes, or a GPU. A test below, `threads` and `tests/devices` compare them.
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

/// Plays random games with and without the fast paths, and returns how often each of those was taken.
fn play_both_ways(start: impl Fn(u64, &[FastPath]) -> Headless, games: u64, frames: u32) -> Vec<(FastPath, u64)> {
    let compared: Vec<_> = FastPath::ALL.iter().copied().filter(|path| !ACTION_PATHS.contains(path)).collect();
    let mut uses: Vec<_> = compared.iter().map(|&path| (path, 0)).collect();
    for seed in seeds(games) {
        let mut games = [&[][..], &compared].map(|forbidden| start(seed, forbidden));
        let mut players = [Random::new(seed), Random::new(seed)];
        for frame in 0..frames {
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
        for (path, uses) in &mut uses {
            *uses += internals::fast_path_uses(games[0].scene(), *path);
            assert_eq!(internals::fast_path_uses(games[1].scene(), *path), 0, "{path:?} ran while switched off");
        }
    }
    uses
}

#[test]
fn a_random_game_plays_and_draws_the_same_without_its_fast_paths() {
    for (path, uses) in play_both_ways(|seed, forbidden| random_game::start(seed, 1300, forbidden), 6, 50) {
        assert!(uses > 0 || ELSEWHERE.contains(&path), "{path:?} was never taken");
    }
}

#[test]
fn so_does_one_in_a_large_world_where_little_changes() {
    let uses = play_both_ways(|seed, forbidden| random_game::start_calm(seed, 600, forbidden), 6, 120);
    for (path, uses) in uses.into_iter().filter(|(path, _)| [CullIndex, RetainedClusters].contains(path)) {
        assert!(uses > 200, "{path:?} was taken {uses} times");
    }
}

#[test]
fn retained_instances_follow_a_reload_and_outlive_a_tidied_atlas_and_a_swept_font() -> GameResult {
    let folder = tempfile::tempdir()?;
    let paint =
        |side, color| std::fs::write(folder.path().join("unit.png"), crate::made::png(side, side, |_, _| color));
    paint(4, crate::made::RED)?;
    let mut games = [true, false].map(|is_allowed| {
        let mut game = game();
        let cx = game.context();
        FastPath::ALL.iter().for_each(|&path| internals::allow_fast_path(&mut cx.scene, path, is_allowed));
        cx.assets.mount(folder.path());
        cx.assets.watch(true);
        let large = || Sprite::new(Image::from_rgba(2000, 2000, vec![255; 16_000_000]).unwrap());
        cx.scene.add_child(cx.scene.hud(), Node::new().name("backdrops").children([large(), large()]));
        cx.scene.add_child(cx.scene.hud(), Label::new("WMQ@&%").at((0.0, 200.0)).anchor((0.5, 0.5)).name("title"));
        game.draw_stats().unwrap();
        let cx = game.context();
        let field = cx.scene.add(Node::new());
        for at in 0..400 {
            let unit = cx.assets.sprite("unit.png").unwrap().child(Label::new("Inn"));
            cx.scene.add_child(field, unit.at((at as f32 * 3.0 - 600.0, at as f32)));
        }
        internals::allow_drafts(&mut game, false);
        game
    });
    let pages = games[0].draw_stats()?.pages;
    for frame in 0..200 {
        if frame == 170 {
            paint(12, crate::made::BLUE)?;
        }
        for game in &mut games {
            let scene = game.scene();
            if frame == 20 {
                scene.remove(scene.find("backdrops").unwrap());
            }
            // Each size makes large new glyphs, until the font has had to drop the small ones.
            let title = scene.find("title").unwrap();
            scene[title].position.x += 1.0;
            if (100..130).contains(&frame) {
                scene.change(title, |label: &mut Label| label.outline_width = frame as f32 / 100.0);
                scene[title].scale = Vec2::splat(frame as f32 / 8.0);
            }
            game.step(0.1)?;
        }
        let [fast, general] = games.each_mut().map(instances);
        assert_drawn_alike(&fast, &general, &format!("frame {frame}"));
        let width = fast.iter().map(|it| it.quad[1].x).find(|width| [4.0, 12.0].contains(width));
        assert!(width == Some(if frame < 170 { 4.0 } else { 12.0 }) || (170..190).contains(&frame), "{frame}");
    }
    assert!(games[0].draw_stats()?.pages < pages);
    let uses = internals::fast_path_uses(games[0].scene(), RetainedClusters);
    assert!(uses > 100, "{uses}");
    Ok(())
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

/// Seeks, finishes, pauses or changes the speed of the same action in both games, now and then.
fn meddle(games: &mut [Headless; 2], actions: [ActionId; 2], random: &mut Random) {
    let (choice, number) = (random.int(0..150), random.range(0.0..2.0));
    for (scene, action) in games.iter_mut().map(Headless::scene).zip(actions) {
        match choice {
            0..3 => scene.seek(action, number),
            3..6 => scene.set_speed(action, number),
            6 if number < 0.5 => scene.finish(action),
            7 => scene.pause(action),
            8..20 => scene.resume(action),
            _ => {}
        }
    }
}

#[test]
fn baked_animations_show_the_frames_that_the_timeline_does() {
    let mut game = with_fixtures("atlas");
    let trimmed = game.context().assets.atlas("hash.json").unwrap().image("a").unwrap();
    let mut images = [2, 3, 5].map(|side| Image::from_rgba(side, 1, vec![255; 4 * side as usize]).unwrap()).to_vec();
    images.push(trimmed);
    for seed in seeds(3) {
        let (mut games, mut random) = ([self::game(), self::game()], Random::new(seed));
        ACTION_PATHS.iter().for_each(|&path| internals::allow_fast_path(games[1].scene(), path, false));
        let mut twins = Vec::new();
        for _ in 0..300 {
            let count = random.int(1..6);
            let frame = |_| AnimationFrame::new(images[random.index(4)].clone(), random.range(0.01..0.2));
            let film: Animation = (0..count).map(frame).collect();
            let play = Animate::new(&film.loops(random.int(1..3) as u32));
            let action: Action = match random.int(0..6) {
                0 => play.ping_pong().into(),
                1 => play.reverse().into(),
                2 => play.then(Delay::new(0.13)).into(),
                3 => play.then(MoveBy::new(0.1, (9.0, 0.0))).into(),
                4 => play.speed(random.range(0.3..3.0)).into(),
                _ => play.into(),
            };
            let action = if random.chance(0.7) { action.forever().into() } else { action };
            let nodes = games.each_mut().map(|game| game.scene().add(Sprite::solid((1.0, 1.0))));
            twins.push((nodes, [0, 1].map(|at| games[at].scene().run(nodes[at], action.clone())), action));
        }
        for frame in 0..100 {
            let dt = if random.chance(0.05) { 1.7 } else { random.range(0.0..0.06) };
            games.iter_mut().for_each(|game| game.step(dt).unwrap());
            for (nodes, actions, action) in &twins {
                meddle(&mut games, *actions, &mut random);
                let [fast, general] = [0, 1].map(|at| {
                    let (scene, node) = (games[at].scene(), nodes[at]);
                    let sprite = scene.part::<Sprite>(node).unwrap();
                    (sprite.image().cloned(), sprite.size(), scene[node].anchor, scene.is_running(actions[at]))
                });
                assert_eq!(fast, general, "seed {seed}, frame {frame}: {action:?}");
            }
        }
        assert!(internals::fast_path_uses(games[0].scene(), BakedActions) > 50);
    }
}

#[test]
fn a_large_stagger_plays_the_same_with_its_branches_together() {
    for seed in seeds(12) {
        let (mut games, mut random) = ([game(), game()], Random::new(seed));
        internals::allow_fast_path(games[1].scene(), SeparateBranches, false);
        let each = random_action(&mut random, seed as u32 % 3);
        let each = if seed % 4 == 3 { each.then(RemoveSelf).into() } else { each };
        let nodes = games.each_mut().map(|game| (0..150).map(|_| game.scene().add(Node::new())).collect::<Vec<_>>());
        let actions = [0, 1].map(|at| {
            let (scene, wave) = (games[at].scene(), Stagger::new(0.004, nodes[at].clone(), each.clone()));
            scene.run(scene.root(), Delay::new(0.05).then(Repeat::new(wave, 1 + seed as u32 % 2)))
        });
        for frame in 0..120 {
            let (dt, victim) = (random.range(0.0..0.05), random.index(1500));
            meddle(&mut games, actions, &mut random);
            for (game, nodes) in games.iter_mut().zip(&nodes) {
                nodes.get(victim).into_iter().for_each(|&node| _ = game.scene().remove(node));
                game.step(dt).unwrap();
            }
            let [fast, general] = games.each_mut().map(|game| &*game.scene());
            assert_eq!(fast.is_running(actions[0]), general.is_running(actions[1]), "seed {seed}, frame {frame}");
            for (&one, &other) in nodes[0].iter().zip(&nodes[1]) {
                let (a, b) = (fast.get(one).map(numbers), general.get(other).map(numbers));
                let is_near = a.iter().flatten().zip(b.iter().flatten()).all(|(a, b)| (a - b).abs() < 1e-3);
                assert!(is_near && a.is_some() == b.is_some(), "seed {seed}, frame {frame}: {each:?}\n{a:?}\n{b:?}");
            }
        }
        assert_eq!(
            games.each_mut().map(|game| internals::fast_path_uses(game.scene(), SeparateBranches) > 0),
            [true, false]
        );
    }
}

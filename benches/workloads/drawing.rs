//! Flashes, materials, views, effects, light and canvases. No peer has these, so most are set beside a plain scene.

use multiplane::glam::Vec4;
use multiplane::prelude::*;
use multiplane::{Canvas, Effect, Effects, Flash, Headless, Image, Layers, Light, Lighting, Material, View, internals};
use peers_common::{Args, DT, Mover, SCREEN, Samples, Stamp, sprite_scene, static_scene, texture, time_at};

use crate::{ENGINE, posed, set_pose};

const DISSOLVE: &str = include_str!("../../tests/fixtures/material/dissolve.wgsl");
const FOUR_PARAMS: &str = "struct Params { a: f32, b: f32, c: f32, d: f32 }
    fn fragment(in: Fragment, p: Params) -> vec4f { return in.color * vec4f(p.a, p.b, p.c, p.d) * sin(in.time); }";

/// What changes on each frame, as in `batch-1tex`, `batch-static` and `batch-static-camera`.
#[derive(Clone, Copy, PartialEq)]
enum Motion {
    Sprites,
    Nothing,
    Cameras,
}

/// Sprites under the root, with the origin in the middle of the screen.
struct Crowd {
    game: Headless,
    nodes: Vec<NodeId>,
    movers: Vec<Mover>,
    motion: Motion,
    samples: Samples,
}

fn empty_game() -> GameResult<Headless> {
    let mut game = App::new("Drawing").size(SCREEN).headless(|_| Ok(()))?;
    game.context().scene.camera.position = Vec2::ZERO;
    Ok(game)
}

fn sprite() -> GameResult<Sprite> {
    Ok(Sprite::new(Image::from_rgba(16, 16, texture(0))?))
}

impl Crowd {
    fn new(args: &Args, count: usize, motion: Motion) -> GameResult<Self> {
        let (mut game, sprite) = (empty_game()?, sprite()?);
        let movers = if motion == Motion::Sprites { sprite_scene(count) } else { Vec::new() };
        let poses =
            if movers.is_empty() { static_scene(count) } else { movers.iter().map(|mover| mover.start).collect() };
        let nodes = poses.into_iter().map(|pose| game.context().scene.add(posed(sprite.clone(), pose))).collect();
        Ok(Self { game, nodes, movers, motion, samples: Samples::new(args.warmup) })
    }

    /// Times what the batch workloads do: from new poses to recorded commands.
    fn frame(&mut self, frame: usize) -> GameResult {
        let scene = &mut self.game.context().scene;
        for (&node, mover) in self.nodes.iter().zip(&self.movers) {
            set_pose(&mut scene[node], mover.on_screen_at(time_at(frame)));
        }
        if self.motion == Motion::Cameras {
            let middle = Vec2::from_angle(time_at(frame) * std::f32::consts::TAU) * 100.0;
            scene.camera.position = middle;
            for (_, node, view) in scene.each_mut::<View>() {
                view.camera.position = middle + node.position - Vec2::from(SCREEN) / 2.0;
            }
        } else if self.motion == Motion::Nothing {
            self.game.step(DT)?;
        }
        let before = Stamp::now();
        let commands = internals::record(&mut self.game)?;
        self.samples.add(before, Stamp::now());
        drop(commands);
        Ok(internals::complete(&mut self.game, None)?)
    }

    /// The checksum is the number of quads in the last frame.
    fn report(&mut self, name: &str, count: usize, extra: &str) -> GameResult {
        let stats = self.game.draw_stats()?;
        let extra = format!(r#","draw_calls":{},"passes":{}{extra}"#, stats.draw_calls, stats.passes);
        self.samples.report(ENGINE, name, count, stats.quads as f64, &extra);
        Ok(())
    }
}

type Dress = fn(&mut Scene, &[NodeId]) -> GameResult;

fn own_flashes(scene: &mut Scene, nodes: &[NodeId]) -> GameResult {
    for (number, &node) in nodes.iter().enumerate() {
        scene.insert_part(node, Flash::new(Color::RED.with_alpha((1 + number % 200) as f32 / 200.0)));
    }
    Ok(())
}

fn own_params(scene: &mut Scene, nodes: &[NodeId]) -> GameResult {
    let material = Material::from_wgsl("four", FOUR_PARAMS)?;
    for (number, &node) in nodes.iter().enumerate() {
        let [a, b, c, d] = (Vec4::new(0.1, 0.2, 0.3, 0.7) * number as f32).fract().to_array();
        scene.insert_part(node, material.clone().param("a", a)?.param("b", b)?.param("c", c)?.param("d", d)?);
    }
    Ok(())
}

fn flashed_parent(scene: &mut Scene, _: &[NodeId]) -> GameResult {
    scene.insert_part(scene.root(), Flash::new(Color::RED.with_alpha(0.5)));
    Ok(())
}

fn lit_parent(scene: &mut Scene, _: &[NodeId]) -> GameResult {
    scene.insert_part(scene.root(), Lighting::ambient(Color::hex(0x404040)));
    scene.add(Light::point(400.0));
    Ok(())
}

fn material_effects_and_lights(scene: &mut Scene, nodes: &[NodeId]) -> GameResult {
    own_params(scene, &nodes[..1])?;
    scene.insert_part(scene.root(), Effects::new([Effect::bloom(0.8, 12.0)]));
    lit_parent(scene, nodes)
}

/// Between them they see what the camera would.
fn two_views(scene: &mut Scene, _: &[NodeId]) -> GameResult {
    let half = scene.size() * vec2(0.5, 1.0);
    scene.camera.layers = Layers::NONE;
    for x in [0.5, 1.5] {
        scene.add_child(scene.hud(), View::new(half).at(half * vec2(x, 0.5)));
    }
    Ok(())
}

/// Each scene takes turns with its plain twin, ten frames at a time, and `of_plain` is the ratio of their medians.
pub fn beside_plain(args: &Args, _: &str) -> GameResult {
    let cases: [(&str, Motion, Dress); 6] = [
        ("draw-flashes", Motion::Sprites, own_flashes),
        ("draw-params", Motion::Sprites, own_params),
        ("draw-flashed-parent", Motion::Sprites, flashed_parent),
        ("draw-lit-parent", Motion::Sprites, lit_parent),
        ("draw-still", Motion::Nothing, material_effects_and_lights),
        ("draw-two-views", Motion::Cameras, two_views),
    ];
    for (name, motion, dress) in cases {
        let (mut plain, mut dressed) = (Crowd::new(args, args.n, motion)?, Crowd::new(args, args.n, motion)?);
        dress(&mut dressed.game.context().scene, &dressed.nodes)?;
        for turn in args.all_frames().collect::<Vec<_>>().chunks(10) {
            turn.iter().try_for_each(|&frame| plain.frame(frame))?;
            turn.iter().try_for_each(|&frame| dressed.frame(frame))?;
        }
        let (plain_ms, ms) = (plain.samples.stats().1, dressed.samples.stats().1);
        dressed.report(name, args.n, &format!(r#","plain_ms":{plain_ms:.4},"of_plain":{:.3}"#, ms / plain_ms))?;
    }
    Ok(())
}

/// Moving lights on a floor, among 500 boxes. The size is that of the lights, as a share of 100,000.
pub fn lights(args: &Args, _: &str) -> GameResult {
    for (name, usual, radius, shadows) in
        [("draw-lights", 1000, 80.0, Group::NONE), ("draw-shadows", 32, 300.0, Group::ALL)]
    {
        let count = (usual * args.n).div_ceil(100_000);
        let mut crowd = Crowd::new(args, count, Motion::Sprites)?;
        let scene = &mut crowd.game.context().scene;
        scene.insert_part(scene.root(), Lighting::ambient(Color::BLACK));
        scene.add(Sprite::solid(SCREEN).z(-1));
        crowd.nodes.iter().for_each(|&node| _ = scene.insert_part(node, Light::point(radius).shadows(shadows)));
        for mover in sprite_scene(count + 500).split_off(count) {
            scene.add(posed(Collider::rect((16.0, 16.0)), mover.start));
        }
        args.all_frames().try_for_each(|frame| crowd.frame(frame))?;
        crowd.report(name, count, "")?;
    }
    Ok(())
}

/// A blur of the whole screen. The size is its sigma, and `fill` is the pixels of its own passes, in screens.
pub fn blurs(args: &Args, _: &str) -> GameResult {
    for sigma in [2, 8, 32, 128] {
        let mut crowd = Crowd::new(args, 1000, Motion::Sprites)?;
        let scene = &mut crowd.game.context().scene;
        scene.insert_part(scene.root(), Effects::new([Effect::blur(sigma as f32)]));
        args.all_frames().try_for_each(|frame| crowd.frame(frame))?;
        // The first pass draws the sprites, and the last is the screen's.
        let pixels = internals::pass_pixels(&crowd.game);
        let fill = pixels[1..pixels.len() - 1].iter().sum::<u64>() as f32 / pixels[0] as f32;
        crowd.report("draw-blur", sigma, &format!(r#","fill":{fill:.2}"#))?;
    }
    Ok(())
}

pub fn material_load(args: &Args, name: &str) -> GameResult {
    let mut samples = Samples::new(args.warmup);
    for _ in args.all_frames() {
        let before = Stamp::now();
        Material::from_wgsl("dissolve", DISSOLVE)?;
        samples.add(before, Stamp::now());
    }
    samples.report(ENGINE, name, 1, 0.0, "");
    Ok(())
}

/// Times stamping and recording. The GPU draws each frame too, untimed, so that copies of the canvas come back.
pub fn stamps(args: &Args, name: &str) -> GameResult {
    let (mut game, sprite, movers) = (empty_game()?, sprite()?, sprite_scene(args.n.div_ceil(100)));
    let canvas = Canvas::new(SCREEN)?;
    game.context().scene.add(Sprite::new(canvas.image()));
    let (mut samples, mut copies, mut passes, start) = (Samples::new(args.warmup), 0, 0, std::time::Instant::now());
    for frame in args.all_frames() {
        let (waiting, before) = (internals::waiting_stamps(&canvas), Stamp::now());
        for pose in movers.iter().map(|mover| mover.on_screen_at(time_at(frame))) {
            canvas.stamp(posed(sprite.clone(), pose).at(vec2(pose.x, pose.y) + canvas.size() / 2.0));
        }
        let commands = internals::record(&mut game)?;
        copies += u32::from(internals::waiting_stamps(&canvas) < waiting + movers.len());
        samples.add(before, Stamp::now());
        passes = internals::pass_pixels(&game).len();
        internals::complete(&mut game, Some(commands))?;
    }
    let rate = copies as f32 / start.elapsed().as_secs_f32();
    samples.report(ENGINE, name, movers.len(), 0.0, &format!(r#","passes":{passes},"copies_a_second":{rate:.2}"#));
    Ok(())
}

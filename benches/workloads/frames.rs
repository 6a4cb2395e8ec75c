//! Whole frames on the CPU, from the start of the step to the finished draw list. No peer has these.

use multiplane::prelude::*;
use multiplane::{Headless, Image, Tile, YSort};
use peers_common::{Args, DT, SCREEN, Samples, sprite_scene, texture, time_at};

use crate::{ENGINE, posed, set_pose};

/// The checksum is the number of quads in the last frame.
fn measure(
    args: &Args,
    name: &str,
    n: usize,
    game: &mut Headless,
    mut change: impl FnMut(&mut Scene, usize),
) -> GameResult {
    let (mut samples, mut quads) = (Samples::new(args.warmup), 0);
    for frame in args.all_frames() {
        let before = peers_common::Stamp::now();
        change(&mut game.context().scene, frame);
        game.step(DT)?;
        quads = game.draw_stats()?.quads;
        samples.add(before, peers_common::Stamp::now());
    }
    samples.report(ENGINE, name, n, quads as f64, "");
    Ok(())
}

pub fn run(args: &Args, _: &str) -> GameResult {
    let (image, movers) = (Image::from_rgba(16, 16, texture(0))?, sprite_scene(args.n));
    for name in [
        "frame-idle",
        "frame-move-one",
        "frame-set-z",
        "frame-add-one",
        "frame-y-sort",
        "frame-move-all",
        "frame-particles",
    ] {
        let mut game = App::new(name).size(SCREEN).headless(|_| Ok(()))?;
        let scene = &mut game.context().scene;
        scene.camera.position = Vec2::ZERO;
        let (sprite, count) = (Sprite::new(image.clone()), if name == "frame-particles" { 0 } else { args.n });
        let nodes: Vec<_> = movers[..count].iter().map(|mover| scene.add(posed(sprite.clone(), mover.start))).collect();
        if name == "frame-y-sort" {
            scene.insert_part(scene.root(), YSort::new());
        } else if name == "frame-particles" {
            let cloud = Emitter::stream(f32::INFINITY).max(args.n as u32).image(image.clone()).area((1100.0, 560.0));
            scene.add(cloud.life(0.1..1.5).gravity((0.0, -10.0)).start_size(16.0).end_rotation(-180.0..180.0));
        }
        measure(args, name, args.n, &mut game, |scene, frame| match (name, nodes.get(frame * 7919 % args.n)) {
            ("frame-move-one" | "frame-y-sort", Some(&node)) => scene[node].position.y *= 0.5,
            ("frame-set-z", Some(&node)) => scene.set_z(node, frame as i32 % 7 - 3),
            ("frame-add-one", _) => _ = scene.add(sprite.clone().z(frame as i32 % 7 - 3)),
            ("frame-move-all", _) => nodes
                .iter()
                .zip(&movers)
                .for_each(|(&node, mover)| set_pose(&mut scene[node], mover.at(time_at(frame % 20)))),
            _ => {}
        })?;
    }
    Ok(())
}

/// A moving camera over a map that is little larger than the view, and over one of 2000x2000.
pub fn tiles(args: &Args, name: &str) -> GameResult {
    for side in [100, 2000] {
        let mut layer = TileLayer::new([Image::from_rgba(16, 16, texture(0))?], (16.0, 16.0), (side, side));
        (0..side * side).try_for_each(|at| layer.set(((at % side) as i32, (at / side) as i32), Some(Tile::new(1))))?;
        let mut game = App::new(name).size(SCREEN).headless(|_| Ok(()))?;
        game.context().scene.add(layer);
        measure(args, name, (side * side) as usize, &mut game, |scene, frame| {
            scene.camera.position = Vec2::splat(side as f32 * 8.0 + frame as f32 % 99.5)
        })?;
    }
    Ok(())
}

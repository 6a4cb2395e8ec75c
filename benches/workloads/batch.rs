use multiplane::prelude::*;
use multiplane::{Headless, Image, internals};
use peers_common::{Args, GROUP, SCREEN, Samples, Stamp, sprite_scene, static_scene, term, texture, time_at};

use crate::{ENGINE, checksum, posed, set_pose};

/// An empty game with the origin in the middle of the screen, and its textures.
fn start(name: &str) -> GameResult<(Headless, Vec<Sprite>)> {
    let mut game = App::new(name).size(SCREEN).headless(|_| Ok(()))?;
    game.context().scene.camera.position = Vec2::ZERO;
    let textures = if name.contains("8tex") { 0..8 } else { 0..1 };
    Ok((game, textures.map(|k| Image::from_rgba(16, 16, texture(k)).map(Sprite::new)).collect::<Result<_, _>>()?))
}

/// Taken from the instances themselves.
fn drawn_checksum(game: &Headless) -> f64 {
    let terms = internals::quads(game).map(|[corner, across, down]| {
        let center = corner + (across + down) / 2.0 - Vec2::from(SCREEN) / 2.0;
        term(center.x, -center.y, across.x / 16.0, -across.y / 16.0)
    });
    terms.sum()
}

pub fn run(args: &Args, name: &str) -> GameResult {
    let (mut game, sprites) = start(name)?;
    let (still, whole) = (name.contains("static"), name.ends_with("-frame"));
    let movers = if still { Vec::new() } else { sprite_scene(args.n) };
    let poses = if still { static_scene(args.n) } else { movers.iter().map(|mover| mover.start).collect() };
    let scene = &mut game.context().scene;
    let nodes: Vec<_> = poses
        .iter()
        .zip(sprites.iter().cycle())
        .map(|(&pose, sprite)| scene.add(posed(sprite.clone(), pose)))
        .collect();

    let (warmup, frames) = if whole { (2, args.raster_frames) } else { (args.warmup, args.frames) };
    let mut samples = Samples::new(warmup);
    for frame in 1..=warmup + frames {
        let (before, scene) = (Stamp::now(), &mut game.context().scene);
        nodes
            .iter()
            .zip(&movers)
            .for_each(|(&node, mover)| set_pose(&mut scene[node], mover.on_screen_at(time_at(frame))));
        // It goes round, and is back at the start for the checksum.
        let turn = std::f32::consts::TAU * (warmup + frames - frame) as f32 / 60.0;
        scene.camera.position =
            if name.ends_with("camera") { (Vec2::from_angle(turn) - Vec2::X) * 100.0 } else { Vec2::ZERO };
        let posed = Stamp::now();
        let commands = internals::record(&mut game)?;
        let recorded = Stamp::now();
        internals::complete(&mut game, whole.then_some(commands))?;
        if whole { samples.add(before, Stamp::now()) } else { samples.add(posed, recorded) }
    }

    internals::keep_quads(&mut game)?;
    let (sum, stats) = (drawn_checksum(&game), game.draw_stats()?);
    let mut extra =
        format!(r#","visible":{},"draw_calls":{},"adapter":{:?}"#, stats.quads, stats.draw_calls, game.adapter()?);
    if whole {
        let lit = game.screenshot()?.rgba().chunks(4).filter(|pixel| pixel[..3] != [0; 3]).count();
        extra += &format!(r#","lit_pixels":{lit}"#);
    }
    samples.report(ENGINE, name, args.n, sum, &extra);
    Ok(())
}

pub fn churn(args: &Args, name: &str) -> GameResult {
    let ((mut game, sprites), movers) = (start(name)?, sprite_scene(args.n));
    let scene = &mut game.context().scene;
    let groups: Vec<_> = (0..args.n.div_ceil(GROUP)).map(|_| scene.add(Node::new())).collect();
    let spawn = |scene: &mut Scene, i: usize, time| {
        scene.add_child(groups[i / GROUP], posed(sprites[0].clone(), movers[i].on_screen_at(time)))
    };
    let mut nodes: Vec<_> = (0..args.n).map(|i| spawn(scene, i, 0.0)).collect();

    let mut samples = Samples::new(args.warmup);
    for frame in args.all_frames() {
        let (before, scene) = (Stamp::now(), &mut game.context().scene);
        let slots = (frame % 10..args.n).step_by(10);
        slots.clone().for_each(|i| _ = scene.remove(nodes[i]));
        slots.for_each(|i| nodes[i] = spawn(scene, i, time_at(frame)));
        if name == "churn" {
            samples.add(before, Stamp::now());
            internals::update_transforms(scene);
        } else {
            let commands = internals::record(&mut game)?;
            samples.add(before, Stamp::now());
            drop(commands);
            internals::complete(&mut game, None)?;
        }
    }
    samples.report(ENGINE, name, args.n, checksum(&game.context().scene, &nodes), "");
    Ok(())
}

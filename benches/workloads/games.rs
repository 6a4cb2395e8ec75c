//! Scenes as games build them. Timed: the whole frame, from the game's code to the recorded commands.

use multiplane::*;
use peers_common::games::{self, BAR, SHADOW, Unit, label_number};
use peers_common::{Args, DT, SCREEN, Samples, Stamp, term, texture, time_at};

use crate::ENGINE;

struct Walker(Unit);
impl Part for Walker {}

fn walk(scene: &mut Scene, frame: usize) {
    for (_, node, Walker(unit)) in scene.each_mut::<Walker>() {
        node.position = unit.at(time_at(frame)).into();
    }
}

fn start(name: &str) -> GameResult<Headless> {
    let mut game = App::new(name).size(SCREEN).headless(|_| Ok(()))?;
    game.context().scene.camera.position = Vec2::ZERO;
    Ok(game)
}

fn measure(args: &Args, game: &mut Headless, mut play: impl FnMut(&mut Scene, usize)) -> GameResult<Samples> {
    let mut samples = Samples::new(args.warmup);
    for frame in args.all_frames() {
        let before = Stamp::now();
        play(&mut game.context().scene, frame);
        game.step(DT)?;
        let commands = internals::record(game)?;
        samples.add(before, Stamp::now());
        drop(commands);
        internals::complete(game, None)?;
    }
    internals::keep_quads(game)?;
    Ok(samples)
}

/// The middle of each instance from the middle of the screen, with y up, and its width, which is negative if it is flipped.
fn pictures(game: &Headless) -> impl Iterator<Item = (Vec2, f32)> {
    let middle = |[corner, across, down]: [Vec2; 3]| corner + (across + down) / 2.0 - Vec2::from(SCREEN) / 2.0;
    internals::quads(game).map(move |quad| (middle(quad) * vec2(1.0, -1.0), quad[1].x))
}

fn report(args: &Args, name: &str, mut samples: Samples, checksum: f64, game: &mut Headless) -> GameResult {
    let stats = game.draw_stats()?;
    samples.report(
        ENGINE,
        name,
        args.n,
        checksum,
        &format!(r#","visible":{},"draw_calls":{}"#, stats.quads, stats.draw_calls),
    );
    Ok(())
}

pub fn horde(args: &Args, name: &str) -> GameResult {
    let (mut game, is_large) = (start(name)?, name == "large-world");
    let art = (0..5).map(|k| Image::from_rgba(16, 16, texture(k))).collect::<Result<Vec<_>, _>>()?;
    let cycle = Animation::new(art[..4].to_vec(), games::FRAME);
    let scene = &mut game.context().scene;
    let field = scene.add(YSort::new());
    for unit in games::horde(args.n, is_large) {
        let mut body = cycle.sprite();
        body.flip_x = unit.is_flipped;
        let node = body.at(unit.start).running(Animate::new(&cycle).speed(unit.speed).forever()).children([
            Sprite::new(art[4].clone()).at(SHADOW).z(-1),
            Progress::new(Sprite::solid((16.0, 2.0)), Wipe::Right).value(0.5).at(BAR),
        ]);
        scene.add_child(field, if unit.moves { node.with(Walker(unit)) } else { node });
    }
    let samples = measure(args, &mut game, |scene, frame| {
        walk(scene, frame);
        scene.camera.position = games::camera(frame, is_large).into();
    })?;
    let drawn: f64 = pictures(&game).map(|(middle, width)| games::picture_term(middle.into(), width)).sum();
    let scene = &game.context().scene;
    let frame = |id| art.iter().position(|image| Some(image) == scene.part::<Sprite>(id).and_then(Sprite::image));
    let frames: usize = scene.children(field).filter_map(frame).sum();
    report(args, name, samples, drawn + frames as f64, &mut game)
}

pub fn labels(args: &Args, name: &str) -> GameResult {
    let mut game = start(name)?;
    let scene = &mut game.context().scene;
    let label = |(i, place)| scene.add(Label::new(label_number(i, 0).to_string()).font_size(12.0).at(place));
    let nodes: Vec<_> = games::labels(args.n).into_iter().enumerate().map(label).collect();
    let samples = measure(args, &mut game, |scene, frame| {
        (frame % 10..nodes.len()).step_by(10).for_each(|i| scene.set_text(nodes[i], label_number(i, frame)));
    })?;
    let glyphs = pictures(&game).count();
    let numbers: f64 = game.context().scene.each::<Label>().filter_map(|(.., it)| it.text.parse::<f64>().ok()).sum();
    report(args, name, samples, numbers + 100.0 * glyphs as f64, &mut game)
}

pub fn circles(args: &Args, name: &str) -> GameResult {
    let mut game = start(name)?;
    let scene = &mut game.context().scene;
    games::circles(args.n).into_iter().for_each(|unit| _ = scene.add(Shape::circle(games::RADIUS).with(Walker(unit))));
    let samples = measure(args, &mut game, walk)?;
    let drawn = pictures(&game).map(|(middle, _)| term(middle.x, middle.y, 1.0, 0.0)).sum();
    report(args, name, samples, drawn, &mut game)
}

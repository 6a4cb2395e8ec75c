//! Interfaces: long lists, large layouts, and typing. Timed: the whole frame, with its draw list.

use multiplane::prelude::*;
use multiplane::{Flex, Headless, Rows, ScrollView, TextField};
use peers_common::{Args, DT, Samples};

use crate::ENGINE;

const SIZE: Vec2 = vec2(360.0, 640.0);

fn button(number: usize) -> Widget {
    Widget::button(format!("Level {number}"), |_, _| ())
}

/// The checksum is how many quads were drawn.
fn run(
    args: &Args,
    name: &str,
    size: usize,
    node: NodeBuilder,
    mut play: impl FnMut(&mut Headless, usize),
) -> GameResult {
    let mut game = App::new(name).size(SIZE).headless(|_| Ok(()))?;
    let scene = &mut game.context().scene;
    let id = scene.add_child(scene.hud(), node.at(SIZE / 2.0));
    game.step(DT)?;
    let (mut samples, mut quads) = (Samples::new(args.warmup), 0);
    for frame in args.all_frames() {
        play(&mut game, frame);
        samples.time(|| {
            game.step(DT).unwrap();
            quads += game.draw_stats().unwrap().quads;
        });
    }
    let scrolled = game.context().scene.part::<ScrollView>(id).map_or(0.0, |view| view.offset().y);
    samples.report(ENGINE, name, size, quads as f64, &format!(r#","scrolled":{scrolled}"#));
    Ok(())
}

pub fn all(args: &Args, _: &str) -> GameResult {
    // A finger pulls a row into view on each frame.
    let pull = |game: &mut Headless, frame: usize| game.touch(1, (100.0, 10.0 + 40.0 * frame as f32));
    for count in [1_000, 100_000, 10_000_000] {
        let rows = Rows::new(count, 40.0, |_, row| Ok(button(row)));
        run(args, "interface-rows", count, ScrollView::vertical(SIZE).with(rows), pull)?;
    }
    for count in [100, 1_000, 10_000] {
        let list = || ScrollView::vertical(SIZE).with(Flex::column().gap(2.0)).children((0..count).map(button));
        run(args, "interface-idle", count, list(), |_, _| ())?;
        run(args, "interface-scrolled", count, list(), pull)?;
        run(args, "interface-steered", count, list(), |game, _| game.tap(Key::Down))?;
        run(args, "interface-relaid", count, list().child(Label::new("").name("clock")), |game, frame| {
            let scene = &mut game.context().scene;
            scene.find("clock").into_iter().for_each(|clock| scene.set_text(clock, "0".repeat(frame % 9)));
        })?;
    }
    for bytes in [300, 3_000, 30_000] {
        let field = TextField::new("Some words of a long letter.\n\n".repeat(bytes / 30)).lines(20);
        run(args, "interface-typing", bytes, field.into(), |game, _| game.type_text("a"))?;
    }
    Ok(())
}

//! Small things that must not cost a whole frame.

use multiplane::*;

use crate::scenes::flat;
use crate::timing::{Report, VIEW, frames, game, image, median};

fn still_scene(hud: NodeBuilder) -> f64 {
    let mut game = game();
    let cx = game.context();
    for _ in 0..100_000 {
        cx.scene.add(Sprite::solid((4.0, 4.0)).at(cx.random.point(Rect::new(Vec2::ZERO, VIEW))));
    }
    cx.scene.add_child(cx.scene.hud(), hud);
    median(&mut game, 40, |_| ())
}

fn damage_numbers(grow_to: f32) -> f64 {
    let mut game = App::new("Cliffs").size((480.0, 270.0)).headless(|_| Ok(())).unwrap();
    game.resize(1920, 1080);
    median(&mut game, 180, |cx| {
        for _ in 0..5 {
            let label = Label::new(cx.random.int(1..999).to_string()).font_size(10.0).outline(1.0, Color::BLACK);
            let at = cx.random.point(Rect::new((0.0, 0.0), (480.0, 270.0)));
            cx.scene.add(label.at(at).running(ScaleTo::new(0.6, grow_to).then(RemoveSelf)));
        }
    })
}

/// The 99th percentile frame.
fn zooming_title() -> f64 {
    let mut game = game();
    game.resize(2560, 1440);
    let title = Label::new("GAME OVER").font_size(60.0).outline(3.0, Color::BLACK).at(VIEW / 2.0);
    game.context().scene.add(title.running(ScaleTo::new(1.0, 8.0).ping_pong().forever()));
    frames(&mut game, 400, |_| ())[396]
}

/// The worst frame.
fn zooming_out(count: usize, side: u32) -> f64 {
    let mut game = game();
    (0..count).for_each(|_| _ = game.context().scene.add(Sprite::new(image(255, side))));
    frames(&mut game, 80, |cx| cx.scene.camera.zoom -= 0.01)[79]
}

fn one_long_frame_with_emitters() -> f64 {
    let mut game = game();
    (0..20).for_each(|_| _ = game.context().scene.add(Emitter::stream(60.0)));
    let start = std::time::Instant::now();
    game.step(1e9).unwrap();
    start.elapsed().as_secs_f64() * 1e3
}

pub fn run(report: &mut Report) {
    let button = || Widget::button("Pause", |_, _| ()).into();
    report.row("idle-button", 5.0, || (still_scene(button()), still_scene(Node::new().into())));
    report.row("damage-numbers", 3.0, || (damage_numbers(1.5), damage_numbers(1.0)));
    report.row("zooming-title", 2.0, || (zooming_title(), flat()));
    report.row("zooming-out", 4.0, || (zooming_out(1, 4096), flat()));
    report.row("zooming-out-of-many", 4.0, || (zooming_out(1000, 96), flat()));
    report.row("long-frame", 4.0, || (one_long_frame_with_emitters(), flat()));
}

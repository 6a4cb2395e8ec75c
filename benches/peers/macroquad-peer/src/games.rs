//! Scenes as games build them. Timed: the game's own code, and the calls that draw.

use macroquad::prelude::*;
use peers_common::games::{self, BAR, SHADOW};
use peers_common::{Args, SCREEN, Samples, term, texture, time_at};

/// Rasterising is not timed, so the target is tiny.
async fn measure(args: &Args, mut play: impl FnMut(f32)) -> Samples {
    let zoom = vec2(2.0 / SCREEN[0], 2.0 / SCREEN[1]);
    let camera = Camera2D { zoom, render_target: Some(render_target(8, 8)), ..Default::default() };
    let mut samples = Samples::new(args.warmup);
    for f in args.all_frames() {
        set_camera(&camera);
        samples.time(|| play(time_at(f)));
        set_default_camera();
        next_frame().await;
    }
    samples
}

/// All the art is one atlas, so that it is one batch. The units stay in their last order, which is nearly right.
pub async fn horde(args: &Args) {
    let atlas = Texture2D::from_rgba8(16, 16 * 5, &(0..5).flat_map(texture).collect::<Vec<_>>());
    let draw = |k: usize, middle: Vec2, size: Vec2, flip_x: bool| {
        let source = Some(Rect::new(0.0, 16.0 * k as f32, 16.0, 16.0));
        let params = DrawTextureParams { source, dest_size: Some(size), flip_x, ..Default::default() };
        draw_texture_ex(&atlas, middle.x - size.x / 2.0, middle.y - size.y / 2.0, WHITE, params);
    };
    let bar = Vec2::from(BAR) - vec2(4.0, 0.0);
    let mut units: Vec<_> = games::horde(args.n, false).into_iter().map(|unit| (Vec2::ZERO, 0, unit)).collect();
    let mut samples = measure(args, |t| {
        units.iter_mut().for_each(|(place, frame, unit)| (*place, *frame) = (unit.at(t).into(), unit.frame(t)));
        units.sort_unstable_by(|a, b| b.0.y.total_cmp(&a.0.y));
        for &(place, frame, unit) in &units {
            draw(4, place + Vec2::from(SHADOW), Vec2::splat(16.0), false);
            draw(frame, place, Vec2::splat(16.0), unit.is_flipped);
            draw(0, place + bar, vec2(8.0, 2.0), false);
        }
    })
    .await;
    let sum = units.iter().map(|&(place, frame, unit)| {
        let pictures = [(SHADOW.into(), 16.0), (Vec2::ZERO, if unit.is_flipped { -16.0 } else { 16.0 }), (bar, 8.0)];
        pictures.map(|(from, width)| games::picture_term((place + from).into(), width)).iter().sum::<f64>()
            + frame as f64
    });
    samples.report("macroquad", "horde", args.n, sum.sum(), "");
}

/// `draw_circle` would give each 20 sides. multiplane's have 16 at this size, and a smooth edge.
pub async fn circles(args: &Args) {
    let mut circles: Vec<_> = games::circles(args.n).into_iter().map(|unit| ([0.0; 2], unit)).collect();
    let mut samples = measure(args, |t| {
        for (place, unit) in &mut circles {
            *place = unit.at(t);
            draw_poly(place[0], place[1], 16, games::RADIUS, 0.0, WHITE);
        }
    })
    .await;
    samples.report("macroquad", "circles", args.n, circles.iter().map(|&([x, y], _)| term(x, y, 1.0, 0.0)).sum(), "");
}

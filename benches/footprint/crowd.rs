//! Prints the median milliseconds that a game takes to move 100,000 sprites and make its draw list.

use std::time::Instant;

use multiplane::prelude::*;

struct Velocity(Vec2);
impl Part for Velocity {}

struct Crowd;

impl Screen for Crowd {
    fn update(&mut self, cx: &mut Context, dt: f32) -> GameResult {
        for (_, node, Velocity(velocity)) in cx.scene.each_mut() {
            node.position += *velocity * dt;
            node.rotation += velocity.x * dt;
        }
        Ok(())
    }
}

fn main() -> GameResult {
    let mut game = App::new("Crowd").size((1280.0, 720.0)).headless(|cx| {
        for _ in 0..100_000 {
            let place = cx.random.point(Rect::centered((640.0, 360.0), (1200.0, 640.0)));
            cx.scene.add(Sprite::solid((16.0, 16.0)).at(place).with(Velocity(cx.random.direction() * 4.0)));
        }
        Ok(Crowd)
    })?;
    let mut times = Vec::new();
    for _ in 0..600 {
        let start = Instant::now();
        game.step_frames(1)?;
        assert_eq!(game.draw_stats()?.quads, 100_000);
        times.push(start.elapsed());
    }
    times.sort();
    println!("{:.1}", times[times.len() / 2].as_secs_f64() * 1000.0);
    Ok(())
}

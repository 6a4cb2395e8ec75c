use multiplane::internals::{step_contacts, touching_pairs};
use multiplane::prelude::*;
use multiplane::{Headless, Random};
use peers_common::{Args, DT, Samples};

use crate::ENGINE;

/// Timed: setting every position, the contacts with their began and ended events, and listing the pairs.
pub fn run(args: &Args, name: &str) -> GameResult {
    let (mut game, mut nodes) = (App::new(name).headless(|_| Ok(()))?, Vec::new());
    peers_common::collide(args, ENGINE, name, |circles, _, pairs| {
        let scene = &mut game.context().scene;
        for circle in &circles[nodes.len()..] {
            let collider = Collider::circle(circle.r).swept(name == "collide-swept");
            nodes.push(scene.add(collider.at((circle.x, circle.y))));
        }
        nodes.iter().zip(circles).for_each(|(&node, circle)| scene[node].position = vec2(circle.x, circle.y));
        step_contacts(&mut game, DT);
        pairs.extend(touching_pairs(&game.context().scene).map(|[a, b]| (a, b)));
    });
    Ok(())
}

struct Velocity(Vec2);
impl Part for Velocity {}

/// Scenes that are hard on a broad phase, all swept. The checksum is the number of pairs that touch, over all frames.
pub fn scenes(args: &Args, _: &str) -> GameResult {
    const PLAYER: Group = Group::new(0);
    const OTHER: Group = Group::new(1);
    let mut random = Random::new(7);
    let area = Rect::new(Vec2::ZERO, Vec2::splat((209.44 * args.n as f32).sqrt()));
    let mut add = |game: &mut Headless,
                   count: usize,
                   area: Rect,
                   speed: f32,
                   collider: &dyn Fn(&mut Random) -> Collider| {
        for _ in 0..count {
            let node = collider(&mut random).at(random.point(area)).rotation(random.range(0.0..360.0));
            game.context().scene.add(if speed > 0.0 { node.with(Velocity(random.direction() * speed)) } else { node });
        }
    };
    for name in ["collide-mixed-sizes", "collide-bullets", "collide-still-level"] {
        let mut game = App::new(name).headless(|_| Ok(()))?;
        let player = |_: &mut Random| Collider::circle(8.0).group(PLAYER).hits(OTHER);
        match name {
            "collide-mixed-sizes" => {
                for (count, radius) in [(args.n, 2.0), (args.n / 100, 20.0), (args.n / 10_000, 200.0)] {
                    add(&mut game, count, area, 60.0, &|random| Collider::circle(radius * random.range(0.5..1.5)));
                }
            }
            "collide-bullets" => {
                let screen = Rect::new(Vec2::ZERO, (320.0, 480.0));
                add(&mut game, args.n / 10, screen, 60.0, &|_| Collider::circle(3.0).group(OTHER));
                add(&mut game, 1, screen.grow(-100.0), 0.0, &player);
            }
            _ => {
                add(&mut game, args.n, area, 0.0, &|_| Collider::rect((16.0, 8.0)).group(OTHER));
                add(&mut game, 100, area, 200.0, &player);
            }
        }
        let (mut samples, mut pairs) = (Samples::new(args.warmup), 0);
        for _ in args.all_frames() {
            samples.time(|| {
                game.context()
                    .scene
                    .each_mut::<Velocity>()
                    .for_each(|(_, node, velocity)| node.position += velocity.0 * DT);
                step_contacts(&mut game, DT);
            });
            pairs += touching_pairs(&game.context().scene).count();
        }
        samples.report(ENGINE, name, game.context().scene.len(), pairs as f64, "");
    }
    Ok(())
}

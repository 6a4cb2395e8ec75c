//! Endless parallax: a tiled ground, and rocks, trees and clouds that come round again.
//! The left and right arrows change speed and direction.

use multiplane::*;

const HORIZON: f32 = 60.0;

fn main() -> GameResult {
    App::new("Endless runner").size((480.0, 320.0)).flags().run(Runner::new)
}

pub struct Runner {
    pub speed: f32,
    land: NodeId,
    cub: NodeId,
}

impl Runner {
    pub fn new(cx: &mut Context) -> GameResult<Self> {
        cx.scene.add(cx.assets.sprite("runner_sky.png")?.anchor((0.0, 0.0)).z(-1));
        cx.scene.add_child(cx.scene.hud(), TouchControl::stick(30.0).with(Pinned::new((0.0, 0.0), 8.0)));
        let land = cx.scene.add(Parallax::new());
        cx.scene.add_child(
            land,
            cx.assets.sprite("ground.png")?.anchor((0.0, 0.0)).with(Plane::ratio(1.0, 1.0).repeat_x()),
        );

        for i in 0..4 {
            let cloud = cx.assets.sprite("cloud.png")?.at((i as f32 * 190.0, cx.random.range(215.0..295.0)));
            let plane = Plane::ratio(0.02, 1.0).period_x(760.0);
            cx.scene.add_child(land, cloud.scale(cx.random.range(0.6..1.0)).z(-11).with(plane));
        }
        for i in 0..7 {
            let rock = cx.assets.sprite("rock.png")?.anchor((0.0, 0.0)).at((i as f32 * 130.0, HORIZON));
            let plane = Plane::ratio(0.05, 1.0).period_x(910.0);
            cx.scene.add_child(land, rock.scale(cx.random.range(0.6..0.75)).z(cx.random.int(-10..-5)).with(plane));
        }
        for i in 0..35 {
            let tree = cx.assets.sprite(if cx.random.chance(0.5) { "tree.png" } else { "pine.png" })?;
            let tree = tree.anchor((0.0, 0.0)).at((i as f32 * 60.0 + cx.random.range(0.0..55.0), HORIZON));
            let plane = Plane::ratio(0.5, 1.0).period_x(2100.0);
            cx.scene.add_child(land, tree.scale(cx.random.range(0.5..0.75)).z(cx.random.int(-5..0)).with(plane));
        }
        Ok(Self { speed: 160.0, land, cub: cub(cx)? })
    }
}

/// A bear cub on four swinging legs.
fn cub(cx: &mut Context) -> GameResult<NodeId> {
    let cub = cx.scene.add(cx.assets.sprite("cub.png")?.at((240.0, HORIZON + 33.0)));
    cx.scene.run(cub, JumpBy::new(0.4, (0.0, 0.0), 5.0, 1).forever());
    for (x, z, angle) in [(-20.0, 1, 40.0), (-14.0, -1, 20.0), (2.0, 1, -45.0), (8.0, -1, -25.0)] {
        let leg = cx.assets.sprite("cub_leg.png")?.anchor((0.45, 0.8)).at((x, -17.0)).rotation(angle).z(z);
        let leg = cx.scene.add_child(cub, leg);
        cx.scene.run(leg, RotateBy::new(0.2, -1.7 * angle).ease(Curve::SineInOut).ping_pong().forever());
    }
    Ok(cub)
}

impl Screen for Runner {
    fn update(&mut self, cx: &mut Context, dt: f32) -> GameResult {
        self.speed = (self.speed + cx.input.direction().x * 400.0 * dt).clamp(-600.0, 600.0);
        if let Some(land) = cx.scene.part_mut::<Parallax>(self.land) {
            land.velocity.x = -self.speed;
        }
        cx.scene[self.cub].scale.x = self.speed.signum();
        cx.scene.set_speed(self.cub, (self.speed.abs() / 160.0).sqrt());
        Ok(())
    }
}

//! How the hero runs and jumps.

use multiplane::*;

pub const GRAVITY: f32 = 900.0;
const SPEED: f32 = 105.0;
const JUMP: f32 = 315.0;
/// Seconds for which a jump still works after leaving a ledge, or is remembered before landing.
const GRACE: f32 = 0.09;

pub struct Cub {
    pub node: NodeId,
    art: Atlas,
    animation: Option<(&'static str, ActionId)>,
    since_floor: f32,
    since_press: f32,
}

impl Cub {
    pub fn new(node: NodeId, art: Atlas) -> Self {
        Self { node, art, animation: None, since_floor: 0.0, since_press: GRACE }
    }

    pub fn step(&mut self, cx: &mut Context, ground: Group, dt: f32) -> GameResult {
        let Some((node, mover)) = cx.scene.node_and_part_mut::<Mover>(self.node) else { return Ok(()) };
        let run = (cx.input.direction().x * 1.5).clamp(-1.0, 1.0);
        self.since_floor = if mover.on_floor { 0.0 } else { self.since_floor + dt };
        self.since_press = if cx.input.pressed("jump") { 0.0 } else { self.since_press + dt };
        // Letting go of the button cuts a jump short.
        let weight = if mover.velocity.y > 0.0 && !cx.input.held("jump") { 2.2 } else { 1.0 };
        mover.velocity.x += (run * SPEED - mover.velocity.x).clamp(-1100.0 * dt, 1100.0 * dt);
        mover.velocity.y = (mover.velocity.y - GRAVITY * weight * dt).max(-360.0);
        mover.drops_through = cx.input.direction().y < -0.5;
        if self.since_floor < GRACE && self.since_press < GRACE {
            (mover.velocity.y, self.since_floor, self.since_press) = (JUMP, GRACE, GRACE);
            mover.velocity.x += mover.floor_velocity.x;
            cx.audio.play(cx.assets.sound("sounds/jump.wav")?);
        }
        if run != 0.0 {
            node.scale.x = run.signum();
        }
        node.position.x = node.position.x.max(5.0);
        let on_floor = cx.scene.move_among(self.node, ground, dt).is_some_and(|mover| mover.on_floor);
        self.show(
            cx,
            if !on_floor {
                "jump"
            } else if run != 0.0 {
                "run"
            } else {
                "idle"
            },
        )
    }

    fn show(&mut self, cx: &mut Context, name: &'static str) -> GameResult {
        if let Some((_, old)) = self.animation.take_if(|(playing, _)| *playing != name) {
            cx.scene.stop(old);
        }
        if self.animation.is_none() {
            self.animation = Some((name, cx.scene.run(self.node, Animate::new(&self.art.animation(name)?).forever())));
        }
        Ok(())
    }
}

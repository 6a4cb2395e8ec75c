//! How many sprites can bounce at once? Hold the pointer or space to add more, and backspace to take them away.

use multiplane::*;

const SIZE: Vec2 = vec2(1280.0, 720.0);

fn main() -> GameResult {
    App::new("Bunnymark").size(SIZE).flags().run(start)
}

pub fn start(cx: &mut Context) -> GameResult<Mark> {
    cx.scene.background = Color::hex(0x1f5448);
    let label = Label::new("").font_size(24.0).outline(3.0, Color::BLACK).with(Pinned::new((0.0, 1.0), 10.0));
    let label = cx.scene.add_child(cx.scene.hud(), label);
    let mark = Mark { bee: cx.assets.sprite("bee.png")?, label, frame: 1.0 / 60.0 };
    mark.add(cx, 1000);
    Ok(mark)
}

struct Velocity(Vec2);
impl Part for Velocity {}

pub struct Mark {
    bee: Sprite,
    label: NodeId,
    /// Seconds, smoothed.
    frame: f32,
}

impl Mark {
    fn add(&self, cx: &mut Context, count: u32) {
        for _ in 0..count {
            let velocity = Velocity(cx.random.direction() * cx.random.range(50.0..400.0));
            cx.scene.add(self.bee.clone().at(cx.input.pointer().unwrap_or(SIZE / 2.0)).scale(0.6).with(velocity));
        }
    }
}

impl Screen for Mark {
    fn update(&mut self, cx: &mut Context, dt: f32) -> GameResult {
        if cx.input.held(Pointer::Primary) || cx.input.held(Key::Space) {
            self.add(cx, 500);
        }
        let mut doomed = if cx.input.held(Key::Backspace) { 0..500 } else { 0..0 };
        cx.scene.retain::<Velocity>(|_, node, Velocity(velocity)| {
            velocity.y -= 500.0 * dt;
            node.position += *velocity * dt;
            *velocity = Vec2::select(node.position.cmplt(Vec2::ZERO), velocity.abs(), *velocity);
            *velocity = Vec2::select(node.position.cmpgt(SIZE), -velocity.abs(), *velocity);
            doomed.next().is_none()
        });
        self.frame += (dt - self.frame) * 0.05;
        cx.scene.set_text(
            self.label,
            format_args!("{} sprites\n{:.1} ms a frame", cx.scene.len() - 1, self.frame * 1000.0),
        );
        Ok(())
    }
}

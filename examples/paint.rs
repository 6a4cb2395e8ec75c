//! A canvas keeps whatever is stamped on it. Drag to paint, drag with the other button to erase, and press C to clear.
//! S saves a screenshot. Until then, a bee paints.

use std::f32::consts::TAU;

use multiplane::*;

const PAPER: Vec2 = vec2(660.0, 392.0);
const MIDDLE: Vec2 = vec2(360.0, 222.0);
const INKS: [u32; 5] = [0xe8504a, 0xf2a51f, 0x3fae7a, 0x3a7fd5, 0xa050c8];

fn main() -> GameResult {
    App::new("Paint").size((720.0, 440.0)).flags().run(Easel::new)
}

pub struct Easel {
    canvas: Canvas,
    bee: NodeId,
    /// Where the brush last touched the canvas, while it is down.
    last: Option<Vec2>,
    /// How far it has gone in all, which the colour follows.
    painted: f32,
}

impl Easel {
    pub fn new(cx: &mut Context) -> GameResult<Self> {
        cx.scene.background = Color::hex(0x4a3440);
        let light = Gradient::radial((0.0, 40.0), 440.0, [Color::hex(0xfffcf2), Color::hex(0xf0e2c6)]);
        let shadow = Effects::new([Effect::shadow((0.0, -5.0), 7.0, Color::BLACK.with_alpha(0.6))]);
        cx.scene.add(Shape::rounded_rect(PAPER, 6.0).at(MIDDLE).with(light).with(shadow));
        let canvas = Canvas::with_density(PAPER, 2.0)?;
        cx.scene.add(Sprite::new(canvas.image()).at(MIDDLE));

        let fly = Tween::on(7.0, 0.0, 2.0 * TAU, |easel: &mut Self, cx, bee, angle: f32| {
            let place = MIDDLE + (Vec2::from_angle(angle) + Vec2::from_angle(angle * -2.5) * 0.8) * vec2(160.0, 94.0);
            cx.scene[bee].position = place;
            easel.stroke(cx, place, Blend::Normal);
        });
        let bee = cx.scene.add(cx.assets.sprite("bee.png")?.anchor((0.5, 0.0)).running(fly.then(Hide)));
        Ok(Self { canvas, bee, last: None, painted: 0.0 })
    }

    /// Dabs all the way from the last point to this one.
    fn stroke(&mut self, cx: &mut Context, to: Vec2, blend: Blend) {
        let mut at = self.last.unwrap_or(to + Vec2::X * 2.0);
        while at.distance(to) >= 1.5 {
            at = at.move_towards(to, 1.5);
            self.painted += 1.5;
            let ink = |place: f32| Color::hex(INKS[place as usize % INKS.len()]);
            let place = self.painted / 420.0;
            let color = Lerp::between(&ink(place), &ink(place + 1.0), place.fract());
            let radius = if blend == Blend::Erase { 22.0 } else { 8.0 + 4.0 * (self.painted / 55.0).sin() };
            let on_canvas = at - MIDDLE + PAPER / 2.0;
            let dab = |radius| Shape::circle(radius).blend(blend).color(color).at(on_canvas);
            self.canvas.stamp(dab(radius + cx.random.range(0.0..2.0)).opacity(0.11));
            if blend == Blend::Normal && cx.random.chance(0.06) {
                let spatter = on_canvas + cx.random.direction() * cx.random.range(14.0..34.0);
                self.canvas.stamp(dab(cx.random.range(0.7..3.0)).at(spatter).opacity(0.6));
            }
        }
        self.last = Some(at);
    }
}

impl Screen for Easel {
    fn update(&mut self, cx: &mut Context, _: f32) -> GameResult {
        let buttons = [(Pointer::Primary, Blend::Normal), (Pointer::Secondary, Blend::Erase)];
        if buttons.iter().any(|&(button, _)| cx.input.pressed(button)) {
            cx.scene.remove(self.bee);
            self.last = None;
        }
        if let Some((_, blend)) = buttons.into_iter().find(|&(button, _)| cx.input.held(button))
            && let Some(pointer) = cx.input.pointer()
        {
            self.stroke(cx, pointer, blend);
        }
        if cx.input.pressed(Key::C) {
            self.canvas.clear();
        }
        if cx.input.pressed(Key::S) {
            cx.save_screenshot("painting.png");
        }
        Ok(())
    }
}

//! Run `cargo multiplane live`, play for a while, and then change `SPEED` and save.

// A release build opens no console window on Windows.
#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

use multiplane::*;

const SIZE: Vec2 = vec2(640.0, 400.0);
const SPEED: f32 = 260.0;
const PLAYER: Group = Group::new(0);
const HONEY: Group = Group::new(1);

fn main() -> GameResult {
    app().flags().run(Game::new)
}

fn app() -> App {
    App::new("@NAME@").size(SIZE)
}

struct Game {
    player: NodeId,
    label: NodeId,
    score: u32,
}

impl Game {
    fn new(cx: &mut Context) -> GameResult<Self> {
        cx.window.icon = Some(cx.assets.image("icon.png")?);
        cx.scene.background = Color::hex(0x1f5448);

        let body = Collider::circle(18.0).group(PLAYER).hits(HONEY);
        let player = cx.scene.add(Shape::circle(18.0).color(Color::hex(0xfff3d6)).at(SIZE / 2.0).with(body));

        let honey = Node::new().at(SIZE / 2.0 + vec2(160.0, 0.0)).with(Collider::circle(14.0).group(HONEY));
        let sway = RotateBy::new(0.6, 20.0).ease(Curve::SineInOut).ping_pong().forever();
        cx.scene.add(honey.child(cx.assets.sprite("icon.png")?.scale(0.15).rotation(-10.0).running(sway)));

        let label = Label::new("Fetch the honey with the arrow keys").font_size(24.0);
        let label = cx.scene.add_child(cx.scene.hud(), label.with(Pinned::new((0.5, 1.0), 12.0)));
        // It shows once the screen has been touched, and steers as the arrow keys do.
        cx.scene.add_child(cx.scene.hud(), TouchControl::stick(48.0).with(Pinned::new((0.0, 0.0), 24.0)));
        Ok(Self { player, label, score: 0 })
    }
}

impl Screen for Game {
    fn update(&mut self, cx: &mut Context, dt: f32) -> GameResult {
        let player = &mut cx.scene[self.player];
        player.position = (player.position + cx.input.direction() * SPEED * dt).clamp(Vec2::ZERO, SIZE);
        Ok(())
    }

    fn contact(&mut self, cx: &mut Context, contact: &Contact) -> GameResult {
        if let Some((player, honey)) = contact.between(PLAYER, HONEY) {
            self.score += 1;
            cx.scene.set_text(self.label, self.score);
            cx.scene.add(Emitter::burst(24).life(0.5).speed(60.0..200.0).at(contact.point));
            cx.scene.run(player, ScaleTo::new(0.08, 1.4).then(ScaleTo::new(0.16, 1.0)));
            cx.scene[honey].position = cx.random.point(Rect::centered(SIZE / 2.0, SIZE - 100.0));
        }
        Ok(())
    }
}

#[test]
fn walking_into_the_honey_scores() -> GameResult {
    let mut game = app().headless(Game::new)?;
    game.step_frames(60)?;
    assert_eq!(game.screen::<Game>().unwrap().score, 0);
    game.press(Key::Right);
    game.step(160.0 / SPEED)?;
    assert_eq!(game.screen::<Game>().unwrap().score, 1);
    Ok(())
}

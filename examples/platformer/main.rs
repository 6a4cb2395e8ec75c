//! A platformer in pixel art, on the fixed step. It has slopes, and a ferry that carries its passengers.
//! Run with the arrow keys, jump with space, drop through a plank with down, and get the cub to the hive.
//! On a touch screen there is a stick and a button.

mod cub;
pub mod level;

use level::Level;
use multiplane::*;

const INK: Color = Color::hex(0x2b1b24);

fn main() -> GameResult {
    app().flags().run(start)
}

pub fn app() -> App {
    App::new("Cub's Climb").size((320.0, 180.0)).window_size((960.0, 540.0)).pixel_art().fixed_step(1.0 / 60.0)
}

pub fn start(cx: &mut Context) -> GameResult {
    cx.input.bind("jump", Key::Space).bind("jump", Key::Up).bind("jump", Key::W).bind("jump", Pad::South);
    (cx.theme.size, cx.theme.font_size, cx.theme.radius) = (vec2(90.0, 20.0), 11.0, 3.0);
    level::scenery(cx)?;
    cx.scene.run(
        cx.scene.root(),
        Tween::new(48.0, 160.0, 1696.0, |cx, _, x| cx.scene.camera.position.x = x).ping_pong().forever(),
    );
    menu(cx, "Cub's Climb", "Arrows run, space jumps", "Play");
    Ok(())
}

fn text(words: impl Into<String>, size: f32) -> Label {
    Label::new(words).font_size(size).outline(size / 9.0, INK)
}

fn menu(cx: &mut Context, heading: &str, note: &str, play: &str) {
    let play = Widget::button(play, |cx, _| cx.transition(Transition::zoom(0.4)).replace_all(Level::new));
    let column = Layout::column(5.0).child(text(heading, 28.0).fill(Color::hex(0xffc933))).child(text(note, 11.0));
    let column = column.children([play, Widget::button("Quit", |cx, _| cx.quit())]);
    cx.scene.add_child(cx.scene.hud(), column.with(Pinned::new((0.5, 0.6), 0.0)));
}

/// Shown over the level when it ends.
pub struct Verdict {
    pub won: bool,
}

impl Verdict {
    fn new(cx: &mut Context, won: bool, note: &str) -> GameResult<Self> {
        cx.audio.stop_music(0.2);
        cx.audio.play(cx.assets.sound(if won { "sounds/win.wav" } else { "sounds/lose.wav" })?);
        menu(cx, if won { "Honey at last!" } else { "Out of lives" }, note, "Play again");
        Ok(Self { won })
    }
}

impl Screen for Verdict {}

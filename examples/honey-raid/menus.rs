//! Every screen but the raid itself.

use multiplane::*;

use super::raid::Raid;
use super::{HONEY, INK, Profile, save_best, save_volumes, scenery, text};

/// A heading over some widgets, on a dimmed screen.
fn menu(cx: &mut Context, heading: &str, note: String, widgets: impl IntoIterator<Item = Widget>) {
    cx.scene.add(Sprite::solid(cx.scene.size()).anchor((0.0, 0.0)).color(INK).opacity(0.35));
    let bob = ScaleBy::new(0.8, 1.06).ease(Curve::SineInOut).ping_pong().forever();
    let column = Layout::column(10.0)
        .child(text(heading, 46.0).fill(HONEY).running(bob))
        .child(text(note, 18.0))
        .children(widgets);
    cx.scene.add_child(cx.scene.hud(), column.with(Pinned::new((0.5, 0.5), 0.0)));
}

fn play(label: &str) -> Widget {
    Widget::button(label, |cx, _| cx.transition(Transition::fade(0.6)).replace_all(Raid::new))
}

fn to_title() -> Widget {
    Widget::button("Title", |cx, _| cx.transition(Transition::cross_fade(0.4)).replace_all(Title::new))
}

fn options() -> Widget {
    Widget::button("Options", |cx, _| cx.transition(Transition::slide(0.3, Vec2::NEG_X)).push(Options::new))
}

pub struct Title;

impl Title {
    pub fn new(cx: &mut Context) -> GameResult<Self> {
        scenery(cx)?;
        cx.audio.play_music(cx.assets.sound("sounds/stroll.ogg")?, 1.0);
        let best = format!("Best {}", cx.shared.or_default::<Profile>().best);
        let quit = Widget::button("Quit", |cx, _| cx.quit());
        menu(
            cx,
            "Honey Raid",
            best,
            [play("Play"), options()].into_iter().chain(cfg!(not(target_arch = "wasm32")).then_some(quit)),
        );
        let loops = Route::smooth([
            (-40.0, 380.0),
            (120.0, 440.0),
            (200.0, 400.0),
            (130.0, 385.0),
            (180.0, 450.0),
            (360.0, 410.0),
        ]);
        let bee = super::raid::bee(cx)?.running(FollowTo::new(5.0, loops).facing(90.0).forever());
        cx.scene.add(bee);
        Ok(Self)
    }
}

impl Screen for Title {}

pub struct Options;

impl Options {
    fn new(cx: &mut Context) -> GameResult<Self> {
        scenery(cx)?;
        let sample = cx.assets.sound("sounds/coin.wav")?;
        let widgets = [
            Widget::slider("Music", cx.audio.bus_volume(Bus::MUSIC), |cx, _, volume| {
                cx.audio.set_bus_volume(Bus::MUSIC, volume)
            }),
            Widget::slider("Effects", cx.audio.bus_volume(Bus::EFFECTS), move |cx, node, volume| {
                cx.audio.set_bus_volume(Bus::EFFECTS, volume);
                cx.scene.stop_all(node);
                cx.scene.run(node, Delay::new(0.1).then(PlaySound::new(sample.clone())))
            }),
            Widget::toggle("Fullscreen", cx.display.fullscreen, |cx, _, on| cx.display.fullscreen = on),
            Widget::button("Back", |cx, _| Self::back(cx)),
        ];
        menu(cx, "Options", String::new(), widgets);
        Ok(Self)
    }

    fn back(cx: &mut Context) {
        cx.transition(Transition::slide(0.3, Vec2::X)).pop();
    }
}

impl Screen for Options {
    fn update(&mut self, cx: &mut Context, _: f32) -> GameResult {
        if cx.input.pressed("pause") {
            Self::back(cx);
        }
        // The system may refuse fullscreen, or leave it.
        let switch = cx.scene.each_mut::<Widget>().find(|(.., widget)| widget.text == "Fullscreen");
        switch.into_iter().for_each(|(.., widget)| widget.value = cx.display.fullscreen.into());
        Ok(())
    }

    fn exit(&mut self, cx: &mut Context) -> GameResult {
        save_volumes(cx);
        Ok(())
    }
}

pub struct Paused;

impl Paused {
    pub fn new(cx: &mut Context) -> GameResult<Self> {
        menu(cx, "Paused", String::new(), [Widget::button("Resume", |cx, _| cx.pop()), options(), to_title()]);
        Ok(Self)
    }
}

impl Screen for Paused {
    fn update(&mut self, cx: &mut Context, _: f32) -> GameResult {
        if cx.input.pressed("pause") {
            cx.pop();
        }
        Ok(())
    }
}

pub struct Verdict {
    pub won: bool,
}

impl Verdict {
    pub fn new(cx: &mut Context, won: bool, score: u32) -> GameResult<Self> {
        let best = cx.shared.or_default::<Profile>().best;
        let note = if score > best { format!("New best: {score}!") } else { format!("Score {score}, best {best}") };
        save_best(cx, score);
        cx.audio.stop_music(0.3);
        cx.audio.play(cx.assets.sound(if won { "sounds/win.wav" } else { "sounds/lose.wav" })?);
        menu(cx, if won { "Hive saved!" } else { "Game over" }, note, [play("Play again"), to_title()]);
        Ok(Self { won })
    }
}

impl Screen for Verdict {}

//! A vertical shooter. The arrow keys, a stick or a finger move the bee, which stings by itself. Escape pauses.

mod bear;
pub mod menus;
pub mod raid;
mod waves;

use multiplane::*;
use serde::{Deserialize, Serialize};

pub const INK: Color = Color::hex(0x2b1b24);
pub const HONEY: Color = Color::hex(0xffc933);

fn main() -> GameResult {
    app().flags().run(start)
}

pub fn app() -> App {
    App::new("Honey Raid").size((320.0, 480.0)).window_size((480.0, 720.0)).pause_when_away()
}

/// What is kept from one run to the next.
#[derive(Serialize, Deserialize)]
pub struct Profile {
    pub best: u32,
    pub music: f32,
    pub effects: f32,
}

impl Default for Profile {
    fn default() -> Self {
        Self { best: 0, music: 0.6, effects: 0.8 }
    }
}

pub fn start(cx: &mut Context) -> GameResult<menus::Title> {
    // A damaged save need not stop the game. The engine keeps a copy of it.
    let profile: Profile =
        cx.saves.load("profile", 1).inspect_err(|error| eprintln!("{error}")).ok().flatten().unwrap_or_default();
    cx.audio.set_bus_volume(Bus::MUSIC, profile.music);
    cx.audio.set_bus_volume(Bus::EFFECTS, profile.effects);
    cx.shared.insert(profile);
    cx.input.bind("pause", Key::Escape).bind("pause", Key::P).bind("pause", Pad::Start);
    cx.window.icon = Some(cx.assets.atlas("boss.json")?.image("bee")?);
    // A phone or a browser may end a suspended game without a word.
    cx.add_lifecycle_listener_on("best", raid::Raid::on_lifecycle);
    cx.add_lifecycle_listener_on("volumes", |_: &mut menus::Options, cx, _| save_volumes(cx));
    menus::Title::new(cx)
}

/// Changes the stored profile, and not this run's copy of it: a second tab may have saved since that was loaded.
/// Where nothing can be stored, the copy serves until the game ends.
fn save(cx: &mut Context, change: impl Fn(&mut Profile)) {
    let profile = cx.shared.or_default::<Profile>();
    change(profile);
    match cx.saves.change("profile", 1, change) {
        Ok(stored) => profile.best = stored.best.max(profile.best),
        Err(error) => eprintln!("{error}"),
    }
}

fn save_best(cx: &mut Context, score: u32) {
    save(cx, |profile| profile.best = profile.best.max(score));
}

fn save_volumes(cx: &mut Context) {
    let volumes = (cx.audio.bus_volume(Bus::MUSIC), cx.audio.bus_volume(Bus::EFFECTS));
    save(cx, |profile| (profile.music, profile.effects) = volumes);
}

fn text(words: impl Into<String>, size: f32) -> Label {
    Label::new(words).font_size(size).outline(size / 9.0, INK).align(Align::Center)
}

/// The meadow, its trees and the clouds above, all passing for ever.
fn scenery(cx: &mut Context) -> GameResult {
    let (art, cloud) = (cx.assets.atlas("raid.json")?, cx.assets.sprite("cloud.png")?);
    let land = cx.scene.add(Parallax::new().velocity((0.0, -50.0)).z(-1));
    cx.scene.add_child(land, art.sprite("field")?.at((160.0, 0.0)).scale(1.06).with(Plane::ratio(1.0, 1.0).repeat_y()));
    for at in 0..14 {
        let place = vec2(at as f32 % 2.0 * 320.0 + cx.random.range(-25.0..25.0), at as f32 * 55.0);
        let tree = art.sprite("crown")?.at(place).scale(cx.random.range(0.7..1.1));
        cx.scene.add_child(land, tree.with(Plane::ratio(1.0, 1.3).period_y(770.0)));
    }
    for at in 0..3 {
        let cloud = cloud.clone().at((40.0 + at as f32 * 120.0, at as f32 * 430.0)).scale(1.5).opacity(0.3);
        cx.scene.add_child(land, cloud.with(Plane::ratio(1.0, 2.5).period_y(1290.0)));
    }
    Ok(())
}

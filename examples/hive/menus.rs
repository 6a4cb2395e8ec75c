//! The screens around the game.

use multiplane::*;

use super::controls::Keys;
use super::game::Hive;
use super::slots::{SLOTS, Save};
use super::{HONEY, INK, SIZE, board, props, sound, text};

const BUSES: [(&str, Bus); 2] = [("Music", Bus::MUSIC), ("Effects", Bus::EFFECTS)];

/// A heading over some rows, in the middle of a dimmed screen.
pub fn page(cx: &mut Context, heading: &str, rows: impl IntoIterator<Item = NodeBuilder>) {
    cx.scene.background = INK;
    let column = Flex::column().padding(22.0).gap(10.0).with(board()).with(Modal::new());
    let column = column.child(text(heading, 40.0).fill(HONEY)).children(rows).with(Pinned::new((0.5, 0.5), 0.0));
    cx.scene.add_child(cx.scene.hud(), column.scale(0.9).running(ScaleTo::new(0.15, 1.0).ease(Curve::BackOut)));
}

pub fn close_on_pause(cx: &mut Context) -> GameResult {
    if cx.input.pressed("pause") {
        cx.pop();
    }
    Ok(())
}

fn play(cx: &mut Context, save: Save) {
    cx.transition(Transition::iris(0.7)).replace_all(|cx| Hive::new(cx, save));
}

fn to_title() -> NodeBuilder {
    Widget::button("Title", |cx, _| cx.transition(Transition::fade(0.5)).replace_all(Title::new)).name("title")
}

fn to_options() -> NodeBuilder {
    Widget::button("Options", |cx, _| cx.push(Options::new)).name("options")
}

pub struct Title;

impl Title {
    pub fn new(cx: &mut Context) -> GameResult<Self> {
        props::cave(cx)?;
        cx.audio.play_music(cx.assets.sound("sounds/hive.ogg")?, 1.5);
        let drift = Tween::new(14.0, vec2(1250.0, 420.0), vec2(1500.0, 900.0), |cx, _, place| {
            cx.scene.camera.position = place;
        });
        cx.scene.run(cx.scene.root(), drift.ease(Curve::SineInOut).ping_pong().forever());

        let column = Flex::column().width(340.0).gap(10.0).child(text("Hive", 110.0).outline(5.0, INK).fill(HONEY));
        let column = column.children(SLOTS.map(|slot| slot_row(cx, slot))).child(to_options());
        cx.scene.add_child(cx.scene.hud(), column.at(SIZE / 2.0));
        Ok(Self)
    }
}

impl Screen for Title {}

/// A button that plays a slot, and one that empties it.
fn slot_row(cx: &Context, slot: &'static str) -> NodeBuilder {
    let loaded = Save::load(cx, slot);
    let is_used = !matches!(loaded, Ok(None));
    let start = match loaded {
        Ok(Some(save)) => Widget::button(save.summary(), move |cx, _| play(cx, save.clone())),
        Ok(None) => Widget::button("New game", move |cx, _| cx.overlay(move |cx| NewGame::new(cx, slot))),
        Err(_) => Widget::button("This save cannot be read", |_, _| ()).enabled(false),
    };
    let erase = Widget::button("✗", move |cx, _| cx.overlay(move |cx| ask_to_erase(cx, slot)));
    let erase = erase.enabled(is_used).size((42.0, 42.0)).with(Tooltip::new("Erase")).name(&format!("erase {slot}"));
    Flex::row().gap(6.0).children([start.with(FlexItem::new().grow(1.0)).name(slot), erase])
}

fn ask_to_erase(cx: &mut Context, slot: &'static str) -> GameResult {
    let erase = Widget::button("Erase it", move |cx, _| {
        cx.saves.remove(slot).unwrap_or_else(|error| eprintln!("{error}"));
        cx.replace_all(Title::new)
    });
    page(cx, "Erase this game?", [Widget::button("Keep it", |cx, _| cx.pop()).name("keep"), erase.name("erase")]);
    Ok(())
}

pub struct NewGame {
    save: Save,
}

impl NewGame {
    fn new(cx: &mut Context, slot: &str) -> GameResult<Self> {
        let name = TextField::new("").placeholder("Your name").max_length(12);
        let name = name.changed_on(|new: &mut Self, _, _, text| new.save.name = text.trim().into());
        let players = Widget::choice_on("Players", ["One", "Two"], 0, |new: &mut Self, _, _, chosen| {
            new.save.players = chosen as u8 + 1;
        });
        let start = Widget::button_on("Start", |new: &mut Self, cx, _| {
            if new.save.name.is_empty() {
                new.save.name = "Bumble".into();
            }
            new.save.store(cx);
            play(cx, new.save.clone())
        });
        let back = Widget::button("Back", |cx, _| cx.pop());
        page(cx, "New game", [name.name("name"), players.name("players"), start.name("start"), back.into()]);
        Ok(Self { save: Save::new(slot, "", 1) })
    }
}

impl Screen for NewGame {}

pub fn load_volumes(cx: &mut Context) {
    let volumes: [f32; 2] = cx.saves.load("volumes", 1).ok().flatten().unwrap_or([0.5, 0.8]);
    for ((_, bus), volume) in BUSES.into_iter().zip(volumes) {
        cx.audio.set_bus_volume(bus, volume);
    }
}

pub struct Options;

impl Options {
    fn new(cx: &mut Context) -> GameResult<Self> {
        let [music, effects] = BUSES.map(|(name, bus)| {
            Widget::slider(name, cx.audio.bus_volume(bus), move |cx, _, volume| cx.audio.set_bus_volume(bus, volume))
        });
        let keys = Widget::button("Keys", |cx, _| cx.push(Keys::new)).name("keys");
        let back = Widget::button("Back", |cx, _| cx.pop()).name("back");
        page(cx, "Options", [music.into(), effects.into(), keys, back]);
        Ok(Self)
    }
}

impl Screen for Options {
    fn update(&mut self, cx: &mut Context, _: f32) -> GameResult {
        close_on_pause(cx)
    }

    fn exit(&mut self, cx: &mut Context) -> GameResult {
        let volumes = BUSES.map(|(_, bus)| cx.audio.bus_volume(bus));
        cx.saves.store("volumes", 1, &volumes).unwrap_or_else(|error| eprintln!("{error}"));
        Ok(())
    }
}

pub struct Paused;

impl Paused {
    pub fn new(cx: &mut Context) -> GameResult<Self> {
        page(cx, "Paused", [Widget::button("Resume", |cx, _| cx.pop()).into(), to_options(), to_title()]);
        Ok(Self)
    }
}

impl Screen for Paused {
    fn update(&mut self, cx: &mut Context, _: f32) -> GameResult {
        close_on_pause(cx)
    }
}

pub struct Verdict {
    pub has_won: bool,
}

impl Verdict {
    pub fn win(cx: &mut Context) -> GameResult<Self> {
        let fanfare = sound(cx, "win")?;
        cx.audio.play(fanfare);
        page(cx, "The hive is saved!", [to_title()]);
        Ok(Self { has_won: true })
    }

    pub fn loss(cx: &mut Context, checkpoint: Save) -> GameResult<Self> {
        let dirge = sound(cx, "lose")?;
        cx.audio.play(dirge);
        let again = Widget::button("Try again", move |cx, _| play(cx, checkpoint.clone()));
        page(cx, "The hive has fallen", [again.name("again"), to_title()]);
        Ok(Self { has_won: false })
    }
}

impl Screen for Verdict {}

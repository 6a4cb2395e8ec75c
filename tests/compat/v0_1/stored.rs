//! A save and a recording that this release made, the second in a window.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use multiplane::prelude::*;
use serde::{Deserialize, Serialize};

const HERE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/compat/v0_1");

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Item {
    Key,
    Honey { grams: f32 },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Profile {
    name: String,
    best: u64,
    bag: Vec<Item>,
    times: BTreeMap<i32, Option<f64>>,
    buttons: [multiplane::Button; 3],
}

fn profile() -> Profile {
    Profile {
        name: "Bé 蜂".into(),
        best: u64::MAX,
        bag: vec![Item::Key, Item::Honey { grams: 0.1 }],
        times: [(-1, None), (2, Some(61.5))].into(),
        buttons: [Key::Space.into(), Pointer::Secondary.into(), Pad::South.into()],
    }
}

#[test]
fn the_save_opens() -> GameResult {
    // A later release may migrate it, so it gets a copy.
    let folder = tempfile::tempdir()?;
    std::fs::copy(format!("{HERE}/profile.save"), folder.path().join("profile.save"))?;
    let mut game = App::new("Compat").saves(folder.path()).headless(|_| Ok(()))?;
    let saves = &game.context().saves;
    assert_eq!((saves.version("profile")?, saves.load("profile", 3)?), (Some(3), Some(profile())));
    Ok(())
}

/// Writes down all that reaches it, with the time.
struct Witness {
    seen: Rc<RefCell<String>>,
    time: f64,
    last: String,
}

impl Screen for Witness {
    fn update(&mut self, cx: &mut Context, dt: f32) -> GameResult {
        let (input, pixels, pair) = (&cx.input, cx.display.pixels(), |pair: Vec2| [pair.x, pair.y]);
        let held = [input.held(Key::D), input.repeated(Key::D), input.held(Pointer::Primary)];
        let (pointer, wheel) = (input.pointer().map(pair), pair(input.wheel()));
        let now = format!("{held:?} {pointer:?} {wheel:?} {:?} {}x{}", input.text(), pixels.x, pixels.y);
        self.time += f64::from(dt);
        if now != self.last {
            *self.seen.borrow_mut() += &format!("{} {now} {}\n", self.time, cx.random.int(0..100));
            self.last = now;
        }
        if cx.input.pressed(Key::Escape) {
            cx.quit();
        }
        Ok(())
    }
}

pub fn witness(app: App) -> GameResult<String> {
    let seen = Rc::new(RefCell::new(String::new()));
    app.size((200.0, 100.0)).run(|cx| {
        assert_eq!(cx.saves.load("profile", 3)?, Some(profile()));
        Ok(Witness { seen: seen.clone(), time: 0.0, last: String::new() })
    })?;
    Ok(seen.take())
}

#[test]
fn the_recording_replays() -> GameResult {
    let seen = witness(App::new("Compat").flags_from(["--headless", "--replay", &format!("{HERE}/window.rec")]))?;
    assert_eq!(seen, include_str!("window.txt"));
    Ok(())
}

//! Saves and recordings that this release made.
//!
//! `window.rec` was made in a window, and ends with edits in the inspector. `phone.rec` has what no device at hand could send, so it
//! was written from the format.

use std::cell::RefCell;
use std::rc::Rc;

use multiplane::*;
use serde::{Deserialize, Serialize};

use super::HERE;

/// The engine's own types that can be saved.
#[derive(Serialize, Deserialize)]
pub struct Camp {
    pub place: Vec2,
    pub color: Color,
    pub area: Rect,
    pub random: Random,
    pub bindings: Bindings,
}

#[test]
fn the_saves_open() -> GameResult {
    // A later release may migrate them, so it gets a copy.
    let folder = tempfile::tempdir()?;
    for file in std::fs::read_dir(format!("{HERE}/saves"))? {
        let file = file?;
        std::fs::copy(file.path(), folder.path().join(file.file_name()))?;
    }
    let mut game = App::new("Compat").saves(folder.path()).headless(|_| Ok(()))?;
    let cx = game.context();
    // Windows reserves this name, so its file has another.
    assert_eq!(cx.saves.change("con", 1, |runs: &mut u32| *runs += 1)?, 42);

    let mut camp: Camp = cx.saves.load("camp", 2)?.unwrap();
    assert_eq!((camp.place, camp.color, camp.area), (vec2(1.5, -2.0), Color::hex(0xffc933), Rect::new((1.0, 2.0), (3.0, 4.0))));
    let mut twin = Random::new(7);
    twin.bits();
    assert_eq!(camp.random.bits(), twin.bits());
    cx.input.restore_bindings(&camp.bindings);
    game.press(Key::A);
    game.press(Pad::South);
    game.step_frames(1)?;
    assert!(game.context().input.held("jump") && game.context().input.value("walk") == -1.0);
    Ok(())
}

type Seen = Rc<RefCell<String>>;

/// Writes down all that reaches it, with the time.
struct Witness {
    seen: Seen,
    time: f64,
    last: String,
    field: NodeId,
    bee: NodeId,
    hop: ActionId,
    loading: Loading,
}

impl Screen for Witness {
    fn update(&mut self, cx: &mut Context, dt: f32) -> GameResult {
        let (input, scene, pair) = (&cx.input, &cx.scene, |pair: Vec2| [pair.x, pair.y]);
        let touches = Vec::from_iter(input.touches().map(|touch| pair(touch.position)));
        let devices = (input.pointer().map(pair), touches, Vec::from_iter(input.gamepads()), input.value((Pad::South, 1)));
        let window = (pair(scene.safe_bounds().min), pair(scene.safe_bounds().max), cx.display.fullscreen);
        let held = Some(self.hop).filter(|&hop| scene.is_paused(hop)).and_then(|hop| scene.elapsed(hop));
        let (text, x) = (&scene.part::<TextField>(self.field).unwrap().text, scene[self.bee].position.x);
        let now = format!("{devices:?} {window:?} {} <{text}> {x} {held:?}", self.loading.progress());
        self.time += f64::from(dt);
        if now != self.last {
            *self.seen.borrow_mut() += &format!("{} {now} {}\n", self.time, cx.random.int(0..100));
            self.last = now;
        }
        Ok(())
    }
}

pub fn witness(app: App) -> GameResult<String> {
    let seen = Seen::default();
    app.size((1280.0, 720.0)).assets(format!("{HERE}/files")).run(|cx| {
        *seen.borrow_mut() += &format!("{} {:?}\n", cx.language(), cx.saves.load::<u32>("con", 1)?);
        let lines = seen.clone();
        cx.add_lifecycle_listener("witness", move |_, change| *lines.borrow_mut() += &format!("{change:?}\n"));
        let bee = cx.scene.add(Sprite::solid((80.0, 80.0)).at((300.0, 300.0)));
        let hop = cx.scene.run(bee, RotateBy::new(100.0, 100.0));
        let field = cx.scene.add_child(cx.scene.hud(), TextField::new("").size((400.0, 60.0)).at((640.0, 600.0)));
        let loading = cx.assets.preload(LoadList::new().rigs(["imp_ske.json"]).worlds(["caves.ldtk"]));
        Ok(Witness { seen: seen.clone(), time: 0.0, last: String::new(), field, bee, hop, loading })
    })?;
    Ok(seen.take())
}

#[test]
fn the_recordings_replay() -> GameResult {
    for name in ["window", "phone"] {
        let seen = witness(App::new("Compat").flags_from(["--headless", "--replay", &format!("{HERE}/{name}.rec")]))?;
        assert_eq!(seen, std::fs::read_to_string(format!("{HERE}/{name}.txt"))?, "{name}");
    }
    Ok(())
}

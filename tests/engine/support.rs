use std::cell::RefCell;
use std::rc::Rc;

use multiplane::prelude::*;
use multiplane::{Headless, Image, Tile};

pub use crate::seeded::seeds;

/// A screen that keeps the contacts that began, and those that ended.
#[derive(Default)]
pub struct Witness {
    pub events: Vec<(bool, Contact)>,
}

impl Screen for Witness {
    fn contact(&mut self, _: &mut Context, contact: &Contact) -> GameResult {
        self.events.push((true, *contact));
        Ok(())
    }

    fn contact_ended(&mut self, _: &mut Context, contact: &Contact) -> GameResult {
        self.events.push((false, *contact));
        Ok(())
    }
}

pub fn game() -> Headless {
    App::new("Test").size((320.0, 480.0)).headless(|_| Ok(Witness::default())).unwrap()
}

/// A game with one node, which runs an action.
pub fn playing(action: impl Into<Action>) -> (Headless, NodeId, ActionId) {
    let mut game = game();
    let node = game.scene().add(Sprite::solid(Vec2::ONE));
    let id = game.scene().run(node, action);
    (game, node, id)
}

pub trait Shorthand {
    fn scene(&mut self) -> &mut Scene;
    fn steps(&mut self, count: u32, dt: f32);
    /// Steps once, and takes the contact events so far.
    fn events(&mut self, dt: f32) -> Vec<(bool, Contact)>;
    fn failure(&mut self) -> String;
}

impl Shorthand for Headless {
    fn scene(&mut self) -> &mut Scene {
        &mut self.context().scene
    }

    fn steps(&mut self, count: u32, dt: f32) {
        (0..count).for_each(|_| self.step(dt).unwrap());
    }

    fn events(&mut self, dt: f32) -> Vec<(bool, Contact)> {
        self.step(dt).unwrap();
        std::mem::take(&mut self.screen_mut::<Witness>().unwrap().events)
    }

    fn failure(&mut self) -> String {
        self.step(0.1).unwrap_err().to_string()
    }
}

/// The numbers of the callbacks that have fired.
#[derive(Clone, Default)]
pub struct Calls(Rc<RefCell<Vec<u32>>>);

impl Calls {
    pub fn call(&self, number: u32) -> CallBlock {
        let calls = self.clone();
        CallBlock::new(move |_, _| calls.push(number))
    }

    pub fn push(&self, number: u32) {
        self.0.borrow_mut().push(number);
    }

    pub fn take(&self) -> Vec<u32> {
        self.0.take()
    }
}

#[track_caller]
pub fn assert_near(got: Vec2, expected: impl Into<Vec2>, tolerance: f32) {
    let expected = expected.into();
    assert!(got.abs_diff_eq(expected, tolerance), "{got} is not within {tolerance} of {expected}");
}

/// A game whose assets are a folder of `tests/fixtures`.
pub fn with_fixtures(folder: &str) -> Headless {
    let mut game = game();
    game.context().assets.mount(fixture(folder));
    game
}

pub fn fixture(name: &str) -> std::path::PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/fixtures", name].iter().collect()
}

pub fn fixture_text(name: &str) -> String {
    std::fs::read_to_string(fixture(name)).unwrap()
}

/// The middle of each quad that is drawn, in points with y up.
pub fn drawn(game: &mut Headless) -> Vec<Vec2> {
    game.draw_stats().unwrap();
    let height = game.scene().size().y;
    let middles = multiplane::internals::quads(game).map(|[corner, across, down]| corner + (across + down) / 2.0);
    middles.map(|middle| vec2(middle.x, height - middle.y)).collect()
}

/// A layer of 16-point tiles, from rows in which `#` is a tile. Its bottom-left corner is the origin.
pub fn tiles(rows: &[&str]) -> TileLayer {
    let count = (rows[0].len() as u32, rows.len() as u32);
    let mut layer = TileLayer::new([Image::from_rgba(1, 1, [255; 4]).unwrap()], (16.0, 16.0), count);
    for (row, line) in (0..).zip(rows) {
        for (column, _) in (0..).zip(line.bytes()).filter(|&(_, letter)| letter == b'#') {
            layer.set((column, row), Some(Tile::new(1))).unwrap();
        }
    }
    layer
}

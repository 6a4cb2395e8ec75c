//! The interface, worked by injected input. The screen is 320x480, so a press is a drag after 6.67 points.

mod cards;
mod dialogs;
mod fields;
mod gestures;
mod layout;
mod random;
mod rich_text;
mod scrolling;
mod skins;

use std::cell::RefCell;
use std::rc::Rc;

use multiplane::prelude::*;
use multiplane::{Gesture, Headless, Interactive};

use crate::support::Shorthand;

/// What the parts of an interface have reported.
#[derive(Clone, Default)]
struct Log(Rc<RefCell<Vec<String>>>);

impl Log {
    fn push(&self, entry: impl ToString) {
        self.0.borrow_mut().push(entry.to_string());
    }

    fn take(&self) -> String {
        self.0.take().join(" ")
    }

    fn button(&self, text: &str) -> Widget {
        let (log, entry) = (self.clone(), text.to_owned());
        Widget::button(text, move |_, _| log.push(&entry))
    }

    /// Notes the name of each gesture, after a prefix.
    fn listener(&self, prefix: &'static str) -> Interactive {
        let log = self.clone();
        Interactive::new(move |_, _, gesture| log.push(format!("{prefix}{}", name_of(gesture))))
    }
}

fn name_of(gesture: Gesture) -> String {
    format!("{gesture:?}").split(['(', ' ']).next().unwrap().into()
}

/// Notes the input that gets past the interface.
struct Behind(Log);

impl Screen for Behind {
    fn update(&mut self, cx: &mut Context, _: f32) -> GameResult {
        let input = &cx.input;
        let key = input.first_pressed().filter(|&button| button != Pointer::Primary.into());
        let seen = [
            key.map(|key| key.to_string()),
            input.clicks().next().map(|_| "click".into()),
            (!input.text().is_empty()).then(|| format!("{:?}", input.text())),
            (input.wheel() != Vec2::ZERO).then(|| "wheel".into()),
        ];
        seen.into_iter().flatten().for_each(|seen| self.0.push(format!("game:{seen}")));
        Ok(())
    }
}

/// A game with one node on its HUD, laid out.
fn showing<N: Into<NodeBuilder>>(node: impl FnOnce(&Log) -> N) -> (Headless, NodeId, Log) {
    let log = Log::default();
    let mut game = App::new("Interface").size((320.0, 480.0)).headless(|_| Ok(Behind(log.clone()))).unwrap();
    let id = game.add(node(&log));
    (game, id, log)
}

trait Player: Shorthand {
    /// Adds a node to the HUD, and runs a frame.
    fn add(&mut self, node: impl Into<NodeBuilder>) -> NodeId;
    fn frames(&mut self, count: u32);
    /// Taps each button, in a frame of its own.
    fn keys<B: Into<multiplane::Button>>(&mut self, buttons: impl IntoIterator<Item = B>);
    /// Taps a key while another is down.
    fn chord(&mut self, held: Key, key: Key);
    fn click_at(&mut self, point: impl Into<Vec2>);
    /// Puts finger 1 down, and moves it at a steady speed for so many frames.
    fn pull(&mut self, from: impl Into<Vec2>, to: impl Into<Vec2>, frames: u32);
    /// The same, and lifts it at once.
    fn flick(&mut self, from: impl Into<Vec2>, to: impl Into<Vec2>, frames: u32);
    /// The same, but lets it rest before lifting it, and waits for all to be still.
    fn drag(&mut self, from: impl Into<Vec2>, to: impl Into<Vec2>);

    fn named(&mut self, name: &str) -> NodeId {
        self.scene().find(name).unwrap_or_else(|| panic!("there is no {name}"))
    }

    fn place(&mut self, name: &str) -> Vec2 {
        let id = self.named(name);
        self.scene().world_position(id)
    }

    fn size_of(&mut self, name: &str) -> Vec2 {
        let id = self.named(name);
        self.scene().layout_size(id)
    }

    fn focused(&mut self) -> String {
        let scene = self.scene();
        scene.focus().and_then(|id| scene.name(id)).unwrap_or("none").into()
    }
}

impl Player for Headless {
    fn add(&mut self, node: impl Into<NodeBuilder>) -> NodeId {
        let hud = self.scene().hud();
        let id = self.scene().add_child(hud, node);
        self.frames(1);
        id
    }

    fn frames(&mut self, count: u32) {
        self.step_frames(count).unwrap();
    }

    fn keys<B: Into<multiplane::Button>>(&mut self, buttons: impl IntoIterator<Item = B>) {
        for button in buttons {
            self.tap(button);
            self.frames(1);
        }
    }

    fn chord(&mut self, held: Key, key: Key) {
        self.press(held);
        self.keys([key]);
        self.release(held);
    }

    fn click_at(&mut self, point: impl Into<Vec2>) {
        self.click(point);
        self.frames(1);
    }

    fn pull(&mut self, from: impl Into<Vec2>, to: impl Into<Vec2>, frames: u32) {
        let (from, to) = (from.into(), to.into());
        for frame in 0..=frames {
            self.touch(1, from.lerp(to, frame as f32 / frames as f32));
            self.frames(1);
        }
    }

    fn flick(&mut self, from: impl Into<Vec2>, to: impl Into<Vec2>, frames: u32) {
        self.pull(from, to, frames);
        self.lift(1);
        self.frames(1);
    }

    fn drag(&mut self, from: impl Into<Vec2>, to: impl Into<Vec2>) {
        self.pull(from, to, 10);
        self.frames(10);
        self.lift(1);
        self.frames(60);
    }
}

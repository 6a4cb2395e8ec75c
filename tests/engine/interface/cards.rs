//! Plays all of the example `cards` with each kind of input alone.

use multiplane::prelude::*;
use multiplane::{Button, Headless, ScrollView};

use super::Player;
use crate::support::*;

#[allow(dead_code)]
#[path = "../../../examples/cards/main.rs"]
mod example;

use example::card::Card;
use example::menu::Menu;
use example::table::Table;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Device {
    Mouse,
    Finger,
    Keyboard,
    Gamepad,
}

struct Hand(Headless, Device);

impl Hand {
    /// Up, down, left, right and press.
    fn buttons(&self) -> Option<[Button; 5]> {
        match self.1 {
            Device::Keyboard => Some([Key::Up, Key::Down, Key::Left, Key::Right, Key::Enter].map(Into::into)),
            Device::Gamepad => Some([Pad::Up, Pad::Down, Pad::Left, Pad::Right, Pad::South].map(Into::into)),
            Device::Mouse | Device::Finger => None,
        }
    }

    fn stroke(&mut self, from: Vec2, to: Vec2) {
        let game = &mut self.0;
        if self.1 == Device::Finger {
            game.flick(from, to, 8);
        } else {
            game.move_pointer(from);
            game.press(Pointer::Primary);
            for frame in 0..=8 {
                game.move_pointer(from.lerp(to, frame as f32 / 8.0));
                game.frames(1);
            }
            game.release(Pointer::Primary);
        }
        game.frames(30);
    }

    fn steer_to(&mut self, id: NodeId) {
        let [up, down, left, right, _] = self.buttons().unwrap();
        for _ in 0..20 {
            let scene = self.0.scene();
            let focus = scene.focus().unwrap();
            if focus == id && scene.widget_state(id) != multiplane::WidgetState::Normal {
                return;
            }
            let way = scene.world_position(id) - scene.world_position(focus);
            let along = if way.y.abs() > 5.0 {
                [down, up][usize::from(way.y > 0.0)]
            } else {
                [left, right][usize::from(way.x > 0.0)]
            };
            self.0.keys([along]);
            self.0.frames(20);
        }
        panic!("{:?} cannot reach {id:?}", self.1);
    }

    fn press_node(&mut self, id: NodeId) {
        if let Some([.., press]) = self.buttons() {
            self.steer_to(id);
            self.0.keys([press]);
            return self.0.frames(30);
        }
        let place = self.0.scene().world_position(id);
        self.stroke(place, place);
    }

    fn press(&mut self, name: &str) {
        let id = self.0.named(name);
        self.press_node(id);
    }

    fn speech(&mut self) -> &Label {
        let id = self.0.named("speech");
        self.0.scene().part(id).unwrap()
    }

    fn cards(&mut self) -> Vec<NodeId> {
        let hand = self.0.named("hand");
        self.0.scene().children(hand).collect()
    }

    fn rebind(&mut self) -> Button {
        self.press("options");
        self.press("speed");
        self.press("Deck");
        // Each is a button that a widget would take.
        let (new, expected): (Button, _) = match self.1 {
            Device::Gamepad => (Pad::Left.into(), "D, PadLeft"),
            Device::Keyboard => (Key::Space.into(), "Space, PadNorth"),
            Device::Mouse | Device::Finger => (Pointer::Primary.into(), "D, PadNorth"),
        };
        match self.buttons() {
            Some(_) => self.0.keys([new]),
            None => self.press("back"),
        }
        let widget = self.0.named("Deck");
        assert_eq!(self.0.scene().part::<Widget>(widget).unwrap().text, expected);
        let (_, saved): (usize, _) = self.0.context().saves.load("options", 1).unwrap().unwrap();
        assert_eq!(self.0.context().input.all_bindings(), saved);
        self.press("reset");
        self.press("back");
        self.0.context().input.bindings("Deck").next().unwrap()
    }

    fn draw_from_far_down_the_deck(&mut self) {
        self.press("deck");
        let list = self.0.named("list");
        match self.buttons() {
            Some([_, down, ..]) => self.0.keys([down; 15]),
            None => self.stroke(vec2(180.0, 150.0), vec2(180.0, 300.0)),
        }
        self.0.frames(240);
        assert!(self.0.scene().part::<ScrollView>(list).unwrap().offset().y > 300.0);
        let scene = self.0.scene();
        let is_central = |id: &NodeId| (scene.world_position(*id).y - 260.0).abs() <= 20.0;
        let row = scene.children(list).find(is_central).unwrap();
        let title = scene.part::<Widget>(row).unwrap().text.clone();
        self.press_node(row);
        let last = *self.cards().last().unwrap();
        assert_eq!((self.cards().len(), self.0.scene().part::<Card>(last).unwrap().title()), (5, title));
    }

    fn play_card(&mut self, card: NodeId) {
        let (from, to) = (self.0.scene().world_position(card), self.0.place("foe"));
        match self.1 {
            Device::Mouse => self.0.move_pointer(from),
            Device::Finger => {}
            Device::Keyboard | Device::Gamepad => self.steer_to(card),
        }
        self.0.frames(20);
        assert_eq!(
            self.0.scene()[card].scale.x > 1.1,
            self.1 != Device::Finger,
            "it rises under the mouse or the focus"
        );
        if self.buttons().is_some() {
            return self.press_node(card);
        }
        // It comes back from anywhere but the foe.
        self.stroke(from, vec2(10.0, 10.0));
        assert_eq!(self.0.scene().world_position(card), from);
        self.stroke(from, to);
    }
}

fn play(device: Device) {
    let hand = &mut Hand(example::app().headless(example::start).unwrap(), device);
    hand.0.frames(40);
    // A gamepad has no letters.
    let name = if device == Device::Gamepad { "stranger" } else { "[b] Zoë" };
    if device != Device::Gamepad {
        hand.press("name");
        hand.0.type_text(name);
        hand.0.keys([Key::Enter]);
        assert_eq!(hand.0.screen::<Menu>().unwrap().name, name);
    }
    assert_eq!(hand.rebind(), Key::D.into());

    match hand.buttons() {
        Some([.., right, _]) => {
            let first = hand.0.named("The Jester");
            hand.steer_to(first);
            hand.0.keys([right]);
            hand.0.frames(40);
        }
        None => hand.stroke(vec2(260.0, 150.0), vec2(160.0, 150.0)),
    }
    hand.press("The Duchess");
    assert!(hand.speech().text.contains(name) && hand.speech().is_typing());
    if hand.buttons().is_none() {
        let card = hand.cards()[0];
        hand.press_node(card);
        assert!(hand.cards().len() == 4 && !hand.speech().is_typing(), "a press outside the dialog only hurries it");
    }
    while hand.0.scene().modal().is_some() {
        hand.press("go on");
    }

    hand.draw_from_far_down_the_deck();
    while hand.0.screen::<Table>().unwrap().foe.health > 0 {
        let (card, before) = (hand.cards()[0], hand.0.screen::<Table>().unwrap().foe.health);
        let damage = hand.0.scene().part::<Card>(card).unwrap().damage();
        hand.play_card(card);
        assert_eq!(hand.0.screen::<Table>().unwrap().foe.health, before.saturating_sub(damage));
    }
    assert!(hand.speech().text.starts_with("Beaten!"));
    hand.0.frames(240);
    hand.press("go on");
    assert!(hand.0.screen::<Menu>().is_some() && hand.0.warnings().is_empty());
}

#[test]
fn by_mouse() {
    play(Device::Mouse);
}

#[test]
fn by_finger() {
    play(Device::Finger);
}

#[test]
fn by_keyboard() {
    play(Device::Keyboard);
}

#[test]
fn by_gamepad() {
    play(Device::Gamepad);
}

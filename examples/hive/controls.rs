//! Each player's buttons, and the screen that rebinds them.

use multiplane::*;

use super::menus::{close_on_pause, page};
use super::text;

/// What a player can do, with the first player's key and the second's.
const MOVES: [(&str, [Key; 2]); 5] = [
    ("Left", [Key::A, Key::Left]),
    ("Right", [Key::D, Key::Right]),
    ("Down", [Key::S, Key::Down]),
    ("Up", [Key::W, Key::Up]),
    ("Sting", [Key::Space, Key::Enter]),
];
const STICK: [Pad; 4] = [Pad::LeftStickLeft, Pad::LeftStickRight, Pad::LeftStickDown, Pad::LeftStickUp];

/// What a player is asking of their bee.
#[derive(Default)]
pub struct Steering {
    pub direction: Vec2,
    pub stings: bool,
}

fn name(action: &str, player: u8) -> String {
    format!("{action} {}", player + 1)
}

/// Each player has a set of keys and a gamepad. One who plays alone has them all.
pub fn read(input: &Input, player: u8, is_alone: bool) -> Steering {
    let mut steering = Steering::default();
    for player in (0..2).filter(|&other| other == player || is_alone) {
        let keys = ["Left", "Right", "Down", "Up"].map(|action| name(action, player));
        steering.direction += input.vector(keys.each_ref().map(String::as_str));
        steering.direction += input.vector(STICK.map(|way| (way, player)));
        steering.stings |= input.held(&*name("Sting", player)) || input.held((Pad::South, player));
    }
    steering.direction = steering.direction.clamp_length_max(1.0);
    steering
}

/// The name of a player's key, for a hint.
pub fn key_for(input: &Input, action: &str, player: u8) -> String {
    input.bindings(&name(action, player)).map(|key| key.to_string()).collect()
}

/// A save that cannot be read leaves the defaults.
pub fn load(cx: &mut Context) {
    for (action, keys) in MOVES {
        cx.input.bind(&name(action, 0), keys[0]).bind(&name(action, 1), keys[1]);
    }
    cx.input.bind("satchel", Key::E).bind("satchel", Pad::North);
    cx.input.bind("pause", Key::Escape).bind("pause", Pad::Start);
    cx.input.restore_bindings(&cx.saves.load("keys", 1).ok().flatten().unwrap_or_default());
}

/// Anything but a key, and Escape, leaves the old key.
fn rebind(cx: &mut Context, widget: NodeId, action: &'static str, player: u8) {
    cx.scene.change(widget, |widget: &mut Widget| widget.text = "Press a key".into());
    cx.wait_for_button(move |cx, button| {
        if matches!(button, Button::Key(key) if key != Key::Escape) {
            cx.input.unbind(&name(action, player)).bind(&name(action, player), button);
            cx.saves.store("keys", 1, &cx.input.all_bindings()).unwrap_or_else(|error| eprintln!("{error}"));
        }
        let key = key_for(&cx.input, action, player);
        cx.scene.change(widget, |widget: &mut Widget| widget.text = key);
    });
}

pub struct Keys;

impl Keys {
    pub fn new(cx: &mut Context) -> GameResult<Self> {
        let mut grid = Flex::grid(3).gap(8.0).children(["", "Player 1", "Player 2"].map(|words| text(words, 16.0)));
        for (action, _) in MOVES {
            grid = grid.child(text(action, 18.0).with(FlexItem::new().align(FlexAlign::Center)));
            for player in 0..2 {
                let key = key_for(&cx.input, action, player);
                let button = Widget::button(key, move |cx, widget| rebind(cx, widget, action, player));
                grid = grid.child(button.size((140.0, 38.0)).name(&name(action, player)));
            }
        }
        page(cx, "Keys", [grid, Widget::button("Back", |cx, _| cx.pop()).name("back")]);
        Ok(Self)
    }
}

impl Screen for Keys {
    fn update(&mut self, cx: &mut Context, _: f32) -> GameResult {
        close_on_pause(cx)
    }
}

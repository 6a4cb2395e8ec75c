//! Keyboard, mouse, touch and gamepads, as the events that hosts feed in and the state that games read.

mod bindings;
mod button;
pub(crate) mod edit;
mod keys_in_use;
mod lifecycle;
pub(crate) mod replay;
mod touch;
pub(crate) mod typing;

pub use bindings::{Bindings, Control};
pub(crate) use button::with_keys;
pub use button::{Button, Key, Pad, Pointer};
use glam::{UVec2, Vec2};
#[cfg(any(target_arch = "wasm32", test))]
pub(crate) use keys_in_use::KeySet;
pub use lifecycle::Lifecycle;
pub(crate) use lifecycle::Presence;
pub(crate) use touch::MOUSE;
pub use touch::Touch;
use typing::{Typed, Typing};

/// Something that the player did. Positions are in design points.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Event {
    Button {
        button: Button,
        /// How far it is down, from 0 to 1.
        value: f32,
        gamepad: u8,
    },
    /// The system's repeat of a key that is held.
    Repeat(Key),
    PointerMove(Vec2),
    Wheel(Vec2),
    Text(char),
    /// A finger, by its id, that is at a place or has been lifted.
    Touch(u64, Option<Vec2>),
    /// The system has taken a finger for its own use.
    CancelTouch(u64),
    Lifecycle(Lifecycle),
    /// In pixels.
    Resize(UVec2),
    /// The mouse is no longer over the window.
    PointerLeft,
    Paste(String),
    /// An input method's unfinished text, and the byte of it that its caret is at. Empty text ends that.
    Compose(String, usize),
    /// A gamepad, by its number, has been connected or not.
    Gamepad(u8, bool),
    /// The next of the files that are loading in the background has come, or has failed.
    Arrival,
    /// The pixels that a notch, a system bar or a keyboard takes from the left, the top, the right and the bottom.
    Insets([u32; 4]),
    /// Whether the window is fullscreen, when that is not what the game has asked for.
    Fullscreen(bool),
    /// From the inspector, or from `cargo multiplane live`.
    Edit(edit::Edit),
}

impl Event {
    /// A button goes all the way down, or up.
    pub fn button(button: impl Into<Button>, is_down: bool) -> Self {
        Self::Button { button: button.into(), value: is_down.into(), gamepad: 0 }
    }

    /// Pastes as much of some text as a field could hold.
    pub fn paste(text: &str) -> Self {
        Self::Paste(text[..text.floor_char_boundary(typing::MOST_TEXT)].into())
    }
}

/// A button that is at least a little way down.
#[derive(Clone, Copy, Debug)]
struct Down {
    button: Button,
    pad: u8,
    value: f32,
    held: bool,
    consumed: bool,
}

/// What has happened since some moment.
#[derive(Debug, Default)]
struct News {
    pressed: Vec<(Button, u8)>,
    released: Vec<(Button, u8)>,
    repeated: Vec<Key>,
    wheel: Vec2,
    text: String,
    /// Gamepads that have been connected, or not.
    gamepads: Vec<(u8, bool)>,
}

impl News {
    fn clear(&mut self) {
        self.pressed.clear();
        self.released.clear();
        self.repeated.clear();
        self.text.clear();
        self.gamepads.clear();
        self.wheel = Vec2::ZERO;
    }
}

/// The keyboard, mouse, fingers and gamepads as of this frame.
///
/// ```
/// # use multiplane::{Pad, prelude::*};
/// # fn update(cx: &mut Context, ship: NodeId, dt: f32) {
/// cx.input.bind("fire", Key::Space).bind("fire", Pad::South).bind("fire", Pointer::Primary);
///
/// cx.scene[ship].position += cx.input.direction() * 200.0 * dt;
/// if cx.input.pressed("fire") { /* ... */ }
/// # }
/// ```
///
/// In [`Screen::fixed_update`](crate::Screen::fixed_update), "since the last frame" is since the last fixed step.
/// Whatever a [`Widget`](crate::Widget) has handled is not seen here at all.
#[derive(Debug)]
pub struct Input {
    down: Vec<Down>,
    /// What the game is shown. During a fixed step it has changed places with `aside`.
    news: News,
    aside: News,
    /// What no fixed step has seen yet.
    backlog: News,
    pointer: Option<Vec2>,
    pub(crate) touches: Vec<Touch>,
    /// The same for fixed steps, in which the two change places.
    step_touches: Vec<Touch>,
    bindings: Bindings,
    /// In order.
    gamepads: Vec<u8>,
    /// Whether `pointer` is a mouse that is over the window.
    is_hovering: bool,
    /// Whether the interface was last worked by keys or a gamepad, and not by a pointer.
    pub(crate) is_steering: bool,
    pub(crate) typing: Typing,
    uses_touch: bool,
    asked: keys_in_use::AskedKeys,
}

impl Input {
    pub(crate) fn new() -> Self {
        Self {
            down: Vec::new(),
            news: News::default(),
            aside: News::default(),
            backlog: News::default(),
            pointer: None,
            touches: Vec::new(),
            step_touches: Vec::new(),
            bindings: Bindings::default(),
            gamepads: Vec::new(),
            is_hovering: false,
            is_steering: false,
            typing: Typing::default(),
            uses_touch: false,
            asked: Default::default(),
        }
    }

    /// Whether it is down. A stick or a trigger is once it is past half way.
    pub fn held(&self, control: impl Control) -> bool {
        self.note_asked(control);
        self.down.iter().any(|down| down.held && !down.consumed && self.is(control, down.button, down.pad))
    }

    /// Whether it went down since the last frame, even if it is up again. Key repeat does not count.
    pub fn pressed(&self, control: impl Control) -> bool {
        self.note_asked(control);
        self.news.pressed.iter().any(|&(button, pad)| self.is(control, button, pad))
    }

    /// Whether it came up since the last frame.
    pub fn released(&self, control: impl Control) -> bool {
        self.note_asked(control);
        self.news.released.iter().any(|&(button, pad)| self.is(control, button, pad))
    }

    /// Whether a key was pressed, or the system repeated it.
    pub fn repeated(&self, key: Key) -> bool {
        self.pressed(key) || self.news.repeated.contains(&key)
    }

    /// How far it is down, from 0 to 1. For the name of an [axis](Self::bind_axis), from -1 to 1.
    pub fn value(&self, control: impl Control) -> f32 {
        self.note_asked(control);
        let pulls = self
            .down
            .iter()
            .filter(|down| !down.consumed)
            .map(|down| down.value * self.weight(control, down.button, down.pad));
        let (least, most) = pulls.fold((0.0, 0.0), |(least, most): (f32, f32), pull| (least.min(pull), most.max(pull)));
        least + most
    }

    /// The first button that went down since the last frame, of those that no widget has handled. For rebinding there is
    /// [`Context::wait_for_button`](crate::Context::wait_for_button).
    pub fn first_pressed(&self) -> Option<Button> {
        self.news.pressed.first().map(|&(button, _)| button)
    }

    /// Whether any button went down since the last frame.
    pub fn any_pressed(&self) -> bool {
        self.first_pressed().is_some()
    }

    /// Where the arrow keys, WASD, a D-pad or a left stick point. It is no longer than 1.
    pub fn direction(&self) -> Vec2 {
        let way = |[arrow, letter]: [Key; 2], [cross, stick]: [Pad; 2]| {
            self.value(arrow).max(self.value(letter)).max(self.value(cross)).max(self.value(stick))
        };
        let x = way([Key::Right, Key::D], [Pad::Right, Pad::LeftStickRight])
            - way([Key::Left, Key::A], [Pad::Left, Pad::LeftStickLeft]);
        let y = way([Key::Up, Key::W], [Pad::Up, Pad::LeftStickUp])
            - way([Key::Down, Key::S], [Pad::Down, Pad::LeftStickDown]);
        Vec2::new(x, y).clamp_length_max(1.0)
    }

    /// Where four buttons or names point, in the order left, right, down and up. It is no longer than 1.
    ///
    /// ```
    /// # use multiplane::prelude::*;
    /// # fn update(cx: &mut Context) {
    /// let first = cx.input.vector([Key::A, Key::D, Key::S, Key::W]);
    /// let second = cx.input.vector(["left 2", "right 2", "down 2", "up 2"]);
    /// # }
    /// ```
    pub fn vector(&self, controls: [impl Control; 4]) -> Vec2 {
        let [left, right, down, up] = controls.map(|control| self.value(control));
        Vec2::new(right - left, up - down).clamp_length_max(1.0)
    }

    /// The numbers of the gamepads that are connected, from the lowest. One that leaves hands its number to the next to come.
    pub fn gamepads(&self) -> impl Iterator<Item = u8> {
        self.gamepads.iter().copied()
    }

    /// The gamepads that have been connected since the last frame. Those that were there from the start are in the first.
    pub fn just_connected(&self) -> impl Iterator<Item = u8> {
        self.news.gamepads.iter().filter(|(_, is_connected)| *is_connected).map(|&(number, _)| number)
    }

    /// The gamepads that have gone since the last frame. Their buttons have been released.
    pub fn just_disconnected(&self) -> impl Iterator<Item = u8> {
        self.news.gamepads.iter().filter(|(_, is_connected)| !is_connected).map(|&(number, _)| number)
    }

    /// Where the mouse or the first finger last was, in design points from the bottom-left of the screen; `None` until
    /// either has been over the window. [`Camera::to_world`](crate::Camera::to_world) finds it in the world.
    pub fn pointer(&self) -> Option<Vec2> {
        self.pointer
    }

    /// Whether a finger has been used since a key or a gamepad last was. A game might then say "Tap" for "Press Space".
    pub fn uses_touch(&self) -> bool {
        self.uses_touch
    }

    /// How many notches the wheel has turned since the last frame. Away from the player is positive y.
    pub fn wheel(&self) -> Vec2 {
        self.news.wheel
    }

    /// What has been typed since the last frame, in the player's own layout, without control characters.
    pub fn text(&self) -> &str {
        &self.news.text
    }

    /// Hides a button from the rest of the game until it is next pressed.
    pub fn consume(&mut self, button: impl Into<Button>) {
        let button = button.into();
        self.down.iter_mut().filter(|down| down.button == button).for_each(|down| down.consumed = true);
        for news in [&mut self.news, &mut self.aside, &mut self.backlog] {
            news.pressed.retain(|&(other, _)| other != button);
            news.released.retain(|&(other, _)| other != button);
        }
    }

    /// Hides this frame's turn of the wheel from the rest of the game.
    pub(crate) fn consume_wheel(&mut self) {
        self.backlog.wheel -= std::mem::take(&mut self.news.wheel);
    }

    /// Takes the first button that went down since the last frame, with all that came of pressing it.
    pub(crate) fn take_first_pressed(&mut self) -> Option<Button> {
        let button = self.first_pressed()?;
        self.consume(button);
        self.consume_text();
        self.typing.end_frame();
        if button == Pointer::Primary.into() {
            self.touches.iter_mut().filter(|touch| touch.began).for_each(|touch| touch.consumed = true);
        }
        Some(button)
    }

    /// Where the mouse is, unless it has left the window or a finger has been used since it moved.
    pub(crate) fn mouse(&self) -> Option<Vec2> {
        self.pointer.filter(|_| self.is_hovering)
    }

    /// Whether a button is down, consumed or not.
    pub(crate) fn is_down(&self, button: Button) -> bool {
        self.down.iter().any(|down| down.held && down.button == button)
    }

    /// The events that would let go of all that is down.
    pub(crate) fn releases(&self) -> Vec<Event> {
        let fingers = self.touches.iter().filter(|touch| touch.id != MOUSE && !touch.ended);
        let buttons = self.down.iter().map(|down| Event::Button { button: down.button, value: 0.0, gamepad: down.pad });
        fingers.map(|touch| Event::CancelTouch(touch.id)).chain(buttons).collect()
    }

    pub(crate) fn apply(&mut self, event: Event) {
        match event {
            Event::Button { button, value, gamepad: pad } => {
                if button == Pointer::Primary.into() && self.pointer.is_some() {
                    self.touch(MOUSE, self.pointer.filter(|_| value > 0.0));
                }
                if let (Button::Key(key), false, true) = (button, self.is_down(button), value > 0.5) {
                    self.type_key(key);
                }
                self.uses_touch &= value <= 0.5 || matches!(button, Button::Pointer(_));
                self.set(button, value, pad);
            }
            Event::PointerLeft => self.is_hovering = false,
            Event::PointerMove(position) => {
                self.is_hovering = true;
                self.pointer = Some(position);
                self.touches
                    .iter_mut()
                    .filter(|touch| touch.id == MOUSE && !touch.ended)
                    .for_each(|touch| touch.position = position);
            }
            Event::Touch(id, position) => {
                (self.is_hovering, self.uses_touch) = (false, true);
                self.touch(id, position);
            }
            Event::CancelTouch(id) => {
                self.touches
                    .iter_mut()
                    .filter(|touch| touch.id == id && !touch.ended)
                    .for_each(|touch| touch.cancelled = true);
                self.touch(id, None);
            }
            Event::Repeat(key) => {
                self.type_key(key);
                self.tell(|news| news.repeated.push(key));
            }
            Event::Wheel(turn) => self.tell(|news| news.wheel += turn),
            Event::Text(letter) if !letter.is_control() => {
                self.type_letter(letter);
                self.tell(|news| news.text.push(letter));
            }
            Event::Paste(text) => self.typing.queue.push(Typed::Paste(text)),
            Event::Compose(text, caret) => self.typing.queue.push(Typed::Compose(text, caret)),
            Event::Gamepad(number, is_connected) => self.connect(number, is_connected),
            // Releases would go unseen.
            Event::Lifecycle(Lifecycle::FocusLost) => {
                while let Some(&Down { button, pad, .. }) = self.down.first() {
                    self.set(button, 0.0, pad);
                }
                self.touches.iter_mut().for_each(|touch| (touch.ended, touch.cancelled) = (true, true));
            }
            Event::Text(_) | Event::Resize(_) | Event::Arrival => {}
            Event::Lifecycle(_) | Event::Insets(_) | Event::Fullscreen(_) | Event::Edit(_) => {}
        }
    }

    fn connect(&mut self, number: u8, is_connected: bool) {
        match (self.gamepads.binary_search(&number), is_connected) {
            (Err(at), true) => self.gamepads.insert(at, number),
            (Ok(at), false) => _ = self.gamepads.remove(at),
            _ => return,
        }
        self.tell(|news| news.gamepads.push((number, is_connected)));
        let is_left_down = |down: &&Down| !is_connected && down.pad == number && matches!(down.button, Button::Pad(_));
        while let Some(&Down { button, .. }) = self.down.iter().find(is_left_down) {
            self.set(button, 0.0, number);
        }
    }

    fn tell(&mut self, note: impl Fn(&mut News)) {
        note(&mut self.news);
        note(&mut self.backlog);
    }

    pub(crate) fn set(&mut self, button: Button, value: f32, pad: u8) {
        let found =
            self.down.iter().position(|down| (down.button, down.pad) == (button, pad)).map(|at| self.down.remove(at));
        let (was_held, consumed) = found.map_or((false, false), |down| (down.held, down.consumed));
        // A stick that trembles at the threshold must not press again and again.
        let held = value > if was_held { 0.4 } else { 0.5 };
        if value > 0.0 {
            self.down.push(Down { button, pad, value: value.min(1.0), held, consumed: consumed && held });
        }
        if held != was_held && !consumed {
            self.tell(|news| if held { &mut news.pressed } else { &mut news.released }.push((button, pad)));
        }
    }

    /// Shows a fixed step what none has seen. A second press of one button waits for the next step.
    pub(crate) fn begin_fixed_step(&mut self) {
        self.pass_touches_on();
        std::mem::swap(&mut self.touches, &mut self.step_touches);
        std::mem::swap(&mut self.news, &mut self.aside);
        let (news, backlog) = (&mut self.news, &mut self.backlog);
        news.clear();
        for (shown, waiting) in [(&mut news.pressed, &mut backlog.pressed), (&mut news.released, &mut backlog.released)]
        {
            waiting.retain(|edge| {
                shown.contains(edge) || {
                    shown.push(*edge);
                    false
                }
            });
        }
        std::mem::swap(&mut news.repeated, &mut backlog.repeated);
        std::mem::swap(&mut news.text, &mut backlog.text);
        std::mem::swap(&mut news.gamepads, &mut backlog.gamepads);
        news.wheel = std::mem::take(&mut backlog.wheel);
    }

    pub(crate) fn end_fixed_step(&mut self) {
        std::mem::swap(&mut self.touches, &mut self.step_touches);
        touch::age(&mut self.step_touches);
        std::mem::swap(&mut self.news, &mut self.aside);
    }

    /// For when no fixed step is coming that the input so far was meant for.
    pub(crate) fn drop_backlog(&mut self) {
        self.backlog.clear();
        self.pass_touches_on();
        touch::age(&mut self.step_touches);
    }

    pub(crate) fn end_frame(&mut self) {
        self.news.clear();
        self.typing.end_frame();
        self.pass_touches_on();
        touch::age(&mut self.touches);
    }
}

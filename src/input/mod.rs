//! Keyboard and pointer, as the events that hosts feed in and the state that games read.

mod button;

use glam::Vec2;

pub(crate) use button::with_keys;
pub use button::{Button, Key, Pointer};

/// Something that the player did. Positions are in design points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Event {
    Press(Button),
    Release(Button),
    PointerMove(Vec2),
    /// The window no longer hears the keyboard, so releases would go unseen.
    FocusLost,
}

/// The keyboard and pointer as of this frame.
///
/// ```
/// # use multiplane::prelude::*;
/// # fn update(cx: &mut Context, ship: NodeId, dt: f32) {
/// cx.scene[ship].position += cx.input.direction() * 200.0 * dt;
/// if cx.input.pressed(Key::Space) || cx.input.pressed(Pointer::Primary) { /* fire */ }
/// # }
/// ```
#[derive(Debug, Default)]
pub struct Input {
    held: Vec<Button>,
    pressed: Vec<Button>,
    released: Vec<Button>,
    pointer: Option<Vec2>,
}

impl Input {
    /// Whether the button is down.
    pub fn held(&self, button: impl Into<Button>) -> bool {
        self.held.contains(&button.into())
    }

    /// Whether the button went down since the last frame, even if it is up again. Key repeat does not count.
    pub fn pressed(&self, button: impl Into<Button>) -> bool {
        self.pressed.contains(&button.into())
    }

    /// Whether the button came up since the last frame.
    pub fn released(&self, button: impl Into<Button>) -> bool {
        self.released.contains(&button.into())
    }

    /// Whether any key or pointer button went down since the last frame.
    pub fn any_pressed(&self) -> bool {
        !self.pressed.is_empty()
    }

    /// Where the arrow keys or WASD point: zero, or of length 1.
    pub fn direction(&self) -> Vec2 {
        let either = |a: Key, b: Key| f32::from(u8::from(self.held(a) || self.held(b)));
        let x = either(Key::Right, Key::D) - either(Key::Left, Key::A);
        Vec2::new(x, either(Key::Up, Key::W) - either(Key::Down, Key::S)).normalize_or_zero()
    }

    /// Where the pointer last was, in design points from the bottom-left; `None` until it has been over the window.
    /// Over the letterbox bars it is outside the design size.
    pub fn pointer(&self) -> Option<Vec2> {
        self.pointer
    }

    pub fn wheel(&self) -> Vec2 {
        Vec2::ZERO
    }
    pub(crate) fn apply(&mut self, event: Event) {
        match event {
            Event::Press(button) if !self.held(button) => {
                self.held.push(button);
                self.pressed.push(button);
            }
            Event::Release(button) if self.held(button) => {
                self.held.retain(|&other| other != button);
                self.released.push(button);
            }
            Event::Press(_) | Event::Release(_) => {}
            Event::PointerMove(position) => self.pointer = Some(position),
            Event::FocusLost => self.released.append(&mut self.held),
        }
    }

    pub(crate) fn end_frame(&mut self) {
        self.pressed.clear();
        self.released.clear();
    }
}

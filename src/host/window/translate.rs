//! From winit's events to the engine's.

use glam::Vec2;
use winit::event::{Ime, MouseButton, MouseScrollDelta, TouchPhase, WindowEvent};
use winit::keyboard::{KeyCode, NativeKeyCode, PhysicalKey};

use crate::input::{Button, Event, Key, Pointer, with_keys};

/// How many logical pixels of a trackpad's scrolling count as one notch of a wheel.
const PIXELS_A_NOTCH: f64 = 40.0;
/// Android's `KEYCODE_BACK`. It does what Escape does: it closes a dialog, or pauses.
const BACK: PhysicalKey = PhysicalKey::Unidentified(NativeKeyCode::Android(4));

/// `to_points` converts a place in the window.
pub(super) fn translate(
    event: &WindowEvent,
    density: f64,
    to_points: impl Fn(Vec2) -> Vec2,
    mut send: impl FnMut(Event),
) {
    let point = |at: winit::dpi::PhysicalPosition<f64>| to_points(Vec2::new(at.x as f32, at.y as f32));
    match event {
        // A synthetic press is a key that was already down when the window got the focus.
        WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
            let down = event.state.is_pressed();
            let pressed = |key| if event.repeat { Event::Repeat(key) } else { Event::button(Button::Key(key), down) };
            let text = event.text.iter().filter(|_| down).flat_map(|text| text.chars()).map(Event::Text);
            key(event.physical_key).map(pressed).into_iter().chain(text).for_each(send);
        }
        WindowEvent::Ime(Ime::Commit(text)) => text.chars().map(Event::Text).for_each(send),
        WindowEvent::Ime(Ime::Preedit(text, caret)) => {
            send(Event::Compose(text.clone(), caret.map_or(text.len(), |(_, end)| end)));
        }
        WindowEvent::CursorLeft { .. } => send(Event::PointerLeft),
        WindowEvent::MouseInput { button, state, .. } => {
            if let Some(button) = pointer(*button) {
                send(Event::button(button, state.is_pressed()));
            }
        }
        WindowEvent::CursorMoved { position, .. } => send(Event::PointerMove(point(*position))),
        WindowEvent::MouseWheel { delta: MouseScrollDelta::LineDelta(x, y), .. } => {
            send(Event::Wheel(Vec2::new(*x, *y)))
        }
        WindowEvent::MouseWheel { delta: MouseScrollDelta::PixelDelta(way), .. } => {
            send(Event::Wheel((glam::DVec2::new(way.x, way.y) / density / PIXELS_A_NOTCH).as_vec2()));
        }
        WindowEvent::Touch(touch) => {
            send(Event::Touch(touch.id, Some(point(touch.location))));
            match touch.phase {
                TouchPhase::Ended => send(Event::Touch(touch.id, None)),
                TouchPhase::Cancelled => send(Event::CancelTouch(touch.id)),
                TouchPhase::Started | TouchPhase::Moved => {}
            }
        }
        _ => {}
    }
}

macro_rules! define_key_lookup {
    ($($key:ident=$code:ident,)*) => {
        fn key(key: PhysicalKey) -> Option<Key> {
            match key {
                $(PhysicalKey::Code(KeyCode::$code) => Some(Key::$key),)*
                BACK => Some(Key::Escape),
                _ => None,
            }
        }
    };
}
with_keys!(define_key_lookup);

fn pointer(button: MouseButton) -> Option<Pointer> {
    match button {
        MouseButton::Left => Some(Pointer::Primary),
        MouseButton::Right => Some(Pointer::Secondary),
        MouseButton::Middle => Some(Pointer::Middle),
        _ => None,
    }
}

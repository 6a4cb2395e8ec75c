//! From gilrs's events to the engine's.

use gilrs::{Axis, Button as Raw, EventType, GamepadId, Gilrs};

use crate::input::{Event, Pad};

const BUTTONS: [(Raw, Pad); 16] = [
    (Raw::South, Pad::South),
    (Raw::East, Pad::East),
    (Raw::West, Pad::West),
    (Raw::North, Pad::North),
    (Raw::DPadUp, Pad::Up),
    (Raw::DPadDown, Pad::Down),
    (Raw::DPadLeft, Pad::Left),
    (Raw::DPadRight, Pad::Right),
    (Raw::LeftTrigger, Pad::LeftBumper),
    (Raw::RightTrigger, Pad::RightBumper),
    (Raw::LeftTrigger2, Pad::LeftTrigger),
    (Raw::RightTrigger2, Pad::RightTrigger),
    (Raw::Select, Pad::Select),
    (Raw::Start, Pad::Start),
    (Raw::LeftThumb, Pad::LeftStick),
    (Raw::RightThumb, Pad::RightStick),
];

const AXES: [(Axis, [Pad; 2]); 4] = [
    (Axis::LeftStickX, [Pad::LeftStickLeft, Pad::LeftStickRight]),
    (Axis::LeftStickY, [Pad::LeftStickDown, Pad::LeftStickUp]),
    (Axis::RightStickX, [Pad::RightStickLeft, Pad::RightStickRight]),
    (Axis::RightStickY, [Pad::RightStickDown, Pad::RightStickUp]),
];

pub(super) struct Gamepads {
    gilrs: Option<Gilrs>,
    /// By number. One that is unplugged leaves its number to the next.
    seats: Vec<Option<GamepadId>>,
    /// Whether the game has been told of those that were there from the start.
    has_announced: bool,
    /// By number: where each of [`AXES`] is, so that a stick that is held as the focus comes back counts at once.
    sticks: Vec<[f32; 4]>,
    had_focus: bool,
}

impl Gamepads {
    pub fn new() -> Self {
        let gilrs =
            Gilrs::new().map_err(|error| crate::base::report::report(format_args!("no gamepads: {error}"))).ok();
        Self {
            seats: gilrs.iter().flat_map(Gilrs::gamepads).map(|(id, _)| Some(id)).collect(),
            gilrs,
            has_announced: false,
            sticks: Vec::new(),
            had_focus: true,
        }
    }

    /// Without the focus, all that is sent is which gamepads are there. The player is using them in another window.
    pub fn poll(&mut self, has_focus: bool, mut send: impl FnMut(Event)) {
        if !std::mem::replace(&mut self.has_announced, true) {
            (0..self.seats.len()).for_each(|seat| send(Event::Gamepad(seat as u8, true)));
        }
        while let Some(gilrs::Event { id, event, .. }) = self.gilrs.as_mut().and_then(Gilrs::next_event) {
            let seat = [Some(id), None].iter().find_map(|wanted| self.seats.iter().position(|seat| seat == wanted));
            let seat = seat.unwrap_or(self.seats.len());
            self.seats.resize(self.seats.len().max(seat + 1), None);
            let occupant = Some(id).filter(|_| event != EventType::Disconnected);
            if std::mem::replace(&mut self.seats[seat], occupant) != occupant {
                send(Event::Gamepad(seat as u8, occupant.is_some()));
            }
            self.sticks.resize(self.seats.len(), [0.0; 4]);
            match event {
                // On a button's first press gilrs's dead zone drops `ButtonChanged`, as it has just noted that very value.
                // `ButtonReleased` comes while a trigger is still most of the way down, and is never the only news.
                EventType::ButtonPressed(raw, _) if has_focus => send_button(seat, raw, 1.0, &mut send),
                EventType::ButtonChanged(raw, value, _) if has_focus => send_button(seat, raw, value, &mut send),
                EventType::AxisChanged(raw, value, _) => {
                    let Some(axis) = AXES.iter().position(|pair| pair.0 == raw) else { continue };
                    self.sticks[seat][axis] = value;
                    if has_focus {
                        send_axis(seat, axis, value, &mut send);
                    }
                }
                EventType::Disconnected => self.sticks[seat] = [0.0; 4],
                _ => {}
            }
        }
        if !std::mem::replace(&mut self.had_focus, has_focus) && has_focus {
            for (seat, sticks) in self.sticks.iter().enumerate() {
                let pushed = sticks.iter().enumerate().filter(|(_, value)| **value != 0.0);
                pushed.for_each(|(axis, &value)| send_axis(seat, axis, value, &mut send));
            }
        }
    }
}

fn push(seat: usize, pad: Pad, value: f32) -> Event {
    Event::Button { button: pad.into(), value: value.max(0.0), gamepad: seat as u8 }
}

fn send_button(seat: usize, raw: Raw, value: f32, send: impl FnMut(Event)) {
    BUTTONS.iter().filter(|pair| pair.0 == raw).map(|pair| push(seat, pair.1, value)).for_each(send);
}

fn send_axis(seat: usize, axis: usize, value: f32, send: impl FnMut(Event)) {
    let [less, more] = AXES[axis].1;
    [push(seat, less, -value), push(seat, more, value)].into_iter().for_each(send);
}

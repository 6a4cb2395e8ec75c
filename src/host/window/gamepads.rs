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
}

impl Gamepads {
    pub fn new() -> Self {
        let gilrs =
            Gilrs::new().map_err(|error| crate::base::report::report(format_args!("no gamepads: {error}"))).ok();
        Self {
            seats: gilrs.iter().flat_map(Gilrs::gamepads).map(|(id, _)| Some(id)).collect(),
            gilrs,
            has_announced: false,
        }
    }

    pub fn poll(&mut self, mut send: impl FnMut(Event)) {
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
            let mut push = |pad: Pad, value: f32| {
                send(Event::Button { button: pad.into(), value: value.max(0.0), gamepad: seat as u8 })
            };
            match event {
                EventType::ButtonChanged(raw, value, _) => {
                    BUTTONS.iter().filter(|pair| pair.0 == raw).for_each(|pair| push(pair.1, value))
                }
                EventType::AxisChanged(raw, value, _) => {
                    AXES.iter().filter(|pair| pair.0 == raw).for_each(|&(_, [less, more])| {
                        push(less, -value);
                        push(more, value);
                    })
                }
                _ => {}
            }
        }
    }
}

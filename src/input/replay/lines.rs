//! One line of a recording.

use std::fmt;
use std::str::FromStr;

use glam::{UVec2, Vec2};

use crate::input::edit::{Edit, Field};
use crate::input::{Button, Event, Lifecycle};

const CHANGES: [(&str, Lifecycle); 7] = [
    ("blur", Lifecycle::FocusLost),
    ("focus", Lifecycle::FocusGained),
    ("hide", Lifecycle::Hidden),
    ("show", Lifecycle::Shown),
    ("suspend", Lifecycle::Suspending),
    ("resume", Lifecycle::Resumed),
    ("close", Lifecycle::Closing),
];

pub(super) enum Line {
    /// The seed, the window's pixels, whether the debugger is on, and the game's title in quotes.
    Start(u64, UVec2, bool, String),
    Save(String, Vec<u8>),
    Language(String),
    Event(Event),
    Frame(f32),
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Start(seed, pixels, debug, title) => {
                write!(f, "start {seed} {} {} {debug} {title}", pixels.x, pixels.y)
            }
            Self::Save(name, bytes) => write!(f, "save {} {name}", hex(bytes)),
            Self::Frame(dt) => write!(f, "frame {dt}"),
            Self::Event(Event::Button { button, value, gamepad }) => write!(f, "button {button} {value} {gamepad}"),
            Self::Event(Event::Repeat(key)) => write!(f, "repeat {}", Button::Key(*key)),
            Self::Event(Event::PointerMove(at)) => write!(f, "pointer {} {}", at.x, at.y),
            Self::Event(Event::Wheel(turn)) => write!(f, "wheel {} {}", turn.x, turn.y),
            Self::Event(Event::Text(letter)) => write!(f, "text {}", u32::from(*letter)),
            Self::Event(Event::Touch(id, Some(at))) => write!(f, "touch {id} {} {}", at.x, at.y),
            Self::Event(Event::Touch(id, None)) => write!(f, "lift {id}"),
            Self::Event(Event::CancelTouch(id)) => write!(f, "cancel {id}"),
            Self::Language(tag) => write!(f, "language {}", hex(tag.as_bytes())),
            Self::Event(Event::Lifecycle(change)) => {
                CHANGES.iter().filter(|pair| pair.1 == *change).try_for_each(|pair| f.write_str(pair.0))
            }
            Self::Event(Event::Insets([left, top, right, bottom])) => write!(f, "insets {left} {top} {right} {bottom}"),
            Self::Event(Event::Fullscreen(is_on)) => write!(f, "fullscreen {is_on}"),
            Self::Event(Event::Resize(pixels)) => write!(f, "resize {} {}", pixels.x, pixels.y),
            Self::Event(Event::Arrival) => f.write_str("arrive"),
            Self::Event(Event::PointerLeft) => f.write_str("leave"),
            Self::Event(Event::Paste(text)) => write!(f, "paste {}", hex(text.as_bytes())),
            Self::Event(Event::Compose(text, caret)) => write!(f, "compose {caret} {}", hex(text.as_bytes())),
            Self::Event(Event::Gamepad(number, is_connected)) => write!(f, "gamepad {number} {is_connected}"),
            Self::Event(Event::Edit(edit)) => match edit {
                Edit::Overlay(is_on) => write!(f, "overlay {is_on}"),
                Edit::Resume => f.write_str("unpause"),
                Edit::Set([slot, generation], field, value) => {
                    write!(f, "set {slot} {generation} {} {value}", field.name())
                }
                Edit::Seek([slot, generation], place, time) => write!(f, "seek {slot} {generation} {place} {time}"),
                Edit::Pause([slot, generation], place, is_on) => write!(f, "pause {slot} {generation} {place} {is_on}"),
            },
        }
    }
}

/// Whatever a player's text holds, in this form it cannot end a line or begin another.
fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// What is left of a line.
struct Words<'a>(&'a str);

impl Words<'_> {
    fn next<T: FromStr>(&mut self) -> Option<T> {
        let word;
        (word, self.0) = self.0.split_once(' ').unwrap_or((self.0, ""));
        word.parse().ok()
    }

    fn bytes(&mut self) -> Option<Vec<u8>> {
        let digits: String = self.next()?;
        (0..digits.len()).step_by(2).map(|at| u8::from_str_radix(digits.get(at..at + 2)?, 16).ok()).collect()
    }

    fn text(&mut self) -> Option<String> {
        String::from_utf8(self.bytes()?).ok()
    }

    fn point(&mut self) -> Option<Vec2> {
        Some(Vec2::new(self.next()?, self.next()?))
    }
}

impl Line {
    pub fn parse(line: &str) -> Option<Self> {
        let mut words = Words(line);
        Some(Self::Event(match &*words.next::<String>()? {
            "start" => {
                return Some(Self::Start(
                    words.next()?,
                    UVec2::new(words.next()?, words.next()?),
                    words.next()?,
                    words.0.into(),
                ));
            }
            "save" => {
                let bytes = words.bytes()?;
                return Some(Self::Save(words.0.into(), bytes));
            }
            "frame" => return words.next().map(Self::Frame),
            "button" => Event::Button { button: words.next()?, value: words.next()?, gamepad: words.next()? },
            "repeat" => Event::Repeat(if let Button::Key(key) = words.next()? { key } else { return None }),
            "pointer" => Event::PointerMove(words.point()?),
            "wheel" => Event::Wheel(words.point()?),
            "text" => Event::Text(char::from_u32(words.next()?)?),
            "touch" => Event::Touch(words.next()?, Some(words.point()?)),
            "lift" => Event::Touch(words.next()?, None),
            "cancel" => Event::CancelTouch(words.next()?),
            "language" => return words.text().map(Self::Language),
            "insets" => Event::Insets([words.next()?, words.next()?, words.next()?, words.next()?]),
            "fullscreen" => Event::Fullscreen(words.next()?),
            "resize" => Event::Resize(UVec2::new(words.next()?, words.next()?)),
            "arrive" => Event::Arrival,
            "leave" => Event::PointerLeft,
            "paste" => Event::Paste(words.text()?),
            "compose" => {
                let caret = words.next()?;
                Event::Compose(words.text()?, caret)
            }
            "gamepad" => Event::Gamepad(words.next()?, words.next()?),
            "overlay" => Event::Edit(Edit::Overlay(words.next()?)),
            "unpause" => Event::Edit(Edit::Resume),
            "set" => {
                let (node, field) = ([words.next()?, words.next()?], Field::named(&words.next::<String>()?)?);
                Event::Edit(Edit::Set(node, field, words.next()?))
            }
            "seek" => Event::Edit(Edit::Seek([words.next()?, words.next()?], words.next()?, words.next()?)),
            "pause" => Event::Edit(Edit::Pause([words.next()?, words.next()?], words.next()?, words.next()?)),
            word => Event::Lifecycle(CHANGES.iter().find(|pair| pair.0 == word)?.1),
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::Pad;

    /// The recordings of `tests/compat` check that these lines are read. This checks that they are written the same way too.
    #[test]
    fn touches_and_gamepads_keep_their_wording() {
        for (text, event) in [
            ("touch 7 1.5 -2", Event::Touch(7, Some(Vec2::new(1.5, -2.0)))),
            ("arrive", Event::Arrival),
            ("suspend", Event::Lifecycle(Lifecycle::Suspending)),
            ("insets 0 47 0 34", Event::Insets([0, 47, 0, 34])),
            ("fullscreen false", Event::Fullscreen(false)),
            ("leave", Event::PointerLeft),
            ("paste 610a62", Event::Paste("a\nb".into())),
            ("compose 3 e381ab", Event::Compose("に".into(), 3)),
            ("compose 0 ", Event::Compose(String::new(), 0)),
            ("gamepad 2 false", Event::Gamepad(2, false)),
            ("overlay true", Event::Edit(Edit::Overlay(true))),
            ("unpause", Event::Edit(Edit::Resume)),
            ("set 5 3 scale-y 1.5", Event::Edit(Edit::Set([5, 3], Field::ScaleY, 1.5))),
            ("seek 5 3 1 0.25", Event::Edit(Edit::Seek([5, 3], 1, 0.25))),
            ("pause 5 3 1 false", Event::Edit(Edit::Pause([5, 3], 1, false))),
            ("lift 7", Event::Touch(7, None)),
            ("cancel 7", Event::CancelTouch(7)),
            (
                "button PadLeftStickUp 0.75 2",
                Event::Button { button: Pad::LeftStickUp.into(), value: 0.75, gamepad: 2 },
            ),
        ] {
            assert_eq!(Line::Event(event).to_string(), text);
            assert_eq!(Line::parse(text).unwrap().to_string(), text);
        }
    }
}

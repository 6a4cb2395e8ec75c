//! What a text field is told, in order; and what it asks of the host.

use super::{Button, Input, Key, News};
use crate::base::geometry::Rect;

/// The most bytes that a field holds. More than this of the clipboard is neither pasted nor recorded.
pub(crate) const MOST_TEXT: usize = 32 << 10;

/// One thing that the player did at the keyboard.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Typed {
    Letter(char),
    /// A press, or the system's repeat of one.
    Key(Key, Modifiers),
    /// A lower-case letter that was pressed with Control or Command.
    Shortcut(char, Modifiers),
    Paste(String),
    /// An input method's unfinished text, and the byte of it that its caret is at.
    Compose(String, usize),
    /// A finger or the mouse went down, which may give what follows to another field.
    Press,
}

/// The keys that were down as another was pressed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Modifiers {
    pub shift: bool,
    pub control: bool,
    pub alt: bool,
    /// Or the Windows key.
    pub command: bool,
}

impl Modifiers {
    /// Control with Alt is how some layouts type a third letter on a key.
    fn make_shortcut(self) -> bool {
        (self.control || self.command) && !self.alt
    }
}

/// What the host needs to know of the field that is being edited.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct TextRequest {
    /// On the screen, for an input method to put its window by.
    pub caret: Rect,
    pub is_masked: bool,
    /// What copying would give. A browser asks for it between frames.
    pub selection: String,
}

/// What passes between text fields and the host.
#[derive(Debug, Default)]
pub(crate) struct Typing {
    /// Since the last frame.
    pub queue: Vec<Typed>,
    pub request: Option<TextRequest>,
    /// For the host to put on the clipboard.
    pub copied: Option<String>,
    /// How much of the queue the host has looked through for a wish to paste.
    served: usize,
}

impl Typing {
    /// Whether the player has asked to paste into a field since the last call. The clipboard is read only then, so that
    /// a recording holds nothing of it that the game was not given.
    pub fn take_paste_request(&mut self) -> bool {
        let fresh = self.queue.get(self.served..).unwrap_or_default();
        let is_asked = fresh.iter().any(|typed| {
            matches!(typed, Typed::Shortcut('v', _) | Typed::Key(Key::Insert, Modifiers { shift: true, .. }))
        });
        self.served = self.queue.len();
        is_asked && self.request.is_some()
    }

    pub(super) fn end_frame(&mut self) {
        self.queue.clear();
        self.served = 0;
    }
}

/// The letter that a key has on a US keyboard.
fn letter_of(key: Key) -> Option<char> {
    (key <= Key::Z).then(|| char::from(b'a' + key as u8))
}

impl Input {
    pub(crate) fn modifiers(&self) -> Modifiers {
        let either = |keys: [Key; 2]| keys.into_iter().any(|key| self.is_down(key.into()));
        Modifiers {
            shift: either([Key::ShiftLeft, Key::ShiftRight]),
            control: either([Key::ControlLeft, Key::ControlRight]),
            alt: either([Key::AltLeft, Key::AltRight]),
            command: either([Key::SuperLeft, Key::SuperRight]),
        }
    }

    pub(super) fn type_key(&mut self, key: Key) {
        let modifiers = self.modifiers();
        self.typing.queue.push(match letter_of(key) {
            Some(letter) if modifiers.make_shortcut() => Typed::Shortcut(letter, modifiers),
            _ => Typed::Key(key, modifiers),
        });
    }

    /// A shortcut goes by the letter that its key has in the player's layout, or by its place if that is not Latin.
    pub(super) fn type_letter(&mut self, letter: char) {
        let modifiers = self.modifiers();
        if !modifiers.make_shortcut() {
            self.typing.queue.push(Typed::Letter(letter));
        } else if letter.is_ascii() {
            self.typing.queue.pop_if(|last| matches!(last, Typed::Shortcut(..)));
            self.typing.served = self.typing.served.min(self.typing.queue.len());
            self.typing.queue.push(Typed::Shortcut(letter.to_ascii_lowercase(), modifiers));
        }
    }

    /// Hides this frame's text and keys from the rest of the game, but for the function keys. A key that the game has seen
    /// go down is released.
    pub(crate) fn consume_keyboard(&mut self) {
        let is_taken = |button| matches!(button, Button::Key(key) if !(Key::F1..=Key::F12).contains(&key));
        while let Some(&(button, _)) = self.news.pressed.iter().find(|&&(button, _)| is_taken(button)) {
            self.consume(button);
        }
        while let Some(down) = self.down.iter_mut().find(|down| is_taken(down.button) && !down.consumed) {
            down.consumed = true;
            let released = (down.button, down.pad);
            self.tell(|news| news.released.push(released));
        }
        self.consume_text();
        let News { repeated, .. } = &mut self.news;
        self.backlog.repeated.truncate(self.backlog.repeated.len().saturating_sub(repeated.len()));
        repeated.clear();
    }

    pub(crate) fn consume_text(&mut self) {
        if let Some(earlier) = self.backlog.text.strip_suffix(&self.news.text) {
            self.backlog.text.truncate(earlier.len());
        }
        self.news.text.clear();
    }
}

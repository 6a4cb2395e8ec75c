//! A box to type in.

use std::ops::Range;

use glam::Vec2;
use unicode_segmentation::UnicodeSegmentation;

use super::editor::{Editor, MOST_LINES, first_lines};
use crate::input::typing::MOST_TEXT;
use crate::scene::action::OpaqueCallback;
use crate::scene::tree::{Hooks, Part};

/// A box to type in, with a caret, a selection, the clipboard, undo and input methods. It is drawn in the
/// [`Theme`](crate::Theme), like a [`Widget`](crate::Widget).
///
/// ```
/// # use multiplane::{TextField, prelude::*};
/// struct Profile { name: String }
/// impl Screen for Profile {}
///
/// let field = TextField::new("").placeholder("Your name").max_length(12)
///     .changed_on(|profile: &mut Profile, _, _, name| profile.name = name.into())
///     .submitted(|cx, _, _| cx.pop());
/// ```
///
/// Editing starts with a click, a tap, Tab or [`Scene::set_focus`](crate::Scene::set_focus); or once it has the focus,
/// with a press or a letter. Until it ends, the soft keyboard is asked for, and no key but F1 to F12 reaches the game or
/// another widget. Enter, Escape, Tab, a gamepad or a press elsewhere ends it.
#[non_exhaustive]
pub struct TextField {
    /// What it holds: at most 32 KiB, in 2,000 lines. Writing this calls nothing, keeps the caret as far from the
    /// end as it was, and forgets what could be undone.
    pub text: String,
    /// What shows, faintly, while it is empty.
    pub placeholder: String,
    /// The most graphemes that the player may give it. Default `None`.
    pub max_length: Option<usize>,
    /// Whether it shows a dot for each grapheme, and cannot be copied from. A recording still holds what is typed.
    pub masked: bool,
    /// How many lines tall it is. With more than one, text wraps, Enter starts a line, and Control with Enter submits.
    /// Default 1.
    pub lines: u32,
    /// One that is not enabled is dimmed, and does nothing.
    pub enabled: bool,
    /// Whether keys and gamepads move the focus to it. Default true. Turn it off for one that shows during play.
    pub focusable: bool,
    /// Default `None`: the theme's, made taller for its lines.
    pub size: Option<Vec2>,
    pub(crate) on_change: Option<OpaqueCallback>,
    pub(crate) on_submit: Option<OpaqueCallback>,
    /// Made when it is first needed, and again when the game has written the text.
    editor: Option<Box<Editor>>,
    /// An input method's unfinished text, and the byte of it that its caret is at.
    pub(in crate::ui) composition: (String, usize),
    /// How far the text has been moved left and up.
    pub(in crate::ui) scroll: Vec2,
    /// Whether the caret is to be kept in view, as it is until the wheel is turned.
    pub(in crate::ui) follows_caret: bool,
    /// Seconds since the caret last moved.
    pub(in crate::ui) rested: f32,
    /// How far across the caret was when it began to move up or down.
    pub(in crate::ui) column: Option<f32>,
    pub(in crate::ui) natural_size: Vec2,
}

impl Part for TextField {
    fn __hooks() -> Hooks<Self> {
        let hooks = Hooks::<Self>::opaque().describe(|field| format!("{field:?}"));
        hooks.hash(|it, hash| hash.debug(&(&it.text, it.selection(), &it.composition, it.max_length, it.enabled)))
    }
}

impl std::fmt::Debug for TextField {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.masked { f.write_str("TextField(masked)") } else { write!(f, "TextField({:?})", self.text) }
    }
}

impl TextField {
    /// One that starts with some text.
    pub fn new(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            placeholder: String::new(),
            max_length: None,
            masked: false,
            lines: 1,
            enabled: true,
            focusable: true,
            size: None,
            on_change: None,
            on_submit: None,
            editor: None,
            composition: (String::new(), 0),
            scroll: Vec2::ZERO,
            follows_caret: true,
            rested: 0.0,
            column: None,
            natural_size: Vec2::ZERO,
        }
    }

    setters!(placeholder: &str, max_length: usize, masked: bool, lines: u32, enabled: bool, focusable: bool);

    /// Sets [`size`](#structfield.size) to start with.
    #[must_use]
    pub fn size(self, size: impl Into<Vec2>) -> Self {
        Self { size: Some(size.into()), ..self }
    }

    /// The bytes of the text that are selected. If none are, it is empty and at the caret.
    pub fn selection(&self) -> Range<usize> {
        self.current_editor().map_or_else(|| self.caret()..self.caret(), Editor::selection)
    }

    /// Selects all of the text, so that typing replaces it.
    pub fn select_all(&mut self) {
        self.edit(|editor| editor.select(0..editor.text().len()));
    }

    fn current_editor(&self) -> Option<&Editor> {
        self.editor.as_deref().filter(|editor| editor.text() == self.text)
    }

    pub(in crate::ui) fn caret(&self) -> usize {
        let Some(editor) = &self.editor else { return self.text.len() };
        if editor.text() == self.text {
            return editor.caret();
        }
        let after = editor.text()[editor.caret()..].graphemes(true).count();
        self.text.grapheme_indices(true).rev().take(after).last().map_or(self.text.len(), |(start, _)| start)
    }

    /// Moves the caret or changes the text. Returns whether the text is different.
    pub(in crate::ui) fn edit(&mut self, work: impl FnOnce(&mut Editor)) -> bool {
        if self.current_editor().is_none() {
            self.text = self.cleaned(&self.text);
            let mut editor = Editor::new(&self.text);
            editor.move_to(self.caret(), false);
            self.editor = Some(Box::new(editor));
        }
        let Some(editor) = &mut self.editor else { return false };
        work(editor);
        (self.follows_caret, self.rested, self.column) = (true, 0.0, None);
        let has_changed = editor.text() != self.text;
        if has_changed {
            editor.text().clone_into(&mut self.text);
        }
        has_changed
    }

    /// Returns whether the text is different.
    pub(in crate::ui) fn insert(&mut self, text: &str, is_typed: bool) -> bool {
        // A line that was copied whole ends with its line end.
        let text = if self.lines > 1 { text } else { text.trim_end_matches(['\r', '\n']) };
        let (text, most) = (self.cleaned(text), self.max_length.unwrap_or(usize::MAX));
        self.edit(|editor| editor.insert(&text, most, is_typed))
    }

    /// Text as a field can hold it: with one kind of line end, or spaces for them, and with no other control character.
    fn cleaned(&self, text: &str) -> String {
        let text = text[..text.floor_char_boundary(MOST_TEXT)].replace("\r\n", "\n");
        let clean = |letter: char| match letter {
            '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => Some(if self.lines > 1 { '\n' } else { ' ' }),
            '\t' => Some(' '),
            _ => Some(letter).filter(|letter| !letter.is_control() && *letter != '\u{feff}'),
        };
        first_lines(&text.chars().filter_map(clean).collect::<String>(), MOST_LINES).into()
    }

    /// How many graphemes are before a byte of the text.
    pub(in crate::ui) fn graphemes_before(&self, place: usize) -> usize {
        self.text[..place].graphemes(true).count()
    }

    /// Puts the caret after so many graphemes.
    pub(in crate::ui) fn move_caret(&mut self, before: usize, selects: bool) {
        self.edit(|editor| {
            let found = editor.text().grapheme_indices(true).nth(before);
            editor.move_to(found.map_or(editor.text().len(), |(start, _)| start), selects);
        });
    }
}

//! The text of a field, with its caret, selection and history, on cosmic-text's editor.
//!
//! That editor is never asked to lay anything out. Fields may have bitmap fonts, masks and unfinished text, so the label
//! that shows one says where its lines end. Places here are bytes of the whole text.

use std::ops::Range;

use cosmic_text::{Action, Attrs, Buffer, Change, Cursor, Edit, FontSystem, Metrics, Motion, Selection, Shaping};
use unicode_segmentation::UnicodeSegmentation;

use crate::input::typing::MOST_TEXT;

/// How many changes can be undone.
const MOST_UNDONE: usize = 200;

/// The editor takes time by the square of the lines that it adds or removes at once.
pub(super) const MOST_LINES: usize = 2000;

/// At least one.
pub(super) fn first_lines(text: &str, count: usize) -> &str {
    &text[..text.match_indices('\n').nth(count.saturating_sub(1)).map_or(text.len(), |(end, _)| end)]
}

/// How far a caret moves, or a deletion reaches.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::ui) enum Step {
    Grapheme,
    Word,
}

pub(in crate::ui) struct Editor {
    inner: cosmic_text::Editor<'static>,
    /// It has no fonts. The editor's motions take one, and those that are used here never read it.
    fonts: FontSystem,
    /// The editor's lines, joined.
    text: String,
    undone: Vec<Change>,
    done: Vec<Change>,
    /// Whether the last change is a word that more typing would add to.
    is_in_word: bool,
}

impl Editor {
    /// The only line end in the text is a line feed. The caret is after it.
    pub fn new(text: &str) -> Self {
        let mut buffer = Buffer::new_empty(Metrics::new(1.0, 1.0));
        buffer.set_text(text, &Attrs::new(), Shaping::Advanced, None);
        let mut editor = Self {
            inner: cosmic_text::Editor::new(buffer),
            fonts: FontSystem::new_with_locale_and_db(String::new(), Default::default()),
            text: text.into(),
            undone: Vec::new(),
            done: Vec::new(),
            is_in_word: false,
        };
        editor.move_to(text.len(), false);
        editor
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    fn place_of(&self, cursor: Cursor) -> usize {
        self.text.split_inclusive('\n').take(cursor.line).map(str::len).sum::<usize>() + cursor.index
    }

    fn cursor_at(&self, place: usize) -> Cursor {
        let before = &self.text[..place];
        Cursor::new(before.matches('\n').count(), place - before.rfind('\n').map_or(0, |end| end + 1))
    }

    pub fn caret(&self) -> usize {
        self.place_of(self.inner.cursor())
    }

    /// It is empty, and at the caret, if nothing is selected.
    pub fn selection(&self) -> Range<usize> {
        let cursor = self.inner.cursor();
        let (start, end) = self.inner.selection_bounds().unwrap_or((cursor, cursor));
        self.place_of(start)..self.place_of(end)
    }

    fn begin_motion(&mut self, selects: bool) {
        self.is_in_word = false;
        match (selects, self.inner.selection()) {
            (false, _) => self.inner.set_selection(Selection::None),
            (true, Selection::None) => self.inner.set_selection(Selection::Normal(self.inner.cursor())),
            (true, _) => {}
        }
    }

    /// The place is at the edge of a grapheme.
    pub fn move_to(&mut self, place: usize, selects: bool) {
        self.begin_motion(selects);
        self.inner.set_cursor(self.cursor_at(place));
    }

    pub fn select(&mut self, range: Range<usize>) {
        self.move_to(range.start, false);
        self.move_to(range.end, true);
    }

    pub fn select_word(&mut self) {
        let caret = self.caret();
        let words = self.text.split_word_bound_indices().map(|(start, word)| start..start + word.len());
        self.select(words.take_while(|word| word.start <= caret).last().unwrap_or_default());
    }

    pub fn step(&mut self, step: Step, is_forward: bool, selects: bool) {
        let selection = self.selection();
        if step == Step::Grapheme && !selects && !selection.is_empty() {
            return self.move_to(if is_forward { selection.end } else { selection.start }, false);
        }
        self.begin_motion(selects);
        let motion = match (step, is_forward) {
            (Step::Grapheme, false) => Motion::Previous,
            (Step::Grapheme, true) => Motion::Next,
            (Step::Word, false) => Motion::PreviousWord,
            (Step::Word, true) => Motion::NextWord,
        };
        self.inner.action(&mut self.fonts, Action::Motion(motion));
    }

    /// Deletes the selection, or else a step. The editor's own Backspace takes a character, which may be half a grapheme.
    pub fn delete(&mut self, step: Step, is_forward: bool) {
        if self.selection().is_empty() {
            self.begin_motion(false);
            self.step(step, is_forward, true);
        }
        self.replace_selection("", false);
    }

    /// Puts as much of some text in the place of the selection as leaves no more than so many graphemes in all.
    pub fn insert(&mut self, text: &str, most: usize, is_typed: bool) {
        let selection = self.selection();
        let (before, after) = (&self.text[..selection.start], &self.text[selection.end..]);
        let text =
            first_lines(text, MOST_LINES.saturating_sub(before.matches('\n').count() + after.matches('\n').count()));
        let bytes = MOST_TEXT.saturating_sub(before.len() + after.len());
        let count = |added: &str| [before, added, after].concat().graphemes(true).count();
        let kept = count("");
        let first = |count: usize| {
            let ends = text.grapheme_indices(true).map(|(start, grapheme)| start + grapheme.len());
            &text[..ends.take(count).take_while(|&end| end <= bytes).last().unwrap_or(0)]
        };
        // An accent joins the letter before it, and so needs no room.
        let room = most.saturating_sub(kept);
        let fitting = [room.saturating_add(1), room].map(first).into_iter().find(|it| count(it) <= most.max(kept));
        if let Some(fitting) = fitting.filter(|fitting| !fitting.is_empty()) {
            self.replace_selection(fitting, is_typed);
        }
    }

    fn replace_selection(&mut self, text: &str, is_typed: bool) {
        let is_selected = !self.selection().is_empty();
        if !is_selected {
            self.inner.set_selection(Selection::None);
        }
        self.inner.start_change();
        self.inner.insert_string(text, None);
        let change = self.inner.finish_change().unwrap_or_default();
        self.catch_up();
        if change.items.is_empty() {
            return;
        }
        self.undone.clear();
        match self.done.last_mut().filter(|_| self.is_in_word && is_typed) {
            Some(word) => word.items.extend(change.items),
            None => self.done.push(change),
        }
        self.done.drain(..self.done.len().saturating_sub(MOST_UNDONE));
        self.is_in_word = is_typed && !text.ends_with(char::is_whitespace);
    }

    pub fn undo(&mut self) {
        let change = self.done.pop().map(|change| self.revert(change));
        self.undone.extend(change);
    }

    pub fn redo(&mut self) {
        let change = self.undone.pop().map(|change| self.revert(change));
        self.done.extend(change);
    }

    /// Returns the change that it has made.
    fn revert(&mut self, mut change: Change) -> Change {
        self.begin_motion(false);
        change.reverse();
        self.inner.apply_change(&change);
        self.catch_up();
        change
    }

    /// Reads the text after a change, which may have left the caret inside a grapheme.
    fn catch_up(&mut self) {
        self.text =
            self.inner.with_buffer(|buffer| buffer.lines.iter().map(|line| line.text()).collect::<Vec<_>>().join("\n"));
        let caret = self.caret();
        let edge = self.text.grapheme_indices(true).map(|(start, _)| start).find(|&start| start >= caret);
        self.inner.set_cursor(self.cursor_at(edge.unwrap_or(self.text.len())));
    }
}

//! What the keyboard does to the text field that has it.

use glam::Vec2;

use super::Handling;
use super::intent::Wish;
use super::navigation::{bring_into_view, go, next_in_order};
use crate::input::Key;
use crate::input::typing::{Modifiers, Typed};
use crate::scene::tree::NodeId;
use crate::ui::field_text;
use crate::ui::parts::{Editor, Step, TextField};

/// Has the field that has the keyboard take what was typed before any press of a pointer. Returns how much of the queue that
/// was, unless there is no such field.
pub(super) fn before_presses(handling: &mut Handling) -> Option<usize> {
    handling.state.editing?;
    let queue = &handling.input.typing.queue;
    let end = queue.iter().position(|typed| *typed == Typed::Press).unwrap_or(queue.len());
    edit(handling, 0..end);
    Some(end)
}

/// Has it take the rest, and keeps all of the frame's keys from anything else if any field has had them. Returns
/// whether one has.
pub(super) fn after_presses(handling: &mut Handling, taken: Option<usize>) -> bool {
    let has_keyboard = taken.is_some() || handling.state.editing.is_some();
    if has_keyboard {
        edit(handling, taken.unwrap_or(0)..handling.input.typing.queue.len());
        handling.input.consume_keyboard();
    }
    has_keyboard
}

/// Gives the keyboard to a field that has the focus if a letter has been typed, and has one that has just got it take
/// what came after the key that brought it there.
pub(super) fn begin(handling: &mut Handling) {
    let queue = &handling.input.typing.queue;
    let is_letter = |typed: &Typed| matches!(typed, Typed::Letter(letter) if !letter.is_whitespace());
    let typed = queue.iter().position(is_letter).unwrap_or(queue.len())..queue.len();
    let field = handling.state.focus.filter(|&id| handling.scene.has::<TextField>(id.index) && !typed.is_empty());
    if let Some(id) = field.filter(|&id| bring_into_view(handling, id)) {
        handling.state.edit(handling.scene, Some(id));
    }
    if handling.state.editing.is_some() {
        edit(handling, typed);
        handling.input.consume_keyboard();
    }
}

/// Works through a stretch of what was typed in this frame, for as long as a field has the keyboard.
fn edit(handling: &mut Handling, stretch: std::ops::Range<usize>) {
    let queue = std::mem::take(&mut handling.input.typing.queue);
    // A letter at a time would make an input method's whole sentence as many changes.
    for run in queue[stretch].chunk_by(|a, b| matches!((a, b), (Typed::Letter(_), Typed::Letter(_)))) {
        let Some(id) = handling.state.editing else { break };
        if apply(handling, id, run) == Some(true) {
            if !handling.intents.last().is_some_and(|last| last.node == id && matches!(last.wish, Wish::Changed)) {
                handling.wish(id, Wish::Changed);
            }
            handling.state.to_reveal = Some(id);
        }
    }
    handling.input.typing.queue = queue;
}

/// Returns whether the text has changed.
fn apply(handling: &mut Handling, id: NodeId, run: &[Typed]) -> Option<bool> {
    let field = handling.scene.part_mut::<TextField>(id)?;
    match run.first()? {
        Typed::Letter(_) => {
            let letter = |typed: &Typed| if let Typed::Letter(letter) = typed { Some(*letter) } else { None };
            field.composition = Default::default();
            Some(field.insert(&run.iter().filter_map(letter).collect::<String>(), true))
        }
        Typed::Compose(text, caret) => {
            field.composition = (text.replace(char::is_control, ""), *caret);
            // What is being composed takes the place of the selection.
            Some(field.edit(|editor| {
                if !text.is_empty() && !editor.selection().is_empty() {
                    editor.delete(Step::Grapheme, true);
                }
            }))
        }
        // Until it has finished, the keys are the input method's.
        _ if !field.composition.0.is_empty() => None,
        Typed::Press => None,
        Typed::Paste(text) => Some(field.insert(text, false)),
        &Typed::Shortcut(letter, modifiers) => shortcut(handling, id, letter, modifiers),
        &Typed::Key(key, modifiers) => press(handling, id, key, modifiers),
    }
}

fn shortcut(handling: &mut Handling, id: NodeId, letter: char, modifiers: Modifiers) -> Option<bool> {
    let field = handling.scene.part_mut::<TextField>(id)?;
    let selected = &field.text[field.selection()];
    Some(match letter {
        'c' | 'x' if !selected.is_empty() && !field.masked => {
            handling.input.typing.copied = Some(selected.into());
            letter == 'x' && field.edit(|editor| editor.delete(Step::Grapheme, true))
        }
        'a' => field.edit(|editor| editor.select(0..editor.text().len())),
        'z' if !modifiers.shift => field.edit(Editor::undo),
        'z' | 'y' => field.edit(Editor::redo),
        _ => false,
    })
}

fn press(handling: &mut Handling, id: NodeId, key: Key, modifiers: Modifiers) -> Option<bool> {
    // The system's repeat of the Enter or the Tab that began the editing must not end it.
    let is_fresh = handling.input.pressed(key);
    let Modifiers { shift, control, alt, command } = modifiers;
    let is_rtl = field_text::show(handling.scene, id).is_some_and(|label| label.reads_from_right());
    let field = handling.scene.part_mut::<TextField>(id)?;
    let (has_lines, end) = (field.lines > 1, field.text.len());
    let step = if control || alt { Step::Word } else { Step::Grapheme };
    // Moving by words would show where a hidden text has its spaces.
    let step = if field.masked { Step::Grapheme } else { step };
    match key {
        Key::Delete if shift => return shortcut(handling, id, 'x', modifiers),
        Key::Insert if control => return shortcut(handling, id, 'c', modifiers),
        Key::Backspace | Key::Delete => return Some(field.edit(|editor| editor.delete(step, key == Key::Delete))),
        Key::Enter | Key::NumpadEnter if is_fresh && has_lines && !(control || command) => {
            return Some(field.insert("\n", true));
        }
        Key::Enter | Key::NumpadEnter if is_fresh => submit(handling, id),
        Key::Escape if is_fresh => handling.state.edit(handling.scene, None),
        Key::Tab if is_fresh => tab(handling, shift),
        Key::Left | Key::Right if command => along_line(handling, id, key == Key::Right, shift)?,
        Key::Left | Key::Right => _ = field.edit(|editor| editor.step(step, (key == Key::Right) != is_rtl, shift)),
        Key::Home | Key::End if has_lines && !control => along_line(handling, id, (key == Key::End) != is_rtl, shift)?,
        Key::Home | Key::PageUp => _ = field.edit(|editor| editor.move_to(0, shift)),
        Key::End | Key::PageDown => _ = field.edit(|editor| editor.move_to(end.min(editor.text().len()), shift)),
        Key::Up | Key::Down if has_lines => across_lines(handling, id, key == Key::Down, shift)?,
        Key::Up | Key::Down if is_fresh => {
            handling.input.is_steering |= go(handling, if key == Key::Up { Vec2::Y } else { Vec2::NEG_Y });
        }
        _ => {}
    }
    Some(false)
}

/// Moves the caret to the left or right end of its line.
fn along_line(handling: &mut Handling, id: NodeId, is_right: bool, selects: bool) -> Option<()> {
    let y = field_text::caret(handling.scene, id)?.center().y;
    field_text::move_caret_near(handling.scene, id, Vec2::new(if is_right { f32::MAX } else { f32::MIN }, y), selects)
}

/// Moves the caret up or down a line. It goes back to its column after a line that is shorter.
fn across_lines(handling: &mut Handling, id: NodeId, is_down: bool, selects: bool) -> Option<()> {
    let caret = field_text::caret(handling.scene, id)?;
    let column = handling.scene.part::<TextField>(id)?.column.unwrap_or(caret.min.x);
    let y = caret.center().y + if is_down { caret.size().y } else { -caret.size().y };
    field_text::move_caret_near(handling.scene, id, Vec2::new(column, y), selects);
    handling.scene.part_mut::<TextField>(id)?.column = Some(column);
    Some(())
}

pub(super) fn submit(handling: &mut Handling, id: NodeId) {
    if !handling.is_arriving && bring_into_view(handling, id) {
        handling.state.edit(handling.scene, None);
        handling.wish(id, Wish::Submitted);
    }
}

/// Moves the focus on in the order of reading. A field that it comes to gets the keyboard, with its text selected.
pub(super) fn tab(handling: &mut Handling, is_backward: bool) {
    let Some(from) = handling.state.editing.or(handling.state.focus) else { return };
    let next = next_in_order(handling.scene, from, is_backward).unwrap_or(from);
    let was_editing = handling.state.editing == Some(next);
    handling.input.is_steering = true;
    handling.state.steer_to(handling.scene, next);
    if let Some(field) = handling.scene.part_mut::<TextField>(next).filter(|field| field.focusable && !was_editing) {
        field.select_all();
        handling.state.edit(handling.scene, Some(next));
    }
}

//! What a text field looks like, and what the host is told of it.

use glam::Vec2;
use unicode_segmentation::UnicodeSegmentation;

use super::skins::{pictured_size, show_background};
use crate::base::geometry::Rect;
use crate::input::typing::TextRequest;
use crate::scene::tree::{Clip, Node, NodeId};
use crate::scene::visual::{Label, Marks, Shape, Sprite};
use crate::scene::{Build, Scene};
use crate::ui::boxes::box_size;
use crate::ui::field_text;
use crate::ui::parts::{TextField, Theme};
use crate::ui::pieces::Role;
use crate::ui::state::State;
use crate::view::Seen;

/// The caret shows for this many seconds, and is hidden for as many.
const BLINK: f32 = 0.5;
/// Its width, as a share of the font's size.
const CARET: f32 = 0.09;

pub(super) fn measure(scene: &mut Scene, id: NodeId, theme: &Theme) -> Option<()> {
    let pictured = pictured_size(scene, id);
    let field = scene.tree.parts.store_mut::<TextField>().get_mut(id.index)?;
    let taller = Vec2::Y * field.lines.saturating_sub(1) as f32 * theme.line_height();
    field.natural_size = field.size.or(pictured).unwrap_or(theme.size + taller);
    Some(())
}

pub(super) fn show(scene: &mut Scene, id: NodeId, theme: &Theme, state: &State) -> Option<()> {
    let back = scene.piece_or(id, Role::FieldBack, || Shape::rect(Vec2::ZERO).z(-1));
    let clip = scene.piece_or(id, Role::FieldClip, || Node::new().into());
    let label = scene.piece_or(clip, Role::FieldText, || Label::new("").anchor((0.0, 1.0)));
    let caret = scene.piece_or(clip, Role::Caret, || Sprite::solid(Vec2::ONE).into());
    let size = box_size(scene, id.index)?;
    let opacity = show_background(scene, id, back, size, theme, state);

    let (field, is_editing) = (scene.part::<TextField>(id)?, state.editing == Some(id));
    let has_lines = field.lines > 1;
    let padding =
        if has_lines { theme.padding() } else { theme.padding().with_y((size.y - theme.line_height()) / 2.0) };
    let window = (size - 2.0 * padding).max(Vec2::ZERO);
    let fill = if field_text::shows_placeholder(field) { theme.text.with_alpha(0.4) } else { theme.text };
    let (marks, width) = (marks(field, is_editing, theme), has_lines.then_some(window.x));
    let is_caret_lit = is_editing && field.rested % (2.0 * BLINK) < BLINK;
    scene.restyle_label(label, &theme.font, theme.font_size, fill);
    if scene.part::<Label>(label).is_some_and(|label| label.marks() != Some(&marks) || label.given_width() != width) {
        scene.change(label, |label: &mut Label| {
            label.set_marks(marks);
            label.give_width(width);
        });
    }

    let (place, thickness) = (field_text::caret(scene, id)?, CARET * theme.font_size);
    let scroll = scroll(scene, id, label, place, window, is_editing)?;
    let (flip, top_left) = (Vec2::new(1.0, -1.0), (Vec2::Y - scene[id].anchor) * size);
    let area = Clip::new(Rect::new(Vec2::ZERO, window * flip).grow(thickness));
    if scene.part::<Clip>(clip) != Some(&area) {
        scene.insert_part(clip, area);
    }
    scene.restyle_node(clip, |node| (node.position, node.opacity) = (top_left + padding * flip, opacity));
    scene.restyle_node(label, |node| node.position = -scroll * flip);
    scene.restyle_node(caret, |node| {
        (node.position, node.scale) = ((place.center() - scroll) * flip, Vec2::new(thickness, 0.85 * place.size().y));
        (node.color, node.visible) = (theme.accent, is_caret_lit);
    });
    Some(())
}

fn marks(field: &TextField, is_editing: bool, theme: &Theme) -> Marks {
    if !is_editing {
        return Marks::default();
    }
    let (selection, caret) = (field.selection(), field.graphemes_before(field.caret()));
    Marks {
        selected: field.graphemes_before(selection.start)..field.graphemes_before(selection.end),
        selection_color: theme.accent.with_alpha(0.4),
        underlined: caret..caret + field.composition.0.graphemes(true).count(),
    }
}

/// Moves the text no further than keeps the caret in a window, and returns how far it then is from its start.
fn scroll(scene: &mut Scene, id: NodeId, label: NodeId, caret: Rect, window: Vec2, is_editing: bool) -> Option<Vec2> {
    let label = scene.part::<Label>(label)?;
    // Spaces at the end take no room in the label, and the caret goes past them all the same.
    let most = (label.size().max(caret.max) - window).max(Vec2::ZERO);
    let start = if label.reads_from_right() { most.with_y(0.0) } else { Vec2::ZERO };
    let field = scene.tree.parts.store_mut::<TextField>().get_mut(id.index)?;
    if !is_editing {
        field.scroll = start;
    } else if field.follows_caret {
        field.scroll = field.scroll.max(caret.max - window).min(caret.min);
    }
    field.scroll = field.scroll.min(most).max(Vec2::ZERO);
    Some(field.scroll)
}

/// Tells the host whether a field of the running screen has the keyboard, and where.
pub(crate) fn update_text_request(scene: &mut Scene, request: &mut Option<TextRequest>) {
    let Some(id) = scene.editing() else {
        *request = None;
        return;
    };
    let caret = scene.piece(id, Role::FieldClip).and_then(|clip| scene.piece(clip, Role::Caret));
    let area = Rect::centered(Vec2::ZERO, Vec2::ONE);
    let request = request.get_or_insert_default();
    request.caret = caret.and_then(|caret| scene.local_to_screen(Seen::directly(caret), area)).unwrap_or_default();
    if let Some(field) = scene.part::<TextField>(id) {
        request.is_masked = field.masked;
        if field.masked { "" } else { &field.text[field.selection()] }.clone_into(&mut request.selection);
    }
}

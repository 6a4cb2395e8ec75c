//! The label that shows a text field. It is what knows where the field's lines and carets are.

use std::fmt::Write;

use glam::Vec2;
use unicode_segmentation::UnicodeSegmentation;

use super::parts::TextField;
use super::pieces::Role;
use crate::base::geometry::Rect;
use crate::scene::Scene;
use crate::scene::tree::NodeId;
use crate::scene::visual::Label;

/// The buffer of [`show`].
#[derive(Default)]
struct Shown(String);

/// A field's label, once it has been laid out. Its anchor is its top-left corner.
pub(super) fn label_node(scene: &Scene, id: NodeId) -> Option<NodeId> {
    scene.piece(scene.piece(id, Role::FieldClip)?, Role::FieldText)
}

pub(super) fn shows_placeholder(field: &TextField) -> bool {
    field.text.is_empty() && field.composition.0.is_empty()
}

/// Brings the label's text up to date, and returns the label.
pub(super) fn show(scene: &mut Scene, id: NodeId) -> Option<&Label> {
    let node = label_node(scene, id).filter(|_| scene.has::<TextField>(id.index))?;
    let mut buffer = scene.state.take::<Shown>();
    let Shown(text) = &mut *buffer;
    text.clear();
    if let Some(field) = scene.part::<TextField>(id) {
        let (before, after) = field.text.split_at(field.caret());
        let composed = &field.composition.0;
        if shows_placeholder(field) {
            text.push_str(&field.placeholder);
        } else if field.masked {
            let dot = if scene.part::<Label>(node).is_some_and(|label| label.font.has('•')) { '•' } else { '*' };
            text.extend([&field.text, composed].into_iter().flat_map(|text| text.graphemes(true)).map(|_| dot));
        } else {
            _ = write!(text, "{before}{composed}{after}");
        }
    }
    scene.show_text(node, text);
    scene.state.put(buffer);
    scene.part(node)
}

/// Where the caret is: in points from the label's top-left corner, with y down.
pub(super) fn caret(scene: &mut Scene, id: NodeId) -> Option<Rect> {
    let field = scene.part::<TextField>(id)?;
    let (composed, at) = &field.composition;
    let before =
        field.graphemes_before(field.caret()) + composed[..composed.floor_char_boundary(*at)].graphemes(true).count();
    Some(show(scene, id)?.caret(before))
}

/// Puts the caret as near as it can be to such a point.
pub(super) fn move_caret_near(scene: &mut Scene, id: NodeId, point: Vec2, selects: bool) -> Option<()> {
    let before = show(scene, id).filter(|_| !point.is_nan())?.caret_near(point);
    scene.part_mut::<TextField>(id).filter(|field| field.composition.0.is_empty())?.move_caret(before, selects);
    Some(())
}

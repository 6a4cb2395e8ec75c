//! What widgets look like.

use glam::Vec2;

use super::handling::FocusState;
use super::{Widget, WidgetKind};
use crate::base::color::Color;
use crate::scene::tree::{HUD, NodeId, Part};
use crate::scene::visual::{Font, Label, Shape};
use crate::scene::{Build, Scene};

/// What all [`Widget`]s look like. Changes show at once.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Theme {
    /// Of the text.
    pub font: Font,
    /// In points. Default 18.
    pub font_size: f32,
    /// Of a widget that has no size of its own. Default 220x40.
    pub size: Vec2,
    /// Of the background's corners. Default 8.
    pub radius: f32,
    /// The colour of the text and the knobs.
    pub text: Color,
    /// The colour of the background.
    pub fill: Color,
    /// The colour of the outline that shows the focus, and of a toggle that is on.
    pub accent: Color,
}

impl Default for Theme {
    fn default() -> Self {
        let (text, fill, accent) = (Color::hex(0xfff3d6), Color::hex(0x2b1b24).with_alpha(0.9), Color::hex(0xffc933));
        Self { font: Font::default(), font_size: 18.0, size: Vec2::new(220.0, 40.0), radius: 8.0, text, fill, accent }
    }
}

/// The children that show a widget: the background, the text, the track and the knob.
struct Pieces([NodeId; 4]);

impl Part for Pieces {}

fn remove_pieces(scene: &mut Scene, id: NodeId) {
    scene.remove_part::<Pieces>(id).into_iter().flat_map(|pieces| pieces.0).for_each(|piece| _ = scene.remove(piece));
}

/// Brings the pieces of every widget up to date. Layout needs their sizes first, and the first focus needs the layout.
pub(crate) fn sync_visuals(scene: &mut Scene, theme: &Theme, laid_out: bool) {
    let former: Vec<_> =
        scene.each::<Pieces>().map(|(id, ..)| id).filter(|&id| scene.part::<Widget>(id).is_none()).collect();
    former.into_iter().for_each(|id| remove_pieces(scene, id));
    let mut focus = FocusState::take(scene);
    if laid_out {
        focus.choose_first(scene);
    }
    for &id in &focus.widgets {
        sync_widget(scene, id, focus.node == Some(id), theme);
    }
    focus.widgets.clear();
    scene.tree.parts.store_mut().insert(HUD, focus);
}

fn sync_widget(scene: &mut Scene, id: NodeId, focused: bool, theme: &Theme) -> Option<()> {
    let own = scene.local_bounds(id.index).map(|bounds| bounds.size());
    let pieces = scene
        .part::<Pieces>(id)
        .map(|pieces| pieces.0)
        .filter(|pieces| pieces.iter().all(|&piece| scene.contains(piece)));
    let [back, text, track, knob] = pieces.unwrap_or_else(|| {
        let blank = || Shape::rect(Vec2::ZERO);
        remove_pieces(scene, id);
        let pieces = [blank().z(-1), Label::new("").into(), blank().into(), blank().into()]
            .map(|piece| scene.add_child(id, piece));
        scene.insert_part(id, Pieces(pieces));
        pieces
    });
    let mut words = std::mem::take(&mut scene.part_mut::<Label>(text)?.text);
    words.clone_from(&scene.part::<Widget>(id)?.text);
    let label = scene.part_mut::<Label>(text)?;
    (label.text, label.font, label.font_size, label.fill) =
        (words, theme.font.clone(), Some(theme.font_size), theme.text);
    let written = label.size().x;

    let (node, widget) = scene.node_and_part_mut::<Widget>(id)?;
    let needed = match widget.kind {
        WidgetKind::Button => written + theme.size.y,
        WidgetKind::Toggle => written + 2.0 * theme.size.y,
        WidgetKind::Slider => 2.0 * written + 1.2 * theme.size.y,
    };
    let size = widget.size.or(own).unwrap_or(theme.size.with_x(theme.size.x.max(needed)));
    widget.shown_size = size;
    let (middle, kind, value, [from, to]) =
        ((0.5 - node.anchor) * size, widget.kind, widget.value.clamp(0.0, 1.0), widget.track());
    let (pressed, opacity) = (widget.grab.is_some_and(|(_, over)| over), if widget.enabled { 1.0 } else { 0.45 });

    let [from, thickness] =
        if kind == WidgetKind::Toggle { [to - 0.4 * size.y, 0.5 * size.y] } else { [from, 0.15 * size.y] };
    let fill = match (pressed, own) {
        (true, _) => theme.accent.with_alpha(0.6),
        (false, Some(_)) => Color::CLEAR,
        (false, None) => theme.fill,
    };
    let rail = if kind == WidgetKind::Toggle && value >= 0.5 { theme.accent } else { theme.text.with_alpha(0.3) };
    let shapes = [
        (
            back,
            0.0,
            Shape::rounded_rect(size, theme.radius)
                .fill(fill)
                .stroke(if focused { size.y / 16.0 } else { 0.0 }, theme.accent),
        ),
        (track, (from + to) / 2.0, Shape::rounded_rect((to - from + thickness, thickness), thickness).fill(rail)),
        (
            knob,
            from + (to - from) * value,
            Shape::circle(0.2 * size.y).fill(theme.text).stroke(size.y / 32.0, theme.fill),
        ),
    ];
    for (piece, x, shape) in shapes {
        let (node, old) = scene.node_and_part_mut::<Shape>(piece)?;
        (*old, node.position, node.opacity, node.visible) =
            (shape, middle + Vec2::X * x, opacity, piece == back || kind != WidgetKind::Button);
    }
    let (node, left) = (&mut scene[text], f32::from(kind != WidgetKind::Button));
    (node.position, node.anchor.x, node.opacity) =
        (middle + Vec2::X * left * (0.35 * size.y - size.x / 2.0), 0.5 - left / 2.0, opacity);
    Some(())
}

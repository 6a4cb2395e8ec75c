//! What widgets look like.

use glam::Vec2;

use super::handling::FocusState;
use super::{Widget, WidgetKind};
use crate::base::color::Color;
use crate::scene::tree::{Dimmed, Node, NodeId, Part};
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

/// The opacity of a widget that is not enabled.
const DIMMED: f32 = 0.45;

/// The children that show a widget.
#[derive(Clone, Copy)]
struct Pieces {
    back: NodeId,
    text: NodeId,
    track: NodeId,
    knob: NodeId,
}

impl Part for Pieces {}

impl Pieces {
    fn all(self) -> [NodeId; 4] {
        [self.back, self.text, self.track, self.knob]
    }

    /// Those of a widget, which are made anew if any is missing.
    fn of(scene: &mut Scene, widget: NodeId) -> Self {
        if let Some(&pieces) = scene.part::<Self>(widget)
            && pieces.all().into_iter().all(|piece| scene.contains(piece))
        {
            return pieces;
        }
        Self::remove(scene, widget);
        let blank = || Shape::rect(Vec2::ZERO);
        let pieces = Self {
            back: scene.add_child(widget, blank().z(-1)),
            text: scene.add_child(widget, Label::new("")),
            track: scene.add_child(widget, blank()),
            knob: scene.add_child(widget, blank()),
        };
        scene.insert_part(widget, pieces);
        pieces
    }

    fn remove(scene: &mut Scene, widget: NodeId) {
        scene.remove_part::<Dimmed>(widget);
        if let Some(pieces) = scene.remove_part::<Self>(widget) {
            for piece in pieces.all() {
                scene.remove(piece);
            }
        }
    }
}

/// Brings the pieces of every widget up to date.
pub(super) fn sync_visuals(scene: &mut Scene, theme: &Theme) {
    let former = scene.each::<Pieces>().map(|(id, ..)| id).filter(|&id| scene.part::<Widget>(id).is_none());
    for id in former.collect::<Vec<_>>() {
        Pieces::remove(scene, id);
    }
    let focus = FocusState::take(scene);
    for &id in &focus.widgets {
        sync_widget(scene, id, focus.node == Some(id), theme);
    }
    scene.state.put(focus);
}

/// Returns `None` if the game has taken away a part that it needs.
fn sync_widget(scene: &mut Scene, id: NodeId, is_focused: bool, theme: &Theme) -> Option<()> {
    let own_size = scene.local_bounds(id.index).map(|bounds| bounds.size());
    let pieces = Pieces::of(scene, id);
    let text_width = sync_text(scene, id, pieces.text, theme)?;

    let widget = scene.part::<Widget>(id)?;
    let needed = match widget.kind {
        WidgetKind::Button => text_width + theme.size.y,
        WidgetKind::Toggle => text_width + 2.0 * theme.size.y,
        WidgetKind::Slider => 2.0 * text_width + 1.2 * theme.size.y,
    };
    let size = widget.size.or(own_size).unwrap_or(theme.size.with_x(theme.size.x.max(needed)));
    if widget.shown_size != size {
        scene.part_mut::<Widget>(id)?.shown_size = size;
    }

    let widget = scene.part::<Widget>(id)?;
    let is_button = widget.kind == WidgetKind::Button;
    let is_enabled = widget.enabled;
    let opacity = if is_enabled { 1.0 } else { DIMMED };
    let middle = (0.5 - scene[id].anchor) * size;
    let back = background(widget, own_size.is_some(), is_focused, theme);
    let [track, knob] = track_and_knob(widget, theme);
    for (piece, (x, shape)) in [(pieces.back, (0.0, back)), (pieces.track, track), (pieces.knob, knob)] {
        if !scene.part::<Shape>(piece)?.looks_like(&shape) {
            scene.insert_part(piece, shape);
        }
        let visible = piece == pieces.back || !is_button;
        set_node(scene, piece, Node { position: middle + Vec2::X * x, opacity, visible, ..scene[piece] });
    }
    let (x, anchor) = if is_button { (0.0, 0.5) } else { (0.35 * size.y - size.x / 2.0, 0.0) };
    let text = scene[pieces.text];
    set_node(
        scene,
        pieces.text,
        Node { position: middle + Vec2::X * x, anchor: text.anchor.with_x(anchor), opacity, ..text },
    );

    // The node's own picture is dimmed by a part, since its opacity is the game's to set.
    match (is_enabled, scene.part::<Dimmed>(id)) {
        (false, None) => _ = scene.insert_part(id, Dimmed(DIMMED)),
        (true, Some(_)) => _ = scene.remove_part::<Dimmed>(id),
        _ => {}
    }
    Some(())
}

fn set_node(scene: &mut Scene, id: NodeId, node: Node) {
    if scene[id] != node {
        scene[id] = node;
    }
}

/// Returns the width of the text.
fn sync_text(scene: &mut Scene, id: NodeId, piece: NodeId, theme: &Theme) -> Option<f32> {
    let text = &scene.part::<Widget>(id)?.text;
    let label = scene.part::<Label>(piece)?;
    let has_theme = label.font == theme.font && label.font_size == Some(theme.font_size) && label.fill == theme.text;
    if label.text != *text || !has_theme {
        let text = text.clone();
        let label = scene.part_mut::<Label>(piece)?;
        label.text = text;
        label.font = theme.font.clone();
        label.font_size = Some(theme.font_size);
        label.fill = theme.text;
    }
    Some(scene.part::<Label>(piece)?.size().x)
}

fn background(widget: &Widget, has_own_picture: bool, is_focused: bool, theme: &Theme) -> Shape {
    let fill = if widget.grab.is_some_and(|grab| grab.is_down) {
        theme.accent.with_alpha(0.6)
    } else if has_own_picture {
        Color::CLEAR
    } else {
        theme.fill
    };
    let ring = if is_focused { widget.shown_size.y / 16.0 } else { 0.0 };
    Shape::rounded_rect(widget.shown_size, theme.radius).fill(fill).stroke(ring, theme.accent)
}

/// Each with how far it is right of the widget's middle.
fn track_and_knob(widget: &Widget, theme: &Theme) -> [(f32, Shape); 2] {
    let height = widget.shown_size.y;
    let value = widget.value.clamp(0.0, 1.0);
    let is_toggle = widget.kind == WidgetKind::Toggle;
    let [from, to] = widget.track();
    let (from, thickness) = if is_toggle { (to - 0.4 * height, 0.5 * height) } else { (from, 0.15 * height) };
    let rail = if is_toggle && value >= 0.5 { theme.accent } else { theme.text.with_alpha(0.3) };
    let track = Shape::rounded_rect((to - from + thickness, thickness), thickness).fill(rail);
    let knob = Shape::circle(0.2 * height).fill(theme.text).stroke(height / 32.0, theme.fill);
    [((from + to) / 2.0, track), (from + (to - from) * value, knob)]
}

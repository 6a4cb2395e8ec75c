//! What buttons, toggles, sliders and choices look like.

use glam::Vec2;

use super::skins::{pictured_size, show_background};
use crate::scene::tree::NodeId;
use crate::scene::visual::{Align, Label, Shape};
use crate::scene::{Build, Scene};
use crate::ui::parts::{Theme, Widget, WidgetKind};
use crate::ui::pieces::Role;
use crate::ui::state::State;

/// Its background, text, track and knob.
fn pieces(scene: &mut Scene, id: NodeId) -> [NodeId; 4] {
    let blank = || Shape::rect(Vec2::ZERO);
    [
        scene.piece_or(id, Role::Back, || blank().z(-1)),
        scene.piece_or(id, Role::Text, || Label::new("").into()),
        scene.piece_or(id, Role::Track, || blank().into()),
        scene.piece_or(id, Role::Knob, || blank().into()),
    ]
}

/// Gives a label some text of a widget's.
fn copy_text(scene: &mut Scene, id: NodeId, label: NodeId, text: fn(&Widget) -> &str, theme: &Theme) -> Option<()> {
    scene.restyle_label(label, &theme.font, theme.font_size, theme.text);
    let text = text(scene.part(id)?);
    if scene.part::<Label>(label)?.text != text {
        scene.part_mut::<Label>(label)?.text = text.to_owned();
    }
    Some(())
}

/// Returns `None` if the game has taken away a part that it needs.
pub(super) fn measure(scene: &mut Scene, id: NodeId, theme: &Theme) -> Option<()> {
    let [_, text, ..] = pieces(scene, id);
    copy_text(scene, id, text, |widget| &widget.text, theme)?;
    let (text_width, widget) = (scene.part::<Label>(text)?.size().x, scene.part::<Widget>(id)?);
    let needed = match widget.kind {
        // A layout measures a button's text itself.
        WidgetKind::Button if scene.laid(id.index).is_some() => 0.0,
        WidgetKind::Button => text_width + theme.size.y,
        WidgetKind::Toggle => text_width + 2.0 * theme.size.y,
        WidgetKind::Slider | WidgetKind::Choice => 2.0 * text_width + 1.2 * theme.size.y,
    };
    let own = widget.size.or(pictured_size(scene, id));
    let widget = scene.tree.parts.store_mut::<Widget>().get_mut(id.index)?;
    widget.natural_size = own.unwrap_or(theme.size.with_x(theme.size.x.max(needed)));
    widget.has_own_size = own.is_some();
    Some(())
}

pub(super) fn show(scene: &mut Scene, id: NodeId, theme: &Theme, state: &State) -> Option<()> {
    let [back, text, track, knob] = pieces(scene, id);
    let size = scene.laid(id.index).and_then(|laid| laid.size).unwrap_or(scene.part::<Widget>(id)?.natural_size);
    let widget = scene.tree.parts.store_mut::<Widget>().get_mut(id.index)?;
    let gauge = size.y.min(widget.natural_size.y);
    (widget.shown_size, widget.gauge) = (size, gauge);
    let opacity = show_background(scene, id, back, size, theme, state);

    let (widget, middle) = (scene.part::<Widget>(id)?, (0.5 - scene[id].anchor) * size);
    let kind = widget.kind;
    for (piece, (x, shape)) in [track, knob].into_iter().zip(track_and_knob(widget, theme)) {
        scene.show_shape(piece, shape);
        let visible = matches!(kind, WidgetKind::Toggle | WidgetKind::Slider);
        scene.restyle_node(piece, |node| {
            (node.position, node.opacity, node.visible) = (middle + Vec2::X * x, opacity, visible)
        });
    }
    let (x, anchor) = if kind == WidgetKind::Button { (0.0, 0.5) } else { (0.35 * gauge - size.x / 2.0, 0.0) };
    scene.restyle_node(text, |node| {
        (node.position, node.anchor.x, node.opacity) = (middle + Vec2::X * x, anchor, opacity)
    });
    show_option(scene, id, middle, opacity, theme)
}

/// Each with how far it is right of the widget's middle.
fn track_and_knob(widget: &Widget, theme: &Theme) -> [(f32, Shape); 2] {
    let height = widget.gauge;
    let value = widget.value.clamp(0.0, 1.0);
    let is_toggle = widget.kind == WidgetKind::Toggle;
    let [from, to] = widget.track();
    let (from, thickness) = if is_toggle { (to - 0.4 * height, 0.5 * height) } else { (from, 0.15 * height) };
    let rail = if is_toggle && value >= 0.5 { theme.accent } else { theme.text.with_alpha(0.3) };
    let track = Shape::rounded_rect((to - from + thickness, thickness), thickness).fill(rail);
    let knob = Shape::circle(0.2 * height).fill(theme.text).stroke(height / 32.0, theme.fill);
    [((from + to) / 2.0, track), (from + (to - from) * value, knob)]
}

/// Shows what a choice is on, between two arrows, where a slider has its track.
fn show_option(scene: &mut Scene, id: NodeId, middle: Vec2, opacity: f32, theme: &Theme) -> Option<()> {
    let widget = scene.part::<Widget>(id).filter(|widget| !widget.options.is_empty())?;
    let ([from, to], reach) = (widget.track(), 0.15 * widget.gauge);
    for (role, x, way) in [(Role::Previous, from, -1.0), (Role::Next, to, 1.0)] {
        let arrow = scene.piece_or(id, role, || Shape::polygon([(-0.6, 1.0), (-0.6, -1.0), (0.9, 0.0)]).into());
        scene.restyle_node(arrow, |node| {
            (node.position, node.scale) = (middle + Vec2::X * x, Vec2::new(way, 1.0) * reach);
            (node.color, node.opacity) = (theme.accent, opacity);
        });
    }
    let label = scene.piece_or(id, Role::Chosen, || Label::new("").align(Align::Center).shrink_to_fit().into());
    scene.restyle_node(label, |node| (node.position, node.opacity) = (middle + Vec2::X * (from + to) / 2.0, opacity));
    let width = Some((to - from - 2.0 * reach).max(0.0));
    if scene.part::<Label>(label)?.wrap != width {
        scene.part_mut::<Label>(label)?.wrap = width;
    }
    copy_text(scene, id, label, |widget| &widget.options[widget.chosen()], theme)
}

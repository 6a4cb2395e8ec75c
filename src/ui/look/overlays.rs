//! What is drawn over or under a game's own nodes: scroll bars, backdrops, the focus ring and tooltips.

use glam::Vec2;

use super::skins::skin_of;
use crate::base::color::Color;
use crate::base::geometry::Rect;
use crate::scene::tree::{Adornment, Clip, NodeId, Piece, Shield};
use crate::scene::visual::{Label, Shape};
use crate::scene::{Build, Scene};
use crate::ui::boxes::area;
use crate::ui::parts::{Modal, ScrollView, TextField, Theme, Tooltip, Widget, WidgetState};
use crate::ui::pieces::{Role, needs_cover};
use crate::ui::scrolling::Bar;
use crate::ui::state::{State, is_reachable};

/// A backdrop is so many times the size of the screen, so that it covers that however its dialog moves or shrinks.
const BACKDROP: f32 = 100.0;
/// A bar is this share as thick as its gutter, all of which takes presses.
const THICKNESS: f32 = 0.4;

/// The one ring and the one tooltip of a scene.
#[derive(Default)]
struct Ring(Option<NodeId>);

#[derive(Default)]
struct Tip(Option<NodeId>);

pub(super) fn show_cover(scene: &mut Scene, id: NodeId) {
    if let Some(area) = area(scene, id.index).filter(|_| needs_cover(scene, id.index)) {
        let cover = scene.piece_or(id, Role::Cover, || Shape::rect(Vec2::ZERO).z(i32::MIN + 1));
        scene.show_shape(cover, Shape::rect(area.size()).fill(Color::CLEAR));
        scene.restyle_node(cover, |node| node.position = area.center());
    }
}

pub(super) fn show_view(scene: &mut Scene, id: NodeId, theme: &Theme) {
    show_cover(scene, id);
    let window = area(scene, id.index).unwrap_or_default();
    if scene.part::<Clip>(id) != Some(&Clip::new(window)) {
        scene.insert_part(id, Clip::new(window));
    }
    let gutter = scene.size().min_element() * ScrollView::GUTTER;
    let thickness = THICKNESS * gutter;
    for (axis, role) in [Role::BarAcross, Role::BarDown].into_iter().enumerate() {
        let Some(bar) = Bar::of(scene, id, axis) else {
            scene.piece(id, role).map(|strip| scene.remove(strip));
            continue;
        };
        // From lengths along the view, and in from its right or bottom edge.
        let sized =
            |along: f32, across: f32| if axis == 0 { Vec2::new(along, across) } else { Vec2::new(across, along) };
        let (along, inward, corner) = match axis {
            0 => (Vec2::X, Vec2::Y, window.min),
            _ => (Vec2::NEG_Y, Vec2::NEG_X, window.max),
        };
        let strip = scene.piece_or(id, role, || Shape::rect(Vec2::ZERO).z(i32::MAX));
        let length = window.size()[axis];
        scene.show_shape(strip, Shape::rect(sized(length, gutter)).fill(Color::CLEAR));
        let middle = corner + along * length / 2.0 + inward * gutter / 2.0;
        scene.restyle_node(strip, |node| node.position = middle);

        let thumb = scene.piece_or(strip, Role::Thumb, || Shape::rect(Vec2::ZERO).into());
        let shape = Shape::rounded_rect(sized(bar.length as f32, thickness), thickness);
        scene.show_shape(thumb, shape.fill(theme.text.with_alpha(0.5)));
        let place = corner + along * (bar.start + bar.length / 2.0) as f32 + inward * thickness;
        scene.restyle_node(thumb, |node| node.position = place - middle);
    }
}

pub(super) fn show_backdrop(scene: &mut Scene, id: NodeId) {
    show_cover(scene, id);
    let color = scene.part::<Modal>(id).map_or(Color::CLEAR, |modal| modal.backdrop);
    let backdrop = scene.piece_or(id, Role::Backdrop, || Shield::new().z(i32::MIN));
    scene.show_shape(backdrop, Shape::rect(scene.screen_bounds().size() * BACKDROP).fill(color));
}

/// Keeps a node of the engine's own under some parent, or takes it away. Returns it.
fn keep_under(scene: &mut Scene, kept: &mut Option<NodeId>, parent: Option<NodeId>) -> Option<NodeId> {
    if let Some(old) = kept.take_if(|&mut id| parent.is_none() || scene.parent(id) != parent) {
        scene.remove(old);
    }
    let parent = parent?;
    Some(*kept.get_or_insert_with(|| scene.add_child(parent, Piece { is_listed: false }.with(Adornment).z(i32::MAX))))
}

/// Shows the focus of whatever does not show it by its background.
pub(super) fn show_ring(scene: &mut Scene, theme: &Theme, state: &State) {
    let needs_ring = |&id: &NodeId| match skin_of(scene, id, theme) {
        Some(skin) => {
            let is_selected = scene.part::<Widget>(id).is_some_and(Widget::is_selected);
            !skin.has(WidgetState::Focused) || (is_selected && skin.has(WidgetState::Selected))
        }
        None => !scene.has::<Widget>(id.index) && !scene.has::<TextField>(id.index),
    };
    let focus = state.shown_focus().filter(needs_ring);
    let mut kept = scene.state.take::<Ring>();
    if let Some((ring, focus)) = keep_under(scene, &mut kept.0, focus).zip(focus) {
        let (area, width) = (area(scene, focus.index).unwrap_or_default(), theme.size.y / 16.0);
        let shape = Shape::rounded_rect((area.size() - width).max(Vec2::ZERO), theme.radius);
        scene.show_shape(ring, shape.fill(Color::CLEAR).stroke(width, theme.accent));
        scene.restyle_node(ring, |node| node.position = area.center());
    }
    scene.state.put(kept);
}

pub(super) fn show_tooltip(scene: &mut Scene, theme: &Theme, state: &State) {
    let seen =
        state.tooltip.filter(|seen| scene.part::<Tooltip>(seen.node).is_some() && is_reachable(scene, seen.node));
    let about = seen.and_then(|seen| scene.local_to_screen(seen, area(scene, seen.node.index)?));
    let mut kept = scene.state.take::<Tip>();
    let tip = keep_under(scene, &mut kept.0, about.map(|_| scene.hud()));
    scene.state.put(kept);
    if let (Some(tip), Some(seen), Some(about)) = (tip, seen, about) {
        fill_tooltip(scene, tip, seen.node, about, theme);
    }
}

/// It goes above what it is about, or below if there is no room, and stays on the screen.
fn fill_tooltip(scene: &mut Scene, tip: NodeId, owner: NodeId, about: Rect, theme: &Theme) -> Option<()> {
    let (screen, margin) = (scene.safe_bounds(), 0.15 * theme.size.y);
    let label = scene.piece_or(tip, Role::TipText, || Label::new("").into());
    scene.restyle_label(label, &theme.font, 0.8 * theme.font_size, theme.text);
    let (text, shown) = (&scene.part::<Tooltip>(owner)?.text, scene.part::<Label>(label)?);
    if shown.text != *text || !shown.is_rich() {
        let text = text.clone();
        let shown = scene.part_mut::<Label>(label)?;
        shown.text = text;
        shown.give_width(None);
        shown.give_width(Some(shown.measure(Some(theme.size.x.min(screen.size().x - 4.0 * margin))).x));
    }
    let size = scene.part::<Label>(label)?.size() + 2.0 * margin * Vec2::new(1.5, 1.0);
    let shape = Shape::rounded_rect(size, theme.radius / 2.0).fill(theme.fill.with_alpha(1.0));
    scene.show_shape(tip, shape.stroke(theme.size.y / 40.0, theme.text.with_alpha(0.4)));
    let fits_above = about.max.y + size.y + margin <= screen.max.y;
    let y = if fits_above { about.max.y + margin + size.y / 2.0 } else { about.min.y - margin - size.y / 2.0 };
    let place = Vec2::new(about.center().x, y).min(screen.max - size / 2.0).max(screen.min + size / 2.0);
    scene.restyle_node(tip, |node| node.position = place);
    Some(())
}

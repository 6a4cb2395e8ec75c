//! The background of a widget: its skin's picture for its state, or else the theme's.

use std::rc::Rc;

use glam::Vec2;

use crate::base::color::Color;
use crate::scene::Scene;
use crate::scene::tree::{Dimmed, NodeId, Part};
use crate::scene::visual::Shape;
use crate::ui::boxes::{own_size, stretch};
use crate::ui::parts::{FocusRing, PictureKind, Skin, SkinPicture, TextField, Theme, Widget, WidgetState};
use crate::ui::state::State;

/// The opacity of a widget that is not enabled.
const DIMMED: f32 = 0.45;

/// The picture of a skin that a node is showing.
struct Worn(SkinPicture);

impl Part for Worn {}

fn is_built_in(scene: &Scene, id: NodeId) -> bool {
    scene.has::<Widget>(id.index) || scene.has::<TextField>(id.index)
}

pub(super) fn skin_of<'a>(scene: &'a Scene, id: NodeId, theme: &'a Theme) -> Option<&'a Skin> {
    let takes_themes = is_built_in(scene, id) && scene.local_bounds(id.index).is_none();
    scene.part::<Skin>(id).or(theme.skin.as_ref().filter(|_| takes_themes))
}

/// The size that the game has given a widget by a picture or a skin.
pub(super) fn pictured_size(scene: &Scene, id: NodeId) -> Option<Vec2> {
    own_size(scene, id.index).or_else(|| Some(scene.part::<Skin>(id)?.picture(WidgetState::Normal).size()))
}

/// The picture for the state that counts most, of those that the skin has one for.
fn picture_for(scene: &Scene, id: NodeId, skin: &Skin, state: &State) -> SkinPicture {
    skin.picture(state.states(scene, id).find(|&state| skin.has(state)).unwrap_or(WidgetState::Normal)).clone()
}

fn wear(scene: &mut Scene, id: NodeId, picture: SkinPicture, size: Option<Vec2>) {
    if !scene.part::<Worn>(id).is_some_and(|worn| Rc::ptr_eq(&worn.0.0, &picture.0)) {
        match &*picture.0 {
            PictureKind::Sprite(sprite) => _ = scene.insert_part(id, sprite.clone()),
            PictureKind::Panel(panel) => _ = scene.insert_part(id, panel.clone()),
            PictureKind::Shape(shape) => _ = scene.insert_part(id, shape.clone()),
        }
        scene.insert_part(id, Worn(picture));
    }
    if let Some(size) = size {
        stretch(scene, id, size);
    }
}

/// Dims the picture of a node that is not enabled, unless its skin shows that. Returns the opacity for its pieces.
///
/// It is done by a part, since the node's own opacity is the game's to set.
fn dim(scene: &mut Scene, id: NodeId, state: &State, has_picture: bool) -> f32 {
    let is_dimmed = state.states(scene, id).next() == Some(WidgetState::Disabled);
    match (is_dimmed && !has_picture, scene.has::<Dimmed>(id.index)) {
        (true, false) => _ = scene.insert_part(id, Dimmed(DIMMED)),
        (false, true) => _ = scene.remove_part::<Dimmed>(id),
        _ => {}
    }
    if is_dimmed { DIMMED } else { 1.0 }
}

/// For a game's own widget, whose skin is its node's picture.
pub(super) fn dress_own(scene: &mut Scene, id: NodeId, state: &State) {
    let Some(skin) = scene.part::<Skin>(id).filter(|_| !is_built_in(scene, id)) else { return };
    let (picture, has_disabled) = (picture_for(scene, id, skin, state), skin.has(WidgetState::Disabled));
    wear(scene, id, picture, scene.laid(id.index).and_then(|laid| laid.picture).map(|[_, given]| given));
    dim(scene, id, state, has_disabled);
}

/// Shows the background of a widget or a field on one of its pieces. Returns the opacity for the others.
pub(super) fn show_background(
    scene: &mut Scene,
    id: NodeId,
    back: NodeId,
    size: Vec2,
    theme: &Theme,
    state: &State,
) -> f32 {
    let skin = skin_of(scene, id, theme);
    let has_disabled = skin.is_some_and(|skin| skin.has(WidgetState::Disabled));
    if let Some(picture) = skin.map(|skin| picture_for(scene, id, skin, state)) {
        wear(scene, back, picture, Some(size));
    } else {
        if scene.has::<Worn>(back.index) {
            scene.remove_part::<Worn>(back);
        }
        scene.show_shape(back, plain_background(scene, id, size, theme, state));
    }
    let opacity = dim(scene, id, state, has_disabled);
    let middle = (0.5 - scene[id].anchor) * size;
    scene.restyle_node(back, |node| {
        (node.position, node.opacity, node.visible) = (middle, if has_disabled { 1.0 } else { opacity }, true);
    });
    opacity
}

fn plain_background(scene: &Scene, id: NodeId, size: Vec2, theme: &Theme, state: &State) -> Shape {
    let plain = if scene.local_bounds(id.index).is_some() { Color::CLEAR } else { theme.fill };
    let fill = if state.held.contains(&id) {
        theme.accent.with_alpha(0.6)
    } else if scene.part::<Widget>(id).is_some_and(|widget| widget.is_tab && widget.is_selected()) {
        theme.accent.with_alpha(0.4)
    } else if theme.focus_ring == FocusRing::AfterKey && state.hovered.contains(&id) {
        let from = if plain.a > 0.0 { plain } else { theme.accent.with_alpha(0.0) };
        Color::from_vec4(from.to_vec4().lerp(theme.accent.to_vec4(), 0.2))
    } else {
        plain
    };
    // A layout or many lines may make it any height, and the ring is not to grow with that.
    let height = if scene.laid(id.index).is_some() || scene.has::<TextField>(id.index) { theme.size.y } else { size.y };
    let ring = if state.shown_focus() == Some(id) { height / 16.0 } else { 0.0 };
    Shape::rounded_rect(size, theme.radius).fill(fill).stroke(ring, theme.accent)
}

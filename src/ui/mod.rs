//! The interface: parts that lay nodes out, and widgets, which report what was asked of them and call nothing.
//!
//! `parts` are what a game writes. [`step`] gives them the frame's input, and [`lay_out`] puts them in place and shows
//! them. Without the feature `text` there are only `Layout`, `Pinned` and `TouchControl`.

mod layout;
mod touch_controls;

pub use layout::{Layout, Pinned};
pub use touch_controls::TouchControl;
pub(crate) use touch_controls::TouchControls;

#[cfg(feature = "text")]
mod boxes;
#[cfg(feature = "text")]
mod carrying;
#[cfg(feature = "text")]
mod field_text;
#[cfg(feature = "text")]
mod flex;
#[cfg(feature = "text")]
mod handling;
#[cfg(feature = "text")]
mod look;
#[cfg(feature = "text")]
pub(crate) mod parts;
#[cfg(feature = "text")]
mod pieces;
#[cfg(feature = "text")]
mod rows;
#[cfg(feature = "text")]
mod scrolling;
#[cfg(feature = "text")]
mod state;

#[cfg(feature = "text")]
use parts::{Flex, FocusRing, Interactive, Modal, ScrollView, Skin, TextField, Theme, Tooltip, Widget};
#[cfg(feature = "text")]
pub(crate) use {
    handling::{Call, Intent, step, suspend},
    look::update_text_request,
    rows::turn_over_rows,
};

use crate::scene::Scene;

/// For a scene that has only `Layout` and `Pinned`.
pub(crate) fn lay_out_plainly(scene: &mut Scene) {
    layout::pin(scene);
    layout::from_the_deepest(scene, |_, _| {}, |scene, index| layout::line_up(scene, index, |_, _| None));
}

/// Brings a scene's widgets, layouts and pins up to date. It writes only what has changed, so an idle interface leaves the
/// draw list as it is.
#[cfg(feature = "text")]
pub(crate) fn lay_out(scene: &mut Scene, theme: &Theme, is_steering: bool) {
    if !has_interface(scene) {
        return lay_out_plainly(scene);
    }
    let mut state = state::State::take(scene);
    state.shows_focus = theme.focus_ring == FocusRing::Always || is_steering;
    flex::release_strays(scene);
    look::measure(scene, theme, &state);
    layout::pin(scene);
    layout::from_the_deepest(
        scene,
        |scene, others| others.extend(flex::roots(scene)),
        |scene, index| match boxes::is_container(scene, index) {
            true if boxes::is_item(scene, index) => {}
            true => flex::lay_out(scene, index, theme),
            false => layout::line_up(scene, index, boxes::box_size),
        },
    );
    scrolling::follow_destinations(scene);
    scrolling::place_children(scene);
    carrying::place_carried(scene);
    handling::choose_focus(scene, &mut state);
    if let Some(id) = state.to_reveal.take().filter(|&id| scene.contains(id)) {
        scrolling::reveal(scene, id);
    }
    look::show(scene, theme, &state);
    scene.state.put(state);
}

/// Whether a scene has ever had any part that `Layout` and `Pinned` alone do not serve.
#[cfg(feature = "text")]
fn has_interface(scene: &Scene) -> bool {
    use crate::scene::tree::{Part, Shield};

    fn has_had<T: Part>(scene: &Scene) -> bool {
        scene.tree.parts.store::<T>().is_some()
    }
    let kinds = [
        has_had::<Widget>,
        has_had::<Flex>,
        has_had::<Interactive>,
        has_had::<ScrollView>,
        has_had::<TextField>,
        has_had::<Shield>,
        has_had::<Modal>,
        has_had::<Tooltip>,
        has_had::<Skin>,
    ];
    kinds.iter().any(|has_had| has_had(scene))
}

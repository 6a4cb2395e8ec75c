//! What an interface looks like. All of it is nodes, and only what has changed is written.

mod fields;
mod overlays;
mod skins;
mod widgets;

pub(crate) use fields::update_text_request;

use super::parts::{Interactive, Modal, ScrollView, Skin, TextField, Theme, Widget};
use super::pieces::{self, each_with};
use super::state::State;
use crate::scene::Scene;
use crate::scene::tree::{Dimmed, Shield};

/// Works out the size that each widget and field would like, for the layouts.
pub(super) fn measure(scene: &mut Scene, theme: &Theme, state: &State) {
    pieces::sweep(scene);
    each_with::<Dimmed>(scene, |scene, id| {
        if !(scene.has::<Widget>(id.index) || scene.has::<TextField>(id.index) || scene.has::<Skin>(id.index)) {
            scene.remove_part::<Dimmed>(id);
        }
    });
    each_with::<Skin>(scene, |scene, id| skins::dress_own(scene, id, state));
    each_with::<Widget>(scene, |scene, id| _ = widgets::measure(scene, id, theme));
    each_with::<TextField>(scene, |scene, id| _ = fields::measure(scene, id, theme));
}

/// Brings every piece up to date, once all is laid out.
pub(super) fn show(scene: &mut Scene, theme: &Theme, state: &State) {
    each_with::<Widget>(scene, |scene, id| _ = widgets::show(scene, id, theme, state));
    each_with::<TextField>(scene, |scene, id| _ = fields::show(scene, id, theme, state));
    each_with::<ScrollView>(scene, |scene, id| overlays::show_view(scene, id, theme));
    each_with::<Modal>(scene, overlays::show_backdrop);
    each_with::<Interactive>(scene, overlays::show_cover);
    each_with::<Shield>(scene, overlays::show_cover);
    overlays::show_ring(scene, theme, state);
    overlays::show_tooltip(scene, theme, state);
}

//! What the wheel and the mouse's other buttons do to an interface.

use glam::{DVec2, Vec2};

use super::{Handling, target};
use crate::input::Pointer;
use crate::scene::tree::{NodeId, Shield};
use crate::ui::parts::{Gesture, Interactive, ScrollView, TextField, Widget};
use crate::ui::scrolling::{nudge, towards};
use crate::ui::state::top_modal;

/// How far a notch scrolls a text field, as a share of its height.
const FIELD_NOTCH: f32 = 0.4;

#[derive(Default)]
pub(super) struct Wheel {
    /// A trackpad gives parts of notches, and a page turns only for a whole one.
    towards_page: f64,
}

impl Wheel {
    pub fn step(&mut self, handling: &mut Handling) {
        let turn = handling.input.wheel();
        let Some(pointer) = handling.input.pointer().filter(|_| turn != Vec2::ZERO && turn.is_finite()) else { return };
        let hit = target::pressed_at(handling.scene, pointer);
        let lineage: Vec<_> = hit.iter().flat_map(|hit| target::lineage(handling.scene, hit.node)).collect();
        let scene = &mut *handling.scene;
        let is_tall_field = |id: NodeId| scene.part::<TextField>(id).is_some_and(|field| field.lines > 1);
        let is_taken =
            |&id: &NodeId| scene.has::<ScrollView>(id.index) || scene.has::<Shield>(id.index) || is_tall_field(id);
        if lineage.iter().any(is_taken) || top_modal(scene).is_some() {
            handling.input.consume_wheel();
        }
        if let Some(&field) = lineage.iter().find(|&&id| is_tall_field(id) && handling.state.editing == Some(id)) {
            let height = scene.layout_size(field).y;
            return scene.change(field, |field: &mut TextField| {
                field.scroll.y -= turn.y * FIELD_NOTCH * height;
                field.follows_caret = false;
            });
        }
        // A wheel's x is the way that the content goes, and its y the way that the view does.
        let mut way = towards(turn * Vec2::new(-1.0, 1.0));
        let scrolls_down = |&id: &NodeId| scene.part::<ScrollView>(id).is_some_and(|view| view.slides[1].limit > 0.0);
        if handling.input.modifiers().shift || !lineage.iter().any(scrolls_down) {
            way = DVec2::X * (way.x + way.y);
        }
        for axis in 0..2 {
            let has_more =
                |&&id: &&NodeId| scene.part::<ScrollView>(id).is_some_and(|it| it.slides[axis].can_go(way[axis]));
            let Some(&view) = lineage.iter().find(has_more) else { continue };
            let mut notches = way[axis];
            if scene.part::<ScrollView>(view).is_some_and(|view| view.paging) {
                self.towards_page += notches;
                notches =
                    if self.towards_page.abs() >= 1.0 { std::mem::take(&mut self.towards_page).signum() } else { 0.0 };
            }
            nudge(scene, view, axis, notches);
        }
    }
}

/// The mouse's other buttons. A plain widget has no use for them, and leaves them to the game.
pub(super) fn click_other_buttons(handling: &mut Handling) {
    for button in [Pointer::Secondary, Pointer::Middle] {
        let Some(point) = handling.input.pointer().filter(|_| handling.input.pressed(button)) else { continue };
        let scene = &mut *handling.scene;
        let hit = target::pressed_at(scene, point);
        let lineage = || hit.iter().flat_map(|hit| target::lineage(scene, hit.node));
        let stops = |id: &NodeId| target::takes_presses(&scene.tree, id.index);
        let is_own = |id: &NodeId| scene.has::<Interactive>(id.index);
        let owner = lineage().find(stops).or(Some(scene.root()).filter(|_| top_modal(scene).is_none()));
        if top_modal(scene).is_some() || lineage().filter(stops).any(|id| is_own(&id) || !scene.has::<Widget>(id.index))
        {
            handling.input.consume(button);
        }
        if let Some(owner) = owner.filter(|_| button == Pointer::Secondary) {
            handling.tell(owner, Gesture::RightClick(point));
        }
    }
}

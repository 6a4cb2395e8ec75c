//! What the mouse is over, and whose tooltip is due.

use glam::Vec2;

use super::presses::{Presses, slop};
use super::{Handling, target};
use crate::input::MOUSE;
use crate::scene::tree::{Lifted, NodeId};
use crate::ui::parts::{FocusRing, Gesture, Interactive, ScrollView, Skin, TextField, Tooltip, Widget};
use crate::ui::scrolling::views_hiding;
use crate::ui::state::{is_live, takes_focus};
use crate::view::Seen;

#[derive(Default)]
pub(super) struct Hover {
    /// Where the pointer was in the last frame, and whether it has moved since.
    pointer: Option<Vec2>,
    has_moved: bool,
    /// The buffer of `step`.
    before: Vec<NodeId>,
    /// The node with a tooltip that is being rested on, and for how many seconds.
    resting: Option<(Seen, f32)>,
}

impl Hover {
    /// Gives the focus to what the pointer has moved onto. One that was lying there when a menu came up does not.
    pub fn move_focus(&mut self, handling: &mut Handling) {
        let now = handling.input.pointer();
        let before = std::mem::replace(&mut self.pointer, now);
        self.has_moved = before != now;
        let Some(now) = now.filter(|_| self.has_moved && before.is_some()) else { return };
        handling.input.is_steering = false;
        // Neither a field nor a bare view is something that the player points at to choose.
        let scene = &mut *handling.scene;
        let over = target::owner_at(scene, now).map(|over| over.node).filter(|&id| {
            takes_focus(scene, id) && !scene.has::<TextField>(id.index) && !scene.has::<ScrollView>(id.index)
        });
        if handling.state.editing.is_none() {
            handling.state.focus = over.or(handling.state.focus);
        }
    }

    pub fn step(&mut self, handling: &mut Handling, presses: &mut Presses) {
        let scene = &mut *handling.scene;
        // Things move under a still mouse too, but finding that out is a walk, which plain widgets have no use for.
        let is_watched = handling.theme.focus_ring == FocusRing::AfterKey
            || handling.theme.skin.is_some()
            || scene.each::<Skin>().next().is_some()
            || scene.each::<Tooltip>().next().is_some()
            || scene.each::<Interactive>().next().is_some();
        let mouse = handling.input.mouse().filter(|_| !presses.is_scrolling());
        if mouse.is_some() && !is_watched && !self.has_moved {
            handling.state.tooltip = None;
            return;
        }
        let hit = mouse.and_then(|mouse| target::hovered_at(scene, mouse));
        std::mem::swap(&mut self.before, &mut handling.state.hovered);
        let cares = |&id: &NodeId| {
            let is_own = scene.has::<Interactive>(id.index) && id != scene.root();
            (is_own || scene.has::<Widget>(id.index) || scene.has::<TextField>(id.index)) && is_live(scene, id)
        };
        handling.state.hovered.clear();
        handling.state.hovered.extend(hit.iter().flat_map(|hit| target::lineage(scene, hit.node)).filter(cares));
        for &id in &self.before {
            if !handling.state.hovered.contains(&id) {
                handling.tell(id, Gesture::HoverEnd);
            }
        }
        for at in (0..handling.state.hovered.len()).rev() {
            let id = handling.state.hovered[at];
            if !self.before.contains(&id) {
                handling.tell(id, Gesture::HoverStart);
            }
        }
        self.time_tooltip(handling, hit);
        if handling.state.tooltip.is_some() {
            presses.mute_fingers();
        }
    }

    pub fn suspend(&mut self, handling: &mut Handling) {
        (self.resting, handling.state.tooltip) = (None, None);
        while let Some(id) = handling.state.hovered.pop() {
            handling.tell(id, Gesture::HoverEnd);
        }
    }

    /// What the player is resting on: with a finger, else with the focus of keys, else with the mouse.
    fn rested_on(handling: &mut Handling, under_mouse: Option<Seen>) -> Option<Seen> {
        let scene = &mut *handling.scene;
        if scene.each::<Tooltip>().next().is_none() || scene.each::<Lifted>().next().is_some() {
            return None;
        }
        let hit = match handling.input.touches[..] {
            [] if handling.input.is_steering => {
                handling.state.focus.filter(|&id| views_hiding(scene, id).next().is_none()).map(Seen::directly)
            }
            [] => under_mouse,
            [touch] if touch.id != MOUSE && !touch.ended && touch.position.distance(touch.start) <= slop(scene) => {
                target::hovered_at(scene, touch.position)
            }
            _ => None,
        }?;
        target::lineage(scene, hit.node).find(|id| scene.has::<Tooltip>(id.index)).map(|id| hit.at(id))
    }

    fn time_tooltip(&mut self, handling: &mut Handling, under_mouse: Option<Seen>) {
        self.resting = Self::rested_on(handling, under_mouse).map(|seen| match self.resting {
            Some((before, seconds)) if before == seen => (seen, seconds + handling.dt),
            _ => (seen, 0.0),
        });
        let is_due = |&(seen, seconds): &(Seen, f32)| {
            handling
                .scene
                .part::<Tooltip>(seen.node)
                .is_some_and(|tip| seconds + 1e-5 >= tip.delay && !tip.text.is_empty())
        };
        handling.state.tooltip = self.resting.filter(is_due).map(|(seen, _)| seen);
    }
}

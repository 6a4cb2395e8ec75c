//! Which nodes the player can reach, and which have the focus, the mouse and the keyboard.

use glam::Vec2;

use super::boxes::{area, is_container};
use super::parts::{Interactive, Modal, ScrollView, TextField, Widget, WidgetState};
use crate::scene::Scene;
use crate::scene::tree::NodeId;

/// What the player is doing to a scene's interface. Handling writes it, and the look reads it.
#[derive(Default)]
pub(super) struct State {
    pub focus: Option<NodeId>,
    pub shows_focus: bool,
    /// The field that has the keyboard.
    pub editing: Option<NodeId>,
    /// A node that is to be scrolled into view at the next layout.
    pub to_reveal: Option<NodeId>,
    /// What the mouse is over, from the innermost.
    pub hovered: Vec<NodeId>,
    /// What is held down by a pointer, and by a key.
    pub held: Vec<NodeId>,
    pub held_by_key: Option<NodeId>,
    /// The node whose tooltip shows, and the view that it is seen through.
    pub tooltip: Option<crate::view::Seen>,
    /// The dialogs that are open, from the first, each with where the focus was before it.
    modals: Vec<(NodeId, Option<NodeId>)>,
    /// The focus as of the last [`take`](Self::take).
    settled: Option<NodeId>,
    /// What the game has given the focus to while it was still clear, and so could not have it.
    fading_in: Option<NodeId>,
    /// Where the focus last was in the world, if it is to go to a neighbour when its node goes.
    pub last_place: Option<Vec2>,
}

impl State {
    /// Takes it out of the scene's state, with the focus and the keyboard on nodes that can have them.
    pub fn take(scene: &mut Scene) -> Box<Self> {
        let mut state = scene.state.take::<Self>();
        if let Some(id) = state.fading_in.take_if(|id| !is_clear(scene, *id)).filter(|&id| is_live(scene, id)) {
            state.give_focus(scene, id);
        }
        state.follow_modals(scene);
        state.settled = state.focus;
        if state.editing.is_some_and(|id| !(is_live(scene, id) && scene.has::<TextField>(id.index))) {
            state.edit(scene, None);
        }
        state
    }

    fn follow_modals(&mut self, scene: &Scene) {
        if let Some(top) = top_modal(scene).filter(|&top| self.modals.iter().all(|&(modal, _)| modal != top)) {
            let outside = self.focus.filter(|&id| !is_within(scene, id, top));
            self.modals.push((top, outside.or(self.settled)));
            self.last_place = None;
        }
        self.focus = self.focus.filter(|&id| keeps_focus(scene, id));
        while let Some(at) = self.modals.iter().position(|&(modal, _)| !is_open(scene, modal)) {
            let (_, before) = self.modals.remove(at);
            match self.modals.get_mut(at) {
                Some((_, next)) => *next = before,
                None => self.focus = self.focus.or(before.filter(|&id| keeps_focus(scene, id))),
            }
        }
    }

    fn give_focus(&mut self, scene: &mut Scene, id: NodeId) {
        self.steer_to(scene, id);
        self.editing = Some(id).filter(|&id| scene.part::<TextField>(id).is_some());
    }

    /// Gives the keyboard to a field, or to none.
    pub fn edit(&mut self, scene: &mut Scene, field: Option<NodeId>) {
        if let Some(old) = std::mem::replace(&mut self.editing, field).filter(|&old| Some(old) != field) {
            scene.change(old, |field: &mut TextField| (field.composition, field.rested) = Default::default());
        }
    }

    /// Moves the focus as a key does: into view, and away from a field that had the keyboard.
    pub fn steer_to(&mut self, scene: &mut Scene, id: NodeId) {
        (self.focus, self.to_reveal, self.fading_in) = (Some(id), Some(id), None);
        self.edit(scene, None);
    }

    pub fn shown_focus(&self) -> Option<NodeId> {
        self.editing.or(self.focus.filter(|_| self.shows_focus))
    }

    /// The states that hold of a widget, from the one that counts most.
    pub fn states(&self, scene: &Scene, id: NodeId) -> impl Iterator<Item = WidgetState> + use<> {
        let all = [
            (WidgetState::Disabled, !is_enabled(scene, id)),
            (WidgetState::Held, self.held.contains(&id) || self.held_by_key == Some(id)),
            (WidgetState::Selected, scene.part::<Widget>(id).is_some_and(Widget::is_selected)),
            (WidgetState::Hovered, self.hovered.contains(&id)),
            (WidgetState::Focused, self.shown_focus() == Some(id)),
        ];
        all.into_iter().filter_map(|(state, holds)| holds.then_some(state))
    }
}

pub(super) fn is_shown(scene: &Scene, id: NodeId) -> bool {
    let shows = |index| scene.tree.node(index).visible && scene.tree.node(index).tint().w > 0.0;
    scene.contains(id) && scene.tree.lineage(id.index).all(shows)
}

/// Whether only its opacity, or an ancestor's, keeps it from showing.
fn is_clear(scene: &Scene, id: NodeId) -> bool {
    scene.contains(id)
        && !is_shown(scene, id)
        && scene.tree.lineage(id.index).all(|index| scene.tree.node(index).visible)
}

/// Whether it is a [`Widget`] outside any [`Flex`](crate::Flex) or scroll view. The focus treats those more simply, as games
/// that have only them expect.
pub(super) fn is_plain_widget(scene: &Scene, id: NodeId) -> bool {
    scene.part::<Widget>(id).is_some() && !scene.tree.lineage(id.index).any(|index| is_container(scene, index))
}

/// One that is disabled while it has the focus keeps that, so that a second press does not work another.
fn keeps_focus(scene: &Scene, id: NodeId) -> bool {
    takes_focus(scene, id) || (is_focusable_widget(scene, id) && is_reachable(scene, id) && !is_plain_widget(scene, id))
}

fn is_open(scene: &Scene, id: NodeId) -> bool {
    scene.part::<Modal>(id).is_some() && is_shown(scene, id)
}

pub(super) fn top_modal(scene: &Scene) -> Option<NodeId> {
    let open = scene.each::<Modal>().map(|(id, ..)| id).filter(|&id| is_shown(scene, id));
    open.max_by(|a, b| scene.tree.order(a.index, b.index))
}

/// Whether a node is another, or a descendant of it.
pub(super) fn is_within(scene: &Scene, id: NodeId, ancestor: NodeId) -> bool {
    scene.contains(id) && scene.tree.lineage(id.index).any(|above| above == ancestor.index)
}

/// Whether it shows, and no dialog keeps the player from it.
pub(super) fn is_reachable(scene: &Scene, id: NodeId) -> bool {
    is_shown(scene, id) && top_modal(scene).is_none_or(|modal| is_within(scene, id, modal))
}

fn is_enabled(scene: &Scene, id: NodeId) -> bool {
    scene.part::<Widget>(id).is_none_or(|widget| widget.enabled)
        && scene.part::<TextField>(id).is_none_or(|field| field.enabled)
        && scene.part::<Interactive>(id).is_none_or(|interactive| interactive.enabled)
}

pub(super) fn is_live(scene: &Scene, id: NodeId) -> bool {
    is_enabled(scene, id) && is_reachable(scene, id)
}

fn is_focusable_widget(scene: &Scene, id: NodeId) -> bool {
    scene.part::<Widget>(id).is_some_and(|widget| widget.focusable)
        || scene.part::<TextField>(id).is_some_and(|field| field.focusable)
        || scene.part::<Interactive>(id).is_some_and(|interactive| interactive.focusable)
}

pub(super) fn takes_focus(scene: &Scene, id: NodeId) -> bool {
    let is_bare_view = |view: &ScrollView| {
        let is_inside = |other| other != id && is_within(scene, other, id) && takes_focus_itself(scene, other);
        view.focusable && view.max_offset() != Vec2::ZERO && !widgets(scene).any(is_inside)
    };
    takes_focus_itself(scene, id) || (scene.part::<ScrollView>(id).is_some_and(is_bare_view) && is_live(scene, id))
}

fn takes_focus_itself(scene: &Scene, id: NodeId) -> bool {
    is_focusable_widget(scene, id) && is_live(scene, id)
}

/// Every widget, field and interactive node, once.
fn widgets(scene: &Scene) -> impl Iterator<Item = NodeId> {
    let fields = scene.each::<TextField>().map(|(id, ..)| id).filter(|id| !scene.has::<Widget>(id.index));
    let is_new = |id: &NodeId| !scene.has::<Widget>(id.index) && !scene.has::<TextField>(id.index);
    let own = scene.each::<Interactive>().map(|(id, ..)| id).filter(is_new);
    scene.each::<Widget>().map(|(id, ..)| id).chain(fields).chain(own)
}

/// The nodes that can have the focus, in no useful order.
pub(super) fn focus_candidates(scene: &Scene) -> impl Iterator<Item = NodeId> {
    let views = scene.each::<ScrollView>().map(|(id, ..)| id).filter(|&id| !is_focusable_widget(scene, id));
    widgets(scene).filter(|&id| takes_focus_itself(scene, id)).chain(views.filter(|&id| takes_focus(scene, id)))
}

/// Where the middle of a node is in the world.
pub(super) fn middle(scene: &Scene, id: NodeId) -> Vec2 {
    scene.to_world(id, area(scene, id.index).unwrap_or_default().center())
}

/// # The interface
impl Scene {
    /// The [`Widget`], [`TextField`], [`Interactive`] or [`ScrollView`] that keys and gamepads act on. At first it is the
    /// highest.
    pub fn focus(&self) -> Option<NodeId> {
        self.state.get::<State>()?.focus.filter(|&id| keeps_focus(self, id))
    }

    /// Gives a node the focus, if it can have it, and scrolls it into view. A text field gets the keyboard too.
    pub fn set_focus(&mut self, id: NodeId) {
        let mut state = self.state.take::<State>();
        state.give_focus(self, id);
        state.fading_in = Some(id).filter(|&id| is_clear(self, id) && !is_plain_widget(self, id));
        self.state.put(state);
    }

    /// The [`Modal`] that is open, if any. A game may want to leave its keys alone meanwhile.
    pub fn modal(&self) -> Option<NodeId> {
        top_modal(self)
    }

    /// The [`TextField`] that has the keyboard.
    pub fn editing(&self) -> Option<NodeId> {
        self.state.get::<State>()?.editing.filter(|&id| is_live(self, id))
    }

    /// Takes the keyboard from a [`TextField`] that has it, as Escape does.
    pub fn stop_editing(&mut self) {
        let mut state = self.state.take::<State>();
        state.edit(self, None);
        self.state.put(state);
    }

    /// Has the scroll views round a node glide no further than brings it into view, from the end of this frame.
    pub fn scroll_into_view(&mut self, id: NodeId) {
        let mut state = self.state.take::<State>();
        state.to_reveal = Some(id);
        self.state.put(state);
    }

    /// What the player is doing to a [`Widget`], a [`TextField`] or an [`Interactive`].
    pub fn widget_state(&self, id: NodeId) -> WidgetState {
        let idle = State::default();
        self.state.get::<State>().unwrap_or(&idle).states(self, id).next().unwrap_or(WidgetState::Normal)
    }
}

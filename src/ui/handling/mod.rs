//! What pointers, keys and gamepads do to an interface. Nothing here calls the game: it is left [`Intent`]s.

mod hover;
mod intent;
mod keys;
mod navigation;
mod presses;
mod target;
mod track;
mod typing;
mod wheel;

pub(crate) use intent::{Call, Intent};
pub(super) use navigation::choose_first_focus;

use self::intent::Wish;
use super::parts::{FocusRing, Gesture, Interactive, TextField, Theme};
use super::state::State;
use super::{carrying, scrolling};
use crate::input::Input;
use crate::scene::Scene;
use crate::scene::tree::NodeId;

/// One frame's work on one scene.
struct Handling<'a> {
    scene: &'a mut Scene,
    input: &'a mut Input,
    state: &'a mut State,
    dt: f32,
    ring: FocusRing,
    /// Whether the theme has a skin.
    has_skin: bool,
    intents: Vec<Intent>,
}

impl Handling<'_> {
    fn wish(&mut self, node: NodeId, wish: Wish) {
        self.intents.push(Intent { node, wish });
    }

    /// Does nothing for a node that is not [`Interactive`].
    fn tell(&mut self, node: NodeId, gesture: Gesture) {
        if self.scene.part::<Interactive>(node).is_some() {
            self.wish(node, Wish::Gesture(gesture));
        }
    }

    fn shows_focus(&self) -> bool {
        self.ring == FocusRing::Always || self.input.is_steering
    }
}

/// What handling keeps from frame to frame, and nothing else reads.
#[derive(Default)]
struct Memory {
    presses: presses::Presses,
    hover: hover::Hover,
    wheel: wheel::Wheel,
    keys: keys::Keys,
    /// The node that was last told of its focus.
    told_of_focus: Option<NodeId>,
}

/// Lets the interface have the frame's input, and returns what that asks of it, in order.
///
/// A double tap or a double press must not work what its first half has only begun to bring up. So a scene that
/// `is_arriving` ignores pointers, and takes a press only from a player who has steered to the widget.
pub(crate) fn step(scene: &mut Scene, input: &mut Input, theme: &Theme, dt: f32, is_arriving: bool) -> Vec<Intent> {
    if !super::has_interface(scene) {
        return Vec::new();
    }
    scrolling::step(scene, dt);
    carrying::step(scene, dt);
    let (mut state, mut memory) = (State::take(scene), scene.state.take::<Memory>());
    if let Some(id) = state.editing
        && let Some(field) = scene.tree.parts.store_mut::<TextField>().get_mut(id.index)
    {
        field.rested += dt;
    }
    let mut handling = Handling {
        scene,
        input,
        state: &mut state,
        dt,
        ring: theme.focus_ring,
        has_skin: theme.skin.is_some(),
        intents: Vec::new(),
    };
    navigation::keep_focus_in_view(&mut handling);
    let typed = typing::before_presses(&mut handling);
    if is_arriving {
        presses::swallow(&mut handling);
    } else {
        memory.hover.move_focus(&mut handling);
        memory.presses.step(&mut handling);
        memory.hover.step(&mut handling, &mut memory.presses);
        memory.wheel.step(&mut handling);
    }
    let was_editing = typing::after_presses(&mut handling, typed);
    memory.keys.step(&mut handling, was_editing, is_arriving);

    handling.state.shows_focus = handling.shows_focus();
    let focus = handling.state.shown_focus();
    let before = std::mem::replace(&mut memory.told_of_focus, focus);
    if before != focus {
        for (node, gesture) in [(before, Gesture::FocusEnd), (focus, Gesture::FocusStart)] {
            if let Some(node) = node {
                handling.tell(node, gesture);
            }
        }
    }
    let intents = handling.intents;
    scene.state.put(state);
    scene.state.put(memory);
    intents
}

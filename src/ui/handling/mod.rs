//! What pointers, keys and gamepads do to an interface. Nothing here calls the game: it is left [`Intent`]s.

mod hover;
mod intent;
mod keys;
mod mouse;
mod navigation;
mod presses;
mod target;
mod track;
mod typing;

pub(crate) use intent::{Call, Intent};
pub(super) use navigation::choose_focus;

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
    theme: &'a Theme,
    dt: f32,
    is_arriving: bool,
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
        self.theme.focus_ring == FocusRing::Always || self.input.is_steering
    }
}

/// What handling keeps from frame to frame, and nothing else reads.
#[derive(Default)]
struct Memory {
    presses: presses::Presses,
    hover: hover::Hover,
    wheel: mouse::Wheel,
    keys: keys::Keys,
    /// The node that was last told of its focus.
    told_of_focus: Option<NodeId>,
}

/// Lets the interface have the frame's input, and returns what that asks of it, in order.
///
/// A double tap or a double press must not work what its first half has only begun to bring up. So a scene that
/// `is_arriving` ignores pointers, and takes a press only from a player who has steered to the widget.
pub(crate) fn step(scene: &mut Scene, input: &mut Input, theme: &Theme, dt: f32, is_arriving: bool) -> Vec<Intent> {
    handle(scene, input, theme, |handling, memory| {
        (handling.dt, handling.is_arriving) = (dt, is_arriving);
        scrolling::step(handling.scene, dt);
        carrying::step(handling.scene, dt);
        if let Some(id) = handling.state.editing
            && let Some(field) = handling.scene.tree.parts.store_mut::<TextField>().get_mut(id.index)
        {
            field.rested += dt;
        }
        navigation::keep_focus_in_view(handling);
        let typed = typing::before_presses(handling);
        if is_arriving {
            presses::swallow(handling);
        } else {
            memory.hover.move_focus(handling);
            memory.presses.step(handling);
            memory.hover.step(handling, &mut memory.presses);
            memory.wheel.step(handling);
            mouse::click_other_buttons(handling);
        }
        let was_editing = typing::after_presses(handling, typed);
        memory.keys.step(handling, was_editing);
        tell_of_focus(handling, &mut memory.told_of_focus);
    })
}

/// Ends what is under way, for a screen that another is about to cover.
pub(crate) fn suspend(scene: &mut Scene, input: &mut Input, theme: &Theme) -> Vec<Intent> {
    handle(scene, input, theme, |handling, memory| {
        memory.presses.suspend(handling);
        memory.hover.suspend(handling);
        carrying::land_all(handling.scene);
        if let Some(id) = handling.state.editing {
            handling.scene.change(id, |field: &mut TextField| field.composition = Default::default());
        }
    })
}

fn handle(
    scene: &mut Scene,
    input: &mut Input,
    theme: &Theme,
    work: impl FnOnce(&mut Handling, &mut Memory),
) -> Vec<Intent> {
    if !super::has_interface(scene) {
        return Vec::new();
    }
    let (mut state, mut memory) = (State::take(scene), scene.state.take::<Memory>());
    let mut handling =
        Handling { scene, input, state: &mut state, theme, dt: 0.0, is_arriving: false, intents: Vec::new() };
    work(&mut handling, &mut memory);
    let intents = handling.intents;
    scene.state.put(state);
    scene.state.put(memory);
    intents
}

/// `told` is the node that was last told that it has the focus.
fn tell_of_focus(handling: &mut Handling, told: &mut Option<NodeId>) {
    handling.state.shows_focus = handling.shows_focus();
    let focus = handling.state.shown_focus();
    let before = std::mem::replace(told, focus);
    for (node, gesture) in [(before, Gesture::FocusEnd), (focus, Gesture::FocusStart)] {
        if let Some(node) = node.filter(|_| before != focus) {
            handling.tell(node, gesture);
        }
    }
}

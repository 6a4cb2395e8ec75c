//! What keys and gamepads do to an interface.

use glam::{DVec2, Vec2};

use super::intent::{WidgetChange, Wish};
use super::navigation::{fire, go};
use super::{Handling, target, typing};
use crate::input::{Button, Key, Pad};
use crate::scene::Scene;
use crate::scene::tree::NodeId;
use crate::ui::parts::{Gesture, Interactive, ScrollView, TextField, Widget, WidgetKind};
use crate::ui::scrolling::{nudge, towards};
use crate::ui::state::{is_reachable, top_modal};

/// The seconds that a direction is held before it repeats, and between repeats.
const REPEAT_AFTER: f32 = 0.4;
const REPEAT_EVERY: f32 = 0.1;
/// The right stick scrolls by so many lengths of the view a second, and Page Down by this share of one.
const STICK_SPEED: f64 = 2.0;
const PAGE: f64 = 0.9;

const WAYS: [(Vec2, Key, [Pad; 2]); 4] = [
    (Vec2::Y, Key::Up, [Pad::Up, Pad::LeftStickUp]),
    (Vec2::NEG_Y, Key::Down, [Pad::Down, Pad::LeftStickDown]),
    (Vec2::NEG_X, Key::Left, [Pad::Left, Pad::LeftStickLeft]),
    (Vec2::X, Key::Right, [Pad::Right, Pad::LeftStickRight]),
];
const RIGHT_STICK: [Pad; 4] = [Pad::RightStickLeft, Pad::RightStickRight, Pad::RightStickDown, Pad::RightStickUp];
const PRESSES: [Button; 4] =
    [Button::Key(Key::Enter), Button::Key(Key::NumpadEnter), Button::Key(Key::Space), Button::Pad(Pad::South)];
const DISMISSALS: [Button; 2] = [Button::Key(Key::Escape), Button::Pad(Pad::East)];
/// Each with how many pages it goes.
const JUMPS: [(Button, f64); 6] = [
    (Button::Key(Key::PageUp), -1.0),
    (Button::Key(Key::PageDown), 1.0),
    (Button::Pad(Pad::LeftBumper), -1.0),
    (Button::Pad(Pad::RightBumper), 1.0),
    (Button::Key(Key::Home), -1e15),
    (Button::Key(Key::End), 1e15),
];

fn directions() -> impl Iterator<Item = (Vec2, Button)> {
    WAYS.into_iter()
        .flat_map(|(way, key, [cross, stick])| [(way, key.into()), (way, cross.into()), (way, stick.into())])
}

/// A direction that is being held.
#[derive(Clone, Copy)]
struct HeldDirection {
    button: Button,
    way: Vec2,
    /// Seconds until it repeats.
    wait: f32,
}

#[derive(Default)]
pub(super) struct Keys {
    held: Option<HeldDirection>,
    /// What last pressed a widget, while it is down.
    pressing: Option<(Button, NodeId)>,
    /// Whether the player has used a direction since the scene began to arrive.
    has_steered: bool,
}

impl Keys {
    pub fn step(&mut self, handling: &mut Handling, was_editing: bool) {
        let (before, is_arriving) = (handling.intents.len(), handling.is_arriving);
        if !bring_up_ring(handling) {
            self.steer(handling);
            if !is_arriving || self.has_steered {
                self.press(handling);
                scroll(handling);
                dismiss(handling);
            }
        }
        if !was_editing && (!is_arriving || self.has_steered) {
            typing::begin(handling);
        }
        self.has_steered &= is_arriving && handling.intents.len() == before;
        self.pressing.take_if(|&mut (button, _)| !handling.input.is_down(button));
        handling.state.held_by_key = self.pressing.map(|(_, id)| id);
    }

    fn steer(&mut self, handling: &mut Handling) {
        if let Some(held) = self.held.take().filter(|held| handling.input.is_down(held.button)) {
            let wait = held.wait - handling.dt;
            if wait > 0.0 {
                self.held = Some(HeldDirection { wait, ..held });
            } else if handling.state.editing.is_none() && go(handling, held.way) {
                self.held = Some(HeldDirection { wait: REPEAT_EVERY, ..held });
            }
        }
        for (way, button) in directions() {
            if !handling.input.pressed(button) {
                continue;
            }
            let was_editing = handling.state.editing.is_some();
            if go(handling, way) || was_editing {
                handling.state.edit(handling.scene, None);
                take(handling, button);
                self.has_steered = true;
                self.held = Some(HeldDirection { button, way, wait: REPEAT_AFTER });
            }
        }
    }

    fn press(&mut self, handling: &mut Handling) {
        let Some(focused) = handling.state.editing.or(handling.state.focus) else { return };
        if handling.input.pressed(Key::Tab) {
            typing::tab(handling, handling.input.modifiers().shift);
            take(handling, Key::Tab.into());
        }
        for button in PRESSES {
            if handling.input.pressed(button) && press(handling, focused) {
                take(handling, button);
                self.pressing = Some((button, focused));
            }
        }
    }
}

fn take(handling: &mut Handling, button: Button) {
    handling.input.consume(button);
    handling.input.is_steering = true;
}

/// Shows a ring that was waiting for a key, if one has come. Returns whether it has.
fn bring_up_ring(handling: &mut Handling) -> bool {
    if handling.shows_focus() || handling.state.focus.is_none() || handling.state.editing.is_some() {
        return false;
    }
    for button in directions().map(|(_, button)| button).chain(PRESSES).chain([Key::Tab.into()]) {
        if handling.input.pressed(button) {
            take(handling, button);
            handling.state.to_reveal = handling.state.focus;
        }
    }
    handling.shows_focus()
}

/// Returns whether the node is of a kind that is pressed.
fn press(handling: &mut Handling, id: NodeId) -> bool {
    let scene = &mut *handling.scene;
    if scene.has::<TextField>(id.index) {
        if handling.state.editing == Some(id) {
            typing::submit(handling, id);
        } else {
            handling.state.steer_to(scene, id);
            handling.state.edit(scene, Some(id));
        }
        return true;
    }
    let is_pressable = scene.part::<Widget>(id).is_some_and(|widget| widget.kind != WidgetKind::Slider);
    let tap = scene.has::<Interactive>(id.index).then(|| Gesture::Tap(target::middle_on_screen(scene, id)));
    for wish in
        [is_pressable.then_some(Wish::Widget(WidgetChange::Press)), tap.map(Wish::Gesture)].into_iter().flatten()
    {
        fire(handling, id, wish);
    }
    is_pressable || tap.is_some()
}

/// Scrolls the views at and round the focus.
fn scroll(handling: &mut Handling) {
    let stick = towards(handling.input.vector(RIGHT_STICK));
    let jump = JUMPS.into_iter().find(|&(button, _)| handling.input.pressed(button));
    if jump.is_none() && stick == DVec2::ZERO {
        return;
    }
    let scene = &mut *handling.scene;
    let is_view = |id: &NodeId| scene.part::<ScrollView>(*id).is_some_and(|view| view.focusable);
    let round_focus = handling.state.focus.into_iter().flat_map(|focus| target::lineage(scene, focus)).filter(is_view);
    let mut views: Vec<_> = round_focus.collect();
    if views.is_empty() {
        // With the focus elsewhere, these keys can only be meant for a view that is the only one.
        let live = scene.each::<ScrollView>().map(|(id, ..)| id).filter(is_view);
        views.extend(live.filter(|&id| is_reachable(scene, id)));
        if views.len() != 1 || handling.state.focus.is_none() {
            return;
        }
    }
    let has_more = |scene: &Scene, axis: Option<usize>, way: f64| {
        views.iter().find_map(|&id| {
            let view = scene.part::<ScrollView>(id)?;
            let axis = axis.unwrap_or(view.main_axis());
            view.slides[axis].can_go(way).then_some((id, axis, view.paging))
        })
    };
    if let Some((button, pages)) = jump {
        match has_more(scene, None, pages) {
            Some((id, axis, true)) => _ = nudge(scene, id, axis, pages),
            Some((id, axis, false)) => {
                if let Some(slide) = scene.slide_mut(id, axis) {
                    slide.glide(slide.target() + pages * PAGE * slide.length);
                }
            }
            None => {}
        }
        take(handling, button);
    }
    for axis in 0..2 {
        if let Some((id, _, false)) = has_more(handling.scene, Some(axis), stick[axis])
            && let Some(slide) = handling.scene.slide_mut(id, axis)
        {
            slide.jump(slide.position + stick[axis] * STICK_SPEED * slide.length * f64::from(handling.dt));
        }
    }
}

fn dismiss(handling: &mut Handling) {
    for button in DISMISSALS {
        if !handling.input.pressed(button) {
            continue;
        }
        let modal = top_modal(handling.scene).filter(|modal| handling.scene.has::<Interactive>(modal.index));
        match (handling.state.editing, modal) {
            (Some(_), _) => handling.state.edit(handling.scene, None),
            (None, Some(modal)) => handling.tell(modal, Gesture::Dismiss),
            (None, None) => continue,
        }
        handling.input.consume(button);
    }
}

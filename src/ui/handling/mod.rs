//! What pointers, keys and gamepads do to widgets.

use glam::Vec2;

use super::widget::Grab;
use super::{Widget, WidgetKind};
use crate::input::{Button, Input, Key, Pad, Pointer, Touch};
use crate::scene::Scene;
use crate::scene::action::OpaqueCallback;
use crate::scene::tree::NodeId;

/// What a key moves a slider by.
const NOTCH: f32 = 0.1;
/// The seconds that a direction is held before it repeats, and between repeats.
const REPEAT_AFTER: f32 = 0.4;
const REPEAT_EVERY: f32 = 0.1;

const WAYS: [(Vec2, Key, [Pad; 2]); 4] = [
    (Vec2::Y, Key::Up, [Pad::Up, Pad::LeftStickUp]),
    (Vec2::NEG_Y, Key::Down, [Pad::Down, Pad::LeftStickDown]),
    (Vec2::NEG_X, Key::Left, [Pad::Left, Pad::LeftStickLeft]),
    (Vec2::X, Key::Right, [Pad::Right, Pad::LeftStickRight]),
];
const PRESSES: [Button; 4] =
    [Button::Key(Key::Enter), Button::Key(Key::NumpadEnter), Button::Key(Key::Space), Button::Pad(Pad::South)];

/// What the player has asked of a widget. It is carried out later, when those before it have had their callbacks.
#[derive(Clone, Copy)]
pub(crate) struct Intent {
    pub widget: NodeId,
    change: WidgetChange,
}

#[derive(Clone, Copy)]
enum WidgetChange {
    Press,
    /// Of a slider: to a value, or by some notches.
    Set(f32),
    Nudge(f32),
}

impl Intent {
    /// Changes the widget, and returns the callback to make with its value; unless that leaves it as it was, or an
    /// earlier callback has removed, hidden or disabled it.
    pub fn carry_out(self, scene: &mut Scene) -> Option<(OpaqueCallback, f32)> {
        let widget = scene.part::<Widget>(self.widget).filter(|_| is_live(scene, self.widget))?;
        let callback = widget.callback.clone();
        let value = match self.change {
            WidgetChange::Press if widget.kind == WidgetKind::Button => return Some((callback, 1.0)),
            WidgetChange::Press => f32::from(widget.value < 0.5),
            WidgetChange::Set(value) => value.clamp(0.0, 1.0),
            WidgetChange::Nudge(notches) => ((widget.value / NOTCH + notches).round() * NOTCH).clamp(0.0, 1.0),
        };
        if value == widget.value || value.is_nan() {
            return None;
        }
        scene.change(self.widget, |widget: &mut Widget| widget.value = value);
        Some((callback, value))
    }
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
pub(super) struct FocusState {
    pub node: Option<NodeId>,
    /// Every widget of the scene, as of [`take`](Self::take).
    pub widgets: Vec<NodeId>,
    pointer: Option<Vec2>,
    held: Option<HeldDirection>,
    /// Whether the player has used a direction since the scene began to arrive.
    has_steered: bool,
}

fn is_live(scene: &Scene, id: NodeId) -> bool {
    let is_shown = |index| scene.tree.node(index).visible && scene.tree.node(index).tint().w > 0.0;
    scene.part::<Widget>(id).is_some_and(|widget| widget.enabled) && scene.tree.lineage(id.index).all(is_shown)
}

fn takes_focus(scene: &Scene, id: NodeId) -> bool {
    is_live(scene, id) && scene.part::<Widget>(id).is_some_and(|widget| widget.focusable)
}

/// Where the middle of a widget is.
fn place(scene: &Scene, id: NodeId) -> Vec2 {
    let size = scene.part::<Widget>(id).map_or(Vec2::ZERO, |widget| widget.shown_size);
    scene.to_world(id, (0.5 - scene[id].anchor) * size)
}

/// The widget that is drawn at a point. In the bars around the picture there is none.
fn widget_at(scene: &mut Scene, point: Vec2) -> Option<NodeId> {
    if scene.screen_bounds().contains(point) { scene.pick_with::<Widget>(point) } else { None }
}

/// Gives the focus to the highest widget, if none has it. Returns whether one has got it.
pub(super) fn choose_first_focus(scene: &mut Scene) -> bool {
    let mut focus = FocusState::take(scene);
    let first = if focus.node.is_none() { focus.candidates(scene).first().copied() } else { None };
    focus.node = focus.node.or(first);
    scene.state.put(focus);
    first.is_some()
}

impl FocusState {
    /// Takes it out of the scene's state, with the widgets listed and the focus on one that can have it.
    pub fn take(scene: &mut Scene) -> Box<Self> {
        let mut focus = scene.state.take::<Self>();
        focus.widgets.clear();
        focus.widgets.extend(scene.each::<Widget>().map(|(id, ..)| id));
        focus.node = focus.node.filter(|&id| takes_focus(scene, id));
        focus
    }

    /// The widgets that can have the focus, in the order of reading.
    fn candidates(&self, scene: &Scene) -> Vec<NodeId> {
        let mut all: Vec<_> = self.widgets.iter().copied().filter(|&id| takes_focus(scene, id)).collect();
        all.sort_by(|&a, &b| {
            place(scene, b).y.total_cmp(&place(scene, a).y).then(place(scene, a).x.total_cmp(&place(scene, b).x))
        });
        all
    }

    /// Moves a slider or the focus. Returns whether the direction meant anything.
    fn go(&mut self, scene: &Scene, way: Vec2, intents: &mut Vec<Intent>) -> bool {
        let Some(from) = self.node else { return false };
        if way.x != 0.0 && scene.part::<Widget>(from).is_some_and(|widget| widget.kind == WidgetKind::Slider) {
            intents.push(Intent { widget: from, change: WidgetChange::Nudge(way.x) });
            return true;
        }
        // The nearest ahead, or failing that the furthest behind.
        let cost = |id: NodeId| {
            let offset = place(scene, id) - place(scene, from);
            let (ahead, aside) = (offset.dot(way), offset.perp_dot(way).abs());
            (ahead.abs() > 0.5).then_some((ahead < 0.0, ahead + 2.0 * aside))
        };
        let costs = self.candidates(scene).into_iter().filter_map(|id| Some((cost(id)?, id)));
        let Some((_, next)) = costs.min_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))) else {
            return false;
        };
        self.node = Some(next);
        true
    }

    fn directions(&mut self, scene: &Scene, input: &mut Input, dt: f32, intents: &mut Vec<Intent>) {
        if let Some(held) = self.held.take().filter(|held| input.is_down(held.button)) {
            let wait = held.wait - dt;
            if wait > 0.0 {
                self.held = Some(HeldDirection { wait, ..held });
            } else if self.go(scene, held.way, intents) {
                self.held = Some(HeldDirection { wait: REPEAT_EVERY, ..held });
            }
        }
        for (way, key, [cross, stick]) in WAYS {
            for button in [key.into(), cross.into(), Button::Pad(stick)] {
                if input.pressed(button) && self.go(scene, way, intents) {
                    input.consume(button);
                    self.has_steered = true;
                    self.held = Some(HeldDirection { button, way, wait: REPEAT_AFTER });
                }
            }
        }
    }

    fn keys(&mut self, scene: &Scene, input: &mut Input, intents: &mut Vec<Intent>) {
        let Some(focused) = self.node else { return };
        if input.pressed(Key::Tab) {
            let all = self.candidates(scene);
            let step = if input.held(Key::ShiftLeft) || input.held(Key::ShiftRight) { all.len() - 1 } else { 1 };
            self.node = all.iter().position(|&id| id == focused).map(|at| all[(at + step) % all.len()]);
            input.consume(Key::Tab);
        }
        let is_pressable = scene.part::<Widget>(focused).is_some_and(|widget| widget.kind != WidgetKind::Slider);
        for button in PRESSES {
            if is_pressable && input.pressed(button) {
                intents.push(Intent { widget: focused, change: WidgetChange::Press });
                input.consume(button);
            }
        }
    }

    /// Returns whether the touch is on a widget.
    fn touch(&mut self, scene: &mut Scene, touch: Touch, intents: &mut Vec<Intent>) -> bool {
        let grab_of = |scene: &Scene, id| scene.part::<Widget>(id).and_then(|widget| widget.grab);
        let found = if touch.began {
            widget_at(scene, touch.start)
        } else {
            self.widgets.iter().copied().find(|&id| grab_of(scene, id).is_some_and(|grab| grab.touch == touch.id))
        };
        let Some(id) = found else { return false };
        let is_live = is_live(scene, id) && !touch.cancelled;
        let is_over = widget_at(scene, touch.position) == Some(id);
        let local = scene.screen_to_local(crate::view::Seen::directly(id), touch.position);
        if takes_focus(scene, id) {
            self.node = Some(id);
        }
        let Some((node, widget)) = scene.node_and_part_mut::<Widget>(id) else { return false };
        let is_slider = widget.kind == WidgetKind::Slider;
        widget.grab = (is_live && !touch.ended).then_some(Grab { touch: touch.id, is_down: is_over && !is_slider });
        let [from, to] = widget.track();
        let x = local.x - (0.5 - node.anchor.x) * widget.shown_size.x;
        // A press on a slider's text only gives it the focus.
        if is_slider && touch.began && x < from - widget.shown_size.y / 2.0 {
            widget.grab = None;
        } else if is_live && is_slider {
            intents.push(Intent { widget: id, change: WidgetChange::Set((x - from) / (to - from)) });
        } else if is_live && is_over && touch.ended {
            intents.push(Intent { widget: id, change: WidgetChange::Press });
        }
        true
    }

    fn pointers(&mut self, scene: &mut Scene, input: &mut Input, intents: &mut Vec<Intent>) {
        // A pointer that was already lying there when the menu came up does not take the focus.
        if let (Some(before), Some(now)) = (std::mem::replace(&mut self.pointer, input.pointer()), input.pointer())
            && before != now
        {
            self.node = widget_at(scene, now).filter(|&id| takes_focus(scene, id)).or(self.node);
        }
        for at in 0..input.touches.len() {
            let touch = input.touches[at];
            if self.touch(scene, touch, intents) {
                consume_touch(input, at);
            }
        }
        // A finger may have been lifted while another screen was on top.
        for &id in &self.widgets {
            let grab = scene.part::<Widget>(id).and_then(|widget| widget.grab);
            if grab.is_some_and(|grab| input.touches.iter().all(|touch| touch.id != grab.touch)) {
                scene.change(id, |widget: &mut Widget| widget.grab = None);
            }
        }
    }
}

fn consume_touch(input: &mut Input, at: usize) {
    input.touches[at].consumed = true;
    if input.touches[at].is_pointer {
        input.consume(Pointer::Primary);
    }
}

/// Keeps a tap on a widget that is not yet listening from reaching the game behind it.
fn swallow_touches(scene: &mut Scene, input: &mut Input) {
    for at in 0..input.touches.len() {
        if widget_at(scene, input.touches[at].start).is_some() {
            consume_touch(input, at);
        }
    }
}

/// Lets the widgets have the frame's input, and returns what it asks of them, in order.
///
/// A double tap or a double press must not work what its first half has only begun to bring up. So a scene that
/// `is_arriving` ignores pointers, and takes a press only from a player who has steered to the widget.
pub(crate) fn step(scene: &mut Scene, input: &mut Input, dt: f32, is_arriving: bool) -> Vec<Intent> {
    let mut focus = FocusState::take(scene);
    let mut intents = Vec::new();
    if !focus.widgets.is_empty() {
        if is_arriving {
            swallow_touches(scene, input);
        } else {
            focus.pointers(scene, input, &mut intents);
        }
        focus.directions(scene, input, dt, &mut intents);
        if !is_arriving || focus.has_steered {
            focus.keys(scene, input, &mut intents);
        }
    }
    focus.has_steered &= is_arriving && intents.is_empty();
    scene.state.put(focus);
    intents
}

/// # Focus
impl Scene {
    /// The [`Widget`] that keys and gamepads act on. At first it is the highest.
    pub fn focus(&self) -> Option<NodeId> {
        self.state.get::<FocusState>()?.node.filter(|&id| takes_focus(self, id))
    }

    /// Gives a widget the focus, if it can have it.
    pub fn set_focus(&mut self, id: NodeId) {
        let mut focus = self.state.take::<FocusState>();
        focus.node = Some(id);
        self.state.put(focus);
    }
}

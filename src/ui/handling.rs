//! What pointers, keys and gamepads do to widgets.

use glam::Vec2;

use super::{Widget, WidgetKind};
use crate::input::{Button, Input, Key, Pad, Pointer, Touch};
use crate::scene::Scene;
use crate::scene::action::OpaqueCallback;
use crate::scene::tree::{HUD, NodeId};

/// What a key moves a slider by.
const NOTCH: f32 = 0.1;
/// The seconds that a direction is held before it repeats, and between repeats.
const REPEAT: [f32; 2] = [0.4, 0.1];

const WAYS: [(Vec2, Key, [Pad; 2]); 4] = [
    (Vec2::Y, Key::Up, [Pad::Up, Pad::LeftStickUp]),
    (Vec2::NEG_Y, Key::Down, [Pad::Down, Pad::LeftStickDown]),
    (Vec2::NEG_X, Key::Left, [Pad::Left, Pad::LeftStickLeft]),
    (Vec2::X, Key::Right, [Pad::Right, Pad::LeftStickRight]),
];
const PRESSES: [Button; 4] =
    [Button::Key(Key::Enter), Button::Key(Key::NumpadEnter), Button::Key(Key::Space), Button::Pad(Pad::South)];

/// A callback that is due, with its widget and the value.
type Report = (NodeId, OpaqueCallback, f32);

/// Kept on a scene's HUD.
#[derive(Default)]
pub(super) struct FocusState {
    pub node: Option<NodeId>,
    pub widgets: Vec<NodeId>,
    pointer: Option<Vec2>,
    /// The direction that is held, and the seconds until it repeats.
    held: Option<(Button, Vec2, f32)>,
}

fn is_live(scene: &Scene, id: NodeId) -> bool {
    scene.part::<Widget>(id).is_some_and(|widget| widget.enabled)
        && scene
            .tree
            .lineage(id.index)
            .map(|index| scene.tree.node(index))
            .all(|node| node.visible && node.tint().w > 0.0)
}

fn takes_focus(scene: &Scene, id: NodeId) -> bool {
    is_live(scene, id) && scene.part::<Widget>(id).is_some_and(|widget| widget.focusable)
}

/// Where the middle of a widget is.
fn place(scene: &Scene, id: NodeId) -> Vec2 {
    scene.to_world(
        id,
        scene.part::<Widget>(id).map_or(Vec2::ZERO, |widget| (0.5 - scene[id].anchor) * widget.shown_size),
    )
}

impl FocusState {
    /// Takes it out of the scene, with the list of widgets filled in and the focus on one that can have it.
    pub fn take(scene: &mut Scene) -> Self {
        let mut focus: Self = scene.tree.parts.store_mut().remove(HUD).unwrap_or_default();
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

    pub fn choose_first(&mut self, scene: &Scene) {
        self.node = self.node.or_else(|| self.candidates(scene).first().copied());
    }

    /// Moves a slider or the focus. Returns whether the direction meant anything.
    fn go(&mut self, scene: &mut Scene, way: Vec2, reports: &mut Vec<Report>) -> bool {
        let Some((from, widget)) = self.node.and_then(|id| Some((id, scene.part::<Widget>(id)?))) else { return false };
        if widget.kind == WidgetKind::Slider && way.x != 0.0 {
            set(scene, from, (widget.value / NOTCH + way.x).round() * NOTCH, reports);
            return true;
        }
        // The nearest ahead, or failing that the furthest behind.
        let cost = |id: NodeId| {
            let offset = place(scene, id) - place(scene, from);
            let (ahead, aside) = (offset.dot(way), offset.perp_dot(way).abs());
            (ahead.abs() > 0.5).then_some((ahead < 0.0, ahead + 2.0 * aside))
        };
        let next = self.candidates(scene).into_iter().filter_map(|id| Some((cost(id)?, id)));
        next.min_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)))
            .map(|(_, id)| self.node = Some(id))
            .is_some()
    }

    fn keys(&mut self, scene: &mut Scene, input: &mut Input, dt: f32, reports: &mut Vec<Report>) {
        self.held =
            self.held.filter(|&(button, ..)| input.is_down(button)).map(|(button, way, wait)| (button, way, wait - dt));
        if let Some((button, way, ..=0.0)) = self.held {
            self.held = self.go(scene, way, reports).then_some((button, way, REPEAT[1]));
        }
        for (way, key, [cross, stick]) in WAYS {
            for button in [key.into(), cross.into(), Button::Pad(stick)] {
                if input.pressed(button) && self.go(scene, way, reports) {
                    input.consume(button);
                    self.held = Some((button, way, REPEAT[0]));
                }
            }
        }
        let Some(focused) = self.node else { return };
        if input.pressed(Key::Tab) {
            let (all, back) = (self.candidates(scene), input.held(Key::ShiftLeft) || input.held(Key::ShiftRight));
            self.node = all
                .iter()
                .position(|&id| id == focused)
                .map(|at| all[(at + if back { all.len() - 1 } else { 1 }) % all.len()]);
            input.consume(Key::Tab);
        }
        for button in PRESSES {
            if input.pressed(button) && press(scene, focused, reports) {
                input.consume(button);
            }
        }
    }

    /// Returns whether the touch is on a widget.
    fn touch(&mut self, scene: &mut Scene, touch: Touch, reports: &mut Vec<Report>) -> bool {
        let grabs = |id: &NodeId| {
            scene.part::<Widget>(*id).is_some_and(|widget| widget.grab.is_some_and(|(by, _)| by == touch.id))
        };
        let Some(id) = (if touch.began {
            scene.pick_with::<Widget>(touch.start)
        } else {
            self.widgets.iter().copied().find(grabs)
        }) else {
            return false;
        };
        let (live, over) =
            (is_live(scene, id) && !touch.cancelled, scene.pick_with::<Widget>(touch.position) == Some(id));
        let local = scene.screen_to_local(id.index, touch.position);
        self.node = Some(id).filter(|&id| takes_focus(scene, id)).or(self.node);
        let Some((node, widget)) = scene.node_and_part_mut::<Widget>(id) else { return false };
        widget.grab = (live && !touch.ended).then_some((touch.id, over && widget.kind != WidgetKind::Slider));
        let ([from, to], x) = (widget.track(), local.x - (0.5 - node.anchor.x) * widget.shown_size.x);
        // A press on a slider's text only gives it the focus.
        if widget.kind == WidgetKind::Slider && touch.began && x < from - widget.shown_size.y / 2.0 {
            widget.grab = None;
        } else if live && widget.kind == WidgetKind::Slider {
            set(scene, id, (x - from) / (to - from), reports);
        } else if live && over && touch.ended {
            press(scene, id, reports);
        }
        true
    }
}

fn set(scene: &mut Scene, id: NodeId, value: f32, reports: &mut Vec<Report>) {
    let value = value.clamp(0.0, 1.0);
    if let Some(widget) = scene.part_mut::<Widget>(id).filter(|widget| widget.value != value && !value.is_nan()) {
        widget.value = value;
        reports.push((id, widget.callback.clone(), value));
    }
}

/// Returns whether the widget is one that can be pressed.
fn press(scene: &mut Scene, id: NodeId, reports: &mut Vec<Report>) -> bool {
    match scene.part::<Widget>(id) {
        Some(widget) if widget.kind == WidgetKind::Button => reports.push((id, widget.callback.clone(), 1.0)),
        Some(widget) if widget.kind == WidgetKind::Toggle => set(scene, id, f32::from(widget.value < 0.5), reports),
        _ => return false,
    }
    true
}

/// Lets the widgets have the frame's input, and returns the callbacks that are due.
pub(crate) fn step(scene: &mut Scene, input: &mut Input, dt: f32) -> Vec<Report> {
    let (mut focus, mut reports) = (FocusState::take(scene), Vec::new());
    if !focus.widgets.is_empty() {
        // A pointer that was already lying there when the menu came up does not take the focus.
        if let (Some(before), Some(now)) = (std::mem::replace(&mut focus.pointer, input.pointer()), input.pointer())
            && before != now
        {
            focus.node = scene.pick_with::<Widget>(now).filter(|&id| takes_focus(scene, id)).or(focus.node);
        }
        for at in 0..input.touches.len() {
            let touch = input.touches[at];
            if focus.touch(scene, touch, &mut reports) {
                input.touches[at].consumed = true;
                if touch.is_pointer {
                    input.consume(Pointer::Primary);
                }
            }
        }
        focus.keys(scene, input, dt, &mut reports);
        // A finger may have been lifted while another screen was on top.
        for (_, _, widget) in scene.each_mut::<Widget>() {
            widget.grab.take_if(|(by, _)| input.touches.iter().all(|touch| touch.id != *by));
        }
    }
    focus.widgets.clear();
    scene.tree.parts.store_mut().insert(HUD, focus);
    reports
}

/// # Focus
impl Scene {
    /// The [`Widget`] that keys and gamepads act on. At first it is the highest.
    pub fn focus(&self) -> Option<NodeId> {
        self.tree.parts.get::<FocusState>(HUD)?.node.filter(|&id| takes_focus(self, id))
    }

    /// Gives a widget the focus, if it can have it.
    pub fn set_focus(&mut self, id: NodeId) {
        let focus = FocusState { node: Some(id), ..self.tree.parts.store_mut().remove(HUD).unwrap_or_default() };
        self.tree.parts.store_mut().insert(HUD, focus);
    }
}

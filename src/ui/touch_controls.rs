//! A stick and buttons on the screen, which fingers work as they would a gamepad.

use glam::{Affine2, Vec2};

use crate::base::color::Color;
use crate::base::geometry::Rect;
use crate::draw::{Image, Painter};
use crate::input::{Button, Input, Pad};
use crate::scene::Scene;
use crate::scene::tree::{Hooks, NodeId, Part, Placement, ROOT, Visual};
#[cfg(feature = "text")]
use crate::scene::visual::Label;
use crate::scene::visual::{Shape, Sprite};

/// How far from a control's middle a finger may land, in radii. Thumbs do not look where they go.
const REACH: f32 = 1.3;
/// The share of a stick's travel that counts as none.
const DEAD_ZONE: f32 = 0.15;
/// A stick's knob and its travel, as shares of its radius.
const KNOB: f32 = 0.45;
const TRAVEL: f32 = 0.7;

/// A stick or a button on the screen. It acts as the real thing would, so [`Input::direction`] and bindings need no change.
///
/// ```
/// # use multiplane::*;
/// # let mut scene = Scene::new((320.0, 180.0));
/// scene.add_child(scene.hud(), TouchControl::stick(26.0).with(Pinned::new((0.0, 0.0), 12.0)));
/// scene.add_child(scene.hud(), TouchControl::button(Pad::South, 20.0).with(Pinned::new((1.0, 0.0), 12.0)));
/// ```
///
/// It shows from the first touch of the screen, until a key or a gamepad is used. A finger that lands on it is hidden from the rest of
/// the game, and may slide from one button to another. Widgets and dialogs come first.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TouchControl {
    /// In points.
    pub radius: f32,
    /// Drawn in place of the plain disc.
    pub base: Option<Sprite>,
    /// Drawn in place of a stick's plain knob, or on the middle of a button.
    pub knob: Option<Sprite>,
    /// Drawn over that.
    #[cfg(feature = "text")]
    pub label: Option<Label>,
    /// Whether it shows with no touch screen too, and takes the mouse.
    pub always: bool,
    role: Role,
    state: State,
}

#[derive(Clone, Copy, Debug)]
enum Role {
    /// Left, right, down and up.
    Stick([Pad; 4]),
    Button(Button),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct State {
    is_shown: bool,
    /// While a finger has it: where that is from the middle, as a share of a stick's travel.
    push: Option<Vec2>,
}

impl Part for TouchControl {
    fn __hooks() -> Hooks<Self> {
        Hooks::visual()
    }
}

impl TouchControl {
    /// The left stick of gamepad 0.
    pub fn stick(radius: f32) -> Self {
        Self::new(Role::Stick([Pad::LeftStickLeft, Pad::LeftStickRight, Pad::LeftStickDown, Pad::LeftStickUp]), radius)
    }

    /// Its right stick.
    pub fn right_stick(radius: f32) -> Self {
        let directions = [Pad::RightStickLeft, Pad::RightStickRight, Pad::RightStickDown, Pad::RightStickUp];
        Self::new(Role::Stick(directions), radius)
    }

    /// A key, or a button of gamepad 0.
    pub fn button(button: impl Into<Button>, radius: f32) -> Self {
        Self::new(Role::Button(button.into()), radius)
    }

    fn new(role: Role, radius: f32) -> Self {
        Self {
            radius,
            base: None,
            knob: None,
            #[cfg(feature = "text")]
            label: None,
            always: false,
            role,
            state: State::default(),
        }
    }

    /// Sets [`base`](#structfield.base).
    pub fn base(self, base: Sprite) -> Self {
        Self { base: Some(base), ..self }
    }

    /// Sets [`knob`](#structfield.knob).
    pub fn knob(self, knob: Sprite) -> Self {
        Self { knob: Some(knob), ..self }
    }

    /// Gives it a [`label`](#structfield.label) of a size to suit.
    #[cfg(feature = "text")]
    pub fn label(self, text: impl Into<String>) -> Self {
        Self { label: Some(Label::new(text).font_size(0.9 * self.radius)), ..self }
    }

    /// Sets [`always`](#structfield.always).
    pub fn always(self, always: bool) -> Self {
        Self { always, ..self }
    }

    fn middle(&self, anchor: Vec2) -> Vec2 {
        (1.0 - 2.0 * anchor) * self.radius
    }

    /// Adds how far it has each of its buttons down.
    fn press(&self, pressed: &mut Vec<(Button, f32)>) {
        match (self.role, self.state.push) {
            (_, None) => {}
            (Role::Button(button), Some(_)) => pressed.push((button, 1.0)),
            (Role::Stick(directions), Some(push)) => {
                let push = push.normalize_or_zero() * ((push.length() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).max(0.0);
                let all = directions.map(Button::Pad).into_iter().zip([-push.x, push.x, -push.y, push.y]);
                pressed.extend(all.filter(|&(_, value)| value > 0.0));
            }
        }
    }
}

impl Visual for TouchControl {
    fn bounds(&self, anchor: Vec2) -> Option<Rect> {
        Some(Rect::centered(self.middle(anchor), Vec2::splat(2.0 * self.radius)))
    }

    fn covers(&self, anchor: Vec2, point: Vec2) -> bool {
        self.state.is_shown && point.distance(self.middle(anchor)) <= self.radius
    }

    fn each_image(&self, visit: &mut dyn FnMut(&Image)) {
        self.base.iter().chain(&self.knob).for_each(|sprite| sprite.each_image(visit));
    }

    fn draw(&self, at: &Placement, painter: &mut Painter) {
        if !self.state.is_shown {
            return;
        }
        let placed = |shift: Vec2| Placement {
            anchor: Vec2::splat(0.5),
            to_pixels: at.to_pixels * Affine2::from_translation(self.middle(at.anchor) + shift),
            tint: at.tint.with_w(at.tint.w * if self.state.push.is_some() { 1.0 } else { 0.7 }),
            ..*at
        };
        let disc = Shape::circle(self.radius).fill(Color::BLACK.with_alpha(0.35));
        let disc = disc.stroke(self.radius / 14.0, Color::WHITE.with_alpha(0.8));
        self.base.as_ref().map_or(&disc as &dyn Visual, |base| base).draw(&placed(Vec2::ZERO), painter);

        let is_stick = matches!(self.role, Role::Stick(_));
        let top = placed(self.state.push.filter(|_| is_stick).unwrap_or_default() * TRAVEL * self.radius);
        match &self.knob {
            Some(knob) => knob.draw(&top, painter),
            None if is_stick => {
                Shape::circle(KNOB * self.radius).fill(Color::WHITE.with_alpha(0.8)).draw(&top, painter)
            }
            None => {}
        }
        #[cfg(feature = "text")]
        if let Some(label) = &self.label {
            // The scene watches only the labels that are parts.
            label.doubt_layout();
            label.draw(&top, painter);
        }
    }
}

/// What the controls of a game are doing. It outlasts a screen, so that what one was holding is let go.
#[derive(Default)]
pub(crate) struct TouchControls {
    /// Each finger that landed on a control, with that.
    fingers: Vec<(u64, NodeId)>,
    /// What they hold down, and what they did a frame ago.
    pressed: Vec<(Button, f32)>,
    was_pressed: Vec<(Button, f32)>,
    /// A buffer.
    controls: Vec<NodeId>,
}

impl TouchControls {
    /// Call once a frame, when the widgets have taken their input.
    pub fn step(&mut self, scene: &mut Scene, input: &mut Input) {
        self.controls.clear();
        self.controls.extend(scene.each::<TouchControl>().map(|(id, ..)| id));
        self.take_fingers(scene, input);
        std::mem::swap(&mut self.pressed, &mut self.was_pressed);
        self.pressed.clear();
        for &id in &self.controls {
            let state = State { is_shown: is_shown(scene, id, input), push: self.push(scene, id, input) };
            if scene.part::<TouchControl>(id).is_some_and(|control| control.state != state) {
                scene.change(id, |control: &mut TouchControl| control.state = state);
            }
            scene.part::<TouchControl>(id).into_iter().for_each(|control| control.press(&mut self.pressed));
        }
        let is_let_go = |&&(button, _): &&(Button, f32)| self.pressed.iter().all(|&(other, _)| other != button);
        self.was_pressed.iter().filter(is_let_go).for_each(|&(button, _)| input.set(button, 0.0, 0));
        self.pressed.iter().for_each(|&(button, value)| input.set(button, value, 0));
    }

    fn take_fingers(&mut self, scene: &Scene, input: &mut Input) {
        self.fingers.retain(|&(finger, _)| input.touches.iter().any(|it| it.id == finger && !it.began && !it.ended));
        for at in 0..input.touches.len() {
            let touch = input.touches[at];
            if touch.began
                && !touch.consumed
                && let Some(control) = self.nearest(scene, touch.start, input)
            {
                input.consume_touch(at);
                self.fingers.push((touch.id, control));
            }
        }
    }

    /// The control that a point of the screen is nearest to, of those within reach.
    fn nearest(&self, scene: &Scene, point: Vec2, input: &Input) -> Option<NodeId> {
        let shown = self.controls.iter().filter(|&&id| is_shown(scene, id, input));
        let distances = shown.filter_map(|&id| Some((id, from_middle(scene, id, point)?.length())));
        distances.filter(|&(_, radii)| radii <= REACH).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(id, _)| id)
    }

    /// A stick keeps the finger that landed on it, wherever that goes. A button has whichever is over it, of those that landed
    /// on any button.
    fn push(&self, scene: &Scene, id: NodeId, input: &Input) -> Option<Vec2> {
        let is_stick = |id| scene.part::<TouchControl>(id).is_some_and(|it| matches!(it.role, Role::Stick(_)));
        self.fingers.iter().find_map(|&(finger, first)| {
            let touch = input.touches.iter().rfind(|touch| touch.id == finger && !touch.cancelled)?;
            let has_it = match is_stick(first) {
                true => first == id && is_shown(scene, id, input),
                false => !is_stick(id) && self.nearest(scene, touch.position, input) == Some(id),
            };
            let push = from_middle(scene, id, touch.position).filter(|_| has_it)?;
            Some((push / TRAVEL).clamp_length_max(1.0))
        })
    }
}

fn is_shown(scene: &Scene, id: NodeId, input: &Input) -> bool {
    let is_wanted = input.uses_touch() || scene.part::<TouchControl>(id).is_some_and(|control| control.always);
    is_wanted && scene.tree.lineage(id.index).all(|index| scene.tree.node(index).visible)
}

/// Where a point of the screen is from a control's middle, in radii.
fn from_middle(scene: &Scene, id: NodeId, point: Vec2) -> Option<Vec2> {
    let control = scene.part::<TouchControl>(id)?;
    let point = if scene.tree.root_of(id.index) == ROOT { scene.camera.to_world(point) } else { point };
    Some((scene.to_local(id, point) - control.middle(scene[id].anchor)) / control.radius).filter(|it| it.is_finite())
}

//! The view onto the world.

use glam::{Mat2, Vec2};

use crate::base::geometry::{Rect, sin_cos};
use crate::base::random::Random;
use crate::scene::tree::{Layers, NodeId};

/// What part of the world is in view. [`Plane`](crate::Plane)s follow it at their ratios, and the HUD ignores it.
///
/// ```
/// # use multiplane::prelude::*;
/// # let mut scene = Scene::new((320.0, 180.0));
/// # let hero = scene.add(Node::new());
/// scene.camera.follow = Some(hero);
/// scene.camera.dead_zone = vec2(40.0, 60.0);
/// scene.camera.smoothing = 0.1;
/// scene.camera.bounds = Some(Rect::new((0.0, 0.0), (2000.0, 400.0)));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// The point of the world at the middle of the screen. At first, that is half the design size.
    pub position: Vec2,
    /// How much larger the world looks. Default 1.
    pub zoom: f32,
    /// Degrees clockwise. The world seems to turn the other way.
    pub rotation: f32,
    /// The node to keep in view, at the end of each frame. Coming from none, the camera starts right on it.
    pub follow: Option<NodeId>,
    /// From that node to the point that is followed, to look ahead of it.
    pub offset: Vec2,
    /// The size of the rectangle, around the middle of the view, in which that point moves without the camera.
    pub dead_zone: Vec2,
    /// The seconds that the camera takes to go half of the way. Default 0.
    pub smoothing: f32,
    /// What the view is kept inside, at the end of each frame. Where it is smaller than the view, it is centred.
    pub bounds: Option<Rect>,
    /// Whether a [`shake`](Self::shake) is kept inside `bounds` too, so that it never shows what is beyond. Default false.
    pub shakes_in_bounds: bool,
    /// It draws what is on any of these. Default layer 0.
    pub layers: Layers,
    size: Vec2,
    /// How many points of the screen the window shows.
    pub(crate) visible: Vec2,
    /// The way back to where the last fixed step found it, and the share of that which is still shown.
    way_back: Vec2,
    lag: f32,
    /// Where the fixed step that is running found it, unless it has been cut since.
    step_start: Option<Vec2>,
    /// How far the view is shown from `position`, to stay in bounds in a window that was resized while it was held.
    refit: Vec2,
    following: bool,
    shake: CameraShake,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct CameraShake {
    /// In points of the screen, at its start.
    strength: f32,
    seconds: f32,
    age: f32,
    /// How far it has moved the view, in the world.
    offset: Vec2,
}

impl CameraShake {
    fn strength_now(&self) -> f32 {
        if self.age < self.seconds { self.strength * (1.0 - self.age / self.seconds) } else { 0.0 }
    }

    fn step(&mut self, dt: f32, zoom: f32) {
        self.age += dt;
        // A new direction thirty times a second, whatever the frame rate.
        let beats = self.age * 30.0;
        let toward = |beat: u64| Random::new(beat).direction();
        let way = toward(beats as u64).lerp(toward((beats as u64).wrapping_add(1)), beats.fract());
        self.offset = if self.strength_now() > 0.0 { way * self.strength_now() / zoom } else { Vec2::ZERO };
    }
}

/// Where a whole scene is on the screen, as a transition moves it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct ScreenPlacement {
    /// In shares of the screen's size, with y up.
    pub shift: Vec2,
    /// About the middle. At 0 the scene is not drawn.
    pub zoom: f32,
}

impl ScreenPlacement {
    pub const WHOLE: Self = Self { shift: Vec2::ZERO, zoom: 1.0 };
    pub const HIDDEN: Self = Self { shift: Vec2::ZERO, zoom: 0.0 };
}

impl Camera {
    pub(crate) fn new(size: Vec2) -> Self {
        Self {
            position: size / 2.0,
            zoom: 1.0,
            rotation: 0.0,
            follow: None,
            offset: Vec2::ZERO,
            dead_zone: Vec2::ZERO,
            smoothing: 0.0,
            bounds: None,
            shakes_in_bounds: false,
            layers: Layers::default(),
            step_start: None,
            size,
            visible: size,
            way_back: Vec2::ZERO,
            lag: 0.0,
            refit: Vec2::ZERO,
            following: false,
            shake: CameraShake::default(),
        }
    }

    /// Shakes the view by up to so many points of the screen, dying away over some seconds. It leaves `position` alone,
    /// and does not cut a stronger shake short.
    pub fn shake(&mut self, strength: f32, seconds: f32) {
        if strength >= self.shake.strength_now() && strength.is_finite() && seconds > 0.0 {
            self.shake = CameraShake { strength, seconds, age: 0.0, offset: self.shake.offset };
        }
    }

    /// Makes what has been done to the camera a cut: it is not shown on its way from where the last fixed step found it,
    /// and it jumps to the node that it follows, whatever its smoothing and dead zone.
    pub fn cut(&mut self) {
        self.way_back = Vec2::ZERO;
        self.step_start = None;
        self.following = false;
    }

    pub(crate) fn begin_fixed_step(&mut self) {
        self.lag = 0.0;
        self.step_start = Some(self.position);
    }

    pub(crate) fn end_fixed_step(&mut self) {
        let way_back = self.step_start.take().map(|start| start - self.position);
        self.way_back = way_back.filter(|way| way.is_finite()).unwrap_or_default();
    }

    /// The share of the last fixed step that is not to be shown yet.
    pub(crate) fn set_lag(&mut self, lag: f32) {
        self.lag = lag;
    }

    pub(super) fn screen_size(&self) -> Vec2 {
        self.size
    }

    pub(super) fn resize(&mut self, size: Vec2) {
        (self.size, self.visible) = (size, size);
    }

    /// The point of the world that is drawn at the middle of the screen.
    pub(crate) fn eye(&self) -> Vec2 {
        self.position + self.refit + self.way_back * self.lag + self.shake.offset
    }

    /// From distances in the world to distances on the screen.
    pub(crate) fn matrix(&self) -> Mat2 {
        let (sin, cos) = sin_cos(self.rotation);
        Mat2::from_cols_array(&[cos, sin, -sin, cos]) * self.zoom
    }

    /// Where a point of the world shows, in design points from the bottom-left of the screen.
    pub fn to_screen(&self, point: impl Into<Vec2>) -> Vec2 {
        self.matrix() * (point.into() - self.eye()) + self.size / 2.0
    }

    /// What point of the world shows at a point of the screen, such as the pointer's.
    pub fn to_world(&self, point: impl Into<Vec2>) -> Vec2 {
        self.matrix().inverse() * (point.into() - self.size / 2.0) + self.eye()
    }

    /// The upright rectangle of the world around all that is in view.
    pub fn view(&self) -> Rect {
        let to_world = glam::Affine2 { matrix2: self.matrix().inverse(), translation: self.eye() };
        Rect::centered(Vec2::ZERO, self.visible).transformed(&to_world)
    }

    pub(super) fn step(&mut self, target: Option<Vec2>, dt: f32) {
        let target = target.map(|target| target + self.offset).filter(|target| target.is_finite());
        match (target, std::mem::replace(&mut self.following, target.is_some())) {
            (Some(target), true) => {
                let half = self.dead_zone.abs() / 2.0;
                let goal = self.position.max(target - half).min(target + half);
                self.position =
                    if self.smoothing > 0.0 { goal.lerp(self.position, (-dt / self.smoothing).exp2()) } else { goal };
            }
            (target, _) => self.position = target.unwrap_or(self.position),
        }
        self.position = self.in_bounds(self.position);
        self.refit = Vec2::ZERO;
        self.shake.step(dt, self.zoom);
        if self.shakes_in_bounds {
            self.shake.offset = self.in_bounds(self.position + self.shake.offset) - self.position;
        }
    }

    /// Fits the view of a scene that is not running to a new window. The game finds `position` as it left it.
    pub(crate) fn refit(&mut self, visible: Vec2) {
        self.visible = visible;
        self.refit = self.in_bounds(self.position) - self.position;
    }

    /// The nearest middle of the view that keeps it in bounds.
    fn in_bounds(&self, middle: Vec2) -> Vec2 {
        let Some(bounds) = self.bounds else { return middle };
        let room = ((bounds.size() - self.view().size()) / 2.0).max(Vec2::ZERO);
        middle.max(bounds.center() - room).min(bounds.center() + room)
    }
}

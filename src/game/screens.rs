//! Asking for another screen.

use glam::Vec2;

use super::{Context, RunningScreen, Screen};
use crate::base::color::Color;
use crate::base::error::GameResult;

pub(crate) type SetUp<'a> = Box<dyn FnOnce(&mut Context) -> GameResult<RunningScreen> + 'a>;

pub(crate) enum ScreenChange {
    Push(SetUp<'static>),
    Overlay(SetUp<'static>),
    Replace(SetUp<'static>),
    ReplaceAll(SetUp<'static>),
    Pop,
}

/// How one screen gives way to another. The new one runs meanwhile, and the old is a still picture.
#[derive(Clone, Debug)]
pub struct Transition {
    pub(crate) seconds: f32,
    pub(crate) kind: TransitionKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum TransitionKind {
    Fade(Color),
    CrossFade,
    Slide(Vec2),
    Zoom,
}

impl Transition {
    /// Out to black, and in again.
    pub fn fade(seconds: f32) -> Self {
        Self::fade_through(seconds, Color::BLACK)
    }

    /// Out to a colour, and in again.
    pub fn fade_through(seconds: f32, color: Color) -> Self {
        Self { seconds, kind: TransitionKind::Fade(color) }
    }

    /// Straight from the one picture to the other.
    pub fn cross_fade(seconds: f32) -> Self {
        Self { seconds, kind: TransitionKind::CrossFade }
    }

    /// The new screen pushes the old one out. Both move in a direction, such as `Vec2::NEG_X`, taken to the nearest axis.
    pub fn slide(seconds: f32, direction: impl Into<Vec2>) -> Self {
        let direction: Vec2 = direction.into();
        let axis = if direction.y.abs() > direction.x.abs() { Vec2::Y } else { Vec2::X };
        Self { seconds, kind: TransitionKind::Slide(axis * 1f32.copysign(direction.dot(axis))) }
    }

    /// The new screen grows from the middle of the old.
    pub fn zoom(seconds: f32) -> Self {
        Self { seconds, kind: TransitionKind::Zoom }
    }
}

fn boxed<S: Screen>(set_up: impl FnOnce(&mut Context) -> GameResult<S> + 'static) -> SetUp<'static> {
    Box::new(|cx| set_up(cx).map(RunningScreen::new))
}

/// # Screens
///
/// Screens form a stack, and only the top one runs. These take effect at the end of the frame, in order. A new screen's
/// `set_up` is called then, with an empty scene in [`scene`](Self::scene).
///
/// ```
/// # use multiplane::prelude::*;
/// fn level(cx: &mut Context) -> GameResult { Ok(()) }
///
/// fn start(cx: &mut Context) {
///     cx.transition(Transition::fade(0.5)).replace(level);
/// }
/// ```
impl Context {
    /// Puts a screen on top. The one beneath waits, unseen.
    pub fn push<S: Screen>(&mut self, set_up: impl FnOnce(&mut Self) -> GameResult<S> + 'static) {
        self.changes.push(ScreenChange::Push(boxed(set_up)));
    }

    /// Puts a screen on top, with no background. The one beneath is drawn, but frozen.
    pub fn overlay<S: Screen>(&mut self, set_up: impl FnOnce(&mut Self) -> GameResult<S> + 'static) {
        self.changes.push(ScreenChange::Overlay(boxed(set_up)));
    }

    /// Puts a screen in the place of the top one.
    pub fn replace<S: Screen>(&mut self, set_up: impl FnOnce(&mut Self) -> GameResult<S> + 'static) {
        self.changes.push(ScreenChange::Replace(boxed(set_up)));
    }

    /// Puts a screen in the place of them all, as for "Quit to title" in a pause menu.
    pub fn replace_all<S: Screen>(&mut self, set_up: impl FnOnce(&mut Self) -> GameResult<S> + 'static) {
        self.changes.push(ScreenChange::ReplaceAll(boxed(set_up)));
    }

    /// Takes the top screen off. If it is the only one, the game quits.
    pub fn pop(&mut self) {
        self.changes.push(ScreenChange::Pop);
    }

    /// Sets how this frame's changes of screen are shown. Otherwise they are cuts.
    pub fn transition(&mut self, transition: Transition) -> &mut Self {
        self.transition = Some(transition);
        self
    }
}

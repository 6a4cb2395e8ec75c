//! Actions that change a property from one value to another. When two write the same one, the later started wins.

use glam::{Vec2, Vec3};

use crate::base::color::Color;
use crate::scene::action::spec::ByOrTo::{By, To};
use crate::scene::action::{Action, Leaf};

/// Does nothing for a while.
#[derive(Clone, Copy, Debug)]
#[must_use = "an action does nothing until it is run"]
pub struct Delay {
    duration: f32,
}

impl Delay {
    /// Waits `duration` seconds, which may be infinite.
    pub fn new(duration: f32) -> Self {
        Self { duration }
    }

    /// The same delay.
    pub fn reverse(&self) -> Self {
        *self
    }
}

action!(Delay, |this| Action::leaf(this.duration, Leaf::Delay));

/// Turns by an angle.
#[derive(Clone, Copy, Debug)]
#[must_use = "an action does nothing until it is run"]
pub struct RotateBy {
    duration: f32,
    degrees: f32,
}

impl RotateBy {
    /// Positive `degrees` are clockwise, and may be more than a full turn.
    pub fn new(duration: f32, degrees: f32) -> Self {
        Self { duration, degrees }
    }

    /// The action that retraces this one.
    pub fn reverse(&self) -> Self {
        Self { degrees: -self.degrees, ..*self }
    }
}

action!(RotateBy, |this| Action::leaf(this.duration, Leaf::Rotate(By, this.degrees)));

/// Turns the short way round to face an angle. The rotation ends up equal to it, give or take whole turns.
#[derive(Clone, Copy, Debug)]
#[must_use = "an action does nothing until it is run"]
pub struct RotateTo {
    duration: f32,
    degrees: f32,
}

impl RotateTo {
    /// `degrees` are clockwise.
    pub fn new(duration: f32, degrees: f32) -> Self {
        Self { duration, degrees }
    }
}

action!(RotateTo, |this| Action::leaf(this.duration, Leaf::Rotate(To, this.degrees)));

/// Multiplies the scale.
#[derive(Clone, Copy, Debug)]
#[must_use = "an action does nothing until it is run"]
pub struct ScaleBy {
    duration: f32,
    factor: Vec2,
    undo: bool,
}

impl ScaleBy {
    /// The same `factor` on both axes.
    pub fn new(duration: f32, factor: f32) -> Self {
        Self { duration, factor: Vec2::splat(factor), undo: false }
    }

    /// A factor for each axis.
    pub fn xy(duration: f32, factor: impl Into<Vec2>) -> Self {
        Self { duration, factor: factor.into(), undo: false }
    }

    /// The action that divides by the factor. For a factor of 0, it is refused when it is run.
    pub fn reverse(&self) -> Self {
        Self { undo: !self.undo, ..*self }
    }
}

action!(ScaleBy, |this| Action::leaf(
    this.duration,
    if this.undo { Leaf::Unscale(this.factor) } else { Leaf::Scale(By, this.factor) }
));

/// Changes the scale to a value.
#[derive(Clone, Copy, Debug)]
#[must_use = "an action does nothing until it is run"]
pub struct ScaleTo {
    duration: f32,
    scale: Vec2,
}

impl ScaleTo {
    /// The same `scale` on both axes.
    pub fn new(duration: f32, scale: f32) -> Self {
        Self { duration, scale: Vec2::splat(scale) }
    }

    /// A scale for each axis.
    pub fn xy(duration: f32, scale: impl Into<Vec2>) -> Self {
        Self { duration, scale: scale.into() }
    }
}

action!(ScaleTo, |this| Action::leaf(this.duration, Leaf::Scale(To, this.scale)));

/// Adds to the skew.
#[derive(Clone, Copy, Debug)]
#[must_use = "an action does nothing until it is run"]
pub struct SkewBy {
    duration: f32,
    degrees: Vec2,
}

impl SkewBy {
    /// `degrees` are as in [`Node::skew`](crate::Node::skew).
    pub fn new(duration: f32, degrees: impl Into<Vec2>) -> Self {
        Self { duration, degrees: degrees.into() }
    }

    /// The action that retraces this one.
    pub fn reverse(&self) -> Self {
        Self { degrees: -self.degrees, ..*self }
    }
}

action!(SkewBy, |this| Action::leaf(this.duration, Leaf::Skew(By, this.degrees)));

/// Changes the skew to a value.
#[derive(Clone, Copy, Debug)]
#[must_use = "an action does nothing until it is run"]
pub struct SkewTo {
    duration: f32,
    degrees: Vec2,
}

impl SkewTo {
    /// `degrees` are as in [`Node::skew`](crate::Node::skew).
    pub fn new(duration: f32, degrees: impl Into<Vec2>) -> Self {
        Self { duration, degrees: degrees.into() }
    }
}

action!(SkewTo, |this| Action::leaf(this.duration, Leaf::Skew(To, this.degrees)));

/// Adds to the red, green and blue of the tint, which stay within 0 to 1.
#[derive(Clone, Copy, Debug)]
#[must_use = "an action does nothing until it is run"]
pub struct TintBy {
    duration: f32,
    amount: Vec3,
}

impl TintBy {
    /// The amounts may be negative.
    pub fn new(duration: f32, red: f32, green: f32, blue: f32) -> Self {
        Self { duration, amount: Vec3::new(red, green, blue) }
    }

    /// The action that retraces this one.
    pub fn reverse(&self) -> Self {
        Self { amount: -self.amount, ..*self }
    }
}

action!(TintBy, |this| Action::leaf(this.duration, Leaf::Tint(By, this.amount)));

/// Changes the red, green and blue of the tint to those of a colour.
#[derive(Clone, Copy, Debug)]
#[must_use = "an action does nothing until it is run"]
pub struct TintTo {
    duration: f32,
    rgb: Vec3,
}

impl TintTo {
    /// The alpha of `color` is ignored: fade for that.
    pub fn new(duration: f32, color: Color) -> Self {
        Self { duration, rgb: color.to_vec4().truncate() }
    }
}

action!(TintTo, |this| Action::leaf(this.duration, Leaf::Tint(To, this.rgb)));

/// Changes the opacity to a value.
#[derive(Clone, Copy, Debug)]
#[must_use = "an action does nothing until it is run"]
pub struct FadeTo {
    duration: f32,
    opacity: f32,
}

impl FadeTo {
    /// `opacity` is from 0 to 1.
    pub fn new(duration: f32, opacity: f32) -> Self {
        Self { duration, opacity }
    }
}

action!(FadeTo, |this| Action::leaf(this.duration, Leaf::FadeTo(this.opacity)));

/// Changes the opacity to 1.
#[derive(Clone, Copy, Debug)]
#[must_use = "an action does nothing until it is run"]
pub struct FadeIn {
    duration: f32,
}

impl FadeIn {
    /// Starts from the opacity that the node has.
    pub fn new(duration: f32) -> Self {
        Self { duration }
    }

    /// The opposite fade.
    pub fn reverse(&self) -> FadeOut {
        FadeOut::new(self.duration)
    }
}

action!(FadeIn, |this| Action::leaf(this.duration, Leaf::FadeIn));

/// Changes the opacity to 0.
#[derive(Clone, Copy, Debug)]
#[must_use = "an action does nothing until it is run"]
pub struct FadeOut {
    duration: f32,
}

impl FadeOut {
    /// Starts from the opacity that the node has.
    pub fn new(duration: f32) -> Self {
        Self { duration }
    }

    /// The opposite fade.
    pub fn reverse(&self) -> FadeIn {
        FadeIn::new(self.duration)
    }
}

action!(FadeOut, |this| Action::leaf(this.duration, Leaf::FadeOut));

/// Hides and shows the node by turns, and then leaves it as visible as it was, even if stopped half way.
#[derive(Clone, Copy, Debug)]
#[must_use = "an action does nothing until it is run"]
pub struct Blink {
    duration: f32,
    times: u32,
}

impl Blink {
    /// Each of the `times` blinks starts hidden.
    pub fn new(duration: f32, times: u32) -> Self {
        Self { duration, times }
    }

    /// The same blink.
    pub fn reverse(&self) -> Self {
        *self
    }
}

action!(Blink, |this| Action::leaf(this.duration, Leaf::Blink(this.times)));

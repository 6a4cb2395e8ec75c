//! How one screen gives way to another.

use std::sync::Arc;

use glam::Vec2;

use super::Context;
use crate::base::color::Color;
use crate::base::error::Error;
use crate::draw::{Image, Material, Reveal};
use crate::scene::action::Curve;

/// An ease is kept as its values at so many steps, as a curve of the game's own could not go between threads.
const EASE_STEPS: usize = 512;

/// How one screen gives way to another. The new one runs meanwhile, and the old is a still picture.
#[derive(Clone, Debug)]
pub struct Transition {
    pub(crate) seconds: f32,
    pub(crate) kind: TransitionKind,
    ease: Option<Ease>,
}

#[derive(Clone)]
struct Ease(Arc<[f32]>);

impl std::fmt::Debug for Ease {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Ease")
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum TransitionKind {
    Fade(Color),
    CrossFade,
    Slide(Vec2),
    Zoom,
    Reveal(Reveal),
}

impl Transition {
    fn of(seconds: f32, kind: TransitionKind) -> Self {
        Self { seconds, kind, ease: None }
    }

    /// Out to black, and in again.
    pub fn fade(seconds: f32) -> Self {
        Self::fade_through(seconds, Color::BLACK)
    }

    /// Out to a colour, and in again.
    pub fn fade_through(seconds: f32, color: Color) -> Self {
        Self::of(seconds, TransitionKind::Fade(color))
    }

    /// Straight from the one picture to the other.
    pub fn cross_fade(seconds: f32) -> Self {
        Self::of(seconds, TransitionKind::CrossFade)
    }

    /// The new screen pushes the old one out. Both move in a direction, such as `Vec2::NEG_X`, taken to the nearest axis.
    pub fn slide(seconds: f32, direction: impl Into<Vec2>) -> Self {
        let direction: Vec2 = direction.into();
        let axis = if direction.y.abs() > direction.x.abs() { Vec2::Y } else { Vec2::X };
        Self::of(seconds, TransitionKind::Slide(axis * 1f32.copysign(direction.dot(axis))))
    }

    /// The new screen grows from the middle of the old.
    pub fn zoom(seconds: f32) -> Self {
        Self::of(seconds, TransitionKind::Zoom)
    }

    /// An edge crosses the screen in a direction, with the new screen behind it.
    pub fn wipe(seconds: f32, direction: impl Into<Vec2>) -> Self {
        Self::of(seconds, TransitionKind::Reveal(Reveal::Wipe(direction.into().normalize_or(Vec2::X))))
    }

    /// The new screen shows in a circle that grows from the middle.
    pub fn iris(seconds: f32) -> Self {
        Self::of(seconds, TransitionKind::Reveal(Reveal::Iris))
    }

    /// The new screen shows in patches, which grow until they meet.
    pub fn dissolve(seconds: f32) -> Self {
        Self::of(seconds, TransitionKind::Reveal(Reveal::Dissolve))
    }

    /// The old screen turns over like a card, with the new on its back.
    pub fn flip(seconds: f32) -> Self {
        Self::of(seconds, TransitionKind::Reveal(Reveal::Flip))
    }

    /// The old screen curls away like a page, from its bottom-right corner.
    pub fn page_turn(seconds: f32) -> Self {
        Self::of(seconds, TransitionKind::Reveal(Reveal::PageTurn))
    }

    /// Sets its pace. Otherwise the fades and the dissolve are steady, and the rest follow [`Curve::SineInOut`]. A curve
    /// that overshoots is held between 0 and 1.
    #[must_use]
    pub fn ease(self, curve: Curve) -> Self {
        let values = (0..=EASE_STEPS).map(|step| curve.at(step as f32 / EASE_STEPS as f32).clamp(0.0, 1.0));
        Self { ease: Some(Ease(values.collect())), ..self }
    }

    /// How far it has got, at a share of its time.
    pub(crate) fn progress(&self, share: f32) -> f32 {
        let Some(Ease(values)) = &self.ease else {
            let is_steady = matches!(
                self.kind,
                TransitionKind::Fade(_) | TransitionKind::CrossFade | TransitionKind::Reveal(Reveal::Dissolve)
            );
            return if is_steady { share } else { Curve::SineInOut.at(share) };
        };
        let place = share.clamp(0.0, 1.0) * EASE_STEPS as f32;
        let step = (place as usize).min(EASE_STEPS - 1);
        values[step] + (values[step + 1] - values[step]) * (place - step as f32)
    }
}

/// A transition that has been asked for, with its material if it is the game's own.
pub(crate) struct PendingTransition {
    pub transition: Transition,
    pub material: Option<Material>,
}

/// # Transitions
impl Context {
    /// Sets how this frame's changes of screen are shown. Otherwise they are cuts.
    pub fn transition(&mut self, transition: Transition) -> &mut Self {
        self.transition = Some(PendingTransition { transition, material: None });
        self
    }

    /// Shows this frame's changes of screen through a material, which covers the screen. The engine sets its parameters
    /// `leaving` and `arriving`, which are pictures, and `progress`, which goes from 0 to 1 along the curve.
    ///
    /// ```
    /// # use multiplane::{Material, prelude::*};
    /// # fn level(cx: &mut Context) -> GameResult { Ok(()) }
    /// fn start(cx: &mut Context) -> GameResult {
    ///     let blinds = Material::from_wgsl(
    ///         "blinds",
    ///         "struct Params { leaving: Picture, arriving: Picture, progress: f32 }
    ///          fn fragment(in: Fragment, p: Params) -> vec4f {
    ///              return select(sample(p.leaving, in.uv), sample(p.arriving, in.uv), fract(in.uv.x * 8.0) < p.progress);
    ///          }",
    ///     )?;
    ///     cx.custom_transition(0.6, blinds, Curve::SineInOut)?.replace(level);
    ///     Ok(())
    /// }
    /// ```
    ///
    /// # Errors
    /// [`Error::NoSuchName`] or [`Error::BadValue`] if it lacks one of the three, or has it as another type.
    pub fn custom_transition(&mut self, seconds: f32, material: Material, curve: Curve) -> Result<&mut Self, Error> {
        let material = material.param("progress", 0.0)?;
        material.check::<Image>("leaving")?;
        material.check::<Image>("arriving")?;
        // It is a cross-fade if a reload takes the progress away.
        self.transition = Some(PendingTransition {
            transition: Transition::cross_fade(seconds).ease(curve),
            material: Some(material),
        });
        Ok(self)
    }

    /// Whether a transition is running, or has been asked for in this frame.
    pub fn is_in_transition(&self) -> bool {
        self.is_transition_running || self.transition.as_ref().is_some_and(|pending| pending.transition.seconds > 0.0)
    }
}

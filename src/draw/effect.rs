//! What can be done to the picture of a subtree.

use glam::{Mat3, Vec2, Vec3};

use super::Material;
use crate::base::color::Color;

/// One step of an [`Effects`](crate::Effects) list, or of [`Context::effects`](crate::Context::effects).
///
/// Lengths are points, scaled as the node is but never turned. No effect reaches further than 1,024 pixels.
///
/// ```
/// # use multiplane::{Effect, Effects, prelude::*};
/// let sticker = Effects::new([Effect::outline(3.0, Color::WHITE), Effect::shadow((2.0, -4.0), 3.0, Color::BLACK)]);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Effect {
    /// How much of it there is, to tween. At 0 it is skipped. Default 1.
    pub amount: f32,
    pub(super) kind: EffectKind,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum EffectKind {
    Blur { sigma: f32 },
    Bloom { threshold: f32, sigma: f32 },
    Outline { width: f32, color: Color },
    Shadow { offset: Vec2, sigma: f32, color: Color },
    Recolor { matrix: Mat3, offset: Vec3 },
    Warp { warp: Warp, center: Vec2, strength: f32, length: f32, speed: f32 },
    Material(Material),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Warp {
    Waves,
    Ripple,
    Twirl,
    Lens,
}

impl Effect {
    fn of(kind: EffectKind) -> Self {
        Self { amount: 1.0, kind }
    }

    /// A Gaussian blur, which reaches about three times `sigma`. The amount multiplies that.
    pub fn blur(sigma: f32) -> Self {
        Self::of(EffectKind::Blur { sigma })
    }

    /// Adds a blurred copy of what is brighter than a threshold from 0 to 1. The amount, up to 4, multiplies the glow.
    pub fn bloom(threshold: f32, sigma: f32) -> Self {
        Self::of(EffectKind::Bloom { threshold, sigma })
    }

    /// A line round the outside. The amount multiplies its width.
    pub fn outline(width: f32, color: Color) -> Self {
        Self::of(EffectKind::Outline { width, color })
    }

    /// A blurred copy of one colour, behind. With no offset it is a glow. The amount multiplies its opacity.
    pub fn shadow(offset: impl Into<Vec2>, sigma: f32, color: Color) -> Self {
        Self::of(EffectKind::Shadow { offset: offset.into(), sigma, color })
    }

    /// Makes each colour `matrix * rgb + offset`. The amount is the share of the way to that.
    pub fn recolor(matrix: Mat3, offset: Vec3) -> Self {
        Self::of(EffectKind::Recolor { matrix, offset })
    }

    /// Makes colours grey at 0, leaves them at 1, and makes them more vivid above that.
    pub fn saturate(level: f32) -> Self {
        let grey = Mat3::from_cols(Vec3::splat(0.2126), Vec3::splat(0.7152), Vec3::splat(0.0722));
        Self::recolor(grey * (1.0 - level) + Mat3::IDENTITY * level, Vec3::ZERO)
    }

    /// Shades the whole picture, which is the material's `picture`. The amount is the share of the way to the result.
    pub fn material(material: Material) -> Self {
        Self::of(EffectKind::Material(material))
    }

    /// Sways the picture by up to `height`, in waves of some length of which `speed` pass in a second. The amount
    /// multiplies the height.
    pub fn waves(height: f32, length: f32, speed: f32) -> Self {
        Self::of(EffectKind::Warp { warp: Warp::Waves, center: Vec2::ZERO, strength: height, length, speed })
    }

    /// Sways the picture as [`waves`](Self::waves) does, but in rings that spread from a point of the node's space.
    pub fn ripple(center: impl Into<Vec2>, height: f32, length: f32, speed: f32) -> Self {
        Self::of(EffectKind::Warp { warp: Warp::Ripple, center: center.into(), strength: height, length, speed })
    }

    /// Turns a disc of the node's space clockwise: by some degrees in its middle, and not at all at its edge. The amount
    /// multiplies the turn.
    pub fn twirl(center: impl Into<Vec2>, radius: f32, degrees: f32) -> Self {
        Self::of(EffectKind::Warp {
            warp: Warp::Twirl,
            center: center.into(),
            strength: degrees,
            length: radius,
            speed: 0.0,
        })
    }

    /// Magnifies a disc of the node's space: by `zoom` in its middle, and not at all at its edge. Below 1 it pinches.
    /// The zoom is raised to the power of the amount.
    pub fn lens(center: impl Into<Vec2>, radius: f32, zoom: f32) -> Self {
        let strength = zoom.log2();
        Self::of(EffectKind::Warp { warp: Warp::Lens, center: center.into(), strength, length: radius, speed: 0.0 })
    }

    setters!(amount: f32);

    /// The material of an [`Effect::material`], to set its parameters.
    pub fn material_mut(&mut self) -> Option<&mut Material> {
        if let EffectKind::Material(material) = &mut self.kind { Some(material) } else { None }
    }

    pub(crate) fn is_skipped(&self) -> bool {
        self.amount <= 0.0
    }

    pub(crate) fn own_material(&self) -> Option<&Material> {
        if let EffectKind::Material(material) = &self.kind { Some(material) } else { None }
    }

    pub(crate) fn is_material(&self) -> bool {
        matches!(self.kind, EffectKind::Material(_)) && !self.is_skipped()
    }

    /// How many points away from a pixel it may look. That is NaN if any of its numbers is of no use.
    pub(crate) fn reach(&self) -> f32 {
        let amount = self.amount;
        let (reach, others) = match self.kind {
            _ if self.is_skipped() => return 0.0,
            EffectKind::Blur { sigma } => (3.0 * sigma.abs() * amount, 0.0),
            EffectKind::Bloom { threshold, sigma } => (3.0 * sigma.abs(), threshold),
            EffectKind::Outline { width, .. } => (width.abs() * amount, 0.0),
            EffectKind::Shadow { offset, sigma, .. } => (offset.length() + 3.0 * sigma.abs(), 0.0),
            EffectKind::Recolor { matrix, offset } => (0.0, (matrix * Vec3::ONE + offset).element_sum()),
            EffectKind::Warp { warp, center, strength, length, speed } => {
                let reach = if matches!(warp, Warp::Waves | Warp::Ripple) { strength * amount } else { length };
                (reach.abs(), center.element_sum() + strength + length + speed)
            }
            EffectKind::Material(ref material) => (material.margin_points(), 0.0),
        };
        if (amount + others).is_finite() { reach } else { f32::NAN }
    }
}

//! The colour, blending and filter of an instance.

use glam::Vec4;

use super::{Filter, Instance};

/// How a picture combines with what is behind it. Blending is in gamma space, as in art tools.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blend {
    /// Covers it.
    #[default]
    Normal,
    /// Adds light to it, for glows and fire. Shares a draw call with `Normal`.
    Additive,
    /// Darkens it, for shadows.
    Multiply,
    /// Lightens it, more gently than `Additive`.
    Screen,
}

/// All about how a picture is drawn but where.
#[derive(Clone, Copy)]
pub(crate) struct DrawStyle {
    pub color: [u8; 4],
    /// Never `Additive`.
    pub blend: Blend,
    pub filter: Filter,
}

impl DrawStyle {
    /// `tint` has straight alpha, and is within 0 to 1.
    #[inline(always)]
    pub fn new(tint: Vec4, blend: Blend) -> Self {
        let color = Self::levels(tint, blend).map(|level| level.to_bits() as u8);
        Self { color, blend: if blend == Blend::Additive { Blend::Normal } else { blend }, filter: Filter::Linear }
    }

    /// The channels of a colour, premultiplied, each in the low byte of a float.
    #[inline(always)]
    pub fn levels(tint: Vec4, blend: Blend) -> [f32; 4] {
        let alpha = if blend == Blend::Additive { 0.0 } else { 255.0 };
        // Adding 2^23 rounds to a whole number, and leaves it in the low bits.
        (tint.with_w(1.0) * tint.w * Vec4::new(255.0, 255.0, 255.0, alpha) + 8_388_608.0).into()
    }

    #[inline(always)]
    pub fn color(self, color: [u8; 4]) -> Self {
        Self { color, ..self }
    }

    #[inline(always)]
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    #[inline(always)]
    pub fn flags(self) -> u32 {
        if self.filter == Filter::Nearest { Instance::NEAREST } else { 0 }
    }
}

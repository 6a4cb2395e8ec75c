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
    /// Cuts a hole, by its alpha, in the nearest [`Effects`](crate::Effects) group, mask or [`Canvas`](crate::Canvas).
    /// Where there is none, it is black.
    Erase,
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

    /// The high bits of an instance, given those that the painter has for all.
    #[inline(always)]
    pub fn flags(self, forced: u32) -> u32 {
        self.filter.flags(forced)
    }
}

impl Filter {
    #[inline(always)]
    pub(crate) fn flags(self, forced: u32) -> u32 {
        match self {
            Self::Linear => forced,
            Self::Nearest => forced | Instance::NEAREST,
            Self::Smooth => forced & !Instance::NEAREST,
        }
    }
}

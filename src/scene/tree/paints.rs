//! The parts that change only the colours of what a node draws.

use glam::Vec4;

use super::{Hooks, Part, Parts, Store};
use crate::base::color::Color;
use crate::draw::{Gradient, Material};

/// Moves the pixels of a node and its descendants towards a colour, as a tint cannot: a hit enemy turns white. What is
/// clear stays clear, and it costs no draw call. [`Tween::flash`](crate::Tween::flash) fades one out.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Flash {
    /// Its alpha is how far they go.
    pub color: Color,
    is_additive: bool,
}

impl Flash {
    /// Blends pixels with a colour.
    pub const fn new(color: Color) -> Self {
        Self { color, is_additive: false }
    }

    /// Adds a colour to them.
    pub const fn additive(color: Color) -> Self {
        Self { color, is_additive: true }
    }
}

impl Part for Flash {
    fn __hooks() -> Hooks<Self> {
        Hooks::paint().within_reach()
    }
}

impl Part for Material {
    fn __hooks() -> Hooks<Self> {
        Hooks::<Self>::paint().overhangs_if(|material| material.margin_points() > 0.0)
    }
}

impl Part for Gradient {
    fn __hooks() -> Hooks<Self> {
        Hooks::paint().within_reach()
    }
}

/// Every part that is [paint](Hooks::paint). The walk and the drawing of clusters both read them from here.
#[derive(Clone, Copy)]
pub(crate) struct Paints<'a> {
    flashes: Option<&'a Store<Flash>>,
    materials: Option<&'a Store<Material>>,
    gradients: Option<&'a Store<Gradient>>,
}

impl<'a> Paints<'a> {
    pub(super) fn of(parts: &'a Parts) -> Self {
        Self { flashes: parts.store(), materials: parts.store(), gradients: parts.store() }
    }

    /// Whether a node's paint changes nothing, as with a flash that has faded out.
    #[inline]
    pub fn are_idle(&self, index: u32) -> bool {
        self.flash(index) == Vec4::ZERO && self.material(index).is_none() && self.gradient(index).is_none()
    }

    /// As a [`Coat`](crate::draw::Coat) has it.
    #[inline(always)]
    pub fn flash(&self, index: u32) -> Vec4 {
        let Some(flash) = self.flashes.and_then(|flashes| flashes.get(index)) else { return Vec4::ZERO };
        let color = flash.color.to_vec4().max(Vec4::ZERO).min(Vec4::ONE);
        color.with_w(u8::from(!flash.is_additive).into()) * color.w
    }

    #[inline(always)]
    pub fn material(&self, index: u32) -> Option<&'a Material> {
        self.materials?.get(index)
    }

    #[inline(always)]
    pub fn gradient(&self, index: u32) -> Option<&'a Gradient> {
        self.gradients?.get(index)
    }
}

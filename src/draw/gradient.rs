//! Colours that change across a node.

use std::rc::Rc;

use glam::{Vec2, Vec4};

use super::records::{Records, floats, pairs};
use crate::base::color::Color;

const MOST_STOPS: usize = 64;

/// Multiplies its node's own visual, of any kind, by colours that change across the node's space. It costs no draw call.
///
/// Colours are blended premultiplied, so a fade to [`Color::CLEAR`] has no dark band. Those past the 64th are ignored.
///
/// ```
/// # use multiplane::{Gradient, prelude::*};
/// # let mut scene = Scene::new((320.0, 180.0));
/// let dusk = Gradient::linear((0.0, 90.0), (0.0, -90.0), [Color::BLUE, Color::RED, Color::WHITE]);
/// scene.add(Sprite::solid((320.0, 180.0)).with(dusk.stops([0.0, 0.8, 1.0])));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gradient {
    /// Where the first colour is: a point on a line, or the centre.
    pub from: Vec2,
    /// Where the last colour is: a point on a line, or on a circle.
    pub to: Vec2,
    is_radial: bool,
    stops: Rc<[(f32, Color)]>,
}

impl Gradient {
    /// Colours spread evenly from one point to another. Past those, the first and the last go on.
    pub fn linear(from: impl Into<Vec2>, to: impl Into<Vec2>, colors: impl IntoIterator<Item = Color>) -> Self {
        let colors: Vec<Color> = colors.into_iter().take(MOST_STOPS).collect();
        let last = colors.len().saturating_sub(1).max(1) as f32;
        let stops = colors.into_iter().enumerate().map(|(place, color)| (place as f32 / last, color)).collect();
        Self { from: from.into(), to: to.into(), is_radial: false, stops }
    }

    /// Colours spread evenly from a centre out to a radius.
    pub fn radial(center: impl Into<Vec2>, radius: f32, colors: impl IntoIterator<Item = Color>) -> Self {
        let center = center.into();
        Self { is_radial: true, ..Self::linear(center, center + Vec2::X * radius, colors) }
    }

    /// Puts each colour at a share of the way. Two at one place make a hard edge, and one that is before the last is
    /// taken to be at it. A colour that is given no place keeps its own.
    #[must_use]
    pub fn stops(self, places: impl IntoIterator<Item = f32>) -> Self {
        let mut places = places.into_iter();
        let stops = self.stops.iter().map(|&(place, color)| (places.next().unwrap_or(place), color)).collect();
        Self { stops, ..self }
    }

    /// Adds its records, which a surface must follow. Returns false if it has no colours.
    pub(super) fn write(&self, records: &mut Records) -> bool {
        let (first, mut reached) = (records.next(), -1e6);
        for &(place, color) in &*self.stops {
            let place = place.max(reached).min(1e6);
            let color = color.to_vec4().max(Vec4::ZERO).min(Vec4::ONE);
            // The first colour is there from the start, so its own blend changes nothing.
            records.add(&[
                floats([reached, (place - reached).max(1e-9).recip(), 0.0, 0.0]),
                floats(color.with_w(1.0) * color.w),
            ]);
            reached = place;
        }
        records.add(&[[first, self.stops.len() as u32, self.is_radial.into(), 0], pairs(self.from, self.to)]);
        !self.stops.is_empty()
    }
}

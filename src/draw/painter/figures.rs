//! Figures whose smooth edge is worked out in the shader, so that each is one instance.

use std::rc::Rc;

use glam::{Mat2, Vec2, Vec4, Vec4Swizzles};

use super::Painter;
use crate::draw::simd::{summed, twice};
use crate::draw::{DrawStyle, Instance, Pixels, Quad};

/// Half the side of a box, in pixels, must be in this range. Below it there is no room for a smooth edge on either side,
/// and above it 16 bits do not place a corner well enough.
const HALF_SIDES: [f32; 2] = [0.75, 1024.0];
/// The most by which one axis may be stretched past the other.
const MOST_STRETCH: f32 = 4.0;

/// A rectangle whose corners are quarters of an ellipse, filled or as a band along its edge. Each quarter is made of chords,
/// as the [`Tessellator`](crate::draw::Tessellator)'s is, so the two draw alike.
#[derive(Clone, Copy)]
pub(crate) struct RoundedBox {
    /// In pixels.
    pub center: Vec2,
    /// From distances in its own space to pixels.
    pub axes: Mat2,
    /// In its own space: half its size, the radii of its corners, and how far in from its edge it is drawn, if not all the way.
    pub half: Vec2,
    pub radii: Vec2,
    pub band: Option<f32>,
    /// Of one corner.
    pub chords: u32,
}

impl RoundedBox {
    /// Returns `None` for one that the shader would not draw well, such as a skewed one. The colour and the paint are left out.
    #[inline(always)]
    pub fn instance(&self) -> Option<Instance> {
        let axes = Vec4::from(self.axes.to_cols_array());
        let squares = axes * axes;
        let zooms = (squares + squares.yxwz()).map(f32::sqrt);
        let (half, band) = (twice(self.half).xxyy(), self.band.unwrap_or(0.0));
        let (pixels, radii) = (half * zooms, twice(self.radii).xxyy() * zooms);
        let fits = pixels.cmpge(Vec4::splat(HALF_SIDES[0])) & pixels.cmple(Vec4::splat(HALF_SIDES[1]));
        let is_upright = self.axes.x_axis.dot(self.axes.y_axis).abs() <= 1e-4 * zooms.x * zooms.z;
        let is_round = radii.cmple(radii.zwxy() * MOST_STRETCH).all();
        // A band must be a pixel wide, and leave a hole.
        let has_band =
            || (zooms * band).cmpge(Vec4::splat(0.999)).all() && (pixels - zooms * band).min_element() >= HALF_SIDES[0];
        if !(fits.all() && is_upright && is_round && self.chords <= 0xff && (self.band.is_none() || has_band())) {
            return None;
        }
        // The smooth edge reaches half a pixel out.
        let half_edges = axes * (half + 0.5 / zooms);
        let shares = Vec4::from((self.radii, Vec2::splat(band))) / twice(self.half);
        // Adding 2^23 rounds to a whole number, and leaves it in the low bits.
        let area = (shares.min(Vec4::ONE) * 65_535.0 + 8_388_608.0).to_array().map(|share| share.to_bits() as u16);
        Some(Instance {
            edges: (half_edges * 2.0).into(),
            corner: self.center - summed(half_edges).xy(),
            area,
            color: [0; 4],
            page: Instance::ROUNDED | self.chords,
        })
    }
}

impl Painter<'_> {
    /// Draws the [instance](RoundedBox::instance) of a rounded box, if that is in view.
    #[inline(always)]
    pub fn rounded_box(&mut self, instance: Instance, style: DrawStyle) {
        let edges = Vec4::from(instance.edges);
        if self.sees(Quad::of_edges(twice(instance.corner), edges)) {
            let page = instance.page | self.paint_for_shape() << Instance::PAINT_SHIFT;
            self.list.has_figures = true;
            self.push(Instance { color: style.color, page, ..instance }, style);
        }
    }

    /// Draws a picture of a white figure, with a clear border, larger than it is and yet with a sharp edge.
    #[cfg_attr(not(feature = "text"), expect(dead_code))]
    pub fn sharpened_picture(&mut self, quad: Quad, pixels: &Rc<Pixels>, style: DrawStyle) {
        let whole = self.pages.place(pixels).ok().and_then(|packed| packed.whole);
        let Some(whole) = whole.filter(|_| !self.paint.is_shaded) else { return self.picture(quad, pixels, style) };
        let instance = super::instance(quad, &whole, style, self.forced);
        self.list.has_figures = true;
        self.push(Instance { page: instance.page | Instance::SHARPENED, ..instance }, style);
    }
}

//! Turns pictures, placed in pixels, into instances.

use std::rc::Rc;

use glam::{DVec2, Mat2, Vec2, Vec4};

use crate::draw::{Blend, DrawList, Instance};
use crate::error::{Error, Warnings};
use crate::resource::{PAGE_SIDE, Pages, Patch, Pixels};
use crate::visual::{Filter, Sprite};

/// The most instances in a frame. They fill most of the largest buffer that WebGL2 promises.
const MOST_QUADS: usize = 6_000_000;

/// A picture's place on the target: its top-left corner, and its top and left edges.
#[derive(Clone, Copy)]
pub(crate) struct Quad {
    pub corner: Vec2,
    pub across: Vec2,
    pub down: Vec2,
}

impl Quad {
    /// A sprite whose node's space maps to pixels by `matrix`, with its anchor at `origin`.
    #[inline(always)]
    pub fn of(sprite: &Sprite, anchor: Vec2, matrix: Mat2, origin: Vec2) -> Self {
        let (across, down) = (matrix.x_axis * sprite.size.x, matrix.y_axis * -sprite.size.y);
        Self { corner: origin - across * anchor.x - down * (1.0 - anchor.y), across, down }
    }
}

/// A quad that has to meet its neighbours without a crack. Its corner is `along[0] + along[1]`, where neighbours to
/// the side share `along[1]` and neighbours below share `along[0]`.
#[derive(Clone, Copy)]
pub(super) struct Tile {
    pub along: [DVec2; 2],
    pub edges: [DVec2; 2],
}

pub(crate) struct Painter<'a> {
    list: &'a mut DrawList,
    pages: &'a mut Pages,
    white: &'a Rc<Pixels>,
    /// The middle of the viewport, and half its size.
    center: Vec2,
    half: Vec2,
    error: Option<Error>,
}

impl<'a> Painter<'a> {
    pub(super) fn new(list: &'a mut DrawList, pages: &'a mut Pages, white: &'a Rc<Pixels>) -> Self {
        let (center, half) = (list.viewport.center(), list.viewport.size.as_vec2() / 2.0);
        Self { list, pages, white, center, half, error: None }
    }

    #[inline(always)]
    pub fn center(&self) -> Vec2 {
        self.center
    }

    pub fn half_size(&self) -> Vec2 {
        self.half
    }

    pub fn is_full(&self) -> bool {
        self.list.instances.len() > MOST_QUADS
    }

    /// False for NaN.
    #[inline(always)]
    fn sees(&self, quad: Quad) -> bool {
        let offset = (quad.corner - self.center) * 2.0 + quad.across + quad.down;
        offset.abs().cmplt(quad.across.abs() + quad.down.abs() + self.half * 2.0).all()
    }

    /// A plain quad, in a straight-alpha colour.
    pub fn fill(&mut self, quad: Quad, color: Vec4) {
        self.sprite(quad, &Sprite::solid(Vec2::ONE), color);
    }

    #[inline(always)]
    pub(super) fn sprite(&mut self, quad: Quad, sprite: &Sprite, tint: Vec4) {
        if !self.sees(quad) {
            return;
        }
        let pixels = sprite.image.as_ref().map_or(self.white, |image| &image.pixels);
        match self.pages.whole(pixels) {
            Some((patch, size)) if !is_shrunk(size, quad.across, quad.down) => {
                self.list_patch(quad, patch, sprite, tint)
            }
            _ => self.unusual(quad, sprite, tint),
        }
    }

    /// A picture that is new to the atlas, larger than a page, or drawn small.
    #[inline(never)]
    fn unusual(&mut self, quad: Quad, sprite: &Sprite, tint: Vec4) {
        let pixels = self.source(sprite, quad.across, quad.down);
        match self.pages.place(pixels).map(|placement| placement.whole) {
            Ok(Some(patch)) => self.list_patch(quad, patch, sprite, tint),
            _ => {
                let edges = [quad.across, quad.down].map(|edge| edge.as_dvec2());
                self.tile(Tile { along: [quad.corner.as_dvec2(), DVec2::ZERO], edges }, sprite, tint);
            }
        }
    }

    /// The sprite's image, at the lowest resolution that still has a pixel for each of the target's.
    fn source<'s>(&self, sprite: &'s Sprite, across: Vec2, down: Vec2) -> &'s Rc<Pixels>
    where
        'a: 's,
    {
        let mut pixels = sprite.image.as_ref().map_or(self.white, |image| &image.pixels);
        while sprite.filter == Filter::Linear
            && pixels.size().max_element() > 1
            && is_shrunk(pixels.size().as_vec2(), across, down)
        {
            pixels = pixels.half();
        }
        pixels
    }

    /// Draws a picture patch by patch, with every corner rounded to a grid on which `f32` sums are exact. Corners that
    /// are shared then come out of the vertex shader identical, and the rasteriser leaves no gap and no overlap.
    pub(super) fn tile(&mut self, tile: Tile, sprite: &Sprite, tint: Vec4) {
        let pixels = self.source(sprite, tile.edges[0].as_vec2(), tile.edges[1].as_vec2());
        let count = match self.pages.place(pixels) {
            Ok(placement) => placement.patches.len(),
            Err(error) => return self.error = Some(error),
        };
        let size = pixels.size().as_dvec2();
        let share = (f64::from(PAGE_SIDE) / size).min(DVec2::ONE);
        let extent =
            tile.edges[0].abs() * share.x + tile.edges[1].abs() * share.y + (self.center + self.half).as_dvec2();
        let per_pixel = 8_388_608.0 / (extent.max_element().clamp(32_768.0, 1e18) as u64).next_power_of_two() as f64;
        let snap =
            |axis: usize, share: f64| ((tile.along[axis] + tile.edges[axis] * share) * per_pixel).round() / per_pixel;
        for at in 0..count {
            let Ok(patch) = self.pages.place(pixels).map(|placement| placement.patches[at].0) else { return };
            let shares = [patch.source, patch.source + patch.size()].map(|pixel| pixel.as_dvec2() / size);
            let [(left, right), (top, bottom)] = [(0, sprite.flip_x), (1, sprite.flip_y)].map(|(axis, flip)| {
                let (from, to) = (shares[0][axis], shares[1][axis]);
                if flip { (snap(axis, 1.0 - to), snap(axis, 1.0 - from)) } else { (snap(axis, from), snap(axis, to)) }
            });
            let quad = Quad {
                corner: (left + top).as_vec2(),
                across: (right - left).as_vec2(),
                down: (bottom - top).as_vec2(),
            };
            if self.sees(quad) {
                self.list_patch(quad, patch, sprite, tint);
            }
        }
    }

    #[inline(always)]
    fn list_patch(&mut self, quad: Quad, patch: Patch, sprite: &Sprite, tint: Vec4) {
        let mut area = patch.area;
        if sprite.flip_x | sprite.flip_y {
            let [left, top, right, bottom] = area;
            (area[0], area[2]) = if sprite.flip_x { (right, left) } else { (left, right) };
            (area[1], area[3]) = if sprite.flip_y { (bottom, top) } else { (top, bottom) };
        }
        let additive = sprite.blend == Blend::Additive;
        let premultiplied = tint * Vec4::new(tint.w, tint.w, tint.w, if additive { 0.0 } else { 1.0 });
        // Adding 2^23 rounds to a whole number, and leaves it in the low bits.
        let color = (premultiplied * 255.0 + 8_388_608.0).to_array().map(|channel| channel.to_bits() as u8);
        let page = u32::from(patch.page) | if sprite.filter == Filter::Nearest { Instance::NEAREST } else { 0 };
        let edges = [quad.across.x, quad.across.y, quad.down.x, quad.down.y];
        let instance = Instance { edges, corner: quad.corner, area, color, page };
        self.list.push(instance, if additive { Blend::Normal } else { sprite.blend });
    }

    pub(super) fn finish(self, warnings: &mut Warnings) -> Result<(), Error> {
        if self.is_full() {
            warnings
                .once("draw budget", || format!("more than {MOST_QUADS} pictures are in view; the rest are not drawn"));
            self.list.instances.truncate(MOST_QUADS);
            self.list.runs.retain(|run| (run.start as usize) < MOST_QUADS);
        }
        self.error.map_or(Ok(()), Err)
    }
}

/// Whether a picture of some size in pixels is drawn at under half of it, which is when linear filtering starts to
/// skip pixels. The margin keeps `@2x` art at its design size clear of the threshold.
#[inline(always)]
fn is_shrunk(size: Vec2, across: Vec2, down: Vec2) -> bool {
    (across.length_squared() * 4.2 < size.x * size.x) & (down.length_squared() * 4.2 < size.y * size.y)
}

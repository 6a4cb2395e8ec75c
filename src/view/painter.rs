//! Turns pictures, placed in pixels, into instances.

use std::rc::Rc;

use glam::{Affine2, DVec2, Mat2, Vec2, Vec4};

use super::DrawStats;
use super::simd::is_shrunk;
use crate::base::error::Error;
use crate::base::geometry::Rect;
use crate::draw::{AtlasEntry, PAGE_SIDE, Pages, Pixels};
use crate::draw::{Blend, Clipping, DrawList, Instance, MOST_QUADS, Region};
use crate::scene::visual::{Filter, Sprite};

/// A picture's place on the target: its top-left corner, and its top and left edges.
#[derive(Clone, Copy)]
pub(crate) struct Quad {
    pub corner: Vec2,
    pub across: Vec2,
    pub down: Vec2,
}

impl Quad {
    /// A picture of some size whose node's space maps to pixels by `matrix`, with its anchor at `origin`.
    #[inline(always)]
    pub fn of(size: Vec2, anchor: Vec2, matrix: Mat2, origin: Vec2) -> Self {
        let (across, down) = (matrix.x_axis * size.x, matrix.y_axis * -size.y);
        Self { corner: origin - across * anchor.x - down * (1.0 - anchor.y), across, down }
    }

    /// The part that starts at some shares of the edges, and spans others.
    #[inline(always)]
    pub fn part(self, start: Vec2, span: Vec2) -> Self {
        let corner = self.corner + self.across * start.x + self.down * start.y;
        Self { corner, across: self.across * span.x, down: self.down * span.y }
    }

    #[inline(always)]
    pub fn flipped(self, [x, y]: [bool; 2]) -> Self {
        let flip = Vec2::new(u8::from(x).into(), u8::from(y).into());
        self.part(flip, 1.0 - 2.0 * flip)
    }
}

/// A quad that has to meet its neighbours without a crack. Its corner is `along[0] + along[1]`, where neighbours to
/// the side share `along[1]` and neighbours below share `along[0]`.
#[derive(Clone, Copy)]
pub(crate) struct SeamlessQuad {
    pub along: [DVec2; 2],
    pub edges: [DVec2; 2],
}

impl SeamlessQuad {
    pub fn of(quad: Quad) -> Self {
        Self { along: [quad.corner.as_dvec2(), DVec2::ZERO], edges: [quad.across.as_dvec2(), quad.down.as_dvec2()] }
    }

    /// The part between two corners, given as shares of the edges. It meets the other parts without a crack.
    pub fn between(self, from: DVec2, to: DVec2) -> Self {
        Self {
            along: [0, 1].map(|axis| self.along[axis] + self.edges[axis] * from[axis]),
            edges: [0, 1].map(|axis| self.edges[axis] * (to[axis] - from[axis])),
        }
    }

    pub fn flipped(self, flip: [bool; 2]) -> Self {
        let flip = DVec2::from(flip.map(|flip| u8::from(flip).into()));
        self.between(flip, 1.0 - flip)
    }
}

/// All about how a picture is drawn but where.
#[derive(Clone, Copy)]
pub(crate) struct DrawStyle {
    pub color: [u8; 4],
    /// Never `Additive`.
    pub blend: Blend,
    filter: Filter,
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
    fn flags(self) -> u32 {
        if self.filter == Filter::Nearest { Instance::NEAREST } else { 0 }
    }
}

/// The pictures that the engine itself draws with.
pub(super) struct BuiltinImages {
    white: Rc<Pixels>,
    /// A white pixel above a clear one.
    ramp: Rc<Pixels>,
    /// A disc that fades out from its middle.
    pub dot: Rc<Pixels>,
}

impl BuiltinImages {
    pub fn new() -> Self {
        let column =
            |height| image::RgbaImage::from_fn(1, height, |_, y| image::Rgba([if y == 0 { 255 } else { 0 }; 4]));
        let dot = image::RgbaImage::from_fn(32, 32, |x, y| {
            let near = (1.0 - Vec2::new(x as f32 - 15.5, y as f32 - 15.5).length() / 15.5).max(0.0);
            image::Rgba([(near * near * (3.0 - 2.0 * near) * 255.0).round() as u8; 4])
        });
        let [white, ramp, dot] = [column(1), column(2), dot].map(|rgba| Rc::new(Pixels::new(rgba, 1.0)));
        Self { white, ramp, dot }
    }
}

pub(crate) struct Painter<'a> {
    list: &'a mut DrawList,
    pages: &'a mut Pages,
    pub(super) builtin: &'a BuiltinImages,
    /// Flags for every picture.
    pub(super) forced: u32,
    /// The middle of the clip, and half its size.
    center: Vec2,
    half: Vec2,
    error: Option<Error>,
}

impl<'a> Painter<'a> {
    pub(super) fn new(
        list: &'a mut DrawList,
        pages: &'a mut Pages,
        builtin: &'a BuiltinImages,
        region: Region,
    ) -> Self {
        let mut painter = Self { list, pages, builtin, center: Vec2::ZERO, half: Vec2::ZERO, forced: 0, error: None };
        painter.list.clips.push(Clipping::to(region));
        painter.use_clip(painter.list.clips.len() as u32 - 1);
        painter
    }

    /// Draws every picture with nearest filtering, or each with its own.
    pub(super) fn force_nearest(&mut self, on: bool) {
        self.forced = if on { Instance::NEAREST } else { 0 };
    }

    #[inline(always)]
    pub(super) fn clip(&self) -> u32 {
        self.list.clip
    }

    #[cold]
    pub(super) fn use_clip(&mut self, clip: u32) {
        let region = self.list.clips[clip as usize].region;
        (self.list.clip, self.center, self.half) = (clip, region.center(), region.size.as_vec2() / 2.0);
        self.list.start_run(Blend::Normal);
    }

    /// A clip to an area of some space, within another clip; unless that leaves nothing.
    pub(super) fn narrowed(&mut self, outer: u32, area: Rect, place: &Affine2) -> Option<u32> {
        let mut clip = self.list.clips[outer as usize];
        let (bounds, x_axis, y_axis) = (area.transformed(place), place.x_axis, place.y_axis);
        let to_shares = (*place * Affine2::from_scale_angle_translation(area.size(), 0.0, area.min)).inverse();
        clip.region = clip.region.within(bounds);
        if x_axis.element_product() != 0.0 || y_axis.element_product() != 0.0 {
            let rows =
                [0, 1].map(|row| to_shares.matrix2.row(row).extend(to_shares.translation[row]).extend(0.0).to_array());
            clip.rotated_count = (clip.rotated_count + 1).min(clip.rotated_clips.len());
            clip.rotated_clips[clip.rotated_count - 1] = rows;
        }
        (clip.region.size.min_element() > 0 && to_shares.is_finite()).then(|| {
            self.list.clips.push(clip);
            self.list.clips.len() as u32 - 1
        })
    }

    /// The pixels that can be drawn on.
    pub fn view(&self) -> Rect {
        Rect { min: self.center - self.half, max: self.center + self.half }
    }

    pub fn stats(&self) -> DrawStats {
        DrawStats::of(self.list, self.pages)
    }

    /// Tells this frame from every other, whatever it is drawn for.
    pub(super) fn frame(&self) -> u64 {
        self.list.frame
    }

    pub fn is_full(&self) -> bool {
        self.list.len() as usize > MOST_QUADS
    }

    /// False for NaN.
    #[inline(always)]
    pub(super) fn sees(&self, quad: Quad) -> bool {
        let offset = (quad.corner - self.center) * 2.0 + quad.across + quad.down;
        offset.abs().cmplt(quad.across.abs() + quad.down.abs() + self.half * 2.0).all()
    }

    /// A plain quad with hard edges, in a straight-alpha colour.
    pub fn fill(&mut self, quad: Quad, color: Vec4) {
        self.sprite(quad, &Sprite::solid(Vec2::ONE), color);
    }

    /// What a sprite shows, and how.
    #[inline(always)]
    pub(super) fn look<'s>(&self, sprite: &'s Sprite, tint: Vec4) -> (&'s Rc<Pixels>, DrawStyle)
    where
        'a: 's,
    {
        (self.pixels_of(sprite), DrawStyle::new(tint, sprite.blend).filter(sprite.filter))
    }

    #[inline(always)]
    pub(super) fn pixels_of<'s>(&self, sprite: &'s Sprite) -> &'s Rc<Pixels>
    where
        'a: 's,
    {
        sprite.image.as_ref().map_or(&self.builtin.white, |image| &image.pixels)
    }

    #[inline(always)]
    pub(super) fn sprite(&mut self, mut quad: Quad, sprite: &Sprite, tint: Vec4) {
        if self.sees(quad) {
            if sprite.flip_x | sprite.flip_y {
                quad = quad.flipped([sprite.flip_x, sprite.flip_y]);
            }
            let (pixels, style) = self.look(sprite, tint);
            self.picture(quad, pixels, style);
        }
    }

    /// Draws a picture, in view or not.
    #[inline(always)]
    pub(super) fn picture(&mut self, quad: Quad, pixels: &Rc<Pixels>, style: DrawStyle) {
        match self.pages.whole(pixels) {
            Some(whole) if !is_shrunk(whole.shrunk, (quad.across, quad.down).into()) => {
                self.list.push(instance(quad, whole, style, self.forced), style.blend);
            }
            _ => self.unusual(quad, pixels, style),
        }
    }

    /// Where a picture is, if it is packed whole.
    #[inline(always)]
    pub(super) fn whole(&self, pixels: &Rc<Pixels>) -> Option<&AtlasEntry> {
        self.pages.whole(pixels)
    }

    /// `blend` is that of their [`DrawStyle`].
    #[inline(always)]
    pub(super) fn add(&mut self, blend: Blend, instances: &[Instance]) {
        if !instances.is_empty() {
            self.list.start_run(blend);
            self.list.extend(instances);
        }
    }

    /// A picture that is new to the atlas, larger than a page, or drawn small.
    #[inline(never)]
    pub(super) fn unusual(&mut self, quad: Quad, pixels: &Rc<Pixels>, style: DrawStyle) {
        let successor = pixels.successor();
        let pixels = reduced(successor.as_ref().unwrap_or(pixels), style, quad.across, quad.down);
        match self.pages.place(pixels).map(|placement| placement.whole) {
            Ok(Some(whole)) => self.push(instance(quad, &whole, style, self.forced), style),
            _ => self.tile(SeamlessQuad::of(quad), pixels, style),
        }
    }

    /// Draws a part of a picture, between two corners given as shares of it from the top-left; or only the half of
    /// that part which lies at the first corner.
    pub(super) fn piece(
        &mut self,
        quad: Quad,
        pixels: &Rc<Pixels>,
        [from, to]: [Vec2; 2],
        halved: bool,
        style: DrawStyle,
    ) {
        let successor = pixels.successor();
        let pixels = reduced(successor.as_ref().unwrap_or(pixels), style, quad.across, quad.down).untrimmed();
        match self.pages.place(pixels).map(|placement| placement.patches[0].0) {
            Ok(patch) => {
                let whole = AtlasEntry {
                    area: patch.fine_area(from * pixels.full, to * pixels.full),
                    page: patch.page,
                    ..AtlasEntry::default()
                };
                let instance = instance(quad.part(from, to - from), &whole, style, self.forced);
                self.push(
                    Instance { page: instance.page | if halved { Instance::TRIANGLE } else { 0 }, ..instance },
                    style,
                );
            }
            Err(error) => self.error = Some(error),
        }
    }

    /// An instance to draw triangles with, whose area runs from full coverage at the top to none at the bottom.
    pub(super) fn ramp(&mut self) -> Option<Instance> {
        let placed = self.pages.place(&self.builtin.ramp).map(|placement| placement.patches[0].0);
        let patch = placed.map_err(|error| self.error = Some(error)).ok()?;
        let area = patch.fine_area(Vec2::splat(0.5), Vec2::new(0.5, 1.5));
        let page = u32::from(patch.page) | Instance::TRIANGLE;
        Some(Instance { edges: [0.0; 4], corner: Vec2::ZERO, area, color: [0; 4], page })
    }

    #[inline(always)]
    pub(super) fn push(&mut self, instance: Instance, style: DrawStyle) {
        self.list.push(instance, style.blend);
    }

    /// Draws a whole picture so that it meets its neighbours; see [`crop`](Self::crop).
    pub(super) fn tile(&mut self, tile: SeamlessQuad, pixels: &Rc<Pixels>, style: DrawStyle) {
        self.crop(tile, pixels, [DVec2::ZERO, DVec2::ONE], style);
    }

    /// Fills a tile with the part of a picture between two corners, given as shares of it from the top-left.
    ///
    /// It goes patch by patch, with every corner rounded to a grid on which `f32` sums are exact. Corners that are
    /// shared then come out of the vertex shader identical, and the rasteriser leaves no gap and no overlap.
    pub(super) fn crop(&mut self, tile: SeamlessQuad, pixels: &Rc<Pixels>, [from, to]: [DVec2; 2], style: DrawStyle) {
        let (span, successor) = (to - from, pixels.successor());
        let pixels = reduced(
            successor.as_ref().unwrap_or(pixels),
            style,
            (tile.edges[0] / span.x).as_vec2(),
            (tile.edges[1] / span.y).as_vec2(),
        );
        let count = match self.pages.place(pixels) {
            Ok(placement) => placement.patches.len(),
            Err(error) => return self.error = Some(error),
        };
        let size = pixels.full.as_dvec2();
        let share = (f64::from(PAGE_SIDE) / (size * span)).min(DVec2::ONE);
        let extent =
            tile.edges[0].abs() * share.x + tile.edges[1].abs() * share.y + (self.center + self.half).as_dvec2();
        let per_pixel = 8_388_608.0 / (extent.max_element().clamp(32_768.0, 1e18) as u64).next_power_of_two() as f64;
        let snap =
            |axis: usize, share: f64| ((tile.along[axis] + tile.edges[axis] * share) * per_pixel).round() / per_pixel;
        for at in 0..count {
            let Ok(patch) = self.pages.place(pixels).map(|placement| placement.patches[at].0) else { return };
            let origin = pixels.offset.as_dvec2() + patch.source.as_dvec2();
            let (first, last) = (origin.max(from * size), (origin + patch.size().as_dvec2()).min(to * size));
            let shares = [first, last].map(|pixel| (pixel / size - from) / span);
            let [(left, right), (top, bottom)] =
                [0, 1].map(|axis| (snap(axis, shares[0][axis]), snap(axis, shares[1][axis])));
            let quad = Quad {
                corner: (left + top).as_vec2(),
                across: (right - left).as_vec2(),
                down: (bottom - top).as_vec2(),
            };
            if first.cmplt(last).all() && self.sees(quad) {
                let area = patch.fine_area((first - origin).as_vec2(), (last - origin).as_vec2());
                self.push(
                    instance(quad, &AtlasEntry { area, page: patch.page, ..AtlasEntry::default() }, style, self.forced),
                    style,
                );
            }
        }
    }

    pub(super) fn finish(self) -> Result<(), Error> {
        if self.is_full() {
            self.list.instances.truncate(MOST_QUADS - self.list.sent as usize);
            self.list.runs.retain(|run| (run.start as usize) < MOST_QUADS);
        }
        self.error.map_or(Ok(()), Err)
    }
}

#[inline(always)]
pub(super) fn instance(mut quad: Quad, whole: &AtlasEntry, style: DrawStyle, forced: u32) -> Instance {
    if let Some([start, span]) = whole.trim {
        quad = quad.part(start, span);
    }
    let edges = [quad.across.x, quad.across.y, quad.down.x, quad.down.y];
    Instance {
        edges,
        corner: quad.corner,
        area: whole.area,
        color: style.color,
        page: u32::from(whole.page) | style.flags() | forced,
    }
}

/// A picture at the lowest resolution that still has a pixel for each of the target's.
fn reduced(mut pixels: &Rc<Pixels>, style: DrawStyle, across: Vec2, down: Vec2) -> &Rc<Pixels> {
    while style.filter == Filter::Linear
        && pixels.full.max_element() > 1.0
        && is_shrunk(AtlasEntry::shrunk(pixels.full), (across, down).into())
    {
        pixels = pixels.half();
    }
    pixels
}

//! Turns pictures, placed in pixels, into instances.

mod canvases;
mod effects;
mod figures;
mod lights;
mod offscreen;
mod paint;
mod recordings;
mod transitions;
mod triangles;

use std::rc::Rc;

use glam::{Affine2, DVec2, Vec2, Vec4, Vec4Swizzles};

pub(crate) use self::lights::LightSource;
pub(crate) use self::offscreen::{Masking, Offscreen, OpenGroup};
pub(crate) use self::paint::{Clock, Coat, LightMap, Paint, Spaces, Surface};
pub(crate) use self::recordings::PainterKey;
pub(crate) use self::transitions::Reveal;
pub use self::triangles::Vertex;
pub(crate) use self::triangles::{Skin, StripPoint};
use super::simd::{is_shrunk, summed, twice};
use super::{
    AtlasEntry, Blend, Builtins, Clipping, DrawList, DrawStats, DrawStyle, Filter, GroupSheets, Instance, Lookup,
    MAX_PATCH, PAGE_SIDE, Pages, Pixels, Quad, Region, SeamlessQuad, Shading,
};
use crate::base::error::Error;
use crate::base::geometry::Rect;
use crate::base::type_map::TypeMap;

/// Draws within one region of the open pass.
pub(crate) struct Painter<'a> {
    list: &'a mut DrawList,
    pages: &'a mut Pages,
    pub builtin: &'a Builtins,
    groups: &'a mut GroupSheets,
    scratch: &'a mut TypeMap,
    error: &'a mut Option<Error>,
    /// The high bits of every picture's instance: a filter, and the pointer to `paint`.
    pub forced: u32,
    paint: Paint,
    /// Whether the run may have the shader of a [short way](Self::flashed_picture), and not that of the paint.
    is_on_short_way: bool,
    /// The last that were given a record, and the pointer to it.
    spaces: Option<(Spaces, u32)>,
    /// The middle of the clip, and half its size.
    center: Vec2,
    half: Vec2,
}

impl<'a> Painter<'a> {
    /// How many instances [`take_batch`](Self::take_batch) has room for.
    pub const BATCH: usize = 64;

    pub(super) fn new(
        list: &'a mut DrawList,
        pages: &'a mut Pages,
        builtin: &'a Builtins,
        groups: &'a mut GroupSheets,
        scratch: &'a mut TypeMap,
        error: &'a mut Option<Error>,
        region: Region,
    ) -> Self {
        list.add_clip(Clipping::to(region));
        list.set_shading(Shading::default());
        let half = region.size.as_vec2() / 2.0;
        Self {
            list,
            pages,
            builtin,
            groups,
            scratch,
            error,
            forced: 0,
            paint: Paint::default(),
            is_on_short_way: false,
            spaces: None,
            center: region.center(),
            half,
        }
    }

    /// Draws every picture with nearest filtering, or each with its own.
    pub fn force_nearest(&mut self, on: bool) {
        self.forced = self.forced & !Instance::NEAREST | if on { Instance::NEAREST } else { 0 };
    }

    /// Narrows the clip to an area of some space. Returns the clip to [restore](Self::restore_clip) afterwards; or `None`,
    /// having changed nothing, if nothing would be left.
    pub fn narrow_clip(&mut self, area: Rect, to_pixels: &Affine2) -> Option<u32> {
        let outer = self.list.clip();
        let clip = self.list.clips[outer as usize].narrowed(area, to_pixels)?;
        self.list.add_clip(clip);
        self.restore_clip(self.list.clip());
        Some(outer)
    }

    pub fn restore_clip(&mut self, clip: u32) {
        let region = self.list.clips[clip as usize].region;
        self.list.set_clip(clip);
        self.center = region.center();
        self.half = region.size.as_vec2() / 2.0;
    }

    /// Lends a buffer of some type, which is kept from frame to frame.
    pub fn with_scratch<T: Default + 'static>(&mut self, work: impl FnOnce(&mut T, &mut Self)) {
        let mut buffer = self.scratch.take();
        work(&mut buffer, self);
        self.scratch.put(buffer);
    }

    /// Fades what `draw` draws as one picture. That must be single pictures, blended normally, within the present clip.
    pub fn as_one_picture(&mut self, opacity: f32, draw: impl FnOnce(&mut Self)) {
        if self.paint.coat.draws_normals {
            return draw(self);
        }
        self.list.set_blend(Blend::Normal);
        let sent = self.list.instances.sent;
        let first = self.list.instances.kept.len();
        // The instances are moved, so it is their picture that gets the paint.
        let paint = self.forced & !Instance::NEAREST;
        self.forced ^= paint;
        draw(self);
        self.forced |= paint;
        debug_assert_eq!(sent, self.list.instances.sent);
        self.groups.fade(self.list, first, opacity, paint);
    }

    /// The pixels that can be drawn on.
    #[inline(always)]
    pub fn view(&self) -> Rect {
        Rect { min: self.center - self.half, max: self.center + self.half }
    }

    pub fn stats(&mut self) -> DrawStats {
        DrawStats::of(self.list, self.pages)
    }

    /// Tells this frame from every other, whatever it is drawn for.
    pub fn frame(&self) -> u64 {
        self.list.frame
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.groups.is_full(self.list)
    }

    /// False for NaN.
    #[inline(always)]
    pub fn sees(&self, quad: Quad) -> bool {
        self.sees_within(quad, 0.0)
    }

    /// Whether a quad comes within some pixels of the view.
    #[inline(always)]
    fn sees_within(&self, quad: Quad, margin: f32) -> bool {
        let offset = (twice(quad.corner) - twice(self.center)) * 2.0 + summed(quad.edges());
        offset.abs().cmplt(summed(quad.edges().abs()) + twice(self.half + margin) * 2.0).all()
    }

    /// A plain quad with hard edges, in a straight-alpha colour.
    pub fn fill(&mut self, quad: Quad, color: Vec4) {
        if self.sees(quad) {
            self.picture(quad, &self.builtin.white, DrawStyle::new(color, Blend::Normal));
        }
    }

    /// Draws a picture, in view or not.
    #[inline(always)]
    pub fn picture(&mut self, quad: Quad, pixels: &Rc<Pixels>, style: DrawStyle) {
        match self.whole(pixels) {
            Some(whole) if !is_shrunk(whole.shrunk, quad.edges()) => {
                self.list.push(instance(quad, whole, style, self.forced), style.blend);
            }
            _ => self.unusual(quad, pixels, style),
        }
    }

    /// Where a picture is, if it is packed whole and one instance of it needs no more than [`forced`](Self::forced).
    #[inline(always)]
    pub fn whole(&self, pixels: &Rc<Pixels>) -> Option<&AtlasEntry> {
        self.pages.whole(pixels).filter(|_| !self.paint.minds_pictures || self.paint.passes_over(pixels))
    }

    /// For a loop of [`whole`](Self::whole). It finds nothing while pictures have to be looked at one by one.
    #[inline(always)]
    pub fn atlas(&self) -> Lookup<'_> {
        if self.paint.minds_pictures { Lookup::default() } else { self.pages.lookup() }
    }

    /// Lends a buffer for instances. Give it to [`add_batch`](Self::add_batch).
    #[inline(always)]
    pub fn take_batch(&mut self) -> Vec<Instance> {
        let mut batch = std::mem::take(&mut self.list.instances.batch);
        batch.resize(Self::BATCH, bytemuck::Zeroable::zeroed());
        batch
    }

    /// Adds the first instances of that buffer, which are blended normally.
    #[inline(always)]
    pub fn add_batch(&mut self, batch: Vec<Instance>, count: usize) {
        self.add(Blend::Normal, &batch[..count]);
        self.list.instances.batch = batch;
    }

    /// Call between visuals, in a loop over many.
    #[inline(always)]
    pub fn send_if_many(&mut self) {
        self.list.instances.send_if_many();
    }

    /// `blend` is that of their [`DrawStyle`].
    #[inline(always)]
    pub fn add(&mut self, blend: Blend, instances: &[Instance]) {
        if !instances.is_empty() {
            self.list.set_blend(blend);
            self.list.instances.extend(instances);
        }
    }

    /// A picture that is new to the atlas, larger than a page, drawn small, or needs a record of its own.
    #[inline(never)]
    pub fn unusual(&mut self, quad: Quad, original: &Rc<Pixels>, style: DrawStyle) {
        let (stand_in, forced) = self.stand_in(original);
        let pixels = reduced(stand_in.as_ref().unwrap_or(original), style, quad.across, quad.down);
        match self.pages.place(pixels).map(|placement| placement.whole) {
            Ok(Some(_)) if self.paint.is_shaded => self.shaded_picture(quad, pixels, Vec2::ZERO, style),
            Ok(Some(whole)) => self.push(instance(quad, &whole, style, forced), style),
            _ => self.tile(SeamlessQuad::of(quad), original, style),
        }
    }

    /// Draws a part of a picture, between two corners given as shares of it from the top-left; or only the half of
    /// that part which lies at the first corner.
    pub fn piece(&mut self, quad: Quad, pixels: &Rc<Pixels>, [from, to]: [Vec2; 2], halved: bool, style: DrawStyle) {
        let (stand_in, forced) = self.stand_in(pixels);
        let pixels = reduced(stand_in.as_ref().unwrap_or(pixels), style, quad.across, quad.down).untrimmed().bordered();
        match self.pages.place(pixels).map(|placement| placement.patches[0].0) {
            Ok(patch) => {
                let whole = AtlasEntry {
                    area: patch.fine_area(from * pixels.full, to * pixels.full),
                    page: patch.page_bits(),
                    ..AtlasEntry::default()
                };
                let forced = self.forced_for_part(pixels, [from, to], forced);
                let instance = instance(quad.part(from, to - from), &whole, style, forced);
                self.push(
                    Instance { page: instance.page | if halved { Instance::TRIANGLE } else { 0 }, ..instance },
                    style,
                );
            }
            Err(error) => *self.error = Some(error),
        }
    }

    /// An instance to draw the triangles of a shape with, whose area runs from full coverage at the top to none at the bottom.
    pub fn ramp(&mut self) -> Option<Instance> {
        let placed = self.pages.place(&self.builtin.ramp).map(|placement| placement.patches[0].0);
        let patch = placed.map_err(|error| *self.error = Some(error)).ok()?;
        let area = patch.fine_area(Vec2::splat(0.5), Vec2::new(0.5, 1.5));
        let page = patch.page_bits() | Instance::TRIANGLE | self.paint_for_shape() << Instance::PAINT_SHIFT;
        Some(Instance { edges: [0.0; 4], corner: Vec2::ZERO, area, color: [0; 4], page })
    }

    #[inline(always)]
    pub fn push(&mut self, instance: Instance, style: DrawStyle) {
        self.list.push(instance, style.blend);
    }

    /// Asks for the memory that instances will soon be [pushed](Self::push) to.
    #[inline(always)]
    pub fn prefetch_room(&self) {
        let kept = &self.list.instances.kept;
        [12, 13, 14].into_iter().for_each(|ahead| crate::base::prefetch::item(kept, kept.len() + ahead));
    }

    /// Draws the part of a picture between two corners, given as shares of it from the top-left, where that lies in a quad of
    /// the whole.
    pub fn part(&mut self, quad: Quad, pixels: &Rc<Pixels>, corners: Vec4, style: DrawStyle) {
        let (from, to) = (corners.xy(), corners.zw());
        let whole = self.atlas().reduced(pixels, style.filter, quad.edges());
        if let Some(entry) = whole.and_then(|whole| whole.part(corners)) {
            let quad = quad.part(from, to - from);
            if self.sees(quad) {
                self.push(instance(quad, &entry, style, self.forced), style);
            }
        } else {
            let corners = [from, to].map(|corner| corner.as_dvec2());
            self.crop(SeamlessQuad::of(quad).between(corners[0], corners[1]), pixels, corners, style);
        }
    }

    /// Draws a whole picture so that it meets its neighbours; see [`crop`](Self::crop).
    pub fn tile(&mut self, tile: SeamlessQuad, pixels: &Rc<Pixels>, style: DrawStyle) {
        self.crop(tile, pixels, [DVec2::ZERO, DVec2::ONE], style);
    }

    /// Fills a tile with the part of a picture between two corners, given as shares of it from the top-left.
    ///
    /// It goes patch by patch, with every corner rounded to a grid on which `f32` sums are exact. Corners that are
    /// shared then come out of the vertex shader identical, and the rasteriser leaves no gap and no overlap.
    pub fn crop(&mut self, tile: SeamlessQuad, pixels: &Rc<Pixels>, [from, to]: [DVec2; 2], style: DrawStyle) {
        let (span, (stand_in, forced)) = (to - from, self.stand_in(pixels));
        let pixels = reduced(
            stand_in.as_ref().unwrap_or(pixels),
            style,
            (tile.edges[0] / span.x).as_vec2(),
            (tile.edges[1] / span.y).as_vec2(),
        );
        // A material may draw on what has been trimmed off.
        let is_padded = self.paint.is_shaded && pixels.full.max_element() <= MAX_PATCH as f32;
        let pixels = if is_padded { pixels.untrimmed() } else { pixels };
        // Filtering cannot be kept inside a part without showing the cut.
        let pixels = if [from, to] == [DVec2::ZERO, DVec2::ONE] { pixels } else { pixels.bordered() };
        let count = match self.pages.place(pixels) {
            Ok(placement) => placement.patches.len(),
            Err(error) => return *self.error = Some(error),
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
            let (first, last) = (origin.max(from * size), (origin + patch.size.as_dvec2()).min(to * size));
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
                let entry = AtlasEntry { area, page: patch.page_bits(), ..AtlasEntry::default() };
                let forced = self.forced_for_part(pixels, [first, last].map(|pixel| (pixel / size).as_vec2()), forced);
                self.push(instance(quad, &entry, style, forced), style);
            }
        }
    }
}

#[inline(always)]
pub(crate) fn instance(mut quad: Quad, whole: &AtlasEntry, style: DrawStyle, forced: u32) -> Instance {
    if let Some([start, span]) = whole.trim {
        quad = quad.part(start, span);
    }
    Instance {
        edges: quad.edges().into(),
        corner: quad.corner,
        area: whole.area,
        color: style.color,
        page: whole.page | style.flags(forced),
    }
}

/// A picture at the lowest resolution that still has a pixel for each of the target's.
fn reduced(mut pixels: &Rc<Pixels>, style: DrawStyle, across: Vec2, down: Vec2) -> &Rc<Pixels> {
    if style.filter != Filter::Nearest {
        pixels = super::image::sharpened(pixels, across, down);
    }
    pixels.reduced(style.filter, (across, down).into())
}

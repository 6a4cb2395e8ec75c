//! Gives instances their records: for the coat that a subtree inherits, and for the surface of one node.

use std::rc::Rc;

use glam::{Affine2, Vec2, Vec4};

use super::{Painter, instance, reduced};
use crate::base::geometry::Rect;
use crate::draw::records::{self, Record, floats, pairs};
use crate::draw::simd::is_shrunk;
use crate::draw::{DrawStyle, Gradient, Instance, Material, Pixels, Program, Quad, Region, Second, Shading, TargetId};

/// What a subtree hands down to every instance in it.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Coat {
    /// A premultiplied colour that is laid over each pixel, within its coverage.
    pub flash: Vec4,
    pub light: Option<LightMap>,
    /// Whether normals are drawn in place of colours.
    pub draws_normals: bool,
}

impl Coat {
    /// With the flash of a node further in, which comes first.
    #[inline(always)]
    pub fn flashed(self, inner: Vec4) -> Self {
        Self { flash: (self.flash + inner * (1.0 - self.flash.w)).min(Vec4::ONE), ..self }
    }
}

/// A target that lights will be drawn on, before the passes that read it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct LightMap {
    pub(super) target: TargetId,
    pub(super) region: Region,
    /// The pointer to that region.
    pub(super) record: u32,
    /// The place of the first pass that may read it.
    pub(super) first_reader: usize,
}

/// Which of a list's clocks a material's `time` is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Clock {
    Root,
    Hud,
    Game,
    Stopped(f32),
}

/// What a material is told of where and when it is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Spaces {
    pub world_to_pixels: Affine2,
    /// It only scales and moves.
    pub pixels_to_screen: Affine2,
    pub clock: Clock,
}

/// What applies to one node's own visual.
#[derive(Clone, Copy)]
pub(crate) struct Surface<'a> {
    pub material: Option<&'a Material>,
    pub gradient: Option<&'a Gradient>,
    pub to_pixels: &'a Affine2,
    pub spaces: &'a Spaces,
}

/// The paint that instances get at present.
#[derive(Clone, Copy, Default)]
pub(crate) struct Paint {
    pub coat: Coat,
    pub(super) words: Record,
    /// The pointer to those. If normals are drawn, the record after it is for a picture that has some.
    record: u32,
    /// Whether there is a material, so that each instance needs a record of its picture.
    pub(super) is_shaded: bool,
    /// Whether that is so, or normals are drawn.
    pub(super) minds_pictures: bool,
    margin: f32,
    /// From pixels to the space of the node that has the material, and what `uv` runs over there for a shape.
    to_local: Affine2,
    shape_bounds: Rect,
}

impl Paint {
    #[cold]
    pub(super) fn passes_over(&self, pixels: &Pixels) -> bool {
        !self.is_shaded && pixels.normals.is_none()
    }
}

impl Painter<'_> {
    pub fn paint(&self) -> Paint {
        self.paint
    }

    /// Goes back to the paint of some coat.
    pub fn restore_paint(&mut self, paint: Paint) {
        self.paint = paint;
        self.use_paint(None);
    }

    pub fn set_coat(&mut self, coat: Coat) {
        let lit = coat.light.map_or(0, |map| records::LIT | map.record);
        let words = [records::bytes(coat.flash), if coat.draws_normals { records::NORMALS } else { lit }, 0, 0];
        let record = match words {
            [0, 0, ..] => 0,
            _ if coat.draws_normals => self.list.records.add(&[words, [0, words[1] | records::MAPPED, 0, 0]]),
            _ => self.list.records.add(&[words]),
        };
        self.restore_paint(Paint { coat, words, record, minds_pictures: coat.draws_normals, ..Paint::default() });
    }

    pub(super) fn use_paint(&mut self, program: Option<&Rc<Program>>) {
        let Paint { coat, record, .. } = self.paint;
        self.is_on_short_way = false;
        self.forced = self.forced & Instance::NEAREST | record << Instance::PAINT_SHIFT;
        let second = coat.light.map(|map| Second::Light(map.target));
        self.list.set_shading(Shading { is_painted: record != 0, program: program.cloned(), second });
    }

    /// Draws with a surface. `draw` is given what it should use of the tint, which has straight alpha: under a material
    /// that comes afterwards.
    pub fn with_surface(&mut self, surface: &Surface, tint: Vec4, draw: impl FnOnce(&mut Self, Vec4)) {
        if self.paint.coat.draws_normals {
            return draw(self, tint);
        } else if let Some(material) = surface.material.filter(|material| material.is_outdated()) {
            let mut current = material.clone();
            current.catch_up();
            return self.with_surface(&Surface { material: Some(&current), ..*surface }, tint, draw);
        } else if !self.list.records.has_room(0) {
            return;
        }
        let (outer, first_record, first_instance) = (self.paint, self.list.records.next(), self.list.instances.len());
        let is_shaded = surface.material.is_some();
        let (later, now) = if is_shaded { (tint, Vec4::ONE) } else { (Vec4::ONE, tint) };
        let (pointer, flags) = self.add_surface(surface, later);
        let words = [outer.words[0], outer.words[1] | flags, pointer, 0];
        self.paint = Paint {
            words,
            record: self.list.records.add(&[words]),
            is_shaded,
            minds_pictures: is_shaded,
            margin: surface.material.map_or(0.0, Material::margin_points),
            to_local: surface.to_pixels.inverse(),
            ..outer
        };
        self.use_paint(surface.material.map(Material::program));
        draw(self, now);
        if self.list.instances.len() == first_instance {
            self.list.records.take_back(first_record);
        }
        self.restore_paint(outer);
    }

    /// Returns the pointer to it, and the flags that it needs. Its material must not be outdated.
    pub(super) fn add_surface(&mut self, surface: &Surface, tint: Vec4) -> (u32, u32) {
        let spaces = if surface.material.is_some() { self.spaces_record(surface.spaces) } else { 0 };
        let has_gradient = surface.gradient.is_some_and(|gradient| gradient.write(&mut self.list.records));
        let pointer = self.list.records.add(&surface_head(surface.to_pixels, records::premultiplied(tint), spaces));
        if let Some(material) = surface.material {
            self.list.records.add(&[material.first_record()]);
            self.add_other_values(material, pointer);
        }
        (pointer, if has_gradient { records::GRADIENT } else { 0 })
    }

    /// Call right after a material's first values have been added to a surface.
    #[inline(always)]
    fn add_other_values(&mut self, material: &Material, surface: u32) {
        if !material.other_records().is_empty() {
            self.list.records.add(material.other_records());
        }
        for (word, image) in material.images() {
            let picture = self.picture_record(&image.current());
            self.list.records.set_word(surface + SURFACE_HEAD, *word, picture);
        }
    }

    /// A surface for one of the engine's shaders.
    pub(super) fn add_values(&mut self, to_pixels: &Affine2, spaces: u32, values: &[[f32; 4]]) -> u32 {
        let pointer = self.list.records.add(&surface_head(to_pixels, u32::MAX, spaces));
        self.list.records.add(bytemuck::cast_slice(values));
        pointer
    }

    #[inline(always)]
    pub fn spaces_record(&mut self, spaces: &Spaces) -> u32 {
        match &self.spaces {
            Some((last, pointer)) if last == spaces => *pointer,
            _ => self.add_spaces(spaces),
        }
    }

    fn add_spaces(&mut self, spaces: &Spaces) -> u32 {
        let (to_world, to_screen) = (spaces.world_to_pixels.inverse(), spaces.pixels_to_screen);
        let (time, clock) = match spaces.clock {
            Clock::Root => (0.0, 0),
            Clock::Hud => (0.0, 1),
            Clock::Game => (0.0, 2),
            Clock::Stopped(time) => (time, 3),
        };
        let pointer = self.list.records.add_pinned(&[
            floats(to_world.matrix2.to_cols_array()),
            [to_world.translation.x.to_bits(), to_world.translation.y.to_bits(), f32::to_bits(time), clock],
            pairs(Vec2::new(to_screen.x_axis.x, to_screen.y_axis.y), to_screen.translation),
        ]);
        self.spaces = Some((*spaces, pointer));
        pointer
    }

    /// The pointer to a picture that shaders can sample. One that is larger than a page is halved until it fits.
    #[inline]
    pub(super) fn picture_record(&mut self, pixels: &Rc<Pixels>) -> u32 {
        let Ok(packed) = self.pages.place(pixels).map_err(|error| *self.error = Some(error)) else { return 0 };
        let (frame, pointer) = packed.record.get();
        match packed.patches[..] {
            _ if frame == self.list.frame => pointer,
            [(patch, _)] => {
                let corner = patch.inside().1.as_vec2();
                let origin = corner - pixels.offset;
                let pointer = self.list.records.add_pinned(&[
                    pairs(pixels.full / pixels.density, pixels.full),
                    [origin.x.to_bits(), origin.y.to_bits(), patch.page, 0],
                    pairs(corner, corner + patch.size.as_vec2()),
                ]);
                packed.record.set((self.list.frame, pointer));
                pointer
            }
            _ if pixels.canvas.is_some() => 0,
            _ => self.picture_record(pixels.half()),
        }
    }

    /// What to draw in place of a picture, if anything: what it has been reloaded as, or its normal map. With that, the
    /// high bits of its instances.
    #[inline(always)]
    pub(super) fn stand_in(&self, pixels: &Rc<Pixels>) -> (Option<Rc<Pixels>>, u32) {
        let successor = pixels.successor();
        if self.paint.coat.draws_normals
            && let Some(normals) = &successor.as_ref().unwrap_or(pixels).normals
        {
            return (Some(normals.clone()), self.forced + (1 << Instance::PAINT_SHIFT));
        }
        (successor, self.forced)
    }

    /// The high bits of an instance that shows a part of a picture, between two corners given as shares of it.
    #[inline(always)]
    pub(super) fn forced_for_part(&mut self, pixels: &Rc<Pixels>, [from, to]: [Vec2; 2], forced: u32) -> u32 {
        if !self.paint.is_shaded {
            return forced;
        }
        forced & Instance::NEAREST | self.add_paint(pixels, records::UV_RECT, pairs(from, to)) << Instance::PAINT_SHIFT
    }

    /// Adds the present paint with a picture, more flags, and the record that those call for.
    fn add_paint(&mut self, pixels: &Rc<Pixels>, flags: u32, detail: Record) -> u32 {
        let [flash, own_flags, surface, _] = self.paint.words;
        let words = [flash, own_flags | flags, surface, self.picture_record(pixels)];
        self.list.records.add(&[words, detail])
    }

    /// The high bits of a shape's instance, unless each needs a record of its own.
    #[inline(always)]
    pub fn shared_paint(&self) -> Option<u32> {
        (!self.paint.is_shaded).then_some(self.paint.record << Instance::PAINT_SHIFT)
    }

    /// Whether each picture is given a record, or stood in for.
    #[inline(always)]
    pub fn minds_pictures(&self) -> bool {
        self.paint.minds_pictures
    }

    /// Whether there is a material.
    #[inline(always)]
    pub fn is_shaded(&self) -> bool {
        self.paint.is_shaded
    }

    /// Says what rectangle of some space the shape that is drawn next fills, for the `uv` of a material.
    pub fn bound_shape(&mut self, area: Rect, to_pixels: &Affine2) {
        self.paint.shape_bounds = area.transformed(&(self.paint.to_local * *to_pixels));
    }

    #[inline]
    pub(super) fn paint_for_shape(&mut self) -> u32 {
        let Paint { is_shaded, shape_bounds, record, .. } = self.paint;
        if !is_shaded {
            return record;
        }
        self.add_paint(&self.builtin.white, records::UV_BOUNDS, pairs(shape_bounds.min, shape_bounds.max))
    }

    /// The points that the present material wants around a sprite.
    pub fn margin(&self) -> f32 {
        self.paint.margin
    }

    /// Draws a picture under a material, with a margin that is given as shares of its edges, if that is in view.
    pub fn picture_with_margin(&mut self, quad: Quad, pixels: &Rc<Pixels>, margin: Vec2, style: DrawStyle) {
        if self.sees(quad.part(-margin, 1.0 + 2.0 * margin)) {
            let successor = pixels.successor();
            let pixels = reduced(successor.as_ref().unwrap_or(pixels), style, quad.across, quad.down);
            self.shaded_picture(quad, pixels, margin, style);
        }
    }

    /// Draws all of a picture, trimmed or not, under a material.
    pub(super) fn shaded_picture(&mut self, quad: Quad, pixels: &Rc<Pixels>, margin: Vec2, style: DrawStyle) {
        let flags = records::FROM_PICTURE | if margin == Vec2::ZERO { 0 } else { records::UV_RECT };
        let paint = self.add_paint(pixels, flags, pairs(-margin, 1.0 + margin));
        let page = style.flags(self.forced & Instance::NEAREST | paint << Instance::PAINT_SHIFT);
        self.push(Instance::over(quad.part(-margin, 1.0 + 2.0 * margin), style.color, page), style);
    }

    /// Whether [`flashed_picture`](Self::flashed_picture) and [`material_picture`](Self::material_picture) can draw one.
    #[inline(always)]
    pub fn is_usual(&mut self, quad: Quad, pixels: &Rc<Pixels>) -> bool {
        let whole = self.pages.whole(pixels).filter(|_| !self.paint.minds_pictures);
        whole.is_some_and(|whole| !is_shrunk(whole.shrunk, quad.edges())) && self.list.records.has_room(0)
    }

    /// A short way to draw a picture with a flash of its own. Call [`end_short_ways`](Self::end_short_ways) afterwards.
    #[inline(always)]
    pub fn flashed_picture(&mut self, quad: Quad, pixels: &Rc<Pixels>, style: DrawStyle, flash: Vec4) {
        let Some(whole) = self.pages.whole(pixels) else { return };
        let paint =
            self.list.records.add(&[[records::bytes(self.paint.coat.flashed(flash).flash), self.paint.words[1], 0, 0]]);
        self.list.paint_with(None);
        self.is_on_short_way = true;
        let forced = self.forced & Instance::NEAREST | paint << Instance::PAINT_SHIFT;
        self.list.push(instance(quad, whole, style, forced), style.blend);
    }

    /// The same with a material too, which is current and has no margin. `spaces` is a pointer, and the style's colour
    /// is white.
    #[inline(always)]
    #[expect(clippy::too_many_arguments, reason = "a struct of them would not be kept in registers")]
    pub fn material_picture(
        &mut self,
        quad: Quad,
        pixels: &Rc<Pixels>,
        style: DrawStyle,
        flash: Vec4,
        material: &Material,
        to_pixels: &Affine2,
        tint: Vec4,
        spaces: u32,
    ) {
        let picture = self.picture_record(pixels);
        let flash = records::bytes(self.paint.coat.flashed(flash).flash);
        let paint = self.list.records.next();
        let words = [flash, self.paint.words[1] | records::FROM_PICTURE, paint + 1, picture];
        let [matrix, rest] = surface_head(to_pixels, records::premultiplied(tint), spaces);
        self.list.records.add(&[words, matrix, rest, material.first_record()]);
        self.add_other_values(material, paint + 1);
        self.list.paint_with(Some(material.program()));
        self.is_on_short_way = true;
        let page = style.flags(self.forced & Instance::NEAREST | paint << Instance::PAINT_SHIFT);
        self.push(Instance::over(quad, style.color, page), style);
    }

    /// Goes back to the present paint's own shader.
    #[inline(always)]
    pub fn end_short_ways(&mut self) {
        if self.is_on_short_way {
            self.use_paint(None);
        }
    }
}

/// How many records of a surface come before its values.
pub(super) const SURFACE_HEAD: u32 = 2;

#[inline(always)]
fn surface_head(to_pixels: &Affine2, tint: u32, spaces: u32) -> [Record; SURFACE_HEAD as usize] {
    let Vec2 { x, y } = to_pixels.translation;
    [floats(to_pixels.matrix2.to_cols_array()), [x.to_bits(), y.to_bits(), tint, spaces]]
}

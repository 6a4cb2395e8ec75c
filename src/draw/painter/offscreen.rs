//! Draws things apart, and lays their picture down.

use std::rc::Rc;

use glam::{IVec2, Vec2, Vec4};

use super::{Paint, Painter, Surface};
use crate::base::geometry::Rect;
use crate::draw::plan::texture_pixels;
use crate::draw::records::{self, pairs};
use crate::draw::{Blend, DrawStyle, Instance, Material, PassKind, Program, Quad, Region, Second, Shading, TargetId};

/// The picture on a target.
#[derive(Clone, Copy)]
pub(crate) struct Offscreen {
    pub(super) target: TargetId,
    /// In its own pixels, each of which is `scale` of the screen's a side.
    pub(super) region: Region,
    pub(super) scale: f32,
    /// The pixels of the screen that a material's `uv` runs over.
    pub(super) frame: Region,
    /// The pixels of the screen outside which nothing that is made of it can matter.
    pub(super) limit: Region,
    /// Whether it stands for all there is to see, so that its frame does not grow.
    pub(super) is_whole: bool,
    /// Whether it goes on past its edges as it ends, and is not clear there.
    pub(super) extends: bool,
}

impl Offscreen {
    pub(in crate::draw) fn of_screen(target: TargetId, region: Region) -> Self {
        Self { target, region, scale: 1.0, frame: region, limit: region, is_whole: true, extends: true }
    }

    /// With a material's `uv` running over some pixels, whatever has been drawn.
    pub fn framed(self, frame: Region) -> Self {
        Self { frame, is_whole: true, ..self }
    }

    /// What it covers of the screen.
    pub(super) fn covered(&self) -> Rect {
        scaled(self.region.rect(), self.scale)
    }
}

pub(super) fn scaled(area: Rect, scale: f32) -> Rect {
    Rect { min: area.min * scale, max: area.max * scale }
}

#[must_use]
pub(crate) struct OpenGroup {
    target: TargetId,
    region: Region,
    outer_clip: u32,
    outer_paint: Paint,
}

/// What a picture is shown through.
#[derive(Clone, Copy)]
pub(crate) struct Masking {
    pub picture: Offscreen,
    pub is_inverted: bool,
}

/// How the picture of one target is drawn on another. The fields that are words are those of a paint.
pub(super) struct Brush {
    pub color: [u8; 4],
    /// That of the run.
    pub blend: Blend,
    pub flash: u32,
    pub flags: u32,
    pub surface: u32,
    pub program: Option<Rc<Program>>,
    pub second: Option<Second>,
    /// In pixels of the screen.
    pub shift: Vec2,
    /// Whether `uv` runs over the picture's frame, and not over its region.
    pub is_framed: bool,
}

impl Brush {
    pub const PLAIN: Self = Self {
        color: [255; 4],
        blend: Blend::Normal,
        flash: 0,
        flags: 0,
        surface: 0,
        program: None,
        second: None,
        shift: Vec2::ZERO,
        is_framed: false,
    };
}

impl Painter<'_> {
    /// Draws what follows apart, seeing so many pixels past the present clip. Returns `None` if a limit has been met.
    pub fn begin_group(&mut self, padding: f32) -> Option<OpenGroup> {
        if !self.list.has_room_for_group() {
            return None;
        }
        let seen = self.list.region();
        let room = self.list.max_side.saturating_sub(seen.size.max_element()) / 2;
        let region = seen.grown(padding.min(room as f32));
        let outer_clip = self.list.clip();
        let target = self.list.open_offscreen(PassKind::Group, region, Vec4::ZERO);
        self.list.instances.holds += 1;
        self.restore_clip(self.list.clip());
        Some(OpenGroup { target, region, outer_clip, outer_paint: self.paint })
    }

    /// Returns the picture, which is no larger than what was drawn; or `None` if that is nothing. Its frame is right only
    /// if `is_measured`.
    pub fn end_group(&mut self, group: OpenGroup, is_measured: bool) -> Option<Offscreen> {
        self.list.close_pass();
        let frame = Region::around(self.list.bounds_of_last_pass((!is_measured).then_some(group.region)));
        let region = group.region.intersection(frame);
        self.list.instances.holds -= 1;
        self.restore_clip(group.outer_clip);
        self.restore_paint(group.outer_paint);
        let mut pass = self.list.passes.pop().filter(|_| !region.is_empty())?;
        pass.region = region;
        self.list.passes.push(pass);
        self.list.waiting_pixels += texture_pixels(region);
        let (target, limit) = (group.target, group.region);
        Some(Offscreen { target, region, scale: 1.0, frame, limit, is_whole: false, extends: false })
    }

    /// The pixels that can be drawn on.
    pub fn region(&self) -> Region {
        self.list.region()
    }

    /// Draws a picture where it was made, with a tint that has straight alpha, and with no coat.
    pub fn lay_down(&mut self, picture: &Offscreen, tint: Vec4, blend: Blend, masking: Option<Masking>) {
        let style = DrawStyle::new(tint, blend);
        if picture.scale == 1.0 && masking.is_none() {
            return self.list.push_from_target(picture.target, IVec2::ZERO, picture.region, style, 0);
        }
        let mut brush = Brush { color: style.color, blend: style.blend, ..Brush::PLAIN };
        let mut area = self.region().intersection(Region::around(picture.covered()));
        if let Some(Masking { picture: mask, is_inverted }) = masking {
            brush.flags =
                records::MASKED | self.region_record(mask.region) | if is_inverted { records::INVERTED } else { 0 };
            brush.second = Some(Second::Picture(mask.target));
            area = if is_inverted { area } else { area.intersection(mask.region) };
        }
        self.show(picture, area, 1.0, brush);
    }

    /// The same under a surface, whose material has the picture as its own.
    pub fn lay_down_on(&mut self, picture: &Offscreen, surface: &Surface, tint: Vec4) {
        let brush = self.surface_brush(surface, tint);
        self.show(picture, self.region().intersection(Region::around(picture.covered())), 1.0, brush);
    }

    pub(super) fn surface_brush(&mut self, surface: &Surface, tint: Vec4) -> Brush {
        let mut brush_of = |material: Option<&Material>| {
            let (surface, flags) = self.add_surface(&Surface { material, ..*surface }, tint);
            let program = material.map(|material| material.program().clone());
            Brush { flags, surface, program, is_framed: true, ..Brush::PLAIN }
        };
        match surface.material {
            Some(material) => material.with_current(|material| brush_of(Some(material))),
            None => brush_of(None),
        }
    }

    pub(super) fn region_record(&mut self, region: Region) -> u32 {
        self.list.records.add_pinned(&[pairs(region.corner.as_vec2(), region.size.as_vec2())])
    }

    /// A picture's record, whose `uv` runs over some of its own pixels. `place` says which of a run's targets it is.
    pub(super) fn target_record(&mut self, picture: &Offscreen, frame: Rect, points: Vec2, place: u32) -> u32 {
        let origin = frame.min - picture.region.corner.as_vec2();
        let bits = place | if picture.extends { records::EXTENDS } else { 0 };
        self.list.records.add(&[
            pairs(points, frame.size()),
            [origin.x.to_bits(), origin.y.to_bits(), bits, 0],
            pairs(Vec2::ZERO, picture.region.size.as_vec2()),
        ])
    }

    /// Covers an area of the open pass, whose pixels are `scale` of the screen's, with what a picture has there.
    pub(super) fn show(&mut self, picture: &Offscreen, area: Region, scale: f32, brush: Brush) {
        if area.is_empty() || !self.list.records.has_room(0) {
            return;
        }
        let frame =
            if brush.is_framed { scaled(picture.frame.rect(), picture.scale.recip()) } else { picture.region.rect() };
        let uv = |pixel: Vec2| ((pixel * scale - brush.shift) / picture.scale - frame.min) / frame.size();
        let source = self.target_record(picture, frame, Vec2::ZERO, records::IN_SOURCE);
        let words = [brush.flash, brush.flags | records::FROM_PICTURE | records::UV_RECT, brush.surface, source];
        let paint = self.list.records.add(&[words, pairs(uv(area.rect().min), uv(area.rect().max))]);
        self.list.set_shading(Shading { is_painted: true, program: brush.program, second: brush.second });
        self.list.set_blend(brush.blend);
        self.list.read(picture.target);
        self.list
            .push(Instance::over(Quad::over(area.rect()), brush.color, paint << Instance::PAINT_SHIFT), brush.blend);
        self.use_paint(None);
    }
}

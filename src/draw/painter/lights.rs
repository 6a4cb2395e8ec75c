//! The passes that light takes: the normals of what is lit, and then a light map.
//!
//! Lights are found while their subtree is drawn, so these passes are made after it, and then put before its own.

use glam::{Affine2, Vec2, Vec3, Vec4};

use super::{Coat, LightMap, Offscreen, Painter};
use crate::base::geometry::Rect;
use crate::draw::plan::texture_pixels;
use crate::draw::shaders::BuiltinShader;
use crate::draw::shadows::{self, BINS};
use crate::draw::{Blend, Clipping, Image, Instance, Pass, PassKind, Quad, Shading, Target, TargetId, records};

/// For the normals, the lights, and the same in blocks.
const PASSES: usize = 3;
/// What a light map holds for 1.
const UNIT: f32 = 255.0 / 1023.0;
/// The points over which a sun rises by its height.
const SUN_DISTANCE: f32 = 100.0;

/// A light, which shines along the x axis of its space.
#[derive(Clone)]
pub(crate) struct LightSource {
    pub to_pixels: Affine2,
    pub color: Vec3,
    /// A sun has none.
    pub radius: Option<f32>,
    pub height: f32,
    /// In degrees, from side to side.
    pub cone: f32,
    pub softness: f32,
    pub image: Option<Image>,
}

impl LightSource {
    /// The pixels that it may reach.
    pub fn reach(&self) -> Rect {
        let everywhere = Rect { min: Vec2::NEG_INFINITY, max: Vec2::INFINITY };
        self.radius.map_or(everywhere, |radius| {
            Rect::centered(Vec2::ZERO, Vec2::splat(2.0 * radius)).transformed(&self.to_pixels)
        })
    }
}

impl Painter<'_> {
    /// Sets a target aside, for a [`Coat`]. Follow it with [`end_lighting`](Self::end_lighting), under the same clip.
    /// Returns `None` if a limit has been met.
    pub fn begin_lighting(&mut self) -> Option<LightMap> {
        if !self.list.has_room_for(PASSES) {
            return None;
        }
        let region = self.region();
        self.list.promised_passes += PASSES;
        self.list.waiting_pixels += texture_pixels(region);
        let record = self.region_record(region);
        Some(LightMap { target: self.list.new_target(), region, record, first_reader: self.list.passes.len() })
    }

    /// Whether anything that has been drawn may have had a normal map.
    pub fn may_have_normals(&self) -> bool {
        self.pages.has_normals()
    }

    /// Makes a light map. `draw_again` draws what is lit, if its normals are wanted; and `cast` is to call a function with
    /// the edges, in pixels, of each thing that casts a shadow in a light of some number. With `blocks`, each point of
    /// that space gets one light.
    pub fn end_lighting(
        &mut self,
        map: LightMap,
        ambient: Vec3,
        lights: &[LightSource],
        blocks: Option<&Affine2>,
        draw_again: Option<impl FnOnce(&mut Self)>,
        mut cast: impl FnMut(usize, &mut dyn FnMut(&[[Vec2; 2]])),
    ) {
        let (outer_clip, outer_paint, first_own) = (self.list.clip(), self.paint, self.list.passes.len());
        let normals = draw_again.map(|draw| self.draw_normals(map, draw));
        self.list.promised_passes -= PASSES;
        self.set_coat(Coat::default());

        let target = if blocks.is_some() { self.list.new_target() } else { map.target };
        let clear = (ambient * UNIT).max(Vec3::ZERO).min(Vec3::ONE).extend(1.0);
        self.list.open_pass(Pass::new(Target::Offscreen(target), PassKind::Light, map.region, clear));
        self.list.add_clip(Clipping::to(map.region));
        let program = Some(self.builtin.program(BuiltinShader::Light));
        self.list.set_shading(Shading { is_painted: true, program, second: None });
        self.list.set_blend(Blend::Additive);
        if let Some(normals) = normals {
            self.list.read(normals);
        }
        self.with_scratch(|local: &mut Vec<[Vec2; 2]>, painter| {
            for (number, light) in lights.iter().enumerate() {
                if painter.list.records.has_room(BINS / 4) {
                    let shadows = painter.add_shadow_map(light, map, local, |each| cast(number, each));
                    painter.add_light(light, map, normals.is_some(), shadows);
                }
            }
        });
        self.list.close_pass();
        if let Some(to_pixels) = blocks {
            self.light_in_blocks(&Offscreen::of_screen(target, map.region), map.target, to_pixels);
        }

        let own = self.list.passes.len() - first_own;
        self.list.passes[map.first_reader..].rotate_right(own);
        self.restore_clip(outer_clip);
        self.restore_paint(outer_paint);
    }

    fn draw_normals(&mut self, map: LightMap, draw: impl FnOnce(&mut Self)) -> TargetId {
        let flat = Vec4::new(128.0, 128.0, 255.0, 255.0) / 255.0;
        let target = self.list.open_offscreen(PassKind::Screen, map.region, flat);
        self.set_coat(Coat { draws_normals: true, ..Coat::default() });
        draw(self);
        // What darkens, lightens or erases has no surface of its own.
        let runs = self.list.close_pass().runs.clone();
        for run in self.list.runs[runs].iter_mut().filter(|run| run.blend != Blend::Normal) {
            run.instances.end = run.instances.start;
        }
        target
    }

    /// Returns the last of the light's values.
    fn add_shadow_map(
        &mut self,
        light: &LightSource,
        map: LightMap,
        local: &mut Vec<[Vec2; 2]>,
        cast: impl FnOnce(&mut dyn FnMut(&[[Vec2; 2]])),
    ) -> [f32; 4] {
        let to_local = light.to_pixels.inverse();
        let seen = map.region.rect().transformed(&to_local);
        let (bottom, bins_a_point) = (seen.min.y, BINS as f32 / seen.size().y);
        let (mut bins, unshadowed) = (None, |nearness: f32| [nearness; BINS]);
        let is_mirrored = to_local.matrix2.determinant() < 0.0;
        cast(&mut |edges| {
            local.clear();
            let turned = edges.iter().map(|&[from, to]| if is_mirrored { [to, from] } else { [from, to] });
            local.extend(turned.map(|ends| ends.map(|end| to_local.transform_point2(end))));
            match light.radius {
                Some(_) => shadows::cast_from_point(local, bins.get_or_insert_with(|| unshadowed(0.0))),
                None => {
                    shadows::cast_from_sun(local, bottom, bins_a_point, bins.get_or_insert_with(|| unshadowed(-1e30)))
                }
            }
        });
        let Some(bins) = &bins else { return [0.0; 4] };
        let pointer = self.list.records.add(bytemuck::cast_slice(bins)) as f32;
        let half_angle = if light.softness > 0.0 { light.softness.min(90.0) / 2.0 } else { 0.0 };
        let softness =
            if light.radius.is_some() { half_angle / 360.0 * BINS as f32 } else { half_angle.to_radians().tan() };
        [pointer, softness, bottom, bins_a_point]
    }

    fn add_light(&mut self, light: &LightSource, map: LightMap, has_normals: bool, shadows: [f32; 4]) {
        let Affine2 { matrix2, translation } = light.to_pixels;
        let height = light.height * matrix2.determinant().abs().sqrt();
        let (quad, toward) = match light.radius {
            Some(radius) => (Quad::of(Vec2::splat(2.0 * radius), Vec2::splat(0.5), matrix2, translation), translation),
            None => (Quad::over(map.region.rect()), -matrix2.x_axis * SUN_DISTANCE),
        };
        let edge = (light.cone / 2.0).to_radians();
        let (inner, outer) = if light.cone < 360.0 { ((0.75 * edge).cos() + 1e-5, edge.cos()) } else { (-2.0, -3.0) };
        let corner = map.region.corner.as_vec2();
        let values = [
            light.color.extend(light.radius.unwrap_or(0.0)).into(),
            [toward.x, toward.y, height, u8::from(has_normals).into()],
            [inner, outer, corner.x, corner.y],
            shadows,
        ];
        let surface = self.add_values(&light.to_pixels, 0, &values);
        let picture =
            self.picture_record(&light.image.as_ref().map_or_else(|| self.builtin.white.clone(), Image::current));
        let paint = self.list.records.add(&[[0, records::FROM_PICTURE, surface, picture]]);
        self.list.push(Instance::over(quad, [255; 4], paint << Instance::PAINT_SHIFT), Blend::Additive);
    }
}

//! The passes that effects take.

use glam::{Affine2, Mat2, Mat3, Vec2, Vec3, Vec4};

use super::offscreen::{Brush, scaled};
use super::{Offscreen, Painter, Spaces, Surface};
use crate::base::color::Color;
use crate::base::geometry::Rect;
use crate::draw::effect::EffectKind;
use crate::draw::plan::texture_pixels;
use crate::draw::shaders::BuiltinShader;
use crate::draw::{Blend, DrawStyle, Effect, Material, PassKind, Region, Target, TargetId, records};

/// In pixels: how far one effect, and a whole list, may reach.
const MOST_REACH: f32 = 1024.0;
/// A picture is halved until its blur's sigma, or its outline's width, is under so many of its pixels.
const WIDEST_BLUR: f32 = 4.0;
const WIDEST_OUTLINE: f32 = 48.0;
/// The most that one effect takes.
const PASSES_AN_EFFECT: usize = 12;

/// Pixels to a point, along the axis that has more.
fn zoom(to_pixels: &Affine2) -> f32 {
    to_pixels.x_axis.length().max(to_pixels.y_axis.length())
}

/// With straight alpha. NaN is 0.
fn clamped(color: Color) -> Vec4 {
    color.to_vec4().max(Vec4::ZERO).min(Vec4::ONE)
}

impl Painter<'_> {
    /// How many pixels past what is in view a list of effects looks.
    pub fn padding(effects: &[Effect], to_pixels: &Affine2) -> f32 {
        let points: f32 = effects.iter().map(|effect| effect.reach().max(0.0)).sum();
        (points * zoom(to_pixels)).min(MOST_REACH)
    }

    /// Applies a list to a picture. `to_pixels` is from the space of the node that has it.
    pub fn apply(
        &mut self,
        mut picture: Offscreen,
        effects: &[Effect],
        to_pixels: &Affine2,
        spaces: &Spaces,
    ) -> Offscreen {
        for effect in effects.iter().filter(|effect| !effect.is_skipped()) {
            let reach = effect.reach() * zoom(to_pixels);
            self.list.is_over_budget |= reach.is_nan() || reach > MOST_REACH;
            if reach.is_nan() {
                continue;
            } else if !self.list.has_room_for(PASSES_AN_EFFECT) {
                break;
            }
            let (frame, area) = (picture.frame, texture_pixels(picture.region));
            picture = self.apply_one(&picture, effect, to_pixels, spaces);
            picture.frame = if picture.is_whole { frame } else { frame.grown(reach.min(MOST_REACH)) };
            self.list.waiting_pixels += texture_pixels(picture.region).saturating_sub(area);
        }
        picture
    }

    fn apply_one(&mut self, picture: &Offscreen, effect: &Effect, to_pixels: &Affine2, spaces: &Spaces) -> Offscreen {
        let (amount, zoom) = (effect.amount, zoom(to_pixels));
        let sigma_in_pixels = |sigma: f32| (sigma.abs() * zoom).min(MOST_REACH / 3.0);
        match effect.kind {
            EffectKind::Blur { sigma } => self.blur(*picture, sigma_in_pixels(sigma * amount)),
            EffectKind::Bloom { threshold, sigma } => self.bloom(picture, threshold, sigma_in_pixels(sigma), amount),
            EffectKind::Outline { width, color } => {
                self.outline(picture, (width.abs() * amount * zoom).min(MOST_REACH), clamped(color))
            }
            EffectKind::Shadow { offset, sigma, color } => {
                let shift = (offset * Vec2::new(zoom, -zoom)).clamp_length_max(MOST_REACH);
                let color = clamped(color) * Vec4::ONE.with_w(amount.min(1.0));
                self.shadow(picture, shift, sigma_in_pixels(sigma), color)
            }
            EffectKind::Recolor { matrix, offset } => {
                self.recolor(picture, Mat3::IDENTITY * (1.0 - amount) + matrix * amount, offset * amount, -1.0)
            }
            EffectKind::Warp { warp, center, strength, length, speed } => {
                let to_uv = Mat2::from_diagonal(Vec2::new(1.0, -1.0) / picture.covered().size()) * to_pixels.matrix2;
                let how = [warp as u8 as f32, strength * amount, length.abs().max(1e-6), speed];
                let spaces = self.spaces_record(spaces);
                let surface =
                    self.add_values(to_pixels, spaces, &[how, to_uv.to_cols_array(), [center.x, center.y, 0.0, 0.0]]);
                let brush = Brush { surface, program: Some(self.builtin.program(BuiltinShader::Warp)), ..Brush::PLAIN };
                self.filter(picture, Vec2::splat((effect.reach() * zoom).min(MOST_REACH)), 1.0, brush)
            }
            EffectKind::Material(ref material) => self.shade(picture, material, amount.min(1.0), to_pixels, spaces),
        }
    }

    /// Makes a picture in a pass of its own: of some pixels of the screen, as far as they matter, and at some scale.
    fn derive(&mut self, from: &Offscreen, area: Rect, scale: f32, draw: impl FnOnce(&mut Self, Region)) -> Offscreen {
        let [limit, wanted] = [from.limit.rect(), area].map(|area| Region::around(scaled(area, scale.recip())));
        let mut region = limit.intersection(wanted);
        region.size = region.size.max(glam::UVec2::ONE);
        let outer_clip = self.list.clip();
        let target = self.list.open_offscreen(PassKind::Group, region, Vec4::ZERO);
        draw(self, region);
        self.list.close_pass();
        self.list.set_clip(outer_clip);
        Offscreen { target, region, scale, ..*from }
    }

    /// One picture through one brush, with so many more pixels of the screen on each side.
    fn filter(&mut self, picture: &Offscreen, reach: Vec2, scale: f32, brush: Brush) -> Offscreen {
        let covered = picture.covered();
        let area = Rect { min: covered.min - reach, max: covered.max + reach };
        self.derive(picture, area, scale, |painter, region| painter.show(picture, region, scale, brush))
    }

    fn builtin_brush(&mut self, shader: BuiltinShader, values: &[[f32; 4]]) -> Brush {
        let surface = self.add_values(&Affine2::IDENTITY, 0, values);
        Brush { surface, program: Some(self.builtin.program(shader)), ..Brush::PLAIN }
    }

    fn halved_until(&mut self, mut picture: Offscreen, length: f32, most: f32) -> Offscreen {
        while length / picture.scale >= most {
            picture = self.filter(&picture, Vec2::ZERO, 2.0 * picture.scale, Brush::PLAIN);
        }
        picture
    }

    /// Along rows and then along columns, with a shader whose first value is a step in `uv` and a length in pixels.
    fn separably(
        &mut self,
        mut picture: Offscreen,
        shader: BuiltinShader,
        length: f32,
        reach: f32,
        color: Vec4,
    ) -> Offscreen {
        for axis in Vec2::AXES {
            let step = axis / picture.region.size.as_vec2();
            let brush = self.builtin_brush(shader, &[[step.x, step.y, length, 0.0], color.into()]);
            picture = self.filter(&picture, axis * reach * picture.scale, picture.scale, brush);
        }
        picture
    }

    fn blur(&mut self, picture: Offscreen, sigma: f32) -> Offscreen {
        let small = self.halved_until(picture, sigma, WIDEST_BLUR);
        // Halving, and the filtering that enlarges the result, each blur a little themselves.
        let scale = small.scale;
        let spent = if scale > picture.scale { (scale * scale - 1.0) / 12.0 + scale * scale / 6.0 } else { 0.0 };
        let sigma = (sigma * sigma - spent).max(0.0).sqrt() / scale;
        if sigma < 0.2 {
            return small;
        }
        self.separably(small, BuiltinShader::Blur, sigma, (3.0 * sigma).ceil(), Vec4::ZERO)
    }

    /// With a threshold of 0 or more, only what is brighter is kept.
    fn recolor(&mut self, picture: &Offscreen, matrix: Mat3, offset: Vec3, threshold: f32) -> Offscreen {
        let row = |row: usize| matrix.row(row).extend(offset[row]).to_array();
        let brush = self.builtin_brush(BuiltinShader::Color, &[row(0), row(1), row(2), [threshold; 4]]);
        self.filter(picture, Vec2::ZERO, picture.scale, brush)
    }

    fn bloom(&mut self, picture: &Offscreen, threshold: f32, sigma: f32, amount: f32) -> Offscreen {
        let bright = self.recolor(picture, Mat3::IDENTITY, Vec3::ZERO, threshold.max(0.0));
        let glow = self.blur(bright, sigma);
        self.derive(picture, glow.covered(), 1.0, |painter, region| {
            painter.copy(picture, region);
            for done in 0..amount.min(4.0).ceil() as u8 {
                let color =
                    DrawStyle::new(Vec4::ONE.with_w((amount - f32::from(done)).min(1.0)), Blend::Additive).color;
                painter.show(&glow, region, 1.0, Brush { color, ..Brush::PLAIN });
            }
        })
    }

    fn outline(&mut self, picture: &Offscreen, width: f32, color: Vec4) -> Offscreen {
        let small = self.halved_until(*picture, width, WIDEST_OUTLINE);
        let (width, color) = (width / small.scale, color.with_w(1.0) * color.w);
        let line = self.separably(small, BuiltinShader::Outline, width, width.ceil(), color);
        self.derive(picture, line.covered(), 1.0, |painter, region| {
            painter.copy(&line, region);
            painter.copy(picture, region);
        })
    }

    fn shadow(&mut self, picture: &Offscreen, shift: Vec2, sigma: f32, color: Vec4) -> Offscreen {
        let blurred = self.blur(*picture, sigma);
        let covered = blurred.covered();
        let area = Rect { min: covered.min + shift, max: covered.max + shift }.union(picture.covered());
        self.derive(picture, area, 1.0, |painter, region| {
            // A whole flash leaves only the picture's coverage.
            let flash = records::bytes(color.with_w(1.0));
            let color = DrawStyle::new(Vec4::ONE.with_w(color.w), Blend::Normal).color;
            painter.show(&blurred, region, 1.0, Brush { color, flash, shift, ..Brush::PLAIN });
            painter.copy(picture, region);
        })
    }

    fn shade(
        &mut self,
        picture: &Offscreen,
        material: &Material,
        amount: f32,
        to_pixels: &Affine2,
        spaces: &Spaces,
    ) -> Offscreen {
        let picture = if picture.scale == 1.0 { *picture } else { self.filter(picture, Vec2::ZERO, 1.0, Brush::PLAIN) };
        let area = picture.frame.grown((material.margin_points() * zoom(to_pixels)).min(MOST_REACH));
        let surface = Surface { material: Some(material), gradient: None, to_pixels, spaces };
        self.derive(&picture, area.rect(), 1.0, |painter, region| {
            if amount < 1.0 {
                let color = DrawStyle::new(Vec4::ONE.with_w(1.0 - amount), Blend::Normal).color;
                painter.show(&picture, region, 1.0, Brush { color, ..Brush::PLAIN });
            }
            let brush = painter.surface_brush(&surface, Vec4::ONE.with_w(amount));
            painter.show(&picture, region, 1.0, Brush { blend: Blend::Additive, ..brush });
        })
    }

    /// Draws a picture as it is, in a pass of the screen's scale and of some region.
    fn copy(&mut self, picture: &Offscreen, region: Region) {
        if picture.scale == 1.0 {
            self.lay_down(picture, Vec4::ONE, Blend::Normal, None);
        } else {
            self.show(picture, region, 1.0, Brush::PLAIN);
        }
    }

    /// The picture in blocks, each of which is a point of some space that is not turned.
    pub fn in_blocks(&mut self, picture: Offscreen, to_pixels: &Affine2) -> Offscreen {
        if !self.list.has_room_for(1) {
            return picture;
        }
        let brush = self.block_brush(&picture, to_pixels);
        self.filter(&picture, Vec2::splat(zoom(to_pixels)), 1.0, brush)
    }

    /// The same for a light map, on a target that has been set aside.
    pub(super) fn light_in_blocks(&mut self, light: &Offscreen, target: TargetId, to_pixels: &Affine2) {
        let brush = self.block_brush(light, to_pixels);
        self.filter(light, Vec2::ZERO, 1.0, brush);
        if let Some(pass) = self.list.passes.last_mut() {
            pass.target = Target::Offscreen(target);
            pass.kind = PassKind::Light;
        }
    }

    fn block_brush(&mut self, picture: &Offscreen, to_pixels: &Affine2) -> Brush {
        let side = zoom(to_pixels).max(1.0);
        let corner = to_pixels.translation.rem_euclid(Vec2::splat(side));
        let step = Vec2::new(1.0, -1.0) / picture.covered().size();
        self.builtin_brush(BuiltinShader::Blocks, &[[corner.x, corner.y, side, side], [step.x, step.y, 0.0, 0.0]])
    }
}

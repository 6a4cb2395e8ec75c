//! Draws one picture of two screens.

use glam::{Affine2, Vec2, Vec4};

use super::offscreen::Brush;
use super::paint::SURFACE_HEAD;
use super::{Offscreen, Painter, Spaces, Surface};
use crate::draw::shaders::BuiltinShader;
use crate::draw::{Material, Second, records};

/// The ways of `shaders/transition.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reveal {
    Wipe(Vec2),
    Iris,
    Dissolve,
    Flip,
    PageTurn,
}

impl Painter<'_> {
    /// The pictures are the one that is leaving and the one that is arriving.
    pub fn reveal(&mut self, [old, new]: &[Offscreen; 2], reveal: Reveal, progress: f32) {
        let (kind, way) = match reveal {
            Reveal::Wipe(way) => (0.0, way),
            Reveal::Iris => (1.0, Vec2::ZERO),
            Reveal::Dissolve => (2.0, Vec2::ZERO),
            Reveal::Flip => (3.0, Vec2::ZERO),
            Reveal::PageTurn => (4.0, Vec2::ZERO),
        };
        let arriving = self.target_record(new, new.region.rect(), Vec2::ZERO, records::IN_SECOND);
        let surface = self.add_values(&Affine2::IDENTITY, 0, &[[kind, progress, way.x, way.y], [arriving as f32; 4]]);
        let program = Some(self.builtin.program(BuiltinShader::Transition));
        self.show(
            old,
            old.region,
            1.0,
            Brush { surface, program, second: Some(Second::Picture(new.target)), ..Brush::PLAIN },
        );
    }

    /// The same with a material, which gets them as its parameters `leaving` and `arriving`.
    pub fn reveal_with(&mut self, [old, new]: &[Offscreen; 2], material: &Material, spaces: &Spaces) {
        let surface = Surface { material: Some(material), gradient: None, to_pixels: &spaces.world_to_pixels, spaces };
        let brush = self.surface_brush(&surface, Vec4::ONE);
        let points = spaces.pixels_to_screen.transform_vector2(old.region.size.as_vec2()).abs();
        for (name, picture, place) in [("leaving", old, records::IN_SOURCE), ("arriving", new, records::IN_SECOND)] {
            if let Some(word) = material.with_current(|material| material.picture_word(name)) {
                let record = self.target_record(picture, picture.region.rect(), points, place);
                self.list.records.set_word(brush.surface + SURFACE_HEAD, word, record);
            }
        }
        self.show(old, old.region, 1.0, Brush { second: Some(Second::Picture(new.target)), ..brush });
    }
}

//! Loads Particle Designer files.

use glam::{Vec2, Vec4};

use super::image::ImageLoader;
use crate::assets::Assets;
use crate::assets::cache::Asset;
use crate::assets::loader::{Files, Loader, Pending};
use crate::assets::search::Search;
use crate::base::color::Color;
use crate::base::error::Error;
use crate::draw::{Blend, ImageData};
use crate::formats::File;
use crate::formats::particles::{self, Design, Mode, Varied};
use crate::scene::visual::{Emitter, Orbit, Spread};

impl Assets {
    /// A Particle Designer plist. The texture is the one inside it, or else the file that it names, or else a soft dot.
    /// Where the emitter stood in the editor is ignored.
    pub fn emitter(&mut self, name: &str) -> Result<Emitter, Error> {
        self.load(EmitterLoader, name)
    }
}

#[derive(Clone)]
pub(in crate::assets) struct EmitterLoader;

pub(in crate::assets) enum Texture {
    SoftDot,
    Embedded(ImageData),
    File(Pending<ImageLoader>),
}

impl Loader for EmitterLoader {
    type Decoded = (Design, Texture);
    type Asset = Emitter;

    fn decode(&self, file: File, files: &mut Files) -> Result<Self::Decoded, Error> {
        let mut design = particles::parse(&file.bytes).map_err(|cause| file.fault(cause))?;
        let mut require = |name: &str| files.require(ImageLoader, Search::only_image(&file.name, name));
        let texture = match (design.texture.take(), design.texture_name.as_deref()) {
            (Some(Ok(rgba)), _) => Texture::Embedded(ImageData::from_straight(rgba, 1.0)),
            (Some(Err(cause)), name) => {
                Texture::File(name.and_then(|name| require(name).ok()).ok_or_else(|| file.fault(cause))?)
            }
            (None, Some(name)) => Texture::File(require(name)?),
            (None, None) => Texture::SoftDot,
        };
        Ok((design, texture))
    }

    fn finish(&self, (design, texture): Self::Decoded, assets: &mut Assets) -> Result<Emitter, Error> {
        let image = match texture {
            Texture::SoftDot => None,
            Texture::Embedded(data) => Some(data.into_image()),
            Texture::File(pending) => Some(assets.finish(pending)?),
        };
        Ok(Emitter { image, ..emitter(&design) })
    }
}

impl Asset for Emitter {
    /// An emitter is copied out, and each copy keeps its image alive by itself.
    fn is_shared(&self) -> bool {
        false
    }
}

fn emitter(design: &Design) -> Emitter {
    // The file's angles go anticlockwise, unless it is to be mirrored.
    let up = if design.flipped { -1.0 } else { 1.0 };
    let turned = |[value, variance]: Varied, extra: f32| Spread::around([extra - up * value, variance]);
    let ending = |end: Varied| (end[0] != -1.0).then(|| Spread::around(end));
    // With a source factor of one, added light is not dimmed by its alpha.
    let [start_color, end_color] = design.color.map(|varied| {
        let Spread { from, to } = Spread::<Vec4>::around(varied);
        let [from, to] =
            [from, to].map(|end| Color::from_vec4(if design.blend == [1, 1] { end.with_w(1.0) } else { end }));
        Spread { from, to }
    });
    let common = Emitter {
        blend: match design.blend {
            [_, 1 | 772] if design.blend[0] != 775 => Blend::Additive,
            [774, _] | [0, 768] => Blend::Multiply,
            [775, _] | [_, 769] => Blend::Screen,
            _ => Blend::Normal,
        },
        max: design.max_particles,
        duration: if design.duration < 0.0 { f32::INFINITY } else { design.duration },
        life: Spread::around(design.life),
        start_size: Spread::around(design.size[0]),
        end_size: ending(design.size[1]),
        start_rotation: Spread::around(design.spin[0]),
        end_rotation: Spread::around(design.spin[1]),
        start_color,
        end_color: Some(end_color),
        ..Emitter::stream(design.max_particles as f32 / design.life[0].max(0.0))
    };
    match design.mode {
        Mode::Gravity { gravity, speed, radial, tangential } => Emitter {
            area: design.position_variance.abs() * 2.0,
            direction: turned(design.angle, 0.0),
            gravity: gravity * Vec2::new(1.0, up),
            speed: Spread::around(speed),
            radial: Spread::around(radial),
            tangential: turned(tangential, 0.0),
            ..common
        },
        // A particle in orbit starts on the side opposite its angle.
        Mode::Radius { radius: [start, end], turn } => Emitter {
            direction: turned(design.angle, 180.0),
            orbit: Some(Orbit { radius: Spread::around(start), end_radius: ending(end), speed: turned(turn, 0.0) }),
            ..common
        },
    }
}

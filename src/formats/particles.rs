//! Particle Designer's property lists. Here y is up, and angles are degrees anticlockwise, as in the file.

use glam::{Vec2, Vec4};
use image::RgbaImage;

use super::document::{At, Document, Value};
use super::{Parsed, packed};

/// The most bytes of an embedded texture.
const MAX_TEXTURE: u64 = 64 << 20;

/// A value, and how far either way a particle's own may be from it.
pub type Varied<T = f32> = [T; 2];

pub struct Design {
    pub max_particles: u32,
    /// Negative means for ever.
    pub duration: f32,
    pub life: Varied,
    pub angle: Varied,
    pub position_variance: Vec2,
    /// An end of -1 means as at the start, here and for the radius.
    pub size: [Varied; 2],
    pub spin: [Varied; 2],
    pub color: [Varied<Vec4>; 2],
    pub mode: Mode,
    /// OpenGL's numbers for the source and destination factors.
    pub blend: [u32; 2],
    /// Whether the motion is to be mirrored top to bottom.
    pub flipped: bool,
    pub texture_name: Option<String>,
    /// Decoded, unless it is damaged.
    pub texture: Option<Parsed<RgbaImage>>,
}

pub enum Mode {
    Gravity { gravity: Vec2, speed: Varied, radial: Varied, tangential: Varied },
    Radius { radius: [Varied; 2], turn: Varied },
}

pub fn parse(bytes: &[u8]) -> Parsed<Design> {
    let document = Document::parse(bytes)?;
    let top = document.top();
    top.get("maxParticles").ok_or("it is not a Particle Designer file: it has no \"maxParticles\"")?;
    let pair = |value: &str, variance: &str| top.pair_or([value, variance], Vec2::ZERO).map(Varied::from);
    let varied = |key: &str| pair(key, &format!("{key}Variance"));
    let color = |key: &str| -> Parsed<Vec4> {
        let [r, g, b, a] = ["Red", "Green", "Blue", "Alpha"].map(|channel| top.or(&format!("{key}{channel}"), 0.0));
        Ok(Vec4::new(r?, g?, b?, a?))
    };
    let mode = match top.or("emitterType", 0u32)? {
        0 => Mode::Gravity {
            gravity: top.pair_or(["gravityx", "gravityy"], Vec2::ZERO)?,
            speed: varied("speed")?,
            radial: pair("radialAcceleration", "radialAccelVariance")?,
            tangential: pair("tangentialAcceleration", "tangentialAccelVariance")?,
        },
        1 => Mode::Radius { radius: [varied("maxRadius")?, varied("minRadius")?], turn: varied("rotatePerSecond")? },
        other => return Err(format!("at emitterType: {other} is neither 0, for gravity, nor 1, for radius")),
    };
    let max_particles: f64 = top.need("maxParticles")?;
    if !(0.0..=f64::from(crate::draw::MAX_PARTICLES)).contains(&max_particles) {
        return Err(format!("at maxParticles: {max_particles} is not from 0 to {}", crate::draw::MAX_PARTICLES));
    }
    let embedded = top.get("textureImageData").filter(|at| !at.read::<&str>().is_ok_and(|text| text.trim().is_empty()));
    Ok(Design {
        max_particles: max_particles as u32,
        duration: top.or("duration", -1.0)?,
        life: varied("particleLifespan")?,
        angle: varied("angle")?,
        position_variance: top.pair_or(["sourcePositionVariancex", "sourcePositionVariancey"], Vec2::ZERO)?,
        size: [varied("startParticleSize")?, varied("finishParticleSize")?],
        spin: [varied("rotationStart")?, varied("rotationEnd")?],
        color: [
            [color("startColor")?, color("startColorVariance")?],
            [color("finishColor")?, color("finishColorVariance")?],
        ],
        mode,
        blend: [top.or("blendFuncSource", 1)?, top.or("blendFuncDestination", 771)?],
        flipped: top.or("yCoordFlipped", 1.0f32)? < 0.0,
        texture_name: top.maybe::<String>("textureFileName")?.filter(|name| !name.is_empty()),
        texture: embedded.map(|at| texture(at).map_err(|cause| at.fault(cause))),
    })
}

fn texture(at: At) -> Parsed<RgbaImage> {
    let bytes = match at.value {
        Value::Bytes(bytes) => bytes.to_vec(),
        Value::Text(text) => packed::base64(text)?,
        _ => return Err("it is neither text nor data".into()),
    };
    let method = match bytes[..] {
        [0x1f, 0x8b, ..] => "gzip",
        [0x78, ..] => "zlib",
        _ => "",
    };
    let file = packed::expand(&bytes, method, MAX_TEXTURE)?;
    if file.starts_with(b"II*\0") || file.starts_with(b"MM\0*") {
        super::image::decode_tiff(&file)
    } else {
        super::image::decode(&file)
    }
}

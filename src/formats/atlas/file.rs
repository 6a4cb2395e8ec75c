//! Tells which kind of atlas a file is, and holds what the kinds share.

use glam::Vec2;

use super::{MAX_FRAMES, Parsed, Sheet, Turn, cocos, json, libgdx, starling};
use crate::formats::animation::{self, Animations};
use crate::formats::document::{At, Document, Syntax};

pub enum Contents {
    Sheet(Sheet),
    Animations(Animations),
}

/// Tells the format by the content.
pub fn parse(bytes: &[u8]) -> Parsed<Contents> {
    let document = Document::parse(bytes)?;
    let top = document.top();
    let has = |key| top.get(key).is_some();
    let sheet = match document.syntax {
        Syntax::Plist if has("frames") => cocos::read(top)?,
        Syntax::Plist if has("animations") => return animation::read(top).map(Contents::Animations),
        Syntax::Json if has("frames") || has("textures") => json::read(top)?,
        Syntax::Xml if has("TextureAtlas") => starling::read(top.child("TextureAtlas")?)?,
        Syntax::Lines if image::guess_format(bytes).is_ok() => {
            return Err(
                "it is an image, not an atlas; name the file that lists the frames, or use `Assets::grid`".into()
            );
        }
        Syntax::Lines => libgdx::read(top.read()?)?,
        _ => return Err("it is not an atlas: it lists no frames".into()),
    };
    match sheet.frames.len() {
        0 => Err("the atlas has no frames".into()),
        count if count > MAX_FRAMES => Err(format!("the atlas has {count} frames; the limit is {MAX_FRAMES}")),
        _ => Ok(Contents::Sheet(sheet)),
    }
}

pub(super) fn turn(rotated: bool) -> Turn {
    if rotated { Turn::Clockwise } else { Turn::None }
}

/// The mesh of a frame that TexturePacker has packed as a polygon.
pub(super) fn triangles(frame: At) -> Parsed<Vec<[Vec2; 3]>> {
    let Some(indices) = frame.maybe::<Vec<f32>>("triangles")? else { return Ok(Vec::new()) };
    let numbers: Vec<f32> = frame.need("verticesUV")?;
    let corner =
        |index: f32| numbers.as_chunks().0.get(index as usize).filter(|_| index >= 0.0).map(|&at| Vec2::from(at));
    let triangles = indices.as_chunks().0.iter().map(|&[a, b, c]| Some([corner(a)?, corner(b)?, corner(c)?]));
    triangles.collect::<Option<_>>().ok_or_else(|| frame.fault("a triangle names a vertex that is not there"))
}

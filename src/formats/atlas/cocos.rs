//! cocos2d's property lists, in formats 0 to 3.

use glam::Vec2;

use super::texture_packer::{triangles, turn};
use super::{Frame, Page, Parsed, Sheet, Skipped};
use crate::formats::document::At;

pub(super) fn read(top: At) -> Parsed<Sheet> {
    let metadata = top.get("metadata").unwrap_or(top);
    let format: u32 = metadata.or("format", 0)?;
    if format > 3 {
        return Err(metadata.fault(format_args!("format {format} is not supported; 0 to 3 are")));
    }
    let image = metadata.maybe("textureFileName")?.or(metadata.maybe("realTextureFileName")?);
    let page = Page { image, premultiplied: metadata.or("premultiplyAlpha", false)? };
    let mut skipped = Skipped::default();
    let frames = top.child("frames")?.entries().map(|(name, at)| frame(name, at, format, &mut skipped));
    let frames = frames.collect::<Parsed<_>>()?;
    Ok(Sheet { format: format!("cocos-plist-{format}"), pages: vec![page], frames, skipped, ..Sheet::default() })
}

fn frame(name: &str, at: At, format: u32, skipped: &mut Skipped) -> Parsed<Frame> {
    // cocos2d reads what is not a point as zero.
    let mut shift = |key| skipped.tolerate(at.or(key, Vec2::ZERO)).map(Option::unwrap_or_default);
    let (corner, size, rotated, shift, full) = match format {
        0 => {
            let size = at.need_pair(["width", "height"])?;
            let full = at.pair_or(["originalWidth", "originalHeight"], size)?.abs();
            (at.need_pair(["x", "y"])?, size, false, at.pair_or(["offsetX", "offsetY"], Vec2::ZERO)?, full)
        }
        1 | 2 => {
            let [x, y, width, height] = at.need("frame")?;
            let (size, rotated) = (Vec2::new(width, height), format == 2 && at.or("rotated", false)?);
            (Vec2::new(x, y), size, rotated, shift("offset")?, at.or("sourceSize", size)?)
        }
        _ => {
            // Tools disagree on whether the rectangle of a turned frame is upright, so only its corner is used.
            let [x, y, width, height] = at.need("textureRect")?;
            let (size, rotated) = (at.or("spriteSize", Vec2::new(width, height))?, at.or("textureRotated", false)?);
            (Vec2::new(x, y), size, rotated, shift("spriteOffset")?, at.or("spriteSourceSize", size)?)
        }
    };
    let full = if full.min_element() > 0.0 { full } else { size };
    Ok(Frame {
        // The file gives the way from centre to centre, with y up.
        offset: (full - size) / 2.0 + shift * Vec2::new(1.0, -1.0),
        full,
        aliases: at.all("aliases").map(At::read).collect::<Parsed<_>>()?,
        pivot: at.maybe("anchor")?.map(|anchor: Vec2| Vec2::new(anchor.x, 1.0 - anchor.y)),
        triangles: triangles(at, skipped)?,
        ..Frame::new(name, corner, size, turn(rotated)).map_err(|cause| at.fault(cause))?
    })
}

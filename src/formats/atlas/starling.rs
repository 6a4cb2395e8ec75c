//! Starling's XML, which Sparrow, Flixel and Kenney's packs also use; and TexturePacker's generic XML.

use std::collections::HashMap;

use glam::Vec2;

use super::texture_packer::turn;
use super::{Frame, Page, Parsed, Sheet};
use crate::formats::document::At;

pub(super) fn read(atlas: At) -> Parsed<Sheet> {
    let page = Page { image: atlas.maybe("imagePath")?, premultiplied: false };
    let mut frames = Vec::new();
    // Adobe Animate gives the pivot only for the first frame of a symbol. It holds, in pixels, for the rest.
    let mut pivots = HashMap::new();
    for at in atlas.all("SubTexture") {
        let mut frame = sub_texture(at)?;
        let symbol = frame.name.trim_end_matches(|letter: char| letter.is_ascii_digit()).to_owned();
        if at.get("pivotX").or(at.get("pivotY")).is_some() {
            // It writes `NaN` for a symbol that is empty.
            pivots.insert(symbol.clone(), Vec2::from(["pivotX", "pivotY"].map(|key| at.or(key, 0.0).unwrap_or(0.0))));
        }
        frame.pivot = pivots.get(&symbol).map(|pivot| pivot / frame.full.max(Vec2::ONE));
        frames.push(frame);
    }
    for at in atlas.all("sprite") {
        frames.push(generic_sprite(at)?);
    }
    Ok(Sheet { format: "starling-xml".into(), pages: vec![page], frames, ..Sheet::default() })
}

/// DragonBones writes the same as JSON.
pub(super) fn read_dragonbones(top: At) -> Parsed<Sheet> {
    let packed_scale = top.maybe("scale")?.filter(|&scale: &f32| scale > 0.0);
    Ok(Sheet { format: "dragonbones-json".into(), packed_scale, ..read(top)? })
}

/// The size that the file gives is that on the page.
fn placed(at: At, name: &str, size: [&str; 2], rotated: bool) -> Parsed<Frame> {
    let upright = at.need_pair(if rotated { [size[1], size[0]] } else { size })?;
    Frame::new(name, at.need_pair(["x", "y"])?, upright, turn(rotated)).map_err(|cause| at.fault(cause))
}

fn sub_texture(at: At) -> Parsed<Frame> {
    let size = if at.get("w").is_some() && at.get("width").is_none() { ["w", "h"] } else { ["width", "height"] };
    let mut frame = placed(at, at.need("name")?, size, at.or("rotated", false)?)?;
    let full = at.pair_or(["frameWidth", "frameHeight"], Vec2::ZERO)?;
    if full.min_element() > 0.0 {
        frame.offset = Vec2::ZERO - at.pair_or(["frameX", "frameY"], Vec2::ZERO)?;
        frame.full = full;
    }
    frame.flip = [at.or("flipX", false)?, at.or("flipY", false)?];
    Ok(frame)
}

fn generic_sprite(at: At) -> Parsed<Frame> {
    let mut frame = placed(at, at.need("n")?, ["w", "h"], at.or("r", "n")? == "y")?;
    frame.offset = at.pair_or(["oX", "oY"], Vec2::ZERO)?;
    frame.full = at.pair_or(["oW", "oH"], frame.full)?;
    frame.pivot = at.get("pX").map(|_| at.need_pair(["pX", "pY"])).transpose()?;
    Ok(frame)
}

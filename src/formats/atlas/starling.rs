//! Starling's XML, which Sparrow and Kenney's packs also use.

use glam::Vec2;

use super::texture_packer::turn;
use super::{Frame, Page, Parsed, Sheet};
use crate::formats::document::At;

pub(super) fn read(atlas: At) -> Parsed<Sheet> {
    let page = Page { image: atlas.maybe("imagePath")?, premultiplied: false };
    let frames = atlas.all("SubTexture").map(frame).collect::<Parsed<_>>()?;
    Ok(Sheet { format: "starling-xml".into(), pages: vec![page], frames, ..Sheet::default() })
}

fn frame(at: At) -> Parsed<Frame> {
    let rotated = at.or("rotated", false)?;
    let size = at.need_pair(if rotated { ["height", "width"] } else { ["width", "height"] })?;
    let frame = Frame::new(at.need("name")?, at.need_pair(["x", "y"])?, size, turn(rotated));
    let mut frame = frame.map_err(|cause| at.fault(cause))?;
    let full = at.pair_or(["frameWidth", "frameHeight"], Vec2::ZERO)?;
    if full.min_element() > 0.0 {
        (frame.offset, frame.full) = (Vec2::ZERO - at.pair_or(["frameX", "frameY"], Vec2::ZERO)?, full);
    }
    if at.get("pivotX").or(at.get("pivotY")).is_some() {
        frame.pivot = Some(at.pair_or(["pivotX", "pivotY"], Vec2::ZERO)? / frame.full.max(Vec2::ONE));
    }
    Ok(frame)
}

//! TexturePacker's JSON, as a hash, an array or a multipack; and Aseprite's, which adds durations.

use glam::Vec2;

use super::texture_packer::{triangles, turn};
use super::{Frame, Page, Parsed, Sheet, Skipped, aseprite};
use crate::formats::document::{At, Value};

pub(super) fn read(top: At) -> Parsed<Sheet> {
    let (meta, mut sheet) = (top.get("meta").unwrap_or(top), Sheet::default());
    if top.get("frames").is_none() {
        sheet.format = "json-multiatlas".into();
        top.all("textures").try_for_each(|page| add_page(page, page, &mut sheet))?;
    } else {
        add_page(top, meta, &mut sheet)?;
        let timed = sheet.frames.iter().any(|frame| frame.seconds.is_some());
        let listed = matches!(top.child("frames")?.value, Value::List(_));
        sheet.format = format!("{}-{}", if timed { "aseprite" } else { "json" }, if listed { "array" } else { "hash" });
    }
    aseprite::read_tags(meta, &mut sheet)?;
    aseprite::read_slices(meta, &mut sheet)?;
    sheet.related = meta.all("related_multi_packs").map(At::read).collect::<Parsed<_>>()?;
    for (name, frames) in top.get("animations").into_iter().flat_map(At::entries) {
        sheet.animations.push((name.into(), frames.items().map(At::read).collect::<Parsed<_>>()?));
    }
    Ok(sheet)
}

fn add_page(page: At, meta: At, sheet: &mut Sheet) -> Parsed<()> {
    let (frames, index) = (page.child("frames")?, sheet.pages.len());
    sheet.pages.push(Page { image: meta.maybe("image")?, premultiplied: false });
    if let Value::List(_) = frames.value {
        for (number, at) in frames.items().enumerate() {
            let name = at.maybe::<String>("filename")?.filter(|name| !name.is_empty());
            sheet.frames.push(frame(&name.unwrap_or_else(|| number.to_string()), at, index, &mut sheet.skipped)?);
        }
    }
    for (name, at) in frames.entries() {
        sheet.frames.push(frame(name, at, index, &mut sheet.skipped)?);
    }
    Ok(())
}

fn frame(name: &str, at: At, page: usize, skipped: &mut Skipped) -> Parsed<Frame> {
    let area = at.child("frame")?;
    let (corner, size) = (area.need_pair(["x", "y"])?, area.need_pair(["w", "h"])?);
    let mut frame = Frame::new(name, corner, size, turn(at.or("rotated", false)?)).map_err(|cause| at.fault(cause))?;
    frame.page = page;
    frame.triangles = triangles(at, skipped)?;
    frame.seconds = at.maybe::<u32>("duration")?.map(|milliseconds| milliseconds as f32 / 1000.0);
    if let Some(full) = at.get("sourceSize") {
        frame.full = full.need_pair(["w", "h"])?;
    }
    if let Some(kept) = at.get("spriteSourceSize") {
        // Aseprite's inner padding surrounds the pixels that were kept.
        let padding = (size - kept.pair_or(["w", "h"], size)?).max(Vec2::ZERO) / 2.0;
        frame.offset =
            kept.pair_or(["x", "y"], Vec2::ZERO)? - if frame.seconds.is_some() { padding } else { Vec2::ZERO };
    }
    frame.pivot = at.get("pivot").or(at.get("anchor")).map(|pivot| pivot.need_pair(["x", "y"])).transpose()?;
    if let Some(borders) = at.get("borders") {
        let [left, right, top, bottom] = ["left", "right", "top", "bottom"].map(|side| borders.or(side, 0.0));
        frame.split = Some([left?, right?, top?, bottom?]);
    } else if let Some(middle) = at.get("scale9Borders") {
        let near = middle.need_pair(["x", "y"])?;
        let far = frame.full - near - middle.need_pair(["w", "h"])?;
        frame.split = Some([near.x, far.x, near.y, far.y]);
    }
    Ok(frame)
}

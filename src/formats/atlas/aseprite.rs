//! What Aseprite adds to TexturePacker's JSON: tags and slices.

use glam::Vec2;

use super::{Parsed, Sheet, Slice, SliceKey, Tag, apply_slices};
use crate::base::geometry::Rect;
use crate::formats::document::At;

/// An export of some of a sprite's frames still lists every tag, so a tag may reach past the last frame.
pub(super) fn read_tags(meta: At, sheet: &mut Sheet) -> Parsed<()> {
    let count = sheet.frames.len() as i64;
    for at in meta.all("frameTags") {
        let (from, to): (i64, i64) = (at.need("from")?, at.need("to")?);
        if from < 0 || to < from || to >= count {
            sheet.skipped.note(|| at.fault(format_args!("the tag covers frames {from}..={to}, but there are {count}")));
        }
        let (reverse, ping_pong) = match &*at.or("direction", "forward")?.to_lowercase() {
            "forward" | "" => (false, false),
            "reverse" => (true, false),
            "pingpong" => (false, true),
            "pingpong_reverse" => (true, true),
            other => {
                sheet.skipped.note(|| at.fault(format_args!("the direction {other:?} is not one that Aseprite has")));
                (false, false)
            }
        };
        let first = from.clamp(0, count);
        sheet.tags.push(Tag {
            name: at.need("name")?,
            frames: first as usize..to.saturating_add(1).clamp(first, count) as usize,
            reverse,
            ping_pong,
            repeat: at.maybe("repeat")?.filter(|&times| times > 0),
        });
    }
    Ok(())
}

pub(super) fn read_slices(meta: At, sheet: &mut Sheet) -> Parsed<()> {
    let mut slices = Vec::new();
    for at in meta.all("slices") {
        slices.extend(sheet.skipped.tolerate(slice(at))?);
    }
    apply_slices(slices, sheet);
    Ok(())
}

fn slice(at: At) -> Parsed<Slice> {
    let mut slice = Slice::new(at.need("name")?, at.all("keys").map(slice_key).collect::<Parsed<_>>()?);
    let text = at.get("data").and_then(At::untyped_property);
    slice.user_data = text.map(|text| ("text".into(), text)).into_iter().collect();
    Ok(slice)
}

fn slice_key(at: At) -> Parsed<SliceKey> {
    let rect = |at: At, origin: Vec2| -> Parsed<Rect> {
        let min = origin + at.need_pair(["x", "y"])?;
        Ok(Rect { min, max: min + at.need_pair(["w", "h"])?.max(Vec2::ZERO) })
    };
    // The centre and the pivot are from the corner of the bounds.
    let bounds = rect(at.child("bounds")?, Vec2::ZERO)?;
    Ok(SliceKey {
        frame: at.or::<u32>("frame", 0)? as usize,
        bounds,
        center: at.get("center").map(|center| rect(center, bounds.min)).transpose()?,
        pivot: at.get("pivot").map(|pivot| pivot.need_pair(["x", "y"])).transpose()?.map(|at| bounds.min + at),
    })
}

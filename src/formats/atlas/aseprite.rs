//! What Aseprite adds to TexturePacker's JSON: tags and slices.

use std::collections::HashMap;

use glam::Vec2;

use super::{Frame, Parsed, Sheet, Tag, Turn};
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

struct Slice {
    name: String,
    /// In order of frame. Each holds until the next.
    keys: Vec<SliceKey>,
}

/// In pixels of the untrimmed picture.
struct SliceKey {
    frame: usize,
    bounds: Rect,
    /// The middle of a nine-patch.
    center: Option<Rect>,
    pivot: Option<Vec2>,
}

/// A slice is a part of the frame of its first key, under its own name. A slice gives its pivot and its nine-patch to
/// whole frames too: to the frame of its name, and to all if it is the only slice that has one.
pub(super) fn read_slices(meta: At, sheet: &mut Sheet) -> Parsed<()> {
    let mut slices = Vec::new();
    for at in meta.all("slices") {
        slices.extend(sheet.skipped.tolerate(Slice::read(at))?);
    }
    let names = sheet.frames.iter().enumerate().filter(|_| !slices.is_empty());
    let by_name: HashMap<String, usize> = names.map(|(index, frame)| (frame.name.clone(), index)).collect();
    for slice in &slices {
        let Some(key) = slice.keys.iter().find(|key| key.bounds.size().min_element() > 0.0) else { continue };
        if let Some(&index) = by_name.get(&slice.name) {
            let key = slice.key_at(index).unwrap_or(key);
            key.give_pivot(&mut sheet.frames[index], Vec2::ZERO);
            key.give_split(&mut sheet.frames[index], Vec2::ZERO);
        } else if let Some(frame) = sheet.frames.get(key.frame).filter(|frame| frame.turn == Turn::None) {
            sheet.slices.push(key.cut_from(frame, &slice.name));
        } else {
            sheet.skipped.note(|| format!("the slice {:?} is of frame {}, which is not there", slice.name, key.frame));
        }
    }
    let only = |has: fn(&SliceKey) -> bool| {
        let mut having = slices.iter().filter(|slice| slice.keys.iter().any(has));
        having.next().filter(|_| having.next().is_none())
    };
    let (pivoted, split) = (only(|key| key.pivot.is_some()), only(|key| key.center.is_some()));
    for (index, frame) in sheet.frames.iter_mut().enumerate() {
        if let Some(key) = pivoted.and_then(|slice| slice.key_at(index)) {
            key.give_pivot(frame, Vec2::ZERO);
        }
        if let Some(key) = split.and_then(|slice| slice.key_at(index)) {
            key.give_split(frame, Vec2::ZERO);
        }
    }
    Ok(())
}

impl Slice {
    fn read(at: At) -> Parsed<Self> {
        let mut keys = at.all("keys").map(SliceKey::read).collect::<Parsed<Vec<_>>>()?;
        keys.sort_by_key(|key| key.frame);
        Ok(Self { name: at.need("name")?, keys })
    }

    fn key_at(&self, frame: usize) -> Option<&SliceKey> {
        self.keys[..self.keys.partition_point(|key| key.frame <= frame)].last()
    }
}

impl SliceKey {
    fn read(at: At) -> Parsed<Self> {
        let rect = |at: At, origin: Vec2| -> Parsed<Rect> {
            let min = origin + at.need_pair(["x", "y"])?;
            Ok(Rect { min, max: min + at.need_pair(["w", "h"])?.max(Vec2::ZERO) })
        };
        // The centre and the pivot are from the corner of the bounds.
        let bounds = rect(at.child("bounds")?, Vec2::ZERO)?;
        Ok(Self {
            frame: at.or::<u32>("frame", 0)? as usize,
            bounds,
            center: at.get("center").map(|center| rect(center, bounds.min)).transpose()?,
            pivot: at.get("pivot").map(|pivot| pivot.need_pair(["x", "y"])).transpose()?.map(|at| bounds.min + at),
        })
    }

    /// `origin` is where the frame's picture starts in the sprite's.
    fn give_pivot(&self, frame: &mut Frame, origin: Vec2) {
        frame.pivot = frame.pivot.or(self.pivot.map(|pivot| (pivot - origin) / frame.full.max(Vec2::ONE)));
    }

    fn give_split(&self, frame: &mut Frame, origin: Vec2) {
        let Some(center) = self.center else { return };
        let [near, far] = [center.min - origin, frame.full - (center.max - origin)].map(|side| side.max(Vec2::ZERO));
        frame.split.get_or_insert([near.x, far.x, near.y, far.y]);
    }

    fn cut_from(&self, frame: &Frame, name: &str) -> Frame {
        let kept = Rect { min: frame.offset + frame.overhang.as_vec2(), max: frame.offset + frame.size.as_vec2() };
        let [min, max] = [self.bounds.min, self.bounds.max].map(|corner| corner.min(kept.max).max(kept.min).floor());
        let mut part = Frame {
            name: name.into(),
            page: frame.page,
            corner: frame.corner + (min - kept.min).as_uvec2(),
            size: (max - min).as_uvec2(),
            offset: (min - self.bounds.min).max(Vec2::ZERO).min(self.bounds.size()),
            full: self.bounds.size(),
            ..Frame::default()
        };
        self.give_pivot(&mut part, self.bounds.min);
        self.give_split(&mut part, self.bounds.min);
        part
    }
}

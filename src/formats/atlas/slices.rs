//! Aseprite's slices: named rectangles, which may move from frame to frame.

use std::collections::HashMap;

use glam::Vec2;

use super::{Frame, Sheet, Turn};
use crate::base::geometry::Rect;
use crate::base::properties::Properties;

#[derive(Clone)]
pub struct Slice {
    pub name: String,
    /// In order of frame. Each holds until the next.
    pub keys: Vec<SliceKey>,
    pub user_data: Properties,
}

/// In pixels of the untrimmed picture.
#[derive(Clone)]
pub struct SliceKey {
    pub frame: usize,
    pub bounds: Rect,
    /// The middle of a nine-patch.
    pub center: Option<Rect>,
    pub pivot: Option<Vec2>,
}

/// A slice is a part of the frame of its first key, under its own name. A slice gives its pivot and its nine-patch to
/// whole frames too: to the frame of its name, and to all if it is the only slice that has one.
pub(crate) fn apply_slices(slices: Vec<Slice>, sheet: &mut Sheet) {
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
    sheet.keyed_slices = slices;
}

impl Slice {
    pub(crate) fn new(name: String, mut keys: Vec<SliceKey>) -> Self {
        keys.sort_by_key(|key| key.frame);
        Self { name, keys, user_data: Properties::default() }
    }

    pub(crate) fn key_at(&self, frame: usize) -> Option<&SliceKey> {
        self.keys[..self.keys.partition_point(|key| key.frame <= frame)].last()
    }
}

impl SliceKey {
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

//! Cuts a sheet into images of their own. Each is then packed and padded like a loose file, so no frame can bleed
//! into another, and a turned or trimmed one draws like its original.

use std::path::Path;

use glam::{BVec2, UVec2, Vec2};
use image::{RgbaImage, imageops};

use crate::assets::atlas_contents::{self, Contents};
use crate::base::error::Error;
use crate::draw::{ImageData, MAX_IMAGE_SIDE, MAX_PIXELS};
use crate::formats::Skipped;
use crate::formats::atlas::{Frame, MAX_FRAMES, Turn};

/// For a frame whose file gives it no time.
const SECONDS: f32 = 0.1;

/// A premultiplied image that frames are cut from.
pub(super) struct Page<'a> {
    pub rgba: RgbaImage,
    pub normals: Option<RgbaImage>,
    pub density: f32,
    /// The file that says where its frames are.
    pub listed_in: &'a Path,
}

/// An atlas that is being cut out of its pages.
pub(super) struct Cutter {
    pub contents: Contents<ImageData>,
    /// How many pixels may still be copied or tested.
    budget: u64,
    first_loss: Option<Error>,
}

impl Cutter {
    pub fn new(path: &Path) -> Self {
        Self { contents: Contents::new(path), budget: MAX_PIXELS, first_loss: None }
    }

    /// Adds some frames, and returns their indices. One that is not on its page at all is passed over.
    pub fn add(&mut self, page: &Page, frames: &[Frame], skipped: &mut Skipped) -> Result<Vec<Option<usize>>, Error> {
        // The limits come first, so that a file past them is refused before any of the work.
        self.budget = self.check_room(frames).map_err(|cause| Error::bad_file(page.listed_in, cause))?;
        let size = UVec2::from(page.rgba.dimensions());
        let add = |frame: &Frame| {
            let end = (frame.corner + frame.size).saturating_sub(frame.overhang);
            let cause = || format!("frame {:?} reaches to {end}, but its image is {}x{}", frame.name, size.x, size.y);
            if end.cmpgt(size).any() && frame.size.min_element() > 0 {
                skipped.note(cause);
                if frame.corner.cmpge(size).any() {
                    self.lose(frame, &Error::bad_file(page.listed_in, cause()));
                    return None;
                }
            }
            let points = |sides: [f32; 4]| sides.map(|side| side / page.density);
            let cut = atlas_contents::Frame {
                name: frame.name.clone(),
                image: cut(page, frame),
                seconds: frame.seconds.unwrap_or(SECONDS),
                borders: frame.split.map(points),
                padding: frame.pad.map(|pad| points(padding(pad, frame.split))),
                is_slice: false,
                note: None,
            };
            Some(self.contents.push(cut, &frame.aliases))
        };
        Ok(frames.iter().map(add).collect())
    }

    pub fn lose(&mut self, frame: &Frame, error: &Error) {
        self.contents.lose(&frame.name, error);
        self.first_loss.get_or_insert_with(|| error.clone());
    }

    /// Fails if every frame so far has been lost. That is no stale entry, but the wrong image or none.
    pub fn check_any_kept(&self) -> Result<(), Error> {
        self.first_loss.clone().filter(|_| self.contents.frames.is_empty()).map_or(Ok(()), Err)
    }

    pub fn into_contents(mut self) -> Result<Contents<ImageData>, Error> {
        self.check_any_kept()?;
        self.contents.infer_animations();
        Ok(self.contents)
    }

    /// Returns the budget that some frames would leave.
    pub fn check_room(&self, frames: &[Frame]) -> Result<u64, String> {
        let mut budget = self.budget;
        if self.contents.frames.len() + frames.len() > MAX_FRAMES {
            return Err(format!("the atlas has more than {MAX_FRAMES} frames"));
        }
        let area = |size: UVec2| size.as_u64vec2().element_product();
        for frame @ Frame { name, offset, full, .. } in frames {
            let longest = full.max(offset.abs()).max(frame.size.as_vec2()).max_element();
            if full.min_element() < 0.0 || longest > MAX_IMAGE_SIDE as f32 {
                return Err(format!(
                    "frame {name:?} is at {offset} in a picture of {full}; the limit is {MAX_IMAGE_SIDE} a side"
                ));
            }
            let tested = frame.triangles.iter().map(|triangle| around(triangle, frame));
            let cost = area(frame.size) + tested.map(|[from, to]| area(to - from) / 8).sum::<u64>();
            let left = budget.checked_sub(cost);
            budget = left.ok_or_else(|| format!("the frames have more than {MAX_PIXELS} pixels in all"))?;
        }
        Ok(budget)
    }
}

/// libGDX writes -1 for a side whose padding is its border.
fn padding(pad: [f32; 4], split: Option<[f32; 4]>) -> [f32; 4] {
    std::array::from_fn(|side| if pad[side] < 0.0 { split.unwrap_or_default()[side] } else { pad[side] })
}

fn cut(page: &Page, frame: &Frame) -> ImageData {
    let data = cut_from(&page.rgba, page.density, frame);
    match &page.normals {
        Some(normals) => data.with_normals(&cut_from(normals, page.density, frame)),
        None => data,
    }
}

fn cut_from(page: &RgbaImage, density: f32, frame: &Frame) -> ImageData {
    let kept = frame.size.saturating_sub(frame.overhang);
    let mut rgba = imageops::crop_imm(page, frame.corner.x, frame.corner.y, kept.x, kept.y).to_image();
    if UVec2::from(rgba.dimensions()) != frame.size {
        // What lies off the page is clear.
        let on_page = std::mem::replace(&mut rgba, RgbaImage::new(frame.size.x, frame.size.y));
        imageops::replace(&mut rgba, &on_page, frame.overhang.x.into(), frame.overhang.y.into());
    }
    if !frame.triangles.is_empty() {
        rgba = masked(&rgba, frame);
    }
    let mut rgba = match frame.turn {
        Turn::None => rgba,
        Turn::Clockwise => imageops::rotate270(&rgba),
        Turn::Anticlockwise => imageops::rotate90(&rgba),
        Turn::Half => imageops::rotate180(&rgba),
    };
    if frame.flip[0] {
        imageops::flip_horizontal_in_place(&mut rgba);
    }
    if frame.flip[1] {
        imageops::flip_vertical_in_place(&mut rgba);
    }
    let size = UVec2::from(rgba.dimensions()).as_vec2();
    let full = if frame.full.min_element() > 0.0 { frame.full } else { size.max(Vec2::ONE) };
    let offset = Vec2::select(BVec2::from(frame.flip), full - size - frame.offset, frame.offset);
    let mut data = ImageData::trimmed(rgba, offset, full, density);
    data.pivot = frame.pivot.map(|pivot| Vec2::new(pivot.x, 1.0 - pivot.y));
    data
}

/// The first of a frame's pixels that a triangle may cover, and the one after the last.
fn around([a, b, c]: &[Vec2; 3], frame: &Frame) -> [UVec2; 2] {
    [a.min(*b).min(*c).floor(), a.max(*b).max(*c).ceil()]
        .map(|at| (at - frame.corner.as_vec2()).as_uvec2().min(frame.size))
}

/// Only the pixels whose middles are in the frame's triangles.
fn masked(rgba: &RgbaImage, frame: &Frame) -> RgbaImage {
    let mut kept = RgbaImage::new(rgba.width(), rgba.height());
    for triangle @ [a, b, c] in &frame.triangles {
        let [from, to] = around(triangle, frame);
        for (x, y) in (from.y..to.y).flat_map(|y| (from.x..to.x).map(move |x| (x, y))) {
            let point = (frame.corner + UVec2::new(x, y)).as_vec2() + 0.5;
            let sides = glam::Vec3::from([(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).perp_dot(point - from)));
            if sides.min_element() >= 0.0 || sides.max_element() <= 0.0 {
                kept[(x, y)] = rgba[(x, y)];
            }
        }
    }
    kept
}

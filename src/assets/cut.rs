//! Cuts a sheet into images of their own. Each is then packed and padded like a loose file, so no frame can bleed
//! into another, and a turned or trimmed one draws like its original.

use std::rc::Rc;

use glam::{UVec2, Vec2};
use image::{RgbaImage, imageops};

use super::{Assets, Atlas, decode};
use crate::base::asset_name::density;
use crate::base::color::Color;
use crate::base::error::Error;
use crate::draw::{Image, MAX_IMAGE_SIDE, MAX_PIXELS, Pixels, premultiply};
use crate::formats::atlas::{self, Frame, Turn};
use crate::formats::{File, Parsed};

/// How to cut up an image that has no file to list its frames. Lengths are its pixels.
#[derive(Clone, Debug)]
pub(crate) enum Cutting {
    Grid {
        cell: UVec2,
        margin: u32,
        spacing: u32,
    },
    /// Each a corner and a size, or `None` for the whole image.
    Areas(Vec<Option<[UVec2; 2]>>),
}

impl Assets {
    /// An image cut into equal cells, which are named `"0"`, `"1"` and so on, row by row. The animation `""` has them
    /// all. The size of a cell is in points.
    pub fn grid(&mut self, name: &str, cell: impl Into<UVec2>) -> Result<Atlas, Error> {
        self.grid_with_gaps(name, cell, 0, 0)
    }

    /// The same with a margin around all the cells, and a space between them.
    pub fn grid_with_gaps(
        &mut self,
        name: &str,
        cell: impl Into<UVec2>,
        margin: u32,
        spacing: u32,
    ) -> Result<Atlas, Error> {
        let (cell, name) = (cell.into(), name.to_owned());
        self.cached(&format!("{name}\0{cell} {margin} {spacing}"), move |assets, _| {
            let file = assets.read(&name)?;
            let pixels = |points: u32| (points as f32 * density(&file.name)).round() as u32;
            cut_file(
                &file,
                &Cutting::Grid { cell: cell.map(pixels), margin: pixels(margin), spacing: pixels(spacing) },
                None,
                density(&file.name),
            )
        })
    }

    /// An image that a map or a tileset names. `key` is the colour that stands for clear.
    pub(crate) fn cut_named(
        &mut self,
        from: &str,
        named: &str,
        cutting: Cutting,
        key: Option<Color>,
    ) -> Result<Atlas, Error> {
        let (from, named) = (from.to_owned(), named.to_owned());
        let name = format!("{}\0{cutting:?} {key:?}", crate::base::asset_name::beside(&from, &named));
        self.cached(&name, move |assets, _| cut_file(&assets.read_named(&from, &named)?, &cutting, key, 1.0))
    }
}

fn cut_file(file: &File, cutting: &Cutting, key: Option<Color>, density: f32) -> Result<Atlas, Error> {
    let mut page = decode(file)?;
    if let Some(key) = key.map(|key| [key.r, key.g, key.b].map(|channel| (channel * 255.0).round() as u8)) {
        page.pixels_mut().filter(|pixel| pixel.0[..3] == key).for_each(|pixel| pixel[3] = 0);
    }
    premultiply(&mut page);
    let size = UVec2::from(page.dimensions());
    let frames = match *cutting {
        Cutting::Grid { cell, margin, spacing } => atlas::grid(size, cell, margin, spacing),
        Cutting::Areas(ref areas) => {
            let frame = |(at, [corner, size]): (usize, [UVec2; 2])| {
                Frame::new(&at.to_string(), corner.as_vec2(), size.as_vec2(), Turn::None)
            };
            areas.iter().map(|area| area.unwrap_or([UVec2::ZERO, size])).enumerate().map(frame).collect()
        }
    };
    let (mut atlas, mut budget) = (Atlas::empty(&file.path), MAX_PIXELS);
    let added = frames.and_then(|frames| atlas.add(&frames, cut_frames(&page, frames.iter(), density, &mut budget)?));
    added.map_err(|cause| file.fault(cause))?;
    Ok(atlas.finish())
}

/// The page is premultiplied. `budget` is how many pixels may still be copied or tested.
pub(super) fn cut_frames<'a>(
    page: &RgbaImage,
    frames: impl Iterator<Item = &'a Frame> + Clone,
    density: f32,
    budget: &mut u64,
) -> Parsed<Vec<Image>> {
    let size = UVec2::from(page.dimensions());
    for frame in frames.clone() {
        let fault = |cause: String| Err(format!("frame {:?} {cause}", frame.name));
        if (frame.corner + frame.size).cmpgt(size).any() {
            return fault(format!("reaches to {}, but its image is {}x{}", frame.corner + frame.size, size.x, size.y));
        } else if frame.full.min_element() < 0.0
            || frame.full.max(frame.offset.abs()).max_element() > MAX_IMAGE_SIDE as f32
        {
            return fault(format!(
                "is at {} in a picture of {}; the limit is {MAX_IMAGE_SIDE} a side",
                frame.offset, frame.full
            ));
        }
        let tested: u64 = frame
            .triangles
            .iter()
            .map(|triangle| around(triangle, frame))
            .map(|[from, to]| (to - from).as_u64vec2().element_product() / 8)
            .sum();
        let left = budget.checked_sub(frame.size.as_u64vec2().element_product() + tested);
        *budget = left.ok_or_else(|| format!("the frames have more than {MAX_PIXELS} pixels in all"))?;
    }
    Ok(frames.map(|frame| cut(page, frame, density)).collect())
}

fn cut(page: &RgbaImage, frame: &Frame, density: f32) -> Image {
    let mut rgba = imageops::crop_imm(page, frame.corner.x, frame.corner.y, frame.size.x, frame.size.y).to_image();
    if !frame.triangles.is_empty() {
        rgba = masked(&rgba, frame);
    }
    let rgba = match frame.turn {
        Turn::None => rgba,
        Turn::Clockwise => imageops::rotate270(&rgba),
        Turn::Anticlockwise => imageops::rotate90(&rgba),
    };
    let full = if frame.full.min_element() > 0.0 {
        frame.full
    } else {
        UVec2::from(rgba.dimensions()).as_vec2().max(Vec2::ONE)
    };
    Image { pixels: Rc::new(Pixels::trimmed(rgba, frame.offset, full, density)) }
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

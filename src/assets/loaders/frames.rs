//! Makes an atlas of a file that holds its own frames: an Aseprite file or a GIF. They are named by their numbers.

use glam::Vec2;
use image::RgbaImage;

use super::cut::{Cutter, Page};
use crate::assets::atlas_contents::{AnimationDef, Contents};
use crate::assets::loader::Files;
use crate::base::asset_name::density;
use crate::base::error::Error;
use crate::draw::{ImageData, premultiply};
use crate::formats::atlas::{Frame, Turn};
use crate::formats::{File, Skipped};

/// Adds the frames of a page that has straight alpha.
fn add(cutter: &mut Cutter, file: &File, mut rgba: RgbaImage, frames: &[Frame]) -> Result<(), Error> {
    premultiply(&mut rgba);
    let page = Page { rgba, normals: None, density: density(&file.name), listed_in: &file.path };
    cutter.add(&page, frames, &mut Skipped::default()).map(drop)
}

/// The animation `""` has all the frames.
fn add_whole_animation(contents: &mut Contents<ImageData>) {
    let whole = contents.frames.iter().enumerate().filter(|(_, frame)| !frame.is_slice).map(|(index, _)| index);
    contents.animations.entry(String::new()).or_insert(Ok(AnimationDef::of(whole)));
}

pub(super) fn gif(file: &File) -> Result<Contents<ImageData>, Error> {
    let mut cutter = Cutter::new(&file.path);
    for (number, frame) in
        crate::formats::image::gif_frames(&file.bytes).map_err(|cause| file.fault(cause))?.enumerate()
    {
        let (rgba, seconds) = frame.map_err(|cause| file.fault(cause))?;
        let size = Vec2::new(rgba.width() as f32, rgba.height() as f32);
        let frame = Frame::new(&number.to_string(), Vec2::ZERO, size, Turn::None).map_err(|cause| file.fault(cause))?;
        add(&mut cutter, file, rgba, &[Frame { seconds: Some(seconds), ..frame }])?;
    }
    add_whole_animation(&mut cutter.contents);
    cutter.into_contents()
}

#[cfg(not(feature = "aseprite"))]
pub(super) fn aseprite(file: &File, _: &mut Files) -> Result<Contents<ImageData>, Error> {
    Err(file.fault(crate::formats::needs_feature("an Aseprite file", "aseprite")))
}

#[cfg(feature = "aseprite")]
pub(super) fn aseprite(file: &File, files: &mut Files) -> Result<Contents<ImageData>, Error> {
    use super::atlas_builder::AtlasBuilder;
    use crate::base::properties::Properties;
    use crate::formats::atlas::{Sheet, apply_slices};

    let fault = |cause| file.fault(cause);
    let mut sprite = crate::formats::aseprite::parse(&file.bytes).map_err(fault)?;
    sprite.check_work(&sprite.frames).map_err(fault)?;
    let mut sheet = Sheet { skipped: std::mem::take(&mut sprite.skipped), ..Sheet::default() };
    for (page, frame) in sprite.frames.iter().enumerate() {
        let ([corner, end], seconds) = (sprite.extent(frame), Some(f32::from(frame.milliseconds) / 1000.0));
        let (name, offset, full) = (page.to_string(), corner.as_vec2(), sprite.size.as_vec2());
        sheet.frames.push(Frame { name, page, size: end - corner, offset, full, seconds, ..Frame::default() });
    }
    apply_slices(std::mem::take(&mut sprite.slices), &mut sheet);
    sheet.slices.sort_by_key(|slice| slice.page);

    let mut builder = AtlasBuilder::new(&file.path);
    builder.cutter.check_room(&sheet.frames).map_err(fault)?;
    let (mut indices, mut slices) = (Vec::new(), sheet.slices.as_slice());
    for (frame, listed) in sprite.frames.iter().zip(&sheet.frames) {
        let picture = sprite.flatten(frame).map_err(|cause| fault(format!("frame {}: {cause}", listed.page + 1)))?;
        let own = slices.split_off(..slices.partition_point(|slice| slice.page == listed.page)).unwrap_or_default();
        let first = builder.cutter.contents.frames.len();
        add(&mut builder.cutter, file, picture.rgba, &[std::slice::from_ref(listed), own].concat())?;
        let added = &mut builder.cutter.contents.frames[first..];
        added[1..].iter_mut().for_each(|slice| slice.is_slice = true);
        let note = frame.cels.iter().fold(Properties::default(), |below, cel| cel.user_data.over(&below));
        added[0].note = Some(note).filter(|note| *note != Properties::default());
        indices.push(Some(first));
    }
    let (tags, tag_data): (Vec<_>, Vec<_>) = sprite.tags.into_iter().unzip();
    builder.add_tags(file, &tags, &indices)?;
    files.report(&file.path, &sheet.skipped);

    let contents = &mut builder.cutter.contents;
    add_whole_animation(contents);
    contents.add_slices(sheet.keyed_slices, &sheet.frames, density(&file.name));
    let layers = sprite.layers.into_iter().map(|layer| (layer.name, layer.user_data));
    let others =
        tags.into_iter().map(|tag| tag.name).zip(tag_data).chain(layers).chain([(String::new(), sprite.user_data)]);
    others.for_each(|(name, user_data)| contents.add_user_data(name, user_data));
    builder.cutter.into_contents()
}

//! Puts an atlas together from pages and tags.

use std::path::Path;

use super::cut::{Cutter, Page};
use super::image::{decode_image, normals_of};
use crate::assets::atlas_contents::AnimationDef;
use crate::assets::loader::Files;
use crate::assets::search::Search;
use crate::base::asset_name::density;
use crate::base::error::Error;
use crate::draw::premultiply;
use crate::formats::File;
use crate::formats::atlas::{Sheet, Tag};

/// The most frames in all the animations of one atlas.
const MAX_STEPS: usize = 1 << 22;

/// An atlas that is being put together, with what it has used of the limits.
pub(super) struct AtlasBuilder {
    pub cutter: Cutter,
    pub pages: usize,
    steps: usize,
}

impl AtlasBuilder {
    pub fn new(path: &Path) -> Self {
        Self { cutter: Cutter::new(path), pages: 0, steps: 0 }
    }

    /// Returns the index in the atlas of each of the sheet's frames that has not been passed over.
    pub fn add_frames(
        &mut self,
        file: &File,
        sheet: &mut Sheet,
        files: &mut Files,
    ) -> Result<Vec<Option<usize>>, Error> {
        let search = if sheet.pages.len() == 1 { Search::only_image } else { Search::named };
        let mut indices = Vec::new();
        // The frames are in order of page.
        for frames in sheet.frames.chunk_by(|a, b| a.page == b.page) {
            let about = &sheet.pages[frames[0].page];
            let named = about.image.as_deref().unwrap_or_default();
            let image = match files.read(&search(&file.name, named)) {
                Err(error @ Error::NotFound { .. }) => {
                    sheet.skipped.note(|| format!("the page {named:?} is missing, and its frames with it"));
                    for frame in frames {
                        self.cutter.lose(frame, &error);
                        indices.push(None);
                    }
                    continue;
                }
                image => image?,
            };
            let mut rgba = decode_image(&image)?;
            if !about.premultiplied {
                premultiply(&mut rgba);
            }
            let density = [&file.name, &image.name].map(|name| density(name)).into_iter().find(|&it| it != 1.0);
            let normals = normals_of(&image, &rgba, files)?;
            let page = Page { rgba, normals, density: density.unwrap_or(1.0), listed_in: &file.path };
            indices.extend(self.cutter.add(&page, frames, &mut sheet.skipped)?);

            let slices: Vec<_> = sheet.slices.iter().filter(|slice| slice.page == frames[0].page).cloned().collect();
            for index in self.cutter.add(&page, &slices, &mut sheet.skipped)?.into_iter().flatten() {
                self.cutter.contents.frames[index].is_slice = true;
            }
        }
        Ok(indices)
    }

    pub fn add_tags(&mut self, file: &File, tags: &[Tag], indices: &[Option<usize>]) -> Result<(), Error> {
        let animations = &mut self.cutter.contents.animations;
        for tag in tags {
            let passes = if tag.ping_pong { tag.repeat.unwrap_or(2) as usize } else { 1 };
            self.steps = self.steps.saturating_add(tag.frames.len().saturating_mul(passes));
            if self.steps > MAX_STEPS {
                return Err(file.fault(format!("the tags have more than {MAX_STEPS} frames in all")));
            }
            let frames: Vec<usize> = indices[tag.frames.clone()].iter().flatten().copied().collect();
            let animation = match frames.len() {
                0 => Err(file.fault(format!("the tag {:?} has none of its frames in this file", tag.name))),
                _ => Ok(definition(tag, passes, frames)),
            };
            if animations.get(&tag.name).is_none_or(Result::is_err) {
                animations.insert(tag.name.clone(), animation);
            }
        }
        Ok(())
    }
}

/// A ping-pong does not show its end frames twice. Each way counts as one repeat; with no count it stops just short of
/// where it began, ready to loop.
fn definition(tag: &Tag, passes: usize, mut pass: Vec<usize>) -> AnimationDef {
    let mut frames = Vec::new();
    if tag.reverse {
        pass.reverse();
    }
    for _ in 0..passes {
        frames.extend_from_slice(&pass[frames.len().min(1)..]);
        pass.reverse();
    }
    if tag.ping_pong && tag.repeat.is_none() && frames.len() > 1 {
        frames.pop();
    }
    AnimationDef { loops: tag.repeat.filter(|_| !tag.ping_pong).unwrap_or(1), ..AnimationDef::of(frames) }
}

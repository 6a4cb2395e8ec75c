//! Loads atlases, with the other files that they name.

use std::collections::VecDeque;
use std::path::Path;

use super::animations::{self, DecodedAnimations};
use super::cut::{Cutter, Page};
use super::frames;
use super::image::{decode_image, normals_of};
use crate::assets::atlas_contents::{AnimationDef, Contents};
use crate::assets::loader::{Files, Loader};
use crate::assets::search::Search;
use crate::assets::{Assets, Atlas};
use crate::base::asset_name::{density, fold};
use crate::base::error::Error;
use crate::draw::{ImageData, premultiply};
use crate::formats::atlas::{self, Sheet, Tag};
use crate::formats::image::{Kind, kind};
use crate::formats::{File, Skipped};

/// The most images of one atlas.
const MAX_PAGES: usize = 256;
/// The most frames in all the animations of one atlas.
const MAX_STEPS: usize = 1 << 22;

impl Assets {
    /// A sprite sheet, with its images: a cocos2d plist, TexturePacker or Aseprite JSON, a libGDX atlas or Starling
    /// XML. Any file of a multipack gives all of it.
    ///
    /// An Aseprite file or a GIF gives its frames, as `"0"`, `"1"` and so on. The animation `""` has them all.
    ///
    /// A cocos2d animation plist gives its animations, with the frames of the sheets that it names. If it names none,
    /// they are looked for in the atlases that are loaded, and then in the plists beside it.
    pub fn atlas(&mut self, name: &str) -> Result<Atlas, Error> {
        self.load(AtlasLoader, name)
    }
}

/// For a sprite sheet or an animation file.
#[derive(Clone)]
pub(in crate::assets) struct AtlasLoader;

pub(in crate::assets) enum DecodedAtlas {
    Sheet(Contents<ImageData>),
    Animations(DecodedAnimations<SheetLoader>),
}

impl Loader for AtlasLoader {
    type Decoded = DecodedAtlas;
    type Asset = Atlas;
    const HAS_NORMALS: bool = true;

    fn decode(&self, file: File, files: &mut Files) -> Result<DecodedAtlas, Error> {
        if let Some(contents) = own_frames(&file, files) {
            return contents.map(DecodedAtlas::Sheet);
        }
        match atlas::parse(&file.bytes).map_err(|cause| file.fault(cause))? {
            atlas::Contents::Sheet(sheet) => cut_sheets(file, *sheet, files).map(DecodedAtlas::Sheet),
            atlas::Contents::Animations(animations) => {
                animations::decode(file, animations, SheetLoader, files).map(DecodedAtlas::Animations)
            }
        }
    }

    fn finish(&self, decoded: DecodedAtlas, assets: &mut Assets) -> Result<Atlas, Error> {
        match decoded {
            DecodedAtlas::Sheet(contents) => SheetLoader.finish(contents, assets),
            DecodedAtlas::Animations(animations) => animations.finish(assets),
        }
    }
}

/// Refuses an animation file, so that two cannot load each other without end.
#[derive(Clone)]
pub(in crate::assets) struct SheetLoader;

impl Loader for SheetLoader {
    type Decoded = Contents<ImageData>;
    type Asset = Atlas;
    const HAS_NORMALS: bool = true;

    fn decode(&self, file: File, files: &mut Files) -> Result<Self::Decoded, Error> {
        own_frames(&file, files).unwrap_or_else(|| {
            let sheet = parse_sheet(&file)?;
            cut_sheets(file, sheet, files)
        })
    }

    fn finish(&self, contents: Self::Decoded, _: &mut Assets) -> Result<Atlas, Error> {
        Ok(Atlas::new(contents.into_images()))
    }
}

/// If the file is of a kind that holds its pictures itself.
fn own_frames(file: &File, files: &mut Files) -> Option<Result<Contents<ImageData>, Error>> {
    match kind(&file.bytes)? {
        Kind::Aseprite => Some(frames::aseprite(file, files)),
        Kind::Raster(image::ImageFormat::Gif) => Some(frames::gif(file)),
        _ => None,
    }
}

fn parse_sheet(file: &File) -> Result<Sheet, Error> {
    match atlas::parse(&file.bytes).map_err(|cause| file.fault(cause))? {
        atlas::Contents::Sheet(sheet) => Ok(*sheet),
        atlas::Contents::Animations(_) => Err(file.fault("it is not a sprite sheet")),
    }
}

/// Cuts out the frames of a sheet, and of the rest of its multipack.
fn cut_sheets(file: File, sheet: Sheet, files: &mut Files) -> Result<Contents<ImageData>, Error> {
    let mut builder = AtlasBuilder::new(&file.path);
    builder.cutter.contents.packed_scale = sheet.packed_scale.unwrap_or(1.0);
    // Folded, so that files which name each other are read once.
    let mut names = vec![fold(&file.name)];
    let mut unread = VecDeque::from([(file, sheet)]);
    let mut listed = Vec::new();
    while let Some((file, mut sheet)) = unread.pop_front() {
        for named in sheet.related.iter().take(MAX_PAGES + 1) {
            let other = match files.read(&Search::named(&file.name, named)) {
                Err(Error::NotFound { .. }) => {
                    sheet.skipped.note(|| format!("{named:?}, of the same multipack, is missing"));
                    continue;
                }
                other => other?,
            };
            if !names.contains(&fold(&other.name)) {
                names.push(fold(&other.name));
                let sheet = parse_sheet(&other)?;
                unread.push_back((other, sheet));
            }
        }
        builder.pages += sheet.pages.len();
        if builder.pages.max(names.len()) > MAX_PAGES {
            return Err(file.fault(format!("the atlas has more than {MAX_PAGES} pages")));
        }
        let indices = builder.add_frames(&file, &mut sheet, files)?;
        builder.cutter.check_any_kept()?;
        builder.add_tags(&file, &sheet.tags, &indices)?;
        let named = [&file.name].into_iter().chain(sheet.pages.iter().filter_map(|page| page.image.as_ref()));
        let density = named.map(|name| density(name)).find(|&it| it != 1.0).unwrap_or(1.0);
        builder.cutter.contents.add_slices(sheet.keyed_slices, &sheet.frames, density);
        files.report(&file.path, &sheet.skipped);
        listed.append(&mut sheet.animations);
    }
    let mut skipped = Skipped::default();
    let contents = &mut builder.cutter.contents;
    for (name, frames) in listed {
        let frames = frames.iter().map(|frame| contents.index_or_bare_error(frame)).collect::<Result<Vec<_>, _>>();
        contents.add_animation(name, frames.map(AnimationDef::of), &mut skipped);
    }
    files.report(&contents.path, &skipped);
    builder.cutter.into_contents()
}

/// An atlas that is being put together, with what it has used of the limits.
pub(super) struct AtlasBuilder {
    pub cutter: Cutter,
    pages: usize,
    steps: usize,
}

impl AtlasBuilder {
    pub fn new(path: &Path) -> Self {
        Self { cutter: Cutter::new(path), pages: 0, steps: 0 }
    }

    /// Returns the index in the atlas of each of the sheet's frames that has not been passed over.
    fn add_frames(&mut self, file: &File, sheet: &mut Sheet, files: &mut Files) -> Result<Vec<Option<usize>>, Error> {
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

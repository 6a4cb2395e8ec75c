//! Loads atlases, with the other files that they name.

use std::collections::VecDeque;

use super::animations::{self, DecodedAnimations};
use super::atlas_builder::AtlasBuilder;
use super::frames;
use crate::assets::atlas_contents::{AnimationDef, Contents};
use crate::assets::loader::{Files, Loader};
use crate::assets::search::Search;
use crate::assets::{Assets, Atlas};
use crate::base::asset_name::{density, fold};
use crate::base::error::Error;
use crate::draw::ImageData;
use crate::formats::atlas::{self, Sheet};
use crate::formats::image::{Kind, kind};
use crate::formats::{File, Skipped};

/// The most images of one atlas.
const MAX_PAGES: usize = 256;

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

//! Loads rigs, with their atlases.

use std::path::PathBuf;

use super::sheets::SheetLoader;
use crate::assets::Assets;
use crate::assets::cache::Asset;
use crate::assets::loader::{Files, Loader, Pending};
use crate::assets::search::Search;
use crate::base::asset_name::split_extension;
use crate::base::error::Error;
use crate::formats::File;
use crate::formats::rig::{self, Format, RigFile};
use crate::scene::visual::Rig;

/// The most files that a DragonBones atlas may be in.
const MAX_SHEETS: usize = 256;

impl Assets {
    /// A skeleton in DragonBones JSON; or in Spine JSON, with the feature `spine`.
    ///
    /// The atlas of `hero_ske.json` is `hero_tex.json`, or `hero_tex_0.json` and so on. That of Spine's `hero.json` or
    /// `hero-pro.json` is `hero.atlas` or `hero-pma.atlas`, or else the only `.atlas` beside it.
    pub fn rig(&mut self, name: &str) -> Result<Rig, Error> {
        self.load(RigLoader { atlas: None }, name)
    }

    /// The same with the images of any [atlas](Self::atlas).
    pub fn rig_with_atlas(&mut self, name: &str, atlas: &str) -> Result<Rig, Error> {
        self.load(RigLoader { atlas: Some(atlas.into()) }, name)
    }
}

#[derive(Clone)]
pub(in crate::assets) struct RigLoader {
    pub atlas: Option<String>,
}

pub(in crate::assets) struct DecodedRig {
    path: PathBuf,
    parsed: RigFile,
    /// At least one.
    sheets: Vec<Pending<SheetLoader>>,
}

impl Loader for RigLoader {
    type Decoded = DecodedRig;
    type Asset = Rig;
    const HAS_NORMALS: bool = true;

    fn variant(&self) -> String {
        self.atlas.clone().unwrap_or_default()
    }

    fn decode(&self, file: File, files: &mut Files) -> Result<DecodedRig, Error> {
        let parsed = rig::parse(&file.bytes).map_err(|cause| file.fault(cause))?;
        let sheets = match (&self.atlas, parsed.format) {
            _ if parsed.regions.is_empty() => Vec::new(),
            (Some(name), _) => vec![files.require(SheetLoader, Search::typed(name))?],
            (None, Format::DragonBones) => dragonbones_sheets(&file.name, files)?,
            (None, Format::Spine) => vec![files.require(SheetLoader, spine_atlas(&file.name, files))?],
        };
        Ok(DecodedRig { path: file.path, parsed, sheets })
    }

    fn finish(&self, DecodedRig { path, parsed, sheets }: DecodedRig, assets: &mut Assets) -> Result<Rig, Error> {
        let RigFile { rigs, regions, mut skipped, .. } = parsed;
        let sheets = sheets.into_iter().map(|sheet| assets.finish(sheet)).collect::<Result<Vec<_>, _>>()?;
        let find = |name: &String| {
            let image = sheets.iter().find_map(|sheet| sheet.find_image(name));
            if image.is_none() {
                skipped.note(|| format!("the image {name:?} is not in its atlas"));
            }
            image
        };
        let images: Vec<_> = regions.iter().map(find).collect();
        if let (Some(name), Some(sheet), true) = (regions.first(), sheets.first(), images.iter().all(Option::is_none)) {
            // That is no stale entry, but the wrong atlas.
            sheet.image(name)?;
        }
        assets.warnings.extend(skipped.messages(&path));
        Ok(Rig::new(path, rigs, images, sheets.first().map_or(1.0, |sheet| sheet.packed_scale())))
    }
}

fn dragonbones_sheets(name: &str, files: &mut Files) -> Result<Vec<Pending<SheetLoader>>, Error> {
    let stem = split_extension(name).0;
    let base = stem.get(..stem.len().saturating_sub(4)).filter(|base| stem[base.len()..].eq_ignore_ascii_case("_ske"));
    let search = |ending: &str| Search::needed_by(name, &[format!("{}_tex{ending}.json", base.unwrap_or(stem))]);
    let numbered: Vec<_> =
        (0..MAX_SHEETS).map(|page| search(&format!("_{page}"))).take_while(|it| files.has(it)).collect();
    let searches = if numbered.is_empty() { vec![search("")] } else { numbered };
    searches.into_iter().map(|search| files.require(SheetLoader, search)).collect()
}

fn spine_atlas(name: &str, files: &Files) -> Search {
    let stem = split_extension(name).0;
    let bare = stem.strip_suffix("-pro").or(stem.strip_suffix("-ess")).unwrap_or(stem);
    let endings = [".atlas", "-pma.atlas", ".atlas.txt"];
    let mut names: Vec<_> =
        [stem, bare].iter().flat_map(|stem| endings.map(|ending| format!("{stem}{ending}"))).collect();
    names.extend(<[String; 1]>::try_from(files.siblings(name, ".atlas")).into_iter().flatten());
    Search::needed_by(name, &names)
}

impl Asset for Rig {
    fn is_shared(&self) -> bool {
        self.is_shared()
    }
}

//! Joins a cocos2d animation file to the sheets that have its frames.

use std::collections::VecDeque;
use std::path::PathBuf;

use crate::assets::atlas_contents::{AnimationDef, Contents, StepDef};
use crate::assets::loader::{Files, Loader, Pending};
use crate::assets::search::Search;
use crate::assets::{Assets, Atlas};
use crate::base::error::Error;
use crate::formats::animation::{Animation, Animations};
use crate::formats::{File, Skipped};

/// The most sheets that one file may name.
const MAX_SHEETS: usize = 256;

/// `L` loads a sheet.
pub(in crate::assets) struct DecodedAnimations<L: Loader> {
    path: PathBuf,
    animations: Vec<Animation>,
    sheets: Vec<Pending<L>>,
    /// If the file names no sheets: the plists beside it, to be loaded until every frame is found.
    siblings: VecDeque<String>,
    loader: L,
}

pub(super) fn decode<L: Loader>(
    file: File,
    parsed: Animations,
    loader: L,
    files: &mut Files,
) -> Result<DecodedAnimations<L>, Error> {
    let mut sheets = Vec::new();
    let mut skipped = Skipped::default();
    let mut first_missing = None;
    for named in parsed.sheets.iter().take(MAX_SHEETS) {
        match files.require(loader.clone(), Search::named(&file.name, named)) {
            Err(error @ Error::NotFound { .. }) => {
                skipped.note(|| format!("the sheet {named:?}, or its image, is missing"));
                first_missing.get_or_insert(error);
            }
            sheet => sheets.push(sheet?),
        }
    }
    if let Some(error) = first_missing.filter(|_| sheets.is_empty()) {
        return Err(error);
    }
    files.report(&file.path, &skipped);
    files.report(&file.path, &parsed.skipped);
    let siblings = if sheets.is_empty() { files.siblings(&file.name, ".plist").into() } else { VecDeque::new() };
    Ok(DecodedAnimations { path: file.path, animations: parsed.animations, sheets, siblings, loader })
}

impl<L: Loader<Asset = Atlas>> DecodedAnimations<L> {
    pub fn finish(mut self, assets: &mut Assets) -> Result<Atlas, Error> {
        let mut sheets = self.sheets.into_iter().map(|sheet| assets.finish(sheet)).collect::<Result<Vec<_>, _>>()?;
        // cocos2d has one cache of frames, so a file need not name the sheets that are loaded.
        sheets.extend(assets.cache.all::<Atlas>());
        let mut contents = Contents::new(&self.path);
        let mut skipped = Skipped::default();
        for animation in self.animations {
            let steps = animation.frames.into_iter().map(|frame| {
                while !sheets.iter().any(|sheet| sheet.lend_frame(&frame.name, &mut contents))
                    && let Some(name) = self.siblings.pop_front()
                {
                    // Not every plist is a sheet.
                    sheets.extend(assets.load(self.loader.clone(), &name));
                }
                Ok(StepDef {
                    frame: contents.index_or_bare_error(&frame.name)?,
                    seconds: Some(frame.seconds),
                    note: frame.note,
                })
            });
            let steps = steps.collect::<Result<_, _>>();
            let (loops, restore) = (animation.loops, animation.restore);
            contents.add_animation(
                animation.name,
                steps.map(|steps| AnimationDef { steps, loops, restore }),
                &mut skipped,
            );
        }
        if let Some(Err(error)) = contents.animations.values().next()
            && contents.animations.values().all(Result::is_err)
        {
            return Err(error.clone());
        }
        assets.warnings.extend(skipped.messages(&self.path));
        Ok(Atlas::new(contents))
    }
}

//! Loads LDtk projects.
//!
//! A missing image is an error if a layer shows its tiles, and otherwise only reported.

mod layers;
mod tiles;

use std::collections::BTreeMap;
use std::path::PathBuf;

use glam::UVec2;

use self::layers::LevelBuilder;
use self::tiles::Palettes;
use super::grid::{Cutting, GridLoader};
use crate::assets::loader::{Files, Pending};
use crate::assets::search::Search;
use crate::assets::world::World;
use crate::assets::{Assets, Atlas};
use crate::base::error::Error;
use crate::formats::File;
use crate::formats::ldtk::{self, Project};

/// The pictures that are cut from the images of a project.
struct Pictures<T> {
    /// By tileset: its tiles, in order of id.
    tiles: BTreeMap<usize, T>,
    /// By tileset: the parts that entities show, each a corner and a size, in order.
    entities: BTreeMap<usize, (Vec<[u32; 4]>, T)>,
    /// By the name that the project has for the image.
    backgrounds: BTreeMap<String, T>,
}

pub(super) struct DecodedProject {
    path: PathBuf,
    project: Project,
    pictures: Pictures<Pending<GridLoader>>,
}

fn area_key([corner, size]: [UVec2; 2]) -> [u32; 4] {
    [corner.x, corner.y, size.x, size.y]
}

pub(super) fn decode(file: File, files: &mut Files) -> Result<DecodedProject, Error> {
    let mut project = ldtk::parse(&file, &mut |named| files.read(&Search::named(&file.name, named)))?;
    let Project { levels, tilesets, skipped, .. } = &mut project;
    let mut cut = |image: &str, areas: Vec<Option<[UVec2; 2]>>| {
        let loader = GridLoader { cutting: Cutting::Areas(areas), key: None, has_density: false };
        files.require(loader, Search::named(&file.name, image))
    };
    let mut pictures = Pictures { tiles: BTreeMap::new(), entities: BTreeMap::new(), backgrounds: BTreeMap::new() };
    let mut shown = BTreeMap::<usize, Vec<[u32; 4]>>::new();
    for layer in levels.iter().flat_map(|level| &level.layers) {
        if let Some(index) =
            layer.tileset.filter(|index| !layer.tiles.is_empty() && !pictures.tiles.contains_key(index))
            && let Some(image) = &tilesets[index].image
        {
            pictures.tiles.insert(index, cut(image, tilesets[index].areas().map(Some).collect())?);
        }
        for picture in layer.entities.iter().flatten().filter_map(|entity| entity.picture) {
            shown.entry(picture.tileset).or_default().push(area_key(picture.area));
        }
    }
    for (index, mut areas) in shown {
        let Some(image) = &tilesets[index].image else { continue };
        areas.sort_unstable();
        areas.dedup();
        match cut(image, areas.iter().map(|&[x, y, w, h]| Some([UVec2::new(x, y), UVec2::new(w, h)])).collect()) {
            Ok(pending) => _ = pictures.entities.insert(index, (areas, pending)),
            Err(error) => skipped.note(|| format!("the pictures of some entities: {}", error.summary())),
        }
    }
    let mut images: Vec<_> = levels.iter().filter_map(|level| Some(&level.background.as_ref()?.image)).collect();
    images.sort_unstable();
    images.dedup();
    for image in images {
        match cut(image, vec![None]) {
            Ok(pending) => _ = pictures.backgrounds.insert(image.clone(), pending),
            Err(error) => skipped.note(|| format!("a background: {}", error.summary())),
        }
    }
    Ok(DecodedProject { path: file.path, project, pictures })
}

impl DecodedProject {
    pub fn finish(self, assets: &mut Assets) -> Result<World, Error> {
        let Self { path, project: Project { worlds, levels, layers, tilesets, mut skipped }, pictures } = self;
        let mut finished =
            Pictures::<Atlas> { tiles: BTreeMap::new(), entities: BTreeMap::new(), backgrounds: BTreeMap::new() };
        for (index, pending) in pictures.tiles {
            finished.tiles.insert(index, assets.finish(pending)?);
        }
        for (index, (areas, pending)) in pictures.entities {
            finished.entities.insert(index, (areas, assets.finish(pending)?));
        }
        for (name, pending) in pictures.backgrounds {
            finished.backgrounds.insert(name, assets.finish(pending)?);
        }
        let palettes = Palettes::new(&levels, &layers, &tilesets, &finished.tiles);
        let mut builder = LevelBuilder { definitions: &layers, pictures: &finished, palettes, skipped: &mut skipped };
        let levels = levels.into_iter().map(|level| builder.level(level)).collect::<Result<_, _>>();
        let levels = levels.map_err(|cause| Error::bad_file(&path, cause))?;
        assets.warnings.extend(skipped.messages(&path));
        Ok(World::new(path, worlds, levels))
    }
}

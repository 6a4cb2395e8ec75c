//! Loads maps and worlds, from whichever editor made them.

#[cfg(feature = "ldtk")]
use super::ldtk;
#[cfg(feature = "tiled")]
use super::tiled;
use crate::assets::Assets;
use crate::assets::loader::{Files, Loader};
use crate::assets::map::Map;
use crate::assets::world::World;
use crate::base::error::Error;
use crate::formats::File;

impl Assets {
    /// A Tiled map, as `.tmx` or `.tmj`, with its tilesets, templates and images; or the first level of an LDtk project.
    pub fn map(&mut self, name: &str) -> Result<Map, Error> {
        self.load(MapLoader, name)
    }

    /// An LDtk project or a Tiled world, with all its levels.
    pub fn world(&mut self, name: &str) -> Result<World, Error> {
        self.load(WorldLoader, name)
    }
}

/// What remains of a load once its file is decoded.
type Finish<T> = Box<dyn FnOnce(&mut Assets) -> Result<T, Error> + Send>;

#[derive(Clone)]
pub(in crate::assets) struct MapLoader;

impl Loader for MapLoader {
    type Decoded = Finish<Map>;
    type Asset = Map;
    const HAS_NORMALS: bool = true;

    fn decode(&self, file: File, files: &mut Files) -> Result<Finish<Map>, Error> {
        if is_ldtk(&file) {
            let finish = ldtk_project(file, files)?;
            return Ok(Box::new(|assets| Ok(finish(assets)?.first_map())));
        }
        #[cfg(feature = "tiled")]
        return tiled::decode(file, files).map(|map| -> Finish<_> { Box::new(|assets| map.finish(assets)) });
        #[cfg(not(feature = "tiled"))]
        Err(file.fault(NEEDS_TILED))
    }

    fn finish(&self, finish: Finish<Map>, assets: &mut Assets) -> Result<Map, Error> {
        finish(assets)
    }
}

#[derive(Clone)]
pub(in crate::assets) struct WorldLoader;

impl Loader for WorldLoader {
    type Decoded = Finish<World>;
    type Asset = World;
    const HAS_NORMALS: bool = true;

    fn decode(&self, file: File, files: &mut Files) -> Result<Finish<World>, Error> {
        if is_ldtk(&file) { ldtk_project(file, files) } else { tiled_world(file, files) }
    }

    fn finish(&self, finish: Finish<World>, assets: &mut Assets) -> Result<World, Error> {
        finish(assets)
    }
}

/// It looks only at the start, where LDtk writes its header.
fn is_ldtk(file: &File) -> bool {
    let start = crate::formats::text(&file.bytes[..file.bytes.len().min(1024)]);
    let has_key = ["\"__header__\"", "\"jsonVersion\"", "\"defs\""].iter().any(|key| start.contains(key));
    let has_extension = [".ldtk", ".ldtkl"].iter().any(|extension| file.name.to_lowercase().ends_with(extension));
    start.trim_start().starts_with('{') && (has_key || has_extension)
}

#[cfg(feature = "ldtk")]
fn ldtk_project(file: File, files: &mut Files) -> Result<Finish<World>, Error> {
    let project = ldtk::decode(file, files)?;
    Ok(Box::new(|assets| project.finish(assets)))
}

#[cfg(not(feature = "ldtk"))]
fn ldtk_project(file: File, _: &mut Files) -> Result<Finish<World>, Error> {
    Err(file.fault(crate::formats::needs_feature("an LDtk project", "ldtk")))
}

#[cfg(feature = "tiled")]
fn tiled_world(file: File, files: &mut Files) -> Result<Finish<World>, Error> {
    use crate::assets::search::Search;
    use crate::assets::world::WorldLevel;
    use crate::base::asset_name::split_extension;

    fn base(name: &str) -> &str {
        name.rsplit(['/', '\\']).next().unwrap_or(name)
    }
    let siblings = [".tmx", ".tmj", ".json"].map(|extension| files.siblings(&file.name, extension)).concat();
    let listed =
        crate::formats::tiled::world::parse(&file.bytes, &Vec::from_iter(siblings.iter().map(|name| base(name))));
    let mut maps = Vec::new();
    for (name, corner) in listed.map_err(|cause| file.fault(cause))? {
        maps.push((files.require(MapLoader, Search::named(&file.name, &name))?, name, corner));
    }
    Ok(Box::new(move |assets| {
        let mut levels = Vec::new();
        for (map, name, corner) in maps {
            let (map, name) = (assets.finish(map)?, split_extension(base(&name)).0.into());
            levels.push(WorldLevel {
                name,
                position: corner.with_y(-corner.y - map.size().y),
                depth: 0,
                map,
                world: 0,
            });
        }
        Ok(World::new(file.path, vec!["World".into()], levels))
    }))
}

#[cfg(not(feature = "tiled"))]
fn tiled_world(file: File, _: &mut Files) -> Result<Finish<World>, Error> {
    Err(file.fault(NEEDS_TILED))
}

#[cfg(not(feature = "tiled"))]
const NEEDS_TILED: &str = "it is not an LDtk project, and Tiled's files need multiplane's feature `tiled`";

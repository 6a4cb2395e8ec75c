//! LDtk projects, of version 1.0 and later.

mod definitions;
mod fields;
mod level;

use std::collections::{BTreeSet, HashMap};

use glam::Vec2;

use self::definitions::Definitions;
pub use self::definitions::{Fit, LayerDefinition, Tileset};
pub use self::level::{Background, Entity, EntityPicture, Layer, Level, Tile};
use super::document::{At, Document, Syntax};
use super::{File, Parsed, Skipped};
use crate::base::error::Error;

const MAX_LEVELS: usize = 1 << 14;
/// In all the layers of all the levels.
const MAX_CELLS: u64 = 1 << 26;

pub struct Project {
    /// At least one.
    pub worlds: Vec<String>,
    pub levels: Vec<Level>,
    pub layers: Vec<LayerDefinition>,
    pub tilesets: Vec<Tileset>,
    pub skipped: Skipped,
}

struct Reader<'a> {
    /// The project's name, which every path is relative to.
    name: &'a str,
    definitions: Definitions,
    /// A number, from 1, for the `iid` of each entity.
    ids: HashMap<&'a str, u32>,
    cells: u64,
    skipped: Skipped,
}

/// `open` finds a file that the project names.
pub fn parse(file: &File, open: &mut dyn FnMut(&str) -> Result<File, Error>) -> Result<Project, Error> {
    let fault = |cause| file.fault(cause);
    let document = Document::parse(&file.bytes).map_err(fault)?;
    let top = document.top();
    if top.get("layerInstances").is_some() {
        return Err(fault("it is one level of an LDtk project; load the project, which is the `.ldtk` file".into()));
    } else if document.syntax != Syntax::Json || top.get("defs").is_none() {
        return Err(fault("it is not an LDtk project".into()));
    }
    let mut worlds: Vec<At> = top.all("worlds").collect();
    worlds.extend(worlds.is_empty().then_some(top));
    let listed: Vec<(usize, At)> =
        worlds.iter().enumerate().flat_map(|(index, at)| at.all("levels").map(move |at| (index, at))).collect();
    if !(1..=MAX_LEVELS).contains(&listed.len()) {
        return Err(fault(format!("it has {} levels, but must have from 1 to {MAX_LEVELS}", listed.len())));
    }
    let place = |(_, at): &(usize, At<'_>)| {
        Ok(at.maybe::<String>("externalRelPath")?.filter(|_| at.get("layerInstances").is_none()))
    };
    let places = listed.iter().map(place).collect::<Parsed<Vec<_>>>().map_err(fault)?;
    // All are asked for before any may fail, so that on the web they are fetched together.
    let opened: Vec<_> =
        BTreeSet::from_iter(places.iter().flatten()).into_iter().map(|path| (path, open(path))).collect();
    let mut externals = HashMap::new();
    for (path, file) in opened {
        let mut file = file?;
        let document = Document::parse(&std::mem::take(&mut file.bytes)).map_err(|cause| file.fault(cause))?;
        externals.insert(path, (file, document));
    }
    let whole =
        listed.iter().zip(&places).map(|(&(world, at), path)| match path.as_ref().map(|path| &externals[path]) {
            Some((file, document)) => (world, file, document.top()),
            None => (world, file, at),
        });

    let mut skipped = Skipped::default();
    let definitions = Definitions::read(top.child("defs").map_err(fault)?, &mut skipped).map_err(fault)?;
    let entities =
        whole.clone().flat_map(|(.., at)| at.all("layerInstances")).flat_map(|layer| layer.all("entityInstances"));
    let ids = entities.filter_map(|entity| entity.need("iid").ok()).zip(1..).collect();
    let mut reader = Reader { name: &file.name, definitions, ids, cells: 0, skipped };
    let read = |(world, file, at): (usize, &File, At)| reader.level(at, world).map_err(|cause| file.fault(cause));
    let mut levels = whole.map(read).collect::<Result<Vec<_>, _>>()?;
    for levels in levels.chunk_by_mut(|a, b| a.world == b.world) {
        line_up(levels, worlds[levels[0].world].or("worldLayout", "").map_err(fault)?);
    }
    let names = worlds.iter().map(|at| at.or("identifier", "World".into())).collect::<Parsed<_>>().map_err(fault)?;
    let Reader { definitions: Definitions { layers, tilesets, .. }, skipped, .. } = reader;
    Ok(Project { worlds: names, levels, layers, tilesets, skipped })
}

/// The levels of a linear world have no places of their own. They are put edge to edge.
fn line_up(levels: &mut [Level], layout: &str) {
    let way = match layout {
        "LinearHorizontal" => Vec2::X,
        "LinearVertical" => Vec2::Y,
        _ => return,
    };
    let mut corner = Vec2::ZERO;
    for level in levels {
        level.corner = corner;
        corner += level.size * way;
    }
}

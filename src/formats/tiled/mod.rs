//! Tiled's maps, tilesets and templates, in XML and JSON.

mod cells;
mod layer;
mod object;
mod properties;
mod tileset;
pub mod world;

use std::collections::{HashMap, VecDeque};
use std::rc::Rc;

pub use cells::Chunk;
use glam::{UVec2, Vec2};
pub use layer::{Content, Layer};
pub use object::{Object, Shape};
pub use tileset::{Picture, Tile, Tileset};

use super::document::{At, Document, Syntax};
use super::{File, Parsed, Skipped};
use crate::base::asset_name::beside;
use crate::base::color::Color;
use crate::base::error::Error;
use crate::base::geometry::{Grid, Orientation};
use crate::base::properties::Properties;

/// The bits of a global tile id that are not flags.
pub const ID_BITS: u32 = 0x0fff_ffff;
/// The most tilesets and templates that one map may use.
const MAX_FILES: usize = 4096;

/// Finds the file that is named inside another, given the name of that other.
pub type Open<'a> = &'a mut dyn FnMut(&str, &str) -> Result<File, Error>;

pub struct Map {
    pub format: &'static str,
    pub grid: Grid,
    pub infinite: bool,
    pub parallax_origin: Vec2,
    pub background: Option<Color>,
    pub properties: Properties,
    /// Those that the map lists, and then those that only its templates use.
    pub tilesets: Vec<Tileset>,
    /// From back to front, each group before what is in it.
    pub layers: Vec<Layer>,
    pub skipped: Skipped,
}

/// What is wrong with the file that is being read, or with another that it names.
enum Fault {
    Here(String),
    Elsewhere(Error),
}

impl From<String> for Fault {
    fn from(cause: String) -> Self {
        Self::Here(cause)
    }
}

type Read<T> = Result<T, Fault>;

/// A template's tileset is only noted when the template is read, and a template cannot have a template. So files that
/// name each other are each read once, and nothing recurses.
struct Reader<'a> {
    open: Open<'a>,
    /// The names of the tilesets, by index. Those that lie in the map itself have none.
    tileset_names: Vec<Option<String>>,
    unread: VecDeque<UnreadTileset>,
    first_ids: Vec<(u32, usize)>,
    templates: HashMap<(String, String), Rc<Object>>,
    cells: u64,
    /// What objects have copied from their templates.
    copied: usize,
    skipped: Skipped,
}

struct UnreadTileset {
    index: usize,
    file: Result<File, Error>,
    /// What the map or template calls the file.
    source: String,
}

/// Reads the part of a file that has some XML tag, or all of a JSON file.
fn within<T>(file: &File, tag: &str, read: impl FnOnce(At, Syntax) -> Read<T>) -> Result<T, Error> {
    let result = Document::parse(&file.bytes).map_err(Fault::Here).and_then(|document| {
        let top = document.top();
        let found = match document.syntax {
            Syntax::Json => Some(top).filter(|top| top.or("type", tag).is_ok_and(|kind| kind == tag)),
            Syntax::Xml => top.get(tag),
            _ => None,
        };
        read(found.ok_or_else(|| format!("it is not a Tiled {tag}"))?, document.syntax)
    });
    result.map_err(|fault| match fault {
        Fault::Here(cause) => file.fault(cause),
        Fault::Elsewhere(error) => error,
    })
}

pub fn parse(file: &File, open: Open) -> Result<Map, Error> {
    let mut reader = Reader {
        open,
        tileset_names: Vec::new(),
        unread: Default::default(),
        first_ids: Vec::new(),
        templates: HashMap::new(),
        cells: 0,
        copied: 0,
        skipped: Skipped::default(),
    };
    within(file, "map", |at, syntax| reader.map(at, syntax, file))
}

impl Reader<'_> {
    fn map(&mut self, at: At, syntax: Syntax, file: &File) -> Read<Map> {
        let (grid, mut tilesets, mut layers) = (grid(at)?, Vec::new(), Vec::new());
        let listed = || at.all("tileset").chain(at.all("tilesets"));
        for entry in listed() {
            let index = match source(entry)? {
                Some(source) => self.note_tileset(&file.name, source, false)?,
                None => self.reserve_tileset(None)?,
            };
            self.first_ids.push((entry.need("firstgid")?, index));
        }
        for (index, entry) in listed().enumerate().filter(|(_, entry)| source(*entry) == Ok(None)) {
            tilesets.push((index, self.tileset(entry, file)?));
        }
        self.layers(at, None, file, &mut layers)?;
        while let Some(UnreadTileset { index, file, source }) = self.unread.pop_front() {
            let tileset = file
                .and_then(|file| within(&file, "tileset", |at, _| self.tileset(at, &file)))
                .unwrap_or_else(|error| Tileset { name: source.clone(), missing: Some(error), ..Tileset::default() });
            tilesets.push((index, Tileset { source: Some(source), ..tileset }));
        }
        tilesets.sort_by_key(|&(index, _)| index);
        for &(first, index) in &self.first_ids {
            tilesets[index].1.first_id = Some(first);
        }
        Ok(Map {
            format: if syntax == Syntax::Xml { "tmx" } else { "tmj" },
            grid,
            infinite: at.or("infinite", false)?,
            parallax_origin: at.pair_or(["parallaxoriginx", "parallaxoriginy"], Vec2::ZERO)?,
            background: self.color(at, "backgroundcolor")?,
            properties: self.properties(at, &file.name)?,
            tilesets: tilesets.into_iter().map(|(_, tileset)| tileset).collect(),
            layers,
            skipped: std::mem::take(&mut self.skipped),
        })
    }

    fn reserve_tileset(&mut self, name: Option<String>) -> Parsed<usize> {
        self.tileset_names.push(name);
        self.check_file_count().map(|()| self.tileset_names.len() - 1)
    }

    fn check_file_count(&self) -> Parsed<()> {
        let fits = self.tileset_names.len() + self.templates.len() <= MAX_FILES;
        if fits { Ok(()) } else { Err(format!("the map uses more than {MAX_FILES} tilesets and templates")) }
    }

    /// Gives an external tileset an index, and leaves it to be read later. One that is missing may never be used.
    fn note_tileset(&mut self, from: &str, source: &str, share: bool) -> Read<usize> {
        let file = match (self.open)(from, source) {
            Err(error) if !matches!(error, Error::NotFound { .. }) => return Err(Fault::Elsewhere(error)),
            file => file,
        };
        let name = file.as_ref().map_or_else(|_| beside(from, source), |file| file.name.clone());
        if let Some(index) = self.tileset_names.iter().position(|other| share && other.as_ref() == Some(&name)) {
            return Ok(index);
        }
        let index = self.reserve_tileset(Some(name))?;
        self.unread.push_back(UnreadTileset { index, file, source: source.into() });
        Ok(index)
    }
}

/// The file that a tileset is in, unless it is written out here.
fn source(tileset: At<'_>) -> Parsed<Option<&str>> {
    Ok(tileset.maybe::<&str>("source")?.filter(|name| !name.is_empty()))
}

fn grid(at: At) -> Parsed<Grid> {
    let staggered = |side: u32| -> Parsed<Orientation> {
        let (columns, even) = (at.or("staggeraxis", "y")? == "x", at.or("staggerindex", "odd")? == "even");
        Ok(Orientation::Staggered {
            columns,
            even,
            side: side as f32,
            hexagonal: at.need::<&str>("orientation")? == "hexagonal",
        })
    };
    let order = at.or("renderorder", "right-down")?;
    let (leftwards, upwards) = (order.starts_with("left"), order.ends_with("up"));
    let skew = at.pair_or(["skewx", "skewy"], Vec2::ZERO)?;
    let orientation = match at.need("orientation")? {
        "oblique" if skew != Vec2::ZERO => Orientation::Oblique { skew, leftwards, upwards },
        "orthogonal" | "oblique" => Orientation::Orthogonal { leftwards, upwards },
        "isometric" => Orientation::Isometric,
        "staggered" => staggered(0)?,
        "hexagonal" => staggered(at.or("hexsidelength", 0)?)?,
        other => return Err(at.fault(format_args!("the orientation {other:?} is not supported"))),
    };
    let (cell, count) = (at.need_pair(["tilewidth", "tileheight"])?, UVec2::new(at.need("width")?, at.need("height")?));
    if cell.min_element() < 1.0 || cell.max_element() > 1e6 {
        return Err(at.fault(format_args!("tiles of {}x{} are not from 1 to 1000000 a side", cell.x, cell.y)));
    }
    let grid = Grid { orientation, cell, count };
    if grid.skew().abs().max_element() > 1e6 || grid.oblique_axes().determinant().abs() < 1.0 {
        return Err(at.fault(format_args!("a skew of {skew} is past 1000000, or leaves the cells no area")));
    }
    Ok(grid)
}

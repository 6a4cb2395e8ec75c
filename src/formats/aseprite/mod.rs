//! Aseprite's own files, `.aseprite` and `.ase`.

mod blend;
mod bytes;
mod chunks;
mod flatten;
mod user_data;

use std::sync::Arc;

use glam::{IVec2, UVec2};

use super::atlas::{Slice, Tag};
use super::{Parsed, Skipped};
use crate::base::properties::Properties;

/// The most pixels of the canvas.
const MAX_CANVAS: u64 = 1 << 26;
const MAX_CELS: usize = 1 << 20;
/// The most bytes that all the cels and tilesets inflate to.
const MAX_INFLATED: u64 = 1 << 30;
const MAX_GROUP_DEPTH: u16 = 32;

/// A sprite, whose pixels are still compressed.
#[derive(Default)]
pub struct Sprite<'a> {
    pub size: UVec2,
    /// Bits to a pixel: 32 for colour, 16 for grey and 8 for an index.
    pub depth: u16,
    pub transparent_index: u8,
    /// From the bottom, each group before what is in it.
    pub layers: Vec<Layer>,
    /// At least one.
    pub frames: Vec<Frame<'a>>,
    /// Each with its user data, as slices have.
    pub tags: Vec<(Tag, Properties)>,
    pub slices: Vec<Slice>,
    pub user_data: Properties,
    pub skipped: Skipped,
    tilesets: Vec<Tileset<'a>>,
    /// Whether a group is flattened by itself, and then has its own opacity and blend.
    flattens_groups: bool,
}

pub struct Layer {
    pub name: String,
    pub kind: LayerKind,
    pub parent: Option<usize>,
    /// Its own flag.
    pub is_visible: bool,
    pub is_background: bool,
    pub blend: u16,
    pub opacity: u8,
    pub user_data: Properties,
    level: u16,
    /// Whether neither it nor a group that it is in is hidden, or is there only to be traced.
    is_shown: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LayerKind {
    Image,
    Group,
    /// With the id of its tileset.
    Tilemap(u32),
}

#[derive(Default)]
pub struct Frame<'a> {
    pub milliseconds: u16,
    pub cels: Vec<Cel<'a>>,
    palette: Arc<Vec<[u8; 4]>>,
}

#[derive(Clone)]
pub struct Cel<'a> {
    pub is_link: bool,
    pub user_data: Properties,
    layer: usize,
    corner: IVec2,
    opacity: u8,
    z: i16,
    /// In pixels, or in tiles.
    size: UVec2,
    data: Data<'a>,
    /// For a tilemap: the masks of the id, and of the flips in x, in y and in the diagonal.
    masks: Option<[u32; 4]>,
}

#[derive(Clone, Copy)]
struct Data<'a> {
    bytes: &'a [u8],
    is_compressed: bool,
}

struct Tileset<'a> {
    id: u32,
    count: u32,
    tile: UVec2,
    /// The tiles in one column, unless they are in another file.
    data: Option<Data<'a>>,
    pixels: std::cell::OnceCell<Parsed<Vec<u8>>>,
}

/// Checks the limits, and inflates nothing.
pub fn parse(bytes: &[u8]) -> Parsed<Sprite<'_>> {
    chunks::read(bytes).map_err(|cause| format!("damaged or unsupported Aseprite file: {cause}"))
}

//! Sprite sheets: where each frame is on which image.

#[cfg(feature = "atlas")]
mod aseprite;
#[cfg(feature = "atlas")]
mod cocos;
#[cfg(feature = "atlas")]
mod file;
#[cfg(feature = "atlas")]
mod json;
#[cfg(feature = "atlas")]
mod libgdx;
mod slices;
#[cfg(feature = "atlas")]
mod starling;
#[cfg(feature = "atlas")]
mod texture_packer;

#[cfg(feature = "atlas")]
pub use file::{Contents, parse};
use glam::{UVec2, Vec2};
pub(crate) use slices::apply_slices;
pub use slices::{Slice, SliceKey};

use super::{Parsed, Skipped};

pub(crate) const MAX_FRAMES: usize = 1 << 18;

#[derive(Clone, Default)]
pub struct Sheet {
    pub format: String,
    pub pages: Vec<Page>,
    pub frames: Vec<Frame>,
    /// Parts of frames that have names of their own: Aseprite's slices.
    pub slices: Vec<Frame>,
    /// The same as the file has them.
    pub keyed_slices: Vec<Slice>,
    pub tags: Vec<Tag>,
    /// Names of frames, by the name of their animation.
    pub animations: Vec<(String, Vec<String>)>,
    /// The other files of a multipack.
    pub related: Vec<String>,
    /// The size that DragonBones packed the frames at, as a share of the size that a rig draws them at.
    pub packed_scale: Option<f32>,
    pub skipped: Skipped,
}

#[derive(Clone, Default)]
pub struct Page {
    pub image: Option<String>,
    pub premultiplied: bool,
}

/// How a frame was turned when it was packed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Turn {
    #[default]
    None,
    Clockwise,
    Anticlockwise,
    Half,
}

#[derive(Clone, Default)]
pub struct Frame {
    pub name: String,
    pub aliases: Vec<String>,
    pub page: usize,
    /// What it covers of its page, so the sides of a turned frame are swapped.
    pub corner: UVec2,
    pub size: UVec2,
    /// How much of `size` lies before the page's left and top edges, and so before `corner`.
    pub overhang: UVec2,
    pub turn: Turn,
    /// Whether the untrimmed picture is to be mirrored, left to right and top to bottom.
    pub flip: [bool; 2],
    /// Where the upright pixels start in the untrimmed picture, and the size of that.
    pub offset: Vec2,
    pub full: Vec2,
    pub seconds: Option<f32>,
    /// As shares of the untrimmed picture.
    pub pivot: Option<Vec2>,
    /// The borders of a nine-patch: left, right, top and bottom.
    pub split: Option<[f32; 4]>,
    /// How far in from the same sides a nine-patch's content goes.
    pub pad: Option<[f32; 4]>,
    /// On the page. If there are any, the rest of the rectangle may belong to other frames.
    pub triangles: Vec<[Vec2; 3]>,
}

/// A run of an Aseprite file's frames.
#[derive(Clone)]
pub struct Tag {
    pub name: String,
    /// Those that the sheet has. There may be none.
    pub frames: std::ops::Range<usize>,
    pub reverse: bool,
    pub ping_pong: bool,
    pub repeat: Option<u32>,
}

impl Frame {
    /// A frame that is not trimmed. `upright` is its size before it was turned.
    pub(crate) fn new(name: &str, corner: Vec2, upright: Vec2, turn: Turn) -> Parsed<Self> {
        if upright.min_element() < 0.0 || corner.abs().max(upright).max_element() > 1e6 {
            return Err(format!("the frame is at {corner} with a size of {upright}, which no image has room for"));
        }
        let size = if matches!(turn, Turn::None | Turn::Half) { upright } else { Vec2::new(upright.y, upright.x) };
        Ok(Self {
            name: name.into(),
            corner: corner.round().as_uvec2(),
            size: size.round().as_uvec2(),
            overhang: (-corner).round().as_uvec2(),
            turn,
            full: upright.round(),
            ..Self::default()
        })
    }
}

/// The cells of a plain grid, row by row, each named by its number.
pub(crate) fn grid(image: UVec2, cell: UVec2, margin: u32, spacing: u32) -> Parsed<Vec<Frame>> {
    let (room, step) =
        (image.as_i64vec2() - i64::from(margin) + i64::from(spacing), cell.as_i64vec2() + i64::from(spacing));
    if cell.min_element() == 0 || room.cmplt(step).any() {
        return Err(format!("no cell of {}x{} fits in the image, which is {}x{}", cell.x, cell.y, image.x, image.y));
    }
    let count = room / step;
    if count.element_product() > MAX_FRAMES as i64 {
        return Err(format!("cells of {}x{} make more than {MAX_FRAMES} frames", cell.x, cell.y));
    }
    let corner = |at: i64| glam::I64Vec2::new(at % count.x, at / count.x) * step + i64::from(margin);
    (0..count.element_product())
        .map(|at| Frame::new(&at.to_string(), corner(at).as_vec2(), cell.as_vec2(), Turn::None))
        .collect()
}

//! A frame as plain data, with no trace of the scene or of the GPU: images, their atlas pages, and the draw list.

mod builtin;
mod clip;
mod frame;
mod groups;
mod image;
mod instance;
mod list;
mod pages;
mod painter;
mod quad;
pub(crate) mod simd;
mod stats;
mod style;
mod tessellate;

pub(crate) use builtin::BuiltinImages;
pub(crate) use clip::{Clipping, Region};
pub(crate) use frame::FrameBuilder;
use groups::GroupSheets;
pub use image::{Filter, Image};
pub(crate) use image::{ImageData, MAX_IMAGE_SIDE, MAX_PIXELS, Pixels, premultiply};
pub(crate) use instance::{Instance, InstanceStream, MOST_QUADS};
pub(crate) use list::{DrawList, Pass, Run, Target, TargetId};
pub(crate) use pages::{AtlasEntry, Pages};
pub(crate) use painter::{Painter, instance};
pub(crate) use quad::{Quad, SeamlessQuad};
pub use stats::DrawStats;
pub use style::Blend;
pub(crate) use style::DrawStyle;
pub(crate) use tessellate::Tessellator;

/// The side of an atlas page: the largest texture that WebGL2 promises.
pub(crate) const PAGE_SIDE: u32 = 2048;
/// The side of the largest patch that has a border. That is one pixel, which is as far as linear filtering reaches.
const MAX_PATCH: u32 = PAGE_SIDE - 2;
/// The most particles of one emitter.
pub(crate) const MAX_PARTICLES: u32 = 1 << 22;

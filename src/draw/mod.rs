//! A frame as plain data, with no trace of the scene or of the GPU: images, their atlas pages, and the draw list.

mod builtin;
mod canvas;
mod clip;
mod effect;
mod frame;
mod gradient;
mod groups;
mod halving;
mod image;
mod instance;
mod list;
mod material;
mod pages;
mod painter;
mod pass;
mod plan;
mod quad;
mod readable;
mod recording;
mod records;
pub(crate) mod shaders;
mod shadows;
pub(crate) mod simd;
mod stats;
mod style;
mod tessellate;
mod vector;

pub(crate) use builtin::Builtins;
pub(crate) use canvas::{CanvasState, ChangeLog};
pub(crate) use clip::{Clipping, Region};
pub use effect::Effect;
pub(crate) use frame::FrameBuilder;
pub use gradient::Gradient;
use groups::GroupSheets;
pub use image::{Filter, Image};
pub(crate) use image::{ImageData, MAX_IMAGE_SIDE, MAX_PIXELS, Pixels, premultiply};
pub(crate) use instance::{Instance, InstanceStream, MOST_QUADS};
pub(crate) use list::DrawList;
pub(crate) use material::{CompiledShader, Program, compile};
pub use material::{Material, Param};
pub(crate) use pages::{AtlasEntry, Lookup, Pages};
pub use painter::Vertex;
pub(crate) use painter::{
    Clock, Coat, LightMap, LightSource, Masking, Offscreen, OpenGroup, Paint, Painter, PainterKey, Reveal, Skin,
    Spaces, StripPoint, Surface, instance,
};
pub(crate) use pass::{CanvasJob, MOST_LEVELS, MOST_PASSES, Pass, PassKind, Run, Second, Shading, Target, TargetId};
pub(crate) use plan::TextureSpec;
pub(crate) use quad::{Quad, SeamlessQuad};
pub(crate) use recording::{Mark, Recording};
pub(crate) use records::{RECORDS_A_ROW, Record};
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
#[cfg(feature = "svg")]
pub(crate) use self::image::straight;

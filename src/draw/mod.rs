//! A frame as plain data, with no trace of the scene or of the GPU: images, their atlas pages, and the draw list.

mod image;
mod list;
mod pages;

pub use image::Image;
pub(crate) use image::{MAX_IMAGE_SIDE, MAX_PIXELS, Pixels, premultiply};
pub use list::Blend;
pub(crate) use list::{Clipping, DrawList, Instance, MOST_QUADS, Region};
pub(crate) use pages::{AtlasEntry, PAGE_SIDE, Pages};

/// The most particles of one emitter.
pub(crate) const MAX_PARTICLES: u32 = 1 << 22;

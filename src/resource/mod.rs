//! Images, and the atlas pages that they are packed into for drawing.

mod image;
mod pages;

pub use image::Image;
pub(crate) use image::{MAX_IMAGE_SIDE, MAX_PIXELS, Pixels, premultiply};
pub(crate) use pages::{PAGE_SIDE, Pages, Whole};

/// The most particles of one emitter.
pub(crate) const MAX_PARTICLES: u32 = 1 << 22;

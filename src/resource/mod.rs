//! Images, and the atlas pages that they are packed into for drawing.

mod image;
mod pages;

pub use image::Image;
pub(crate) use image::{MAX_IMAGE_SIDE, Pixels};
pub(crate) use pages::{PAGE_SIDE, Pages, Whole};

//! A picture in memory.

use std::cell::{Cell, OnceCell};
use std::fmt;
use std::rc::Rc;

use glam::{UVec2, Vec2};
use image::imageops::{FilterType, resize};

use crate::error::Error;

/// The longest side of an image, in pixels.
pub(crate) const MAX_IMAGE_SIDE: u32 = 32_768;

/// A picture that sprites can show. A clone shares the pixels, and they are freed with the last one.
///
/// Load one with [`Assets::image`](crate::Assets::image). It goes to the GPU when it is first drawn.
#[derive(Clone)]
pub struct Image {
    pub(crate) pixels: Rc<Pixels>,
}

pub(crate) struct Pixels {
    /// Premultiplied, top row first.
    pub rgba: image::RgbaImage,
    /// The size of the picture, and where in it `rgba` starts. The rest, if there is any, is clear.
    pub full: Vec2,
    pub offset: Vec2,
    /// Pixels to a point: 2 for `@2x` art.
    pub density: f32,
    /// Where the atlas that last drew this keeps its entry. A hint only: the atlas checks it.
    pub(super) entry: Cell<u32>,
    half: OnceCell<Rc<Pixels>>,
}

impl Image {
    /// An image from red, green, blue and straight alpha bytes, top row first, at one pixel to a point.
    ///
    /// # Errors
    /// If a side is 0 or above 32,768, or there are not `4 * width * height` bytes.
    pub fn from_rgba(width: u32, height: u32, bytes: impl Into<Vec<u8>>) -> Result<Self, Error> {
        let bytes = bytes.into();
        let refuse = |cause: String| Error::bad_value(format!("image of {width}x{height}"), cause);
        if ![width, height].iter().all(|side| (1..=MAX_IMAGE_SIDE).contains(side)) {
            return Err(refuse(format!("each side must be from 1 to {MAX_IMAGE_SIDE}")));
        }
        let (found, expected) = (bytes.len() as u64, 4 * u64::from(width) * u64::from(height));
        let rgba = image::RgbaImage::from_raw(width, height, bytes).filter(|_| found == expected);
        Ok(Self::from_straight(rgba.ok_or_else(|| refuse(format!("needs {expected} bytes, but has {found}")))?, 1.0))
    }

    pub(crate) fn from_straight(mut rgba: image::RgbaImage, density: f32) -> Self {
        for pixel in rgba.pixels_mut() {
            let alpha = u16::from(pixel[3]);
            for channel in &mut pixel.0[..3] {
                *channel = ((u16::from(*channel) * alpha + 127) / 255) as u8;
            }
        }
        Self { pixels: Rc::new(Pixels::new(rgba, density)) }
    }

    /// Width and height in points.
    pub fn size(&self) -> Vec2 {
        self.pixels.full / self.pixels.density
    }
}

impl Pixels {
    pub fn new(rgba: image::RgbaImage, density: f32) -> Self {
        let full = UVec2::from(rgba.dimensions()).as_vec2();
        Self { rgba, full, offset: Vec2::ZERO, density, entry: Cell::new(u32::MAX), half: OnceCell::new() }
    }

    #[inline]
    pub fn size(&self) -> UVec2 {
        self.rgba.dimensions().into()
    }

    /// The same picture at half the resolution, made on first use. Being an image of its own, it is padded in the
    /// atlas like any other, where a mipmap of a whole page would mix neighbours.
    pub fn half(&self) -> &Rc<Self> {
        self.half.get_or_init(|| {
            let size = (self.size() + 1) / 2;
            Rc::new(Self::new(resize(&self.rgba, size.x, size.y, FilterType::Triangle), self.density / 2.0))
        })
    }
}

/// Two handles are equal when they share their pixels.
impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.pixels, &other.pixels)
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = self.pixels.size();
        write!(f, "Image({}x{})", size.x, size.y)
    }
}

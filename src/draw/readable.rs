//! Reading an image's pixels, and making other images of them.

use std::rc::Rc;

use glam::UVec2;

use super::image::straight;
use super::{Image, ImageData, Pixels};
use crate::base::color::Color;
use crate::base::error::Error;

/// # Pixels
///
/// These count pixels from the **top**-left, as an image editor does, in the whole image as it was before any atlas
/// trimmed or turned it. Colours are kept multiplied by their alpha, so that of a faint pixel is read back only roughly,
/// and a clear one is [`Color::CLEAR`]. A [`Canvas`](crate::Canvas) cannot be read.
impl Image {
    /// Width and height in pixels.
    pub fn pixel_size(&self) -> UVec2 {
        self.current().full.ceil().as_uvec2()
    }

    /// The colour of a pixel, unless that is outside the image or the image is a canvas.
    pub fn pixel(&self, x: u32, y: u32) -> Option<Color> {
        let pixels = self.readable().ok().filter(|_| UVec2::new(x, y).cmplt(self.pixel_size()).all())?;
        let kept = (UVec2::new(x, y).as_ivec2() - pixels.offset.as_ivec2()).as_uvec2();
        let found = pixels.rgba.get_pixel_checked(kept.x, kept.y);
        Some(found.map_or(Color::CLEAR, |pixel| Color::from_bytes(straight(pixel.0))))
    }

    /// All the pixels, as [`from_rgba`](Self::from_rgba) takes them.
    ///
    /// # Errors
    /// [`Error::BadValue`] for a canvas.
    pub fn to_rgba(&self) -> Result<Vec<u8>, Error> {
        let whole = self.crop(UVec2::ZERO, self.pixel_size())?;
        Ok(whole.pixels.rgba.pixels().flat_map(|pixel| straight(pixel.0)).collect())
    }

    /// A copy of a rectangle of pixels, with its normals, at the same density. It is not reloaded with the original.
    ///
    /// # Errors
    /// [`Error::BadValue`] if the rectangle is empty or not wholly inside the image, or the image is a canvas.
    pub fn crop(&self, corner: impl Into<UVec2>, size: impl Into<UVec2>) -> Result<Self, Error> {
        let (corner, size, whole) = (corner.into(), size.into(), self.pixel_size());
        if size.min_element() == 0 || corner.saturating_add(size).cmpgt(whole).any() {
            let what = format!("crop of {}x{} at {corner}", size.x, size.y);
            return Err(Error::bad_value(
                what,
                format!("it must be inside the image of {}x{}, and not empty", whole.x, whole.y),
            ));
        }
        Ok(ImageData::part_of(&*self.readable()?, corner, size).into_image())
    }

    /// A copy that [lights](crate::Light) shade by a normal map, whose green is up. It is not reloaded with the
    /// original, as an image that gets its map from [`Assets::set_normal_map_suffix`](crate::Assets::set_normal_map_suffix) is.
    ///
    /// # Errors
    /// [`Error::BadValue`] if the two differ in size, or either is a canvas.
    pub fn with_normals(&self, normals: &Self) -> Result<Self, Error> {
        let [ours, theirs] = [self, normals].map(Self::pixel_size);
        if ours != theirs {
            let what = format!("normal map of {}x{}", theirs.x, theirs.y);
            return Err(Error::bad_value(what, format!("its image is {}x{}", ours.x, ours.y)));
        }
        let map = ImageData::copy_of(&*normals.readable()?);
        Ok(ImageData::copy_of(&*self.readable()?).with_normals(&map).into_image())
    }

    fn readable(&self) -> Result<Rc<Pixels>, Error> {
        if self.pixels.canvas.is_some() {
            return Err(Error::bad_value(format!("{self:?}"), "it is a canvas, whose pixels cannot be read"));
        }
        Ok(self.current())
    }
}

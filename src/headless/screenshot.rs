//! A picture of a game.

use std::fmt;
use std::io::Write;
use std::path::Path;

use glam::UVec2;
use image::ImageEncoder;

use super::capture::Draft;
use crate::director::Director;
use crate::error::Error;
use crate::render::Renderer;

/// The pixels of one frame. It is always opaque.
#[derive(Clone, PartialEq, Eq)]
pub struct Screenshot {
    size: UVec2,
    rgba: Vec<u8>,
}

impl Screenshot {
    pub(crate) fn take(director: &mut Director, renderer: &mut Renderer, size: UVec2) -> Result<Self, Error> {
        director.draw(size)?;
        Ok(Self { size, rgba: renderer.capture(&director.batcher.list, &mut director.batcher.pages)? })
    }

    /// In pixels.
    pub fn width(&self) -> u32 {
        self.size.x
    }

    /// In pixels.
    pub fn height(&self) -> u32 {
        self.size.y
    }

    /// Red, green, blue and alpha of a pixel, counted from the **top**-left as in an image editor.
    ///
    /// # Panics
    /// If the pixel is outside the picture.
    #[track_caller]
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        assert!(x < self.size.x && y < self.size.y, "pixel ({x}, {y}) is outside {self:?}");
        self.rgba.as_chunks().0[y as usize * self.size.x as usize + x as usize]
    }

    /// All the pixels, four bytes each, from the top row down.
    pub fn rgba(&self) -> &[u8] {
        &self.rgba
    }

    /// Writes a PNG file. One that is already there is replaced only once the new one is complete.
    ///
    /// # Errors
    /// [`Error::Io`] if the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.write_png(Draft::new(path.as_ref())?)
    }

    pub(super) fn write_png(&self, mut draft: Draft) -> Result<(), Error> {
        let encoder = image::codecs::png::PngEncoder::new(&mut draft as &mut dyn Write);
        let written = encoder.write_image(&self.rgba, self.size.x, self.size.y, image::ExtendedColorType::Rgba8);
        written.map_err(|error| Error::io(draft.path(), error))?;
        draft.publish()
    }
}

impl fmt::Debug for Screenshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Screenshot({}x{})", self.size.x, self.size.y)
    }
}

//! A picture of a game.

use std::fmt;
use std::io::Write;
use std::path::Path;

use glam::UVec2;
use image::ImageEncoder;

use crate::base::atomic_file::AtomicFile;
use crate::base::error::Error;
use crate::game::director::Director;
use crate::gpu::Renderer;

/// The pixels of one frame. It is always opaque.
#[derive(Clone, PartialEq, Eq)]
pub struct Screenshot {
    size: UVec2,
    rgba: Vec<u8>,
}

impl Screenshot {
    pub(crate) fn take(director: &mut Director, renderer: &mut Renderer, size: UVec2) -> Result<Self, Error> {
        let allows_drafts = std::mem::take(&mut director.picture.frame.list.allows_drafts);
        let picture = Self::take_as_shown(director, renderer, size);
        director.picture.frame.list.allows_drafts = allows_drafts;
        picture
    }

    /// Labels that are zooming are drafts in this, as they are in a window.
    pub(super) fn take_as_shown(director: &mut Director, renderer: &mut Renderer, size: UVec2) -> Result<Self, Error> {
        director.draw(size, Some(renderer))?;
        Ok(Self { size, rgba: renderer.capture(&director.picture.frame.list, &mut director.picture.frame.pages)? })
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
        self.write_png(AtomicFile::new(path.as_ref())?)
    }

    /// Checks the picture against a stored PNG, for a test. A channel may differ by 3, and one pixel in a thousand by
    /// more, since GPUs differ at edges.
    ///
    /// With `MULTIPLANE_BLESS=1` in the environment, this picture is stored instead.
    ///
    /// # Errors
    /// If they differ, or there is no stored picture. Then this one is written beside it as `NAME.actual.png`; and
    /// `NAME.diff.png` has the pixels that differ in red.
    pub fn compare(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let [actual, diff] = ["actual.png", "diff.png"].map(|extension| path.with_extension(extension));
        // They are left from an earlier failure, if they are there at all.
        _ = (std::fs::remove_file(&actual), std::fs::remove_file(&diff));
        path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(|error| Error::io(path, error))?;
        if std::env::var_os("MULTIPLANE_BLESS").is_some_and(|value| value == "1") {
            return self.save(path);
        }
        let stored = std::fs::read(path)
            .map_err(|error| error.to_string())
            .and_then(|bytes| crate::formats::image::decode(&bytes));
        let cause = match stored {
            Err(cause) => cause,
            Ok(stored) if stored.dimensions() != self.size.into() => {
                format!(
                    "it is {}x{}, and the screenshot is {}x{}",
                    stored.width(),
                    stored.height(),
                    self.size.x,
                    self.size.y
                )
            }
            Ok(stored) => {
                let (mut marked, mut count) = (self.clone(), 0);
                for (ours, theirs) in marked.rgba.as_chunks_mut::<4>().0.iter_mut().zip(stored.pixels()) {
                    let differs = (0..3).any(|channel| ours[channel].abs_diff(theirs[channel]) > 3);
                    let grey = ours[0] / 8 + ours[1] / 8 + ours[2] / 8;
                    (*ours, count) =
                        (if differs { [255, 0, 0, 255] } else { [grey, grey, grey, 255] }, count + u32::from(differs));
                }
                if count <= self.size.element_product() / 1000 {
                    return Ok(());
                }
                marked.save(&diff)?;
                format!("{count} pixels differ from the screenshot; see {}", diff.display())
            }
        };
        self.save(&actual)?;
        Err(Error::bad_file(
            path,
            format!("{cause}. The screenshot is {}; to accept it, set MULTIPLANE_BLESS=1", actual.display()),
        ))
    }

    pub(super) fn write_png(&self, mut file: AtomicFile) -> Result<(), Error> {
        let encoder = image::codecs::png::PngEncoder::new(&mut file as &mut dyn Write);
        let written = encoder.write_image(&self.rgba, self.size.x, self.size.y, image::ExtendedColorType::Rgba8);
        written.map_err(|error| Error::io(file.path(), error))?;
        file.publish()
    }
}

/// Saves one picture wherever the game has asked for it. A failure is a warning.
pub(crate) fn save_wanted(director: &mut Director, take: impl FnOnce(&mut Director) -> Result<Screenshot, Error>) {
    if director.cx.screenshots.is_empty() {
        return;
    }
    let picture = take(director);
    for path in std::mem::take(&mut director.cx.screenshots) {
        // If the folder cannot be made, saving says why.
        _ = path.parent().map(std::fs::create_dir_all);
        if let Err(error) = picture.as_ref().map_err(Error::clone).and_then(|picture| picture.save(&path)) {
            director
                .cx
                .assets
                .warnings
                .add_or_repeat(format!("the screenshot {} was not saved: {error}", path.display()));
        }
    }
}

impl fmt::Debug for Screenshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Screenshot({}x{})", self.size.x, self.size.y)
    }
}

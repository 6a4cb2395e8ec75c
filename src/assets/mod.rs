//! Finding, loading and caching a game's files.

mod sources;

use std::collections::HashMap;
use std::path::PathBuf;

use crate::error::Error;
use crate::formats;
use crate::resource::Image;
use crate::visual::Sprite;
use sources::Sources;

/// Loads a game's files by name. Each is read once, so asking again costs only a look-up.
///
/// A name is a path with `/` in it, from the folder `assets`. That folder is looked for beside the executable, in the
/// package that `cargo run` was used on, and in the current folder.
pub struct Assets {
    sources: Sources,
    images: HashMap<String, Image>,
}

impl Assets {
    pub(crate) fn new(folder: &std::path::Path) -> Self {
        Self { sources: Sources::around_executable(folder), images: HashMap::new() }
    }

    /// Looks in one more folder, before all the others. Files that are already loaded stay as they are.
    pub fn mount(&mut self, folder: impl Into<PathBuf>) {
        self.sources.mount(folder.into());
    }

    /// A sprite that shows an image file.
    ///
    /// # Errors
    /// As for [`image`](Self::image).
    pub fn sprite(&mut self, name: &str) -> Result<Sprite, Error> {
        self.image(name).map(Sprite::new)
    }

    /// An image file.
    ///
    /// Art saved at a multiple of its size in points has that in its name, as `bee@2x.png` has. Asking for `bee.png`
    /// finds the sharpest there is of `bee@4x.png`, `bee@3x.png`, `bee@2x.png` and `bee.png`.
    ///
    /// # Errors
    /// [`Error::NotFound`] with the paths tried, [`Error::Io`], or [`Error::BadFile`] with the path and the cause.
    pub fn image(&mut self, name: &str) -> Result<Image, Error> {
        if let Some(image) = self.images.get(name) {
            return Ok(image.clone());
        }
        let file = self.sources.read_sharpest(name)?;
        let rgba = formats::image::decode(&file.bytes).map_err(|cause| Error::bad_file(&file.path, cause))?;
        let image = Image::from_straight(rgba, sources::density(&file.path));
        self.images.insert(name.to_owned(), image.clone());
        Ok(image)
    }
}

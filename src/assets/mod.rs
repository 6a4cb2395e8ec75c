//! Finding, loading and caching a game's files.

mod atlas;
mod atlas_contents;
mod background;
mod cache;
#[cfg(feature = "embed")]
pub mod embedding;
mod load_list;
mod loader;
mod loaders;
#[cfg(feature = "_maps")]
pub(crate) mod map;
mod search;
mod source;
#[cfg(feature = "_maps")]
pub(crate) mod world;

use std::borrow::Cow;
use std::path::PathBuf;

pub use atlas::Atlas;
use background::Background;
pub use background::Loading;
use cache::Cache;
pub use load_list::LoadList;
pub use loaders::{FromFile, Loaded};
use search::Search;
#[cfg(any(target_os = "android", test))]
pub(crate) use source::Package;
#[cfg(any(target_arch = "wasm32", feature = "internals"))]
pub(crate) use source::Remote;
use source::Sources;

use crate::base::error::Error;
use crate::base::report::Warnings;

/// Loads a game's files by name. Each is read once, so asking again costs only a look-up.
///
/// A name is a path from the folder `assets`. That folder is looked for beside the executable, in the package that
/// `cargo run` was used on, and in the current folder. Case and the kind of slash do not matter, on any system.
/// What kind of file one is, is told by its content.
///
/// Art saved at a multiple of its size in points has that in its name, as `bee@2x.png` has. Asking for `bee.png` finds
/// the sharpest there is of `bee@4x.png`, `bee@3x.png`, `bee@2x.png` and `bee.png`.
///
/// An entry of a file that is stale or unused, such as a frame that lies outside its image, is passed over and reported
/// once, through the `log` crate or else on standard error.
///
/// Whatever nothing has used or asked for in ten seconds is freed, on the GPU too. To keep something loaded, keep it.
///
/// # Errors
/// Every loader can fail with [`Error::NotFound`] and the paths tried, [`Error::Io`], or [`Error::BadFile`] with the
/// path, the place and the cause.
pub struct Assets {
    sources: Sources,
    cache: Cache,
    pub(crate) background: Background,
    normal_map_suffix: std::sync::Arc<str>,
    pub(crate) warnings: Warnings,
}

impl Assets {
    pub(crate) fn new(folder: &std::path::Path) -> Self {
        Self {
            sources: Sources::around_executable(folder),
            cache: Cache::default(),
            background: Background::default(),
            normal_map_suffix: "".into(),
            warnings: Warnings::default(),
        }
    }

    /// Looks in one more folder, before all else. Files that are already loaded stay as they are.
    pub fn mount(&mut self, folder: impl Into<PathBuf>) {
        self.sources.mount(folder.into());
    }

    /// Looks among files in memory, each a name and its bytes, before all else.
    /// [`embed!`](crate::embed) gives a whole folder in this form.
    pub fn mount_files(&mut self, files: impl IntoIterator<Item = (impl Into<String>, impl Into<Cow<'static, [u8]>>)>) {
        self.sources.mount_files(files.into_iter().map(|(name, bytes)| (name.into(), bytes.into())));
    }

    #[cfg(any(target_os = "android", test))]
    pub(crate) fn mount_package(&mut self, package: Box<dyn Package>) {
        self.sources.mount_package(package);
    }

    /// Gives the images, atlases and tilesets that are loaded from now on the normal maps that lie beside them. With `"_n"`,
    /// that of `hero.png` is `hero_n.png`, and that of `hero@2x.png` is `hero_n@2x.png`. It is cut as its image is.
    ///
    /// An image that has none is flat. One whose map is of another size fails to load. An empty suffix ends this.
    pub fn set_normal_map_suffix(&mut self, suffix: &str) {
        self.normal_map_suffix = suffix.into();
    }

    /// Sets whether images, atlases, tilesets, materials and the game's [own files](Self::custom) are loaded again when their files change. A file that cannot be
    /// read leaves the old art in place, and is reported.
    ///
    /// It is on in a window when the game is a debug build or was started by cargo, and otherwise off.
    pub fn watch(&mut self, on: bool) {
        self.cache.watching = Some(on);
    }

    pub(crate) fn watch_if_developing(&mut self) {
        self.cache.watching.get_or_insert(cfg!(debug_assertions) || std::env::var_os("CARGO_MANIFEST_DIR").is_some());
    }

    /// Frees now whatever nothing uses.
    pub fn free_unused(&mut self) {
        // A map that goes leaves its tilesets unused.
        while self.cache.age(f32::INFINITY) {}
    }

    /// The bytes of a file of the game's own. These are not cached, as those of [`custom`](Self::custom) are.
    pub fn bytes(&mut self, name: &str) -> Result<Vec<u8>, Error> {
        Ok(self.files().read(&Search::typed(name))?.bytes)
    }

    #[cfg(any(target_arch = "wasm32", feature = "internals"))]
    pub(crate) fn remote(&self) -> &std::sync::Arc<Remote> {
        &self.sources.remote
    }

    /// A file that is named in another.
    #[cfg(feature = "internals")]
    pub(crate) fn read_named(&mut self, from: &str, named: &str) -> Result<crate::formats::File, Error> {
        self.files().read(&Search::named(from, named))
    }
}

impl std::fmt::Debug for Assets {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Assets").finish_non_exhaustive()
    }
}

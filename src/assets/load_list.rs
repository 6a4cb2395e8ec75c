//! The list of what is to be loaded in the background.

use glam::UVec2;

use super::Assets;
use super::background::{Job, Loading};
use super::loader::Loader;
use super::loaders::{self, FromFile};

/// Files for [`Assets::preload`] to load in the background. Each method is named for the call that then finds them loaded.
///
/// ```no_run
/// # use multiplane::*;
/// struct Wait(Loading, NodeId);
///
/// fn wait(cx: &mut Context) -> GameResult<Wait> {
///     let loading = cx.assets.preload(LoadList::new().images(["sky.png"]).atlases(["hero.aseprite"]).maps(["cave.tmx"]));
///     Ok(Wait(loading, cx.scene.add(Sprite::solid((200.0, 8.0)).at((160.0, 90.0)))))
/// }
///
/// impl Screen for Wait {
///     fn update(&mut self, cx: &mut Context, _: f32) -> GameResult {
///         cx.scene[self.1].scale.x = self.0.progress();
///         if self.0.is_done() {
///             cx.replace(|cx| Ok(_ = cx.scene.add(cx.assets.map("cave.tmx")?)));
///         }
///         Ok(())
///     }
/// }
/// ```
#[derive(Default)]
#[must_use = "nothing is loaded until it is given to `Assets::preload`"]
pub struct LoadList(Vec<Job>);

impl LoadList {
    /// An empty one.
    pub fn new() -> Self {
        Self::default()
    }

    fn add(mut self, loader: impl Loader, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.0.extend(names.into_iter().map(|name| Job::new(loader.clone(), name.as_ref())));
        self
    }

    /// For [`Assets::image`] and [`Assets::sprite`].
    pub fn images(self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.add(loaders::ImageLoader, names)
    }

    /// For [`Assets::grid`].
    pub fn grids(self, names: impl IntoIterator<Item = impl AsRef<str>>, cell: impl Into<UVec2>) -> Self {
        self.add(loaders::GridLoader::of_cells(cell.into(), 0, 0), names)
    }

    /// For [`Assets::atlas`].
    #[cfg(feature = "atlas")]
    pub fn atlases(self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.add(loaders::AtlasLoader, names)
    }

    /// For [`Assets::rig`].
    #[cfg(feature = "_rigs")]
    pub fn rigs(self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.add(loaders::RigLoader { atlas: None }, names)
    }

    /// For [`Assets::map`].
    #[cfg(feature = "_maps")]
    pub fn maps(self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.add(loaders::MapLoader, names)
    }

    /// For [`Assets::world`].
    #[cfg(feature = "_maps")]
    pub fn worlds(self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.add(loaders::WorldLoader, names)
    }

    /// For [`Assets::font`].
    #[cfg(feature = "text")]
    pub fn fonts(self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.add(loaders::FontLoader, names)
    }

    /// For [`Assets::sound`].
    #[cfg(feature = "audio")]
    pub fn sounds(self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.add(loaders::SoundLoader, names)
    }

    /// For [`Assets::emitter`].
    #[cfg(feature = "particles")]
    pub fn emitters(self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.add(loaders::EmitterLoader, names)
    }

    /// For [`Assets::material`].
    pub fn materials(self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.add(loaders::MaterialLoader, names)
    }

    /// For [`Assets::custom`].
    pub fn custom<T: FromFile>(self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.add(loaders::CustomLoader::<T>::default(), names)
    }
}

impl Assets {
    /// Starts to load some files, and to send their pictures to the GPU, a little in each frame.
    ///
    /// They arrive between frames, in the order of the list and after those of earlier lists. A recording has the frame
    /// that each arrived in, so it replays alike. A [`Headless`](crate::Headless) game gets one before each frame.
    pub fn preload(&mut self, list: LoadList) -> Loading {
        self.start_jobs(list.0)
    }
}

impl std::fmt::Debug for LoadList {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.0.iter().map(|job| &job.name)).finish()
    }
}

//! A [`Loader`](super::loader::Loader) for each kind of asset, beside the method of [`Assets`](super::Assets) that
//! runs it.

#[cfg(feature = "atlas")]
mod animations;
#[cfg(feature = "atlas")]
mod atlas_builder;
mod custom;
mod cut;
#[cfg(feature = "particles")]
mod emitter;
#[cfg(feature = "text")]
mod font;
#[cfg(feature = "atlas")]
mod frames;
mod grid;
mod image;
#[cfg(feature = "ldtk")]
mod ldtk;
#[cfg(feature = "_maps")]
mod maps;
mod material;
#[cfg(feature = "_rigs")]
mod rig;
#[cfg(feature = "atlas")]
mod sheets;
#[cfg(feature = "audio")]
mod sound;
#[cfg(feature = "tiled")]
mod tiled;

pub(super) use self::image::ImageLoader;
pub(super) use custom::CustomLoader;
pub use custom::{FromFile, Loaded};
#[cfg(feature = "particles")]
pub(super) use emitter::EmitterLoader;
#[cfg(feature = "text")]
pub(super) use font::FontLoader;
pub(super) use grid::GridLoader;
#[cfg(feature = "_maps")]
pub(super) use maps::{MapLoader, WorldLoader};
pub(super) use material::MaterialLoader;
#[cfg(feature = "_rigs")]
pub(super) use rig::RigLoader;
#[cfg(feature = "atlas")]
pub(super) use sheets::AtlasLoader;
#[cfg(feature = "audio")]
pub(super) use sound::SoundLoader;

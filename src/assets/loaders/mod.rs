//! A [`Loader`](super::loader::Loader) for each kind of asset, beside the method of [`Assets`](super::Assets) that
//! runs it.

#[cfg(feature = "atlas")]
mod animations;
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

//! What a game keeps from one run to the next.

#[cfg(feature = "save")]
mod files;
#[cfg(feature = "save")]
mod guard;
#[cfg(feature = "save")]
mod names;
mod storage;

#[cfg(feature = "save")]
pub use files::Saves;
pub(crate) use storage::{Shadow, Storage};

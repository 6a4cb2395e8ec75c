//! What every layer builds on, and that knows nothing of scenes or files.

#[macro_use]
mod setters;

pub(crate) mod asset_name;
pub(crate) mod atomic_file;
pub(crate) mod bitset;
pub(crate) mod color;
pub(crate) mod error;
pub(crate) mod fast_paths;
pub(crate) mod geometry;
pub(crate) mod parallel;
pub(crate) mod prefetch;
pub(crate) mod properties;
pub(crate) mod radix_sort;
pub(crate) mod random;
pub(crate) mod report;
#[cfg(feature = "save")]
mod saved;
pub(crate) mod serial;
pub(crate) mod state_hash;
pub(crate) mod type_map;

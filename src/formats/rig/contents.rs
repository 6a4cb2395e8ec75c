//! What a reader makes of a file.

use std::sync::Arc;

use super::RigData;
use crate::formats::Skipped;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    DragonBones,
    Spine,
}

pub struct RigFile {
    pub format: Format,
    /// At least one. The first is in no other.
    pub rigs: Vec<Arc<RigData>>,
    /// The names in the atlas of the images that [`Regions`](super::Regions) count.
    pub regions: Vec<String>,
    pub skipped: Skipped,
}

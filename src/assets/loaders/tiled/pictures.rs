//! The images that a map and its tilesets name or hold.

use std::path::Path;

use crate::assets::atlas_contents::Contents;
use crate::assets::loader::{Files, Loader, Pending};
use crate::assets::loaders::grid::{Cutting, GridLoader};
use crate::assets::search::Search;
use crate::assets::{Assets, Atlas};
use crate::base::error::Error;
use crate::draw::ImageData;
use crate::formats::File;
use crate::formats::tiled::Picture;

pub(super) enum PendingPicture {
    /// Maps share it, and it is reloaded when its file changes.
    Named(Box<Pending<GridLoader>>),
    Embedded(Box<Contents<ImageData>>),
    Failed(Error),
}

impl PendingPicture {
    /// `from` and `path` are the name and the path of the file that has the picture.
    pub fn decode(picture: &Picture, cutting: Cutting, from: &str, path: &Path, files: &mut Files) -> Self {
        let loader = GridLoader { cutting, key: picture.key, has_density: false };
        let decoded = match &picture.embedded {
            Some(bytes) => {
                let file = File { name: from.into(), path: path.into(), bytes: bytes.clone() };
                loader.decode(file, files).map(Box::new).map(Self::Embedded)
            }
            None => files.require(loader, Search::named(from, &picture.source)).map(Box::new).map(Self::Named),
        };
        decoded.unwrap_or_else(Self::Failed)
    }

    /// Not counting those that the cache has.
    pub fn decoded_frames(&self) -> usize {
        match self {
            Self::Named(pending) => pending.decoded().map_or(0, |contents| contents.frames.len()),
            Self::Embedded(contents) => contents.frames.len(),
            Self::Failed(_) => 0,
        }
    }

    pub fn finish(self, assets: &mut Assets) -> Result<Atlas, Error> {
        match self {
            Self::Named(pending) => assets.finish(*pending),
            Self::Embedded(contents) => Ok(Atlas::new(contents.into_images())),
            Self::Failed(error) => Err(error),
        }
    }
}

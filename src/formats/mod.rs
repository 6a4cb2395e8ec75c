//! Parsers: bytes in, plain data out.
//!
//! Unless a field says otherwise, lengths are the file's own: pixels from the top-left, with y down.

// Public only through `internals`, for the test of samples. That also reads a few fields that the loaders do not.
#![allow(missing_docs)]
#![cfg_attr(not(feature = "internals"), allow(dead_code))]

#[cfg(feature = "atlas")]
pub mod animation;
#[cfg(feature = "aseprite")]
pub mod aseprite;
pub mod atlas;
#[cfg(feature = "text")]
pub mod bmfont;
#[cfg(feature = "_documents")]
mod document;
pub mod image;
#[cfg(feature = "ldtk")]
pub mod ldtk;
#[cfg(feature = "_packed")]
mod packed;
#[cfg(feature = "particles")]
pub mod particles;
pub mod rig;
mod skipped;
#[cfg(feature = "audio")]
pub mod sound;
#[cfg(feature = "svg")]
pub mod svg;
#[cfg(feature = "tiled")]
pub mod tiled;

pub use skipped::Skipped;

/// A file that has been found.
pub struct File {
    /// What the names in it are relative to.
    pub name: String,
    pub path: std::path::PathBuf,
    pub bytes: Vec<u8>,
}

impl File {
    pub(crate) fn fault(&self, cause: impl std::fmt::Display) -> crate::base::error::Error {
        crate::base::error::Error::bad_file(&self.path, cause)
    }
}

/// The result of parsing, or what is wrong and where.
pub type Parsed<T> = Result<T, String>;

/// Refuses the files that are not what their names say, whatever that is.
pub(crate) fn refuse_stand_ins(bytes: &[u8]) -> Parsed<()> {
    if bytes.is_empty() {
        Err("the file is empty".into())
    } else if bytes.starts_with(b"version https://git-lfs") {
        Err("it is a Git LFS pointer, not the file itself; run `git lfs pull`".into())
    } else {
        Ok(())
    }
}

pub(crate) fn needs_feature(what: &str, feature: &str) -> String {
    format!("it is {what}, which needs multiplane's feature `{feature}`")
}

/// The text of a file in UTF-8, or in UTF-16 with a byte order mark.
#[cfg(feature = "_encodings")]
pub fn text(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// The text of a file in UTF-8. With no feature that reads documents, the only such files are shaders.
#[cfg(not(feature = "_encodings"))]
pub fn text(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    String::from_utf8_lossy(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes))
}

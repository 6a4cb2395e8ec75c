//! The files of a game's assets folder that are shipped and checked.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

pub struct AssetFile {
    /// From the folder, with forward slashes.
    pub name: String,
    pub path: PathBuf,
    pub size: u64,
}

/// What file managers leave in folders, besides hidden files.
pub fn is_system_litter(name: &str) -> bool {
    [".DS_Store", "Thumbs.db", "desktop.ini", "__MACOSX"].contains(&name)
}

/// In order of name. Hidden files are left out, and so is the folder `source`, which holds what the assets are made from.
pub fn list(folder: &Path) -> impl Iterator<Item = Result<AssetFile>> {
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy();
        let is_source = entry.depth() == 1 && name == "source" && entry.file_type().is_dir();
        entry.depth() == 0 || !(name.starts_with('.') || is_system_litter(&name) || is_source)
    });
    walk.filter(|entry| !entry.as_ref().is_ok_and(|entry| entry.file_type().is_dir())).map(|entry| {
        let entry = entry?;
        let path = entry.path();
        // A pipe or a device might never end.
        ensure!(entry.file_type().is_file(), "{}: it is not a regular file", path.display());
        let parts: Option<Vec<&str>> = entry.relative_path().iter().map(|part| part.to_str()).collect();
        let name = parts.with_context(|| format!("{}: its name is not Unicode", path.display()))?.join("/");
        ensure!(!name.contains(char::is_control), "{path:?}: its name has a control character");
        Ok(AssetFile { name, size: entry.metadata()?.len(), path: path.into() })
    })
}

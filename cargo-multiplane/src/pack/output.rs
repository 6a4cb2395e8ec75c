//! Writes a packed game as a folder and a zip, in place of an earlier pack and of nothing else.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indicatif::HumanBytes;
use walkdir::WalkDir;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::contents::Contents;
use crate::assets::is_system_litter;
use crate::console;

/// A file in the folder, which lists the others.
const LIST: &str = ".multiplane-pack";
const ZIP_COMMENT: &str = "Packed by cargo multiplane";
const REMEDY: &str = "move it, or choose another folder with --out";

pub struct Output {
    parent: PathBuf,
    name: String,
}

/// What is at the top of a zip.
#[derive(Clone, Copy, PartialEq)]
pub enum ZipRoot {
    Folder,
    Files,
}

impl Output {
    /// Fails if writing it would lose anything that was not packed.
    pub fn new(parent: &Path, name: &str) -> Result<Self> {
        let output = Self { parent: std::path::absolute(parent)?, name: name.into() };
        let nearest = output.parent.ancestors().find(|path| path.exists()).unwrap_or(parent);
        ensure!(nearest.is_dir(), "--out: {} is not a folder", nearest.display());
        output.check_is_ours().map(|()| output)
    }

    fn folder(&self) -> PathBuf {
        self.parent.join(&self.name)
    }

    fn zip(&self) -> PathBuf {
        self.parent.join(format!("{}.zip", self.name))
    }

    pub fn is_within(&self, folder: &Path) -> bool {
        let nearest = self.parent.ancestors().find_map(|path| path.canonicalize().ok());
        nearest.zip(folder.canonicalize().ok()).is_some_and(|(nearest, folder)| nearest.starts_with(folder))
    }

    fn check_is_ours(&self) -> Result<()> {
        let (folder, zip) = (self.folder(), self.zip());
        if zip.symlink_metadata().is_ok() {
            let archive = File::open(&zip).ok().and_then(|file| ZipArchive::new(file).ok());
            let is_ours = archive.is_some_and(|archive| archive.comment() == ZIP_COMMENT.as_bytes());
            ensure!(is_ours, "{} was not made by `cargo multiplane pack`; {REMEDY}", zip.display());
        }
        let Ok(about) = folder.symlink_metadata() else { return Ok(()) };
        ensure!(about.is_dir(), "{} was not made by `cargo multiplane pack`; {REMEDY}", folder.display());
        let list = fs::read_to_string(folder.join(LIST)).unwrap_or_default();
        let packed: HashSet<&Path> = list.lines().chain([LIST]).flat_map(|name| Path::new(name).ancestors()).collect();
        for entry in WalkDir::new(&folder).min_depth(1) {
            let entry = entry?;
            let is_ours =
                packed.contains(entry.relative_path()) || is_system_litter(&entry.file_name().to_string_lossy());
            ensure!(is_ours, "{} was not put there by `cargo multiplane pack`; {REMEDY}", entry.path().display());
        }
        Ok(())
    }

    /// Both are made under other names first, so a failure leaves the earlier pack as it was.
    pub fn write(&self, contents: &Contents, root: ZipRoot) -> Result<()> {
        let cannot_write = || format!("cannot write in {}", self.parent.display());
        fs::create_dir_all(&self.parent).with_context(cannot_write)?;
        let scratch = tempfile::tempdir_in(&self.parent).with_context(cannot_write)?;
        let (folder, zip) = (scratch.path().join("folder"), scratch.path().join("zip"));
        write_folder(contents, &folder).with_context(cannot_write)?;
        let prefix = if root == ZipRoot::Folder { format!("{}/", self.name) } else { String::new() };
        write_zip(contents, &zip, &prefix).with_context(cannot_write)?;

        self.check_is_ours()?;
        let cannot_replace = |path: &Path| format!("cannot replace {}", path.display());
        if self.folder().exists() {
            fs::rename(self.folder(), scratch.path().join("earlier"))
                .with_context(|| cannot_replace(&self.folder()))?;
        }
        fs::rename(folder, self.folder()).with_context(|| cannot_replace(&self.folder()))?;
        fs::rename(zip, self.zip()).with_context(|| cannot_replace(&self.zip()))?;
        console::status(
            "Packed",
            format_args!("{} files, {} zipped", contents.len(), HumanBytes(self.zip().metadata()?.len())),
        );
        println!("{}\n{}", self.folder().display(), self.zip().display());
        Ok(())
    }
}

fn write_folder(contents: &Contents, folder: &Path) -> Result<()> {
    let progress = console::progress("Copying", contents.len());
    for (name, entry) in progress.wrap_iter(contents.iter()) {
        progress.set_message(name.clone());
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        // Two names that differ only in case are one on some systems.
        let mut file = File::create_new(&path).with_context(|| name.clone())?;
        entry.copy_to(&mut file)?;
        #[cfg(unix)]
        file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(entry.unix_mode()))?;
    }
    Ok(fs::write(folder.join(LIST), contents.keys().map(|name| format!("{name}\n")).collect::<String>())?)
}

fn write_zip(contents: &Contents, path: &Path, prefix: &str) -> Result<()> {
    let progress = console::progress("Zipping", contents.len());
    let mut zip = ZipWriter::new(BufWriter::new(File::create(path)?));
    zip.set_comment(ZIP_COMMENT)?;
    for (name, entry) in progress.wrap_iter(contents.iter()) {
        progress.set_message(name.clone());
        zip.start_file(format!("{prefix}{name}"), SimpleFileOptions::default().unix_permissions(entry.unix_mode()))?;
        entry.copy_to(&mut zip)?;
    }
    zip.finish()?.into_inner()?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::super::contents::Entry;
    use super::*;

    fn pack(out: &Path, names: &[&str]) -> Result<()> {
        let contents = names.iter().map(|&name| (name.into(), Entry::Bytes(name.into()))).collect();
        Output::new(out, "game")?.write(&contents, ZipRoot::Folder)
    }

    #[test]
    fn a_pack_replaces_an_earlier_one_and_leaves_its_neighbours() -> Result<()> {
        let out = tempfile::tempdir()?;
        fs::write(out.path().join("notes.txt"), "mine")?;
        pack(out.path(), &["old/a", "b"])?;
        fs::write(out.path().join("game/.DS_Store"), "")?;
        pack(out.path(), &["b", "new/é"])?;
        assert!(!out.path().join("game/old").exists());
        assert_eq!(fs::read_to_string(out.path().join("game/new/é"))?, "new/é");
        assert_eq!(fs::read_dir(&out)?.count(), 3);
        let mut zip = ZipArchive::new(File::open(out.path().join("game.zip"))?)?;
        assert_eq!(zip.len(), 2);
        assert_eq!(std::io::read_to_string(zip.by_name("game/new/é")?)?, "new/é");
        Ok(())
    }

    #[test]
    fn whatever_was_not_packed_is_named_and_kept() -> Result<()> {
        for (is_packed, stranger) in [(false, "game/a"), (true, "game/notes"), (true, "game.zip"), (false, "game")] {
            let out = tempfile::tempdir()?;
            if is_packed {
                pack(out.path(), &["a"])?;
            }
            let path = out.path().join(stranger);
            fs::create_dir_all(path.parent().unwrap())?;
            fs::write(&path, "mine")?;
            let error = pack(out.path(), &["a"]).unwrap_err().to_string();
            assert!(
                error.starts_with(&format!("{} was not", path.components().collect::<PathBuf>().display())),
                "{error}"
            );
            assert_eq!(fs::read_to_string(path)?, "mine");
        }
        Ok(())
    }

    #[test]
    fn a_failure_leaves_the_earlier_pack() -> Result<()> {
        let out = tempfile::tempdir()?;
        pack(out.path(), &["a"])?;
        let contents = Contents::from([("b".into(), Entry::File(out.path().join("gone.png")))]);
        let error = Output::new(out.path(), "game")?.write(&contents, ZipRoot::Folder).unwrap_err();
        assert!(format!("{error:#}").contains("gone.png"));
        assert!(out.path().join("game/a").exists());
        assert_eq!(fs::read_dir(&out)?.count(), 2);
        Ok(())
    }
}

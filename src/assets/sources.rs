//! Where a game's files are, and finding them by names that are not quite right.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::base::asset_name::{beside, density, fold, is_absolute, split_extension, tidy};
use crate::base::error::Error;
use crate::formats::File;

const MAX_FILE: u64 = 1 << 30;

enum Source {
    Folder(PathBuf),
    /// By folded name.
    Memory(HashMap<String, (String, Cow<'static, [u8]>)>),
}

/// What a file on disk was like when it was looked at.
#[derive(Clone, PartialEq)]
pub(super) struct Stamp {
    path: PathBuf,
    state: Option<(u64, Option<SystemTime>)>,
}

impl Stamp {
    fn of(path: PathBuf) -> Self {
        Self { state: std::fs::metadata(&path).ok().map(|about| (about.len(), about.modified().ok())), path }
    }

    pub fn again(&self) -> Self {
        Self::of(self.path.clone())
    }
}

pub(super) struct Sources {
    /// In the order of searching.
    all: Vec<Source>,
    /// The files on disk that have been read since this was last cleared.
    pub stamps: Vec<Stamp>,
}

impl Sources {
    /// The places that a folder may be in, for a shipped game and for one in development.
    pub fn around_executable(folder: &Path) -> Self {
        let executable = std::env::current_exe().ok();
        let beside = executable.as_deref().and_then(Path::parent);
        let mut places: Vec<PathBuf> = beside.map(Path::to_owned).into_iter().collect();
        places.extend(
            beside.filter(|folder| folder.ends_with("Contents/MacOS")).map(|folder| folder.with_file_name("Resources")),
        );
        places.extend(std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from));
        // An executable that is started straight from `target`, as by a debugger, still belongs to its package.
        let package = beside.into_iter().flat_map(Path::ancestors).find(|folder| folder.join("Cargo.toml").is_file());
        places.extend(package.map(Path::to_owned));
        places.extend(std::env::current_dir().ok());
        let mut sources = Self { all: Vec::new(), stamps: Vec::new() };
        places.iter().rev().for_each(|place| sources.mount(place.join(folder)));
        sources
    }

    pub fn mount(&mut self, folder: PathBuf) {
        self.all.retain(|other| !matches!(other, Source::Folder(other) if *other == folder));
        self.all.insert(0, Source::Folder(folder));
    }

    pub fn mount_files(&mut self, files: impl Iterator<Item = (String, Cow<'static, [u8]>)>) {
        let files = files.map(|(name, bytes)| (fold(&tidy(&name)), (tidy(&name), bytes)));
        match self.all.first_mut() {
            Some(Source::Memory(mounted)) => mounted.extend(files),
            _ => self.all.insert(0, Source::Memory(files.collect())),
        }
    }

    /// Reads a file, preferring its `@2x` and sharper forms within each source.
    pub fn read(&mut self, name: &str) -> Result<File, Error> {
        let plain = tidy(name);
        let ((stem, extension), factors) =
            (split_extension(&plain), [4, 3, 2].into_iter().filter(|_| density(&plain) == 1.0));
        let forms: Vec<String> =
            factors.map(|factor| format!("{stem}@{factor}x{extension}")).chain([plain.clone()]).collect();
        self.first_of(&forms)?.ok_or_else(|| self.not_found(name, &[plain]))
    }

    /// Reads a file that another names. Files get moved, and tools write paths from the artist's own computer, so it
    /// may also be beside that other under any tail of its path; or, as a last resort, be one of `others`.
    pub fn read_named(&mut self, from: &str, named: &str, others: &[String]) -> Result<File, Error> {
        let named = tidy(named);
        let tails = named.match_indices('/').rev().take(8).map(|(at, _)| beside(from, &named[at + 1..]));
        let mut names: Vec<String> = tails.collect();
        names.reverse();
        names.insert(if is_absolute(&named) { names.len() } else { 0 }, beside(from, &named));
        names.retain(|_| !named.is_empty());
        names.extend_from_slice(others);
        for name in &names {
            if let Some(file) = self.first_of(std::slice::from_ref(name))? {
                return Ok(file);
            }
        }
        Err(self.not_found(&format!("{named}\", which is needed by \"{from}"), &names))
    }

    /// The names of the files beside one that have some extension, in order.
    pub fn siblings(&self, name: &str, extension: &str) -> Vec<String> {
        let (folder, mut found) = (beside(name, "."), Vec::new());
        for source in &self.all {
            match source {
                Source::Folder(root) => found.extend(list(&root.join(&folder)).map(|other| beside(name, &other))),
                Source::Memory(files) => {
                    found.extend(files.values().map(|file| file.0.clone()).filter(|other| beside(other, ".") == folder))
                }
            }
        }
        found.retain(|other| other != name && split_extension(other).1.eq_ignore_ascii_case(extension));
        found.sort();
        found.dedup();
        found
    }

    fn not_found(&self, name: &str, names: &[String]) -> Error {
        let mut tried = Vec::new();
        for (name, source) in names.iter().flat_map(|name| self.all.iter().map(move |source| (name, source))) {
            let path = if let Source::Folder(folder) = source { folder.join(name) } else { in_memory(name) };
            tried.extend(Some(path).filter(|path| !tried.contains(path)));
        }
        Error::NotFound { name: name.to_owned(), tried }
    }

    fn first_of(&mut self, names: &[String]) -> Result<Option<File>, Error> {
        for source in &self.all {
            let folder = match source {
                Source::Folder(folder) => folder,
                Source::Memory(files) => match names.iter().find_map(|name| files.get(&fold(name))) {
                    Some((name, bytes)) => {
                        return Ok(Some(File { name: name.clone(), path: in_memory(name), bytes: bytes.to_vec() }));
                    }
                    None => continue,
                },
            };
            let exact = names.iter().map(|name| (name, folder.join(name)));
            for (name, path) in exact.chain(names.iter().filter_map(|name| Some((name, loosely(folder, name)?)))) {
                let stamp = Stamp::of(path.clone());
                if let Some(bytes) = read_file(&path)? {
                    self.stamps.push(stamp);
                    return Ok(Some(File { name: name.clone(), path, bytes }));
                }
            }
        }
        Ok(None)
    }
}

fn in_memory(name: &str) -> PathBuf {
    Path::new("<memory>").join(name.trim_start_matches('/'))
}

/// Only a regular file counts: a pipe or a device might never end.
fn read_file(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    match std::fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::PermissionDenied => Err(Error::io(path, error)),
        Ok(about) if about.len() > MAX_FILE => {
            Err(Error::bad_file(path, format!("it is larger than {MAX_FILE} bytes")))
        }
        Ok(about) if about.is_file() => std::fs::read(path).map(Some).map_err(|error| Error::io(path, error)),
        _ => Ok(None),
    }
}

fn list(folder: &Path) -> impl Iterator<Item = String> + use<> {
    std::fs::read_dir(folder).into_iter().flatten().filter_map(|entry| entry.ok()?.file_name().into_string().ok())
}

/// The path that a name would find on Windows or macOS, which ignore case.
fn loosely(folder: &Path, name: &str) -> Option<PathBuf> {
    Path::new(name).iter().try_fold(folder.to_owned(), |folder, part| {
        let (exact, wanted) = (folder.join(part), fold(part.to_str()?));
        if exact.exists() {
            Some(exact)
        } else {
            Some(folder.join(list(&folder).filter(|other| fold(other) == wanted).min()?))
        }
    })
}

//! The places that a game's files come from.

#[cfg(any(target_os = "android", test))]
mod package;
mod remote;

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

#[cfg(any(target_os = "android", test))]
pub(crate) use self::package::Package;
pub(crate) use self::remote::Remote;
use crate::base::asset_name::{beside, fold, tidy};
use crate::base::error::Error;

const MAX_FILE: u64 = 1 << 30;

/// A set of files. Names are [`tidy`], and their case does not matter.
pub(super) trait Source: Send + Sync {
    /// The first of some names that is a file here.
    fn find(&self, names: &[String]) -> Result<Option<Location>, Error>;

    /// Asks for a file that has to come from elsewhere before it can be read. Returns whether it is on its way.
    fn fetch(&self, _location: &Location) -> bool {
        false
    }

    fn read(&self, location: &Location) -> Result<Vec<u8>, Error>;

    /// The names of the files in the same folder as one.
    fn beside(&self, name: &str) -> Vec<String>;

    /// What messages call the place where a name would be.
    fn path(&self, name: &str) -> PathBuf;

    /// Where it is on disk, if its files can change.
    fn folder(&self) -> Option<&Path> {
        None
    }
}

/// A file of some source.
pub(super) struct Location {
    pub name: String,
    pub path: PathBuf,
    /// The same however the name was spelled.
    pub canonical: PathBuf,
}

struct Folder(PathBuf);

impl Source for Folder {
    fn find(&self, names: &[String]) -> Result<Option<Location>, Error> {
        let exact = names.iter().map(|name| (name, self.0.join(name)));
        let loose = names.iter().filter_map(|name| Some((name, loosely(&self.0, name)?)));
        for (name, path) in exact.chain(loose) {
            match std::fs::metadata(&path) {
                Err(error) if error.kind() == ErrorKind::PermissionDenied => return Err(Error::io(path, error)),
                Ok(about) if about.len() > MAX_FILE => {
                    return Err(Error::bad_file(path, format!("it is larger than {MAX_FILE} bytes")));
                }
                // Only a regular file counts: a pipe or a device might never end.
                Ok(about) if about.is_file() => {
                    let canonical = path.canonicalize().unwrap_or_else(|_| path.clone());
                    return Ok(Some(Location { name: name.clone(), path, canonical }));
                }
                _ => {}
            }
        }
        Ok(None)
    }

    fn read(&self, location: &Location) -> Result<Vec<u8>, Error> {
        std::fs::read(&location.path).map_err(|error| Error::io(&location.path, error))
    }

    fn beside(&self, name: &str) -> Vec<String> {
        list(&self.0.join(beside(name, "."))).map(|other| beside(name, &other)).collect()
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    fn folder(&self) -> Option<&Path> {
        Some(&self.0)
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

/// Files by their folded names.
#[derive(Clone, Default)]
struct Memory(HashMap<String, Arc<MemoryFile>>);

struct MemoryFile {
    name: String,
    bytes: Cow<'static, [u8]>,
}

impl Source for Memory {
    fn find(&self, names: &[String]) -> Result<Option<Location>, Error> {
        let name = names.iter().find_map(|name| self.0.get(&fold(name))).map(|file| &file.name);
        Ok(name.map(|name| Location { name: name.clone(), path: self.path(name), canonical: self.path(name) }))
    }

    fn read(&self, location: &Location) -> Result<Vec<u8>, Error> {
        let file = self.0.get(&fold(&location.name));
        file.map(|file| file.bytes.to_vec()).ok_or_else(|| Error::io(&location.path, "it is no longer mounted"))
    }

    fn beside(&self, name: &str) -> Vec<String> {
        let folder = beside(name, ".");
        self.0.values().map(|file| file.name.clone()).filter(|other| beside(other, ".") == folder).collect()
    }

    fn path(&self, name: &str) -> PathBuf {
        Path::new("<memory>").join(name.trim_start_matches('/'))
    }
}

/// The sources that are mounted.
#[derive(Default)]
pub(super) struct Sources {
    /// The files that have been mounted since the last folder. They come before all else.
    memory: Option<Arc<Memory>>,
    /// In the order of searching.
    earlier: Vec<Arc<dyn Source>>,
    /// It comes after all else.
    pub remote: Arc<Remote>,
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
        let mut sources = Self::default();
        for place in places.iter().rev() {
            sources.mount(place.join(folder));
        }
        sources
    }

    pub fn mount(&mut self, folder: PathBuf) {
        if let Some(memory) = self.memory.take() {
            self.earlier.insert(0, memory);
        }
        self.earlier.retain(|other| other.folder() != Some(&folder));
        self.earlier.insert(0, Arc::new(Folder(folder)));
    }

    #[cfg(any(target_os = "android", test))]
    pub fn mount_package(&mut self, package: Box<dyn Package>) {
        self.earlier.insert(0, Arc::new(package::Packaged(package)));
    }

    pub fn mount_files(&mut self, files: impl Iterator<Item = (String, Cow<'static, [u8]>)>) {
        let memory = Arc::make_mut(self.memory.get_or_insert_default());
        for (name, bytes) in files {
            let name = tidy(&name);
            memory.0.insert(fold(&name), Arc::new(MemoryFile { name, bytes }));
        }
    }

    /// In the order of searching. Mounting more does not change them.
    pub fn snapshot(&self) -> Vec<Arc<dyn Source>> {
        let memory = self.memory.clone().map(|memory| memory as Arc<dyn Source>);
        let remote = Some(self.remote.clone() as Arc<dyn Source>).filter(|_| !self.remote.is_empty());
        memory.into_iter().chain(self.earlier.iter().cloned()).chain(remote).collect()
    }
}

/// What a file on disk was like when it was looked at.
#[derive(Clone, PartialEq)]
pub(super) struct Stamp {
    path: PathBuf,
    state: Option<(u64, Option<SystemTime>)>,
}

impl Stamp {
    pub fn of(path: PathBuf) -> Self {
        Self { state: std::fs::metadata(&path).ok().map(|about| (about.len(), about.modified().ok())), path }
    }

    pub fn is_missing(&self) -> bool {
        self.state.is_none()
    }

    pub fn again(&self) -> Self {
        Self::of(self.path.clone())
    }
}

//! Where a game's files are.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::error::Error;

pub(super) struct File {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

pub(super) struct Sources {
    /// In the order of searching.
    folders: Vec<PathBuf>,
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
        places.push(std::env::current_dir().unwrap_or_default());

        let mut sources = Self { folders: Vec::new() };
        places.iter().rev().for_each(|place| sources.mount(place.join(folder)));
        sources
    }

    pub fn mount(&mut self, folder: PathBuf) {
        self.folders.retain(|other| *other != folder);
        self.folders.insert(0, folder);
    }

    /// Reads an image, preferring its `@2x` and sharper forms within each folder.
    pub fn read_sharpest(&self, name: &str) -> Result<File, Error> {
        let plain = PathBuf::from(name.replace('\\', "/"));
        let mut forms = Vec::new();
        if let (Some(stem), Some(extension), 1.0) = (plain.file_stem(), plain.extension(), density(&plain)) {
            forms.extend(
                [4, 3, 2].map(|n| plain.with_file_name(format!("{}@{n}x.{}", stem.display(), extension.display()))),
            );
        }
        forms.push(plain.clone());
        for path in self.folders.iter().flat_map(|folder| forms.iter().map(|form| folder.join(form))) {
            match std::fs::read(&path) {
                Ok(bytes) => return Ok(File { path, bytes }),
                Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {}
                Err(error) => return Err(Error::io(path, error)),
            }
        }
        let mut tried: Vec<PathBuf> = self.folders.iter().map(|folder| folder.join(&plain)).collect();
        tried.dedup();
        Err(Error::NotFound { name: name.to_owned(), tried })
    }
}

/// Pixels to a point, by a name such as `bee@2x.png`.
pub(super) fn density(path: &Path) -> f32 {
    let factor = || path.file_stem()?.to_str()?.rsplit_once('@')?.1.strip_suffix(['x', 'X'])?.parse().ok();
    factor().filter(|factor| (0.1..=16.0).contains(factor)).unwrap_or(1.0)
}

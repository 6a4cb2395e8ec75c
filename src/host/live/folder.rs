//! The files through which a game talks to `cargo multiplane live`, and to the next run of itself.
//!
//! The game may be killed at any moment, so each is kept up to date.
//!
//! | File | Written by | Holds |
//! | --- | --- | --- |
//! | `recording` | The game | An ordinary recording |
//! | `plan` | The game | A [`Plan`](super::plan::Plan) |
//! | `hashes` | The game | Eight bytes for each frame. The tool removes it when the code or the assets change |
//! | `progress` | The game | How many frames came before the one that is running. After a failure, the tool renames it `failure` |
//! | `ready` | The game | Nothing. It is made once a picture has been drawn, and the tool removes it before each run |
//! | `cause` | The game | The message of a panic or an error, for the next run to show |
//! | `notice` | The tool | Text for the game to show |

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::PathBuf;

use crate::base::atomic_file::AtomicFile;
use crate::base::error::Error;

#[derive(Clone)]
pub(in crate::host) struct Folder(pub(super) PathBuf);

impl Folder {
    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    pub(super) fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub(super) fn write(&self, name: &str, text: &str) -> Result<(), Error> {
        let mut file = AtomicFile::new(&self.path(name))?;
        file.write_all(text.as_bytes()).map_err(|error| Error::io(self.path(name), error))?;
        file.publish()
    }

    pub(super) fn remove(&self, name: &str) {
        // It need not be there.
        _ = std::fs::remove_file(self.path(name));
    }
}

/// Tells the next run where this one failed, however it does so.
pub(super) struct Progress {
    path: PathBuf,
    /// It is made at the first frame, so a game that fails before that leaves none.
    file: Option<File>,
}

impl Progress {
    pub fn new(folder: &Folder) -> Self {
        Self { path: folder.path("progress"), file: None }
    }

    pub fn note(&mut self, frames: usize) -> Result<(), Error> {
        let failed = |error| Error::io(&self.path, error);
        let file = match &mut self.file {
            Some(file) => file,
            None => self.file.insert(File::create(&self.path).map_err(failed)?),
        };
        file.seek(SeekFrom::Start(0)).and_then(|_| file.write_all(format!("{frames:020}").as_bytes())).map_err(failed)
    }
}

//! Finds the first frame at which a replay differs from the last run of the same code.

use std::fs::File;
use std::io::{BufWriter, Seek, SeekFrom, Write};
use std::path::PathBuf;

use crate::base::error::Error;
use crate::base::state_hash::StateHash;
use crate::game::Context;

pub(super) struct Hashes {
    path: PathBuf,
    /// The last run's, until this one parts from it.
    expected: Vec<u64>,
    /// From then on.
    file: Option<BufWriter<File>>,
}

impl Hashes {
    pub fn open(path: PathBuf) -> Self {
        let bytes = std::fs::read(&path).unwrap_or_default();
        Self { path, expected: bytes.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)).collect(), file: None }
    }

    /// Call after each frame, with the count of those before it. Returns whether it is the first that differs.
    pub fn note(&mut self, earlier: usize, cx: &Context) -> Result<bool, Error> {
        let mut hash = StateHash::default();
        hash.debug(&cx.random);
        cx.scene.hash_quickly(&mut hash);
        let expected = self.expected.get(earlier).copied();
        if expected == Some(hash.finish()) {
            return Ok(false);
        }
        self.cut(earlier)?;
        if let Some(file) = &mut self.file {
            file.write_all(&hash.finish().to_le_bytes()).map_err(|error| Error::io(&self.path, error))?;
        }
        Ok(expected.is_some())
    }

    /// Forgets what the last run did after so many frames.
    pub fn cut(&mut self, frames: usize) -> Result<(), Error> {
        if self.file.is_none() {
            self.expected.clear();
            let opened =
                File::options().write(true).create(true).truncate(false).open(&self.path).and_then(|mut file| {
                    file.set_len(8 * frames as u64)?;
                    file.seek(SeekFrom::End(0)).map(|_| file)
                });
            self.file = Some(BufWriter::new(opened.map_err(|error| Error::io(&self.path, error))?));
        }
        Ok(())
    }

    pub fn flush(&mut self) -> Result<(), Error> {
        let Some(file) = &mut self.file else { return Ok(()) };
        file.flush().map_err(|error| Error::io(&self.path, error))
    }
}

//! Writing a file so that it is either the old one or the new, whenever the program stops.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::base::error::Error;

/// A file that is written under another name, and takes its own only when it is complete.
pub(crate) struct AtomicFile {
    file: Option<BufWriter<File>>,
    scratch: PathBuf,
    path: PathBuf,
}

impl AtomicFile {
    pub fn new(path: &Path) -> Result<Self, Error> {
        let scratch = path.with_added_extension(format!("{}.part", std::process::id()));
        let file = File::create(&scratch).map_err(|error| Error::io(path, error))?;
        Ok(Self { file: Some(BufWriter::new(file)), scratch, path: path.to_owned() })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn publish(mut self) -> Result<(), Error> {
        // Without the sync, a power cut could leave the new name on a file whose bytes never arrived.
        let flushed = self.flush().and_then(|()| self.file.iter().try_for_each(|file| file.get_ref().sync_all()));
        self.file = None;
        flushed.and_then(|()| std::fs::rename(&self.scratch, &self.path)).map_err(|error| Error::io(&self.path, error))
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.as_mut().map_or(Ok(0), |file| file.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.as_mut().map_or(Ok(()), Write::flush)
    }
}

impl Drop for AtomicFile {
    fn drop(&mut self) {
        self.file = None;
        // It is not there if the file was published.
        let _ = std::fs::remove_file(&self.scratch);
    }
}

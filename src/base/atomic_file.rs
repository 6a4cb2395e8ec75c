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
        // The lock tells other programs that the draft is not abandoned. Not every file system has locks.
        _ = file.try_lock();
        Ok(Self { file: Some(BufWriter::new(file)), scratch, path: path.to_owned() })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn publish(mut self) -> Result<(), Error> {
        // Without the sync, a power cut could leave the new name on a file whose bytes never arrived.
        let flushed = self.flush().and_then(|()| self.file.iter().try_for_each(|file| file.get_ref().sync_all()));
        flushed.and_then(|()| std::fs::rename(&self.scratch, &self.path)).map_err(|error| Error::io(&self.path, error))
    }
}

/// Removes a file if it is the draft of an [`AtomicFile`] whose program has been killed.
pub(crate) fn remove_if_abandoned(path: &Path) {
    let process = path.file_stem().map(Path::new).and_then(Path::extension).and_then(|digits| digits.to_str());
    let is_draft = path.extension().is_some_and(|ending| ending == "part")
        && process.is_some_and(|digits| digits.parse::<u32>().is_ok())
        && path.is_file();
    if is_draft && File::open(path).is_ok_and(|file| file.try_lock().is_ok()) {
        _ = std::fs::remove_file(path);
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

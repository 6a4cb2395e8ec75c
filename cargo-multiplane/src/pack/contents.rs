//! The files of a packed game, before they are written anywhere.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};

/// By their paths, with forward slashes.
pub type Contents = BTreeMap<String, Entry>;

pub enum Entry {
    Bytes(Vec<u8>),
    File(PathBuf),
    Executable(PathBuf),
}

impl Entry {
    pub fn unix_mode(&self) -> u32 {
        if matches!(self, Self::Executable(_)) { 0o755 } else { 0o644 }
    }

    pub fn copy_to(&self, writer: &mut impl Write) -> Result<()> {
        match self {
            Self::Bytes(bytes) => Ok(writer.write_all(bytes)?),
            Self::File(path) | Self::Executable(path) => {
                let copied = File::open(path).and_then(|mut file| io::copy(&mut file, writer));
                copied.map(drop).with_context(|| format!("cannot copy {}", path.display()))
            }
        }
    }
}

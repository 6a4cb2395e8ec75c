//! Where saves are kept.

use std::collections::BTreeMap;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use unicode_normalization::char::is_combining_mark;

use crate::base::atomic_file::{self, AtomicFile};
use crate::base::error::Error;

#[derive(Debug)]
pub(crate) enum Storage {
    Folder(PathBuf),
    Memory(BTreeMap<String, Vec<u8>>),
    /// For a game that may be replayed up to the present. It sees its saves as its own past has left them.
    Shadowed(Box<Shadow>),
    /// The page's local storage, under keys with this prefix.
    #[cfg(target_arch = "wasm32")]
    Browser(String),
    /// The platform has no place for the data of the user. Nothing can be written.
    #[cfg_attr(target_arch = "wasm32", allow(dead_code))]
    Nowhere,
}

#[derive(Debug)]
pub(crate) struct Shadow {
    pub seen: Storage,
    pub real: Storage,
    /// Not during a replay, which would write each save a second time.
    pub writes_through: bool,
}

/// Whether a character may be in the name of a game's folder.
fn is_plain(letter: char) -> bool {
    letter.is_alphanumeric() || " -_".contains(letter)
}

/// Whether a character may be in the name of a save. Many scripts need marks and joiners to spell a word.
pub(super) fn may_be_in_name(letter: char) -> bool {
    is_plain(letter) || is_combining_mark(letter) || matches!(letter, '\u{200c}' | '\u{200d}')
}

/// Whether Windows takes a name, with any extension, for a device.
pub(super) fn is_reserved(name: &str) -> bool {
    let name = name.trim_end().to_ascii_uppercase();
    let port = name.strip_prefix("COM").or(name.strip_prefix("LPT"));
    matches!(&*name, "CON" | "PRN" | "AUX" | "NUL")
        || port.is_some_and(|number| number.chars().count() == 1 && "0123456789¹²³".contains(number))
}

impl Storage {
    pub fn in_memory(files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Self {
        Self::Memory(files.into_iter().collect())
    }

    #[cfg_attr(not(feature = "save"), allow(unused_variables))]
    pub fn for_game(title: &str) -> Self {
        let name: String = title.trim().chars().map(|letter| if is_plain(letter) { letter } else { '_' }).collect();
        let name = if name.is_empty() { "multiplane".into() } else { name };
        let name = if cfg!(windows) && is_reserved(&name) { name + "_" } else { name };
        #[cfg(target_arch = "wasm32")]
        return Self::Browser(name);
        #[cfg(all(not(target_arch = "wasm32"), feature = "save"))]
        return dirs::data_dir().map_or(Self::Nowhere, |folder| Self::Folder(folder.join(name)));
        #[cfg(all(not(target_arch = "wasm32"), not(feature = "save")))]
        Self::Nowhere
    }

    pub(super) fn path(&self, file: &str) -> PathBuf {
        match self {
            Self::Folder(folder) => folder.join(file),
            Self::Shadowed(shadow) => shadow.real.path(file),
            _ => file.into(),
        }
    }

    pub(super) fn read(&self, file: &str) -> Result<Option<Vec<u8>>, Error> {
        match self {
            Self::Folder(folder) => match std::fs::read(folder.join(file)) {
                Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
                result => result.map(Some).map_err(|error| Error::io(self.path(file), error)),
            },
            Self::Memory(files) => Ok(files.get(file).cloned()),
            // The copies of damaged saves are not recorded, and must not be overwritten.
            Self::Shadowed(shadow) if !file.ends_with(".save") => shadow.real.read(file),
            Self::Shadowed(shadow) => shadow.seen.read(file),
            // Each byte is kept as one character.
            #[cfg(target_arch = "wasm32")]
            Self::Browser(prefix) => {
                let text = local_storage().and_then(|storage| storage.get_item(&format!("{prefix}/{file}")).ok()?);
                Ok(text.map(|text| text.chars().map(|letter| letter as u8).collect()))
            }
            Self::Nowhere => Ok(None),
        }
    }

    /// Replaces a file all at once, or removes it.
    pub(super) fn write(&mut self, file: &str, bytes: Option<&[u8]>) -> Result<(), Error> {
        if let Self::Shadowed(shadow) = self {
            if shadow.writes_through {
                shadow.real.write(file, bytes)?;
            }
            return shadow.seen.write(file, bytes);
        }
        let (path, failed) = (self.path(file), |error| Error::io(self.path(file), error));
        match (&*self, bytes) {
            (Self::Folder(folder), Some(bytes)) => {
                std::fs::create_dir_all(folder).map_err(failed)?;
                let mut file = AtomicFile::new(&path)?;
                file.write_all(bytes).map_err(failed)?;
                file.publish()?;
                // Not every system can sync a folder, and the file itself is safe either way.
                _ = std::fs::File::open(folder).and_then(|folder| folder.sync_all());
            }
            (Self::Folder(_), None) => std::fs::remove_file(path)
                .or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(failed(error)) })?,
            #[cfg(target_arch = "wasm32")]
            (Self::Browser(prefix), _) => {
                let storage =
                    local_storage().ok_or_else(|| Error::io(file, "the browser does not let this site store data"))?;
                let key = format!("{prefix}/{file}");
                let written = match bytes {
                    Some(bytes) => storage.set_item(&key, &bytes.iter().copied().map(char::from).collect::<String>()),
                    None => storage.remove_item(&key),
                };
                written.map_err(|_| Error::io(file, "the browser's storage for this site is full"))?;
            }
            (Self::Nowhere, _) => {
                return Err(Error::io(path, "there is no folder for the user's data; set one with `App::saves`"));
            }
            (Self::Memory(_) | Self::Shadowed(_), _) => {}
        }
        if let Self::Memory(files) = self {
            files.remove(file);
            files.extend(bytes.map(|bytes| (file.to_owned(), bytes.to_vec())));
        }
        Ok(())
    }

    /// Keeps other copies of the game from taking their turns, until the result is dropped. It waits a few seconds at most, and
    /// not every file system has locks.
    pub(super) fn take_turn(&self) -> Option<std::fs::File> {
        let Self::Folder(folder) = self else { return None };
        std::fs::create_dir_all(folder).ok()?;
        let file = std::fs::File::options().create(true).append(true).read(true).open(folder.join("lock")).ok()?;
        for _ in 0..3000 {
            match file.try_lock() {
                Err(std::fs::TryLockError::WouldBlock) => std::thread::sleep(std::time::Duration::from_millis(1)),
                result => return result.ok().map(|()| file),
            }
        }
        None
    }

    /// Removes the half-written files that a killed game has left.
    pub(super) fn remove_abandoned_drafts(&self) -> Result<(), Error> {
        if let Self::Folder(folder) = self {
            for name in self.list()?.iter().filter(|name| name.contains(".save.")) {
                atomic_file::remove_if_abandoned(&folder.join(name));
            }
        }
        Ok(())
    }

    /// The names of the files.
    pub(super) fn list(&self) -> Result<Vec<String>, Error> {
        match self {
            Self::Folder(folder) => match std::fs::read_dir(folder) {
                Ok(entries) => Ok(entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect()),
                Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(Vec::new()),
                Err(error) => Err(Error::io(folder, error)),
            },
            Self::Memory(files) => Ok(files.keys().cloned().collect()),
            Self::Shadowed(shadow) => shadow.seen.list(),
            #[cfg(target_arch = "wasm32")]
            Self::Browser(prefix) => {
                let Some(storage) = local_storage() else { return Ok(Vec::new()) };
                let keys = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?);
                Ok(keys.filter_map(|key| Some(key.strip_prefix(prefix)?.strip_prefix('/')?.to_owned())).collect())
            }
            Self::Nowhere => Ok(Vec::new()),
        }
    }

    /// Every save, for a recording to start from.
    pub fn snapshot(&self) -> Result<Vec<(String, Vec<u8>)>, Error> {
        let is_stem = |stem: &str| stem.chars().all(|letter| may_be_in_name(letter) || letter == '~');
        let saves = self.list()?.into_iter().filter(|name| name.strip_suffix(".save").is_some_and(is_stem));
        saves.map(|name| self.read(&name).map(|bytes| (name, bytes.unwrap_or_default()))).collect()
    }
}

/// Unless the player has blocked it.
#[cfg(target_arch = "wasm32")]
fn local_storage() -> Option<web_sys::Storage> {
    web_sys::window()?.local_storage().ok()?
}

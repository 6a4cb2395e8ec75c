//! The format of a save.
//!
//! The first line is `multiplane-save 1 VERSION CHECKSUM`: the version of the format, that of the game's data, and the
//! CRC-32, in hexadecimal, of that version's digits and all that follows the line. The rest is the value, as CBOR.

use std::sync::OnceLock;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Storage;
use super::guard::{Guarded, MAX_DEPTH};
use super::names::FileIndex;
use crate::base::error::Error;
use crate::base::report::Warnings;

const MARK: &str = "multiplane-save";
const FORMAT: u32 = 1;

/// Keeps values of any serde type from one run to the next, each under a name of up to 100 letters of any script,
/// digits, spaces, `-` and `_`. Names that differ in case are different saves, on every system.
///
/// ```
/// # use multiplane::prelude::*;
/// # fn game_over(cx: &mut Context, score: u32) -> GameResult {
/// cx.saves.store("last score", 1, &score)?;
/// let last: u32 = cx.saves.load("last score", 1)?.unwrap_or(0);
/// # Ok(()) }
/// ```
///
/// The number is the version of the game's data. Raise it when the type changes. Then an older build of the game
/// neither reads nor overwrites what a newer one has stored.
#[derive(Debug)]
pub struct Saves {
    storage: Storage,
    /// Listed once, when a save is first asked for.
    index: OnceLock<FileIndex>,
    has_swept: bool,
    pub(crate) warnings: Warnings,
}

enum Found {
    /// With its version and its CBOR.
    Sound(u32, Vec<u8>),
    Damaged(Vec<u8>),
    Nothing,
}

fn checksum(version: u32, body: &[u8]) -> String {
    format!("{:08x}", crc32fast::hash(&[version.to_string().as_bytes(), body].concat()))
}

/// The reader takes either a buffer for long names or a limit on depth, and has a small default for the other.
fn decode<T: DeserializeOwned>(body: &[u8]) -> Result<T, ciborium::de::Error<std::io::Error>> {
    match ciborium::de::from_reader_with_buffer(body, &mut vec![0; body.len().max(16)]) {
        Err(ciborium::de::Error::RecursionLimitExceeded) => {
            ciborium::de::from_reader_with_recursion_limit(body, 2 * MAX_DEPTH)
        }
        result => result,
    }
}

impl Saves {
    pub(crate) fn new(storage: Storage) -> Self {
        Self { storage, index: OnceLock::new(), has_swept: false, warnings: Warnings::default() }
    }

    /// Call when a replay has reached the present.
    pub(crate) fn write_through(&mut self) {
        if let Storage::Shadowed(shadow) = &mut self.storage {
            shadow.writes_through = true;
        }
    }

    /// The value under a name, or `None` if there is none. One of an older version is read as a `T` too, which works
    /// if the fields that are new have `#[serde(default)]`. Otherwise, ask for its [`version`](Self::version) first.
    ///
    /// # Errors
    /// [`Error::BadFile`] if the save is damaged, is of a later version, or is not a `T`; or [`Error::Io`].
    pub fn load<T: DeserializeOwned>(&self, name: &str, version: u32) -> Result<Option<T>, Error> {
        let file = self.file(name)?;
        let Some((_, body)) = self.sound(&file, version)? else { return Ok(None) };
        self.read_as(&file, &body).map(Some)
    }

    /// The version that the value under a name was stored with, if there is one.
    ///
    /// # Errors
    /// [`Error::BadFile`] if the save is damaged, or [`Error::Io`].
    pub fn version(&self, name: &str) -> Result<Option<u32>, Error> {
        Ok(self.sound(&self.file(name)?, u32::MAX)?.map(|(version, _)| version))
    }

    /// Stores a value. Whenever the game is killed, the save is either the old one or the new, whole. A damaged one is
    /// first copied to `NAME.save.damaged-N`.
    ///
    /// # Errors
    /// If the save is of a later version, the system refuses, or the value would not be loaded as it is: it cannot be
    /// serialised, holds `Some(None)` or `Some(())`, or is nested more than 500 deep. Nothing is changed.
    ///
    /// It does not detect what serde cannot read back inside `flatten`, `tag` or `untagged`, such as a `u128`.
    pub fn store<T: Serialize + ?Sized>(&mut self, name: &str, version: u32, value: &T) -> Result<(), Error> {
        let (file, mut body) = (self.file(name)?, Vec::new());
        ciborium::into_writer(&Guarded::new(value), &mut body)
            .map_err(|error| Error::bad_value(format!("save {name:?}"), error))?;
        if let Found::Damaged(bytes) = self.find(&file, version)? {
            for copy in (1..).map(|number| format!("{file}.damaged-{number}")) {
                if self.storage.read(&copy)?.is_none() {
                    self.storage.write(&copy, Some(&bytes))?;
                    self.warnings.add(format!("a damaged save is kept as {}", self.storage.path(&copy).display()));
                    break;
                }
            }
        }
        let header = format!("{MARK} {FORMAT} {version} {}\n", checksum(version, &body));
        if !std::mem::replace(&mut self.has_swept, true) {
            self.storage.remove_abandoned_drafts()?;
        }
        self.storage.write(&file, Some(&[header.as_bytes(), &body].concat()))?;
        if let Some(index) = self.index.get_mut() {
            index.insert(file);
        }
        Ok(())
    }

    /// Reads a value, changes it and stores it, in one step, and returns what was stored. So a second copy of the game, or
    /// a second tab, loses nothing to this one. It starts from the default if there is no save, or a damaged one.
    ///
    /// ```
    /// # use multiplane::prelude::*;
    /// # fn game_over(cx: &mut Context, score: u32) {
    /// // A player whose browser keeps no saves can still play.
    /// let best = cx.saves.change("best", 1, |best: &mut u32| *best = score.max(*best)).unwrap_or(score);
    /// # }
    /// ```
    ///
    /// # Errors
    /// Those of [`load`](Self::load), but for damage, and those of [`store`](Self::store). Nothing is changed.
    pub fn change<T>(&mut self, name: &str, version: u32, change: impl FnOnce(&mut T)) -> Result<T, Error>
    where
        T: Serialize + DeserializeOwned + Default,
    {
        let file = self.file(name)?;
        let _turn = self.storage.take_turn();
        let mut value = match self.find(&file, version)? {
            Found::Sound(_, body) => self.read_as(&file, &body)?,
            Found::Damaged(_) | Found::Nothing => T::default(),
        };
        change(&mut value);
        self.store(name, version, &value).map(|()| value)
    }

    /// Deletes the value under a name, if there is one.
    ///
    /// # Errors
    /// [`Error::Io`] if the system refuses.
    pub fn remove(&mut self, name: &str) -> Result<(), Error> {
        let file = self.file(name)?;
        self.storage.write(&file, None)?;
        if let Some(index) = self.index.get_mut() {
            index.remove(&file);
        }
        Ok(())
    }

    fn file(&self, name: &str) -> Result<String, Error> {
        let list = || self.storage.list().map(FileIndex::of);
        let index = match self.index.get() {
            Some(index) => index,
            None => {
                let listed = list()?;
                self.index.get_or_init(|| listed)
            }
        };
        let file = index.file_for(name)?;
        // Before a name that is not plain is first used, the folder may have got the plain one from elsewhere.
        if file.contains('~') && !index.has(&file) { list()?.file_for(name) } else { Ok(file) }
    }

    fn read_as<T: DeserializeOwned>(&self, file: &str, body: &[u8]) -> Result<T, Error> {
        decode(body).map_err(|error| self.fault(file, format!("it is not a `{}`: {error}", std::any::type_name::<T>())))
    }

    fn fault(&self, file: &str, cause: impl std::fmt::Display) -> Error {
        Error::bad_file(self.storage.path(file), cause)
    }

    fn sound(&self, file: &str, latest: u32) -> Result<Option<(u32, Vec<u8>)>, Error> {
        match self.find(file, latest)? {
            Found::Sound(version, body) => Ok(Some((version, body))),
            Found::Damaged(_) => Err(self.fault(file, "the save is damaged; storing another will keep a copy of it")),
            Found::Nothing => Ok(None),
        }
    }

    fn find(&self, file: &str, latest: u32) -> Result<Found, Error> {
        let Some(bytes) = self.storage.read(file)? else { return Ok(Found::Nothing) };
        let mut parts = bytes.splitn(2, |&byte| byte == b'\n');
        let (header, body) =
            (String::from_utf8_lossy(parts.next().unwrap_or_default()), parts.next().unwrap_or_default());
        let words: Vec<&str> = header.split(' ').collect();
        let number = |at: usize| words.get(at).filter(|_| words[0] == MARK).and_then(|word| word.parse::<u32>().ok());
        match (number(1), number(2).filter(|&version| words.get(3) == Some(&&*checksum(version, body)))) {
            (Some(format), _) if format > FORMAT => {
                Err(self.fault(file, format!("it is in format {format}, from a later version of the engine")))
            }
            (Some(FORMAT), Some(version)) if version > latest => {
                Err(self.fault(file, format!("it is of version {version}, and this game knows only up to {latest}")))
            }
            (Some(FORMAT), Some(version)) => Ok(Found::Sound(version, body.to_vec())),
            _ => Ok(Found::Damaged(bytes)),
        }
    }
}

//! The file that keeps the save of some name.
//!
//! It is `NAME.save` wherever that is safe on every system. Windows reserves some names, no system takes a very long
//! one, and Windows and macOS ignore case. Such a save is in `START~HASH.save`.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use super::storage::{is_reserved, may_be_in_name};
use crate::base::error::Error;

const MAX_LETTERS: usize = 100;
/// Leaves room, in the 255 bytes that systems allow, for the endings of drafts and damaged copies.
const MAX_PLAIN_BYTES: usize = 200;

/// The names of the files that there are, by what they are with case and the encoding of accents ignored.
#[derive(Debug, Default)]
pub(super) struct FileIndex(HashMap<String, Vec<String>>);

impl FileIndex {
    pub fn of(files: Vec<String>) -> Self {
        let mut index = Self::default();
        for file in files {
            index.insert(file);
        }
        index
    }

    pub fn insert(&mut self, file: String) {
        let alike = self.0.entry(fold(&file)).or_default();
        if !alike.contains(&file) {
            alike.push(file);
        }
    }

    pub fn remove(&mut self, file: &str) {
        if let Some(alike) = self.0.get_mut(&fold(file)) {
            alike.retain(|other| other != file);
        }
    }

    pub fn has(&self, file: &str) -> bool {
        self.alike(file).iter().any(|other| other == file)
    }

    fn alike(&self, file: &str) -> &[String] {
        self.0.get(&fold(file)).map_or(&[], Vec::as_slice)
    }

    pub fn file_for(&self, name: &str) -> Result<String, Error> {
        if name.is_empty() || name.chars().nth(MAX_LETTERS).is_some() || !name.chars().all(may_be_in_name) {
            let rule = format!("a name is 1 to {MAX_LETTERS} letters, digits, spaces, `-` and `_`");
            return Err(Error::bad_value(format!("save {name:?}"), rule));
        }
        let (plain, hashed) = (format!("{name}.save"), hashed(name));
        let alike = self.alike(&plain);
        // Some systems list a name with its accents encoded in their own way.
        let own =
            alike.iter().find(|&other| *other == plain).or(alike.iter().find(|other| other.nfc().eq(plain.nfc())));
        Ok(match own {
            Some(own) => own.clone(),
            None if is_reserved(name) || name.len() > MAX_PLAIN_BYTES || !alike.is_empty() => hashed,
            None if self.has(&hashed) => hashed,
            None => plain,
        })
    }
}

fn fold(name: &str) -> String {
    name.nfd().flat_map(char::to_lowercase).flat_map(char::to_uppercase).collect()
}

/// The hash is the 128-bit FNV-1a of the name in NFC. The start has no accents for a system to encode in its own way.
fn hashed(name: &str) -> String {
    let name: String = name.nfc().collect();
    let step = |hash: u128, byte: u8| (hash ^ u128::from(byte)).wrapping_mul((1 << 88) + 0x13b);
    let hash = name.bytes().fold(0x6c62_272e_07bb_0142_62b8_2175_6295_c58d, step);
    let start: String = name.chars().filter(char::is_ascii).take(20).collect();
    format!("{start}~{hash:032x}.save")
}

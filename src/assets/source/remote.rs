//! Files that a web server has, and that are fetched only when a background load wants them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Location, Source};
use crate::base::asset_name::{beside, fold};
use crate::base::error::Error;

#[derive(Default)]
pub(crate) struct Remote(Mutex<Listing>);

#[derive(Default)]
struct Listing {
    /// By their folded names, each with its name on the server.
    files: HashMap<String, (String, Fetch)>,
    /// Those that the host has yet to start on.
    wanted: Vec<String>,
    ended: u64,
}

enum Fetch {
    NotAsked,
    Asked,
    Ended(Result<Vec<u8>, String>),
}

#[cfg_attr(not(any(target_arch = "wasm32", feature = "internals")), expect(dead_code))]
impl Remote {
    /// Says that the server has a file.
    pub fn list(&self, name: String) {
        self.lock().files.insert(fold(&name), (name, Fetch::NotAsked));
    }

    /// The names that the host is to fetch, and then to [`deliver`](Self::deliver).
    pub fn take_wanted(&self) -> Vec<String> {
        std::mem::take(&mut self.lock().wanted)
    }

    pub fn deliver(&self, name: &str, result: Result<Vec<u8>, String>) {
        let mut listing = self.lock();
        listing.ended += 1;
        listing.files.entry(fold(name)).and_modify(|(_, fetch)| *fetch = Fetch::Ended(result));
    }
}

impl Remote {
    fn lock(&self) -> MutexGuard<'_, Listing> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(in crate::assets) fn is_empty(&self) -> bool {
        self.lock().files.is_empty()
    }

    pub(in crate::assets) fn ended_fetches(&self) -> u64 {
        self.lock().ended
    }

    pub(in crate::assets) fn retry_failures(&self) {
        let is_failure = |fetch: &&mut Fetch| matches!(fetch, Fetch::Ended(Err(_)));
        self.lock()
            .files
            .values_mut()
            .map(|(_, fetch)| fetch)
            .filter(is_failure)
            .for_each(|fetch| *fetch = Fetch::NotAsked);
    }
}

impl Source for Remote {
    fn find(&self, names: &[String]) -> Result<Option<Location>, Error> {
        let listing = self.lock();
        let name = names.iter().find_map(|name| listing.files.get(&fold(name))).map(|(name, _)| name);
        Ok(name.map(|name| Location { name: name.clone(), path: self.path(name), canonical: self.path(name) }))
    }

    fn fetch(&self, location: &Location) -> bool {
        let Listing { files, wanted, .. } = &mut *self.lock();
        let Some((name, fetch)) = files.get_mut(&fold(&location.name)) else { return false };
        if matches!(fetch, Fetch::NotAsked) {
            *fetch = Fetch::Asked;
            wanted.push(name.clone());
        }
        matches!(fetch, Fetch::Asked)
    }

    fn read(&self, location: &Location) -> Result<Vec<u8>, Error> {
        match self.lock().files.get(&fold(&location.name)) {
            Some((_, Fetch::Ended(Ok(bytes)))) => Ok(bytes.clone()),
            Some((_, Fetch::Ended(Err(cause)))) => {
                Err(Error::io(&location.path, format_args!("it could not be fetched: {cause}")))
            }
            _ => Err(Error::io(
                &location.path,
                "it is fetched on demand, and has not come; wait for it with `Assets::preload`",
            )),
        }
    }

    fn beside(&self, name: &str) -> Vec<String> {
        let folder = beside(name, ".");
        self.lock().files.values().map(|(name, _)| name.clone()).filter(|other| beside(other, ".") == folder).collect()
    }

    fn path(&self, name: &str) -> PathBuf {
        Path::new("assets").join(name)
    }
}

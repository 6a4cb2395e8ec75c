//! What has been loaded: handing it out again, loading it again when its files change, and letting it go.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::rc::Rc;

use super::Assets;
use super::sources::Stamp;
use crate::base::error::Error;

/// Seconds between looks at the files, and at what is in use.
const LOOK_EVERY: f32 = 0.25;
/// Seconds that something stays loaded while nothing uses it or asks for it.
const IDLE_LIMIT: f32 = 10.0;

pub(crate) trait Asset: Any {
    /// Whether anything but the cache holds it, or a part of it.
    fn is_shared(&self) -> bool;

    /// Whether [`absorb`](Self::absorb) does anything.
    fn reloads(&self) -> bool {
        false
    }

    /// Makes every handle of this show what a fresh load of the same type has given.
    fn absorb(&self, _fresh: Rc<dyn Any>) {}
}

type Load = dyn Fn(&mut Assets, &str) -> Result<Rc<dyn Asset>, Error>;

pub(super) struct CacheEntry {
    asset: Rc<dyn Asset>,
    load: Rc<Load>,
    idle: f32,
    /// Its files as they were when it was loaded, and at the last look.
    loaded: Vec<Stamp>,
    seen: Vec<Stamp>,
}

#[derive(Default)]
pub(super) struct Cache {
    shelves: HashMap<TypeId, HashMap<String, CacheEntry>>,
    since_look: f32,
    pub watching: Option<bool>,
}

impl Cache {
    fn entry(&mut self, kind: TypeId, key: &str) -> Option<&mut CacheEntry> {
        self.shelves.get_mut(&kind)?.get_mut(key)
    }

    /// Everything of one type, in order of key.
    pub fn all<T: Asset + Clone>(&self) -> Vec<T> {
        let mut all: Vec<_> = self.shelves.get(&TypeId::of::<T>()).into_iter().flatten().collect();
        all.sort_by_key(|&(key, _)| key);
        all.into_iter().filter_map(|(_, entry)| (&*entry.asset as &dyn Any).downcast_ref().cloned()).collect()
    }

    /// Returns whether anything went.
    pub fn age(&mut self, seconds: f32) -> bool {
        let mut freed = false;
        for shelf in self.shelves.values_mut() {
            shelf.retain(|_, entry| {
                entry.idle = if entry.asset.is_shared() { 0.0 } else { entry.idle + seconds };
                freed |= entry.idle >= IDLE_LIMIT;
                entry.idle < IDLE_LIMIT
            });
        }
        freed
    }
}

impl Assets {
    pub(crate) fn cached<T: Asset + Clone>(
        &mut self,
        key: &str,
        load: impl Fn(&mut Self, &str) -> Result<T, Error> + 'static,
    ) -> Result<T, Error> {
        if let Some(entry) = self.cache.entry(TypeId::of::<T>(), key)
            && let Some(asset) = (&*entry.asset as &dyn Any).downcast_ref::<T>()
        {
            entry.idle = 0.0;
            return Ok(asset.clone());
        }
        let (asset, loaded) = self.stamped(|assets| load(assets, key));
        let (asset, load) =
            (asset?, move |assets: &mut Self, key: &str| Ok(Rc::new(load(assets, key)?) as Rc<dyn Asset>));
        let entry =
            CacheEntry { asset: Rc::new(asset.clone()), load: Rc::new(load), idle: 0.0, seen: loaded.clone(), loaded };
        self.cache.shelves.entry(TypeId::of::<T>()).or_default().insert(key.to_owned(), entry);
        Ok(asset)
    }

    /// The result of a load, with the files that it read.
    fn stamped<T>(&mut self, load: impl FnOnce(&mut Self) -> T) -> (T, Vec<Stamp>) {
        let first = self.sources.stamps.len();
        (load(self), self.sources.stamps.split_off(first))
    }

    /// Call on every frame. Returns whether anything was loaded again.
    pub(crate) fn step(&mut self, dt: f32) -> bool {
        self.cache.since_look += dt;
        if self.cache.since_look < LOOK_EVERY {
            return false;
        }
        let seconds = std::mem::take(&mut self.cache.since_look);
        self.cache.age(seconds);
        self.cache.watching == Some(true) && self.reload()
    }

    fn reload(&mut self) -> bool {
        let mut due = Vec::new();
        for (&kind, shelf) in &mut self.cache.shelves {
            for (key, entry) in shelf.iter_mut().filter(|(_, entry)| entry.asset.reloads()) {
                let now: Vec<Stamp> = entry.loaded.iter().map(Stamp::again).collect();
                // A file that is still changing is being written.
                if std::mem::replace(&mut entry.seen, now) == entry.seen && entry.seen != entry.loaded {
                    entry.loaded.clone_from(&entry.seen);
                    due.push((kind, key.clone(), entry.load.clone()));
                }
            }
        }
        let mut changed = false;
        for (kind, key, load) in due {
            let (result, mut stamps) = self.stamped(|assets| load(assets, &key));
            let Some(entry) = self.cache.entry(kind, &key) else { continue };
            match result {
                Ok(fresh) => {
                    entry.asset.absorb(fresh);
                    (entry.loaded, changed) = (stamps, true);
                }
                Err(error) => {
                    crate::base::error::report(format_args!("keeping the old art: {error}"));
                    stamps.retain(|stamp| !entry.loaded.contains(stamp));
                    entry.loaded.append(&mut stamps);
                }
            }
        }
        changed
    }
}

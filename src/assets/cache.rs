//! What has been loaded: handing it out again, loading it again when its files change, and letting it go.

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::rc::{Rc, Weak};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::Assets;
use super::source::Stamp;
use crate::base::error::Error;
use crate::draw::Image;

/// Seconds between looks at the files, and at what is in use.
const LOOK_EVERY: f32 = 0.25;
/// Seconds that something stays loaded while nothing uses it or asks for it.
const IDLE_LIMIT: f32 = 10.0;

pub(super) trait Asset: Any {
    /// Whether anything but the cache holds it, or a part of it.
    fn is_shared(&self) -> bool;

    /// Gives the images that are its own, and not those of other assets that it uses.
    fn each_image(&self, _visit: &mut dyn FnMut(&Image)) {}

    /// Whether [`absorb`](Self::absorb) does anything.
    fn reloads(&self) -> bool {
        false
    }

    /// Makes every handle of this show what a fresh load of the same type has given.
    fn absorb(&self, _fresh: Rc<dyn Any>) {}
}

/// One asset: a type, a file, and the options that it was loaded with.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct CacheKey {
    pub kind: TypeId,
    /// Folded. A link to a file is another asset, since its name gives its density and the folder of what it names.
    pub name: String,
    pub path: PathBuf,
    pub variant: String,
}

/// The keys of the cache, for a thread that decodes to see what it need not.
#[derive(Clone, Default)]
pub(super) struct LoadedKeys(Arc<Mutex<HashSet<CacheKey>>>);

impl LoadedKeys {
    fn lock(&self) -> MutexGuard<'_, HashSet<CacheKey>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn contains(&self, key: &CacheKey) -> bool {
        self.lock().contains(key)
    }
}

/// Loads an asset afresh, and notes the files that it reads, whether it succeeds or not.
type Reload = dyn Fn(&mut Assets, &mut Vec<Stamp>) -> Result<Rc<dyn Any>, Error>;

struct CacheEntry {
    asset: Box<dyn Asset>,
    reload: Box<Reload>,
    /// Seconds since it was last in use or asked for.
    idle: Cell<f32>,
    stamps: RefCell<Stamps>,
}

/// An asset's files as they were when it was loaded, and at the last look.
struct Stamps {
    loaded: Vec<Stamp>,
    seen: Vec<Stamp>,
}

#[derive(Default)]
pub(super) struct Cache {
    entries: HashMap<CacheKey, Rc<CacheEntry>>,
    /// What each name that the game has given stands for, one for each type and variant.
    aliases: HashMap<String, Vec<Alias>>,
    pub keys: LoadedKeys,
    since_look: f32,
    pub watching: Option<bool>,
}

struct Alias {
    variant: String,
    entry: Weak<CacheEntry>,
}

impl CacheEntry {
    fn hand_out<T: Asset + Clone>(&self) -> Option<T> {
        let asset = (&*self.asset as &dyn Any).downcast_ref::<T>()?;
        self.idle.set(0.0);
        Some(asset.clone())
    }

    /// Looks at the files, and returns whether they have changed and then stayed the same for one look. A file that is
    /// still changing is being written.
    fn is_outdated(&self) -> bool {
        let stamps = &mut *self.stamps.borrow_mut();
        let now: Vec<Stamp> = stamps.loaded.iter().map(Stamp::again).collect();
        let is_outdated = now == stamps.seen && now != stamps.loaded;
        if is_outdated {
            stamps.loaded.clone_from(&now);
        }
        stamps.seen = now;
        is_outdated
    }
}

impl Cache {
    pub fn get<T: Asset + Clone>(&self, key: &CacheKey) -> Option<T> {
        self.entries.get(key)?.hand_out()
    }

    pub fn by_alias<T: Asset + Clone>(&self, name: &str, variant: &str) -> Option<T> {
        let mut aliases = self.aliases.get(name)?.iter().filter(|alias| alias.variant == variant);
        aliases.find_map(|alias| alias.entry.upgrade()?.hand_out())
    }

    pub fn add_alias(&mut self, name: &str, key: &CacheKey) {
        if let Some(entry) = self.entries.get(key) {
            let alias = Alias { variant: key.variant.clone(), entry: Rc::downgrade(entry) };
            let known = self.aliases.entry(name.to_owned()).or_default();
            known.retain(|other| !other.entry.ptr_eq(&alias.entry));
            known.push(alias);
        }
    }

    pub fn insert<T: Asset>(
        &mut self,
        key: CacheKey,
        asset: T,
        stamps: Vec<Stamp>,
        reload: impl Fn(&mut Assets, &mut Vec<Stamp>) -> Result<T, Error> + 'static,
    ) {
        let entry = CacheEntry {
            asset: Box::new(asset),
            reload: Box::new(move |assets, stamps| Ok(Rc::new(reload(assets, stamps)?))),
            idle: Cell::new(0.0),
            stamps: RefCell::new(Stamps { seen: stamps.clone(), loaded: stamps }),
        };
        self.keys.lock().insert(key.clone());
        self.entries.insert(key, Rc::new(entry));
    }

    /// The entries that pass a test, in order of key.
    fn entries_where(&self, test: impl Fn(&CacheEntry) -> bool) -> Vec<Rc<CacheEntry>> {
        let mut found: Vec<_> = self.entries.iter().filter(|(_, entry)| test(entry)).collect();
        found.sort_by_key(|&(key, _)| key);
        found.into_iter().map(|(_, entry)| entry.clone()).collect()
    }

    /// Everything of one type, in order of name.
    pub fn all<T: Asset + Clone>(&self) -> Vec<T> {
        let entries = self.entries_where(|entry| (&*entry.asset as &dyn Any).is::<T>());
        entries.iter().filter_map(|entry| (&*entry.asset as &dyn Any).downcast_ref().cloned()).collect()
    }

    /// What cannot change in the running game, such as a map, is read again when it is next asked for.
    fn forget_outdated(&mut self) {
        self.entries.retain(|key, entry| {
            let stays = entry.asset.reloads() || !entry.is_outdated();
            if !stays {
                self.keys.lock().remove(key);
            }
            stays
        });
    }

    /// Returns whether anything went.
    pub fn age(&mut self, seconds: f32) -> bool {
        let before = self.entries.len();
        self.entries.retain(|key, entry| {
            entry.idle.set(if entry.asset.is_shared() { 0.0 } else { entry.idle.get() + seconds });
            let stays = entry.idle.get() < IDLE_LIMIT;
            if !stays {
                self.keys.lock().remove(key);
            }
            stays
        });
        let freed = self.entries.len() < before;
        if freed {
            self.aliases.retain(|_, aliases| {
                aliases.retain(|alias| alias.entry.strong_count() > 0);
                !aliases.is_empty()
            });
        }
        freed
    }
}

impl Assets {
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
        self.cache.forget_outdated();
        let (mut changed, mut failures) = (false, HashSet::new());
        for entry in self.cache.entries_where(|entry| entry.asset.reloads() && entry.is_outdated()) {
            let mut stamps = Vec::new();
            let result = (entry.reload)(self, &mut stamps);
            let loaded = &mut entry.stamps.borrow_mut().loaded;
            match result {
                Ok(fresh) => {
                    entry.asset.absorb(fresh);
                    // A file that has gone is still watched: it may be one that an editor is in the middle of replacing.
                    loaded.retain(|stamp| stamp.is_missing() && !stamps.contains(stamp));
                    loaded.append(&mut stamps);
                    changed = true;
                }
                Err(error) => {
                    if failures.insert(error.to_string()) {
                        self.warnings.add_or_repeat(format!("keeping the old art: {error}"));
                    }
                    stamps.retain(|stamp| !loaded.contains(stamp));
                    loaded.append(&mut stamps);
                }
            }
        }
        changed
    }
}

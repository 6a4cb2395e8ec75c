//! A load has three steps: a file is found and read, decoded to plain data, and finished.
//!
//! The first two go through [`Files`], and may run on any thread. Only the last makes handles and touches the cache.

use std::any::TypeId;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Assets;
use super::cache::{Asset, CacheKey, LoadedKeys};
use super::search::Search;
use super::source::{Location, Source, Stamp};
use crate::base::asset_name::{fold, split_extension};
use crate::base::error::Error;
use crate::formats::{File, Skipped};

/// One way to turn a file into an asset. Its fields are the options of the load.
pub(super) trait Loader: Clone + Send + 'static {
    type Decoded: Send;
    type Asset: Asset + Clone;

    /// Whether what it makes depends on [`Assets::set_normal_map_suffix`].
    const HAS_NORMALS: bool = false;

    /// Tells apart the assets of one type that different options make of one file.
    fn variant(&self) -> String {
        String::new()
    }

    /// Does the slow work. It reads the other files that it needs, or [requires](Files::require) them as assets.
    fn decode(&self, file: File, files: &mut Files) -> Result<Self::Decoded, Error>;

    fn finish(&self, decoded: Self::Decoded, assets: &mut Assets) -> Result<Self::Asset, Error>;
}

fn variant_of<L: Loader>(loader: &L, normal_map_suffix: &str) -> String {
    let variant = loader.variant();
    if L::HAS_NORMALS && !normal_map_suffix.is_empty() {
        format!("{variant} with {normal_map_suffix}")
    } else {
        variant
    }
}

/// A load that only remains to be finished, by [`Assets::finish`].
pub(super) struct Pending<L: Loader> {
    loader: L,
    search: Search,
    key: CacheKey,
    /// `None` if the cache had the asset.
    work: Option<Work<L::Decoded>>,
}

impl<L: Loader> Pending<L> {
    #[cfg(feature = "tiled")]
    pub fn decoded(&self) -> Option<&L::Decoded> {
        self.work.as_ref().map(|work| &work.decoded)
    }
}

/// What decoding has made, with what it met on the way.
struct Work<T> {
    decoded: T,
    stamps: Vec<Stamp>,
    reports: Vec<String>,
}

/// What a loader has of the game's files while it decodes.
pub(super) struct Files {
    sources: Vec<Arc<dyn Source>>,
    loaded: LoadedKeys,
    /// Empty, if normal maps are not looked for.
    pub normal_map_suffix: Arc<str>,
    /// What this load has already decoded for its parts.
    required: HashSet<CacheKey>,
    /// Of the files on disk that have been read.
    stamps: Vec<Stamp>,
    reports: Vec<String>,
    /// Whether a file that it has tried to read is still on its way.
    pub lacks_a_fetch: bool,
}

impl Files {
    /// The same files, for a load to be tried again.
    pub fn afresh(&self) -> Self {
        Self::new(self.sources.clone(), self.loaded.clone(), self.normal_map_suffix.clone())
    }

    fn new(sources: Vec<Arc<dyn Source>>, loaded: LoadedKeys, normal_map_suffix: Arc<str>) -> Self {
        Self {
            sources,
            loaded,
            normal_map_suffix,
            required: HashSet::new(),
            stamps: Vec::new(),
            reports: Vec::new(),
            lacks_a_fetch: false,
        }
    }

    /// Asks for a file that will soon be read.
    pub fn fetch(&self, search: &Search) {
        if let Ok((source, location)) = self.find(search) {
            source.fetch(&location);
        }
    }

    pub fn read(&mut self, search: &Search) -> Result<File, Error> {
        let (source, location) = self.find(search)?;
        self.read_at(&*source, location)
    }

    pub fn has(&self, search: &Search) -> bool {
        self.find(search).is_ok()
    }

    /// Decodes an asset that is cached and reloaded by itself, unless it is loaded already.
    pub fn require<L: Loader>(&mut self, loader: L, search: Search) -> Result<Pending<L>, Error> {
        let (source, location) = self.find(&search)?;
        let key = CacheKey {
            kind: TypeId::of::<L::Asset>(),
            name: fold(&location.name),
            path: location.canonical.clone(),
            variant: variant_of(&loader, &self.normal_map_suffix),
        };
        if self.loaded.contains(&key) || self.required.contains(&key) {
            return Ok(Pending { loader, search, key, work: None });
        }
        let (stamps, reports) = (self.stamps.len(), self.reports.len());
        let decoded = self.read_at(&*source, location).and_then(|file| loader.decode(file, self));
        let (stamps, reports) = (self.stamps.split_off(stamps), self.reports.split_off(reports));
        let work = Work { decoded: decoded?, stamps, reports };
        self.required.insert(key.clone());
        Ok(Pending { loader, search, key, work: Some(work) })
    }

    /// Has the entries that were passed over in a file reported, if the load succeeds.
    pub fn report(&mut self, path: &Path, skipped: &Skipped) {
        self.reports.extend(skipped.messages(path));
    }

    /// The names of the files beside one that have some extension, in order.
    pub fn siblings(&self, name: &str, extension: &str) -> Vec<String> {
        let mut found: Vec<String> = self.sources.iter().flat_map(|source| source.beside(name)).collect();
        found.retain(|other| other != name && split_extension(other).1.eq_ignore_ascii_case(extension));
        found.sort();
        found.dedup();
        found
    }

    fn find(&self, search: &Search) -> Result<(Arc<dyn Source>, Location), Error> {
        for names in &search.rounds {
            for source in &self.sources {
                if let Some(location) = source.find(names)? {
                    return Ok((source.clone(), location));
                }
            }
        }
        let mut tried = Vec::<PathBuf>::new();
        for name in search.rounds.iter().filter_map(|names| names.last()) {
            for path in self.sources.iter().map(|source| source.path(name)) {
                if !tried.contains(&path) {
                    tried.push(path);
                }
            }
        }
        Err(Error::NotFound { name: search.wanted.clone(), tried })
    }

    fn read_at(&mut self, source: &dyn Source, location: Location) -> Result<File, Error> {
        if source.folder().is_some() {
            self.stamps.push(Stamp::of(location.path.clone()));
        }
        self.lacks_a_fetch |= source.fetch(&location);
        Ok(File { bytes: source.read(&location)?, name: location.name, path: location.path })
    }
}

impl Assets {
    pub(super) fn files(&self) -> Files {
        Files::new(self.sources.snapshot(), self.cache.keys.clone(), self.normal_map_suffix.clone())
    }

    /// The asset for a name that the game gives. A name that is given again finds it with no look at the files.
    pub(super) fn load<L: Loader>(&mut self, loader: L, name: &str) -> Result<L::Asset, Error> {
        let variant = variant_of(&loader, &self.normal_map_suffix);
        if let Some(asset) = self.cache.by_alias(name, &variant) {
            return Ok(asset);
        }
        let pending = self.files().require(loader, Search::typed(name))?;
        self.finish_as(pending, name)
    }

    /// Finishes the load of a name that the game has given.
    pub(super) fn finish_as<L: Loader>(&mut self, pending: Pending<L>, name: &str) -> Result<L::Asset, Error> {
        let key = pending.key.clone();
        let asset = self.finish(pending)?;
        self.cache.add_alias(name, &key);
        Ok(asset)
    }

    pub(super) fn finish<L: Loader>(&mut self, pending: Pending<L>) -> Result<L::Asset, Error> {
        let Pending { loader, search, key, work } = pending;
        if let Some(asset) = self.cache.get(&key) {
            return Ok(asset);
        }
        let Some(Work { decoded, stamps, reports }) = work else {
            // The cache has let it go since.
            let pending = self.files().require(loader, search)?;
            return self.finish(pending);
        };
        let asset = loader.finish(decoded, self)?;
        if self.background.is_finishing {
            asset.each_image(&mut |image| self.background.images.push(image.clone()));
        }
        self.warnings.extend(reports);
        let normal_map_suffix = self.normal_map_suffix.clone();
        let reload = move |assets: &mut Self, stamps: &mut Vec<Stamp>| {
            let mut files = Files { normal_map_suffix: normal_map_suffix.clone(), ..assets.files() };
            let decoded = files.read(&search).and_then(|file| loader.decode(file, &mut files));
            *stamps = files.stamps;
            let fresh = loader.finish(decoded?, assets)?;
            assets.warnings.extend(files.reports);
            Ok(fresh)
        };
        self.cache.insert(key, asset.clone(), stamps, reload);
        Ok(asset)
    }
}

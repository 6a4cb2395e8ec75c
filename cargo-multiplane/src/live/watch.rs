//! Notices changes to the files that a game is made of.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cargo_metadata::Target;
use notify::event::ModifyKind;
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::console;
use crate::project::{Project, folder_of};

/// Of the assets that a running game does not reload: maps, fonts, sounds and emitters.
const READ_ONCE: [&str; 16] = [
    "tmx", "tmj", "tsx", "tsj", "tx", "tj", "world", "ldtk", "ldtkl", "fnt", "ttf", "otf", "wav", "ogg", "mp3", "plist",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    Source,
    Asset,
    /// One that the game takes in as it runs.
    ReloadedAsset,
}

pub struct Watch {
    watcher: RecommendedWatcher,
    /// The folders that are watched with all that is in them, and those that are watched alone.
    trees: Vec<PathBuf>,
    folders: BTreeSet<PathBuf>,
    assets: PathBuf,
    target_folder: PathBuf,
    /// What the last good build has read, which need not be Rust.
    sources: BTreeSet<PathBuf>,
}

/// As the system reports it: macOS resolves links.
fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

impl Watch {
    /// It leaves out the rest of a package's folder, where `target` alone may have a great many files.
    pub fn new(project: &Project, program: &Target, send: impl Fn(Event) + Send + 'static) -> Result<Self> {
        let watcher = notify::recommended_watcher(move |event| match event {
            Ok(event) => send(event),
            Err(error) => console::warning(format_args!("changes may be missed: {error}")),
        })?;
        let mut watch = Self {
            watcher,
            trees: Vec::new(),
            folders: BTreeSet::new(),
            assets: real(&project.assets()),
            target_folder: real(project.metadata.target_directory.as_ref()),
            sources: BTreeSet::new(),
        };
        watch.add_tree(watch.assets.clone())?;
        for package in project.metadata.packages.iter().filter(|package| package.source.is_none()) {
            let root = real(&folder_of(package));
            let targets = package.targets.iter().filter(|&it| it == program || it.is_lib() || it.is_proc_macro());
            for folder in targets.filter_map(|target| target.src_path.parent()).map(|folder| real(folder.as_ref())) {
                if folder != root {
                    watch.add_tree(folder)?;
                }
            }
            watch.add_folder(root)?;
        }
        watch.add_folder(real(project.metadata.workspace_root.as_ref()))?;
        Ok(watch)
    }

    fn lacks(&self, folder: &Path) -> bool {
        folder.is_dir() && !self.trees.iter().any(|tree| folder.starts_with(tree))
    }

    fn add_tree(&mut self, folder: PathBuf) -> Result<()> {
        if self.lacks(&folder) {
            let added = self.watcher.watch(&folder, RecursiveMode::Recursive);
            added.with_context(|| format!("cannot watch {}", folder.display()))?;
            self.trees.push(folder);
        }
        Ok(())
    }

    fn add_folder(&mut self, folder: PathBuf) -> Result<()> {
        if !self.folders.contains(&folder) && self.lacks(&folder) {
            let added = self.watcher.watch(&folder, RecursiveMode::NonRecursive);
            added.with_context(|| format!("cannot watch {}", folder.display()))?;
            self.folders.insert(folder);
        }
        Ok(())
    }

    /// Takes in the list of sources that cargo has written beside an executable.
    pub fn add_sources_of(&mut self, executable: &Path) -> Result<()> {
        let rule = std::fs::read_to_string(executable.with_extension("d")).unwrap_or_default();
        self.sources = prerequisites(&rule).iter().map(|path| real(path)).collect();
        self.sources.retain(|path| !path.starts_with(&self.target_folder));
        let folders: BTreeSet<PathBuf> = self.sources.iter().filter_map(|path| Some(path.parent()?.into())).collect();
        folders.into_iter().try_for_each(|folder| self.add_folder(folder))
    }

    pub fn changes(&mut self, event: &Event) -> Vec<Change> {
        // The compiler's own reading is an access. `touch` counts, and shows as a change of metadata.
        if matches!(event.kind, EventKind::Access(_)) {
            return Vec::new();
        }
        let has_arrived = matches!(event.kind, EventKind::Create(_) | EventKind::Modify(ModifyKind::Name(_)));
        if has_arrived && event.paths.contains(&self.assets) {
            self.trees.retain(|tree| *tree != self.assets);
            if let Err(error) = self.add_tree(self.assets.clone()) {
                console::warning(format_args!("{error:#}"));
            }
        }
        event.paths.iter().filter_map(|path| self.change_to(path)).collect()
    }

    fn change_to(&self, path: &Path) -> Option<Change> {
        let name = path.file_name()?.to_string_lossy();
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if self.sources.contains(path) {
            Some(Change::Source)
        } else if name.starts_with('.') || path.starts_with(&self.target_folder) {
            None
        } else if extension == "rs" || name == "Cargo.toml" {
            Some(Change::Source)
        } else if path.starts_with(&self.assets) {
            Some(if READ_ONCE.contains(&&*extension) { Change::Asset } else { Change::ReloadedAsset })
        } else {
            None
        }
    }
}

/// Of a rule in a makefile, in which a space within a path follows a backslash.
fn prerequisites(rule: &str) -> Vec<PathBuf> {
    let list = rule.split_once(": ").map_or("", |(_, list)| list).replace("\\ ", "\0");
    list.split_whitespace().map(|path| path.replace('\0', " ").into()).collect()
}

#[test]
fn paths_in_a_rule_may_have_spaces_and_drive_letters() {
    let rule = "C:\\My\\ Game\\target\\game.exe: C:\\My\\ Game\\src\\main.rs C:\\level.txt\r\n";
    assert_eq!(prerequisites(rule), ["C:\\My Game\\src\\main.rs", "C:\\level.txt"].map(PathBuf::from));
}

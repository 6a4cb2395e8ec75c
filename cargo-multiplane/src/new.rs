//! `cargo multiplane new`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use toml::{Table, Value};

use crate::console;
use crate::project::ENGINE;

/// Cargo cannot build a program of these names, or they would hide a crate that the game needs.
const TAKEN: [&str; 9] = [ENGINE, "alloc", "build", "core", "deps", "examples", "incremental", "std", "test"];

#[derive(clap::Args)]
pub struct Options {
    /// The folder to make. Its last part names the game
    name: PathBuf,
    /// The engine's repository [default: where this tool came from]
    #[arg(long, value_name = "URL")]
    git: Option<String>,
    /// The engine's folder
    #[arg(long, value_name = "DIR", conflicts_with = "git")]
    path: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<()> {
    let folder = std::path::absolute(&options.name)?;
    let name = package_name(&folder)?;
    let engine = Value::Table(engine_dependency(options)?);
    let is_new = fs::symlink_metadata(&folder).is_err();
    let is_empty = fs::read_dir(&folder).is_ok_and(|mut entries| entries.next().is_none());
    ensure!(is_new || is_empty, "{} already exists; choose another name", folder.display());

    let manifest = include_str!("../template/Cargo.toml.in").replace("@NAME@", name);
    let manifest = manifest.replace("@ENGINE@", &engine.to_string());
    let source = include_str!("../template/main.rs").replace("@NAME@", name);
    let files: [(&str, &[u8]); 4] = [
        ("Cargo.toml", manifest.as_bytes()),
        (".gitignore", b"/target\n"),
        ("src/main.rs", source.as_bytes()),
        ("assets/icon.png", include_bytes!("../assets/icon.png")),
    ];
    for (file, bytes) in files {
        let path = folder.join(file);
        let written = fs::create_dir_all(path.parent().unwrap_or(&folder)).and_then(|()| fs::write(&path, bytes));
        if written.is_err() && is_new {
            _ = fs::remove_dir_all(&folder);
        }
        written.with_context(|| format!("cannot write {}", path.display()))?;
    }
    console::status("Created", format_args!("{}. In that folder, run `cargo multiplane live`", options.name.display()));
    Ok(())
}

fn package_name(folder: &Path) -> Result<&str> {
    let name = folder.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let is_plain = name.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter));
    ensure!(
        is_plain && name.starts_with(|first: char| first.is_ascii_alphabetic()),
        "{name:?} cannot name a package: start with a letter, and use only a to z, digits, - and _"
    );
    ensure!(!TAKEN.contains(&name), "{name:?} cannot name a game: Rust or the engine uses that name");
    Ok(name)
}

fn table<const N: usize>(entries: [(&str, &str); N]) -> Table {
    entries.into_iter().map(|(key, value)| (key.into(), value.into())).collect()
}

fn engine_dependency(options: &Options) -> Result<Table> {
    if let Some(url) = &options.git {
        ensure!(url.contains("://"), "--git: cargo needs a URL such as https://…, ssh://… or file://…, not {url:?}");
        return Ok(table([("git", url)]));
    }
    if let Some(folder) = &options.path {
        return path_dependency(folder).context("--path");
    }
    if let Some(dependency) = installation_record().as_ref().and_then(git_dependency) {
        return Ok(dependency);
    }
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap_or(Path::new(""));
    path_dependency(checkout).context("the engine is not where this tool was built; give --git URL or --path DIR")
}

fn path_dependency(folder: &Path) -> Result<Table> {
    let folder = std::path::absolute(folder)?;
    let path = folder.join("Cargo.toml");
    let text = fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
    let manifest: Table = text.parse().with_context(|| path.display().to_string())?;
    if manifest.get("package").and_then(|package| package.get("name")?.as_str()) != Some(ENGINE) {
        bail!("{} is not the manifest of {ENGINE}", path.display());
    }
    Ok(table([("path", folder.to_str().context("the engine's path is not Unicode")?)]))
}

/// `cargo install` lists what it has installed beside the folder `bin`.
fn installation_record() -> Option<Table> {
    let path = std::env::current_exe().ok()?.parent()?.with_file_name(".crates.toml");
    fs::read_to_string(path).ok()?.parse().ok()
}

/// The record's keys are like `cargo-multiplane 0.1.0 (git+URL?branch=main#COMMIT)`.
fn git_dependency(record: &Table) -> Option<Table> {
    let key = record.get("v1")?.as_table()?.keys().find(|key| key.starts_with("cargo-multiplane "))?;
    let (url, commit) = key.split_once(" (git+")?.1.strip_suffix(')')?.rsplit_once('#')?;
    Some(table([("git", url.split('?').next()?), ("rev", commit)]))
}

//! Lays a game out as a static site, in the format that the engine's `web/bundle` describes.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use super::contents::{Contents, Entry};
use super::notices;
use crate::assets::AssetFile;
use crate::console;
use crate::project::{Project, folder_of};

pub const TRIPLE: &str = "wasm32-unknown-unknown";
const PROFILE: [&str; 6] =
    ["inherits='release'", "opt-level='z'", "lto=true", "codegen-units=1", "panic='abort'", "strip='debuginfo'"];
const ON_DEMAND: &str = "on-demand.txt";
/// Some hosts take no file over 25 MiB. A pack that is fetched for one of its files should not be much more than that file.
const PACK_BYTES: u64 = 16 << 20;
const ON_DEMAND_PACK_BYTES: u64 = 1 << 20;
const MOST_FILES_ON_ITCH: usize = 1000;

/// The profile `web` is tuned for size, unless the game's manifest has its own.
pub fn profile_arguments(project: &Project) -> Result<Vec<String>> {
    let path = project.metadata.workspace_root.join("Cargo.toml");
    let manifest: toml::Table = fs::read_to_string(&path)?.parse().with_context(|| path.to_string())?;
    let mut arguments = vec!["--profile=web".into()];
    if manifest.get("profile").and_then(|profiles| profiles.get("web")).is_none() {
        arguments.extend(PROFILE.map(|setting| format!("--config=profile.web.{setting}")));
    }
    Ok(arguments)
}

/// The program reads only what the crate of its own version writes.
pub fn check_wasm_bindgen(project: &Project) -> Result<()> {
    let wanted = project.dependency("wasm-bindgen").context("the game does not use wasm-bindgen")?.version.to_string();
    let remedy = format!("Run:\n    cargo install wasm-bindgen-cli --version {wanted}");
    let Ok(output) = Command::new("wasm-bindgen").arg("--version").output() else {
        bail!("wasm-bindgen is not installed. {remedy}");
    };
    let said = String::from_utf8_lossy(&output.stdout);
    let found = said.split_whitespace().nth(1).unwrap_or("of no known version");
    ensure!(found == wanted, "wasm-bindgen is {found}, but the game's Cargo.lock has {wanted}. {remedy}");
    Ok(())
}

pub fn lay_out(
    project: &Project,
    name: &str,
    wasm: &Path,
    assets: Vec<AssetFile>,
    notices: String,
) -> Result<Contents> {
    console::status("Binding", format_args!("{name} to JavaScript"));
    let bound = tempfile::tempdir()?;
    let mut command = Command::new("wasm-bindgen");
    command.args(["--target", "web", "--no-typescript", "--remove-name-section", "--out-name", "game", "--out-dir"]);
    let status = command.arg(bound.path()).arg(wasm).status().context("cannot run wasm-bindgen")?;
    ensure!(status.success(), "wasm-bindgen has failed, and nothing was packed");

    let mut site = Site::default();
    site.add("script", "js", fs::read(bound.path().join("game.js"))?);
    site.add("wasm", "wasm", fs::read(bound.path().join("game_bg.wasm"))?);
    // The JavaScript that a game or its crates bring along, which the script imports by these paths.
    if bound.path().join("snippets").is_dir() {
        for file in crate::assets::list(&bound.path().join("snippets")) {
            let file = file?;
            site.contents.insert(format!("snippets/{}", file.name), Entry::Bytes(fs::read(file.path)?));
        }
    }
    site.add_assets(assets)?;
    // The page is the engine's, since the two call each other.
    let page = folder_of(project.engine()?).join("web").join("index.html");
    let page = fs::read_to_string(&page).with_context(|| format!("cannot read {}", page.display()))?;
    let mut contents = site.finish(&page, name);
    contents.insert(notices::FILE.into(), Entry::Bytes(notices.into()));
    if contents.len() > MOST_FILES_ON_ITCH {
        console::warning(format_args!("itch.io takes {MOST_FILES_ON_ITCH} files, and there are {}", contents.len()));
    }
    Ok(contents)
}

#[derive(Default)]
struct Site {
    contents: Contents,
    /// Tells the page what to fetch.
    list: String,
}

impl Site {
    /// Names a file by its content, so that no cache can mix two builds. Returns its size and that name.
    fn publish(&mut self, extension: &str, bytes: Vec<u8>) -> String {
        let name = format!("game-{}-{}.{extension}", crc32fast::hash(&bytes), bytes.len());
        let line = format!("{} {name}", bytes.len());
        self.contents.insert(name, Entry::Bytes(bytes));
        line
    }

    fn add(&mut self, kind: &str, extension: &str, bytes: Vec<u8>) {
        let line = self.publish(extension, bytes);
        self.list += &format!("{kind} {line}\n");
    }

    /// Each file goes with the first line of the on-demand list that covers it.
    fn add_assets(&mut self, assets: Vec<AssetFile>) -> Result<()> {
        let list = assets.iter().find(|file| file.name == ON_DEMAND).map(|file| fs::read(&file.path)).transpose()?;
        let lines = on_demand_lines(&list.unwrap_or_default());
        let (mut at_start, mut on_demand) = (Vec::new(), Vec::from_iter(lines.iter().map(|_| Vec::new())));
        for file in assets {
            let name = file.name.to_lowercase();
            match lines.iter().position(|line| Path::new(&name).starts_with(line)) {
                Some(line) => on_demand[line].push(file),
                None => at_start.push(file),
            }
        }
        self.add_packs("pack", PACK_BYTES, &at_start)?;
        for (line, files) in lines.iter().zip(on_demand) {
            if files.is_empty() {
                console::warning(format_args!("{ON_DEMAND}: no file is left for \"{line}\""));
            }
            self.add_packs("later", ON_DEMAND_PACK_BYTES, &files)?;
        }
        Ok(())
    }

    fn add_packs(&mut self, kind: &str, most_bytes: u64, files: &[AssetFile]) -> Result<()> {
        let (mut pack, mut lines) = (Vec::new(), String::new());
        for (at, file) in files.iter().enumerate() {
            let bytes = fs::read(&file.path).with_context(|| format!("cannot read {}", file.path.display()))?;
            lines += &format!("file {} {}\n", bytes.len(), file.name);
            pack.extend(bytes);
            if files.get(at + 1).is_none_or(|next| pack.len() as u64 + next.size > most_bytes) {
                self.add(kind, "pack", std::mem::take(&mut pack));
                self.list += &std::mem::take(&mut lines);
            }
        }
        Ok(())
    }

    /// A title is the name of a cargo target, in which nothing is special to HTML.
    fn finish(mut self, page: &str, title: &str) -> Contents {
        let list = std::mem::take(&mut self.list);
        let list = self.publish("txt", list.into());
        let page = page.replace("@LIST@", &list).replace("<title>GAME", &format!("<title>{title}"));
        self.contents.insert("index.html".into(), Entry::Bytes(page.into()));
        self.contents
    }
}

/// In lower case, since the engine's names ignore it.
fn on_demand_lines(bytes: &[u8]) -> Vec<String> {
    let text = encoding_rs::UTF_8.decode(bytes).0.replace('\\', "/").to_lowercase();
    text.lines().map(|line| line.trim().trim_start_matches("./").to_owned()).filter(|line| !line.is_empty()).collect()
}

#[test]
fn assets_go_into_packs_by_when_they_are_wanted() -> Result<()> {
    let folder = tempfile::tempdir()?;
    fs::create_dir(folder.path().join("Late"))?;
    let big = "x".repeat(600_000);
    let files = [("a b.png", "AB"), ("Late/1", &big), ("Late/2", &big), ("Late/3", "3"), ("later.png", "L")];
    for (name, text) in files.into_iter().chain([(ON_DEMAND, "\u{feff}.\\late\\ \r\n\r\n")]) {
        fs::write(folder.path().join(name), text)?;
    }
    let mut site = Site::default();
    site.add_assets(crate::assets::list(folder.path()).collect::<Result<_>>()?)?;
    let lines: Vec<_> = site.list.lines().map(|line| line.split(" game-").next().unwrap()).collect();
    let at_start = ["pack 18", "file 2 a b.png", "file 1 later.png", "file 15 on-demand.txt"];
    let later = ["later 600000", "file 600000 Late/1", "later 600001", "file 600000 Late/2", "file 1 Late/3"];
    assert_eq!(lines, [&at_start[..], &later].concat());
    let first = site.list.split_whitespace().nth(2).unwrap();
    assert!(matches!(&site.contents[first], Entry::Bytes(bytes) if bytes.starts_with(b"ABL")));
    Ok(())
}

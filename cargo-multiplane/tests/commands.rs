//! The commands, on a game whose engine is a stand-in that builds at once. `end_to_end.rs` has the real one.

mod support;

use std::fs;
use std::path::Path;

use anyhow::Result;
use support::{Running, engine, eventually, fails, replace_in, succeeds, tool};

/// Obeys a file `order` in place of a player.
const GAME: &str = r#"
fn main() {
    let Some(session) = std::env::args().last().map(std::path::PathBuf::from).filter(|it| it.is_dir()) else {
        return println!("packed");
    };
    let has = |name| session.join(name).exists();
    println!("version 1, failure {}, hashes {}, {:?}", has("failure"), has("hashes"), std::env::args().nth(1));
    let _ = std::fs::read("needed").expect("it fails as it starts");
    ["recording", "hashes", "progress", "ready"].iter().for_each(|name| std::fs::write(session.join(name), "").unwrap());
    loop {
        if let Ok(status) = std::fs::read_to_string("order").unwrap_or_default().parse() {
            std::fs::remove_file("order").unwrap();
            std::process::exit(status);
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
}
"#;

fn write(folder: &Path, files: &[(&str, &str)]) -> Result<()> {
    for (name, text) in files {
        fs::create_dir_all(folder.join(name).parent().unwrap())?;
        fs::write(folder.join(name), text)?;
    }
    Ok(())
}

fn game() -> Result<tempfile::TempDir> {
    let folder = tempfile::Builder::new().prefix("a game é").tempdir()?;
    let package =
        |name: &str, rest: &str| format!("[package]\nname = '{name}'\nversion = '1.2.3'\nedition = '2024'\n{rest}");
    let needs = "[dependencies]\nmultiplane = { path = 'engine' }\n[dev-dependencies]\nunused = { path = 'unused' }";
    let engine =
        "license = 'MIT'\n[features]\ndefault = ['text']\ntext = []\n[dependencies]\nmixer = { path = '../mixer' }";
    write(
        folder.path(),
        &[
            ("Cargo.toml", &package("bees", &format!("[workspace]\n{needs}"))),
            ("src/main.rs", GAME),
            ("needed", ""),
            ("engine/Cargo.toml", &package("multiplane", engine)),
            ("engine/src/lib.rs", ""),
            ("engine/LICENSE-MIT", "The engine's own words"),
            ("engine/src/scene/visual/text/OFL.txt", "The font's own words"),
            ("mixer/Cargo.toml", &package("mixer", "license = 'MPL-2.0'\nrepository = 'https://example.com/mixer'")),
            ("mixer/src/lib.rs", ""),
            ("unused/Cargo.toml", &package("unused", "license = 'MIT'")),
            ("unused/src/lib.rs", ""),
            ("assets/levels/one.txt", "1"),
            ("assets/source/big.psd", ""),
            ("assets/.hidden", ""),
        ],
    )?;
    Ok(folder)
}

#[test]
fn new_takes_the_engine_from_where_it_is_told_or_else_from_where_the_tool_came() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let dependency = |name: &str| -> Result<toml::Value> {
        let manifest: toml::Table = fs::read_to_string(folder.path().join(name).join("Cargo.toml"))?.parse()?;
        assert!(name.ends_with(manifest["package"]["name"].as_str().unwrap()));
        Ok(manifest["dependencies"]["multiplane"].clone())
    };
    succeeds(tool(&folder).args(["new", "games/first"]))?;
    assert_eq!(dependency("games/first")?["path"].as_str(), engine().to_str());
    assert!(fs::read_to_string(folder.path().join("games/first/src/main.rs"))?.contains("App::new(\"first\")"));
    succeeds(tool(&folder).args(["new", "second", "--git", "file:///a \"b\""]))?;
    assert_eq!(dependency("second")?["git"].as_str(), Some("file:///a \"b\""));

    let record = "[v1]\n'cargo-multiplane 0.1.0 (git+https://example.com/m?branch=main#c0ffee)' = ['cargo-multiplane']";
    write(folder.path(), &[("root/.crates.toml", record), ("root/bin/.keep", "")])?;
    let installed = folder.path().join("root/bin").join(Path::new(support::TOOL).file_name().unwrap());
    // A copy that is still open in a child of another test could not be run.
    fs::hard_link(support::TOOL, &installed).or_else(|_| fs::copy(support::TOOL, &installed).map(drop))?;
    eventually("running the copy", || {
        succeeds(std::process::Command::new(&installed).current_dir(&folder).args(["new", "third"]))
    })?;
    assert_eq!(dependency("third")?.to_string(), r#"{ git = "https://example.com/m", rev = "c0ffee" }"#);
    Ok(())
}

#[test]
fn new_refuses_a_folder_that_is_in_use_a_bad_name_and_a_wrong_engine() -> Result<()> {
    let folder = game()?;
    assert!(fails(tool(&folder).args(["new", "engine"]))?.contains("already exists"));
    assert!(!folder.path().join("engine/src/main.rs").exists());
    for name in ["my game", "2048", "multiplane", "a\"b"] {
        assert!(fails(tool(&folder).args(["new", name]))?.contains(&format!("{name:?} cannot name")));
        assert!(!folder.path().join(name).exists());
    }
    assert!(fails(tool(&folder).args(["new", "other", "--path", "mixer"]))?.contains("not the manifest of multiplane"));
    assert!(!folder.path().join("other").exists());
    Ok(())
}

#[test]
#[cfg(target_os = "linux")]
fn pack_ships_the_program_its_assets_and_the_notices_that_it_owes() -> Result<()> {
    let folder = game()?;
    succeeds(tool(folder.path().join("src")).args(["pack", "--out", "../out"]))?;
    let mut zip = zip::ZipArchive::new(fs::File::open(folder.path().join("out/bees-linux.zip"))?)?;
    assert_eq!(zip.len(), 3);
    assert_eq!(zip.by_name("bees-linux/bees")?.unix_mode().map(|mode| mode & 0o777), Some(0o755));
    let packed = folder.path().join("out/bees-linux");
    assert_eq!(succeeds(&mut std::process::Command::new(packed.join("bees")))?, "packed\n");
    assert_eq!(fs::read_to_string(packed.join("assets/levels/one.txt"))?, "1");
    let notices = fs::read_to_string(packed.join("THIRD-PARTY-NOTICES.txt"))?;
    let source = "mixer 1.2.3: MPL-2.0\n    Its source code is available at https://example.com/mixer";
    for owed in ["The engine's own words", "The font's own words", "Mozilla Public License Version 2.0", source] {
        assert!(notices.contains(owed), "{owed}");
    }
    assert!(!notices.contains("unused") && !notices.contains("bees 1.2.3"));

    replace_in(folder.path().join("src/main.rs"), "fn main", "main")?;
    assert!(fails(tool(&folder).args(["pack", "--out", "out"]))?.contains("nothing was packed"));
    assert!(packed.join("bees").exists());
    Ok(())
}

#[test]
fn pack_names_what_is_missing_before_it_builds() -> Result<()> {
    let folder = game()?;
    let said = fails(tool(&folder).args(["pack", "--target", "sparc64-unknown-linux-gnu"]))?;
    assert!(said.contains("rustup target add sparc64-unknown-linux-gnu"), "{said}");
    replace_in(folder.path().join("mixer/Cargo.toml"), "'mixer'", "'wasm-bindgen'")?;
    replace_in(folder.path().join("engine/Cargo.toml"), "mixer =", "wasm-bindgen =")?;
    let said = fails(tool(&folder).args(["pack", "--web"]))?;
    assert!(said.contains("cargo install wasm-bindgen-cli --version 1.2.3"), "{said}");
    assert!(fails(tool(&folder).args(["pack", "--bin", "wasps"]))?.contains("no binary \"wasps\"; it has: bees"));
    assert!(fails(tool(&folder).args(["pack", "--out", "assets/out"]))?.contains("among the assets"));
    assert!(fails(tool(&folder).args(["pack", "--out", "needed/out"]))?.contains("needed is not a folder"));
    assert!(!folder.path().join("target/release").exists());
    Ok(())
}

#[test]
fn check_loads_all_that_the_examples_have() -> Result<()> {
    let said = succeeds(tool(engine()).args(["check", "assets"]))?;
    assert!(said.contains(" 0 failed") && !said.contains(": 0 loaded"), "{said}");
    Ok(())
}

#[test]
fn check_lists_each_file_that_fails_and_passes_over_the_games_own() -> Result<()> {
    let folder = game()?;
    let atlas = r#"{"frames": {"a": {"frame": {"x": 0, "y": 0, "w": 1, "h": 1}}}, "meta": {"image": "gone.png"}}"#;
    let broken = [("cut.png", ""), ("levels/cut.wgsl", "fn fragment("), ("cut.ttf", "?"), ("sheet.json", atlas)];
    let own = [("monsters.json", r#"{"skeleton": {"frames": 4, "bones": 206}}"#), ("source/cut.png", "")];
    write(&folder.path().join("assets"), &[&broken[..], &own].concat())?;
    write(folder.path(), &[("assets/good.svg", r#"<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"/>"#)])?;
    let said = fails(tool(&folder).args(["check", "assets"]))?;
    assert!(broken.iter().all(|(name, _)| said.lines().any(|line| line.starts_with(&format!("{name}: ")))), "{said}");
    assert!(said.contains("gone.png") && said.contains("1 loaded, 4 failed, 2 passed over"), "{said}");
    assert!(fails(tool(&folder).arg("check"))?.contains("good.svg: it needs multiplane's feature `svg`"));
    Ok(())
}

#[test]
fn view_sums_up_a_file_of_any_kind_or_says_why_it_cannot() -> Result<()> {
    let sound = fs::read_dir(engine().join("assets/sounds"))?.next().unwrap()?.path();
    let files = [("bee@2x.png", "image"), ("boss@2x.json", "atlas"), ("materials/shine.wgsl", "material")];
    for (file, kind) in files.into_iter().chain([(sound.to_str().unwrap(), "sound")]) {
        let said = succeeds(tool(engine().join("assets")).args(["view", file, "--headless", "--frames", "2"]))?;
        assert!(said.starts_with(&format!("{kind}: ")), "{said}");
    }
    assert!(fails(tool(engine()).args(["view", "gone.png", "--headless"]))?.contains("gone.png"));
    Ok(())
}

#[test]
fn live_restarts_the_game_for_each_good_build_and_each_failure() -> Result<()> {
    let folder = game()?;
    let (source, order) = (folder.path().join("src/main.rs"), |status| fs::write(folder.path().join("order"), status));
    let notice = || fs::read_to_string(folder.path().join("target/multiplane/live/bees/notice"));
    let mut live = Running::start(tool(&folder).args(["live", "--", "--debug"]))?;
    live.says("version 1, failure false, hashes false, Some(\"--debug\")")?;
    live.says("Playing")?;
    assert!(fails(tool(&folder).arg("live"))?.contains("already running bees"));

    replace_in(&source, "fn main() {", "fn main() { let _: u8 = true;")?;
    live.says("mismatched types")?;
    live.says("the old game is still running")?;
    eventually("the notice", || {
        anyhow::ensure!(notice()?.contains("main.rs:2: mismatched types: expected `u8`"));
        Ok(())
    })?;
    order("75")?;
    live.says("version 1, failure false, hashes true")?;

    fs::write(&source, GAME.replace("version 1", "version 2"))?;
    live.says("version 2, failure false, hashes false")?;
    live.says("Playing")?;
    assert_eq!(notice()?, "");
    order("101")?;
    live.says("version 2, failure true, hashes true")?;
    fs::write(folder.path().join("assets/levels/two.tmx"), "")?;
    live.says("version 2, failure false, hashes false")?;
    live.says("Playing")?;

    fs::remove_file(folder.path().join("needed"))?;
    order("1")?;
    live.says("the game has failed as it started")?;
    write(folder.path(), &[("needed", ""), ("assets/any.png", "")])?;
    live.says("Playing")?;
    fs::write(folder.path().join("engine/src/lib.rs"), "pub fn new() {}")?;
    live.says("Compiling multiplane")?;
    live.says("Playing")?;
    order("0")?;
    live.ends_well()
}

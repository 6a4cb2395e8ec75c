//! Installs the tool, and takes a new game outside the checkout from `new` to `pack`. `./dev test-tool` runs it.

#![cfg(target_os = "linux")]

mod support;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use support::{Running, command, engine, eventually, replace_in, succeeds};

struct User {
    home: PathBuf,
    game: PathBuf,
}

/// A folder that lasts until the next run of this test.
fn kept(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

impl User {
    fn cargo(&self, folder: &Path, arguments: &str) -> Result<Command> {
        eprintln!("cargo {arguments}");
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let installed = [self.home.join("tool/bin"), kept("tools/bin")];
        let path = std::env::join_paths(installed.into_iter().chain(std::env::split_paths(&inherited)))?;
        let mut cargo = command(env!("CARGO"), folder);
        cargo.env("PATH", path).env("CARGO_TARGET_DIR", kept("end-to-end")).env_remove("WAYLAND_DISPLAY");
        cargo.args(arguments.split(' '));
        Ok(cargo)
    }

    fn runs(&self, arguments: &str) -> Result<String> {
        succeeds(&mut self.cargo(&self.game, arguments)?)
    }
}

#[test]
#[ignore = "it builds the engine several times, and needs a display and the tools for the web"]
fn a_new_game_is_made_run_changed_live_and_packed() -> Result<()> {
    let home = tempfile::tempdir()?;
    let user = User { home: home.path().into(), game: home.path().join("honey-hunt") };
    let mut install = user.cargo(engine(), "install --debug --locked --path cargo-multiplane")?;
    let built = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("");
    succeeds(install.arg("--root").arg(user.home.join("tool")).arg("--target-dir").arg(built))?;
    succeeds(&mut user.cargo(&user.home, "multiplane new honey-hunt")?)?;

    assert!(user.runs("test")?.contains("1 passed"));
    assert!(!user.runs("run -- --frames 30")?.contains("warning"));
    assert!(user.runs("multiplane check")?.contains("1 loaded, 0 failed"));
    packs_for_the_desktop(&user)?;
    packs_for_the_web(&user)?;
    goes_live(&user)
}

fn packs_for_the_desktop(user: &User) -> Result<()> {
    user.runs("multiplane pack --out shipped")?;
    let elsewhere = tempfile::tempdir()?;
    zip::ZipArchive::new(fs::File::open(user.game.join("shipped/honey-hunt-linux.zip"))?)?.extract(&elsewhere)?;
    let packed = elsewhere.path().join("honey-hunt-linux");
    let picture = elsewhere.path().join("picture.png");
    succeeds(command(packed.join("honey-hunt"), "/").args(["--frames", "5", "--capture"]).arg(&picture))?;
    let [red, _, blue, _] = image::open(picture)?.into_rgba8().get_pixel(480, 204).0;
    assert!(red > 220 && blue < 80, "the honey is drawn from the packed assets");
    let notices = fs::read_to_string(packed.join("THIRD-PARTY-NOTICES.txt"))?;
    for owed in ["SIL OPEN FONT LICENSE", "Mozilla Public License", "\nsymphonia-core ", "\nwgpu ", "\nmultiplane "] {
        assert!(notices.contains(owed), "{owed}");
    }
    assert!(!notices.contains("\nsyn ") && !notices.contains("\nrapier2d "));
    Ok(())
}

fn packs_for_the_web(user: &User) -> Result<()> {
    let pack = "multiplane pack --web --out shipped";
    if let Err(refusal) = user.runs(pack) {
        // A new game may have a later wasm-bindgen than is installed, and the tool then says what to run.
        let refusal = refusal.to_string();
        let (_, remedy) = refusal.split_once("Run:\n    cargo ").context(refusal.clone())?;
        succeeds(user.cargo(&user.home, remedy.trim())?.args(["--debug", "--root"]).arg(kept("tools")))?;
        user.runs(pack)?;
    }
    let mut zip = zip::ZipArchive::new(fs::File::open(user.game.join("shipped/honey-hunt-web.zip"))?)?;
    assert!(std::io::read_to_string(zip.by_name("index.html")?)?.contains("<title>honey-hunt<"));

    let mut server = Running::start(&mut user.cargo(&user.game, "multiplane pack --serve --port 0")?)?;
    server.says("http://")?;
    let address = format!("http://{}", server.says(" until")?);
    assert!(address.starts_with("http://127.0.0.1:"));
    let picture = user.home.join("browser.png");
    let (script, modules) =
        (engine().join("tests/web/capture.mjs"), Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("web"));
    succeeds(Command::new("node").arg(script).arg(modules).arg(address).arg(&picture))?;
    let [red, _, blue, _] = image::open(picture)?.into_rgba8().get_pixel(480, 204).0;
    assert!(red > 220 && blue < 80, "the browser shows the honey");
    Ok(())
}

fn xdotool(arguments: &str) -> Result<String> {
    succeeds(Command::new("xdotool").args(arguments.split(' ')))
}

/// Returns the lines that the run has printed for its frames by then.
fn plays_again(live: &mut Running) -> Result<Vec<String>> {
    let printed = live.says("Playing")?;
    focus()?;
    Ok(last_run(&printed))
}

fn focus() -> Result<()> {
    eventually("the window", || xdotool("search --onlyvisible --name ^Live$ windowfocus --sync")).map(drop)
}

fn last_run(printed: &str) -> Vec<String> {
    let run = &printed[printed.rfind("frame 1 x").unwrap_or(0)..];
    run.lines().filter(|line| line.starts_with("frame ")).map(String::from).collect()
}

fn goes_live(user: &User) -> Result<()> {
    let source = user.game.join("src/main.rs");
    fs::copy(engine().join("tests/fixtures/live_game.rs"), &source)?;
    let mut live = Running::start(&mut user.cargo(&user.game, "multiplane live")?)?;
    plays_again(&mut live)?;
    xdotool("key Right")?;
    live.says("x 10 saved 1")?;
    xdotool("key Right")?;
    live.says("x 20 saved 2")?;

    replace_in(&source, "STEP: f32 = 10.0", "STEP: f32 = 25")?;
    live.says("mismatched types")?;
    live.says("the old game is still running")?;
    xdotool("key Right")?;
    live.says("x 30 saved 3")?;

    replace_in(&source, "STEP: f32 = 25", "STEP: f32 = 25.0")?;
    assert!(plays_again(&mut live)?.last().context("no frame was replayed")?.contains("x 75 saved 3"));
    xdotool("key Right")?;
    live.says("x 100 saved 4")?;

    xdotool("key p")?;
    let before = last_run(&live.says("the bear got in")?).pop().context("no frame came before the panic")?;
    let replayed = last_run(&live.says("paused before frame")?);
    assert_eq!(replayed.last(), Some(&before));
    xdotool("sleep 1")?;
    assert!(last_run(&live.unread()?).is_empty(), "it is paused");

    focus()?;
    xdotool("key F4")?;
    live.says(&replayed[replayed.len() - 2])?;
    xdotool("sleep 1")?;
    assert!(last_run(&live.unread()?).is_empty(), "it has stopped a frame sooner");
    focus()?;
    xdotool("key F6")?;
    live.says(&before)?;

    replace_in(&source, "std::env::var_os(\"MENDED\").is_none()", "false")?;
    assert_eq!(plays_again(&mut live)?, replayed, "it is still paused at the same moment");
    xdotool("key F5 sleep 0.5 key p n Right")?;
    live.says("x 125 saved 5")?;

    // The source is saved as it was.
    fs::write(&source, fs::read(&source)?)?;
    live.says("the game is not deterministic")?;
    plays_again(&mut live)?;
    xdotool("key q")?;
    live.ends_well()
}

//! The flags of a game, and what it says when it cannot start.

use std::process::Command;

use multiplane::prelude::*;

use crate::{Case, copy};

crate::cases![
    help_lists_the_flags,
    a_run_without_a_capture_needs_no_gpu,
    a_shipped_game_finds_the_assets_beside_it,
    what_is_missing_is_explained,
];
pub const DRAWING: &[Case] = &[("captures_are_written", captures_are_written)];

/// Whether it succeeded, and all that it printed.
fn outcome(command: &mut Command) -> GameResult<(bool, String)> {
    let output = command.output()?;
    Ok((output.status.success(), String::from_utf8([output.stdout, output.stderr].concat())?))
}

fn without_devices() -> Command {
    let mut command = copy("game");
    command.env("WGPU_BACKEND", "noop").env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

fn help_lists_the_flags() -> GameResult {
    let (succeeded, text) = outcome(without_devices().arg("--help"))?;
    assert!(succeeded && ["--headless", "--frames N", "--capture", "--debug"].iter().all(|flag| text.contains(flag)));
    Ok(())
}

fn a_run_without_a_capture_needs_no_gpu() -> GameResult {
    let (succeeded, text) = outcome(without_devices().args(["--headless", "--frames", "90"]))?;
    assert!(succeeded && text.contains("played 1.500 s"), "{text}");
    Ok(())
}

fn a_shipped_game_finds_the_assets_beside_it() -> GameResult {
    let (folder, executable) = (tempfile::tempdir()?, std::env::current_exe()?);
    let shipped = folder.path().join(executable.file_name().ok_or("no name")?);
    std::fs::copy(executable, &shipped)?;
    let mut command = Command::new(shipped);
    command
        .env(crate::ROLE, "game")
        .env_remove("CARGO_MANIFEST_DIR")
        .current_dir(std::env::temp_dir())
        .arg("--headless");
    let (succeeded, text) = outcome(&mut command)?;
    assert!(!succeeded && text.contains("cannot find \"bee.png\""), "{text}");
    std::fs::create_dir(folder.path().join("assets"))?;
    std::fs::write(folder.path().join("assets/bee.png"), include_bytes!("../../assets/bee@2x.png"))?;
    assert!(outcome(&mut command)?.0);
    Ok(())
}

fn what_is_missing_is_explained() -> GameResult {
    let folder = tempfile::tempdir()?;
    let capture =
        |name: &str| outcome(without_devices().args(["--headless", "--capture"]).arg(folder.path().join(name)));
    let mut cases =
        vec![(capture("a.png")?, "Install"), (capture("a.bmp")?, ".png or .gif"), (capture("no/a.png")?, "a.png: ")];
    if cfg!(target_os = "linux") {
        cases.push((outcome(&mut without_devices())?, "--headless"));
    }
    cases.into_iter().for_each(|((succeeded, text), advice)| assert!(!succeeded && text.contains(advice), "{text}"));
    assert_eq!(folder.path().read_dir()?.count(), 0, "nothing is left half-written");
    Ok(())
}

fn captures_are_written() -> GameResult {
    let folder = tempfile::tempdir()?;
    for name in ["last.png", "all.gif"] {
        let flags = ["--headless", "--frames", "30", "--size", "400x200", "--capture", name];
        assert!(outcome(copy("game").current_dir(folder.path()).args(flags))?.0);
    }
    let last = image::open(folder.path().join("last.png"))?.into_rgb8();
    assert_eq!((last.dimensions(), last[(10, 10)].0, last[(200, 100)].0), ((400, 200), [0, 0, 255], [255, 0, 0]));
    let all = gif::DecodeOptions::new().read_info(std::fs::File::open(folder.path().join("all.gif"))?)?;
    assert_eq!(all.into_iter().map(|frame| frame.unwrap().delay).sum::<u16>(), 50);
    Ok(())
}

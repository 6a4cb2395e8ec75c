//! `cargo multiplane`: starts, reloads, checks and packs games that are made with multiplane.

mod assets;
mod check;
mod console;
mod live;
mod new;
mod pack;
mod project;
#[allow(dead_code, reason = "the example has a `main` of its own")]
#[path = "../../examples/viewer/main.rs"]
mod viewer;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, anyhow};
use clap::Parser;

/// Starts, reloads, checks and packs games that are made with multiplane
#[derive(Parser)]
#[command(name = "cargo-multiplane", bin_name = "cargo multiplane", version)]
enum Command {
    /// Make a small playable game
    New(new::Options),
    /// Run the game, and be back at the same moment after each change to its code
    Live(live::Options),
    /// Make a folder and a zip to ship, for the desktop or the web
    Pack(pack::Options),
    /// Show an image, atlas, font, emitter, map, skeleton, sound or material
    View {
        file: PathBuf,
        /// A game's flags, such as `--headless --capture out.png`
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        flags: Vec<OsString>,
    },
    /// Load every file in `assets`, and list those that fail
    Check(check::Options),
}

fn main() -> ExitCode {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    // Cargo passes the name of the subcommand first.
    if arguments.get(1).is_some_and(|first| first == "multiplane") {
        arguments.remove(1);
    }
    match run(Command::parse_from(arguments)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            console::error(format_args!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command) -> Result<()> {
    match command {
        Command::New(options) => new::run(&options),
        Command::Live(options) => live::run(&options),
        Command::Pack(options) => pack::run(&options),
        Command::View { file, flags } => viewer::show(Some(file.into()), flags).map_err(|error| anyhow!("{error}")),
        Command::Check(options) => check::run(&options),
    }
}

#![allow(dead_code, reason = "each test program uses a part of it")]

use std::fs;
use std::path::Path;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

pub const TOOL: &str = env!("CARGO_BIN_EXE_cargo-multiplane");
/// Far longer than a slow machine needs for a rebuild.
const PATIENCE: Duration = Duration::from_secs(120);

pub fn engine() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// As a user would run it, with none of the settings of the build that is under test.
pub fn command(program: impl AsRef<std::ffi::OsStr>, folder: impl AsRef<Path>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder);
    for name in ["CARGO_TARGET_DIR", "CARGO_MANIFEST_DIR", "CARGO_INCREMENTAL", "CARGO_TERM_COLOR"] {
        command.env_remove(name);
    }
    command
}

/// As cargo runs it.
pub fn tool(folder: impl AsRef<Path>) -> Command {
    let mut tool = command(TOOL, folder);
    tool.arg("multiplane");
    tool
}

fn run(command: &mut Command, is_to_succeed: bool) -> Result<String> {
    let output = command.output()?;
    let said = String::from_utf8([output.stdout, output.stderr].concat())?;
    let is_as_expected = output.status.success() == is_to_succeed && !said.contains("panicked");
    ensure!(is_as_expected, "{command:?}: {}\n{said}", output.status);
    Ok(said)
}

/// Returns all that it has printed.
pub fn succeeds(command: &mut Command) -> Result<String> {
    run(command, true)
}

pub fn fails(command: &mut Command) -> Result<String> {
    run(command, false)
}

pub fn eventually<T>(what: &str, mut ask: impl FnMut() -> Result<T>) -> Result<T> {
    let start = Instant::now();
    loop {
        match ask() {
            Err(_) if start.elapsed() < PATIENCE => std::thread::sleep(Duration::from_millis(20)),
            answer => return answer.context(what.to_owned()),
        }
    }
}

pub fn replace_in(path: impl AsRef<Path>, old: &str, new: &str) -> Result<()> {
    let text = fs::read_to_string(&path)?;
    ensure!(text.contains(old), "there is no {old:?}");
    Ok(fs::write(path, text.replace(old, new))?)
}

/// A command that goes on, with what it and its children print.
pub struct Running {
    process: Child,
    log: tempfile::NamedTempFile,
    /// How many of its bytes have been waited for, or passed over.
    read: usize,
}

impl Running {
    pub fn start(command: &mut Command) -> Result<Self> {
        let log = tempfile::Builder::new().append(true).tempfile()?;
        let process = command.stdout(log.as_file().try_clone()?).stderr(log.as_file().try_clone()?).spawn()?;
        Ok(Self { process, log, read: 0 })
    }

    pub fn unread(&self) -> Result<String> {
        Ok(String::from_utf8_lossy(&fs::read(self.log.path())?[self.read..]).into())
    }

    /// Waits for some words, and returns what came between the last that were waited for and them.
    pub fn says(&mut self, words: &str) -> Result<String> {
        let before = eventually(words, || {
            let unread = self.unread()?;
            let end = unread.ceil_char_boundary(unread.len().saturating_sub(3000));
            Ok(unread.split_once(words).with_context(|| format!("it has last said:\n{}", &unread[end..]))?.0.to_owned())
        })?;
        self.read += before.len() + words.len();
        Ok(before)
    }

    pub fn ends_well(&mut self) -> Result<()> {
        let status = eventually("the end", || self.process.try_wait()?.context("it is still running"))?;
        ensure!(status.success(), "{status}\n{}", self.unread()?);
        Ok(())
    }
}

impl Drop for Running {
    /// Asked to end, the tool stops its game first.
    fn drop(&mut self) {
        if let Ok(None) = self.process.try_wait() {
            if Command::new("kill").arg(self.process.id().to_string()).status().is_err() {
                _ = self.process.kill();
            }
            _ = self.process.wait();
        }
    }
}

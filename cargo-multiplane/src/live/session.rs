//! The game's process, and the folder that it shares with the tool. The engine's `host/live/folder.rs` lists the files.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};

use anyhow::{Context, Result, bail};

use crate::project::Project;

/// The exit status with which a game asks to be run again.
pub const RUN_AGAIN: i32 = 75;

pub struct Session {
    folder: PathBuf,
    _lock: File,
    package_folder: PathBuf,
    flags: Vec<OsString>,
    /// A copy, so that cargo can replace its own while the game runs.
    executable: PathBuf,
    game: Option<Child>,
    /// Whether this run is to stop short of the last one's failure.
    is_recovering: bool,
    /// Whether the code or the assets have changed, so that the next run may rightly differ from the last.
    may_differ: bool,
}

impl Session {
    pub fn open(project: &Project, name: &str, flags: &[OsString]) -> Result<Self> {
        let folder = project.metadata.target_directory.as_std_path().join("multiplane").join("live").join(name);
        let lock = fs::create_dir_all(&folder).and_then(|()| File::create(folder.join("lock")));
        let lock = lock.with_context(|| format!("cannot write in {}", folder.display()))?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            bail!("`cargo multiplane live` is already running {name}");
        }
        let session = Self {
            folder,
            _lock: lock,
            package_folder: project.folder(),
            flags: flags.into(),
            executable: PathBuf::new(),
            game: None,
            is_recovering: false,
            may_differ: true,
        };
        session.remove(&["recording", "plan", "notice", "ready"])?;
        Ok(session)
    }

    fn remove(&self, names: &[&str]) -> Result<()> {
        for path in names.iter().map(|name| self.folder.join(name)) {
            match fs::remove_file(&path) {
                Err(error) if error.kind() != ErrorKind::NotFound => bail!("cannot remove {}: {error}", path.display()),
                _ => {}
            }
        }
        Ok(())
    }

    pub fn recording(&self) -> Option<PathBuf> {
        Some(self.folder.join("recording")).filter(|path| path.exists())
    }

    pub fn has_drawn(&self) -> bool {
        self.folder.join("ready").exists()
    }

    pub fn is_running(&self) -> bool {
        self.game.is_some()
    }

    pub fn note_changed_assets(&mut self) {
        self.may_differ = true;
    }

    /// Puts some text over the game's picture.
    pub fn show(&self, notice: &str) -> Result<()> {
        let path = self.folder.join("notice");
        fs::write(&path, notice).with_context(|| format!("cannot write {}", path.display()))
    }

    /// Stops the game, and starts a new build of it.
    pub fn replace_game(&mut self, built: &Path) -> Result<()> {
        self.stop();
        // Beside cargo's own, it finds the same libraries and assets.
        self.executable = built.with_extension(format!("live{}", std::env::consts::EXE_SUFFIX));
        if fs::read(&self.executable).ok() != Some(fs::read(built).with_context(|| built.display().to_string())?) {
            self.may_differ = true;
            // macOS remembers the signature of a file that is overwritten, and would refuse the new program.
            _ = fs::remove_file(&self.executable);
            fs::copy(built, &self.executable).with_context(|| format!("cannot write {}", self.executable.display()))?;
        }
        self.start()
    }

    /// The game itself knows which moment to go back to.
    pub fn start(&mut self) -> Result<()> {
        self.remove(&["failure", "cause"])?;
        self.is_recovering = false;
        self.spawn()
    }

    /// Returns false if the game has no frame to go back to, or has failed on its way back.
    pub fn start_before_failure(&mut self) -> Result<bool> {
        let is_hopeless = self.is_recovering && !self.has_drawn();
        if is_hopeless || fs::rename(self.folder.join("progress"), self.folder.join("failure")).is_err() {
            return Ok(false);
        }
        self.is_recovering = true;
        self.spawn().map(|()| true)
    }

    fn spawn(&mut self) -> Result<()> {
        self.remove(&["progress", "ready"])?;
        if std::mem::take(&mut self.may_differ) {
            self.remove(&["hashes"])?;
        }
        let mut command = Command::new(&self.executable);
        command.args(&self.flags).arg("--live").arg(&self.folder).env("CARGO_MANIFEST_DIR", &self.package_folder);
        self.game = Some(command.spawn().with_context(|| format!("cannot run {}", self.executable.display()))?);
        Ok(())
    }

    /// Tells, once, how the game has ended.
    pub fn poll(&mut self) -> Result<Option<ExitStatus>> {
        let Some(game) = &mut self.game else { return Ok(None) };
        let status = game.try_wait()?;
        if status.is_some() {
            self.game = None;
        }
        Ok(status)
    }

    /// The game is killed and not closed, since closing is an event, on which it might save.
    fn stop(&mut self) {
        if let Some(mut game) = self.game.take() {
            _ = game.kill();
            _ = game.wait();
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.stop();
    }
}

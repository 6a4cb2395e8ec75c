//! The entry point on Android, and what the activity gives a game. Not for games to name.

use std::ffi::CString;
use std::io::{ErrorKind, Read};
use std::path::PathBuf;
use std::sync::OnceLock;

pub use winit::platform::android::activity::AndroidApp;

use crate::assets::Package;
use crate::base::error::{Error, GameResult};
use crate::base::report::report;

static ACTIVITY: OnceLock<AndroidApp> = OnceLock::new();

/// What [`android_main!`](crate::android_main) calls.
pub fn start(activity: AndroidApp, main: fn() -> GameResult) {
    _ = ACTIVITY.set(activity);
    let result = main().inspect_err(|error| report(format_args!("{error:?}")));
    // Android would keep the process for the next start, and a process can have only one event loop.
    std::process::exit(result.is_err().into());
}

pub(super) fn activity() -> Result<AndroidApp, Error> {
    let cause = "on Android, a game is started by `multiplane::android_main!`";
    ACTIVITY.get().cloned().ok_or_else(|| Error::NoDisplay { cause: cause.into() })
}

/// It is private to the game, and goes when that is uninstalled.
pub(super) fn saves_folder() -> Option<PathBuf> {
    Some(ACTIVITY.get()?.internal_data_path()?.join("saves"))
}

/// The folder `assets` of the APK.
pub(super) struct Apk(pub AndroidApp);

impl Package for Apk {
    fn length(&self, name: &str) -> Option<u64> {
        Some(self.0.asset_manager().open(&CString::new(name).ok()?)?.length() as u64)
    }

    fn read(&self, name: &str) -> std::io::Result<Vec<u8>> {
        let mut file = self.0.asset_manager().open(&CString::new(name)?).ok_or(ErrorKind::NotFound)?;
        let mut bytes = Vec::with_capacity(file.length());
        file.read_to_end(&mut bytes).map(|_| bytes)
    }

    fn files_in(&self, folder: &str) -> Vec<String> {
        let files = CString::new(folder).ok().and_then(|folder| self.0.asset_manager().open_dir(&folder));
        files.into_iter().flatten().filter_map(|name| name.into_string().ok()).collect()
    }
}

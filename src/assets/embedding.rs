//! What [`embed!`](crate::embed) expands to. Not for games to name.

pub use include_dir::{self, include_dir as folder};

/// Puts a folder in the executable, as the files for [`Assets::mount_files`](crate::Assets::mount_files).
///
/// The path may start with `$CARGO_MANIFEST_DIR`. Cargo does not notice new files in the folder: a `build.rs` that
/// prints `cargo::rerun-if-changed=assets` makes it.
///
/// ```
/// # use multiplane::prelude::*;
/// # fn set_up(cx: &mut Context) {
/// cx.assets.mount_files(multiplane::embed!("$CARGO_MANIFEST_DIR/assets"));
/// # }
/// ```
#[macro_export]
macro_rules! embed {
    ($folder:tt) => {{
        use $crate::embedding::include_dir;
        static FOLDER: include_dir::Dir<'static> = $crate::embedding::folder!($folder);
        $crate::embedding::files(&FOLDER)
    }};
}

/// Every file under a folder.
pub fn files(top: &'static include_dir::Dir<'static>) -> Vec<(String, &'static [u8])> {
    let own = top.files().map(|file| (file.path().to_string_lossy().into_owned(), file.contents()));
    own.chain(top.dirs().flat_map(files)).collect()
}

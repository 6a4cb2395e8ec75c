//! What drives a game: a window, or a test that steps it by hand.

#[cfg(target_os = "android")]
pub mod android;
mod app;
mod flags;
pub(crate) mod headless;
mod live;
#[cfg(windows)]
mod message_box;
mod run;
#[cfg(target_arch = "wasm32")]
mod web;
mod window;

pub use app::App;

/// Makes a function the game's entry point on Android. On other systems it does nothing.
///
/// ```no_run
/// use multiplane::*;
///
/// android_main!(main);
///
/// fn main() -> GameResult {
///     App::new("Hello").run(|_| Ok(()))
/// }
/// ```
#[macro_export]
macro_rules! android_main {
    ($main:path) => {
        #[cfg(target_os = "android")]
        #[allow(unsafe_code)]
        #[unsafe(no_mangle)]
        fn android_main(activity: $crate::android::AndroidApp) {
            $crate::android::start(activity, $main)
        }
    };
}

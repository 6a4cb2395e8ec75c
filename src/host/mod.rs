//! What drives a game: a window, or a test that steps it by hand.

mod app;
mod flags;
pub(crate) mod headless;
mod run;
#[cfg(target_arch = "wasm32")]
mod web;
mod window;

pub use app::App;

//! What a text field needs of the system: an input method, a soft keyboard and the clipboard.

#[cfg(not(target_arch = "wasm32"))]
mod native;
#[cfg(target_arch = "wasm32")]
mod web;

#[cfg(not(target_arch = "wasm32"))]
pub(super) use native::TextEntry;
#[cfg(target_arch = "wasm32")]
pub(super) use web::TextEntry;

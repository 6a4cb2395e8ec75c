//! The debugger: its switches, its hold on time, and its overlay.

mod debugger;
mod debugging;
pub(super) mod overlay;

pub use debugger::Debugger;
pub(super) use debugging::Debugging;

//! The debugger: its switches, its hold on time, and its overlay.

mod debugger;
pub(super) mod overlay;
mod session;

pub use debugger::Debugger;
pub(super) use session::DebugSession;

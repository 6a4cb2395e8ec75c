//! The debugger: its switches, its hold on time, and its overlay.

mod debugger;
pub(crate) mod edits;
pub(super) mod overlay;
mod session;

pub use debugger::Debugger;
pub(super) use session::DebugSession;
pub(crate) use session::Supervision;

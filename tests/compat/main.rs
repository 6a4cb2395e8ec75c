//! What each release has promised: programs that were written against it, and data that it stored.
//!
//! A release's folder is never edited. If something here stops compiling or passing, the engine has broken a promise.

// A later compiler, or a later release, may find fault with old code that still works.
#[allow(warnings, clippy::all)]
#[rustfmt::skip]
mod v0_1;

#[allow(warnings, clippy::all)]
#[rustfmt::skip]
mod v0_1_1;

//! Numbers that tell one state of something from every other.

use std::sync::atomic::{AtomicU64, Ordering};

/// No two that are made are equal. They are only ever compared for that, so the order of making decides nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Serial(u64);

impl Serial {
    pub fn new() -> Self {
        static MADE: AtomicU64 = AtomicU64::new(0);
        Self(MADE.fetch_add(1, Ordering::Relaxed))
    }
}

impl Default for Serial {
    fn default() -> Self {
        Self::new()
    }
}

//! Which cells of a layer have changed, for what keeps something that it has worked out from them.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::IVec2;

use super::TileLayer;

/// How many changes are kept. A reader that is further behind starts again.
const KEPT: usize = 1024;

/// One state of a layer's cells, and of what is solid among them. A layer and its clone have the same until either is
/// changed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Revision {
    serial: u64,
    solid_by_default: bool,
}

#[derive(Clone)]
pub(super) struct Edits {
    serial: u64,
    /// The last cells to be set, each with the serial from before it.
    latest: VecDeque<(u64, IVec2)>,
}

/// Serials are only ever compared for equality, so the order in which they are taken decides nothing.
fn next_serial() -> u64 {
    static SERIALS: AtomicU64 = AtomicU64::new(0);
    SERIALS.fetch_add(1, Ordering::Relaxed)
}

impl Edits {
    pub fn new() -> Self {
        Self { serial: next_serial(), latest: VecDeque::new() }
    }

    pub fn note(&mut self, cell: IVec2) {
        if self.latest.len() == KEPT {
            self.latest.pop_front();
        }
        self.latest.push_back((std::mem::replace(&mut self.serial, next_serial()), cell));
    }
}

impl TileLayer {
    pub(crate) fn revision(&self) -> Revision {
        Revision { serial: self.edits.serial, solid_by_default: self.solid_by_default }
    }

    /// The cells that have been set since a revision, if that is one of this layer's, and not too long ago.
    pub(crate) fn changes_since(&self, revision: Revision) -> Option<impl Iterator<Item = IVec2>> {
        let Edits { serial, latest } = &self.edits;
        let first = match revision.serial == *serial {
            true => latest.len(),
            false => latest.iter().rposition(|&(before, _)| before == revision.serial)?,
        };
        (revision.solid_by_default == self.solid_by_default).then(|| latest.range(first..).map(|&(_, cell)| cell))
    }
}

//! Which cells of a layer have changed, for what keeps something that it has worked out from them.

use std::collections::VecDeque;

use glam::IVec2;

use super::TileLayer;
use crate::base::serial::Serial;

/// How many changes are kept. A reader that is further behind starts again.
const KEPT: usize = 1024;

/// One state of a layer's cells, and of what is solid among them. A layer and its clone have the same until either is
/// changed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Revision {
    serial: Serial,
    solid_by_default: bool,
}

#[derive(Clone)]
pub(super) struct Edits {
    serial: Serial,
    /// The last cells to be set, each with the serial from before it.
    latest: VecDeque<(Serial, IVec2)>,
}

impl Edits {
    pub fn new() -> Self {
        Self { serial: Serial::new(), latest: VecDeque::new() }
    }

    pub fn note(&mut self, cell: IVec2) {
        if self.latest.len() == KEPT {
            self.latest.pop_front();
        }
        self.latest.push_back((std::mem::take(&mut self.serial), cell));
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

//! Instances that are set aside as they are drawn, to be added to the list in another order or in a later frame.

use std::ops::Range;

use super::{Instance, Run};
use crate::base::prefetch;

#[derive(Default)]
pub(crate) struct Recording {
    pub(super) instances: Vec<Instance>,
    /// They cover the instances, in order, and are good only in the frame of the last recording.
    pub(super) runs: Vec<Run>,
    /// As a list's.
    pub(super) has_figures: bool,
}

impl Recording {
    pub fn len(&self) -> usize {
        self.instances.len()
    }

    /// Empties it, and makes room for about so many.
    pub fn reset(&mut self, room: usize) {
        self.instances.clear();
        if self.instances.capacity() < room {
            self.instances.reserve_exact(room + room / 16);
        }
        self.has_figures = false;
    }

    #[inline(always)]
    pub fn prefetch(&self, stretch: Range<u32>) {
        [stretch.start, stretch.start + 1, stretch.end]
            .into_iter()
            .for_each(|at| prefetch::item(&self.instances, at as usize));
    }

    /// The run that has an instance.
    pub(super) fn run_of(&self, instance: u32) -> &Run {
        &self.runs[self.runs.partition_point(|run| run.instances.end <= instance)]
    }

    #[inline(always)]
    pub(super) fn get(&self, range: Range<u32>) -> &[Instance] {
        &self.instances[range.start as usize..range.end as usize]
    }
}

/// How far drawing has got.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    /// The place of the next instance.
    pub instance: u32,
    /// It rises with whatever ties instances to their frame.
    pub(super) ties: u32,
}

//! Instances that are set aside as they are drawn, to be added to the list in another order or in a later frame.

use std::ops::Range;

use super::{Instance, Run};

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
            self.instances.reserve_exact(room + room / 8);
        }
        self.has_figures = false;
    }

    /// Brings stretches that are scattered into the cache. Read side by side, their misses overlap.
    #[inline]
    pub fn fetch(&self, stretches: impl Iterator<Item = Range<u32>>) {
        let peek =
            |at: u32| self.instances.get(at as usize).map_or(0, |instance| instance.page ^ instance.edges[0].to_bits());
        std::hint::black_box(
            stretches.fold(0, |all, Range { start, end }| all ^ peek(start) ^ peek(end.wrapping_sub(1))),
        );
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

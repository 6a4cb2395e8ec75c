//! Turns a list aside into a [`Recording`], and copies from one with the runs that it was drawn in.

use std::mem::{replace, swap, take};
use std::ops::Range;

use super::DrawList;
use crate::draw::{Blend, InstanceStream, Recording, Run};

/// What a list had before it began on a recording.
pub(in crate::draw) struct SetAside {
    instances: InstanceStream,
    current: Run,
    first_run: usize,
    has_figures: bool,
}

impl DrawList {
    fn first_open_run(&mut self) -> &mut usize {
        &mut self.open_passes.last_mut().expect("a pass is open").runs.start
    }

    pub(in crate::draw) fn begin_recording(&mut self, recording: &mut Recording) -> SetAside {
        self.end_run();
        self.has_earlier_instances |= !recording.instances.is_empty();
        let stream = InstanceStream { kept: take(&mut recording.instances), ..InstanceStream::default() };
        // What it has already is the start of its first run.
        let current = Run { instances: 0..0, blend: Blend::Normal, ..self.current.clone() };
        recording.runs.clear();
        swap(&mut self.open_runs, &mut recording.runs);
        SetAside {
            instances: replace(&mut self.instances, stream),
            current: replace(&mut self.current, current),
            first_run: take(self.first_open_run()),
            has_figures: replace(&mut self.has_figures, recording.has_figures),
        }
    }

    pub(in crate::draw) fn end_recording(&mut self, recording: &mut Recording, aside: SetAside) {
        self.end_run();
        swap(&mut self.open_runs, &mut recording.runs);
        recording.instances = replace(&mut self.instances, aside.instances).kept;
        recording.has_figures = self.has_figures;
        self.has_figures |= aside.has_figures;
        self.current = aside.current;
        *self.first_open_run() = aside.first_run;
    }

    #[inline]
    pub(in crate::draw) fn replay(&mut self, recording: &Recording, stretches: impl Iterator<Item = Range<u32>>) {
        let (shading, mut run) = (self.current.shading.clone(), 0..0);
        for Range { mut start, end } in stretches {
            while start < end {
                if !run.contains(&start) {
                    run = self.resume(recording.run_of(start));
                }
                let next = end.min(run.end);
                self.instances.extend(recording.get(replace(&mut start, next)..next));
            }
        }
        self.set_shading(shading);
    }

    /// Goes on as a recorded run did, and returns its instances.
    #[inline(never)]
    fn resume(&mut self, run: &Run) -> Range<u32> {
        self.end_run();
        self.current = Run { instances: self.current.instances.clone(), clip: self.current.clip, ..run.clone() };
        run.instances.clone()
    }
}

//! The draw list: one frame as a list of passes.
//!
//! A pass clears a target and draws runs of instances on it. It is listed when it closes, so a pass whose picture
//! another reads comes first, and the screen's comes last. Positions are physical pixels of the screen, from its
//! top-left corner with y down, whatever the target: a pass says which of them its target covers.

use std::ops::Range;

use glam::{IVec2, UVec2, Vec2, Vec4};

use super::{Blend, Clipping, DrawStyle, Instance, InstanceStream, MOST_QUADS, Region};

/// Names an offscreen target within one frame. The renderer finds a texture for it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TargetId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Target {
    Screen,
    Offscreen(TargetId),
}

#[derive(Clone, Debug)]
pub(crate) struct Pass {
    pub target: Target,
    /// The pixels that the target stands for. Its top-left pixel is the region's.
    pub region: Region,
    /// Premultiplied, as everything on a target is.
    pub clear: Vec4,
    /// Places in the list's `runs`.
    pub runs: Range<usize>,
}

/// Instances that are one draw call.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub instances: Range<u32>,
    /// Never `Additive`.
    pub blend: Blend,
    /// A place in the list's `clips`.
    pub clip: u32,
    /// What those of its instances show that are not of the atlas.
    pub reads: Option<TargetId>,
}

impl Run {
    fn goes_on_with(&self, next: &Self) -> bool {
        let reads_agree = self.reads.is_none() || next.reads.is_none() || self.reads == next.reads;
        self.instances.end == next.instances.start && self.blend == next.blend && self.clip == next.clip && reads_agree
    }
}

pub(crate) struct DrawList {
    /// Counts the lists that have been made.
    pub frame: u64,
    /// Of the screen.
    pub size: UVec2,
    pub instances: InstanceStream,
    pub clips: Vec<Clipping>,
    /// The passes that have closed, and their runs.
    pub passes: Vec<Pass>,
    pub runs: Vec<Run>,
    /// The passes that are open, the innermost last. The `runs` of each start at a place in `open_runs`.
    open_passes: Vec<Pass>,
    open_runs: Vec<Run>,
    /// The run that is being added to. Its end is that of the stream.
    current: Run,
    targets: u32,
}

impl DrawList {
    pub fn new() -> Self {
        Self {
            frame: 0,
            size: UVec2::ZERO,
            instances: InstanceStream::default(),
            clips: Vec::new(),
            passes: Vec::new(),
            runs: Vec::new(),
            open_passes: Vec::new(),
            open_runs: Vec::new(),
            current: Run { instances: 0..0, blend: Blend::Normal, clip: 0, reads: None },
            targets: 0,
        }
    }

    /// Empties the list, and opens the screen's pass.
    pub fn begin(&mut self, size: UVec2) {
        self.frame += 1;
        self.size = size;
        self.instances.clear();
        self.clips.clear();
        self.passes.clear();
        self.runs.clear();
        self.open_passes.clear();
        self.open_runs.clear();
        self.current = Run { instances: 0..0, blend: Blend::Normal, clip: 0, reads: None };
        self.targets = 0;
        self.open_pass(Target::Screen, Region::of_size(size), Vec4::W);
    }

    /// Closes the screen's pass, and drops the instances that are past the budget.
    pub fn finish(&mut self) {
        self.close_pass();
        debug_assert!(self.open_passes.is_empty());
        if self.instances.len() as usize > MOST_QUADS {
            self.instances.kept.truncate(MOST_QUADS - self.instances.sent as usize);
            for Run { instances, .. } in &mut self.runs {
                *instances = instances.start.min(MOST_QUADS as u32)..instances.end.min(MOST_QUADS as u32);
            }
        }
    }

    pub fn new_target(&mut self) -> TargetId {
        self.targets += 1;
        TargetId(self.targets - 1)
    }

    /// What is added from now on goes on another target, until [`close_pass`](Self::close_pass).
    pub fn open_pass(&mut self, target: Target, region: Region, clear: Vec4) {
        self.end_run();
        let first = self.open_runs.len();
        self.open_passes.push(Pass { target, region, clear, runs: first..first });
    }

    pub fn close_pass(&mut self) {
        self.end_run();
        let Some(mut pass) = self.open_passes.pop() else { return };
        let first = self.runs.len();
        self.runs.extend(self.open_runs.drain(pass.runs.start..));
        pass.runs = first..self.runs.len();
        self.passes.push(pass);
    }

    /// The innermost open pass, if nothing has been drawn in it.
    pub fn blank_pass(&mut self) -> Option<&mut Pass> {
        self.end_run();
        self.open_passes.last_mut().filter(|pass| pass.runs.start == self.open_runs.len())
    }

    /// Adds a clip, and makes it that of what is added from now on.
    pub fn add_clip(&mut self, clip: Clipping) {
        self.clips.push(clip);
        self.set_clip(self.clips.len() as u32 - 1);
    }

    pub fn clip(&self) -> u32 {
        self.current.clip
    }

    pub fn set_clip(&mut self, clip: u32) {
        self.end_run();
        self.current.clip = clip;
    }

    #[inline(always)]
    pub fn set_blend(&mut self, blend: Blend) {
        if self.current.blend != blend {
            self.end_run();
            self.current.blend = blend;
        }
    }

    #[inline(always)]
    pub fn push(&mut self, instance: Instance, blend: Blend) {
        self.set_blend(blend);
        self.instances.kept.push(instance);
    }

    /// Lays a part of a target's picture, from some pixel of that target, over a region. This starts no new run, unless
    /// the run already reads another target.
    pub fn push_from_target(&mut self, target: TargetId, source: IVec2, region: Region, opacity: f32) {
        self.set_blend(Blend::Normal);
        if self.current.reads.is_some_and(|other| other != target) {
            self.end_run();
        }
        self.current.reads = Some(target);
        let Vec2 { x: width, y: height } = region.size.as_vec2();
        let [first, last] = [source, source + region.size.as_ivec2()].map(|pixel| pixel.as_u16vec2());
        self.instances.kept.push(Instance {
            edges: [width, 0.0, 0.0, height],
            corner: region.corner.as_vec2(),
            area: [first.x, first.y, last.x, last.y],
            color: DrawStyle::new(Vec4::ONE.with_w(opacity), Blend::Normal).color,
            page: Instance::FROM_TARGET,
        });
    }

    /// Hands the current run to the open pass, and starts another like it.
    #[inline(never)]
    fn end_run(&mut self) {
        let end = self.instances.len();
        let next = Run { instances: end..end, reads: None, ..self.current };
        let mut run = std::mem::replace(&mut self.current, next);
        run.instances.end = end;
        let first = self.open_passes.last().map_or(0, |pass| pass.runs.start);
        match self.open_runs[first..].last_mut() {
            _ if run.instances.is_empty() => {}
            Some(last) if last.goes_on_with(&run) => {
                last.instances.end = end;
                last.reads = last.reads.or(run.reads);
            }
            _ => self.open_runs.push(run),
        }
    }

    /// How many runs there are so far.
    pub fn draw_calls(&mut self) -> usize {
        self.end_run();
        self.runs.iter().chain(&self.open_runs).filter(|run| !run.instances.is_empty()).count()
    }
}

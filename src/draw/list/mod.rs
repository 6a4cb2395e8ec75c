//! The draw list: one frame as a list of passes.
//!
//! A pass clears a target and draws runs of instances on it. It is listed when it closes, so a pass whose picture
//! another reads comes first, and the screen's comes last. Positions are physical pixels of the screen, from its
//! top-left corner with y down, whatever the target: a pass says which of them its target covers.

mod recordings;

use std::rc::Rc;

use glam::{IVec2, UVec2, Vec2, Vec4};

use super::plan::TargetPlan;
use super::records::Records;
use super::{
    Blend, Clipping, DrawStyle, Instance, InstanceStream, MOST_LEVELS, MOST_PASSES, MOST_QUADS, Pass, PassKind,
    Program, Region, Run, Shading, Target, TargetId,
};
use crate::base::geometry::Rect;

/// The most pixels, which is 512 MiB, of the pictures of groups and lights that wait to be laid down.
const MOST_WAITING_PIXELS: u64 = 1 << 27;

pub(crate) struct DrawList {
    /// Counts the lists that have been made.
    pub frame: u64,
    /// Counts the pictures that have been asked for, those for which a list was used again included.
    pub pictures: u64,
    /// Of the screen.
    pub size: UVec2,
    /// The longest side that a target may have.
    pub max_side: u32,
    /// The seconds of each [`Clock`](super::Clock). They go on while a list is drawn again.
    pub clocks: [f32; 3],
    pub instances: InstanceStream,
    pub records: Records,
    pub clips: Vec<Clipping>,
    /// The passes that have closed, and their runs.
    pub passes: Vec<Pass>,
    pub runs: Vec<Run>,
    pub plan: TargetPlan,
    /// Whether something has been drawn plain, or less than was asked, to stay within the limits.
    pub is_over_budget: bool,
    /// Whether any instance is [rounded](Instance::ROUNDED) or [sharpened](Instance::SHARPENED).
    pub has_figures: bool,
    /// Whether a stand-in may be drawn for what would take too long, and whether one has been.
    pub allows_drafts: bool,
    pub(super) has_drafts: bool,
    /// Whether some instances were made in an earlier frame.
    pub(super) has_earlier_instances: bool,
    /// It rises whenever an instance comes to depend on its run, or on its being a draft.
    pub(super) ties: u32,
    /// The passes that are open, the innermost last. The `runs` of each start at a place in `open_runs`.
    open_passes: Vec<Pass>,
    open_runs: Vec<Run>,
    /// The run that is being added to. Its end is that of the stream.
    current: Run,
    targets: u32,
    /// Passes that are still to come, and have been allowed for.
    pub(super) promised_passes: usize,
    pub(super) waiting_pixels: u64,
}

impl DrawList {
    pub fn new() -> Self {
        Self {
            frame: 0,
            pictures: 0,
            size: UVec2::ZERO,
            max_side: 8192,
            clocks: [0.0; 3],
            instances: InstanceStream::default(),
            records: Records::default(),
            clips: Vec::new(),
            passes: Vec::new(),
            runs: Vec::new(),
            plan: TargetPlan::default(),
            is_over_budget: false,
            has_figures: false,
            allows_drafts: true,
            has_drafts: false,
            has_earlier_instances: false,
            ties: 0,
            open_passes: Vec::new(),
            open_runs: Vec::new(),
            current: Run::default(),
            targets: 0,
            promised_passes: 0,
            waiting_pixels: 0,
        }
    }

    /// Empties the list, and opens the screen's pass.
    pub fn begin(&mut self, size: UVec2) {
        self.frame += 1;
        self.size = size;
        self.instances.clear();
        self.records.clear();
        self.clips.clear();
        self.passes.clear();
        self.runs.clear();
        self.is_over_budget = false;
        self.has_figures = false;
        self.has_drafts = false;
        self.has_earlier_instances = false;
        self.open_passes.clear();
        self.open_runs.clear();
        self.current = Run::default();
        self.targets = 0;
        self.waiting_pixels = 0;
        self.open_pass(Pass::new(Target::Screen, PassKind::Screen, Region::of_size(size), Vec4::W));
    }

    /// Closes the screen's pass, puts the passes in order, and drops the instances that are past the budget.
    pub fn finish(&mut self) {
        self.close_pass();
        debug_assert!(self.open_passes.is_empty() && self.promised_passes == 0 && self.instances.holds == 0);
        if self.instances.len() as usize > MOST_QUADS {
            self.instances.kept.truncate(MOST_QUADS - self.instances.sent as usize);
            for Run { instances, .. } in &mut self.runs {
                *instances = instances.start.min(MOST_QUADS as u32)..instances.end.min(MOST_QUADS as u32);
            }
        }
        self.passes.iter_mut().enumerate().for_each(|(place, pass)| pass.order.1 = place);
        self.passes.sort_unstable_by_key(|pass| pass.order);
        self.plan.prune(&mut self.passes, &self.runs, self.targets as usize);
        self.plan_targets();
    }

    pub(super) fn plan_targets(&mut self) {
        self.plan.assign(&self.passes, &self.runs, self.targets as usize, self.max_side);
    }

    /// Whether drawing it again would show the same, and do no harm.
    pub fn can_be_reused(&self) -> bool {
        let mut programs = self.runs.iter().filter_map(|run| run.shading.program.as_ref());
        !self.has_drafts
            && self.passes.iter().all(|pass| pass.canvas.is_none())
            && !programs.any(|program| program.is_outdated())
    }

    pub fn new_target(&mut self) -> TargetId {
        self.targets += 1;
        TargetId(self.targets - 1)
    }

    /// Whether so many more passes keep within the limits. If not, that is noted.
    pub(super) fn has_room_for(&mut self, passes: usize) -> bool {
        let has_room = self.pass_count() + self.promised_passes + passes <= MOST_PASSES
            && self.waiting_pixels < MOST_WAITING_PIXELS;
        self.is_over_budget |= !has_room;
        has_room
    }

    /// The same for a group inside those that are open.
    pub(super) fn has_room_for_group(&mut self) -> bool {
        self.is_over_budget |= self.instances.holds >= MOST_LEVELS;
        self.instances.holds < MOST_LEVELS && self.has_room_for(1)
    }

    pub(super) fn pass_count(&self) -> usize {
        self.passes.len() + self.open_passes.len()
    }

    /// What is added from now on goes on another target, until [`close_pass`](Self::close_pass).
    pub fn open_pass(&mut self, pass: Pass) {
        self.end_run();
        let first = self.open_runs.len();
        self.open_passes.push(Pass { runs: first..first, ..pass });
    }

    /// Opens a pass on a new target, with a clip of its whole region.
    pub(super) fn open_offscreen(&mut self, kind: PassKind, region: Region, clear: Vec4) -> TargetId {
        let target = self.new_target();
        self.open_pass(Pass::new(Target::Offscreen(target), kind, region, clear));
        self.add_clip(Clipping::to(region));
        target
    }

    pub fn close_pass(&mut self) -> &mut Pass {
        self.end_run();
        let mut pass = self.open_passes.pop().expect("a pass is open");
        let first = self.runs.len();
        self.runs.extend(self.open_runs.drain(pass.runs.start..));
        pass.runs = first..self.runs.len();
        let place = self.passes.len();
        self.passes.push(pass);
        &mut self.passes[place]
    }

    /// Has the passes from some place on drawn before all of a higher rank.
    pub(super) fn rank_passes(&mut self, first: usize, rank: u64) {
        self.passes[first..].iter_mut().for_each(|pass| pass.order.0 = rank);
    }

    /// The rectangle around what the last pass to close has drawn, or enough of it to cover a region. The instances
    /// must have been held.
    pub(super) fn bounds_of_last_pass(&self, enough: Option<Region>) -> Rect {
        let mut bounds = Rect::EMPTY;
        for run in self.passes.last().into_iter().flat_map(|pass| &self.runs[pass.runs.clone()]) {
            let [start, end] = [run.instances.start, run.instances.end].map(|at| (at - self.instances.sent) as usize);
            for some in self.instances.kept[start..end].chunks(64) {
                bounds = some.iter().map(Instance::bounds).fold(bounds, Rect::union);
                if enough.is_some_and(|region| region.intersection(Region::around(bounds)) == region) {
                    return bounds;
                }
            }
        }
        bounds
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

    /// What the present clip leaves.
    pub fn region(&self) -> Region {
        self.clips[self.current.clip as usize].region
    }

    pub fn set_clip(&mut self, clip: u32) {
        self.end_run();
        self.current.clip = clip;
    }

    #[inline(always)]
    pub(super) fn blend(&self) -> Blend {
        self.current.blend
    }

    #[inline(always)]
    pub fn set_blend(&mut self, blend: Blend) {
        if self.current.blend != blend {
            self.end_run();
            self.current.blend = blend;
        }
    }

    pub(super) fn set_shading(&mut self, shading: Shading) {
        self.end_run();
        self.current.shading = shading;
    }

    /// Readies the run for instances that have records, and some shader.
    #[inline(always)]
    pub(super) fn paint_with(&mut self, program: Option<&Rc<Program>>) {
        let shading = &self.current.shading;
        if !(shading.is_painted && shading.has_program(program)) {
            self.set_shading(Shading { is_painted: true, program: program.cloned(), second: shading.second });
        }
    }

    /// Readies the run for instances that have records, with the shader that it has.
    pub(super) fn allow_records(&mut self) {
        self.current.shading.is_painted = true;
    }

    /// Makes the run read a target. This starts no new run, unless it already reads another.
    pub(super) fn read(&mut self, target: TargetId) {
        if self.current.reads.is_some_and(|other| other != target) {
            self.end_run();
        }
        self.current.reads = Some(target);
        self.ties = self.ties.wrapping_add(1);
    }

    #[inline(always)]
    pub fn push(&mut self, instance: Instance, blend: Blend) {
        self.set_blend(blend);
        self.instances.kept.push(instance);
    }

    /// Lays a part of a target's picture, from some pixel of that target, over a region. `paint` is in its place.
    pub(super) fn push_from_target(
        &mut self,
        target: TargetId,
        source: IVec2,
        region: Region,
        style: DrawStyle,
        paint: u32,
    ) {
        self.set_blend(style.blend);
        self.read(target);
        let Vec2 { x: width, y: height } = region.size.as_vec2();
        let [first, last] = [source, source + region.size.as_ivec2()].map(|pixel| pixel.as_u16vec2());
        self.instances.kept.push(Instance {
            edges: [width, 0.0, 0.0, height],
            corner: region.corner.as_vec2(),
            area: [first.x, first.y, last.x, last.y],
            color: style.color,
            page: Instance::FROM_TARGET | paint,
        });
    }

    /// Hands the current run to the open pass, and starts another like it.
    #[inline(never)]
    fn end_run(&mut self) {
        self.ties = self.ties.wrapping_add(1);
        let end = self.instances.len();
        self.current.instances.end = end;
        let first = self.open_passes.last().map_or(0, |pass| pass.runs.start);
        let last = self.open_runs[first..].last_mut();
        if !self.current.instances.is_empty() && !last.is_some_and(|last| last.absorb(&self.current)) {
            self.open_runs.push(self.current.clone());
        }
        self.current.instances.start = end;
        self.current.reads = None;
    }

    /// How many runs there are so far.
    pub fn draw_calls(&mut self) -> usize {
        self.end_run();
        let closed = self.passes.iter().flat_map(|pass| &self.runs[pass.runs.clone()]);
        closed.chain(&self.open_runs).filter(|run| !run.instances.is_empty()).count()
    }
}

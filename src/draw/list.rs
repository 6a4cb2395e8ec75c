//! The draw list: one frame as plain data, with no trace of the scene or of the GPU.
//!
//! Positions are physical pixels of the target, from its top-left corner, y down.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};

use crate::base::geometry::Rect;

/// How a picture combines with what is behind it. Blending is in gamma space, as in art tools.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blend {
    /// Covers it.
    #[default]
    Normal,
    /// Adds light to it, for glows and fire. Shares a draw call with `Normal`.
    Additive,
    /// Darkens it, for shadows.
    Multiply,
    /// Lightens it, more gently than `Additive`.
    Screen,
}

/// The most instances in a frame. They fill most of the largest buffer that WebGL2 promises.
pub(crate) const MOST_QUADS: usize = 6_000_000;

/// One textured parallelogram, or half of one.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Instance {
    /// The edges that run along the picture's top and down its left side.
    pub edges: [f32; 4],
    /// The picture's top-left corner.
    pub corner: Vec2,
    /// Left, top, right and bottom in 32nds of the page's pixels.
    pub area: [u16; 4],
    /// Premultiplied. Additive blending is an alpha of zero.
    pub color: [u8; 4],
    /// The page in the low half, and flags in the high half.
    pub page: u32,
}

impl Instance {
    pub const NEAREST: u32 = 1 << 16;
    /// Only the half at the top-left corner is drawn.
    pub const TRIANGLE: u32 = 2 << 16;
}

/// A run of instances that is one draw call. It lasts until the next one starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Run {
    pub start: u32,
    /// Never `Additive`.
    pub blend: Blend,
    /// An index into the list's `clips`.
    pub clip: u32,
}

/// Where drawing is allowed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clipping {
    pub region: Region,
    /// The clips that are not upright. For each, two rows that take (x, y, 1) to what is from 0 to 1 inside it.
    pub rotated_clips: [[[f32; 4]; 2]; 4],
    pub rotated_count: usize,
}

impl Clipping {
    pub fn to(region: Region) -> Self {
        Self { region, rotated_clips: Default::default(), rotated_count: 0 }
    }
}

/// A rectangle of whole pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Region {
    pub corner: UVec2,
    pub size: UVec2,
}

impl Region {
    /// The pixels whose middles are also in a rectangle.
    pub fn within(self, area: Rect) -> Self {
        let [corner, end] =
            [area.min, area.max].map(|at| at.round().as_uvec2().clamp(self.corner, self.corner + self.size));
        Self { corner, size: end.saturating_sub(corner) }
    }

    pub fn center(self) -> Vec2 {
        self.corner.as_vec2() + self.size.as_vec2() / 2.0
    }
}

/// Writes instances straight to where they are uploaded from, at some place among them, unless it has no room. In a large
/// frame that saves a tenth of the time.
pub(crate) type UploadSink = Box<dyn FnMut(u32, &[Instance]) -> bool>;

#[derive(Default)]
pub(crate) struct DrawList {
    /// Counts the frames.
    pub frame: u64,
    pub target: UVec2,
    /// What the whole target is cleared to.
    pub clear: [f32; 3],
    pub clips: Vec<Clipping>,
    /// The clip of what is being added.
    pub clip: u32,
    /// The instances from this one on are drawn apart, all but the last, which then lays them over the rest as one
    /// picture.
    pub layer: Option<u32>,
    /// How many of the first instances have gone through the sink, and so are not here.
    pub sent: u32,
    pub sink: Option<UploadSink>,
    /// The rest, back to front.
    pub instances: Vec<Instance>,
    pub runs: Vec<Run>,
}

impl DrawList {
    /// How many instances there are.
    pub fn len(&self) -> u32 {
        self.sent + self.instances.len() as u32
    }

    /// Adds instances to the last run.
    pub fn extend(&mut self, instances: &[Instance]) {
        let mut send = |instances: &[Instance]| {
            let sent = instances.is_empty() || self.sink.as_mut().is_some_and(|sink| sink(self.sent, instances));
            self.sent += if sent { instances.len() as u32 } else { 0 };
            sent
        };
        if send(&self.instances) {
            self.instances.clear();
            if send(instances) {
                return;
            }
        }
        self.instances.extend_from_slice(instances);
    }

    #[inline(always)]
    pub fn push(&mut self, instance: Instance, blend: Blend) {
        if self.runs.last().is_none_or(|run| run.blend != blend) {
            self.start_run(blend);
        }
        self.instances.push(instance);
    }

    #[inline(never)]
    pub fn start_run(&mut self, blend: Blend) {
        let start = self.len();
        self.runs.pop_if(|run| run.start == start);
        if self.runs.last().is_none_or(|run| (run.blend, run.clip) != (blend, self.clip)) {
            self.runs.push(Run { start, blend, clip: self.clip });
        }
    }

    /// Each run with the range of its instances.
    pub fn calls(&self) -> impl Iterator<Item = (Run, std::ops::Range<u32>)> {
        let ends = self.runs.iter().skip(1).map(|run| run.start).chain([self.len()]);
        self.runs.iter().zip(ends).map(|(&run, end)| (run, run.start..end)).filter(|(_, range)| !range.is_empty())
    }
}

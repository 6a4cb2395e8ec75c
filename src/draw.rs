//! The draw list: one frame as plain data, with no trace of the scene or of the GPU.
//!
//! Positions are physical pixels of the target, from its top-left corner, y down.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2};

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
}

/// A rectangle of whole pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Region {
    pub corner: UVec2,
    pub size: UVec2,
}

impl Region {
    pub fn center(self) -> Vec2 {
        self.corner.as_vec2() + self.size.as_vec2() / 2.0
    }
}

#[derive(Default)]
pub(crate) struct DrawList {
    /// Counts the frames.
    pub frame: u64,
    pub target: UVec2,
    /// What the whole target is cleared to.
    pub clear: [f32; 3],
    /// Nothing is drawn outside this.
    pub viewport: Region,
    /// Back to front.
    pub instances: Vec<Instance>,
    pub runs: Vec<Run>,
}

impl DrawList {
    #[inline(always)]
    pub fn push(&mut self, instance: Instance, blend: Blend) {
        if self.runs.last().is_none_or(|run| run.blend != blend) {
            self.runs.push(Run { start: self.instances.len() as u32, blend });
        }
        self.instances.push(instance);
    }

    /// Each run with the range of its instances.
    pub fn calls(&self) -> impl Iterator<Item = (Run, std::ops::Range<u32>)> {
        let ends = self.runs.iter().skip(1).map(|run| run.start).chain([self.instances.len() as u32]);
        self.runs.iter().zip(ends).map(|(&run, end)| (run, run.start..end))
    }
}

//! The passes of a draw list, and their runs.

use std::ops::Range;
use std::rc::Rc;

use glam::Vec4;

use super::{Blend, Pixels, Program, Region};

/// The most groups inside each other, and the most passes that groups and lights may bring a frame to.
pub(crate) const MOST_LEVELS: u32 = 16;
pub(crate) const MOST_PASSES: usize = 1024;

/// Names an offscreen target within one frame. The renderer finds a texture for it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TargetId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Target {
    Screen,
    Offscreen(TargetId),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PassKind {
    /// It stands for the screen, so what is erased is black.
    Screen,
    Group,
    /// It has ten bits a channel, and 255 for 1.
    Light,
}

pub(crate) struct Pass {
    pub target: Target,
    pub kind: PassKind,
    /// The pixels that the target stands for. Its top-left pixel is the region's.
    pub region: Region,
    /// Premultiplied, as everything on a target is.
    pub clear: Vec4,
    /// Places in the list's `runs`.
    pub runs: Range<usize>,
    pub canvas: Option<CanvasJob>,
    /// Passes are drawn in order of this: a rank, and then the place in which each was listed.
    pub(super) order: (u64, usize),
}

impl Pass {
    #[cfg(feature = "internals")]
    pub fn is_sheet(&self) -> bool {
        self.order.0 == 0 && self.canvas.is_none()
    }

    pub fn new(target: Target, kind: PassKind, region: Region, clear: Vec4) -> Self {
        Self { target, kind, region, clear, runs: 0..0, canvas: None, order: (u64::MAX, 0) }
    }
}

/// Makes a pass draw on a canvas. Its region is then of the canvas's pixels, and is copied to the atlas afterwards.
pub(crate) struct CanvasJob {
    pub pixels: Rc<Pixels>,
    /// The serial of the last change that the canvas will have.
    pub serial: u64,
    /// Whether the pass starts with what the atlas has, and not with its colour.
    pub keeps_pixels: bool,
}

/// Instances that are one draw call.
#[derive(Clone, Default)]
pub(crate) struct Run {
    pub instances: Range<u32>,
    /// `Additive` adds alpha too. An additive picture needs no such run, as its alpha is 0.
    pub blend: Blend,
    /// A place in the list's `clips`.
    pub clip: u32,
    /// What those of its instances show that are not of the atlas.
    pub reads: Option<TargetId>,
    pub shading: Shading,
}

#[derive(Clone, Default)]
pub(crate) struct Shading {
    /// Whether any instance may have a record.
    pub is_painted: bool,
    pub program: Option<Rc<Program>>,
    pub second: Option<Second>,
}

impl Shading {
    #[inline(always)]
    pub(super) fn has_program(&self, program: Option<&Rc<Program>>) -> bool {
        self.program.as_ref().map(Rc::as_ptr) == program.map(Rc::as_ptr)
    }
}

/// Another target that a run's records may refer to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Second {
    Picture(TargetId),
    Light(TargetId),
}

impl Run {
    /// Takes in the run that follows it, if one draw call can do for both.
    pub(super) fn absorb(&mut self, next: &Self) -> bool {
        fn agree<T: PartialEq>(a: Option<T>, b: Option<T>) -> bool {
            a.is_none() || b.is_none() || a == b
        }
        let goes_on = (self.instances.end, self.blend, self.clip) == (next.instances.start, next.blend, next.clip)
            && agree(self.reads, next.reads)
            && agree(self.shading.second, next.shading.second)
            && self.shading.has_program(next.shading.program.as_ref());
        if goes_on {
            self.instances.end = next.instances.end;
            self.reads = self.reads.or(next.reads);
            self.shading.second = self.shading.second.or(next.shading.second);
            self.shading.is_painted |= next.shading.is_painted;
        }
        goes_on
    }

    /// The second target that it reads. What darkens or erases is not lit, since what is behind it already is.
    pub fn second(&self) -> Option<TargetId> {
        match self.shading.second? {
            Second::Light(_) if matches!(self.blend, Blend::Multiply | Blend::Erase) => None,
            Second::Picture(target) | Second::Light(target) => Some(target),
        }
    }

    pub(super) fn inputs(&self) -> impl Iterator<Item = TargetId> {
        self.reads.into_iter().chain(self.second())
    }
}

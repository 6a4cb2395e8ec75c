//! What a frame takes.

use super::{DrawList, Pages};

/// How much drawing a frame takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DrawStats {
    /// Rectangles sent to the GPU, after culling. Each copy on an endless plane counts.
    pub quads: usize,
    /// Draw calls. A new one starts at a [`Clip`](crate::Clip), a change of shader, a change to or from `Multiply`,
    /// `Screen` or `Erase` blending, and in each pass.
    pub draw_calls: usize,
    /// Atlas pages in use on the GPU, of 16 MiB each.
    pub pages: usize,
    /// Passes, the screen's among them. Effects, masks, lights and canvases that change add to that one, and the labels
    /// that are fading with an outline or a shadow add one between them.
    pub passes: usize,
    /// The GPU memory that those other passes draw on.
    pub target_bytes: usize,
}

impl DrawStats {
    pub(crate) fn of(list: &mut DrawList, pages: &Pages) -> Self {
        list.plan_targets();
        Self {
            quads: list.instances.len() as usize,
            draw_calls: list.draw_calls(),
            pages: pages.count() as usize,
            passes: list.pass_count(),
            target_bytes: list.plan.bytes(),
        }
    }
}

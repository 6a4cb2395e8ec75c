//! What a frame takes.

use super::{DrawList, Pages};

/// How much drawing a frame takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DrawStats {
    /// Rectangles sent to the GPU, after culling. Each copy on an endless plane counts.
    pub quads: usize,
    /// Draw calls. Only a [`Clip`](crate::Clip), or a change to or from `Multiply` or `Screen` blending, starts a new
    /// one. The labels that are fading with an outline or a shadow take one more between them.
    pub draw_calls: usize,
    /// Atlas pages in use on the GPU, of 16 MiB each.
    pub pages: usize,
}

impl DrawStats {
    pub(crate) fn of(list: &mut DrawList, pages: &Pages) -> Self {
        Self { quads: list.instances.len() as usize, draw_calls: list.draw_calls(), pages: pages.count() as usize }
    }
}

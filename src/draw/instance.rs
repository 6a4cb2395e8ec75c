//! The instances of a frame, in one stream that only grows.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use crate::base::geometry::Rect;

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
    /// Left, top, right and bottom in 32nds of the page's pixels. 65,535 stands for 65,536, which is the far edge.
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
    /// The area has no border in the atlas, so filtering must be kept inside it.
    pub const CLAMPED: u32 = 4 << 16;
    /// The area is of the target that the run reads, and is in whole pixels.
    pub const FROM_TARGET: u32 = 8 << 16;

    /// The upright rectangle around it.
    pub fn bounds(&self) -> Rect {
        let (across, down) = (Vec2::from_slice(&self.edges), Vec2::from_slice(&self.edges[2..]));
        Rect::centered(self.corner + (across + down) / 2.0, across.abs() + down.abs())
    }
}

/// Writes instances straight to the memory that they are uploaded from, at some place among them. Returns false if there
/// is no room. In a large frame, that saves a tenth of the time.
pub(crate) type UploadSink = Box<dyn FnMut(u32, &[Instance]) -> bool>;

#[derive(Default)]
pub(crate) struct InstanceStream {
    /// The renderer may lend one while a list is being made.
    pub sink: Option<UploadSink>,
    /// How many of the first instances have gone to the sink.
    pub sent: u32,
    /// The rest.
    pub kept: Vec<Instance>,
}

impl InstanceStream {
    #[inline(always)]
    pub fn len(&self) -> u32 {
        self.sent + self.kept.len() as u32
    }

    pub fn clear(&mut self) {
        self.sent = 0;
        self.kept.clear();
    }

    /// Sends all that there is to the sink, as far as that has room.
    pub fn extend(&mut self, instances: &[Instance]) {
        if let Some(sink) = &mut self.sink
            && (self.kept.is_empty() || sink(self.sent, &self.kept))
        {
            self.sent += self.kept.len() as u32;
            self.kept.clear();
            if sink(self.sent, instances) {
                self.sent += instances.len() as u32;
                return;
            }
        }
        self.kept.extend_from_slice(instances);
    }
}

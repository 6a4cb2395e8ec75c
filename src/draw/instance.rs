//! The instances of a frame, in one stream that only grows.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4, Vec4Swizzles};

use super::Quad;
use super::simd::low_halves;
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
    /// The page in the low byte, then three bits of flags, and then a pointer to its [paint](super::records).
    pub page: u32,
}

impl Instance {
    pub const NEAREST: u32 = 0x100;
    /// An instance is at most one of these three. Of a triangle, only the half at the top-left corner is drawn.
    pub const TRIANGLE: u32 = 0x200;
    /// The area has no border in the atlas, so filtering must be kept inside it.
    pub const CLAMPED: u32 = 0x400;
    /// The area is of the target that the run reads, and is in whole pixels.
    pub const FROM_TARGET: u32 = 0x600;
    /// With 1 in place of the page, the same bits make it [rounded](Self::rounded).
    const ROUNDED: u32 = Self::FROM_TARGET | 1;
    /// The area's alpha is the coverage of a figure, whose edge is kept a pixel wide however far it is magnified.
    pub const SHARPENED: u32 = Self::FROM_TARGET | Self::NEAREST;
    pub const PAINT_SHIFT: u32 = 11;

    /// One whose picture is given by its paint, and not by an area.
    #[inline(always)]
    pub fn over(Quad { corner, across, down }: Quad, color: [u8; 4], page: u32) -> Self {
        Self { edges: [across.x, across.y, down.x, down.y], corner, area: [0; 4], color, page }
    }

    /// A rectangle whose corners are quarters of an ellipse, with no colour or paint as yet. Each quarter is made of chords, as
    /// the [`Tessellator`](super::Tessellator)'s is, so the two draw alike. Its smooth edge reaches half a pixel past the quad.
    ///
    /// `shares` are of half its sides: the radii, and then how far in from its edge it is drawn, or 0 for all the way. Returns
    /// `None` for one that the shader would not draw well, such as a skewed one.
    #[inline(always)]
    pub fn rounded(quad: Quad, shares: Vec4) -> Option<Self> {
        // In pixels. Below the first there is no room for a smooth edge on either side, and above the second 16 bits do not
        // place a corner well enough.
        const SIDES: [f32; 2] = [1.5, 2048.0];
        // The most by which one radius may be longer than the other.
        const STRETCH: f32 = 4.0;

        let edges = quad.edges();
        let (squares, dot) = (edges * edges, edges * edges.zwxy());
        let (sides, dot) = (squares + squares.yxwz(), dot + dot.yxwz());
        let radii = sides * (shares * shares).xxyy();
        let is_sound = sides.cmpge(Vec4::splat(SIDES[0] * SIDES[0]))
            & sides.cmple(Vec4::splat(SIDES[1] * SIDES[1]))
            & (dot * dot).cmple(sides * sides.zwxy() * 1e-8)
            & radii.cmple(radii.zwxy() * (STRETCH * STRETCH));
        // A band must be a pixel wide, and leave a hole.
        let has_room_for_band = || {
            let (band, hole) = (shares.zzww(), (1.0 - shares.zzww()).max(Vec4::ZERO));
            (sides * band * band).cmpge(Vec4::splat(3.99)).all()
                && (sides * hole * hole).min_element() >= SIDES[0] * SIDES[0]
        };
        (is_sound.all() && (shares.z == 0.0 || has_room_for_band())).then(|| Self {
            edges: edges.into(),
            corner: quad.corner,
            area: low_halves(shares.min(Vec4::ONE) * 65_535.0),
            color: [0; 4],
            page: Self::ROUNDED,
        })
    }

    #[inline(always)]
    pub fn quad(&self) -> Quad {
        Quad { corner: self.corner, across: Vec2::from_slice(&self.edges), down: Vec2::from_slice(&self.edges[2..]) }
    }

    /// The upright rectangle around it.
    pub fn bounds(&self) -> Rect {
        let Quad { across, down, .. } = self.quad();
        if self.page & Self::FROM_TARGET == Self::TRIANGLE {
            return Rect {
                min: self.corner + across.min(down).min(Vec2::ZERO),
                max: self.corner + across.max(down).max(Vec2::ZERO),
            };
        }
        let grown =
            |edge: Vec2| if self.page & 0x7ff == Self::ROUNDED { edge + edge.normalize_or_zero() } else { edge };
        Rect::centered(self.corner + (across + down) / 2.0, grown(across).abs() + grown(down).abs())
    }
}

/// Writes instances straight to the memory that they are uploaded from, at some place among them. Returns false if there
/// is no room. In a large frame, that saves a tenth of the time.
pub(crate) type UploadSink = Box<dyn FnMut(u32, &[Instance]) -> bool>;

/// Fewer instances than this are gathered before they go to the sink.
const WORTH_SENDING: usize = 32;

#[derive(Default)]
pub(crate) struct InstanceStream {
    /// The renderer may lend one while a list is being made.
    pub sink: Option<UploadSink>,
    /// How many of the first instances have gone to the sink.
    pub sent: u32,
    /// The rest.
    pub kept: Vec<Instance>,
    /// While this is above 0, instances are kept, to be measured.
    pub holds: u32,
    /// A buffer for those that are made in a batch.
    pub batch: Vec<Instance>,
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

    #[inline(always)]
    pub fn extend(&mut self, instances: &[Instance]) {
        if self.sink.is_some() && instances.len() >= WORTH_SENDING && self.send(instances) {
            return;
        }
        if self.kept.capacity() - self.kept.len() < instances.len() {
            self.grow(instances.len());
        }
        // A copy of a known length needs no call.
        match *instances {
            [a] => self.kept.extend([a]),
            [a, b] => self.kept.extend([a, b]),
            [a, b, c] => self.kept.extend([a, b, c]),
            _ => self.kept.extend_from_slice(instances),
        }
        self.send_if_many();
    }

    /// Doubling would leave up to 40 bytes a sprite unused.
    #[cold]
    fn grow(&mut self, more: usize) {
        self.kept.reserve_exact(more + self.kept.len() / 8 + 1024);
    }

    /// Call now and then, so that the instances go to the sink while they are in the cache.
    #[inline(always)]
    pub fn send_if_many(&mut self) {
        if self.sink.is_some() && self.kept.len() >= 4 * WORTH_SENDING {
            self.send(&[]);
        }
    }

    /// Sends those that are kept to the sink, and then more, as far as it has room. Returns whether it had.
    #[inline(never)]
    fn send(&mut self, more: &[Instance]) -> bool {
        let Some(sink) = self.sink.as_mut().filter(|_| self.holds == 0) else { return false };
        let mut has_room = self.kept.is_empty() || sink(self.sent, &self.kept);
        if has_room {
            self.sent += self.kept.len() as u32;
            self.kept.clear();
            has_room = sink(self.sent, more);
        }
        if has_room {
            self.sent += more.len() as u32;
        } else {
            self.sink = None;
        }
        has_room
    }
}

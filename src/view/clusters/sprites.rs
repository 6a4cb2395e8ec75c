//! The sprites of clusters, and the loop for a row of siblings that are sprites and nothing more.

use std::ops::Range;

use glam::{Affine2, Mat2, Vec2, Vec4, Vec4Swizzles};

use super::{Clusters, Tint};
use crate::base::geometry::Rect;
use crate::draw::simd::{DOWN, is_shrunk, summed, twice};
use crate::draw::{AtlasEntry, Blend, DrawStyle, Instance, Painter, Quad};
use crate::scene::tree::{NONE, Node};
use crate::scene::visual::Sprite;
use crate::view::SceneView;
use crate::view::scene_view::snapped;

/// The slots of one word of a set.
const BATCH: usize = 64;

/// For each way of flipping, what multiplies the top and left edges, and what is added to their shares before the anchor.
const FLIPS: [[Vec4; 2]; 4] = [
    [Vec4::ONE, Vec4::new(0.0, 0.0, 1.0, 1.0)],
    [Vec4::new(-1.0, -1.0, 1.0, 1.0), Vec4::new(-1.0, -1.0, 1.0, 1.0)],
    [DOWN, Vec4::ZERO],
    [Vec4::NEG_ONE, Vec4::new(-1.0, -1.0, 0.0, 0.0)],
];

/// From the world to pixels. Each pair is there twice, to be used on two at once.
pub(super) struct Projection {
    /// From distances in the world to distances in pixels, by column.
    columns: [Vec4; 2],
    /// All of `columns` that is not 0, if the camera neither turns nor snaps.
    diagonal: Option<Vec4>,
    eye: Vec4,
    center: Vec4,
    snaps: bool,
    /// The maximum and the negated minimum of the pixels that can be drawn on.
    clip: Vec4,
}

impl Projection {
    pub fn new(view: &SceneView, eye: Vec2, clip: Rect) -> Self {
        let (columns, snaps) = ([twice(view.matrix.x_axis), twice(view.matrix.y_axis)], view.viewport.pixel_art);
        let is_diagonal = !snaps && view.matrix.x_axis.y == 0.0 && view.matrix.y_axis.x == 0.0;
        Self {
            columns,
            diagonal: is_diagonal.then_some(columns[0] + columns[1]),
            eye: twice(eye),
            center: twice(view.viewport.center),
            snaps,
            clip: Vec4::from((clip.max, -clip.min)),
        }
    }

    #[inline(always)]
    pub fn eye(&self) -> Vec2 {
        self.eye.xy()
    }

    /// A node's axes in pixels, and its origin.
    #[inline(always)]
    fn project(&self, world: &Affine2, diagonal: Option<Vec4>) -> [Vec4; 2] {
        let (own, from_eye) = (Vec4::from(world.matrix2.to_cols_array()), twice(world.translation) - self.eye);
        if let Some(diagonal) = diagonal {
            return [diagonal * own, diagonal * from_eye + self.center];
        }
        let origin = self.columns[0] * from_eye.xxxx() + self.columns[1] * from_eye.yyyy() + self.center;
        let axes = self.columns[0] * own.xxzz() + self.columns[1] * own.yyww();
        [axes, if self.snaps { twice(snapped(origin.xy())) } else { origin }]
    }

    /// From a node's space to pixels, if that and its anchor are finite.
    #[inline(always)]
    pub fn to_pixels(&self, node: &Node, world: &Affine2) -> Option<Affine2> {
        let [axes, origin] = self.project(world, self.diagonal);
        // Times nothing, whatever is not finite is NaN.
        let is_finite = !(axes * 0.0 + origin * 0.0 + twice(node.anchor) * 0.0).is_nan();
        is_finite.then(|| Affine2 { matrix2: Mat2::from_cols_array(&axes.to_array()), translation: origin.xy() })
    }

    /// The top and left edges of a sprite's picture, and its top-left corner, unless it is out of view.
    #[inline(always)]
    fn locate(&self, node: &Node, world: &Affine2, sprite: &Sprite, diagonal: Option<Vec4>) -> Option<[Vec4; 2]> {
        let [axes, origin] = self.project(world, diagonal);
        let [signs, shares] = FLIPS[usize::from(sprite.flip_x) + 2 * usize::from(sprite.flip_y)];
        let edges = axes * (twice(sprite.size).xxyy() * DOWN);
        let corner = origin - summed(edges * (twice(node.anchor).xxyy() * DOWN + shares));
        let edges = edges * signs;
        // Most have their corner in view. A NaN anywhere is in the corner too.
        let is_seen = (corner * DOWN).cmplt(self.clip).all()
            || ((corner + summed(edges) * 0.5) * DOWN - summed(edges.abs()) * 0.5).cmplt(self.clip).all();
        is_seen.then_some([edges, corner])
    }

    #[inline(always)]
    pub fn draw(&self, node: &Node, world: &Affine2, sprite: &Sprite, tint: &Tint, painter: &mut Painter) {
        let Some([edges, corner]) = self.locate(node, world, sprite, self.diagonal) else { return };
        let pixels = sprite.pixels(painter.builtin);
        let style = match sprite.blend {
            Blend::Normal => DrawStyle { color: tint.levels, blend: Blend::Normal, filter: sprite.filter },
            _ => sprite.style(tint.color),
        };
        match painter.whole(pixels).filter(|whole| !is_shrunk(whole.shrunk, edges)) {
            Some(whole) => {
                painter.push(instance([edges, corner], whole, style.color, style.flags(painter.forced)), style)
            }
            None => painter.unusual(Quad::of_edges(corner, edges), pixels, style),
        }
    }
}

#[inline(always)]
fn instance([mut edges, mut corner]: [Vec4; 2], whole: &AtlasEntry, color: [u8; 4], flags: u32) -> Instance {
    if let Some([start, span]) = whole.trim {
        corner += summed(edges * twice(start).xxyy());
        edges *= twice(span).xxyy();
    }
    Instance { edges: edges.into(), corner: corner.xy(), area: whole.area, color, page: whole.page | flags }
}

/// A sprite of a row, with its slot.
type Member<'a> = (u32, &'a Node, &'a Affine2, &'a Sprite);

impl<'a> Clusters<'a> {
    /// Draws some of the siblings at the start of a list, as long as each is a bare sprite that takes one usual instance.
    /// Returns how many it dealt with.
    #[inline(always)]
    pub(super) fn draw_sprites(
        &self,
        siblings: &[u32],
        painter: &mut Painter,
        drawn: &mut impl FnMut(u32, Range<u32>, bool),
    ) -> usize {
        let first = siblings[0];
        let (at, bit) = (first as usize / 64, first as usize % 64);
        let batch = &siblings[..siblings.len().min(BATCH - bit)];
        if !follow_each_other(batch) {
            let batch = &siblings[..siblings.len().min(BATCH)];
            let batch = &batch[..batch.iter().take_while(|&&index| index != NONE && self.is_bare(index)).count()];
            self.fetch(batch);
            let members = batch.iter().map_while(|&index| {
                let (node, world) = self.nodes.get(index);
                Some((index, node, world, self.sprites.get(index)?))
            });
            return self.draw_row(members, painter, drawn);
        }
        // These need no look-ups.
        let bare = ((self.branches[at] | self.modified[at]) >> bit).trailing_zeros() as usize;
        let sprites = self.sprites.page(at).map_or(&[][..], |page| &page[bit..]);
        let row = (first..).zip(self.nodes.run(first, batch.len().min(bare))).zip(sprites);
        self.draw_row(
            row.map_while(|((index, (node, world)), it)| Some((index, node, world, it.as_ref()?))),
            painter,
            drawn,
        )
    }

    /// Nodes that are scattered in memory each miss the cache. Read side by side, those misses overlap.
    #[inline(always)]
    fn fetch(&self, slots: &[u32]) {
        if slots.len() > 8 && slots[8].wrapping_sub(slots[0]) > 16 {
            let peek = |&index: &u32| {
                let (node, world) = self.nodes.get(index);
                (node.opacity + world.translation.x).to_bits() ^ u32::from(self.sprites.get(index).is_some())
            };
            std::hint::black_box(slots.iter().map(peek).fold(0, |all, bits| all ^ bits));
        }
    }

    #[inline(always)]
    fn draw_row(
        &self,
        members: impl Iterator<Item = Member<'a>>,
        painter: &mut Painter,
        drawn: &mut impl FnMut(u32, Range<u32>, bool),
    ) -> usize {
        painter.end_short_ways();
        let mut made = painter.take_batch();
        let (used, count) = match self.projection.diagonal {
            Some(_) => self.make::<true>(members, &mut made, painter, drawn),
            None => self.make::<false>(members, &mut made, painter, drawn),
        };
        painter.add_batch(made, count);
        used
    }

    /// Makes instances until it comes to a sprite that is unusual. Returns how many it used, and how many it made.
    #[inline(never)]
    fn make<const DIAGONAL: bool>(
        &self,
        members: impl Iterator<Item = Member<'a>>,
        made: &mut [Instance],
        painter: &Painter,
        drawn: &mut impl FnMut(u32, Range<u32>, bool),
    ) -> (usize, usize) {
        let (made, first) = (&mut made[..BATCH], painter.mark().instance);
        let diagonal = DIAGONAL.then(|| self.projection.diagonal.unwrap_or_default());
        let (atlas, white, forced) = (painter.atlas(), &painter.builtin.white, painter.forced);
        // Neighbours nearly always have one colour.
        let mut look = Look { color: Vec4::NAN, ..Look::default() };
        let (mut used, mut count) = (0, 0);
        for (index, node, world, sprite) in members {
            let start = count;
            if let Some(place) = self.projection.locate(node, world, sprite, diagonal) {
                if !look.is_of(node, sprite) {
                    if !matches!(sprite.blend, Blend::Normal | Blend::Additive) {
                        break;
                    }
                    look = Look::new(node, sprite, self.tint.color, forced);
                }
                let pixels = sprite.image.as_ref().map_or(white, |image| &image.pixels);
                let Some(whole) = atlas.whole(pixels).filter(|whole| !is_shrunk(whole.shrunk, place[0])) else { break };
                made[count % BATCH] = instance(place, whole, look.levels, look.flags);
                count += look.shows & usize::from(node.visible);
            }
            drawn(index, first + start as u32..first + count as u32, true);
            used += 1;
        }
        (used, count)
    }
}

/// All about a sprite's instance but its place and picture, with what that came from.
#[derive(Default)]
struct Look {
    color: Vec4,
    opacity: u32,
    style: u16,
    levels: [u8; 4],
    flags: u32,
    /// 1 or 0.
    shows: usize,
}

impl Look {
    #[inline(always)]
    fn new(node: &Node, sprite: &Sprite, inherited: Vec4, forced: u32) -> Self {
        let tint = inherited * node.tint();
        Self {
            color: node.color.to_vec4(),
            opacity: node.opacity.to_bits(),
            style: style_bits(sprite),
            levels: DrawStyle::new(tint, sprite.blend).color,
            flags: sprite.filter.flags(forced),
            shows: usize::from(tint.w > 0.0 && !tint.is_nan()),
        }
    }

    #[inline(always)]
    fn is_of(&self, node: &Node, sprite: &Sprite) -> bool {
        node.color.to_vec4().cmpeq(self.color).all()
            && node.opacity.to_bits() == self.opacity
            && style_bits(sprite) == self.style
    }
}

#[inline(always)]
fn style_bits(sprite: &Sprite) -> u16 {
    u16::from_ne_bytes([sprite.blend as u8, sprite.filter as u8])
}

#[inline(always)]
fn follow_each_other(slots: &[u32]) -> bool {
    let first = slots[0];
    slots[slots.len() - 1] == first + slots.len() as u32 - 1
        && slots.iter().zip(first..).fold(0, |odd, (slot, expected)| odd | slot ^ expected) == 0
}

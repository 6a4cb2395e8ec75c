//! The loop for a row of siblings that are sprites and nothing more.

use std::ops::Range;

use glam::{Affine2, Vec4};

use super::{Clusters, Inks, levels};
use crate::draw::{Instance, Painter};
use crate::scene::tree::Node;
use crate::scene::visual::Sprite;

/// The slots of one word of a set.
const ROW: usize = 64;
/// Where slots are scattered, each sprite misses the cache, and is asked for so many turns before its own.
const AHEAD: usize = 24;

/// A sprite of a row, with its slot.
type Member<'a> = (u32, &'a Node, &'a Affine2, &'a Sprite);

impl<'a> Clusters<'a> {
    /// Draws some of the siblings at the start of a list, as long as each is a bare sprite that takes one usual instance.
    /// Returns how many it dealt with.
    #[inline(always)]
    pub(super) fn draw_row(
        &self,
        siblings: &[u32],
        painter: &mut Painter,
        drawn: &mut impl FnMut(u32, Range<u32>, bool),
    ) -> usize {
        let (first, sprites) = (siblings[0], self.simple.sprites);
        let (at, bit) = (first as usize / 64, first as usize % 64);
        let row = &siblings[..siblings.len().min(ROW - bit)];
        if row.len() < 8 || !follow_each_other(row) {
            let members = Scattered { clusters: self, siblings, left: ROW };
            return self.draw_members(members, painter, drawn);
        }
        // These need no look-ups.
        sprites.prefetch_page(at + 1);
        let bare = ((self.branches[at] | self.modified[at]) >> bit).trailing_zeros() as usize;
        let page = sprites.page(at).map_or(&[][..], |page| &page[bit..]);
        let members = (first..).zip(self.nodes.run(first, row.len().min(bare))).zip(page);
        let members = members.map_while(|((index, (node, world)), sprite)| {
            self.nodes.prefetch(index + ROW as u32 / 2);
            Some((index, node, world, sprite.as_ref()?))
        });
        self.draw_members(members, painter, drawn)
    }

    #[inline(always)]
    fn draw_members(
        &self,
        members: impl Iterator<Item = Member<'a>>,
        painter: &mut Painter,
        drawn: &mut impl FnMut(u32, Range<u32>, bool),
    ) -> usize {
        painter.end_short_ways();
        let mut made = painter.take_batch();
        let (used, count) = match self.projection.diagonal {
            Some(_) => self.make_row::<true>(members, &mut made, painter, drawn),
            None => self.make_row::<false>(members, &mut made, painter, drawn),
        };
        painter.add_batch(made, count);
        used
    }

    /// Makes instances until it comes to a sprite that is unusual. Returns how many it used, and how many it made.
    #[inline(never)]
    fn make_row<const DIAGONAL: bool>(
        &self,
        members: impl Iterator<Item = Member<'a>>,
        made: &mut [Instance],
        painter: &Painter,
        drawn: &mut impl FnMut(u32, Range<u32>, bool),
    ) -> (usize, usize) {
        let (made, first, inks) = (&mut made[..ROW], painter.mark().instance, Inks::of(painter));
        let diagonal = DIAGONAL.then(|| self.projection.diagonal.unwrap_or_default());
        // Neighbours nearly always have one colour.
        let mut look = Look { color: Vec4::NAN, ..Look::default() };
        let (mut used, mut count) = (0, 0);
        for (index, node, world, sprite) in members {
            let (start, quad) = (count, self.projection.project(world, diagonal).quad_of(sprite, node.anchor));
            if self.projection.sees(quad, 0.0) {
                if !look.is_of(node, sprite) {
                    let Some(new) = Look::new(node, sprite, self.tint, inks.forced) else { break };
                    look = new;
                }
                let Some(whole) = inks.entry(sprite, quad) else { break };
                made[count % ROW] = quad.instance(whole, look.levels, look.flags);
                count += look.shows & usize::from(node.visible);
            }
            drawn(index, first + start as u32..first + count as u32, true);
            used += 1;
        }
        (used, count)
    }
}

/// The bare sprites at the start of some siblings, whose slots are anywhere.
struct Scattered<'a, 'b> {
    clusters: &'b Clusters<'a>,
    siblings: &'b [u32],
    left: usize,
}

impl<'a> Iterator for Scattered<'a, '_> {
    type Item = Member<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Member<'a>> {
        let (nodes, sprites) = (self.clusters.nodes, self.clusters.simple.sprites);
        self.left = self.left.checked_sub(1)?;
        let &index = self.siblings.split_off_first()?;
        if let Some(&later) = self.siblings.get(AHEAD) {
            nodes.prefetch(later);
            sprites.prefetch(later);
        }
        let sprite = sprites.get(index).filter(|_| self.clusters.is_bare(index))?;
        let (node, world) = nodes.get(index);
        Some((index, node, world, sprite))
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
    fn new(node: &Node, sprite: &Sprite, inherited: Vec4, forced: u32) -> Option<Self> {
        let tint = inherited * node.tint();
        Some(Self {
            color: node.color.to_vec4(),
            opacity: node.opacity.to_bits(),
            style: style_bits(sprite),
            levels: levels(tint, sprite.blend)?,
            flags: sprite.filter.flags(forced),
            shows: usize::from(tint.w > 0.0 && !tint.is_nan()),
        })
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

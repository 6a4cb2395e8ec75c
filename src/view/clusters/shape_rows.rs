//! The loop for a row of siblings that are shapes and nothing more.

use std::ops::Range;

use glam::Vec4;

use super::{Clusters, Inks, Made, Tint};
use crate::draw::Painter;
use crate::scene::tree::NONE;

impl Clusters<'_> {
    /// Draws some of the siblings at the start of a list, as long as each is a bare shape that takes one instance. Returns how
    /// many it dealt with.
    #[inline(never)]
    pub(super) fn draw_shape_row(
        &self,
        siblings: &[u32],
        painter: &mut Painter,
        drawn: &mut impl FnMut(u32, Range<u32>, bool),
    ) -> usize {
        painter.end_short_ways();
        let (mut batch, first) = (painter.take_batch(), painter.mark().instance);
        let (made, mut count, mut used) = (&mut batch[..Painter::BATCH], 0, 0);
        let (mut inks, shapes) = (Inks::of(painter), self.simple.shapes);
        shapes.prefetch_page(siblings[0] as usize / 64 + 1);
        // Neighbours nearly always have one colour.
        let (mut own, mut tint, mut shows) = (Vec4::NAN, Tint::default(), false);
        for &index in siblings.iter().take(Painter::BATCH) {
            if index != NONE {
                let Some(shape) = shapes.get(index).filter(|_| self.is_bare(index)) else { break };
                self.nodes.prefetch(index + 24);
                let ((node, world), start) = (self.nodes.get(index), count);
                if node.tint() != own {
                    own = node.tint();
                    tint = Tint::new(self.tint * own);
                    shows = tint.color.w > 0.0 && !tint.color.is_nan();
                }
                let place = self.projection.project(world, self.projection.diagonal);
                match self.projection.shape(place, node.anchor, shape, &tint, &mut inks) {
                    Made::One(instance) => {
                        made[count % Painter::BATCH] = instance;
                        count += usize::from(shows & node.visible);
                    }
                    Made::OutOfView => {}
                    Made::Unusual => break,
                }
                drawn(index, first + start as u32..first + count as u32, true);
            }
            used += 1;
        }
        if inks.has_made_figures && count > 0 {
            painter.note_figures();
        }
        painter.add_batch(batch, count);
        used
    }
}

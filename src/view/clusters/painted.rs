//! The nodes of clusters that have a flash, a material or a gradient.

use glam::Vec4;

use super::{Clusters, Tint, has};
use crate::draw::{Painter, Quad};
use crate::scene::visual::Sprite;
use crate::view::painted::with_surface;

impl Clusters<'_> {
    /// The tint is the node's own.
    #[inline(never)]
    pub(super) fn draw_painted(&self, index: u32, tint: &Tint, painter: &mut Painter) {
        let is_leaf = !has(self.branches, index);
        if !self
            .sprites
            .get(index)
            .is_some_and(|sprite| is_leaf && self.draw_short_way(index, sprite, tint.color, painter))
        {
            self.draw_in_full(index, tint, painter);
        }
    }

    /// Returns false, having drawn nothing, unless the sprite is usual or out of view.
    #[inline(always)]
    fn draw_short_way(&self, index: u32, sprite: &Sprite, tint: Vec4, painter: &mut Painter) -> bool {
        let ((node, world), material) = (self.nodes.get(index), self.paints.material(index));
        if material.is_some_and(|material| material.margin_points() > 0.0 || material.is_outdated()) {
            return false;
        }
        let to_pixels = self.view.project(world, self.projection.eye());
        let mut quad = Quad::of(sprite.size, node.anchor, to_pixels.matrix2, to_pixels.translation);
        if !painter.sees(quad) {
            return true;
        }
        let (pixels, flash) = (sprite.pixels(painter.builtin), self.paints.flash(index));
        if self.paints.gradient(index).is_some() || !painter.is_usual(quad, pixels) {
            return false;
        }
        if sprite.flip_x | sprite.flip_y {
            quad = quad.flipped([sprite.flip_x, sprite.flip_y]);
        }
        match material {
            None => painter.flashed_picture(quad, pixels, sprite.style(tint), flash),
            Some(material) => {
                let (style, spaces) = (sprite.style(Vec4::ONE), painter.spaces_record(&self.spaces));
                painter.material_picture(quad, pixels, style, flash, material, &to_pixels, tint, spaces);
            }
        }
        true
    }

    /// As the walk would.
    #[inline(never)]
    fn draw_in_full(&self, index: u32, tint: &Tint, painter: &mut Painter) {
        painter.end_short_ways();
        let (outer, (node, world)) = (painter.paint(), self.nodes.get(index));
        let coat = outer.coat.flashed(self.paints.flash(index));
        if coat != outer.coat {
            painter.set_coat(coat);
        }
        let draw_own = |painter: &mut Painter| {
            if let Some(at) = self.place(node, world, tint.color).filter(|_| !painter.is_full()) {
                with_surface(*self.paints, index, &at, &self.spaces, painter, |at, painter| {
                    self.shown.draw(index, at, painter)
                });
            }
        };
        self.draw_branch(index, tint, painter, draw_own);
        if coat != outer.coat {
            painter.restore_paint(outer);
        }
    }
}

//! The nodes of clusters that have a flash, a material or a gradient.

use std::ops::Range;

use glam::Vec4;

use super::{Clusters, has};
use crate::draw::{Painter, Quad};
use crate::scene::tree::NONE;
use crate::scene::visual::Sprite;
use crate::view::painted::with_surface;

impl Clusters<'_> {
    /// Draws siblings as long as each is a sprite that has paint and nothing more. Returns how many it dealt with.
    #[inline(never)]
    pub(super) fn draw_painted_row(
        &self,
        siblings: &[u32],
        painter: &mut Painter,
        drawn: &mut impl FnMut(u32, Range<u32>, bool),
    ) -> usize {
        let is_member = |index| {
            let is_leaf = index != NONE && !has(self.branches, index);
            is_leaf && has(self.modified, index) && !self.shown.is_restructured(index) && !self.paints.are_idle(index)
        };
        let members = siblings.iter().take_while(|&&index| is_member(index));
        let mut count = 0;
        for (index, sprite) in members.map_while(|&index| Some((index, self.simple.sprites.get(index)?))) {
            self.nodes.prefetch(index + 24);
            let (node, mark) = (self.nodes.get(index).0, painter.mark());
            let tint = self.tint * node.tint();
            if node.visible && tint.w > 0.0 && !tint.is_nan() && !self.draw_short_way(index, sprite, tint, painter) {
                self.draw_in_full(index, tint, painter);
            }
            drawn(index, mark.instance..painter.mark().instance, painter.is_plain_since(mark));
            painter.send_if_many();
            count += 1;
        }
        count
    }

    /// The tint is the node's own.
    #[inline(never)]
    pub(super) fn draw_painted(&self, index: u32, tint: Vec4, painter: &mut Painter) {
        let is_leaf = !has(self.branches, index);
        if !self
            .simple
            .sprites
            .get(index)
            .is_some_and(|sprite| is_leaf && self.draw_short_way(index, sprite, tint, painter))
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

    /// Draws a node and its descendants as the walk would.
    #[inline(never)]
    fn draw_in_full(&self, index: u32, tint: Vec4, painter: &mut Painter) {
        if self.nodes.get(index).0.anchor.is_nan() {
            return;
        }
        painter.end_short_ways();
        let is_painted = has(self.modified, index);
        let flash = if is_painted { self.paints.flash(index) } else { Vec4::ZERO };
        let outer = (flash != Vec4::ZERO).then(|| painter.paint());
        if let Some(outer) = &outer {
            painter.set_coat(outer.coat.flashed(flash));
        }
        let (children, behind) = self.shown.children(index);
        let (behind, in_front) = children.split_at(behind as usize);
        self.draw_children(behind, tint, painter);
        if let Some(at) = self.place(index, tint).filter(|_| !painter.is_full()) {
            let draw = |at: &_, painter: &mut Painter| self.shown.draw(index, at, painter);
            if is_painted {
                with_surface(*self.paints, index, &at, &self.spaces, painter, draw)
            } else {
                draw(&at, painter)
            }
        }
        self.draw_children(in_front, tint, painter);
        if let Some(outer) = outer {
            painter.restore_paint(outer);
        }
    }

    #[inline(always)]
    fn draw_children(&self, children: &[u32], inherited: Vec4, painter: &mut Painter) {
        for &child in children.iter().filter(|&&child| child != NONE) {
            let node = self.nodes.get(child).0;
            let tint = inherited * node.tint();
            if node.visible && tint.w > 0.0 && !tint.is_nan() {
                self.draw_in_full(child, tint, painter);
            }
        }
    }
}

//! The sprites of a run that have a flash, a material or a gradient of their own.
//!
//! They stay out of the cache of what is culled, as a material's margin reaches past a sprite's bounds.

use glam::{Vec4, Vec4Swizzles};

use super::SpriteRun;
use crate::draw::{Painter, Quad};
use crate::scene::tree::{Placement, Visual};
use crate::scene::visual::Sprite;
use crate::view::painted::with_surface;

impl SpriteRun<'_> {
    #[inline(always)]
    fn is_painted(&self, index: u32) -> bool {
        self.modified.get(index as usize / 64).is_some_and(|word| word >> (index % 64) & 1 != 0)
    }

    /// How many at the start have no paint.
    #[inline(always)]
    pub(super) fn count_unpainted(&self, slots: &[u32]) -> usize {
        if self.modified.is_empty() {
            slots.len()
        } else {
            slots.iter().take_while(|&&index| !self.is_painted(index)).count()
        }
    }

    /// Draws the sprites with paint at the start of a list, and returns how many there were.
    #[inline(never)]
    pub(super) fn draw_painted(&self, slots: &[u32], painter: &mut Painter) -> usize {
        let (mut used, mut spaces) = (0, None);
        for &index in slots.iter().take_while(|&&index| self.is_painted(index)) {
            let ((node, world), Some(sprite)) = (self.nodes.get(index), self.sprites.get(index)) else { break };
            used += 1;
            let tint = self.tint * node.tint();
            if !(node.visible && tint.w > 0.0) || tint.is_nan() {
                continue;
            }
            let to_pixels = self.seen_by.project(world, self.eye.xy());
            let mut quad = Quad::of(sprite.size, node.anchor, to_pixels.matrix2, to_pixels.translation);
            let (flash, material) = (self.paints.flash(index), self.paints.material(index));
            let has_margin = material.is_some_and(|material| material.margin_points() > 0.0);
            if !has_margin && !painter.sees(quad) {
                continue;
            }
            let pixels = sprite.pixels(painter.builtin);
            let is_simple =
                !has_margin && self.paints.gradient(index).is_none() && !material.is_some_and(|it| it.is_outdated());
            if !(is_simple && painter.is_usual(quad, pixels)) {
                let at =
                    Placement { anchor: node.anchor, to_pixels, world_to_pixels: self.spaces.world_to_pixels, tint };
                self.draw_in_full(index, sprite, &at, painter);
                continue;
            }
            if sprite.flip_x | sprite.flip_y {
                quad = quad.flipped([sprite.flip_x, sprite.flip_y]);
            }
            match material {
                None => painter.flashed_picture(quad, pixels, sprite.style(tint), flash),
                Some(material) => {
                    let spaces = *spaces.get_or_insert_with(|| painter.spaces_record(self.spaces));
                    painter.material_picture(
                        quad,
                        pixels,
                        sprite.style(Vec4::ONE),
                        flash,
                        material,
                        &to_pixels,
                        tint,
                        spaces,
                    );
                }
            }
        }
        if used > 0 {
            painter.end_short_ways();
        }
        used
    }

    /// As the walk would.
    #[inline(never)]
    fn draw_in_full(&self, index: u32, sprite: &Sprite, at: &Placement, painter: &mut Painter) {
        if !(at.to_pixels.is_finite() && at.anchor.is_finite()) || painter.is_full() {
            return;
        }
        let outer = painter.paint();
        painter.set_coat(outer.coat.flashed(self.paints.flash(index)));
        with_surface(*self.paints, index, at, self.spaces, painter, |at, painter| sprite.draw(at, painter));
        painter.restore_paint(outer);
    }
}

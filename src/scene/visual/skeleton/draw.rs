//! Draws, picks and measures a skeleton.

use glam::{Affine2, Vec2, Vec3, Vec4};

use super::Skeleton;
use super::pieces::{Piece, Scratch, Worn};
use crate::base::geometry::Rect;
use crate::draw::{DrawStyle, Image, Painter, Quad, Skin};
use crate::scene::tree::{Placement, Visual};
use crate::scene::visual::{around, is_in_triangles};

impl Skeleton {
    pub(super) fn each_piece(
        &self,
        transform: Affine2,
        tint: Vec4,
        scratch: &mut Scratch,
        visit: &mut dyn FnMut(Piece),
    ) {
        let worn = Worn { rig: &self.rig, data: &self.rig.data, outfit: &self.outfit, transform, tint };
        self.pose().each_piece(worn, scratch, visit);
    }

    fn each_own_piece(&self, mut visit: impl FnMut(Piece)) {
        self.each_piece(Affine2::IDENTITY, Vec4::ONE, &mut Scratch::default(), &mut visit);
    }

    /// How far from its origin it can be in any pose. A bone that the game places may be anywhere.
    fn radius(&self) -> f32 {
        let is_placed = self.steered.iter().any(|(_, steering)| steering.place.is_some());
        if is_placed { f32::INFINITY } else { super::reach::of(&self.rig) }
    }
}

impl Visual for Skeleton {
    fn each_image(&self, visit: &mut dyn FnMut(&Image)) {
        self.rig.images().for_each(visit);
    }

    fn bounds(&self, _: Vec2) -> Option<Rect> {
        let mut all = None;
        self.each_own_piece(|piece| {
            all = all.into_iter().chain(around(piece.points.iter().copied())).reduce(Rect::union)
        });
        all
    }

    fn is_at(&self, _: Vec2, point: Vec2) -> bool {
        let mut is_hit = false;
        if point.length() <= self.radius() {
            self.each_own_piece(|piece| is_hit |= is_in_triangles(point, piece.triangles, |at| piece.points[at]));
        }
        is_hit
    }

    fn reach(&self, _: Vec2) -> Option<Rect> {
        Some(Rect::default().grow(self.radius()))
    }

    fn draw(&self, at: &Placement, painter: &mut Painter) {
        let size = Vec2::splat(2.0 * self.radius());
        if size.x < 1e9
            && !painter.sees(Quad::of(size, Vec2::splat(0.5), at.to_pixels.matrix2, at.to_pixels.translation))
        {
            return;
        }
        painter.with_scratch(|scratch, painter| {
            self.each_piece(at.to_pixels, at.tint, scratch, &mut |piece| {
                let Piece { image, tint, dark, blend, .. } = piece;
                if let &[bottom_left, corner, top_right, _] = piece.points
                    && piece.is_whole
                    && dark == Vec3::ZERO
                {
                    let quad = Quad { corner, across: top_right - corner, down: bottom_left - corner };
                    if painter.sees(quad) {
                        painter.picture(quad, &image.pixels, DrawStyle::new(tint, blend).filter(self.filter));
                    }
                } else {
                    let skin = Skin { image: Some(image), blend, filter: self.filter, tint };
                    painter.two_color_mesh(piece.points, piece.uvs, piece.triangles, skin, dark);
                }
            });
        });
    }
}

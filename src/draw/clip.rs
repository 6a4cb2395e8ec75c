//! Where drawing is allowed.

use glam::{Affine2, IVec2, UVec2, Vec2};

use crate::base::geometry::Rect;

/// A rectangle of whole pixels of the screen. It may reach outside the window.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Region {
    pub corner: IVec2,
    pub size: UVec2,
}

impl Region {
    pub fn of_size(size: UVec2) -> Self {
        Self { corner: IVec2::ZERO, size }
    }

    fn between(corner: IVec2, end: IVec2) -> Self {
        Self { corner, size: end.saturating_sub(corner).max(IVec2::ZERO).as_uvec2() }
    }

    /// Every pixel that a rectangle touches.
    pub fn around(area: Rect) -> Self {
        Self::between(area.min.floor().as_ivec2(), area.max.ceil().as_ivec2())
    }

    pub fn end(self) -> IVec2 {
        self.corner.saturating_add_unsigned(self.size)
    }

    pub fn intersection(self, other: Self) -> Self {
        let [corner, end] = [other.corner, other.end()].map(|at| at.clamp(self.corner, self.end()));
        Self::between(corner, end)
    }

    /// The pixels whose middles are also in a rectangle.
    pub fn within(self, area: Rect) -> Self {
        let [corner, end] = [area.min, area.max].map(|at| at.round().as_ivec2().clamp(self.corner, self.end()));
        Self::between(corner, end)
    }

    pub fn rect(self) -> Rect {
        Rect { min: self.corner.as_vec2(), max: self.end().as_vec2() }
    }

    /// With so many more pixels on each side.
    pub fn grown(self, pixels: f32) -> Self {
        let pixels = pixels.ceil() as i32;
        Self::between(self.corner.saturating_sub(IVec2::splat(pixels)), self.end().saturating_add(IVec2::splat(pixels)))
    }

    pub fn is_empty(self) -> bool {
        self.size.min_element() == 0
    }

    pub fn center(self) -> Vec2 {
        self.corner.as_vec2() + self.size.as_vec2() / 2.0
    }
}

/// A region, with the edges of the clips inside it that are not upright.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clipping {
    pub region: Region,
    /// For each, two rows that take (x, y, 1) to what is from 0 to 1 inside it. The rest are zero, which is inside.
    pub rotated_clips: [[[f32; 4]; 2]; 4],
    pub rotated_count: usize,
}

impl Clipping {
    pub fn to(region: Region) -> Self {
        Self { region, rotated_clips: Default::default(), rotated_count: 0 }
    }

    /// The part that is also in an area of some space, unless that leaves nothing.
    pub fn narrowed(mut self, area: Rect, to_pixels: &Affine2) -> Option<Self> {
        let to_shares = (*to_pixels * Affine2::from_scale_angle_translation(area.size(), 0.0, area.min)).inverse();
        self.region = self.region.within(area.transformed(to_pixels));
        if to_pixels.x_axis.element_product() != 0.0 || to_pixels.y_axis.element_product() != 0.0 {
            let row = |row| to_shares.matrix2.row(row).extend(to_shares.translation[row]).extend(0.0).to_array();
            self.rotated_count = (self.rotated_count + 1).min(self.rotated_clips.len());
            self.rotated_clips[self.rotated_count - 1] = [row(0), row(1)];
        }
        (!self.region.is_empty() && to_shares.is_finite()).then_some(self)
    }
}

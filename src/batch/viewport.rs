//! Fitting the design size into a target.

use glam::{Mat2, UVec2, Vec2};

use crate::draw::Region;

#[derive(Clone, Copy)]
pub(crate) struct Viewport {
    /// The pixels that show the design size.
    pub region: Region,
    design: Vec2,
}

impl Viewport {
    /// As large as fits, in the middle, on whole pixels.
    pub fn letterbox(design: Vec2, target: UVec2) -> Self {
        let target = target.max(UVec2::ONE);
        let scale = (target.as_vec2() / design).min_element();
        let size = (design * scale).round().as_uvec2().clamp(UVec2::ONE, target);
        Self { region: Region { corner: (target - size) / 2, size }, design }
    }

    /// From distances in points, y up, to distances in pixels, y down.
    pub fn matrix(&self) -> Mat2 {
        Mat2::from_diagonal(self.scale())
    }

    fn scale(&self) -> Vec2 {
        self.region.size.as_vec2() / self.design * Vec2::new(1.0, -1.0)
    }

    pub fn to_points(self, pixel: Vec2) -> Vec2 {
        (pixel - self.region.center()) / self.scale() + self.design / 2.0
    }
}

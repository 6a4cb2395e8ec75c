//! The view onto the world.

use glam::{Mat2, Vec2};

use crate::geometry::{Rect, sin_cos};

/// What part of the world is in view. [`Plane`](crate::Plane)s follow it at their ratios, and the HUD ignores it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// The point of the world at the middle of the screen. At first, that is half the design size.
    pub position: Vec2,
    /// How much larger the world looks. Default 1.
    pub zoom: f32,
    /// Degrees clockwise. The world seems to turn the other way.
    pub rotation: f32,
    size: Vec2,
}

impl Camera {
    pub(crate) fn new(size: Vec2) -> Self {
        Self { position: size / 2.0, zoom: 1.0, rotation: 0.0, size }
    }

    /// From distances in the world to distances on the screen.
    pub(crate) fn matrix(&self) -> Mat2 {
        let (sin, cos) = sin_cos(self.rotation);
        Mat2::from_cols_array(&[cos, sin, -sin, cos]) * self.zoom
    }

    /// Where a point of the world shows, in design points from the bottom-left of the screen.
    pub fn to_screen(&self, point: impl Into<Vec2>) -> Vec2 {
        self.matrix() * (point.into() - self.position) + self.size / 2.0
    }

    /// What point of the world shows at a point of the screen, such as the pointer's.
    pub fn to_world(&self, point: impl Into<Vec2>) -> Vec2 {
        self.matrix().inverse() * (point.into() - self.size / 2.0) + self.position
    }

    /// The upright rectangle of the world around all that is in view.
    pub fn view(&self) -> Rect {
        let to_world = glam::Affine2 { matrix2: self.matrix().inverse(), translation: self.position };
        Rect::centered(Vec2::ZERO, self.size).transformed(&to_world)
    }
}

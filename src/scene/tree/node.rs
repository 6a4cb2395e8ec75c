//! A node's properties, and the handle that reaches them.

use std::fmt;
use std::num::NonZeroU32;

use glam::{Affine2, Mat2, Vec2, Vec4};

use crate::base::color::Color;
use crate::base::geometry::{shortest_turn, sin_cos};

/// The handle of a node: cheap to copy, and safe to keep after the node is gone.
///
/// It never comes to mean another node, in its own scene or in any other.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId {
    pub(crate) index: u32,
    pub(crate) generation: NonZeroU32,
    pub(crate) scene: u32,
}

impl fmt::Debug for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "NodeId({}v{})", self.index, self.generation)
    }
}

/// Where a node is and how it shows. Reach it as `scene[id]`, and write the fields freely.
///
/// A node is skewed, scaled, rotated and then placed, all about its anchor. While any field is NaN, the node and
/// its descendants are neither drawn nor collided.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[repr(C)]
pub struct Node {
    /// Where the anchor is, in points from the parent's anchor. Y is up.
    pub position: Vec2,
    /// Stretch along the node's own axes. A negative factor mirrors. Default 1.
    pub scale: Vec2,
    /// Shear in degrees: `x` leans the vertical axis to the right, and `y` tilts the horizontal axis up.
    pub skew: Vec2,
    /// The point of the node's picture that lies at `position`, from (0, 0) at the bottom-left to (1, 1) at the
    /// top-right. Default (0.5, 0.5). It moves neither children nor colliders.
    pub anchor: Vec2,
    /// Tint, multiplied into the picture and into those of all descendants. Default white.
    pub color: Color,
    /// Degrees clockwise.
    pub rotation: f32,
    /// From 0 (clear) to 1, multiplied into all descendants. Default 1.
    pub opacity: f32,
    /// Whether the node and its descendants are drawn. Hidden nodes still act and collide.
    pub visible: bool,
}

impl Node {
    /// A node with nothing to show, to group others or to hold a part.
    pub const fn new() -> Self {
        Self {
            position: Vec2::ZERO,
            scale: Vec2::ONE,
            skew: Vec2::ZERO,
            anchor: Vec2::splat(0.5),
            color: Color::WHITE,
            rotation: 0.0,
            opacity: 1.0,
            visible: true,
        }
    }

    /// The unit vector that the node faces, in its parent's space: right at rotation 0, down at 90.
    pub fn forward(&self) -> Vec2 {
        let (sin, cos) = sin_cos(self.rotation);
        Vec2::new(cos, -sin)
    }

    /// Turns the node, the short way round, until [`forward`](Self::forward) points at a place in the parent's space.
    pub fn look_at(&mut self, target: impl Into<Vec2>) {
        self.face(target.into() - self.position);
    }

    pub(crate) fn face(&mut self, direction: Vec2) {
        if direction != Vec2::ZERO {
            let (from, to) = (f64::from(self.rotation), -direction.as_dvec2().to_angle().to_degrees());
            self.rotation = if from.is_finite() { from + shortest_turn(to - from) } else { to } as f32;
        }
    }

    /// Swings the node clockwise round a point in the parent's space, turning it by as much.
    pub fn rotate_around(&mut self, pivot: impl Into<Vec2>, degrees: f32) {
        let (pivot, (sin, cos)) = (pivot.into(), sin_cos(degrees));
        self.position = pivot + Vec2::new(cos, -sin).rotate(self.position - pivot);
        self.rotation += degrees;
    }

    /// From the node's space to its parent's, leaving parallax out.
    #[inline(always)]
    pub(crate) fn transform(&self) -> Affine2 {
        let turn = if self.rotation.to_bits() == 0 { (0.0, 1.0) } else { sin_cos(self.rotation) };
        Affine2 { matrix2: self.matrix(turn), translation: self.position }
    }

    /// Rotation, scale and skew, given the sine and cosine of the rotation.
    #[inline(always)]
    pub(crate) fn matrix(&self, (sin, cos): (f32, f32)) -> Mat2 {
        let scale = Vec4::new(self.scale.x, self.scale.x, self.scale.y, self.scale.y);
        let matrix = Mat2::from_cols_array(&(Vec4::new(cos, -sin, sin, cos) * scale).to_array());
        if (self.skew.x.to_bits() | self.skew.y.to_bits()) == 0 { matrix } else { matrix * shear(self.skew) }
    }

    /// Colour with the opacity multiplied into its alpha, all clamped. NaN stays NaN.
    #[inline(always)]
    pub(crate) fn tint(&self) -> Vec4 {
        let tint = self.color.to_vec4() * Vec4::new(1.0, 1.0, 1.0, self.opacity);
        Vec4::select(tint.cmplt(Vec4::ZERO), Vec4::ZERO, Vec4::select(tint.cmpgt(Vec4::ONE), Vec4::ONE, tint))
    }

    /// Whether a field that has no part in the transform is NaN. The others show up in the world transform.
    #[inline(always)]
    pub(crate) fn looks_nan(&self) -> bool {
        self.color.to_vec4().is_nan() | self.opacity.is_nan() | self.anchor.is_nan()
    }
}

#[cold]
pub(crate) fn shear(skew: Vec2) -> Mat2 {
    let tan = |degrees| {
        let (sin, cos) = sin_cos(degrees);
        sin / cos
    };
    Mat2::from_cols_array(&[1.0, tan(skew.y), tan(skew.x), 1.0])
}

impl Default for Node {
    fn default() -> Self {
        Self::new()
    }
}

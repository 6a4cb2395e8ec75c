//! Between the engine's numbers and rapier's, whose glam is another version and whose angles are radians anticlockwise.

use glam::{DAffine2, DMat2, DVec2};
use rapier2d::math::{Pose, Rotation, Vector};
use rapier2d::parry::bounding_volume::Aabb;
use rapier2d::prelude::{Collider, RigidBody};

use crate::base::geometry::Bounds;

/// No number past this is given to rapier, so that its products stay finite.
pub(super) const LARGEST: f32 = 1e12;
/// The most points a second that a body moves.
pub(super) const FASTEST: f32 = 100_000.0;

#[inline]
pub(super) fn vector(ours: impl Into<DVec2>) -> Vector {
    let ours = ours.into();
    Vector::new(ours.x as f32, ours.y as f32)
}

#[inline]
pub(super) fn point(theirs: Vector) -> DVec2 {
    DVec2::new(theirs.x.into(), theirs.y.into())
}

pub(super) fn aabb(bounds: Bounds) -> Aabb {
    let rect = bounds.rect();
    Aabb::new(vector(rect.min), vector(rect.max))
}

pub(super) fn bounds(aabb: Aabb) -> Bounds {
    Bounds { min: point(aabb.mins), max: point(aabb.maxs) }
}

/// Around a piece, where its body's pose now is. rapier's own are as of the last step.
pub(super) fn bounds_of(body: &RigidBody, piece: &Collider) -> Aabb {
    piece.shape().compute_aabb(&(body.position() * piece.position_wrt_parent().copied().unwrap_or_default()))
}

/// A place and an angle in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Frame {
    pub position: DVec2,
    /// Radians anticlockwise, without wrapping round.
    pub angle: f64,
}

impl Frame {
    pub fn pose(self) -> Pose {
        let (sin, cos) = self.angle.sin_cos();
        Pose::from_parts(vector(self.position), Rotation::from_cos_sin_unchecked(cos as f32, sin as f32))
    }

    pub fn transform(self) -> DAffine2 {
        DAffine2::from_mat2_translation(DMat2::from_angle(self.angle), self.position)
    }

    /// This frame, as seen from another.
    pub fn within(self, other: Self) -> Self {
        Self {
            position: DMat2::from_angle(-other.angle) * (self.position - other.position),
            angle: self.angle - other.angle,
        }
    }

    pub fn is_in_range(self) -> bool {
        self.position.abs().cmple(DVec2::splat(LARGEST.into())).all() && self.angle.is_finite()
    }
}

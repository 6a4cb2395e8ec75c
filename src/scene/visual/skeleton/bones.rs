//! From each bone's row to its place in the rig, and back.

use glam::{Affine2, Mat2, Vec2};

use super::pose::{Moved, Pose};
use crate::base::geometry::{shortest_turn, sin_cos};
use crate::formats::rig::{Inherit, Local, RigData};

/// What the game has said of a bone, in the rig's space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Steering {
    pub place: Option<Vec2>,
    pub aim: Option<Vec2>,
}

pub(super) fn direction(degrees: f32) -> Vec2 {
    let (sin, cos) = sin_cos(degrees);
    Vec2::new(cos, sin)
}

pub(super) fn angle(way: Vec2) -> f32 {
    way.to_angle().to_degrees()
}

pub(super) fn wrap(degrees: f32) -> f32 {
    shortest_turn(degrees.into()) as f32
}

/// The turn that takes the x axis some way.
fn facing(way: Vec2) -> Mat2 {
    let way = way.normalize_or(Vec2::X);
    Mat2::from_cols(way, way.perp())
}

pub(super) fn turn(degrees: f32) -> Mat2 {
    let way = direction(degrees);
    Mat2::from_cols(way, way.perp())
}

/// What a bone's own matrix is multiplied by, in the modes in which that does not depend on the bone.
pub(super) fn frame(parent: Mat2, inherit: Inherit) -> Mat2 {
    let turn = || facing(parent.x_axis);
    match inherit {
        Inherit::All | Inherit::Direction | Inherit::DirectionAndMirror => parent,
        Inherit::Nothing => Mat2::IDENTITY,
        Inherit::Size => {
            let width = parent.x_axis.length();
            let height = if width > 1e-6 { parent.determinant().abs() / width } else { parent.y_axis.length() };
            turn() * Mat2::from_diagonal(Vec2::new(width, height)) * turn().transpose()
        }
        Inherit::Turn => turn(),
        Inherit::AllButTurn => parent * turn().transpose(),
    }
}

/// The same in the two modes in which it does, given the direction of the bone in its parent.
fn directed_frame(parent: Mat2, inherit: Inherit, rotation: f32) -> Option<Mat2> {
    let mirror = match inherit {
        Inherit::DirectionAndMirror if parent.determinant() < 0.0 => -1.0,
        Inherit::Direction | Inherit::DirectionAndMirror => 1.0,
        _ => return None,
    };
    let facing = facing(parent * direction(rotation));
    Some(Mat2::from_cols(facing.x_axis, facing.y_axis * mirror) * turn(-rotation))
}

/// The row, with no shear along x, that gives some transform. `sign` is that of the scale along x.
fn decompose(transform: Affine2, sign: f32) -> Local {
    let (x_axis, y_axis) = (transform.x_axis, transform.y_axis);
    let signs = Vec2::new(sign, if x_axis.perp_dot(y_axis) < 0.0 { -sign } else { sign });
    let rotation = angle(x_axis * signs.x);
    Local {
        position: transform.translation,
        scale: Vec2::new(x_axis.length(), y_axis.length()) * signs,
        shear: Vec2::new(0.0, wrap(angle(y_axis * signs.y) - rotation - 90.0)),
        rotation,
    }
}

impl Pose {
    pub fn inherit(&self, bone: usize) -> Inherit {
        Inherit::of_switch(self.switches[bone])
    }

    #[inline]
    pub fn parent_world(&self, rig: &RigData, bone: usize) -> Affine2 {
        rig.bones[bone].parent.map_or(Affine2::IDENTITY, |parent| self.worlds[parent])
    }

    #[inline]
    pub fn world_of(&self, rig: &RigData, bone: usize) -> Affine2 {
        let (parent, local) = (self.parent_world(rig, bone), self.local(bone));
        let frame = match self.inherit(bone) {
            Inherit::All => parent.matrix2,
            inherit => directed_frame(parent.matrix2, inherit, local.rotation)
                .unwrap_or_else(|| frame(parent.matrix2, inherit)),
        };
        Affine2 { matrix2: frame * local.matrix(), translation: parent.transform_point2(local.position) }
    }

    /// Gives a bone the row that puts it where it is. Under a parent that is flat there is none, and it keeps its own.
    fn adopt_world(&mut self, rig: &RigData, bone: usize) {
        let (parent, world, inherit) = (self.parent_world(rig, bone), self.worlds[bone], self.inherit(bone));
        let inverse = parent.inverse();
        let frame = directed_frame(parent.matrix2, inherit, angle(inverse.matrix2 * world.x_axis));
        let own = frame.unwrap_or_else(|| self::frame(parent.matrix2, inherit)).inverse() * world.matrix2;
        let own = Affine2 { matrix2: own, translation: inverse.transform_point2(world.translation) };
        if own.is_finite() {
            *self.local_mut(bone) = decompose(own, 1.0);
        }
    }

    /// The row that would put a bone where it is, if it inherited everything.
    pub fn plain_local(&self, rig: &RigData, bone: usize) -> Local {
        let local = self.local(bone);
        if self.inherit(bone) == Inherit::All {
            return local;
        }
        let own = self.parent_world(rig, bone).inverse() * self.worlds[bone];
        if own.is_finite() { decompose(own, local.scale.x.signum()) } else { local }
    }

    pub fn steer(&mut self, rig: &RigData, steered: &[(usize, Steering)]) {
        for &(bone, Steering { place, aim }) in steered {
            let position = place.map(|place| self.parent_world(rig, bone).inverse().transform_point2(place));
            if let Some(position) = position.filter(|position| position.is_finite()) {
                self.local_mut(bone).position = position;
            }
            if let Some(way) = aim.and_then(|aim| self.way_to(rig, bone, aim)) {
                self.point(bone, way, 1.0);
            }
            self.moved[bone] = Moved::InParent;
            self.settle(rig);
        }
    }

    /// The way from a bone to a point of the rig, in the space that its rotation is measured in.
    pub fn way_to(&self, rig: &RigData, bone: usize, target: Vec2) -> Option<Vec2> {
        let parent = self.parent_world(rig, bone);
        let way = target - parent.transform_point2(self.local(bone).position);
        Some(frame(parent.matrix2, self.inherit(bone)).inverse() * way)
            .filter(|way| way.is_finite() && *way != Vec2::ZERO)
    }

    /// Turns a bone, by some share, to point some such way.
    pub fn point(&mut self, bone: usize, way: Vec2, mix: f32) {
        let local = self.local_mut(bone);
        let goal = angle(way * local.scale.x.signum()) - local.shear.x;
        local.rotation += mix * wrap(goal - local.rotation);
    }

    /// Brings the rows and transforms of the bones that have [moved](Self::moved) into step, and carries their descendants.
    pub fn settle(&mut self, rig: &RigData) {
        let Some(first) = self.moved.iter().position(|&moved| moved != Moved::No) else { return };
        for bone in first..rig.bones.len() {
            let is_carried = rig.bones[bone].parent.is_some_and(|parent| self.moved[parent] != Moved::No);
            match self.moved[bone] {
                Moved::InWorld => self.adopt_world(rig, bone),
                Moved::No if !is_carried => {}
                _ => (self.worlds[bone], self.moved[bone]) = (self.world_of(rig, bone), Moved::InParent),
            }
        }
        self.moved[first..].fill(Moved::No);
    }
}

//! Inverse kinematics, of one bone or two.

use glam::Vec2;

use crate::formats::rig::{Bend, Ik, RigData, Row};
use crate::scene::visual::skeleton::bones::{angle, direction, turn, wrap};
use crate::scene::visual::skeleton::pose::{Moved, Pose};

struct Solver<'a> {
    pose: &'a mut Pose,
    rig: &'a RigData,
    ik: &'a Ik,
    target: Vec2,
    mix: f32,
    softness: f32,
    bend: Bend,
}

pub(super) fn apply(pose: &mut Pose, rig: &RigData, ik: &Ik, bones: &[usize], row: Row, bend: Bend) {
    let target = pose.worlds[ik.target].translation;
    let mut solver = Solver { pose, rig, ik, target, mix: row[Ik::MIX], softness: row[Ik::SOFTNESS], bend };
    match (bones, ik.is_in_world) {
        _ if solver.mix == 0.0 => {}
        (&[first, second], false) => solver.two(first, second),
        (&[first, second], true) => solver.two_in_world(first, second),
        (_, false) => solver.one(bones[0]),
        (_, true) => solver.point_in_world(bones[0]),
    }
}

/// The angle of a triangle between two sides, given the third. If there is no such triangle, it is 0 or 180.
fn corner(a: f32, b: f32, opposite: f32) -> f32 {
    let cosine = (a * a + b * b - opposite * opposite) / (2.0 * a * b);
    if cosine.is_nan() { 0.0 } else { cosine.clamp(-1.0, 1.0).acos().to_degrees() }
}

impl Solver<'_> {
    fn one(&mut self, bone: usize) {
        let Some(way) = self.pose.way_to(self.rig, bone, self.target) else { return };
        self.pose.point(bone, way, self.mix);
        let local = self.pose.local_mut(bone);
        let (length, distance) = (self.rig.bones[bone].length * local.scale.x, way.length());
        if length > 1e-4 && if distance > length { self.bend.stretches } else { self.bend.compresses } {
            let factor = 1.0 + self.mix * (distance / length - 1.0);
            local.scale *= Vec2::new(factor, if self.ik.is_uniform { factor } else { 1.0 });
        }
        self.pose.moved[bone] = Moved::InParent;
    }

    /// In the first bone's space before its rotation, the tip is at `elbow + scale * reach * direction(angle)`.
    fn two(&mut self, first: usize, second: usize) {
        let Some(way) = self.pose.way_to(self.rig, first, self.target) else { return };
        let (mut upper, mut lower) = (self.pose.local(first), self.pose.local(second));
        let is_round = (upper.scale.x.abs() - upper.scale.y.abs()).abs() <= 1e-4;
        if !is_round || (self.bend.stretches && self.ik.stretches_straight) {
            lower.position.y = 0.0;
        }
        let (elbow, radii) =
            (upper.scale * lower.position, upper.scale * self.rig.bones[second].length * lower.scale.x);
        let reach = elbow.length() + radii.x.abs();
        let distance =
            softened(way.length(), reach, self.softness * upper.scale.x.abs() * (1.0 + lower.scale.x.abs()) / 2.0);
        let side = if self.bend.is_positive { 1.0 } else { -1.0 };
        let turned = match is_round {
            true => angle(
                direction(angle(elbow) + side * (180.0 - corner(elbow.length(), radii.x.abs(), distance)))
                    * radii.signum(),
            ),
            false => side * (elbow.x * radii.y).signum() * on_ellipse(elbow.x, radii, distance).acos().to_degrees(),
        };
        upper.rotation += self.mix * wrap(angle(way) - angle(elbow + radii * direction(turned)) - upper.rotation);
        lower.rotation += self.mix * wrap(turned - lower.shear.x - lower.rotation);
        upper.shear = Vec2::ZERO;
        if self.bend.stretches && is_round && distance > reach && reach > 0.0 {
            upper.scale.x *= 1.0 + self.mix * (distance / reach - 1.0);
        }
        (*self.pose.local_mut(first), *self.pose.local_mut(second)) = (upper, lower);
        self.pose.moved[first] = Moved::InParent;
    }

    /// Turns a bone about its origin, by the mix of some angle.
    fn turn_in_world(&mut self, bone: usize, degrees: f32) {
        let world = &mut self.pose.worlds[bone];
        world.matrix2 = turn(self.mix * wrap(degrees)) * world.matrix2;
        self.pose.moved[bone] = Moved::InWorld;
    }

    fn point_in_world(&mut self, bone: usize) {
        let world = self.pose.worlds[bone];
        self.turn_in_world(bone, angle(self.target - world.translation) - angle(world.x_axis));
    }

    fn two_in_world(&mut self, first: usize, second: usize) {
        let (origin, lower) = (self.pose.worlds[first].translation, self.pose.worlds[second]);
        let (elbow, way) = (lower.translation - origin, self.target - origin);
        let opening = corner(elbow.length(), way.length(), self.rig.bones[second].length * lower.x_axis.length());
        let is_mirrored = self.pose.parent_world(self.rig, first).matrix2.determinant() < 0.0;
        let side = if self.bend.is_positive == is_mirrored { 1.0 } else { -1.0 };
        self.turn_in_world(first, angle(way) + side * opening - angle(elbow));
        self.pose.settle(self.rig);
        self.point_in_world(second);
    }
}

/// Slows a chain as it nears its full reach, so that it does not snap straight.
fn softened(distance: f32, reach: f32, softness: f32) -> f32 {
    if softness <= 0.0 || distance <= reach - softness {
        return distance;
    }
    let left = 1.0 - ((distance - reach + softness) / (2.0 * softness)).min(1.0);
    reach - softness * left * left
}

/// The cosine of the angle at which an ellipse, whose middle is on the x axis, is at some distance from the origin; or as
/// near to that as it comes.
fn on_ellipse(middle: f32, radii: Vec2, distance: f32) -> f32 {
    let (middle, radii) = (f64::from(middle), radii.as_dvec2());
    let [a, half_b, c] = [
        radii.x.powi(2) - radii.y.powi(2),
        middle * radii.x,
        middle.powi(2) + radii.y.powi(2) - f64::from(distance).powi(2),
    ];
    let q = -(half_b + (half_b * half_b - a * c).sqrt().copysign(half_b));
    let on_it = |cosine: &f64| cosine.abs() <= 1.0;
    let miss = |cosine: &f64| ((a * cosine + 2.0 * half_b) * cosine + c).abs();
    let nearest = || [1.0, -1.0, -half_b / a].into_iter().filter(on_it).min_by(|x, y| miss(x).total_cmp(&miss(y)));
    [c / q, q / a].into_iter().find(on_it).or_else(nearest).unwrap_or(1.0) as f32
}

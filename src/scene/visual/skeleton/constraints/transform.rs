//! Makes bones follow another's rotation, place, size or shear.

use glam::{Affine2, Vec2};

use crate::formats::rig::{Local, Quantity, Row, TransformRule};
use crate::scene::visual::skeleton::bones::{angle, turn, wrap};
use crate::scene::visual::skeleton::pose::{Moved, Pose};

pub(super) fn apply(pose: &mut Pose, rule: &TransformRule, bones: &[usize], mixes: Row) {
    let (mut local, world) = (pose.local(rule.source), pose.worlds[rule.source]);
    for mapping in rule.mappings.iter().filter(|mapping| mixes[mapping.to as usize] != 0.0) {
        let read = match rule.reads_local {
            true => *field(&mut local, mapping.from) + rule.offsets[mapping.from as usize],
            false => read_world(&world, mapping.from, rule),
        };
        let goal = mapping.to_offset + (read - mapping.from_offset) * mapping.scale;
        let goal = mapping
            .limit
            .map_or(goal, |limit| goal.max(limit.min(mapping.to_offset)).min(limit.max(mapping.to_offset)));
        let change =
            Change { quantity: mapping.to, goal, mix: mixes[mapping.to as usize], is_additive: rule.is_additive };
        for &bone in bones {
            if rule.writes_local {
                change.write_local(pose.local_mut(bone), rule.wraps_local);
            } else {
                change.write_world(&mut pose.worlds[bone], rule.wraps_added_shear);
            }
            pose.moved[bone] = if rule.writes_local { Moved::InParent } else { Moved::InWorld };
        }
    }
}

fn field(local: &mut Local, quantity: Quantity) -> &mut f32 {
    match quantity {
        Quantity::Rotation => &mut local.rotation,
        Quantity::X => &mut local.position.x,
        Quantity::Y => &mut local.position.y,
        Quantity::ScaleX => &mut local.scale.x,
        Quantity::ScaleY => &mut local.scale.y,
        Quantity::ShearY => &mut local.shear.y,
    }
}

fn shear(world: &Affine2) -> f32 {
    angle(world.y_axis) - angle(world.x_axis) - 90.0
}

/// With its offset.
fn read_world(world: &Affine2, quantity: Quantity, rule: &TransformRule) -> f32 {
    let (offset, mirror) =
        (rule.offsets[quantity as usize], if world.matrix2.determinant() > 0.0 { 1.0 } else { -1.0 });
    let point = || world.transform_point2(Vec2::from_slice(&rule.offsets[Quantity::X as usize..]));
    match quantity {
        Quantity::Rotation => (angle(world.x_axis) + offset * mirror).rem_euclid(360.0),
        Quantity::X => point().x,
        Quantity::Y => point().y,
        Quantity::ScaleX => world.x_axis.length() + offset,
        Quantity::ScaleY => world.y_axis.length() + offset,
        Quantity::ShearY => shear(world) + offset * if rule.mirrors_shear { mirror } else { 1.0 },
    }
}

struct Change {
    quantity: Quantity,
    goal: f32,
    mix: f32,
    is_additive: bool,
}

impl Change {
    /// The whole way that a value would go.
    fn way_from(&self, value: f32) -> f32 {
        match self.quantity {
            _ if !self.is_additive => self.goal - value,
            Quantity::ScaleX | Quantity::ScaleY => value * (self.goal - 1.0),
            _ => self.goal,
        }
    }

    fn write_local(&self, local: &mut Local, wraps: bool) {
        let value = field(local, self.quantity);
        let (way, is_angle) = (self.way_from(*value), matches!(self.quantity, Quantity::Rotation | Quantity::ShearY));
        *value += self.mix * if is_angle && wraps && !self.is_additive { wrap(way) } else { way };
    }

    fn write_world(&self, world: &mut Affine2, wraps_added_shear: bool) {
        let turn_from = |degrees: f32| turn(self.mix * wrap(self.way_from(degrees)));
        let resized = |axis: Vec2| axis + axis.normalize_or_zero() * (self.mix * self.way_from(axis.length()));
        match self.quantity {
            Quantity::Rotation => world.matrix2 = turn_from(angle(world.x_axis)) * world.matrix2,
            Quantity::X => world.translation.x += self.mix * self.way_from(world.translation.x),
            Quantity::Y => world.translation.y += self.mix * self.way_from(world.translation.y),
            Quantity::ScaleX => world.matrix2.x_axis = resized(world.x_axis),
            Quantity::ScaleY => world.matrix2.y_axis = resized(world.y_axis),
            Quantity::ShearY if self.is_additive && !wraps_added_shear => {
                world.matrix2.y_axis = turn(self.mix * self.goal) * world.y_axis;
            }
            Quantity::ShearY => world.matrix2.y_axis = turn_from(shear(world)) * world.y_axis,
        }
    }
}

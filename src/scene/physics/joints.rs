//! Keeps the solver's joints in step with their nodes, and breaks them.

use std::f32::consts::TAU;

use glam::DVec2;
use rapier2d::prelude::{
    GenericJoint, ImpulseJoint, ImpulseJointHandle, JointAxesMask, JointAxis, PhysicsWorld, RigidBodyBuilder,
    RigidBodyHandle,
};

use super::bodies::Bodies;
use super::convert::{Frame, LARGEST};
use super::entry::ParentSpace;
use super::joint::{Joint, JointKind};
use super::sleepers::refresh_pieces;
use crate::base::report::Warnings;
use crate::scene::collision::Body;
use crate::scene::tree::{NodeId, Store, Tree};

/// A motor is a damper that is so stiff that only its strength limits it.
const MOTOR_STIFFNESS: f32 = 1e6;

struct JointEntry {
    id: NodeId,
    /// The part as the solver last took it in.
    known: Joint,
    /// The nodes of its bodies. `None` is the world.
    bodies: [Option<NodeId>; 2],
    /// Its ends, each in its body's frame.
    ends: [Frame; 2],
    /// Between the ends, at its first step.
    distance: f32,
    /// It has none while it cannot be simulated.
    handle: Option<ImpulseJointHandle>,
}

pub(crate) struct Joints {
    all: Store<JointEntry>,
    /// The body that stands for the world.
    ground: RigidBodyHandle,
    /// The buffer of `take_in`.
    slots: Vec<u32>,
}

fn frame_of(tree: &Tree, index: u32) -> Frame {
    ParentSpace::of(tree, index).frame_of(tree, index)
}

impl JointEntry {
    /// The joint's two nodes must be there.
    fn new(index: u32, joint: Joint, tree: &Tree, bodies: &Bodies) -> Self {
        let mut owners = joint.nodes.map(|node| Body::owner(tree, node.index).and_then(|(owner, _)| bodies.get(owner)));
        let forward = tree.world(index).matrix2.x_axis.as_dvec2();
        let anchor = Frame { angle: forward.to_angle(), ..frame_of(tree, index) };
        let mut ends = [anchor; 2];
        match joint.kind {
            JointKind::Rope | JointKind::Spring => ends[1].position = frame_of(tree, joint.nodes[1].index).position,
            JointKind::Drag => (owners[0], ends) = (None, [Frame { angle: 0.0, ..anchor }; 2]),
            _ => {}
        }
        Self {
            id: tree.id(index),
            known: joint,
            bodies: owners.map(|owner| Some(owner?.id)),
            distance: ends[0].position.distance(ends[1].position) as f32,
            ends: [0, 1].map(|side| owners[side].map_or(ends[side], |body| ends[side].within(body.frame))),
            handle: None,
        }
    }

    fn is_sound(&self) -> bool {
        let Joint { limits, motor_speed, motor_strength, hertz, damping_ratio, length, breaks_at, .. } = self.known;
        let (least, most) = limits.unwrap_or_default();
        let numbers =
            [least, most, motor_speed, motor_strength, hertz, damping_ratio, length.unwrap_or(0.0), breaks_at];
        !numbers.iter().any(|number| number.is_nan()) && self.ends.iter().all(|end| end.is_in_range())
    }

    fn describe(&self) -> GenericJoint {
        use {JointAxesMask as Axes, JointAxis::*, JointKind::*};
        let joint = &self.known;
        let mut data = GenericJoint::new(match joint.kind {
            Hinge => Axes::LOCKED_REVOLUTE_AXES,
            Slider => Axes::LOCKED_PRISMATIC_AXES,
            Wheel => Axes::LOCKED_PIN_SLOT_AXES,
            Weld => Axes::LOCKED_FIXED_AXES,
            Rope | Spring | Drag => Axes::empty(),
        });
        data.set_local_frame1(self.ends[0].pose()).set_local_frame2(self.ends[1].pose()).set_contacts_enabled(false);

        let bounded = |number: f32| number.clamp(-LARGEST, LARGEST);
        let (length, strength) =
            (joint.length.unwrap_or(self.distance).clamp(0.0, LARGEST), bounded(joint.motor_strength));
        let frequency = TAU * joint.hertz.clamp(0.0, 1e4);
        let (stiffness, damping) = (frequency * frequency, 2.0 * frequency * joint.damping_ratio.clamp(0.0, 1e3));
        let springs: &[_] = match joint.kind {
            Wheel => &[(LinX, 0.0)],
            Spring => &[(LinX, length)],
            Drag => &[(LinX, 0.0), (LinY, 0.0)],
            _ => &[],
        };
        for &(axis, rest) in springs.iter().filter(|_| frequency > 0.0) {
            data.set_motor_position(axis, rest, stiffness, damping);
            if joint.kind == Drag && strength > 0.0 {
                data.set_motor_max_force(axis, strength);
            }
        }
        if let Rope | Spring = joint.kind {
            data.coupled_axes = Axes::LIN_AXES;
        }

        let limits = joint.limits.map(|(a, b)| [a.min(b), a.max(b)].map(bounded));
        match (joint.kind, limits) {
            (Hinge, Some([least, most])) if most - least < 360.0 => {
                _ = data.set_limits(AngX, [-most.to_radians(), -least.to_radians()])
            }
            (Slider | Wheel, Some(limits)) => _ = data.set_limits(LinX, limits),
            (Rope, _) => _ = data.set_limits(LinX, [0.0, length]),
            _ => {}
        }
        let speed = joint.motor_speed.clamp(-1e6, 1e6);
        let motor = match joint.kind {
            Hinge | Wheel => Some((AngX, -speed.to_radians())),
            Slider => Some((LinX, speed)),
            _ => None,
        };
        if let Some((axis, speed)) = motor.filter(|_| strength > 0.0) {
            data.set_motor_velocity(axis, speed, MOTOR_STIFFNESS).set_motor_max_force(axis, strength);
        }
        data
    }

    fn detach(&mut self, world: &mut PhysicsWorld) {
        if let Some(joint) = self.handle.take().and_then(|handle| world.impulse_joints.remove(handle, true)) {
            refresh_pairs([joint.body1(), joint.body2()], world);
        }
    }
}

/// Makes the solver look again at whether two bodies collide.
fn refresh_pairs(bodies: [RigidBodyHandle; 2], world: &mut PhysicsWorld) {
    if let Some(body) = bodies.into_iter().find(|&body| world.bodies.get(body).is_some_and(|body| body.is_dynamic())) {
        refresh_pieces(body, world);
    }
}

impl Joints {
    pub(super) fn new(world: &mut PhysicsWorld) -> Self {
        let ground = world.insert_body(RigidBodyBuilder::fixed().user_data(u32::MAX.into()));
        Self { all: Store::default(), ground, slots: Vec::new() }
    }

    /// The two ends of a joint in the world, as of the last step.
    pub fn ends(&self, id: NodeId, bodies: &Bodies) -> Option<[DVec2; 2]> {
        let entry = self.all.get(id.index).filter(|entry| entry.id == id)?;
        Some([0, 1].map(|side| {
            let body = entry.bodies[side].and_then(|body| bodies.get(body.index)).map(|body| body.frame);
            body.unwrap_or_default().transform().transform_point2(entry.ends[side].position)
        }))
    }

    /// Every joint is looked at, since what it ties may be any node.
    pub(super) fn take_in(
        &mut self,
        tree: &Tree,
        bodies: &Bodies,
        world: &mut PhysicsWorld,
        warnings: &mut Warnings,
        broken: &mut Vec<NodeId>,
    ) {
        let Some(parts) = tree.parts.store::<Joint>() else { return };
        let is_current = |index: u32, entry: &JointEntry| {
            entry.id == tree.id(index)
                && parts
                    .get(index)
                    .is_some_and(|joint| (joint.kind, joint.nodes) == (entry.known.kind, entry.known.nodes))
        };
        self.slots.extend(self.all.iter().filter(|&(index, entry)| !is_current(index, entry)).map(|(index, _)| index));
        for mut entry in self.slots.drain(..).filter_map(|index| self.all.remove(index)) {
            entry.detach(world);
        }
        for (index, joint) in parts.iter() {
            let has_nodes = joint.nodes.iter().all(|&node| tree.index(node).is_some());
            if has_nodes && self.all.get(index).is_none() {
                self.all.insert(index, JointEntry::new(index, *joint, tree, bodies));
            }
            let has_body = |node: &NodeId| bodies.get(node.index).is_some_and(|body| body.id == *node);
            match self.all.get_mut(index) {
                Some(entry) if has_nodes && entry.bodies.iter().flatten().all(has_body) => {
                    update(entry, *joint, (tree, bodies, self.ground), world, warnings);
                }
                entry => {
                    entry.into_iter().for_each(|entry| entry.detach(world));
                    broken.push(tree.id(index));
                }
            }
        }
    }

    pub(super) fn find_broken(&mut self, world: &mut PhysicsWorld, broken: &mut Vec<NodeId>) {
        let parameters = &world.integration_parameters;
        // A joint's impulses are those of the last substep.
        let seconds = parameters.dt / parameters.num_solver_iterations as f32;
        for (_, entry) in self.all.iter_mut().filter(|(_, entry)| entry.known.breaks_at < f32::INFINITY) {
            let joint = entry.handle.and_then(|handle| world.impulse_joints.get(handle));
            if joint.is_some_and(|joint| impulse(joint) / seconds > entry.known.breaks_at) {
                entry.detach(world);
                broken.push(entry.id);
            }
        }
    }
}

fn update(
    entry: &mut JointEntry,
    joint: Joint,
    (tree, bodies, ground): (&Tree, &Bodies, RigidBodyHandle),
    world: &mut PhysicsWorld,
    warnings: &mut Warnings,
) {
    let mut is_changed = std::mem::replace(&mut entry.known, joint) != joint;
    if joint.kind == JointKind::Drag {
        let target = tree.world(entry.id.index).translation.as_dvec2();
        is_changed |= std::mem::replace(&mut entry.ends[0].position, target) != target;
    }
    let owners = entry.bodies.map(|node| bodies.get(node?.index));
    let is_out = owners.iter().flatten().any(|body| body.is_out);
    if joint.motor_speed != 0.0 && joint.motor_strength > 0.0 {
        // However slow a motor is, it gets somewhere.
        owners
            .iter()
            .flatten()
            .filter(|body| body.is_dynamic() && !body.is_out)
            .for_each(|body| world.wake_up(body.handle, true));
    }
    if entry.handle.is_some() && !is_changed && !is_out {
        return;
    } else if joint.kind == JointKind::Hinge && joint.limits.is_some_and(|(a, b)| (a - b).abs() >= 360.0) {
        warnings.once("wide limits", || format!("those of {:?} span a whole turn, so they limit nothing", entry.id));
    }
    let [first, second] = owners.map(|body| body.map_or(ground, |body| body.handle));
    if is_out || first == second || !entry.is_sound() {
        let cause =
            if first == second { "both its ends are on one body, or on none" } else { "it or a body has a NaN" };
        warnings.once("idle joint", || format!("{:?} holds nothing: {cause}", entry.id));
        return entry.detach(world);
    }
    match entry.handle.and_then(|handle| world.impulse_joints.get_mut(handle, true)) {
        Some(joint) => joint.data = entry.describe(),
        None => {
            entry.handle = Some(world.insert_impulse_joint(first, second, entry.describe()));
            refresh_pairs([first, second], world);
        }
    }
}

/// The linear impulse with which a joint holds: that of its locks, limits, springs and motors together.
fn impulse(joint: &ImpulseJoint) -> f32 {
    let along = |axis: usize| joint.impulses[axis] + joint.data.limits[axis].impulse + joint.data.motors[axis].impulse;
    along(0).hypot(along(1))
}

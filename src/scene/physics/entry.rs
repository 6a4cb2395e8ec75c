//! What the solver knows of one body, and how that and its node follow each other.

use glam::{Affine2, DMat2, Vec2};
use rapier2d::prelude::{LockedAxes, MassProperties, RigidBody, RigidBodyHandle, RigidBodyType};

use super::convert::{Frame, LARGEST, vector};
use crate::scene::collision::{Body, BodyKind};
use crate::scene::tree::{Link, NONE, NodeId, Pose, Tree};

/// Half the speed, in meters a second, under which a body may sleep. With rapier's own, a slow drift stops dead.
const SLEEP_THRESHOLD: f32 = 0.005;

/// The space that a node is placed in.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct ParentSpace {
    world: Affine2,
    /// The rotations of all the ancestors, in radians anticlockwise. Unlike the angle of `world`, it never wraps round.
    angle: f64,
    /// -1 if it is mirrored, and otherwise 1.
    handedness: f64,
}

impl ParentSpace {
    #[inline]
    pub fn of(tree: &Tree, index: u32) -> Self {
        let parent = tree.link(index).parent;
        let mut space = Self {
            world: if parent == NONE { Affine2::IDENTITY } else { tree.world(parent) },
            angle: 0.0,
            handedness: 1.0,
        };
        for node in tree.lineage(index).skip(1).map(|above| tree.node(above)) {
            let sign = if node.scale.x * node.scale.y < 0.0 { -1.0 } else { 1.0 };
            space.angle = sign * space.angle - f64::from(node.rotation).to_radians();
            space.handedness *= sign;
        }
        space
    }

    /// Where a node in this space is in the world.
    pub fn frame_of(&self, tree: &Tree, index: u32) -> Frame {
        let angle = self.angle - self.handedness * f64::from(tree.node(index).rotation).to_radians();
        Frame { position: tree.world(index).translation.as_dvec2(), angle }
    }

    /// The position and rotation that put a node at a frame of the world.
    #[inline]
    fn place(&self, tree: &Tree, index: u32, frame: Frame) -> (Vec2, f32) {
        let mut position = frame.position;
        if self.world != Affine2::IDENTITY {
            position = self.world.as_daffine2().inverse().transform_point2(position);
        }
        if tree.link(index).flags & Link::DISPLACED != 0 {
            position -= tree.shift(index);
        }
        (position.as_vec2(), (self.handedness * (self.angle - frame.angle)).to_degrees() as f32)
    }
}

/// Motion that a kinematic body's node has made in `update`, and the solver's body has yet to. A frame may be longer or
/// shorter than a step, so the steps share it out by time.
#[derive(Clone, Copy, Default)]
pub(super) struct Backlog {
    pub way: Frame,
    pub seconds: f64,
}

impl Backlog {
    fn add(&mut self, from: Frame, to: Frame, seconds: f32) {
        self.way.position += to.position - from.position;
        self.way.angle += to.angle - from.angle;
        self.seconds += f64::from(seconds);
    }

    /// Takes one step's share off.
    pub fn spend(&mut self, seconds: f32) {
        let left = self.seconds - f64::from(seconds);
        let share = left / self.seconds;
        let way = Frame { position: self.way.position * share, angle: self.way.angle * share };
        *self = if left > 1e-6 { Self { way, seconds: left } } else { Self::default() };
    }
}

pub(super) struct BodyEntry {
    pub id: NodeId,
    pub handle: RigidBodyHandle,
    /// The part as the solver last took it in or wrote it.
    pub known: Body,
    /// The node's pose and its parent's space, when `frame` last agreed with them.
    pub pose: Pose,
    pub space: ParentSpace,
    pub frame: Frame,
    /// What is left of the node's world transform once `frame` is taken off: scale, skew and mirroring.
    pub form: DMat2,
    /// How many ancestors it has, and whether a dynamic body is among them.
    pub depth: u32,
    pub is_nested: bool,
    /// Whether it has been put elsewhere since the last step.
    pub has_jumped: bool,
    pub is_paused: bool,
    pub is_out: bool,
    /// How far its solids reach from its node.
    pub reach: f64,
    /// Half of the least width of any of them.
    pub thickness: f32,
    pub mass: MassProperties,
    pub backlog: Backlog,
}

impl BodyEntry {
    pub fn is_dynamic(&self) -> bool {
        self.known.kind == BodyKind::Dynamic
    }

    /// Makes the node of a dynamic body agree with `frame`.
    #[inline]
    pub fn write_node(&mut self, tree: &mut Tree, space: ParentSpace) {
        let index = self.id.index;
        let (position, rotation) = space.place(tree, index, self.frame);
        if (position + rotation).is_finite() && (position, rotation) != (self.pose.position, self.pose.rotation) {
            let mut nodes = tree.nodes_mut();
            let node = nodes.get(index);
            (node.position, node.rotation) = (position, rotation);
            (self.pose.position, self.pose.rotation) = (position, rotation);
        }
        self.space = space;
    }

    /// Takes in what the game has done to the node and its ancestors. `seconds` is the time that this took, if the steps
    /// have yet to go through that time, and otherwise 0.
    pub fn follow_node(&mut self, tree: &mut Tree, seconds: f32) {
        let index = self.id.index;
        let (pose, space) = (tree.pose(index), ParentSpace::of(tree, index));
        if pose == self.pose && space == self.space && tree.link(index).flags & Link::DISPLACED == 0 {
            return;
        }
        let (before, mut frame) = (std::mem::replace(&mut self.pose, pose), space.frame_of(tree, index));
        if self.is_dynamic() && !self.is_out && pose.parent == before.parent {
            // What has not been written stays as it is in the world.
            let is_moved = pose.position != before.position;
            frame.position = if is_moved { frame.position } else { self.frame.position };
            frame.angle = if pose.rotation != before.rotation { frame.angle } else { self.frame.angle };
            self.has_jumped |= std::mem::replace(&mut self.frame, frame) != frame;
            self.write_node(tree, space);
            if is_moved || (pose.parent != NONE && tree.has_jumped(pose.parent)) {
                tree.note_jump(index, before);
            }
        } else {
            let is_motion = self.known.kind == BodyKind::Kinematic && !self.is_out && !tree.has_jumped(index);
            self.has_jumped |= !is_motion && frame != self.frame;
            if !is_motion {
                self.backlog = Backlog::default();
            } else if seconds > 0.0 && frame != self.frame {
                self.backlog.add(self.frame, frame, seconds);
            }
            (self.frame, self.space) = (frame, space);
        }
        self.measure_form(tree);
    }

    pub fn measure_form(&mut self, tree: &Tree) {
        let form = DMat2::from_angle(-self.frame.angle) * tree.world(self.id.index).matrix2.as_dmat2();
        // Rounding differs from one angle to the next, and must not make new shapes.
        let tolerance = 1e-4 * form.x_axis.length().max(form.y_axis.length());
        if !form.abs_diff_eq(self.form, tolerance) {
            self.form = form;
        }
    }

    /// Why it cannot be simulated, if that is so.
    pub fn fault(&self, body: &Body, tree: &Tree) -> Option<String> {
        let Body { velocity, spin, mass, gravity_scale, damping, spin_damping, force, torque, .. } = *body;
        let numbers =
            [velocity.x, velocity.y, spin, mass, gravity_scale, damping, spin_damping, force.x, force.y, torque];
        let is_placed = self.frame.is_in_range() && self.form.is_finite() && self.space.world.is_finite();
        if !is_placed || tree.lineage(self.id.index).any(|above| tree.node(above).looks_nan()) {
            Some("a field of its node or of an ancestor is NaN or too large".into())
        } else if body.kind != BodyKind::Dynamic {
            None
        } else if !(1.0 / LARGEST..=LARGEST).contains(&mass) {
            Some(format!("its mass is {mass}"))
        } else {
            (!numbers.iter().all(|number| number.abs() <= LARGEST))
                .then(|| format!("a field is NaN or too large in {body:?}"))
        }
    }

    /// Gives the solver's body what has changed in the part. With `is_new`, it gives it everything.
    pub fn apply(&self, body: &Body, solid: &mut RigidBody, is_new: bool) {
        let kind = match body.kind {
            BodyKind::Dynamic => RigidBodyType::Dynamic,
            BodyKind::Kinematic => RigidBodyType::KinematicPositionBased,
            BodyKind::Fixed => RigidBodyType::Fixed,
        };
        solid.set_body_type(kind, true);
        if body.kind != BodyKind::Dynamic {
            return;
        }
        let locks = match (self.is_paused, body.upright) {
            (true, _) => LockedAxes::all(),
            (false, true) => LockedAxes::ROTATION_LOCKED,
            (false, false) => LockedAxes::empty(),
        };
        solid.set_locked_axes(locks, true);
        if is_new || body.velocity != self.known.velocity {
            solid.set_linvel(vector(if self.is_paused { Vec2::ZERO } else { body.velocity }), true);
        }
        if is_new || (body.spin, body.upright) != (self.known.spin, self.known.upright) {
            solid.set_angvel(if locks.is_empty() { -body.spin.to_radians() } else { 0.0 }, true);
        }
        solid.set_gravity_scale(body.gravity_scale, true);
        solid.set_linear_damping(body.damping.max(0.0));
        solid.set_angular_damping(body.spin_damping.max(0.0));
        // However weak a force is, it adds up.
        let is_driven = body.force != Vec2::ZERO || body.torque != 0.0;
        solid.activation_mut().normalized_linear_threshold = if is_driven { -1.0 } else { SLEEP_THRESHOLD };
        solid.reset_forces(false);
        solid.reset_torques(false);
        solid.add_force(vector(body.force), false);
        solid.add_torque(-body.torque, false);
    }
}

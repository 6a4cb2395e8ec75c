//! Keeps the solver's bodies in step with their nodes, both ways.

use std::f64::consts::TAU;

use glam::{Affine2, DMat2, DVec2, Vec2};
use rapier2d::prelude::{
    IntegrationParameters, LockedAxes, MassProperties, PhysicsWorld, RigidBody, RigidBodyBuilder, RigidBodyHandle,
    RigidBodyType, Rotation,
};

use super::convert::{Frame, LARGEST, bounds, point, vector};
use super::sleepers::wake_around;
use crate::base::geometry::Bounds;
use crate::base::report::Warnings;
use crate::scene::action::Runner;
use crate::scene::collision::{Body, BodyKind, Twist};
use crate::scene::tree::{Link, NONE, NodeId, Pose, Store, Tree};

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
        if tree.link(index).flags & Link::SHIFTED != 0 {
            position -= tree.shift(index);
        }
        (position.as_vec2(), (self.handedness * (self.angle - frame.angle)).to_degrees() as f32)
    }
}

pub(super) struct BodyEntry {
    pub id: NodeId,
    pub handle: RigidBodyHandle,
    /// The part as the solver last took it in or wrote it.
    pub known: Body,
    /// The node's pose and its parent's space, when `frame` last agreed with them.
    pose: Pose,
    space: ParentSpace,
    pub frame: Frame,
    /// What is left of the node's world transform once `frame` is taken off: scale, skew and mirroring.
    pub form: DMat2,
    /// How many ancestors it has, and whether a dynamic body is among them.
    depth: u32,
    is_nested: bool,
    /// Whether it has been put elsewhere since the last step.
    has_jumped: bool,
    is_paused: bool,
    pub is_out: bool,
    /// How far its solids reach from its node.
    pub reach: f64,
    mass: MassProperties,
}

impl BodyEntry {
    pub fn is_dynamic(&self) -> bool {
        self.known.kind == BodyKind::Dynamic
    }

    /// Makes the node of a dynamic body agree with `frame`.
    #[inline]
    fn write_node(&mut self, tree: &mut Tree, space: ParentSpace) {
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

    /// Takes in what the game has done to the node and its ancestors.
    fn follow_node(&mut self, tree: &mut Tree) {
        let index = self.id.index;
        let (pose, space) = (tree.pose(index), ParentSpace::of(tree, index));
        let is_written =
            (pose.position, pose.rotation, pose.parent) != (self.pose.position, self.pose.rotation, self.pose.parent);
        let is_shifted = tree.link(index).flags & Link::SHIFTED != 0;
        if pose == self.pose && space == self.space && !is_shifted {
            return;
        }
        let before = std::mem::replace(&mut self.pose, pose);
        if self.is_dynamic() && !is_written && !self.is_out {
            self.write_node(tree, space);
            if pose.parent != NONE && tree.has_jumped(pose.parent) {
                tree.note_jump(index, pose);
            }
        } else {
            let frame = space.frame_of(tree, index);
            let is_motion = self.known.kind == BodyKind::Kinematic && !tree.has_jumped(index);
            self.has_jumped |= !is_motion && frame != self.frame;
            if self.is_dynamic() && is_written {
                tree.note_jump(index, before);
            }
            (self.frame, self.space) = (frame, space);
        }
        self.measure_form(tree);
    }

    fn measure_form(&mut self, tree: &Tree) {
        let form = DMat2::from_angle(-self.frame.angle) * tree.world(self.id.index).matrix2.as_dmat2();
        // Rounding differs from one angle to the next, and must not make new shapes.
        let tolerance = 1e-4 * form.x_axis.length().max(form.y_axis.length());
        if !form.abs_diff_eq(self.form, tolerance) {
            self.form = form;
        }
    }

    /// Why it cannot be simulated, if that is so.
    fn fault(&self, body: &Body, tree: &Tree) -> Option<String> {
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
    fn apply(&self, body: &Body, solid: &mut RigidBody, is_new: bool) {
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
        solid.enable_ccd(body.bullet);
        solid.reset_forces(false);
        solid.reset_torques(false);
        solid.add_force(vector(body.force), false);
        solid.add_torque(-body.torque, false);
    }
}

#[derive(Default)]
pub(crate) struct Bodies {
    all: Store<BodyEntry>,
    count: usize,
    /// The depths and slots of those to be worked on. Parents have to come before their children.
    order: Vec<(u32, u32)>,
    /// The same for all that are under a dynamic body, and so have to be put back whenever that moves.
    nested: std::collections::BTreeSet<(u32, u32)>,
    /// Slots whose mass or spin has to be worked out before the step.
    pub(super) to_weigh: Vec<u32>,
    /// Slots that are new or have jumped, and so may be inside tiles.
    pub(super) arrivals: Vec<u32>,
    /// The slots of those that are awake in this step, in order.
    pub(super) awake: Vec<u32>,
}

impl Bodies {
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    #[inline]
    pub(super) fn get(&self, index: u32) -> Option<&BodyEntry> {
        self.all.get(index)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &BodyEntry> {
        self.all.iter().map(|(_, entry)| entry)
    }

    /// The slots of the dynamic bodies that the last step wrote.
    pub fn written(&self) -> impl Iterator<Item = u32> {
        self.awake.iter().copied().filter(|&index| self.get(index).is_some_and(BodyEntry::is_dynamic))
    }

    /// Takes in what the game has done to the nodes of bodies. A dynamic body that has been written jumps, and one whose
    /// parent has moved stays where it was.
    pub fn follow_nodes(&mut self, changed: &[u32], tree: &mut Tree) {
        self.order.clear();
        let known =
            changed.iter().filter_map(|&index| self.all.get(index)).filter(|entry| tree.index(entry.id).is_some());
        self.order.extend(known.map(|entry| (tree.lineage(entry.id.index).count() as u32, entry.id.index)));
        self.order.sort_unstable();
        for &(_, index) in &self.order {
            if let Some(entry) = self.all.get_mut(index).filter(|_| tree.parts.get::<Body>(index).is_some()) {
                entry.follow_node(tree);
            }
        }
    }

    pub(super) fn take_in(
        &mut self,
        changed: &[u32],
        tree: &mut Tree,
        actions: &Runner,
        world: &mut PhysicsWorld,
        warnings: &mut Warnings,
    ) {
        for &index in changed {
            let body = tree.parts.get::<Body>(index).copied();
            if self.all.get(index).is_some_and(|entry| body.is_none() || entry.id != tree.id(index)) {
                self.remove(index, tree, world);
            }
            let Some(body) = body else { continue };
            let is_new = self.all.get(index).is_none();
            if is_new {
                self.add(index, body, tree, world);
            }
            self.update(index, body, is_new, (tree, actions), world, warnings);
        }
    }

    fn add(&mut self, index: u32, body: Body, tree: &Tree, world: &mut PhysicsWorld) {
        let mut solid = RigidBodyBuilder::fixed().allow_fast_rotation(true).user_data(index.into()).build();
        solid.activation_mut().normalized_linear_threshold = SLEEP_THRESHOLD;
        let space = ParentSpace::of(tree, index);
        let mut entry = BodyEntry {
            id: tree.id(index),
            handle: world.insert_body(solid),
            known: body,
            pose: tree.pose(index),
            space,
            frame: space.frame_of(tree, index),
            form: DMat2::NAN,
            depth: 0,
            is_nested: false,
            has_jumped: true,
            is_paused: false,
            is_out: false,
            reach: 0.0,
            mass: MassProperties::default(),
        };
        entry.measure_form(tree);
        self.all.insert(index, entry);
        self.count += 1;
    }

    fn remove(&mut self, index: u32, tree: &mut Tree, world: &mut PhysicsWorld) {
        let Some(entry) = self.all.remove(index) else { return };
        self.nested.remove(&(entry.depth, index));
        self.count -= 1;
        tree.release(entry.id);
        wake_around(world, entry.handle);
        world.remove_body(entry.handle);
    }

    fn update(
        &mut self,
        index: u32,
        body: Body,
        is_new: bool,
        (tree, actions): (&mut Tree, &Runner),
        world: &mut PhysicsWorld,
        warnings: &mut Warnings,
    ) {
        let Some(entry) = self.all.get_mut(index) else { return };
        tree.hold_lineage(index);
        let is_dynamic = |above| tree.parts.get::<Body>(above).is_some_and(|body| body.kind == BodyKind::Dynamic);
        let place = (
            tree.lineage(index).count() as u32,
            body.kind == BodyKind::Dynamic && tree.lineage(index).skip(1).any(is_dynamic),
        );
        if place != (entry.depth, entry.is_nested) {
            self.nested.remove(&(entry.depth, index));
            (entry.depth, entry.is_nested) = place;
            self.nested.extend(entry.is_nested.then_some((entry.depth, index)));
        }

        let fault = entry.fault(&body, tree);
        let was_out = std::mem::replace(&mut entry.is_out, fault.is_some());
        if let Some(cause) = fault {
            warnings.once("body out of range", || format!("{:?} is left out of the simulation: {cause}", entry.id));
            if !was_out {
                wake_around(world, entry.handle);
                world.bodies[entry.handle].set_enabled(false);
            }
            entry.known = body;
            return;
        }
        let is_paused = actions.node_rate(index, tree) == 0.0;
        let was_paused = std::mem::replace(&mut entry.is_paused, is_paused);
        let is_renewed = is_new || was_out || was_paused != is_paused || body.kind != entry.known.kind;
        if is_renewed || body != entry.known {
            let solid = &mut world.bodies[entry.handle];
            solid.set_enabled(true);
            entry.apply(&body, solid, is_renewed);
            world.wake_up(entry.handle, true);
            if is_renewed || body.mass != entry.known.mass || body.twist != Twist::default() {
                self.to_weigh.push(index);
            }
            entry.known = body;
        }

        if std::mem::take(&mut entry.has_jumped) || was_out {
            wake_around(world, entry.handle);
            world.bodies[entry.handle].set_position(entry.frame.pose(), true);
            wake_around(world, entry.handle);
            self.arrivals.push(index);
        } else if body.kind == BodyKind::Kinematic && *world.bodies[entry.handle].position() != entry.frame.pose() {
            world.bodies[entry.handle].set_next_kinematic_position(entry.frame.pose());
        }
    }

    /// Spreads the mass of each changed body over its shapes, and turns its pushes into spin.
    pub(super) fn weigh(&mut self, tree: &mut Tree, world: &mut PhysicsWorld, meter: f32) {
        self.to_weigh.sort_unstable();
        self.to_weigh.dedup();
        for index in self.to_weigh.drain(..) {
            let Some(entry) = self.all.get_mut(index).filter(|entry| entry.is_dynamic() && !entry.is_out) else {
                continue;
            };
            let (mut spread, mut extent) = (MassProperties::default(), Bounds::EMPTY);
            for collider in world.bodies[entry.handle].colliders().iter().map(|&handle| &world.colliders[handle]) {
                let pose = collider.position_wrt_parent().copied().unwrap_or_default();
                spread += collider.shape().mass_properties(1.0).transform_by(&pose);
                extent = extent.union(bounds(collider.shape().compute_aabb(&pose)));
            }
            // With no area, it turns as a small ball would.
            let gyration = Some(spread.principal_inertia() / spread.mass()).filter(|gyration| gyration.is_normal());
            let gyration = gyration.unwrap_or(0.01 * meter * meter);
            let center = if spread.local_com.is_finite() { spread.local_com } else { vector(DVec2::ZERO) };
            let mass = MassProperties::new(center, entry.known.mass, entry.known.mass * gyration);
            entry.reach = if extent == Bounds::EMPTY { 0.0 } else { extent.min.abs().max(extent.max.abs()).length() };
            let solid = &mut world.bodies[entry.handle];
            if std::mem::replace(&mut entry.mass, mass) != mass {
                solid.set_additional_mass_properties(mass, true);
                solid.recompute_mass_properties_from_colliders(&world.colliders);
            }

            let Twist { impulse, moment } = std::mem::take(&mut entry.known.twist);
            let moment = moment - entry.frame.transform().transform_point2(point(center)).perp_dot(impulse);
            if moment != 0.0 && !entry.known.upright {
                let gain = (moment as f32 / mass.principal_inertia()).clamp(-1e6, 1e6);
                entry.known.spin -= gain.to_degrees();
                solid.set_angvel(if entry.is_paused { 0.0 } else { solid.angvel() + gain }, true);
            }
            tree.parts.store_mut().insert(index, entry.known);
        }
    }

    /// Moves a dynamic body at once.
    pub(super) fn shift(&mut self, index: u32, by: DVec2, tree: &mut Tree, world: &mut PhysicsWorld) {
        let Some(entry) = self.all.get_mut(index).filter(|entry| !entry.is_paused) else { return };
        let before = entry.pose;
        entry.frame.position += by;
        entry.write_node(tree, ParentSpace::of(tree, index));
        tree.note_jump(index, before);
        world.bodies[entry.handle].set_position(entry.frame.pose(), true);
    }

    /// Lists those that are awake, or that have been changed since the last step, which wakes them.
    pub(super) fn list_awake(&mut self, world: &PhysicsWorld, changed: &[u32]) {
        self.awake.clear();
        self.awake.extend(world.active_bodies().map(|(_, solid)| solid.user_data as u32));
        let is_awake = |entry: &BodyEntry| {
            !entry.is_out && !world.bodies[entry.handle].is_sleeping() && entry.known.kind != BodyKind::Fixed
        };
        self.awake.extend(changed.iter().filter(|&&index| self.all.get(index).is_some_and(is_awake)));
    }

    /// Writes the result of a step to the nodes and the parts, for those that were awake before it or are now.
    pub(super) fn write_back(&mut self, tree: &mut Tree, world: &mut PhysicsWorld, warnings: &mut Warnings) {
        self.awake.extend(world.active_bodies().map(|(_, solid)| solid.user_data as u32));
        self.awake.sort_unstable();
        self.awake.dedup();
        for solid in world.quarantine().bodies().iter().filter_map(|&handle| world.bodies.get(handle)) {
            let Some(entry) = self.all.get_mut(solid.user_data as u32) else { continue };
            entry.is_out = true;
            warnings.once("body overflow", || {
                format!("the motion of {:?} overflowed, so it is left out until it is changed", entry.id)
            });
        }
        let mut last_space = None::<(u32, ParentSpace)>;
        for &index in &self.awake {
            let Some(entry) = self.all.get_mut(index).filter(|entry| !entry.is_out) else { continue };
            let solid = &world.bodies[entry.handle];
            entry.known.is_asleep = solid.is_sleeping() && entry.is_dynamic();
            if !entry.is_paused && entry.known.kind != BodyKind::Fixed {
                entry.known.velocity = point(solid.linvel()).as_vec2();
                entry.known.spin = 0.0 - solid.angvel().to_degrees();
            }
            tree.parts.store_mut().insert(index, entry.known);
            if !entry.is_dynamic() || entry.is_paused {
                continue;
            }
            let (turned, lost) = turn(solid.angvel(), &world.integration_parameters);
            let angle = if entry.known.upright {
                entry.frame.angle
            } else {
                unwrapped(solid.rotation(), entry.frame.angle + turned)
            };
            entry.frame = Frame { position: point(solid.translation()), angle };
            if lost.abs() > 1e-5 && is_in_flight(entry.handle, world) {
                let center = point(solid.center_of_mass());
                entry.frame = Frame {
                    position: center + DVec2::from_angle(lost).rotate(entry.frame.position - center),
                    angle: angle + lost,
                };
                world.bodies[entry.handle].set_position(entry.frame.pose(), false);
            }
            if !entry.is_nested {
                let parent = tree.link(index).parent;
                let space = last_space
                    .filter(|&(other, _)| other == parent)
                    .map_or_else(|| ParentSpace::of(tree, index), |last| last.1);
                last_space = Some((parent, space));
                entry.write_node(tree, space);
            }
        }
        for &(_, index) in self.nested.iter().filter(|_| !self.awake.is_empty()) {
            if let Some(entry) = self.all.get_mut(index).filter(|entry| !entry.is_out) {
                entry.write_node(tree, ParentSpace::of(tree, index));
            }
        }
    }
}

/// How far rapier turns a body in a step, and how much less that is than its spin asks. Each substep goes along the
/// tangent, which loses 2% at ten turns a second.
#[inline]
fn turn(spin: f32, parameters: &IntegrationParameters) -> (f64, f64) {
    let (asked, substeps) = (f64::from(spin * parameters.dt), parameters.num_solver_iterations as f64);
    let turned = if asked.abs() < 0.05 { asked } else { (asked / substeps).atan() * substeps };
    (turned, asked - turned)
}

/// Whether a body has neither a joint nor a contact, so that turning it further upsets nothing.
fn is_in_flight(handle: RigidBodyHandle, world: &PhysicsWorld) -> bool {
    let mut pairs =
        world.bodies[handle].colliders().iter().flat_map(|&piece| world.narrow_phase.contact_pairs_with(piece));
    world.impulse_joints.attached_joints(handle).next().is_none() && !pairs.any(|pair| pair.has_any_active_contact())
}

/// The angle of a rotation, with the whole turns that bring it nearest to another.
#[inline]
fn unwrapped(rotation: &Rotation, near: f64) -> f64 {
    let angle = f64::from(rotation.angle());
    angle + ((near - angle) / TAU).round() * TAU
}

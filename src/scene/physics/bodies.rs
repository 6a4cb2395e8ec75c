//! Keeps the solver's bodies in step with their nodes, both ways.

use std::collections::BTreeSet;
use std::f64::consts::TAU;

use glam::{DMat2, DVec2, Vec2};
use rapier2d::prelude::{
    IntegrationParameters, MassProperties, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle, Rotation,
};

use super::convert::{Frame, bounds, point, vector};
use super::entry::{Backlog, BodyEntry, ParentSpace};
use super::sleepers::wake_around;
use crate::base::geometry::Bounds;
use crate::base::report::Warnings;
use crate::scene::action::Runner;
use crate::scene::collision::{Body, BodyKind, Twist};
use crate::scene::tree::{Store, Tree};

#[derive(Default)]
pub(crate) struct Bodies {
    all: Store<BodyEntry>,
    count: usize,
    /// The depths and slots of those to be worked on. Parents have to come before their children.
    order: Vec<(u32, u32)>,
    /// The same for all that are under a dynamic body, and so have to be put back whenever that moves.
    nested: BTreeSet<(u32, u32)>,
    /// The slots of the kinematic bodies and the bullets, which no dynamic body passes through.
    pub(super) sweep_targets: BTreeSet<u32>,
    /// The slots of the kinematic bodies that have a backlog.
    lagging: BTreeSet<u32>,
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

    /// The slots of the kinematic bodies that are behind their nodes, each with how far in the world: in points, and in
    /// degrees clockwise. They have to be taken in at each step, changed or not.
    pub fn lagging(&self) -> impl Iterator<Item = (u32, Vec2, f32)> {
        self.lagging.iter().filter_map(|&index| {
            let Frame { position, angle } = self.get(index)?.backlog.way;
            Some((index, position.as_vec2(), -angle.to_degrees() as f32))
        })
    }

    /// Takes in what has been done to kinematic bodies since the solver's step, as when a mover has been carried.
    pub fn follow_kinematic(&mut self, changed: &[u32], tree: &mut Tree) {
        for &index in changed.iter().filter(|_| !self.sweep_targets.is_empty()) {
            if let Some(entry) =
                self.all.get_mut(index).filter(|entry| !entry.is_dynamic() && tree.index(entry.id).is_some())
            {
                entry.follow_node(tree, 0.0);
            }
        }
    }

    /// The slots of the dynamic bodies that the last step wrote, but for those that have been removed since.
    pub fn written(&self, tree: &Tree) -> impl Iterator<Item = u32> {
        let entries = self.awake.iter().filter_map(|&index| self.get(index));
        entries.filter(|entry| entry.is_dynamic()).filter_map(|entry| tree.index(entry.id))
    }

    /// Takes in what the game has done to the nodes of bodies. A dynamic body that has been written jumps, and one whose
    /// parent has moved stays where it was.
    pub fn follow_nodes(&mut self, changed: &[u32], tree: &mut Tree, seconds: f32) {
        self.order.clear();
        let known =
            changed.iter().filter_map(|&index| self.all.get(index)).filter(|entry| tree.index(entry.id).is_some());
        self.order.extend(known.map(|entry| (tree.depth(entry.id.index) as u32, entry.id.index)));
        self.order.sort_unstable();
        for &(_, index) in &self.order {
            if let Some(entry) = self.all.get_mut(index).filter(|_| tree.parts.get::<Body>(index).is_some()) {
                entry.follow_node(tree, seconds);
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
        let solid = RigidBodyBuilder::fixed().allow_fast_rotation(true).user_data(index.into());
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
            thickness: f32::INFINITY,
            mass: MassProperties::default(),
            backlog: Backlog::default(),
        };
        entry.measure_form(tree);
        self.all.insert(index, entry);
        self.count += 1;
    }

    fn remove(&mut self, index: u32, tree: &mut Tree, world: &mut PhysicsWorld) {
        let Some(entry) = self.all.remove(index) else { return };
        self.nested.remove(&(entry.depth, index));
        self.sweep_targets.remove(&index);
        self.lagging.remove(&index);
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
        let place =
            (tree.depth(index) as u32, body.kind == BodyKind::Dynamic && tree.lineage(index).skip(1).any(is_dynamic));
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
            let is_target = body.kind == BodyKind::Kinematic || (body.kind == BodyKind::Dynamic && body.bullet);
            if is_target {
                self.sweep_targets.insert(index)
            } else {
                self.sweep_targets.remove(&index)
            };
        }

        if entry.backlog.seconds > 0.0 {
            entry.backlog.spend(if body.kind == BodyKind::Kinematic {
                world.integration_parameters.dt
            } else {
                f32::MAX
            });
            if entry.backlog.seconds > 0.0 {
                self.lagging.insert(index)
            } else {
                self.lagging.remove(&index)
            };
        }
        let Frame { position, angle } = entry.backlog.way;
        let target = Frame { position: entry.frame.position - position, angle: entry.frame.angle - angle };
        if std::mem::take(&mut entry.has_jumped) || was_out {
            self.lagging.remove(&index);
            entry.backlog = Backlog::default();
            wake_around(world, entry.handle);
            world.bodies[entry.handle].set_position(entry.frame.pose(), true);
            wake_around(world, entry.handle);
            self.arrivals.push(index);
        } else if body.kind == BodyKind::Kinematic && *world.bodies[entry.handle].position() != target.pose() {
            world.bodies[entry.handle].set_next_kinematic_position(target.pose());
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
            entry.thickness = f32::INFINITY;
            for collider in world.bodies[entry.handle].colliders().iter().map(|&handle| &world.colliders[handle]) {
                let pose = collider.position_wrt_parent().copied().unwrap_or_default();
                spread += collider.shape().mass_properties(1.0).transform_by(&pose);
                entry.thickness = entry.thickness.min(collider.shape().ccd_thickness());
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

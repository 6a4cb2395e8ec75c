//! Keeps fast bodies from passing through things, where rapier's own sweeps do not.
//!
//! Those take only fixed bodies for obstacles, and can miss when a body spins. Its bullets are not used: they take their
//! targets to be standing still, and so end up behind one that comes the other way. Here a pair that is found to meet
//! within a step gets speculative contacts for that step. Leaving those on would deflect near misses too.

use rapier2d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier2d::parry::query::{NonlinearRigidMotion, cast_shapes_nonlinear};
use rapier2d::prelude::{Collider, ColliderHandle, PhysicsWorld, QueryFilter, Ray, RigidBody, RigidBodyHandle, Vector};

use super::bodies::Bodies;
use super::convert::{LARGEST, bounds_of};
use super::entry::BodyEntry;
use super::filters::{Filters, ONE_WAY};
use super::shapes::Shapes;
use super::sleepers::refresh_pieces;
use crate::scene::collision::{Body, BodyKind};

/// rapier's own distance, in meters, within which it makes contacts; and the most that this is raised to.
const PREDICTION: f32 = 0.02;
const MOST_PREDICTION: f32 = 1.0;
/// Radians a step.
const FAST_SPIN: f32 = 0.1;
/// Up to this many possible targets are looked at one by one, without asking the broad phase.
const FEW: usize = 16;

#[derive(Default)]
pub(super) struct FastBodies {
    /// Those that have speculative contacts in this step, each with whether they go by its velocity.
    speculating: Vec<(RigidBodyHandle, bool)>,
    /// The convex pieces of the dynamic bodies that are fast for their thickness, each with where its middle was.
    launched: Vec<(ColliderHandle, Vector)>,
    /// The buffer of `find_meetings`: the slots of the bodies that one piece may meet.
    targets: Vec<u32>,
}

/// How a piece is expected to move in a step.
struct Course<'a> {
    body: &'a RigidBody,
    piece: &'a Collider,
    bounds: Aabb,
    velocity: Vector,
    spin: f32,
    /// How far its outline may go by the velocity, and by the spin.
    travel: f32,
    swing: f32,
}

impl<'a> Course<'a> {
    fn new(body: &'a RigidBody, piece: &'a Collider, seconds: f32) -> Self {
        let (from, to) = (body.position(), body.next_position());
        let (velocity, spin) = match body.is_kinematic() {
            true => (
                (to.translation - from.translation) / seconds,
                (to.rotation * from.rotation.inverse()).angle() / seconds,
            ),
            false => (body.linvel(), body.angvel()),
        };
        let bounds = bounds_of(body, piece);
        let arm = (bounds.center() - body.center_of_mass()).length() + bounds.half_extents().length();
        Self {
            body,
            piece,
            bounds,
            velocity,
            spin,
            travel: velocity.length() * seconds,
            swing: (spin * seconds).abs().min(2.0) * arm,
        }
    }

    fn motion(&self) -> NonlinearRigidMotion {
        let within = self.piece.position_wrt_parent().copied().unwrap_or_default();
        let center = within.inverse_transform_point(self.body.local_center_of_mass());
        NonlinearRigidMotion::new(self.body.position() * within, center, self.velocity, self.spin)
    }

    /// How much of its motion speculation by velocity would miss. That goes by the last step, and ignores a turn.
    fn unforeseen(&self, seconds: f32) -> f32 {
        if self.body.is_kinematic() {
            self.swing + (self.velocity - self.body.linvel()).length() * seconds
        } else {
            0.0
        }
    }

    /// Whether two that are apart will meet, if nothing else stops them.
    fn will_meet(&self, other: &Self, seconds: f32) -> bool {
        let hit = cast_shapes_nonlinear(
            &self.motion(),
            self.piece.shape(),
            &other.motion(),
            other.piece.shape(),
            0.0,
            seconds,
            true,
        );
        matches!(hit, Ok(Some(hit)) if hit.time_of_impact > 0.0)
    }
}

/// Whether neither of two bodies that are not fixed may pass through the other.
fn must_meet(a: &Body, b: &Body) -> bool {
    match [a, b].map(|body| body.kind == BodyKind::Dynamic) {
        [true, true] => a.bullet != b.bullet,
        [first, second] => first != second,
    }
}

impl FastBodies {
    /// Call before a step.
    pub fn look_ahead(&mut self, bodies: &Bodies, shapes: &Shapes, world: &mut PhysicsWorld) {
        for (handle, _) in self.speculating.drain(..) {
            if let Some(body) = world.bodies.get_mut(handle) {
                body.set_soft_ccd_prediction(0.0);
            }
        }
        self.launched.clear();
        let (seconds, meter) = (world.integration_parameters.dt, world.integration_parameters.length_unit);
        let mut prediction = PREDICTION;
        let is_fast =
            |entry: &&BodyEntry| !entry.is_dynamic() || entry.known.velocity.length() * seconds > entry.thickness / 2.0;
        for entry in bodies.awake.iter().filter_map(|&index| bodies.get(index)).filter(is_fast) {
            let body = &world.bodies[entry.handle];
            for &handle in body.colliders() {
                let course = Course::new(body, &world.colliders[handle], seconds);
                if entry.is_dynamic() && course.piece.shape().is_convex() {
                    self.launched.push((handle, course.bounds.center()));
                }
                if !bodies.sweep_targets.is_empty() && course.travel + course.swing > 2.0 * PREDICTION * meter {
                    prediction = prediction.max(self.find_meetings(entry, &course, bodies, shapes, world));
                }
            }
        }
        world.integration_parameters.normalized_prediction_distance = prediction;
        for &(handle, goes_by_velocity) in &self.speculating {
            world.wake_up(handle, true);
            if goes_by_velocity {
                world.bodies[handle].set_soft_ccd_prediction(LARGEST);
            }
            refresh_pieces(handle, world);
        }
    }

    /// Notes what a piece will meet. Returns the prediction distance that this needs, in meters.
    fn find_meetings(
        &mut self,
        entry: &BodyEntry,
        course: &Course,
        bodies: &Bodies,
        shapes: &Shapes,
        world: &PhysicsWorld,
    ) -> f32 {
        let (seconds, meter) = (world.integration_parameters.dt, world.integration_parameters.length_unit);
        // The faster of two finds the other, which comes no further than this one goes.
        let area = course
            .bounds
            .merged(&course.bounds.translated(course.velocity * seconds))
            .loosened(course.travel + course.swing);
        // Where few could be met, they are looked at directly. The solver's tree would give every bullet of a volley.
        self.targets.clear();
        if entry.is_dynamic() && !entry.known.bullet && bodies.sweep_targets.len() <= FEW {
            self.targets.extend(&bodies.sweep_targets);
        } else if let Some(few) = shapes.few_met_by(course.piece.user_data as u32, FEW) {
            self.targets.extend(few.filter_map(|index| Some(shapes.solid(index)?.owner)));
        } else {
            let near = world.intersect_aabb_conservative(
                area,
                QueryFilter::exclude_fixed().groups(course.piece.collision_groups()),
            );
            self.targets.extend(near.filter_map(|(_, piece)| Some(shapes.solid(piece.user_data as u32)?.owner)));
        }
        self.targets.sort_unstable();
        self.targets.dedup();

        let mut prediction = 0f32;
        let targets = self.targets.iter().filter_map(|&index| bodies.get(index));
        for target in
            targets.filter(|target| target.id != entry.id && !target.is_out && must_meet(&entry.known, &target.known))
        {
            let body = &world.bodies[target.handle];
            for piece in body
                .colliders()
                .iter()
                .map(|&piece| &world.colliders[piece])
                .filter(|piece| bounds_of(body, piece).intersects(&area))
            {
                let other = Course::new(body, piece, seconds);
                if shapes.filters.meet(course.piece, piece) && course.will_meet(&other, seconds) {
                    let unforeseen = (course.unforeseen(seconds) + other.unforeseen(seconds)) / meter;
                    let whole = unforeseen + (course.velocity - other.velocity).length() * seconds / meter;
                    let goes_by_velocity = unforeseen <= PREDICTION || whole > MOST_PREDICTION;
                    prediction = prediction.max(if goes_by_velocity { unforeseen.min(MOST_PREDICTION) } else { whole });
                    self.speculating.extend([entry.handle, target.handle].map(|handle| (handle, goes_by_velocity)));
                }
            }
        }
        prediction
    }

    /// Call after a step. A spinning body whose middle has gone into a fixed solid is put back in front of it.
    pub fn catch_escapes(&mut self, filters: &Filters, world: &mut PhysicsWorld) {
        world.integration_parameters.normalized_prediction_distance = PREDICTION;
        for &(handle, from) in &self.launched {
            let piece = &world.colliders[handle];
            let Some(parent) = piece.parent() else { continue };
            let body = &world.bodies[parent];
            let way = bounds_of(body, piece).center() - from;
            if (body.angvel() * world.integration_parameters.dt).abs() < FAST_SPIN || !way.length().is_normal() {
                continue;
            }
            let stops = |_, other: &Collider| other.user_data & ONE_WAY == 0 && filters.meet(piece, other);
            let hit = world.cast_ray(&Ray::new(from, way), 1.0, true, QueryFilter::only_fixed().predicate(&stops));
            if let Some((_, share)) = hit.filter(|&(_, share)| share > 0.0) {
                let kept = (share - piece.shape().ccd_thickness() / way.length()).max(share / 2.0);
                let place = body.translation() - way * (1.0 - kept);
                world.bodies[parent].set_translation(place, true);
            }
        }
    }
}

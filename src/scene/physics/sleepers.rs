//! Makes the solver look again at what a change may matter to. rapier wakes nothing for a shape that is added or replaced.

use rapier2d::prelude::{PhysicsWorld, QueryFilter, RigidBodyHandle};

use super::convert::{aabb, bounds, bounds_of};
use crate::base::geometry::Bounds;

/// Wakes the dynamic bodies in an area of the world, as of the last step.
pub(super) fn wake_area(world: &mut PhysicsWorld, area: Bounds) {
    let area = aabb(area.grow(world.integration_parameters.prediction_distance().into()));
    let near = world
        .intersect_aabb_conservative(area, QueryFilter::only_dynamic())
        .filter_map(|(_, collider)| collider.parent());
    let sleepers: Vec<_> = near.filter(|&body| world.bodies.get(body).is_some_and(|body| body.is_sleeping())).collect();
    sleepers.into_iter().for_each(|body| world.wake_up(body, true));
}

/// Wakes the dynamic bodies around one, where its pose now is.
pub(super) fn wake_around(world: &mut PhysicsWorld, handle: RigidBodyHandle) {
    for at in 0..world.bodies[handle].colliders().len() {
        let body = &world.bodies[handle];
        wake_area(world, bounds(bounds_of(body, &world.colliders[body.colliders()[at]])));
    }
}

/// Makes the solver work out the bounds and the pairs of a body's pieces again. It reuses them until a piece moves or changes.
pub(super) fn refresh_pieces(handle: RigidBodyHandle, world: &mut PhysicsWorld) {
    for &piece in world.bodies[handle].colliders() {
        let shape = world.colliders[piece].shared_shape().clone();
        world.colliders[piece].set_shape(shape);
    }
}

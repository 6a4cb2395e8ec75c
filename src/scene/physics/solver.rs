//! One step of a scene's bodies, in order.

use rapier2d::prelude::{PhysicsWorld, SpringCoefficients};

use super::Physics;
use super::bodies::Bodies;
use super::convert::{FASTEST, vector};
use super::fast::FastBodies;
use super::joints::Joints;
use super::readings::contact_between;
use super::shapes::Shapes;
use super::touches::Touches;
use crate::base::report::Warnings;
use crate::scene::action::Runner;
use crate::scene::collision::Contact;
use crate::scene::tree::{NodeId, Tree};

pub(crate) struct Solver {
    world: PhysicsWorld,
    /// What `world` was last set up for.
    settings: Option<Physics>,
    pub(crate) bodies: Bodies,
    shapes: Shapes,
    fast: FastBodies,
    pub(crate) joints: Joints,
    pub(crate) touches: Touches,
}

impl Solver {
    pub fn new() -> Self {
        let mut world = PhysicsWorld::new();
        // Twice as stiff as rapier's own, or a stack of ten crates sinks by three points.
        world.integration_parameters.contact_softness = SpringCoefficients::new(60.0, 10.0);
        world.integration_parameters.static_contact_softness = SpringCoefficients::new(120.0, 10.0);
        let joints = Joints::new(&mut world);
        Self {
            world,
            settings: None,
            bodies: Bodies::default(),
            shapes: Shapes::default(),
            fast: FastBodies::default(),
            joints,
            touches: Touches::default(),
        }
    }

    /// Whether there is nothing left to simulate or to tell.
    pub fn is_idle(&self) -> bool {
        self.bodies.is_empty() && self.touches.is_empty()
    }

    /// `changed` has the slots that may have changed since the last step, in order. The tree's transforms must be current.
    /// The nodes of joints that have broken, or lost a body, are put in `broken`.
    pub fn step(&mut self, step: Step, changed: &[u32], broken: &mut Vec<NodeId>) {
        let Step { tree, actions, warnings, settings, seconds } = step;
        self.set_up(settings, seconds);
        let Self { world, bodies, shapes, fast, joints, touches, .. } = self;

        bodies.follow_nodes(changed, tree, 0.0);
        bodies.take_in(changed, tree, actions, world, warnings);
        shapes.take_in(changed, tree, bodies, world, warnings);
        shapes.removed.drain(..).for_each(|node| touches.end_all_of(node));
        bodies.weigh(tree, world, settings.meter);
        joints.take_in(tree, bodies, world, warnings, broken);
        shapes.evict(tree, bodies, world);
        bodies.list_awake(world, changed);
        shapes.build_terrain(tree, bodies, world);
        fast.look_ahead(bodies, shapes, world);

        world.step_with_events(&shapes.filters, &());

        fast.catch_escapes(&shapes.filters, world);
        bodies.write_back(tree, world, warnings);
        touches.read(tree, bodies, shapes, world);
        joints.find_broken(world, broken);
    }

    /// Takes in what cannot wait for the next step, since the sweep comes first: jumps, and solids that are gone.
    pub fn follow(&mut self, changed: &[u32], tree: &mut Tree, seconds: f32) {
        self.bodies.follow_nodes(changed, tree, seconds);
        for solid in
            changed.iter().filter_map(|&index| self.shapes.solid(index)).filter(|solid| !solid.is_still_solid(tree))
        {
            self.touches.end_all_of(solid.id);
        }
    }

    /// How two solids touched in the last step, if they did.
    pub fn contact(&self, a: NodeId, b: NodeId) -> Option<Contact> {
        let &first = self.touches.between(a, b)?;
        Some(contact_between([first.a.index, first.b.index], &self.shapes, &self.world).unwrap_or(first))
    }

    fn set_up(&mut self, settings: Physics, seconds: f32) {
        let parameters = &mut self.world.integration_parameters;
        parameters.dt = seconds;
        if self.settings.replace(settings) != Some(settings) {
            parameters.length_unit = settings.meter;
            parameters.normalized_max_linear_velocity = FASTEST / settings.meter;
            self.world.gravity = vector(settings.gravity);
            self.world.wake_up_all(true);
        }
    }
}

/// What a step needs of its scene.
pub(crate) struct Step<'a> {
    pub tree: &'a mut Tree,
    pub actions: &'a Runner,
    pub warnings: &'a mut Warnings,
    pub settings: Physics,
    pub seconds: f32,
}

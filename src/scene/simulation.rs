//! Steps a scene's bodies, and hands on what comes of that.

use glam::DVec2;

use super::physics::{Joint, Solver, Step};
use super::{Mover, Scene};
use crate::scene::collision::{Body, Collider, Contact, ContactEvent};
use crate::scene::tree::{HUD, NodeId, ROOT};

/// What a scene keeps while it has bodies.
pub(super) struct Simulation {
    solver: Solver,
    /// The slots that may have changed since the last step.
    changed: Vec<u32>,
}

impl Scene {
    /// Whether there are bodies, or were at the last step.
    pub(crate) fn has_bodies(&self) -> bool {
        self.simulation.is_some()
            || self.tree.parts.store::<Body>().is_some_and(|bodies| bodies.iter().next().is_some())
    }

    fn list_changed(&mut self, simulation: &mut Simulation) {
        self.tree.update_transforms();
        simulation.changed.clear();
        simulation.changed.extend(self.collisions.unsolved(&self.tree));
    }

    /// Takes one step of the solver, if there are bodies.
    pub(crate) fn step_bodies(&mut self, seconds: f32) {
        if !self.has_bodies() {
            return;
        } else if let Err(error) = self.physics.check() {
            return self.fail(error);
        }
        let mut simulation = self
            .simulation
            .take()
            .unwrap_or_else(|| Box::new(Simulation { solver: Solver::new(), changed: Vec::new() }));
        self.list_changed(&mut simulation);
        self.collisions.clear_unsolved();
        simulation.changed.extend(simulation.solver.bodies.lagging().map(|(index, ..)| index));
        simulation.changed.sort_unstable();
        simulation.changed.dedup();
        let Self { tree, actions, warnings, physics, doomed, .. } = self;
        simulation.solver.step(
            Step { tree, actions, warnings, settings: *physics, seconds },
            &simulation.changed,
            doomed,
        );
        while let Some(joint) = self.doomed.pop() {
            if joint.index <= HUD { _ = self.remove_part::<Joint>(joint) } else { _ = self.remove(joint) }
        }
        self.simulation = Some(simulation).filter(|simulation| !simulation.solver.is_idle());
        if self.simulation.is_none() {
            self.tree.release_all();
        }
    }

    /// Ends a step: until the next, bodies and their ancestors are shown on their way to where they now are.
    pub(crate) fn hold_bodies(&mut self) {
        let Some(mut simulation) = self.simulation.take() else { return };
        self.tree.list_held(&simulation.changed);
        self.list_changed(&mut simulation);
        simulation.solver.bodies.follow_kinematic(&simulation.changed, &mut self.tree);
        // A mover is carried only at the steps, so its floor has to be shown as it was at those too.
        if let Some(groups) = self.movers.as_ref().map(|movers| movers.groups) {
            for &index in &simulation.changed {
                if self.tree.parts.get::<Collider>(index).is_some_and(|it| !it.sensor && it.group.intersects(groups)) {
                    self.tree.hold_lineage(index);
                }
            }
        }
        self.tree.list_held(&simulation.changed);
        self.hold_back_lagging(&simulation.solver);
        self.tree.advance_held();
        self.simulation = Some(simulation);
    }

    /// Shows a kinematic body that is behind its node where the solver has it, and the movers on it as far behind.
    fn hold_back_lagging(&mut self, solver: &Solver) {
        for (index, way, turn) in solver.bodies.lagging() {
            // A mover shows its own motion at once.
            if self.tree.parts.get::<Mover>(index).is_some() {
                continue;
            }
            self.tree.hold_back(index, way, turn);
            let is_rider = |mover: &Mover| {
                let floor = mover.floor.and_then(|floor| self.tree.index(floor));
                floor.and_then(|floor| Body::owner(&self.tree, floor)).is_some_and(|(owner, _)| owner == index)
            };
            let riders: Vec<_> =
                self.each::<Mover>().filter(|(.., mover)| is_rider(mover)).map(|(id, ..)| id.index).collect();
            riders.into_iter().for_each(|rider| self.tree.hold_back(rider, way, 0.0));
        }
    }

    /// Takes in what has been done to the nodes of bodies between two steps, before that is swept or drawn. `seconds` is
    /// the time that this took, if the steps have yet to go through that time, as for `update`. Otherwise it is 0.
    pub(crate) fn follow_bodies(&mut self, seconds: f32) {
        let Some(mut simulation) = self.simulation.take() else { return };
        self.list_changed(&mut simulation);
        simulation.solver.follow(&simulation.changed, &mut self.tree, seconds);
        let is_paused = self.actions.node_rate(ROOT, &self.tree) == 0.0;
        self.tree.list_held(&simulation.changed);
        for &index in &simulation.changed {
            if (is_paused && self.tree.is_ahead_of_held(index)) || self.tree.has_jumped_itself(index) {
                self.tree.cut_held(index);
            }
        }
        self.simulation = Some(simulation);
    }

    /// Call once the solver's writes have been swept. They are no news to it.
    pub(crate) fn pass_over_solved(&mut self) {
        if let Some(simulation) = &self.simulation {
            self.collisions.mark_solved(simulation.solver.bodies.written(&self.tree));
        }
    }

    /// The contacts of a collider that come from the solver.
    pub(super) fn solver_contacts(&self, id: NodeId) -> impl Iterator<Item = &Contact> {
        self.simulation.iter().flat_map(move |simulation| simulation.solver.touches.of(id))
    }

    pub(super) fn solver_contact(&self, a: NodeId, b: NodeId) -> Option<Contact> {
        self.simulation.as_ref()?.solver.contact(a, b)
    }

    /// The next end of a contact of the solver's that is to come before the events of the sweep.
    pub(super) fn next_solver_parting(&mut self) -> Option<ContactEvent> {
        self.simulation.as_mut()?.solver.touches.partings.pop_front()
    }

    pub(super) fn next_solver_event(&mut self) -> Option<ContactEvent> {
        self.simulation.as_mut()?.solver.touches.next_event(|id| Collider::is_active(&self.tree, id))
    }

    /// The two ends of a joint in the world, as of the last step.
    pub(crate) fn joint_ends(&self, id: NodeId) -> Option<[DVec2; 2]> {
        let Solver { joints, bodies, .. } = &self.simulation.as_ref()?.solver;
        joints.ends(id, bodies)
    }
}

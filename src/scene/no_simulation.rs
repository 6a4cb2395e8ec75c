//! What stands in for `simulation` without the feature `physics`, when there never are bodies.

use super::Scene;
use crate::scene::collision::{Contact, ContactEvent};
use crate::scene::tree::NodeId;

impl Scene {
    pub(crate) fn has_bodies(&self) -> bool {
        false
    }

    pub(crate) fn step_bodies(&mut self, _seconds: f32) {}

    pub(crate) fn hold_bodies(&mut self) {}

    pub(crate) fn follow_bodies(&mut self, _seconds: f32) {}

    pub(crate) fn pass_over_solved(&mut self) {}

    pub(super) fn solver_contacts(&self, _: NodeId) -> impl Iterator<Item = &Contact> {
        std::iter::empty()
    }

    pub(super) fn solver_contact(&self, _: NodeId, _: NodeId) -> Option<Contact> {
        None
    }

    pub(super) fn next_solver_parting(&mut self) -> Option<ContactEvent> {
        None
    }

    pub(super) fn next_solver_event(&mut self) -> Option<ContactEvent> {
        None
    }
}

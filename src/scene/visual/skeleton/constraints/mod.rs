//! Applies constraints to a pose. Each marks the bones that it has moved, for [`Pose::settle`].

mod ik;
mod path;
mod transform;

use super::pose::Pose;
use crate::formats::rig::{Bend, Constraint, RigData, Rule};

impl Pose {
    pub(super) fn constrain(&mut self, rig: &RigData, constraint: &Constraint, row: usize) {
        let (bones, numbers) = (&constraint.bones, self.rows[row]);
        match &constraint.rule {
            Rule::Ik(ik) => ik::apply(self, rig, ik, bones, numbers, Bend::of_switch(self.switches[row])),
            Rule::Transform(rule) => transform::apply(self, rule, bones, numbers),
            Rule::Path(rule) => path::apply(self, rig, rule, bones, numbers),
        }
    }
}

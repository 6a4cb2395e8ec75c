//! A rig while its parts are added.

use glam::Affine2;

use crate::draw::Image;
use crate::formats::rig::{Budget, Names, RigData};

/// Constraints that are built in code are all of one kind, as far as their names go.
pub(super) const ANY_KIND: &str = "such";

#[derive(Default)]
pub(super) struct Assembly {
    pub rig: RigData,
    pub names: Names,
    pub budget: Budget,
    pub images: Vec<Option<Image>>,
    /// Of each bone in the setup pose, before the constraints.
    pub worlds: Vec<Affine2>,
}

impl Assembly {
    /// From the space of one bone to that of another, in the setup pose.
    pub fn between(&self, from: usize, to: usize) -> Affine2 {
        if from == to { Affine2::IDENTITY } else { self.worlds[to].inverse() * self.worlds[from] }
    }
}

//! Where a skeleton's bones are and what its slots show, with the buffers that working that out takes.

use glam::{Affine2, Vec2};

use super::outfit::Outfit;
use crate::formats::rig::{Geometry, Local, Row};

/// An animation's part in a pose.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mixed {
    pub layer: u8,
    pub motion: Option<usize>,
    pub time: f32,
    /// How far it takes over from the layers below, and from the earlier animations of its own.
    pub weight: f32,
    pub faded: f32,
}

#[derive(Default)]
pub(super) struct Pose {
    /// A bone's row is as the constraints have left it.
    pub rows: Vec<Row>,
    pub switches: Vec<u32>,
    /// From each bone's space to the rig's.
    pub worlds: Vec<Affine2>,
    /// By slot: its attachment, which of that one's images shows, and its deform, which may be empty.
    pub shown: Vec<u32>,
    pub frames: Vec<u32>,
    pub deforms: Vec<Vec<f32>>,
    /// The rigs in its slots, by attachment.
    pub nested: Vec<(u32, Outfit, Pose)>,
    pub mix: Vec<Mixed>,
    /// A layer so far, and one of its animations.
    pub blended: [Vec<Row>; 2],
    /// By slot: how much of the layers below a layer's deforms take over.
    pub covered: Vec<f32>,
    /// By bone, during a constraint.
    pub moved: Vec<Moved>,
    pub path: PathScratch,
}

#[derive(Default)]
pub(super) struct PathScratch {
    pub points: Vec<Vec2>,
    pub lengths: Vec<f32>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Moved {
    No,
    /// Its row has changed, or an ancestor has moved.
    InParent,
    InWorld,
}

impl Pose {
    #[inline]
    pub fn local(&self, bone: usize) -> Local {
        bytemuck::cast(self.rows[bone])
    }

    pub fn local_mut(&mut self, bone: usize) -> &mut Local {
        bytemuck::cast_mut(&mut self.rows[bone])
    }

    /// Puts the vertices of a slot's geometry, in the rig's space, in place of some points.
    pub fn skin(&self, slot: usize, geometry: &Geometry, points: &mut Vec<Vec2>) {
        let deform: &[Vec2] = self.deforms.get(slot).map_or(&[], |numbers| bytemuck::cast_slice(numbers));
        let mut first = 0;
        points.clear();
        points.extend(geometry.ends.iter().map(|&end| {
            let places = std::mem::replace(&mut first, end as usize)..end as usize;
            let placed = |place: usize| {
                let influence = geometry.influences[place];
                let point = influence.point + deform.get(place).copied().unwrap_or_default();
                self.worlds[influence.bone as usize].transform_point2(point) * influence.weight
            };
            places.map(placed).sum::<Vec2>()
        }));
    }
}

//! What a slot can show.

use std::sync::Arc;

use glam::{Affine2, Mat2, Vec2, Vec4};

use super::limits::{Budget, MAX_OUTLINE};
use super::{DeformKey, RigData};
use crate::formats::Parsed;

#[derive(Clone)]
pub struct Attachment {
    pub name: String,
    pub color: Vec4,
    pub content: Content,
    /// The attachment whose deform and sequence keys it follows. That is itself, unless it is a linked mesh.
    pub keyed_as: u32,
}

#[derive(Clone)]
pub enum Content {
    Image {
        regions: Regions,
        /// From the image's space to the bone's.
        placement: Affine2,
        /// Of the untrimmed image, unless it is the image's own.
        size: Option<Vec2>,
        anchor: Vec2,
    },
    Mesh {
        regions: Regions,
        geometry: Arc<Geometry>,
        triangles: Arc<Triangles>,
    },
    /// Points that are not drawn: a bounding box, or a single point.
    Marker(Arc<Geometry>),
    /// In threes: a handle, a point, and a handle.
    Path {
        geometry: Arc<Geometry>,
        is_closed: bool,
        /// The length of the path at the end of each curve, unless it is measured as it is posed.
        lengths: Option<Vec<f32>>,
    },
    /// Cuts the slots that are drawn after it, through `end`.
    Clip {
        geometry: Arc<Geometry>,
        end: Option<usize>,
    },
    Rig {
        rig: Arc<RigData>,
        placement: Affine2,
    },
}

impl Content {
    pub fn geometry(&self) -> Option<&Geometry> {
        match self {
            Self::Mesh { geometry, .. } | Self::Path { geometry, .. } | Self::Clip { geometry, .. } => Some(geometry),
            Self::Marker(geometry) => Some(geometry),
            Self::Image { .. } | Self::Rig { .. } => None,
        }
    }

    pub fn regions(&self) -> Option<Regions> {
        if let Self::Image { regions, .. } | Self::Mesh { regions, .. } = self { Some(*regions) } else { None }
    }

    pub(crate) fn clip(geometry: Geometry, end: Option<usize>) -> Parsed<Self> {
        match geometry.len() {
            count if count > MAX_OUTLINE => Err(format!("a clip has {count} vertices; the limit is {MAX_OUTLINE}")),
            _ => Ok(Self::Clip { geometry: geometry.into(), end }),
        }
    }

    pub(crate) fn path(geometry: Geometry, is_closed: bool, lengths: Option<Vec<f32>>) -> Parsed<Self> {
        let count = geometry.len();
        if !count.is_multiple_of(3) || !(6..=MAX_OUTLINE).contains(&count) {
            return Err(format!("a path has {count} vertices, but needs a multiple of 3 from 6 to {MAX_OUTLINE}"));
        }
        let curves = count / 3 - usize::from(!is_closed);
        if let Some(lengths) = lengths.as_ref().filter(|lengths| lengths.len() < curves) {
            return Err(format!("a path has {curves} curves, but {} lengths", lengths.len()));
        }
        Ok(Self::Path { geometry: geometry.into(), is_closed, lengths })
    }
}

/// A run of the file's images, of which one shows at a time.
#[derive(Clone, Copy)]
pub struct Regions {
    pub first: u32,
    /// At least 1.
    pub count: u32,
    pub setup: u32,
}

impl Regions {
    pub fn one(first: usize) -> Self {
        Self { first: first as u32, count: 1, setup: 0 }
    }
}

pub struct Triangles {
    /// For each vertex: shares of the untrimmed image, from its bottom-left.
    pub uvs: Vec<Vec2>,
    pub corners: Vec<[u32; 3]>,
}

impl Triangles {
    pub(crate) fn new(uvs: Vec<Vec2>, corners: &[u32], budget: &mut Budget) -> Parsed<Self> {
        budget.spend_vertices(corners.len() / 3)?;
        let (corners, rest) = corners.as_chunks();
        if !rest.is_empty() {
            return Err("the corners of the triangles are not a multiple of 3".into());
        }
        match corners.as_flattened().iter().find(|&&corner| corner as usize >= uvs.len()) {
            Some(corner) => Err(format!("a triangle has vertex {corner}, but there are {}", uvs.len())),
            None => Ok(Self { uvs, corners: corners.to_vec() }),
        }
    }
}

/// Vertices, each a weighted sum of points on bones.
#[derive(Default)]
pub struct Geometry {
    /// A deform has two numbers for each.
    pub influences: Vec<Influence>,
    /// Where the influences of each vertex end.
    pub ends: Vec<u32>,
}

#[derive(Clone, Copy)]
pub struct Influence {
    pub bone: u32,
    pub point: Vec2,
    pub weight: f32,
}

impl Geometry {
    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn on_bone(bone: usize, points: impl IntoIterator<Item = Vec2>, budget: &mut Budget) -> Parsed<Self> {
        let mut geometry = Self::default();
        for point in points {
            geometry.push([Influence { bone: bone as u32, point, weight: 1.0 }], budget)?;
        }
        Ok(geometry)
    }

    pub(crate) fn push(&mut self, influences: impl IntoIterator<Item = Influence>, budget: &mut Budget) -> Parsed<()> {
        let before = self.influences.len();
        self.influences.extend(influences);
        self.ends.push(self.influences.len() as u32);
        budget.spend_vertices((self.influences.len() - before).max(1))
    }

    /// The deform that moves each vertex by some way. `to_bone` takes a way into the space of a bone.
    pub(crate) fn deform(&self, way: impl Fn(usize) -> Vec2, to_bone: impl Fn(u32) -> Mat2) -> DeformKey {
        let mut numbers = Vec::new();
        for (vertex, &end) in self.ends.iter().enumerate() {
            for influence in &self.influences[numbers.len() / 2..end as usize] {
                numbers.extend((to_bone(influence.bone) * way(vertex)).to_array());
            }
        }
        DeformKey { first: 0, numbers }
    }
}

//! What a slot shows.

use glam::Vec2;

use super::assembly::Assembly;
use crate::draw::Image;
use crate::formats::Parsed;
use crate::formats::rig::{Content, Geometry, Influence, Local, Regions, Triangles};

/// What a [`Slot`](super::Slot) can show. Its points are in the space of the slot's bone, in the setup pose.
#[derive(Clone, Debug)]
#[must_use]
pub struct Attachment {
    kind: Kind,
    points: Vec<Vec2>,
    placement: Local,
    anchor: Vec2,
    weights: Option<Vec<Vec<(String, f32)>>>,
}

#[derive(Clone, Debug)]
enum Kind {
    Image(Image),
    Mesh(Image, Vec<Vec2>, Vec<[u32; 3]>),
    Points,
    Clip(String),
    Path,
}

impl Attachment {
    fn new(kind: Kind, points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        let points = points.into_iter().map(Into::into).collect();
        Self { kind, points, placement: Local::IDENTITY, anchor: Vec2::splat(0.5), weights: None }
    }

    /// An image at its own size.
    pub fn image(image: Image) -> Self {
        Self::new(Kind::Image(image), [Vec2::ZERO; 0])
    }

    /// Triangles of an image. Each vertex is a point, and its place in the image from (0, 0) at the bottom-left to (1, 1).
    pub fn mesh(
        image: Image,
        vertices: impl IntoIterator<Item = (impl Into<Vec2>, impl Into<Vec2>)>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Self {
        let (points, uvs): (Vec<_>, _) = vertices.into_iter().map(|(point, uv)| (point, uv.into())).unzip();
        Self::new(Kind::Mesh(image, uvs, triangles.into_iter().collect()), points)
    }

    /// Points that are not drawn, for [`Skeleton::points`](crate::Skeleton::points) to give.
    pub fn points(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Self::new(Kind::Points, points)
    }

    /// An outline that cuts the slots after its own, through one that is named.
    pub fn clip(outline: impl IntoIterator<Item = impl Into<Vec2>>, last_slot: &str) -> Self {
        Self::new(Kind::Clip(last_slot.into()), outline)
    }

    /// Bézier curves for a [path constraint](super::Constraint::path). Each point is given between its two handles.
    pub fn path(points: impl IntoIterator<Item = [impl Into<Vec2>; 3]>) -> Self {
        Self::new(Kind::Path, points.into_iter().flatten())
    }

    /// Moves it on its bone.
    pub fn at(self, position: impl Into<Vec2>) -> Self {
        Self { placement: Local { position: position.into(), ..self.placement }, ..self }
    }

    /// Turns it on its bone, in degrees clockwise.
    pub fn rotation(self, degrees: f32) -> Self {
        Self { placement: Local { rotation: -degrees, ..self.placement }, ..self }
    }

    /// Stretches it along its own axes.
    pub fn scale(self, scale: impl Into<Vec2>) -> Self {
        Self { placement: Local { scale: scale.into(), ..self.placement }, ..self }
    }

    /// The point of an [image](Self::image) that it is placed by, as for a node. Default the middle.
    pub fn anchor(self, anchor: impl Into<Vec2>) -> Self {
        Self { anchor: anchor.into(), ..self }
    }

    /// Gives each vertex the bones that move it, with their weights. Those are scaled to add up to 1.
    pub fn weights<'a>(self, weights: impl IntoIterator<Item = impl IntoIterator<Item = (&'a str, f32)>>) -> Self {
        let owned = |(bone, weight): (&str, f32)| (bone.to_owned(), weight);
        Self {
            weights: Some(weights.into_iter().map(|bones| bones.into_iter().map(owned).collect()).collect()),
            ..self
        }
    }

    pub(super) fn add_to(&self, all: &mut Assembly, skin: usize, slot: usize, name: &str) -> Parsed<()> {
        let geometry = self.geometry(all, all.rig.slots[slot].bone)?;
        let regions = Regions::one(all.images.len());
        if let Kind::Image(image) | Kind::Mesh(image, ..) = &self.kind {
            all.images.push(Some(image.clone()));
        }
        let content = match &self.kind {
            Kind::Image(_) => {
                Content::Image { regions, placement: self.placement.transform(), size: None, anchor: self.anchor }
            }
            Kind::Mesh(_, uvs, corners) => {
                let triangles = Triangles::new(uvs.clone(), corners.as_flattened(), &mut all.budget)?.into();
                Content::Mesh { regions, geometry: geometry.into(), triangles }
            }
            Kind::Points => Content::Marker(geometry.into()),
            Kind::Clip(end) => Content::clip(geometry, Some(all.names.slot(end)?))?,
            Kind::Path => Content::path(geometry, false, None)?,
        };
        let choice = all.names.choice(&mut all.rig, slot, name);
        all.names.add_attachment(&mut all.rig, skin, choice, name, content);
        Ok(())
    }

    fn geometry(&self, all: &mut Assembly, own: usize) -> Parsed<Geometry> {
        let points = self.points.iter().map(|&point| self.placement.transform().transform_point2(point));
        let Some(weights) = &self.weights else { return Geometry::on_bone(own, points, &mut all.budget) };
        if weights.len() != self.points.len() {
            return Err(format!("it has {} vertices, but weights for {}", self.points.len(), weights.len()));
        }
        let mut geometry = Geometry::default();
        for (point, bones) in points.zip(weights) {
            let sum: f32 = bones.iter().map(|(_, weight)| weight).sum();
            if !(sum > 0.0 && sum.is_finite()) {
                return Err(format!("the weights of vertex {} add up to {sum}", geometry.len()));
            }
            let influence = |(name, weight): &(String, f32)| {
                let bone = all.names.bone(name)?;
                Ok(Influence {
                    bone: bone as u32,
                    point: all.between(own, bone).transform_point2(point),
                    weight: weight / sum,
                })
            };
            geometry.push(bones.iter().map(influence).collect::<Parsed<Vec<_>>>()?, &mut all.budget)?;
        }
        Ok(geometry)
    }
}

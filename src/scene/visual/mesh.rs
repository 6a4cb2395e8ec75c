//! Triangles of the game's own.

use std::rc::Rc;

use glam::Vec2;

use crate::base::error::Error;
use crate::base::geometry::Rect;
use crate::draw::{Blend, Filter, Image, Painter, Skin, Vertex};
use crate::scene::tree::{Hooks, Part, Placement, Visual};

/// Shows triangles, with a colour and a point of an image at each corner. Meshes share a draw call with sprites.
///
/// Their edges are not smoothed, and the node's anchor does not move them.
///
/// ```
/// # use multiplane::{Mesh, Vertex, prelude::*};
/// # let mut scene = Scene::new((320.0, 180.0));
/// let corners = [((-40.0, 0.0), Color::RED), ((40.0, 0.0), Color::GREEN), ((0.0, 60.0), Color::BLUE)];
/// let sail = scene.add(Mesh::new(corners.map(|(at, color)| Vertex::new(at).color(color)), [[0, 1, 2]])?);
/// scene.change(sail, |mesh: &mut Mesh| mesh.vertices_mut()[2].position.x += 10.0);
/// # Ok::<(), GameError>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mesh {
    pub(super) vertices: Vec<Vertex>,
    triangles: Rc<[[u32; 3]]>,
    /// It repeats where `uv` goes past 0 or 1. One of more than 2,046 pixels a side is halved until it fits, or is clear
    /// if it is a canvas.
    pub image: Option<Image>,
    /// How it combines with what is behind it.
    pub blend: Blend,
    /// How the image is resampled.
    pub filter: Filter,
}

impl Part for Mesh {
    fn __hooks() -> Hooks<Self> {
        Hooks::visual()
    }
}

impl Mesh {
    /// Each triangle is three places in the list of vertices, either way round.
    ///
    /// # Errors
    /// [`Error::BadValue`] if one is past the end of the list.
    pub fn new(
        vertices: impl IntoIterator<Item = Vertex>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Result<Self, Error> {
        let vertices: Vec<Vertex> = vertices.into_iter().collect();
        let triangles: Rc<[[u32; 3]]> = triangles.into_iter().collect();
        if let Some(place) =
            triangles.iter().position(|corners| corners.iter().any(|&at| at as usize >= vertices.len()))
        {
            let cause = format!("it is {:?}, but there are {} vertices", triangles[place], vertices.len());
            return Err(Error::bad_value(format!("triangle {place} of a mesh"), cause));
        }
        Ok(Self { vertices, triangles, image: None, blend: Blend::Normal, filter: Filter::Linear })
    }

    setters!(image: Image, blend: Blend, filter: Filter);

    /// In the order that they were given.
    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// The vertices in the order that they were given, to move or colour.
    pub fn vertices_mut(&mut self) -> &mut [Vertex] {
        &mut self.vertices
    }

    /// In the order of drawing.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// A copy that keeps its vertices in a buffer that has been used before.
    pub(super) fn clone_with(&self, mut vertices: Vec<Vertex>) -> Self {
        vertices.clone_from(&self.vertices);
        Self { vertices, triangles: self.triangles.clone(), image: self.image.clone(), ..*self }
    }
}

impl Visual for Mesh {
    fn each_image(&self, visit: &mut dyn FnMut(&Image)) {
        self.image.iter().for_each(visit);
    }

    fn bounds(&self, _: Vec2) -> Option<Rect> {
        super::around(self.vertices.iter().map(|vertex| vertex.position))
    }

    fn covers(&self, _: Vec2, point: Vec2) -> bool {
        super::is_in_triangles(point, &self.triangles, |at| self.vertices[at].position)
    }

    fn reach(&self, anchor: Vec2) -> Option<Rect> {
        self.bounds(anchor)
    }

    fn draw(&self, at: &Placement, painter: &mut Painter) {
        let skin = Skin { image: self.image.as_ref(), blend: self.blend, filter: self.filter, tint: at.tint };
        painter.mesh(&self.vertices, &self.triangles, &at.to_pixels, skin);
    }
}

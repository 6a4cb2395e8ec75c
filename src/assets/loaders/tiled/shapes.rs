//! Turns the outlines of Tiled's objects into the engine's, with y up.

use glam::{Mat2, Vec2};

use crate::base::geometry::{Grid, Orientation, Rect, sin_cos};
use crate::formats::tiled::{Object, Shape};
use crate::scene::visual::{MapObject, ObjectShape};

/// Multiplies a distance with y down into one with y up.
pub(super) const UP: Vec2 = Vec2::new(1.0, -1.0);

/// From the coordinates of Tiled's objects to points with y up.
pub(super) struct Projection {
    /// Takes distances along an isometric or oblique map's axes to those on the screen.
    slant: Option<Mat2>,
    /// Where the objects count from, in pixels down from the top-left.
    origin: Vec2,
    height: f32,
}

impl Projection {
    pub fn upright(height: f32) -> Self {
        Self { slant: None, origin: Vec2::ZERO, height }
    }

    pub fn of(grid: &Grid) -> Self {
        let upright = Self::upright(grid.size().y);
        match grid.orientation {
            // A cell is its height long on both axes, and the origin is the top corner.
            Orientation::Isometric => {
                let wide = grid.cell.x / grid.cell.y / 2.0;
                let origin = Vec2::X * grid.count.y as f32 * grid.cell.x / 2.0;
                Self { slant: Some(Mat2::from_cols_array(&[wide, 0.5, -wide, 0.5])), origin, ..upright }
            }
            Orientation::Oblique { .. } => {
                let slant = grid.oblique_axes().as_mat2() * Mat2::from_diagonal(grid.cell.recip());
                Self { slant: Some(slant), origin: grid.origin(), ..upright }
            }
            Orientation::Orthogonal { .. } | Orientation::Staggered { .. } => upright,
        }
    }

    fn position(&self, point: Vec2) -> Vec2 {
        let down = self.slant.map_or(point, |slant| self.origin + slant * point);
        Vec2::new(down.x, self.height - down.y)
    }

    fn outline(&self, points: impl IntoIterator<Item = Vec2>) -> Vec<Vec2> {
        points.into_iter().map(|point| self.slant.unwrap_or_default() * point * UP).collect()
    }
}

/// Points around a rectangle of some size whose corners are quarters of an ellipse with some radii.
fn rounded(size: Vec2, radii: Vec2) -> impl Iterator<Item = Vec2> {
    (0..32u8).map(move |step| {
        let way = Vec2::from(sin_cos(f32::from(step) * 11.25));
        (way + 1.0) * radii + (size - 2.0 * radii) * Vec2::from(way.cmpgt(Vec2::ZERO))
    })
}

pub(super) fn convert(object: &Object, projection: &Projection) -> MapObject {
    let size = object.size;
    let area = Rect::new(Vec2::ZERO, size * UP);
    let is_slanted = projection.slant.is_some();
    let shape = match &object.shape {
        Shape::Point => ObjectShape::Point,
        Shape::Rectangle if is_slanted => {
            ObjectShape::Polygon(projection.outline(Rect::new(Vec2::ZERO, size).corners()))
        }
        Shape::Ellipse if is_slanted => ObjectShape::Polygon(projection.outline(rounded(size, size / 2.0))),
        Shape::Capsule if is_slanted => {
            ObjectShape::Polygon(projection.outline(rounded(size, Vec2::splat(size.min_element() / 2.0))))
        }
        Shape::Rectangle | Shape::Tile { .. } => ObjectShape::Rect(area),
        Shape::Ellipse => ObjectShape::Ellipse(area),
        Shape::Capsule => ObjectShape::Capsule(area),
        Shape::Polygon(points) => ObjectShape::Polygon(projection.outline(points.iter().copied())),
        Shape::Polyline(points) => ObjectShape::Polyline(projection.outline(points.iter().copied())),
        Shape::Text(text) => ObjectShape::Text(area, text.text.clone()),
    };
    MapObject {
        id: object.id,
        name: object.name.clone(),
        class: object.class.clone(),
        position: projection.position(object.position),
        rotation: object.rotation,
        visible: !object.hidden,
        shape,
        properties: object.properties.clone(),
    }
}

//! Turns the outlines of Tiled's objects into the engine's, with y up.

use glam::{Mat2, Vec2};

use crate::base::geometry::{Rect, sin_cos};
use crate::formats::tiled::{Object, Shape};
use crate::scene::visual::{MapObject, ObjectShape};

/// Multiplies a distance with y down into one with y up.
pub(super) const UP: Vec2 = Vec2::new(1.0, -1.0);

/// `place` gives a position with y up. `slant` takes distances along an isometric map's axes to those on the screen.
pub(super) fn convert(object: &Object, place: impl Fn(Vec2) -> Vec2, slant: Option<Mat2>) -> MapObject {
    let area = Rect::new(Vec2::ZERO, object.size * UP);
    let projected = |points: &[Vec2]| points.iter().map(|&point| slant.unwrap_or_default() * point * UP).collect();
    let shape = match (&object.shape, slant) {
        (Shape::Point, _) => ObjectShape::Point,
        (Shape::Rectangle, Some(_)) => ObjectShape::Polygon(projected(&Rect::new(Vec2::ZERO, object.size).corners())),
        (Shape::Ellipse, Some(_)) => {
            let around: [Vec2; 32] =
                std::array::from_fn(|step| (Vec2::from(sin_cos(step as f32 * 11.25)) + 1.0) * object.size / 2.0);
            ObjectShape::Polygon(projected(&around))
        }
        (Shape::Rectangle | Shape::Tile { .. }, _) => ObjectShape::Rect(area),
        (Shape::Ellipse, None) => ObjectShape::Ellipse(area),
        (Shape::Polygon(points), _) => ObjectShape::Polygon(projected(points)),
        (Shape::Polyline(points), _) => ObjectShape::Polyline(projected(points)),
        (Shape::Text(text), _) => ObjectShape::Text(area, text.text.clone()),
    };
    MapObject {
        id: object.id,
        name: object.name.clone(),
        class: object.class.clone(),
        position: place(object.position),
        rotation: object.rotation,
        visible: !object.hidden,
        shape,
        properties: object.properties.clone(),
    }
}

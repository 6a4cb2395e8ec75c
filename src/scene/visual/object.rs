//! The objects of a map.

use glam::Vec2;

use crate::base::geometry::Rect;
use crate::base::properties::Properties;
use crate::scene::tree::{Hooks, Part};

/// Something that was placed in Tiled: a spawn point, a trigger, a path or a prop. Its template has been applied.
///
/// When a [`Map`](crate::Map) is added to a scene, each becomes a node that has this part and the object's name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MapObject {
    /// Unique in its map. A [`Property::Object`](crate::Property::Object) holds one.
    pub id: u32,
    /// It may be empty.
    pub name: String,
    /// Its own class, or else that of its tile.
    pub class: String,
    /// Its origin, in points from the map's bottom-left corner with y up, leaving out the offsets of layers.
    pub position: Vec2,
    /// Degrees clockwise about the origin.
    pub rotation: f32,
    /// Whether it was shown in Tiled.
    pub visible: bool,
    /// From the origin, with y up, before the rotation.
    pub shape: ObjectShape,
    /// Its own, over those of its template and its tile.
    pub properties: Properties,
}

/// The outline of a [`MapObject`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ObjectShape {
    /// Only the origin.
    Point,
    /// A rectangle. On an isometric or oblique map one becomes a polygon.
    Rect(Rect),
    /// The ellipse that fills a rectangle. On an isometric or oblique map one becomes a polygon.
    Ellipse(Rect),
    /// A closed outline.
    Polygon(Vec<Vec2>),
    /// An open path.
    Polyline(Vec<Vec2>),
    /// Text in a rectangle. Its node gets a label as a child.
    Text(Rect, String),
    /// A tile that fills a rectangle. Its node shows it.
    Tile(Rect),
    /// A rectangle whose shorter sides are half circles. On an isometric or oblique map one becomes a polygon.
    Capsule(Rect),
}

impl Part for MapObject {
    fn __hooks() -> Hooks<Self> {
        Hooks::data()
    }
}

impl Part for Properties {
    fn __hooks() -> Hooks<Self> {
        Hooks::data()
    }
}

impl MapObject {
    /// The upright rectangle around the object, in the same space as its position.
    pub fn bounds(&self) -> Rect {
        use ObjectShape::{Capsule, Ellipse, Point, Polygon, Polyline, Text, Tile};
        let node = crate::scene::tree::Node { position: self.position, rotation: self.rotation, ..Default::default() };
        let place = |area: Rect| area.transformed(&node.transform());
        let bounds = match &self.shape {
            Point => None,
            ObjectShape::Rect(area) | Ellipse(area) | Text(area, _) | Tile(area) | Capsule(area) => Some(place(*area)),
            Polygon(points) | Polyline(points) => points.iter().map(|&at| place(Rect::new(at, at))).reduce(Rect::union),
        };
        bounds.unwrap_or(Rect::new(self.position, self.position))
    }
}

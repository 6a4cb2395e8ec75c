//! The objects of a map.

use glam::{Affine2, Vec2};

use crate::base::geometry::contour::rounded;
use crate::base::geometry::{Outline, Rect};
use crate::base::properties::Properties;
use crate::scene::tree::{Hooks, Node, Part};

/// Something that was placed in a level: a spawn point, a trigger, a path or a prop. Its template has been applied.
/// An LDtk entity has its identifier as both its name and its class, its pivot as its origin, and its fields as properties.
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
    /// Its origin, in points from the map's bottom-left corner with y up, leaving out the offsets of Tiled's layers.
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
        let place = |area: Rect| area.transformed(&self.transform());
        let bounds = match &self.shape {
            Point => None,
            ObjectShape::Rect(area) | Ellipse(area) | Text(area, _) | Tile(area) | Capsule(area) => Some(place(*area)),
            Polygon(points) | Polyline(points) => points.iter().map(|&at| place(Rect::new(at, at))).reduce(Rect::union),
        };
        bounds.unwrap_or(Rect::new(self.position, self.position))
    }

    /// From its shape's space to that of its position.
    fn transform(&self) -> Affine2 {
        Node { position: self.position, rotation: self.rotation, ..Node::new() }.transform()
    }

    /// Its outline, through a transform from the space of its position. A polygon that crosses itself is a line round
    /// it, with no inside.
    pub(crate) fn outline_or_rim(&self, transform: Affine2) -> Option<Outline> {
        let transform = transform * self.transform();
        self.shape.outline(&transform)?.ok().or_else(|| {
            let ObjectShape::Polygon(points) = &self.shape else { return None };
            ObjectShape::Polyline(points.iter().chain(points.first()).copied().collect()).outline(&transform)?.ok()
        })
    }
}

impl ObjectShape {
    /// Its outline through a transform, or the cause of its having none. Points, text and empty rectangles give `None`.
    pub(crate) fn outline(&self, transform: &Affine2) -> Option<Result<Outline, String>> {
        let place = |point: Vec2| transform.transform_point2(point);
        Some(match self {
            Self::Point | Self::Text(..) => return None,
            Self::Rect(area) | Self::Tile(area) | Self::Ellipse(area) | Self::Capsule(area) if area.min == area.max => {
                return None;
            }
            Self::Rect(area) | Self::Tile(area) | Self::Ellipse(area) | Self::Capsule(area)
                if area.size().min_element() == 0.0 =>
            {
                Outline::open([area.min, area.max].map(place))
            }
            Self::Rect(area) | Self::Tile(area) => Outline::closed(area.corners().map(place)),
            Self::Ellipse(area) => Outline::closed(rounded(*area, area.size() / 2.0).map(place)),
            Self::Capsule(area) => {
                Outline::closed(rounded(*area, Vec2::splat(area.size().min_element() / 2.0)).map(place))
            }
            Self::Polygon(points) => Outline::closed(points.iter().copied().map(place)),
            Self::Polyline(points) => Outline::open(points.iter().copied().map(place)),
        })
    }
}

/// What was drawn in Tiled's collision editor on the tile that an object shows.
#[derive(Debug)]
pub(crate) struct TileShapes {
    pub shapes: Vec<MapObject>,
    /// From the tile's picture to the object's node.
    pub to_node: Affine2,
}

impl Part for TileShapes {}

/// Marks an object of LDtk. It is not solid unless it says so, since every entity there has a rectangle.
pub(crate) struct Entity;

impl Part for Entity {}

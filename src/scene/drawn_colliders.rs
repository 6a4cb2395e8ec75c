//! Colliders from the shapes that an artist has drawn in a map.

use glam::{Affine2, Vec2};

use super::Scene;
use crate::base::error::Error;
use crate::base::geometry::Outline;
use crate::base::properties::Properties;
use crate::scene::collision::{Collider, Group, Hitbox, Polygon, Surface};
use crate::scene::tree::NodeId;
use crate::scene::visual::{Entity, Finish, MapObject, ObjectShape, TileLayer, TileShapes, said_to_be_solid};

/// What one node is to get.
struct Addition {
    node: NodeId,
    hitbox: Hitbox,
    polygon: Option<Polygon>,
    properties: Properties,
}

impl Scene {
    /// Gives a collider of some group to each tile layer and object of a [`Map`](crate::Map), at or under a node.
    /// Returns the nodes that got one.
    ///
    /// | What | Is solid in |
    /// | --- | --- |
    /// | A tile | The shapes that were drawn on it. With none, its cell, if it or its layer has `solid` or `one_way` as true |
    /// | A rectangle, ellipse, capsule, polygon or line | Its shape |
    /// | A tile object | The shapes of its tile. With none, its rectangle, if it has `solid` or `one_way` as true |
    /// | An LDtk IntGrid | Its cells, but for the values that are [marked](crate::Map::mark) otherwise |
    /// | An LDtk entity | Its rectangle, if it has `solid`, `one_way` or `sensor` as true |
    ///
    /// The property `solid` as false leaves out a layer, a group, an object, a tile or a shape. A layer or an object may
    /// also have `sensor` and `one_way`, for its [`Collider`], and `friction`, `bounce` and `speed`, for a [`Surface`].
    /// An object takes those that it lacks from its layer. A node that has a collider keeps it.
    ///
    /// # Errors
    /// If an object's polygon crosses itself. The error names the object, and nothing is changed.
    pub fn add_colliders(&mut self, top: NodeId, group: Group) -> Result<Vec<NodeId>, Error> {
        let mut additions = Vec::new();
        let mut waiting = vec![top];
        while let Some(node) = waiting.pop() {
            let own = self.part::<MapObject>(node).map(|object| &object.properties).or(self.part(node));
            if own.is_some_and(|properties| said_to_be_solid(properties) == Some(false)) {
                continue;
            }
            let first = waiting.len();
            waiting.extend(self.children(node));
            waiting[first..].reverse();
            if self.part::<Collider>(node).is_none() {
                additions.extend(self.drawn_collider(node)?);
            }
        }
        Ok(additions.into_iter().map(|addition| self.add_collider(addition, group)).collect())
    }

    fn drawn_collider(&self, node: NodeId) -> Result<Option<Addition>, Error> {
        let properties_of = |node| self.part::<Properties>(node).cloned().unwrap_or_default();
        if let Some(layer) = self.part::<TileLayer>(node) {
            let properties = properties_of(node);
            let is_wanted = is_marked_solid(&properties) || layer.palette.has_marked_solids();
            return Ok(is_wanted.then_some(Addition { node, hitbox: Hitbox::Tiles, polygon: None, properties }));
        }
        let Some(object) = self.part::<MapObject>(node) else { return Ok(None) };
        let properties = object.properties.over(&self.parent(node).map(properties_of).unwrap_or_default());
        if self.part::<Entity>(node).is_some()
            && !is_marked_solid(&properties)
            && properties.get_bool("sensor") != Some(true)
        {
            return Ok(None);
        }
        let outline = match (&object.shape, self.part::<TileShapes>(node)) {
            (_, Some(TileShapes { shapes, to_node })) => {
                let solid = shapes.iter().filter(|shape| said_to_be_solid(&shape.properties) != Some(false));
                let outlines: Vec<_> = solid.filter_map(|shape| shape.outline_or_rim(*to_node)).collect();
                (!outlines.is_empty()).then(|| Ok(Outline::joined(&outlines)))
            }
            (ObjectShape::Tile(_), None) if !is_marked_solid(&properties) => None,
            (shape, None) => match round_hitbox(shape) {
                Some(hitbox) => return Ok(Some(Addition { node, hitbox, polygon: None, properties })),
                None => shape.outline(&Affine2::IDENTITY),
            },
        };
        let Some(outline) = outline else { return Ok(None) };
        let polygon = Some(Polygon::made(outline, &format!("object {} {:?}", object.id, object.name))?);
        Ok(Some(Addition { node, hitbox: Hitbox::Polygon, polygon, properties }))
    }

    fn add_collider(&mut self, Addition { node, hitbox, polygon, properties }: Addition, group: Group) -> NodeId {
        let Finish { one_way, friction, bounce } = Finish::of(&properties);
        let sensor = properties.get_bool("sensor") == Some(true);
        self.insert_part(node, Collider::new(hitbox).group(group).sensor(sensor).one_way(one_way));
        if let Some(polygon) = polygon {
            self.insert_part(node, polygon);
        }
        self.change(node, |layer: &mut TileLayer| layer.solid_by_default = is_marked_solid(&properties));
        let speed = properties.get_float("speed");
        if friction.or(bounce).or(speed).is_some() {
            let plain = Surface::new();
            let surface = plain.friction(friction.unwrap_or(plain.friction)).bounce(bounce.unwrap_or(plain.bounce));
            self.insert_part(node, surface.speed(speed.unwrap_or(plain.speed)));
        }
        node
    }
}

fn is_marked_solid(properties: &Properties) -> bool {
    said_to_be_solid(properties) == Some(true)
}

/// The exact hitbox of a circle or a capsule.
fn round_hitbox(shape: &ObjectShape) -> Option<Hitbox> {
    let area = match *shape {
        ObjectShape::Capsule(area) => area,
        ObjectShape::Ellipse(area) if area.size().x == area.size().y => area,
        _ => return None,
    };
    let radius = area.size().min_element() / 2.0;
    let reach: Vec2 = area.size() / 2.0 - radius;
    (radius > 0.0).then_some(Hitbox::Capsule(area.center() - reach, area.center() + reach, radius))
}

//! The fields of entities and levels.

use glam::Vec2;

use super::Reader;
use crate::base::asset_name::beside;
use crate::base::properties::{Properties, Property};
use crate::formats::Parsed;
use crate::formats::document::{At, Value};

/// Gives the middle of a cell, in points from the level's bottom-left corner.
pub(super) type CellCenter<'a> = &'a dyn Fn(Vec2) -> Vec2;

impl Reader<'_> {
    /// What is `null` is left out, of a list too. The owner's `iid` and tags are there as `__iid` and `__tags`.
    pub(super) fn fields(&mut self, owner: At, center: CellCenter) -> Parsed<Properties> {
        let mut all = Vec::new();
        all.extend(owner.maybe("iid")?.map(|iid| ("__iid".into(), Property::Text(iid))));
        let tags = owner.get("__tags").filter(|tags| tags.items().next().is_some());
        all.extend(tags.and_then(At::untyped_property).map(|tags| ("__tags".into(), tags)));
        for field in owner.all("fieldInstances") {
            let Some(value) = field.get("__value") else { continue };
            let read = field
                .need("__type")
                .and_then(|kind| Ok((field.need("__identifier")?, self.value(kind, value, center)?)));
            all.extend(self.skipped.tolerate(read)?);
        }
        Ok(all.into_iter().collect())
    }

    fn value(&mut self, kind: &str, at: At, center: CellCenter) -> Parsed<Property> {
        let Some(kind) = kind.strip_prefix("Array<").and_then(|kind| kind.strip_suffix('>')) else {
            return self.single_value(kind, at, center);
        };
        let items = at.items().filter(|item| !matches!(item.value, Value::Null));
        Ok(Property::List(items.map(|item| self.single_value(kind, item, center)).collect::<Parsed<_>>()?))
    }

    fn single_value(&mut self, kind: &str, at: At, center: CellCenter) -> Parsed<Property> {
        Ok(match kind {
            "Int" => Property::Int(at.read()?),
            "Float" => Property::Float(at.read()?),
            "Bool" => Property::Bool(at.read()?),
            "Color" => Property::Color(at.color()?.ok_or_else(|| at.fault("the colour is empty"))?),
            "FilePath" => Property::File(beside(self.name, at.read()?)),
            "Point" => Property::Point(center(at.need_pair(["cx", "cy"])?)),
            "EntityRef" => {
                let id = self.ids.get(at.need::<&str>("entityIid")?).copied();
                if id.is_none() {
                    self.skipped.note(|| at.fault("it refers to an entity that is not there"));
                }
                Property::Object(id.unwrap_or(0))
            }
            "Tile" => {
                let tileset = &self.definitions.tilesets[self.definitions.tileset(at.child("tilesetUid")?)?];
                let image =
                    tileset.image.as_ref().map(|image| ("image".into(), Property::File(beside(self.name, image))));
                let area = ["x", "y", "w", "h"].into_iter().map(|key| Ok((key.into(), Property::Int(at.need(key)?))));
                Property::Class(area.chain(image.map(Ok)).collect::<Parsed<_>>()?)
            }
            _ => Property::Text(at.read()?),
        })
    }
}

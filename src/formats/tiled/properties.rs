//! Custom properties, and colours. As in Tiled, one that cannot be read is left out.

use std::collections::HashMap;

use super::Reader;
use crate::base::asset_name;
use crate::base::color::Color;
use crate::base::properties::{Properties, Property};
use crate::formats::Parsed;
use crate::formats::document::{At, TEXT, Value};

impl Reader<'_> {
    pub(super) fn color(&mut self, owner: At, key: &str) -> Parsed<Option<Color>> {
        Ok(self.skipped.tolerate(owner.get(key).map_or(Ok(None), At::color))?.flatten())
    }

    /// The properties of something in the file of some name.
    pub(super) fn properties(&mut self, owner: At, file: &str) -> Parsed<Properties> {
        let Some(all) = owner.get("properties") else { return Ok(Properties::default()) };
        let listed: Vec<At> = match all.value {
            Value::List(_) => all.items().collect(),
            _ if all.get("property").is_some_and(|at| matches!(at.value, Value::Map(_))) => {
                all.all("property").collect()
            }
            _ => return self.old_properties(all, owner.get("propertytypes"), file),
        };
        let mut properties = Vec::new();
        for at in listed {
            let property = self.property(at, file).and_then(|value| Ok((at.need("name")?, value)));
            properties.extend(self.skipped.tolerate(property)?);
        }
        Ok(properties.into_iter().collect())
    }

    /// The JSON of Tiled 1.1 and before has the values by name, and their types apart.
    pub(super) fn old_properties(&mut self, values: At, types: Option<At>, file: &str) -> Parsed<Properties> {
        let types: HashMap<&str, At> = types.into_iter().flat_map(At::entries).collect();
        let mut properties = Vec::new();
        for (name, value) in values.entries().filter(|(_, value)| !matches!(value.value, Value::Null)) {
            let kind = types.get(name).and_then(|kind| kind.read().ok()).unwrap_or("");
            let property = self.skipped.tolerate(plain(kind, Some(value), file))?;
            properties.extend(property.map(|property| (name.to_owned(), property)));
        }
        Ok(properties.into_iter().collect())
    }

    fn property(&mut self, at: At, file: &str) -> Parsed<Property> {
        match at.or("type", "string")? {
            "class" => match at.get("value") {
                Some(members) => self.members(members, file).map(Property::Class),
                None => self.properties(at, file).map(Property::Class),
            },
            "list" => self.list(at.all("item").chain(at.all("value")), file),
            kind => plain(kind, at.get("value").or(at.get(TEXT)), file),
        }
    }

    fn list<'a>(&mut self, items: impl Iterator<Item = At<'a>>, file: &str) -> Parsed<Property> {
        items.map(|item| self.property(item, file)).collect::<Parsed<_>>().map(Property::List)
    }

    /// In JSON the members of a class have no types, but the items of a list among them do.
    fn members(&mut self, class: At, file: &str) -> Parsed<Properties> {
        let mut members = Vec::new();
        for (name, at) in class.entries() {
            let member = match at.value {
                Value::Map(_) => Some(Property::Class(self.members(at, file)?)),
                Value::List(_) if at.items().all(|item| item.get("type").and(item.get("value")).is_some()) => {
                    Some(self.list(at.items(), file)?)
                }
                _ => at.untyped_property(),
            };
            members.extend(member.map(|member| (name.to_owned(), member)));
        }
        Ok(members.into_iter().collect())
    }
}

/// A value that holds no others. One that is left out, or blank, is its type's zero.
fn plain(kind: &str, value: Option<At>, file: &str) -> Parsed<Property> {
    let value = value.filter(|at| !matches!(at.value, Value::Text(text) if text.is_empty()));
    Ok(match kind {
        "bool" => Property::Bool(value.map_or(Ok(false), At::read)?),
        "int" => Property::Int(value.map_or(Ok(0), At::read)?),
        "float" => Property::Float(value.map_or(Ok(0.0), At::read)?),
        "object" => Property::Object(value.map_or(Ok(0), At::read)?),
        "color" => Property::Color(value.map_or(Ok(None), At::color)?.unwrap_or(Color::CLEAR)),
        "file" => {
            let name: Option<String> = value.map(At::read).transpose()?;
            Property::File(name.map(|name| asset_name::beside(file, &name)).unwrap_or_default())
        }
        _ => value.and_then(At::untyped_property).unwrap_or(Property::Text(String::new())),
    })
}

//! Custom properties, and colours.

use crate::base::asset_name;
use crate::base::color::Color;
use crate::base::properties::{Properties, Property};
use crate::formats::Parsed;
use crate::formats::document::{At, TEXT, Value};

/// `#AARRGGBB` or `#RRGGBB`, with or without the `#`.
pub(super) fn color(at: At, key: &str) -> Parsed<Option<Color>> {
    let digits = at.or(key, "")?.trim().trim_start_matches('#');
    match (digits.len(), u32::from_str_radix(digits, 16)) {
        (0, _) => Ok(None),
        (6, Ok(rgb)) => Ok(Some(Color::hex(rgb))),
        (8, Ok(argb)) => Ok(Some(Color::from_bytes(argb.rotate_left(8).to_be_bytes()))),
        _ => Err(at.child(key)?.fault(format_args!("{digits:?} is not a colour"))),
    }
}

/// The properties of something in the file of some name.
pub(super) fn read(owner: At, file: &str) -> Parsed<Properties> {
    let Some(all) = owner.get("properties") else { return Ok(Properties::default()) };
    let named = |at: At| Ok((at.need("name")?, value(at, file)?));
    match all.value {
        Value::List(_) => all.items().map(named).collect(),
        _ if all.get("property").is_some_and(|at| matches!(at.value, Value::Map(_))) => {
            all.all("property").map(named).collect()
        }
        // The JSON of Tiled 1.1 and before.
        _ => Ok(all.untyped_properties()),
    }
}

fn value(at: At, file: &str) -> Parsed<Property> {
    let text = || at.get("value").or(at.get(TEXT)).map_or(Ok(String::new()), At::read);
    Ok(match at.or("type", "string")? {
        "bool" => Property::Bool(at.or("value", false)?),
        "int" => Property::Int(at.or("value", 0)?),
        "float" => Property::Float(at.or("value", 0.0)?),
        "object" => Property::Object(at.or("value", 0)?),
        "color" => Property::Color(color(at, "value")?.unwrap_or(Color::CLEAR)),
        "file" => {
            Property::File(text().map(|name| if name.is_empty() { name } else { asset_name::beside(file, &name) })?)
        }
        "class" => {
            Property::Class(at.get("value").map_or_else(|| read(at, file), |members| Ok(members.untyped_properties()))?)
        }
        "list" => {
            Property::List(at.all("item").chain(at.all("value")).map(|item| value(item, file)).collect::<Parsed<_>>()?)
        }
        _ => at.get("value").and_then(At::untyped_property).map_or_else(|| text().map(Property::Text), Ok)?,
    })
}

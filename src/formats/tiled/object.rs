//! Objects, and their templates.

use std::rc::Rc;

use glam::Vec2;

use super::{Fault, File, ID_BITS, Read, Reader, within};
use crate::base::color::Color;
use crate::base::error::Error;
use crate::base::properties::Properties;
use crate::formats::Parsed;
use crate::formats::document::{At, TEXT, Value};

/// The most points, letters and properties that a map's objects may copy from templates.
const MAX_COPIED: usize = 1 << 24;

/// With its template applied.
#[derive(Clone, Default)]
pub struct Object {
    pub id: u32,
    pub name: String,
    pub class: String,
    pub position: Vec2,
    pub size: Vec2,
    pub rotation: f32,
    pub hidden: bool,
    pub opacity: Option<f32>,
    pub shape: Shape,
    pub properties: Properties,
}

#[derive(Clone, Default)]
pub enum Shape {
    #[default]
    Rectangle,
    Ellipse,
    Capsule,
    Point,
    Polygon(Vec<Vec2>),
    Polyline(Vec<Vec2>),
    Text(Text),
    /// The index of a tileset, the tile's id within that, and the flags of its global id.
    Tile {
        tileset: usize,
        id: u32,
        flags: u32,
    },
}

#[derive(Clone)]
pub struct Text {
    pub text: String,
    pub size: f32,
    pub wrap: bool,
    pub color: Color,
    /// Shares of the object's size, from its top-left.
    pub align: Vec2,
}

impl Reader<'_> {
    pub(super) fn objects(&mut self, group: At, file: &File) -> Read<Vec<Object>> {
        let read = |at: At| {
            let mut base = Object::default();
            if let Some(name) = at.maybe::<&str>("template")?.filter(|name| !name.is_empty()) {
                base = (*self.template(&file.name, name)?).clone();
                self.copied += base.weight();
            }
            if self.copied > MAX_COPIED {
                return Err(at.fault(format_args!("objects copy more than {MAX_COPIED} values from templates")).into());
            }
            Ok(self.object(at, base, None, &file.name)?)
        };
        group.all("object").chain(group.all("objects")).map(read).collect()
    }

    fn template(&mut self, from: &str, name: &str) -> Read<Rc<Object>> {
        let key = (from.to_owned(), name.to_owned());
        if let Some(template) = self.templates.get(&key) {
            return Ok(template.clone());
        }
        self.check_file_count()?;
        let file = match (self.open)(from, name) {
            Err(Error::NotFound { .. }) => {
                self.skipped
                    .note(|| format!("the template {name:?} is missing; its objects have only their own values"));
                return Ok(self.templates.entry(key).or_default().clone());
            }
            file => file.map_err(Fault::Elsewhere)?,
        };
        let template = within(&file, "template", |top, _| {
            let at = top.child("object")?;
            if at.get("template").is_some() {
                return Err(at.fault("a template cannot have a template").into());
            }
            let mut first_ids = Vec::new();
            if let Some(tileset) = top.get("tileset") {
                let index = self.note_tileset(&file.name, tileset.need("source")?, true)?;
                first_ids.push((tileset.need("firstgid")?, index));
            }
            Ok(self.object(at, Object::default(), Some(&first_ids), &file.name)?)
        });
        Ok(self.templates.entry(key).or_insert(Rc::new(template.map_err(Fault::Elsewhere)?)).clone())
    }

    /// `first_ids` are a template's, if the object is in one.
    fn object(&mut self, at: At, base: Object, first_ids: Option<&[(u32, usize)]>, file: &str) -> Parsed<Object> {
        // An empty element in XML, and a flag in JSON.
        let marked =
            |key| at.get(key).is_some_and(|mark| matches!(mark.value, Value::Map(_)) || mark.read().unwrap_or(true));
        let shape = if let Some(global) = at.maybe::<u32>("gid")?.filter(|&global| global != 0) {
            let id = global & ID_BITS;
            match first_ids.unwrap_or(&self.first_ids).iter().filter(|&&(first, _)| first <= id).max() {
                Some(&(first, tileset)) => Shape::Tile { tileset, id: id - first, flags: global & !ID_BITS },
                None => {
                    self.skipped.note(|| at.fault(format_args!("tile {id} is in no tileset")));
                    Shape::Rectangle
                }
            }
        } else if let Some(polygon) = at.get("polygon") {
            Shape::Polygon(points(polygon)?)
        } else if let Some(polyline) = at.get("polyline") {
            Shape::Polyline(points(polyline)?)
        } else if let Some(words) = at.get("text") {
            Shape::Text(self.text(words)?)
        } else if marked("ellipse") {
            Shape::Ellipse
        } else if marked("capsule") {
            Shape::Capsule
        } else if marked("point") {
            Shape::Point
        } else {
            base.shape
        };
        // A name or a size that is empty does not override the template's.
        let size = at.pair_or(["width", "height"], base.size)?;
        Ok(Object {
            id: at.or("id", 0)?,
            name: at.maybe::<String>("name")?.filter(|name| !name.is_empty()).unwrap_or(base.name),
            class: class(at)?.unwrap_or(base.class),
            position: at.pair_or(["x", "y"], Vec2::ZERO)?,
            size: if size == Vec2::ZERO { base.size } else { size },
            rotation: self.skipped.tolerate(at.maybe("rotation"))?.flatten().unwrap_or(base.rotation),
            hidden: !at.or("visible", !base.hidden)?,
            opacity: self.skipped.tolerate(at.maybe("opacity"))?.flatten().or(base.opacity),
            shape,
            properties: self.properties(at, file)?.over(&base.properties),
        })
    }

    fn text(&mut self, at: At) -> Parsed<Text> {
        let share = |key| {
            at.or(key, "").map(|word| match word {
                "center" => 0.5,
                "right" | "bottom" => 1.0,
                _ => 0.0,
            })
        };
        Ok(Text {
            text: at.get("text").or(at.get(TEXT)).map_or(Ok(String::new()), At::read)?,
            size: at.or("pixelsize", 16.0)?,
            wrap: at.or("wrap", false)?,
            color: self.color(at, "color")?.unwrap_or(Color::BLACK),
            align: Vec2::new(share("halign")?, share("valign")?),
        })
    }
}

impl Object {
    fn weight(&self) -> usize {
        let shape = match &self.shape {
            Shape::Polygon(points) | Shape::Polyline(points) => points.len(),
            Shape::Text(text) => text.text.len(),
            _ => 0,
        };
        shape + self.name.len() + self.class.len() + self.properties.iter().count()
    }
}

/// Tiled 1.9 alone calls it `class`.
pub(super) fn class(at: At) -> Parsed<Option<String>> {
    Ok([at.maybe::<String>("class")?, at.maybe("type")?].into_iter().flatten().find(|class| !class.is_empty()))
}

fn points(at: At) -> Parsed<Vec<Vec2>> {
    if let Value::List(_) = at.value {
        return at.items().map(|point| point.need_pair(["x", "y"])).collect();
    }
    match at.need::<Vec<f32>>("points")?.as_chunks() {
        (pairs, []) => Ok(pairs.iter().map(|&pair| pair.into()).collect()),
        _ => Err(at.fault("a point has no y")),
    }
}

//! Objects, and their templates.

use std::rc::Rc;

use glam::Vec2;

use super::{Fault, File, ID_BITS, Read, Reader, properties, within};
use crate::base::color::Color;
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
    pub shape: Shape,
    pub properties: Properties,
}

#[derive(Clone, Default)]
pub enum Shape {
    #[default]
    Rectangle,
    Ellipse,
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
            if let Some(name) = at.maybe("template")? {
                base = (*self.template(&file.name, name)?).clone();
                self.copied += base.weight();
            }
            if self.copied > MAX_COPIED {
                return Err(at.fault(format_args!("objects copy more than {MAX_COPIED} values from templates")).into());
            }
            Ok(object(at, base, &self.first_ids, &file.name)?)
        };
        group.all("object").chain(group.all("objects")).map(read).collect()
    }

    fn template(&mut self, from: &str, name: &str) -> Read<Rc<Object>> {
        let key = (from.to_owned(), name.to_owned());
        if let Some(template) = self.templates.get(&key) {
            return Ok(template.clone());
        }
        self.check_file_count()?;
        let file = (self.open)(from, name).map_err(Fault::Elsewhere)?;
        let template = within(&file, "template", |top, _| {
            let at = top.child("object")?;
            if at.get("template").is_some() {
                return Err(at.fault("a template cannot have a template").into());
            }
            let mut first_ids = Vec::new();
            if let Some(tileset) = top.get("tileset") {
                first_ids
                    .push((tileset.need("firstgid")?, self.note_tileset(&file.name, tileset.need("source")?, true)?));
            }
            Ok(object(at, Object::default(), &first_ids, &file.name)?)
        });
        Ok(self.templates.entry(key).or_insert(Rc::new(template.map_err(Fault::Elsewhere)?)).clone())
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

fn object(at: At, base: Object, first_ids: &[(u32, usize)], file: &str) -> Parsed<Object> {
    // An empty element in XML, and a flag in JSON.
    let marked = |key| at.get(key).is_some_and(|mark| mark.read().unwrap_or(true));
    let shape = if let Some(global) = at.maybe::<u32>("gid")?.filter(|&global| global != 0) {
        let found = first_ids.iter().filter(|&&(first, _)| first <= global & ID_BITS).max();
        let &(first, tileset) =
            found.ok_or_else(|| at.fault(format_args!("tile {} is in no tileset", global & ID_BITS)))?;
        Shape::Tile { tileset, id: (global & ID_BITS) - first, flags: global & !ID_BITS }
    } else if let Some(polygon) = at.get("polygon") {
        Shape::Polygon(points(polygon)?)
    } else if let Some(polyline) = at.get("polyline") {
        Shape::Polyline(points(polyline)?)
    } else if let Some(words) = at.get("text") {
        Shape::Text(text(words)?)
    } else if marked("ellipse") {
        Shape::Ellipse
    } else if marked("point") {
        Shape::Point
    } else {
        base.shape
    };
    Ok(Object {
        id: at.or("id", 0)?,
        name: at.or("name", base.name)?,
        class: class(at)?.unwrap_or(base.class),
        position: at.pair_or(["x", "y"], Vec2::ZERO)?,
        size: at.pair_or(["width", "height"], base.size)?,
        rotation: at.or("rotation", base.rotation)?,
        hidden: !at.or("visible", !base.hidden)?,
        shape,
        properties: properties::read(at, file)?.over(&base.properties),
    })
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

fn text(at: At) -> Parsed<Text> {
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
        color: properties::color(at, "color")?.unwrap_or(Color::BLACK),
        align: Vec2::new(share("halign")?, share("valign")?),
    })
}

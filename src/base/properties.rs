//! Named values that a level or an animation carries for the game.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;

use crate::base::color::Color;

/// One value of [`Properties`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Property {
    /// True or false.
    Bool(bool),
    /// A whole number.
    Int(i64),
    /// Any number.
    Float(f64),
    /// Text, or the name of a variant of an enum.
    Text(String),
    /// A colour. One that was left unset is clear.
    Color(Color),
    /// A file, by the name that [`Assets`](crate::Assets) knows it under. Empty if it was left unset.
    File(String),
    /// The id of an object of the same map or LDtk project, or 0.
    Object(u32),
    /// The members of a class that differ from its defaults.
    Class(Properties),
    /// Several values.
    List(Vec<Property>),
    /// A point. One of a level is in the same space as [`MapObject::position`](crate::MapObject::position).
    Point(Vec2),
}

impl From<bool> for Property {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl From<f32> for Property {
    fn from(number: f32) -> Self {
        Self::Float(number.into())
    }
}

impl From<i64> for Property {
    fn from(number: i64) -> Self {
        Self::Int(number)
    }
}

impl From<&str> for Property {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<Color> for Property {
    fn from(color: Color) -> Self {
        Self::Color(color)
    }
}

/// The custom properties of something in a map or a sprite, or the note on a frame of an animation. Cheap to clone.
///
/// Each getter gives `None` if there is no such property, or it is of another type.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Properties(Option<Arc<BTreeMap<String, Property>>>);

impl Properties {
    /// A property of any type.
    pub fn get(&self, name: &str) -> Option<&Property> {
        self.0.as_ref()?.get(name)
    }

    /// A flag.
    pub fn get_bool(&self, name: &str) -> Option<bool> {
        if let Property::Bool(flag) = self.get(name)? { Some(*flag) } else { None }
    }

    /// A whole number.
    pub fn get_int(&self, name: &str) -> Option<i64> {
        if let Property::Int(number) = self.get(name)? { Some(*number) } else { None }
    }

    /// A number, whole or not.
    pub fn get_float(&self, name: &str) -> Option<f32> {
        if let Property::Float(number) = self.get(name)? {
            Some(*number as f32)
        } else {
            Some(self.get_int(name)? as f32)
        }
    }

    /// Text, or the name of a file.
    pub fn get_text(&self, name: &str) -> Option<&str> {
        if let Property::Text(text) | Property::File(text) = self.get(name)? { Some(text) } else { None }
    }

    /// A colour.
    pub fn get_color(&self, name: &str) -> Option<Color> {
        if let Property::Color(color) = self.get(name)? { Some(*color) } else { None }
    }

    /// A point.
    pub fn get_point(&self, name: &str) -> Option<Vec2> {
        if let Property::Point(point) = self.get(name)? { Some(*point) } else { None }
    }

    /// The [id](crate::MapObject::id) of the object that it refers to, unless it was left unset.
    pub fn get_object(&self, name: &str) -> Option<u32> {
        if let Property::Object(id @ 1..) = self.get(name)? { Some(*id) } else { None }
    }

    /// Several values.
    pub fn get_list(&self, name: &str) -> Option<&[Property]> {
        if let Property::List(items) = self.get(name)? { Some(items) } else { None }
    }

    /// Every property, in order of name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Property)> {
        self.0.iter().flat_map(|all| all.iter()).map(|(name, value)| (&**name, value))
    }

    /// These, with whichever of `defaults` they lack.
    pub(crate) fn over(&self, defaults: &Self) -> Self {
        match (&self.0, &defaults.0) {
            (_, None) => self.clone(),
            (None, _) => defaults.clone(),
            _ => defaults.iter().chain(self.iter()).map(|(name, value)| (name.to_owned(), value.clone())).collect(),
        }
    }
}

/// Of two with one name, the later is kept.
impl FromIterator<(String, Property)> for Properties {
    fn from_iter<I: IntoIterator<Item = (String, Property)>>(entries: I) -> Self {
        Self(Some(BTreeMap::from_iter(entries)).filter(|all| !all.is_empty()).map(Arc::new))
    }
}

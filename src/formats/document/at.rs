//! Reading the values of a document, with errors that say where they are.

use std::fmt::{Display, Write};

use glam::Vec2;

use super::Value;
use crate::base::color::Color;
use crate::base::properties::{Properties, Property};
use crate::formats::Parsed;

/// One value of a document.
#[derive(Clone, Copy)]
pub(in crate::formats) struct At<'a> {
    root: &'a Value,
    pub value: &'a Value,
}

/// What a value can be read as. Numbers and flags may be written as text, and whole numbers as reals.
pub(in crate::formats) trait Field<'a>: Sized {
    const EXPECTED: &'static str;

    fn read(value: &'a Value) -> Option<Self>;
}

impl Field<'_> for f64 {
    const EXPECTED: &'static str = "a number";

    fn read(value: &Value) -> Option<Self> {
        let number = match value {
            Value::Number(number) => *number,
            Value::Text(text) => text.trim().parse().ok()?,
            _ => return None,
        };
        number.is_finite().then_some(number)
    }
}

impl Field<'_> for f32 {
    const EXPECTED: &'static str = "a number";

    fn read(value: &Value) -> Option<Self> {
        f64::read(value).map(|number| number as f32).filter(|number| number.is_finite())
    }
}

macro_rules! whole_numbers {
    ($($type:ty: $expected:literal),*) => {$(
        impl Field<'_> for $type {
            const EXPECTED: &'static str = $expected;

            fn read(value: &Value) -> Option<Self> {
                f64::read(value).filter(|&number| number as Self as f64 == number).map(|number| number as Self)
            }
        }
    )*};
}
whole_numbers!(u32: "a whole number from 0 to 4294967295", i32: "a whole number of 32 bits", i64: "a whole number");

impl Field<'_> for bool {
    const EXPECTED: &'static str = "true or false";

    fn read(value: &Value) -> Option<Self> {
        match value {
            Value::Bool(flag) => Some(*flag),
            Value::Text(text) if text.trim().eq_ignore_ascii_case("true") => Some(true),
            Value::Text(text) if text.trim().eq_ignore_ascii_case("false") => Some(false),
            _ => f64::read(value).map(|number| number != 0.0),
        }
    }
}

impl<'a> Field<'a> for &'a str {
    const EXPECTED: &'static str = "text";

    fn read(value: &'a Value) -> Option<Self> {
        if let Value::Text(text) = value { Some(text) } else { None }
    }
}

impl Field<'_> for String {
    const EXPECTED: &'static str = "text";

    fn read(value: &Value) -> Option<Self> {
        if let Value::Number(number) = value { Some(number.to_string()) } else { <&str>::read(value).map(Self::from) }
    }
}

/// A list, nested or not; or text such as `{{1, 2}, {3, 4}}` or `1,2 3,4`.
impl Field<'_> for Vec<f32> {
    const EXPECTED: &'static str = "a list of numbers";

    fn read(value: &Value) -> Option<Self> {
        match value {
            Value::List(items) => Some(items.iter().map(Self::read).collect::<Option<Vec<_>>>()?.concat()),
            Value::Text(text) => {
                let words = text.split(|c: char| c.is_whitespace() || "{},".contains(c)).filter(|w| !w.is_empty());
                words.map(|word| word.parse().ok().filter(|number: &f32| number.is_finite())).collect()
            }
            _ => f32::read(value).map(|number| vec![number]),
        }
    }
}

impl Field<'_> for Vec2 {
    const EXPECTED: &'static str = "two numbers";

    fn read(value: &Value) -> Option<Self> {
        <[f32; 2]>::try_from(Vec::read(value)?).ok().map(Self::from)
    }
}

impl Field<'_> for [f32; 4] {
    const EXPECTED: &'static str = "four numbers";

    fn read(value: &Value) -> Option<Self> {
        Vec::read(value)?.try_into().ok()
    }
}

impl<'a> At<'a> {
    pub fn top(root: &'a Value) -> Self {
        Self { root, value: root }
    }

    /// The keys and values of a map. Anything else has none.
    pub fn entries(self) -> impl Iterator<Item = (&'a str, Self)> {
        let entries = if let Value::Map(entries) = self.value { &entries[..] } else { &[] };
        entries.iter().map(move |(key, value)| (&**key, Self { value, ..self }))
    }

    /// The items of a list. Anything else is its own only item.
    pub fn items(self) -> impl Iterator<Item = Self> {
        let items = if let Value::List(items) = self.value { items } else { std::slice::from_ref(self.value) };
        items.iter().map(move |value| Self { value, ..self })
    }

    /// Everything under a key: the items of a JSON list, or the XML elements with that tag.
    pub fn all(self, key: &'a str) -> impl Iterator<Item = Self> {
        let found = self.entries().filter(move |(other, at)| *other == key && !matches!(at.value, Value::Null));
        found.flat_map(|(_, at)| at.items())
    }

    pub fn get(self, key: &str) -> Option<Self> {
        self.entries().find(|(other, at)| *other == key && !matches!(at.value, Value::Null)).map(|(_, at)| at)
    }

    pub fn child(self, key: &str) -> Parsed<Self> {
        self.get(key).ok_or_else(|| self.fault(format_args!("{key:?} is missing")))
    }

    pub fn read<T: Field<'a>>(self) -> Parsed<T> {
        T::read(self.value).ok_or_else(|| {
            let found = match self.value {
                Value::Null => "null".into(),
                Value::Bool(flag) => flag.to_string(),
                Value::Number(number) => format!("{number:?}"),
                Value::Text(text) => format!("{:?}", text.chars().take(40).collect::<String>()),
                Value::Bytes(_) => "data".into(),
                Value::List(_) => "this list".into(),
                Value::Map(_) => "a dictionary".into(),
            };
            self.fault(format_args!("expected {}, not {found}", T::EXPECTED))
        })
    }

    pub fn need<T: Field<'a>>(self, key: &str) -> Parsed<T> {
        self.child(key)?.read()
    }

    /// Tools write empty text for a number that they do not have.
    pub fn maybe<T: Field<'a>>(self, key: &str) -> Parsed<Option<T>> {
        let blank = |at: &Self| matches!(at.value, Value::Text(text) if text.is_empty()) && T::read(at.value).is_none();
        self.get(key).filter(|at| !blank(at)).map(Self::read).transpose()
    }

    pub fn or<T: Field<'a>>(self, key: &str, default: T) -> Parsed<T> {
        Ok(self.maybe(key)?.unwrap_or(default))
    }

    pub fn need_pair(self, [x, y]: [&str; 2]) -> Parsed<Vec2> {
        Ok(Vec2::new(self.need(x)?, self.need(y)?))
    }

    pub fn pair_or(self, [x, y]: [&str; 2], default: Vec2) -> Parsed<Vec2> {
        Ok(Vec2::new(self.or(x, default.x)?, self.or(y, default.y)?))
    }

    /// A cause with its place, such as `at map/layer[2] "Ground"/data: ...`.
    pub fn fault(self, cause: impl Display) -> String {
        let mut steps = Vec::new();
        Self::top(self.root).find(self.value, &mut steps);
        let place: String = steps.into_iter().rev().collect();
        match place.trim_start_matches('/') {
            "" => cause.to_string(),
            place => format!("at {place}: {cause}"),
        }
    }

    /// Searches for a value, and notes the way back from it.
    fn find(self, wanted: &Value, steps: &mut Vec<String>) -> bool {
        if std::ptr::eq(self.value, wanted) {
            return true;
        }
        let (mut step, found) = if let Value::List(_) = self.value {
            let Some((at, item)) = self.items().enumerate().find(|(_, item)| item.find(wanted, steps)) else {
                return false;
            };
            (format!("[{at}]"), item)
        } else {
            let Some((key, item)) = self.entries().find(|(_, item)| item.find(wanted, steps)) else { return false };
            let twins = || self.entries().filter(|(other, _)| *other == key);
            let at = twins().position(|(_, twin)| std::ptr::eq(twin.value, item.value)).unwrap_or(0);
            (if twins().count() > 1 { format!("/{key}[{at}]") } else { format!("/{key}") }, item)
        };
        if let Some(name) = found.get("name").or(found.get("filename")).and_then(|name| <&str>::read(name.value)) {
            _ = write!(step, " {name:?}");
        }
        steps.push(step);
        true
    }
}

impl At<'_> {
    /// `#AARRGGBB`, `#RRGGBB` or `#RGB`, with or without the `#`.
    pub fn color(self) -> Parsed<Option<Color>> {
        let digits = self.read::<&str>()?.trim().trim_start_matches('#');
        match (digits.len(), u32::from_str_radix(digits, 16)) {
            (0, _) => Ok(None),
            (3, Ok(rgb)) => Ok(Some(Color::hex(((rgb & 0xf00) << 8 | (rgb & 0xf0) << 4 | rgb & 0xf) * 0x11))),
            (6, Ok(rgb)) => Ok(Some(Color::hex(rgb))),
            (8, Ok(argb)) => Ok(Some(Color::from_bytes(argb.rotate_left(8).to_be_bytes()))),
            _ => Err(self.fault(format_args!("{digits:?} is not a colour"))),
        }
    }

    /// A map whose values have no types but those of its syntax.
    pub fn untyped_properties(self) -> Properties {
        self.entries().filter_map(|(name, at)| Some((name.to_owned(), at.untyped_property()?))).collect()
    }

    pub fn untyped_property(self) -> Option<Property> {
        Some(match self.value {
            Value::Null | Value::Bytes(_) => return None,
            Value::Bool(flag) => Property::Bool(*flag),
            Value::Number(number) => i64::read(self.value).map_or(Property::Float(*number), Property::Int),
            Value::Text(text) => Property::Text((**text).into()),
            Value::List(_) => Property::List(self.items().filter_map(Self::untyped_property).collect()),
            Value::Map(_) => Property::Class(self.untyped_properties()),
        })
    }
}

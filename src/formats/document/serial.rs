//! The syntaxes that serde reads, within a budget.

use std::fmt;

use serde::de::{Deserialize, DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::{MAX_DEPTH, MAX_PLIST_VALUES, MAX_VALUES, Value};
use crate::formats::Parsed;

const MAX_TEXT: usize = 1 << 28;

pub(super) fn json(text: &str) -> Parsed<Value> {
    let root = serde_json::from_str::<Root<MAX_VALUES>>(text);
    root.map(|root| root.0).map_err(|error| format!("damaged JSON: {error}"))
}

pub(super) fn plist(read: Result<Root<MAX_PLIST_VALUES>, plist::Error>) -> Parsed<Value> {
    read.map(|root| root.0).map_err(|error| format!("damaged property list: {error}"))
}

/// A tree of at most so many values.
pub(super) struct Root<const MOST: usize>(Value);

impl<'de, const MOST: usize> Deserialize<'de> for Root<MOST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Budget { most: MOST, values: 0, text: 0, depth: 0 }.deserialize(deserializer).map(Self)
    }
}

struct Budget {
    most: usize,
    values: usize,
    text: usize,
    depth: usize,
}

impl Budget {
    fn spend<E: Error>(&mut self, bytes: usize) -> Result<(), E> {
        self.text += bytes;
        if self.text > MAX_TEXT { Err(E::custom(format!("it has more than {MAX_TEXT} bytes of text"))) } else { Ok(()) }
    }
}

impl<'de> DeserializeSeed<'de> for &mut Budget {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        (self.values, self.depth) = (self.values + 1, self.depth + 1);
        if self.values > self.most {
            return Err(Error::custom(format!("it has more than {} values", self.most)));
        } else if self.depth > MAX_DEPTH {
            return Err(Error::custom(format!("it is nested more than {MAX_DEPTH} deep")));
        }
        let value = deserializer.deserialize_any(&mut *self);
        self.depth -= 1;
        value
    }
}

impl<'de> Visitor<'de> for &mut Budget {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(Value::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(Value::Number(value as f64))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(Value::Number(value as f64))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(Value::Number(value))
    }

    fn visit_str<E: Error>(self, value: &str) -> Result<Value, E> {
        self.spend(value.len()).map(|()| Value::Text(value.into()))
    }

    fn visit_bytes<E: Error>(self, value: &[u8]) -> Result<Value, E> {
        self.spend(value.len()).map(|()| Value::Bytes(value.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let items = std::iter::from_fn(|| items.next_element_seed(&mut *self).transpose());
        items.collect::<Result<_, _>>().map(Value::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut entries = Vec::new();
        while let Some(key) = map.next_key_seed(&mut *self)? {
            let Value::Text(key) = key else { return Err(Error::custom("a key is not text")) };
            entries.push((key, map.next_value_seed(&mut *self)?));
        }
        Ok(Value::Map(entries.into()))
    }
}

//! Refuses, while a value is being written, whatever would not be read back as it was.

use serde::ser::{self, Error, Serialize, Serializer};

/// The most lists, maps, structs and variants that a value may be inside of. Reading takes stack for each.
pub(super) const MAX_DEPTH: usize = 500;

/// Where in the save a value is.
#[derive(Clone, Copy, Default)]
struct Place {
    depth: usize,
    /// CBOR writes `Some(x)` as `x`, and both `None` and `()` as null.
    is_in_some: bool,
}

impl Place {
    fn inside<E: Error>(self, levels: usize) -> Result<Self, E> {
        if self.depth + levels > MAX_DEPTH {
            return Err(E::custom(format!("it is nested more than {MAX_DEPTH} deep")));
        }
        Ok(Self { depth: self.depth + levels, is_in_some: false })
    }

    fn allow_null<E: Error>(self, null: &str) -> Result<(), E> {
        if self.is_in_some {
            return Err(E::custom(format!("`Some({null})` would be loaded as `None`; use an enum in its place")));
        }
        Ok(())
    }
}

/// A value, a serializer, or the state of one, with its place.
pub(super) struct Guarded<T>(T, Place);

impl<T> Guarded<T> {
    pub fn new(value: T) -> Self {
        Self(value, Place::default())
    }
}

impl<T: Serialize + ?Sized> Serialize for Guarded<&T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(Guarded(serializer, self.1))
    }
}

macro_rules! pass_on {
    ($($method:ident: $type:ty),*) => {$(
        fn $method(self, value: $type) -> Result<S::Ok, S::Error> {
            self.0.$method(value)
        }
    )*};
}

/// Methods that start a value which holds others, each with the levels that the reader counts for it.
macro_rules! open {
    ($($method:ident($($argument:ident: $type:ty),*) -> $state:ident, $levels:literal;)*) => {$(
        type $state = Guarded<S::$state>;

        fn $method(self, $($argument: $type),*) -> Result<Self::$state, S::Error> {
            let place = self.1.inside($levels)?;
            Ok(Guarded(self.0.$method($($argument),*)?, place))
        }
    )*};
}

type Name = &'static str;

impl<S: Serializer> Serializer for Guarded<S> {
    type Ok = S::Ok;
    type Error = S::Error;

    pass_on! {
        serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64, serialize_i128: i128,
        serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64, serialize_u128: u128,
        serialize_f32: f32, serialize_f64: f64, serialize_bool: bool,
        serialize_char: char, serialize_str: &str, serialize_bytes: &[u8]
    }

    open! {
        serialize_seq(length: Option<usize>) -> SerializeSeq, 1;
        serialize_map(length: Option<usize>) -> SerializeMap, 1;
        serialize_tuple(length: usize) -> SerializeTuple, 1;
        serialize_struct(name: Name, length: usize) -> SerializeStruct, 1;
        serialize_tuple_struct(name: Name, length: usize) -> SerializeTupleStruct, 1;
        serialize_tuple_variant(name: Name, index: u32, variant: Name, length: usize) -> SerializeTupleVariant, 2;
        serialize_struct_variant(name: Name, index: u32, variant: Name, length: usize) -> SerializeStructVariant, 2;
    }

    fn serialize_none(self) -> Result<S::Ok, S::Error> {
        self.1.allow_null("None")?;
        self.0.serialize_none()
    }

    fn serialize_unit(self) -> Result<S::Ok, S::Error> {
        self.1.allow_null("()")?;
        self.0.serialize_unit()
    }

    fn serialize_unit_struct(self, name: Name) -> Result<S::Ok, S::Error> {
        self.1.allow_null(name)?;
        self.0.serialize_unit_struct(name)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<S::Ok, S::Error> {
        let place = self.1.inside(self.1.is_in_some.into())?;
        self.0.serialize_some(&Guarded(value, Place { is_in_some: true, ..place }))
    }

    fn serialize_unit_variant(self, name: Name, index: u32, variant: Name) -> Result<S::Ok, S::Error> {
        self.0.serialize_unit_variant(name, index, variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: Name, value: &T) -> Result<S::Ok, S::Error> {
        self.0.serialize_newtype_struct(name, &Guarded(value, self.1))
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: Name,
        index: u32,
        variant: Name,
        value: &T,
    ) -> Result<S::Ok, S::Error> {
        self.0.serialize_newtype_variant(name, index, variant, &Guarded(value, self.1.inside(1)?))
    }

    fn is_human_readable(&self) -> bool {
        self.0.is_human_readable()
    }
}

/// The states of the values that hold others, each with the methods that add one.
macro_rules! hold {
    ($($state:ident: $($method:ident($($key:ident)?)),*;)*) => {$(
        impl<S: ser::$state> ser::$state for Guarded<S> {
            type Ok = S::Ok;
            type Error = S::Error;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $($key: Name,)? value: &T) -> Result<(), S::Error> {
                self.0.$method($($key,)? &Guarded(value, self.1))
            })*

            fn end(self) -> Result<S::Ok, S::Error> {
                self.0.end()
            }
        }
    )*};
}

hold! {
    SerializeSeq: serialize_element();
    SerializeMap: serialize_key(), serialize_value();
    SerializeTuple: serialize_element();
    SerializeStruct: serialize_field(key);
    SerializeTupleStruct: serialize_field();
    SerializeTupleVariant: serialize_field();
    SerializeStructVariant: serialize_field(key);
}

//! JSON, XML and property lists as one kind of tree, so that each format is read with the same tolerance and its
//! faults are placed in the same way.

mod at;
mod serial;
mod xml;

use std::borrow::Cow;

pub(super) use at::At;

use super::Parsed;

const MAX_DEPTH: usize = 100;
/// The most values in a JSON or XML file, which may list the cells of a map one by one.
const MAX_VALUES: usize = 1 << 25;
/// The most in a property list. A small binary one can name the same list over and over.
const MAX_PLIST_VALUES: usize = 1 << 21;

pub(super) enum Value {
    Null,
    Bool(bool),
    Number(f64),
    Text(Box<str>),
    Bytes(Box<[u8]>),
    List(Box<[Value]>),
    /// In the order of the file, and keys may repeat. An XML element is its attributes, then its children under their
    /// tags, and its text under [`TEXT`].
    Map(Box<[(Box<str>, Value)]>),
}

pub(super) const TEXT: &str = "#text";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Syntax {
    Json,
    Plist,
    Xml,
    /// None of those. The root is the whole text.
    Lines,
}

pub(super) struct Document {
    pub syntax: Syntax,
    pub root: Value,
}

impl Document {
    /// Tells the syntax by the content.
    pub fn parse(bytes: &[u8]) -> Parsed<Self> {
        super::refuse_stand_ins(bytes)?;
        if bytes.starts_with(b"bplist") {
            return Ok(Self { syntax: Syntax::Plist, root: serial::plist(plist::from_bytes(bytes))? });
        }
        let text = decode(bytes);
        let (syntax, root) = match text.trim_start().bytes().next() {
            Some(b'{' | b'[') => (Syntax::Json, serial::json(&text)?),
            Some(b'<') if xml::is_plist(&text) => {
                (Syntax::Plist, serial::plist(plist::from_reader_xml(text.trim_start().as_bytes()))?)
            }
            Some(b'<') => (Syntax::Xml, xml::parse(&text)?),
            _ => (Syntax::Lines, Value::Text(text.into())),
        };
        Ok(Self { syntax, root })
    }

    pub fn top(&self) -> At<'_> {
        At::top(&self.root)
    }
}

/// UTF-8, or whatever a byte order mark says, or else what older Windows tools write.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => text,
        _ => encoding_rs::WINDOWS_1252.decode(bytes).0,
    }
}

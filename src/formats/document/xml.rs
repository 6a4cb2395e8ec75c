//! XML. Entities that a file defines for itself are not expanded, so none can grow or reach outside it.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::{MAX_DEPTH, MAX_VALUES, TEXT, Value};
use crate::formats::Parsed;

#[derive(Default)]
struct Open {
    tag: Box<str>,
    entries: Vec<(Box<str>, Value)>,
    text: String,
}

pub(super) fn is_plist(text: &str) -> bool {
    let mut reader = Reader::from_str(text);
    loop {
        match reader.read_event() {
            Ok(Event::Start(element)) => return element.name().0 == "plist",
            Ok(Event::Eof) | Err(_) => return false,
            Ok(_) => {}
        }
    }
}

pub(super) fn parse(text: &str) -> Parsed<Value> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    read(&mut reader).map_err(|cause| {
        let before = &text.as_bytes()[..(reader.buffer_position() as usize).min(text.len())];
        format!("damaged XML at line {}: {cause}", 1 + before.iter().filter(|&&byte| byte == b'\n').count())
    })
}

fn read(reader: &mut Reader<&[u8]>) -> Result<Value, Box<dyn std::error::Error>> {
    let (mut current, mut above, mut values) = (Open::default(), Vec::new(), 0);
    loop {
        match reader.read_event()? {
            Event::Start(_) if above.len() >= MAX_DEPTH => Err(format!("it is nested more than {MAX_DEPTH} deep"))?,
            Event::Start(_) if values > MAX_VALUES => Err(format!("it has more than {MAX_VALUES} values"))?,
            Event::Start(element) => {
                above.push(std::mem::replace(&mut current, open(&element)?));
                values += 1 + current.entries.len();
            }
            Event::End(_) => {
                let mut done = std::mem::replace(&mut current, above.pop().ok_or("a tag is closed twice")?);
                if !done.text.trim().is_empty() {
                    done.entries.push((TEXT.into(), Value::Text(done.text.into())));
                }
                current.entries.push((done.tag, Value::Map(done.entries.into())));
            }
            Event::Text(text) => current.text += &text.xml10_content(),
            Event::CData(text) => current.text += &text.xml10_content(),
            Event::GeneralRef(name) => current.text += &quick_xml::escape::unescape(&format!("&{};", &*name))?,
            Event::Eof if above.is_empty() => return Ok(Value::Map(current.entries.into())),
            Event::Eof => Err(format!("it ends inside <{}>", current.tag))?,
            _ => {}
        }
    }
}

fn open(element: &BytesStart) -> Result<Open, quick_xml::Error> {
    let mut entries = Vec::new();
    for attribute in element.attributes().with_checks(false) {
        let attribute = attribute?;
        // Font tools write `letter="&"` as it is.
        let value = attribute.normalized_value(XmlVersion::Implicit1_0).unwrap_or(attribute.value.clone());
        entries.push((attribute.key.0.into(), Value::Text(value.into())));
    }
    Ok(Open { tag: element.name().0.into(), entries, text: String::new() })
}

//! BMFont files: text, XML, binary, and the JSON that distance-field tools write.

use std::collections::HashMap;

use glam::{UVec2, Vec2};

use super::Parsed;
use super::document::{At, Document, Syntax, Value};

/// The id of the glyph that stands in for missing ones.
pub const FALLBACK: u32 = u32::MAX;

#[derive(Default)]
pub struct Font {
    pub format: &'static str,
    pub face: String,
    /// Negative if it is the height of the letters rather than of the line.
    pub size: f32,
    pub line_height: f32,
    pub pages: Vec<String>,
    pub glyphs: Vec<Glyph>,
    pub kerning: HashMap<(u32, u32), f32>,
    /// Whether each colour channel of a page holds other glyphs.
    pub packed: bool,
    pub field: Option<Field>,
}

/// Says that the pages hold distances to the outline.
#[derive(Clone, Copy)]
pub struct Field {
    /// Whether the distance is the median of three channels.
    pub multi: bool,
    /// Pixels from a value of 0 to a value of 1.
    pub range: f32,
}

pub struct Glyph {
    pub id: u32,
    pub page: usize,
    pub corner: UVec2,
    pub size: UVec2,
    /// From the pen, at the top of the line.
    pub offset: Vec2,
    pub advance: f32,
    /// 1 is blue, 2 green, 4 red and 8 alpha.
    pub channels: u32,
}

pub fn parse(bytes: &[u8]) -> Parsed<Font> {
    const NOT_A_FONT: &str = "it is not a TrueType, OpenType or BMFont font";
    let mut font = if let Some(rest) = bytes.strip_prefix(b"BMF") {
        binary(rest)?
    } else {
        let document = Document::parse(bytes)?;
        let (top, lines);
        let format = match document.syntax {
            Syntax::Lines => {
                lines = records(document.top().read()?);
                top = At::top(&lines);
                "bmfont-text"
            }
            syntax => {
                top = document.top().get("font").unwrap_or(document.top());
                if syntax == Syntax::Xml { "bmfont-xml" } else { "bmfont-json" }
            }
        };
        top.get("common").ok_or(NOT_A_FONT)?;
        Font { format, ..read(top)? }
    };
    if let Some(glyph) = font.glyphs.iter().find(|glyph| glyph.page >= font.pages.len() && glyph.size.min_element() > 0)
    {
        return Err(format!(
            "glyph {} is on page {}, but the font has {} pages",
            glyph.id,
            glyph.page,
            font.pages.len()
        ));
    } else if font.glyphs.is_empty() || font.line_height <= 0.0 {
        return Err("the font has no glyphs, or no line height".into());
    }
    if font.size == 0.0 {
        font.size = font.line_height;
    }
    Ok(font)
}

/// Lines of `tag key=value key="value"`, as the XML form has them.
fn records(text: &str) -> Value {
    let records = text.split(['\n', '\r']).filter_map(|line| {
        let (tag, mut rest) = line.trim().split_once(char::is_whitespace)?;
        let mut fields = Vec::new();
        while let Some((key, after)) = rest.split_once('=') {
            let (value, after) = match after.strip_prefix('"') {
                // Nothing is escaped, so a quote closes only where a space or the end of the line follows.
                Some(quoted) => {
                    let closes =
                        |&(at, _): &(usize, &str)| quoted[at + 1..].chars().next().is_none_or(char::is_whitespace);
                    quoted
                        .match_indices('"')
                        .find(closes)
                        .map_or((quoted, ""), |(at, _)| (&quoted[..at], &quoted[at + 1..]))
                }
                None => after.split_once(char::is_whitespace).unwrap_or((after, "")),
            };
            fields.push((key.split_whitespace().last().unwrap_or("").into(), Value::Text(value.into())));
            rest = after;
        }
        Some((tag.into(), Value::Map(fields.into())))
    });
    Value::Map(records.collect())
}

/// The records of one kind: loose in text, under a parent in XML, and the parent's own items in JSON.
fn list<'a>(top: At<'a>, parent: &'a str, tag: &'a str) -> impl Iterator<Item = At<'a>> {
    let listed = top.get(parent).filter(|at| matches!(at.value, Value::List(_))).into_iter().flat_map(At::items);
    top.all(tag).chain(top.all(parent).flat_map(move |at| at.all(tag))).chain(listed)
}

fn read(top: At) -> Parsed<Font> {
    let (info, common) = (top.get("info").unwrap_or(top), top.child("common")?);
    let mut font = Font {
        face: info.or("face", String::new())?,
        size: info.or("size", 0.0)?,
        line_height: common.need("lineHeight")?,
        packed: common.or("packed", false)?,
        ..Font::default()
    };
    let mut ids = HashMap::new();
    for (index, page) in list(top, "pages", "page").enumerate() {
        ids.insert(page.or("id", index as u32)?, index);
        font.pages.push(page.get("file").unwrap_or(page).read()?);
    }
    for at in list(top, "chars", "char") {
        let (corner, size) = (at.need_pair(["x", "y"])?, at.need_pair(["width", "height"])?);
        let (page, empty) = (at.or("page", 0)?, size.min_element() <= 0.0);
        if corner.min_element() < 0.0 && !empty {
            return Err(at.fault("the glyph is outside its page"));
        }
        font.glyphs.push(Glyph {
            id: at.need::<i64>("id")? as u32,
            page: ids
                .get(&page)
                .copied()
                .or(empty.then_some(0))
                .ok_or_else(|| at.fault(format_args!("there is no page {page}")))?,
            corner: corner.round().as_uvec2(),
            size: size.round().as_uvec2(),
            offset: at.pair_or(["xoffset", "yoffset"], Vec2::ZERO)?,
            advance: at.need("xadvance")?,
            channels: at.or("chnl", 15)?,
        });
    }
    for at in list(top, "kernings", "kerning") {
        font.kerning.insert((at.need::<i64>("first")? as u32, at.need::<i64>("second")? as u32), at.need("amount")?);
    }
    if let Some(at) = top.get("distanceField") {
        let multi = match at.need("fieldType")? {
            "msdf" | "mtsdf" => true,
            "sdf" | "psdf" => false,
            other => return Err(at.fault(format_args!("a distance field of type {other:?} is not supported"))),
        };
        font.field = Some(Field { multi, range: at.need("distanceRange")? });
    }
    Ok(font)
}

fn binary(bytes: &[u8]) -> Parsed<Font> {
    let Some((3, mut rest)) = bytes.split_first() else {
        return Err("only version 3 of binary BMFont is supported".into());
    };
    let mut font = Font { format: "bmfont-binary", ..Font::default() };
    let word = |bytes: &[u8], at: usize| u16::from_le_bytes([bytes[at], bytes[at + 1]]);
    let long = |bytes: &[u8], at: usize| u32::from(word(bytes, at)) | u32::from(word(bytes, at + 2)) << 16;
    let signed = |bytes: &[u8], at: usize| f32::from(word(bytes, at) as i16);
    while let Some(&kind) = rest.first() {
        let fault = |cause: &str| format!("at byte {}: block {kind} {cause}", 3 + bytes.len() - rest.len());
        let split = rest.get(5..).and_then(|after| after.split_at_checked(long(rest, 1) as usize));
        let (block, after) = split.ok_or_else(|| fault("is cut short"))?;
        let names =
            |from: usize| block[from..].split(|&byte| byte == 0).map(|name| super::document::decode(name).into_owned());
        match (kind, block.len()) {
            (1, 14..) => (font.size, font.face) = (signed(block, 0), names(14).next().unwrap_or_default()),
            (2, 11..) => (font.line_height, font.packed) = (word(block, 0).into(), block[10] & 0x81 != 0),
            (3, _) => font.pages = names(0).filter(|name| !name.is_empty()).collect(),
            (4, length) if length % 20 == 0 => font.glyphs.extend(block.chunks(20).map(|record| Glyph {
                id: long(record, 0),
                corner: UVec2::new(word(record, 4).into(), word(record, 6).into()),
                size: UVec2::new(word(record, 8).into(), word(record, 10).into()),
                offset: Vec2::new(signed(record, 12), signed(record, 14)),
                advance: signed(record, 16),
                page: record[18].into(),
                channels: record[19].into(),
            })),
            (5, length) if length % 10 == 0 => {
                font.kerning
                    .extend(block.chunks(10).map(|record| ((long(record, 0), long(record, 4)), signed(record, 8))));
            }
            (1..=5, length) => return Err(fault(&format!("cannot be {length} bytes long"))),
            _ => return Err(fault("is of no known kind")),
        }
        rest = after;
    }
    Ok(font)
}

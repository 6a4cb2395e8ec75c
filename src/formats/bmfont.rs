//! BMFont files: text, XML, binary, and the JSON that distance-field tools write.

use std::collections::{HashMap, HashSet};

use encoding_rs::Encoding;
use glam::{UVec2, Vec2};

use super::document::{At, Document, Syntax, Value};
use super::{Parsed, Skipped};

/// The id of the glyph that stands in for missing ones.
pub const FALLBACK: u32 = u32::MAX;

#[derive(Default)]
pub struct Font {
    pub format: &'static str,
    pub face: String,
    /// Negative if it is the height of the letters rather than of the line.
    pub size: f32,
    pub line_height: f32,
    /// From the top of a line to its baseline, or 0 if the file does not say.
    pub base: f32,
    pub pages: Vec<String>,
    pub glyphs: Vec<Glyph>,
    pub kerning: HashMap<(u32, u32), f32>,
    /// Whether each colour channel of a page holds other glyphs.
    pub packed: bool,
    /// Whether a packed channel holds a glyph in its upper half, and an outline in its lower.
    pub outlined: bool,
    pub field: Option<Field>,
    /// What the ids are numbers of, if they are not Unicode.
    code_page: Option<&'static Encoding>,
    pub skipped: Skipped,
}

/// Says that the pages hold distances to the outline.
#[derive(Clone, Copy)]
pub struct Field {
    /// Whether the distance is the median of three channels.
    pub multi: bool,
    /// Pixels from a value of 0 to a value of 1.
    pub range: f32,
}

#[derive(Clone)]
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

impl Glyph {
    pub fn is_blank(&self) -> bool {
        self.size.min_element() == 0
    }
}

impl Font {
    /// Blanks the glyphs that are on none of the pages, given the sizes of those. They keep their advances.
    pub(crate) fn blank_glyphs_outside(&mut self, pages: &[UVec2]) -> Parsed<()> {
        let mut first_fault = None;
        for glyph in self.glyphs.iter_mut().filter(|glyph| !glyph.is_blank()) {
            let cause = match pages.get(glyph.page) {
                None => format!("glyph {} is on a page that the font does not list", glyph.id),
                Some(&page) if glyph.corner.cmpge(page).any() || glyph.size.cmpgt(page).any() => {
                    format!("glyph {} lies outside its page, which is {}x{}", glyph.id, page.x, page.y)
                }
                Some(_) => continue,
            };
            glyph.size = UVec2::ZERO;
            self.skipped.note(|| cause.clone());
            first_fault.get_or_insert(cause);
        }
        first_fault.filter(|_| self.glyphs.iter().all(Glyph::is_blank)).map_or(Ok(()), Err)
    }

    /// Gives the glyphs of a font in a Windows code page their Unicode ids as well. They keep their own, since several
    /// tools write Unicode and say that they do not.
    pub(crate) fn add_unicode_ids(&mut self) {
        let Some(code_page) = self.code_page else { return };
        let own: HashSet<u32> = self.glyphs.iter().map(|glyph| glyph.id).collect();
        let unicode = |id: u32| {
            let letter = code_page.decode_without_bom_handling(&[u8::try_from(id).ok()?]).0.chars().next()?;
            Some(u32::from(letter)).filter(|id| !own.contains(id))
        };
        let copies = self.glyphs.iter().filter_map(|glyph| Some(Glyph { id: unicode(glyph.id)?, ..glyph.clone() }));
        self.glyphs.extend(copies.collect::<Vec<_>>());
        for ((first, second), amount) in self.kerning.clone() {
            self.kerning.entry((unicode(first).unwrap_or(first), unicode(second).unwrap_or(second))).or_insert(amount);
        }
    }
}

/// The code page of a Windows character set, given by its name or its number.
fn code_page(charset: &str) -> &'static Encoding {
    match charset {
        "EASTEUROPE" | "238" => encoding_rs::WINDOWS_1250,
        "RUSSIAN" | "204" => encoding_rs::WINDOWS_1251,
        "GREEK" | "161" => encoding_rs::WINDOWS_1253,
        "TURKISH" | "162" => encoding_rs::WINDOWS_1254,
        "HEBREW" | "177" => encoding_rs::WINDOWS_1255,
        "ARABIC" | "178" => encoding_rs::WINDOWS_1256,
        "BALTIC" | "186" => encoding_rs::WINDOWS_1257,
        "VIETNAMESE" | "163" => encoding_rs::WINDOWS_1258,
        "THAI" | "222" => encoding_rs::WINDOWS_874,
        _ => encoding_rs::WINDOWS_1252,
    }
}

pub fn parse(bytes: &[u8]) -> Parsed<Font> {
    const NOT_A_FONT: &str = "it is not a TrueType, OpenType or BMFont font";
    let mut font = if let Some(rest) = bytes.strip_prefix(b"BMF") {
        binary(rest)?
    } else {
        // Some tools write a quote as a glyph's letter without escaping it.
        let text = super::document::decode(bytes).replace(r#"letter=""""#, r#"letter="&quot;""#);
        let document = Document::parse(text.as_bytes())?;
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
    if font.pages.is_empty() {
        // The image of the font's own name.
        font.pages.push(String::new());
    }
    if font.glyphs.is_empty() || font.line_height <= 0.0 {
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
        base: common.or("base", 0.0).unwrap_or(0.0),
        packed: common.or("packed", false)?,
        outlined: common.or("alphaChnl", 0) == Ok(2),
        code_page: (info.or("unicode", true) == Ok(false)).then(|| code_page(info.or("charset", "").unwrap_or(""))),
        ..Font::default()
    };
    let mut ids = HashMap::new();
    for (index, page) in list(top, "pages", "page").enumerate() {
        ids.insert(page.or("id", index as u32)?, index);
        font.pages.push(page.get("file").unwrap_or(page).read()?);
    }
    for at in list(top, "chars", "char") {
        let (corner, size) = (at.need_pair(["x", "y"])?, at.need_pair(["width", "height"])?);
        let page = at.or("page", 0).unwrap_or(0);
        // What would lie before the page's edge is left out.
        let cut = (-corner).max(Vec2::ZERO);
        font.glyphs.push(Glyph {
            id: at.need::<i64>("id")? as u32,
            page: ids.get(&page).copied().unwrap_or(if ids.is_empty() { page as usize } else { usize::MAX }),
            corner: corner.round().as_uvec2(),
            size: (size - cut).round().as_uvec2(),
            offset: at.pair_or(["xoffset", "yoffset"], Vec2::ZERO)? + cut,
            advance: at.need("xadvance")?,
            channels: at.or("chnl", 15)?,
        });
    }
    for at in list(top, "kernings", "kerning") {
        let pair = || Ok(((at.need::<i64>("first")? as u32, at.need::<i64>("second")? as u32), at.need("amount")?));
        font.kerning.extend(font.skipped.tolerate::<(_, f32)>(pair())?);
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
    let Some((&version @ 1..=3, mut rest)) = bytes.split_first() else {
        return Err("only versions 1 to 3 of binary BMFont are supported".into());
    };
    let mut font = Font { format: "bmfont-binary", ..Font::default() };
    let word = |bytes: &[u8], at: usize| u16::from_le_bytes([bytes[at], bytes[at + 1]]);
    let long = |bytes: &[u8], at: usize| u32::from(word(bytes, at)) | u32::from(word(bytes, at + 2)) << 16;
    let signed = |bytes: &[u8], at: usize| f32::from(word(bytes, at) as i16);
    // Before version 3, an id has two bytes, and a block's length counts itself. Version 1 has no outline before the face.
    let (id_length, counted) = if version < 3 { (2, 4) } else { (4, 0) };
    let face_at = if version < 2 { 13 } else { 14 };
    let id = |bytes: &[u8]| if version < 3 { word(bytes, 0).into() } else { long(bytes, 0) };
    let (glyph_length, kerning_length) = (id_length + 16, 2 * id_length + 2);
    while let Some(&kind) = rest.first() {
        let fault = |cause: &str| format!("at byte {}: block {kind} {cause}", 3 + bytes.len() - rest.len());
        let split =
            rest.get(5..).and_then(|after| after.split_at_checked(long(rest, 1).checked_sub(counted)? as usize));
        let (block, after) = split.ok_or_else(|| fault("is cut short"))?;
        let names =
            |from: usize| block[from..].split(|&byte| byte == 0).map(|name| super::document::decode(name).into_owned());
        match (kind, block.len()) {
            (1, length) if length >= face_at => {
                font.size = signed(block, 0);
                font.face = names(face_at).next().unwrap_or_default();
                // The specification numbers the flags from the lowest bit, and BMFont itself from the highest.
                font.code_page = (block[2] & 0x42 == 0).then(|| code_page(&block[3].to_string()));
            }
            (2, 11..) => {
                font.line_height = word(block, 0).into();
                font.base = word(block, 2).into();
                font.packed = block[10] & 0x81 != 0;
                font.outlined = block.get(11) == Some(&2);
            }
            (3, _) => font.pages = names(0).filter(|name| !name.is_empty()).collect(),
            (4, length) if length % glyph_length == 0 => font.glyphs.extend(block.chunks(glyph_length).map(|record| {
                let fields = &record[id_length..];
                Glyph {
                    id: id(record),
                    corner: UVec2::new(word(fields, 0).into(), word(fields, 2).into()),
                    size: UVec2::new(word(fields, 4).into(), word(fields, 6).into()),
                    offset: Vec2::new(signed(fields, 8), signed(fields, 10)),
                    advance: signed(fields, 12),
                    page: fields[14].into(),
                    channels: fields[15].into(),
                }
            })),
            (5, length) if length % kerning_length == 0 => {
                let pair = |record: &[u8]| ((id(record), id(&record[id_length..])), signed(record, 2 * id_length));
                font.kerning.extend(block.chunks(kerning_length).map(pair));
            }
            (1..=5, length) => return Err(fault(&format!("cannot be {length} bytes long"))),
            _ => font.skipped.note(|| fault("is of no known kind")),
        }
        rest = after;
    }
    Ok(font)
}

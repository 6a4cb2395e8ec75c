//! libGDX's text files, in the old syntax and the new.

use std::collections::HashMap;

use glam::Vec2;

use super::{Frame, Page, Parsed, Sheet, Turn};

/// The line that names a page or a frame, with the `key: values` lines after it.
struct Block<'a> {
    line: usize,
    name: &'a str,
    after_blank: bool,
    fields: Vec<(usize, &'a str, &'a str)>,
}

const PAGE_KEYS: [&str; 6] = ["size", "format", "filter", "repeat", "pma", "scale"];
const FRAME_KEYS: [&str; 10] = ["xy", "size", "bounds", "offset", "offsets", "orig", "rotate", "index", "split", "pad"];

fn key(line: &str) -> Option<&str> {
    line.split_once(':').map(|(key, _)| key.trim())
}

/// Whether a line with a colon names a frame: its key is unknown, and the lines after it give a place that cannot be
/// that of the block before.
fn starts_frame(line: &str, after: &[&str], before: &Block) -> bool {
    let is_unknown = key(line).is_some_and(|key| !PAGE_KEYS.contains(&key) && !FRAME_KEYS.contains(&key));
    let mut keys =
        after.iter().map_while(|line| key(line).filter(|key| FRAME_KEYS.contains(key))).take(FRAME_KEYS.len());
    is_unknown && keys.any(|key| key == "xy" || key == "bounds") && (before.after_blank || before.is_placed())
}

pub(super) fn read(text: &str) -> Parsed<Sheet> {
    let (mut blocks, mut after_blank) = (Vec::<Block>::new(), true);
    let lines: Vec<&str> = text.lines().flat_map(|line| line.split('\r')).map(str::trim).collect();
    for (line, &words) in (1..).zip(&lines) {
        // A colon may also follow a drive letter, or be in the name of a frame.
        let is_name = blocks.last().is_some_and(|block| starts_frame(words, &lines[line..], block));
        let field = words.split_once(':').filter(|(_, value)| !is_name && !value.starts_with(['/', '\\']));
        match (field, blocks.last_mut()) {
            _ if words.is_empty() => after_blank = true,
            (Some((key, value)), Some(block)) => block.fields.push((line, key.trim(), value.trim())),
            (Some(_), None) => {}
            (None, _) => {
                blocks.push(Block {
                    line,
                    name: words,
                    after_blank: std::mem::take(&mut after_blank),
                    fields: Vec::new(),
                });
            }
        }
    }
    if !blocks.iter().any(Block::is_placed) {
        return Err("it is not an atlas: it is not JSON, XML or a property list, and has no libGDX frames".into());
    }
    let new = blocks.iter().any(|block| block.text("bounds").is_some());
    let mut sheet = Sheet { format: if new { "libgdx-new" } else { "libgdx-old" }.into(), ..Sheet::default() };
    // A name without an index means the frame that has the lowest. Each is that index and the frame's place.
    let mut lowest = HashMap::<&str, (f32, usize)>::new();
    for block in &blocks {
        if sheet.pages.is_empty() || (block.after_blank && !block.is_placed()) {
            sheet.pages.push(Page { image: Some(block.name.into()), premultiplied: block.text("pma") == Some("true") });
        } else {
            sheet.frames.push(Frame { page: sheet.pages.len() - 1, ..block.frame()? });
            if let Some(index) = block.index()?
                && lowest.get(block.name).is_none_or(|&(least, _)| index < least)
            {
                lowest.insert(block.name, (index, sheet.frames.len() - 1));
            }
        }
    }
    for (name, (_, place)) in lowest {
        sheet.frames[place].aliases.push(name.into());
    }
    Ok(sheet)
}

impl Block<'_> {
    fn is_placed(&self) -> bool {
        self.text("bounds").or(self.text("xy")).is_some()
    }

    fn text(&self, key: &str) -> Option<&str> {
        self.fields.iter().find(|field| field.1 == key).map(|field| field.2)
    }

    fn numbers<const N: usize>(&self, key: &str) -> Parsed<Option<[f32; N]>> {
        let Some((line, _, value)) = self.fields.iter().find(|field| field.1 == key) else { return Ok(None) };
        let numbers = value.split(',').map(|word| word.trim().parse::<f32>().ok().filter(|number| number.is_finite()));
        let numbers = numbers.collect::<Option<Vec<_>>>().and_then(|numbers| numbers.try_into().ok());
        numbers.map(Some).ok_or_else(|| format!("at line {line}: {key} needs {N} numbers, not {value:?}"))
    }

    /// Four numbers under a key of the new syntax, or two under each of two keys of the old.
    fn pairs(&self, [new, first, second]: [&str; 3]) -> Parsed<[Option<Vec2>; 2]> {
        Ok(match self.numbers(new)? {
            Some([a, b, c, d]) => [Some(Vec2::new(a, b)), Some(Vec2::new(c, d))],
            None => [self.numbers(first)?.map(Vec2::from), self.numbers(second)?.map(Vec2::from)],
        })
    }

    fn frame(&self) -> Parsed<Frame> {
        let fault = |cause: &str| format!("at line {}, {:?}: {cause}", self.line, self.name);
        let [Some(corner), Some(size)] = self.pairs(["bounds", "xy", "size"])? else {
            return Err(fault("the frame has no place or no size"));
        };
        let turn = match &*self.text("rotate").unwrap_or("false").to_lowercase() {
            "false" | "0" => Turn::None,
            "true" | "90" => Turn::Anticlockwise,
            "180" => Turn::Half,
            "270" => Turn::Clockwise,
            other => return Err(fault(&format!("rotate: {other} is not supported"))),
        };
        let mut frame = Frame::new(self.name, corner, size, turn).map_err(|cause| fault(&cause))?;
        let [offset, full] = self.pairs(["offsets", "offset", "orig"])?;
        let (from_bottom, full) = (offset.unwrap_or_default(), full.filter(|&full| full != Vec2::ZERO).unwrap_or(size));
        (frame.offset, frame.full) = (Vec2::new(from_bottom.x, full.y - size.y - from_bottom.y), full);
        frame.split = self.numbers("split")?;
        frame.pad = self.numbers("pad").unwrap_or(None);
        if let Some(index) = self.index()? {
            frame.name = format!("{}#{index}", self.name);
        }
        Ok(frame)
    }

    fn index(&self) -> Parsed<Option<f32>> {
        Ok(self.numbers("index")?.map(|[index]| index).filter(|&index| index >= 0.0))
    }
}

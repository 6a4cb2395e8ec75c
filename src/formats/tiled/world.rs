//! Tiled's worlds: where some maps lie beside each other.

use glam::Vec2;

use crate::formats::Parsed;
use crate::formats::document::{At, Document, Syntax};

const MAX_MAPS: usize = 1 << 14;
const MAX_PATTERNS: usize = 64;

/// The name of each map, with its top-left corner. `siblings` are the names, without a folder, that patterns may match.
pub fn parse(bytes: &[u8], siblings: &[&str]) -> Parsed<Vec<(String, Vec2)>> {
    let document = Document::parse(bytes)?;
    let top = document.top();
    if document.syntax != Syntax::Json || top.get("maps").or(top.get("patterns")).is_none() {
        return Err("it is neither a Tiled world nor an LDtk project".into());
    } else if top.all("patterns").count() > MAX_PATTERNS {
        return Err(format!("it has more than {MAX_PATTERNS} patterns"));
    }
    let listed = |at: At| Ok((at.need("fileName")?, at.pair_or(["x", "y"], Vec2::ZERO)?));
    let mut maps = top.all("maps").map(listed).collect::<Parsed<Vec<_>>>()?;
    for at in top.all("patterns") {
        let pattern = regex_lite::RegexBuilder::new(at.need("regexp")?)
            .size_limit(1 << 16)
            .build()
            .map_err(|error| at.fault(error))?;
        let (step, offset) =
            (at.pair_or(["multiplierX", "multiplierY"], Vec2::ONE)?, at.pair_or(["offsetX", "offsetY"], Vec2::ZERO)?);
        let matched = |name: &&str| {
            let captures = pattern.captures(name)?;
            let number = |place| captures.get(place)?.as_str().parse::<i32>().ok().map(|number| number as f32);
            Some((name.to_string(), Vec2::new(number(1)?, number(2)?) * step + offset))
        };
        maps.extend(siblings.iter().filter_map(matched));
    }
    match maps.len() {
        1..=MAX_MAPS => Ok(maps),
        count => Err(format!("it has {count} maps, but must have from 1 to {MAX_MAPS}")),
    }
}

//! cocos2d's animation files, in formats 1 and 2.

use super::document::At;
use super::{Parsed, Skipped};
use crate::base::properties::Properties;

pub struct Animations {
    pub format: u32,
    pub sheets: Vec<String>,
    pub animations: Vec<Animation>,
    pub skipped: Skipped,
}

pub struct Animation {
    pub name: String,
    pub loops: u32,
    pub restore: bool,
    pub frames: Vec<Frame>,
}

pub struct Frame {
    pub name: String,
    pub seconds: f32,
    pub note: Option<Properties>,
}

pub(super) fn read(top: At) -> Parsed<Animations> {
    let properties = top.get("properties").unwrap_or(top);
    let format = properties.or("format", 1)?;
    if !matches!(format, 1 | 2) {
        return Err(properties.fault(format_args!("format {format} is not supported; 1 and 2 are")));
    }
    let mut animations = Vec::new();
    let mut skipped = Skipped::default();
    for (name, at) in top.child("animations")?.entries() {
        match at.get("frames") {
            Some(_) => animations.push(animation(name, at, format)?),
            None => skipped.note(|| at.fault("the animation has no frames")),
        }
    }
    let sheets = properties.all("spritesheets").map(At::read).collect::<Parsed<_>>()?;
    Ok(Animations { format, sheets, animations, skipped })
}

fn animation(name: &str, at: At, format: u32) -> Parsed<Animation> {
    let unit: f32 = at.need(if format == 1 { "delay" } else { "delayPerUnit" })?;
    let frames = at.child("frames")?.items().map(|frame| {
        let name = if format == 1 { frame.read()? } else { frame.need("spriteframe")? };
        let seconds = unit * frame.or("delayUnits", 1.0)?;
        if !(seconds >= 0.0 && seconds.is_finite()) {
            return Err(frame.fault(format_args!("the frame lasts {seconds} seconds")));
        }
        Ok(Frame { name, seconds, note: frame.get("notification").map(At::untyped_properties) })
    });
    // cocos2d's unsigned count makes -1 as good as for ever.
    let loops = u32::try_from(at.or("loops", 1i64)?).unwrap_or(u32::MAX);
    let restore = at.or("restoreOriginalFrame", false)?;
    Ok(Animation { name: name.into(), loops, restore, frames: frames.collect::<Parsed<_>>()? })
}

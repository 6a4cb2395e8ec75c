//! What an artist can attach to a sprite, a layer, a cel, a tag or a slice.

use glam::Vec2;

use super::bytes::Bytes;
use crate::base::color::Color;
use crate::base::properties::{Properties, Property};
use crate::formats::Parsed;

const MAX_DEPTH: u32 = 32;

/// Its text and colour are under `text` and `color`, beside the properties that scripts have set. Those of extensions are
/// left out.
pub(super) fn read(mut bytes: Bytes) -> Parsed<Properties> {
    let (flags, mut all) = (bytes.u32()?, Vec::new());
    if flags & 1 != 0 {
        all.push(("text".into(), Property::Text(bytes.string()?)));
    }
    if flags & 2 != 0 {
        all.push(("color".into(), Property::Color(Color::from_bytes(bytes.array()?))));
    }
    if flags & 4 != 0 {
        let mut maps = bytes.sized()?;
        for _ in 0..maps.u32()? {
            let (extension, map) = (maps.u32()?, entries(&mut maps, 0)?);
            all.extend(map.into_iter().filter(|_| extension == 0));
        }
    }
    Ok(all.into_iter().collect())
}

fn entries(bytes: &mut Bytes, depth: u32) -> Parsed<Vec<(String, Property)>> {
    (0..bytes.u32()?).map(|_| Ok((bytes.string()?, value(bytes.u16()?, bytes, depth)?))).collect()
}

fn value(kind: u16, bytes: &mut Bytes, depth: u32) -> Parsed<Property> {
    let mut pair = || Parsed::Ok(Property::Point(Vec2::new(bytes.i32()? as f32, bytes.i32()? as f32)));
    Ok(match kind {
        _ if depth == MAX_DEPTH => return Err(format!("properties are nested more than {MAX_DEPTH} deep")),
        0x0e | 0x0f => pair()?,
        0x10 => Property::List(vec![pair()?, pair()?]),
        0x01 => Property::Bool(bytes.u8()? != 0),
        0x02 => Property::Int(bytes.i8()?.into()),
        0x03 => Property::Int(bytes.u8()?.into()),
        0x04 => Property::Int(bytes.i16()?.into()),
        0x05 => Property::Int(bytes.u16()?.into()),
        0x06 => Property::Int(bytes.i32()?.into()),
        0x07 => Property::Int(bytes.u32()?.into()),
        0x08 | 0x09 => Property::Int(bytes.i64()?),
        0x0a => Property::Float(f64::from(bytes.i32()?) / 65536.0),
        0x0b => Property::Float(bytes.f32()?.into()),
        0x0c => Property::Float(bytes.f64()?),
        0x0d => Property::Text(bytes.string()?),
        0x11 => {
            let (count, shared) = (bytes.u32()?, bytes.u16()?);
            let item = |_| value(if shared == 0 { bytes.u16()? } else { shared }, bytes, depth + 1);
            Property::List((0..count).map(item).collect::<Parsed<_>>()?)
        }
        0x12 => Property::Class(entries(bytes, depth + 1)?.into_iter().collect()),
        0x13 => Property::Text(format!("{:032x}", u128::from_be_bytes(bytes.array()?))),
        _ => return Err(format!("a property is of the unknown type {kind}")),
    })
}

//! The header, and the chunks of each frame.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{IVec2, UVec2, Vec2};

use super::bytes::Bytes;
use super::{
    Cel, Data, Frame, Layer, LayerKind, MAX_CANVAS, MAX_CELS, MAX_GROUP_DEPTH, MAX_INFLATED, Sprite, Tileset, user_data,
};
use crate::base::geometry::Rect;
use crate::draw::MAX_IMAGE_SIDE;
use crate::formats::Parsed;
use crate::formats::atlas::{Slice, SliceKey, Tag};

const OLD_PALETTE: u16 = 0x0004;
const OLDEST_PALETTE: u16 = 0x0011;
const LAYER: u16 = 0x2004;
const CEL: u16 = 0x2005;
const CEL_EXTRA: u16 = 0x2006;
const TAGS: u16 = 0x2018;
const PALETTE: u16 = 0x2019;
const USER_DATA: u16 = 0x2020;
const SLICE: u16 = 0x2022;
const TILESET: u16 = 0x2023;
/// An index is a byte.
const COLORS: usize = 256;

/// What the next user data belongs to.
#[derive(Clone, Copy)]
enum Owner {
    Sprite,
    Layer,
    Cel,
    Tag(usize),
    Slice,
    Nothing,
}

struct Reader<'a> {
    sprite: Sprite<'a>,
    frame: Frame<'a>,
    frame_count: usize,
    has_layer_opacity: bool,
    has_new_palette: bool,
    owner: Owner,
    /// By frame and layer: a place among the frame's cels.
    cels: HashMap<(usize, usize), usize>,
    inflated: u64,
}

pub(super) fn read(file: &[u8]) -> Parsed<Sprite<'_>> {
    let mut file = Bytes(file);
    let mut header = Bytes(&file.take(128)?[6..]);
    let (frame_count, size) = (usize::from(header.u16()?), pair(&mut header)?);
    let (depth, flags, transparent_index) = (header.u16()?, header.u32()?, header.take(11)?[10]);
    if size.min_element() == 0
        || size.max_element() > MAX_IMAGE_SIDE
        || size.as_u64vec2().element_product() > MAX_CANVAS
    {
        return Err(format!(
            "it is {}x{}; the limits are {MAX_IMAGE_SIDE} a side and {MAX_CANVAS} pixels",
            size.x, size.y
        ));
    } else if ![8, 16, 32].contains(&depth) || frame_count == 0 {
        return Err(format!("it has {frame_count} frames of {depth} bits to a pixel"));
    }
    let mut reader = Reader {
        sprite: Sprite { size, depth, transparent_index, flattens_groups: flags & 2 != 0, ..Sprite::default() },
        frame: Frame { palette: Arc::new(vec![[0, 0, 0, 255]; COLORS]), ..Frame::default() },
        frame_count,
        has_layer_opacity: flags & 1 != 0,
        has_new_palette: false,
        owner: Owner::Sprite,
        cels: HashMap::new(),
        inflated: 0,
    };
    for number in 0..frame_count {
        file.sized()
            .and_then(|frame| reader.frame(frame))
            .map_err(|cause| format!("in frame {}: {cause}", number + 1))?;
    }
    Ok(reader.sprite)
}

fn pair(bytes: &mut Bytes) -> Parsed<UVec2> {
    Ok(UVec2::new(bytes.u16()?.into(), bytes.u16()?.into()))
}

impl<'a> Reader<'a> {
    fn frame(&mut self, mut bytes: Bytes<'a>) -> Parsed<()> {
        if bytes.u16()? != 0xf1fa {
            return Err("it does not start as a frame does".into());
        }
        let (few, milliseconds, _, many) = (bytes.u16()?, bytes.u16()?, bytes.u16()?, bytes.u32()?);
        for _ in 0..if many == 0 { few.into() } else { many } {
            let mut chunk = bytes.sized()?;
            self.chunk(chunk.u16()?, chunk)?;
        }
        let cels = std::mem::take(&mut self.frame.cels);
        self.sprite.frames.push(Frame { milliseconds, cels, palette: self.frame.palette.clone() });
        self.owner = Owner::Nothing;
        Ok(())
    }

    fn chunk(&mut self, kind: u16, bytes: Bytes<'a>) -> Parsed<()> {
        let after_palette = if self.sprite.layers.is_empty() { Owner::Sprite } else { Owner::Nothing };
        self.owner = match kind {
            OLD_PALETTE | OLDEST_PALETTE => self.old_palette(bytes, kind == OLDEST_PALETTE).map(|()| after_palette)?,
            PALETTE => self.palette(bytes).map(|()| after_palette)?,
            LAYER => self.layer(bytes).map(|()| Owner::Layer)?,
            CEL => self.cel(bytes)?,
            CEL_EXTRA => self.owner,
            TAGS => self.tags(bytes)?,
            SLICE => self.slice(bytes).map(|()| Owner::Slice)?,
            TILESET => self.tileset(bytes).map(|()| Owner::Nothing)?,
            USER_DATA => self.user_data(bytes)?,
            _ => Owner::Nothing,
        };
        Ok(())
    }

    fn old_palette(&mut self, mut bytes: Bytes, has_six_bits: bool) -> Parsed<()> {
        let mut index = 0;
        for _ in 0..if self.has_new_palette { 0 } else { bytes.u16()? } {
            index += usize::from(bytes.u8()?);
            for _ in 0..=bytes.u8()?.wrapping_sub(1) {
                let [r, g, b] =
                    bytes.array()?.map(|level: u8| if has_six_bits { level << 2 | level >> 4 } else { level });
                self.set_color(index, [r, g, b, 255]);
                index += 1;
            }
        }
        Ok(())
    }

    fn palette(&mut self, mut bytes: Bytes) -> Parsed<()> {
        let (_, first, last, _) = (bytes.u32()?, bytes.u32()?, bytes.u32()?, bytes.take(8)?);
        for index in first..=last {
            let (flags, color) = (bytes.u16()?, bytes.array()?);
            if flags & 1 != 0 {
                bytes.string()?;
            }
            self.set_color(index as usize, color);
        }
        self.has_new_palette = true;
        Ok(())
    }

    fn set_color(&mut self, index: usize, color: [u8; 4]) {
        if index < COLORS {
            Arc::make_mut(&mut self.frame.palette)[index] = color;
        }
    }

    fn layer(&mut self, mut bytes: Bytes) -> Parsed<()> {
        let (flags, kind, level, _) = (bytes.u16()?, bytes.u16()?, bytes.u16()?, bytes.take(4)?);
        let (blend, opacity, _, name) = (bytes.u16()?, bytes.u8()?, bytes.take(3)?, bytes.string()?);
        let layers = &mut self.sprite.layers;
        if level >= MAX_GROUP_DEPTH || layers.len() > usize::from(u16::MAX) {
            return Err(format!(
                "there are more than 65536 layers, or groups are nested more than {MAX_GROUP_DEPTH} deep"
            ));
        }
        let mut lineage = std::iter::successors(layers.len().checked_sub(1), |&above| layers[above].parent);
        let parent = lineage.find(|&above| layers[above].level < level);
        let is_visible = flags & 1 != 0;
        layers.push(Layer {
            name,
            kind: match kind {
                1 => LayerKind::Group,
                2 => LayerKind::Tilemap(bytes.u32()?),
                _ => LayerKind::Image,
            },
            parent,
            is_visible,
            is_background: flags & 8 != 0,
            blend,
            opacity: if self.has_layer_opacity { opacity } else { 255 },
            user_data: Default::default(),
            level,
            is_shown: is_visible && flags & 64 == 0 && parent.is_none_or(|parent| layers[parent].is_shown),
        });
        Ok(())
    }

    fn cel(&mut self, mut bytes: Bytes<'a>) -> Parsed<Owner> {
        let (layer, corner) = (usize::from(bytes.u16()?), IVec2::new(bytes.i16()?.into(), bytes.i16()?.into()));
        let (opacity, kind, z, _) = (bytes.u8()?, bytes.u16()?, bytes.i16()?, bytes.take(5)?);
        if layer >= self.sprite.layers.len() {
            return Err(format!("a cel is on layer {layer}, but there are {}", self.sprite.layers.len()));
        } else if self.cels.len() == MAX_CELS {
            return Err(format!("there are more than {MAX_CELS} cels"));
        }
        let cel = match kind {
            1 => {
                let frame = usize::from(bytes.u16()?);
                let place = self.cels.get(&(frame, layer)).zip(self.sprite.frames.get(frame));
                let (&place, frame) =
                    place.ok_or_else(|| format!("a cel is linked to frame {}, which has none", frame + 1))?;
                Cel { is_link: true, z, ..frame.cels[place].clone() }
            }
            0 | 2 | 3 => {
                let size = pair(&mut bytes)?;
                let masks = (kind == 3).then(|| tile_masks(&mut bytes)).transpose()?;
                self.spend(size.as_u64vec2().element_product(), if kind == 3 { 32 } else { self.sprite.depth })?;
                let data = Data { bytes: bytes.0, is_compressed: kind != 0 };
                Cel { is_link: false, user_data: Default::default(), layer, corner, opacity, z, size, data, masks }
            }
            _ => return Err(format!("a cel is of the unknown kind {kind}")),
        };
        if self.cels.insert((self.sprite.frames.len(), layer), self.frame.cels.len()).is_some() {
            return Err(format!("layer {layer} has two cels"));
        }
        self.frame.cels.push(cel);
        Ok(Owner::Cel)
    }

    fn spend(&mut self, pixels: u64, depth: u16) -> Parsed<()> {
        self.inflated = self.inflated.saturating_add(pixels.saturating_mul((depth / 8).into()));
        if self.inflated > MAX_INFLATED {
            Err(format!("its pixels inflate to more than {MAX_INFLATED} bytes"))
        } else {
            Ok(())
        }
    }

    fn tags(&mut self, mut bytes: Bytes) -> Parsed<Owner> {
        let (count, _, first) = (bytes.u16()?, bytes.take(8)?, self.sprite.tags.len());
        for _ in 0..count {
            let (from, to) = (usize::from(bytes.u16()?), usize::from(bytes.u16()?));
            let (direction, repeat, _, name) = (bytes.u8()?, bytes.u16()?, bytes.take(10)?, bytes.string()?);
            let start = from.min(self.frame_count);
            let frames = start..(to + 1).clamp(start, self.frame_count);
            if frames != (from..to + 1) {
                self.sprite.skipped.note(|| {
                    format!("the tag {name:?} covers frames {from}..={to}, but there are {}", self.frame_count)
                });
            }
            let (reverse, ping_pong, repeat) =
                (direction & 1 != 0, direction & 2 != 0, (repeat > 0).then_some(repeat.into()));
            self.sprite.tags.push((Tag { name, frames, reverse, ping_pong, repeat }, Default::default()));
        }
        Ok(Owner::Tag(first))
    }

    fn slice(&mut self, mut bytes: Bytes) -> Parsed<()> {
        let (count, flags, _, name) = (bytes.u32()?, bytes.u32()?, bytes.take(4)?, bytes.string()?);
        let point = |bytes: &mut Bytes| Parsed::Ok(Vec2::new(bytes.i32()? as f32, bytes.i32()? as f32));
        let rect = |bytes: &mut Bytes, origin: Vec2| {
            let min = origin + point(bytes)?;
            Parsed::Ok(Rect { min, max: min + point(bytes)?.max(Vec2::ZERO) })
        };
        let key = |_| {
            let (frame, bounds) = (bytes.u32()? as usize, rect(&mut bytes, Vec2::ZERO)?);
            let center = (flags & 1 != 0).then(|| rect(&mut bytes, bounds.min)).transpose()?;
            let pivot = (flags & 2 != 0).then(|| point(&mut bytes)).transpose()?.map(|pivot| bounds.min + pivot);
            Ok(SliceKey { frame, bounds, center, pivot })
        };
        self.sprite.slices.push(Slice::new(name, (0..count).map(key).collect::<Parsed<_>>()?));
        Ok(())
    }

    fn tileset(&mut self, mut bytes: Bytes<'a>) -> Parsed<()> {
        let (id, flags, count, tile) = (bytes.u32()?, bytes.u32()?, bytes.u32()?, pair(&mut bytes)?);
        let (_, name, _) = (bytes.take(16)?, bytes.string()?, bytes.take(if flags & 1 != 0 { 8 } else { 0 })?);
        let mut data = None;
        if flags & 2 != 0 {
            self.spend(tile.as_u64vec2().element_product().saturating_mul(count.into()), self.sprite.depth)?;
            let length = bytes.u32()?;
            data = Some(Data { bytes: bytes.take(length as usize)?, is_compressed: true });
        } else {
            self.sprite.skipped.note(|| format!("the tileset {name:?} is in another file"));
        }
        self.sprite.tilesets.push(Tileset { id, count, tile, data, pixels: Default::default() });
        Ok(())
    }

    /// After the tags, one comes for each.
    fn user_data(&mut self, bytes: Bytes) -> Parsed<Owner> {
        let Sprite { user_data, layers, tags, slices, skipped, .. } = &mut self.sprite;
        let place = match self.owner {
            Owner::Sprite => Some(user_data),
            Owner::Layer => layers.last_mut().map(|layer| &mut layer.user_data),
            Owner::Cel => self.frame.cels.last_mut().map(|cel| &mut cel.user_data),
            Owner::Tag(index) => tags.get_mut(index).map(|(_, user_data)| user_data),
            Owner::Slice => slices.last_mut().map(|slice| &mut slice.user_data),
            Owner::Nothing => None,
        };
        if let Some(place) = place {
            *place = skipped
                .tolerate(user_data::read(bytes).map_err(|cause| format!("user data: {cause}")))?
                .unwrap_or_default();
        }
        Ok(if let Owner::Tag(index) = self.owner { Owner::Tag(index + 1) } else { Owner::Nothing })
    }
}

fn tile_masks(bytes: &mut Bytes) -> Parsed<[u32; 4]> {
    let (bits, masks, _) = (bytes.u16()?, [bytes.u32()?, bytes.u32()?, bytes.u32()?, bytes.u32()?], bytes.take(10)?);
    if bits == 32 { Ok(masks) } else { Err(format!("a tilemap has {bits} bits to a tile, not 32")) }
}

//! The cells of a tile layer, in every encoding.

use glam::{IVec2, UVec2, Vec2};

use super::Reader;
use crate::base::geometry::Grid;
use crate::formats::document::{At, TEXT, Value};
use crate::formats::{Parsed, packed};

/// The most cells in all the layers of a map. They are stored, and so counted, in whole blocks.
const MAX_CELLS: u64 = 1 << 26;

/// A rectangle of global tile ids with their flags, row by row.
pub struct Chunk {
    pub corner: IVec2,
    pub width: u32,
    pub cells: Vec<u32>,
}

impl Chunk {
    /// The cells that are not empty.
    pub fn filled(&self) -> impl Iterator<Item = (IVec2, u32)> {
        let filled = (0..).zip(&self.cells).filter(|&(_, &cell)| cell != 0);
        filled.map(|(at, &cell)| (self.corner + UVec2::new(at % self.width, at / self.width).as_ivec2(), cell))
    }
}

impl Reader<'_> {
    pub(super) fn chunks(&mut self, layer: At) -> Parsed<Vec<Chunk>> {
        // XML has a `data` element, which says how it is encoded. In JSON the layer says.
        let coding = layer.get("data").filter(|data| matches!(data.value, Value::Map(_))).unwrap_or(layer);
        let mut areas: Vec<At> = coding.all("chunk").chain(layer.all("chunks")).collect();
        let whole = areas.is_empty();
        if whole
            && layer.get("chunks").is_none()
            && (coding.get(TEXT).or(coding.get("tile")).or(coding.get("data"))).is_some()
        {
            areas.push(layer);
        }
        // Before there were offsets, a tile layer had a position in cells.
        let position = layer.pair_or(["x", "y"], Vec2::ZERO)?.as_ivec2();
        let read = |area: At| {
            let corner = match whole {
                true => IVec2::new(area.or("startx", 0)?, area.or("starty", 0)?),
                false => IVec2::new(area.need("x")?, area.need("y")?),
            };
            let corner = corner.saturating_add(position);
            let size = UVec2::new(area.need("width")?, area.need("height")?);
            let (first, end) = (corner.as_i64vec2(), corner.as_i64vec2() + size.as_i64vec2());
            if first.abs().max(end.abs()).max_element() > i64::from(Grid::REACH) {
                return Err(area.fault(format_args!("the cells reach past column or row {}", Grid::REACH)));
            }
            let side = glam::I64Vec2::splat(Grid::BLOCK.into());
            self.cells +=
                (((end + side - 1).div_euclid(side) - first.div_euclid(side)) * side).element_product() as u64;
            if self.cells > MAX_CELLS {
                return Err(area.fault(format_args!("the map has more than {MAX_CELLS} cells")));
            }
            let (holder, count) = (if whole { coding } else { area }, size.as_u64vec2().element_product());
            let cells = decode(holder, coding, count)?;
            if cells.len() as u64 != count {
                return Err(holder.fault(format_args!("there are {} cells, not {}x{}", cells.len(), size.x, size.y)));
            }
            Ok(Chunk { corner, width: size.x, cells })
        };
        areas.into_iter().map(read).collect()
    }
}

fn decode(holder: At, coding: At, count: u64) -> Parsed<Vec<u32>> {
    let Some(data) = holder.get("data").or(holder.get(TEXT)) else {
        return holder.all("tile").map(|tile| tile.or("gid", 0)).collect();
    };
    if let Value::List(_) = data.value {
        return data.items().map(At::read).collect();
    }
    let (text, compression) = (data.read()?, coding.or("compression", "")?);
    let cells = match coding.or("encoding", "")? {
        "base64" => packed::base64(text)
            .and_then(|bytes| packed::expand(&bytes, compression, 4 * count))
            .map(|bytes| bytes.as_chunks().0.iter().map(|&cell| u32::from_le_bytes(cell)).collect()),
        "csv" => {
            let words = text.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty());
            words
                .enumerate()
                .map(|(at, word)| word.parse().map_err(|_| format!("cell {at} is {word:.20}, not a tile id")))
                .collect()
        }
        other => Err(format!("the encoding {other:?} is not supported; csv and base64 are")),
    };
    cells.map_err(|cause| holder.fault(cause))
}

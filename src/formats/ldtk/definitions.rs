//! What a project says once for all its levels: tilesets, and the kinds of layer and entity.

use std::collections::{BTreeMap, HashMap};

use glam::{UVec2, Vec2};

use crate::base::color::Color;
use crate::base::properties::{Properties, Property};
use crate::formats::atlas::MAX_FRAMES;
use crate::formats::document::At;
use crate::formats::{Parsed, Skipped};

pub struct Tileset {
    pub name: String,
    /// `None` for the editor's own icons.
    pub image: Option<String>,
    /// Of the image, when the project was saved.
    pub size: UVec2,
    pub tile: u32,
    spacing: u32,
    padding: u32,
    /// By id: its first enum value; and each of those as a flag, with its custom data as `data`.
    pub tags: BTreeMap<u32, (String, Properties)>,
}

pub struct LayerDefinition {
    /// 0 is none.
    pub parallax: Vec2,
    pub scales_with_parallax: bool,
    /// Where a tile of another size lies in its cell.
    pub tile_pivot: Vec2,
    pub values: Vec<IntValue>,
}

pub struct IntValue {
    pub value: u32,
    /// Its number, if it has no other.
    pub name: String,
    pub color: Color,
}

/// How an entity's picture fills its rectangle.
#[derive(Clone, Copy)]
pub enum Fit {
    Stretch,
    Inside,
    Cover,
    Repeat,
    Cropped,
    Uncropped,
    /// Left, right, top and bottom.
    NineSlice([f32; 4]),
}

#[derive(Default)]
pub(super) struct Definitions {
    pub tilesets: Vec<Tileset>,
    pub layers: Vec<LayerDefinition>,
    /// By uid.
    tileset_places: HashMap<i64, usize>,
    layer_places: HashMap<i64, usize>,
    /// With the opacity of the picture.
    pub entities: HashMap<i64, (Fit, f32)>,
}

impl Definitions {
    pub fn read(defs: At, skipped: &mut Skipped) -> Parsed<Self> {
        let mut all = Self::default();
        for at in defs.all("tilesets") {
            all.tileset_places.insert(at.need("uid")?, all.tilesets.len());
            all.tilesets.push(Tileset::read(at)?);
        }
        for at in defs.all("layers") {
            all.layer_places.insert(at.need("uid")?, all.layers.len());
            all.layers.push(LayerDefinition {
                parallax: at.pair_or(["parallaxFactorX", "parallaxFactorY"], Vec2::ZERO)?,
                scales_with_parallax: at.or("parallaxScaling", true)?,
                tile_pivot: at.pair_or(["tilePivotX", "tilePivotY"], Vec2::ZERO)?,
                values: at
                    .all("intGridValues")
                    .zip(1..)
                    .map(|(at, place)| int_value(at, place, skipped))
                    .collect::<Parsed<_>>()?,
            });
        }
        for at in defs.all("entities") {
            all.entities.insert(at.need("uid")?, (fit(at)?, at.or("tileOpacity", 1.0)?));
        }
        Ok(all)
    }

    pub fn tileset(&self, uid: At) -> Parsed<usize> {
        self.tileset_places.get(&uid.read()?).copied().ok_or_else(|| uid.fault("no tileset has that uid"))
    }

    pub fn layer(&self, uid: At) -> Parsed<usize> {
        self.layer_places.get(&uid.read()?).copied().ok_or_else(|| uid.fault("no layer has that uid"))
    }
}

fn int_value(at: At, place: u32, skipped: &mut Skipped) -> Parsed<IntValue> {
    let value = at.or("value", place)?;
    let color = skipped.tolerate(at.get("color").map_or(Ok(None), At::color))?.flatten();
    Ok(IntValue { value, name: at.or("identifier", value.to_string())?, color: color.unwrap_or(Color::WHITE) })
}

fn fit(entity: At) -> Parsed<Fit> {
    Ok(match entity.or("tileRenderMode", "")? {
        "Stretch" => Fit::Stretch,
        "Cover" => Fit::Cover,
        "Repeat" => Fit::Repeat,
        "FullSizeCropped" => Fit::Cropped,
        "FullSizeUncropped" => Fit::Uncropped,
        "NineSlice" => {
            let [top, right, bottom, left] = entity.need("nineSliceBorders").unwrap_or([0.0; 4]);
            Fit::NineSlice([left, right, top, bottom])
        }
        _ => Fit::Inside,
    })
}

impl Tileset {
    fn read(at: At) -> Parsed<Self> {
        let mut tagged = BTreeMap::<u32, Vec<(String, Property)>>::new();
        for tag in at.all("enumTags") {
            for id in tag.all("tileIds") {
                tagged.entry(id.read()?).or_default().push((tag.need("enumValueId")?, Property::Bool(true)));
            }
        }
        for data in at.all("customData") {
            tagged.entry(data.need("tileId")?).or_default().push(("data".into(), Property::Text(data.need("data")?)));
        }
        let described = |(id, all): (u32, Vec<(String, Property)>)| {
            let class = all.first().filter(|(_, value)| *value == Property::Bool(true)).map(|(name, _)| name.clone());
            (id, (class.unwrap_or_default(), all.into_iter().collect()))
        };
        let tileset = Self {
            name: at.or("identifier", String::new())?,
            image: at.maybe("relPath")?,
            size: UVec2::new(at.or("pxWid", 0)?, at.or("pxHei", 0)?),
            tile: at.need::<u32>("tileGridSize")?.max(1),
            spacing: at.or("spacing", 0)?,
            padding: at.or("padding", 0)?,
            tags: tagged.into_iter().map(described).collect(),
        };
        match tileset.count().as_u64vec2().element_product() {
            count if count > MAX_FRAMES as u64 => {
                Err(at.fault(format_args!("it has {count} tiles; the limit is {MAX_FRAMES}")))
            }
            _ => Ok(tileset),
        }
    }

    fn step(&self) -> u32 {
        self.tile.saturating_add(self.spacing)
    }

    /// Columns and rows. The last of each may be only part of a tile.
    fn count(&self) -> UVec2 {
        self.size.map(|side| side.saturating_sub(self.padding.saturating_mul(2)).div_ceil(self.step()))
    }

    /// The corner and size of each tile, in order of id.
    pub fn areas(&self) -> impl Iterator<Item = [UVec2; 2]> {
        let count = self.count();
        let corners = (0..count.element_product())
            .map(move |id| UVec2::new(id % count.x, id / count.x) * self.step() + self.padding);
        corners.map(|corner| [corner, (self.size - corner).min(UVec2::splat(self.tile))])
    }

    /// The id of the tile that starts at some pixel.
    pub(super) fn id_at(&self, corner: Vec2) -> Option<u32> {
        let (cell, count) = (((corner - self.padding as f32) / self.step() as f32).round(), self.count());
        (cell.min_element() >= 0.0 && cell.as_uvec2().cmplt(count).all())
            .then(|| cell.y as u32 * count.x + cell.x as u32)
    }
}

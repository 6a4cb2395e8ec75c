//! Makes a map of an LDtk level, with y up.

use glam::Vec2;

use super::tiles::Palettes;
use super::{Pictures, area_key};
use crate::assets::Atlas;
use crate::assets::map::{Layer, LayerContent, Look, Map, MapData, PictureLook, PlacedObject, Stretching};
use crate::assets::world::WorldLevel;
use crate::base::geometry::Rect;
use crate::base::properties::Property;
use crate::formats::ldtk::{self, Background, Entity, EntityPicture, Fit, LayerDefinition};
use crate::formats::{Parsed, Skipped};
use crate::scene::visual::{MapObject, ObjectShape, Sprite};

const UP: Vec2 = Vec2::new(1.0, -1.0);

pub(super) struct LevelBuilder<'a> {
    pub definitions: &'a [LayerDefinition],
    pub pictures: &'a Pictures<Atlas>,
    pub palettes: Palettes,
    pub skipped: &'a mut Skipped,
}

impl LevelBuilder<'_> {
    pub fn level(&mut self, level: ldtk::Level) -> Parsed<WorldLevel> {
        let ldtk::Level { name, world, corner, size, depth, color, background, fields, layers: listed } = level;
        let mut layers = vec![Layer::new("__background", LayerContent::Nothing)];
        let child = |name, content| Layer { parent: Some(0), ..Layer::new(name, content) };
        if let Some(tint) = color {
            let fill = LayerContent::Picture { sprite: Sprite::solid(size), repeats: [false; 2] };
            layers.push(Layer { offset: Vec2::Y * size.y, tint, ..child("__color", fill) });
        }
        if let Some((picture, area)) = background.and_then(|background| self.background(&background, size)) {
            layers.push(Layer { clip: Some(area), ..child("__crop", LayerContent::Nothing) });
            layers.push(Layer { parent: Some(layers.len() - 1), ..picture });
        }
        for layer in listed {
            self.add_layer(layer, size, &mut layers).map_err(|cause| format!("in level {name:?}: {cause}"))?;
        }
        let map =
            Map::new(MapData { size, background: color, parallax_origin: size / 2.0, properties: fields, layers });
        Ok(WorldLevel { name, position: (corner + Vec2::Y * size.y) * UP, depth, map, world })
    }

    /// With the part of the level that it is cut to.
    fn background(&self, background: &Background, size: Vec2) -> Option<(Layer, Rect)> {
        let Background { image, crop, scale, corner, repeats } = background;
        let sprite = Sprite::new(self.pictures.backgrounds.get(image)?.find_image("0")?);
        let top_left = Vec2::Y * size.y + *corner * UP;
        let area = if *repeats {
            Rect::new(Vec2::ZERO, size)
        } else {
            Rect::new(top_left, top_left + crop.size() * *scale * UP)
        };
        let picture = Layer::new("__image", LayerContent::Picture { sprite, repeats: [*repeats; 2] });
        Some((Layer { offset: top_left - crop.min * *scale * UP, scale: *scale, ..picture }, area))
    }

    /// The first grid of tiles, or the IntGrid, is the layer itself. The rest are its children.
    fn add_layer(&mut self, mut listed: ldtk::Layer, size: Vec2, layers: &mut Vec<Layer>) -> Parsed<()> {
        let definition = &self.definitions[listed.definition];
        // The origin is where the layer's own space starts in the level's, before any scaling.
        let (top_left, mut origin) = (Vec2::Y * size.y, Vec2::ZERO);
        let mut contents = Vec::new();
        if let Some(entities) = listed.entities.take() {
            contents
                .push(LayerContent::Objects(entities.into_iter().map(|entity| self.entity(entity, size.y)).collect()));
        } else {
            origin = top_left + (listed.offset + Vec2::Y * (listed.count.y as f32 * listed.cell)) * UP;
            let values =
                listed.values.as_ref().map(|values| self.palettes.values(&listed, values, definition, self.skipped));
            let has_tiles = values.is_none() || listed.tileset.is_some();
            let stack = if has_tiles { self.palettes.stack(&listed, self.skipped)? } else { Vec::new() };
            contents.extend(values.into_iter().chain(stack).map(LayerContent::Tiles));
        }
        // The editor cuts tiles to the level, wherever the layer's offset takes them.
        let bounds = Rect::new(-origin, size - origin);
        let bounds = Rect::centered(bounds.center() + listed.offset * UP, bounds.size());
        let sticks_out = |content: &LayerContent| {
            let LayerContent::Tiles(tiles) = content else { return false };
            tiles.tiles().any(|(cell, _)| tiles.picture_area(cell).is_some_and(|area| bounds.union(area) != bounds))
        };
        let scale = if definition.scales_with_parallax { (1.0 - definition.parallax.x).max(0.01) } else { 1.0 };
        let own = Layer {
            visible: listed.visible,
            opacity: listed.opacity,
            offset: top_left + (origin - top_left) * scale,
            scale: Vec2::splat(scale),
            parallax: 1.0 - definition.parallax,
            parallax_origin: definition.scales_with_parallax.then_some(top_left),
            clip: contents.iter().any(sticks_out).then_some(bounds),
            shows_itself: listed.values.is_none() || contents.len() == 1,
            properties: listed.values.iter().map(|_| ("solid".into(), Property::Bool(true))).collect(),
            ..Layer::new(&listed.name, contents.remove(0))
        };
        let (parent, name) = (Some(layers.len()), format!("{}/tiles", listed.name));
        layers.push(own);
        layers.extend(contents.into_iter().map(|content| Layer { parent, ..Layer::new(&name, content) }));
        Ok(())
    }

    fn entity(&self, entity: Entity, height: f32) -> PlacedObject {
        let Entity { id, name, position, pivot, size, picture, fields } = entity;
        let area = Rect::centered((0.5 - pivot) * size * UP, size);
        let object = MapObject {
            id,
            class: name.clone(),
            name,
            position: Vec2::Y * height + position * UP,
            rotation: 0.0,
            visible: true,
            shape: ObjectShape::Rect(area),
            properties: fields,
        };
        let look = picture.and_then(|picture| self.look(picture, area, pivot)).map_or(Look::Nothing, Look::Picture);
        PlacedObject { object, opacity: 1.0, look, is_entity: true }
    }

    fn look(&self, picture: EntityPicture, area: Rect, pivot: Vec2) -> Option<PictureLook> {
        let (areas, images) = self.pictures.entities.get(&picture.tileset)?;
        let image = images.find_image(&areas.binary_search(&area_key(picture.area)).ok()?.to_string())?;
        let (own, ratios) = (image.size(), area.size() / image.size());
        let on_pivot = |size: Vec2| Rect::centered((0.5 - pivot) * size * UP, size);
        let top_left = Vec2::new(area.min.x, area.max.y);
        let (placed, stretching) = match picture.fit {
            Fit::Stretch => (area, Stretching::Whole),
            Fit::NineSlice(borders) => (area, Stretching::NineSlice(borders)),
            Fit::Inside => (on_pivot(own * ratios.min_element()), Stretching::Whole),
            Fit::Cover => (on_pivot(own * ratios.max_element()), Stretching::Whole),
            Fit::Uncropped => (on_pivot(own), Stretching::Whole),
            Fit::Cropped => (Rect::new(top_left, top_left + own * UP), Stretching::Whole),
            Fit::Repeat => (Rect::new(top_left, top_left + own * UP), Stretching::Repeated),
        };
        let is_cut = matches!(picture.fit, Fit::Cover | Fit::Cropped | Fit::Repeat) && placed != area;
        let stretching =
            if placed == area && matches!(picture.fit, Fit::Repeat) { Stretching::Whole } else { stretching };
        Some(PictureLook { image, area: placed, stretching, clip: is_cut.then_some(area), opacity: picture.opacity })
    }
}

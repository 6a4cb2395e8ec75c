//! Turns a map's objects into nodes, with y up.

use glam::{Mat2, Vec2};

use super::Tilesets;
use super::shapes::{UP, convert};
use crate::base::geometry::{Orientation, Rect};
use crate::formats::tiled::{Object, Shape, Text};
use crate::scene::action::{Action, vocabulary::Compose};
use crate::scene::tree::Node;
use crate::scene::visual::{Animation, AnimationFrame, Filter, MapObject, ObjectShape, Sprite, Tile, TileInfo};
use crate::scene::{Build, NodeBuilder};

pub(super) struct PlacedObject {
    pub object: MapObject,
    look: Look,
}

enum Look {
    Nothing,
    Text(Rect, Text),
    /// Where it is drawn, from the object's origin.
    Tile(Rect, Tile, Box<TileInfo>),
}

impl PlacedObject {
    pub fn new(source: Object, tilesets: &Tilesets) -> Result<Self, String> {
        let grid = &tilesets.grid;
        // On an isometric map, a cell is its height long on both axes, and the origin is the top corner.
        let wide = grid.cell.x / grid.cell.y / 2.0;
        let slant =
            (grid.orientation == Orientation::Isometric).then(|| Mat2::from_cols_array(&[wide, 0.5, -wide, 0.5]));
        let top = Vec2::X * grid.count.y as f32 * grid.cell.x / 2.0;
        let mut object = convert(&source, |point| grid.flip(slant.map_or(point, |slant| top + slant * point)), slant);
        let look = match source.shape {
            Shape::Text(text) => Look::Text(Rect::new(Vec2::ZERO, source.size * UP), text),
            Shape::Tile { tileset, id, flags } => {
                let (tileset, tiles) = &tilesets.sets[tileset];
                let missing =
                    || format!("object {} shows tile {id} of {:?}, which is not there", source.id, tileset.name);
                let info = tiles.get(&id).ok_or_else(missing)?;
                let natural = info.image.size();
                let size = if source.size.min_element() > 0.0 { source.size } else { natural };
                let alignment = tileset.alignment.unwrap_or(Vec2::new(if slant.is_some() { 0.5 } else { 0.0 }, 1.0));
                let area = Rect::centered((0.5 - alignment) * size * UP, size);
                let scale =
                    if tileset.keeps_shape { Vec2::splat((size / natural).min_element()) } else { size / natural };
                (object.shape, object.properties) = (ObjectShape::Tile(area), object.properties.over(&info.properties));
                if object.class.is_empty() {
                    object.class.clone_from(&info.class);
                }
                let drawn = Rect::centered(area.center() + tileset.offset * scale * UP, natural * scale);
                Look::Tile(drawn, Tile::from_bits(flags), Box::new(info.clone()))
            }
            _ => Look::Nothing,
        };
        Ok(Self { object, look })
    }

    /// What the object shows is a child, so that the object's own node has no scale.
    pub fn node(&self, filter: Filter) -> NodeBuilder {
        let object = &self.object;
        let node =
            Node::new().at(object.position).rotation(object.rotation).visible(object.visible).with(object.clone());
        let node = if object.name.is_empty() { node } else { node.name(&object.name) };
        node.children(match &self.look {
            Look::Nothing => None,
            Look::Text(area, text) => label(*area, text),
            Look::Tile(area, tile, info) => Some(sprite(*area, *tile, info, filter)),
        })
    }
}

fn sprite(area: Rect, tile: Tile, info: &TileInfo, filter: Filter) -> NodeBuilder {
    let (mut sprite, mut center) = (Sprite::new(info.image.clone()).filter(filter), area.center());
    (sprite.flip_x, sprite.flip_y) = (tile.flip_x, tile.flip_y);
    if tile.flip_diagonal {
        // A quarter turn and a flip, still standing on the bottom-left corner.
        (sprite.flip_x, sprite.flip_y) = (tile.flip_y, !tile.flip_x);
        center = area.min + Vec2::new(area.size().y, area.size().x) / 2.0;
    }
    let node =
        sprite.at(center).scale_xy(area.size() / info.image.size()).rotation(90.0 * f32::from(tile.flip_diagonal));
    let mut start = 0.0;
    let frames = info
        .animation
        .iter()
        .map(|(image, end)| AnimationFrame::new(image.clone(), (end - std::mem::replace(&mut start, *end)) as f32));
    let animation: Animation = frames.collect();
    if start > 0.0 { node.running(Action::animation(&animation, |_| None).forever()) } else { node }
}

#[cfg(feature = "text")]
fn label(area: Rect, text: &Text) -> Option<NodeBuilder> {
    use crate::scene::visual::{Align, Label};

    let align = [Align::Left, Align::Center, Align::Right][(text.align.x * 2.0) as usize];
    let mut label = Label::new(&text.text).font_size(text.size).fill(text.color).align(align);
    label.wrap = text.wrap.then_some(area.size().x);
    let anchor = Vec2::new(text.align.x, 1.0 - text.align.y);
    Some(label.anchor(anchor).at(area.min + anchor * area.size()))
}

#[cfg(not(feature = "text"))]
fn label(_: Rect, _: &Text) -> Option<NodeBuilder> {
    None
}

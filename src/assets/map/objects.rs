//! The objects of a map, and the nodes that show them.

use glam::Vec2;

use crate::base::color::Color;
use crate::base::geometry::Rect;
use crate::draw::{Blend, Image};
use crate::scene::action::{Action, vocabulary::Compose};
use crate::scene::tree::{Clip, Node, Plane};
use crate::scene::visual::{
    Animation, AnimationFrame, Entity, Filter, MapObject, Panel, Sprite, Tile, TileInfo, TileShapes,
};
use crate::scene::{Build, NodeBuilder};

pub(in crate::assets) struct PlacedObject {
    pub object: MapObject,
    pub opacity: f32,
    pub look: Look,
    pub is_entity: bool,
}

/// What an object shows. Areas are from its origin.
pub(in crate::assets) enum Look {
    Nothing,
    Text(TextLook),
    Picture(PictureLook),
    Tile { area: Rect, tile: Tile, info: Box<TileInfo> },
}

#[cfg_attr(not(feature = "text"), allow(dead_code))]
pub(in crate::assets) struct TextLook {
    pub area: Rect,
    pub text: String,
    pub size: f32,
    pub color: Color,
    pub wraps: bool,
    /// Where in the area the text is, as an anchor.
    pub anchor: Vec2,
}

pub(in crate::assets) struct PictureLook {
    pub image: Image,
    pub area: Rect,
    pub stretching: Stretching,
    pub clip: Option<Rect>,
    pub opacity: f32,
}

/// How a picture fills its area.
pub(in crate::assets) enum Stretching {
    Whole,
    NineSlice([f32; 4]),
    /// The area is one copy.
    Repeated,
}

/// How all the pictures of a layer are drawn.
#[derive(Clone, Copy)]
pub(super) struct Style {
    pub filter: Filter,
    pub blend: Blend,
}

impl Style {
    pub fn of(self, sprite: Sprite) -> Sprite {
        sprite.filter(self.filter).blend(self.blend)
    }
}

impl PictureLook {
    fn node(&self, style: Style) -> NodeBuilder {
        let (sprite, size) = (style.of(Sprite::new(self.image.clone())), self.area.size());
        let node = match self.stretching {
            Stretching::Whole => sprite.scale_xy(size / self.image.size()),
            Stretching::NineSlice(borders) => Panel::new(sprite, 0.0, size).borders(borders).into(),
            Stretching::Repeated => sprite.with(Plane::ratio(1.0, 1.0).repeat_x().repeat_y()),
        };
        let node = node.at(self.area.center()).opacity(self.opacity);
        match self.clip {
            Some(area) => Clip::new(area).child(node),
            None => node,
        }
    }
}

impl PlacedObject {
    /// What the object shows is a child, so that the object's own node has no scale.
    pub(super) fn node(&self, style: Style) -> NodeBuilder {
        let object = &self.object;
        let node = Node::new().at(object.position).rotation(object.rotation).with(object.clone());
        let node = node.visible(object.visible).opacity(self.opacity);
        let node = if object.name.is_empty() { node } else { node.name(&object.name) };
        let node = if self.is_entity { node.with(Entity) } else { node };
        let node = match &self.look {
            Look::Tile { area, tile, info } if !info.shapes.is_empty() => node.with(tile_shapes(*area, *tile, info)),
            _ => node,
        };
        node.children(match &self.look {
            Look::Nothing => None,
            Look::Text(text) => label(text),
            Look::Tile { area, tile, info } => Some(sprite(*area, *tile, info, style)),
            Look::Picture(picture) => Some(picture.node(style)),
        })
    }
}

/// The shapes of an object's tile, where [`sprite`] shows them.
fn tile_shapes(area: Rect, tile: Tile, info: &TileInfo) -> TileShapes {
    TileShapes { shapes: info.shapes.clone(), to_node: info.picture_to_area(tile, area, false, false).as_affine2() }
}

fn sprite(area: Rect, tile: Tile, info: &TileInfo, style: Style) -> NodeBuilder {
    let (mut sprite, mut center) = (style.of(Sprite::new(info.image.clone())), area.center());
    (sprite.flip_x, sprite.flip_y) = (tile.flip_x, tile.flip_y);
    if tile.flip_diagonal {
        // A quarter turn and a flip, still standing on the bottom-left corner.
        (sprite.flip_x, sprite.flip_y) = (tile.flip_y, !tile.flip_x);
        center = area.min + Vec2::new(area.size().y, area.size().x) / 2.0;
    }
    let node =
        sprite.at(center).scale_xy(area.size() / info.image.size()).rotation(90.0 * f32::from(tile.flip_diagonal));
    let Some(&(_, length)) = info.animation.last() else { return node };
    let mut start = 0.0;
    let frames = info.animation.iter().map(|&(ref image, end)| {
        let seconds = end - std::mem::replace(&mut start, end);
        AnimationFrame::new(image.clone(), if seconds.is_finite() { seconds as f32 } else { 0.0 })
    });
    let once = Action::animation(&frames.collect::<Animation>(), |_, _| Vec::new());
    if length.is_finite() { node.running(once.forever()) } else { node.running(once) }
}

#[cfg(feature = "text")]
fn label(look: &TextLook) -> Option<NodeBuilder> {
    use crate::scene::visual::{Align, Label};

    let align = [Align::Left, Align::Center, Align::Right][(look.anchor.x * 2.0) as usize];
    let mut label = Label::new(&look.text).font_size(look.size).fill(look.color).align(align);
    let size = look.area.size();
    label.wrap = look.wraps.then_some(size.x);
    let node = label.anchor(look.anchor).at(look.area.min + look.anchor * size);
    let clip = Clip::new(Rect::new(-look.anchor * size, (1.0 - look.anchor) * size));
    Some(if size.min_element() > 0.0 { node.with(clip) } else { node })
}

#[cfg(not(feature = "text"))]
fn label(_: &TextLook) -> Option<NodeBuilder> {
    None
}

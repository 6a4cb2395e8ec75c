//! A level as layers of tiles, objects and pictures, whatever editor made it; and the nodes that show it.

use std::rc::Rc;

use glam::Vec2;

use super::cache::Asset;
use crate::base::color::Color;
use crate::base::geometry::{Grid, Rect};
use crate::base::properties::Properties;
use crate::scene::action::{Action, vocabulary::Compose};
use crate::scene::tree::{Node, Period, Plane};
use crate::scene::visual::{
    Animation, AnimationFrame, Filter, MapObject, Sprite, Tile, TileInfo, TileLayer, TileShapes,
};
use crate::scene::{Build, NodeBuilder};

/// A Tiled map. Cheap to clone. [`Assets::map`](crate::Assets::map) loads one, and adding it to a scene makes its nodes.
///
/// The top node is at the map's bottom-left corner, and a pixel of the map is a point. Each layer and group is a node
/// under it, with its name and its [`Properties`] as a part, and with a [`Plane`] if it has parallax. A tile layer's
/// node has a [`TileLayer`]. Each object is a node under its layer, with its name and a [`MapObject`].
///
/// ```no_run
/// # use multiplane::prelude::*;
/// # fn set_up(cx: &mut Context) -> GameResult {
/// let level = cx.assets.map("level.tmx")?;
/// cx.scene.add(&level);
/// for coin in level.objects().filter(|object| object.class == "coin") {
///     cx.scene.add(Shape::circle(4.0).at(coin.position));
/// }
/// # Ok(()) }
/// ```
#[derive(Clone)]
pub struct Map {
    loaded: Rc<MapData>,
    filter: Option<Filter>,
}

/// Lengths are points with y up, from the map's bottom-left corner.
pub(super) struct MapData {
    pub grid: Grid,
    pub background: Option<Color>,
    pub parallax_origin: Vec2,
    pub properties: Properties,
    /// From back to front, each group before what is in it.
    pub layers: Vec<Layer>,
}

/// Its offset, opacity, tint and parallax are its own, not combined with those of its groups.
pub(super) struct Layer {
    pub name: String,
    /// The index of its group.
    pub parent: Option<usize>,
    pub visible: bool,
    pub opacity: f32,
    pub tint: Color,
    pub offset: Vec2,
    pub parallax: Vec2,
    pub properties: Properties,
    pub content: LayerContent,
}

pub(super) enum LayerContent {
    Tiles(TileLayer),
    Objects(Vec<PlacedObject>),
    /// The layer's offset is the top-left corner of the picture.
    Picture {
        sprite: Sprite,
        repeats: [bool; 2],
    },
    Nothing,
}

pub(super) struct PlacedObject {
    pub object: MapObject,
    pub opacity: f32,
    pub look: Look,
}

/// What an object shows. Areas are from its origin.
pub(super) enum Look {
    Nothing,
    Text(TextLook),
    Tile { area: Rect, tile: Tile, info: Box<TileInfo> },
}

#[cfg_attr(not(feature = "text"), allow(dead_code))]
pub(super) struct TextLook {
    pub area: Rect,
    pub text: String,
    pub size: f32,
    pub color: Color,
    pub wraps: bool,
    /// Where in the area the text is, as an anchor.
    pub anchor: Vec2,
}

impl Map {
    pub(super) fn new(data: MapData) -> Self {
        Self { loaded: Rc::new(data), filter: None }
    }

    /// Sets how all its pictures are resampled. [`Filter::Nearest`] suits pixel art.
    #[must_use]
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter: Some(filter), ..self }
    }

    /// Width and height in points, by its columns and rows. An infinite map may have tiles outside this.
    pub fn size(&self) -> Vec2 {
        self.loaded.grid.size()
    }

    /// The rectangle around its size and all its tiles, in its node's space.
    pub fn bounds(&self) -> Rect {
        let layers = &self.loaded.layers;
        let tiles = layers.iter().filter_map(|layer| {
            let LayerContent::Tiles(tiles) = &layer.content else { return None };
            let lineage = std::iter::successors(Some(layer), |layer| Some(&layers[layer.parent?]));
            let offset: Vec2 = lineage.map(|layer| layer.offset).sum();
            Some(Rect::centered(tiles.area().center() + offset, tiles.area().size()))
        });
        tiles.fold(Rect::new(Vec2::ZERO, self.size()), Rect::union)
    }

    /// Its background colour, for [`Scene::background`](crate::Scene::background).
    pub fn background(&self) -> Option<Color> {
        self.loaded.background
    }

    /// The custom properties of the map itself.
    pub fn properties(&self) -> &Properties {
        &self.loaded.properties
    }

    /// The objects of all its layers, from back to front.
    pub fn objects(&self) -> impl Iterator<Item = &MapObject> {
        let layers = self.loaded.layers.iter().map(|layer| match &layer.content {
            LayerContent::Objects(objects) => &objects[..],
            _ => &[],
        });
        layers.flatten().map(|placed| &placed.object)
    }

    /// The first object of some name.
    pub fn object(&self, name: &str) -> Option<&MapObject> {
        self.objects().find(|object| object.name == name)
    }

    /// `origin` is the parallax origin in the space of the layer's parent.
    fn layer_node(&self, layer: &Layer, origin: Vec2) -> NodeBuilder {
        let filter = self.filter.unwrap_or_default();
        let mut repeat = [Period::Never; 2];
        let node: NodeBuilder = match &layer.content {
            LayerContent::Tiles(tiles) => tiles.clone().filter(self.filter.unwrap_or(tiles.filter)).into(),
            LayerContent::Objects(objects) => Node::new().children(objects.iter().map(|placed| placed.node(filter))),
            LayerContent::Picture { sprite, repeats } => {
                repeat = repeats.map(|repeats| if repeats { Period::Spread } else { Period::Never });
                sprite.clone().filter(filter).anchor((0.0, 1.0))
            }
            LayerContent::Nothing => Node::new().into(),
        };
        let node = node.name(&layer.name).at(layer.offset).with(layer.properties.clone());
        let node = node.visible(layer.visible).opacity(layer.opacity).color(layer.tint);
        let plane = Plane { ratio: layer.parallax, repeat, origin: Some(origin) };
        if plane.repeats() || plane.ratio != Vec2::ONE { node.with(plane) } else { node }
    }

    /// Adds to a node the layers that are in one group, which start at `next` and leave it after their end.
    fn with_layers(&self, mut node: NodeBuilder, group: Option<usize>, origin: Vec2, next: &mut usize) -> NodeBuilder {
        while let Some(layer) = self.loaded.layers.get(*next).filter(|layer| layer.parent == group) {
            let index = *next;
            *next += 1;
            node =
                node.child(self.with_layers(self.layer_node(layer, origin), Some(index), origin - layer.offset, next));
        }
        node
    }
}

impl PlacedObject {
    /// What the object shows is a child, so that the object's own node has no scale.
    fn node(&self, filter: Filter) -> NodeBuilder {
        let object = &self.object;
        let node = Node::new().at(object.position).rotation(object.rotation).with(object.clone());
        let node = node.visible(object.visible).opacity(self.opacity);
        let node = if object.name.is_empty() { node } else { node.name(&object.name) };
        let node = match &self.look {
            Look::Tile { area, tile, info } if !info.shapes.is_empty() => node.with(tile_shapes(*area, *tile, info)),
            _ => node,
        };
        node.children(match &self.look {
            Look::Nothing => None,
            Look::Text(text) => label(text),
            Look::Tile { area, tile, info } => Some(sprite(*area, *tile, info, filter)),
        })
    }
}

/// The shapes of an object's tile, where [`sprite`] shows them.
fn tile_shapes(area: Rect, tile: Tile, info: &TileInfo) -> TileShapes {
    TileShapes { shapes: info.shapes.clone(), to_node: info.picture_to_area(tile, area, false, false).as_affine2() }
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
    use crate::scene::tree::Clip;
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

impl From<&Map> for NodeBuilder {
    fn from(map: &Map) -> Self {
        map.with_layers(Node::new().with(map.loaded.properties.clone()), None, map.loaded.parallax_origin, &mut 0)
    }
}

impl From<Map> for NodeBuilder {
    fn from(map: Map) -> Self {
        (&map).into()
    }
}

impl Asset for Map {
    fn is_shared(&self) -> bool {
        Rc::strong_count(&self.loaded) > 1
    }
}

impl std::fmt::Debug for Map {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let count = self.loaded.grid.count;
        write!(f, "Map({}x{}, {} layers)", count.x, count.y, self.loaded.layers.len())
    }
}

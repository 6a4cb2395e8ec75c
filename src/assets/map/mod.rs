//! A level as layers of tiles, objects and pictures, whatever editor made it; and the nodes that show it.

mod objects;

use std::rc::Rc;

use glam::Vec2;

use self::objects::Style;
pub(super) use self::objects::{Look, PictureLook, PlacedObject, Stretching, TextLook};
use super::cache::Asset;
use crate::base::color::Color;
use crate::base::geometry::Rect;
use crate::base::properties::{Properties, Property};
use crate::draw::Blend;
use crate::scene::tree::{Clip, Dimmed, Node, Period, Plane};
use crate::scene::visual::{Filter, MapObject, Sprite, TileLayer};
use crate::scene::{Build, NodeBuilder};

/// A Tiled map, or a level of an LDtk project. Cheap to clone. [`Assets::map`](crate::Assets::map) loads one, and adding it to a scene makes its nodes.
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
    /// Each is a class of tile, and a property that those get.
    marks: Vec<(String, Properties)>,
}

/// Lengths are points with y up, from the map's bottom-left corner.
pub(super) struct MapData {
    pub size: Vec2,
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
    pub blend: Blend,
    pub offset: Vec2,
    pub scale: Vec2,
    pub parallax: Vec2,
    /// In place of the map's.
    pub parallax_origin: Option<Vec2>,
    /// In its own space.
    pub clip: Option<Rect>,
    /// If not, only its children are drawn.
    pub shows_itself: bool,
    pub properties: Properties,
    pub content: LayerContent,
}

impl Layer {
    /// A plain one, in no group.
    pub fn new(name: &str, content: LayerContent) -> Self {
        Self {
            name: name.into(),
            parent: None,
            visible: true,
            opacity: 1.0,
            tint: Color::WHITE,
            blend: Blend::Normal,
            offset: Vec2::ZERO,
            scale: Vec2::ONE,
            parallax: Vec2::ONE,
            parallax_origin: None,
            clip: None,
            shows_itself: true,
            properties: Properties::default(),
            content,
        }
    }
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

impl LayerContent {
    fn objects(&self) -> &[PlacedObject] {
        if let Self::Objects(objects) = self { objects } else { &[] }
    }
}

impl Map {
    pub(super) fn new(data: MapData) -> Self {
        Self { loaded: Rc::new(data), filter: None, marks: Vec::new() }
    }

    /// Sets how all its pictures are resampled. [`Filter::Nearest`] suits pixel art.
    #[must_use]
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter: Some(filter), ..self }
    }

    /// Gives a property to every tile of some class, in the tile layers that are made from now on. The values of an LDtk
    /// IntGrid go by their names, and a tile of LDtk by any of its enum tags.
    ///
    /// ```no_run
    /// # use multiplane::*;
    /// # fn set_up(cx: &mut Context) -> GameResult {
    /// let level = cx.assets.map("caves.ldtk")?.mark("ladder", "solid", false).mark("plank", "one_way", true);
    /// # Ok(()) }
    /// ```
    #[must_use]
    pub fn mark(mut self, class: &str, property: &str, value: impl Into<Property>) -> Self {
        self.marks.push((class.into(), [(property.into(), value.into())].into_iter().collect()));
        self
    }

    /// Width and height in points, by its columns and rows. An infinite map may have tiles outside this.
    pub fn size(&self) -> Vec2 {
        self.loaded.size
    }

    /// The rectangle around its size and all its tiles, in its node's space.
    pub fn bounds(&self) -> Rect {
        let layers = &self.loaded.layers;
        let tiles = layers.iter().filter_map(|layer| {
            let LayerContent::Tiles(tiles) = &layer.content else { return None };
            let lineage = std::iter::successors(Some(layer), |layer| Some(&layers[layer.parent?]));
            // LDtk cuts its tiles to the level, and scales those of a layer with parallax.
            if lineage.clone().any(|layer| layer.clip.is_some() || layer.scale != Vec2::ONE) {
                return None;
            }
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
        self.placed_objects().map(|(_, object)| object)
    }

    /// Each with the place of its layer, and its own in that.
    pub(super) fn placed_objects(&self) -> impl Iterator<Item = ([usize; 2], &MapObject)> {
        self.loaded.layers.iter().enumerate().flat_map(|(layer, Layer { content, .. })| {
            content.objects().iter().enumerate().map(move |(place, placed)| ([layer, place], &placed.object))
        })
    }

    pub(super) fn object_at(&self, [layer, place]: [usize; 2]) -> Option<&MapObject> {
        Some(&self.loaded.layers.get(layer)?.content.objects().get(place)?.object)
    }

    /// The first object of some name.
    pub fn object(&self, name: &str) -> Option<&MapObject> {
        self.objects().find(|object| object.name == name)
    }

    /// `origin` is the parallax origin in the space of the layer's parent.
    fn layer_node(&self, layer: &Layer, origin: Vec2) -> NodeBuilder {
        let style = Style { filter: self.filter.unwrap_or_default(), blend: layer.blend };
        let mut repeat = [Period::Never; 2];
        let node: NodeBuilder = match &layer.content {
            LayerContent::Tiles(tiles) => {
                let tiles = tiles.clone().filter(self.filter.unwrap_or(tiles.filter)).blend(layer.blend);
                self.marks.iter().fold(tiles, |tiles, (class, properties)| tiles.marked(class, properties)).into()
            }
            LayerContent::Objects(objects) => Node::new().children(objects.iter().map(|placed| placed.node(style))),
            LayerContent::Picture { sprite, repeats } => {
                repeat = repeats.map(|repeats| if repeats { Period::Spread } else { Period::Never });
                style.of(sprite.clone()).anchor((0.0, 1.0))
            }
            LayerContent::Nothing => Node::new().into(),
        };
        let node = node.name(&layer.name).at(layer.offset).scale_xy(layer.scale).with(layer.properties.clone());
        let node = node.visible(layer.visible).opacity(layer.opacity).color(layer.tint);
        let node = layer.clip.into_iter().fold(node, |node, area| node.with(Clip::new(area)));
        let node = if layer.shows_itself { node } else { node.with(Dimmed(0.0)) };
        let plane = Plane { ratio: layer.parallax, repeat, origin: layer.parallax_origin.or(Some(origin)) };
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
        let size = self.loaded.size;
        write!(f, "Map({}x{} points, {} layers)", size.x, size.y, self.loaded.layers.len())
    }
}

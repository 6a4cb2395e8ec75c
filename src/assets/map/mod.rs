//! Tiled maps, from files to nodes.

mod objects;
mod shapes;
mod tilesets;

use std::rc::Rc;

use glam::Vec2;
use objects::PlacedObject;
use tilesets::Tilesets;

use crate::assets::{Asset, Assets, Cutting};
use crate::base::color::Color;
use crate::base::error::Error;
use crate::base::geometry::{Grid, Rect};
use crate::base::properties::Properties;
use crate::formats::File;
use crate::formats::tiled::{self, Content};
use crate::scene::tree::{Node, Period, Plane};
use crate::scene::visual::{Filter, MapObject, Sprite, Tile, TileLayer};
use crate::scene::{Build, NodeBuilder};

/// A Tiled map. Cheap to clone. [`Assets::map`] loads one, and adding it to a scene makes its nodes.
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
    loaded: Rc<Loaded>,
    filter: Option<Filter>,
}

struct Loaded {
    grid: Grid,
    background: Option<Color>,
    parallax_origin: Vec2,
    properties: Properties,
    layers: Vec<(tiled::Layer, Shown)>,
}

/// A layer's content, ready to be added.
enum Shown {
    Tiles(TileLayer),
    Objects(Vec<PlacedObject>),
    /// With whether it repeats on each axis.
    Image(Sprite, [bool; 2]),
    Nothing,
}

impl Assets {
    /// A Tiled map, as `.tmx` or `.tmj`, with its tilesets, templates and images.
    pub fn map(&mut self, name: &str) -> Result<Map, Error> {
        self.cached(name, |assets, name| {
            let file = assets.read(name)?;
            let map = tiled::parse(&file, &mut |from, named| assets.read_named(from, named))?;
            let tilesets = Tilesets::load(assets, map.tilesets, &map.grid)?;
            let layers = map.layers.into_iter().map(|mut layer| {
                let content = std::mem::replace(&mut layer.content, Content::Group);
                prepare(content, &layer.name, &tilesets, &file, assets).map(|shown| (layer, shown))
            });
            let (layers, parallax_origin) = (layers.collect::<Result<_, _>>()?, map.grid.flip(map.parallax_origin));
            let loaded = Loaded {
                grid: map.grid,
                background: map.background,
                parallax_origin,
                properties: map.properties,
                layers,
            };
            Ok(Map { loaded: Rc::new(loaded), filter: None })
        })
    }
}

fn prepare(
    content: Content,
    name: &str,
    tilesets: &Tilesets,
    file: &File,
    assets: &mut Assets,
) -> Result<Shown, Error> {
    let fault = |cause: String| file.fault(format!("at layer {name:?}: {cause}"));
    Ok(match content {
        Content::Tiles(chunks) => {
            let mut layer = TileLayer::on(tilesets.grid, tilesets.palette.clone());
            let mut cells = chunks.iter().flat_map(tiled::Chunk::filled).filter(|(_, bits)| bits & tiled::ID_BITS != 0);
            cells
                .try_for_each(|(cell, bits)| layer.set(cell, Some(Tile::from_bits(bits))))
                .map_err(|error| fault(error.to_string()))?;
            Shown::Tiles(layer)
        }
        Content::Objects(objects, top_down) => {
            let mut placed = objects
                .into_iter()
                .map(|object| PlacedObject::new(object, tilesets))
                .collect::<Result<Vec<_>, _>>()
                .map_err(fault)?;
            if top_down {
                placed.sort_by(|a, b| b.object.position.y.total_cmp(&a.object.position.y));
            }
            Shown::Objects(placed)
        }
        Content::Image(Some(picture), repeats) => {
            let whole = assets.cut_named(&file.name, &picture.source, Cutting::Areas(vec![None]), picture.key)?;
            Shown::Image(whole.sprite("0")?, repeats)
        }
        Content::Image(None, _) | Content::Group => Shown::Nothing,
    })
}

impl Map {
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
        let tiles = layers.iter().filter_map(|(layer, shown)| {
            let Shown::Tiles(tiles) = shown else { return None };
            let lineage = std::iter::successors(Some(layer), |layer| Some(&layers[layer.parent?].0));
            let (bounds, offset) = (tiles.area(), lineage.map(|layer| layer.offset).sum::<Vec2>());
            Some(Rect::centered(bounds.center() + offset * Vec2::new(1.0, -1.0), bounds.size()))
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
        let layers = self
            .loaded
            .layers
            .iter()
            .map(|(_, shown)| if let Shown::Objects(objects) = shown { &objects[..] } else { &[] });
        layers.flatten().map(|placed| &placed.object)
    }

    /// The first object of some name.
    pub fn object(&self, name: &str) -> Option<&MapObject> {
        self.objects().find(|object| object.name == name)
    }

    /// `origin` is the parallax origin in the space of the layer's parent.
    fn layer(&self, layer: &tiled::Layer, shown: &Shown, origin: Vec2) -> NodeBuilder {
        let (mut offset, mut repeats) = (layer.offset * Vec2::new(1.0, -1.0), [false; 2]);
        let node: NodeBuilder = match shown {
            Shown::Tiles(tiles) => tiles.clone().filter(self.filter.unwrap_or(tiles.filter)).into(),
            Shown::Objects(objects) => {
                Node::new().children(objects.iter().map(|placed| placed.node(self.filter.unwrap_or_default())))
            }
            Shown::Image(sprite, along) => {
                (offset.y, repeats) = (offset.y + self.size().y, *along);
                sprite.clone().filter(self.filter.unwrap_or_default()).anchor((0.0, 1.0))
            }
            Shown::Nothing => Node::new().into(),
        };
        let node = node.name(&layer.name).at(offset).visible(layer.visible).opacity(layer.opacity).color(layer.tint);
        let repeat = repeats.map(|repeats| if repeats { Period::Spread } else { Period::Never });
        let (node, plane) =
            (node.with(layer.properties.clone()), Plane { ratio: layer.parallax, repeat, origin: Some(origin) });
        if plane.repeats() || plane.ratio != Vec2::ONE { node.with(plane) } else { node }
    }
}

impl From<&Map> for NodeBuilder {
    fn from(map: &Map) -> Self {
        // The groups that are still being filled, each with its index and the parallax origin in its space.
        let mut open = vec![(None, map.loaded.parallax_origin, Node::new().with(map.loaded.properties.clone()))];
        let close_down_to = |open: &mut Vec<(Option<usize>, Vec2, Self)>, parent| {
            while let Some((.., done)) = open.pop_if(|(index, ..)| *index != parent) {
                open.last_mut()
                    .into_iter()
                    .zip([done])
                    .for_each(|((.., above), done)| *above = std::mem::take(above).child(done));
            }
        };
        for (index, (layer, shown)) in map.loaded.layers.iter().enumerate() {
            close_down_to(&mut open, layer.parent);
            let origin = open.last().map_or(Vec2::ZERO, |(_, origin, _)| *origin);
            open.push((Some(index), origin - layer.offset * Vec2::new(1.0, -1.0), map.layer(layer, shown, origin)));
        }
        close_down_to(&mut open, None);
        open.pop().map(|(.., top)| top).unwrap_or_default()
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

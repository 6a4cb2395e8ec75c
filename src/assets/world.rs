//! Several maps that lie beside each other.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use glam::Vec2;

use super::cache::Asset;
use super::map::Map;
use crate::base::asset_name::nearest;
use crate::base::error::Error;
use crate::base::geometry::Rect;
use crate::scene::tree::Node;
use crate::scene::visual::MapObject;
use crate::scene::{Build, NodeBuilder};

/// The levels of an LDtk project or a Tiled world. Cheap to clone. [`Assets::world`](crate::Assets::world) loads one.
///
/// Adding it to a scene makes a node for each [`WorldLevel`]. A large game adds only those that are near the player.
///
/// ```no_run
/// # use multiplane::*;
/// # fn set_up(cx: &mut Context) -> GameResult {
/// let world = cx.assets.world("caves.ldtk")?;
/// let entrance = world.level("Entrance")?;
/// cx.scene.add(entrance);
/// for next in world.neighbors(entrance) {
///     cx.scene.add(next);
/// }
/// # Ok(()) }
/// ```
#[derive(Clone)]
pub struct World {
    project: Rc<Project>,
    /// Which of the project's worlds it is.
    index: usize,
}

struct Project {
    path: PathBuf,
    worlds: Vec<String>,
    levels: Vec<WorldLevel>,
    /// By id: the place of an object's level, and its place among that one's objects.
    objects: HashMap<u32, (usize, [usize; 2])>,
}

/// A [`Map`], and its place in a [`World`]. Adding it to a scene makes the map's nodes there, under the level's name.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WorldLevel {
    /// In a Tiled world, that of its file, without the folder or the extension.
    pub name: String,
    /// Its bottom-left corner. The editor's y runs down, so most levels are below 0.
    pub position: Vec2,
    /// LDtk stacks levels, the greater above. It is the `z` of the level's node.
    pub depth: i32,
    /// What is in it.
    pub map: Map,
    pub(super) world: usize,
}

impl WorldLevel {
    /// What it covers of the world.
    pub fn bounds(&self) -> Rect {
        Rect::new(self.position, self.position + self.map.size())
    }
}

impl World {
    /// The first of some worlds.
    pub(super) fn new(path: PathBuf, worlds: Vec<String>, levels: Vec<WorldLevel>) -> Self {
        let mut objects = HashMap::new();
        for (index, level) in levels.iter().enumerate() {
            for (place, object) in level.map.placed_objects() {
                objects.entry(object.id).or_insert((index, place));
            }
        }
        Self { project: Rc::new(Project { path, worlds, levels, objects }), index: 0 }
    }

    /// Changes each of its maps, as with [`Map::filter`] or [`Map::mark`].
    #[must_use]
    pub fn change_maps(self, change: impl Fn(Map) -> Map) -> Self {
        let Project { path, worlds, levels, objects } = &*self.project;
        let levels =
            levels.iter().map(|level| WorldLevel { map: change(level.map.clone()), ..level.clone() }).collect();
        Self {
            project: Rc::new(Project { path: path.clone(), worlds: worlds.clone(), levels, objects: objects.clone() }),
            ..self
        }
    }

    /// In the order of the file.
    pub fn levels(&self) -> impl Iterator<Item = &WorldLevel> {
        self.project.levels.iter().filter(|level| level.world == self.index)
    }

    /// A level of any world of the project.
    ///
    /// # Errors
    /// [`Error::NoSuchName`], which suggests the nearest.
    pub fn level(&self, name: &str) -> Result<&WorldLevel, Error> {
        let levels = &self.project.levels;
        let lacks = || self.lacks("level", name, levels.iter().map(|level| &*level.name));
        levels.iter().find(|level| level.name == name).ok_or_else(lacks)
    }

    /// The topmost level at a point.
    pub fn level_at(&self, point: impl Into<Vec2>) -> Option<&WorldLevel> {
        let point = point.into();
        self.levels().filter(|level| level.bounds().contains(point)).max_by_key(|level| level.depth)
    }

    /// The other levels that touch or overlap one, at its depth or the next.
    pub fn neighbors<'a>(&'a self, level: &'a WorldLevel) -> impl Iterator<Item = &'a WorldLevel> {
        self.project.levels.iter().filter(move |other| {
            let is_near = other.world == level.world && other.depth.abs_diff(level.depth) <= 1;
            is_near
                && (&other.name, other.position) != (&level.name, level.position)
                && other.bounds().intersects(level.bounds().grow(0.5))
        })
    }

    /// The entity that a [reference](crate::Properties::get_object) leads to, in any level of an LDtk project. Tiled
    /// numbers the objects of each map by themselves, so there it is the first of that id.
    pub fn object(&self, id: u32) -> Option<(&WorldLevel, &MapObject)> {
        let &(level, place) = self.project.objects.get(&id)?;
        let level = &self.project.levels[level];
        Some((level, level.map.object_at(place)?))
    }

    /// The names of all the worlds of its LDtk project. This is at first the first.
    pub fn world_names(&self) -> impl Iterator<Item = &str> {
        self.project.worlds.iter().map(String::as_str)
    }

    /// Another of those.
    pub fn world(&self, name: &str) -> Result<Self, Error> {
        let index = self
            .world_names()
            .position(|other| other == name)
            .ok_or_else(|| self.lacks("world", name, self.world_names()))?;
        Ok(Self { index, ..self.clone() })
    }

    /// The first level of the whole project.
    pub(super) fn first_map(&self) -> Map {
        self.project.levels[0].map.clone()
    }

    fn lacks<'a>(&self, what: &'static str, name: &str, names: impl Iterator<Item = &'a str>) -> Error {
        Error::NoSuchName { path: self.project.path.clone(), what, name: name.into(), nearest: nearest(name, names) }
    }
}

impl From<&WorldLevel> for NodeBuilder {
    fn from(level: &WorldLevel) -> Self {
        Self::from(&level.map).name(&level.name).at(level.position).z(level.depth)
    }
}

impl From<&World> for NodeBuilder {
    fn from(world: &World) -> Self {
        Node::new().children(world.levels())
    }
}

impl From<World> for NodeBuilder {
    fn from(world: World) -> Self {
        (&world).into()
    }
}

impl Asset for World {
    fn is_shared(&self) -> bool {
        Rc::strong_count(&self.project) > 1
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "World({:?}, {} levels)", self.project.path, self.levels().count())
    }
}

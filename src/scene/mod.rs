//! What a game holds: the tree of nodes, their running actions, their colliders and the camera.

pub(crate) mod action;
pub(crate) mod collision;
#[cfg(feature = "physics")]
pub(crate) mod physics;
pub(crate) mod tree;
pub(crate) mod visual;

mod actions;
mod build;
mod camera;
mod cameras;
mod canvas;
mod colliders;
mod crowd;
mod drawn_colliders;
mod dump;
mod groups;
mod light;
mod mover;
mod names;
mod nav;
#[cfg(not(feature = "physics"))]
mod no_simulation;
mod parts;
mod playing;
pub mod rig_builder;
#[cfg(feature = "physics")]
mod simulation;
mod skeletons;
mod spaces;
mod stamps;
mod subview;
mod visuals;

use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

use glam::Vec2;

pub use actions::Timed;
pub use build::{Build, NodeBuilder};
pub use camera::Camera;
pub(crate) use camera::ScreenPlacement;
pub use canvas::Canvas;
pub use crowd::Agent;
pub use groups::{Effects, Mask};
pub use light::{Light, Lighting, Unlit};
pub use mover::Mover;
pub(crate) use mover::Tick;
pub use nav::{Flow, FlowField, NavGrid, NavPath};
pub(crate) use stamps::{Edit, Stamps};
pub use subview::View;
pub(crate) use visuals::CLOCK_PERIOD;

use crate::base::color::Color;
use crate::base::error::Error;
use crate::base::geometry::Rect;
use crate::base::report::Warnings;
use crate::base::type_map::TypeMap;
use crate::scene::action::Runner;
use crate::scene::collision::Collisions;
use crate::scene::tree::{HUD, NONE, Node, NodeId, Piece, ROOT, Tree};

/// A tree of nodes, and all that they are doing.
///
/// `scene[id]` is a [`Node`], to read or to write. A command on a node that has been removed does nothing.
/// Indexing one panics, and [`get`](Self::get) gives `None`.
///
/// ```
/// # use multiplane::prelude::*;
/// let mut scene = Scene::new((320.0, 480.0));
/// let arm = scene.add(Node::new().at((100.0, 300.0)));
/// let palm = scene.add_child(arm, Collider::circle(30.0).at((0.0, -260.0)));
/// scene[arm].rotation = -90.0;
/// assert_eq!(scene.world_position(palm), vec2(360.0, 300.0));
/// ```
pub struct Scene {
    /// What part of the world is in view.
    pub camera: Camera,
    /// What shows where nothing is drawn. Its alpha is ignored. Default black.
    pub background: Color,
    /// Gravity, and the scale of the bodies.
    #[cfg(feature = "physics")]
    pub physics: physics::Physics,
    size: Vec2,
    pub(crate) tree: Tree,
    pub(crate) actions: Runner,
    pub(crate) collisions: Collisions,
    pub(crate) warnings: Warnings,
    /// The first command of this frame that could not be carried out. The frame returns it.
    pub(crate) fault: Option<Error>,
    /// Where a transition has the scene on the screen.
    pub(crate) in_transition: ScreenPlacement,
    /// What later layers keep about the scene, such as the focus and the caches of drawing.
    pub(crate) state: TypeMap,
    /// The seconds of the root and of the HUD, for materials.
    pub(crate) clocks: [f64; 2],
    /// From the first call of `move_among` on.
    movers: Option<Box<mover::Movers>>,
    #[cfg(feature = "physics")]
    simulation: Option<Box<simulation::Simulation>>,
    names: names::Names,
    /// Of the nodes that have a label, those on which it waves, shakes or is being typed.
    #[cfg(feature = "text")]
    moving_labels: tree::Bits,
    /// The part of the window that nothing covers, in points of the screen, unless that is all of it.
    pub(crate) safe_area: Option<Rect>,
    /// The buffer of `retain`.
    doomed: Vec<NodeId>,
}

impl Scene {
    /// An empty scene of a design size. A running game's scene is [`Context::scene`](crate::Context::scene).
    pub fn new(size: impl Into<Vec2>) -> Self {
        let size = size.into();
        Self {
            camera: Camera::new(size),
            background: Color::BLACK,
            size,
            tree: Tree::new(),
            actions: Runner::default(),
            collisions: Collisions::default(),
            warnings: Warnings::default(),
            fault: None,
            in_transition: ScreenPlacement::WHOLE,
            state: TypeMap::default(),
            clocks: [0.0; 2],
            movers: None,
            #[cfg(feature = "physics")]
            physics: physics::Physics::default(),
            #[cfg(feature = "physics")]
            simulation: None,
            names: names::Names::default(),
            #[cfg(feature = "text")]
            moving_labels: tree::Bits::default(),
            safe_area: None,
            doomed: Vec::new(),
        }
    }

    /// The design size, in points.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// What part of the screen the window shows, in design points. It is the design size, unless the display's
    /// [`Fit`](crate::Fit) crops or expands that.
    pub fn screen_bounds(&self) -> Rect {
        Rect::centered(self.size / 2.0, self.camera.visible)
    }

    /// The part of the [`screen_bounds`](Self::screen_bounds) that is clear of a phone's notch, its system bars and its
    /// keyboard. [`Pinned`](crate::Pinned) keeps within it.
    pub fn safe_bounds(&self) -> Rect {
        let screen = self.screen_bounds();
        self.safe_area.map_or(screen, |safe| Rect { min: screen.clamp(safe.min), max: screen.clamp(safe.max) })
    }

    /// The node that [`add`](Self::add) adds to. Run timers on it, or pause it to pause the game.
    pub fn root(&self) -> NodeId {
        self.tree.id(ROOT)
    }

    /// A second root, whose children are drawn over everything, ignore the camera, and go on while the
    /// [`root`](Self::root) is paused.
    pub fn hud(&self) -> NodeId {
        self.tree.id(HUD)
    }

    /// How many nodes there are, the two roots aside.
    pub fn len(&self) -> usize {
        self.tree.len() - 2
    }

    /// Whether there are no nodes but the two roots.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the node is in this scene and has not been removed.
    pub fn contains(&self, id: NodeId) -> bool {
        self.tree.index(id).is_some()
    }

    /// The node, unless it has been removed.
    #[inline]
    pub fn get(&self, id: NodeId) -> Option<&Node> {
        Some(self.tree.node(self.tree.index(id)?))
    }

    /// The node, unless it has been removed.
    #[inline]
    pub fn get_mut(&mut self, id: NodeId) -> Option<&mut Node> {
        self.tree.get_mut(id)
    }

    #[inline(always)]
    #[track_caller]
    fn live(&self, id: NodeId) -> u32 {
        match self.tree.index(id) {
            Some(index) => index,
            None => missing(id.index, id.generation, id.scene, self.tree.id),
        }
    }

    /// Adds a node at the top level. It may be a part, a [`Node`], or either with more said of it; see [`Build`].
    pub fn add(&mut self, node: impl Into<NodeBuilder>) -> NodeId {
        node.into().add_to(self, ROOT)
    }

    /// Adds a node under another. If that one has been removed, so has the node that is returned.
    pub fn add_child(&mut self, parent: NodeId, node: impl Into<NodeBuilder>) -> NodeId {
        match self.tree.index(parent) {
            Some(parent) => node.into().add_to(self, parent),
            None => parent,
        }
    }

    /// Removes a node with its descendants, their parts and their actions. Returns whether it was there.
    /// A root stays, and loses its children and actions.
    pub fn remove(&mut self, id: NodeId) -> bool {
        let Some(index) = self.tree.index(id) else { return false };
        if index <= HUD {
            self.remove_children(id);
            self.stop_all(id);
        } else {
            self.tree.remove(index, |gone| self.actions.note_removed(gone));
            self.actions.stop_removed(&mut self.tree);
        }
        true
    }

    /// Removes a node's descendants.
    pub fn remove_children(&mut self, id: NodeId) {
        for child in self.children(id).collect::<Vec<_>>() {
            self.remove(child);
        }
    }

    /// Makes the scene as new: no nodes, no actions, nothing paused, and the camera, background and physics reset.
    /// Every old [`NodeId`] is dead afterwards, those of the roots included.
    pub fn clear(&mut self) {
        let (visible, safe_area) = (self.camera.visible, self.safe_area);
        *self = Self { warnings: std::mem::take(&mut self.warnings), fault: self.fault.take(), ..Self::new(self.size) };
        (self.camera.visible, self.safe_area) = (visible, safe_area);
    }

    /// Moves a node under another parent. Its fields are kept, so its place in the world changes.
    ///
    /// # Errors
    /// [`Error::Cycle`] if `parent` is the node or a descendant of it; and an error if the node is a root.
    pub fn reparent(&mut self, id: NodeId, parent: NodeId) -> Result<(), Error> {
        if let (Some(index), Some(parent)) = (self.tree.index(id), self.tree.index(parent)) {
            self.tree.reparent(index, parent)?;
            self.actions.refresh_rates(index, &self.tree);
        }
        Ok(())
    }

    /// The node's parent, unless it is a root or has been removed.
    pub fn parent(&self, id: NodeId) -> Option<NodeId> {
        let parent = self.tree.link(self.tree.index(id)?).parent;
        (parent != NONE).then(|| self.tree.id(parent))
    }

    /// The node's children, by `z` and then by arrival. That is from back to front, unless it has a
    /// [`YSort`](crate::YSort).
    pub fn children(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let pieces = self.tree.parts.store::<Piece>();
        let is_listed = move |&child: &u32| pieces.and_then(|pieces| pieces.get(child)).is_none_or(|it| it.is_listed);
        let children = self.tree.index(id).into_iter().flat_map(|index| self.tree.children(index));
        children.filter(is_listed).map(|child| self.tree.id(child))
    }

    /// The node's place in the draw order of its siblings.
    ///
    /// # Panics
    /// If the node has been removed.
    #[track_caller]
    pub fn z(&self, id: NodeId) -> i32 {
        self.tree.z(self.live(id))
    }

    /// Siblings draw in order of `z`, and those below 0 draw behind their parent. A node whose `z` changes goes in
    /// front of the others that have the new one.
    pub fn set_z(&mut self, id: NodeId, z: i32) {
        if let Some(index) = self.tree.index(id) {
            self.tree.set_z(index, z);
        }
    }

    /// Keeps the first failure of a command that has no way to return it.
    pub(crate) fn fail(&mut self, error: Error) {
        self.fault.get_or_insert(error);
    }
}

impl std::fmt::Debug for Scene {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Scene({} nodes)", self.len())
    }
}

/// Takes the handle in pieces, which go in registers: a whole `NodeId` would be stored even when this is not called.
#[cold]
#[track_caller]
fn missing(index: u32, generation: NonZeroU32, scene: u32, ours: u32) -> ! {
    let id = NodeId { index, generation, scene };
    panic!("{id:?} {}", if scene == ours { "has been removed from the scene" } else { "belongs to another scene" })
}

/// # Panics
/// If the node has been removed, or belongs to another scene.
impl Index<NodeId> for Scene {
    type Output = Node;

    #[inline(always)]
    #[track_caller]
    fn index(&self, id: NodeId) -> &Node {
        self.tree.node(self.live(id))
    }
}

/// # Panics
/// If the node has been removed, or belongs to another scene.
impl IndexMut<NodeId> for Scene {
    #[inline(always)]
    #[track_caller]
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        let scene = self.tree.id;
        match self.tree.get_mut(id) {
            Some(node) => node,
            None => missing(id.index, id.generation, id.scene, scene),
        }
    }
}

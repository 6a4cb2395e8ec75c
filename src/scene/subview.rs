//! Another view of the world, as a visual.

use glam::Vec2;

use super::{Camera, Canvas};
use crate::base::color::Color;
use crate::base::geometry::Rect;
use crate::draw::Painter;
use crate::scene::tree::{Hooks, Layers, NodeId, Part, Placement, Visual};

/// Shows the root through a camera of its own: a minimap, a mirror, or one half of a split screen.
///
/// It is placed, pinned, turned and masked like a sprite. It takes no pass of its own unless it is faded or has a
/// material or a gradient. A view shows no views. [`Scene::pick`](crate::Scene::pick) looks through it, and
/// [`Scene::world_through`](crate::Scene::world_through) converts a point of the screen.
///
/// ```
/// # use multiplane::{Layers, View, prelude::*};
/// # let mut scene = Scene::new((320.0, 180.0));
/// # let players = [scene.add(Node::new()), scene.add(Node::new())];
/// scene.camera.layers = Layers::NONE;
/// for (player, x) in players.into_iter().zip([80.0, 240.0]) {
///     scene.add_child(scene.hud(), View::new((160.0, 180.0)).follow(player).at((x, 90.0)));
/// }
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct View {
    /// What it looks at. Its screen is the view's rectangle.
    pub camera: Camera,
    /// What shows where nothing is drawn. It may be clear. Default the scene's.
    pub background: Option<Color>,
    pub(crate) canvas: Option<Canvas>,
}

impl View {
    /// One of some size in points. At first its bottom-left corner shows the origin of the world.
    pub fn new(size: impl Into<Vec2>) -> Self {
        Self { camera: Camera::new(size.into()), background: None, canvas: None }
    }

    /// One that shows nothing at its node, but redraws a canvas before each picture in which that node is visible.
    ///
    /// To itself, and to such views before it, the canvas shows the picture before.
    pub fn onto(canvas: &Canvas) -> Self {
        Self { canvas: Some(canvas.clone()), ..Self::new(canvas.size()) }
    }

    /// Width and height in points.
    pub fn size(&self) -> Vec2 {
        self.camera.screen_size()
    }

    /// Shows more or less of the world, around the same middle. The size of a view onto a canvas stays that canvas's.
    pub fn set_size(&mut self, size: impl Into<Vec2>) {
        if self.canvas.is_none() {
            self.camera.resize(size.into());
        }
    }

    setters!(background: Color);

    /// Sets the camera's [`follow`](Camera::follow) to start with.
    #[must_use]
    pub fn follow(mut self, node: NodeId) -> Self {
        self.camera.follow = Some(node);
        self
    }

    /// Sets the camera's [`zoom`](Camera::zoom) to start with.
    #[must_use]
    pub fn zoom(mut self, zoom: f32) -> Self {
        self.camera.zoom = zoom;
        self
    }

    /// Sets the camera's [`layers`](Camera::layers) to start with.
    #[must_use]
    pub fn layers(mut self, layers: Layers) -> Self {
        self.camera.layers = layers;
        self
    }
}

impl Part for View {
    fn __hooks() -> Hooks<Self> {
        Hooks::visual().also_modifier()
    }
}

impl Visual for View {
    fn bounds(&self, anchor: Vec2) -> Option<Rect> {
        self.canvas.is_none().then(|| Rect::new(-anchor * self.size(), (1.0 - anchor) * self.size()))
    }

    /// What it shows takes a walk of its own.
    fn draw(&self, _: &Placement, _: &mut Painter) {}
}

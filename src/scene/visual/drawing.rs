//! A list of things to draw.

use std::fmt;

use glam::{Affine2, Vec2};

use super::{Mesh, Shape, Sprite};
use crate::base::color::Color;
use crate::base::geometry::Rect;
use crate::draw::Image;
use crate::draw::{Painter, Vertex};
use crate::scene::tree::{Hooks, Part, Placement, Visual};

/// Sprites and shapes are placed by their middles.
const ANCHOR: Vec2 = Vec2::splat(0.5);

/// Shows a list of sprites, shapes and meshes, in the order that they were added. It is how a crate gives a node a look
/// of its own: a [system](crate::Context::add_system) fills one from that crate's part.
///
/// It is culled, picked, shaded and cached like any other visual. Clearing and filling one on every frame allocates
/// nothing, once it has been as long.
///
/// ```
/// # use multiplane::{Drawing, glam::Affine2, prelude::*};
/// let (mut hearts, heart) = (Drawing::new(), Shape::circle(6.0));
/// for life in 0..3 {
///     hearts.shape(&heart, Affine2::from_translation(vec2(16.0 * life as f32, 0.0)), Color::RED);
/// }
/// ```
#[derive(Clone, Default)]
pub struct Drawing {
    items: Vec<Item>,
    /// The buffers of meshes that have been cleared, the first of them last.
    spare: Vec<Vec<Vertex>>,
}

#[derive(Clone, Debug)]
struct Item {
    look: Look,
    transform: Affine2,
    tint: Color,
}

#[derive(Clone, Debug)]
enum Look {
    Sprite(Sprite),
    Shape(Shape),
    Mesh(Mesh),
}

impl Item {
    fn visual(&self) -> &dyn Visual {
        match &self.look {
            Look::Sprite(sprite) => sprite,
            Look::Shape(shape) => shape,
            Look::Mesh(mesh) => mesh,
        }
    }
}

impl Part for Drawing {
    fn __hooks() -> Hooks<Self> {
        Hooks::visual()
    }
}

impl Drawing {
    /// An empty one.
    pub fn new() -> Self {
        Self::default()
    }

    /// Empties the list.
    pub fn clear(&mut self) {
        for item in self.items.drain(..).rev() {
            if let Look::Mesh(mesh) = item.look {
                self.spare.push(mesh.vertices);
            }
        }
    }

    /// Adds a sprite, whose middle is at the origin of a space that `transform` puts in the node's.
    pub fn sprite(&mut self, sprite: &Sprite, transform: Affine2, tint: Color) {
        self.items.push(Item { look: Look::Sprite(sprite.clone()), transform, tint });
    }

    /// Adds a shape, in a space that `transform` puts in the node's.
    pub fn shape(&mut self, shape: &Shape, transform: Affine2, tint: Color) {
        self.items.push(Item { look: Look::Shape(shape.clone()), transform, tint });
    }

    /// Adds a mesh, with its vertices as they are now.
    pub fn mesh(&mut self, mesh: &Mesh, transform: Affine2, tint: Color) {
        let mesh = mesh.clone_with(self.spare.pop().unwrap_or_default());
        self.items.push(Item { look: Look::Mesh(mesh), transform, tint });
    }
}

impl Visual for Drawing {
    fn each_image(&self, visit: &mut dyn FnMut(&Image)) {
        self.items.iter().for_each(|item| item.visual().each_image(visit));
    }

    fn bounds(&self, _: Vec2) -> Option<Rect> {
        let each =
            self.items.iter().filter_map(|item| Some(item.visual().bounds(ANCHOR)?.transformed(&item.transform)));
        each.filter(|bounds| bounds.is_finite()).reduce(Rect::union)
    }

    fn covers(&self, _: Vec2, point: Vec2) -> bool {
        let covers = |item: &Item| item.visual().is_at(ANCHOR, item.transform.inverse().transform_point2(point));
        self.items.iter().any(|item| item.tint.a > 0.0 && covers(item))
    }

    fn reach(&self, _: Vec2) -> Option<Rect> {
        let of_item = |item: &Item| Some(item.visual().reach(ANCHOR)?.transformed(&item.transform));
        self.items
            .iter()
            .try_fold(Rect::default(), |all, item| Some(all.union(of_item(item).filter(|it| it.is_finite())?)))
    }

    fn draw(&self, at: &Placement, painter: &mut Painter) {
        for item in &self.items {
            let at = Placement {
                anchor: ANCHOR,
                to_pixels: at.to_pixels * item.transform,
                tint: at.tinted(item.tint),
                ..*at
            };
            if at.tint.w > 0.0 && at.to_pixels.is_finite() && !painter.is_full() {
                item.visual().draw(&at, painter);
            }
        }
    }
}

impl fmt::Debug for Drawing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Drawing").field(&self.items).finish()
    }
}

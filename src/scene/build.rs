//! Describing a node before it is added.

use std::any::Any;
use std::rc::Rc;

use glam::Vec2;

use super::Scene;
use crate::base::color::Color;
use crate::scene::action::Action;
use crate::scene::tree::{Node, NodeId, Part};
use crate::scene::visual::Sprite;

type Attach = Box<dyn FnOnce(&mut Scene, u32)>;

/// A node with its parts and children, not yet in a scene. A function that returns one is a prefab.
#[derive(Default)]
#[must_use = "a node shows only once it is added to a scene"]
pub struct NodeBuilder {
    node: Node,
    pub(super) z: i32,
    name: Option<Rc<str>>,
    /// Kept apart from the other parts, so that adding a plain sprite allocates nothing.
    sprite: Option<Sprite>,
    parts: Vec<Attach>,
    actions: Vec<Action>,
    children: Vec<NodeBuilder>,
}

impl NodeBuilder {
    pub(super) fn add_to(mut self, scene: &mut Scene, parent: u32) -> NodeId {
        let mut waiting = Vec::new();
        let top = self.add_alone(scene, parent, &mut waiting);
        while let Some((parent, mut child)) = waiting.pop() {
            child.add_alone(scene, parent, &mut waiting);
        }
        scene.tree.id(top)
    }

    fn add_alone(&mut self, scene: &mut Scene, parent: u32, waiting: &mut Vec<(u32, Self)>) -> u32 {
        let index = scene.tree.add(parent, self.node, self.z);
        if let Some(name) = self.name.take() {
            scene.give_name(index, name);
        }
        if let Some(sprite) = self.sprite.take() {
            scene.tree.insert_part(index, sprite);
        }
        self.parts.drain(..).for_each(|attach| attach(scene, index));
        self.actions.drain(..).for_each(|action| _ = scene.run(scene.tree.id(index), action));
        waiting.extend(self.children.drain(..).rev().map(|child| (index, child)));
        index
    }
}

// A builder may be nested too deep to drop by recursion.
impl Drop for NodeBuilder {
    fn drop(&mut self) {
        while let Some(mut child) = self.children.pop() {
            self.children.append(&mut child.children);
        }
    }
}

impl From<Node> for NodeBuilder {
    fn from(node: Node) -> Self {
        change(Self::default(), |builder| builder.node = node)
    }
}

impl<T: Part> From<T> for NodeBuilder {
    fn from(part: T) -> Self {
        Self::default().with(part)
    }
}

fn change(node: impl Into<NodeBuilder>, change: impl FnOnce(&mut NodeBuilder)) -> NodeBuilder {
    let mut builder = node.into();
    change(&mut builder);
    builder
}

/// Says more about a node that is to be added. Start from any [`Part`], or from [`Node::new`] for an empty one.
///
/// Every part has these methods, and on a value they come before a part's own `&self` methods of the same names.
///
/// ```
/// # use multiplane::prelude::*;
/// fn crate_at(position: Vec2) -> NodeBuilder {
///     Sprite::solid((32.0, 32.0)).at(position).color(Color::hex(0xb5793f)).with(Collider::rect((32.0, 32.0)))
/// }
///
/// let mut scene = Scene::new((320.0, 480.0));
/// scene.add(Node::new().name("stack").children((0..3).map(|i| crate_at(vec2(50.0, 32.0 * i as f32)))));
/// ```
pub trait Build: Into<NodeBuilder> {
    /// Sets [`Node::position`].
    fn at(self, position: impl Into<Vec2>) -> NodeBuilder {
        change(self, |builder| builder.node.position = position.into())
    }

    /// Sets [`Node::rotation`], in degrees clockwise.
    fn rotation(self, degrees: f32) -> NodeBuilder {
        change(self, |builder| builder.node.rotation = degrees)
    }

    /// Sets [`Node::scale`], the same on both axes.
    fn scale(self, scale: f32) -> NodeBuilder {
        self.scale_xy(Vec2::splat(scale))
    }

    /// Sets [`Node::scale`].
    fn scale_xy(self, scale: impl Into<Vec2>) -> NodeBuilder {
        change(self, |builder| builder.node.scale = scale.into())
    }

    /// Sets [`Node::skew`].
    fn skew(self, degrees: impl Into<Vec2>) -> NodeBuilder {
        change(self, |builder| builder.node.skew = degrees.into())
    }

    /// Sets [`Node::anchor`].
    fn anchor(self, anchor: impl Into<Vec2>) -> NodeBuilder {
        change(self, |builder| builder.node.anchor = anchor.into())
    }

    /// Sets [`Node::color`].
    fn color(self, color: Color) -> NodeBuilder {
        change(self, |builder| builder.node.color = color)
    }

    /// Sets [`Node::opacity`].
    fn opacity(self, opacity: f32) -> NodeBuilder {
        change(self, |builder| builder.node.opacity = opacity)
    }

    /// Sets [`Node::visible`].
    fn visible(self, visible: bool) -> NodeBuilder {
        change(self, |builder| builder.node.visible = visible)
    }

    /// Sets the draw order; see [`Scene::set_z`].
    fn z(self, z: i32) -> NodeBuilder {
        change(self, |builder| builder.z = z)
    }

    /// Gives a name, for [`Scene::find`].
    fn name(self, name: &str) -> NodeBuilder {
        change(self, |builder| builder.name = Some(name.into()))
    }

    /// Adds a part, in place of any of the same type.
    fn with<T: Part>(self, part: T) -> NodeBuilder {
        let mut part = Some(part);
        change(self, |builder| match (&mut part as &mut dyn Any).downcast_mut::<Option<Sprite>>() {
            Some(sprite) if builder.parts.is_empty() => builder.sprite = sprite.take(),
            _ => builder.parts.extend(
                part.map(|part| -> Attach { Box::new(|scene, index| _ = scene.tree.insert_part(index, part)) }),
            ),
        })
    }

    /// Starts an action as soon as the node is added.
    fn running(self, action: impl Into<Action>) -> NodeBuilder {
        let action = action.into();
        change(self, |builder| builder.actions.push(action))
    }

    /// Adds a child.
    fn child(self, child: impl Into<NodeBuilder>) -> NodeBuilder {
        self.children([child])
    }

    /// Adds children.
    fn children(self, children: impl IntoIterator<Item = impl Into<NodeBuilder>>) -> NodeBuilder {
        change(self, |builder| builder.children.extend(children.into_iter().map(Into::into)))
    }
}

impl<T: Into<NodeBuilder>> Build for T {}

impl std::fmt::Debug for NodeBuilder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("NodeBuilder").field("name", &self.name).field("node", &self.node).finish_non_exhaustive()
    }
}

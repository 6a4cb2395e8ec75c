//! The properties that actions read and write, and the record of what each action first found in them.

use std::collections::{HashSet, VecDeque};
use std::rc::Rc;

use glam::{DVec2, DVec3};

use super::Request;
use super::frames::SpriteImage;
use crate::scene::action::OpaqueCallback;
use crate::scene::tree::{Node, NodeId, Tree};
use crate::scene::visual::{Rig, Sprite, Track};

/// Whatever its type, a property's value is handled as a `DVec3`, with the components that it lacks at zero.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum NodeProperty {
    Position,
    Rotation,
    Scale,
    Skew,
    Color,
    Opacity,
    Visible,
    FlipX,
    FlipY,
}

/// What actions last meant a node's fields to be, before rounding. A value counts only while it still rounds to the
/// field, so a write by anything else takes over by itself.
#[derive(Clone, Copy, Default)]
pub(crate) struct PrecisePose {
    position: DVec2,
    rotation: f64,
}

#[inline(always)]
fn unrounded(precise: f64, field: f32) -> f64 {
    if precise as f32 == field { precise } else { field.into() }
}

impl PrecisePose {
    #[inline(always)]
    pub fn shift(&mut self, node: &mut Node, distance: DVec2) {
        // Nearly always nothing else has written the position, and one well-predicted test says so for both axes.
        let bits = bytemuck::cast::<_, u64>;
        if bits(self.position.as_vec2()) != bits(node.position) {
            self.rebase(node);
        }
        self.position += distance;
        node.position = self.position.as_vec2();
    }

    #[cold]
    fn rebase(&mut self, node: &Node) {
        self.position =
            DVec2::new(unrounded(self.position.x, node.position.x), unrounded(self.position.y, node.position.y));
    }
}

/// Writes one of the properties that need neither a precise value nor a part.
#[inline]
pub(crate) fn write_field(node: &mut Node, property: NodeProperty, value: DVec3) {
    let rounded = value.as_vec3();
    match property {
        NodeProperty::Scale => node.scale = rounded.truncate(),
        NodeProperty::Skew => node.skew = rounded.truncate(),
        NodeProperty::Color => {
            [node.color.r, node.color.g, node.color.b] = rounded.to_array().map(|c| c.clamp(0.0, 1.0))
        }
        NodeProperty::Opacity => node.opacity = rounded.x.clamp(0.0, 1.0),
        NodeProperty::Visible => node.visible = value.x != 0.0,
        NodeProperty::Position | NodeProperty::Rotation | NodeProperty::FlipX | NodeProperty::FlipY => {}
    }
}

/// All that playing an action can change.
pub(crate) struct PropertyAccess<'a> {
    pub tree: &'a mut Tree,
    /// By slot, with room for every node.
    pub precise: &'a mut [PrecisePose],
    pub requests: &'a mut VecDeque<Request>,
}

impl PropertyAccess<'_> {
    #[inline(always)]
    pub fn read(&self, index: u32, property: NodeProperty) -> DVec3 {
        let (node, precise) = (self.tree.node(index), &self.precise[index as usize]);
        let flag = |on: bool| DVec3::X * f64::from(u8::from(on));
        let sprite = || self.tree.parts.get::<Sprite>(index);
        match property {
            NodeProperty::Position => DVec3::new(
                unrounded(precise.position.x, node.position.x),
                unrounded(precise.position.y, node.position.y),
                0.0,
            ),
            NodeProperty::Rotation => DVec3::new(unrounded(precise.rotation, node.rotation), 0.0, 0.0),
            NodeProperty::Scale => node.scale.as_dvec2().extend(0.0),
            NodeProperty::Skew => node.skew.as_dvec2().extend(0.0),
            NodeProperty::Color => node.color.to_vec4().truncate().as_dvec3(),
            NodeProperty::Opacity => DVec3::new(node.opacity.into(), 0.0, 0.0),
            NodeProperty::Visible => flag(node.visible),
            NodeProperty::FlipX => flag(sprite().is_some_and(|sprite| sprite.flip_x)),
            NodeProperty::FlipY => flag(sprite().is_some_and(|sprite| sprite.flip_y)),
        }
    }

    #[inline(always)]
    pub fn write(&mut self, index: u32, property: NodeProperty, value: DVec3) {
        let (node, precise) = (self.tree.node_mut(index), &mut self.precise[index as usize]);
        let (rounded, on) = (value.as_vec3(), value.x != 0.0);
        match property {
            NodeProperty::Position => (precise.position, node.position) = (value.truncate(), rounded.truncate()),
            NodeProperty::Rotation => (precise.rotation, node.rotation) = (value.x, rounded.x),
            NodeProperty::FlipX | NodeProperty::FlipY => {
                if let Some(sprite) = self.tree.parts.store_mut::<Sprite>().get_mut(index) {
                    *if property == NodeProperty::FlipX { &mut sprite.flip_x } else { &mut sprite.flip_y } = on;
                }
            }
            _ => write_field(node, property, value),
        }
    }

    pub fn shift(&mut self, index: u32, distance: DVec2) {
        self.precise[index as usize].shift(self.tree.node_mut(index), distance);
    }

    /// Ends a move. Zero is the one place where rounding to `f32` does not hide the error of summing its steps.
    pub fn land(&mut self, index: u32) {
        let position = self.read(index, NodeProperty::Position);
        let near_zero = position.abs().cmplt(DVec3::splat(1e-9));
        self.write(index, NodeProperty::Position, DVec3::select(near_zero, DVec3::ZERO, position));
    }
}

pub(crate) enum InitialValue {
    SpriteImage(SpriteImage),
    Value(NodeProperty, DVec3),
    /// A tween, with the progress that it starts from.
    Tween(OpaqueCallback, f32),
    /// What a layer of a skeleton was playing.
    Layer(u8, Box<(Rig, Vec<Track>)>),
}

/// What one action found in each property when it first touched it. A seek puts these back.
#[derive(Default)]
pub(crate) struct InitialValues {
    /// The properties of the action's own node that are on the list, a bit each.
    own: u16,
    pub list: Vec<(NodeId, InitialValue)>,
    /// The rest of the list, by node and by property or address of the tween.
    #[expect(clippy::box_collection, reason = "most actions never have one, and their size is what a step costs")]
    others: Option<Box<HashSet<(NodeId, usize)>>>,
}

impl InitialValues {
    pub fn note(&mut self, node: NodeId, is_own: bool, value: InitialValue) {
        let key = match value {
            InitialValue::Value(property, _) => property as usize,
            InitialValue::SpriteImage(_) => u16::BITS as usize - 1,
            InitialValue::Tween(ref callback, _) => Rc::as_ptr(callback).addr(),
            InitialValue::Layer(layer, _) => return self.note_layer(node, layer, || value),
        };
        let new = if is_own && !matches!(value, InitialValue::Tween(..)) {
            let before = self.own;
            self.own |= 1 << key;
            self.own != before
        } else {
            self.others.get_or_insert_default().insert((node, key))
        };
        if new {
            self.list.push((node, value));
        }
    }

    /// The value is made only if it is the first.
    pub fn note_layer(&mut self, node: NodeId, layer: u8, value: impl FnOnce() -> InitialValue) {
        if self.others.get_or_insert_default().insert((node, usize::MAX - usize::from(layer))) {
            self.list.push((node, value()));
        }
    }

    pub fn clear(&mut self) {
        self.own = 0;
        self.list.clear();
        self.others.iter_mut().for_each(|others| others.clear());
    }
}

/// What a baked action found when it first wrote each thing, for a seek to put back.
#[derive(Default)]
pub(crate) struct Found {
    pub position: Option<DVec2>,
    pub rotation: Option<f64>,
    pub image: Option<SpriteImage>,
}

impl Found {
    pub fn into_values(self) -> impl Iterator<Item = InitialValue> {
        let position = self.position.map(|position| InitialValue::Value(NodeProperty::Position, position.extend(0.0)));
        let rotation = self.rotation.map(|rotation| InitialValue::Value(NodeProperty::Rotation, DVec3::X * rotation));
        [position, rotation, self.image.map(InitialValue::SpriteImage)].into_iter().flatten()
    }
}

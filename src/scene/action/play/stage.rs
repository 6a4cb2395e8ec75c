//! The properties that actions read and write, and the record of what each action first found in them.

use std::collections::{HashSet, VecDeque};
use std::rc::Rc;

use glam::{DVec2, DVec3};

use super::Cue;
use crate::draw::Image;
use crate::scene::action::Payload;
use crate::scene::action::spec::Showing;
use crate::scene::tree::{Node, NodeId, Tree};
use crate::scene::visual::Sprite;

/// Whatever its type, a property's value is handled as a `DVec3`, with the components that it lacks at zero.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Property {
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
pub(super) struct Exact {
    position: DVec2,
    rotation: f64,
}

#[inline(always)]
fn unrounded(exact: f64, field: f32) -> f64 {
    if exact as f32 == field { exact } else { field.into() }
}

impl Exact {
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

/// Writes one of the properties that need neither an exact value nor a part.
#[inline]
pub(super) fn write_plain(node: &mut Node, property: Property, value: DVec3) {
    let rounded = value.as_vec3();
    match property {
        Property::Scale => node.scale = rounded.truncate(),
        Property::Skew => node.skew = rounded.truncate(),
        Property::Color => [node.color.r, node.color.g, node.color.b] = rounded.to_array().map(|c| c.clamp(0.0, 1.0)),
        Property::Opacity => node.opacity = rounded.x.clamp(0.0, 1.0),
        Property::Visible => node.visible = value.x != 0.0,
        Property::Position | Property::Rotation | Property::FlipX | Property::FlipY => {}
    }
}

/// All that playing an action can change.
pub(super) struct Stage<'a> {
    pub tree: &'a mut Tree,
    /// By slot, with room for every node.
    pub exact: &'a mut [Exact],
    pub cues: &'a mut VecDeque<Cue>,
}

impl Stage<'_> {
    #[inline(always)]
    pub fn read(&self, index: u32, property: Property) -> DVec3 {
        let (node, exact) = (self.tree.node(index), &self.exact[index as usize]);
        let flag = |on: bool| DVec3::X * f64::from(u8::from(on));
        let sprite = || self.tree.parts.get::<Sprite>(index);
        match property {
            Property::Position => DVec3::new(
                unrounded(exact.position.x, node.position.x),
                unrounded(exact.position.y, node.position.y),
                0.0,
            ),
            Property::Rotation => DVec3::new(unrounded(exact.rotation, node.rotation), 0.0, 0.0),
            Property::Scale => node.scale.as_dvec2().extend(0.0),
            Property::Skew => node.skew.as_dvec2().extend(0.0),
            Property::Color => node.color.to_vec4().truncate().as_dvec3(),
            Property::Opacity => DVec3::new(node.opacity.into(), 0.0, 0.0),
            Property::Visible => flag(node.visible),
            Property::FlipX => flag(sprite().is_some_and(|sprite| sprite.flip_x)),
            Property::FlipY => flag(sprite().is_some_and(|sprite| sprite.flip_y)),
        }
    }

    #[inline(always)]
    pub fn write(&mut self, index: u32, property: Property, value: DVec3) {
        let (node, exact) = (self.tree.node_mut(index), &mut self.exact[index as usize]);
        let (rounded, on) = (value.as_vec3(), value.x != 0.0);
        match property {
            Property::Position => (exact.position, node.position) = (value.truncate(), rounded.truncate()),
            Property::Rotation => (exact.rotation, node.rotation) = (value.x, rounded.x),
            Property::FlipX | Property::FlipY => {
                if let Some(sprite) = self.tree.parts.store_mut::<Sprite>().get_mut(index) {
                    *if property == Property::FlipX { &mut sprite.flip_x } else { &mut sprite.flip_y } = on;
                }
            }
            _ => write_plain(node, property, value),
        }
    }

    pub fn picture(&self, index: u32) -> Picture {
        self.tree
            .parts
            .get::<Sprite>(index)
            .map_or_else(Picture::default, |sprite| Picture(sprite.image.clone(), sprite.size))
    }

    pub fn set_picture(&mut self, index: u32, picture: Picture) {
        if let Some((_, sprite)) = self.tree.node_and_part_mut::<Sprite>(index) {
            Picture(sprite.image, sprite.size) = picture;
        }
    }

    pub fn show(&mut self, index: u32, step: &Showing, forward: bool) {
        let picture = match (step, forward) {
            (Showing::Frame(image), _) => Some(Picture(Some(image.clone()), image.size())),
            (Showing::Keep, true) | (Showing::Restore, false) => {
                let picture = self.picture(index);
                self.tree.parts.store_mut().insert(index, picture);
                None
            }
            _ => self.tree.parts.get::<Picture>(index).cloned(),
        };
        picture.into_iter().for_each(|picture| self.set_picture(index, picture));
    }

    pub fn shift(&mut self, index: u32, distance: DVec2) {
        self.exact[index as usize].shift(self.tree.node_mut(index), distance);
    }

    /// Ends a move. Zero is the one place where rounding to `f32` does not hide the error of summing its steps.
    pub fn land(&mut self, index: u32) {
        let position = self.read(index, Property::Position);
        let near_zero = position.abs().cmplt(DVec3::splat(1e-9));
        self.write(index, Property::Position, DVec3::select(near_zero, DVec3::ZERO, position));
    }
}

/// What an animation changes of a sprite. As a part, it is what one has set aside.
#[derive(Clone, Default)]
pub(super) struct Picture(Option<Image>, glam::Vec2);

pub(super) enum Finding {
    Picture(Picture),
    Value(Property, DVec3),
    /// A tween, with the progress that it starts from.
    Tween(Payload, f32),
}

/// What one action found in each property when it first touched it. A seek puts these back.
#[derive(Default)]
pub(super) struct Findings {
    /// The properties of the action's own node that are on the list, a bit each.
    own: u16,
    pub list: Vec<(NodeId, Finding)>,
    /// The rest of the list, by node and by property or address of the tween.
    #[expect(clippy::box_collection, reason = "most actions never have one, and their size is what a step costs")]
    others: Option<Box<HashSet<(NodeId, usize)>>>,
}

impl Findings {
    pub fn note(&mut self, node: NodeId, is_own: bool, finding: Finding) {
        let key = match finding {
            Finding::Value(property, _) => property as usize,
            Finding::Picture(_) => u16::BITS as usize - 1,
            Finding::Tween(ref payload, _) => Rc::as_ptr(payload).addr(),
        };
        let new = if is_own && !matches!(finding, Finding::Tween(..)) {
            let before = self.own;
            self.own |= 1 << key;
            self.own != before
        } else {
            self.others.get_or_insert_default().insert((node, key))
        };
        if new {
            self.list.push((node, finding));
        }
    }

    pub fn clear(&mut self) {
        self.own = 0;
        self.list.clear();
        self.others.iter_mut().for_each(|others| others.clear());
    }
}

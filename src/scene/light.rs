//! Lights, and what they shine on.

use crate::base::color::Color;
use crate::draw::{Filter, Image};
use crate::scene::collision::Group;
use crate::scene::tree::{Hooks, Part};

/// Multiplies a node and its descendants by an ambient colour, plus every [`Light`] whose nearest `Lighting` this is, up
/// to 4 in all. [`Unlit`] subtrees and additive pictures are left alone, in their place in the order.
///
/// It takes one pass and one draw call for any number of lights, and another pass if there are normal maps.
///
/// ```
/// # use multiplane::{Light, Lighting, prelude::*};
/// # let mut scene = Scene::new((320.0, 180.0));
/// const WALL: Group = Group::new(0);
/// let level = scene.add(Lighting::ambient(Color::hex(0x202840)));
/// scene.add_child(level, Light::point(200.0).shadows(WALL).color(Color::hex(0xffc933)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lighting {
    /// The light where no other reaches. Its alpha is ignored.
    pub ambient: Color,
    /// With `Nearest` the light is in blocks of one point, to match pixel art. Otherwise it is smooth, even in pixel-art
    /// mode.
    pub filter: Filter,
}

impl Lighting {
    /// With this much light everywhere.
    pub fn ambient(ambient: Color) -> Self {
        Self { ambient, filter: Filter::Linear }
    }

    setters!(filter: Filter);
}

impl Part for Lighting {
    fn __hooks() -> Hooks<Self> {
        Hooks::<Self>::modifier().describe(|_| "Lighting".into())
    }
}

/// Keeps a node and its descendants out of the [`Lighting`] above them, as for a flame or a sign.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Unlit;

impl Part for Unlit {
    fn __hooks() -> Hooks<Self> {
        Hooks::<Self>::modifier().within_reach().describe(|_| "Unlit".into())
    }
}

/// Shines on the subtree of the nearest [`Lighting`] at or above its node.
///
/// It has the node's tint and opacity, and moves, turns and scales with it. The node may show something as well.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// How many points it reaches. A sun's is infinite.
    pub radius: f32,
    /// Multiplies its colour. Default 1.
    pub intensity: f32,
    /// How far it is in front of the scene, which only normal maps show. A point light's is at first half its radius.
    /// A sun's is its rise over 100 points, and at first 100.
    pub height: f32,
    /// The degrees that a point light spreads over, around its node's [`forward`](crate::Node::forward). The outer
    /// quarter fades. Default 360.
    pub cone: f32,
    /// It multiplies a point light, over the square that its radius spans.
    pub image: Option<Image>,
    /// The enabled colliders that cast shadows, visible or not. A shadow starts at the far side, so its caster is lit.
    /// One that holds the light casts nothing. Default [`Group::NONE`].
    pub shadows: Group,
    /// The degrees, up to 90, over which the edge of a shadow fades. Default 0.
    pub softness: f32,
}

impl Light {
    /// One that falls off as (1 − d²/r²)², at a distance d within its radius r.
    pub fn point(radius: f32) -> Self {
        Self {
            radius,
            intensity: 1.0,
            height: radius / 2.0,
            cone: 360.0,
            image: None,
            shadows: Group::NONE,
            softness: 0.0,
        }
    }

    /// One that is the same everywhere, and shines along its node's [`forward`](crate::Node::forward).
    pub fn sun() -> Self {
        Self { height: 100.0, ..Self::point(f32::INFINITY) }
    }

    setters!(intensity: f32, height: f32, cone: f32, image: Image, shadows: Group, softness: f32);
}

impl Part for Light {
    fn __hooks() -> Hooks<Self> {
        Hooks::<Self>::modifier().describe(|light| format!("Light(radius {})", light.radius))
    }
}

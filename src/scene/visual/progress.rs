//! A picture of which only a share shows.

use glam::Vec2;

use super::Sprite;
use crate::base::geometry::Rect;
use crate::scene::tree::Part;

/// Shows a share of a sprite without squeezing it: a health bar, or the clock face of a cooldown.
///
/// ```
/// # use multiplane::{Wipe, prelude::*};
/// let mut scene = Scene::new((320.0, 480.0));
/// let bar = scene.add(Progress::new(Sprite::solid((100.0, 8.0)), Wipe::Right));
/// scene.part_mut::<Progress>(bar).unwrap().value = 0.25;
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The whole picture.
    pub sprite: Sprite,
    /// The way that it fills.
    pub wipe: Wipe,
    /// The share that shows, from 0 to 1. Default 1.
    pub value: f32,
}

/// The way that a [`Progress`] fills as its value rises.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wipe {
    /// From the left edge.
    Right,
    /// From the right edge.
    Left,
    /// From the bottom edge.
    Up,
    /// From the top edge.
    Down,
    /// Round the middle, from twelve o'clock.
    Clockwise,
    /// Round the middle the other way, from twelve o'clock.
    Anticlockwise,
}

impl Part for Progress {}

impl Progress {
    /// One that is full.
    pub fn new(sprite: Sprite, wipe: Wipe) -> Self {
        Self { sprite, wipe, value: 1.0 }
    }

    setters!(value: f32);

    pub(crate) fn bounds(&self, anchor: Vec2) -> Rect {
        self.sprite.bounds(anchor)
    }
}

//! A picture of which only a share shows.

use glam::{Vec2, Vec4};

use super::Sprite;
use crate::base::geometry::{Rect, sin_cos};
use crate::draw::{Image, Painter, Quad};
use crate::scene::tree::{Hooks, Part, Placement, Visual};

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

impl Part for Progress {
    fn __hooks() -> Hooks<Self> {
        Hooks::<Self>::visual().hash(|progress, hash| {
            hash.debug(&(progress.wipe, progress.value));
            progress.sprite.hash(hash);
        })
    }
}

impl Progress {
    /// One that is full.
    pub fn new(sprite: Sprite, wipe: Wipe) -> Self {
        Self { sprite, wipe, value: 1.0 }
    }

    setters!(value: f32);
}

impl Visual for Progress {
    fn each_image(&self, visit: &mut dyn FnMut(&Image)) {
        self.sprite.each_image(visit);
    }

    fn bounds(&self, anchor: Vec2) -> Option<Rect> {
        Some(self.sprite.area(anchor))
    }

    fn reach(&self, anchor: Vec2) -> Option<Rect> {
        self.bounds(anchor)
    }

    fn draw(&self, at: &Placement, painter: &mut Painter) {
        let (sprite, quad) = (&self.sprite, at.quad(self.sprite.size));
        if self.value >= 1.0 {
            return sprite.paint(quad, at.tint, painter);
        } else if !(self.value > 0.0 && painter.sees(quad)) {
            return;
        }
        let quad = quad.flipped([sprite.flip_x, sprite.flip_y]);
        match self.rectangle() {
            Some(part) => painter.part(quad, sprite.pixels(painter.builtin), part, sprite.style(at.tint)),
            None => self.draw_sector(quad, at, painter),
        }
    }
}

impl Progress {
    /// Two corners of what shows, as shares of the picture from its top-left, if that is a rectangle and not nothing.
    #[inline(always)]
    pub(crate) fn rectangle(&self) -> Option<Vec4> {
        let value = Some(self.value).filter(|&value| value > 0.0)?.min(1.0);
        Some(match self.wipe {
            Wipe::Right => Vec4::new(0.0, 0.0, value, 1.0),
            Wipe::Left => Vec4::new(1.0 - value, 0.0, 1.0, 1.0),
            Wipe::Down => Vec4::new(0.0, 0.0, 1.0, value),
            Wipe::Up => Vec4::new(0.0, 1.0 - value, 1.0, 1.0),
            Wipe::Clockwise | Wipe::Anticlockwise => return None,
        })
    }

    fn draw_sector(&self, quad: Quad, at: &Placement, painter: &mut Painter) {
        let (pixels, style) = (self.sprite.pixels(painter.builtin), self.sprite.style(at.tint));
        let mirror = Vec2::new(if self.wipe == Wipe::Clockwise { 1.0 } else { -1.0 }, 1.0);
        sector(self.value, |corners, halved| {
            painter.piece(quad, pixels, corners.map(|corner| 0.5 + corner * mirror / 2.0), halved, style);
        });
    }
}

/// Covers a share of the square from -1 to 1, clockwise from the top with y down. An instance can only be an upright
/// rectangle of its picture or half of one, so those are the pieces: each two opposite corners, and whether it is only
/// the half at the first.
fn sector(share: f32, mut piece: impl FnMut([Vec2; 2], bool)) {
    let mut start = Vec2::NEG_Y;
    for quarter in 0..(share * 4.0).ceil() as u32 {
        let (degrees, end) = (share * 360.0 - quarter as f32 * 90.0, start.perp());
        let (sin, cos) = sin_cos(degrees);
        // The place on the edge of the square that the sector has reached.
        let (along, aside) = (start * (cos / sin).clamp(0.0, 1.0), end * (sin / cos).clamp(0.0, 1.0));
        if degrees >= 90.0 {
            piece([Vec2::ZERO, start + end], false);
        } else if degrees <= 45.0 {
            piece([start, aside], true);
        } else {
            piece([along, start + end], false);
            piece([along, end], true);
        }
        start = end;
    }
}

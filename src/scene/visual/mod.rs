//! The parts that give a node something to show. Each implements [`Visual`](super::tree::Visual), and draws itself.

mod animation;
mod object;
mod panel;
mod particles;
mod progress;
mod shape;
mod sprite;
#[cfg(test)]
mod tests;
#[cfg(feature = "text")]
mod text;
mod tiles;

pub use animation::{Animation, AnimationFrame};
use glam::Vec2;
pub use object::{MapObject, ObjectShape};
pub use panel::Panel;
pub use particles::{Emitter, Orbit, Space, Spread};
pub use progress::{Progress, Wipe};
pub use shape::Shape;
pub use sprite::Sprite;

pub use crate::draw::Filter;
#[cfg(feature = "text")]
pub use text::{Align, Font, Label};
pub(crate) use tiles::Palette;
pub use tiles::{Tile, TileInfo, TileLayer};

use crate::base::geometry::Rect;

/// The rectangle of some size whose anchor is at the origin.
fn anchored(size: Vec2, anchor: Vec2) -> Rect {
    Rect::new(-anchor * size, (1.0 - anchor) * size)
}

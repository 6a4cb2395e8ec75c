//! The parts that give a node something to show. Each implements [`Visual`](super::tree::Visual), and draws itself.

mod animation;
mod drawing;
mod mesh;
mod object;
mod panel;
mod particles;
mod progress;
mod rope;
mod shape;
mod skeleton;
mod sprite;
#[cfg(test)]
mod tests;
#[cfg(feature = "text")]
mod text;
mod tiles;
mod trail;

pub use animation::{Animation, AnimationFrame};
pub use drawing::Drawing;
use glam::{Vec2, Vec3};
pub use mesh::Mesh;
pub(crate) use object::{Entity, TileShapes};
pub use object::{MapObject, ObjectShape};
pub use panel::Panel;
pub use particles::{Emitter, Orbit, Space, Spread};
pub use progress::{Progress, Wipe};
pub use rope::Rope;
pub(crate) use shape::Capsule;
pub use shape::Shape;
#[cfg(feature = "internals")]
pub use skeleton::SlotReport;
pub(crate) use skeleton::{Driver, Moment, Side, Steering, Stretch, Track};
pub use skeleton::{Rig, Skeleton};
pub use sprite::Sprite;
pub use trail::Trail;

pub use crate::draw::Filter;
#[cfg(feature = "text")]
pub(crate) use text::Marks;
#[cfg(feature = "text")]
pub use text::{Align, Font, Label, Markup, TextStyles};
pub(crate) use tiles::{Finish, Palette, Portion, Revision, said_to_be_solid};
pub use tiles::{Tile, TileInfo, TileLayer};

use crate::base::geometry::Rect;

/// The rectangle of some size whose anchor is at the origin.
pub(crate) fn anchored(size: Vec2, anchor: Vec2) -> Rect {
    Rect::new(-anchor * size, (1.0 - anchor) * size)
}

/// The rectangle around some points, if there are any.
fn around(points: impl Iterator<Item = Vec2>) -> Option<Rect> {
    points.map(|point| Rect::new(point, point)).reduce(Rect::union)
}

/// Whether a point is within some distance of the line between two others.
fn is_near(point: Vec2, [from, to]: [Vec2; 2], reach: f32) -> bool {
    let (way, to_point) = (to - from, point - from);
    to_point.distance(way * (to_point.dot(way) / way.length_squared()).clamp(0.0, 1.0)) <= reach
}

/// Whether a point is in any of some triangles, whose corners are given by their places in a list.
fn is_in_triangles(point: Vec2, triangles: &[[u32; 3]], corner: impl Fn(usize) -> Vec2) -> bool {
    triangles.iter().any(|corners| {
        let [a, b, c] = corners.map(|at| corner(at as usize) - point);
        let sides = Vec3::new(a.perp_dot(b), b.perp_dot(c), c.perp_dot(a));
        sides != Vec3::ZERO && (sides.cmpge(Vec3::ZERO).all() || sides.cmple(Vec3::ZERO).all())
    })
}

//! The parts that give a node something to show.

mod animation;
mod object;
mod panel;
mod particles;
mod progress;
mod shape;
mod sprite;
#[cfg(feature = "text")]
mod text;
mod tiles;

use std::any::TypeId;

pub use animation::{Animation, AnimationFrame};
use glam::Vec2;
pub use object::{MapObject, ObjectShape};
pub use panel::Panel;
pub use particles::{Emitter, Orbit, Space, Spread};
pub use progress::{Progress, Wipe};
pub(crate) use shape::Figure;
pub use shape::Shape;
pub use sprite::Sprite;

pub use crate::draw::Filter;
#[cfg(feature = "text")]
pub use text::{Align, Font, Label};
#[cfg(feature = "text")]
pub(crate) use text::{GlyphImage, Raster};
pub(crate) use tiles::Palette;
pub use tiles::{Tile, TileInfo, TileLayer};

use crate::base::geometry::Rect;
use crate::scene::tree::Parts;

macro_rules! visuals {
    ($($(#[$only:meta])* $name:ident),*) => {
        /// Which visual a node has, unless that is a sprite. It saves looking in the store of each.
        #[derive(Clone, Copy, PartialEq)]
        pub(crate) enum Kind { $($(#[$only])* $name),* }

        /// What a node shows.
        #[derive(Clone, Copy)]
        pub(crate) enum Visual<'a> { Sprite(&'a Sprite), $($(#[$only])* $name(&'a $name)),* }

        impl<'a> Visual<'a> {
            pub fn of(parts: &'a Parts, index: u32) -> Option<Self> {
                match parts.get::<Kind>(index) {
                    None => parts.get(index).map(Self::Sprite),
                    $($(#[$only])* Some(Kind::$name) => parts.get(index).map(Self::$name),)*
                }
            }

            pub fn name(self) -> &'static str {
                match self { Self::Sprite(_) => "Sprite", $($(#[$only])* Self::$name(_) => stringify!($name)),* }
            }

            /// What it covers of its node's space, if that is anything definite.
            pub fn bounds(self, anchor: Vec2) -> Option<Rect> {
                match self {
                    Self::Sprite(sprite) => Some(sprite.bounds(anchor)),
                    $($(#[$only])* Self::$name(visual) => visual.bounds(anchor).into(),)*
                }
            }
        }

        /// Call before a node is given a part. If that is a visual, this takes away any of another type.
        pub(crate) fn make_way<T: 'static>(parts: &mut Parts, index: u32) {
            let kinds = [$($(#[$only])* (TypeId::of::<$name>(), Kind::$name)),*];
            let new = kinds.into_iter().find(|&(id, _)| id == TypeId::of::<T>()).map(|(_, kind)| kind);
            if new.is_none() && TypeId::of::<T>() != TypeId::of::<Sprite>() {
                return;
            }
            let store = parts.store_mut::<Kind>();
            match if let Some(new) = new { store.insert(index, new) } else { store.remove(index) } {
                old if old == new => {}
                None => _ = parts.store_mut::<Sprite>().remove(index),
                $($(#[$only])* Some(Kind::$name) => _ = parts.store_mut::<$name>().remove(index),)*
            }
        }
    };
}
visuals!(
    Shape,
    Panel,
    Progress,
    Emitter,
    TileLayer,
    #[cfg(feature = "text")]
    Label
);

impl Visual<'_> {
    /// Whether it shows anything at a point of its node's space. A picture counts all over, clear or not.
    pub fn covers(self, anchor: Vec2, point: Vec2) -> bool {
        self.bounds(anchor).is_some_and(|bounds| bounds.contains(point))
            && match self {
                Self::Shape(shape) => shape.covers(anchor, point),
                Self::TileLayer(layer) => layer.get(layer.cell_at(point)).is_some(),
                _ => true,
            }
    }
}

/// The rectangle of some size whose anchor is at the origin.
fn anchored(size: Vec2, anchor: Vec2) -> Rect {
    Rect::new(-anchor * size, (1.0 - anchor) * size)
}

//! A picture that stretches in the middle.

use glam::Vec2;

use super::Sprite;
use crate::base::geometry::Rect;
use crate::scene::tree::Part;

/// A nine-slice sprite: its corners keep their size, while its edges and middle stretch to fill a rectangle.
///
/// [`Atlas::panel`](crate::Atlas::panel) makes one from a frame whose file gives the borders.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Panel {
    /// The picture, with its blending, filter and flips.
    pub sprite: Sprite,
    /// Width and height in points. Where there is no room for both borders, they shrink.
    pub size: Vec2,
    /// In points: left, right, top and bottom.
    pub borders: [f32; 4],
}

impl Part for Panel {}

impl Panel {
    /// A panel with the same border on every side.
    pub fn new(sprite: Sprite, border: f32, size: impl Into<Vec2>) -> Self {
        Self { sprite, size: size.into(), borders: [border; 4] }
    }

    setters!(borders: [f32; 4]);

    pub(crate) fn bounds(&self, anchor: Vec2) -> Rect {
        super::anchored(self.size, anchor)
    }
}

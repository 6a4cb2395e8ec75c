//! A picture that stretches in the middle.

use glam::{DVec2, Vec2};

use super::Sprite;
use crate::base::geometry::Rect;
use crate::draw::Image;
use crate::draw::{Painter, SeamlessQuad};
use crate::scene::tree::{Hooks, Part, Placement, Visual};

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

impl Part for Panel {
    fn __hooks() -> Hooks<Self> {
        Hooks::<Self>::visual().hash(|panel, hash| {
            hash.debug(&(panel.size, panel.borders));
            panel.sprite.hash(hash);
        })
    }
}

impl Panel {
    /// A panel with the same border on every side.
    pub fn new(sprite: Sprite, border: f32, size: impl Into<Vec2>) -> Self {
        Self { sprite, size: size.into(), borders: [border; 4] }
    }

    setters!(borders: [f32; 4]);

    /// The four lines that cut an area each way, as shares of it. `middle` is the least that lies between the borders.
    fn cuts(&self, size: Vec2, middle: f64) -> [DVec2; 4] {
        let [left, right, top, bottom] = self.borders.map(|border| f64::from(border.max(0.0)));
        let near = DVec2::new(left, top);
        let far = DVec2::new(right, bottom);
        let size = size.as_dvec2().max(near + far + middle);
        [DVec2::ZERO, near / size, 1.0 - far / size, DVec2::ONE]
    }
}

impl Visual for Panel {
    fn each_image(&self, visit: &mut dyn FnMut(&Image)) {
        self.sprite.each_image(visit);
    }

    fn bounds(&self, anchor: Vec2) -> Option<Rect> {
        Some(super::anchored(self.size, anchor))
    }

    fn reach(&self, anchor: Vec2) -> Option<Rect> {
        self.bounds(anchor)
    }

    fn draw(&self, at: &Placement, painter: &mut Painter) {
        let quad = at.quad(self.size);
        if !painter.sees(quad) {
            return;
        }
        let sprite = &self.sprite;
        let whole = SeamlessQuad::of(quad).flipped([sprite.flip_x, sprite.flip_y]);
        let natural = sprite.image.as_ref().map_or(sprite.size, |image| image.size());
        let source = self.cuts(natural, 0.01);
        let target = self.cuts(self.size.abs(), 0.0);
        for (column, row) in (0..9).map(|at| (at % 3, at / 3)) {
            let corners = |cuts: [DVec2; 4]| [0, 1].map(|next| DVec2::new(cuts[column + next].x, cuts[row + next].y));
            let [from, to] = corners(target);
            if from.cmplt(to).all() {
                painter.crop(
                    whole.between(from, to),
                    sprite.pixels(painter.builtin),
                    corners(source),
                    sprite.style(at.tint),
                );
            }
        }
    }
}

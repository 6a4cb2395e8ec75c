//! Draws every kind of visual.

#[cfg(feature = "text")]
mod label;
mod particles;
mod shape;
mod slices;
mod tiles;

use glam::{Affine2, Vec2, Vec4};

use super::{Painter, Quad, Tessellator};
use crate::scene::visual::Visual;

/// Buffers, kept between frames.
#[derive(Default)]
pub(crate) struct Visuals {
    outline: Tessellator,
    cells: Vec<(glam::IVec2, crate::scene::visual::Tile)>,
}

impl Visuals {
    /// `places` take the node's space, and the world, to pixels. `tint` has straight alpha.
    pub fn draw(&mut self, visual: Visual, anchor: Vec2, places: [Affine2; 2], tint: Vec4, painter: &mut Painter) {
        let place = places[0];
        if !(place.is_finite() && anchor.is_finite()) || painter.is_full() {
            return;
        }
        let quad = |size| Quad::of(size, anchor, place.matrix2, place.translation);
        match visual {
            Visual::Sprite(sprite) => sprite.paint(quad(sprite.size), tint, painter),
            Visual::Shape(shape) => shape::draw(shape, anchor, &place, tint, &mut self.outline, painter),
            Visual::Panel(panel) => slices::panel(panel, quad(panel.size), tint, painter),
            Visual::Progress(progress) => slices::progress(progress, quad(progress.sprite.size), tint, painter),
            Visual::Emitter(emitter) => particles::draw(emitter, places, tint, painter),
            Visual::TileLayer(layer) => tiles::draw(layer, &place, tint, &mut self.cells, painter),
            #[cfg(feature = "text")]
            Visual::Label(label) => label::draw(label, anchor, &place, tint, painter),
        }
    }
}

/// Pixels to a point, along the axis that has more.
fn zoom(place: &Affine2) -> f32 {
    place.matrix2.x_axis.length().max(place.matrix2.y_axis.length())
}

fn tinted(color: crate::base::color::Color, tint: Vec4) -> Vec4 {
    color.to_vec4().clamp(Vec4::ZERO, Vec4::ONE) * tint
}

//! An image that is drawn on.

use std::fmt;

use glam::{Vec2, Vec4};

use super::NodeBuilder;
use super::stamps::{self, Stamps};
use crate::base::color::Color;
use crate::base::error::Error;
use crate::draw::{CanvasState, Image};

const MOST_PIXELS_A_SIDE: f32 = 4096.0;

/// An [`Image`] that is drawn on, and keeps what is drawn: stains, tracks, fog of war, a drawing of the player's. A
/// clone is another handle to the same canvas.
///
/// It lives in the atlas, so it shares a draw call with other images and can be a tile, a particle or a parameter. It
/// outlives a lost device. A game cannot read its pixels, so drawing still cannot change what happens.
///
/// ```
/// # use multiplane::{Canvas, prelude::*};
/// # let mut scene = Scene::new((320.0, 180.0));
/// let stains = Canvas::new((320.0, 180.0))?;
/// scene.add(Sprite::new(stains.image()).anchor((0.0, 0.0)));
/// stains.stamp(Shape::circle(8.0).at((40.0, 60.0)).color(Color::RED));
/// stains.stamp(Shape::circle(4.0).blend(Blend::Erase).at((40.0, 60.0)));
/// # Ok::<(), GameError>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Canvas {
    image: Image,
}

impl Canvas {
    /// A clear one of some size in points, with a pixel to each.
    ///
    /// # Errors
    /// As for [`with_density`](Self::with_density).
    pub fn new(size: impl Into<Vec2>) -> Result<Self, Error> {
        Self::with_density(size, 1.0)
    }

    /// A clear canvas of some size in points, with `density` pixels to each. Its size is rounded up to whole pixels.
    ///
    /// # Errors
    /// [`Error::BadValue`] unless each side comes to between 1 and 4,096 pixels.
    pub fn with_density(size: impl Into<Vec2>, density: f32) -> Result<Self, Error> {
        let size = size.into();
        let pixels = (size * density - 1e-3).ceil();
        if !(density > 0.0 && pixels.cmpge(Vec2::ONE).all() && pixels.cmple(Vec2::splat(MOST_PIXELS_A_SIDE)).all()) {
            let what = format!("canvas of {}x{} at a density of {density}", size.x, size.y);
            return Err(Error::bad_value(
                what,
                format!("each side must come to between 1 and {MOST_PIXELS_A_SIDE} pixels"),
            ));
        }
        Ok(Self {
            image: Image::of_canvas(pixels.as_uvec2(), density, CanvasState::new(Stamps::new(pixels / density))),
        })
    }

    /// The image that shows it.
    pub fn image(&self) -> Image {
        self.image.clone()
    }

    /// Width and height in points.
    pub fn size(&self) -> Vec2 {
        self.image.size()
    }

    /// Draws a node and its descendants as a still, with y up from the canvas's bottom-left corner.
    ///
    /// Stamps take effect once, in order, before the next picture that shows the canvas. One may show a canvas, even this
    /// one, as that is now.
    pub fn stamp(&self, node: impl Into<NodeBuilder>) {
        stamps::stamp(&self.image.pixels, node.into());
    }

    /// Makes it all clear.
    pub fn clear(&self) {
        self.fill(Color::CLEAR);
    }

    /// Makes it all one colour, whatever it had.
    pub fn fill(&self, color: Color) {
        let color = color.to_vec4().max(Vec4::ZERO).min(Vec4::ONE);
        stamps::fill(&self.image.pixels, color.with_w(1.0) * color.w);
    }
}

impl fmt::Debug for Canvas {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Canvas({}x{})", self.size().x, self.size().y)
    }
}

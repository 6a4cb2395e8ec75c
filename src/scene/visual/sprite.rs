//! A picture on a node.

use std::rc::Rc;

use glam::{Vec2, Vec4};

use crate::base::geometry::Rect;
use crate::base::state_hash::StateHash;
use crate::draw::{Blend, Builtins, DrawStyle, Filter, Image, Painter, Pixels, Quad};
use crate::scene::tree::{Hooks, Part, Placement, Visual};

/// Shows an [`Image`], or a plain rectangle, at its node. Cheap to clone.
///
/// [`Assets::sprite`](crate::Assets::sprite) makes one from a file. Sprites of any images share a draw call.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
// In this order, the loop that draws clusters reads the last two fields as one number.
#[repr(C)]
pub struct Sprite {
    pub(crate) image: Option<Image>,
    pub(crate) size: Vec2,
    /// Mirrors the picture left to right within its rectangle. Unlike a negative scale, it leaves children alone.
    pub flip_x: bool,
    /// Mirrors the picture top to bottom within its rectangle.
    pub flip_y: bool,
    /// How the picture combines with what is behind it.
    pub blend: Blend,
    /// How the picture is resampled.
    pub filter: Filter,
}

impl Part for Sprite {
    fn __hooks() -> Hooks<Self> {
        Hooks::visual().hash(Self::hash)
    }
}

impl Sprite {
    /// A sprite of the image's own size.
    pub fn new(image: Image) -> Self {
        Self { size: image.size(), image: Some(image), ..Self::solid(Vec2::ZERO) }
    }

    /// A white rectangle, for the node's colour to tint.
    pub fn solid(size: impl Into<Vec2>) -> Self {
        Self {
            image: None,
            size: size.into(),
            flip_x: false,
            flip_y: false,
            blend: Blend::Normal,
            filter: Filter::Linear,
        }
    }

    /// Width and height in points, before the node's scale.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// The image, unless the sprite is [`solid`](Self::solid).
    pub fn image(&self) -> Option<&Image> {
        self.image.as_ref()
    }

    /// Shows another image, at that image's size.
    pub fn set_image(&mut self, image: Image) {
        (self.size, self.image) = (image.size(), Some(image));
    }

    /// Sets the blend mode to start with.
    #[must_use]
    pub fn blend(self, blend: Blend) -> Self {
        Self { blend, ..self }
    }

    /// Sets the filter to start with.
    #[must_use]
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// The rectangle that it covers in its node's space.
    pub(crate) fn area(&self, anchor: Vec2) -> Rect {
        super::anchored(self.size, anchor)
    }

    pub(super) fn hash(&self, hash: &mut StateHash) {
        hash.debug(self);
        hash.bits(self.image.as_ref().map_or(0, Image::checksum).into());
    }

    #[inline(always)]
    pub(crate) fn pixels<'a>(&'a self, builtin: &'a Builtins) -> &'a Rc<Pixels> {
        self.image.as_ref().map_or(&builtin.white, |image| &image.pixels)
    }

    #[inline(always)]
    pub(crate) fn style(&self, tint: Vec4) -> DrawStyle {
        DrawStyle::new(tint, self.blend).filter(self.filter)
    }

    /// Draws the picture over a quad, if that is in view.
    #[inline(always)]
    pub(crate) fn paint(&self, mut quad: Quad, tint: Vec4, painter: &mut Painter) {
        if painter.sees(quad) {
            if self.flip_x | self.flip_y {
                quad = quad.flipped([self.flip_x, self.flip_y]);
            }
            painter.picture(quad, self.pixels(painter.builtin), self.style(tint));
        }
    }
}

impl Visual for Sprite {
    fn each_image(&self, visit: &mut dyn FnMut(&Image)) {
        self.image.iter().for_each(visit);
    }

    fn bounds(&self, anchor: Vec2) -> Option<Rect> {
        Some(self.area(anchor))
    }

    fn reach(&self, anchor: Vec2) -> Option<Rect> {
        self.bounds(anchor)
    }

    fn draw(&self, at: &Placement, painter: &mut Painter) {
        let quad = at.quad(self.size);
        if painter.margin() > 0.0 {
            let (quad, margin) = (quad.flipped([self.flip_x, self.flip_y]), painter.margin() / self.size.abs());
            return painter.picture_with_margin(quad, self.pixels(painter.builtin), margin, self.style(at.tint));
        }
        self.paint(quad, at.tint, painter);
    }
}

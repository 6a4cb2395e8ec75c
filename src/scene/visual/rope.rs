//! A strip through points.

use glam::Vec2;

use crate::base::geometry::Rect;
use crate::draw::{Blend, Filter, Image, Painter, Skin, StripPoint};
use crate::scene::tree::{Hooks, Part, Placement, Visual};

/// Shows a strip with smooth edges through some points: a chain, a beam or a tentacle. It takes its colour from its
/// node, and shares a draw call with sprites.
///
/// ```
/// # use multiplane::{Rope, prelude::*};
/// # let mut scene = Scene::new((320.0, 180.0));
/// let vine = scene.add(Rope::new([(0.0, 0.0), (40.0, -10.0), (80.0, 0.0)], 6.0).color(Color::GREEN));
/// scene.change(vine, |rope: &mut Rope| rope.points[1].y -= 5.0);
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rope {
    /// In the node's space.
    pub points: Vec<Vec2>,
    /// In points.
    pub width: f32,
    /// It is scaled to be as high as the rope is wide, and repeated along it from the first point.
    pub image: Option<Image>,
    /// How it combines with what is behind it.
    pub blend: Blend,
    /// How the image is resampled.
    pub filter: Filter,
}

impl Part for Rope {
    fn __hooks() -> Hooks<Self> {
        Hooks::visual()
    }
}

impl Rope {
    /// A plain one.
    pub fn new(points: impl IntoIterator<Item = impl Into<Vec2>>, width: f32) -> Self {
        let points = points.into_iter().map(Into::into).collect();
        Self { points, width, image: None, blend: Blend::Normal, filter: Filter::Linear }
    }

    setters!(image: Image, blend: Blend, filter: Filter);
}

/// Draws a strip of some greatest width, passing over points that repeat or are not finite.
pub(super) fn draw_strip(
    points: impl Iterator<Item = StripPoint>,
    width: f32,
    to_pixels: &glam::Affine2,
    skin: Skin,
    painter: &mut Painter,
) {
    if !(width > 0.0 && width.is_finite()) {
        return;
    }
    painter.with_scratch(|kept: &mut Vec<StripPoint>, painter| {
        kept.clear();
        kept.extend(points.filter(|point| point.position.is_finite()));
        kept.dedup_by(|a, b| a.position.distance_squared(b.position) < 1e-8);
        let length = || kept.windows(2).map(|pair| pair[0].position.distance(pair[1].position)).sum();
        let period = skin.image.map_or_else(length, |image| width * image.size().x / image.size().y);
        painter.strip(kept, period, to_pixels, skin);
    });
}

impl Visual for Rope {
    fn each_image(&self, visit: &mut dyn FnMut(&Image)) {
        self.image.iter().for_each(visit);
    }

    fn bounds(&self, _: Vec2) -> Option<Rect> {
        super::around(self.points.iter().copied()).map(|bounds| bounds.grow(self.width.max(0.0) / 2.0))
    }

    fn covers(&self, _: Vec2, point: Vec2) -> bool {
        let is_past = |end: Vec2, before: Vec2| (point - end).dot(end - before) > 0.0;
        self.points.windows(2).enumerate().any(|(number, pair)| {
            let (is_first, is_last) = (number == 0, number + 2 == self.points.len());
            // The two ends are cut square.
            let is_cut_off = (is_first && is_past(pair[0], pair[1])) || (is_last && is_past(pair[1], pair[0]));
            !is_cut_off && super::is_near(point, [pair[0], pair[1]], self.width / 2.0)
        })
    }

    fn reach(&self, anchor: Vec2) -> Option<Rect> {
        Some(self.bounds(anchor)?.grow(self.width.max(0.0)))
    }

    fn draw(&self, at: &Placement, painter: &mut Painter) {
        let skin = Skin { image: self.image.as_ref(), blend: self.blend, filter: self.filter, tint: at.tint };
        let points = self.points.iter().map(|&position| StripPoint { position, width: self.width, opacity: 1.0 });
        draw_strip(points, self.width, &at.to_pixels, skin, painter);
    }
}

//! Puts nodes in pixels, and makes the instances of simple visuals there, with each point's two halves in one SIMD register.

use glam::{Affine2, Mat2, Vec2, Vec4, Vec4Swizzles};

use super::{Inks, Made, Tint, levels};
use crate::base::geometry::Rect;
use crate::draw::simd::{DOWN, is_shrunk, summed, twice};
use crate::draw::{AtlasEntry, Blend, Instance, Quad};
use crate::scene::tree::Node;
use crate::scene::visual::{Capsule, Shape, Sprite};
use crate::view::SceneView;
use crate::view::scene_view::snapped;

/// For each way of flipping, what multiplies the top and left edges, and what is added to their shares before the anchor.
const FLIPS: [[Vec4; 2]; 4] = [
    [Vec4::ONE, Vec4::new(0.0, 0.0, 1.0, 1.0)],
    [Vec4::new(-1.0, -1.0, 1.0, 1.0), Vec4::new(-1.0, -1.0, 1.0, 1.0)],
    [DOWN, Vec4::ZERO],
    [Vec4::NEG_ONE, Vec4::new(-1.0, -1.0, 0.0, 0.0)],
];

/// A node's axes in pixels, and its origin.
#[derive(Clone, Copy)]
pub(super) struct Place {
    axes: Vec4,
    origin: Vec4,
}

/// The top and left edges of a picture, and its top-left corner.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    edges: Vec4,
    corner: Vec4,
}

impl Place {
    /// With its origin at a point of its own space, and its x axis along a unit vector there.
    #[inline(always)]
    fn moved(self, origin: Vec2, way: Vec2) -> Self {
        let turned = self.axes * way.x + self.axes.zwxy() * DOWN * way.y;
        Self { axes: turned, origin: self.origin + summed(self.axes * twice(origin).xxyy()) }
    }

    #[inline(always)]
    fn quad(self, size: Vec2, anchor: Vec2, [signs, shares]: [Vec4; 2]) -> Corner {
        let edges = self.axes * (twice(size).xxyy() * DOWN);
        let corner = self.origin - summed(edges * (twice(anchor).xxyy() * DOWN + shares));
        Corner { edges: edges * signs, corner }
    }

    #[inline(always)]
    pub fn quad_of(self, sprite: &Sprite, anchor: Vec2) -> Corner {
        self.quad(sprite.size, anchor, FLIPS[usize::from(sprite.flip_x) + 2 * usize::from(sprite.flip_y)])
    }
}

impl Corner {
    /// The part that starts at some shares of the edges, and spans others.
    #[inline(always)]
    fn part(self, start: Vec2, span: Vec2) -> Self {
        Self { corner: self.corner + summed(self.edges * twice(start).xxyy()), edges: self.edges * twice(span).xxyy() }
    }

    #[inline(always)]
    pub fn instance(self, whole: &AtlasEntry, color: [u8; 4], flags: u32) -> Instance {
        let Self { edges, corner } = whole.trim.map_or(self, |[start, span]| self.part(start, span));
        Instance { edges: edges.into(), corner: corner.xy(), area: whole.area, color, page: whole.page | flags }
    }
}

impl<'p> Inks<'p> {
    /// Where the picture that a sprite shows at some size is, if that is in the atlas.
    #[inline(always)]
    pub fn entry(&self, sprite: &Sprite, quad: Corner) -> Option<&'p AtlasEntry> {
        let pixels = sprite.image.as_ref().map_or(self.white, |image| &image.pixels);
        let whole = self.atlas.whole(pixels).filter(|whole| !is_shrunk(whole.shrunk, quad.edges));
        whole.or_else(|| self.atlas.reduced(pixels, sprite.filter, quad.edges))
    }
}

/// From the world to pixels.
pub(super) struct Projection {
    /// From distances in the world to distances in pixels, by column.
    columns: [Vec4; 2],
    /// All of `columns` that is not 0, if the camera neither turns nor snaps.
    pub diagonal: Option<Vec4>,
    eye: Vec4,
    center: Vec4,
    snaps: bool,
    /// The maximum and the negated minimum of the pixels that can be drawn on.
    clip: Vec4,
}

impl Projection {
    pub fn new(view: &SceneView, eye: Vec2, clip: Rect) -> Self {
        let (columns, snaps) = ([twice(view.matrix.x_axis), twice(view.matrix.y_axis)], view.viewport.pixel_art);
        let is_diagonal = !snaps && view.matrix.x_axis.y == 0.0 && view.matrix.y_axis.x == 0.0;
        Self {
            columns,
            diagonal: is_diagonal.then_some(columns[0] + columns[1]),
            eye: twice(eye),
            center: twice(view.viewport.center),
            snaps,
            clip: Vec4::from((clip.max, -clip.min)),
        }
    }

    #[inline(always)]
    pub fn eye(&self) -> Vec2 {
        self.eye.xy()
    }

    /// `diagonal` is the projection's own. A loop that knows whether there is one has no branch here.
    #[inline(always)]
    pub fn project(&self, world: &Affine2, diagonal: Option<Vec4>) -> Place {
        let (own, from_eye) = (Vec4::from(world.matrix2.to_cols_array()), twice(world.translation) - self.eye);
        if let Some(diagonal) = diagonal {
            return Place { axes: diagonal * own, origin: diagonal * from_eye + self.center };
        }
        let origin = self.columns[0] * from_eye.xxxx() + self.columns[1] * from_eye.yyyy() + self.center;
        let axes = self.columns[0] * own.xxzz() + self.columns[1] * own.yyww();
        Place { axes, origin: if self.snaps { twice(snapped(origin.xy())) } else { origin } }
    }

    /// From a node's space to pixels, if that and its anchor are finite.
    #[inline(always)]
    pub fn to_pixels(&self, node: &Node, world: &Affine2) -> Option<Affine2> {
        let Place { axes, origin } = self.project(world, self.diagonal);
        // Times nothing, whatever is not finite is NaN.
        let is_finite = !(axes * 0.0 + origin * 0.0 + twice(node.anchor) * 0.0).is_nan();
        is_finite.then(|| Affine2 { matrix2: Mat2::from_cols_array(&axes.to_array()), translation: origin.xy() })
    }

    /// Whether a quad comes within some pixels of the view.
    #[inline(always)]
    pub fn sees(&self, Corner { edges, corner }: Corner, margin: f32) -> bool {
        // Most have their corner in view. A NaN anywhere is in the corner too.
        (corner * DOWN).cmplt(self.clip).all()
            || ((corner + summed(edges) * 0.5) * DOWN - summed(edges.abs()) * 0.5).cmplt(self.clip + margin).all()
    }

    /// A sprite; or the part of it between two corners, given as shares of it from the top-left.
    #[inline(always)]
    pub fn picture(
        &self,
        place: Place,
        anchor: Vec2,
        sprite: &Sprite,
        part: Option<Vec4>,
        tint: &Tint,
        inks: &Inks,
    ) -> Made {
        let quad = place.quad_of(sprite, anchor);
        let drawn = part.map_or(quad, |part| quad.part(part.xy(), part.zw() - part.xy()));
        if !self.sees(drawn, 0.0) {
            return Made::OutOfView;
        }
        let color = if sprite.blend == Blend::Normal { Some(tint.levels) } else { levels(tint.color, sprite.blend) };
        let (Some(color), Some(whole)) = (color, inks.entry(sprite, quad)) else { return Made::Unusual };
        let flags = sprite.filter.flags(inks.forced);
        match part.map(|part| whole.part(part)) {
            None => Made::One(quad.instance(whole, color, flags)),
            Some(Some(entry)) => Made::One(drawn.instance(&entry, color, flags)),
            Some(None) => Made::Unusual,
        }
    }

    /// A rounded box with no stroke, or a capsule.
    #[inline(always)]
    pub fn shape(&self, place: Place, anchor: Vec2, shape: &Shape, tint: &Tint, inks: &mut Inks) -> Made {
        let (quad, shares, color) = if let Some((size, shares)) = shape.plain_box(place.axes) {
            (place.quad(size, anchor, FLIPS[0]), shares, shape.fill)
        } else if let Some(Capsule { middle, way, size }) = shape.capsule(place.axes) {
            let quad = place.moved(middle, way).quad(size, Vec2::splat(0.5), FLIPS[0]);
            (quad, Vec4::new(size.y / size.x, 1.0, 0.0, 0.0), shape.stroke_color)
        } else {
            return Made::Unusual;
        };
        let (Some(instance), Some(paint)) =
            (Instance::rounded(Quad::of_edges(quad.corner, quad.edges), shares), inks.for_shapes)
        else {
            return Made::Unusual;
        };
        let tinted = color.to_vec4().clamp(Vec4::ZERO, Vec4::ONE) * tint.color;
        if !(tinted.w > 0.0 && self.sees(quad, 1.0)) {
            return Made::OutOfView;
        }
        let is_plain = shape.blend == Blend::Normal && tinted == tint.color;
        let Some(color) = (if is_plain { Some(tint.levels) } else { levels(tinted, shape.blend) }) else {
            return Made::Unusual;
        };
        inks.has_made_figures = true;
        Made::One(Instance { color, page: instance.page | paint, ..instance })
    }
}

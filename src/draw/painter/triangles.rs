//! Triangles with a colour and a place in a picture at each corner.

use glam::{Affine2, BVec2, Vec2, Vec3, Vec4};

use super::{Painter, reduced};
use crate::base::color::Color;
use crate::base::geometry::Rect;
use crate::draw::records::{self, pairs};
use crate::draw::{Blend, DrawStyle, Filter, Image, Instance, Quad};

/// A corner of a [`Mesh`](crate::Mesh).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Vertex {
    /// In the node's space.
    pub position: Vec2,
    /// The point of the image, from (0, 0) at its bottom-left to (1, 1) at its top-right.
    pub uv: Vec2,
    /// It multiplies the image. Default white.
    pub color: Color,
}

impl Vertex {
    /// A white one.
    pub fn new(position: impl Into<Vec2>) -> Self {
        Self { position: position.into(), ..Self::default() }
    }

    /// Sets [`uv`](#structfield.uv) to start with.
    #[must_use]
    pub fn uv(self, uv: impl Into<Vec2>) -> Self {
        Self { uv: uv.into(), ..self }
    }

    setters!(color: Color);
}

/// What triangles are covered with.
#[derive(Clone, Copy)]
pub(crate) struct Skin<'a> {
    pub image: Option<&'a Image>,
    pub blend: Blend,
    pub filter: Filter,
    /// With straight alpha.
    pub tint: Vec4,
}

/// A place along a strip.
#[derive(Clone, Copy)]
pub(crate) struct StripPoint {
    pub position: Vec2,
    pub width: f32,
    pub opacity: f32,
}

/// A vertex in pixels, whose `uv` has y down and whose colour is premultiplied.
#[derive(Clone, Copy)]
struct Corner {
    pixel: Vec2,
    uv: Vec2,
    color: [u8; 4],
}

#[derive(Default)]
struct Corners(Vec<Corner>);

impl Painter<'_> {
    /// Each triangle is three places among the vertices.
    pub fn mesh(&mut self, vertices: &[Vertex], triangles: &[[u32; 3]], to_pixels: &Affine2, skin: Skin) {
        self.with_scratch(|Corners(corners), painter| {
            corners.clear();
            corners.extend(vertices.iter().map(|vertex| Corner {
                pixel: to_pixels.transform_point2(vertex.position),
                uv: Vec2::new(vertex.uv.x, 1.0 - vertex.uv.y),
                color:
                    DrawStyle::new(vertex.color.to_vec4().clamp(Vec4::ZERO, Vec4::ONE) * skin.tint, skin.blend).color,
            }));
            painter.triangles(corners, triangles.iter().copied(), skin, None);
        });
    }

    /// Triangles of one colour, whose points are in pixels. `dark` is what the image's black becomes.
    pub fn two_color_mesh(&mut self, points: &[Vec2], uvs: &[Vec2], triangles: &[[u32; 3]], skin: Skin, dark: Vec3) {
        let color = DrawStyle::new(skin.tint, skin.blend).color;
        let dark = (dark != Vec3::ZERO).then(|| records::premultiplied(dark.extend(skin.tint.w)));
        self.with_scratch(|Corners(corners), painter| {
            corners.clear();
            corners.extend(points.iter().zip(uvs).map(|(&pixel, uv)| Corner {
                pixel,
                uv: uv.with_y(1.0 - uv.y),
                color,
            }));
            painter.triangles(corners, triangles.iter().copied(), skin, dark);
        });
    }

    /// A strip with smooth edges, through points of which no two neighbours are the same. The image's left edge is at
    /// the first, and it repeats at every `period` of the way.
    pub fn strip(&mut self, points: &[StripPoint], period: f32, to_pixels: &Affine2, skin: Skin) {
        if points.len() < 2 {
            return;
        }
        self.with_scratch(|Corners(corners), painter| {
            corners.clear();
            let mut u = 0.0;
            for (place, point) in points.iter().enumerate() {
                let before = point.position - points[place.saturating_sub(1)].position;
                let after = points[(place + 1).min(points.len() - 1)].position - point.position;
                let from = before.try_normalize().unwrap_or(after.normalize_or(Vec2::X));
                let middle = (from + after.normalize_or(from)) / 2.0;
                u += before.length() / period;
                // A mitre, which a sharp turn makes no more than twice as long.
                let side = middle.normalize_or(from).perp() / middle.length().max(0.5);
                let row = strip_row(point, to_pixels.transform_vector2(side), u, to_pixels, skin);
                // The ends fade out over a pixel, as the sides do.
                let along = to_pixels.transform_vector2(middle).normalize_or_zero();
                let cap =
                    |way: f32| row.map(|corner| Corner { pixel: corner.pixel + along * way, color: [0; 4], ..corner });
                let moved = |way: f32| row.map(|corner| Corner { pixel: corner.pixel + along * way, ..corner });
                if place == 0 {
                    corners.extend(cap(-0.5).into_iter().chain(moved(0.5)));
                } else if place + 1 == points.len() {
                    corners.extend(moved(-0.5).into_iter().chain(cap(0.5)));
                } else {
                    corners.extend(row);
                }
            }
            let cells = (0..corners.len() as u32 - 4).filter(|at| at % 4 < 3);
            painter.triangles(
                corners,
                cells.flat_map(|at| [[at, at + 1, at + 4], [at + 1, at + 5, at + 4]]),
                skin,
                None,
            );
        });
    }

    fn triangles(
        &mut self,
        corners: &mut [Corner],
        triangles: impl Iterator<Item = [u32; 3]> + Clone,
        skin: Skin,
        dark: Option<u32>,
    ) {
        let around = |part: fn(&Corner) -> Vec2| {
            corners.iter().map(part).fold(Rect::EMPTY, |all, point| all.union(Rect { min: point, max: point }))
        };
        let (bounds, uvs) = (around(|corner| corner.pixel), around(|corner| corner.uv));
        if !bounds.intersects(self.view()) {
            return;
        }
        // On a grid on which sums are exact, triangles that share an edge meet exactly.
        let extent = bounds.min.abs().max(bounds.max.abs()).max_element().clamp(16_384.0, 1e18);
        let per_pixel = 4_194_304.0 / (extent as u64).next_power_of_two() as f32;
        corners.iter_mut().for_each(|corner| corner.pixel = (corner.pixel * per_pixel).round() / per_pixel);
        let triangles = triangles.map(|triangle| triangle.map(|at| corners[at as usize]));

        let style = DrawStyle::new(Vec4::ONE, skin.blend).filter(skin.filter);
        let original = skin.image.map_or(&self.builtin.white, |image| &image.pixels);
        let (stand_in, forced) = self.stand_in(original);
        let pixels = stand_in.as_ref().unwrap_or(original);
        let seen_size = pixels.full * magnification(triangles.clone(), pixels.full);
        let picture = self.picture_record(reduced(pixels, style, Vec2::X * seen_size.x, Vec2::Y * seen_size.y));
        // Along an axis that keeps within the image, filtering should not bring in the opposite edge.
        let BVec2 { x, y } = uvs.min.cmplt(Vec2::splat(-1e-4)) | uvs.max.cmpgt(Vec2::splat(1.0 + 1e-4));
        let wraps = (u32::from(x) * records::WRAPS[0]) | (u32::from(y) * records::WRAPS[1]);
        let mapped = if forced == self.forced { 0 } else { records::MAPPED };
        let [flash, flags, surface, _] = self.paint.words;
        let flags = flags | dark.map_or(0, |_| records::DARK);
        let words = [flash, flags | mapped | records::FROM_PICTURE | records::VERTICES, surface, picture | wraps];
        let bits = style.flags(forced & Instance::NEAREST) | Instance::TRIANGLE;

        self.list.set_blend(style.blend);
        for [a, b, c] in triangles {
            let quad = Quad { corner: a.pixel, across: b.pixel - a.pixel, down: c.pixel - a.pixel };
            if quad.across.perp_dot(quad.down) != 0.0 && self.sees(quad) && self.list.records.has_room(0) {
                let second = dark.unwrap_or(u32::from_le_bytes(b.color));
                let rest = [c.uv.x.to_bits(), c.uv.y.to_bits(), second, u32::from_le_bytes(c.color)];
                let paint = self.list.records.add(&[words, pairs(a.uv, b.uv), rest]);
                self.list.allow_records();
                self.push(Instance::over(quad, a.color, bits | paint << Instance::PAINT_SHIFT), style);
            }
        }
    }
}

/// Four corners across a strip: where each side has faded out, and where it is whole. `side` is in pixels to a point.
fn strip_row(point: &StripPoint, side: Vec2, u: f32, to_pixels: &Affine2, skin: Skin) -> [Corner; 4] {
    let (middle, way) = (to_pixels.transform_point2(point.position), side.normalize_or_zero());
    // A strip under a pixel wide is drawn one wide, and fainter.
    let width = side.length() * point.width;
    let half = width.max(1.0) / 2.0;
    let color = DrawStyle::new(skin.tint * Vec4::ONE.with_w(point.opacity * width.min(1.0)), skin.blend).color;
    [(half + 0.5, [0; 4]), (half - 0.5, color), (0.5 - half, color), (-half - 0.5, [0; 4])].map(|(away, color)| {
        Corner { pixel: middle + way * away, uv: Vec2::new(u, (0.5 - away / (2.0 * half)).clamp(0.0, 1.0)), color }
    })
}

/// How many pixels of the target there are, on average, to the side of one of a picture of some size.
fn magnification(triangles: impl Iterator<Item = [Corner; 3]>, size: Vec2) -> f32 {
    if size.max_element() <= 1.0 {
        return 1.0;
    }
    let areas = |[a, b, c]: [Corner; 3]| {
        Vec2::new((b.pixel - a.pixel).perp_dot(c.pixel - a.pixel), (b.uv - a.uv).perp_dot(c.uv - a.uv)).abs()
    };
    let sums: Vec2 = triangles.map(areas).sum();
    Some((sums.x / (sums.y * size.element_product())).sqrt()).filter(|ratio| ratio.is_finite()).unwrap_or(1.0)
}

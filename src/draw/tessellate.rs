//! Draws areas and lines as triangles with smooth edges.
//!
//! Each edge gets a fringe one pixel wide, in which a ramp in the atlas fades the colour out. So they need no shader
//! of their own, and share a draw call with sprites.

use glam::{Vec2, Vec4};

use super::{Blend, DrawStyle, Instance, Painter};
use crate::base::geometry::Rect;
use crate::base::geometry::contour::{sides, winding};

/// Buffers, kept between frames.
#[derive(Default)]
pub(crate) struct Tessellator {
    /// What to draw, in pixels: the corners of an area, or the left and right of a band.
    pub points: Vec<Vec2>,
    pub pairs: Vec<[Vec2; 2]>,
    /// For each point, where the colour is full and where it has faded out.
    edges: Vec<[Vec2; 2]>,
}

/// The triangles of one shape.
struct Mesh<'a, 'p> {
    painter: &'a mut Painter<'p>,
    /// The ramp's place. Its top is opaque and its bottom clear.
    ramp: Instance,
    style: DrawStyle,
    /// Corners are rounded to this fraction of a pixel, on which sums are exact, so that triangles meet exactly.
    per_pixel: f32,
}

impl<'a, 'p> Mesh<'a, 'p> {
    fn new(painter: &'a mut Painter<'p>, points: &[Vec2], color: Vec4, blend: Blend) -> Option<Self> {
        let bounds = points.iter().fold(Rect::EMPTY, |bounds, &point| bounds.union(Rect { min: point, max: point }));
        if !(points.iter().all(|point| point.is_finite()) && bounds.grow(2.0).intersects(painter.view())) {
            return None;
        }
        let extent = bounds.min.abs().max(bounds.max.abs()).max_element().clamp(16_384.0, 1e18);
        let per_pixel = 4_194_304.0 / (extent as u64).next_power_of_two() as f32;
        Some(Self { ramp: painter.ramp()?, style: DrawStyle::new(color, blend), painter, per_pixel })
    }

    /// The first two corners have one coverage and the third another: full, or none.
    fn triangle(&mut self, corners: [Vec2; 3], full: [bool; 2]) {
        let [a, b, c] = corners.map(|corner| (corner * self.per_pixel).round() / self.per_pixel);
        if (b - a).perp_dot(c - a) != 0.0 {
            let [top, bottom] = full.map(|full| self.ramp.area[if full { 1 } else { 3 }]);
            let area = [self.ramp.area[0], top, self.ramp.area[2], bottom];
            let edges = [b.x - a.x, b.y - a.y, c.x - a.x, c.y - a.y];
            self.painter.push(Instance { edges, corner: a, area, color: self.style.color, ..self.ramp }, self.style);
        }
    }

    fn fringe(&mut self, [inner, outer]: [Vec2; 2], [next_inner, next_outer]: [Vec2; 2]) {
        self.triangle([inner, next_inner, next_outer], [true, false]);
        self.triangle([next_outer, outer, inner], [false, true]);
    }
}

/// Adds each point of a closed contour, moved half a pixel in and half a pixel out. Points may repeat.
fn feather(points: &[Vec2], outwards: f32, edges: &mut Vec<[Vec2; 2]>) {
    let count = points.len();
    let direction = |at: usize| Some(points[(at + 1) % count] - points[at]).filter(|way| way.length_squared() > 1e-6);
    let mut before = (0..count).rev().find_map(direction).unwrap_or(Vec2::X).normalize();
    let mut ahead = (0, before);
    for (at, &point) in points.iter().enumerate() {
        if at == 0 || at > ahead.0 {
            let next = (at..at + count).find_map(|at| Some((at, direction(at % count)?.normalize())));
            (before, ahead) = (ahead.1, next.unwrap_or((usize::MAX, before)));
        }
        let middle = -(before + ahead.1).perp() * (outwards / 2.0);
        let step = middle * 0.5 / middle.length_squared().max(0.125);
        edges.push([point - step, point + step]);
    }
}

impl Tessellator {
    /// Fills the inside of `points`. Without `triangles`, they must be convex.
    pub fn fill(&mut self, triangles: Option<&[[u32; 3]]>, mut color: Vec4, blend: Blend, painter: &mut Painter) {
        let (points, count) = (&self.points, self.points.len());
        let area = winding(points.iter().copied());
        let perimeter: f32 = (0..count).map(|at| points[at].distance(points[(at + 1) % count])).sum();
        // Under a pixel thick there is no room for a fringe inside the edge, so the shape is made faint instead.
        let thickness = area.abs() / perimeter;
        let thin = thickness < 0.5;
        color.w *= if thin { area.abs() / (area.abs() + perimeter * 0.5 + 0.5) } else { 1.0 };
        let Some(mut mesh) = Mesh::new(painter, points, color, blend).filter(|_| thickness > 0.0) else { return };
        self.edges.clear();
        feather(points, area.signum(), &mut self.edges);
        if thin {
            self.edges.iter_mut().zip(points).for_each(|(edge, &point)| edge[0] = point);
        }
        let edges = &self.edges;
        let mut solid = |corners: [u32; 3]| mesh.triangle(corners.map(|at| edges[at as usize][0]), [true; 2]);
        match triangles {
            Some(triangles) => triangles.iter().copied().for_each(solid),
            None => (2..count as u32).for_each(|at| solid([0, at - 1, at])),
        }
        (0..count).for_each(|at| mesh.fringe(edges[at], edges[(at + 1) % count]));
    }

    /// Fills the band between `pairs`, which is about `width` pixels wide and must be at least 1.
    pub fn band(&mut self, closed: bool, color: Vec4, blend: Blend, painter: &mut Painter) {
        let (pairs, count) = (&self.pairs, self.pairs.len());
        self.points.clear();
        self.points.extend(pairs.iter().map(|pair| pair[0]).chain(pairs.iter().rev().map(|pair| pair[1])));
        let Some(mut mesh) = Mesh::new(painter, &self.points, color, blend) else { return };
        let (left, right) = self.points.split_at(count);
        self.edges.clear();
        if closed {
            let outwards = (winding(left.iter().copied()) + winding(right.iter().copied())).signum();
            feather(left, outwards, &mut self.edges);
            feather(right, outwards, &mut self.edges);
        } else {
            feather(&self.points, winding(self.points.iter().copied()).signum(), &mut self.edges);
        }
        let across = |at: usize| [self.edges[at % count], self.edges[2 * count - 1 - at % count]];
        for at in 0..count - usize::from(!closed) {
            let ([left, right], [next_left, next_right]) = (across(at), across(at + 1));
            mesh.triangle([left[0], right[0], next_left[0]], [true; 2]);
            mesh.triangle([next_left[0], right[0], next_right[0]], [true; 2]);
            mesh.fringe(left, next_left);
            mesh.fringe(right, next_right);
        }
    }

    /// Draws a line through `points`, of a width in pixels.
    pub fn stroke(&mut self, closed: bool, width: f32, color: Vec4, painter: &mut Painter) {
        self.points.dedup_by(|a, b| a.distance_squared(*b) < 1e-4);
        if closed && self.points.len() > 1 && self.points[0].distance_squared(self.points[self.points.len() - 1]) < 1e-4
        {
            self.points.pop();
        }
        self.pairs.clear();
        sides(&self.points, closed, width, 1.0, &mut self.pairs);
        self.band(closed, color, Blend::Normal, painter);
    }
}

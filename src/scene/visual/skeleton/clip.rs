//! Cuts triangles to an outline, which may be concave.

use glam::{Vec2, Vec4};

/// Triangles with a place in an image at each corner.
#[derive(Default)]
pub(super) struct Patchwork {
    pub points: Vec<Vec2>,
    pub uvs: Vec<Vec2>,
    pub corners: Vec<[u32; 3]>,
}

#[derive(Default)]
pub(super) struct Clipper {
    /// Convex and anticlockwise, one after another.
    points: Vec<Vec2>,
    ends: Vec<usize>,
    earcut: Option<earcut::Earcut<f32>>,
    indices: Vec<u32>,
    /// A polygon as it is cut, before and after one side. Each corner is a point and a uv.
    polygons: [Vec<Vec4>; 2],
    kept: Patchwork,
}

fn sides(polygon: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> + Clone {
    polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(&from, &to)| (from, to - from))
}

impl Clipper {
    pub fn set_outline(&mut self, outline: &[Vec2]) {
        self.points.clear();
        self.ends.clear();
        if outline.len() < 3 || !outline.iter().all(|point| point.is_finite()) {
            return;
        }
        let turns = sides(outline).zip(sides(outline).cycle().skip(1)).map(|((_, a), (_, b))| a.perp_dot(b));
        if turns.clone().all(|turn| turn >= 0.0) || turns.clone().all(|turn| turn <= 0.0) {
            return self.add_convex(outline);
        }
        let mut indices = std::mem::take(&mut self.indices);
        self.earcut.get_or_insert_with(earcut::Earcut::new).earcut(
            outline.iter().map(Vec2::to_array),
            &[],
            &mut indices,
        );
        for corners in indices.as_chunks::<3>().0 {
            self.add_convex(&corners.map(|corner| outline[corner as usize]));
        }
        self.indices = indices;
    }

    fn add_convex(&mut self, polygon: &[Vec2]) {
        let area: f32 = sides(polygon).map(|(from, way)| (from - polygon[0]).perp_dot(way)).sum();
        let first = self.points.len();
        if area != 0.0 {
            self.points.extend(polygon);
            self.ends.push(self.points.len());
        }
        if area < 0.0 {
            self.points[first..].reverse();
        }
    }

    /// What is inside the outline of some triangles.
    pub fn cut(&mut self, points: &[Vec2], uvs: &[Vec2], triangles: &[[u32; 3]]) -> &Patchwork {
        let Self { polygons: [polygon, next], kept, .. } = self;
        kept.points.clear();
        kept.uvs.clear();
        kept.corners.clear();
        for corners in triangles {
            for (&start, &end) in [0].iter().chain(&self.ends).zip(&self.ends) {
                polygon.clear();
                polygon.extend(
                    corners
                        .map(|at| (points[at as usize], uvs[at as usize]))
                        .map(|(p, uv)| Vec4::new(p.x, p.y, uv.x, uv.y)),
                );
                for side in sides(&self.points[start..end]) {
                    keep_left_of(side, polygon, next);
                    std::mem::swap(polygon, next);
                }
                let (first, count) = (kept.points.len() as u32, polygon.len() as u32);
                kept.points.extend(polygon.iter().map(|corner| Vec2::new(corner.x, corner.y)));
                kept.uvs.extend(polygon.iter().map(|corner| Vec2::new(corner.z, corner.w)));
                kept.corners.extend((2..count).map(|last| [first, first + last - 1, first + last]));
            }
        }
        kept
    }
}

/// One step of Sutherland and Hodgman's method.
fn keep_left_of((from, way): (Vec2, Vec2), polygon: &[Vec4], kept: &mut Vec<Vec4>) {
    let depth = |corner: Vec4| way.perp_dot(Vec2::new(corner.x, corner.y) - from);
    kept.clear();
    for (&a, &b) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let is_inside = depth(a) >= 0.0;
        kept.extend(is_inside.then_some(a));
        if is_inside != (depth(b) >= 0.0) {
            // Always from the inside, so that the neighbouring triangle finds the same point.
            let (inside, outside) = if is_inside { (a, b) } else { (b, a) };
            kept.push(inside.lerp(outside, depth(inside) / (depth(inside) - depth(outside))));
        }
    }
}

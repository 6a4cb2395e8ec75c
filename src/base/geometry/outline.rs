//! Outlines of any shape, cut into convex pieces.

use std::collections::HashMap;

use glam::{DVec2, Vec2};

use super::{Bounds, BoundsTree, Hull};

/// A line through points.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Contour {
    /// No point follows itself. Those of a closed contour go anticlockwise.
    pub points: Vec<Vec2>,
    /// Whether it goes back to its start, and is filled.
    pub is_closed: bool,
}

impl Contour {
    /// The two ends of each stretch.
    pub fn stretches(&self) -> impl Iterator<Item = [DVec2; 2]> {
        let count = self.points.len();
        (0..count - usize::from(!self.is_closed))
            .map(move |at| [at, (at + 1) % count].map(|at| self.points[at].as_dvec2()))
    }
}

/// Filled polygons and open lines, ready to be collided with.
#[derive(Debug)]
pub(crate) struct Outline {
    pub contours: Vec<Contour>,
    /// Together they are the whole shape. Each stretch of an open line is one.
    pub hulls: BoundsTree<Hull>,
    /// The boundary, with the outside on the right. Each stretch of an open line is here twice, once each way.
    pub edges: BoundsTree<[DVec2; 2]>,
}

impl Outline {
    pub const MOST_POINTS: usize = 20_000;

    /// A line through points. The error is the cause of a refusal.
    pub fn open(points: impl IntoIterator<Item = Vec2>) -> Result<Self, String> {
        let contour = Contour { points: distinct(points)?, is_closed: false };
        if contour.points.len() < 2 {
            return Err(format!("it needs 2 different points, and has {}", contour.points.len()));
        }
        let hulls: Vec<_> = contour.stretches().map(|ends| Hull::new(ends, 0.0)).collect();
        Ok(Self::of(vec![contour], hulls))
    }

    /// The inside of points that go round either way. The error is the cause of a refusal.
    pub fn closed(points: impl IntoIterator<Item = Vec2>) -> Result<Self, String> {
        let mut contour = Contour { points: distinct(points)?, is_closed: true };
        if contour.points.len() > 1 && contour.points.first() == contour.points.last() {
            contour.points.pop();
        }
        if contour.points.len() < 3 {
            return Err(format!("it needs 3 different points, and has {}", contour.points.len()));
        } else if let Some(place) = crossing(&contour) {
            return Err(format!("it crosses itself at ({}, {})", place.x as f32, place.y as f32));
        }
        let mut points: Vec<DVec2> = contour.points.iter().map(|point| point.as_dvec2()).collect();
        let signed_area = area(&points);
        if signed_area < 0.0 {
            points.reverse();
            contour.points.reverse();
        }
        let hulls = convex_pieces(&points);
        let filled: f64 = hulls.iter().map(|hull| area(hull.corners())).sum();
        // Where it crosses itself exactly at a corner, one loop counts against the area and the other for it.
        if (filled - signed_area.abs()).abs() > 1e-6 * filled.max(signed_area.abs()) {
            return Err("it crosses itself at one of its corners".into());
        } else if hulls.is_empty() {
            return Err("it has no area".into());
        }
        Ok(Self::of(vec![contour], hulls))
    }

    /// Several as one.
    pub fn joined(outlines: &[Self]) -> Self {
        let contours = outlines.iter().flat_map(|outline| outline.contours.iter().cloned()).collect();
        Self::of(contours, outlines.iter().flat_map(|outline| outline.hulls.items().copied()))
    }

    fn of(contours: Vec<Contour>, hulls: impl IntoIterator<Item = Hull>) -> Self {
        let backs = contours.iter().filter(|contour| !contour.is_closed).flat_map(Contour::stretches);
        let edges = contours.iter().flat_map(Contour::stretches).chain(backs.map(|[from, to]| [to, from]));
        Self {
            edges: BoundsTree::new(edges.map(|ends| (Bounds::around(ends), ends))),
            hulls: BoundsTree::new(hulls.into_iter().map(|hull| (hull.bounds(), hull))),
            contours,
        }
    }

    pub fn bounds(&self) -> Bounds {
        self.edges.bounds()
    }
}

/// The points, without those that repeat the one before.
fn distinct(points: impl IntoIterator<Item = Vec2>) -> Result<Vec<Vec2>, String> {
    let mut points: Vec<Vec2> = points.into_iter().take(Outline::MOST_POINTS + 1).collect();
    if points.len() > Outline::MOST_POINTS {
        return Err(format!("it has more than {} points", Outline::MOST_POINTS));
    } else if let Some(at) = points.iter().position(|point| !point.is_finite()) {
        return Err(format!("point {at} is ({}, {})", points[at].x, points[at].y));
    }
    points.dedup();
    Ok(points)
}

/// Positive if the points go anticlockwise.
fn area(points: &[DVec2]) -> f64 {
    points.windows(2).map(|two| (two[0] - points[0]).perp_dot(two[1] - points[0])).sum::<f64>() / 2.0
}

/// A place at which two stretches pass through each other. Those that only touch do not count.
fn crossing(contour: &Contour) -> Option<DVec2> {
    let tree = BoundsTree::new(contour.stretches().map(|ends| (Bounds::around(ends), ends)));
    let heights = |[a, b]: [DVec2; 2], ends: [DVec2; 2]| ends.map(|end| (b - a).perp_dot(end - a));
    contour.stretches().find_map(|one| {
        let mut place = None;
        tree.any(Bounds::around(one), &mut |&other| {
            let ([start, end], [first, second]) = (heights(other, one), heights(one, other));
            if start * end < 0.0 && first * second < 0.0 {
                place = Some(one[0].lerp(one[1], start / (start - end)));
            }
            place.is_some()
        });
        place
    })
}

/// Cuts the inside of anticlockwise points into triangles, and joins neighbours for as long as they stay convex.
fn convex_pieces(points: &[DVec2]) -> Vec<Hull> {
    let mut corners: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(points.iter().map(|point| point.to_array()), &[], &mut corners);
    let turn = |[a, b, c]: [usize; 3]| (points[b] - points[a]).perp_dot(points[c] - points[b]);
    let triangles = corners.as_chunks().0.iter().filter(|&&triangle| turn(triangle) != 0.0);
    let triangles: Vec<[usize; 3]> =
        triangles.map(|&[a, b, c]| if turn([a, b, c]) > 0.0 { [a, b, c] } else { [c, b, a] }).collect();

    // For each side, the triangle on its left, and that triangle's third corner.
    let mut beside = HashMap::new();
    for (number, &[a, b, c]) in triangles.iter().enumerate() {
        beside.extend([([a, b], (number, c)), ([b, c], (number, a)), ([c, a], (number, b))]);
    }
    let mut is_used = vec![false; triangles.len()];
    let mut hulls = Vec::new();
    for (number, triangle) in triangles.iter().enumerate() {
        if std::mem::replace(&mut is_used[number], true) {
            continue;
        }
        let mut piece = triangle.to_vec();
        let mut side = 0;
        while side < piece.len() && piece.len() < Hull::MOST_CORNERS {
            let [before, from, to, after] = [piece.len() - 1, 0, 1, 2].map(|step| piece[(side + step) % piece.len()]);
            match beside.get(&[to, from]) {
                Some(&(other, tip))
                    if !is_used[other] && turn([before, from, tip]) >= 0.0 && turn([tip, to, after]) >= 0.0 =>
                {
                    is_used[other] = true;
                    piece.insert(side + 1, tip);
                }
                _ => side += 1,
            }
        }
        hulls.push(Hull::new(piece.iter().map(|&corner| points[corner]), 0.0));
    }
    hulls
}

//! Turns the engine's shapes into rapier's. Everything here is in a body's frame.

use glam::{DVec2, I64Vec2, IVec2};
use rapier2d::math::{Pose, Rotation};
use rapier2d::parry::shape::{Polyline, PolylineFlags};
use rapier2d::prelude::SharedShape;

use super::convert::vector;
use crate::base::geometry::contour::rounded_corners;
use crate::base::geometry::{Bounds, Hull};
use crate::scene::collision::{Convex, Figure, LEAST_TOP, OutlineSource, PlacedOutline};

/// The most convex pieces of one collider.
pub(super) const MOST_PIECES: usize = 20_000;
/// Points. A shape with no thickness is given this radius, since the solver cannot tell its two sides apart.
const LEAST_RADIUS: f64 = 0.05;

pub(super) type Piece = (Pose, SharedShape);

/// A stretch of a boundary, with the outside on the right.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub ends: [DVec2; 2],
    /// Where two corners touch, it says which edges belong together.
    pub cell: IVec2,
}

impl Edge {
    pub fn faces(&self, up: DVec2) -> bool {
        (self.ends[0] - self.ends[1]).perp().normalize_or_zero().dot(up) > LEAST_TOP
    }
}

fn of_convex(shape: &Convex) -> Option<Piece> {
    let [a, b] = shape.axes;
    if shape.radius == 0.0 && a.length().min(b.length()) > 1e-6 && a.normalize().dot(b.normalize()).abs() < 1e-4 {
        let turn = vector(a.normalize());
        let pose = Pose::from_parts(vector(shape.center), Rotation::from_cos_sin_unchecked(turn.x, turn.y));
        return Some((pose, SharedShape::cuboid(a.length() as f32, b.length() as f32)));
    }
    of_hull(&shape.hull())
}

fn of_hull(hull: &Hull) -> Option<Piece> {
    let (middle, radius) = (hull.middle(), hull.radius.max(LEAST_RADIUS) as f32);
    let corners: Vec<_> = hull.corners().iter().map(|&corner| vector(corner - middle)).collect();
    let shape = match corners[..] {
        [_] => SharedShape::ball(radius),
        [from, to] => SharedShape::capsule(from, to, radius),
        _ => SharedShape::convex_polyline(corners)?,
    };
    Some((Pose::from_translation(vector(middle)), shape))
}

/// A figure as one shape that has an inside, as a dynamic body needs. The error is that it has too many pieces.
pub(super) fn filled(figure: &Figure) -> Result<Option<Piece>, ()> {
    if let Figure::Convex(shape) = figure {
        return Ok(of_convex(shape));
    }
    let mut pieces = Vec::new();
    let is_too_many = figure.any_hull(figure.bounds(), |hull, _| {
        pieces.extend(of_hull(hull));
        pieces.len() > MOST_PIECES
    });
    match pieces.len() {
        _ if is_too_many => Err(()),
        0 | 1 => Ok(pieces.pop()),
        _ => Ok(Some((Pose::IDENTITY, SharedShape::compound(pieces)))),
    }
}

/// The edges of a figure that face some way. Unlike a filled shape, they stop nothing fast that comes from behind.
pub(super) fn top(figure: &Figure, up: DVec2) -> Option<Piece> {
    let mut edges = Vec::new();
    let mut add = |ends| edges.extend(Some(Edge { ends, cell: IVec2::ZERO }).filter(|edge| edge.faces(up)));
    match figure {
        Figure::Outline(outline) => outline.each_edge(outline.bounds(), |ends, _| add(ends)),
        Figure::Convex(shape) => {
            let corners = rounded_corners(shape.axes.map(|axis| axis.as_vec2()), shape.radius as f32);
            let points: Vec<_> =
                corners.map(|(corner, out)| shape.center + corner.as_dvec2() + out.as_dvec2() * shape.radius).collect();
            points.iter().zip(points.iter().cycle().skip(1)).for_each(|(&from, &to)| add([from, to]));
        }
    }
    chains(&edges)
}

/// A polygon that is only open lines, as a chain of edges round each. Things slide over its corners without a catch.
pub(super) fn lines(outline: &PlacedOutline) -> Option<Piece> {
    let OutlineSource::Polygon(polygon) = outline.source else { return None };
    if polygon.contours.iter().any(|contour| contour.is_closed) {
        return None;
    }
    let mut edges = Vec::new();
    for contour in &polygon.contours {
        let points: Vec<_> =
            contour.points.iter().map(|point| outline.to_world.transform_point2(point.as_dvec2())).collect();
        let left = |at: usize| {
            let [before, here, after] = [at.saturating_sub(1), at, (at + 1).min(points.len() - 1)].map(|at| points[at]);
            ((here - before).normalize_or_zero() + (after - here).normalize_or_zero()).normalize_or_zero().perp()
                * LEAST_RADIUS
        };
        let there = (0..points.len()).map(|at| points[at] - left(at));
        let round: Vec<_> = there.chain((0..points.len()).rev().map(|at| points[at] + left(at))).collect();
        let sides = round.iter().zip(round.iter().cycle().skip(1));
        edges.extend(sides.map(|(&from, &to)| Edge { ends: [from, to], cell: IVec2::ZERO }));
    }
    chains(&edges)
}

/// Joins edges end to start, and makes one edge of those that are in line. rapier keeps a contact's normal between those
/// of the two edges at a joined corner, which is what lets a box slide over seams.
pub(super) fn chains(edges: &[Edge]) -> Option<Piece> {
    let place = |point: DVec2| I64Vec2::to_array(&(point * 32.0).round().as_i64vec2());
    let mut starts: Vec<_> = (0..).zip(edges).map(|(at, edge)| (place(edge.ends[0]), at)).collect();
    starts.retain(|&(start, at): &(_, usize)| start != place(edges[at].ends[1]));
    starts.sort_unstable();

    let (mut next, mut previous) = (vec![None; edges.len()], vec![None; edges.len()]);
    for must_share_cell in [true, false] {
        for &(_, at) in &starts {
            let end = place(edges[at].ends[1]);
            let candidates = starts[starts.partition_point(|&(start, _)| start < end)..]
                .iter()
                .take_while(|&&(start, _)| start == end);
            let is_free = |other: &usize| {
                previous[*other].is_none() && (!must_share_cell || edges[*other].cell == edges[at].cell)
            };
            if let Some(other) = candidates.map(|&(_, other)| other).find(is_free).filter(|_| next[at].is_none()) {
                (next[at], previous[other]) = (Some(other), Some(at));
            }
        }
    }

    let heading = |at: usize| (edges[at].ends[1] - edges[at].ends[0]).normalize();
    let goes_straight_on =
        |at: usize| previous[at].is_some_and(|before| heading(before).abs_diff_eq(heading(at), 1e-6));
    let heads: Vec<usize> = starts.iter().map(|&(_, at)| at).filter(|&at| !goes_straight_on(at)).collect();
    let middle = Bounds::around(edges.iter().flat_map(|edge| edge.ends)).center();
    let mut vertices: Vec<_> = heads.iter().map(|&head| vector(edges[head].ends[0] - middle)).collect();
    let mut vertex_of = vec![0; edges.len()];
    (0..).zip(&heads).for_each(|(vertex, &head)| vertex_of[head] = vertex);
    let mut segments = Vec::with_capacity(heads.len());
    for &head in &heads {
        let mut last = head;
        while let Some(following) = next[last].filter(|&following| goes_straight_on(following)) {
            last = following;
        }
        let end = next[last].map(|following| vertex_of[following]).unwrap_or_else(|| {
            vertices.push(vector(edges[last].ends[1] - middle));
            vertices.len() as u32 - 1
        });
        segments.push([vertex_of[head], end]);
    }
    let polyline =
        (!segments.is_empty()).then(|| Polyline::with_flags(vertices, Some(segments), PolylineFlags::ORIENTED))?;
    Some((Pose::from_translation(vector(middle)), SharedShape::new(polyline)))
}

//! A collider of any shape at one moment, as convex pieces and as edges.

use glam::{DAffine2, DVec2};

use super::{Convex, Hitbox, Polygon};
use crate::base::geometry::{Bounds, Hull, Outline};
use crate::scene::tree::Tree;
use crate::scene::visual::{Finish, TileLayer};

/// The most stretches that a way across an outline is split into.
const MOST_STRETCHES: f64 = 65_536.0;

/// The part that gives a collider its shape, where the hitbox does not.
#[derive(Clone, Copy)]
pub(crate) enum OutlineSource<'a> {
    Polygon(&'a Outline),
    Tiles(&'a TileLayer),
}

impl<'a> OutlineSource<'a> {
    #[inline]
    pub fn of(tree: &'a Tree, index: u32, hitbox: Hitbox) -> Option<Self> {
        match hitbox {
            Hitbox::Polygon => Some(Self::Polygon(&tree.parts.get::<Polygon>(index)?.0)),
            Hitbox::Tiles => Some(Self::Tiles(tree.parts.get(index)?)),
            _ => None,
        }
    }

    pub fn bounds(self) -> Bounds {
        match self {
            Self::Polygon(outline) => outline.bounds(),
            Self::Tiles(layer) => layer.solid_bounds(),
        }
    }
}

/// A collider's shape in its node's space, or the rectangle around it if it is an outline.
pub(super) fn envelope(tree: &Tree, index: u32, hitbox: Hitbox) -> Option<Convex> {
    Convex::local(hitbox).or_else(|| Some(Convex::around(OutlineSource::of(tree, index, hitbox)?.bounds())))
}

/// A polygon or a tile layer, somewhere. Under a scale of zero it has no pieces and no edges.
#[derive(Clone, Copy)]
pub(crate) struct PlacedOutline<'a> {
    pub source: OutlineSource<'a>,
    pub to_world: DAffine2,
    pub to_local: DAffine2,
}

impl<'a> PlacedOutline<'a> {
    #[inline]
    pub fn new(source: OutlineSource<'a>, to_world: DAffine2) -> Self {
        Self { source, to_world, to_local: to_world.inverse() }
    }

    pub fn bounds(&self) -> Bounds {
        self.source.bounds().transformed(&self.to_world)
    }

    /// About how wide its pieces are.
    pub fn grain(&self) -> f64 {
        let local = match self.source {
            OutlineSource::Polygon(outline) => {
                outline.bounds().size().length() / (outline.hulls.items().len() as f64).sqrt()
            }
            OutlineSource::Tiles(layer) => layer.cell_size().max_element().into(),
        };
        local * super::convex::stretch(self.to_world.matrix2)
    }

    /// Whether `test` is true of a piece that may be in an area.
    #[inline]
    pub fn any_hull(&self, area: Bounds, mut test: impl FnMut(&Hull, Finish) -> bool) -> bool {
        let near = area.transformed(&self.to_local);
        match self.source {
            _ if !self.to_local.is_finite() => false,
            OutlineSource::Polygon(outline) => {
                outline.hulls.any(near, &mut |hull| test(&hull.transformed(&self.to_world), Finish::default()))
            }
            OutlineSource::Tiles(layer) => layer.any_solid(layer.cells_near(near), |solid, _, to_layer| {
                let to_world = self.to_world * *to_layer;
                let hulls = solid.outline.hulls.items();
                hulls
                    .map(|hull| hull.transformed(&to_world))
                    .any(|hull| hull.bounds().intersects(area) && test(&hull, solid.finish))
            }),
        }
    }

    /// Gives the pieces that an area may meet as it moves by `way`, roughly nearest first and perhaps twice. `visit`
    /// returns the share of the way beyond which nothing matters any more.
    pub fn each_hull_along(&self, area: Bounds, way: DVec2, mut visit: impl FnMut(&Hull) -> f64) {
        let Some([enter, exit]) = area.passage(way, self.bounds()) else { return };
        let stride = 2.0 * self.grain().max(area.size().max_element());
        let count = ((exit - enter) * way.length() / stride).ceil().clamp(1.0, MOST_STRETCHES);
        let (share, mut limit) = (|stretch: u32| enter + (exit - enter) * f64::from(stretch) / count, 1.0);
        for stretch in 0..count as u32 {
            if share(stretch) > limit {
                return;
            }
            let covered = area.shifted(way * share(stretch)).union(area.shifted(way * share(stretch + 1)));
            self.any_hull(covered, |hull, _| {
                limit = visit(hull);
                limit < 0.0
            });
        }
    }

    /// Gives the edges that may be in an area, with the outside on the right.
    pub fn each_edge(&self, area: Bounds, mut visit: impl FnMut([DVec2; 2], Finish)) {
        let near = area.transformed(&self.to_local);
        let is_mirrored = self.to_world.matrix2.determinant() < 0.0;
        let mut place = |[from, to]: [DVec2; 2], finish| {
            visit(
                if is_mirrored { [to, from] } else { [from, to] }.map(|end| self.to_world.transform_point2(end)),
                finish,
            );
        };
        match self.source {
            _ if !self.to_local.is_finite() => {}
            OutlineSource::Polygon(outline) => {
                outline.edges.any(near, &mut |&ends| {
                    place(ends, Finish::default());
                    false
                });
            }
            OutlineSource::Tiles(layer) => {
                layer.each_exposed_edge(layer.cells_near(near), |ends, finish, _| place(ends, finish))
            }
        }
    }

    /// Whether a point is inside, or on the boundary.
    pub fn contains(&self, point: DVec2) -> bool {
        self.any_hull(Bounds::around([point]).grow(1e-9), |hull, _| hull.contains(point, 1e-9))
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Figure<'a> {
    Convex(Convex),
    Outline(PlacedOutline<'a>),
}

impl<'a> Figure<'a> {
    /// The shape of a node's collider through a transform, unless the part that it needs is missing.
    #[inline]
    pub fn of(tree: &'a Tree, index: u32, hitbox: Hitbox, transform: DAffine2) -> Option<Self> {
        Some(match Convex::local(hitbox) {
            Some(shape) => Self::Convex(shape.transformed(&transform)),
            None => Self::Outline(PlacedOutline::new(OutlineSource::of(tree, index, hitbox)?, transform)),
        })
    }

    pub fn convex(&self) -> Option<&Convex> {
        if let Self::Convex(shape) = self { Some(shape) } else { None }
    }

    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Convex(shape) => shape.hull().bounds(),
            Self::Outline(outline) => outline.bounds(),
        }
    }

    /// Whether `test` is true of a piece that may be in an area.
    #[inline]
    pub fn any_hull(&self, area: Bounds, mut test: impl FnMut(&Hull, Finish) -> bool) -> bool {
        match self {
            Self::Convex(shape) => test(&shape.hull(), Finish::default()),
            Self::Outline(outline) => outline.any_hull(area, test),
        }
    }

    /// How much work it is to go through all of its pieces.
    fn complexity(&self) -> usize {
        match self {
            Self::Convex(_) => 0,
            Self::Outline(PlacedOutline { source: OutlineSource::Polygon(outline), .. }) => outline.hulls.items().len(),
            Self::Outline(_) => usize::MAX,
        }
    }
}

/// Two figures of which at least one is an outline. The pieces of the simpler are looked up in the other.
pub(super) struct OutlinePair<'a> {
    pub visitor: Figure<'a>,
    pub host: PlacedOutline<'a>,
    /// Whether the host is the first of the two as they were given.
    pub host_is_first: bool,
}

impl<'a> OutlinePair<'a> {
    /// Two convex shapes make none, and nor do two tile layers, which never meet.
    pub fn new([a, b]: [Figure<'a>; 2]) -> Option<Self> {
        let host_is_first = a.complexity() > b.complexity();
        let (visitor, Figure::Outline(host)) = (if host_is_first { (b, a) } else { (a, b) }) else { return None };
        (visitor.complexity() < usize::MAX).then_some(Self { visitor, host, host_is_first })
    }
}

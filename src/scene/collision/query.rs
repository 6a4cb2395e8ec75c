//! Questions about where the colliders are now.

use glam::{DVec2, Vec2};

use super::collider::GroupFilter;
use super::convex::MinkowskiSum;
use super::overlap::Meeting;
use super::proxies::Proxies;
use super::proxy::Proxy;
use super::{Collisions, Convex, Figure, Group};
use crate::base::geometry::{Bounds, Rect};
use crate::scene::tree::{NodeId, Store, Tree};

/// A collider that a query found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The collider's node.
    pub node: NodeId,
    /// A point of its outline, in world space.
    pub point: Vec2,
    /// The unit normal of the outline there, pointing out.
    pub normal: Vec2,
    /// How far the query went to get there. It is 0 if the query started inside.
    pub distance: f32,
}

/// The proxies of some groups.
struct Members<'a, 't> {
    all: &'a Store<Proxy>,
    filters: &'a [GroupFilter],
    groups: Group,
    tree: &'t Tree,
}

impl<'t> Members<'_, 't> {
    #[inline]
    fn proxy(&self, index: u32) -> Option<&Proxy> {
        self.all.get(index).filter(|proxy| self.filters[proxy.filter as usize].group.intersects(self.groups))
    }

    #[inline]
    fn get(&self, index: u32) -> Option<(NodeId, Figure<'t>)> {
        let figure = self.proxy(index)?.figure(self.tree, index)?;
        Some((self.tree.id(index), figure))
    }
}

impl Proxies {
    /// The slot of every proxy of the groups that is in an area, and of some more, perhaps twice.
    #[inline]
    fn near<'t>(&mut self, tree: &'t Tree, area: Rect, groups: Group, mut visit: impl FnMut(&Members<'_, 't>, u32)) {
        let members = Members { all: &self.all, filters: &self.filters.list, groups, tree };
        let mut visit = |slot| visit(&members, slot);
        self.recent.visit(area, groups, &mut visit);
        self.awake.visit(area, groups, &mut visit);
        self.asleep.visit(area, groups, &mut visit);
    }
}

impl Collisions {
    /// Fills `slots` with those of the colliders whose rectangles are in an area, in order. The transforms of all
    /// colliders are then current.
    pub fn slots_near(&mut self, tree: &mut Tree, area: Rect, groups: Group, slots: &mut Vec<u32>) {
        self.proxies.catch_up(tree);
        slots.clear();
        self.proxies.near(tree, area, groups, |members, slot| {
            if members.proxy(slot).is_some_and(|proxy| proxy.bounds().intersects(area)) {
                slots.push(slot);
            }
        });
        slots.sort_unstable();
        slots.dedup();
    }

    /// The nodes whose colliders overlap or touch a shape, in a stable order.
    pub fn overlapping(&mut self, tree: &mut Tree, shape: Convex, groups: Group) -> Vec<NodeId> {
        self.proxies.prepare_query(tree);
        let mut found = Vec::new();
        self.proxies.near(tree, shape.bounds(0.0), groups, |members, slot| match members.get(slot) {
            Some((id, Figure::Convex(target))) if target.separation(&shape).0 <= 0.0 => found.push(id),
            Some((id, outline @ Figure::Outline(_))) if outline.touches(&shape.hull()) => found.push(id),
            _ => {}
        });
        found.sort_unstable();
        found.dedup();
        found
    }

    /// The first collider that a shape meets as it moves by `way`.
    pub fn cast(&mut self, tree: &mut Tree, shape: Convex, way: DVec2, groups: Group) -> Option<Hit> {
        if !(way.is_finite() && shape.center.is_finite() && shape.bounds(0.0).is_finite()) {
            return None;
        }
        self.proxies.prepare_query(tree);
        let Proxies { all, awake, asleep, recent, filters, .. } = &mut self.proxies;
        let members = Members { all, filters: &filters.list, groups, tree };
        let mut best = None::<(f64, NodeId)>;
        let mut visit = |slot| {
            let limit = best.map_or(1.0, |(share, _)| share);
            let found = match members.get(slot) {
                Some((id, Figure::Convex(target))) => {
                    let from = shape.center - target.center;
                    MinkowskiSum::new(&target, &shape)
                        .crossing(from, from + way, 0.0)
                        .map(|(enter, _)| (enter.max(0.0), id))
                }
                Some((id, Figure::Outline(target))) => target.cast(&shape.hull(), way, limit).map(|share| (share, id)),
                None => None,
            };
            if found.is_some() && (best.is_none() || found < best) {
                best = found;
            }
            best.map_or(1.0, |(share, _)| share)
        };
        let mut limit = recent.unindexed.iter().fold(1.0, |_, &slot| visit(slot));
        let start = Bounds::from(shape.bounds(0.0));
        let entry = |bounds: Rect| {
            start.passage(way, Bounds::from(bounds).grow(1e-6)).map_or(f64::INFINITY, |[enter, _]| enter)
        };
        recent.trees(groups).for_each(|tree| tree.cheapest(&entry, &mut limit, &mut |&slot| visit(slot)));
        for index in [awake, asleep] {
            index.visit_along(shape.bounds(0.0), way.as_vec2(), groups, &mut visit);
        }
        let (share, node) = best?;
        let arrived = shape.at(shape.center + way * share);
        let meeting = members.get(node.index)?.1.meeting(&Figure::Convex(arrived), 0.01);
        let (point, normal) =
            meeting.map_or((arrived.center, -way.normalize_or(DVec2::NEG_Y)), |at| (at.point, at.normal));
        Some(Hit { node, point: point.as_vec2(), normal: normal.as_vec2(), distance: (share * way.length()) as f32 })
    }

    /// The collider whose outline is nearest to a point, or that the point is deepest in.
    pub fn nearest(&mut self, tree: &mut Tree, point: DVec2, groups: Group) -> Option<Hit> {
        self.proxies.prepare_query(tree);
        if !point.is_finite() {
            return None;
        }
        let mut search = Nearest { point, best: None };
        // Most are near, where the grids find them soonest.
        for margin in [16.0, 64.0] {
            if search.limit() > margin / 4.0 {
                let area = Convex::default().at(point).bounds(margin);
                self.proxies.near(tree, area, groups, |members, slot| search.consider(members, slot, margin));
            }
        }
        if search.limit() > 64.0 {
            let Proxies { all, awake, asleep, recent, filters, .. } = &mut self.proxies;
            let members = Members { all, filters: &filters.list, groups, tree };
            let mut limit = search.limit();
            let distance = |area: Rect| point.distance(point.max(area.min.as_dvec2()).min(area.max.as_dvec2()));
            let visit = &mut |&slot: &u32| search.consider_afar(&members, slot, distance);
            recent.unindexed.iter().for_each(|slot| limit = visit(slot));
            recent.trees(groups).for_each(|tree| tree.cheapest(&distance, &mut limit, visit));
            [awake, asleep].into_iter().for_each(|index| index.cheapest(groups, &distance, &mut limit, visit));
        }
        search.best.map(|(gap, node, normal)| Hit {
            node,
            point: (point - normal * gap).as_vec2(),
            normal: normal.as_vec2(),
            distance: gap.max(0.0) as f32,
        })
    }
}

/// A search for the collider that is nearest to a point.
struct Nearest {
    point: DVec2,
    /// The gap, the node and the normal of the nearest so far.
    best: Option<(f64, NodeId, DVec2)>,
}

impl Nearest {
    /// The distance beyond which nothing matters.
    fn limit(&self) -> f64 {
        self.best.map_or(f64::INFINITY, |(gap, ..)| gap.max(0.0))
    }

    /// An outline is looked at only within about `reach`.
    fn consider(&mut self, members: &Members, slot: u32, reach: f64) {
        if let Some((id, target)) = members.get(slot)
            && let Some(Meeting { gap, normal, .. }) =
                target.meeting(&Figure::Convex(Convex::default().at(self.point)), reach)
            && self.best.is_none_or(|(least, node, _)| (gap, id) < (least, node))
        {
            self.best = Some((gap, id, normal));
        }
    }

    /// The same at any distance. Returns the [`limit`](Self::limit).
    fn consider_afar(&mut self, members: &Members, slot: u32, distance: impl Fn(Rect) -> f64) -> f64 {
        let Some(proxy) = members.proxy(slot) else { return self.limit() };
        let (near, across) = (distance(proxy.bounds()), proxy.bounds().size().as_dvec2().length());
        // More and more of an outline is looked at, until no more of it could be nearer.
        let mut depth = 64.0;
        loop {
            let reach = self.limit().min(near + depth);
            self.consider(members, slot, reach);
            if !proxy.is_outline || reach >= self.limit() || depth >= across {
                return self.limit();
            }
            depth *= 4.0;
        }
    }
}

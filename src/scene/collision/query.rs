//! Questions about where the colliders are now.

use glam::{DVec2, Vec2};

use super::collider::GroupFilter;
use super::convex::MinkowskiSum;
use super::proxies::{Proxies, Proxy};
use super::{Collisions, Convex, Group};
use crate::scene::tree::{NodeId, ROOT, Store, Tree};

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
struct Members<'a> {
    all: &'a Store<Proxy>,
    filters: &'a [GroupFilter],
    groups: Group,
    root: NodeId,
}

impl Members<'_> {
    fn get(&self, index: u32) -> Option<(NodeId, Convex)> {
        let proxy =
            self.all.get(index).filter(|proxy| self.filters[proxy.filter as usize].group.intersects(self.groups))?;
        Some((NodeId { index, generation: proxy.generation, ..self.root }, proxy.shape.convex()))
    }
}

impl Proxies {
    /// Every proxy of the groups that comes within `margin` of a shape, and some more, perhaps twice.
    fn near(
        &mut self,
        root: NodeId,
        shape: &Convex,
        margin: f64,
        groups: Group,
        mut visit: impl FnMut(NodeId, Convex),
    ) {
        let (members, area) =
            (Members { all: &self.all, filters: &self.filters.list, groups, root }, shape.bounds(margin));
        let mut visit = |slot| {
            if let Some((node, shape)) = members.get(slot) {
                visit(node, shape);
            }
        };
        self.unindexed.iter().copied().for_each(&mut visit);
        self.awake.visit(area, groups, &mut visit);
        self.asleep.visit(area, groups, &mut visit);
    }
}

impl Collisions {
    /// The nodes whose colliders overlap or touch a shape, in a stable order.
    pub fn overlapping(&mut self, tree: &mut Tree, shape: Convex, groups: Group) -> Vec<NodeId> {
        self.proxies.prepare_query(tree);
        let mut found = Vec::new();
        self.proxies.near(tree.id(ROOT), &shape, 0.0, groups, |id, proxy| {
            if proxy.separation(&shape).0 <= 0.0 {
                found.push(id);
            }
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
        let (Proxies { all, awake, asleep, unindexed, filters, .. }, mut best) =
            (&mut self.proxies, None::<(f64, NodeId, Convex)>);
        let members = Members { all, filters: &filters.list, groups, root: tree.id(ROOT) };
        let mut visit = |slot| {
            if let Some((id, target)) = members.get(slot) {
                let from = shape.center - target.center;
                if let Some((enter, _)) = MinkowskiSum::new(&target, &shape).crossing(from, from + way, 0.0)
                    && best.is_none_or(|(share, node, _)| (enter.max(0.0), id) < (share, node))
                {
                    best = Some((enter.max(0.0), id, target));
                }
            }
            best.map_or(1.0, |(share, ..)| share)
        };
        unindexed.iter().for_each(|&slot| _ = visit(slot));
        for index in [awake, asleep] {
            index.visit_along(shape.bounds(0.0), way.as_vec2(), groups, &mut visit);
        }
        let (share, node, target) = best?;
        let arrived = shape.at(shape.center + way * share);
        let normal = target.separation(&arrived).1;
        let point = target.meeting_point(&arrived, normal).as_vec2();
        Some(Hit { node, point, normal: normal.as_vec2(), distance: (share * way.length()) as f32 })
    }

    /// The collider whose outline is nearest to a point, or that the point is deepest in.
    pub fn nearest(&mut self, tree: &mut Tree, point: DVec2, groups: Group) -> Option<Hit> {
        self.proxies.prepare_query(tree);
        let (shape, mut best) = (Convex::default().at(point), None::<(f64, NodeId, DVec2)>);
        let mut margin = 16.0;
        while point.is_finite() {
            self.proxies.near(tree.id(ROOT), &shape, margin, groups, |id, proxy| {
                let (gap, normal) = proxy.separation(&shape);
                if best.is_none_or(|(least, node, _)| (gap, id) < (least, node)) {
                    best = Some((gap, id, normal));
                }
            });
            margin = match best {
                Some((gap, ..)) if gap > margin => gap,
                None if margin < 1e37 => margin * if margin < 1e5 { 4.0 } else { 1e8 },
                _ => break,
            };
        }
        best.map(|(gap, node, normal)| Hit {
            node,
            point: (point - normal * gap).as_vec2(),
            normal: normal.as_vec2(),
            distance: gap.max(0.0) as f32,
        })
    }
}

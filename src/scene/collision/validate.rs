//! Checks that the collision index agrees with the tree, for tests.

use super::proxy::WorldShape;
use super::{Collider, Collisions, Group};
use crate::scene::tree::{Tree, ensure};

impl Collisions {
    /// Takes in what has changed, as a query does, and returns the first invariant that is broken.
    pub fn validate(&mut self, tree: &mut Tree) -> Result<(), String> {
        let proxies = &mut self.proxies;
        proxies.prepare_query(tree);
        for (index, collider) in tree.parts.store::<Collider>().into_iter().flat_map(|store| store.iter()) {
            ensure!(tree.lineage(index).all(|above| tree.change_log.watched.has(above)), "{index} is not watched");
            let shape = WorldShape::of(tree, index, collider.hitbox);
            let is_sound = shape.is_some_and(|shape| shape.is_in_range())
                && !tree.lineage(index).any(|above| tree.node(above).looks_nan());
            let Some(proxy) = proxies.get(tree.id(index)) else {
                ensure!(!(collider.enabled && is_sound), "collider {index} has no proxy");
                continue;
            };
            ensure!(collider.enabled && is_sound, "collider {index} should have no proxy");
            ensure!(Some(proxy.shape) == shape, "the proxy of {index} is not where its collider is");
            let filter = proxies.filters.list[proxy.filter as usize];
            ensure!(filter.group == collider.group && filter.hits == collider.hits, "{index} has its old groups");
        }

        let mut unindexed = proxies.recent.unindexed.clone();
        unindexed.sort_unstable();
        for (index, proxy) in proxies.all.iter() {
            let id = proxies.id(index, proxy.generation);
            let has_collider = tree.index(id).is_some() && tree.parts.get::<Collider>(index).is_some();
            ensure!(has_collider, "proxy {index} has no collider");
            let mut is_found = unindexed.binary_search(&index).is_ok();
            ensure!(is_found || !proxy.unindexed, "{index} is missing from the list of the unindexed");
            if proxies.filters.list[proxy.filter as usize].group == Group::NONE {
                continue;
            }
            let holder = if proxies.is_awake.has(index) { &mut proxies.awake } else { &mut proxies.asleep };
            holder.visit(proxy.bounds(), Group::ALL, |slot| is_found |= slot == index);
            proxies
                .recent
                .trees(Group::ALL)
                .for_each(|tree| tree.each_in(proxy.bounds(), |&slot| is_found |= slot == index));
            ensure!(is_found, "no query would find {index}");
        }

        let pairs = || self.pairs().map(|[a, b]| (a.index, b.index));
        ensure!(pairs().all(|(a, b)| a < b), "a touching pair has its higher slot first");
        ensure!(pairs().is_sorted_by(|a, b| a < b), "the touching pairs are out of order, or one is there twice");
        Ok(())
    }
}

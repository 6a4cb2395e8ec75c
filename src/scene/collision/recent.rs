//! The proxies that have changed since the awake index was filled, for queries that come between writes.

use super::Group;
use super::collider::GroupFilter;
use super::proxy::Proxy;
use crate::base::geometry::{BoundsForest, BoundsTree, Rect};
use crate::scene::tree::Store;

#[derive(Default)]
pub(super) struct Recent {
    /// The last to change. Every query looks at them all.
    pub unindexed: Vec<u32>,
    /// The rest, by class of filter. An entry is out of date unless its proxy still has those bounds.
    indexed: Vec<(Group, BoundsForest<u32>)>,
    entries: Vec<(Rect, u32)>,
    /// How many have been indexed.
    count: usize,
}

impl Recent {
    pub fn len(&self) -> usize {
        self.count + self.unindexed.len()
    }

    pub fn clear(&mut self, proxies: &mut Store<Proxy>) {
        self.drain_unindexed(proxies);
        self.indexed.iter_mut().for_each(|(_, forest)| forest.clear());
        self.count = 0;
    }

    fn drain_unindexed(&mut self, proxies: &mut Store<Proxy>) {
        for index in self.unindexed.drain(..) {
            if let Some(proxy) = proxies.get_mut(index) {
                proxy.unindexed = false;
            }
        }
    }

    /// Empties the list of the unindexed into the index.
    pub fn index(&mut self, proxies: &mut Store<Proxy>, classes: &[GroupFilter]) {
        self.indexed.resize_with(classes.len(), || (Group::NONE, BoundsForest::default()));
        let class = |&slot: &u32| proxies.get(slot).map(Proxy::class);
        self.unindexed.sort_unstable_by_key(class);
        for slots in self.unindexed.chunk_by(|a, b| class(a) == class(b)) {
            let Some(class) = class(&slots[0]).map(usize::from) else { continue };
            let (group, forest) = &mut self.indexed[class];
            *group = classes[class].group;
            self.entries.extend(slots.iter().filter_map(|&slot| Some((proxies.get(slot)?.bounds(), slot))));
            forest
                .add(self.entries.drain(..), |bounds, slot| proxies.get(slot).is_some_and(|it| it.bounds() == bounds));
        }
        self.count += self.unindexed.len();
        self.drain_unindexed(proxies);
    }

    /// The trees that have the indexed proxies of some groups.
    pub fn trees(&self, groups: Group) -> impl Iterator<Item = &BoundsTree<u32, Rect>> {
        self.indexed.iter().filter(move |(group, _)| group.intersects(groups)).flat_map(|(_, forest)| forest.trees())
    }

    /// The slots of those that may be in an area, and of some more, perhaps twice.
    #[inline]
    pub fn visit(&self, area: Rect, groups: Group, mut visit: impl FnMut(u32)) {
        self.unindexed.iter().copied().for_each(&mut visit);
        self.trees(groups).for_each(|tree| tree.each_in(area, |&slot| visit(slot)));
    }
}

//! The colliders in world space, kept in step with the tree at a cost that follows what changed.

use std::num::NonZeroU32;

use glam::{Vec2, Vec4, Vec4Swizzles};

use super::broad_phase::BroadPhase;
use super::collider::{GroupFilter, Solidity};
use super::pairs::BoundsEntry;
use super::proxy::{Filters, MARGIN, Motion, Proxy, WorldShape};
use super::recent::Recent;
use super::{Collider, Hitbox};
use crate::base::fast_paths::FastPath;
use crate::scene::tree::{Bits, NodeId, ROOT, Store, Tree, ones};

/// A proxy that has not changed for this many frames may be put to sleep.
const FRAMES_TO_SLEEP: u32 = 8;

#[cfg(feature = "physics")]
fn may_have_bodies(tree: &Tree) -> bool {
    tree.parts.store::<super::Body>().is_some()
}

#[cfg(feature = "physics")]
#[inline]
fn solidity(tree: &Tree, index: u32, collider: &Collider) -> Solidity {
    match super::Body::owner(tree, index).filter(|_| !collider.sensor) {
        None => Solidity::None,
        Some((_, body)) if body.kind == super::BodyKind::Dynamic => Solidity::Dynamic,
        Some(_) => Solidity::Unyielding,
    }
}

#[cfg(not(feature = "physics"))]
fn may_have_bodies(_: &Tree) -> bool {
    false
}

#[cfg(not(feature = "physics"))]
fn solidity(_: &Tree, _: u32, _: &Collider) -> Solidity {
    Solidity::None
}

/// Those of one word's slots whose colliders are not solids.
fn bodiless(at: usize, word: u64, tree: &Tree) -> u64 {
    let is_solid =
        |&index: &u32| tree.parts.get(index).is_some_and(|collider| solidity(tree, index, collider) != Solidity::None);
    ones(at, word).filter(is_solid).fold(word, |word, index| word & !(1 << (index % 64)))
}

#[derive(Default)]
pub(super) struct Proxies {
    pub all: Store<Proxy>,
    /// The number of the frame being worked on.
    pub frame: u32,
    /// Watched nodes that changed in this frame and whose paths matter.
    pub moved: Bits,
    /// Those whose paths did not matter when they last changed, so that their last pose is not on record.
    pub untraced: Bits,
    /// Proxies that changed lately are in `awake`, which is refilled on every frame, and the rest in `asleep`.
    /// Either index may have entries that are out of date, so what they give are only candidates.
    pub awake: BroadPhase,
    pub asleep: BroadPhase,
    pub is_awake: Bits,
    /// Slots whose proxy was made, removed or regrouped in this frame.
    pub renewed: Bits,
    /// Those that are already inserted for the next filling of `awake`.
    entered: Bits,
    pub recent: Recent,
    /// Watched nodes that have changed since the solver of bodies last took these.
    pub unsolved: Bits,
    /// Work that refilling an index would have saved. It is refilled when that comes to more than refilling costs.
    sleep_debt: usize,
    unindexed_debt: usize,
    /// Entries of `asleep` that are out of date.
    woken: usize,
    pub filters: Filters,
    scene: u32,
    /// Watched nodes with a NaN in a field that does not show in their transform.
    has_nan: Vec<u32>,
    /// A node whose collider is a polygon or tiles, and which lacked the part that gives those.
    pub shapeless: Option<(NodeId, Hitbox)>,
}

impl Proxies {
    pub fn id(&self, index: u32, generation: NonZeroU32) -> NodeId {
        NodeId { index, generation, scene: self.scene }
    }

    pub fn get(&self, node: NodeId) -> Option<&Proxy> {
        self.all.get(node.index).filter(|proxy| self.id(node.index, proxy.generation) == node)
    }

    /// Takes in what has changed in the tree. With `for_query`, queries can be answered afterwards.
    pub fn refresh(&mut self, tree: &mut Tree, for_query: bool) {
        tree.update_transforms();
        tree.change_log.unread = false;
        let words = tree.change_log.changed.words.len();
        for bits in [&mut self.moved, &mut self.untraced, &mut self.is_awake, &mut self.entered, &mut self.renewed] {
            bits.words.resize(words, 0);
        }
        let may_have_bodies = may_have_bodies(tree);
        if may_have_bodies {
            self.unsolved.words.resize(words, 0);
            let changed = &tree.change_log.changed;
            tree.change_log.changed_words.numbers(changed).for_each(|at| self.unsolved.words[at] |= changed.words[at]);
            // So that the log is cleared below, though no body has a collider.
            tree.parts.store_mut::<Collider>();
        }
        let Some(colliders) = tree.parts.store::<Collider>() else { return };
        let changed = &tree.change_log.changed;

        self.scene = tree.id(ROOT).scene;
        let takes_circles = !for_query && tree.fast_paths.allows(FastPath::MovedCircles);
        self.has_nan.retain(|&index| !changed.has(index));
        let numbers = tree.change_log.changed_words.numbers(changed);
        for (at, word) in numbers.map(|at| (at, changed.words[at])).filter(|&(_, word)| word != 0) {
            let (moved, mut unswept) = if takes_circles {
                self.move_circles(at, if may_have_bodies { bodiless(at, word, tree) } else { word }, colliders, tree)
            } else {
                (0, 0)
            };
            tree.fast_paths.count(FastPath::MovedCircles, moved != 0);
            for index in ones(at, word & !moved) {
                if tree.node(index).looks_nan() && tree.change_log.watched.has(index) {
                    self.has_nan.push(index);
                }
                let collider = colliders.get(index);
                unswept |= u64::from(collider.is_some_and(|collider| !collider.swept)) << (index % 64);
                match collider.filter(|collider| collider.enabled) {
                    Some(collider) => self.update(index, collider, tree, for_query),
                    None => self.remove(index),
                }
            }
            let untraced = unswept & !tree.branches.words[at];
            self.moved.words[at] |= word & !untraced;
            self.untraced.words[at] |= untraced;
        }
        if !self.has_nan.is_empty() {
            self.has_nan.sort_unstable();
            for index in changed.words.iter().enumerate().flat_map(|(at, &word)| ones(at, word)) {
                if self.all.get(index).is_some()
                    && tree.lineage(index).any(|above| self.has_nan.binary_search(&above).is_ok())
                {
                    self.remove(index);
                }
            }
        }
        tree.change_log.clear_changes();
    }

    /// What [`update`](Self::update) does, for the commonest of one word's changes: a circle that is in the group it was,
    /// and has not been squashed. Returns those that it dealt with, and those of them that are not swept.
    #[inline(never)]
    fn move_circles(&mut self, at: usize, word: u64, colliders: &Store<Collider>, tree: &Tree) -> (u64, u64) {
        let (first, mut moved, mut unswept) = (64 * at as u32, 0, 0);
        // A smaller scene is in the processor's cache already.
        if tree.capacity() > 30_000 {
            colliders.prefetch_page(at + 1);
            self.all.prefetch_page(at + 1);
        }
        let (Some(colliders), Some(proxies)) = (colliders.page(at), self.all.page_mut(at)) else { return (0, 0) };
        let (nodes, filters, frame) = (tree.arrays(), &self.filters.list[..], self.frame);
        for bit in ones(0, word & self.is_awake.words[at]) {
            let (Some(collider @ Collider { hitbox: Hitbox::Circle(radius), enabled: true, .. }), Some(proxy)) =
                (&colliders[bit as usize % 64], &mut proxies[bit as usize % 64])
            else {
                continue;
            };
            nodes.prefetch(first + bit + 32);
            let (node, world) = nodes.get(first + bit);
            let axes = Vec4::from(world.matrix2.to_cols_array());
            let stretch = if axes.y == 0.0 { axes.x.abs() } else { axes.xy().length() };
            let (center, radius) = (Vec4::from((world.translation, world.translation)), radius.abs() * stretch);
            let (looks, extent) = (Vec4::from((node.anchor, node.rotation, node.opacity)), center.abs() + radius);
            let is_sound = extent.cmplt(Vec4::splat(1e36)) & !(looks + node.color.to_vec4()).is_nan_mask();
            if !(is_sound & axes.cmpeq(axes.wzyx() * Vec4::new(1.0, -1.0, -1.0, 1.0))).all()
                || proxy.is_outline
                || proxy.generation.get() != nodes.generation(first + bit)
                || filters[proxy.filter as usize]
                    != (GroupFilter { group: collider.group, hits: collider.hits, solidity: Solidity::None })
            {
                continue;
            }
            proxy.shape = WorldShape { center: world.translation, axes: [Vec2::ZERO; 2], radius };
            (proxy.changed, proxy.motion, moved) = (frame, Motion::Still, moved | 1 << bit);
            if !collider.swept {
                // With no path to wait for, it can be entered while it is still in the cache.
                let edges = center * Vec4::new(1.0, 1.0, -1.0, -1.0) - (extent * MARGIN + radius);
                self.awake.insert(proxy.class(), BoundsEntry::circle(edges, first + bit));
                (proxy.rest, unswept) = (Vec2::NAN, unswept | 1 << bit);
            }
        }
        self.entered.words[at] |= unswept;
        (moved, unswept)
    }

    fn update(&mut self, index: u32, collider: &Collider, tree: &Tree, for_query: bool) {
        let generation = tree.id(index).generation;
        let Some(shape) = WorldShape::of(tree, index, collider.hitbox) else {
            self.shapeless = Some((tree.id(index), collider.hitbox));
            return self.remove(index);
        };
        let filter =
            GroupFilter { group: collider.group, hits: collider.hits, solidity: solidity(tree, index, collider) };
        if !shape.is_in_range() {
            return self.remove(index);
        }
        let proxy = match self.all.get_mut(index) {
            Some(proxy) if proxy.generation == generation => proxy,
            _ => {
                self.remove(index);
                self.is_awake.insert(index);
                let filter = self.filters.place(filter);
                self.all.insert(
                    index,
                    Proxy {
                        generation,
                        shape,
                        filter,
                        rest: Vec2::NAN,
                        motion: Motion::Still,
                        changed: 0,
                        unindexed: false,
                        is_outline: false,
                    },
                );
                self.all.get_mut(index).expect("just inserted")
            }
        };
        if self.filters.list[proxy.filter as usize] != filter {
            proxy.filter = self.filters.place(filter);
            self.renewed.insert(index);
        }
        (proxy.shape, proxy.changed, proxy.motion) = (shape, self.frame, Motion::Still);
        proxy.is_outline = matches!(collider.hitbox, Hitbox::Polygon | Hitbox::Tiles);
        if !collider.swept {
            proxy.rest = Vec2::NAN;
        }
        if for_query && !proxy.unindexed {
            proxy.unindexed = true;
            self.recent.unindexed.push(index);
        }
        if !self.is_awake.has(index) {
            self.is_awake.insert(index);
            self.woken += 1;
        }
    }

    fn remove(&mut self, index: u32) {
        self.renewed.insert(index);
        if self.all.remove(index).is_some() {
            self.woken += usize::from(!self.is_awake.has(index));
            self.is_awake.remove(index);
        }
    }

    /// Refills the awake index. `enter` inserts the rectangles of a proxy, given its slot.
    pub fn fill_awake(&mut self, enter: impl Fn(&mut BroadPhase, &Proxy, u32)) {
        let mut idle = 0;
        for (at, &word) in self.is_awake.words.iter().enumerate() {
            for index in ones(at, word & !std::mem::take(&mut self.entered.words[at])) {
                let Some(proxy) = self.all.get(index) else { continue };
                idle += usize::from(self.frame.wrapping_sub(proxy.changed) >= FRAMES_TO_SLEEP);
                enter(&mut self.awake, proxy, index);
            }
        }
        self.awake.finish(&self.filters.classes);
        self.recent.clear(&mut self.all);
        (self.sleep_debt, self.unindexed_debt) = (self.sleep_debt + idle + self.woken / 16, 0);
    }

    /// Moves the proxies that have been still for a while to the sleeping index, if that has come to be worth it.
    pub fn rest(&mut self, tree: &Tree) {
        let is_worth_it = self.sleep_debt > 2 * (self.asleep.len() + self.awake.len()) + 256;
        if !tree.fast_paths.take(FastPath::SleepingColliders, is_worth_it) {
            return;
        }
        for (index, proxy) in self.all.iter() {
            if !self.is_awake.has(index) || self.frame.wrapping_sub(proxy.changed) >= FRAMES_TO_SLEEP {
                self.is_awake.remove(index);
                self.asleep.insert(proxy.class(), BoundsEntry::new(proxy.bounds(), index));
            }
        }
        self.asleep.finish(&self.filters.classes);
        (self.sleep_debt, self.woken) = (0, 0);
    }

    /// Gets ready for one query. Afterwards every proxy is in an index, where it now is, or on the unindexed list.
    pub fn prepare_query(&mut self, tree: &mut Tree) {
        tree.update_transforms();
        self.catch_up(tree);
    }

    /// Like [`prepare_query`](Self::prepare_query), for one query among many writes. The transforms of nodes that have no
    /// bearing on a collider may be left as they are.
    pub fn catch_up(&mut self, tree: &mut Tree) {
        if tree.has_watched_changes() {
            self.refresh(tree, true);
        }
        let unindexed = self.recent.unindexed.len();
        self.unindexed_debt += unindexed;
        if self.unindexed_debt <= 4 * unindexed + 64 {
            return;
        }
        self.unindexed_debt = 0;
        if 8 * self.recent.len() > self.awake.len() {
            self.fill_awake(|index, proxy, slot| index.insert(proxy.class(), BoundsEntry::new(proxy.bounds(), slot)));
        } else {
            self.recent.index(&mut self.all, &self.filters.classes);
        }
    }
}

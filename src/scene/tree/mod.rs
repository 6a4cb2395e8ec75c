//! Nodes in flat arrays, with their parts and world transforms.
//!
//! A node keeps its slot for life. Inside the crate a bare `u32` is the slot of a live node.

mod arrays;
mod change_log;
mod children;
mod climbs;
mod held;
mod hooks;
mod interpolation;
mod modifiers;
mod news;
mod node;
mod offsets;
mod paints;
mod parallax;
mod parts;
mod shown;
mod shown_pose;
mod store;
mod transforms;
#[cfg(feature = "internals")]
mod validate;

use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU32, Ordering};

use glam::{Affine2, DVec2, Vec2};

pub(crate) use crate::base::bitset::{Bits, ones};
use crate::base::bitset::{Pool, UsedWords};
use crate::base::error::Error;
use crate::base::fast_paths::FastPaths;
pub(crate) use arrays::{Arrays, NodesMut};
pub(crate) use change_log::{Pose, Teleport};
use children::{Children, SiblingOrder};
pub use hooks::Hooks;
pub(crate) use hooks::{Placement, Step, StepResult, Stepped, Visual};
pub(crate) use modifiers::{Adornment, Dimmed, Lifted, Piece};
pub use modifiers::{Clip, Layers, Shield, YSort};
pub(crate) use news::News;
pub(crate) use node::shear;
pub use node::{Node, NodeId};
pub use paints::Flash;
pub(crate) use paints::Paints;
pub(crate) use parallax::Period;
pub use parallax::{Parallax, Plane};
pub use parts::Part;
pub(crate) use parts::{Parts, StoreId};
pub(crate) use shown::{Shown, ShownPoses};
pub(crate) use store::Store;
#[cfg(feature = "internals")]
pub(crate) use validate::ensure;

/// No slot, or no family.
pub(crate) const NONE: u32 = u32::MAX;
/// The two nodes without a parent.
pub(crate) const ROOT: u32 = 0;
pub(crate) const HUD: u32 = 1;

/// One cache line: all that a write through a handle touches.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Slot {
    node: Node,
    /// Odd while the slot is in use.
    generation: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub parent: u32,
    pub family: u32,
    pub flags: u8,
    /// The store that has its visual, if it has one.
    visual: Option<StoreId>,
}

impl Link {
    /// Has a [`Parallax`].
    pub const CONTAINER: u8 = 1;
    /// Its parent has a [`Parallax`].
    pub const SHIFTED: u8 = 2;
    /// Has an [offset](Tree::offset).
    pub const OFFSET: u8 = 4;
    /// Is not where its position alone says.
    pub const DISPLACED: u8 = Self::SHIFTED | Self::OFFSET;
    /// Any of those. The fast paths of transforms leave such a node to the general one.
    pub const UNUSUAL: u8 = Self::CONTAINER | Self::DISPLACED;

    #[inline(always)]
    pub fn has_visual(self) -> bool {
        self.visual.is_some()
    }

    #[inline(always)]
    pub fn visual_store(self) -> Option<StoreId> {
        self.visual
    }
}

#[derive(Default)]
pub(crate) struct Tree {
    pub id: u32,
    slots: Vec<Slot>,
    links: Vec<Link>,
    ranks: Vec<SiblingOrder>,
    /// Current for every node that has no dirty node in its lineage.
    world: Vec<Affine2>,
    /// The same for the parent of each family, kept apart so that it can be read while `world` is written.
    family_worlds: Vec<Affine2>,
    locals: transforms::Locals,
    free: Pool,
    len: usize,
    families: Vec<Children>,
    free_families: Vec<u32>,
    unsorted: Vec<u32>,
    pub parts: Parts,
    /// The parallax `S` of each container, as current as `world`.
    sums: Store<DVec2>,
    /// One counts only while its node has the flag.
    offsets: Store<Vec2>,
    dirty: Bits,
    dirty_words: UsedWords,
    /// Rises whenever something that may be seen has changed, by the time that the transforms are updated.
    pub version: u64,
    pub news: News,
    /// Nodes that have a family.
    pub branches: Bits,
    /// Nodes that have a part which is a [modifier](Hooks::modifier).
    modified: Bits,
    /// Those of them that have one which is more than [paint](Hooks::paint).
    restructured: Bits,
    pub change_log: change_log::ChangeLog,
    interpolation: interpolation::Interpolation,
    held: held::HeldPoses,
    climbs: climbs::Climbs,
    pub fast_paths: FastPaths,
    scratch: transforms::Scratch,
}

impl Tree {
    pub fn new() -> Self {
        // Only ever compared for equality, so the order in which scenes are made decides nothing.
        static SCENES: AtomicU32 = AtomicU32::new(0);
        let mut tree = Self { id: SCENES.fetch_add(1, Ordering::Relaxed), ..Self::default() };
        for _ in [ROOT, HUD] {
            tree.allocate(Node::new());
        }
        tree
    }

    /// How many nodes there are, the two roots included.
    pub fn len(&self) -> usize {
        self.len
    }

    /// One more than the highest slot.
    pub fn capacity(&self) -> usize {
        self.slots.len()
    }

    #[inline(always)]
    pub fn index(&self, id: NodeId) -> Option<u32> {
        let slot = self.slots.get(id.index as usize)?;
        (slot.generation == id.generation.get() && id.scene == self.id).then_some(id.index)
    }

    #[inline(always)]
    pub fn id(&self, index: u32) -> NodeId {
        handle(self.id, index, &self.slots[index as usize])
    }

    #[inline(always)]
    pub fn node(&self, index: u32) -> &Node {
        &self.slots[index as usize].node
    }

    #[inline(always)]
    pub fn node_mut(&mut self, index: u32) -> &mut Node {
        self.touch(index);
        &mut self.slots[index as usize].node
    }

    /// [`index`](Self::index) and [`node_mut`](Self::node_mut) in one, with each check made once.
    #[inline(always)]
    pub fn get_mut(&mut self, id: NodeId) -> Option<&mut Node> {
        if self.change_log.recording | self.interpolation.recording | self.climbs.knows_worlds.get() {
            self.remember(id.index, id.generation, id.scene);
        }
        let slot = self.slots.get_mut(id.index as usize)?;
        (slot.generation == id.generation.get() && id.scene == self.id).then(|| {
            self.dirty_words.insert(&mut self.dirty, id.index);
            &mut slot.node
        })
    }

    /// The slow half of [`get_mut`](Self::get_mut). It takes the handle in pieces, which go in registers: a whole `NodeId`
    /// is passed by address, so the caller would have to store it even when this is not called.
    #[cold]
    fn remember(&mut self, index: u32, generation: NonZeroU32, scene: u32) {
        if let Some(index) = self.index(NodeId { index, generation, scene }) {
            self.touch(index);
        }
    }

    /// For a loop that writes many nodes. What it writes is motion, even while teleports are being recorded.
    #[inline(always)]
    pub fn nodes_mut(&mut self) -> NodesMut<'_> {
        self.dirty_words.lose_track();
        self.climbs.knows_worlds.set(false);
        NodesMut { slots: &mut self.slots, dirty: &mut self.dirty.words }
    }

    pub fn arrays(&self) -> Arrays<'_> {
        Arrays::new(&self.slots, &self.world)
    }

    /// Whether nothing has changed since the change log was last read.
    pub fn is_unchanged(&self) -> bool {
        self.dirty_words.is_empty() && !self.change_log.unread
    }

    /// Call before changing anything that a world transform or a collider depends on.
    #[inline(always)]
    pub fn touch(&mut self, index: u32) {
        if self.change_log.recording {
            self.remember_pose(index);
        }
        if self.interpolation.recording {
            self.remember_start(index);
        }
        if self.climbs.knows_worlds.get() {
            self.forget_deep_worlds(index);
        }
        self.dirty_words.insert(&mut self.dirty, index);
    }

    #[inline(always)]
    pub fn link(&self, index: u32) -> Link {
        self.links[index as usize]
    }

    #[inline(always)]
    pub fn family(&self, link: Link) -> Option<&Children> {
        self.families.get(link.family as usize)
    }

    pub fn z(&self, index: u32) -> i32 {
        self.ranks[index as usize].z
    }

    /// The node, its parent, and so on up to the root.
    pub fn lineage(&self, index: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(index), |&index| Some(self.link(index).parent).filter(|&parent| parent != NONE))
    }

    /// Whether a node is another, or a descendant of it.
    pub fn is_within(&self, index: u32, top: u32) -> bool {
        if index == top || !self.branches.has(top) {
            return index == top;
        }
        // A small subtree is quicker to go through than a long lineage.
        let (mut below, mut count, mut next) = ([top; climbs::SHALLOW], 1, 0);
        while next < count {
            for child in self.offspring(below[next]) {
                let Some(room) = below.get_mut(count) else { return self.lineage(index).any(|above| above == top) };
                (*room, count) = (child, count + 1);
            }
            next += 1;
        }
        below.contains(&index)
    }

    /// Which of two nodes is drawn first, if no sorting by height comes into it. A parent counts as before its children.
    pub fn order(&self, a: u32, b: u32) -> std::cmp::Ordering {
        let rank = |index: u32| (self.ranks[index as usize].z, self.ranks[index as usize].place, index);
        self.order_by(a, b, |a, b| rank(a).cmp(&rank(b)))
    }

    /// The same, given the order of two siblings or of the two roots.
    pub(super) fn order_by(
        &self,
        a: u32,
        b: u32,
        siblings: impl FnOnce(u32, u32) -> std::cmp::Ordering,
    ) -> std::cmp::Ordering {
        let depths = [a, b].map(|index| self.depth(index));
        let shared = depths[0].min(depths[1]);
        let lines = self.lineage(a).skip(depths[0] - shared).zip(self.lineage(b).skip(depths[1] - shared));
        lines.take_while(|(a, b)| a != b).last().map_or(depths[0].cmp(&depths[1]), |(a, b)| siblings(a, b))
    }

    /// The children in no particular order.
    pub fn offspring(&self, index: u32) -> impl Iterator<Item = u32> {
        self.family(self.link(index)).into_iter().flat_map(Children::living)
    }

    /// The children, back to front.
    pub fn children(&self, index: u32) -> impl Iterator<Item = u32> {
        let family = self.family(self.link(index));
        let mut unsorted: Vec<u32> = family.filter(|f| !f.is_sorted()).into_iter().flat_map(Children::living).collect();
        unsorted.sort_by_key(|&child| self.z(child));
        family.filter(|f| f.is_sorted()).into_iter().flat_map(Children::living).chain(unsorted)
    }

    pub fn add(&mut self, parent: u32, node: Node, z: i32) -> u32 {
        let index = self.allocate(node);
        self.attach(index, parent, z);
        index
    }

    fn allocate(&mut self, node: Node) -> u32 {
        let link = Link { parent: NONE, family: NONE, flags: 0, visual: None };
        let index = self.free.take().unwrap_or_else(|| {
            let index = self.slots.len() as u32;
            if self.slots.len() == self.slots.capacity() {
                self.make_room();
            }
            self.slots.push(Slot { node, generation: 0 });
            self.links.push(link);
            self.ranks.push(SiblingOrder::default());
            self.world.push(Affine2::IDENTITY);
            self.dirty.reach(index);
            self.branches.reach(index);
            self.news.reach(index);
            self.modified.reach(index);
            self.restructured.reach(index);
            self.change_log.reach(index);
            index
        });
        let slot = &mut self.slots[index as usize];
        *slot = Slot { node, generation: slot.generation + 1 };
        self.links[index as usize] = link;
        self.len += 1;
        self.skip_interpolation(index);
        self.touch(index);
        index
    }

    /// These arrays are most of what a node takes, so they grow by a quarter and do not double.
    #[cold]
    fn make_room(&mut self) {
        let more = self.slots.len() / 4 + 64;
        self.slots.reserve_exact(more);
        self.links.reserve_exact(more);
        self.ranks.reserve_exact(more);
        self.world.reserve_exact(more);
    }

    fn attach(&mut self, index: u32, parent: u32, z: i32) {
        if self.link(parent).family == NONE {
            self.links[parent as usize].family = self.free_families.pop().unwrap_or_else(|| {
                self.families.push(Children::default());
                self.family_worlds.push(Affine2::IDENTITY);
                self.families.len() as u32 - 1
            });
            self.branches.insert(parent);
            self.family_worlds[self.links[parent as usize].family as usize] = self.world[parent as usize];
        }
        let above = self.link(parent);
        self.ranks[index as usize] = self.families[above.family as usize].push(index, z);
        self.links[index as usize].parent = parent;
        self.set_flag(index, Link::SHIFTED, above.flags & Link::CONTAINER != 0);
        self.queue_sort(above.family);
        self.news.rearranged.insert(parent);
        self.news.arrived.insert(index);
    }

    fn detach(&mut self, index: u32) {
        let parent = self.link(index).parent;
        let family = self.link(parent).family;
        self.news.rearranged.insert(parent);
        self.families[family as usize].remove(self.ranks[index as usize]);
        self.queue_sort(family);
        self.version += 1;
    }

    fn queue_sort(&mut self, at: u32) {
        let family = &mut self.families[at as usize];
        if !family.queued && family.needs_sort() {
            family.queued = true;
            self.unsorted.push(at);
        }
    }

    fn set_flag(&mut self, index: u32, flag: u8, on: bool) {
        let flags = &mut self.links[index as usize].flags;
        *flags = if on { *flags | flag } else { *flags & !flag };
    }

    /// Removes a node other than a root, with its descendants, telling `gone` of each.
    pub fn remove(&mut self, top: u32, mut gone: impl FnMut(u32)) {
        self.detach(top);
        let mut stack = std::mem::take(&mut self.scratch.stack);
        stack.push(top);
        while let Some(index) = stack.pop() {
            let link = self.link(index);
            if let Some(family) = self.families.get_mut(link.family as usize) {
                // The order of removal must not depend on whether the scene was looked at since its last change.
                if !family.is_sorted() {
                    family.sort(&mut self.ranks, &mut self.scratch.late);
                }
                stack.extend(family.living());
                family.clear();
                self.free_families.push(link.family);
                self.branches.remove(index);
            }
            if link.flags & Link::CONTAINER != 0 {
                self.sums.remove(index);
            }
            self.dirty.remove(index);
            self.modified.remove(index);
            self.restructured.remove(index);
            self.links[index as usize].parent = NONE;
            self.change_log.forget(index);
            let slot = &mut self.slots[index as usize];
            slot.generation = slot.generation.wrapping_add(1);
            // A slot that has been through every generation is retired, or an old handle would come back to life.
            if slot.generation != 0 {
                self.free.put(index);
            }
            self.len -= 1;
            gone(index);
            self.parts.forget_all(index);
        }
        self.scratch.stack = stack;
    }

    pub fn reparent(&mut self, index: u32, parent: u32) -> Result<(), Error> {
        if index <= HUD {
            return Err(Error::bad_value("reparent", "a scene's root and HUD cannot be given a parent"));
        }
        if self.is_within(parent, index) {
            return Err(Error::Cycle);
        }
        if self.link(index).parent != parent {
            if self.change_log.watched.has(index) {
                self.watch(parent);
            }
            self.climbs.note_reparent(index);
            self.teleporting(|tree| {
                tree.forget_start(index);
                tree.touch(index);
                tree.set_offset(index, Vec2::ZERO);
                tree.detach(index);
                tree.attach(index, parent, tree.z(index));
            });
        }
        Ok(())
    }

    pub fn set_z(&mut self, index: u32, z: i32) {
        if index > HUD && z != self.z(index) {
            self.detach(index);
            self.attach(index, self.link(index).parent, z);
        }
    }

    /// A node has one visual, so a visual also takes the place of one of another type.
    #[inline]
    pub fn insert_part<T: Part>(&mut self, index: u32, part: T) -> Option<T> {
        let hooks = T::__hooks();
        self.touch(index);
        let (id, store) = self.parts.store_and_id::<T>();
        let old = store.insert(index, part);
        if hooks.as_visual.is_some()
            && let Some(other) = self.links[index as usize].visual.replace(id)
            && other != id
        {
            self.parts.by_id_mut(other).forget(index);
            self.recount_modifiers(index);
        }
        if hooks.is_modifier {
            self.modified.insert(index);
        }
        if hooks.is_modifier && !hooks.is_paint {
            self.restructured.insert(index);
            self.news.rearranged.insert(index);
        }
        (hooks.presence_changed)(self, index, true);
        old
    }

    pub fn remove_part<T: Part>(&mut self, index: u32) -> Option<T> {
        let hooks = T::__hooks();
        self.touch(index);
        let old = self.parts.store_mut().remove(index)?;
        if hooks.as_visual.is_some() {
            self.links[index as usize].visual = None;
        }
        if hooks.is_modifier {
            self.recount_modifiers(index);
        }
        (hooks.presence_changed)(self, index, false);
        Some(old)
    }

    fn recount_modifiers(&mut self, index: u32) {
        if self.restructured.has(index) {
            self.news.rearranged.insert(index);
        }
        self.modified.set(index, self.parts.of(index).any(|store| store.is_modifier()));
        self.restructured.set(index, self.parts.of(index).any(|store| store.is_modifier() && !store.is_paint()));
    }

    /// What a node shows.
    #[inline]
    pub fn visual(&self, index: u32) -> Option<&dyn Visual> {
        self.parts.by_id(self.link(index).visual?).visual(index)
    }

    /// Draws what a node shows. It is [`visual`](Self::visual) and `draw` in one dynamic call.
    #[inline(always)]
    pub fn draw(&self, index: u32, at: &Placement, painter: &mut crate::draw::Painter) {
        if let Some(store) = self.link(index).visual {
            self.parts.by_id(store).draw(index, at, painter);
        }
    }

    pub fn node_and_part_mut<T: Part>(&mut self, index: u32) -> Option<(&mut Node, &mut T)> {
        self.touch(index);
        Some((&mut self.slots[index as usize].node, self.parts.store_mut().get_mut(index)?))
    }

    pub fn each_mut<T: Part>(&mut self) -> impl Iterator<Item = (NodeId, &mut Node, &mut T)> {
        self.touch_all::<T>(|_, _| u64::MAX);
        let scene = self.id;
        let parts = self.parts.store_mut::<T>().zip_mut(&mut self.slots);
        parts.map(move |(index, part, slot)| (handle(scene, index, slot), &mut slot.node, part))
    }

    pub fn each_pair_mut<A: Part, B: Part>(&mut self) -> impl Iterator<Item = (NodeId, &mut Node, &mut A, &mut B)> {
        self.touch_all::<A>(|parts, at| parts.store::<B>().and_then(|others| others.word(at)).unwrap_or(0));
        let (scene, (firsts, seconds)) = (self.id, self.parts.two_stores_mut::<A, B>());
        let mut seconds = seconds.iter_mut().peekable();
        firsts.zip_mut(&mut self.slots).filter_map(move |(index, first, slot)| {
            while seconds.next_if(|&(other, _)| other < index).is_some() {}
            let (_, second) = seconds.next_if(|&(other, _)| other == index)?;
            Some((handle(scene, index, slot), &mut slot.node, first, second))
        })
    }

    /// [Touches](Self::touch) the nodes that have a part, and are in a set that is given word by word.
    fn touch_all<T: Part>(&mut self, among: impl Fn(&Parts, usize) -> u64) {
        self.climbs.knows_worlds.set(false);
        let mut next = 0;
        while let Some((at, word)) = self.parts.store::<T>().and_then(|store| store.word_from(next)) {
            let word = word & among(&self.parts, at);
            if self.change_log.recording {
                ones(at, word).for_each(|index| self.remember_pose(index));
            }
            if self.interpolation.recording {
                ones(at, word).for_each(|index| self.remember_start(index));
            }
            self.dirty.words[at] |= word;
            if word != 0 {
                self.dirty_words.lose_track();
            }
            next = at + 1;
        }
    }
}

#[inline(always)]
fn handle(scene: u32, index: u32, slot: &Slot) -> NodeId {
    NodeId { index, generation: NonZeroU32::new(slot.generation).unwrap_or(NonZeroU32::MAX), scene }
}

//! Nodes in flat arrays, with their parts and world transforms.
//!
//! A node keeps its slot for life. Inside the crate a bare `u32` is the slot of a live node.

mod change_log;
mod children;
mod interpolation;
mod node;
mod order;
mod parallax;
mod parts;
mod transforms;
#[cfg(feature = "internals")]
mod validate;

use std::any::TypeId;
use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU32, Ordering};

use glam::{Affine2, DVec2};

use crate::base::bitset::Pool;
pub(crate) use crate::base::bitset::{Bits, ones};
use crate::base::error::Error;
use crate::base::fast_paths::FastPaths;
pub(crate) use change_log::{Pose, Teleport};
pub(crate) use children::Children;
use children::SiblingOrder;
pub(crate) use node::shear;
pub use node::{Node, NodeId};
pub use order::{Clip, YSort};
pub(crate) use parallax::Period;
pub use parallax::{Parallax, Plane};
pub use parts::Part;
pub(crate) use parts::{Parts, Store};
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
}

impl Link {
    /// Has a [`Parallax`].
    pub const CONTAINER: u8 = 1;
    /// Its parent has a [`Parallax`].
    pub const SHIFTED: u8 = 2;
    /// Either of those.
    pub const PARALLAX: u8 = Self::CONTAINER | Self::SHIFTED;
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
    dirty: Bits,
    any_dirty: bool,
    /// Rises whenever something that may be seen has changed, by the time that the tree is settled.
    pub version: u64,
    /// Marks that the batcher may put on nodes without children. A mark goes when its node changes.
    pub culled: Bits,
    /// Nodes that have a family.
    pub branches: Bits,
    /// Nodes that have a [`Plane`] or a [`Clip`].
    pub has_plane_or_clip: Bits,
    pub change_log: change_log::ChangeLog,
    interpolation: interpolation::Interpolation,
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
        if self.change_log.recording | self.interpolation.recording {
            self.remember(id.index, id.generation, id.scene);
        }
        let slot = self.slots.get_mut(id.index as usize)?;
        (slot.generation == id.generation.get() && id.scene == self.id).then(|| {
            self.dirty.insert(id.index);
            self.any_dirty = true;
            &mut slot.node
        })
    }

    /// A whole handle would be passed through memory, and stored there on the hot path too.
    #[cold]
    fn remember(&mut self, index: u32, generation: NonZeroU32, scene: u32) {
        self.index(NodeId { index, generation, scene }).into_iter().for_each(|index| self.touch(index));
    }

    /// For a loop that writes many nodes. What it writes is motion, even while teleports are being recorded.
    #[inline(always)]
    pub fn nodes_mut(&mut self) -> NodesMut<'_> {
        self.any_dirty = true;
        NodesMut { slots: &mut self.slots, dirty: &mut self.dirty.words }
    }

    pub fn arrays(&self) -> Arrays<'_> {
        // Equal lengths save a check of each index.
        Arrays(&self.slots, &self.world[..self.slots.len()])
    }

    /// Whether nothing has changed since the change log was last read.
    pub fn is_unchanged(&self) -> bool {
        !self.any_dirty && !self.change_log.unread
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
        self.dirty.insert(index);
        self.any_dirty = true;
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
        let link = Link { parent: NONE, family: NONE, flags: 0 };
        let index = self.free.take().unwrap_or_else(|| {
            let index = self.slots.len() as u32;
            self.slots.push(Slot { node, generation: 0 });
            self.links.push(link);
            self.ranks.push(SiblingOrder::default());
            self.world.push(Affine2::IDENTITY);
            self.dirty.reach(index);
            self.branches.reach(index);
            self.culled.reach(index);
            self.has_plane_or_clip.reach(index);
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

    fn attach(&mut self, index: u32, parent: u32, z: i32) {
        if self.link(parent).family == NONE {
            self.links[parent as usize].family = self.free_families.pop().unwrap_or_else(|| {
                self.families.push(Children::default());
                self.family_worlds.push(Affine2::IDENTITY);
                self.families.len() as u32 - 1
            });
            self.branches.insert(parent);
            self.culled.remove(parent);
            self.family_worlds[self.links[parent as usize].family as usize] = self.world[parent as usize];
        }
        let above = self.link(parent);
        self.ranks[index as usize] = self.families[above.family as usize].push(index, z);
        self.links[index as usize].parent = parent;
        self.set_flag(index, Link::SHIFTED, above.flags & Link::CONTAINER != 0);
        self.queue_sort(above.family);
    }

    fn detach(&mut self, index: u32) {
        let family = self.link(self.link(index).parent).family;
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
                stack.extend(family.living());
                family.clear();
                self.free_families.push(link.family);
                self.branches.remove(index);
            }
            if link.flags & Link::CONTAINER != 0 {
                self.sums.remove(index);
            }
            self.dirty.remove(index);
            self.has_plane_or_clip.remove(index);
            self.culled.remove(index);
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
        if index == parent || (self.branches.has(index) && self.lineage(parent).any(|above| above == index)) {
            return Err(Error::Cycle);
        }
        if self.link(index).parent != parent {
            if self.change_log.watched.has(index) {
                self.watch(parent);
            }
            self.teleporting(|tree| {
                tree.forget_start(index);
                tree.touch(index);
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

    pub fn insert_part<T: 'static>(&mut self, index: u32, part: T) -> Option<T> {
        self.note_part(index, TypeId::of::<T>(), true);
        self.parts.store_mut().insert(index, part)
    }

    pub fn remove_part<T: 'static>(&mut self, index: u32) -> Option<T> {
        self.note_part(index, TypeId::of::<T>(), false);
        self.parts.store_mut().remove(index)
    }

    fn note_part(&mut self, index: u32, kind: TypeId, present: bool) {
        self.touch(index);
        if kind == TypeId::of::<Plane>() {
            self.has_plane_or_clip.set(index, present || self.parts.get::<Clip>(index).is_some());
        } else if kind == TypeId::of::<Clip>() {
            self.has_plane_or_clip.set(index, present || self.parts.get::<Plane>(index).is_some());
        } else if kind == TypeId::of::<YSort>() {
            self.families
                .get_mut(self.links[index as usize].family as usize)
                .into_iter()
                .for_each(|family| family.by_y = None);
        } else if kind == TypeId::of::<Parallax>() {
            self.set_flag(index, Link::CONTAINER, present);
            self.sums.remove(index);
            for child in self.offspring(index).collect::<Vec<_>>() {
                self.set_flag(child, Link::SHIFTED, present);
            }
        }
    }

    pub fn node_and_part_mut<T: 'static>(&mut self, index: u32) -> Option<(&mut Node, &mut T)> {
        self.touch(index);
        Some((&mut self.slots[index as usize].node, self.parts.store_mut().get_mut(index)?))
    }

    pub fn each_mut<T: 'static>(&mut self) -> impl Iterator<Item = (NodeId, &mut Node, &mut T)> {
        let mut at = 0;
        while let Some(word) = self.parts.store_mut::<T>().word(at) {
            if self.change_log.recording {
                ones(at, word).for_each(|index| self.remember_pose(index));
            }
            if self.interpolation.recording {
                ones(at, word).for_each(|index| self.remember_start(index));
            }
            self.dirty.words[at] |= word;
            self.any_dirty |= word != 0;
            at += 1;
        }
        let scene = self.id;
        let parts = self.parts.store_mut::<T>().zip_mut(&mut self.slots);
        parts.map(move |(index, part, slot)| (handle(scene, index, slot), &mut slot.node, part))
    }
}

/// For a loop that reads many nodes of a settled tree.
#[derive(Clone, Copy)]
pub(crate) struct Arrays<'a>(&'a [Slot], &'a [Affine2]);

impl<'a> Arrays<'a> {
    #[inline(always)]
    pub fn get(&self, index: u32) -> (&'a Node, &'a Affine2) {
        (&self.0[index as usize].node, &self.1[index as usize])
    }

    #[inline(always)]
    pub fn generation(&self, index: u32) -> u32 {
        self.0[index as usize].generation
    }

    #[inline(always)]
    pub fn run(&self, first: u32, count: usize) -> impl Iterator<Item = (&'a Node, &'a Affine2)> + use<'a> {
        let range = first as usize..first as usize + count;
        self.0[range.clone()].iter().map(|slot| &slot.node).zip(&self.1[range])
    }
}

pub(crate) struct NodesMut<'a> {
    slots: &'a mut [Slot],
    dirty: &'a mut [u64],
}

impl NodesMut<'_> {
    /// Takes the first nodes off, which must be all or a multiple of 64. Each part counts its slots from 0.
    pub fn split_off(&mut self, count: usize) -> Self {
        let (slots, dirty) = (self.slots.split_off_mut(..count), self.dirty.split_off_mut(..count.div_ceil(64)));
        Self { slots: slots.unwrap_or_default(), dirty: dirty.unwrap_or_default() }
    }

    #[inline(always)]
    pub fn get(&mut self, index: u32) -> &mut Node {
        self.dirty[index as usize / 64] |= 1 << (index % 64);
        &mut self.slots[index as usize].node
    }
}

#[inline(always)]
fn handle(scene: u32, index: u32, slot: &Slot) -> NodeId {
    NodeId { index, generation: NonZeroU32::new(slot.generation).unwrap_or(NonZeroU32::MAX), scene }
}

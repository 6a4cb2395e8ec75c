//! The tree as it is seen: between two fixed steps, and with children sorted by height where that is asked for.
//!
//! All of this is worked out beside the tree, and never written into it, so looking at a scene cannot change a game.

use glam::{Affine2, DAffine2, DVec2};

use super::{Arrays, Bits, Dimmed, Lifted, Link, NONE, Node, Paints, Part, Store, Tree, Visual, YSort, ones};
use crate::base::radix_sort;

/// The world transforms of a tree in which some nodes are interpolated.
#[derive(Default)]
pub(crate) struct ShownPoses {
    /// The tree's version that these are of.
    version: u64,
    /// By slot; or empty, if no node is interpolated.
    worlds: Vec<Affine2>,
    /// The interpolated nodes, and their descendants.
    displaced: Bits,
    /// The parallax `S` of the displaced containers.
    sums: Store<DVec2>,
    stack: Vec<u32>,
}

impl ShownPoses {
    /// The tree's transforms must be current. Adds the nodes that are, or were until now, displaced to `moved`.
    pub fn refresh(&mut self, tree: &Tree, moved: &mut Bits) {
        if std::mem::replace(&mut self.version, tree.version) == tree.version {
            return;
        }
        moved.add_all(&self.displaced);
        self.displaced.words.clear();
        self.worlds.clear();
        if tree.interpolated().next().is_none() {
            return;
        }
        self.worlds.extend_from_slice(&tree.world);
        self.displaced.words.resize(tree.dirty.words.len(), 0);
        for top in tree.interpolated() {
            self.stack.push(top);
            while let Some(index) = self.stack.pop() {
                if !self.displaced.has(index) {
                    self.displaced.insert(index);
                    self.stack.extend(tree.offspring(index));
                }
            }
        }
        for top in tree.interpolated() {
            if !self.displaced.contains(tree.link(top).parent) {
                self.compute_subtree(top, tree);
            }
        }
        moved.add_all(&self.displaced);
    }

    fn compute_subtree(&mut self, top: u32, tree: &Tree) {
        self.stack.push(top);
        while let Some(index) = self.stack.pop() {
            let link = tree.link(index);
            if link.flags & Link::CONTAINER != 0 {
                let sum = tree.position_sum(index, |index| tree.shown_node(index), |index| self.sum(index, tree));
                self.sums.insert(index, sum);
            }
            let above = self.worlds.get(link.parent as usize).copied().unwrap_or(Affine2::IDENTITY);
            self.worlds[index as usize] = above * self.local(index, tree);
            self.stack.extend(tree.offspring(index));
        }
    }

    /// `S`, if the node is a parallax container.
    fn sum(&self, index: u32, tree: &Tree) -> Option<DVec2> {
        let sum = *tree.sums.get(index)?;
        if self.displaced.contains(index) { self.sums.get(index).copied() } else { Some(sum) }
    }

    #[inline]
    fn local(&self, index: u32, tree: &Tree) -> Affine2 {
        let (node, link) = (tree.shown_node(index), tree.link(index));
        let mut local = node.transform();
        if link.flags & Link::DISPLACED != 0 {
            let sum = self.sum(link.parent, tree).unwrap_or_default();
            local.translation = tree.shifted_position(index, node.position, sum).as_vec2();
        }
        local
    }
}

/// The order of drawing under each node that has a [`YSort`].
#[derive(Default)]
pub(crate) struct HeightOrders {
    /// The tree's version that these are of.
    version: u64,
    /// By the parent's slot. One counts only while the node in that slot has a `YSort`.
    orders: Store<HeightOrder>,
    keys: Vec<u64>,
    spare_keys: Vec<u64>,
}

#[derive(Default)]
struct HeightOrder {
    children: Vec<u32>,
    /// How many of them draw behind the parent.
    behind: u32,
}

impl HeightOrders {
    /// The tree's transforms must be current.
    pub fn refresh(&mut self, tree: &Tree) {
        let Some(sorted) = tree.parts.store::<YSort>() else { return };
        if std::mem::replace(&mut self.version, tree.version) == tree.version {
            return;
        }
        for at in 0..tree.dirty.words.len() {
            let present = sorted.word(at).unwrap_or(0);
            ones(at, self.orders.word(at).unwrap_or(0) & !present).for_each(|gone| _ = self.orders.remove(gone));
            ones(at, present).for_each(|parent| self.sort(parent, tree));
        }
    }

    fn sort(&mut self, parent: u32, tree: &Tree) {
        let children = tree.family(tree.link(parent)).map_or(&[][..], |family| &family.children);
        let is_interpolated = tree.interpolated().next().is_some();
        self.keys.clear();
        for (place, &child) in children.iter().enumerate().filter(|&(_, &child)| child != NONE) {
            let y = if is_interpolated { tree.shown_node(child).position.y } else { tree.node(child).position.y };
            self.keys.push(u64::from(descending(y)) << 32 | place as u64);
        }
        // The children are in order of `z` already, so each stretch of one `z` is sorted by itself.
        let child = |key: u64| children[key as u32 as usize];
        let mut rest = &mut self.keys[..];
        while let Some(z) = rest.first().map(|&key| tree.z(child(key))) {
            let count = rest.partition_point(|&key| tree.z(child(key)) == z);
            match rest.split_off_mut(..count).unwrap_or_default() {
                few if few.len() < radix_sort::WORTH_SORTING => few.sort_unstable(),
                many => radix_sort::sort(many, 32..64, &mut self.spare_keys),
            }
        }
        let mut order = self.orders.remove(parent).unwrap_or_default();
        order.children.clear();
        order.children.extend(self.keys.iter().map(|&key| child(key)));
        order.behind = order.children.partition_point(|&child| tree.z(child) < 0) as u32;
        self.orders.insert(parent, order);
    }
}

/// Bits that rise as a number falls.
#[inline(always)]
fn descending(number: f32) -> u32 {
    // Adding zero turns -0 into 0. A negative number's bits already rise as it falls, and a positive one's are flipped.
    let bits = (number + 0.0).to_bits();
    let is_negative_mask = (bits as i32 >> 31) as u32;
    bits ^ (!is_negative_mask >> 1)
}

/// All of a tree that drawing and picking may read.
#[derive(Clone, Copy)]
pub(crate) struct Shown<'a> {
    tree: &'a Tree,
    poses: &'a ShownPoses,
    worlds: &'a [Affine2],
    orders: Option<&'a Store<HeightOrder>>,
}

impl<'a> Shown<'a> {
    /// The caches must be fresh. Without `orders`, children come as if nothing had a [`YSort`].
    pub fn new(tree: &'a Tree, poses: &'a ShownPoses, orders: Option<&'a HeightOrders>) -> Self {
        debug_assert!(!tree.any_dirty && poses.version == tree.version);
        let worlds = if poses.worlds.is_empty() { &tree.world } else { &poses.worlds };
        Self { tree, poses, worlds, orders: orders.map(|orders| &orders.orders) }
    }

    pub fn id(&self, index: u32) -> super::NodeId {
        self.tree.id(index)
    }

    #[inline(always)]
    pub fn link(&self, index: u32) -> Link {
        self.tree.link(index)
    }

    /// For its anchor, colour, opacity and visibility. Its pose may not be the one that is shown.
    #[inline(always)]
    pub fn node(&self, index: u32) -> &'a Node {
        self.tree.node(index)
    }

    #[inline(always)]
    pub fn world(&self, index: u32) -> &'a Affine2 {
        &self.worlds[index as usize]
    }

    pub fn parent_world(&self, index: u32) -> Affine2 {
        self.worlds.get(self.link(index).parent as usize).copied().unwrap_or(Affine2::IDENTITY)
    }

    /// From a node's space to its parent's, with parallax.
    pub fn local(&self, index: u32) -> Affine2 {
        self.poses.local(index, self.tree)
    }

    /// The height that a node is sorted by among tiles. One whose `z` is above 0 is in front of them all.
    pub fn sorting_height(&self, index: u32) -> f32 {
        if self.tree.z(index) > 0 { f32::NEG_INFINITY } else { self.tree.shown_node(index).position.y }
    }

    /// The world transform in double precision, for offsets that `f32` cannot hold.
    pub fn precise_world(&self, index: u32) -> DAffine2 {
        let mut world = DAffine2::IDENTITY;
        self.tree.descend_to(
            index,
            |index| self.tree.shown_node(index),
            |node, translation| world *= DAffine2 { matrix2: node.transform().matrix2.as_dmat2(), translation },
        );
        world
    }

    /// A node's children in the order of drawing, with `NONE` for a hole, and how many of them are behind it.
    #[inline(always)]
    pub fn children(&self, index: u32) -> (&'a [u32], u32) {
        if self.has_modifier(index)
            && let Some(order) = self.orders.and_then(|orders| orders.get(index))
        {
            return (&order.children, order.behind);
        }
        self.tree.family(self.link(index)).map_or((&[], 0), |family| (&family.children, family.behind))
    }

    #[inline(always)]
    pub fn visual(&self, index: u32) -> Option<&'a dyn Visual> {
        self.tree.visual(index)
    }

    /// The nodes that are drawn over the rest of their root.
    pub fn lifted(&self) -> impl Iterator<Item = u32> + use<'a> {
        self.tree.parts.store::<Lifted>().into_iter().flat_map(Store::iter).map(|(index, _)| index)
    }

    /// The visuals of one type, for a path that is written for them.
    pub fn visuals<T: Part + Visual>(&self) -> Option<&'a Store<T>> {
        self.tree.parts.store()
    }

    #[inline(always)]
    pub fn has_modifier(&self, index: u32) -> bool {
        self.tree.modified.has(index)
    }

    /// A part that changes how a node is drawn. One that does not say so in its hooks cannot be read, since the fast
    /// paths would pass over it.
    pub fn modifier<T: Part>(&self, index: u32) -> Option<&'a T> {
        assert!(T::__hooks().is_modifier, "{} must have `Hooks::modifier`", std::any::type_name::<T>());
        self.has_modifier(index).then(|| self.tree.parts.get(index))?
    }

    /// What multiplies the opacity of a node's visual, and not that of its children.
    pub fn own_opacity(&self, index: u32) -> f32 {
        self.modifier::<Dimmed>(index).map_or(1.0, |dimmed| dimmed.0)
    }

    /// For a loop that reads many nodes.
    pub fn arrays(&self) -> Arrays<'a> {
        Arrays::new(&self.tree.slots, self.worlds)
    }

    /// The sets of the nodes that have children, and of those that have a modifier which is more than paint.
    pub fn branches_and_restructured(&self) -> [&'a [u64]; 2] {
        [&self.tree.branches.words, &self.tree.restructured.words]
    }

    /// The set of the nodes that have any modifier.
    pub fn modified(&self) -> &'a [u64] {
        &self.tree.modified.words
    }

    pub fn paints(&self) -> Paints<'a> {
        Paints::of(&self.tree.parts)
    }

    /// The node, its parent, and so on up to the root.
    pub fn lineage(&self, index: u32) -> impl Iterator<Item = u32> + use<'a> {
        self.tree.lineage(index)
    }

    /// Whether neither it nor an ancestor is hidden or clear.
    pub fn is_visible(&self, index: u32) -> bool {
        self.lineage(index).map(|index| self.node(index)).all(|node| node.visible && node.tint().w > 0.0)
    }

    /// Which of two nodes comes first in the tree, where a parent comes before its children.
    pub fn order(&self, a: u32, b: u32) -> std::cmp::Ordering {
        self.tree.order_by(a, b, |a, b| match self.link(a).parent {
            NONE => a.cmp(&b),
            parent => {
                let place = |index| self.children(parent).0.iter().position(|&child| child == index);
                place(a).cmp(&place(b))
            }
        })
    }

    pub fn index(&self, id: super::NodeId) -> Option<u32> {
        self.tree.index(id)
    }

    pub fn fast_paths(&self) -> &'a crate::base::fast_paths::FastPaths {
        &self.tree.fast_paths
    }
}

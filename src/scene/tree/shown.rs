//! The tree as it is seen, which may be between two fixed steps.
//!
//! All of this is worked out beside the tree, and never written into it, so looking at a scene cannot change a game.

use glam::{Affine2, DAffine2, DVec2};

use super::{Arrays, Bits, Dimmed, Lifted, Link, NONE, Node, Paints, Part, Placement, Store, Tree, Visual, YSort};
use crate::draw::Painter;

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
    tops: Vec<u32>,
    stack: Vec<u32>,
}

impl ShownPoses {
    /// The tree's transforms must be current, and `moved` has those that have changed since the last call. The nodes that
    /// are displaced, or were until now, are added to it.
    pub fn refresh(&mut self, tree: &Tree, moved: &mut Bits) {
        if std::mem::replace(&mut self.version, tree.version) == tree.version {
            return;
        }
        moved.add_all(&self.displaced);
        self.displaced.words.clear();
        if tree.interpolated().next().is_none() {
            return self.worlds.clear();
        }
        let known = self.worlds.len();
        for (at, word) in moved.used_words().take_while(|&(at, _)| 64 * at < known) {
            let first = 64 * at + word.trailing_zeros() as usize;
            let stretch = first.min(known)..known.min(64 * at + 64 - word.leading_zeros() as usize);
            self.worlds[stretch.clone()].copy_from_slice(&tree.world[stretch]);
        }
        self.worlds.extend_from_slice(&tree.world[known..]);
        self.displaced.words.resize(tree.dirty.words.len(), 0);
        self.tops.clear();
        self.tops.extend(tree.interpolated());
        for &top in &self.tops {
            let mut next = Some(top);
            while let Some(index) = next {
                if tree.branches.has(index) && !self.displaced.has(index) {
                    self.stack.extend(tree.offspring(index));
                }
                self.displaced.insert(index);
                next = self.stack.pop();
            }
        }
        for at in 0..self.tops.len() {
            let mut next = Some(self.tops[at]).filter(|&top| !self.displaced.contains(tree.link(top).parent));
            while let Some(index) = next {
                self.compute(index, tree);
                next = self.stack.pop();
            }
        }
        moved.add_all(&self.displaced);
    }

    /// Leaves the node's children on the stack.
    #[inline(always)]
    fn compute(&mut self, index: u32, tree: &Tree) {
        let link = tree.link(index);
        if link.flags & Link::CONTAINER != 0 {
            let sum = tree.position_sum(index, |index| tree.shown_node(index), |index| self.sum(index, tree));
            self.sums.insert(index, sum);
        }
        let above = self.worlds.get(link.parent as usize).copied().unwrap_or(Affine2::IDENTITY);
        self.worlds[index as usize] = above * self.local(index, tree);
        if link.family != NONE {
            self.stack.extend(tree.offspring(index));
        }
    }

    /// `S`, if the node is a parallax container.
    fn sum(&self, index: u32, tree: &Tree) -> Option<DVec2> {
        let sum = *tree.sums.get(index)?;
        if self.displaced.contains(index) { self.sums.get(index).copied() } else { Some(sum) }
    }

    #[inline(always)]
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
}

impl<'a> Shown<'a> {
    /// The poses must be fresh.
    pub fn new(tree: &'a Tree, poses: &'a ShownPoses) -> Self {
        debug_assert!(tree.dirty_words.is_empty() && poses.version == tree.version);
        let worlds = if poses.worlds.is_empty() { &tree.world } else { &poses.worlds };
        Self { tree, poses, worlds }
    }

    /// One more than the highest slot.
    pub fn capacity(&self) -> usize {
        self.tree.capacity()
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

    /// A node's children by `z` and arrival, with `NONE` for a hole, and how many of them are behind it.
    #[inline(always)]
    pub fn children(&self, index: u32) -> (&'a [u32], u32) {
        self.children_of(self.link(index))
    }

    #[inline(always)]
    pub fn children_of(&self, link: Link) -> (&'a [u32], u32) {
        self.tree.family(link).map_or((&[], 0), |family| (&family.children, family.behind))
    }

    /// Families lie in the order that they were made in, which is mostly that of their parents' slots.
    #[inline(always)]
    pub fn prefetch_later_family(&self, link: Link) {
        crate::base::prefetch::item(&self.tree.families, link.family as usize + 12);
    }

    #[inline(always)]
    pub fn child_count(&self, index: u32) -> usize {
        self.tree.family(self.link(index)).map_or(0, |family| family.len())
    }

    /// Whether a node's children are sorted by height.
    #[inline(always)]
    pub fn sorts_children(&self, index: u32) -> bool {
        self.modifier::<YSort>(index).is_some()
    }

    #[inline(always)]
    pub fn z(&self, index: u32) -> i32 {
        self.tree.z(index)
    }

    /// A node's place in [`children`](Self::children).
    #[inline(always)]
    pub fn place(&self, index: u32) -> u32 {
        self.tree.ranks[index as usize].place
    }

    /// A number that rises as a node's height in its parent's space falls.
    #[inline(always)]
    pub fn depth(&self, index: u32) -> u32 {
        let is_displaced = self.poses.displaced.contains(index);
        descending(if is_displaced { self.tree.shown_node(index).position.y } else { self.node(index).position.y })
    }

    /// What siblings are drawn in order of, given whether their parent [sorts](Self::sorts_children) them.
    #[inline]
    pub fn rank(&self, index: u32, is_sorted: bool) -> (i32, u32, u32) {
        (self.z(index), if is_sorted { self.depth(index) } else { 0 }, self.place(index))
    }

    #[inline(always)]
    pub fn draw(&self, index: u32, at: &Placement, painter: &mut Painter) {
        self.tree.draw(index, at, painter);
    }

    /// Asks for the visuals of the 64 slots from `64 * at` on.
    pub fn prefetch_visuals(&self, at: usize) {
        self.tree.parts.ids().for_each(|store| self.tree.parts.by_id(store).prefetch_visuals(at));
    }

    /// Whether a node has a modifier with which its subtree may show outside the reach of its visuals.
    pub fn overhangs(&self, index: u32) -> bool {
        self.has_modifier(index) && self.tree.parts.of(index).any(|store| store.overhangs(index))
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
    #[inline]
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

    /// Whether a node has a modifier that is more than paint.
    #[inline(always)]
    pub fn is_restructured(&self, index: u32) -> bool {
        self.tree.restructured.has(index)
    }

    /// The sets of the nodes that have children, and of those that have any modifier.
    pub fn branches_and_modified(&self) -> [&'a [u64]; 2] {
        [&self.tree.branches.words, &self.tree.modified.words]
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
                let is_sorted = self.sorts_children(parent);
                self.rank(a, is_sorted).cmp(&self.rank(b, is_sorted))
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

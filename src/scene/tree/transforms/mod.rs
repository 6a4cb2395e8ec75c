//! World transforms: brought up to date for dirty subtrees in bulk, or worked out for one node on demand.

mod leaves;
mod locals;

use glam::{Affine2, DVec2};

pub(super) use self::locals::Locals;
use super::climbs::SHALLOW;
use super::{Bits, Link, NONE, Node, Tree, ones};
use crate::base::bitset::UsedWords;
use crate::base::fast_paths::FastPath;
use crate::base::geometry::sin_cos_each;

/// Nodes are computed this many at a time, which keeps the working set in the first-level cache.
const BATCH: usize = 128;

/// Up to so many nodes are computed without a scan of the tree's sets.
const FEW: usize = 64;

#[derive(Default)]
pub(super) struct Scratch {
    pub stack: Vec<u32>,
    work: Vec<u32>,
    pub late: Vec<(i32, u32, u32)>,
    /// Clean nodes whose ancestors have been looked at in this pass, and those of them that lie under a dirty node.
    seen: Bits,
    pub covered: Bits,
}

impl Tree {
    /// The world transform as of the last [`update_transforms`](Self::update_transforms).
    #[inline(always)]
    pub fn cached_world(&self, index: u32) -> &Affine2 {
        &self.world[index as usize]
    }

    /// The world transform, whatever has changed since the last [`update_transforms`](Self::update_transforms).
    pub fn world(&self, index: u32) -> Affine2 {
        if self.dirty_words.is_empty() {
            return self.world[index as usize];
        }
        let mut lineage = self.lineage(index);
        let is_stale = lineage.by_ref().take(SHALLOW).fold(false, |is_stale, above| is_stale | self.dirty.has(above));
        match (lineage.next(), is_stale) {
            (Some(_), _) => self.deep_world(index),
            (None, true) => self.climbed_world(index, |index| *self.node(index)),
            (None, false) => self.world[index as usize],
        }
    }

    /// A world transform from the node's lineage alone. `node` gives the poses to use.
    pub(super) fn climbed_world(&self, index: u32, node: impl Fn(u32) -> Node) -> Affine2 {
        let mut world = Affine2::IDENTITY;
        self.descend_to(index, node, |node, position| {
            world *= Affine2 { translation: position.as_vec2(), ..node.transform() };
        });
        world
    }

    /// What parallax and its offset add to a node's position, whatever has changed.
    pub fn shift(&self, index: u32) -> DVec2 {
        let mut last = DVec2::ZERO;
        if self.link(index).flags & Link::DISPLACED == 0 {
            return last;
        }
        self.descend_to(index, |index| *self.node(index), |_, position| last = position);
        last - self.node(index).position.as_dvec2()
    }

    /// Visits the root, and so on down to a node, each with its position after parallax. `node` gives the poses to use.
    pub(super) fn descend_to(&self, index: u32, node: impl Fn(u32) -> Node, mut visit: impl FnMut(&Node, DVec2)) {
        // Only an unusually deep lineage allocates.
        let mut near = [NONE; SHALLOW];
        let mut far = Vec::new();
        let mut count = 0;
        for index in self.lineage(index) {
            if count < near.len() {
                near[count] = index;
                count += 1;
            } else {
                far.push(index);
            }
        }
        let mut sum = DVec2::ZERO;
        for &index in near[..count].iter().chain(&far).rev() {
            let node = node(index);
            let position = if self.link(index).flags & Link::DISPLACED == 0 {
                node.position.as_dvec2()
            } else {
                self.shifted_position(index, node.position, sum)
            };
            sum += position;
            visit(&node, position);
        }
    }

    /// Puts the children of every node in order, and closes the holes among them if they are many.
    pub fn sort_children(&mut self) {
        while let Some(at) = self.unsorted.pop() {
            let family = &mut self.families[at as usize];
            family.queued = false;
            family.sort(&mut self.ranks, &mut self.scratch.late);
        }
    }

    /// Puts every family in order and makes every world transform current.
    pub fn update_transforms(&mut self) {
        self.sort_children();
        if self.dirty_words.is_empty() {
            return;
        }
        self.change_log.unread = true;
        self.climbs.knows_worlds.set(false);
        self.version += 1;
        let mut work = std::mem::take(&mut self.scratch.work);
        if self.fast_paths.take(FastPath::FewTransforms, self.list_few(&mut work)) {
            self.update_few(&work);
        } else {
            work.clear();
            self.update_many(&mut work);
        }
        self.dirty_words = UsedWords::default();
        work.clear();
        self.scratch.work = work;
    }

    /// Lists the subtree of each dirty node, parents first, and returns whether that came to only a few. A node that is listed
    /// too soon is listed again under its dirty ancestor.
    fn list_few(&self, work: &mut Vec<u32>) -> bool {
        if !self.dirty_words.are_few() {
            return false;
        }
        for top in self.dirty_words.numbers(&self.dirty).flat_map(|at| ones(at, self.dirty.words[at])) {
            let mut next = work.len();
            work.push(top);
            while let Some(&index) = work.get(next) {
                work.extend(self.offspring(index).take(FEW));
                next += 1;
                if work.len() > FEW {
                    return false;
                }
            }
        }
        true
    }

    fn update_few(&mut self, nodes: &[u32]) {
        for &index in nodes {
            self.locals.forget_one(index);
            self.note_computed(index);
        }
        self.compute(nodes);
    }

    #[inline(always)]
    fn note_computed(&mut self, index: u32) {
        self.dirty.remove(index);
        self.news.moved.insert(index);
        if self.change_log.watched.has(index) {
            self.change_log.note_change(index);
        }
    }

    fn update_many(&mut self, work: &mut Vec<u32>) {
        self.change_log.changed_words.lose_track();
        self.locals.forget(&self.dirty);
        let swept = self.update_branches(work);
        if self.update_leaves(swept) {
            work.extend(self.dirty.words.iter_mut().enumerate().flat_map(|(at, word)| ones(at, std::mem::take(word))));
            work.chunks(BATCH).for_each(|batch| self.compute(batch));
        }
    }

    /// Computes every branch that lies in a dirty subtree, parents first.
    ///
    /// Returns whether it swept the whole tree for them. If so, the branches that moved are in `covered`. If not, their
    /// childless children have been marked dirty.
    fn update_branches(&mut self, work: &mut Vec<u32>) -> bool {
        // Without a branch in it, this loop is vectorised.
        let words = self.dirty.words.iter().zip(&self.branches.words);
        if words.clone().fold(0, |any, (dirty, branches)| any | dirty & branches) == 0 {
            return false;
        }
        let written: usize = words.map(|(dirty, branches)| (dirty & branches).count_ones() as usize).sum();
        for bits in [&mut self.scratch.seen, &mut self.scratch.covered] {
            bits.words.clear();
            bits.words.resize(self.dirty.words.len(), 0);
        }
        let swept = (written > self.worth_sweeping() && self.try_sweep()) || {
            // A sweep that has failed leaves marks.
            self.scratch.covered.words.fill(0);
            self.find_topmost_dirty_branches(work);
            self.add_branches_below(work)
        };
        if swept {
            self.carry_branches();
        } else {
            work.iter().for_each(|&index| self.note_computed(index));
            work.chunks(BATCH).for_each(|batch| self.compute(batch));
        }
        self.fast_paths.count(FastPath::CarriedTransforms, swept);
        work.clear();
        swept
    }

    fn find_topmost_dirty_branches(&mut self, found: &mut Vec<u32>) {
        for at in 0..self.dirty.words.len() {
            for index in ones(at, self.dirty.words[at] & self.branches.words[at]) {
                if !self.has_dirty_ancestor(index) {
                    found.push(index);
                }
            }
        }
    }

    /// Adds the branches under those in `work`, breadth first, and marks their childless children dirty. Returns true if
    /// so much of the tree turned out to be involved that it gave up, and swept.
    fn add_branches_below(&mut self, work: &mut Vec<u32>) -> bool {
        let (enough, mut may_sweep) = (self.worth_sweeping(), true);
        let mut reached = 0;
        let mut next = 0;
        while let Some(&index) = work.get(next) {
            let family = self.links[index as usize].family as usize;
            next += 1;
            reached += self.families[family].children.len();
            if reached > enough && std::mem::take(&mut may_sweep) && self.try_sweep() {
                return true;
            }
            for child in self.families[family].living() {
                if self.branches.has(child) { work.push(child) } else { self.dirty.insert(child) }
            }
        }
        false
    }

    /// How many nodes must be involved for a sweep of the whole tree to be the quicker way.
    fn worth_sweeping(&self) -> usize {
        self.len / 16 + 1024
    }

    fn try_sweep(&mut self) -> bool {
        self.fast_paths.allows(FastPath::CarriedTransforms) && self.locals.are_wanted() && self.sweep_branches()
    }

    /// Puts every branch of a dirty subtree in `covered`. Returns false if some branch's slot is before its parent's.
    fn sweep_branches(&mut self) -> bool {
        let covered = &mut self.scratch.covered;
        covered
            .words
            .iter_mut()
            .zip(&self.dirty.words)
            .zip(&self.branches.words)
            .for_each(|((word, dirty), branches)| *word = dirty & branches);
        for (at, &word) in self.branches.words.iter().enumerate() {
            for index in ones(at, word) {
                match self.links[index as usize].parent {
                    parent if parent < index && covered.has(parent) => covered.insert(index),
                    parent if parent > index && parent != NONE => return false,
                    _ => {}
                }
            }
        }
        true
    }

    /// Computes the branches in `covered`, in order of slot.
    fn carry_branches(&mut self) {
        self.locals.cover(&self.dirty);
        for at in 0..self.dirty.words.len() {
            let (word, dirty) = (self.scratch.covered.words[at], self.dirty.words[at]);
            self.dirty.words[at] &= !word;
            self.news.moved.words[at] |= word;
            self.change_log.changed.words[at] |= word & self.change_log.watched.words[at];
            if let Some(&next) = self.scratch.covered.words.get(at + 1) {
                ones(at + 1, next & self.dirty.words[at + 1]).for_each(|index| self.arrays().prefetch(index));
            }
            for index in ones(at, word) {
                let (link, node) = (self.link(index), || &self.slots[index as usize].node);
                // One that has been written will most likely be written again, so it is not worth keeping.
                let is_written = dirty >> (index % 64) & 1 != 0 && link.flags & Link::UNUSUAL == 0;
                let kept = || self.locals.blocks[at].get(index as usize % 64, link, node);
                match is_written.then(|| node().transform()).or_else(kept) {
                    Some(local) => self.place(index, link, local),
                    None => self.compute(&[index]),
                }
            }
        }
    }

    /// Remembers the answer for the nodes on the way, so that a deep tree is climbed only once.
    #[inline(always)]
    fn has_dirty_ancestor(&mut self, index: u32) -> bool {
        let first = self.link(index).parent;
        let mut top = first;
        while top != NONE && !self.dirty.has(top) && !self.scratch.seen.has(top) {
            top = self.link(top).parent;
        }
        let covered = top != NONE && (self.dirty.has(top) || self.scratch.covered.has(top));
        let mut index = first;
        while index != top {
            self.scratch.seen.insert(index);
            if covered {
                self.scratch.covered.insert(index);
            }
            index = self.link(index).parent;
        }
        covered
    }

    /// Computes at most [`BATCH`] nodes, in order. Each one's parent is current by the time its turn comes.
    fn compute(&mut self, batch: &[u32]) {
        let (mut angles, mut sin, mut cos) = ([0.0; BATCH], [0.0; BATCH], [0.0; BATCH]);
        for (angle, &index) in angles.iter_mut().zip(batch) {
            *angle = self.node(index).rotation;
        }
        sin_cos_each(&angles[..batch.len()], &mut sin, &mut cos);
        for ((&index, &sin), &cos) in batch.iter().zip(&sin).zip(&cos) {
            let (node, link) = (self.node(index), self.link(index));
            let mut local = Affine2 { matrix2: node.matrix((sin, cos)), translation: node.position };
            if link.flags & Link::UNUSUAL != 0 {
                local.translation = self.update_parallax(index, link).as_vec2();
            }
            self.place(index, link, local);
        }
    }

    #[inline(always)]
    fn place(&mut self, index: u32, link: Link, local: Affine2) {
        let world = *self.world.get(link.parent as usize).unwrap_or(&Affine2::IDENTITY) * local;
        self.world[index as usize] = world;
        if let Some(copy) = self.family_worlds.get_mut(link.family as usize) {
            *copy = world;
        }
    }

    #[cold]
    fn update_parallax(&mut self, index: u32, link: Link) -> DVec2 {
        if link.flags & Link::CONTAINER != 0 {
            let sum = self.position_sum(index, |index| *self.node(index), |index| self.sums.get(index).copied());
            self.sums.insert(index, sum);
        }
        self.cached_position(index)
    }

    /// A node's position with its parallax shift, as of the last [`update_transforms`](Self::update_transforms).
    pub(super) fn cached_position(&self, index: u32) -> DVec2 {
        let sum = self.sums.get(self.link(index).parent).copied().unwrap_or_default();
        self.shifted_position(index, self.node(index).position, sum)
    }
}

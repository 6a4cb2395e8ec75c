//! Checks that the tree's arrays and bit sets agree with each other, for tests.

use super::{HUD, Link, NONE, Parallax, Tree};

/// Returns the message as an error, unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err(format!($($message)*));
        }
    };
}
pub(crate) use ensure;

impl Tree {
    /// Returns the first invariant that is broken. They all hold between any two calls, with transforms pending or not.
    pub fn validate(&self) -> Result<(), String> {
        let count = self.slots.len();
        ensure!([self.links.len(), self.ranks.len(), self.world.len()] == [count; 3], "the arrays differ in length");
        ensure!(self.family_worlds.len() == self.families.len(), "the families and their transforms differ in number");
        for index in 0..count as u32 {
            if self.slots[index as usize].generation % 2 == 1 {
                self.validate_node(index)?;
            } else {
                self.validate_free_slot(index)?;
            }
        }
        self.validate_from_the_roots()
    }

    fn validate_free_slot(&self, index: u32) -> Result<(), String> {
        let is_retired = self.slots[index as usize].generation == 0;
        ensure!(self.free.has(index) != is_retired, "slot {index} is neither in use nor free");
        let sets = [&self.dirty, &self.branches, &self.modified, &self.restructured, &self.change_log.watched];
        ensure!(!sets.iter().any(|set| set.has(index)), "free slot {index} is still in a set");
        ensure!(self.parts.of(index).next().is_none(), "free slot {index} has a part");
        ensure!(self.sums.get(index).is_none(), "free slot {index} has a parallax sum");
        Ok(())
    }

    fn validate_node(&self, index: u32) -> Result<(), String> {
        let link = self.link(index);
        ensure!(!self.free.has(index), "slot {index} is both in use and free");
        ensure!((link.parent == NONE) == (index <= HUD), "{index} has the parent {}", link.parent);
        ensure!(self.branches.has(index) == (link.family != NONE), "`branches` is wrong about {index}");
        ensure!(
            !self.dirty.has(index) || self.dirty_words.numbers(&self.dirty).any(|at| at == index as usize / 64),
            "{index} is dirty in a word that is not listed"
        );
        let has_modifier = self.parts.of(index).any(|store| store.is_modifier());
        ensure!(self.modified.has(index) == has_modifier, "`modified` is wrong about {index}");
        let is_restructured = self.parts.of(index).any(|store| store.is_modifier() && !store.is_paint());
        ensure!(self.restructured.has(index) == is_restructured, "`restructured` is wrong about {index}");
        let visuals = self.parts.of(index).filter(|store| store.visual(index).is_some()).count();
        ensure!(visuals == usize::from(link.visual.is_some()), "{index} has {visuals} visuals");
        ensure!(link.visual.is_none() || self.visual(index).is_some(), "{index} names the wrong visual");
        let is_container = |index| self.parts.get::<Parallax>(index).is_some();
        ensure!((link.flags & Link::CONTAINER != 0) == is_container(index), "{index} has the wrong container flag");
        ensure!((link.flags & Link::SHIFTED != 0) == is_container(link.parent), "{index} has the wrong shifted flag");
        if link.parent != NONE {
            let place = self.ranks[index as usize].place as usize;
            let listed = self.family(self.link(link.parent)).and_then(|family| family.children.get(place));
            ensure!(listed == Some(&index), "{index} is not in its place among its siblings");
            let watched = &self.change_log.watched;
            ensure!(!watched.has(index) || watched.has(link.parent), "{index} is watched, and its parent is not");
        }
        if let Some(family) = self.family(link) {
            ensure!(family.living().all(|child| self.link(child).parent == index), "{index} has another's child");
            ensure!(!family.needs_sort() || self.unsorted.contains(&link.family), "{index} is not queued for sorting");
            family.validate(&self.ranks).map_err(|fault| format!("among the children of {index}, {fault}"))?;
        }
        Ok(())
    }

    /// Every node hangs from a root, and those with no dirty node in their lineage have current transforms.
    fn validate_from_the_roots(&self) -> Result<(), String> {
        let mut reached = 0;
        let mut stack: Vec<_> = (0..=HUD).map(|root| (root, true)).collect();
        while let Some((index, is_clean)) = stack.pop() {
            reached += 1;
            let is_clean = is_clean && !self.dirty.has(index);
            stack.extend(self.offspring(index).map(|child| (child, is_clean)));
            let link = self.link(index);
            let world = self.world[index as usize];
            if !is_clean || !world.is_finite() {
                continue;
            }
            let above = self.world.get(link.parent as usize).copied().unwrap_or_default();
            let local =
                glam::Affine2 { translation: self.cached_position(index).as_vec2(), ..self.node(index).transform() };
            ensure!(world == above * local, "the world transform of {index} is stale");
            let copy = self.family_worlds.get(link.family as usize);
            ensure!(copy.is_none_or(|copy| *copy == world), "the family of {index} has a stale transform");
        }
        ensure!(reached == self.len, "{reached} nodes hang from the roots, and {} are counted", self.len);
        Ok(())
    }
}

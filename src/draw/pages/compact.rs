//! Gives pages up, so that the GPU's memory follows the art in use however that came and went.

use std::cmp::Reverse;

use super::{PAGE_SIDE, Pages};

/// A page is emptied only if the rest would then be at most this full. Any tighter, it would soon be needed again.
const MOST_FULL: f64 = 0.9;
/// How many of the emptiest pages are tried. The emptiest may have a patch of a shape that fits nowhere.
const TRIES: usize = 4;

impl Pages {
    /// Returns whether one has gone.
    pub(super) fn give_up_a_page(&mut self) -> bool {
        let used = |number: usize| self.pages[number].allocator.allocated_space();
        let mut emptiest_first: Vec<usize> = (0..self.pages.len()).collect();
        // Among equals the last goes, as that leaves the others in their layers.
        emptiest_first.sort_by_key(|&number| (used(number), Reverse(number)));
        let Some(&emptiest) = emptiest_first.first() else { return false };
        let total: f64 = emptiest_first.iter().map(|&number| f64::from(used(number))).sum();
        let room = (self.pages.len() - 1) as f64 * f64::from(PAGE_SIDE * PAGE_SIDE);
        let emptied = if self.pages[emptiest].allocator.is_empty() {
            Some(emptiest)
        } else if total <= MOST_FULL * room {
            emptiest_first.iter().copied().take(TRIES).find(|&number| self.evacuate(number, &emptiest_first))
        } else {
            None
        };
        emptied.inspect(|&number| self.remove_page(number)).is_some()
    }

    /// Moves every patch of a page to the fullest of the others that have room. Returns false, having changed nothing,
    /// if one does not fit or is of a canvas, whose pixels only the GPU may have.
    fn evacuate(&mut self, number: usize, emptiest_first: &[usize]) -> bool {
        let mut leaving = Vec::new();
        for (at, packed) in self.packed.iter().enumerate() {
            let own = packed.patches.iter().enumerate().filter(|(_, (patch, _))| patch.page as usize == number);
            leaving.extend(own.map(|(place, &(patch, _))| (at, place, patch)));
        }
        if leaving.iter().any(|&(at, ..)| self.canvases.contains(&(at as u32))) {
            return false;
        }
        leaving.sort_by_key(|(.., patch)| Reverse(patch.size.y));

        let mut trial = self.pages.clone();
        let mut moves = Vec::new();
        for (at, place, patch) in leaving {
            let mut others = emptiest_first.iter().rev().filter(|&&other| other != number);
            let Some(moved) = others.find_map(|&other| trial[other].allocate(other, patch)) else { return false };
            moves.push((at, place, moved));
        }
        self.pages = trial;
        for (at, place, moved) in moves {
            self.packed[at].patches[place] = moved;
            self.packed[at].locate();
            self.fresh.push((at as u32, place));
        }
        true
    }

    /// Removes a page that has no patches. The last takes its number, and the renderer copies that to its new layer.
    fn remove_page(&mut self, number: usize) {
        self.pages.swap_remove(number);
        let last = self.pages.len() as u32;
        for packed in &mut self.packed {
            let mut has_moved = false;
            for (patch, _) in packed.patches.iter_mut().filter(|(patch, _)| patch.page == last) {
                patch.page = number as u32;
                has_moved = true;
            }
            if has_moved {
                packed.locate();
            }
        }
    }
}

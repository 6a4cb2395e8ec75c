//! Guesses which actions will reach a boundary in the next frame, so that their memory can be fetched in batches.
//!
//! A boundary reads memory that has not been touched since the last one. With many actions each read misses the cache,
//! and one by one those misses cost more than stepping all the segments. Read side by side, they overlap.

use super::baked::BakedAction;
use crate::base::prefetch;
use crate::scene::action::player::running::RunningAction;
use crate::scene::tree::Tree;

const BATCH: usize = 16;

#[derive(Default)]
pub(crate) struct Prefetch {
    /// Slots of actions, in the order of stepping: those for this frame, and those noted for the next.
    due: Vec<u32>,
    noted: Vec<u32>,
    due_len: usize,
    noted_len: usize,
    met: usize,
}

impl Prefetch {
    pub fn begin_frame(&mut self, actions: usize) {
        std::mem::swap(&mut self.due, &mut self.noted);
        self.noted.resize(self.noted.len().max(actions + 1), 0);
        (self.due_len, self.noted_len, self.met) = (self.noted_len, 0, 0);
    }

    /// For when it is known, and need not be guessed.
    pub fn replace(&mut self, slots: impl Iterator<Item = u32>) {
        (self.due_len, self.met) = (self.due.iter_mut().zip(slots).map(|(due, slot)| *due = slot).count(), 0);
    }

    /// Where to write the next slots, and the count to raise by as many as are kept.
    pub fn room(&mut self) -> (&mut [u32], &mut usize) {
        (&mut self.noted[self.noted_len..], &mut self.noted_len)
    }

    /// Call at each boundary.
    #[inline]
    pub fn at_boundary(&mut self, baked_actions: &[BakedAction], runs: &[RunningAction], tree: &Tree) {
        if self.met.is_multiple_of(BATCH) && self.due_len > BATCH {
            let due = &self.due[self.met.min(self.due_len)..self.due_len];
            let (batch, later) = due.split_at(due.len().min(BATCH));
            later.iter().take(BATCH).for_each(|&slot| prefetch::item(baked_actions, slot as usize));
            let peeked = batch.iter().map(|&slot| baked_actions[slot as usize].peek(tree));
            if std::hint::black_box(peeked.fold(0.0, |sum, peeked| sum + peeked.unwrap_or(f64::NAN))).is_nan() {
                fetch_walked(batch, baked_actions, runs);
            }
        }
        self.met += 1;
    }
}

/// Reads what the timeline will of those that are not baked.
fn fetch_walked(slots: &[u32], baked_actions: &[BakedAction], runs: &[RunningAction]) {
    let (mut sum, mut walked, mut count) = (0.0, [None; 8 * BATCH], 0);
    for &slot in slots.iter().filter(|&&slot| !baked_actions[slot as usize].is_loaded()) {
        let run = &runs[slot as usize];
        sum += run.now + f64::from(run.next) + run.states.iter().take(6).map(|state| state.begin).sum::<f64>();
        (walked[count], count) = (Some(&run.action), count + 1);
    }
    // Level by level, so that no read waits for the one before it.
    let mut next = 0;
    while let Some(&Some(action)) = walked.get(next) {
        (sum, next) = (sum + action.duration, next + 1);
        for child in action.children().iter().take(4.min(walked.len() - count)) {
            (walked[count], count) = (Some(child), count + 1);
        }
    }
    std::hint::black_box(sum);
}

//! Steps a long run of actions on several threads.
//!
//! An action that is played from a tape touches only its own node and calls nothing. So where many such follow each
//! other, each on a later node than the last, their order does not matter, and they can be split where their nodes are.

use std::ops::Range;

use super::glide::Glide;
use super::stage::Exact;
use crate::base::parallel::{self, WORTH_MOVING};
use crate::scene::tree::{NONE, NodesMut};

/// About how many actions are in one thread's piece of work.
const PIECE: usize = 8192;

#[derive(Default)]
pub(super) struct Throngs {
    /// The runs that are long enough, as places among the glides, in order.
    found: Vec<Range<usize>>,
    /// The run that the glides end with so far, and its last node.
    open: (Range<usize>, u32),
    /// For each piece, the places of those that it has left for their turn.
    left: Vec<Vec<u32>>,
    /// Those of the throng that is being stepped, the next one last, and then where it ends.
    pub turns: Vec<u32>,
}

impl Throngs {
    /// Call when glides have moved, or one is no longer played from its tape.
    pub fn forget(&mut self) {
        self.found.clear();
        self.open = (0..0, 0);
    }

    /// Takes in the glides that have been added.
    pub fn survey(&mut self, glides: &[Glide]) {
        let (open, last) = &mut self.open;
        for glide in glides.iter().skip(open.end).take_while(|_| glides.len() >= WORTH_MOVING) {
            let fits = glide.taped || glide.run == NONE;
            if !fits || glide.node <= *last {
                open.start = open.end + usize::from(!fits);
            }
            (open.end, *last) = (open.end + 1, glide.node);
            if open.len() >= WORTH_MOVING {
                self.found.pop_if(|found| found.start == open.start);
                self.found.push(open.clone());
            }
        }
    }

    /// The first throng that starts at or after a place.
    pub fn next(&self, place: usize) -> Option<Range<usize>> {
        self.found.iter().find(|found| found.start >= place).cloned()
    }

    /// Steps the actions of a throng, but for those that meet a boundary or need a curve, which go in `turns`.
    pub fn step(
        &mut self,
        throng: Range<usize>,
        glides: &mut [Glide],
        dt: f64,
        mut nodes: NodesMut,
        mut exact: &mut [Exact],
    ) {
        let (mut glides, mut place, mut first_node) = (&mut glides[throng.clone()], throng.start, 0);
        self.left.resize_with(throng.len().div_ceil(PIECE), Vec::new);
        let pieces = self.left.iter_mut().map(|left| {
            // Pieces must not share a word of the dirty set.
            let end_node = glides.get(PIECE).map_or(exact.len() + first_node, |next| {
                (next.node as usize).next_multiple_of(64).min(exact.len() + first_node)
            });
            let count = glides.partition_point(|glide| (glide.node as usize) < end_node);
            let own = (
                glides.split_off_mut(..count).unwrap_or_default(),
                exact.split_off_mut(..end_node - first_node).unwrap_or_default(),
            );
            let starts = (place, first_node as u32);
            let nodes = nodes.split_off(end_node - first_node);
            (place, first_node) = (place + count, end_node);
            (own, nodes, starts, left)
        });

        parallel::each(pieces, |((glides, exact), mut nodes, (place, first_node), left)| {
            left.clear();
            for (place, glide) in (place as u32..).zip(glides) {
                let time = glide.time + dt * f64::from(glide.rate);
                if (time >= glide.until || glide.has_extra) && glide.rate != 0.0 {
                    left.push(place);
                } else if time > glide.time {
                    glide.time = time;
                    let at = glide.node - first_node;
                    if glide.power != 0 {
                        glide.step_node(nodes.get(at), &mut exact[at as usize], &[]);
                    }
                }
            }
        });

        self.turns.push(throng.end as u32);
        self.turns.extend(self.left.iter().flatten().rev());
    }
}

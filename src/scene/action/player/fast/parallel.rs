//! Steps a long run of actions on several threads.
//!
//! A baked action touches only its own node and calls nothing. So where many such follow each
//! other, each on a later node than the last, their order does not matter, and they can be split where their nodes are.

use std::ops::Range;

use super::segment::{ActiveSegment, Motion};
use crate::base::parallel::{self, WORTH_MOVING};
use crate::scene::action::player::access::PrecisePose;
use crate::scene::tree::{NONE, NodesMut};

/// About how many actions are in one thread's piece of work.
const PIECE: usize = 8192;

#[derive(Default)]
pub(crate) struct ParallelRanges {
    /// The runs that are long enough, as places among the segments, in order.
    found: Vec<Range<usize>>,
    /// The run that the segments end with so far, and its last node.
    open: (Range<usize>, u32),
    /// For each piece, the places of those that it has left for their turn.
    left: Vec<Vec<u32>>,
    /// Those of the range that is being stepped, the next one last, and then where it ends.
    pub turns: Vec<u32>,
}

impl ParallelRanges {
    /// Call when segments have moved, or one is no longer baked.
    pub fn forget(&mut self) {
        self.found.clear();
        self.open = (0..0, 0);
    }

    /// Takes in the segments that have been added.
    pub fn survey(&mut self, segments: &[ActiveSegment]) {
        let (open, last) = &mut self.open;
        for segment in segments.iter().skip(open.end).take_while(|_| segments.len() >= WORTH_MOVING) {
            let fits = segment.is_baked || segment.run == NONE;
            if !fits || segment.node <= *last {
                open.start = open.end + usize::from(!fits);
            }
            (open.end, *last) = (open.end + 1, segment.node);
            if open.len() >= WORTH_MOVING {
                self.found.pop_if(|found| found.start == open.start);
                self.found.push(open.clone());
            }
        }
    }

    /// The first range that starts at or after a place.
    pub fn next(&self, place: usize) -> Option<Range<usize>> {
        self.found.iter().find(|found| found.start >= place).cloned()
    }

    /// Steps the actions of a range, but for those that reach a boundary or need a curve, which go in `turns`.
    pub fn step(
        &mut self,
        range: Range<usize>,
        (segments, motions): (&mut [ActiveSegment], &mut [Motion]),
        dt: f64,
        mut nodes: NodesMut,
        mut precise: &mut [PrecisePose],
    ) {
        let (mut segments, mut place, mut first_node) = (&mut segments[range.clone()], range.start, 0);
        let mut motions = &mut motions[range.clone()];
        self.left.resize_with(range.len().div_ceil(PIECE), Vec::new);
        let pieces = self.left.iter_mut().map(|left| {
            // Pieces must not share a word of the dirty set.
            let end_node = segments.get(PIECE).map_or(precise.len() + first_node, |next| {
                (next.node as usize).next_multiple_of(64).min(precise.len() + first_node)
            });
            let count = segments.partition_point(|segment| (segment.node as usize) < end_node);
            let own = (
                segments.split_off_mut(..count).unwrap_or_default(),
                motions.split_off_mut(..count).unwrap_or_default(),
                precise.split_off_mut(..end_node - first_node).unwrap_or_default(),
            );
            let starts = (place, first_node as u32);
            let nodes = nodes.split_off(end_node - first_node);
            (place, first_node) = (place + count, end_node);
            (own, nodes, starts, left)
        });

        parallel::each(pieces, |((segments, motions, precise), mut nodes, (place, first_node), left)| {
            left.clear();
            for ((place, segment), motion) in (place as u32..).zip(segments).zip(motions) {
                let time = segment.time + dt * f64::from(segment.rate);
                if (time >= segment.until || segment.has_extra) && segment.rate != 0.0 {
                    left.push(place);
                } else if time > segment.time {
                    segment.time = time;
                    let at = segment.node - first_node;
                    if segment.power != 0 {
                        segment.step_node(motion, nodes.get(at), &mut precise[at as usize], &[]);
                    }
                }
            }
        });

        self.turns.push(range.end as u32);
        self.turns.extend(self.left.iter().flatten().rev());
    }
}

//! Goes through a subtree in draw order, without recursion.

use crate::scene::tree::{Link, NONE, Shown};
use crate::scene::visual::Portion;

/// A run of leaves takes some setting up, so one is tried at most once in this many siblings.
const MIN_RUN: u32 = 16;

pub(super) trait Traversal {
    /// What a node hands down to its children.
    type State: Copy;

    /// Returns `None` to pass over the node and its descendants.
    fn enter(&mut self, index: u32, link: Link, parent: &Self::State) -> Option<Self::State>;

    /// Comes after the children of negative `z`, and before the others.
    fn visit(&mut self, index: u32, state: &Self::State);

    /// Whether a node that has been entered is visited in parts, among its children, and not at once.
    #[inline(always)]
    fn is_among_children(&self, _index: u32, _state: &Self::State) -> bool {
        false
    }

    /// Comes in place of [`visit`](Self::visit) for such a node: once for its flat tiles, and then before each child.
    fn visit_portion(&mut self, _index: u32, _state: &Self::State, _portion: Portion) {}

    /// Comes after all the descendants of a node that was entered.
    #[inline(always)]
    fn leave(&mut self, _state: &Self::State) {}

    /// May deal with some childless nodes from the start of a list of siblings, all by itself. Returns how many.
    #[inline(always)]
    fn visit_leaf_run(&mut self, _siblings: &[u32], _parent: &Self::State) -> usize {
        0
    }
}

/// A node whose children are being gone through.
pub(super) struct Level<S> {
    index: u32,
    /// The place of the next child.
    next: u32,
    is_visited: bool,
    /// If it is visited among its children: the height down to which that has been done.
    height: Option<f32>,
    state: S,
}

impl<S> Level<S> {
    fn new(index: u32, state: S) -> Self {
        Self { index, next: 0, is_visited: false, height: None, state }
    }
}

/// `top` has been entered, and has given `state`.
#[inline(never)]
pub(super) fn traverse<T: Traversal>(
    shown: Shown,
    top: u32,
    state: T::State,
    stack: &mut Vec<Level<T::State>>,
    traversal: &mut T,
) {
    stack.push(Level::new(top, state));
    'levels: while let Some(level) = stack.last_mut() {
        let (children, behind) = shown.children(level.index);
        let state = level.state;
        let mut end = if level.is_visited { children.len() } else { behind as usize };
        let mut next = level.next;
        if let Some(high) = &mut level.height {
            // Its children are sorted by height, so there are no holes among them.
            let low =
                children.get(next as usize).map_or(f32::NEG_INFINITY, |&child| shown.sorting_height(child).min(*high));
            traversal.visit_portion(level.index, &state, Portion::Tall { low, high: std::mem::replace(high, low) });
            end = end.min(next as usize + 1);
        }
        let mut try_run_at = if next > 0 { next + MIN_RUN } else { 0 };
        while (next as usize) < end {
            if next >= try_run_at && end - next as usize >= MIN_RUN as usize {
                let count = traversal.visit_leaf_run(&children[next as usize..end], &state) as u32;
                // The sibling that ended the run would end the next one too.
                try_run_at = next + MIN_RUN.max(count + 1);
                next += count;
                continue;
            }
            let child = children[next as usize];
            next += 1;
            if child == NONE {
                continue;
            }
            let link = shown.link(child);
            let Some(state) = traversal.enter(child, link, &state) else { continue };
            if link.family != NONE {
                level.next = next;
                stack.push(Level::new(child, state));
                continue 'levels;
            }
            traversal.visit(child, &state);
            traversal.leave(&state);
        }
        if level.height.is_some() && level.next < next {
            level.next = next;
        } else if level.is_visited {
            traversal.leave(&state);
            stack.pop();
        } else if traversal.is_among_children(level.index, &state) {
            (level.next, level.is_visited, level.height) = (behind, true, Some(f32::INFINITY));
            traversal.visit_portion(level.index, &state, Portion::Flat);
        } else {
            (level.next, level.is_visited) = (behind, true);
            traversal.visit(level.index, &state);
        }
    }
}

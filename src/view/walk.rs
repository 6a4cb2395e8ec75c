//! Goes through a subtree in draw order, without recursion.

use crate::scene::tree::{Children, Link, NONE, Tree};

/// Skimming takes some setting up, so it is tried at most once in this many siblings.
const MIN_RUN: u32 = 16;

pub(super) trait Visitor {
    /// What a node hands down to its children.
    type State: Copy;

    /// Returns `None` to pass over the node and its descendants.
    fn enter(&mut self, index: u32, link: Link, parent: &Self::State) -> Option<Self::State>;

    /// May deal with some childless nodes from the start of a list of siblings, all by itself. Returns how many.
    #[inline(always)]
    fn draw_leaf_run(&mut self, _siblings: &[u32], _parent: &Self::State) -> usize {
        0
    }

    /// Comes after the children of negative `z`, and before the others.
    fn draw(&mut self, index: u32, state: &Self::State);
}

/// A node whose children are being gone through.
pub(super) struct Level<S> {
    index: u32,
    next: u32,
    drawn: bool,
    state: S,
}

/// The tree must be settled.
#[inline(never)]
pub(super) fn walk<V: Visitor>(
    tree: &Tree,
    top: u32,
    parent: &V::State,
    stack: &mut Vec<Level<V::State>>,
    visitor: &mut V,
) {
    stack.extend(visitor.enter(top, tree.link(top), parent).map(|state| Level {
        index: top,
        next: 0,
        drawn: false,
        state,
    }));
    'levels: while let Some(level) = stack.last_mut() {
        let (children, behind) = tree.family(tree.link(level.index)).map_or((&[][..], 0), Children::drawn);
        let (state, end) = (level.state, if level.drawn { children.len() } else { behind as usize });
        let (mut next, mut try_at) = (level.next, level.next + u32::from(level.next > 0) * MIN_RUN);
        while (next as usize) < end {
            if next >= try_at && end - next as usize >= MIN_RUN as usize {
                let drawn = visitor.draw_leaf_run(&children[next as usize..end], &state) as u32;
                (next, try_at) = (next + drawn, next + drawn.max(MIN_RUN));
                if drawn > 0 {
                    try_at = try_at.max(next + 1);
                    continue;
                }
            }
            let child = children[next as usize];
            next += 1;
            if child == NONE {
                continue;
            }
            let link = tree.link(child);
            let Some(state) = visitor.enter(child, link, &state) else { continue };
            if link.family != NONE {
                level.next = next;
                stack.push(Level { index: child, next: 0, drawn: false, state });
                continue 'levels;
            }
            visitor.draw(child, &state);
        }
        if level.drawn {
            stack.pop();
        } else {
            (level.next, level.drawn) = (behind, true);
            visitor.draw(level.index, &state);
        }
    }
}

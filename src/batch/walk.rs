//! Goes through a subtree in draw order, without recursion.

use crate::tree::{Family, Link, NONE, Tree};

pub(super) trait Visitor {
    /// What a node hands down to its children.
    type State: Copy;

    /// Returns `None` to pass over the node and its descendants.
    fn enter(&mut self, index: u32, link: Link, parent: &Self::State) -> Option<Self::State>;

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
        let (children, behind) = tree.family(tree.link(level.index)).map_or((&[][..], 0), Family::drawn);
        let (state, end) = (level.state, if level.drawn { children.len() } else { behind as usize });
        for (&child, next) in children[level.next as usize..end].iter().zip(level.next + 1..) {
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

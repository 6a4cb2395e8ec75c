//! Goes through a subtree in draw order, without recursion.

use std::ops::Range;

use crate::scene::tree::{Link, NONE, Shown};
use crate::scene::visual::Portion;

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

    /// May add to a list the children of a node to go through, in the order of drawing. It must if they are sorted by height.
    fn list_children(&mut self, index: u32, state: &Self::State, list: &mut Vec<u32>) -> Listed;

    /// May deal with some subtrees from the start of a list of siblings, all by itself. Returns how many.
    #[inline(always)]
    fn take(&mut self, _siblings: &[u32], _parent: &Self::State) -> usize {
        0
    }

    /// Comes for each [`STAND_IN`], in its turn.
    fn visit_stand_in(&mut self) {}

    /// Comes after the children of a node that were listed with stand-ins.
    fn end_stand_ins(&mut self) {}
}

/// In a list of children: some that the traversal has dealt with ahead.
pub(super) const STAND_IN: u32 = NONE - 1;

/// What has been added to the list of children.
#[derive(Clone, Copy)]
pub(crate) enum Listed {
    /// All are gone through, as the tree has them.
    Nothing,
    Children,
    /// Children, among which may be [`STAND_IN`]s. So many are behind the parent.
    WithStandIns {
        behind: u32,
    },
}

impl Listed {
    pub fn children_if(is_listed: bool) -> Self {
        if is_listed { Self::Children } else { Self::Nothing }
    }
}

pub(super) struct Stack<S> {
    levels: Vec<Level<S>>,
    /// The children that the levels have listed.
    lists: Vec<u32>,
}

impl<S> Default for Stack<S> {
    fn default() -> Self {
        Self { levels: Vec::new(), lists: Vec::new() }
    }
}

impl<S> Stack<S> {
    #[inline(always)]
    fn push(&mut self, index: u32, state: S, shown: Shown, traversal: &mut impl Traversal<State = S>) {
        let first = self.lists.len();
        let listed = traversal.list_children(index, &state, &mut self.lists);
        let behind = match listed {
            Listed::Nothing => shown.children(index).1,
            Listed::Children => self.lists[first..].partition_point(|&child| shown.z(child) < 0) as u32,
            Listed::WithStandIns { behind } => behind,
        };
        let list = first..self.lists.len();
        self.levels.push(Level { index, listed, list, behind, next: 0, is_visited: false, height: None, state });
    }
}

/// A node whose children are being gone through.
struct Level<S> {
    index: u32,
    listed: Listed,
    list: Range<usize>,
    behind: u32,
    /// The place of the next child.
    next: u32,
    is_visited: bool,
    /// If it is visited among its children: the height down to which that has been done.
    height: Option<f32>,
    state: S,
}

/// `top` has been entered, and has given `state`.
#[inline(never)]
pub(super) fn traverse<T: Traversal>(
    shown: Shown,
    top: u32,
    state: T::State,
    stack: &mut Stack<T::State>,
    traversal: &mut T,
) {
    stack.push(top, state, shown, traversal);
    'levels: while let Some(level) = stack.levels.last_mut() {
        let children = match level.listed {
            Listed::Nothing => shown.children(level.index).0,
            _ => &stack.lists[level.list.clone()],
        };
        let (behind, state) = (level.behind, level.state);
        let mut end = if level.is_visited { children.len() } else { behind as usize };
        let mut next = level.next;
        if let Some(high) = &mut level.height {
            // Its children are sorted by height, so there are no holes among them.
            let low =
                children.get(next as usize).map_or(f32::NEG_INFINITY, |&child| shown.sorting_height(child).min(*high));
            traversal.visit_portion(level.index, &state, Portion::Tall { low, high: std::mem::replace(high, low) });
            end = end.min(next as usize + 1);
        }
        while (next as usize) < end {
            if !matches!(level.listed, Listed::WithStandIns { .. }) {
                next += traversal.take(&children[next as usize..end], &state) as u32;
            }
            let Some(&child) = children[..end].get(next as usize) else { break };
            next += 1;
            if child == NONE {
                continue;
            } else if child == STAND_IN {
                traversal.visit_stand_in();
                continue;
            }
            let link = shown.link(child);
            let Some(state) = traversal.enter(child, link, &state) else { continue };
            if link.family != NONE {
                level.next = next;
                stack.push(child, state, shown, traversal);
                continue 'levels;
            }
            traversal.visit(child, &state);
            traversal.leave(&state);
        }
        if level.height.is_some() && level.next < next {
            level.next = next;
        } else if level.is_visited {
            if let Listed::WithStandIns { .. } = level.listed {
                traversal.end_stand_ins();
            }
            traversal.leave(&state);
            stack.lists.truncate(level.list.start);
            stack.levels.pop();
        } else if traversal.is_among_children(level.index, &state) {
            (level.next, level.is_visited, level.height) = (behind, true, Some(f32::INFINITY));
            traversal.visit_portion(level.index, &state, Portion::Flat);
        } else {
            (level.next, level.is_visited) = (behind, true);
            traversal.visit(level.index, &state);
        }
    }
}

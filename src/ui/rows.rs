//! Keeps the rows of each list that are near its view as nodes, and no others.

use std::ops::Range;

use super::flex::mark_row;
use super::parts::{Rows, ScrollView, Widget};
use super::pieces::each_with;
use super::scrolling::row_spacing;
use super::state::{State, focus_candidates, is_within};
use crate::scene::action::OpaqueCallback;
use crate::scene::tree::{Lifted, NodeId};
use crate::scene::{Build, NodeBuilder, Scene};

/// No more rows of a list than this are nodes at once.
const MOST_IN_VIEW: usize = 2000;

/// A row that the game is to make.
pub(crate) struct RowRequest {
    list: NodeId,
    pub row: usize,
    pub make: OpaqueCallback,
    /// Whether it takes the place of one that had the focus.
    takes_focus: bool,
}

impl RowRequest {
    pub fn fulfil(self, scene: &mut Scene, node: NodeBuilder) {
        if scene.part::<Rows>(self.list).is_none() {
            return;
        }
        // The order of the tree is that of reading, whichever end the rows have come in at.
        let id = scene.add_child(self.list, node.z(self.row.min(i32::MAX as usize - 1) as i32));
        mark_row(scene, id, self.row);
        scene.change(self.list, |rows: &mut Rows| _ = rows.made.insert(self.row, id));
        if self.takes_focus
            && let Some(first) = first_to_focus(scene, id)
        {
            let mut state = scene.state.take::<State>();
            state.focus = Some(first);
            scene.state.put(state);
        }
    }
}

/// A widget that has come back disabled still keeps the focus, or a second press would work that of the next row.
fn first_to_focus(scene: &Scene, row: NodeId) -> Option<NodeId> {
    let in_row = |&id: &NodeId| is_within(scene, id, row);
    let in_order = |a: &NodeId, b: &NodeId| scene.tree.order(a.index, b.index);
    let disabled = scene.each::<Widget>().filter(|(.., widget)| widget.focusable && !widget.enabled).map(|(id, ..)| id);
    focus_candidates(scene).filter(in_row).min_by(in_order).or_else(|| disabled.filter(in_row).min_by(in_order))
}

/// Removes the rows that have gone out of view, and returns those that are missing.
pub(crate) fn turn_over_rows(scene: &mut Scene) -> Vec<RowRequest> {
    let mut requests = Vec::new();
    each_with::<Rows>(scene, |scene, list| _ = turn_over(scene, list, &mut requests));
    requests
}

/// With one more at each end, for the focus to move to.
fn in_view(scene: &Scene, list: NodeId) -> Option<Range<usize>> {
    let ([first, pitch], view) = (row_spacing(scene, list)?, scene.part::<ScrollView>(list)?);
    let slide = view.slides[view.main_axis()];
    let start = ((slide.position - first) / pitch - 1.0).floor() as usize;
    let end = ((slide.position + slide.length - first) / pitch + 1.0).ceil() as usize;
    Some(start..end.min(start.saturating_add(MOST_IN_VIEW)))
}

fn turn_over(scene: &mut Scene, list: NodeId, requests: &mut Vec<RowRequest>) -> Option<()> {
    let (seen, rows) = (in_view(scene, list)?, scene.part::<Rows>(list)?);
    let (count, make, state) = (rows.count, rows.make.clone(), scene.state.get::<State>());
    let row_of = |id: NodeId| {
        let top =
            scene.tree.lineage(scene.tree.index(id)?).find(|&index| scene.tree.link(index).parent == list.index)?;
        scene.laid(top)?.row
    };
    // Keys may outrun the view as it glides, so the focus has its neighbours wherever it is.
    let focused = state.and_then(|state| row_of(state.editing.or(state.focus)?));
    let focused = focused.map(|row| row.min(count.saturating_sub(1)));
    let near_focus = focused.map_or(0..0, |row| row.saturating_sub(1)..row + 2);
    let is_in_use = |row| {
        let worked = state.into_iter().flat_map(|state| state.held.iter().copied().chain(state.editing));
        worked.chain(scene.each::<Lifted>().map(|(id, ..)| id)).any(|id| row_of(id) == Some(row))
    };
    let is_wanted = |row| !rows.stale.contains(&row) && (seen.contains(&row) || near_focus.contains(&row));
    let is_gone = |&(&row, &id): &(&usize, &NodeId)| {
        row >= count || scene.parent(id) != Some(list) || !(is_wanted(row) || is_in_use(row))
    };
    let gone: Vec<usize> = rows.made.iter().filter(is_gone).map(|(&row, _)| row).collect();
    if rows.is_new || !gone.is_empty() {
        let is_old = |row| rows.is_new || gone.binary_search(&row).is_ok();
        let old =
            scene.children(list).filter(|child| scene.laid(child.index).and_then(|laid| laid.row).is_some_and(is_old));
        for child in old.collect::<Vec<_>>() {
            scene.remove(child);
        }
        let rows = scene.part_mut::<Rows>(list)?;
        for row in &gone {
            rows.made.remove(row);
            rows.stale.remove(row);
        }
        rows.is_new = false;
    }
    let made = &scene.part::<Rows>(list)?.made;
    let wanted = seen.clone().chain(near_focus.filter(|row| !seen.contains(row)));
    let missing = wanted.filter(|row| *row < count && !made.contains_key(row));
    requests.extend(missing.map(|row| RowRequest { list, row, make: make.clone(), takes_focus: focused == Some(row) }));
    Some(())
}

//! A list whose rows are made as they come into view.

use std::collections::{BTreeMap, BTreeSet};

use crate::scene::action::OpaqueCallback;
use crate::scene::tree::{Hooks, NodeId, Part};

/// Fills the [`ScrollView`](crate::ScrollView) on its node with any number of rows of one height. Only those in view are
/// nodes: a function makes each as it comes near, and it is removed when it has gone. In a horizontal view they are
/// columns.
///
/// ```
/// # use multiplane::{Rows, ScrollView, prelude::*};
/// let scores = Rows::new(100_000, 24.0, |_, row| Ok(Label::new(format!("Place {}", row + 1))));
/// let list = ScrollView::vertical((240.0, 300.0)).with(scores);
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct Rows {
    /// How many there are.
    pub count: usize,
    /// Of each, in points. A [`Flex`](crate::Flex) on the same node adds its gap and padding.
    pub height: f32,
    pub(crate) make: OpaqueCallback,
    /// The rows that are nodes.
    pub(in crate::ui) made: BTreeMap<usize, NodeId>,
    /// Those of them that are to be made again.
    pub(in crate::ui) stale: BTreeSet<usize>,
    /// Whether it has yet to clear away the rows of a list that was on its node before.
    pub(in crate::ui) is_new: bool,
    pub(in crate::ui) wanted: Option<usize>,
}

impl Part for Rows {
    fn __hooks() -> Hooks<Self> {
        Hooks::<Self>::data().describe(|rows| format!("Rows({})", rows.count))
    }
}

impl Rows {
    pub(crate) fn of(count: usize, height: f32, make: OpaqueCallback) -> Self {
        Self { count, height, make, made: BTreeMap::new(), stale: BTreeSet::new(), is_new: true, wanted: None }
    }

    /// Has every row made again, for when what they show has changed. The focus stays in its row, and a row that
    /// is being pressed, carried or typed in waits until that is over.
    pub fn refresh(&mut self) {
        self.stale.extend(self.made.keys());
    }

    /// The node of a row, while it has one.
    pub fn node(&self, row: usize) -> Option<NodeId> {
        self.made.get(&row).copied()
    }

    /// Glides no further than brings a row into view.
    pub fn scroll_to_row(&mut self, row: usize) {
        self.wanted = Some(row);
    }

    /// The height, within what can be laid out.
    pub(in crate::ui) fn length(&self) -> f32 {
        if self.height.is_finite() { self.height.max(1.0) } else { 1.0 }
    }
}

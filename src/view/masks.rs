//! Following masks to the subtrees that they are by.

use super::{SceneView, Walker};
use crate::draw::MOST_LEVELS;
use crate::scene::tree::NodeId;

/// How many subtrees one mask may lead to in all.
const MOST_SOURCES: usize = 1024;

/// A mask whose source is being walked.
struct OpenMask {
    index: u32,
    /// Whether the mask was met inside a `View`. A mask whose source is a view can be met a second time in what that view shows.
    /// That is no circle, since a view shows no views and the walk ends there.
    is_in_subview: bool,
    is_in_circle: bool,
}

/// The masks whose sources are being walked, so that a circle of them is found.
#[derive(Default)]
pub(super) struct OpenMasks {
    open: Vec<OpenMask>,
    sources: usize,
}

impl OpenMasks {
    /// Returns whether to walk the source of a node's mask. If so, follow that with [`close`](Self::close).
    pub fn open(&mut self, index: u32, is_in_subview: bool) -> bool {
        if let Some(first) =
            self.open.iter().position(|open| open.index == index && open.is_in_subview == is_in_subview)
        {
            self.open[first..].iter_mut().for_each(|open| open.is_in_circle = true);
            return false;
        }
        self.sources = if self.open.is_empty() { 1 } else { self.sources + 1 };
        let has_room = self.open.len() < MOST_LEVELS as usize && self.sources <= MOST_SOURCES;
        if has_room {
            self.open.push(OpenMask { index, is_in_subview, is_in_circle: false });
        }
        has_room
    }

    /// Returns whether what the walk found counts.
    pub fn close(&mut self) -> bool {
        self.open.pop().is_some_and(|open| !open.is_in_circle)
    }
}

/// The slot of a mask's source, and the view to see it in: the present one if that shows its root, or else the screen's.
pub(super) fn locate(
    source: NodeId,
    present: &SceneView,
    screen: &[SceneView; 2],
    walker: Walker,
) -> Option<(u32, SceneView)> {
    let index = walker.shown.index(source).filter(|&index| !walker.shown.node(index).looks_nan())?;
    let root = walker.shown.lineage(index).last()?;
    [present, &screen[0], &screen[1]]
        .into_iter()
        .find(|view| view.root == root)
        .map(|view| (index, view.of_all_layers()))
}

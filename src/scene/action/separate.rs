//! Finds out whether the branches of a `Spawn` can see each other.

use super::{Action, ActionKind, Leaf};
use crate::scene::tree::NodeId;

/// A `Spawn` with fewer parts in play than this is not worth looking into.
const FEWEST_SLOTS: u32 = 128;
/// The most parts that may be played, repeats included, for each that is in play at once.
const MOST_PARTS_A_SLOT: u32 = 64;

impl Action {
    /// Whether each branch of a `Spawn` is on nodes that no other is on, calls no game code, and is short.
    pub(super) fn are_branches_separate(&self) -> bool {
        let is_short = self.kept_slots <= self.slots.saturating_mul(MOST_PARTS_A_SLOT);
        if self.slots < FEWEST_SLOTS || self.is_open() || !is_short {
            return false;
        }
        let mut targets = Vec::new();
        if !(0..)
            .zip(self.children())
            .all(|(number, branch)| survey(branch, None, &mut |node| targets.push((node, number))))
        {
            return false;
        }
        targets.sort_unstable();
        targets.dedup();
        targets.windows(2).all(|pair: &[(NodeId, u32)]| pair[0].0 != pair[1].0)
    }
}

/// Notes the nodes that an action's leaves are on. Returns false if one is on the action's own, or may be seen by the game.
fn survey(action: &Action, target: Option<NodeId>, note: &mut impl FnMut(NodeId)) -> bool {
    match &action.kind {
        ActionKind::Leaf(Leaf::Delay) => true,
        ActionKind::Leaf(Leaf::Call(_) | Leaf::Tween { .. } | Leaf::Skeleton(_)) => false,
        ActionKind::Leaf(_) => target.map(note).is_some(),
        ActionKind::Target(child, node) => survey(child, Some(*node), note),
        _ => action.children().iter().all(|child| survey(child, target, note)),
    }
}

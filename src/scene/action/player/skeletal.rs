//! Plays an animation on a layer of a skeleton.

use super::access::InitialValue;
use super::state::Cursor;
use super::timeline::Timeline;
use super::{ActionId, RequestKind};
use crate::base::error::Error;
use crate::scene::action::{ActionKind, Leaf};
use crate::scene::tree::NodeId;
use crate::scene::visual::{Moment, Skeleton, Stretch};

/// Where the action that is walked has got to, on its own clock.
#[derive(Clone, Copy, Default)]
pub(crate) struct SliceClock {
    pub start: f64,
    pub now: f64,
    /// The end of the slice, and its length if the action is taking its turn in it.
    pub end: f64,
    pub length: Option<f64>,
}

impl SliceClock {
    /// The share of the slice that has passed.
    #[inline]
    pub fn share(&self) -> Option<f32> {
        let passed = 1.0 - (self.end - self.now) / self.length?;
        Some(if passed > 0.0 { passed.min(1.0) as f32 } else { 0.0 })
    }
}

impl Timeline<'_, '_> {
    /// Without a progress, the animation is starting.
    pub(super) fn pose_skeleton(&mut self, at: Cursor, stretch: &Stretch, progress: Option<f64>) {
        let (tree, SliceClock { start, now, end, .. }) = (&mut *self.access.tree, self.slice);
        let share = self.slice.share().or(tree.change_log.clock).unwrap_or(0.0);
        let Some(skeleton) = tree.index(at.node).and_then(|index| tree.parts.store_mut::<Skeleton>().get_mut(index))
        else {
            return;
        };
        if *skeleton.rig() != stretch.rig {
            let cause = format!("it is of {:?}, but {:?} shows {:?}", stretch.rig, at.node, skeleton.rig());
            return self.request(at, RequestKind::Fail(Box::new(Error::BadAction { action: "AnimateRig", cause })));
        }
        if progress.is_none() {
            let layer = || InitialValue::Layer(stretch.layer, skeleton.tracks().of_layer(stretch.layer));
            self.initial.note_layer(at.node, stretch.layer, layer);
        }
        let [from, to] = stretch.span.map(f64::from);
        let time = (from + (to - from) * progress.unwrap_or(0.0)).clamp(from.min(to), from.max(to)) as f32;
        let moment = Moment { share, elapsed: now - start, end: end.max(now) - start };
        let ousted = skeleton.tracks_mut().write(self.id.driver(), stretch, time, moment, progress.is_none());
        tree.version += 1;
        if let Some(driver) = ousted {
            let action = ActionId::of_driver(driver, at.node);
            self.request(at, RequestKind::Oust { action, layer: stretch.layer, fades: stretch.fade > 0.0 });
        }
    }

    /// Whether it is in the middle of an animation on some layer, or of a loop that has one.
    pub(super) fn plays_layer(&mut self, at: Cursor, node: NodeId, layer: u8) -> bool {
        match &at.action.kind {
            ActionKind::Leaf(Leaf::Skeleton(stretch)) => at.node == node && stretch.layer == layer,
            ActionKind::Forever(_) => at.action.animates,
            ActionKind::Repeat(..) if !at.is_last(self.series(at)) => at.action.animates,
            _ => {
                let mut plays = false;
                self.each_live(at, |this, child| plays |= this.plays_layer(child, node, layer));
                plays
            }
        }
    }
}

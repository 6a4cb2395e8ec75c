//! Plays an animation on a layer of a skeleton.

use super::access::InitialValue;
use super::slice_clock::SliceClock;
use super::state::Cursor;
use super::timeline::Timeline;
use super::{ActionId, RequestKind};
use crate::base::error::Error;
use crate::scene::action::{ActionKind, Leaf};
use crate::scene::tree::NodeId;
use crate::scene::visual::{Moment, Skeleton, Stretch};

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
        if self.is_muted && !skeleton.tracks().is_driven_by(self.id.driver(), stretch.layer) {
            return;
        }
        if progress.is_none() {
            let layer = || {
                InitialValue::Layer(
                    stretch.layer,
                    Box::new((stretch.rig.clone(), skeleton.tracks().of_layer(stretch.layer))),
                )
            };
            self.initial.note_layer(at.node, stretch.layer, layer);
        }
        let [from, to] = stretch.span.map(f64::from);
        let time = (from + (to - from) * progress.unwrap_or(0.0)).clamp(from.min(to), from.max(to)) as f32;
        let moment = Moment { share, elapsed: now - start, end: end.max(now) - start };
        let ousted = skeleton.tracks_mut().write(self.id.driver(), stretch, time, moment, progress.is_none());
        tree.repaint(at.node.index);
        if let Some((driver, fades)) = ousted {
            let action = ActionId::of_driver(driver, at.node);
            self.request(at, RequestKind::Oust { action, layer: stretch.layer, fades });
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

//! What a press tells an [`Interactive`].

use glam::Vec2;

use super::{DOUBLE_TAP, Engagement, FLICK, Grip, LONG_PRESS, Press, Presses, slop};
use crate::scene::Scene;
use crate::scene::tree::NodeId;
use crate::ui::carrying;
use crate::ui::handling::{Handling, target};
use crate::ui::parts::{Axis, Gesture, Interactive, TextField};
use crate::view::Seen;

/// A swipe is at least so many slops long, and the taps of a double tap are no further apart.
const REACH: f32 = 3.0;

/// Where a point of the screen is in the space of a node's parent. For a root it stays as it is.
fn in_parent(scene: &mut Scene, seen: Seen, point: Vec2) -> Vec2 {
    scene.parent(seen.node).map_or(point, |parent| scene.screen_to_local(seen.at(parent), point))
}

impl Presses {
    /// The other presses on a node.
    fn partners(&self, node: NodeId) -> impl Iterator<Item = (&Press, &Engagement)> {
        self.all.iter().filter(move |other| other.owner.node == node).filter_map(|other| match &other.grip {
            Grip::Engaged(engagement) => Some((other, engagement)),
            _ => None,
        })
    }

    /// `before` is where the press was in the last frame.
    pub(super) fn advance_gestures(&mut self, handling: &mut Handling, press: &mut Press, before: Vec2) {
        let (node, position) = (press.owner.node, press.touch.position);
        if press.is_tap() && !press.is_long && press.track.age() >= LONG_PRESS - 1e-5 {
            press.is_long = true;
            handling.tell(node, Gesture::LongPress(position));
        }
        if !handling.scene.has::<Interactive>(node.index) {
            return;
        }
        if press.is_drag {
            self.drag(handling, press);
        }
        if let Some((other, _)) = self.partners(node).next().filter(|_| position != before) {
            let pivot = other.touch.position;
            let (center, from, to) = (position.midpoint(pivot), before - pivot, position - pivot);
            if from.length().min(to.length()) > 0.0 {
                handling.tell(node, Gesture::Pinch { center, factor: to.length() / from.length() });
                handling.tell(node, Gesture::Twist { center, degrees: -from.angle_to(to).to_degrees() });
            }
        }
    }

    fn drag(&mut self, handling: &mut Handling, press: &mut Press) {
        let Grip::Engaged(engagement) = &mut press.grip else { return };
        let (owner, node, position) = (press.owner, press.owner.node, press.touch.position);
        if !std::mem::replace(&mut engagement.has_dragged, true) {
            if self.partners(node).all(|(_, other)| !other.has_dragged) {
                handling.tell(node, Gesture::DragStart(press.touch.start));
            }
            let scene = &mut *handling.scene;
            let is_draggable = scene.part::<Interactive>(node).is_some_and(|it| it.draggable);
            if is_draggable && scene.parent(node).is_some() && !carrying::is_held(scene, node) {
                engagement.carry =
                    Some(carrying::seen_position(scene, node) - in_parent(scene, owner, press.touch.start));
            }
        }
        let here = in_parent(handling.scene, owner, position);
        let from = std::mem::replace(&mut press.reported, position);
        let delta = (here - in_parent(handling.scene, owner, from)) / (1 + self.partners(node).count()) as f32;
        if from != position && delta.is_finite() {
            handling.tell(node, Gesture::Drag { position, delta });
        }
        let Some(carry) = engagement.carry else { return };
        carrying::carry_to(handling.scene, node, here + carry);
        let beneath = target::beneath_carried(handling.scene, position);
        if let Some(beneath) = beneath {
            super::scrolls::scroll_at_edges(handling, beneath, position);
        }
        let over = beneath.and_then(|beneath| target::drop_target_of(handling.scene, beneath.node));
        let before = std::mem::replace(&mut engagement.over, over);
        for (target, gesture) in [(before, Gesture::DragLeave(node)), (over, Gesture::DragEnter(node))] {
            if let Some(target) = target.filter(|_| before != over) {
                handling.tell(target, gesture);
            }
        }
    }

    /// Whether a press has dragged a node, and no other press on it has.
    fn is_last_drag(&self, node: NodeId, engagement: &Engagement) -> bool {
        engagement.has_dragged && self.partners(node).all(|(_, other)| !other.has_dragged)
    }

    /// Tells a node that a press has left it.
    pub(super) fn disengage(&self, handling: &mut Handling, node: NodeId, engagement: &Engagement, is_dropped: bool) {
        if engagement.carry.is_some() {
            let stays = is_dropped && handling.scene.part::<Interactive>(node).is_some_and(|it| !it.returns);
            carrying::let_go(handling.scene, node, stays);
        }
        if let Some(target) = engagement.over {
            handling.tell(target, Gesture::DragLeave(node));
        }
        if self.is_last_drag(node, engagement) {
            handling.tell(node, Gesture::DragEnd);
        }
        if self.partners(node).next().is_none() {
            handling.tell(node, Gesture::Release);
        }
    }

    /// For a press that has come up while it was engaged.
    pub(super) fn end_gestures(&mut self, handling: &mut Handling, press: &mut Press) {
        let Grip::Engaged(engagement) = std::mem::replace(&mut press.grip, Grip::Spent) else { return };
        let (node, position) = (press.owner.node, press.touch.position);
        self.disengage(handling, node, &engagement, true);
        if self.is_last_drag(node, &engagement) {
            handling.tell(node, Gesture::LetGo(position));
        }
        let (slop, velocity) = (slop(handling.scene), press.track.velocity());
        let is_long_enough = position.distance(press.touch.start) >= REACH * slop;
        if let Some(target) = engagement.over {
            handling.tell(node, Gesture::DropOn(target));
            handling.tell(target, Gesture::Receive(node));
        } else if !press.is_muted && is_long_enough && velocity.length() >= FLICK * slop {
            let axis = if Axis::of(velocity) == Axis::Horizontal { Vec2::X } else { Vec2::Y };
            handling.tell(node, Gesture::Swipe(if velocity.dot(axis) > 0.0 { axis } else { Vec2::ZERO - axis }));
        } else if press.is_tap() && !press.is_long {
            self.tap(handling, press);
        }
    }

    fn tap(&mut self, handling: &mut Handling, press: &Press) {
        let (node, position) = (press.owner.node, press.touch.position);
        // What was under the press may have moved, or been covered, since it began.
        let owner = target::owner_at(handling.scene, press.touch.start).map_or(handling.scene.root(), |it| it.node);
        if owner != node {
            return;
        }
        handling.tell(node, Gesture::Tap(position));
        let began = self.clock - press.track.age();
        let is_double = self.last_tap.take().is_some_and(|(other, place, time)| {
            other == node && place.distance(position) <= REACH * slop(handling.scene) && began - time <= DOUBLE_TAP
        });
        if !is_double {
            self.last_tap = Some((node, position, self.clock));
            return;
        }
        handling.tell(node, Gesture::DoubleTap(position));
        handling.scene.change(node, |field: &mut TextField| match field.masked {
            true => field.select_all(),
            false => _ = field.edit(|editor| editor.select_word()),
        });
    }
}

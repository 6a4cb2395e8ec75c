//! Draggable nodes, from when they are picked up until they have glided home. Only their offsets move.

use glam::Vec2;

use super::pieces::each_with;
use super::scrolling::place_of;
use crate::scene::Scene;
use crate::scene::tree::{Lifted, NodeId, Part};

/// The seconds in which a node that has been let go covers all but 1/e of its way home.
const LANDING_TIME: f32 = 0.045;

#[derive(Clone, Copy, Debug)]
enum Carried {
    /// Its anchor is at a point of its parent's space.
    At(Vec2),
    /// It has been let go at a point of the world, under some root. The game may yet give it another parent or position.
    Dropped(Vec2, Option<u32>),
    /// It is so far from home.
    Landing(Vec2),
}

impl Part for Carried {}

pub(super) fn is_held(scene: &Scene, id: NodeId) -> bool {
    matches!(scene.part::<Carried>(id), Some(Carried::At(_)))
}

/// Where a node's anchor is seen in its parent's space.
pub(super) fn seen_position(scene: &Scene, id: NodeId) -> Vec2 {
    scene[id].position + scene.tree.offset(id.index)
}

pub(super) fn carry_to(scene: &mut Scene, id: NodeId, position: Vec2) {
    if !position.is_finite() {
        return;
    } else if !scene.has::<Lifted>(id.index) {
        scene.insert_part(id, Lifted);
    }
    scene.tree.parts.store_mut().insert(id.index, Carried::At(position));
    scene.tree.set_offset(id.index, position - scene[id].position);
}

pub(super) fn let_go(scene: &mut Scene, id: NodeId, stays: bool) {
    if !is_held(scene, id) {
        return;
    }
    let dropped = Carried::Dropped(scene.world_position(id), scene.tree.lineage(id.index).last());
    scene.insert_part(id, dropped);
    let place = place_of(scene, id.index);
    if stays {
        scene[id].position = seen_position(scene, id) - place;
    }
    scene.tree.set_offset(id.index, place);
}

pub(super) fn step(scene: &mut Scene, dt: f32) {
    each_with::<Carried>(scene, |scene, id| {
        if let Some(Carried::Landing(away)) = scene.part_mut::<Carried>(id).filter(|_| dt > 0.0) {
            *away *= (-dt / LANDING_TIME).exp();
        }
    });
}

/// Puts the nodes that are on their way home there.
pub(super) fn land_all(scene: &mut Scene) {
    each_with::<Carried>(scene, |scene, id| _ = scene.insert_part(id, Carried::Landing(Vec2::ZERO)));
}

/// Call when every other node has its offset.
pub(super) fn place_carried(scene: &mut Scene) {
    each_with::<Carried>(scene, |scene, id| {
        let (place, home) = (place_of(scene, id.index), scene[id].position);
        let away = match scene.part::<Carried>(id).copied() {
            Some(Carried::At(position)) => return scene.tree.set_offset(id.index, position - home),
            Some(Carried::Landing(away)) => away,
            Some(Carried::Dropped(world, root)) if root == scene.tree.lineage(id.index).last() => {
                scene.tree.set_offset(id.index, place);
                let away = |parent| scene.to_local(parent, world) - scene.to_local(parent, scene.world_position(id));
                scene.parent(id).map_or(Vec2::ZERO, away)
            }
            _ => Vec2::ZERO,
        };
        if away.is_finite() && away.length() > 0.25 {
            scene.insert_part(id, Carried::Landing(away));
            scene.tree.set_offset(id.index, place + away);
        } else {
            scene.remove_part::<Carried>(id);
            scene.remove_part::<Lifted>(id);
            scene.tree.set_offset(id.index, place);
        }
    });
}

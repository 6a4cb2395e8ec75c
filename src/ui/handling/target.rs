//! The one way in which a pointer finds its target: a pick that passes over whatever does not care.

use glam::Vec2;

use crate::scene::Scene;
use crate::scene::tree::{HUD, Lifted, NodeId, Part, ROOT, Shield, Tree};
use crate::ui::parts::{Interactive, Modal, ScrollView, TextField, Tooltip, Widget};
use crate::ui::pieces::Role;
use crate::ui::state::{is_live, is_within, top_modal};
use crate::view::{Roots, Seen};

fn has<T: Part>(tree: &Tree, index: u32) -> bool {
    tree.parts.get::<T>(index).is_some()
}

/// Whether a press ends its search at a node. What is on the root is for the whole screen, and comes after all else.
pub(super) fn takes_presses(tree: &Tree, index: u32) -> bool {
    is_built_in(tree, index) || (has::<Interactive>(tree, index) && index != ROOT)
}

/// Whether a node has one of the engine's own parts that take presses.
fn is_built_in(tree: &Tree, index: u32) -> bool {
    has::<Widget>(tree, index)
        || has::<TextField>(tree, index)
        || has::<ScrollView>(tree, index)
        || has::<Shield>(tree, index)
        || has::<Modal>(tree, index)
}

fn is_in_world<T: Part>(scene: &Scene) -> bool {
    let is_for_screen = |index| index == ROOT && !takes_presses(&scene.tree, ROOT);
    scene.each::<T>().any(|(id, ..)| scene.tree.root_of(id.index) != HUD && !is_for_screen(id.index))
}

/// The topmost picture at a point for whose node a test holds. In the bars around the screen, and on the backdrop of a
/// dialog, there is none.
fn search(scene: &mut Scene, point: Vec2, counts: impl Fn(&Tree, u32) -> bool) -> Option<Seen> {
    let is_in_world = [
        is_in_world::<Widget>,
        is_in_world::<TextField>,
        is_in_world::<ScrollView>,
        is_in_world::<Shield>,
        is_in_world::<Modal>,
        is_in_world::<Tooltip>,
        is_in_world::<Interactive>,
    ];
    let roots = if is_in_world.iter().any(|test| test(scene)) { Roots::Both } else { Roots::Hud };
    let owner = |tree: &Tree, index| counts(tree, index).then_some(index);
    let hit = if scene.screen_bounds().contains(point) { scene.topmost(point, roots, &owner) } else { None };
    hit.filter(|hit| scene.part::<Role>(hit.node) != Some(&Role::Backdrop))
}

/// The topmost picture that belongs to something which takes presses.
pub(super) fn pressed_at(scene: &mut Scene, point: Vec2) -> Option<Seen> {
    search(scene, point, |tree, index| tree.lineage(index).any(|above| takes_presses(tree, above)))
}

/// The same, or to something which has a tooltip.
pub(super) fn hovered_at(scene: &mut Scene, point: Vec2) -> Option<Seen> {
    search(scene, point, |tree, index| {
        tree.lineage(index).any(|above| takes_presses(tree, above) || has::<Tooltip>(tree, above))
    })
}

/// The node that takes a press at a point.
pub(super) fn owner_at(scene: &mut Scene, point: Vec2) -> Option<Seen> {
    let hit = pressed_at(scene, point)?;
    Some(hit.at(owner_of(scene, hit.node)?))
}

pub(super) fn owner_of(scene: &Scene, id: NodeId) -> Option<NodeId> {
    lineage(scene, id).find(|above| takes_presses(&scene.tree, above.index))
}

/// A node and its ancestors, as far as the dialog that is open.
pub(super) fn lineage(scene: &Scene, id: NodeId) -> impl Iterator<Item = NodeId> {
    let modal = top_modal(scene);
    let first = Some(id).filter(|&id| scene.contains(id) && modal.is_none_or(|modal| is_within(scene, id, modal)));
    std::iter::successors(first, move |&id| scene.parent(id).filter(|_| Some(id) != modal))
}

fn takes_drops(tree: &Tree, index: u32) -> bool {
    tree.parts.get::<Interactive>(index).is_some_and(|it| it.takes_drops)
}

/// What is under a node that is being carried at a point. A game's own widgets that take no drops do not count, since
/// cards lie on one another.
pub(super) fn beneath_carried(scene: &mut Scene, point: Vec2) -> Option<Seen> {
    search(scene, point, |tree, index| {
        let stops = |above| takes_drops(tree, above) || is_built_in(tree, above);
        tree.lineage(index).any(stops) && !tree.lineage(index).any(|above| has::<Lifted>(tree, above))
    })
}

/// What a drop on a node would be on.
pub(super) fn drop_target_of(scene: &Scene, id: NodeId) -> Option<NodeId> {
    lineage(scene, id).find(|id| takes_drops(&scene.tree, id.index)).filter(|&id| is_live(scene, id))
}

/// Whether a shield that is not round a node is the topmost thing at a point.
pub(super) fn is_shielded_at(scene: &mut Scene, id: NodeId, point: Vec2) -> bool {
    let Some(hit) = pressed_at(scene, point).filter(|hit| !is_within(scene, hit.node, id)) else { return false };
    lineage(scene, hit.node).any(|above| scene.has::<Shield>(above.index) && !is_within(scene, id, above))
}

pub(super) fn middle_on_screen(scene: &mut Scene, id: NodeId) -> Vec2 {
    let area = crate::ui::boxes::area(scene, id.index).unwrap_or_default();
    scene.local_to_screen(Seen::directly(id), area).unwrap_or_default().center()
}

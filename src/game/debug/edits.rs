//! Carries out a developer's edits.

use crate::game::Context;
use crate::input::edit::{Edit, Field, NodeKey};
use crate::scene::Scene;
use crate::scene::tree::{Node, NodeId};

pub(crate) fn key_of(id: NodeId) -> NodeKey {
    [id.index, id.generation.get()]
}

pub(crate) fn node_of(scene: &Scene, [index, generation]: NodeKey) -> Option<NodeId> {
    Some(NodeId { index, generation: generation.try_into().ok()?, ..scene.root() }).filter(|&id| scene.contains(id))
}

fn number(node: &mut Node, field: Field) -> Option<&mut f32> {
    Some(match field {
        Field::X => &mut node.position.x,
        Field::Y => &mut node.position.y,
        Field::Rotation => &mut node.rotation,
        Field::ScaleX => &mut node.scale.x,
        Field::ScaleY => &mut node.scale.y,
        Field::SkewX => &mut node.skew.x,
        Field::SkewY => &mut node.skew.y,
        Field::AnchorX => &mut node.anchor.x,
        Field::AnchorY => &mut node.anchor.y,
        Field::Red => &mut node.color.r,
        Field::Green => &mut node.color.g,
        Field::Blue => &mut node.color.b,
        Field::Alpha => &mut node.color.a,
        Field::Opacity => &mut node.opacity,
        Field::Z | Field::Visible => return None,
    })
}

#[cfg(feature = "inspector")]
pub(crate) fn read(scene: &Scene, id: NodeId, field: Field) -> f64 {
    let mut node = scene[id];
    match field {
        Field::Z => scene.z(id).into(),
        Field::Visible => u8::from(node.visible).into(),
        _ => number(&mut node, field).map_or(0.0, |number| f64::from(*number)),
    }
}

/// One whose node or action is not there does nothing: the code may have changed since it was recorded.
pub(crate) fn carry_out(edit: Edit, cx: &mut Context) -> Option<()> {
    let scene = &mut cx.scene;
    let action = |scene: &Scene, node, place| scene.actions(node_of(scene, node)?).nth(place);
    match edit {
        Edit::Overlay(is_on) => cx.debugger.enabled = is_on,
        Edit::Resume => cx.debugger.paused = false,
        Edit::Set(node, field, value) => {
            let id = node_of(scene, node)?;
            match field {
                Field::Z => scene.set_z(scene.parent(id).map(|_| id)?, value as i32),
                Field::Visible => scene[id].visible = value != 0.0,
                _ => *number(&mut scene[id], field)? = value as f32,
            }
        }
        Edit::Seek(node, place, time) => {
            let action = action(scene, node, place)?;
            scene.pause(action);
            scene.seek(action, time);
        }
        Edit::Pause(node, place, true) => scene.pause(action(scene, node, place)?),
        Edit::Pause(node, place, false) => scene.resume(action(scene, node, place)?),
    }
    Some(())
}

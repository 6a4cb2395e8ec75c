//! A bound on how far from its origin a rig can draw, whatever is played and blended. It lets one that is out of view be
//! passed over without being posed.

use std::f32::consts::SQRT_2;

use glam::{Affine2, Vec2};

use super::rig::Rig;
use crate::formats::rig::{Bend, Constraint, Content, Inherit, Local, Quantity, RigData, Row, Rule};

/// Bounds on a bone's distance from the origin, and on how much it lengthens anything.
#[derive(Clone, Copy, Default)]
struct Bound {
    distance: f32,
    stretch: f32,
}

/// It is infinite for a rig with a constraint that has no simple bound.
pub(super) fn of(rig: &Rig) -> f32 {
    let reach = rig.known_reach().get().unwrap_or_else(|| measure(rig, &rig.data));
    rig.known_reach().set(Some(reach));
    reach
}

fn measure(rig: &Rig, data: &RigData) -> f32 {
    // Blends stay between the keys, so the greatest size of each number bounds them too.
    let mut most: Vec<Row> = data.setup().map(|(row, _)| row.map(f32::abs)).collect();
    let mut switches: Vec<u32> = data.setup().map(|(_, switch)| switch).collect();
    let mut deforms = vec![0f32; data.attachments.len()];
    for motion in &data.motions {
        for (place, line) in &motion.numbers {
            let most = &mut most.as_flattened_mut()[*place as usize];
            *most = line.0.iter().fold(*most, |most, point| most.max(point.y.abs()));
        }
        motion.switches.iter().for_each(|(row, steps)| steps.values().for_each(|switch| switches[*row] |= switch));
        for deform in &motion.deforms {
            let longest = deform.keys.values().flat_map(|key| &key.numbers).fold(0f32, |most, by| most.max(by.abs()));
            let overshoot = deform.shares.0.iter().fold(1f32, |most, point| most.max((2.0 * point.y - 1.0).abs()));
            let most = &mut deforms[deform.attachment as usize];
            *most = most.max(SQRT_2 * longest * overshoot);
        }
    }
    let mut bounds = vec![Bound::default(); data.bones.len()];
    carry(data, &most, &switches, &mut bounds);
    for (index, constraint) in data.constraints.iter().enumerate() {
        let row = data.constraint_row(index);
        if constrain(constraint, most[row], switches[row], &mut bounds).is_none() {
            return f32::INFINITY;
        }
        carry(data, &most, &switches, &mut bounds);
    }
    let on_bone = |bone: usize, distance: f32| bounds[bone].distance + bounds[bone].stretch * distance;
    let placed =
        |at: &Affine2, reach: f32| at.translation.length() + at.x_axis.length().hypot(at.y_axis.length()) * reach;
    let reaches = data.skins.iter().flat_map(|skin| &skin.attachments).map(|&(choice, index)| {
        let (bone, attachment) = (data.slots[data.choices[choice as usize].0].bone, &data.attachments[index as usize]);
        match &attachment.content {
            Content::Image { regions, placement, size, anchor } => {
                let images = (regions.first..regions.first + regions.count).filter_map(|region| rig.image(region));
                let size = size.unwrap_or_else(|| images.map(|image| rig.size_of(image)).fold(Vec2::ZERO, Vec2::max));
                on_bone(bone, placed(placement, (size * anchor.abs().max((1.0 - *anchor).abs())).length()))
            }
            Content::Mesh { geometry, .. } => {
                let starts = [0].iter().chain(&geometry.ends);
                let vertices =
                    starts.zip(&geometry.ends).map(|(&start, &end)| &geometry.influences[start as usize..end as usize]);
                let deform = deforms[attachment.keyed_as as usize];
                let reach = |it: &crate::formats::rig::Influence| {
                    it.weight.abs() * on_bone(it.bone as usize, it.point.length() + deform)
                };
                vertices.map(|influences| influences.iter().map(reach).sum()).fold(0.0, f32::max)
            }
            Content::Rig { rig: inner, placement } => on_bone(bone, placed(placement, measure(rig, inner))),
            _ => 0.0,
        }
    });
    reaches.fold(0.0, f32::max)
}

/// Raises each bone's bounds to what its own row and its parent's bounds allow.
fn carry(data: &RigData, most: &[Row], switches: &[u32], bounds: &mut [Bound]) {
    for (index, bone) in data.bones.iter().enumerate() {
        let own: Local = bytemuck::cast(most[index]);
        let parent = bone.parent.map_or(Bound { distance: 0.0, stretch: 1.0 }, |parent| bounds[parent]);
        let inherited = if switches[index] == Inherit::All as u32 { parent.stretch } else { parent.stretch.max(1.0) };
        let stretch = inherited * own.scale.max_element() * if own.shear == Vec2::ZERO { 1.0 } else { SQRT_2 };
        let bound = &mut bounds[index];
        bound.distance = bound.distance.max(parent.distance + parent.stretch * own.position.length());
        bound.stretch = bound.stretch.max(stretch);
    }
}

/// Raises the bounds of a constraint's bones, given the most that its numbers are. Turning a bone changes neither.
fn constrain(constraint: &Constraint, mixes: Row, switch: u32, bounds: &mut [Bound]) -> Option<()> {
    let rule = match &constraint.rule {
        Rule::Ik(_) => return (!Bend::of_switch(switch).stretches).then_some(()),
        Rule::Path(_) => return None,
        Rule::Transform(rule) => rule,
    };
    let source = bounds[rule.source];
    for mapping in rule.mappings.iter().filter(|mapping| mapping.to != Quantity::Rotation) {
        let mix = mixes[mapping.to as usize];
        let is_copy =
            mapping.from == mapping.to && (mapping.from_offset, mapping.to_offset, mapping.scale) == (0.0, 0.0, 1.0);
        if mix != 0.0 && (!is_copy || mapping.limit.is_some() || rule.reads_local || rule.writes_local) {
            return None;
        }
        let offset = rule.offsets.map(f32::abs);
        for &bone in constraint.bones.iter().filter(|_| mix != 0.0) {
            let Bound { distance, stretch } = &mut bounds[bone];
            match mapping.to {
                Quantity::X | Quantity::Y => {
                    *distance += mix * (*distance + source.distance + source.stretch * (offset[1] + offset[2]));
                }
                Quantity::ShearY => *stretch *= SQRT_2,
                scale => *stretch += mix * (*stretch + (source.stretch + offset[scale as usize]) * stretch.max(1.0)),
            }
        }
    }
    Some(())
}

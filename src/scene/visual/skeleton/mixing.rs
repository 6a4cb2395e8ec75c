//! Blends animations into one pose.

use super::bones::Steering;
use super::outfit::Outfit;
use super::pose::{Mixed, Moved, Pose};
use crate::base::geometry::shortest_turn;
use crate::formats::rig::{Content, EMPTY, Local, Motion, ROW, RigData};

impl Pose {
    pub fn take(
        &mut self,
        rig: &RigData,
        outfit: &Outfit,
        mix: impl Iterator<Item = Mixed>,
        steered: &[(usize, Steering)],
    ) {
        let mut all = std::mem::take(&mut self.mix);
        all.clear();
        all.extend(mix);
        self.rows.clear();
        self.switches.clear();
        for (row, switch) in rig.setup() {
            self.rows.push(row);
            self.switches.push(switch);
        }
        outfit.choices.iter().for_each(|(&slot, &choice)| self.switches[rig.slot_row(slot)] = choice);
        let layers = || all.chunk_by(|a, b| a.layer == b.layer);
        layers().for_each(|layer| self.lay_on(rig, layer));
        self.dress(rig, outfit);
        layers().for_each(|layer| self.lay_on_attachments(rig, layer));
        self.place_bones(rig, outfit, steered);
        self.pose_nested(rig, &all);
        self.mix = all;
    }

    fn lay_on(&mut self, rig: &RigData, layer: &[Mixed]) {
        let (bones, leader) = (rig.bones.len(), layer[layer.len() - 1]);
        if leader.faded == 1.0 {
            set_numbers(rig, leader, self.rows.as_flattened_mut());
        } else {
            let [so_far, one] = &mut self.blended;
            so_far.clone_from(&self.rows);
            for &mixed in layer {
                one.clone_from(&self.rows);
                set_numbers(rig, mixed, one.as_flattened_mut());
                for (place, (from, &to)) in so_far.as_flattened_mut().iter_mut().zip(one.as_flattened()).enumerate() {
                    *from = blend(bones, place, *from, to, mixed.faded);
                }
            }
            std::mem::swap(&mut self.rows, so_far);
        }
        for (row, steps) in motion(rig, leader).into_iter().flat_map(|motion| &motion.switches) {
            if let Some(&(_, switch)) = steps.at(leader.time) {
                self.switches[*row] = switch;
            }
        }
    }

    fn dress(&mut self, rig: &RigData, outfit: &Outfit) {
        let choices = rig.slots.iter().zip(&self.switches[rig.slot_row(0)..]);
        let shown = choices
            .map(|(slot, &choice)| outfit.attachments.get(choice as usize).filter(|_| !outfit.is_off[slot.bone]));
        self.shown.clear();
        self.shown.extend(shown.map(|shown| shown.copied().unwrap_or(EMPTY)));
        self.frames.clear();
        self.frames.resize(rig.slots.len(), EMPTY);
        self.deforms.iter_mut().for_each(Vec::clear);
    }

    /// The geometry in a slot, if it follows the keys of some attachment.
    fn keyed<'a>(&self, rig: &'a RigData, slot: usize, attachment: u32) -> Option<&'a Content> {
        rig.attachments
            .get(self.shown[slot] as usize)
            .filter(|shown| shown.keyed_as == attachment)
            .map(|shown| &shown.content)
    }

    /// Deforms and sequences, which count only while their attachments show.
    fn lay_on_attachments(&mut self, rig: &RigData, layer: &[Mixed]) {
        let leader = layer[layer.len() - 1];
        for (slot, attachment, keys) in motion(rig, leader).into_iter().flat_map(|motion| &motion.sequences) {
            if let Some(regions) = self.keyed(rig, *slot, *attachment).and_then(Content::regions)
                && let Some((start, key)) = keys.at(leader.time)
            {
                self.frames[*slot] = key.frame(leader.time - start, regions.count);
            }
        }
        // Each deform that is in force, with its share of the layer.
        let deforms = || {
            let shares = layer.iter().rev().scan(1.0, |left, &mixed| {
                let share = *left * mixed.faded;
                *left -= share;
                Some((mixed, share * mixed.weight))
            });
            shares.flat_map(|(mixed, share)| {
                let deforms = motion(rig, mixed).into_iter().flat_map(|motion| &motion.deforms);
                deforms.filter_map(move |deform| Some((deform, deform.at(mixed.time)?, share)))
            })
        };
        if deforms().next().is_none() {
            return;
        }
        self.deforms.resize_with(rig.slots.len(), Vec::new);
        self.covered.clear();
        self.covered.resize(rig.slots.len(), 0.0);
        for (deform, _, share) in deforms() {
            self.covered[deform.slot] += self.keyed(rig, deform.slot, deform.attachment).map_or(0.0, |_| share);
        }
        for (numbers, covered) in self.deforms.iter_mut().zip(&self.covered) {
            numbers.iter_mut().for_each(|number| *number *= 1.0 - covered);
        }
        for (deform, keys, share) in deforms() {
            let Some(geometry) = self.keyed(rig, deform.slot, deform.attachment).and_then(Content::geometry) else {
                continue;
            };
            let numbers = &mut self.deforms[deform.slot];
            numbers.resize(2 * geometry.influences.len(), 0.0);
            for (key, weight) in keys {
                let moved = numbers.iter_mut().skip(key.first).zip(&key.numbers);
                moved.for_each(|(number, by)| *number += by * weight * share);
            }
        }
    }

    fn place_bones(&mut self, rig: &RigData, outfit: &Outfit, steered: &[(usize, Steering)]) {
        self.worlds.clear();
        for bone in 0..rig.bones.len() {
            self.worlds.push(self.world_of(rig, bone));
        }
        self.moved.resize(rig.bones.len(), Moved::No);
        self.steer(rig, steered);
        for (index, constraint) in rig.constraints.iter().enumerate() {
            let row = rig.constraint_row(index);
            if !outfit.is_off[row] {
                self.constrain(rig, constraint, row);
                self.settle(rig);
            }
        }
        // A constraint may have moved the parent of a bone that is steered.
        if !rig.constraints.is_empty() {
            self.steer(rig, steered);
        }
    }

    /// A rig in a slot plays what the topmost animation has told it to, or else its default, from the start of the lowest.
    fn pose_nested(&mut self, rig: &RigData, mix: &[Mixed]) {
        for (slot, &shown) in self.shown.iter().enumerate() {
            let Some(Content::Rig { rig: inner, .. }) = rig.attachments.get(shown as usize).map(|it| &it.content)
            else {
                continue;
            };
            let told = mix.iter().rev().find_map(|&mixed| {
                let (_, names) = motion(rig, mixed)?.nested.iter().find(|(other, _)| *other == slot)?;
                let (start, name) = names.at(mixed.time)?;
                Some((inner.motions.iter().position(|motion| motion.name == *name)?, mixed.time - start))
            });
            let played = told.or_else(|| Some((inner.default_motion?, mix.first()?.time))).map(|(index, time)| {
                let Motion { loops, duration, .. } = inner.motions[index];
                let time = if loops && duration > 0.0 { time % duration } else { time.min(duration) };
                Mixed { layer: 0, motion: Some(index), time, weight: 1.0, faded: 1.0 }
            });
            let place = self.nested.iter().position(|(other, ..)| *other == shown).unwrap_or_else(|| {
                self.nested.push((shown, Outfit::new(inner), Self::default()));
                self.nested.len() - 1
            });
            let (_, outfit, pose) = &mut self.nested[place];
            pose.take(inner, outfit, played.into_iter(), &[]);
        }
    }
}

fn motion(rig: &RigData, mixed: Mixed) -> Option<&Motion> {
    mixed.motion.map(|motion| &rig.motions[motion])
}

/// Moves the numbers that an animation has keys for, by its weight.
fn set_numbers(rig: &RigData, mixed: Mixed, numbers: &mut [f32]) {
    for (place, line) in motion(rig, mixed).into_iter().flat_map(|motion| &motion.numbers) {
        if let Some(value) = line.at(mixed.time) {
            let place = *place as usize;
            numbers[place] = blend(rig.bones.len(), place, numbers[place], value, mixed.weight);
        }
    }
}

/// Angles go the short way. A scale blends in size and has the new sign, so that a bone which is mirrored never goes flat.
#[inline]
fn blend(bones: usize, place: usize, from: f32, to: f32, share: f32) -> f32 {
    if share == 1.0 || from == to {
        return to;
    }
    match place % ROW {
        _ if share == 0.0 || place >= bones * ROW => from + (to - from) * share,
        Local::ROTATION => from + shortest_turn((to - from).into()) as f32 * share,
        column if (Local::SCALE..Local::SHEAR).contains(&column) => {
            (from.abs() + (to.abs() - from.abs()) * share).copysign(to)
        }
        _ => from + (to - from) * share,
    }
}

//! Blends animations into one pose.

use glam::{Affine2, Vec2};

use super::bones::Steering;
use super::constraints::PathScratch;
use super::outfit::Outfit;
use crate::base::geometry::shortest_turn;
use crate::formats::rig::{Content, EMPTY, Geometry, Local, Motion, ROW, RigData, Row};

/// An animation's part in a pose.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mixed {
    pub layer: u8,
    pub motion: Option<usize>,
    pub time: f32,
    /// How far it takes over from the layers below, and from the earlier animations of its own.
    pub weight: f32,
    pub faded: f32,
}

#[derive(Default)]
pub(super) struct Pose {
    /// A bone's row is as the constraints have left it.
    pub rows: Vec<Row>,
    pub switches: Vec<u32>,
    /// From each bone's space to the rig's.
    pub worlds: Vec<Affine2>,
    /// By slot: its attachment, which of that one's images shows, and its deform, which may be empty.
    pub shown: Vec<u32>,
    pub frames: Vec<u32>,
    deforms: Vec<Vec<f32>>,
    /// The rigs in its slots, by attachment.
    pub nested: Vec<(u32, Outfit, Pose)>,
    mix: Vec<Mixed>,
    /// A layer so far, and one of its animations.
    blended: [Vec<Row>; 2],
    /// By slot: how much of the layers below a layer's deforms take over.
    covered: Vec<f32>,
    /// By bone, during a constraint.
    pub moved: Vec<Moved>,
    pub path: PathScratch,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Moved {
    No,
    /// Its row has changed, or an ancestor has moved.
    InParent,
    InWorld,
}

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

    #[inline]
    pub fn local(&self, bone: usize) -> Local {
        bytemuck::cast(self.rows[bone])
    }

    pub fn local_mut(&mut self, bone: usize) -> &mut Local {
        bytemuck::cast_mut(&mut self.rows[bone])
    }

    /// Puts the vertices of a slot's geometry, in the rig's space, in place of some points.
    pub fn skin(&self, slot: usize, geometry: &Geometry, points: &mut Vec<Vec2>) {
        let deform: &[Vec2] = self.deforms.get(slot).map_or(&[], |numbers| bytemuck::cast_slice(numbers));
        let mut first = 0;
        points.clear();
        points.extend(geometry.ends.iter().map(|&end| {
            let places = std::mem::replace(&mut first, end as usize)..end as usize;
            let placed = |place: usize| {
                let influence = geometry.influences[place];
                let point = influence.point + deform.get(place).copied().unwrap_or_default();
                self.worlds[influence.bone as usize].transform_point2(point) * influence.weight
            };
            places.map(placed).sum::<Vec2>()
        }));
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

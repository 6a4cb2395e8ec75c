//! Finds the parts of a rig by name, while it is put together.

use std::collections::HashMap;

use super::{Attachment, Bone, Constraint, Content, RigData, Slot};
use crate::base::asset_name::nearest;
use crate::formats::Parsed;

/// Of two with one name, the first keeps it.
#[derive(Default)]
pub(crate) struct Names {
    bones: HashMap<String, usize>,
    slots: HashMap<String, usize>,
    constraints: HashMap<(&'static str, String), usize>,
    choices: HashMap<(usize, String), u32>,
    /// By skin and choice.
    attachments: HashMap<(usize, u32), u32>,
}

fn find(all: &HashMap<String, usize>, what: &str, name: &str) -> Parsed<usize> {
    all.get(name).copied().ok_or_else(|| {
        let mut names: Vec<&str> = all.keys().map(String::as_str).collect();
        names.sort_unstable();
        let hint = nearest(name, names.into_iter()).map(|nearest| format!("; the nearest is {nearest:?}"));
        format!("there is no {what} {name:?}{}", hint.unwrap_or_default())
    })
}

impl Names {
    pub fn add_bone(&mut self, rig: &mut RigData, bone: Bone) {
        self.bones.entry(bone.name.clone()).or_insert(rig.bones.len());
        rig.bones.push(bone);
    }

    pub fn add_slot(&mut self, rig: &mut RigData, slot: Slot) {
        self.slots.entry(slot.name.clone()).or_insert(rig.slots.len());
        rig.slots.push(slot);
    }

    /// Constraints of different kinds may share a name.
    pub fn add_constraint(&mut self, rig: &mut RigData, kind: &'static str, constraint: Constraint) {
        self.constraints.entry((kind, constraint.name.clone())).or_insert(rig.constraints.len());
        rig.constraints.push(constraint);
    }

    /// Returns its index.
    pub fn add_attachment(
        &mut self,
        rig: &mut RigData,
        skin: usize,
        choice: u32,
        name: &str,
        content: Content,
    ) -> usize {
        let index = rig.attachments.len() as u32;
        rig.attachments.push(Attachment { name: name.into(), color: glam::Vec4::ONE, content, keyed_as: index });
        rig.skins[skin].attachments.push((choice, index));
        self.attachments.insert((skin, choice), index);
        index as usize
    }

    pub fn has_bone(&self, name: &str) -> bool {
        self.bones.contains_key(name)
    }

    pub fn bone(&self, name: &str) -> Parsed<usize> {
        find(&self.bones, "bone", name)
    }

    pub fn slot(&self, name: &str) -> Parsed<usize> {
        find(&self.slots, "slot", name)
    }

    pub fn constraint(&self, kind: &'static str, name: &str) -> Parsed<usize> {
        let found = self.constraints.get(&(kind, name.into()));
        found.copied().ok_or_else(|| format!("there is no {kind} constraint {name:?}"))
    }

    /// It is added if it is new.
    pub fn choice(&mut self, rig: &mut RigData, slot: usize, name: &str) -> u32 {
        *self.choices.entry((slot, name.into())).or_insert_with(|| {
            rig.choices.push((slot, name.into()));
            rig.choices.len() as u32 - 1
        })
    }

    pub fn known_choice(&self, slot: usize, name: &str) -> Parsed<u32> {
        self.choices.get(&(slot, name.into())).copied().ok_or_else(|| format!("the slot has no attachment {name:?}"))
    }

    pub fn attachment(&self, skin: usize, slot: usize, name: &str) -> Parsed<usize> {
        let found = self.attachments.get(&(skin, self.known_choice(slot, name)?));
        found.map(|&index| index as usize).ok_or_else(|| format!("the skin has no attachment {name:?} in the slot"))
    }
}

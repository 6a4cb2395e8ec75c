//! What a skeleton wears: its skins, and what the game has set of its slots.

use std::collections::BTreeMap;

use crate::base::color::Color;
use crate::formats::rig::{EMPTY, RigData};

#[derive(Clone, Default)]
pub(super) struct Outfit {
    pub skins: Vec<usize>,
    /// By slot, in place of the setup pose's.
    pub choices: BTreeMap<usize, u32>,
    pub colors: BTreeMap<usize, Color>,
    /// The attachment that each choice shows.
    pub attachments: Vec<u32>,
    /// By row.
    pub is_off: Vec<bool>,
}

impl Outfit {
    pub fn new(rig: &RigData) -> Self {
        let mut outfit = Self::default();
        outfit.wear(rig, Vec::new());
        outfit
    }

    pub fn wear(&mut self, rig: &RigData, skins: Vec<usize>) {
        let needs_skin = rig.bones.iter().map(|bone| bone.needs_skin).chain(rig.slots.iter().map(|_| false));
        self.is_off = needs_skin.chain(rig.constraints.iter().map(|constraint| constraint.needs_skin)).collect();
        self.attachments = vec![EMPTY; rig.choices.len()];
        let default = rig.skins.iter().find(|skin| skin.name == "default");
        for skin in default.into_iter().chain(skins.iter().map(|&skin| &rig.skins[skin])) {
            skin.attachments.iter().for_each(|&(choice, attachment)| self.attachments[choice as usize] = attachment);
            skin.rows.iter().for_each(|&row| self.is_off[row] = false);
        }
        // A bone that is on needs its ancestors.
        for (index, bone) in rig.bones.iter().enumerate().rev() {
            if let Some(parent) = bone.parent.filter(|_| bone.needs_skin && !self.is_off[index]) {
                self.is_off[parent] = false;
            }
        }
        self.skins = skins;
    }
}

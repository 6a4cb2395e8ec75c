//! What is kept of a game, in one of three slots.

use std::collections::{BTreeMap, BTreeSet};

use multiplane::*;
use serde::{Deserialize, Serialize};

use super::satchel::Item;

pub const SLOTS: [&str; 3] = ["slot 1", "slot 2", "slot 3"];
const VERSION: u32 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub struct Save {
    pub slot: String,
    pub name: String,
    pub players: u8,
    /// The map's names of the nests that have been stung out, and of the items that have been taken.
    pub gone: BTreeSet<String>,
    pub satchel: BTreeMap<Item, u32>,
    /// In a volley.
    pub stingers: u32,
    pub has_won: bool,
}

impl Save {
    pub fn new(slot: &str, name: &str, players: u8) -> Self {
        Self {
            slot: slot.into(),
            name: name.into(),
            players,
            gone: BTreeSet::new(),
            satchel: BTreeMap::new(),
            stingers: 1,
            has_won: false,
        }
    }

    pub fn load(cx: &Context, slot: &str) -> Result<Option<Self>, Error> {
        cx.saves.load(slot, VERSION)
    }

    /// Where nothing can be stored, the game goes on all the same.
    pub fn store(&self, cx: &mut Context) {
        cx.saves.store(&self.slot, VERSION, self).unwrap_or_else(|error| eprintln!("{error}"));
    }

    pub fn summary(&self) -> String {
        let nests = self.gone.iter().filter(|name| name.starts_with("nest")).count();
        if self.has_won { format!("{} ★", self.name) } else { format!("{}, {nests} of 3 nests", self.name) }
    }
}

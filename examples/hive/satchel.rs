//! The things that can be picked up, and the screen on which one is chosen.

use std::collections::BTreeMap;

use multiplane::*;
use serde::{Deserialize, Serialize};

use super::menus::page;
use super::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Item {
    Honey,
    Pollen,
    Jelly,
}
impl Part for Item {}

impl Item {
    pub const ALL: [Self; 3] = [Self::Honey, Self::Pollen, Self::Jelly];

    /// Of its frame in the atlas, and of its class in the map.
    pub fn name(self) -> &'static str {
        match self {
            Self::Honey => "honey",
            Self::Pollen => "pollen",
            Self::Jelly => "jelly",
        }
    }

    fn description(self) -> &'static str {
        match self {
            Self::Honey => "Honey heals every bee, even a fallen one.",
            Self::Pollen => "Pollen bursts, and hurts all that is near.",
            Self::Jelly => "Royal jelly adds a stinger to each volley.",
        }
    }
}

/// It leaves the [`Item`] that is chosen in `cx.shared`, for the game to find when it resumes.
pub struct Satchel;

impl Satchel {
    pub fn new(cx: &mut Context, counts: &BTreeMap<Item, u32>) -> GameResult<Self> {
        let art = cx.assets.atlas("hive.json")?;
        let mut pockets = NodeBuilder::from(Flex::row().gap(10.0));
        for item in Item::ALL {
            let count = counts.get(&item).copied().unwrap_or(0);
            let pocket = Widget::button("", move |cx, _| {
                cx.shared.insert(item);
                cx.pop()
            });
            let icon = art.sprite(item.name())?.scale(1.9).opacity(if count > 0 { 1.0 } else { 0.25 });
            let pocket = pocket.enabled(count > 0).size((88.0, 88.0)).with(Tooltip::new(item.description()));
            let label = text(count.to_string(), 20.0).at((30.0, -30.0));
            pockets = pockets.child(pocket.name(item.name()).child(icon).child(label));
        }
        page(cx, "Satchel", [pockets, Widget::button("Close", |cx, _| cx.pop()).into()]);
        Ok(Self)
    }
}

impl Screen for Satchel {
    fn update(&mut self, cx: &mut Context, _: f32) -> GameResult {
        if cx.input.pressed("satchel") || cx.input.pressed("pause") {
            cx.pop();
        }
        Ok(())
    }
}

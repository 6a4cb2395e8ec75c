//! A character's bones, what hangs on them and how they move, as every reader and the builder give it.
//!
//! Y is up, and angles are degrees **anticlockwise**. Each index is valid, and a bone comes after its parent.
//!
//! Each bone, then each slot, then each constraint has a **row**: seven numbers that blend, and a **switch**, which steps.

mod attachment;
mod constraint;
#[cfg(feature = "_rigs")]
mod contents;
#[cfg(feature = "dragonbones")]
mod dragonbones;
#[cfg(feature = "_rigs")]
mod file;
mod limits;
mod motion;
mod names;
mod polyline;
#[cfg(feature = "spine")]
mod spine;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

pub use self::attachment::{Attachment, Content, Geometry, Influence, Regions, Triangles};
pub use self::constraint::{Bend, Constraint, Ik, Mapping, PathRule, Quantity, Rule, Spacing, TransformRule, Turning};
#[cfg(feature = "_rigs")]
pub use self::contents::{Format, RigFile};
#[cfg(feature = "_rigs")]
pub use self::file::parse;
pub(crate) use self::limits::Budget;
pub use self::motion::{Deform, DeformKey, Motion, RigEvent, Steps};
#[cfg(feature = "spine")]
pub use self::motion::{Playback, SequenceKey};
pub(crate) use self::names::Names;
pub use self::polyline::Polyline;
pub(crate) use self::polyline::{Easing, Key, bezier};
use crate::draw::Blend;

pub const ROW: usize = 7;
pub type Row = [f32; ROW];
/// A slot's switch while it shows nothing.
pub const EMPTY: u32 = u32::MAX;

#[derive(Default)]
pub struct RigData {
    pub name: String,
    pub bones: Vec<Bone>,
    pub slots: Vec<Slot>,
    /// What a slot's switch may be: the slot, and a name that the skins give an attachment.
    pub choices: Vec<(usize, String)>,
    pub attachments: Vec<Attachment>,
    /// The one called `default` lies under all others.
    pub skins: Vec<Skin>,
    /// In the order that they are applied.
    pub constraints: Vec<Constraint>,
    pub motions: Vec<Motion>,
    /// What it plays by itself inside another rig.
    pub default_motion: Option<usize>,
    /// Slots from back to front. The switch after the last row is a place here, or [`EMPTY`] for the order of `slots`.
    pub orders: Vec<Vec<u32>>,
}

pub struct Bone {
    pub name: String,
    pub parent: Option<usize>,
    pub length: f32,
    pub setup: Local,
    pub inherit: Inherit,
    /// Whether it is off unless a skin lists it.
    pub needs_skin: bool,
}

/// A bone's row. Its x axis is at `rotation + shear.x`, and its y axis at `rotation + 90 + shear.y`.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Local {
    pub position: Vec2,
    pub scale: Vec2,
    pub shear: Vec2,
    pub rotation: f32,
}

impl Local {
    pub const IDENTITY: Self = Self { position: Vec2::ZERO, scale: Vec2::ONE, shear: Vec2::ZERO, rotation: 0.0 };
    /// The columns at which the fields start.
    pub const POSITION: usize = 0;
    pub const SCALE: usize = 2;
    pub const SHEAR: usize = 4;
    pub const ROTATION: usize = 6;

    #[inline]
    pub fn matrix(&self) -> glam::Mat2 {
        let (sin, cos) = crate::base::geometry::sin_cos(self.rotation + self.shear.x);
        let (sin_y, cos_y) = match self.shear.x == self.shear.y {
            true => (sin, cos),
            false => crate::base::geometry::sin_cos(self.rotation + self.shear.y),
        };
        glam::Mat2::from_cols(Vec2::new(cos, sin) * self.scale.x, Vec2::new(-sin_y, cos_y) * self.scale.y)
    }

    pub fn transform(&self) -> glam::Affine2 {
        glam::Affine2 { matrix2: self.matrix(), translation: self.position }
    }
}

/// What a bone's axes take from its parent's. Its origin always goes through the parent's whole transform.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Inherit {
    All,
    Nothing,
    /// The lengths of the parent's axes, with neither their turn nor a mirror.
    Size,
    /// The direction in which the parent puts the bone's x axis.
    Direction,
    DirectionAndMirror,
    /// DragonBones: the angle of the parent's x axis.
    Turn,
    /// DragonBones: all but that angle.
    AllButTurn,
}

impl Inherit {
    pub fn of_switch(switch: u32) -> Self {
        use Inherit::*;
        [All, Nothing, Size, Direction, DirectionAndMirror, Turn, AllButTurn][switch as usize]
    }
}

pub struct Slot {
    pub name: String,
    pub bone: usize,
    /// Red, green, blue and alpha; then the red, green and blue that black becomes.
    pub setup: Row,
    pub choice: u32,
    pub blend: Blend,
}

impl Slot {
    pub const WHITE: Row = [1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0];
    pub const DARK: usize = 4;
}

#[derive(Default)]
pub struct Skin {
    pub name: String,
    /// Each is a choice, and the attachment that it shows.
    pub attachments: Vec<(u32, u32)>,
    /// The rows of the bones and constraints that it switches on.
    pub rows: Vec<usize>,
}

impl RigData {
    pub fn slot_row(&self, slot: usize) -> usize {
        self.bones.len() + slot
    }

    pub fn constraint_row(&self, constraint: usize) -> usize {
        self.bones.len() + self.slots.len() + constraint
    }

    /// It has a switch, and no numbers.
    pub fn order_row(&self) -> usize {
        self.constraint_row(self.constraints.len())
    }

    /// The numbers and the switch of each row, before any animation.
    pub fn setup(&self) -> impl Iterator<Item = (Row, u32)> {
        let bones = self.bones.iter().map(|bone| (bytemuck::cast(bone.setup), bone.inherit as u32));
        let slots = self.slots.iter().map(|slot| (slot.setup, slot.choice));
        let constraints = self.constraints.iter().map(|constraint| (constraint.setup, constraint.switch));
        bones.chain(slots).chain(constraints).chain([([0.0; ROW], EMPTY)])
    }

    /// Adds an order in which some slots are moved by so many places, and the rest fill the gaps. Returns its switch.
    pub(crate) fn add_order(&mut self, moves: &[(usize, i32)], budget: &mut Budget) -> super::Parsed<u32> {
        if moves.is_empty() {
            return Ok(EMPTY);
        }
        budget.spend_keys(self.slots.len())?;
        let (mut order, mut is_moved) = (vec![EMPTY; self.slots.len()], vec![false; self.slots.len()]);
        for &(slot, by) in moves {
            let place = slot.checked_add_signed(by as isize).and_then(|place| order.get_mut(place));
            match (place, is_moved.get_mut(slot)) {
                (Some(place @ &mut EMPTY), Some(is_moved @ false)) => (*place, *is_moved) = (slot as u32, true),
                _ => return Err(format!("slot {slot} cannot move by {by}: that place is taken, or not there")),
            }
        }
        let unmoved = (0..).zip(is_moved).filter(|&(_, is_moved)| !is_moved);
        order.iter_mut().filter(|place| **place == EMPTY).zip(unmoved).for_each(|(place, (slot, _))| *place = slot);
        self.orders.push(order);
        Ok(self.orders.len() as u32 - 1)
    }
}

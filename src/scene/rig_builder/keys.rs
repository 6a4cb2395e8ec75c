//! The keys of an animation.

use glam::Vec2;

use super::assembly::{ANY_KIND, Assembly};
use crate::base::color::Color;
use crate::formats::Parsed;
use crate::formats::rig::{Deform, EMPTY, Easing, Key, Local, Motion, PathRule, Polyline, RigEvent, Row, Rule};
use crate::scene::action::Curve;

/// The straight pieces that a curve is followed in.
const PIECES: u8 = 24;

/// How one thing changes during an animation. Each key is a time in seconds and a value, and they come in order of time.
///
/// Before the first, the thing is as in the setup pose.
#[must_use]
pub struct Keys {
    times: Vec<f32>,
    easing: Easing,
    add: AddKeys,
}

type AddKeys = Box<dyn FnOnce(&mut Target) -> Parsed<()>>;

/// Where keys are added.
struct Target<'a> {
    all: &'a mut Assembly,
    motion: &'a mut Motion,
    times: &'a [f32],
    easing: &'a Easing,
}

impl Target<'_> {
    fn keys(&self, values: impl Iterator<Item = f32>) -> Vec<Key> {
        self.times.iter().zip(values).map(|(&time, value)| Key { time, value, easing: self.easing.clone() }).collect()
    }

    fn set(&mut self, row: usize, column: usize, values: impl Iterator<Item = f32>) -> Parsed<()> {
        let line = Polyline::of(&self.keys(values), &mut self.all.budget)?;
        self.motion.set(row, column, line);
        Ok(())
    }

    fn set_switch(&mut self, row: usize, switches: Vec<u32>) {
        self.motion.switches.push((row, self.times.iter().copied().zip(switches).collect()));
    }
}

impl Keys {
    fn new<T: 'static>(
        keys: impl IntoIterator<Item = (f32, T)>,
        add: impl FnOnce(&mut Target, Vec<T>) -> Parsed<()> + 'static,
    ) -> Self {
        let (times, values) = keys.into_iter().unzip();
        Self { times, easing: Easing::Linear, add: Box::new(move |target| add(target, values)) }
    }

    /// For some columns of a bone's row. `apply` changes the setup pose by a key.
    fn of_bone<T: 'static>(
        name: &str,
        columns: std::ops::Range<usize>,
        keys: impl IntoIterator<Item = (f32, T)>,
        apply: fn(&mut Local, T),
    ) -> Self {
        let name = name.to_owned();
        Self::new(keys, move |target, values| {
            let bone = target.all.names.bone(&name)?;
            let row = |value| {
                let mut local = target.all.rig.bones[bone].setup;
                apply(&mut local, value);
                bytemuck::cast(local)
            };
            let rows: Vec<Row> = values.into_iter().map(row).collect();
            columns.into_iter().try_for_each(|column| target.set(bone, column, rows.iter().map(|row| row[column])))
        })
    }

    /// Moves a bone from where it is in the setup pose.
    pub fn position(bone: &str, keys: impl IntoIterator<Item = (f32, impl Into<Vec2>)>) -> Self {
        let keys = keys.into_iter().map(|(time, way)| (time, way.into()));
        Self::of_bone(bone, Local::POSITION..Local::POSITION + 2, keys, |local, way: Vec2| local.position += way)
    }

    /// Turns a bone from the setup pose, in degrees clockwise. From 0 to 360 is a whole turn.
    pub fn rotation(bone: &str, keys: impl IntoIterator<Item = (f32, f32)>) -> Self {
        Self::of_bone(bone, Local::ROTATION..Local::ROTATION + 1, keys, |local, degrees| local.rotation -= degrees)
    }

    /// Multiplies a bone's scale.
    pub fn scale(bone: &str, keys: impl IntoIterator<Item = (f32, impl Into<Vec2>)>) -> Self {
        let keys = keys.into_iter().map(|(time, factor)| (time, factor.into()));
        Self::of_bone(bone, Local::SCALE..Local::SCALE + 2, keys, |local, factor: Vec2| local.scale *= factor)
    }

    /// Sets a slot's colour.
    pub fn color(slot: &str, keys: impl IntoIterator<Item = (f32, Color)>) -> Self {
        let slot = slot.to_owned();
        Self::new(keys, move |target, colors| {
            let row = target.all.rig.slot_row(target.all.names.slot(&slot)?);
            (0..4).try_for_each(|column| target.set(row, column, colors.iter().map(|color| color.to_vec4()[column])))
        })
    }

    /// Has a slot show one of its attachments, or nothing.
    pub fn attachment<'a>(slot: &str, keys: impl IntoIterator<Item = (f32, Option<&'a str>)>) -> Self {
        let (slot, keys) = (slot.to_owned(), keys.into_iter().map(|(time, name)| (time, name.map(String::from))));
        Self::new(keys, move |target, names| {
            let slot = target.all.names.slot(&slot)?;
            let choice =
                |name: Option<String>| name.map_or(Ok(EMPTY), |name| target.all.names.known_choice(slot, &name));
            let choices = names.into_iter().map(choice).collect::<Parsed<_>>()?;
            target.set_switch(target.all.rig.slot_row(slot), choices);
            Ok(())
        })
    }

    /// Moves each vertex of an attachment of the default skin, in the space of its slot's bone. Those left out stay.
    pub fn deform(slot: &str, attachment: &str, keys: impl IntoIterator<Item = (f32, Vec<Vec2>)>) -> Self {
        let (slot, name) = (slot.to_owned(), attachment.to_owned());
        Self::new(keys, move |target, keys| {
            let shares = Polyline::of_shares(&target.keys(std::iter::repeat(0.0)), &mut target.all.budget)?;
            let (all, slot) = (&*target.all, target.all.names.slot(&slot)?);
            let attachment = all.names.attachment(0, slot, &name)?;
            let geometry =
                all.rig.attachments[attachment].content.geometry().ok_or(format!("{name:?} has no vertices"))?;
            let to_bone = |bone: u32| all.between(all.rig.slots[slot].bone, bone as usize).matrix2;
            let key =
                |ways: Vec<Vec2>| geometry.deform(|vertex| ways.get(vertex).copied().unwrap_or_default(), to_bone);
            let keys = target.times.iter().copied().zip(keys.into_iter().map(key)).collect();
            target.motion.deforms.push(Deform { slot, attachment: attachment as u32, keys, shares });
            Ok(())
        })
    }

    /// Brings some slots forward by so many places from the setup pose, or back.
    pub fn draw_order<'a>(keys: impl IntoIterator<Item = (f32, Vec<(&'a str, i32)>)>) -> Self {
        let owned =
            |moves: Vec<(&str, i32)>| moves.into_iter().map(|(slot, by)| (slot.to_owned(), by)).collect::<Vec<_>>();
        Self::new(keys.into_iter().map(|(time, moves)| (time, owned(moves))), |target, keys| {
            let all = &mut *target.all;
            let order = |moves: Vec<(String, i32)>| {
                let moves =
                    moves.iter().map(|(slot, by)| Ok((all.names.slot(slot)?, *by))).collect::<Parsed<Vec<_>>>()?;
                all.rig.add_order(&moves, &mut all.budget)
            };
            let orders = keys.into_iter().map(order).collect::<Parsed<_>>()?;
            target.set_switch(target.all.rig.order_row(), orders);
            Ok(())
        })
    }

    /// Sets a constraint's [mix](super::Constraint::mix).
    pub fn mix(constraint: &str, keys: impl IntoIterator<Item = (f32, f32)>) -> Self {
        Self::of_constraint(constraint, keys, |rule| Ok(0..rule.mixes()))
    }

    /// Sets the share of its path at which the bones of a path constraint start.
    pub fn path_position(constraint: &str, keys: impl IntoIterator<Item = (f32, f32)>) -> Self {
        Self::of_constraint(constraint, keys, |rule| match rule {
            Rule::Path(_) => Ok(PathRule::POSITION..PathRule::POSITION + 1),
            _ => Err("only a path constraint has a position".into()),
        })
    }

    fn of_constraint(
        name: &str,
        keys: impl IntoIterator<Item = (f32, f32)>,
        columns: fn(&Rule) -> Parsed<std::ops::Range<usize>>,
    ) -> Self {
        let name = name.to_owned();
        Self::new(keys, move |target, values| {
            let index = target.all.names.constraint(ANY_KIND, &name)?;
            let row = target.all.rig.constraint_row(index);
            columns(&target.all.rig.constraints[index].rule)?
                .try_for_each(|at| target.set(row, at, values.iter().copied()))
        })
    }

    /// Tells the game of something; see [`AnimateRig::at_event`](crate::AnimateRig::at_event).
    pub fn events(keys: impl IntoIterator<Item = (f32, RigEvent)>) -> Self {
        Self::new(keys, |target, events| {
            target.motion.cues.extend(target.times.iter().copied().zip(events));
            Ok(())
        })
    }

    /// Goes from each key to the next along a curve, and not evenly.
    pub fn ease(self, curve: Curve) -> Self {
        let times = (1..PIECES).map(|piece| f32::from(piece) / f32::from(PIECES));
        Self { easing: Easing::Through(times.map(|time| Vec2::new(time, curve.at(time))).collect()), ..self }
    }

    /// Holds each key until the next.
    pub fn stepped(self) -> Self {
        Self { easing: Easing::Hold, ..self }
    }

    pub(super) fn add_to(self, all: &mut Assembly, motion: &mut Motion) -> Parsed<()> {
        let Self { times, easing, add } = self;
        if !(times.is_sorted() && times.iter().all(|time| (0.0..f32::INFINITY).contains(time))) {
            return Err(format!("its keys are at {times:?}, but must be in order of time from 0"));
        }
        motion.duration = motion.duration.max(times.last().copied().unwrap_or(0.0));
        add(&mut Target { all, motion, times: &times, easing: &easing })
    }
}

impl std::fmt::Debug for Keys {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Keys(at {:?})", self.times)
    }
}

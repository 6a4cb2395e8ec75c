//! Animations.

use glam::{Vec2, Vec4};

use super::constraints::{bend, ik_row, mixes};
use super::{Reader, color, inherit, word};
use crate::base::geometry::shortest_turn;
use crate::formats::Parsed;
use crate::formats::document::At;
use crate::formats::rig::{
    Deform, DeformKey, Easing, Key, Local, Motion, PathRule, Playback, Polyline, RigEvent, Row, SequenceKey, Steps,
};

fn entries<'a>(at: At<'a>, key: &str) -> impl Iterator<Item = (&'a str, At<'a>)> + use<'a> {
    at.get(key).into_iter().flat_map(At::entries)
}

/// A key's time, which the animation lasts at least until.
fn time(key: At, motion: &mut Motion) -> Parsed<f32> {
    let time = key.or("time", 0f32)?.max(0.0);
    motion.duration = motion.duration.max(time);
    Ok(time)
}

fn steps<T>(keys: At, motion: &mut Motion, mut value: impl FnMut(At) -> Parsed<T>) -> Parsed<Steps<T>> {
    keys.items().map(|key| Ok((time(key, motion)?, value(key)?))).collect()
}

impl Reader {
    pub(super) fn animation(&mut self, name: &str, at: At, events: Option<At>) -> Parsed<()> {
        let motion = &mut Motion { name: name.into(), ..Motion::default() };
        for (bone, timelines) in entries(at, "bones") {
            let bone = timelines.blame(self.names.bone(bone))?;
            timelines.entries().try_for_each(|(kind, keys)| self.bone_timeline(bone, kind, keys, motion))?;
        }
        for (slot, timelines) in entries(at, "slots") {
            let slot = timelines.blame(self.names.slot(slot))?;
            timelines.entries().try_for_each(|(kind, keys)| self.slot_timeline(slot, kind, keys, motion))?;
        }
        self.constraint_timelines(at, motion)?;
        self.attachment_timelines(at, motion)?;
        if let Some(keys) = at.get("drawOrder").or(at.get("draworder")) {
            let orders = steps(keys, motion, |key| self.order(key))?;
            motion.switches.push((self.rig.order_row(), orders));
        }
        for key in at.all("events") {
            let cue = (time(key, motion)?, event(key, events)?);
            motion.cues.push(cue);
        }
        // These are passed over, but an animation lasts until their last key too.
        for (_, timelines) in entries(at, "physics").chain(entries(at, "slider")) {
            timelines.entries().flat_map(|(_, keys)| keys.items()).try_for_each(|key| time(key, motion).map(drop))?;
        }
        motion.finish();
        self.rig.motions.push(std::mem::take(motion));
        Ok(())
    }

    /// The way from a key to the next, for one of its channels.
    fn easing(&self, key: At, channel: usize) -> Parsed<Easing> {
        let Some(curve) = key.get("curve") else { return Ok(Easing::Linear) };
        let numbers: Vec<f32> = match curve.read() {
            Ok("stepped") => return Ok(Easing::Hold),
            Ok("linear") => return Ok(Easing::Linear),
            _ => curve.read()?,
        };
        if self.version < (4, 0) {
            let (first, second) = match numbers[..] {
                [x1, y1, x2, y2] => (Vec2::new(x1, y1), Vec2::new(x2, y2)),
                _ => (key.pair_or(["curve", "c2"], Vec2::ZERO)?, key.pair_or(["c3", "c4"], Vec2::ONE)?),
            };
            return Ok(Easing::Through(Easing::bezier_points([Vec2::ZERO, first, second, Vec2::ONE]).collect()));
        }
        match numbers.get(4 * channel..4 * channel + 4) {
            Some(handles) => Ok(Easing::Bezier([Vec2::from_slice(handles), Vec2::from_slice(&handles[2..])])),
            None => Err(curve.fault(format_args!("it has {} numbers, which is too few", numbers.len()))),
        }
    }

    fn keys(
        &self,
        keys: At,
        channel: usize,
        motion: &mut Motion,
        value: impl Fn(At) -> Parsed<f32>,
    ) -> Parsed<Vec<Key>> {
        let key = |at: At| Ok(Key { time: time(at, motion)?, value: value(at)?, easing: self.easing(at, channel)? });
        keys.items().map(key).collect()
    }

    fn line(
        &mut self,
        keys: At,
        channel: usize,
        motion: &mut Motion,
        value: impl Fn(At) -> Parsed<f32>,
    ) -> Parsed<Polyline> {
        keys.blame(Polyline::of(&self.keys(keys, channel, motion, value)?, &mut self.budget))
    }

    /// Sets some columns of a row. Their order is that of the curves' channels.
    fn columns(
        &mut self,
        (row, columns): (usize, impl IntoIterator<Item = usize>),
        keys: At,
        motion: &mut Motion,
        values: impl Fn(At) -> Parsed<Row>,
    ) -> Parsed<()> {
        for (channel, column) in columns.into_iter().enumerate() {
            let line = self.line(keys, channel, motion, |key| Ok(values(key)?[column]))?;
            motion.set(row, column, line);
        }
        Ok(())
    }

    fn bone_timeline(&mut self, bone: usize, kind: &str, keys: At, motion: &mut Motion) -> Parsed<()> {
        let (first, fields): (usize, &[&str]) = match kind {
            "rotate" if self.version < (4, 0) => return self.short_turns(bone, keys, motion),
            "rotate" => (Local::ROTATION, &["value"]),
            "translate" => (Local::POSITION, &["x", "y"]),
            "translatex" => (Local::POSITION, &["value"]),
            "translatey" => (Local::POSITION + 1, &["value"]),
            "scale" => (Local::SCALE, &["x", "y"]),
            "scalex" => (Local::SCALE, &["value"]),
            "scaley" => (Local::SCALE + 1, &["value"]),
            "shear" => (Local::SHEAR, &["x", "y"]),
            "shearx" => (Local::SHEAR, &["value"]),
            "sheary" => (Local::SHEAR + 1, &["value"]),
            "inherit" => {
                let modes = steps(keys, motion, |key| Ok(inherit(key, "inherit")? as u32))?;
                motion.switches.push((bone, modes));
                return Ok(());
            }
            _ => return self.pass_over(kind, keys),
        };
        let (setup, multiplies): (Row, _) = (bytemuck::cast(self.rig.bones[bone].setup), kind.starts_with("scale"));
        for (channel, field) in fields.iter().enumerate() {
            let line = self.line(keys, channel, motion, |key| key.or(field, f32::from(multiplies)))?;
            let setup = setup[first + channel];
            motion.set(bone, first + channel, line.map(|value| if multiplies { setup * value } else { setup + value }));
        }
        Ok(())
    }

    /// Before version 4, a bone turns the short way from each key to the next.
    fn short_turns(&mut self, bone: usize, at: At, motion: &mut Motion) -> Parsed<()> {
        let (mut keys, mut last) = (self.keys(at, 0, motion, |key| key.or("angle", 0.0))?, 0.0);
        for key in &mut keys {
            last += shortest_turn(f64::from(key.value) - last);
            key.value = self.rig.bones[bone].setup.rotation + last as f32;
        }
        motion.set(bone, Local::ROTATION, at.blame(Polyline::of(&keys, &mut self.budget))?);
        Ok(())
    }

    fn slot_timeline(&mut self, slot: usize, kind: &str, keys: At, motion: &mut Motion) -> Parsed<()> {
        let row = self.rig.slot_row(slot);
        let columns: &[usize] = match kind {
            "rgba" | "color" => &[0, 1, 2, 3],
            "rgb" => &[0, 1, 2],
            "alpha" => &[3],
            "rgba2" | "twoColor" => &[0, 1, 2, 3, 4, 5, 6],
            "rgb2" => &[0, 1, 2, 4, 5, 6],
            "attachment" => {
                let choices = steps(keys, motion, |key| self.choice(slot, key, "name"))?;
                motion.switches.push((row, choices));
                return Ok(());
            }
            _ => return self.pass_over(kind, keys),
        };
        self.columns((row, columns.iter().copied()), keys, motion, |key| {
            let (light, dark) =
                (color(key, "light", color(key, "color", Vec4::ONE)?)?, color(key, "dark", Vec4::ZERO)?);
            let alpha = if kind == "alpha" { key.or("value", 0.0)? } else { light.w };
            Ok([light.x, light.y, light.z, alpha, dark.x, dark.y, dark.z])
        })
    }

    fn pass_over(&mut self, kind: &str, keys: At) -> Parsed<()> {
        self.skipped.note(|| keys.fault(format_args!("a timeline of {kind:?} is not supported")));
        Ok(())
    }

    fn constraint_timelines(&mut self, at: At, motion: &mut Motion) -> Parsed<()> {
        let version = self.version;
        let row = |reader: &Self, kind, name, at: At| {
            at.blame(reader.names.constraint(kind, name)).map(|constraint| reader.rig.constraint_row(constraint))
        };
        for (name, keys) in entries(at, "ik") {
            let row = row(self, "ik", name, keys)?;
            self.columns((row, 0..2), keys, motion, ik_row)?;
            let bends = steps(keys, motion, bend)?;
            motion.switches.push((row, bends));
        }
        for (name, keys) in entries(at, "transform") {
            self.columns((row(self, "transform", name, keys)?, 0..6), keys, motion, |key| mixes(key, version, true))?;
        }
        for (name, timelines) in entries(at, "path").chain(entries(at, "paths")) {
            let row = row(self, "path", name, timelines)?;
            for (kind, keys) in timelines.entries() {
                let value = |key: At| Ok([key.or("value", key.or(kind, 0.0)?)?; 7]);
                match kind {
                    "position" => self.columns((row, [PathRule::POSITION]), keys, motion, value)?,
                    "spacing" => self.columns((row, [PathRule::SPACING]), keys, motion, value)?,
                    "mix" => self.columns((row, 0..3), keys, motion, |key| mixes(key, version, true))?,
                    _ => self.pass_over(kind, keys)?,
                }
            }
        }
        Ok(())
    }

    fn attachment_timelines(&mut self, at: At, motion: &mut Motion) -> Parsed<()> {
        let is_only_deforms = at.get("attachments").is_none();
        for (skin, slots) in entries(at, if is_only_deforms { "deform" } else { "attachments" }) {
            let skin = slots.blame(self.skin_named(skin))?;
            for (slot, attachments) in slots.entries() {
                let slot = attachments.blame(self.names.slot(slot))?;
                for (name, timelines) in attachments.entries() {
                    let attachment = timelines.blame(self.names.attachment(skin, slot, name))? as u32;
                    if let Some(keys) = if is_only_deforms { Some(timelines) } else { timelines.get("deform") } {
                        let deform = self.deform(slot, attachment, keys, motion)?;
                        motion.deforms.push(deform);
                    }
                    if let Some(keys) = timelines.get("sequence") {
                        let keys = sequence(keys, motion)?;
                        motion.sequences.push((slot, attachment, keys));
                    }
                }
            }
        }
        Ok(())
    }

    fn deform(&mut self, slot: usize, attachment: u32, at: At, motion: &mut Motion) -> Parsed<Deform> {
        let shares = at.blame(Polyline::of_shares(&self.keys(at, 0, motion, |_| Ok(0.0))?, &mut self.budget))?;
        let keys = steps(at, motion, |key| {
            let numbers: Vec<f32> = key.or("vertices", Vec::new())?;
            key.blame(self.budget.spend_keys(numbers.len()))?;
            Ok(DeformKey { first: key.or("offset", 0u32)? as usize, numbers })
        })?;
        Ok(Deform { slot, attachment, keys, shares })
    }

    fn order(&mut self, key: At) -> Parsed<u32> {
        let moved = |at: At| Ok((self.slot_named(at.child("slot")?)?, at.or("offset", 0)?));
        let moves = key.all("offsets").map(moved).collect::<Parsed<Vec<_>>>()?;
        key.blame(self.rig.add_order(&moves, &mut self.budget))
    }
}

fn sequence(keys: At, motion: &mut Motion) -> Parsed<Steps<SequenceKey>> {
    let modes = [
        ("hold", (Playback::Hold, false)),
        ("once", (Playback::Once, false)),
        ("loop", (Playback::Loop, false)),
        ("pingpong", (Playback::PingPong, false)),
        ("onceReverse", (Playback::Once, true)),
        ("loopReverse", (Playback::Loop, true)),
        ("pingpongReverse", (Playback::PingPong, true)),
    ];
    let mut delay = 0.0;
    steps(keys, motion, |key| {
        let (playback, is_reversed) = word(key, "mode", &modes)?;
        delay = key.or("delay", delay)?;
        Ok(SequenceKey { playback, is_reversed, first: key.or("index", 0)?, delay })
    })
}

/// What a key leaves out is as the file's list of events has it.
fn event(key: At, events: Option<At>) -> Parsed<RigEvent> {
    let name: String = key.need("name")?;
    let usual = events.and_then(|events| events.get(&name)).unwrap_or(key);
    let either = |field| if key.get(field).is_some() { key } else { usual };
    Ok(RigEvent {
        int: either("int").or("int", 0)?,
        float: either("float").or("float", 0.0)?,
        text: either("string").or("string", String::new())?,
        sound: usual.maybe("audio")?,
        volume: either("volume").or("volume", 1.0)?,
        pan: either("balance").or("balance", 0.0)?,
        name,
    })
}

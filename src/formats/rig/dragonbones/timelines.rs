//! Animations. A key has a length in frames, where Spine's has a time.

use glam::Vec2;

use super::{Reader, bend, color, local, mirrored};
use crate::base::geometry::shortest_turn;
use crate::formats::Parsed;
use crate::formats::document::At;
use crate::formats::rig::polyline::bezier;
use crate::formats::rig::{Deform, Easing, Ik, Key, Local, Motion, Polyline, RigEvent, Row, Steps};

/// The most straight pieces that one key's curve is followed in.
const MOST_PIECES: u32 = 256;

#[derive(Clone)]
struct Frame<'a> {
    at: At<'a>,
    time: f32,
    easing: Easing,
}

fn steps<T>(frames: &[Frame], mut value: impl FnMut(At) -> Parsed<T>) -> Parsed<Steps<T>> {
    frames.iter().map(|frame| Ok((frame.time, value(frame.at)?))).collect()
}

fn keys(frames: &[Frame], mut value: impl FnMut(At) -> Parsed<f32>) -> Parsed<Vec<Key>> {
    frames
        .iter()
        .map(|frame| Ok(Key { time: frame.time, value: value(frame.at)?, easing: frame.easing.clone() }))
        .collect()
}

impl Reader<'_, '_> {
    pub(super) fn animation(&mut self, at: At) -> Parsed<()> {
        let motion = &mut Motion {
            name: at.or("name", "default".into())?,
            duration: (at.or("duration", 0f32)? / self.frame_rate).clamp(0.0, f32::MAX),
            loops: at.or("playTimes", 1)? == 0,
            ..Motion::default()
        };
        for timelines in at.all("bone") {
            if let Some(bone) = self.file.skipped.tolerate(self.bone_named(timelines, "name"))? {
                self.bone_timelines(bone, timelines, motion)?;
            }
        }
        for timelines in at.all("slot") {
            if let Some(slot) = self.listed_slot(timelines, "name")? {
                self.slot_timelines(slot, timelines, motion)?;
            }
        }
        at.all("ffd").try_for_each(|timeline| self.deform(timeline, motion))?;
        at.all("ik").try_for_each(|timeline| self.ik_timeline(timeline, motion))?;
        if let Some(timeline) = at.get("zOrder") {
            let orders = steps(&self.frames(timeline, "frame")?, |key| {
                let moves = key.points("zOrder")?.into_iter().map(|pair| (pair.x as usize, pair.y as i32));
                key.blame(self.rig.add_order(&moves.collect::<Vec<_>>(), &mut self.file.budget))
            })?;
            motion.switches.push((self.rig.order_row(), orders));
        }
        self.events(at, motion)?;
        if at.all("timeline").next().is_some() {
            self.file.skipped.note(|| at.fault("the timelines of version 5.6 are not supported; export as 5.5"));
        }
        motion.finish();
        self.rig.motions.push(std::mem::take(motion));
        Ok(())
    }

    fn listed_slot(&mut self, at: At, key: &str) -> Parsed<Option<usize>> {
        self.file.skipped.tolerate(at.blame(self.names.slot(&at.need::<String>(key)?)))
    }

    fn frames<'a>(&mut self, timeline: At<'a>, key: &'a str) -> Parsed<Vec<Frame<'a>>> {
        let (mut frames, mut start) = (Vec::new(), 0f32);
        for at in timeline.all(key) {
            let duration = at.or("duration", 1f32)?.clamp(0.0, 1e9);
            let easing = easing(at, (duration as u32 + 2).min(MOST_PIECES))?;
            at.blame(self.file.budget.spend_keys(if let Easing::Through(points) = &easing {
                points.len()
            } else {
                1
            }))?;
            frames.push(Frame { at, time: start / self.frame_rate, easing });
            start += duration;
        }
        Ok(frames)
    }

    /// The same for a value that blends. A last key that eases leads back to the first, as the animation ends.
    fn tweened<'a>(&mut self, timeline: At<'a>, key: &'a str, motion: &Motion) -> Parsed<Vec<Frame<'a>>> {
        let mut frames = self.frames(timeline, key)?;
        if let [first, .., last] = &frames[..]
            && last.time < motion.duration
            && !matches!(last.easing, Easing::Hold)
        {
            frames.push(Frame { time: motion.duration, ..first.clone() });
        }
        Ok(frames)
    }

    fn set(&mut self, row: usize, column: usize, keys: &[Key], motion: &mut Motion) -> Parsed<()> {
        motion.set(row, column, Polyline::of(keys, &mut self.file.budget)?);
        Ok(())
    }

    /// Before version 5.5, one list of keys has whole transforms.
    fn bone_timelines(&mut self, bone: usize, at: At, motion: &mut Motion) -> Parsed<()> {
        let (setup, is_old) = (self.rig.bones[bone].setup, at.get("frame").is_some());
        let [moves, scales, turns] = ["translateFrame", "scaleFrame", "rotateFrame"]
            .map(|key| self.tweened(at, if is_old { "frame" } else { key }, motion));
        let (moves, scales, turns) = (moves?, scales?, turns?);
        let change = |key: At| match is_old {
            true => local(key),
            false => Ok(Local {
                position: mirrored(key.pair_or(["x", "y"], Vec2::ZERO)?),
                scale: key.pair_or(["x", "y"], Vec2::ONE)?,
                shear: Vec2::new(0.0, -key.or("skew", 0f32)?),
                rotation: -key.or("rotate", 0f32)?,
            }),
        };
        for axis in 0..2 {
            let moved = keys(&moves, |key| Ok(setup.position[axis] + change(key)?.position[axis]))?;
            self.set(bone, Local::POSITION + axis, &moved, motion)?;
            let scaled = keys(&scales, |key| Ok(setup.scale[axis] * change(key)?.scale[axis]))?;
            self.set(bone, Local::SCALE + axis, &scaled, motion)?;
        }
        let sheared = keys(&turns, |key| Ok(setup.shear.y + shortest_turn(change(key)?.shear.y.into()) as f32))?;
        self.set(bone, Local::SHEAR + 1, &sheared, motion)?;
        let mut last = None;
        let turned = keys(&turns, |key| {
            let angle = f64::from(change(key)?.rotation);
            let angle = last.map_or(angle, |(from, clockwise)| from + turn(angle - from, clockwise));
            last = Some((angle, key.or("clockwise", key.or("tweenRotate", 0)?)?));
            Ok(setup.rotation + angle as f32)
        })?;
        self.set(bone, Local::ROTATION, &turned, motion)
    }

    fn slot_timelines(&mut self, slot: usize, at: At, motion: &mut Motion) -> Parsed<()> {
        let (row, is_old) = (self.rig.slot_row(slot), at.get("frame").is_some());
        let displays = self.frames(at, if is_old { "frame" } else { "displayFrame" })?;
        let choices = steps(&displays, |key| Ok(self.display(slot, key.or("value", key.or("displayIndex", 0)?)?)))?;
        motion.switches.push((row, choices));
        let played = |frame: &Frame| {
            let name = frame.at.all("actions").find_map(|action| action.need("gotoAndPlay").ok());
            Some((frame.time, name?))
        };
        if displays.iter().any(|frame| played(frame).is_some()) {
            motion.nested.push((slot, displays.iter().filter_map(played).collect()));
        }
        let colors = self.tweened(at, if is_old { "frame" } else { "colorFrame" }, motion)?;
        let levels = |key: At| -> Parsed<Row> { color(key.get("value").or(key.get("color"))) };
        (0..4).try_for_each(|column| self.set(row, column, &keys(&colors, |key| Ok(levels(key)?[column]))?, motion))
    }

    fn ik_timeline(&mut self, at: At, motion: &mut Motion) -> Parsed<()> {
        let constraint = at.blame(self.names.constraint("ik", &at.need::<String>("name")?));
        let Some(constraint) = self.file.skipped.tolerate(constraint)? else { return Ok(()) };
        let (row, frames) = (self.rig.constraint_row(constraint), self.tweened(at, "frame", motion)?);
        motion.switches.push((row, steps(&frames, bend)?));
        self.set(row, Ik::MIX, &keys(&frames, |key| key.or("weight", 1.0))?, motion)
    }

    fn deform(&mut self, at: At, motion: &mut Motion) -> Parsed<()> {
        let Some(slot) = self.listed_slot(at, "slot")? else { return Ok(()) };
        let mesh = at.blame(self.mesh_named(&at.or("skin", String::new())?, Some(slot), &at.need::<String>("name")?));
        let Some(mesh) = self.file.skipped.tolerate(mesh)? else { return Ok(()) };
        let frames = self.tweened(at, "frame", motion)?;
        let (Some(geometry), binding) = (self.rig.attachments[mesh].content.geometry(), &self.bindings[&mesh]) else {
            return Ok(());
        };
        let shares = at.blame(Polyline::of_shares(&keys(&frames, |_| Ok(0.0))?, &mut self.file.budget))?;
        let keys = steps(&frames, |key| {
            key.blame(self.file.budget.spend_keys(2 * geometry.influences.len() + geometry.len()))?;
            let (first, numbers): (u32, Vec<f32>) = (key.or("offset", 0)?, key.or("vertices", Vec::new())?);
            let number = |place: usize| place.checked_sub(first as usize).and_then(|place| numbers.get(place).copied());
            let way = |vertex: usize| mirrored([0, 1].map(|axis| number(2 * vertex + axis).unwrap_or(0.0)).into());
            Ok(geometry.deform(way, |bone| binding[&bone].matrix2))
        })?;
        motion.deforms.push(Deform { slot, attachment: mesh as u32, keys, shares });
        Ok(())
    }

    fn events(&mut self, at: At, motion: &mut Motion) -> Parsed<()> {
        for Frame { at, time, .. } in self.frames(at, "frame")? {
            for event in at.all("events").chain(at.all("event")) {
                let first = |key| event.all(key).next();
                let event = RigEvent {
                    int: first("ints").map_or(Ok(0), At::read)?,
                    float: first("floats").map_or(Ok(0.0), At::read)?,
                    text: first("strings").map_or(Ok(String::new()), At::read)?,
                    ..RigEvent::new(&event.get("name").unwrap_or(event).read::<String>()?)
                };
                motion.cues.push((time, event));
            }
            if let Some(sound) = at.maybe::<String>("sound")?.filter(|sound| !sound.is_empty()) {
                motion.cues.push((time, RigEvent { sound: Some(sound.clone()), ..RigEvent::new(&sound) }));
            }
        }
        Ok(())
    }
}

/// The turn, anticlockwise, to an angle so much further on. `clockwise` is 0 for the short way; or else its sign gives the
/// way, and each step beyond 1 adds a whole turn.
fn turn(by: f64, clockwise: i32) -> f64 {
    let way = -f64::from(clockwise.signum());
    match clockwise {
        0 => shortest_turn(by),
        _ => way * ((way * by).rem_euclid(360.0) + 360.0 * f64::from(clockwise.unsigned_abs() - 1)),
    }
}

fn easing(key: At, pieces: u32) -> Parsed<Easing> {
    let through = |value: &dyn Fn(f32) -> f32| {
        let times = (1..pieces).map(|piece| piece as f32 / pieces as f32);
        Easing::Through(times.map(|time| Vec2::new(time, value(time))).collect())
    };
    let handles = key.points("curve")?;
    if !handles.is_empty() {
        let points: Vec<Vec2> = [Vec2::ZERO].into_iter().chain(handles).chain([Vec2::ONE]).collect();
        if points.len() % 3 != 1 || points.len() > MOST_PIECES as usize {
            return Err(
                key.fault(format_args!("the curve has {} points, which are no row of Béziers", points.len() - 2))
            );
        }
        return Ok(through(&|time| along_curves(&points, time)));
    }
    // Some exporters write "NaN" for a key that holds.
    Ok(match key.need::<f32>("tweenEasing") {
        Err(_) => Easing::Hold,
        Ok(0.0) => Easing::Linear,
        Ok(strength) if strength < 0.0 => through(&|t| t - strength * (t * t - t)),
        Ok(strength) if strength <= 1.0 => through(&|t| t + strength * (t - t * t)),
        Ok(strength) => through(&|t| t + (strength - 1.0) * (0.5 - 0.5 * (t * std::f32::consts::PI).cos() - t)),
    })
}

/// The height at some x of Béziers that are joined end to end.
fn along_curves(points: &[Vec2], x: f32) -> f32 {
    let last = points.len() - 4;
    let first = (0..last).step_by(3).find(|&first| x < points[first + 3].x).unwrap_or(last);
    let curve = std::array::from_fn(|at| points[first + at]);
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..20 {
        let middle = (low + high) / 2.0;
        *if bezier(curve, middle).x < x { &mut low } else { &mut high } = middle;
    }
    bezier(curve, low).y
}

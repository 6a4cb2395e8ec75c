//! DragonBones' JSON. It has y down and turns clockwise, so everything is mirrored as it is read.

mod displays;
mod timelines;

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec2;

use self::displays::Binding;
use super::{
    Bend, Bone, Budget, Constraint, EMPTY, Format, Ik, Inherit, Local, Names, RigData, RigFile, Row, Rule, Slot,
};
use crate::draw::Blend;
use crate::formats::document::At;
use crate::formats::{Parsed, Skipped};

const MAX_NESTING: usize = 8;
const MAX_ARMATURES: usize = 1024;

/// What the armatures of a file share.
struct Armatures<'a> {
    top: At<'a>,
    listed: Vec<(String, At<'a>)>,
    /// Those that have been read, each with its count of bones and slots, nested ones included.
    read: HashMap<usize, (Arc<RigData>, [usize; 2])>,
    /// Those that are being read, from the outermost.
    open: Vec<usize>,
    is_nested: Vec<bool>,
    budget: Budget,
    regions: Vec<String>,
    skipped: Skipped,
}

struct Reader<'a, 'b> {
    file: &'b mut Armatures<'a>,
    rig: RigData,
    names: Names,
    frame_rate: f32,
    /// The place in the rig of each bone, in the order of the file.
    bone_places: Vec<usize>,
    /// By slot: the choice that each display index stands for.
    displays: Vec<Vec<u32>>,
    /// By attachment, for meshes.
    bindings: HashMap<usize, Binding>,
    /// The bones and slots of the armatures in it.
    nested_rows: [usize; 2],
}

pub(super) fn read(top: At) -> Parsed<RigFile> {
    let listed = top.all("armature").map(|at| Ok((at.or("name", String::new())?, at))).collect::<Parsed<Vec<_>>>()?;
    let count = listed.len();
    if !(1..=MAX_ARMATURES).contains(&count) {
        return Err(format!("it has {count} armatures, but must have from 1 to {MAX_ARMATURES}"));
    }
    let mut file = Armatures {
        top,
        listed,
        read: HashMap::new(),
        open: Vec::new(),
        is_nested: vec![false; count],
        budget: Budget::default(),
        regions: Vec::new(),
        skipped: Skipped::default(),
    };
    let mut rigs = (0..count).map(|index| Ok(file.armature(index)?.0)).collect::<Parsed<Vec<_>>>()?;
    let outermost = file.is_nested.iter().position(|is_nested| !is_nested).unwrap_or(0);
    rigs[..=outermost].rotate_right(1);
    Ok(RigFile { format: Format::DragonBones, rigs, regions: file.regions, skipped: file.skipped })
}

impl Armatures<'_> {
    fn armature(&mut self, index: usize) -> Parsed<(Arc<RigData>, [usize; 2])> {
        let (name, at) = self.listed[index].clone();
        if let Some(read) = self.read.get(&index) {
            return Ok(read.clone());
        } else if self.open.contains(&index) {
            return Err(at.fault("the armature is nested in itself"));
        }
        self.open.push(index);
        let frame_rate =
            [at, self.top].iter().find_map(|at| at.need("frameRate").ok().filter(|&rate: &f32| rate >= 0.01));
        let mut reader = Reader {
            file: self,
            rig: RigData { name, ..RigData::default() },
            names: Names::default(),
            frame_rate: frame_rate.unwrap_or(24.0),
            bone_places: Vec::new(),
            displays: Vec::new(),
            bindings: HashMap::new(),
            nested_rows: [0; 2],
        };
        reader.armature(at)?;
        let Reader { rig, nested_rows: [bones, slots], .. } = reader;
        let rows = [bones + rig.bones.len(), slots + rig.slots.len()];
        at.blame(Budget::check_rows(rows[0], rows[1], 0))?;
        let rig = Arc::new(rig);
        self.open.pop();
        self.read.insert(index, (rig.clone(), rows));
        Ok((rig, rows))
    }
}

/// A `transform`, which may be absent.
fn local(at: At) -> Parsed<Local> {
    let Some(at) = at.get("transform") else { return Ok(Local::IDENTITY) };
    let turn = at.or("skY", at.or("rotate", 0f32)?)?;
    let lean = at.or("skX", turn + at.or("skew", 0.0)?)?;
    Ok(Local {
        position: mirrored(at.pair_or(["x", "y"], Vec2::ZERO)?),
        scale: at.pair_or(["scX", "scY"], Vec2::ONE)?,
        shear: Vec2::new(0.0, turn - lean),
        rotation: -turn,
    })
}

fn mirrored(point: Vec2) -> Vec2 {
    point.with_y(-point.y)
}

/// Multipliers in percent, which may be absent.
fn color(at: Option<At>) -> Parsed<Row> {
    let mut row = Slot::WHITE;
    for (level, key) in row.iter_mut().zip(["rM", "gM", "bM", "aM"]) {
        *level = at.map_or(Ok(100.0), |at| at.or(key, 100.0))? / 100.0;
    }
    Ok(row)
}

/// Positive is clockwise as it is seen.
fn bend(at: At) -> Parsed<u32> {
    Ok(Bend { is_positive: !at.or("bendPositive", true)?, ..Bend::default() }.switch())
}

impl Reader<'_, '_> {
    fn armature(&mut self, at: At) -> Parsed<()> {
        at.blame(Budget::check_rows(at.all("bone").count(), at.all("slot").count(), at.all("ik").count()))?;
        self.bones(&at.all("bone").collect::<Vec<_>>())?;
        at.all("slot").try_for_each(|at| self.slot(at))?;
        at.all("ik").try_for_each(|at| self.ik(at))?;
        self.skins(at)?;
        for (slot, at) in at.all("slot").enumerate() {
            self.rig.slots[slot].choice = self.display(slot, at.or("displayIndex", 0)?);
        }
        at.all("animation").try_for_each(|at| self.animation(at))?;
        let default = at.all("defaultActions").find_map(|action| action.need::<String>("gotoAndPlay").ok());
        let default = self.rig.motions.iter().position(|motion| Some(&motion.name) == default.as_ref());
        self.rig.default_motion = default.or((!self.rig.motions.is_empty()).then_some(0));
        if at.get("path").is_some()
            || at.all("bone").any(|bone| bone.or("type", "").is_ok_and(|kind| kind == "surface"))
        {
            self.file.skipped.note(|| at.fault("path constraints and surfaces are not supported"));
        }
        Ok(())
    }

    /// A bone may be listed before its parent.
    fn bones(&mut self, listed: &[At]) -> Parsed<()> {
        let mut by_name = HashMap::new();
        for (index, at) in listed.iter().enumerate() {
            by_name.entry(at.need::<String>("name")?).or_insert(index);
        }
        let parent = |at: At| match at.maybe::<String>("parent")?.filter(|name| !name.is_empty()) {
            Some(name) => {
                by_name.get(&name).copied().map(Some).ok_or_else(|| at.fault(format_args!("there is no bone {name:?}")))
            }
            None => Ok(None),
        };
        let mut places = vec![None; listed.len()];
        for first in 0..listed.len() {
            let (mut line, mut next) = (Vec::new(), Some(first));
            while let Some(index) = next.filter(|&index| places[index].is_none()) {
                if line.len() == listed.len() {
                    return Err(listed[index].fault("the bone is its own ancestor"));
                }
                next = parent(listed[index])?;
                line.push((index, next));
            }
            for (index, parent) in line.into_iter().rev() {
                places[index] = Some(self.rig.bones.len());
                self.bone(listed[index], parent.and_then(|parent| places[parent]))?;
            }
        }
        self.bone_places = places.into_iter().flatten().collect();
        Ok(())
    }

    fn bone(&mut self, at: At, parent: Option<usize>) -> Parsed<()> {
        let inherit = match (at.or("inheritScale", true)?, at.or("inheritRotation", true)?) {
            (true, true) => Inherit::All,
            (true, false) => Inherit::AllButTurn,
            (false, true) => Inherit::Turn,
            (false, false) => Inherit::Nothing,
        };
        let (name, length) = (at.need("name")?, at.or("length", 0.0)?);
        self.names
            .add_bone(&mut self.rig, Bone { name, parent, length, setup: local(at)?, inherit, needs_skin: false });
        Ok(())
    }

    fn bone_named(&self, at: At, key: &str) -> Parsed<usize> {
        at.blame(self.names.bone(&at.need::<String>(key)?))
    }

    fn slot(&mut self, at: At) -> Parsed<()> {
        let blend = match &*at.or("blendMode", "normal")?.to_lowercase() {
            "normal" | "" => Blend::Normal,
            "add" => Blend::Additive,
            "multiply" => Blend::Multiply,
            "screen" => Blend::Screen,
            "erase" => Blend::Erase,
            other => {
                self.file.skipped.note(|| at.fault(format_args!("the blend mode {other:?} is not supported")));
                Blend::Normal
            }
        };
        let (name, bone) = (at.need("name")?, self.bone_named(at, "parent")?);
        self.names.add_slot(&mut self.rig, Slot { name, bone, setup: color(at.get("color"))?, choice: EMPTY, blend });
        self.displays.push(Vec::new());
        Ok(())
    }

    fn ik(&mut self, at: At) -> Parsed<()> {
        let (bone, is_chain) = (self.bone_named(at, "bone")?, at.or("chain", 0)? > 0);
        let parent = self.rig.bones[bone].parent.filter(|_| is_chain);
        let target = self.bone_named(at, "target")?;
        let constraint = Constraint {
            name: at.or("name", String::new())?,
            bones: parent.into_iter().chain([bone]).collect(),
            rule: Rule::Ik(Ik { target, is_in_world: true, is_uniform: false, stretches_straight: false }),
            setup: Ik::row(at.or("weight", 1.0)?, 0.0),
            switch: bend(at)?,
            needs_skin: false,
        };
        self.names.add_constraint(&mut self.rig, "ik", constraint);
        Ok(())
    }

    /// The choice that a display index stands for.
    fn display(&self, slot: usize, index: i32) -> u32 {
        usize::try_from(index).ok().and_then(|index| self.displays[slot].get(index)).copied().unwrap_or(EMPTY)
    }
}

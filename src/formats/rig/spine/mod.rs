//! Spine's JSON, of versions 3.8 to 4.3. This reader was written from the published format and from sample files.

mod constraints;
mod skins;
mod timelines;

use glam::{Vec2, Vec4};

use super::{Bone, Budget, EMPTY, Format, Inherit, Local, Names, RigData, RigFile, Slot};
use crate::draw::Blend;
use crate::formats::document::At;
use crate::formats::{Parsed, Skipped};

/// The first two numbers of a version.
type Version = (u32, u32);

#[derive(Default)]
struct Reader {
    version: Version,
    rig: RigData,
    names: Names,
    budget: Budget,
    regions: Vec<String>,
    skipped: Skipped,
}

pub(super) fn read(top: At) -> Parsed<RigFile> {
    let mut reader = Reader { version: version(top)?, ..Reader::default() };
    let constraints = ["ik", "transform", "path", "constraints"].map(|key| top.all(key).count());
    Budget::check_rows(top.all("bones").count(), top.all("slots").count(), constraints.iter().sum())?;
    top.all("bones").try_for_each(|at| reader.bone(at))?;
    top.all("slots").try_for_each(|at| reader.slot(at))?;
    reader.constraints(top)?;
    reader.skins(top)?;
    for (name, at) in top.get("animations").into_iter().flat_map(At::entries) {
        reader.animation(name, at, top.get("events"))?;
    }
    let Reader { rig, regions, skipped, .. } = reader;
    Ok(RigFile { format: Format::Spine, rigs: vec![rig.into()], regions, skipped })
}

fn version(top: At) -> Parsed<Version> {
    let text: String = top.child("skeleton")?.need("spine")?;
    let mut numbers = text.split(['.', '-']).map(|number| number.trim().parse().ok());
    let version = numbers.next().flatten().zip(numbers.next().flatten());
    version.filter(|version| ((3, 8)..=(4, 3)).contains(version)).ok_or_else(|| {
        format!("it is from Spine {text}, but only 3.8 to 4.3 are supported; export it from one of those")
    })
}

/// The value that a word stands for. The first is the default, and case does not matter.
fn word<T: Copy>(at: At, key: &str, words: &[(&str, T)]) -> Parsed<T> {
    let given = at.or(key, words[0].0)?;
    let found = words.iter().find(|(word, _)| word.eq_ignore_ascii_case(given));
    found
        .map(|&(_, value)| value)
        .ok_or_else(|| at.fault(format_args!("the {key} {given:?} is not one that Spine has")))
}

fn inherit(at: At, key: &str) -> Parsed<Inherit> {
    let words = [
        ("normal", Inherit::All),
        ("onlyTranslation", Inherit::Nothing),
        ("noRotationOrReflection", Inherit::Size),
        ("noScale", Inherit::DirectionAndMirror),
        ("noScaleOrReflection", Inherit::Direction),
    ];
    word(at, key, &words)
}

/// `rrggbbaa` or `rrggbb`.
fn color(at: At, key: &str, default: Vec4) -> Parsed<Vec4> {
    let Some(text) = at.maybe::<&str>(key)? else { return Ok(default) };
    let bits = match (text.len(), u32::from_str_radix(text, 16)) {
        (8, Ok(rgba)) => rgba,
        (6, Ok(rgb)) => rgb << 8 | 0xff,
        _ => return Err(at.fault(format_args!("expected a colour such as \"ff8000ff\", not {text:?}"))),
    };
    Ok(Vec4::from(bits.to_be_bytes().map(f32::from)) / 255.0)
}

fn local(at: At) -> Parsed<Local> {
    Ok(Local {
        position: at.pair_or(["x", "y"], Vec2::ZERO)?,
        scale: at.pair_or(["scaleX", "scaleY"], Vec2::ONE)?,
        shear: at.pair_or(["shearX", "shearY"], Vec2::ZERO)?,
        rotation: at.or("rotation", 0.0)?,
    })
}

impl Reader {
    fn bone_named(&self, at: At) -> Parsed<usize> {
        at.blame(self.names.bone(&at.read::<String>()?))
    }

    fn slot_named(&self, at: At) -> Parsed<usize> {
        at.blame(self.names.slot(&at.read::<String>()?))
    }

    fn bone(&mut self, at: At) -> Parsed<()> {
        let bone = Bone {
            name: at.need("name")?,
            parent: at
                .get("parent")
                .map(|parent| {
                    self.bone_named(parent).map_err(|cause| cause + "; a parent must come before its children")
                })
                .transpose()?,
            length: at.or("length", 0.0)?,
            setup: local(at)?,
            inherit: inherit(at, if at.get("inherit").is_some() { "inherit" } else { "transform" })?,
            needs_skin: at.or("skin", false)?,
        };
        self.names.add_bone(&mut self.rig, bone);
        Ok(())
    }

    fn slot(&mut self, at: At) -> Parsed<()> {
        let (light, dark) = (color(at, "color", Vec4::ONE)?, color(at, "dark", Vec4::ZERO)?);
        let blends = [
            ("normal", Blend::Normal),
            ("additive", Blend::Additive),
            ("multiply", Blend::Multiply),
            ("screen", Blend::Screen),
        ];
        let slot = Slot {
            name: at.need("name")?,
            bone: self.bone_named(at.child("bone")?)?,
            setup: [light.x, light.y, light.z, light.w, dark.x, dark.y, dark.z],
            choice: self.choice(self.rig.slots.len(), at, "attachment")?,
            blend: word(at, "blend", &blends)?,
        };
        self.names.add_slot(&mut self.rig, slot);
        Ok(())
    }

    fn choice(&mut self, slot: usize, at: At, key: &str) -> Parsed<u32> {
        Ok(at.maybe::<String>(key)?.map_or(EMPTY, |name| self.names.choice(&mut self.rig, slot, &name)))
    }
}
